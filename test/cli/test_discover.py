import re

import pytest

from gesture_spotting.cli.main import main
from gesture_spotting.io.labels import read_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.spotting import Model, spot_tracks
from gesture_spotting.synthesis import Performer, perform_together

SCRIPT = ["wave", "bend", "shrug"]


def run(*arguments):
    with pytest.raises(SystemExit) as ending:
        main([str(argument) for argument in arguments])
    return ending.value.code


def name_at(labels, label):
    (name,) = (found.name for found in labels if found.start < (label.start + label.end) / 2 < found.end)
    return name


def test_named_gestures_become_a_model_that_ignores_the_rest(tmp_path, capsys):
    performer, found, model = Performer(), tmp_path / "found", tmp_path / "model.npz"
    recording = performer.perform(SCRIPT * 6, side="right")
    write_recording(tmp_path / "<img src=x>.csv", recording.track.frames())
    assert run("discover", tmp_path / "<img src=x>.csv", "-o", found) == 0
    assert "3 gestures, performed 18 times" in capsys.readouterr().out
    page = (found / "report.html").read_text("utf-8")
    assert "&lt;img src=x&gt;" in page
    assert "<animate" in page
    assert not re.search("<img|<script|<link|http:|https:|nan ", page)

    assert run("train-discovered", found, "-o", model) == 1
    assert "no gesture is named" in capsys.readouterr().err
    labels, names = read_labels(found / "<img src=x>.labels.csv"), (found / "names.yaml").read_text()
    for label, name in zip(recording.labels, ["hello", "bow"], strict=False):
        names = names.replace(f"\n{name_at(labels, label)}: ", f"\n{name_at(labels, label)}: {name}")
    (found / "names.yaml").write_text(names)
    assert run("train-discovered", found, "-o", model) == 0
    events = spot_tracks(Model.load(model), [performer.perform(SCRIPT, side="right").track])
    assert [event.label for event in events] == ["hello", "bow"]


def test_folders_are_mirrored_people_are_told_apart_and_a_bad_file_stops_nothing(tmp_path, capsys):
    frames, truth = perform_together([["point_left"] * 4, ["point_right"] * 4])
    for day in ("mon", "tue"):
        write_recording(tmp_path / "in" / day / "a.csv", frames)
    (tmp_path / "in/bad.csv").write_text("nothing")
    assert run("discover", tmp_path / "in", "-o", tmp_path / "found") == 1
    assert "bad.csv" in capsys.readouterr().err
    for day in ("mon", "tue"):
        labels = read_labels(tmp_path / "found" / day / "a.labels.csv")
        assert len(labels) == len(truth)
        assert len({(label.person, label.name) for label in labels}) == len({label.name for label in labels}) == 2


def test_nothing_recurring_is_said_and_nothing_is_overwritten(tmp_path, capsys):
    write_recording(tmp_path / "a.csv", Performer().perform(SCRIPT).track.frames())
    assert run("discover", tmp_path / "a.csv", "-o", tmp_path / "found") == 0
    assert "nothing recurs" in capsys.readouterr().out
    assert "nothing recurs" in (tmp_path / "found/report.html").read_text("utf-8")
    assert read_labels(tmp_path / "found/a.labels.csv") == []

    (tmp_path / "found/a.labels.csv").write_text("mine")
    for folder in (tmp_path, tmp_path / "found"):
        assert run("discover", tmp_path / "a.csv", "-o", folder) == 1
    assert (tmp_path / "found/a.labels.csv").read_text() == "mine"
