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
_BLEND = np.array([0.33, 0.27, 3.4, -1.9])
_USUAL_SLOPE, _USUAL_BAR = 1.5, 1.4
PRIOR = _USUAL_SLOPE * np.r_[_BLEND, -_USUAL_BAR]

# People also make gestures that were never taught, which no recording shows. Imagined ones stand in for them,
# scoring this far below the median true one.
_STRANGERS = np.linspace(-3.5, -0.7, 8)
_LINGER = 10  # ticks for which a take's last pose is held, so that a decision about it is not cut off


def calibrate(group: Group, codebook: Codebook, takes: Sequence[Take], strangers: float = 0.4) -> Floats:
    """Logistic weights for each gesture, from the group's candidates in takes that it has not learned from.

    `strangers` is how many imagined unknown gestures there are for each true one.
    """
    # With no weights nothing is sure, so each candidate is watched for as long as any would be.
    patient = with_calibration(group, np.zeros((len(group.gestures), len(PRIOR))))
    found = np.array([row for take in takes for row in _candidates(patient, codebook, take)]).reshape(-1, 3)
    scores, owners, is_right = found[:, 0], found[:, 1].astype(int), found[:, 2] > 0
    if not is_right.any():
        return np.tile(PRIOR, (len(group.gestures), 1))
    imagined = np.median(scores[is_right]) + _STRANGERS

    def surprise(parameters: Floats) -> float:
        slope, bar, offsets = parameters[0], parameters[1], parameters[2:]
        real = np.logaddexp(0, np.where(is_right, -1, 1) * (slope * (scores - bar) + offsets[owners])).sum()
        unknown = strangers * is_right.sum() * np.logaddexp(0, slope * (imagined - bar)).mean()
        return float(
            real + unknown + 4 * (slope - _USUAL_SLOPE) ** 2 + 0.1 * (bar - _USUAL_BAR) ** 2 + offsets @ offsets
        )

    guess = np.r_[_USUAL_SLOPE, _USUAL_BAR, np.zeros(len(group.gestures))]
    slope, bar, *offsets = minimize(surprise, guess, bounds=[(0.3, 3), *[(None, None)] * (len(guess) - 1)]).x
    return np.array([[*(slope * _BLEND), offset - slope * bar] for offset in offsets])


def with_calibration(group: Group, weights: Floats) -> Group:
    return replace(
        group, gestures=tuple(replace(g, calibration=w) for g, w in zip(group.gestures, weights, strict=True))
    )


def _candidates(group: Group, codebook: Codebook, take: Take) -> Iterator[tuple[float, int, bool]]:
    """Each one's blended evidence, its gesture, and whether it is right."""
    angles = codebook.describe(np.concatenate([take.joints, take.joints[-1:].repeat(_LINGER, axis=0)]))
    scores = group.scorer.start()(angles, codebook.encode(angles))
    for _, candidate in Endpointer(group).push(scores, angles, min_confidence=0.5):
        name, time = group.gestures[candidate.gesture].name, take.times[0] + (candidate.opened + BRIEF_WAIT) / RATE
        is_right = any(example.name == name and in_time(time, example.label) for example in take.examples)
        yield float(candidate.evidence[:-1] @ _BLEND), candidate.gesture, is_right
