"""Which of their sources `teach`, `ignore` and `train --model` take for what."""

import pytest

from gesture_spotting import Model
from gesture_spotting.cli.main import main
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.io.labels import write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.synthesis import Performer


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clips = {"sorted/shrug": "shrug", "sorted/clap": "clap", "loose": "shrug", "loose/_background": "raise_hand"}
    for name, motion in clips.items():
        write_recording(f"{name}/a.csv", Performer(0, frame_rate=15).perform([motion] * 3).track.frames())
    for name in ("loose/reviewed/a", "visit", "clip"):
        write_recording(f"{name}.csv", Performer(0, frame_rate=15).perform(["raise_hand"]).track.frames())
    write_labels("loose/reviewed/a.labels.csv", [])
    write_labels("visit.labels.csv", [])


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["loose"], {"loose/a": "shrug", "loose/_background/a": None, "loose/reviewed/a": None}),
        (["sorted"], {"sorted/shrug/a": "shrug", "sorted/clap/a": "clap"}),
        (["sorted/shrug/a.csv", "sorted/clap/a.csv"], {"sorted/shrug/a": "shrug", "sorted/clap/a": "clap"}),
        (["sorted/shrug", "clip.csv"], {"sorted/shrug/a": "shrug", "clip": "shrug"}),
    ],
)
def test_a_clip_shows_the_taught_gesture_unless_its_folder_or_labels_say_otherwise(paths, names):
    recordings = load_recordings(paths, clip_name="shrug")
    assert {r.source.removesuffix(".csv"): r.labels[0].name if r.labels else None for r in recordings} == names


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("command", "said", "added"),
    [
        ("teach shrug loose", "Learned shrug from 3 examples.", ("shrug",)),
        ("train sorted --model old.npz", "Learned clap from 3 examples, shrug from 3 examples.", ("clap", "shrug")),
        ("ignore clip.csv", "False events before: 1 raise_hand. Now: 0.", ()),
    ],
)
def test_each_command_says_what_it_did(command, said, added, capsys):
    Model.default().save("old.npz")
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "-o", "new.npz"])
    assert said in capsys.readouterr().out
    assert Model.load("new.npz").gestures == Model.default().gestures + added
