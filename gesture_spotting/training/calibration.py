"""Turning a candidate's evidence into the probability that it is right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from gesture_spotting.body import Bools, Floats, Ints
from gesture_spotting.evaluation.matching import in_time
from gesture_spotting.features import RATE, Codebook
from gesture_spotting.model.model import Group
from gesture_spotting.spotting.endpoint import BRIEF_WAIT, Endpointer
from gesture_spotting.training.examples.corpus import PoseSequence

# How the kinds of evidence weigh against each other differs little between data sets. Where the bar lies does.
_BLEND = np.array([0.33, 0.27, 3.4, -2.3])
_USUAL_SLOPE, _USUAL_BAR, _EASY_SCORE = 1.5, 1.3, 2.7
_PRIOR_PRECISION = np.array([10, 4])
PRIOR = _USUAL_SLOPE * np.r_[_BLEND, -_USUAL_BAR]

# People also make gestures that were never taught, which no recording shows. Imagined ones stand in for them,
# scoring this far below the median true one.
_UNKNOWN_OFFSETS = np.linspace(-3.5, -0.7, 8)
_PADDING = 10  # ticks for which a sequence's last pose is held, so that a decision about it is not cut off


def calibrate(group: Group, codebook: Codebook, sequences: Sequence[PoseSequence], *, open_set_weight: float) -> Floats:
    """Logistic weights, from the group's candidates in sequences that it has not learned from.

    `open_set_weight`, from 0 to 1, is how much to allow for unknown gestures that those sequences do not show.
    """
    evidence, _, is_right = _candidates(group, codebook, sequences)
    scores = evidence @ _BLEND
    typical = np.median(scores[is_right]) if is_right.any() else _USUAL_BAR
    # With few examples the answer stays near this: the usual bar, or a higher one if true gestures clear it easily.
    usual = np.array([_USUAL_SLOPE, _USUAL_BAR + open_set_weight * max(typical - _EASY_SCORE, 0)])

    def loss(line: Floats) -> float:
        slope, bar = line
        real = np.logaddexp(0, np.where(is_right, -1, 1) * slope * (scores - bar)).sum()
        unknown = (
            0.3
            * open_set_weight**2
            * is_right.sum()
            * np.logaddexp(0, slope * (typical + _UNKNOWN_OFFSETS - bar)).mean()
        )
        return float(real + unknown + _PRIOR_PRECISION @ (line - usual) ** 2)

    slope, bar = minimize(loss, usual, bounds=[(0.3, 3), (None, None)]).x
    return np.asarray(slope * np.r_[_BLEND, -bar])


def calibrated_by_gesture(group: Group, codebook: Codebook, sequences: Sequence[PoseSequence]) -> Group:
    """For discrete outputs, where a gesture's evidence depends on how many others share its codewords.

    They fit their examples too loosely to flatter them much, so these may be the sequences that they were learned from.
    """
    evidence, owners, is_right = _candidates(group, codebook, sequences)
    # No evidence at all is wrong and the strongest is right, for each gesture, however few candidates it had.
    size = len(group.gestures)
    extremes = np.tile([[-4.6, -4.6, 0, 0], [4.6, 4.6, 1, 0]], (size, 1))
    table = np.c_[np.r_[evidence, extremes], np.eye(size)[np.r_[owners, np.arange(size).repeat(2)]]]
    fit = LogisticRegression(C=3, max_iter=500).fit(table, np.r_[is_right, np.tile([False, True], size)])
    shared, biases = fit.coef_[0, : len(_BLEND)], fit.coef_[0, len(_BLEND) :] + fit.intercept_
    gestures = (replace(g, calibration=np.r_[shared, bias]) for g, bias in zip(group.gestures, biases, strict=True))
    return replace(group, gestures=tuple(gestures))


def with_calibration(group: Group, weights: Floats) -> Group:
    return replace(group, gestures=tuple(replace(gesture, calibration=weights) for gesture in group.gestures))


def _candidates(group: Group, codebook: Codebook, sequences: Sequence[PoseSequence]) -> tuple[Floats, Ints, Bools]:
    """Each one's evidence, its gesture, and whether it is right."""
    # With no weights nothing is sure, so each candidate is watched for as long as any would be.
    patient, evidence, owners, is_right = with_calibration(group, np.zeros_like(PRIOR)), [], [], []
    for sequence in sequences:
        angles = codebook.describe(np.concatenate([sequence.joints, sequence.joints[-1:].repeat(_PADDING, axis=0)]))
        scores = group.scorer.start()(angles, codebook.encode(angles))
        for _, found in Endpointer(patient).decode(scores, angles, min_confidence=0.5):
            name, time = group.gestures[found.gesture].name, sequence.times[0] + (found.opened + BRIEF_WAIT) / RATE
            evidence.append(found.evidence[:-1])
            owners.append(found.gesture)
            is_right.append(any(example.name == name and in_time(time, example.label) for example in sequence.examples))
    return np.reshape(evidence, (-1, len(_BLEND))), np.array(owners, int), np.array(is_right, bool)
