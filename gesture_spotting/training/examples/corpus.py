"""Training data on the spotter's clock, with each performance located."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gesture_spotting.body import Floats, Label, Recording
from gesture_spotting.features.resampling import RATE, resample, track_of, unbroken_runs
from gesture_spotting.training.examples import extents
from gesture_spotting.training.examples.posture import postures, signature

_SHORTEST = 3  # ticks
_STRIDE = 13  # ticks of an ongoing motion that tell what it is
_DWELL = 12  # ticks of nothing new that make a performance held or repeating
_SETTLING = 4  # ticks from its last new pose to its report


@dataclass(frozen=True, eq=False)
class Take:
    """An unbroken run of one person's ticks."""

    source: str
    times: Floats
    joints: Floats
    examples: list[Example] = field(default_factory=list)

    @cached_property
    def posture(self) -> Floats:
        return postures(self.joints)

    def as_recording(self) -> Recording:
        labels = tuple(dict.fromkeys(example.label for example in self.examples))
        return Recording(self.source, track_of(self.joints, self.times[0]), labels)


@dataclass(frozen=True, eq=False)
class Example:
    """One performance, in ticks of its take: it can be reported by `shown`, and is over at `end`."""

    name: str
    take: Take
    start: int
    shown: int
    end: int
    release: int  # where a held or repeating performance begins to let go
    label: Label

    @cached_property
    def signature(self) -> Floats:
        return signature(self.take.posture[self.start : self.shown])

    @property
    def place(self) -> str:
        return f"{self.take.source} at {self.take.times[self.start]:.1f} s"


def locate(recordings: Iterable[Recording]) -> list[Take]:
    """Resample the recordings and find their examples."""
    takes, found = [], []
    for recording in recordings:
        runs = [Take(recording.source, *resample(*run)) for run in unbroken_runs(recording.track)]
        # A clip's label is not about the scraps in which tracking was lost and found.
        for take in sorted(runs, key=lambda take: len(take.times))[-1:] if recording.is_clip else runs:
            takes.append(take)
            found += [(example, recording.is_clip) for example in _examples(take, recording)]

    named: dict[str, list[tuple[Example, bool]]] = {}
    for example, is_clip in found:
        named.setdefault(example.name, []).append((example, is_clip))
    for each in named.values():
        for example in _with_report_times(each):
            example.take.examples.append(example)
    return takes


def _with_report_times(found: Sequence[tuple[Example, bool]]) -> Iterator[Example]:
    """Bring `shown` forward where a gesture is held or repeats, since its end may be long in coming."""
    performances = [example.take.posture[example.start : example.end] for example, _ in found]
    novel, release = np.array([extents.novelty_and_release(posture) for posture in performances]).T
    ongoing = extents.is_ongoing(performances)
    sustained = ongoing or np.median(release - novel) >= _DWELL
    # A clip may end at any moment. Where labels say how long a gesture goes on, a step or two is not yet it.
    usual = int(0.8 * np.median([len(posture) for posture in performances]))
    strides = _STRIDE if any(is_clip for _, is_clip in found) else min(max(usual, _STRIDE), 2 * _STRIDE)
    for (example, is_clip), shown, lets_go in zip(found, novel + _SETTLING, release, strict=True):
        example = replace(example, release=example.end - 1 if ongoing else example.start + lets_go)
        if is_clip or (sustained and example.label.end > example.label.start):
            example = replace(example, shown=min(example.start + (strides if ongoing else shown), example.end))
        yield example


def examples_by_name(takes: Iterable[Take]) -> dict[str, list[Example]]:
    named: dict[str, list[Example]] = {}
    for take in takes:
        for example in take.examples:
            named.setdefault(example.name, []).append(example)
    return dict(sorted(named.items()))


def _examples(take: Take, recording: Recording) -> Iterator[Example]:
    count, earliest = len(take.times), 0
    for label in sorted(recording.labels, key=lambda label: label.end):
        first, last = (round((time - take.times[0]) * RATE) for time in (label.start, label.end))
        if recording.is_clip:
            spans = [(start, end, end) for start, end in extents.in_clip(take.posture)]
        elif label.end > label.start:
            spans = [(max(first, 0), min(last + 1, count), min(last + 1, count))]
        elif 0 <= last < count:
            start, end = extents.around_instant(take.posture, last, earliest)
            spans, earliest = [(start, last + 1, end)], last + 1
        else:
            spans = []
        for start, shown, end in spans:
            if shown - start >= _SHORTEST:
                span = Label(take.times[start], take.times[end - 1], label.name) if recording.is_clip else label
                yield Example(label.name, take, start, shown, end, shown, span)
