"""A synthetic person who plays the repertoire in front of a camera."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Literal

import numpy as np
from scipy.interpolate import CubicSpline

from gesture_spotting.body import (
    FINGERS,
    HAND,
    HIPS,
    INDEX,
    JOINTS,
    SIDES,
    Body,
    Floats,
    Frame,
    Label,
    Recording,
    Track,
)
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.synthesis.improvisation import improvise
from gesture_spotting.synthesis.keyframes import CHANNEL, REST, Move, channels, mirrored
from gesture_spotting.synthesis.repertoire import COMMANDS, EVERYDAY, EXTRAS, MOTIONS
from gesture_spotting.synthesis.skeleton import UP, Build, joints_of, turn
from gesture_spotting.synthesis.timeline import Performance, Timeline

RANDOM = "random"
CAMERA_HEIGHT = 1.0

_REPERTOIRE = {**COMMANDS, **MOTIONS, **EXTRAS, **EVERYDAY}
_ADDED = ("point_down", "fall")  # their habits are drawn apart, so that a seed stays the same person
_CARRIERS = ("walk", "run", "sit_on_chair", "sit_on_floor")
# Degrees by which each channel differs between performances. Legs vary little, or the feet would slide.
_VARIABILITY = np.array([3.0 if "arm" in name else 0.6 if "leg" in name else 1.2 for name in CHANNEL])
_VARIABILITY[[CHANNEL[f"trunk.{name}"] for name in ("shrug", "hop", "speed")]] = 0


@dataclass(frozen=True)
class _Options:
    hold: float | None = None
    cycles: int | None = None
    side: str | None = None
    pause: tuple[float, float] = (1.2, 2.5)
    include_return: bool = True


class Performer:
    """One synthetic person, whose build, tempo and habits the seed decides.

    They stand `distance` metres from the camera and `offset` metres to its left, turned `heading` degrees to
    their own left from facing it. `tempo` multiplies their speed, and `noise` is the jitter of joints in metres.
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        person: int = 0,
        distance: float | None = None,
        offset: float = 0.0,
        heading: float | None = None,
        tempo: float | None = None,
        noise: float = 0.005,
        frame_rate: float = 30.0,
    ) -> None:
        self._rng = rng = np.random.default_rng(seed)
        usual_distance, usual_heading, usual_tempo = rng.uniform((2.5, -20, 0.85), (4.5, 20, 1.2))
        self._person, self._noise, self._frame_rate = person, noise, frame_rate
        self._home = np.array([usual_distance if distance is None else distance, offset])
        self._heading = usual_heading if heading is None else heading
        self._tempo = usual_tempo if tempo is None else tempo
        self._build = Build(*np.array(astuple(Build())) * rng.uniform(0.88, 1.1) * rng.uniform(0.94, 1.06, 8))
        self._stance = _VARIABILITY * rng.normal(size=len(REST))
        draws = dict.fromkeys(_REPERTOIRE, rng) | dict(zip(_ADDED, rng.spawn(len(_ADDED)), strict=True))
        self._habits = {
            name: (moves[draws[name].integers(len(moves))], draws[name].random(len(REST)))
            for name, moves in _REPERTOIRE.items()
        }

    def perform(
        self,
        names: Iterable[str],
        *,
        hold: float | None = None,
        cycles: int | None = None,
        side: Literal["left", "right"] | None = None,
        pause: tuple[float, float] = (1.2, 2.5),
        include_return: bool = True,
    ) -> Recording:
        """Play these moves in turn, with a pause of so many seconds before and after each.

        A name is a gesture, an everyday move, `random`, or a command made during something else, as in
        `walk+wave` and `sit_on_chair+stop`. Only gestures are labelled: from leaving rest until back at rest, or
        without `include_return` until the hold or the last cycle ends. `hold` (seconds), `cycles` and `side`
        vary unless given.
        """
        timeline, labels = self._compose(names, _Options(hold, cycles, side, pause, include_return))
        return Recording("synthetic", self._render(timeline), tuple(labels))

    def background(self, seconds: float, *, random_share: float = 0.4) -> Recording:
        """Everyday and random motion with no gesture in it."""
        timeline, options, everyday = Timeline(REST + self._stance, self._heading), _Options(), list(EVERYDAY)
        while timeline.now <= seconds:
            timeline.wait(self._rng.uniform(0.1, 1.5))
            name = RANDOM if self._rng.random() < random_share else everyday[self._rng.integers(len(everyday))]
            timeline.play(self._performance(name, options))
        return Recording("synthetic", self._render(timeline).between(0, seconds))

    def _compose(self, names: Iterable[str], options: _Options) -> tuple[Timeline, list[Label]]:
        timeline, place, labels = Timeline(REST + self._stance, self._heading), self._home.copy(), []
        for entry in names:
            timeline.wait(self._rng.uniform(*options.pause))
            name, _, command = entry.partition("+")
            signal = self._performance(command, options) if command else None
            performance = self._carrier(name, command, signal.seconds) if signal else self._performance(name, options)
            if performance.travel:
                timeline.face(self._way_to_go(place, performance.travel, toward_camera=bool(signal)))
                place += performance.travel * _direction(timeline.heading)
            labels += self._labels(name, performance, timeline.now, options)
            if signal:
                start = timeline.now + performance.stroke_end - signal.seconds - 0.3
                limb = max(("left_arm", "right_arm"), key=lambda arm: np.ptp(signal.poses[:, channels(arm)], 0).sum())
                timeline.overlay(start, signal, limb)
                labels += self._labels(command, signal, start, options)
            timeline.play(performance)
            if performance.travel:
                timeline.face(self._heading + np.degrees(np.arctan2(place[1] - self._home[1], place[0])))
        timeline.wait(options.pause[1])
        return timeline, labels

    def _labels(self, name: str, performance: Performance, start: float, options: _Options) -> list[Label]:
        if name == RANDOM or name in EVERYDAY:
            return []
        whole = options.include_return and not self._habits[name][0].is_posture
        return [Label(float(start), float(start + (performance.seconds if whole else performance.stroke_end)), name)]

    def _carrier(self, name: str, command: str, seconds: float) -> Performance:
        """Walking or sitting that lasts long enough for a command to be made during it."""
        if name not in _CARRIERS or command not in COMMANDS:
            raise GestureSpottingError(f"cannot perform {name}+{command}: join one of {_CARRIERS} and a command")
        cycle = sum(key.seconds for key in self._habits[name][0].loop) / self._tempo
        return self._performance(
            name, _Options(hold=seconds + 1, cycles=int((seconds + 1) / cycle) + 1 if cycle else None)
        )

    def _performance(self, name: str, options: _Options) -> Performance:
        rng = self._rng
        move, habit = self._move_and_habit(name)
        habit = np.clip(habit + rng.normal(0, 0.12, len(REST)), 0, 1)
        cycles = rng.integers(*move.cycles, endpoint=True) if options.cycles is None else options.cycles
        stroke = [*move.enter, *list(move.loop) * cycles]
        keys = [*stroke, *move.leave]
        tempo = self._tempo * rng.uniform(0.9, 1.1)
        steps = np.array([*(key.seconds for key in keys), move.settle]) * rng.uniform(0.92, 1.08, len(keys) + 1) / tempo
        variation = _VARIABILITY * (rng.normal(size=len(REST)) + rng.normal(0, 0.5, (len(keys), len(REST))))
        poses = np.array([key.pose(habit) for key in keys]) + variation
        poses[:, CHANNEL["trunk.speed"]] *= tempo
        if move.either_side and (options.side or SIDES[rng.integers(2)]) == "left":
            poses = mirrored(poses)
        last = len(stroke)
        if move.hold[1] and (hold := rng.uniform(*move.hold) if options.hold is None else options.hold) > 0:
            steps, poses, last = np.insert(steps, last, hold), np.insert(poses, last, poses[last - 1], 0), last + 1
        times = np.cumsum([0, *steps])
        return Performance(times, np.vstack([REST, poses, REST]) + self._stance, float(times[last]))

    def _move_and_habit(self, name: str) -> tuple[Move, Floats]:
        if name == RANDOM:
            return improvise(self._rng), np.zeros(len(REST))
        if name not in self._habits:
            raise GestureSpottingError(f"the performer knows no {name!r}; choose from {', '.join(_REPERTOIRE)}")
        move, habit = self._habits[name]
        return move, self._rng.random(len(REST)) if name in EVERYDAY else habit

    def _way_to_go(self, place: Floats, metres: float, *, toward_camera: bool) -> float:
        """A heading that keeps the person near home and in front of the camera."""
        headings = self._rng.uniform(-180, 180, 64)
        ends = place + metres * _direction(headings)
        astray = np.maximum(np.linalg.norm(ends - self._home, axis=1) - 3, 0) + np.maximum(ends[:, 0] - 6, 0)
        cost = astray + 100 * (ends[:, 0] < 1.2)
        return float(headings[np.argmin(cost + toward_camera * np.abs(headings) / 10)])

    def _render(self, timeline: Timeline) -> Track:
        times = np.arange(int(timeline.now * self._frame_rate) + 1) / self._frame_rate
        poses = timeline.sample(times) + 0.4 * _VARIABILITY * self._drift(times, 1.3, len(REST))
        heading, speed = poses[:, CHANNEL["trunk.turn"]], poses[:, CHANNEL["trunk.speed"]] / 100
        path = self._home + np.cumsum(speed[:, None] * _direction(heading), axis=0) / self._frame_rate
        joints: Floats = joints_of(poses, self._build) @ turn(UP, heading + 180).transpose(0, 2, 1)
        joints += np.column_stack([path, np.full(len(times), -CAMERA_HEIGHT)])[:, None]
        joints = self._as_a_camera_sees(joints)
        return Track(self._person, times, joints, np.where(np.isnan(joints[..., 0]), 0.0, 1.0))

    def _drift(self, times: Floats, period: float, count: int) -> Floats:
        knots = np.arange(0, times[-1] + 2 * period, period)
        return np.asarray(CubicSpline(knots, self._rng.normal(size=(len(knots), count)))(times))

    def _as_a_camera_sees(self, joints: Floats) -> Floats:
        """Depth is the noisy axis, a hand shares its wrist's error, and only a lifted hand has fingers."""
        error = self._rng.normal(size=(len(joints), len(JOINTS), 3)) * self._noise * np.array([2, 1, 1])
        for side in SIDES:
            wrist = INDEX[f"{side}_wrist"]
            hand = [INDEX[f"{side}_{name}"] for name in (*HAND, *FINGERS)]
            error[:, hand] = error[:, [wrist]] + 0.4 * error[:, hand]
            lowered = joints[:, wrist, UP] < joints[:, HIPS, UP].mean(axis=1) + 0.25 * self._build.trunk
            error[np.ix_(lowered, hand[len(HAND) :])] = np.nan
        return np.asarray(joints + error)


