import itertools
from dataclasses import replace

import numpy as np
import pytest

from gesture_spotting.pose import Intrinsics
from gesture_spotting.pose.landmarks import LANDMARK_COUNT, PARTS, Landmarks
from gesture_spotting.pose.tracking.people import People
from gesture_spotting.pose.tracking.swaps import ARMS, LEGS, swapped
from gesture_spotting.pose.view import View

IMAGE = np.zeros((480, 640, 3), np.uint8)
HEIGHTS = {"shoulder": -0.5, "elbow": -0.25, "knee": 0.4, "ankle": 0.8, "heel": 0.85, "toe": 0.85}


def figure(turn=0.0):
    """Somebody with the left hand raised, turned by so many radians from facing the camera."""
    world = np.tile([0, -0.7, -0.1], (LANDMARK_COUNT, 1))
    for part, both in PARTS.items():
        world[both] = [[across, HEIGHTS.get(part, 0), 0] for across in (0.17, -0.17)]
    world[PARTS["wrist"][0], 1:] = -0.8, -0.2
    world = world @ np.array([[np.cos(turn), 0, np.sin(turn)], [0, 1, 0], [-np.sin(turn), 0, np.cos(turn)]])
    return Landmarks(world[:, :2] * 100 + [320, 240], world, np.ones(LANDMARK_COUNT))


def view(time, clothes=0):
    return View(time, IMAGE + np.uint8(clothes), Intrinsics.assumed(640, 480, 60))


def follow(poses):
    people = People(itertools.count())
    return [people.update(view(index / 15), [each])[0].pose.world for index, each in enumerate(poses)]


@pytest.mark.parametrize(
    "confused",
    [swapped(figure(), parts) for parts in (ARMS, LEGS, tuple(PARTS))]
    + [swapped(figure(), tuple(PARTS), turn_round=True)],
)
def test_a_brief_swap_of_left_and_right_is_repaired(confused):
    for world in follow([figure()] * 2 + [confused] * 3 + [figure()] * 2):
        assert world == pytest.approx(figure().world)


def test_a_lasting_swap_is_believed():
    assert follow([swapped(figure(), tuple(PARTS))] + [figure()] * 9)[-1] == pytest.approx(figure().world)


def test_turning_round_quickly_is_no_swap():
    turning = [figure(turn) for turn in np.linspace(0, np.pi, 8)]
    assert np.array(follow(turning)) == pytest.approx(np.array([each.world for each in turning]))


@pytest.mark.parametrize(
    ("metres", "clothes", "number"), [(1.2, 0, 0), (-1.2, 5, 0), (1.2, 40, 1), (2.5, 0, 0), (2.5, 40, 1)]
)
def test_an_id_outlasts_a_jolt_but_does_not_pass_to_somebody_else(metres, clothes, number):
    people = People(itertools.count())
    for tick in range(5):
        people.update(view(tick / 15), [figure()])
    moved = replace(figure(), pixels=figure().pixels + np.array([100 * metres, 0]))
    assert [person.id for person in people.update(view(5 / 15, clothes), [moved])] == [number]
