"""One steady clock for sources whose frame rates vary."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gesture_spotting.body import MIN_VISIBILITY, Floats, Ints, Track
from gesture_spotting.stamps import StampFilter

RATE = 15.0  # ticks a second
MAX_GAP = 1.0  # seconds without a person after which their past no longer counts
_FURTHEST = 1e5  # metres
_SLACK = 1e-3  # of a tick, so that rounding in a stamp does not put a tick off to the next frame


def is_continuous[T: (float, Floats)](step: T) -> Any:
    """Whether a person's past still counts after this step in time, in seconds."""
    return (step >= 0) & (step <= MAX_GAP)


def seen_joints(joints: Floats, visibility: Floats) -> Floats:
    """The joints, with NaN for those that are hidden or nowhere."""
    seen = (visibility >= MIN_VISIBILITY) & (np.abs(joints).max(axis=-1) < _FURTHEST)
    return np.where(seen[..., None], joints, np.nan).astype(np.float32)


def blend(before: Floats, after: Floats, weights: Floats) -> Floats:
    """Poses (T, J, 3) between two others. Where a joint is missing from one, the nearer pose stands."""
    share = weights.astype(np.float32)[:, None, None]
    between = before + share * (after - before)
    return np.where(np.isnan(between), np.where(share < 0.5, before, after), between)


class Resampler:
    """Turns one person's frames into ticks, without looking ahead."""

    def __init__(self, time: float, joints: Floats) -> None:
        self.time = self._origin = time
        self._joints = joints
        self._ticks = 0

    def push(self, times: Floats, joints: Floats) -> tuple[Floats, Floats, Ints]:
        """Take later frames. Return the new ticks' times, their poses, and the frame that completed each."""
        known = np.concatenate([[self.time], times]) - self._origin
        poses = np.concatenate([self._joints[None], joints])
        ticks = np.arange(self._ticks, int(known[-1] * RATE + _SLACK) + 1)
        frames = (known[1:-1] * RATE + _SLACK).searchsorted(ticks)
        seconds, before = ticks / RATE, known[frames]
        weights = np.minimum((seconds - before) / np.maximum(known[1:][frames] - before, 1e-9), 1.0)
        self.time, self._joints, self._ticks = float(times[-1]), joints[-1], self._ticks + len(ticks)
        return self._origin + seconds, blend(poses.take(frames, axis=0), joints.take(frames, axis=0), weights), frames


def in_fixed_frame(joints: Floats, cameras: Floats | None, origin: Floats) -> Floats:
    """Poses (T, J, 3) with the camera's own movement (T, 4, 4) taken out, measured from a point (3,) near by."""
    if cameras is None:
        return joints
    moved = joints @ cameras[:, :3, :3].transpose(0, 2, 1) + (cameras[:, None, :3, 3] - origin)
    return np.asarray(moved, np.float32)


def run_rows(track: Track, stamps: StampFilter) -> list[Ints]:
    """The rows of each stretch in which the person stays in view and time runs forward, without those badly stamped."""
    present = np.flatnonzero(~np.isnan(seen_joints(track.joints, track.visibility)[:, :, 0]).all(axis=1))
    rows = present[stamps.select(track.times[present].tolist())]
    return [run for run in np.split(rows, np.flatnonzero(~is_continuous(np.diff(track.times[rows]))) + 1) if len(run)]


def unbroken_runs(track: Track) -> Iterator[tuple[Floats, Floats]]:
    """Times (T,) and seen joints (T, J, 3) of each such stretch, in axes that stand still."""
    for run in map(track.rows, run_rows(track, StampFilter())):
        origin = np.zeros(3) if run.cameras is None else run.cameras[0, :3, 3]
        yield run.times, in_fixed_frame(seen_joints(run.joints, run.visibility), run.cameras, origin)


def resample(times: Floats, joints: Floats) -> tuple[Floats, Floats]:
    """A whole unbroken run as ticks: their times and poses."""
    return Resampler(float(times[0]), joints[0]).push(times, joints)[:2]


def track_of(joints: Floats, start: float = 0.0) -> Track:
    """Ticks (T, J, 3) as a track."""
    return Track(0, start + np.arange(len(joints)) / RATE, joints, np.isfinite(joints[:, :, 0]).astype(np.float32))
