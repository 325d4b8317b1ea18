"""Which events were right, and the figures that follow."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from gesture_spotting.body import Label, Recording
from gesture_spotting.spotting import Gesture

TOLERANCE = 1.0  # seconds
# A score's attributes, by their headings in a table.
COLUMNS = {name: name for name in ("right", "missed", "false", "precision", "recall")} | {"F1": "f1"}
COLUMNS |= {"reliability": "reliability", "false/h": "false_per_hour", "delay": "delay", "IoU": "overlap"}


@dataclass(frozen=True)
class Match:
    """A right event with its label, a missed label alone, or a false event alone."""

    label: Label | None
    event: Gesture | None

    @property
    def name(self) -> str | None:
        return self.event.label if self.event else self.label.name if self.label else None


def in_time(time: float, label: Label) -> bool:
    """Between the gesture's start and a second after its end; for an instant, within a second either way."""
    return min(label.start, label.end - TOLERANCE) <= time <= label.end + TOLERANCE


def match_events(labels: Iterable[Label], events: Iterable[Gesture]) -> list[Match]:
    """Each label is claimed by the first event that names it in time. A second report of it is false."""
    waiting, matches = list(labels), []
    for event in sorted(events, key=lambda event: event.time):
        label = next((x for x in waiting if x.name == event.label and in_time(event.time, x)), None)
        if label:
            waiting.remove(label)
        matches.append(Match(label, event))
    return matches + [Match(label, None) for label in waiting]


def mistakes(matches: Sequence[Match]) -> list[Match]:
    """Each false event with the label, if any, of the motion that it was made from; then the other missed labels.

    That label is the one that shares most time with the event, whenever the event was decided and whether or not the
    label was also found.
    """
    labels = [match.label for match in matches if match.label]
    starts, ends = np.reshape([_extent(label) for label in labels], (-1, 2)).T
    found = []
    for event in (match.event for match in matches if match.event and not match.label):
        shared = np.minimum(ends, event.end) - np.maximum(starts, event.start)
        nearest = labels[shared.argmax()] if labels else None
        is_its_motion = nearest and (shared.max() > 0 or nearest.start <= event.start <= nearest.end)
        found.append(Match(nearest if is_its_motion else None, event))
    explained = {id(match.label) for match in found}
    return found + [match for match in matches if not match.event and id(match.label) not in explained]


def confusions(matches: Sequence[Match]) -> list[tuple[str | None, str | None]]:
    """Pairs of what was performed and what was reported; None is nothing. Only right events pair a name with itself."""
    swaps = [m for m in mistakes(matches) if m.label and m.event and m.label.name != m.event.label]
    performed = {id(swap.event): swap.label for swap in swaps}
    taken = {id(swap.label) for swap in swaps}
    pairs = [(m.label or performed.get(id(m.event)), m.event) for m in matches if m.event or id(m.label) not in taken]
    return [(label.name if label else None, event.label if event else None) for label, event in pairs]


def _extent(label: Label) -> tuple[float, float]:
    """The seconds in which a label's motion lies. An instant is only near it."""
    margin = TOLERANCE if label.start == label.end else 0.0
    return label.start - margin, label.end + margin


@dataclass
class Score:
    """Counts of events in `seconds` of recording. A figure that has nothing to count is NaN."""

    right: int = 0
    missed: int = 0
    false: int = 0
    seconds: float = 0.0
    delays: list[float] = field(default_factory=list)
    overlaps: list[float] = field(default_factory=list)

    def add(self, recording: Recording, matches: Iterable[Match]) -> None:
        self.seconds += float(recording.track.times[-1] - recording.track.times[0])
        for match in matches:
            label, event = match.label, match.event
            self.missed += event is None
            self.false += label is None
            if label and event:
                self.right += 1
                if not recording.is_clip:
                    self.delays.append(event.time - label.end)
                if not recording.is_clip and label.end > label.start:
                    shared = min(event.end, label.end) - max(event.start, label.start)
                    self.overlaps.append(max(shared, 0) / (max(event.end, label.end) - min(event.start, label.start)))

    @property
    def precision(self) -> float:
        return _share(self.right, self.right + self.false)

    @property
    def recall(self) -> float:
        return _share(self.right, self.right + self.missed)

    @property
    def f1(self) -> float:
        return _share(2 * self.right, 2 * self.right + self.missed + self.false)

    @property
    def reliability(self) -> float:
        """The paper's measure: right events over true gestures and insertions."""
        return _share(self.right, self.right + self.missed + self.false)

    @property
    def false_per_hour(self) -> float:
        return _share(3600 * self.false, self.seconds)

    @property
    def delay(self) -> float:
        """Median seconds from a label's end to the decision."""
        return statistics.median(self.delays or [math.nan])

    @property
    def overlap(self) -> float:
        """Median intersection over union of reported and labelled intervals."""
        return statistics.median(self.overlaps or [math.nan])


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
