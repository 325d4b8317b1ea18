"""The events that a Spotter gives frame by frame, found several times faster in many frames at once."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from gesture_spotting.body import Floats, Ints, Track
from gesture_spotting.features.bearing import bearing
from gesture_spotting.features.extractor import FeatureStream
from gesture_spotting.features.resampling import is_continuous, run_rows, seen_joints, unbroken_runs
from gesture_spotting.model.model import Group, Model
from gesture_spotting.model.scoring import ModelScorer
from gesture_spotting.spotting.events import Gesture
from gesture_spotting.spotting.person import PersonDecoder
from gesture_spotting.spotting.pointing import Observation
from gesture_spotting.spotting.settings import SpotterSettings
from gesture_spotting.stamps import StampFilter

_BATCH = 4096  # frames
_REMEMBERED = 64  # people who were in earlier parts of a recording


class RecordingSpotter:
    """Takes a recording in consecutive parts, so that memory does not grow with its length."""

    def __init__(self, model: Model, settings: SpotterSettings | None = None, *, explain: bool = False) -> None:
        """With `explain`, the candidates that were not reported are given too."""
        self._model, self._settings, self._explain = model, settings or SpotterSettings(), explain
        self._settings.check_against(model)
        self._people: dict[int, _TrackSpotter] = {}
        self.dropped = 0  # rows with a bad stamp

    def update(self, tracks: Iterable[Track]) -> list[Gesture]:
        """Take each person's frames in the next part, and return the events that they decide, in order."""
        earlier, self._people, events = self._people, {}, []
        for track in tracks:
            person = earlier.pop(track.person, None) or _TrackSpotter(self._model, track.person)
            self._people[track.person], dropped = person, person.stamps.dropped
            events += [e for e in person.push(track, self._settings) if self._explain or not e.rejected]
            self.dropped += person.stamps.dropped - dropped
        self._people = dict(list(earlier.items())[-_REMEMBERED:]) | self._people
        return sorted(events, key=lambda event: event.time)


class _TrackSpotter:
    def __init__(self, model: Model, person: int) -> None:
        self.stamps = StampFilter()
        self._codebook = model.codebook
        self._stream, self._decoder = FeatureStream(model.codebook), PersonDecoder(model, person)

    def push(self, track: Track, settings: SpotterSettings) -> Iterator[Gesture]:
        for run in run_rows(track, self.stamps):
            if not is_continuous(float(track.times[run[0]]) - self._stream.time):
                self._stream = FeatureStream(self._codebook)
            for rows in np.split(run, range(_BATCH, len(run), _BATCH)):
                part = track.rows(rows)
                joints = seen_joints(part.joints, part.visibility)
                times, angles, codewords, frames = self._stream.push(part.times, joints, part.cameras)
                if len(times):
                    observe = partial(_observation, part, joints, frames)
                    yield from self._decoder.push(times, angles, codewords, observe, settings)


def _observation(track: Track, joints: Floats, frames: Ints, tick: int) -> Observation:
    row = int(frames[tick])
    has_moved = track.has_moved is None or bool(track.has_moved[row])
    return Observation(float(track.times[row]), bearing(joints[row], has_moved), track.camera(row))


def spot_tracks(
    model: Model, tracks: Iterable[Track], settings: SpotterSettings | None = None, *, explain: bool = False
) -> list[Gesture]:
    """The events in whole tracks, in order. With `explain`, the candidates that were not reported are listed too."""
    return RecordingSpotter(model, settings, explain=explain).update(tracks)


def confidence_traces(model: Model, track: Track) -> tuple[Floats, dict[str, Floats]]:
    """Tick times (T,) in seconds, and for each gesture the probability (T,) that the person is in one of its states."""
    times: list[Floats] = [np.zeros(0)]
    names = np.array([gesture.name for group in model.groups for gesture in group.gestures])
    rows: list[Floats] = [np.zeros((0, len(names)))]
    for run_times, joints in unbroken_runs(track):
        stream, scorer = FeatureStream(model.codebook), ModelScorer(model.groups)
        for first in range(0, len(joints), _BATCH):
            ticks = stream.push(run_times[first : first + _BATCH], joints[first : first + _BATCH])
            if len(ticks.times):
                scores = scorer(ticks.angles, ticks.codewords)
                times.append(ticks.times)
                rows.append(np.hstack(list(map(_gesture_posteriors, model.groups, scores))))
    traces = np.vstack(rows).T
    return np.concatenate(times), {name: traces[names == name].max(axis=0) for name in model.gestures}


def _gesture_posteriors(group: Group, log_scores: Floats) -> Floats:
    membership = group.owners[:, None] == np.arange(len(group.gestures))
    return np.asarray(group.posteriors(group.emissions(log_scores)) @ membership)
