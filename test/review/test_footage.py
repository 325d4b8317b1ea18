from dataclasses import replace

import numpy as np
import pytest

from gesture_spotting.body import Frame, Label
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.labels import write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.pose import PoseSettings
from gesture_spotting.review.footage import VideoCopy, read_footage
from gesture_spotting.synthesis import Performer

FRAMES = list(Performer().perform([]).track.frames())


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ([Frame(0.0), Frame(0.1)], "nobody is in it"),
        ([*FRAMES, *(replace(frame, time=frame.time + 7300) for frame in FRAMES)], "a page holds 2 hours"),
        (FRAMES * 2, "time runs backwards"),
    ],
)
def test_a_source_that_cannot_be_labelled_is_refused(run, tmp_path, capsys, frames, cause):
    write_recording(tmp_path / "a.csv", frames)
    assert run("review", tmp_path / "a.csv", "-o", tmp_path / "page.html") == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "page.html").exists()
    with pytest.raises(GestureSpottingError, match=cause):
        read_footage(tmp_path / "stream", frames, PoseSettings())


def test_several_sources_a_stranger_in_the_labels_and_a_wrong_output_are_refused(run, tmp_path, capsys):
    for name in "ab":
        write_recording(tmp_path / f"{name}.csv", FRAMES)
    write_labels(tmp_path / "a.labels.csv", [Label(0, 1, "wave", person=7)])
    for source, page, cause in [
        ("", "p.html", "one source"),
        ("a.csv", "p.html", "person 7"),
        ("a.csv", "b.csv", ".html"),
    ]:
        assert run("review", tmp_path / source, "-o", tmp_path / page) == 1
        assert cause in capsys.readouterr().err


def test_one_bad_stamp_costs_one_frame(tmp_path):
    frames = [*FRAMES[:20], replace(FRAMES[20], time=1e9), *FRAMES[21:]]
    assert len(read_footage(tmp_path / "stream", frames, PoseSettings()).times) == len(FRAMES) - 1


def test_the_videos_copy_keeps_to_its_bitrate_even_for_noise():
    images = np.random.default_rng(0).integers(0, 256, (300, 120, 160, 3), np.uint8)
    video = VideoCopy(images[0], bitrate=100e3)
    for index, image in enumerate(images):
        video.add(index / 10, image)
    assert 8 * len(video.finish()) < 1.15 * 100e3 * 30
