"""Where the shipped gestures lie in their clips. Knowing what they are, this can be more exact than `train` is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.signal import find_peaks

from gesture_spotting.body import ANKLES, SHOULDERS, WRISTS, Floats, Ints, Label, Recording, pair
from gesture_spotting.features import RATE
from gesture_spotting.training.examples.corpus import Example, PoseSequence, locate, sequences_of
from gesture_spotting.training.examples.limbs import ARMS
from gesture_spotting.training.examples.posture import LIMBS

REPEATING = ("wave", "come")

_HANGING = np.array([0, 0, -1], np.float32)
_RELAXED = 0.3  # arm lengths from hanging straight down, within which an arm is at rest
_OVERHEAD = 0.4  # arm lengths above the shoulder
_PAUSE = 9  # ticks for which a swinging arm may dip
_LONGEST_LIFT = 10  # ticks
_LEAST_SWING = 0.025  # metres
_LONGEST_CYCLE = 12  # ticks
STEPS = 16  # ticks of walking or running after which it is due
_ON_THE_FLOOR = 20  # ticks
_LEAST_JUMP = 0.07  # metres


def arm_lifts(posture: Floats) -> Floats:
    """How far each wrist is from hanging straight down (T, 2), in arm lengths."""
    return np.asarray(np.linalg.norm(_reaches(posture) - _HANGING, axis=2))


def _reaches(posture: Floats) -> Floats:
    return np.stack([posture[:, LIMBS[arm]].reshape(-1, 2, 3).mean(axis=1) for arm in ARMS], axis=1)


def located_commands(recordings: list[Recording]) -> list[PoseSequence]:
    """Each command is due when its arm has come up; its dwell is counted from there."""
    sequences = []
    for recording in recordings:
        for sequence in sequences_of(recording):
            sequences.append(sequence)
            for label, first, last in _windows(sequence, recording):
                sequence.examples.extend(_command(sequence, label, first, last))
    return [sequence for sequence in sequences if sequence.examples or not sequence.is_clip]


def located_motions(recordings: list[Recording]) -> list[PoseSequence]:
    """As `train` finds them, but for those whose moment is plain from the body's height or its steps."""
    sequences = locate(map(_without_spread_arms, recordings))
    for sequence in sequences:
        found = [_REFINEMENTS.get(example.name, lambda same: same)(example) for example in sequence.examples]
        sequence.examples[:] = filter(None, found)
    return [sequence for sequence in sequences if sequence.examples or not sequence.is_clip]


def _windows(sequence: PoseSequence, recording: Recording) -> Iterator[tuple[Label, int, int]]:
    for label in recording.labels:
        first, last = (round((time - sequence.times[0]) * RATE) for time in (label.start, label.end))
        first = _arms_lowered(sequence) if recording.is_clip else max(first - 2, 0)
        if last - first > _PAUSE:
            yield label, first, last + 2


def _arms_lowered(sequence: PoseSequence) -> int:
    """Some clips begin with both arms spread, by which a depth camera found the person."""
    lower = arm_lifts(sequence.posture).min(axis=1)
    return int(np.argmax(lower <= max(float(lower.min()), _RELAXED) + 0.15)) if lower[0] > 2 * _RELAXED else 0


def _without_spread_arms(recording: Recording) -> Recording:
    for sequence in sequences_of(recording) if recording.is_clip else ():
        track = recording.track.between(sequence.times[_arms_lowered(sequence)], np.inf)
        return replace(recording, track=track)
    return recording


def _command(sequence: PoseSequence, label: Label, first: int, last: int) -> Iterator[Example]:
    lift = arm_lifts(sequence.posture[first:last]).max(axis=1)
    if not len(lift) or lift.max() < 1.5 * _RELAXED:
        return
    rest = min(float(lift.min()), _RELAXED)
    up = np.flatnonzero(lift > (rest + np.quantile(lift, 0.95)) / 2)
    run = max(np.split(up, np.flatnonzero(np.diff(up) > _PAUSE) + 1), key=len, default=up)
    if len(run) < 5:
        return
    height = (lift - rest) / (np.median(lift[run]) - rest)
    arrived, release = run[height[run] >= 0.8][[0, -1]].tolist()
    start = max(arrived - _LONGEST_LIFT, 0, *np.flatnonzero(height[:arrived] < 0.2).tolist())
    start, due, release, end = (
        first + t for t in (start, max(arrived, start + 2), release, min(release + 3, len(lift)))
    )
    span = Label(sequence.times[start], sequence.times[end - 1], label.name)
    example = Example(label.name, sequence, start, due, end, release, span)
    if label.name not in REPEATING:
        # A hand that is raised only beside the head cannot be told from a small wave by a sensor with no fingers.
        if label.name != "raise_hand" or np.median(_reaches(sequence.posture[due:end])[..., 2].max(axis=1)) > _OVERHEAD:
            yield example
        return
    hold = sequence.joints[due : release + 1]
    hands = np.where(np.isnan(hold[:, pair("index")]), hold[:, WRISTS], hold[:, pair("index")])
    fingers = np.where(np.isnan(hold[:, pair("middle_tip")]), hands, hold[:, pair("middle_tip")])
    by_wrist, *by_hand = (_one_cycle(tips - hold[:, SHOULDERS]) for tips in (hold[:, WRISTS], hands, fingers))
    yield replace(example, repeated=by_wrist or by_hand[0] or by_hand[1], needs_hands=not by_wrist)


