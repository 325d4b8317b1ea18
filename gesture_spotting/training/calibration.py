"""Turning a candidate's evidence into the probability that it is right."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from gesture_spotting.body import Floats
from gesture_spotting.evaluation.matching import in_time
from gesture_spotting.features import RATE, Codebook
from gesture_spotting.spotting.endpoint import Endpointer
from gesture_spotting.spotting.model import Group
from gesture_spotting.training.corpus import Take
from gesture_spotting.training.knobs import K

# How the kinds of evidence weigh against each other differs little between data sets. Where the bar lies does.
_BLEND = np.array([0.46, 0.24, 3.0, 0.0])
_USUAL = np.array([1.0, -1.0])  # slope and bias
PRIOR = _USUAL[0] * _BLEND + [0, 0, 0, _USUAL[1]]

# People also make gestures that were never taught, which no recording shows. Imagined ones stand in for them.
_STRANGERS = np.linspace(-1, 4.5, 12)
_LINGER = 10  # ticks for which a take's last pose is held, so that a decision about it is not cut off


def calibrate(group: Group, codebook: Codebook, takes: Sequence[Take], strangers: float = 0.2) -> Floats:
    """Logistic weights, from the group's candidates in takes that it has not learned from."""
    patient = replace(group, calibration=np.zeros_like(PRIOR))
    found = np.array([pair for take in takes for pair in _candidates(patient, codebook, take)]).reshape(-1, 2)
    K.setdefault("found", []).append(found)
    return fit(found, strangers)


def fit(found: Floats, strangers: float) -> Floats:
    scores = np.r_[found[:, 0], _STRANGERS]
    signs = np.r_[2 * found[:, 1] - 1, -np.ones(len(_STRANGERS))]
    weights = np.r_[np.ones(len(found)), np.full(len(_STRANGERS), strangers * found[:, 1].sum() / len(_STRANGERS))]

    def surprise(line: Floats) -> float:
        misfit = weights @ np.logaddexp(0, -signs * (line[0] * scores + line[1]))
        return float(misfit + (line - _USUAL) ** 2 @ [2.0, 0.05])

    slope, bias = minimize(surprise, _USUAL, bounds=[(0.3, 3), (None, None)]).x
    return np.asarray(slope * _BLEND + [0, 0, 0, bias])


def _candidates(group: Group, codebook: Codebook, take: Take) -> Iterator[tuple[float, bool]]:
    angles = codebook.describe(np.concatenate([take.joints, take.joints[-1:].repeat(_LINGER, axis=0)]))
    scores = group.scorer.start()(angles, codebook.encode(angles))
    for _, candidate in Endpointer(group).push(scores, min_confidence=0.5):
        name, time = group.gestures[candidate.gesture].name, take.times[0] + candidate.opened / RATE
        yield float(candidate.evidence @ _BLEND), any(e.name == name and in_time(time, e.label) for e in take.examples)
