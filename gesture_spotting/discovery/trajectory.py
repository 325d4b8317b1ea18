"""The whole body as one moving point, in place of the paper's one hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from gesture_spotting.body import ANKLES, CORE_JOINTS, ELBOWS, HIPS, KNEES, SHOULDERS, WRISTS, Floats, Track
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features.resampling import RATE, resample, unbroken_runs

# Everybody gets these limb lengths, in metres, so that only angles count. Trackers see legs less well than arms.
_ARM, _LEG, _TRUNK = 0.28, 0.34, 0.7
_ELBOW_WEIGHT = 1.4
_DOWN = np.array([0.0, 0.0, -1.0])


class Span(NamedTuple):
    """Ticks from `first` to `last`, both included."""

    first: int
    last: int

    @property
    def ticks(self) -> slice:
        return slice(self.first, self.last + 1)


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Every track's ticks, one after another."""

    times: Floats  # (T,) on each track's own clock
    joints: Floats  # (T, core joints, 3), kept for drawing
    poses: Floats  # (T, D) in metres
    runs: dict[Span, int]  # each stretch in which a person stays in view, and the index of its track

    @cached_property
    def speeds(self) -> Floats:
        """Metres a second, (T,)."""
        steps = [np.gradient(gaussian_filter1d(self.poses[run.ticks], 1, axis=0), axis=0) for run in self.runs]
        return np.asarray(RATE * np.linalg.norm(np.concatenate(steps), axis=1))

    def track_of(self, span: Span) -> int:
        return next(track for run, track in self.runs.items() if span.first <= run.last)


def trajectory_of(tracks: Sequence[Track]) -> Trajectory:
    """The tracks' unbroken runs of half a second or more, resampled to ticks."""
    times, joints, poses = [], [], []
    runs, count = {}, 0
    for index, track in enumerate(tracks):
        for run_times, run_joints in unbroken_runs(track):
            if run_times[-1] - run_times[0] >= 0.5:
                ticks, resampled = resample(run_times, run_joints[:, : len(CORE_JOINTS)])
                runs[Span(count, count + len(ticks) - 1)] = index
                count += len(ticks)
                times.append(ticks)
                joints.append(resampled)
                poses.append(_poses(resampled))
    if not runs:
        raise GestureSpottingError("nobody is in view for as much as half a second, so there is nothing to discover")
    return Trajectory(np.concatenate(times), np.concatenate(joints), np.concatenate(poses), runs)


def _poses(joints: Floats) -> Floats:
    """Elbows, wrists, knees, ankles and neck, each from its limb's root with the body facing x, and any jump."""
    across = _direction(joints[:, SHOULDERS[1]], joints[:, SHOULDERS[0]], np.array([0.0, -1.0, 0.0]))
    across = gaussian_filter1d(across, 2 * RATE, axis=0)
    heading = np.arctan2(-across[:, 0], across[:, 1])
    neck, points = joints[:, SHOULDERS].mean(axis=1), []
    for chain, length, weight in (((SHOULDERS, ELBOWS, WRISTS), _ARM, _ELBOW_WEIGHT), ((HIPS, KNEES, ANKLES), _LEG, 1)):
        for root, middle, end in zip(*chain, strict=True):
            upper = length * _direction(joints[:, root], joints[:, middle], _DOWN)
            points += [weight * upper, upper + length * _direction(joints[:, middle], joints[:, end], _DOWN)]
    points.append(_TRUNK * _direction(joints[:, HIPS].mean(axis=1), neck, -_DOWN))
    x, y, z = np.transpose(points)
    cos, sin = np.cos(heading)[:, None], np.sin(heading)[:, None]
    jump = np.minimum(_rise(neck[:, 2]), _rise(joints[:, ANKLES, 2].min(axis=1)))
    poses = np.column_stack([cos * x + sin * y, cos * y - sin * x, z, 3 * jump])
    return np.asarray(gaussian_filter1d(median_filter(poses, (3, 1)), 0.7, axis=0), dtype=np.float32)


def _direction(tails: Floats, heads: Floats, unseen: Floats) -> Floats:
    """Unit vectors (T, 3), bridged over gaps. A segment that is never seen points along `unseen`."""
    vectors = heads - tails
    lengths = np.linalg.norm(vectors, axis=1)
    seen = np.flatnonzero(lengths > 1e-6)
    if not len(seen):
        return np.tile(unseen, (len(vectors), 1))
    return np.column_stack([np.interp(np.arange(len(vectors)), seen, v / lengths[seen]) for v in vectors[seen].T])


def _rise(heights: Floats) -> Floats:
    """How far each height is above the usual one of the two seconds around it."""
    usual = median_filter(np.nan_to_num(heights, nan=np.inf), int(2 * RATE) + 1)
    return np.asarray(np.fmax(heights - usual - 0.03, 0))


NEUTRAL_POSE = _poses(np.full((1, len(CORE_JOINTS), 3), np.nan))[0]  # standing straight with the arms down
