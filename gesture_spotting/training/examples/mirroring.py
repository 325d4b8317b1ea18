"""What each gesture is in a mirror: itself, made with the other arm; another gesture; or nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from gesture_spotting.body import Floats
from gesture_spotting.training.examples.corpus import Example, PoseSequence
from gesture_spotting.training.examples.limbs import mirror
from gesture_spotting.training.examples.posture import signature
from gesture_spotting.training.examples.similarity import signatures, spacing, subsample

_NO_SIDE = r"(?<![a-z])(?:up|al|b|f|out|down)right"
_SIDE = re.compile(rf"{_NO_SIDE}|(?P<side>left|right|(?P<counter>(?:counter|anti)[ _-]?)?clockwise)")
_OTHER_SIDE = {"left": "right", "right": "left", "clockwise": "counterclockwise", "counterclockwise": "clockwise"}


def names_a_side(name: str) -> bool:
    """As `point_left`, `swipeLeft` and `turnclockwise` do, and `upright` does not."""
    return any(match["side"] for match in _SIDE.finditer(name.casefold()))


def mirror_names(examples: Mapping[str, Sequence[Example]], tolerance: float = 0.0) -> dict[str, str]:
    """What each gesture is in a mirror: another one that looks so, else itself, unless its name takes a side.

    Movements look alike if they are about as near as a gesture's own examples are, or nearer than `tolerance` times
    their size. That allows for a few examples by one person, which lie closer together than any two gestures do.
    """
    real = {name: signatures(subsample(each)) for name, each in examples.items()}
    images = {name: _mirrored_signatures(each) for name, each in examples.items()}
    gap = {(a, b): _gap(images[a], real[b]) for a in real for b in real}

    def looks_like(a: str, b: str) -> bool:
        near = max(1.3 * spacing(real[b]), tolerance * _size(examples[b]))
        return gap[a, b] < min(0.8 * gap[a, a], near) and b == min(real, key=lambda c: gap[a, c])

    names = {name: name for name in real if not names_a_side(name)}
    for a in real:
        opposite = _SIDE.sub(lambda side: _OTHER_SIDE.get(side[0], side[0]), _one_spelling(a))
        for b in real:
            if a != b and (opposite == _one_spelling(b) or (looks_like(a, b) and looks_like(b, a))):
                names[a] = b
    return names


def shows_both_sides(examples: Sequence[Example], tolerance: float) -> bool:
    """Whether the examples look like their mirror images: they are symmetric, or some are made with each arm."""
    return _gap(_mirrored_signatures(examples), signatures(subsample(examples))) < tolerance * _size(examples)


def _one_spelling(name: str) -> str:
    return _SIDE.sub(lambda side: "counterclockwise" if side["counter"] else side[0], name.casefold())


def _gap(images: Floats, real: Floats) -> float:
    return float(np.median(cdist(images, real).min(axis=1)))


def _size(examples: Sequence[Example]) -> float:
    """How far their signatures are from staying as they began."""
    still = [signature(example.sequence.posture[[example.start]]) for example in subsample(examples)]
    return float(np.median(np.linalg.norm(signatures(subsample(examples)) - still, axis=1)))


def _mirrored_signatures(examples: Sequence[Example]) -> Floats:
    images = []
    for example in subsample(examples):
        joints = mirror(example.sequence.joints[example.start : example.due])
        sequence = PoseSequence(example.sequence.source, example.sequence.times, joints)
        images.append(replace(example, sequence=sequence, start=0, due=len(joints)))
    return signatures(images)
