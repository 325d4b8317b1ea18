import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting import Gesture
from gesture_spotting.body import Label, Recording
from gesture_spotting.evaluation.matching import Score, confusions, match_events
from gesture_spotting.synthesis import Performer

MINUTE = Performer(0).background(60).track


def event(label, time, start=0.0):
    return Gesture(0, label, start, time, time, 1.0, (0, 0, 0), (0, 0, 0))


def test_a_worked_example():
    labels = (Label(2, 4, "wave"), Label(10, 10, "stop"), Label(20, 22, "come"), Label(30, 31, "wave"))
    events = [event("wave", 3.5, 2.5), event("wave", 4.5), event("stop", 9.1)]
    events += [event("stop", 21, 20), event("wave", 32.1, 31.5)]
    matches, score = match_events(labels, events), Score()
    score.add(Recording("example", MINUTE, labels), matches)
    assert (score.right, score.missed, score.false) == (2, 2, 3)
    assert (score.precision, score.recall, score.f1, score.reliability) == pytest.approx((2 / 5, 1 / 2, 4 / 9, 2 / 7))
    assert (score.false_per_hour, score.delay, score.overlap) == pytest.approx((180, -0.7, 0.5), rel=0.01)
    assert confusions(matches) == [
        *[("wave", "wave"), (None, "wave"), ("stop", "stop")],
        *[("come", "stop"), (None, "wave"), ("wave", None)],
    ]


@given(*[st.lists(st.tuples(st.sampled_from("ab"), st.floats(0, 20)))] * 2)
def test_no_label_or_event_is_lost(performed, reported):
    matches = match_events(
        [Label(t, t + 1, name) for name, t in performed], [event(name, t, t - 1) for name, t in reported]
    )
    pairs = confusions(matches)
    assert sum(a is not None for a, _ in pairs) >= sum(m.label is not None for m in matches) == len(performed)
    assert sum(b is not None for _, b in pairs) == sum(m.event is not None for m in matches) == len(reported)
    assert sum(a == b for a, b in pairs) == sum(bool(m.label and m.event) for m in matches)


@pytest.mark.parametrize(
    ("label", "events", "pairs"),
    [
        (Label(2, 4, "bow"), [("bend", 5.5, 2.5)], [("bow", "bend")]),  # decided too late to have been right
        (Label(3, 3, "bow"), [("bend", 4.6, 3.5)], [("bow", "bend")]),
        (Label(2, 4, "bow"), [("bow", 3, 2), ("bend", 4, 2)], [("bow", "bow"), ("bow", "bend")]),
        (Label(2, 4, "bow"), [("bend", 4.9, 4.2)], [(None, "bend"), ("bow", None)]),  # the next motion
        (Label(2, 4, "bow"), [("bow", 5.5, 2.5)], [(None, "bow"), ("bow", None)]),
    ],
)
def test_a_wrong_event_is_put_down_to_the_motion_that_it_was_made_from(label, events, pairs):
    assert confusions(match_events([label], [event(*row) for row in events])) == pairs
