"""The feature node's work: frames of bodies in, angles and codewords out."""

import math
from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import Floats, Frame, Ints
from gesture_spotting.features.bearing import bearing
from gesture_spotting.features.codebook import Codebook
from gesture_spotting.features.kinematics import HISTORY
from gesture_spotting.features.resampling import Resampler, is_continuous, seen_joints


@dataclass(frozen=True, eq=False)
class PersonFeatures:
    """The n ticks that one frame completed for one person (often one, perhaps none), and their bearing."""

    person: int
    times: Floats  # (n,)
    angles: Floats  # (n, D)
    codewords: Floats  # (n, K)
    position: Floats  # (3,)
    arms: Floats  # (2, 3)
    facing: float


@dataclass(frozen=True, eq=False)
class Features:
    time: float
    fingerprint: str  # of the codebook
    people: tuple[PersonFeatures, ...]


class FeatureStream:
    """One person's unbroken run of frames. Frames give the same ticks whether they come singly or together."""

    def __init__(self, codebook: Codebook, time: float, joints: Floats) -> None:
        self.clock = Resampler(time, joints)
        self._codebook = codebook
        self._history = joints[None][:0]

    def push(self, times: Floats, joints: Floats) -> tuple[Floats, Floats, Floats, Ints]:
        """Return the new ticks' times, angles and codewords, and the frame that completed each."""
        ticks, poses, frames = self.clock.push(times, joints)
        if not len(ticks):
            return ticks, np.zeros((0, 0), np.float32), np.zeros((0, len(self._codebook)), np.float32), frames
        recent = np.concatenate([self._history, poses])
        self._history = recent[-HISTORY:]
        angles = self._codebook.describe(recent)[-len(ticks) :]
        return ticks, angles, self._codebook.encode(angles), frames


class FeatureExtractor:
    """Keeps a stream for each person in view, and starts afresh when time runs backwards."""

    def __init__(self, codebook: Codebook) -> None:
        self.codebook = codebook
        self._streams: dict[int, FeatureStream] = {}

    def update(self, frame: Frame) -> Features:
        time, people = frame.time, []
        if math.isfinite(time):
            self._streams = {p: s for p, s in self._streams.items() if is_continuous(time - s.clock.time)}
            for body in frame.bodies:
                joints = seen_joints(body.joints, body.visibility)
                stream = self._streams.get(body.person)
                if np.isnan(joints).all() or (stream and stream.clock.time == time):
                    continue
                stream = self._streams[body.person] = stream or FeatureStream(self.codebook, time, joints)
                ticks, angles, codewords, _ = stream.push(np.array([time]), joints[None])
                people.append(PersonFeatures(body.person, ticks, angles, codewords, *bearing(joints)))
        return Features(time, self.codebook.fingerprint, tuple(people))
