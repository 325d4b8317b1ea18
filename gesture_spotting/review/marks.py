"""What the user judges: a model's events and rejected candidates, joined with the labels that already exist."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gesture_spotting.body import Floats, Label, Track
from gesture_spotting.evaluation.matching import Match, match_events
from gesture_spotting.spotting import Gesture, Model, SpotterSettings, confidence_traces, spot_tracks

_STILL_HELD = 0.5  # the probability above which a gesture goes on
_LONGEST_DIP = 0.5  # seconds below that, after which it has ended


@dataclass(frozen=True, eq=False)
class PersonMarks:
    track: Track
    marks: list[Match]
    ticks: Floats  # (T,) seconds
    traces: Mapping[str, Floats]  # each gesture's probability at those times


def find_marks(track: Track, labels: Sequence[Label], model: Model | None, settings: SpotterSettings) -> PersonMarks:
    """Spot one person's track, if there is a model, and give each event the label that judges it, if there is one."""
    ticks, traces = confidence_traces(model, track) if model else (np.zeros(0), {})
    spotted = spot_tracks(model, [track], settings, explain=True) if model else []
    events = _with_holds(spotted, ticks, traces)
    matches = match_events(labels, [event for event in events if not event.rejected])
    marks = [match for match in matches if match.label and match.event]
    judged = {id(mark.event) for mark in marks}
    # A saved verdict on an event starts where that event does, whatever its name.
    others = [match.label for match in matches if match.label and not match.event]
    by_start = {round(label.start, 3): label for label in others}
    marks += [Match(by_start.pop(round(e.start, 3), None), e) for e in events if id(e) not in judged]
    used = {id(mark.label) for mark in marks}
    return PersonMarks(track, marks + [Match(x, None) for x in others if id(x) not in used], ticks, traces)


def _with_holds(events: Sequence[Gesture], ticks: Floats, traces: Mapping[str, Floats]) -> list[Gesture]:
    """Events, in order of time, each lengthened for as long as its gesture goes on.

    A gesture is reported while it is still being made. A label that ended there would teach the rest as no gesture.
    """
    held = {name: _stretches(ticks[trace >= _STILL_HELD]) for name, trace in traces.items()}
    next_start: dict[str, float] = {}
    lengthened = []
    for event in reversed(events):
        firsts, lasts = held[event.label]
        stretch = firsts.searchsorted(event.end, "right") - 1
        end = min(float(lasts[stretch]) if stretch >= 0 else event.end, next_start.get(event.label, np.inf))
        lengthened.append(replace(event, end=max(event.end, round(end, 4))))
        if not event.rejected:
            next_start[event.label] = event.start
    return lengthened[::-1]


def _stretches(ticks: Floats) -> tuple[Floats, Floats]:
    """The first and the last time of each run of ticks."""
    gaps = np.diff(ticks, prepend=-np.inf, append=np.inf) > _LONGEST_DIP
    return ticks[gaps[:-1]], ticks[gaps[1:]]