def perform_together(
    scripts: Sequence[Sequence[str]], seed: int = 0, *, spacing: float = 1.8
) -> tuple[list[Frame], list[Label]]:
    """Several people side by side, numbered from 0, each playing a script. Labels say whose they are."""
    offsets = spacing * ((len(scripts) - 1) / 2 - np.arange(len(scripts)))
    performers = [Performer(seed + person, person=person, offset=offset) for person, offset in enumerate(offsets)]
    parts = [performer._compose(script, _Options()) for performer, script in zip(performers, scripts, strict=True)]
    end = max(timeline.now for timeline, _ in parts)
    for timeline, _ in parts:
        timeline.wait(end - timeline.now)
    tracks = [performer._render(timeline) for performer, (timeline, _) in zip(performers, parts, strict=True)]
    frames = [
        Frame(time, tuple(Body(track.person, track.joints[i], track.visibility[i]) for track in tracks))
        for i, time in enumerate(min(tracks, key=len).times.tolist())
    ]
    labels = [replace(label, person=person) for person, (_, own) in enumerate(parts) for label in own]
    return frames, sorted(labels, key=lambda label: label.start)


def _direction(heading: Floats | float) -> Floats:
    """The horizontal unit vector of a heading, which is 0 toward the camera."""
    return -np.stack([np.cos(np.radians(heading)), np.sin(np.radians(heading))], axis=-1)
