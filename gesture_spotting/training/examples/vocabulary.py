"""What the examples say about each gesture as a whole: its limbs, its mirror image, its neighbours."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from gesture_spotting.body import SHOULDERS, Floats, Ints
from gesture_spotting.model.model import GestureModel
from gesture_spotting.training.calibration import PRIOR
from gesture_spotting.training.examples.corpus import Example, PoseSequence, examples_by_name
from gesture_spotting.training.examples.limbs import ARMS, mirror
from gesture_spotting.training.examples.posture import LIMBS
from gesture_spotting.training.settings import DEFAULTS, TrainingSettings

_COMPARED = 60  # examples of a gesture
_KEPT = 8  # ... and those that the model keeps
_TICKS_A_PHASE = 4
_SIDED_NAME = re.compile(r"(?<![a-z])(left|right)(?![a-z])|((counter|anti)[ _-]?)?clockwise", re.IGNORECASE)
_OTHER_SIDE = {"left": "right", "right": "left", "clockwise": "counterclockwise", "counterclockwise": "clockwise"}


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
        tuple(map(_excerpt, kept)),
        dwell=dwell,
    )


def _excerpt(example: Example) -> Floats:
    """The performance, moved to one place and rounded, so that it is small in a file and says little else."""
    joints = example.sequence.joints[max(example.start - 4, 0) : min(example.end + 2, example.due + 45)]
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


def subsample(examples: Sequence[Example], count: int = _COMPARED) -> list[Example]:
    return [examples[i] for i in np.linspace(0, len(examples) - 1, min(count, len(examples))).astype(int)]


def signatures(examples: Sequence[Example]) -> Floats:
    return np.array([example.signature for example in examples])


def spacing(known: Floats) -> float:
    """How far a new example's signature can be expected to lie from these."""
    rank = min(1 + len(known) // 12, len(known) - 1)
    return float(np.median(np.sort(cdist(known, known), axis=1)[:, rank]))


def mirror_names(examples: Mapping[str, Sequence[Example]]) -> dict[str, str]:
    """What each gesture is in a mirror: another one that looks so, else itself, unless its name takes a side."""
    real = {name: signatures(subsample(each)) for name, each in examples.items()}
    images = {name: signatures([_mirrored_example(e) for e in subsample(each)]) for name, each in examples.items()}
    gap = {(a, b): float(np.median(cdist(images[a], real[b]).min(axis=1))) for a in real for b in real}

    def looks_like(a: str, b: str) -> bool:
        return gap[a, b] < min(0.8 * gap[a, a], 1.3 * spacing(real[b])) and b == min(real, key=lambda c: gap[a, c])

    names = {name: name for name in real if not _SIDED_NAME.search(name)}
    for a in real:
        opposite = _SIDED_NAME.sub(lambda side: _OTHER_SIDE.get(side[0], side[0]), _one_spelling(a))
        for b in real:
            if a != b and (opposite == _one_spelling(b) or (looks_like(a, b) and looks_like(b, a))):
                names[a] = b
    return names


def _one_spelling(name: str) -> str:
    return _SIDED_NAME.sub(lambda side: "counterclockwise" if side[2] else side[0], name.casefold())


def _mirrored_example(example: Example) -> Example:
    sequence = PoseSequence(
        example.sequence.source, example.sequence.times, mirror(example.sequence.joints[example.start : example.due])
    )
    return replace(example, sequence=sequence, start=0, due=len(sequence.joints))
