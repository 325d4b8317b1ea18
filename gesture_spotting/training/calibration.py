"""Turning a candidate's evidence into the probability that it is right."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from gesture_spotting.body import Floats
from gesture_spotting.evaluation.matching import in_time
from gesture_spotting.features import RATE, Codebook
from gesture_spotting.spotting.endpoint import BRIEF_WAIT, Endpointer
from gesture_spotting.spotting.model import Group
from gesture_spotting.training.corpus import Take

# How the kinds of evidence weigh against each other differs little between data sets. Where the bar lies does.
_BLEND = np.array([0.33, 0.27, 3.4, -2.3])
_USUAL_SLOPE, _USUAL_BAR, _EASILY = 1.5, 1.3, 2.7
_STIFFNESS = np.array([10, 4])
PRIOR = _USUAL_SLOPE * np.r_[_BLEND, -_USUAL_BAR]

# People also make gestures that were never taught, which no recording shows. Imagined ones stand in for them,
# scoring this far below the median true one.
_STRANGERS = np.linspace(-3.5, -0.7, 8)
_LINGER = 10  # ticks for which a take's last pose is held, so that a decision about it is not cut off


def calibrate(
    group: Group, codebook: Codebook, takes: Sequence[Take], *, wariness: float, usual_bar: float = _USUAL_BAR
) -> Floats:
    """Logistic weights, from the group's candidates in takes that it has not learned from.

    `wariness`, from 0 to 1, is how much to allow for unknown gestures that those takes do not show.
    """
    # With no weights nothing is sure, so each candidate is watched for as long as any would be.
    patient = with_calibration(group, np.zeros_like(PRIOR))
    found = np.array([pair for take in takes for pair in _candidates(patient, codebook, take)]).reshape(-1, 2)
    scores, is_right = found[:, 0], found[:, 1] > 0
    typical = np.median(scores[is_right]) if is_right.any() else usual_bar
    # With few examples the answer stays near this: the usual bar, or a higher one if true gestures clear it easily.
    usual = np.array([_USUAL_SLOPE, usual_bar + wariness * max(typical - _EASILY, 0)])

    def surprise(line: Floats) -> float:
        slope, bar = line
        real = np.logaddexp(0, np.where(is_right, -1, 1) * slope * (scores - bar)).sum()
        unknown = 0.3 * wariness**2 * is_right.sum() * np.logaddexp(0, slope * (typical + _STRANGERS - bar)).mean()
        return float(real + unknown + _STIFFNESS @ (line - usual) ** 2)

    slope, bar = minimize(surprise, usual, bounds=[(0.3, 3), (None, None)]).x
    return np.asarray(slope * np.r_[_BLEND, -bar])


def with_calibration(group: Group, weights: Floats) -> Group:
    return replace(group, gestures=tuple(replace(gesture, calibration=weights) for gesture in group.gestures))


def _candidates(group: Group, codebook: Codebook, take: Take) -> Iterator[tuple[float, bool]]:
    """Each one's blended evidence, and whether it is right."""
    angles = codebook.describe(np.concatenate([take.joints, take.joints[-1:].repeat(_LINGER, axis=0)]))
    scores = group.scorer.start()(angles, codebook.encode(angles))
    for _, candidate in Endpointer(group).push(scores, angles, min_confidence=0.5):
        name, time = group.gestures[candidate.gesture].name, take.times[0] + (candidate.opened + BRIEF_WAIT) / RATE
        is_right = any(example.name == name and in_time(time, example.label) for example in take.examples)
        yield float(candidate.evidence[:-1] @ _BLEND), is_right
