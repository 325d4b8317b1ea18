"""An endless, varied stream for the network to learn from, with the state that each tick should get."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from gesture_spotting.body import SHOULDERS, Floats, Ints
from gesture_spotting.features.angles import body_axes
from gesture_spotting.features.resampling import blend, resample, unbroken_runs
from gesture_spotting.synthesis import Performer
from gesture_spotting.training import variation
from gesture_spotting.training.corpus import Example, Take, examples_by_name
from gesture_spotting.training.knobs import K
from gesture_spotting.training.limbs import graft, mirror
from gesture_spotting.training.vocabulary import Vocabulary, idle_arm
from gesture_spotting.training.near_misses import near_misses
from gesture_spotting.training.posture import apart, progress

TRANSITION = 0  # the state of everything that is no gesture
_FADE = np.linspace(1, 0, 6, endpoint=False, dtype=np.float32)[:, None, None]


class Rehearsal:
    def __init__(self, takes: Sequence[Take], vocabulary: Vocabulary, size: int, rng: np.random.Generator) -> None:
        """`size` is about how many ticks will be asked for."""
        takes, states, commands = vocabulary.with_mirror_images(takes), vocabulary.states, vocabulary.commands
        self._rng, self._commands, self._either = rng, commands, vocabulary.one_or_both
        self._examples = examples_by_name(takes)
        self._targets = {take: _targets(take, states) for take in takes}
        self._needs_legs = np.zeros(vocabulary.size, bool)
        for name in states.keys() - commands:
            self._needs_legs[states[name]] = True
        self._takes = [take for take in takes if len(take.times) > 1]
        idle = np.array([(self._targets[take] == TRANSITION).sum() for take in self._takes]) ** 0.7 + 1e-6
        self._idle_shares = np.cumsum(idle) / idle.sum()
        self._near_misses = near_misses(self._examples, commands, size // 250, rng)
        performer = Performer(int(rng.integers(2**31)), frame_rate=15)
        self._everyday = _ticks(performer.background(60 + size / 1500, random_share=0.6))
        self._gaits = _ticks(performer.perform(["walk", "sit_on_chair", "walk"] * 2, pause=(0.1, 0.2)))

    def stream(self, ticks: int) -> tuple[Floats, Ints]:
        """Joints (ticks, J, 3) and states (ticks,)."""
        pieces: list[tuple[Floats, Ints]] = []
        total = 0
        while total < ticks:
            joints, targets = self._vary(*self._piece())
            if pieces:
                joints = _follow(pieces[-1][0], joints)
            pieces.append((joints, targets))
            total += len(targets)
        joints, targets = (np.concatenate(parts)[:ticks] for parts in zip(*pieces, strict=True))
        return joints, targets

    def _piece(self) -> tuple[Floats, Ints]:
        kind = self._rng.random()
        if kind < K["near"] and self._near_misses:
            joints = self._near_misses[self._rng.integers(len(self._near_misses))]
            return joints, np.full(len(joints), TRANSITION)
        if (kind := kind - K["near"]) < K["random"]:
            return self._stray_arms()
        return self._idle() if kind - K["random"] < K["idle"] else self._performance()

    def _some_example(self) -> Example:
        each = list(self._examples.values())[self._rng.integers(len(self._examples))]
        return each[self._rng.integers(len(each))]

    def _performance(self) -> tuple[Floats, Ints]:
        example, rng = self._some_example(), self._rng
        before, after = rng.integers(2, 14, 2)
        ticks = np.arange(max(example.start - before, 0), min(example.end + after, len(example.take.times)))
        if rng.random() < 0.25:
            ticks = _prolong(example, ticks, int(rng.integers(10, 45)))
        joints = example.take.joints[ticks]
        if example.name in self._either and rng.random() < K["hands"]:
            idle = idle_arm(example)
            if idle:
                joints = graft(joints, mirror(joints), idle)
            else:
                joints = graft(joints, self._standing(len(joints)), ("left_arm", "right_arm")[rng.integers(2)])
        return joints, self._targets[example.take][ticks]

    def _idle(self) -> tuple[Floats, Ints]:
        take = self._takes[np.searchsorted(self._idle_shares, self._rng.random() * 0.999999)]
        targets = self._targets[take]
        idle = np.flatnonzero(targets == TRANSITION)
        if not len(idle) or self._rng.random() < 0.15:
            return self._standing(int(self._rng.integers(15, 40))), np.full(40, TRANSITION)
        middle = idle[self._rng.integers(len(idle))]
        ticks = slice(max(middle - 20, 0), middle + 20)
        return take.joints[ticks], targets[ticks]

    def _standing(self, ticks: int) -> Floats:
        """Somebody from the data, still, as they were before a gesture."""
        example = self._some_example()
        return example.take.joints[max(example.start - 2, 0)][None].repeat(ticks, axis=0)

    def _stray_arms(self) -> tuple[Floats, Ints]:
        """The performer's everyday arm movements, on a body from the data so that nothing else gives them away."""
        donor = self._excerpt(self._everyday, 45)
        joints = graft(graft(self._standing(len(donor)), donor, "left_arm"), donor, "right_arm")
        return joints, np.full(len(joints), TRANSITION)

    def _excerpt(self, joints: Floats, ticks: int) -> Floats:
        return joints[(self._rng.integers(max(len(joints) - ticks, 1)) + np.arange(ticks)) % len(joints)]

    def _vary(self, joints: Floats, targets: Ints) -> tuple[Floats, Ints]:
        rng = self._rng
        ticks = variation.retime(0, len(joints), rng)
        before = ticks.astype(int)
        joints = blend(joints[before], joints[np.minimum(before + 1, len(joints) - 1)], ticks - before)
        targets = targets[ticks.round().astype(int)]
        free_legs = not self._needs_legs[targets].any()
        if free_legs and self._commands >= self._examples.keys() and rng.random() < K["legs"]:
            joints = graft(joints, self._excerpt(self._gaits, len(joints)), "legs")
        joints = variation.refilm(variation.restyle(joints, rng), rng)
        if rng.random() < K["ride"]:
            joints = variation.ride(joints, rng)
        variation.hide(joints, rng, legs=free_legs)
        return joints, targets


