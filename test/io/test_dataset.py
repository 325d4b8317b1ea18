from dataclasses import replace

import pytest

from gesture_spotting.body import Frame, Label
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.io.labels import labels_path, write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.synthesis import Performer

FAR, NEAR = (Performer(person=p, distance=d, frame_rate=5).background(10).track for p, d in ((0, 5), (1, 2)))
BOTH = [Frame(far.time, far.bodies + near.bodies) for far, near in zip(FAR.frames(), NEAR.frames(), strict=True)]


def save(path, labels=None, frames=BOTH):
    write_recording(path, frames)
    if labels is not None:
        write_labels(labels_path(path), labels)


def summary(*paths):
    return [(r.track.person, list(r.labels), r.is_clip) for r in load_recordings(paths)]


def test_clips_background_and_streams_are_told_apart(tmp_path):
    save(tmp_path / "_background/a.csv")
    save(tmp_path / "streams/a.csv", [Label(1, 2, "stop")])
    save(tmp_path / "streams/b.csv", [])
    save(tmp_path / "wave/a.csv.gz")
    (tmp_path / "wave/notes.txt").write_text("three times")
    stream, clip = (1, [Label(1, 2, "stop")], False), (1, [Label(0, 10, "wave")], True)
    assert summary(tmp_path) == [(1, [], False), stream, (1, [], False), clip]


def test_a_clip_in_the_working_folder_takes_its_name(tmp_path, monkeypatch):
    save(tmp_path / "wave/a.csv")
    monkeypatch.chdir(tmp_path / "wave")
    assert summary("a.csv") == summary(".") == [(1, [Label(0, 10, "wave")], True)]


def test_each_labelled_person_gets_a_recording(tmp_path):
    save(tmp_path / "a.csv", [Label(1, 2, "stop"), Label(3, 4, "wave", 0)])
    assert summary(tmp_path) == [(0, [Label(3, 4, "wave", 0)], False), (1, [Label(1, 2, "stop")], False)]


def test_a_file_with_nobody_is_skipped_with_a_warning(tmp_path, caplog):
    save(tmp_path / "wave/a.csv", frames=[Frame(0), Frame(1)])
    assert summary(tmp_path) == []
    assert "nobody" in caplog.text


def test_names_that_differ_in_case_are_one_gesture(tmp_path, caplog):
    save(tmp_path / "a.csv", [Label(1, 2, "Wave"), Label(3, 4, "wave"), Label(5, 6, "wave")])
    assert {label.name for label in summary(tmp_path)[0][1]} == {"wave"}
    assert "differ only in case" in caplog.text


@pytest.mark.parametrize("start", [1, 1.8e9 + 1])
def test_labels_may_count_from_the_start_of_a_stamped_recording(tmp_path, start):
    save(tmp_path / "a.csv", [Label(start, start + 1, "wave")], [replace(f, time=f.time + 1.8e9) for f in BOTH])
    assert summary(tmp_path)[0][1] == [Label(1.8e9 + 1, 1.8e9 + 2, "wave")]


def test_a_label_for_a_person_out_of_view_is_kept_and_named(tmp_path, caplog):
    save(tmp_path / "a.csv", [Label(20, 21, "wave")], [*BOTH, Frame(30)])
    assert summary(tmp_path)[0][1] == [Label(20, 21, "wave")]
    assert "not in view" in caplog.text


@pytest.mark.parametrize(
    ("labels", "frames", "cause"),
    [
        ([Label(1, 2, "wave"), Label(1500, 2500, "wave")], BOTH, "line 3: wave from 1500 to 2500 s lies outside"),
        ([Label(1, 2, "wave", 7)], BOTH, "person 7, but it holds only 0, 1"),
        ([Label(1, 2, "wave")], BOTH + BOTH, "time runs backwards"),
    ],
)
def test_labels_that_do_not_fit_are_refused(tmp_path, labels, frames, cause):
    save(tmp_path / "a.csv", labels, frames)
    with pytest.raises(GestureSpottingError, match=cause):
        load_recordings([tmp_path])


@pytest.mark.parametrize("given", ["", "b.csv"])
def test_a_forgotten_labels_file_is_refused(tmp_path, given):
    save(tmp_path / "a.csv", [])
    save(tmp_path / "b.csv")
    with pytest.raises(GestureSpottingError, match=r"add b\.labels\.csv"):
        load_recordings([tmp_path / given])


@pytest.mark.parametrize("name", ["wave/vist.labels.csv", "labels/visit.labels.csv"])
def test_labels_that_match_no_recording_are_refused(tmp_path, name):
    save(tmp_path / "wave/visit.csv")
    write_labels(tmp_path / name, [])
    with pytest.raises(GestureSpottingError, match="matches no recording"):
        load_recordings([tmp_path])
