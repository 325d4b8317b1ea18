import math

import pytest

from gesture_spotting import Gesture, Model
from gesture_spotting.body import Label
from gesture_spotting.evaluation import Evaluation, Match, Trial, evaluate
from gesture_spotting.spotting import SpotterSettings
from gesture_spotting.synthesis import Performer


def test_the_reliability_curve_and_its_error_worked_out():
    outcomes = [(0.52, True), (0.58, False), (0.9, True), (1.0, True), (0.95, False), (0.95, True)]
    label, nowhere = Label(0, 1, "wave"), (0, 0, 0)
    matches = [Match(label if ok else None, Gesture(0, "wave", 0, 1, 1, p, nowhere, nowhere)) for p, ok in outcomes]
    evaluation = Evaluation([Trial(None, None, [*matches, Match(label, None)])])
    assert evaluation.reliability() == [pytest.approx((0.55, 0.5, 2)), pytest.approx((0.95, 0.75, 4))]
    assert evaluation.calibration_error == pytest.approx((2 * 0.05 + 4 * 0.2) / 6)
    assert Evaluation([]).reliability() == []
    assert math.isnan(Evaluation([]).calibration_error)


def test_another_threshold_gives_what_evaluating_with_it_gives():
    model, recordings = Model.default(), [Performer().perform(["wave", "stop", "come"])]
    lenient, strict = (SpotterSettings(min_confidence=bar, disabled={"stop"}) for bar in (0.3, 1.0))
    evaluation = evaluate(model, recordings, lenient)
    assert evaluation.at(1.0).confusion() == evaluate(model, recordings, strict).confusion() != evaluation.confusion()
    assert evaluation.at(0.4).confusion()["stop", None] == 1
