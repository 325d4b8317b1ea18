import numpy as np
import pytest
from scipy.special import logit

from gesture_spotting.model.model import GestureModel, Group
from gesture_spotting.model.scorers import SymbolTable
from gesture_spotting.spotting.endpoint import Endpointer

# State 0 is the transition model's; 1 to 3 are the first gesture's, and 4 to 6 the second's.
REST = [0]


def decisions(confidences, ticks, states=3, stay=0.6, **traits):
    """Each tick names the states that explain it. Returns each gesture reported, and at which tick."""
    gestures = (GestureModel("", np.full(states, stay), np.r_[np.zeros(4), logit(p)], **traits) for p in confidences)
    scores = np.full((len(ticks), 1 + states * len(confidences)), -20.0)
    for row, named in zip(scores, ticks, strict=True):
        row[named] = -0.1 * np.arange(len(named))
    endpointer = Endpointer(Group("", tuple(gestures), np.array([0.9]), SymbolTable(scores)))
    return [(found.gesture, tick) for tick, found in endpointer.decode(scores, np.zeros((len(ticks), 0)), 0.5)]


@pytest.mark.parametrize(("confidence", "tick"), [(0.95, 5), (0.79, 6), (0.51, 15)])
def test_the_surer_a_gesture_is_the_sooner_it_is_reported(confidence, tick):
    assert decisions([confidence, 0.5], [REST, [1], [2], *[[3]] * 20]) == [(0, tick)]


def test_a_doubtful_gesture_is_reported_when_the_person_comes_to_rest():
    assert decisions([0.6, 0.6], [REST, [1], [2], [3], [3], REST, REST]) == [(0, 5)]


def test_a_doubtful_gesture_yields_to_another_name_for_the_same_motion():
    ticks = [REST, [1, 4], [2, 5], [3, 6], [3, 6], [6], [6], REST]
    assert [gesture for gesture, _ in decisions([0.6, 0.6], ticks)] == [1]


def test_a_gesture_whose_ending_only_nearly_leads_is_reported_when_the_person_moves_on():
    assert decisions([0.95, 0.5], [REST, [1, 0], [2], [2, 3, 0], REST, REST]) == [(0, 4)]


@pytest.mark.parametrize(("is_command", "reports"), [(True, [(0, 5), (0, 18)]), (False, [(0, 5)])])
def test_a_repeat_that_leaves_out_the_first_phases_is_a_second_event_for_the_arms_alone(is_command, reports):
    held = [[5]] * 9
    ticks = [REST, [1], [2], [3], [4], *held, [3], [4], *held]
    assert decisions([0.95], ticks, states=5, endings=2, is_command=is_command) == reports


def test_a_slow_gesture_is_not_believed_in_under_half_its_usual_time():
    assert decisions([0.95, 0.5], [REST, [1], [2], *[[3]] * 20], stay=0.875) == [(0, 12)]


@pytest.mark.parametrize(("dwelt", "reports"), [(2, []), (12, [(0, 15)])])
def test_a_gesture_that_must_dwell_is_not_reported_sooner(dwelt, reports):
    ticks = [REST, [1], [2], *[[3]] * dwelt, [4], [4], *[REST] * 12]
    assert decisions([0.95], ticks, states=4, dwell=10) == reports
