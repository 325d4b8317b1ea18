"""What the examples say about each gesture as a whole: its limbs, its mirror image, its neighbours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from gesture_spotting.body import SHOULDERS, Floats, Ints
from gesture_spotting.model.model import GestureModel
from gesture_spotting.training.calibration import PRIOR
from gesture_spotting.training.examples.corpus import Example, PoseSequence, examples_by_name
from gesture_spotting.training.examples.limbs import ARMS, mirror
from gesture_spotting.training.examples.mirroring import mirror_names
from gesture_spotting.training.examples.posture import LIMBS
from gesture_spotting.training.examples.similarity import signatures, subsample
from gesture_spotting.training.settings import DEFAULTS, TrainingSettings

_KEPT = 8  # examples of a gesture that the model keeps
_TICKS_A_PHASE = 4


@dataclass(frozen=True, eq=False)
class Vocabulary:
    gestures: tuple[GestureModel, ...]  # each has a state for each phase, and a last one that holds it
    mirrors: dict[str, str]
    one_or_both: set[str]  # commands that some make with one arm and some with both
    look_alikes: set[str]  # gestures that are learned only to be passed over

    @classmethod
    def of(cls, sequences: Sequence[PoseSequence], settings: TrainingSettings = DEFAULTS) -> Vocabulary:
        examples = examples_by_name(sequences)
        gestures = tuple(initial_hmm(name, each, settings.dwells.get(name, 0)) for name, each in examples.items())
        two_armed = {name: np.mean([idle_arm(e) is None for e in subsample(each)]) for name, each in examples.items()}
        one_or_both = {g.name for g in gestures if g.is_command and 0.15 < two_armed[g.name] < 0.85}
        return cls(gestures, mirror_names(examples), one_or_both, set(settings.look_alikes) & examples.keys())

    @property
    def commands(self) -> set[str]:
        return {gesture.name for gesture in self.gestures if gesture.is_command}

    @cached_property
    def states(self) -> dict[str, range]:
        """Each gesture's state numbers. They follow the transition model's one state."""
        ends = 1 + np.cumsum([len(gesture.stay) for gesture in self.gestures])
        return {g.name: range(end - len(g.stay), end) for g, end in zip(self.gestures, ends, strict=True)}

    @property
    def gesture_of(self) -> Ints:
        """Each state's gesture, or -1 for the transition model's."""
        return np.repeat(np.arange(-1, len(self.gestures)), [1, *map(len, self.states.values())])

    @cached_property
    def dwell_before(self) -> Ints:
        """For each state, the ticks that must be spent in the one before it."""
        ticks = np.zeros(len(self.gesture_of), int)
        ticks[[self.states[gesture.name][-1] for gesture in self.gestures]] = [g.dwell for g in self.gestures]
        return ticks

    def with_mirror_images(self, sequences: Sequence[PoseSequence]) -> list[PoseSequence]:
        """The sequences, and the mirror image of each whose gestures all have one."""
        images = []
        for sequence in sequences:
            if all(example.name in self.mirrors for example in sequence.examples):
                images.append(image := replace(sequence, joints=mirror(sequence.joints), examples=[]))
                image.examples.extend(replace(e, sequence=image, name=self.mirrors[e.name]) for e in sequence.examples)
        return [*sequences, *images]


def initial_hmm(name: str, examples: Sequence[Example], dwell: int = 0) -> GestureModel:
    """A gesture's states, from its usual length, and a few of its examples, the most typical first."""
    ticks = float(np.median([example.due - example.start for example in examples]))
    phases = int(np.clip(round(ticks / _TICKS_A_PHASE), 3, 6))
    stay = np.r_[np.full(phases, np.clip(1 - phases / ticks, 0.5, 0.9)), 0.9]
    if dwell:  # it gets to its pose in two phases, dwells there, and is then held
        stay = np.r_[np.full(2, np.clip(1 - 2 / ticks, 0.6, 0.9)), 0.7, 0.9]
    sample = subsample(examples)
    central = np.argsort(cdist(signatures(sample), signatures(sample)).sum(axis=1), kind="stable")
    kept = subsample([sample[index] for index in central], _KEPT)
    return GestureModel(
        name,
        stay,
        PRIOR,
        1 if dwell else 2,
        is_command(examples),
        tuple(map(excerpt, kept)),
        dwell=dwell,
    )


def excerpt(example: Example) -> Floats:
    """The performance (T, J, 3), as a model keeps it."""
    return compact(example.sequence.joints[max(example.start - 4, 0) : min(example.end + 2, example.due + 45)])


def compact(joints: Floats) -> Floats:
    """A motion moved to one place and rounded, so that it is small in a file and says little else."""
    centred = joints - np.nan_to_num(joints[0, SHOULDERS[0]]) + (1.5, 0, 0)
    return np.asarray(centred.astype(np.float16).astype(np.float32))


def limb_travel(example: Example) -> dict[str, float]:
    """How far each limb gets from where it began."""
    posture = example.sequence.posture[example.start : max(example.due, example.release)]
    return {limb: float(np.linalg.norm(posture[:, c] - posture[0, c], axis=1).max()) for limb, c in LIMBS.items()}


def idle_arm(example: Example) -> str | None:
    """The arm that takes no part, if there is one."""
    travel = limb_travel(example)
    lesser, greater = sorted(ARMS, key=travel.__getitem__)
    return lesser if travel[lesser] < 0.45 * travel[greater] else None


def is_command(examples: Sequence[Example]) -> bool:
    """Whether the arms make the gesture and the rest of the body only comes along."""
    travels = [limb_travel(example) for example in subsample(examples)]
    shares = [max(t["legs"], 2 * t["trunk"]) / max(t["left_arm"], t["right_arm"], 1e-6) for t in travels]
    return bool(np.median(shares) < 0.4)
