"""Undoing the landmark network's brief confusions of left with right."""

import numpy as np

from gesture_spotting.pose.sighting import LANDMARK_COUNT, PARTS, Sighting

LONGEST_SWAP = 0.4  # seconds, after which the network is believed: the earlier poses may have been the wrong ones
ARMS = ("elbow", "wrist", "pinky", "index", "thumb")
LEGS = ("knee", "ankle", "heel", "toe")


def swapped(sighting: Sighting, parts: tuple[str, ...], *, turn_round: bool = False) -> Sighting:
    """Left and right exchanged. With depth reversed too, it is the same picture of a person facing the other way."""
    order = np.arange(LANDMARK_COUNT)
    for part in parts:
        order[PARTS[part]] = PARTS[part][::-1]
    world = sighting.world[order] * [1, 1, -1 if turn_round else 1]
    return Sighting(sighting.pixels[order], world, sighting.visibility[order])


def unswapped(sighting: Sighting, previous: Sighting) -> Sighting:
    """The sighting itself, unless its sides have changed places faster than a body can."""
    if _have_traded_places(sighting, previous, "shoulder"):
        candidates = [swapped(sighting, tuple(PARTS), turn_round=turn_round) for turn_round in (False, True)]
        sighting = min(candidates, key=lambda candidate: float(np.abs(candidate.world - previous.world).sum()))
    # Seen from the side, a runner's limbs really do trade places between two images.
    if abs(_across(sighting, "shoulder")) > 0.22:
        for parts in (ARMS, LEGS):
            if all(_have_traded_places(sighting, previous, part) for part in parts[:2]):
                sighting = swapped(sighting, parts)
    return sighting


def _across(sighting: Sighting, part: str) -> float:
    left, right = sighting.world[PARTS[part], 0]
    return float(left - right)


def _have_traded_places(sighting: Sighting, previous: Sighting, part: str) -> bool:
    now, before = _across(sighting, part), _across(previous, part)
    return now * before < 0 and min(abs(now), abs(before)) > 0.12
