"""Keyframes laid out in time."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator

from gesture_spotting.body import Floats
from gesture_spotting.synthesis.keyframes import CHANNEL, channels


@dataclass(frozen=True, eq=False)
class Performance:
    """One performance of a move, from rest at time 0 back to rest."""

    times: Floats  # (K,)
    poses: Floats  # (K, channels)
    stroke_end: float  # when the way back begins

    @property
    def seconds(self) -> float:
        return float(self.times[-1])

    @property
    def travel(self) -> float:
        """Metres covered."""
        speeds = self.poses[:, CHANNEL["trunk.speed"]] / 100
        return float(np.diff(self.times) @ (speeds[1:] + speeds[:-1]) / 2)


class Timeline:
    """Performances one after another, with others laid over them for one arm, and the way that the person faces."""

    def __init__(self, rest: Floats, heading: float) -> None:
        self.now = 0.0
        self.heading = heading
        self._rest = rest
        self._keys: list[tuple[Floats, Floats]] = [(np.zeros(1), rest[None])]
        self._headings = [(0.0, heading)]
        self._overlays: list[tuple[float, Performance, str]] = []

    def wait(self, seconds: float) -> None:
        self.now += max(seconds, 1e-3)
        self._keys.append((np.array([self.now]), self._rest[None]))

    def play(self, performance: Performance) -> None:
        self._keys.append((self.now + performance.times[1:], performance.poses[1:]))
        self.now += performance.seconds

    def overlay(self, start: float, performance: Performance, limb: str) -> None:
        self._overlays.append((start, performance, limb))

    def face(self, heading: float) -> None:
        """Turn on the spot, the short way round."""
        change = (heading - self.heading + 180) % 360 - 180
        self._headings.append((self.now + 1e-4, self.heading))
        self.wait(0.4 + abs(change) / 150)
        self.heading += change
        self._headings.append((self.now, self.heading))

    def sample(self, times: Floats) -> Floats:
        """(T, channels) at times from 0 to `now`. The heading is added to `trunk.turn`."""
        poses = PchipInterpolator(*map(np.concatenate, zip(*self._keys, strict=True)))(times)
        for start, performance, limb in self._overlays:
            during = slice(*np.searchsorted(times, [start, start + performance.seconds]))
            elapsed, own = times[during] - start, channels(limb)
            share = np.clip(np.minimum(elapsed, performance.seconds - elapsed) / 0.35, 0, 1)[:, None]
            poses[during, own] += share * (
                PchipInterpolator(performance.times, performance.poses[:, own])(elapsed) - poses[during, own]
            )
        headings = [*self._headings, (self.now + 1, self.heading)]
        poses[:, CHANNEL["trunk.turn"]] += PchipInterpolator(*zip(*headings, strict=True))(times)
        return np.asarray(poses)