def _ticks(recording) -> Floats:
    return resample(*next(unbroken_runs(recording.track)))[1]


def _targets(take: Take, states: Mapping[str, range]) -> Ints:
    targets = np.full(len(take.times), TRANSITION)
    for example in take.examples:
        targets[example.shown : max(example.end, example.shown + 2)] = states[example.name][-1]
    for example in take.examples:
        phases = states[example.name][:-1]
        phase = (progress(take.posture[example.start : example.shown]) * 0.999 * len(phases)).astype(int)
        targets[example.start : example.shown] = phases.start + phase
    return targets


def _prolong(example: Example, ticks: Ints, extra: int) -> Ints:
    """Hold or repeat for longer, by looping the stretch of the hold that best joins up with itself."""
    first, last = example.shown, min(example.release, example.shown + 45)
    if last - first < 3:
        return ticks
    posture = example.take.posture
    hold, earlier = posture[first : last + 1], posture[first - 2 : last - 1]
    seams = apart(hold[:, None], hold) + apart(earlier[:, None], earlier)
    lengths = np.arange(len(hold)) - np.arange(len(hold))[:, None]
    begin, end = divmod(int(np.where(lengths >= 3, (seams + 0.1) / np.maximum(lengths, 1), np.inf).argmin()), len(hold))
    loops = np.tile(first + np.arange(begin, end), extra // (end - begin) + 1)
    return np.insert(ticks, first + begin - ticks[0], loops)


def _follow(previous: Floats, joints: Floats) -> Floats:
    """Move a piece to where the one before it ended, and ease out of that pose."""
    last = previous[-1]
    axes = body_axes(np.stack([joints[0], last]))
    joints = ((joints - np.nan_to_num(joints[0, SHOULDERS[0]])).reshape(-1, 3) @ (axes[0] @ axes[1].T)).reshape(
        joints.shape
    )
    joints += np.nan_to_num(last[SHOULDERS[0]])
    joints[: len(_FADE)] += _FADE[: len(joints)] * np.nan_to_num(last - joints[0])
    return joints
