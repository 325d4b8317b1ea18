"""Recording one person from `bodies`, and learning their gesture in another process."""

import multiprocessing
import os
import signal
import tempfile
import time
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from gesture_spotting.body import SHOULDERS, Frame, Track, tracks_of
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.messages import frame_of
from gesture_spotting.spotting import Model

MAX_DURATION = 120.0


class PoseRecorder:
    """The next `duration` seconds of frames, by their stamps."""

    def __init__(self, duration: float) -> None:
        if not 0 < duration <= MAX_DURATION:
            raise GestureSpottingError(f"duration must be above 0 and at most {MAX_DURATION:g} s, not {duration:g}")
        self.is_over = False
        self.last_arrival = time.monotonic()
        self._duration = duration
        self._frames: list[Frame] = []
        self._jumped = False

    def add(self, bodies: Any) -> None:
        with suppress(GestureSpottingError):  # the feature node reports malformed poses
            frame = frame_of(bodies)
            if not self.is_over and (not self._frames or frame.time != self._frames[-1].time):
                self._jumped = bool(self._frames) and frame.time < self._frames[-1].time
                self._frames.append(frame)
                self.last_arrival = time.monotonic()
                self.is_over = self._jumped or frame.time - self._frames[0].time >= self._duration

    def track_of(self, person: int) -> Track:
        """That person's, or for a negative id the nearest of those who stayed for half of the time."""
        if self._jumped:
            raise GestureSpottingError("time ran backwards during the recording")
        stayed = [track for track in tracks_of(self._frames) if len(track) >= len(self._frames) / 2]
        if chosen := [track for track in stayed if person < 0 or track.person == person]:
            return min(chosen, key=_distance)
        raise GestureSpottingError(f"{'nobody was' if person < 0 else f'person {person} was not'} in view long enough")


def start_learning(model: Model, label: str, track: Track) -> Future[tuple[bytes, list[str]]]:
    """The new model's file and the warnings. A thread would slow the frames, and keep scikit-learn in memory."""
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    learning = pool.submit(_learn, model, label, track)
    pool.shutdown(wait=False)
    return learning


def _learn(model: Model, label: str, track: Track) -> tuple[bytes, list[str]]:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)
    from gesture_spotting.training import teach

    taught = teach(model, label, [track])
    with tempfile.TemporaryDirectory() as folder:
        taught.model.save(path := Path(folder, "taught.npz"))
        return path.read_bytes(), list(taught.warnings)


def _distance(track: Track) -> float:
    distances = np.linalg.norm(track.joints[:, SHOULDERS], axis=-1)
    return float(np.median(np.nan_to_num(distances, nan=np.inf)))