def _one_cycle(tips: Floats) -> int:
    """Ticks until the one of two points (T, 2, 3) that swings more has turned back twice; 0 if it does not."""
    tips = np.nan_to_num(tips) * [0.5, 1, 1]  # depth is the noisy axis
    tips -= tips.mean(axis=0)
    path = tips[:, tips.var(axis=0).sum(axis=1).argmax()]
    swing = path @ np.linalg.svd(path[len(path) // 5 :], full_matrices=False)[2][0]
    least = max(0.8 * float(swing.std()), _LEAST_SWING)
    turns = np.sort(np.concatenate([find_peaks(sign * swing, prominence=least)[0] for sign in (1, -1)]))
    return min(int(turns[1]) + 1, _LONGEST_CYCLE) if len(turns) > 1 else 0


def _jump(example: Example) -> Example | None:
    """Due only when the body comes down again, which it does not in standing up."""
    sequence = example.sequence
    first, last = (0, len(sequence.times)) if sequence.is_clip else (example.start, example.end)
    heights = sequence.joints[first:last, SHOULDERS, 2].mean(axis=1)
    peaks, shape = find_peaks(heights, prominence=_LEAST_JUMP, wlen=13)
    if not len(peaks) or (sequence.is_clip and example is not sequence.examples[0]):
        return None
    apexes = first + peaks[shape["prominences"] > 0.5 * shape["prominences"].max()]
    start, due, end = max(int(apexes[0]) - 8, 0), min(int(apexes[0]) + 4, last), min(int(apexes[-1]) + 7, last)
    span = Label(sequence.times[start], sequence.times[end - 1], example.name)
    return replace(example, start=start, due=due, end=end, release=max(int(apexes[-1]), due), label=span)


def _bend(example: Example) -> Example | None:
    """Due when the shoulders have been at their lowest for a moment."""
    low, depth = _lowest(example)
    if depth < 2 * _LEAST_JUMP or low[0] < example.start + 3:
        return None
    return replace(example, due=min(int(low[0]) + 3, example.end), release=int(low[-1]))


def _gait(example: Example) -> Example | None:
    """Due after two steps. A clip is all walking or running, and counts only if the feet are in view."""
    sequence = example.sequence
    if not sequence.is_clip:
        return replace(example, due=min(example.start + STEPS + 4, example.end), release=example.end - 5)
    if example is not sequence.examples[0] or np.isnan(sequence.joints[:, ANKLES]).mean() > 0.3:
        return None
    start, end = example.start, sequence.examples[-1].end
    span = Label(sequence.times[start], sequence.times[end - 1], example.name)
    return replace(example, due=min(start + STEPS, end), end=end, release=end - 1, label=span)


def _reaching_the_floor(example: Example) -> Example:
    """Over while the way down is still within the networks' memory, since one lying body looks like another."""
    due = max(int(_lowest(example)[0][0]), example.start + 3)
    return replace(example, due=due, end=min(example.end, due + _ON_THE_FLOOR), release=due)


def _lowest(example: Example) -> tuple[Ints, float]:
    """The ticks at which the shoulders are about their lowest, and the metres by which they sink."""
    heights = np.nan_to_num(example.sequence.joints[example.start : example.end, SHOULDERS, 2].mean(axis=1))
    return example.start + np.flatnonzero(heights <= heights.min() + 0.15 * np.ptp(heights)), float(np.ptp(heights))


_REFINEMENTS = {"jump": _jump, "bend": _bend, "walk": _gait, "run": _gait} | dict.fromkeys(
    ("fall", "lie_down", "get_down"), _reaching_the_floor
)
