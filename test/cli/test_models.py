"""The commands that make and use models, from synthetic recordings on disk."""

import csv
import json
from dataclasses import replace

import pytest

from gesture_spotting import Model
from gesture_spotting.cli.commands.learning.teach import prompted_clips
from gesture_spotting.cli.main import main
from gesture_spotting.io.labels import write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.synthesis import Performer

NAMES = ["point_left", "bend"]


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        output = capsys.readouterr()
        assert stop.value.code == status, output.err
        return (output.err if status else output.out).splitlines()

    return run


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for seed in range(3):
        recording = Performer(seed, frame_rate=15, heading=0).perform(NAMES * 3)
        write_recording(folder / f"p{seed}" / "visit.csv", recording.track.frames())
        write_labels(folder / f"p{seed}" / "visit.labels.csv", recording.labels)
    return folder


def test_spot_prints_the_same_events_in_each_format(run, people):
    source = people / "p0" / "visit.csv"
    events = [json.loads(line) for line in run("spot", source, "--format", "jsonl")]
    assert [event["label"] for event in events] == NAMES * 3
    assert set(events[0]) >= {"source", "person", "label", "start", "end", "time", "confidence", "position"}
    rows = list(csv.DictReader(run("spot", source, "--format", "csv")))
    assert [(row["label"], float(row["time"])) for row in rows] == [(e["label"], e["time"]) for e in events]
    assert [line.split()[5] for line in run("spot", source, "--disable", "bend")[1:]] == ["point_left"] * 3


def test_files_given_together_do_not_affect_one_another(run, people):
    alone = [line for source in sorted(people.iterdir()) for line in run("spot", source, "--format", "jsonl")]
    assert run("spot", people, "--format", "jsonl") == alone


def test_a_label_stays_text_in_a_spreadsheet_and_a_terminal(run, people, tmp_path):
    model = Model.default()
    rename = {"point_left": "=1+1", "bend": "\x1b[2J"}
    groups = [
        replace(group, gestures=tuple(replace(g, name=rename.get(g.name, g.name)) for g in group.gestures))
        for group in model.groups
    ]
    replace(model, groups=tuple(groups)).save(tmp_path / "odd.npz")
    words = ("spot", people / "p0", "--model", tmp_path / "odd.npz")
    assert next(csv.DictReader(run(*words, "--format", "csv")))["label"] == "'=1+1"
    assert "\x1b" not in "".join(run(*words) + run("inspect", tmp_path / "odd.npz"))


def test_train_gives_an_account_and_evaluate_scores_its_model(run, people, tmp_path):
    account = run("train", people, "-o", tmp_path / "model.npz", "--method", "paper")
    assert [line.split()[:2] for line in account[1:3]] == [["bend", "9"], ["point_left", "9"]]
    assert any(line.startswith("Expect an F1") for line in account)
    table = run("evaluate", people, "--model", tmp_path / "model.npz", "--report", tmp_path / "report.html")
    total = dict(zip(table[0].split(), table[-1].split(), strict=True))
    assert int(total["right"]) + int(total["missed"]) == 18
    assert float(total["F1"]) > 0.8
    assert "point_left" in (tmp_path / "report.html").read_text()


def test_leaving_one_out_tests_each_person_on_a_model_without_them(run, people, tmp_path):
    only = Performer(5, frame_rate=15).perform(["jump"] * 2)
    write_recording(tmp_path / "p3" / "visit.csv", only.track.frames())
    write_labels(tmp_path / "p3" / "visit.labels.csv", only.labels)
    table = run("evaluate", people / "p0", people / "p1", tmp_path / "p3", "--leave-one-out", "--method", "paper")
    counts = {line.split()[0]: tuple(map(int, line.split()[1:3])) for line in table[1:]}
    assert counts["jump"] == (0, 2)
    assert counts["(total)"][0] > 0


def test_teach_inspect_and_forget(run, tmp_path):
    write_recording(tmp_path / "shrugs.csv", Performer(0).perform(["shrug"] * 3).track.frames())
    assert "from 3 examples" in run("teach", "shrug", tmp_path / "shrugs.csv", "-o", tmp_path / "more.npz")[0]
    described = run("inspect", tmp_path / "more.npz", "--draw", tmp_path / "gestures.png")
    assert ["shrug", "taught"] in [line.split()[:2] for line in described]
    assert (tmp_path / "gestures.png").read_bytes().startswith(b"\x89PNG")
    run("forget", "shrug", "--model", tmp_path / "more.npz", "-o", tmp_path / "less.npz")
    assert Model.load(tmp_path / "less.npz").gestures == Model.default().gestures


def test_the_countdown_cuts_three_clips_by_the_cameras_clock():
    clips = prompted_clips(Performer(0).background(30).track.frames())
    spans = [track.times[end] for (track,) in clips for end in (0, -1)]
    assert spans == pytest.approx([2.5, 7, 9.6, 14.1, 16.6, 21.1], abs=0.15)


def test_no_command_writes_over_its_input(run, people, tmp_path):
    labels, model = people / "p0" / "visit.labels.csv", tmp_path / "model.npz"
    Model.default().save(model)
    before = labels.read_bytes(), model.read_bytes()
    assert "ends in .npz" in run("train", people, "-o", labels, status=1)[0]
    assert "ends in .html" in run("evaluate", people, "--report", labels, status=1)[0]
    assert "the model being read" in run("forget", "wave", "--model", model, "-o", model, status=1)[0]
    assert (labels.read_bytes(), model.read_bytes()) == before
