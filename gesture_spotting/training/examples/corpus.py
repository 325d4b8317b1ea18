"""Training data on the spotter's clock, with each performance located."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gesture_spotting.body import Floats, Label, Recording
from gesture_spotting.features.resampling import RATE, resample, track_of, unbroken_runs
from gesture_spotting.training.examples import extents
from gesture_spotting.training.examples.posture import postures, signature
from gesture_spotting.training.settings import DEFAULTS, ExampleSettings

_SHORTEST = 3  # ticks


@dataclass(eq=False)
class PoseSequence:
    """An unbroken run of one person's ticks."""

    source: str
    times: Floats
    joints: Floats
    examples: list[Example] = field(default_factory=list)
    is_clip: bool = False  # as in Recording
    is_recorded: bool = True  # as it is, and neither made up nor changed
    weight: float = 1.0  # how often it is drawn from, beside other sequences

    @property
    def folder(self) -> str:
        """The folder above any that names a gesture, which is often one person's."""
        parent = Path(self.source).parent
        return str(parent.parent if self.is_clip or parent.name == "_background" else parent)

    @cached_property
    def posture(self) -> Floats:
        return postures(self.joints)

    def as_recording(self) -> Recording:
        labels = tuple(dict.fromkeys(example.label for example in self.examples))
        return Recording(self.source, track_of(self.joints, self.times[0]), labels)


@dataclass(frozen=True, eq=False)
class Example:
    """One performance, in ticks of its sequence: it can be reported by `due`, and is over at `end`."""

    name: str
    sequence: PoseSequence
    start: int
    due: int
    end: int
    release: int  # where a held or repeating performance begins to let go
    label: Label
    repeated: int = 0  # ticks after `due` by which a repeating command has gone there and back
    needs_hands: bool = False  # the arms alone do not show it

    @cached_property
    def signature(self) -> Floats:
        return signature(self.sequence.posture[self.start : self.due])

    @property
    def place(self) -> str:
        return f"{self.sequence.source} at {self.sequence.times[self.start]:.1f} s"


def sequences_of(recording: Recording) -> list[PoseSequence]:
    """A recording's unbroken runs as ticks, with no examples yet."""
    is_clip = recording.is_clip
    runs = [PoseSequence(recording.source, *resample(*run), is_clip=is_clip) for run in unbroken_runs(recording.track)]
    # A clip's label is not about the scraps in which tracking was lost and found.
    return sorted(runs, key=lambda sequence: len(sequence.times))[-1:] if is_clip else runs


def locate(recordings: Iterable[Recording], settings: ExampleSettings = DEFAULTS.examples) -> list[PoseSequence]:
    """Resample the recordings and find their examples."""
    sequences, found = [], []
    for recording in recordings:
        for sequence in sequences_of(recording):
            sequences.append(sequence)
            found += [(example, recording.is_clip) for example in _examples(sequence, recording, settings)]

    named: dict[str, list[tuple[Example, bool]]] = {}
    for example, is_clip in found:
        named.setdefault(example.name, []).append((example, is_clip))
    for each in named.values():
        for example in _with_report_times(each, settings):
            example.sequence.examples.append(example)
    return sequences


def _with_report_times(found: Sequence[tuple[Example, bool]], settings: ExampleSettings) -> Iterator[Example]:
    """Bring `due` forward where a gesture is held or repeats, since its end may be long in coming."""
    performances = [example.sequence.posture[example.start : example.end] for example, _ in found]
    novel, release = np.array([extents.novelty_and_release(posture) for posture in performances]).T
    ongoing = extents.is_ongoing(performances)
    sustained = ongoing or np.median(release - novel) >= settings.dwell
    # A clip may end at any moment. Where labels say how long a gesture goes on, a step or two is not yet it.
    usual = int(0.8 * np.median([len(posture) for posture in performances]))
    stride = settings.stride
    strides = stride if any(is_clip for _, is_clip in found) else min(max(usual, stride), 2 * stride)
    for (example, is_clip), due, lets_go in zip(found, novel + settings.settling, release, strict=True):
        example = replace(example, release=example.end - 1 if ongoing else example.start + lets_go)
        if is_clip or (sustained and example.label.end > example.label.start):
            example = replace(example, due=min(example.start + (strides if ongoing else due), example.end))
        yield example


def examples_by_name(sequences: Iterable[PoseSequence]) -> dict[str, list[Example]]:
    named: dict[str, list[Example]] = {}
    for sequence in sequences:
        for example in sequence.examples:
            named.setdefault(example.name, []).append(example)
    return dict(sorted(named.items()))


def _examples(sequence: PoseSequence, recording: Recording, settings: ExampleSettings) -> Iterator[Example]:
    count, earliest = len(sequence.times), 0
    for label in sorted(recording.labels, key=lambda label: label.end):
        first, last = (round((time - sequence.times[0]) * RATE) for time in (label.start, label.end))
        if recording.is_clip:
            spans = [(start, end, end) for start, end in extents.in_clip(sequence.posture, settings)]
        elif label.end > label.start:
            spans = [(max(first, 0), min(last + 1, count), min(last + 1, count))]
        elif 0 <= last < count:
            start, end = extents.around_instant(sequence.posture, last, earliest, settings)
            spans, earliest = [(start, last + 1, end)], last + 1
        else:
            spans = []
        for start, due, end in spans:
            if due - start >= _SHORTEST:
                span = Label(sequence.times[start], sequence.times[end - 1], label.name) if recording.is_clip else label
                yield Example(label.name, sequence, start, due, end, due, span)
