import matplotlib.image
import numpy as np

from gesture_spotting.body import INDEX
from gesture_spotting.drawing.figures import save_strips
from gesture_spotting.drawing.projection import LEFT_COLOUR, project
from gesture_spotting.synthesis import Performer


def test_a_person_facing_the_camera_has_their_left_on_the_right():
    points = project(Performer(heading=0).perform([]).track.joints[0], view=0)
    assert points[INDEX["left_wrist"], 0] > points[INDEX["right_wrist"], 0]


def test_limbs_not_seen_are_not_drawn(tmp_path):
    def left_ink(track):
        save_strips(tmp_path / "strip.png", {"$\\not math": track})
        pixels = matplotlib.image.imread(tmp_path / "strip.png")
        return np.isclose(pixels, matplotlib.colors.to_rgba(LEFT_COLOUR), atol=0.02).all(axis=2).sum()

    track = Performer().perform(["wave"]).track
    whole = left_ink(track)
    track.visibility[:, [INDEX["left_knee"], INDEX["left_ankle"]]] = 0
    assert 0 < left_ink(track) < 0.7 * whole
