"""Where a performance begins, has been shown, and ends, when its label does not say. All in ticks."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.training.examples.posture import STANDING, posture_distance
from gesture_spotting.training.settings import ExampleSettings


def around_instant(posture: Floats, instant: int, earliest: int, settings: ExampleSettings) -> tuple[int, int]:
    """The departure from rest that leads up to a marked moment, as [start, end)."""
    first = min(max(earliest, instant - settings.longest_lead), instant)
    away = _away_from_rest(posture[first : instant + settings.longest_lead], rest_before=instant - first + 15)
    moment = instant - first
    lead = max(moment - 18, 0)
    peak = lead + int(away[lead : moment + 3].argmax())
    lowest = away[: peak + 1].min()
    resting = away <= lowest + settings.rest_share * (away[peak] - lowest)
    start = int(np.flatnonzero(resting[: peak + 1])[-1])
    after = max(peak, moment)
    end = after + int(np.argmax(np.r_[resting[after:], True]))
    return first + max(min(start - 1, moment - 6), 0), first + max(end, moment + 1)


def in_clip(posture: Floats, settings: ExampleSettings) -> list[tuple[int, int]]:
    """Each performance in a clip that may hold idle time and repeats, as [start, end)."""
    away = _away_from_rest(posture, rest_before=len(posture))
    moving = np.flatnonzero(away > settings.rest_share * away.max())
    if away.max() < 0.4:
        return [(0, len(posture))]
    runs = np.split(moving, np.flatnonzero(np.diff(moving) > settings.pause) + 1)
    return [(max(int(r[0]) - 2, 0), min(int(r[-1]) + 2, len(away))) for r in runs if away[r].max() > 0.6 * away.max()]


def novelty_and_release(posture: Floats) -> tuple[int, int]:
    """When a performance has shown every pose that it has, and when it last is far from where it began.

    A held gesture has shown all on reaching its pose, and a repeating one after its first cycle.
    """
    posture = posture[:600]
    distances = posture_distance(posture[:, None], posture)
    reach = distances[0]
    release = int(np.flatnonzero(reach >= 0.7 * reach.max())[-1])
    unexplained = np.quantile(np.minimum.accumulate(distances[:, : release + 1], axis=0), 0.9, axis=1)
    return int(np.argmax(unexplained <= max(0.35 * reach.max(), 0.3))), release


def _away_from_rest(posture: Floats, rest_before: int) -> Floats:
    return posture_distance(posture, posture[posture_distance(posture[:rest_before], STANDING).argmin()])


def is_ongoing(performances: Sequence[Floats]) -> bool:
    """Whether performances share no trajectory from beginning to end, as walks do that are cut at any step."""
    if len(performances) < 3:
        return False
    trajectories = np.array([p[np.linspace(0, len(p) - 1, 12).astype(int)] for p in performances])
    return _shared_share(trajectories) < 0.15 and _shared_share(posture_distance(trajectories, STANDING)) < 0.2


def _shared_share(trajectories: Floats) -> float:
    """The part of the variation through time (axis 1) that all performances (axis 0) have in common."""
    changes = trajectories - trajectories.mean(axis=1, keepdims=True)
    shared = (changes.mean(axis=0) ** 2).sum() - changes.var(axis=0, ddof=1).sum() / len(changes)
    return float(shared * len(changes) / ((changes**2).sum() + 1e-9))
