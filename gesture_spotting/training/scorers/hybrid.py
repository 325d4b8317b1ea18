"""The default method: the paper's network of HMMs, with state scores from a neural network."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gesture_spotting.body import Bools, Floats
from gesture_spotting.features import Codebook
from gesture_spotting.features.angles import (
    DIRECTION_COLUMNS,
    HAND_COLUMNS,
    MOVEMENT_COLUMNS,
    UPPER_BODY_COLUMNS,
    WHOLE_BODY_COLUMNS,
    limb_angles,
)
from gesture_spotting.features.course import waypoints
from gesture_spotting.model.model import GestureModel, Group
from gesture_spotting.model.scorers import Inputs, StateNetwork
from gesture_spotting.model.templates import SHARES, Templates
from gesture_spotting.training.augmentation.mix import Mix
from gesture_spotting.training.augmentation.sampler import Rehearsal
from gesture_spotting.training.codebooks import fit_codebook
from gesture_spotting.training.examples.corpus import Example, Take, examples_by_name
from gesture_spotting.training.examples.limbs import mirror
from gesture_spotting.training.examples.vocabulary import Vocabulary, spacing, spread
from gesture_spotting.training.scorers.descent import Learner, committee

_DESCRIPTOR = "limbs_and_places"
# Small networks that vote do better on new people than a larger one, the more so if they look at different things.
# Each reads these angles, and perhaps the codewords.
_VIEWS = ((DIRECTION_COLUMNS, True), (MOVEMENT_COLUMNS, False), (np.r_[MOVEMENT_COLUMNS, HAND_COLUMNS], True))
_BATCH, _LENGTH = 8, 96  # sequences in a step, and their ticks
_FRESH = 20 * _BATCH * _LENGTH  # ticks of motion made at a time
_STEPS_ON_EACH = 40
_CACHED = 768  # ticks whose angles fit the processor's cache
_MOST_STEPS = 2000
_RATE = 4e-3
_TEMPLATES = 160
_LEAST_SPACING = 0.05


def limb_codebook(takes: Sequence[Take], seed: int) -> Codebook:
    """A codebook of the poses and movements in the examples and their mirror images."""
    examples = [example for each in examples_by_name(takes).values() for example in spread(each, 25)]
    motions = [example.take.joints[max(example.start - 5, 0) : example.end + 5] for example in examples]
    angles = np.vstack([limb_angles(joints) for motion in motions for joints in (motion, mirror(motion))])
    return fit_codebook(_DESCRIPTOR, angles, sizes=(8, 16), softness=3.0, breadth=0.1, seed=seed)


def usual_steps(takes: Sequence[Take]) -> int:
    """More examples repay more steps, though far from in proportion."""
    return min(int(275 * sum(len(take.examples) for take in takes) ** 0.3), _MOST_STEPS)


class GroupTrainer:
    """Trains one group's state network, in one stretch or several."""

    def __init__(
        self, name: str, takes: Sequence[Take], codebook: Codebook, seed: int, start: StateNetwork | None = None
    ) -> None:
        """`start` is a network for the same codebook, whose hidden layers are the starting point."""
        self._name, self._codebook, self._rng = name, codebook, np.random.default_rng(seed)
        self._vocabulary = vocabulary = Vocabulary.of(takes)
        if start:
            self._inputs = start.inputs
        else:
            sample, _ = Rehearsal(takes, vocabulary, Mix(), 0, self._rng).stream(6000)
            self._inputs = _usual_inputs(codebook.describe(sample))
        views = list(np.abs(start.weights[0]).max(axis=2) > 0) if start else self._views()
        self._learners = [Learner(view, vocabulary.gesture_of, self._rng) for view in views]
        if start:
            for member, learner in enumerate(self._learners):
                learner.resume(start, member)

    def learn(self, takes: Sequence[Take], steps: int, mix: Mix, stepped: Callable[[], None] = lambda: None) -> Group:
        """Take so many steps on these takes, and return the group as it then is, not yet calibrated."""
        rehearsal = Rehearsal(takes, self._vocabulary, mix, steps * _BATCH * _LENGTH, self._rng)
        for step in range(steps):
            if step % _STEPS_ON_EACH == 0:
                joints, states = rehearsal.stream(_FRESH)
                inputs = np.vstack([self._read(part) for part in np.array_split(joints, _FRESH // _CACHED)])
                viewed = [inputs.compress(learner.view, axis=1) for learner in self._learners]
            rate = _RATE * min((step + 1) / 25, 1, (steps - step) / (0.7 * steps))
            for learner, own in zip(self._learners, viewed, strict=True):
                ticks = np.arange(_LENGTH)[:, None] + self._rng.integers(_FRESH - _LENGTH, size=_BATCH)
                learner.step(own[ticks], states[ticks], rate)
            stepped()
        gestures = self._vocabulary.gestures
        if self._codebook.descriptor != "mid_back":
            examples = examples_by_name(self._vocabulary.with_mirror_images(takes))
            gestures = tuple(replace(g, templates=_templates(g, examples[g.name])) for g in gestures)
        return Group(self._name, gestures, np.array([0.9]), committee(self._learners, self._inputs))

    def _views(self) -> list[Bools]:
        every_angle = [(self._inputs.columns, True)] * len(_VIEWS)
        views = _VIEWS if self._codebook.descriptor == _DESCRIPTOR else every_angle
        return [self._inputs.made_of(columns, np.full(len(self._codebook), reads)) for columns, reads in views]

    def _read(self, joints: Floats) -> Floats:
        angles = self._codebook.describe(joints)
        return self._inputs(angles, self._codebook.encode(angles))


def _usual_inputs(angles: Floats) -> Inputs:
    columns = np.flatnonzero((~np.isnan(angles)).sum(axis=0) >= 20)
    seen = angles[:, columns]
    return Inputs(columns, np.nanmean(seen, axis=0), 1 / (np.nanstd(seen, axis=0) + np.float32(0.15)))


def _templates(gesture: GestureModel, examples: Sequence[Example]) -> Templates:
    """`examples` are the recorded ones and then their mirror images, which say nothing of how far people differ."""
    columns = UPPER_BODY_COLUMNS if gesture.is_command else WHOLE_BODY_COLUMNS
    motions = (example.take.joints[example.start : example.shown + 2] for example in spread(examples, _TEMPLATES))
    courses = np.array([waypoints(limb_angles(joints)[:, columns], SHARES) for joints in motions], np.float16)
    recorded = np.nan_to_num(courses[: max(len(courses) // 2, 2)].astype(float))
    return Templates(
        columns, courses.astype(np.float32), max(spacing(recorded) / courses.shape[1] ** 0.5, _LEAST_SPACING)
    )
