import numpy as np
import pytest

from gesture_spotting import GestureSpottingError, Model, Spotter, SpotterSettings, read_poses
from gesture_spotting.body import SHOULDERS, Frame
from gesture_spotting.cli.annotate import annotate
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.drawing.overlay import REJECTED_COLOUR
from gesture_spotting.io.imaging.video import read_video, writing_video
from gesture_spotting.io.recordings import write_recording


def images(path):
    return [shot.image() for shot in read_video(path)]


def test_two_people_side_by_side_each_get_their_own_gesture_and_skeleton(shared, tmp_path):
    clips = [images(min(shared.glob(f"data/iri/{name}/*4m*"))) for name in ("s02/attention", "s01/left")]
    with writing_video(source := tmp_path / "two.mp4", 20) as add:
        for index in range(max(map(len, clips))):
            add(index / 20, np.hstack([clip[min(index, len(clip) - 1)] for clip in clips]))
    decisions = annotate(SourceReader(), source, tmp_path / "out.mp4", Spotter(Model.default()))
    gestures = [gesture for _, decided in decisions for gesture in decided]

    bodies = next(read_poses(source)).bodies
    side = {body.person: "left" if body.pixels[0, 0] < 640 else "right" for body in bodies}
    assert sorted((side[each.person], each.label) for each in gestures) == [
        ("left", "raise_hand"),
        ("right", "point_left"),
    ]
    before, after = images(source), images(tmp_path / "out.mp4")
    assert len(before) == len(after)
    for body in bodies:
        x, y = body.pixels[SHOULDERS].mean(axis=0).round().astype(int)
        assert np.abs(after[0][y, x].astype(int) - before[0][y, x]).max() > 60


def test_refuses_its_own_input_and_poses_without_images(tmp_path):
    write_recording(poses := tmp_path / "poses.csv", [Frame(0.0)])
    for target, cause in ((poses, "is the input"), (tmp_path / "out.mp4", "nothing to draw on")):
        with pytest.raises(GestureSpottingError, match=cause):
            list(annotate(SourceReader(), poses, target, Spotter(Model.default())))
    assert list(tmp_path.iterdir()) == [poses]


def test_a_rejected_candidate_is_captioned_with_its_reason(shared, tmp_path):
    spotter = Spotter(Model.default(), SpotterSettings(disabled=frozenset({"raise_hand"})))
    decisions = annotate(SourceReader(), shared / "samples/hard/clean.mp4", tmp_path / "out.mp4", spotter)
    [rejected] = [index for index, _ in enumerate(decisions) if spotter.rejections()]
    tops = [image[:120].astype(int) for image in images(tmp_path / "out.mp4")]
    in_grey = [(np.abs(top - REJECTED_COLOUR) < 6).all(axis=2).sum() for top in tops]
    assert in_grey[rejected + 1] > in_grey[rejected - 1] + 1000
