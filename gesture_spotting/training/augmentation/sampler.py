"""An endless, varied stream for the network to learn from, with the state that each tick should get."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_dilation

from gesture_spotting.body import Floats, Ints, Recording
from gesture_spotting.features.resampling import RATE, blend
from gesture_spotting.synthesis import Performer
from gesture_spotting.training.augmentation import transforms
from gesture_spotting.training.augmentation.near_misses import near_misses
from gesture_spotting.training.examples.corpus import Example, PoseSequence, examples_by_name
from gesture_spotting.training.examples.limbs import ARMS, joined_to, mirror, replace_limb
from gesture_spotting.training.examples.targets import TRANSITION, prolonged, state_targets, with_dwells
from gesture_spotting.training.examples.vocabulary import Vocabulary, idle_arm
from gesture_spotting.training.settings import AugmentationSettings, SampleMix

_MARGIN = np.ones(13, bool)  # ticks around a gesture in which it is no mistake to see it


class Piece(NamedTuple):
    joints: Floats  # (T, J, 3)
    states: Ints  # (T,)
    needs_hands: bool = False


class Sampler:
    def __init__(
        self,
        sequences: Sequence[PoseSequence],
        vocabulary: Vocabulary,
        mix: SampleMix,
        settings: AugmentationSettings,
        ticks: int,
        rng: np.random.Generator,
    ) -> None:
        """`ticks` is about how many will be asked for."""
        sequences = vocabulary.with_mirror_images(sequences)
        self._rng, self._vocabulary, self._examples = rng, vocabulary, examples_by_name(sequences)
        self._settings, self._commands = settings, sorted(vocabulary.commands)
        self._targets = {sequence: state_targets(sequence, vocabulary) for sequence in sequences}
        self._needs_legs = np.zeros(len(vocabulary.gesture_of), bool)
        for name in vocabulary.states.keys() - vocabulary.commands:
            self._needs_legs[vocabulary.states[name]] = True

        self._sequences = [sequence for sequence in sequences if (self._targets[sequence] == TRANSITION).any()]
        # A long recording counts for more than a short one, but must not drown it.
        self._sequence_weights = np.cumsum(
            [each.weight * (self._targets[each] == TRANSITION).sum() ** 0.7 for each in self._sequences]
        )
        self._example_weights = {
            name: np.cumsum([example.sequence.weight for example in each]) for name, each in self._examples.items()
        }
        self._gesture_weights = np.cumsum(
            [mix.look_alike if n in vocabulary.look_alikes else 1 for n in self._examples]
        )
        self._near_misses = near_misses(self._examples, vocabulary.commands, ticks // 400 + 100, rng)
        performer = Performer(int(rng.integers(2**31)), frame_rate=RATE)
        self._everyday = _ticks(performer.background(60 + ticks / 2000, random_share=0.6))
        self._gaits = _ticks(performer.perform(["walk", "sit_on_chair", "walk"] * 2, pause=(0.1, 0.2)))

        self._kinds = (self._near_miss, self._everyday_arms, self._background, self._performance)
        self._bounds = np.cumsum([mix.near_misses if self._near_misses else 0, mix.everyday_arms, mix.background])

        self._hard_share = mix.hard
        self._hardness: Floats = np.zeros(0)  # cumulative, over the ticks of all those sequences in a row
        self._sequence_starts = np.cumsum([0, *(len(each.times) for each in self._sequences)])

    def mine_hard_negatives(self, false_alarm: Callable[[Floats], Floats]) -> None:
        """Draw motion to ignore more often where this function of poses (T, J, 3) gives a high probability (T,)."""
        scores = [
            each.weight * false_alarm(each.joints) ** 2 * ~binary_dilation(self._targets[each] != TRANSITION, _MARGIN)
            for each in self._sequences
        ]
        # The square root keeps a few recordings, which may hold a gesture that nobody labelled, from taking over.
        self._hardness = np.cumsum(np.concatenate([[0], *(s / np.sqrt(s.sum() + 1) for s in scores)]))[1:]

    def stream(self, ticks: int) -> tuple[Floats, Ints]:
        """So many ticks of new motion (T, J, 3), and their states (T,)."""
        joints: list[Floats] = []
        states: list[Ints] = []
        total = 0
        while total < ticks:
            kind = self._kinds[np.searchsorted(self._bounds, self._rng.random())]
            piece = self._augmented(kind(), is_background=kind == self._background)
            joints.append(joined_to(joints[-1], piece.joints) if joints else piece.joints)
            states.append(piece.states)
            total += len(piece.states)
        return np.concatenate(joints)[:ticks], np.concatenate(states)[:ticks]

    def _performance(self) -> Piece:
        rng = self._rng
        example = self._some_example([list(self._examples)[_draw(self._gesture_weights, rng)]])
        before, after = rng.integers(2, 14, 2)
        ticks: Ints = np.arange(max(example.start - before, 0), min(example.end + after, len(example.sequence.times)))
        if rng.random() < self._settings.prolonged_share:
            ticks = prolonged(example, ticks, int(rng.integers(10, 45)))
        joints = example.sequence.joints[ticks]
        if example.name in self._vocabulary.one_or_both and rng.random() < self._settings.other_arm_share:
            idle = idle_arm(example)
            donor = mirror(joints) if idle else self._standing(len(joints))
            joints = replace_limb(joints, donor, idle or ARMS[rng.integers(2)])
        return Piece(joints, self._targets[example.sequence][ticks], example.needs_hands)

    def _near_miss(self) -> Piece:
        return _no_gesture(self._near_misses[self._rng.integers(len(self._near_misses))])

    def _everyday_arms(self) -> Piece:
        """The performer's everyday arm movements, on a body from the data so that nothing else gives them away."""
        donor = self._excerpt(self._everyday, 45)
        return _no_gesture(replace_limb(replace_limb(self._standing(len(donor)), donor, ARMS[0]), donor, ARMS[1]))

    def _background(self) -> Piece:
        rng = self._rng
        if not self._sequences or rng.random() < 0.1:
            return _no_gesture(self._standing(int(rng.integers(15, 40))))
        if len(self._hardness) and self._hardness[-1] > 0 and rng.random() < self._hard_share:
            tick = _draw(self._hardness, rng)
            index = int(np.searchsorted(self._sequence_starts, tick, side="right")) - 1
            sequence, middle = self._sequences[index], tick - self._sequence_starts[index] - 8
        else:
            sequence = self._sequences[_draw(self._sequence_weights, rng)]
            middle = rng.choice(np.flatnonzero(self._targets[sequence] == TRANSITION))
        ticks = slice(max(middle - 20, 0), middle + 20)
        return Piece(
            sequence.joints[ticks], self._targets[sequence][ticks], any(e.needs_hands for e in sequence.examples)
        )

    def _augmented(self, piece: Piece, *, is_background: bool) -> Piece:
        joints, states, needs_hands = piece
        rng, settings = self._rng, self._settings
        speeds = settings.natural_speeds if self._needs_legs[states].any() else settings.signal_speeds
        speeds = settings.background_speeds if is_background and not self._needs_legs[states].any() else speeds
        ticks = transforms.time_warp(len(joints), speeds, rng)
        before = ticks.astype(int)
        joints = blend(joints[before], joints[np.minimum(before + 1, len(joints) - 1)], ticks - before)
        states = with_dwells(states[ticks.round().astype(int)], self._vocabulary)
        free_legs = not self._needs_legs[states].any()
        if free_legs and self._commands and rng.random() < settings.other_legs_share:
            joints = replace_limb(joints, self._excerpt(self._other_legs(), len(joints)), "legs")
        joints = transforms.augment_view(transforms.augment_body(joints, settings, rng), settings, rng)
        if rng.random() < settings.moving_camera_share:
            joints = transforms.augment_camera_motion(joints, rng)
        if settings.low_rate_share and rng.random() < settings.low_rate_share:
            joints = transforms.augment_frame_rate(joints, rng)
        transforms.augment_occlusion(joints, settings, rng, legs=free_legs, hands=not needs_hands)
        return Piece(joints, states)

    def _other_legs(self) -> Floats:
        """Somebody else's; or walking and sitting, unless that could be one of the gestures."""
        if not self._needs_legs.any() and self._rng.random() < 0.3:
            return self._gaits
        other = self._some_example(self._commands)
        return other.sequence.joints[other.start : other.end]

    def _some_example(self, names: Sequence[str]) -> Example:
        name = names[int(self._rng.integers(len(names)))]
        return self._examples[name][_draw(self._example_weights[name], self._rng)]

    def _standing(self, ticks: int) -> Floats:
        """Somebody from the data, still, as they were before a gesture."""
        example = self._some_example(list(self._examples))
        return np.repeat(example.sequence.joints[max(example.start - 2, 0)][None], ticks, axis=0)

    def _excerpt(self, joints: Floats, ticks: int) -> Floats:
        """From anywhere in a motion, and back again if it runs out."""
        steps = (self._rng.integers(len(joints)) + np.arange(ticks)) % (2 * len(joints))
        return np.asarray(joints[np.minimum(steps, 2 * len(joints) - 1 - steps)])


def _draw(cumulative_weights: Floats, rng: np.random.Generator) -> int:
    return int(np.searchsorted(cumulative_weights, rng.random() * cumulative_weights[-1]))


def _no_gesture(joints: Floats) -> Piece:
    return Piece(joints, np.full(len(joints), TRANSITION))


def _ticks(recording: Recording) -> Floats:
    return recording.track.joints.astype(np.float32)
