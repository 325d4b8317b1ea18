import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.stamps import StampFilter, Step

STEADY = [100 + tick / 30 for tick in range(60)]


@pytest.mark.parametrize("bad", [STEADY[29], STEADY[29] - 0.01, 0.0, math.nan, math.inf, 1e9])
def test_one_bad_stamp_is_dropped_and_counted_and_nothing_jumps(bad):
    stamps = StampFilter()
    steps = [stamps.check(time) for time in [*STEADY[:30], bad, *STEADY[30:]]]
    assert steps == [Step.JUMP, *[Step.NEXT] * 29, Step.DROP, *[Step.NEXT] * 30]
    assert stamps.dropped == 1


@pytest.mark.parametrize("shift", [-100, -2, 3600])
def test_time_that_goes_on_from_a_new_value_is_a_jump(shift):
    times = [*STEADY[:30], *(time + shift for time in STEADY[30:])]
    stamps = StampFilter()
    assert [stamps.check(time) for time in times][30:33] == [Step.DROP, Step.JUMP, Step.NEXT]
    assert StampFilter().select(times) == list(range(60))


@given(st.lists(st.floats(-20, 20) | st.just(math.nan)))
def test_between_jumps_accepted_stamps_only_rise(times):
    stamps, previous = StampFilter(), math.nan
    for time in times:
        step = stamps.check(time)
        assert step is not Step.NEXT or time > previous
        previous = previous if step is Step.DROP else time
