"""Comparing movements by the way that they cover, whatever their pace."""

import numpy as np

from gesture_spotting.body import Floats


def progress(poses: Floats) -> Floats:
    """From 0 to 1 through the poses (T, D) of a movement, half by the clock and half by the way covered."""
    changes = np.nan_to_num(poses[1:] - poses[:-1])
    steps = np.sqrt((changes * changes).sum(axis=1)) + 1e-6
    covered = np.concatenate([[0], np.cumsum(steps + steps.sum() / max(len(steps), 1))])
    return np.asarray(covered / max(covered[-1], 1e-6))


def waypoints(poses: Floats, shares: Floats) -> Floats:
    """The poses at these shares of the movement's progress, end to end in one vector."""
    return np.asarray(poses[np.minimum(np.searchsorted(progress(poses), shares), len(poses) - 1)].ravel())
