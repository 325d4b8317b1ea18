from types import SimpleNamespace

import numpy as np
import pytest

from gesture_spotting.body import ELBOWS, JOINTS, SHOULDERS, Body, Frame
from gesture_spotting.drawing.overlay import Overlay, draw

BLANK = np.zeros((240, 320, 3), np.uint8)


def frame(pixels, elbows=0.1):
    visibility = np.zeros(len(JOINTS))
    visibility[[0, *SHOULDERS]], visibility[ELBOWS] = 1, elbows
    return Frame(0.0, (Body(2, np.ones((len(JOINTS), 3)), visibility, pixels),))


def test_draws_seen_bones_and_a_caption_on_a_copy():
    pixels = np.full((len(JOINTS), 2), np.nan)
    pixels[[0, *SHOULDERS, *ELBOWS]] = [160, 80], [190, 110], [130, 110], [190, 170], [130, 170]
    plain = draw(BLANK, frame(pixels))
    assert plain[110, 160].any()
    assert not plain[150, 190].any()
    assert draw(BLANK, frame(pixels, elbows=1))[150, 190].any()
    assert np.count_nonzero(draw(BLANK, frame(pixels), {2: "point_left"})[:80]) > 2 * np.count_nonzero(plain[:80])
    assert not BLANK.any()


@pytest.mark.parametrize("pixels", [None, np.full((len(JOINTS), 2), np.nan)])
def test_a_body_without_pixels_draws_nothing(pixels):
    assert not draw(BLANK, frame(pixels)).any()


def test_a_tag_stays_inside_the_image():
    assert draw(BLANK, frame(np.full((len(JOINTS), 2), -1e12)), {2: "人 waves"})[:30, :60].any()


def test_a_caption_lasts_a_second_or_while_held_and_no_rejection_covers_it():
    wave = SimpleNamespace(person=2, label="wave", confidence=0.93, reported=True)
    stop = SimpleNamespace(person=2, label="stop", confidence=0.8, rejected="range", reported=False)
    overlay = Overlay()
    overlay.update(0.0, gestures=[wave])
    overlay.update(0.9, activities=[wave, stop])
    overlay.update(1.5, rejections=[stop])
    assert str(overlay.captions(1.8)[2]) == "wave 0.93"
    assert not overlay.captions(2.0)
    overlay.update(2.0, rejections=[stop])
    assert str(overlay.captions(2.0)[2]) == "stop 0.80 ignored: range"


def test_the_clock_is_drawn_with_nobody_in_view():
    first, later = (Overlay().draw(BLANK, Frame(1.0), time) for time in (None, 1.5))
    assert first[-20:, :80].any()
    assert (first != later).any()
