"""Undoing the landmark network's brief confusions of left with right."""

import numpy as np

from gesture_spotting.pose.landmarks import LANDMARK_COUNT, PARTS, Landmarks

LONGEST_SWAP = 0.4  # seconds, after which the network is believed: the earlier poses may have been the wrong ones
ARMS = ("elbow", "wrist", "pinky", "index", "thumb")
LEGS = ("knee", "ankle", "heel", "toe")


def swapped(pose: Landmarks, parts: tuple[str, ...], *, turn_round: bool = False) -> Landmarks:
    """Left and right exchanged. With depth reversed too, it is the same picture of a person facing the other way."""
    order = np.arange(LANDMARK_COUNT)
    for part in parts:
        order[PARTS[part]] = PARTS[part][::-1]
    world = pose.world[order] * [1, 1, -1 if turn_round else 1]
    return Landmarks(pose.pixels[order], world, pose.visibility[order])


def unswapped(pose: Landmarks, previous: Landmarks) -> Landmarks:
    """The pose itself, unless its sides have changed places faster than a body can."""
    if _have_traded_places(pose, previous, "shoulder"):
        candidates = [swapped(pose, tuple(PARTS), turn_round=turn_round) for turn_round in (False, True)]
        pose = min(candidates, key=lambda candidate: float(np.abs(candidate.world - previous.world).sum()))
    # Seen from the side, a runner's limbs really do trade places between two images.
    if abs(_across(pose, "shoulder")) > 0.22:
        for parts in (ARMS, LEGS):
            if all(_have_traded_places(pose, previous, part) for part in parts[:2]):
                pose = swapped(pose, parts)
    return pose


def _across(pose: Landmarks, part: str) -> float:
    left, right = pose.world[PARTS[part], 0]
    return float(left - right)


def _have_traded_places(pose: Landmarks, previous: Landmarks, part: str) -> bool:
    now, before = _across(pose, part), _across(previous, part)
    return now * before < 0 and min(abs(now), abs(before)) > 0.12
