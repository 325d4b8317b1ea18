"""Taking one person's motion from `bodies`: the seconds to come, or those around an event that has passed."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
from rclpy.serialization import deserialize_message
from std_msgs.msg import Header

from gesture_spotting.body import SHOULDERS, Frame, Track, tracks_of
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.messages import frame_of, seconds
from gesture_spotting.nodes.common.convert import read_bodies
from gesture_spotting.spotting import Gesture
from gesture_spotting.stamps import StampFilter, Step

MAX_DURATION = 120.0  # seconds
REMEMBERED_FRAMES = 1800  # two minutes at the camera node's usual rate
MARGIN = 1.5  # seconds before and after an event that belong to its motion


class PoseRecorder:
    """The next `duration` seconds of frames, by their stamps."""

    def __init__(self, duration: float) -> None:
        if not 0 < duration <= MAX_DURATION:
            raise GestureSpottingError(f"duration must be above 0 and at most {MAX_DURATION:g} s, not {duration:g}")
        self.is_over = False
        self.last_arrival = time.monotonic()
        self._duration = duration
        self._frames: list[Frame] = []
        self._stamps = StampFilter()
        self._jumped = False

    def add(self, data: bytes) -> None:
        """Take a serialised `Bodies` message."""
        for frame in _frames_of([data]):
            if not self.is_over and (step := self._stamps.check(frame.time)) is not Step.DROP:
                self._jumped = step is Step.JUMP and bool(self._frames)
                self._frames.append(frame)
                self.last_arrival = time.monotonic()
                self.is_over = self._jumped or frame.time - self._frames[0].time >= self._duration

    def track_of(self, person: int) -> Track:
        """That person's, or for a negative id the nearest of those who stayed for half of the time."""
        if self._jumped:
            raise GestureSpottingError("time jumped forwards or backwards during the recording")
        stayed = [track for track in tracks_of(self._frames) if len(track) >= len(self._frames) / 2]
        if chosen := [track for track in stayed if person < 0 or track.person == person]:
            return min(chosen, key=_distance)
        raise GestureSpottingError(f"{'nobody was' if person < 0 else f'person {person} was not'} in view long enough")


class History:
    """The latest events, and the poses that led to them. Poses stay serialised, which is cheap, until asked for."""

    def __init__(self) -> None:
        self.poses: deque[bytes] = deque(maxlen=REMEMBERED_FRAMES)
        self.events: deque[Gesture] = deque(maxlen=100)

    def latest_event(self, label: str, person: int) -> Gesture:
        """An empty label, or a negative id, matches any."""
        for event in reversed(self.events):
            if label in ("", event.label) and (person < 0 or person == event.person):
                return event
        whose = "" if person < 0 else f" of person {person}"
        raise GestureSpottingError(f"there has been no {f'{label!r} ' if label else ''}event{whose} to ignore")

    def track_of(self, event: Gesture) -> Track:
        """The motion of the event's person, from before it began until after it was reported."""
        wanted: deque[bytes] = deque()
        for data in reversed(self.poses):
            # A message's bytes begin with its header's.
            if event.start - MARGIN <= seconds(deserialize_message(data, Header).stamp) <= event.time + MARGIN:
                wanted.appendleft(data)
            elif len(wanted) > 1:  # an earlier round of a looping bag has the same stamps
                break
        for track in tracks_of(_frames_of(wanted)):
            if track.person == event.person and track.times[0] < event.time:
                return track
        raise GestureSpottingError(f"the poses of that {event.label!r} event are no longer remembered")


def _frames_of(messages: Iterable[bytes]) -> Iterator[Frame]:
    for data in messages:
        with suppress(GestureSpottingError):  # the feature node reports malformed poses
            yield frame_of(read_bodies(data))


def _distance(track: Track) -> float:
    distances = np.linalg.norm(track.joints[:, SHOULDERS], axis=-1)
    return float(np.median(np.nan_to_num(distances, nan=np.inf)))
