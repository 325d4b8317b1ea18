"""An endless, varied stream for the network to learn from, with the state that each tick should get."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats, Ints, Recording
from gesture_spotting.features.resampling import RATE, blend
from gesture_spotting.synthesis import Performer
from gesture_spotting.training.augmentation import variation
from gesture_spotting.training.augmentation.mix import Mix
from gesture_spotting.training.augmentation.near_misses import near_misses
from gesture_spotting.training.examples.corpus import Example, Take, examples_by_name
from gesture_spotting.training.examples.limbs import ARMS, follow, graft, mirror
from gesture_spotting.training.examples.vocabulary import Vocabulary, idle_arm
from gesture_spotting.training.scorers.targets import TRANSITION, prolonged, state_targets

type Piece = tuple[Floats, Ints]  # joints (T, J, 3) and states (T,)

# Some people signal at twice the pace of others. But at twice the pace, a lowered arm is a swipe and a walk is a run.
_SIGNAL_SPEEDS, _NATURAL_SPEEDS = (0.65, 2.3), (0.8, 1.3)


class Rehearsal:
    def __init__(
        self, takes: Sequence[Take], vocabulary: Vocabulary, mix: Mix, ticks: int, rng: np.random.Generator
    ) -> None:
        """`ticks` is about how many will be asked for."""
        takes = vocabulary.with_mirror_images(takes)
        self._rng, self._vocabulary, self._examples = rng, vocabulary, examples_by_name(takes)
        self._commands = sorted(vocabulary.commands)
        self._targets = {take: state_targets(take, vocabulary.states) for take in takes}
        self._needs_legs = np.zeros(len(vocabulary.gesture_of), bool)
        for name in vocabulary.states.keys() - vocabulary.commands:
            self._needs_legs[vocabulary.states[name]] = True

        self._takes = [take for take in takes if (self._targets[take] == TRANSITION).any()]
        # A long recording counts for more than a short one, but must not drown it.
        self._take_weights = np.cumsum([(self._targets[take] == TRANSITION).sum() ** 0.7 for take in self._takes])
        self._near_misses = near_misses(self._examples, vocabulary.commands, ticks // 400 + 100, rng)
        performer = Performer(int(rng.integers(2**31)), frame_rate=RATE)
        self._everyday = _ticks(performer.background(60 + ticks / 2000, random_share=0.6))
        self._gaits = _ticks(performer.perform(["walk", "sit_on_chair", "walk"] * 2, pause=(0.1, 0.2)))

        self._kinds = (self._near_miss, self._stray_arms, self._background, self._performance)
        self._bounds = np.cumsum([mix.near_misses if self._near_misses else 0, mix.stray_arms, mix.background])

    def stream(self, ticks: int) -> Piece:
        pieces: list[Piece] = []
        total = 0
        while total < ticks:
            kind = self._kinds[np.searchsorted(self._bounds, self._rng.random())]
            joints, states = self._varied(*kind(), is_background=kind == self._background)
            pieces.append((follow(pieces[-1][0], joints) if pieces else joints, states))
            total += len(states)
        joints, states = (np.concatenate(parts)[:ticks] for parts in zip(*pieces, strict=True))
        return joints, states

    def _performance(self) -> Piece:
        example, rng = self._some_example(list(self._examples)), self._rng
        before, after = rng.integers(2, 14, 2)
        ticks: Ints = np.arange(max(example.start - before, 0), min(example.end + after, len(example.take.times)))
        if rng.random() < 0.25:
            ticks = prolonged(example, ticks, int(rng.integers(10, 45)))
        joints = example.take.joints[ticks]
        if example.name in self._vocabulary.one_or_both and rng.random() < 0.3:
            idle = idle_arm(example)
            donor = mirror(joints) if idle else self._standing(len(joints))
            joints = graft(joints, donor, idle or ARMS[rng.integers(2)])
        return joints, self._targets[example.take][ticks]

    def _near_miss(self) -> Piece:
        return _no_gesture(self._near_misses[self._rng.integers(len(self._near_misses))])

    def _stray_arms(self) -> Piece:
        """The performer's everyday arm movements, on a body from the data so that nothing else gives them away."""
        donor = self._excerpt(self._everyday, 45)
        return _no_gesture(graft(graft(self._standing(len(donor)), donor, ARMS[0]), donor, ARMS[1]))

    def _background(self) -> Piece:
        rng = self._rng
        if not self._takes or rng.random() < 0.1:
            return _no_gesture(self._standing(int(rng.integers(15, 40))))
        take = self._takes[np.searchsorted(self._take_weights, rng.random() * self._take_weights[-1])]
        middle = rng.choice(np.flatnonzero(self._targets[take] == TRANSITION))
        ticks = slice(max(middle - 20, 0), middle + 20)
        return take.joints[ticks], self._targets[take][ticks]

    def _varied(self, joints: Floats, states: Ints, *, is_background: bool) -> Piece:
        rng = self._rng
        speeds = _NATURAL_SPEEDS if is_background or self._needs_legs[states].any() else _SIGNAL_SPEEDS
        ticks = variation.retime(len(joints), speeds, rng)
        before = ticks.astype(int)
        joints = blend(joints[before], joints[np.minimum(before + 1, len(joints) - 1)], ticks - before)
        states = states[ticks.round().astype(int)]
        free_legs = not self._needs_legs[states].any()
        if free_legs and self._commands and rng.random() < 0.37:
            joints = graft(joints, self._excerpt(self._other_legs(), len(joints)), "legs")
        joints = variation.refilm(variation.restyle(joints, rng), rng)
        if rng.random() < 0.2:
            joints = variation.ride(joints, rng)
        variation.hide(joints, rng, legs=free_legs)
        return joints, states

    def _other_legs(self) -> Floats:
        """Somebody else's; or walking and sitting, unless that could be one of the gestures."""
        if not self._needs_legs.any() and self._rng.random() < 0.3:
            return self._gaits
        other = self._some_example(self._commands)
        return other.take.joints[other.start : other.end]

    def _some_example(self, names: Sequence[str]) -> Example:
        each = self._examples[names[int(self._rng.integers(len(names)))]]
        return each[self._rng.integers(len(each))]

    def _standing(self, ticks: int) -> Floats:
        """Somebody from the data, still, as they were before a gesture."""
        example = self._some_example(list(self._examples))
        return np.repeat(example.take.joints[max(example.start - 2, 0)][None], ticks, axis=0)

    def _excerpt(self, joints: Floats, ticks: int) -> Floats:
        """From anywhere in a motion, and back again if it runs out."""
        steps = (self._rng.integers(len(joints)) + np.arange(ticks)) % (2 * len(joints))
        return np.asarray(joints[np.minimum(steps, 2 * len(joints) - 1 - steps)])


def _no_gesture(joints: Floats) -> Piece:
    return joints, np.full(len(joints), TRANSITION)


def _ticks(recording: Recording) -> Floats:
    return recording.track.joints.astype(np.float32)
