"""The motions (T, J, 3) that a model keeps, from which each lesson learns the earlier ones again."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np

from gesture_spotting.body import Floats, Recording
from gesture_spotting.features.resampling import track_of
from gesture_spotting.model.model import TAUGHT, GestureModel, Model
from gesture_spotting.training.examples.corpus import Example, PoseSequence, locate
from gesture_spotting.training.examples.posture import posture_distance, postures
from gesture_spotting.training.examples.similarity import subsample
from gesture_spotting.training.examples.vocabulary import compact

KEPT_EXAMPLES = 24  # of each taught gesture
_KEPT_BACKGROUND, _PIECE = 40, 45  # pieces, and the ticks in each
_LEAST_MOVEMENT, _SAME_POSE = 0.8, 0.6  # between postures


def taught_gestures(model: Model) -> list[GestureModel]:
    return [gesture for group in model.groups if group.name == TAUGHT for gesture in group.gestures]


def other_gestures(model: Model, names: Collection[str]) -> list[Floats]:
    """The examples of all but these."""
    return [joints for group in model.groups for g in group.gestures if g.name not in names for joints in g.examples]


def as_examples(name: str, motions: Iterable[Floats]) -> list[PoseSequence]:
    return locate(Recording.clip(f"kept/{name}/{index}", track_of(each), name) for index, each in enumerate(motions))


def as_background(motions: Iterable[Floats]) -> list[PoseSequence]:
    return [PoseSequence("kept", track_of(joints).times, joints, is_recorded=False) for joints in motions]


def background_unlike(model: Model, new: Mapping[str, Sequence[Example]]) -> list[Floats]:
    """The background of earlier lessons, but for what may be a gesture that had no name then and has one now."""
    peaks = np.array([_furthest_posture(example) for examples in new.values() for example in subsample(examples, 8)])
    kept = (joints for group in model.groups for joints in group.background)
    return [joints for joints in kept if posture_distance(postures(joints)[:, None], peaks).min() > _SAME_POSE]


def kept_background(earlier: Sequence[Floats], shown: Iterable[PoseSequence]) -> tuple[Floats, ...]:
    """Pieces of the earlier background, and of the movement between the examples that were shown now."""
    pieces = [piece for sequence in shown if not sequence.is_clip for piece in _moving_pieces(sequence)]
    return tuple(subsample([*earlier, *map(compact, subsample(pieces, _KEPT_BACKGROUND))], _KEPT_BACKGROUND))


def _furthest_posture(example: Example) -> Floats:
    posture = example.sequence.posture[example.start : example.end]
    return np.asarray(posture[posture_distance(posture, posture[0]).argmax()])


def _moving_pieces(sequence: PoseSequence) -> Iterator[Floats]:
    is_free = np.ones(len(sequence.times), bool)
    for example in sequence.examples:
        is_free[example.start : example.end] = False
    for first in range(0, len(is_free), _PIECE):
        ticks = slice(first, first + _PIECE)
        posture = sequence.posture[ticks]
        if is_free[ticks].all() and posture_distance(posture, posture[0]).max() > _LEAST_MOVEMENT:
            yield sequence.joints[ticks]
