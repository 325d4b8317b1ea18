"""A model's events on labelled recordings."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from gesture_spotting.body import Recording
from gesture_spotting.evaluation.matching import COLUMNS, Match, Score, confusions, match_events
from gesture_spotting.spotting import Gesture, Model, SpotterSettings, spot_tracks


@dataclass(frozen=True, eq=False)
class Trial:
    """One recording, the model that was tried on it, and how that went."""

    recording: Recording
    model: Model
    matches: list[Match]
    settings: SpotterSettings = field(default_factory=SpotterSettings)
    rejections: list[Gesture] = field(default_factory=list)  # the candidates that were not reported

    @classmethod
    def run(cls, model: Model, recording: Recording, settings: SpotterSettings) -> Self:
        events = spot_tracks(model, [recording.track], settings, explain=True)
        matches = match_events(recording.labels, [event for event in events if not event.rejected])
        return cls(recording, model, matches, settings, [event for event in events if event.rejected])


class ConfidenceBin(NamedTuple):
    """Events of like confidence: a point of the reliability curve."""

    confidence: float  # their mean
    precision: float  # the share of them that was right
    events: int


@dataclass(frozen=True, eq=False)
class Evaluation:
    trials: list[Trial]

    @property
    def gestures(self) -> list[str]:
        """Every name that was labelled or reported."""
        return sorted({name for pair in self.confusion() for name in pair if name is not None})

    def score(self, gesture: str | None = None) -> Score:
        """Of one gesture, or in total."""
        score = Score()
        for trial in self.trials:
            score.add(trial.recording, (m for m in trial.matches if gesture in (None, m.name)))
        return score

    def figures(self, gesture: str | None = None) -> list[float]:
        """That score as a row of a table, under `COLUMNS`."""
        return list(attrgetter(*COLUMNS.values())(self.score(gesture)))

    def confusion(self) -> Counter[tuple[str | None, str | None]]:
        """Counts by what was performed and what was reported; None is nothing."""
        return Counter(pair for trial in self.trials for pair in confusions(trial.matches))

    def reliability(self, bins: int = 10) -> list[ConfidenceBin]:
        """The reliability curve, in so many equal bins of confidence from 0 to 1. Empty bins are left out."""
        events = [(m.event.confidence, bool(m.label)) for trial in self.trials for m in trial.matches if m.event]
        rows = np.reshape(events, (-1, 2))
        places = np.minimum(np.floor(rows[:, 0] * bins), bins - 1)
        groups = (rows[places == place] for place in np.unique(places))
        return [ConfidenceBin(float(own[:, 0].mean()), float(own[:, 1].mean()), len(own)) for own in groups]

    @property
    def calibration_error(self) -> float:
        """The expected calibration error: the gap between confidence and precision, averaged over events."""
        curve = self.reliability()
        gaps = sum(point.events * abs(point.confidence - point.precision) for point in curve)
        return gaps / sum(point.events for point in curve) if curve else math.nan

    def at(self, min_confidence: float) -> "Evaluation":
        """The same trials with another threshold. They are spotted again, since it changes when events are decided."""
        trials = []
        for trial in self.trials:
            settings = replace(trial.settings, min_confidence=min_confidence)
            trials.append(trial if settings == trial.settings else Trial.run(trial.model, trial.recording, settings))
        return Evaluation(trials)


def evaluate(model: Model, recordings: Iterable[Recording], settings: SpotterSettings | None = None) -> Evaluation:
    """Spot each recording by itself, and match the events with its labels."""
    return Evaluation([Trial.run(model, recording, settings or SpotterSettings()) for recording in recordings])
