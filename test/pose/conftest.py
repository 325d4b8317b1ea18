import cv2
import matplotlib.cbook
import numpy as np
import pytest

from gesture_spotting.io.imaging.video import read_video


@pytest.fixture(scope="session")
def portrait():
    """A real person's upper body that needs no data folder: matplotlib ships it."""
    return cv2.imread(str(matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)))


@pytest.fixture(scope="session")
def scene(portrait):
    """A grey 640x480 room with the portrait, 200 pixels wide, at each of these left edges."""

    def paint(*lefts):
        image = np.full((480, 640, 3), 128, np.uint8)
        for left in lefts:
            image[246:, left : left + 200] = cv2.resize(portrait, (200, 234), interpolation=cv2.INTER_AREA)
        return image

    return paint


@pytest.fixture(scope="session")
def clip(shared):
    """The images of the first video under the data folder that matches a pattern."""
    return lambda pattern: [shot.image() for shot in read_video(min(shared.glob(pattern)))]
