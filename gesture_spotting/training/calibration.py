"""Turning a candidate's evidence into the probability that it is right: one logistic fit, on people left out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from gesture_spotting.body import Bools, Floats, Ints
from gesture_spotting.evaluation.matching import in_time
from gesture_spotting.features import RATE, Codebook
from gesture_spotting.model.model import Group
from gesture_spotting.spotting.endpoint import BRIEF_WAIT, Endpointer
from gesture_spotting.training.examples.corpus import PoseSequence
from gesture_spotting.training.settings import DEFAULTS, CalibrationSettings

# How the kinds of evidence weigh against each other differs little between data sets. Where the threshold lies does.
_BLEND = np.array([0.33, 0.27, 3.4, -2.3])
_USUAL_SCORE = 3.3  # of a right candidate
_PADDING = 10  # ticks for which a sequence's last pose is held, so that a decision about it is not cut off


def _weights(slope: float, threshold: float) -> Floats:
    return np.asarray(slope * np.r_[_BLEND, -threshold])


PRIOR = _weights(DEFAULTS.calibration.slope, _USUAL_SCORE - DEFAULTS.calibration.margin)


def calibrate(
    group: Group, codebook: Codebook, sequences: Sequence[PoseSequence], settings: CalibrationSettings
) -> Floats:
    """Logistic weights for EVIDENCE, from the group's candidates in sequences that it has not learned from.

    The fit is to the candidates that were right, those that were wrong, and a prior, which decides if there are few.
    People also make gestures that no recording shows, so the prior holds wrong candidates that score a little lower.
    """
    evidence, _, is_right = _candidates(group, codebook, sequences)
    scores = evidence @ _BLEND
    typical = float(np.median(scores[is_right])) if is_right.any() else _USUAL_SCORE
    unknown = typical - np.linspace(*settings.unknown_margins, 8)
    counts = np.r_[np.ones(len(scores)), np.full(len(unknown), settings.unknown_share * is_right.sum() / len(unknown))]
    scores, is_right = np.r_[scores, unknown], np.r_[is_right, np.zeros(len(unknown), bool)]
    prior = np.array([np.log(settings.slope), typical - settings.margin])

    def loss(line: Floats) -> float:
        log_odds = np.exp(line[0]) * (scores - line[1])
        return float(counts @ _log_loss(log_odds, is_right) + settings.prior_precision * ((line - prior) ** 2).sum())

    log_slope, threshold = minimize(loss, prior).x
    return _weights(np.exp(log_slope), threshold)


def calibrated_by_gesture(group: Group, codebook: Codebook, sequences: Sequence[PoseSequence]) -> Group:
    """For the paper's discrete outputs, where a gesture's evidence depends on how many others share its codewords.

    They fit their examples too loosely to flatter them much, so these may be the sequences that they were learned from.
    """
    evidence, owners, is_right = _candidates(group, codebook, sequences)
    # No evidence at all is wrong and the strongest is right, for each gesture, however few candidates it had.
    size = len(group.gestures)
    extremes = np.tile([[-4.6, -4.6, 0, 0], [4.6, 4.6, 1, 0]], (size, 1))
    table = np.c_[np.r_[evidence, extremes], np.eye(size)[np.r_[owners, np.arange(size).repeat(2)]]]
    is_right = np.r_[is_right, np.tile([False, True], size)]

    def loss(weights: Floats) -> float:
        return float(_log_loss(table @ weights[1:] + weights[0], is_right).sum() + weights[1:] @ weights[1:] / 6)

    (intercept,), shared, biases = np.split(minimize(loss, np.zeros(1 + table.shape[1])).x, [1, 1 + len(_BLEND)])
    own = (np.r_[shared, intercept + bias] for bias in biases)
    return replace(group, gestures=tuple(replace(g, calibration=w) for g, w in zip(group.gestures, own, strict=True)))


def with_calibration(group: Group, weights: Floats) -> Group:
    return replace(group, gestures=tuple(replace(gesture, calibration=weights) for gesture in group.gestures))


def _log_loss(log_odds: Floats, is_right: Bools) -> Floats:
    return np.asarray(np.logaddexp(0, np.where(is_right, -log_odds, log_odds)))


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
