"""The feature node's work: frames of bodies in, angles and codewords out."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gesture_spotting.body import Body, CameraPose, Floats, Frame, Ints
from gesture_spotting.features.bearing import Bearing, bearing
from gesture_spotting.features.codebook import Codebook
from gesture_spotting.features.kinematics import HISTORY
from gesture_spotting.features.resampling import Resampler, in_fixed_frame, is_continuous, seen_joints
from gesture_spotting.stamps import StampFilter, Step


@dataclass(frozen=True, eq=False)
class PersonFeatures:
    """The n ticks that one frame completed for one person (often one, perhaps none), and their bearing."""

    person: int
    times: Floats  # (n,) seconds
    angles: Floats  # (n, D)
    codewords: Floats  # (n, K)
    bearing: Bearing


@dataclass(frozen=True, eq=False)
class Features:
    time: float
    fingerprint: str  # of the codebook
    people: tuple[PersonFeatures, ...]
    camera: CameraPose | None = None


class Ticks(NamedTuple):
    times: Floats  # (n,) seconds
    angles: Floats  # (n, D)
    codewords: Floats  # (n, K)
    frames: Ints  # (n,) which of the frames given completed each


class FeatureStream:
    """One person's unbroken run of frames. Frames give the same ticks whether they come singly or together."""

    def __init__(self, codebook: Codebook) -> None:
        self.time = math.nan  # of the newest frame
        self._codebook = codebook

    def push(self, times: Floats, joints: Floats, cameras: Floats | None = None) -> Ticks:
        """Take later frames: their times (T,), seen joints (T, J, 3) and, if it moves, the camera's poses (T, 4, 4)."""
        is_first = math.isnan(self.time)
        if is_first:
            self._origin = np.zeros(3) if cameras is None else cameras[0, :3, 3]
        joints = in_fixed_frame(joints, cameras, self._origin)
        if is_first:
            self._resampler, self._history = Resampler(float(times[0]), joints[0]), joints[:0]
        self.time = float(times[-1])
        ticks, poses, frames = self._resampler.push(times, joints)
        if not len(ticks):
            return Ticks(ticks, np.zeros((0, 0), np.float32), np.zeros((0, len(self._codebook)), np.float32), frames)
        recent = np.concatenate([self._history, poses])
        self._history = recent[-HISTORY:]
        angles = self._codebook.describe(recent)[-len(ticks) :]
        return Ticks(ticks, angles, self._codebook.encode(angles), frames)


class FeatureExtractor:
    """Keeps a stream for each person in view, and starts afresh when the clock jumps."""

    def __init__(self, codebook: Codebook) -> None:
        self.codebook = codebook
        self.stamps = StampFilter()
        self._streams: dict[int, FeatureStream] = {}
        self._dropped = Frame(math.nan)

    def update(self, frame: Frame) -> Features:
        """A frame with a bad stamp is counted in `stamps.dropped`, and gives nobody, at the time of the last good."""
        step, earlier = self.stamps.check(frame.time), Frame(math.nan)
        if step is Step.DROP:
            self._dropped = frame
            return Features(self.stamps.latest, self.codebook.fingerprint, ())
        if step is Step.JUMP and is_continuous(frame.time - self._dropped.time):
            earlier = self._dropped  # it was the first on the new clock
        self._streams = {p: stream for p, stream in self._streams.items() if is_continuous(frame.time - stream.time)}
        people = (self._person(body, frame, earlier) for body in {body.person: body for body in frame.bodies}.values())
        return Features(frame.time, self.codebook.fingerprint, tuple(filter(None, people)), frame.camera)

    def _person(self, body: Body, frame: Frame, earlier: Frame) -> PersonFeatures | None:
        joints = seen_joints(body.joints, body.visibility)
        if np.isnan(joints).all():
            return None
        times, poses = [frame.time], [joints]
        for before in (each for each in earlier.bodies if each.person == body.person):
            times, poses = [earlier.time, frame.time], [seen_joints(before.joints, before.visibility), joints]
        cameras = np.array([frame.camera.matrix] * len(times)) if frame.camera else None
        stream = self._streams[body.person] = self._streams.get(body.person) or FeatureStream(self.codebook)
        ticks = stream.push(np.array(times), np.array(poses), cameras)
        return PersonFeatures(body.person, ticks.times, ticks.angles, ticks.codewords, bearing(joints, body.has_moved))
