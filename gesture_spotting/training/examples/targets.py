"""The state that each recorded tick belongs to."""

import numpy as np

from gesture_spotting.body import Ints
from gesture_spotting.features.arc_length import progress
from gesture_spotting.training.examples.corpus import Example, PoseSequence
from gesture_spotting.training.examples.posture import posture_distance
from gesture_spotting.training.examples.vocabulary import Vocabulary

TRANSITION = 0  # the state of everything that is no gesture
_LAST_PHASE = 5  # ticks, at most


def state_targets(sequence: PoseSequence, vocabulary: Vocabulary) -> Ints:
    """An example runs evenly through its gesture's phases until it is shown, and is then held until it ends."""
    states, dwelling = vocabulary.states, {gesture.name for gesture in vocabulary.gestures if gesture.dwell}
    targets = np.full(len(sequence.times), TRANSITION)
    for example in sequence.examples:
        targets[example.due : max(example.end, example.due + 2)] = states[example.name][-1]
        targets[example.due : example.due + example.repeated] -= 1
    for example in sequence.examples:
        phases = states[example.name][: -2 if example.name in dwelling else -1]
        phase = (progress(sequence.posture[example.start : example.due]) * 0.999 * len(phases)).astype(int)
        # However long the performance, its last phase is the moment just before it should be reported.
        phase[:-_LAST_PHASE] = np.minimum(phase[:-_LAST_PHASE], len(phases) - 2)
        targets[example.start : example.due] = phases.start + phase
    return targets


def with_dwells(states: Ints, vocabulary: Vocabulary) -> Ints:
    """The first ticks of each hold are its gesture's dwell, at whatever pace the motion is played."""
    ticks = np.arange(len(states))
    holds = states + (np.roll(vocabulary.dwell_before, -1)[states] > 0)
    run_starts = np.maximum.accumulate(ticks * (np.diff(holds, prepend=-1) != 0))
    return np.asarray(states - (ticks - run_starts < vocabulary.dwell_before[states]))


def prolonged(example: Example, ticks: Ints, extra: int) -> Ints:
    """The ticks of a longer hold or more cycles, made by looping the stretch that best joins up with itself."""
    first = example.due + example.repeated
    last = min(example.release, first + 45)
    if last - first < 3:
        return ticks
    posture = example.sequence.posture
    hold, earlier = posture[first : last + 1], posture[first - 2 : last - 1]
    seams = posture_distance(hold[:, None], hold) + posture_distance(earlier[:, None], earlier)
    lengths = np.arange(len(hold)) - np.arange(len(hold))[:, None]
    costs = np.where(lengths >= 3, (seams + 0.1) / np.maximum(lengths, 1), np.inf)
    begin, end = divmod(int(costs.argmin()), len(hold))
    loops = np.tile(first + np.arange(begin, end), extra // (end - begin) + 1)
    return np.insert(ticks, first + begin - ticks[0], loops)
