import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.body import Track
from gesture_spotting.features.resampling import RATE, Resampler, unbroken_runs


@given(st.lists(st.floats(0.005, 0.9), min_size=1, max_size=40), st.floats(0, 1000))
def test_ticks_are_steady_interpolated_and_never_ahead_of_their_frame(steps, origin):
    times = origin + np.cumsum([0, *steps])
    joints = np.broadcast_to((times - origin)[:, None, None], (len(times), 2, 3))
    ticks, poses, frames = Resampler(times[0], joints[0]).push(times, joints)
    assert ticks - origin == pytest.approx(np.arange(len(ticks)) / RATE, abs=1e-9)
    assert times[-1] - ticks[-1] < 1 / RATE
    assert poses[:, 0, 0] == pytest.approx(ticks - origin, abs=1e-3)
    assert (ticks <= times[frames] + 1e-3).all()
    assert (ticks[1:] > times[frames[1:] - 1]).all()


def test_a_run_ends_at_a_long_gap_or_a_step_back_and_skips_repeats():
    times = np.array([0, 0.1, 0.1, 0.2, 2.0, 2.1, 0.5, 0.6, 0.7])
    visibility = np.ones((len(times), 2))
    visibility[7] = 0
    runs = unbroken_runs(Track(0, times, np.ones((len(times), 2, 3)), visibility))
    assert [list(run) for run, _ in runs] == [[0, 0.1, 0.2], [2.0, 2.1], [0.5, 0.7]]
