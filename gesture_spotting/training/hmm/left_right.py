"""Discrete left-right HMMs: Baum-Welch, and growing one a state at a time under the MDL criterion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from gesture_spotting.body import Floats, Ints

_FLOOR = 1e-4
_TRIAL_ROUNDS, _FULL_ROUNDS = 4, 15


@dataclass(frozen=True, eq=False)
class LeftRight:
    stay: Floats  # (N,)
    outputs: Floats  # (N, K)
    counts: Floats  # (N,) expected observations of each state
    log_likelihood: float = -np.inf


def grow(sequences: Sequence[Ints], symbols: int, max_states: int) -> LeftRight:
    """Start with one state, and split the one that gains most for as long as that shortens the description."""
    frames = sum(map(len, sequences))
    used = len(np.unique(np.concatenate(sequences)))
    penalty = 0.5 * used * np.log(frames)  # a state adds its self-transition and used - 1 outputs
    model = baum_welch(LeftRight(np.full(1, 0.5), np.full((1, symbols), 1 / symbols), np.ones(1)), sequences, 2)
    while len(model.stay) < min(max_states, *map(len, sequences)):
        trials = [baum_welch(_split(model, state), sequences, _TRIAL_ROUNDS) for state in range(len(model.stay))]
        larger = baum_welch(max(trials, key=lambda trial: trial.log_likelihood), sequences, _FULL_ROUNDS)
        if larger.log_likelihood - model.log_likelihood <= penalty:
            break
        model = larger
    return model


def baum_welch(model: LeftRight, sequences: Sequence[Ints], rounds: int) -> LeftRight:
    """Re-estimate the model, with every sequence running from its first state through its last."""
    states, symbols = model.outputs.shape
    # hmmlearn has no final state. One that alone emits an end mark, and leads back to the first, stands in for it.
    joined = np.concatenate([np.r_[sequence, symbols] for sequence in sequences])[:, None]
    stay = np.r_[model.stay, 0]
    hmm = CategoricalHMM(
        states + 1, n_features=symbols + 1, n_iter=rounds, params="te", init_params="", implementation="scaling"
    )
    hmm.startprob_ = np.eye(states + 1)[0]
    hmm.transmat_ = np.diag(stay) + np.roll(np.diag(1 - stay), 1, axis=1)
    hmm.emissionprob_ = np.pad(model.outputs, (0, 1))
    hmm.emissionprob_[-1, -1] = 1
    log_likelihood, occupancy = hmm.fit(joined).score_samples(joined)
    outputs = np.maximum(hmm.emissionprob_[:-1, :-1], _FLOOR)
    stay = np.clip(np.diag(hmm.transmat_)[:-1], 0.01, 0.99)
    return LeftRight(stay, outputs / outputs.sum(axis=1, keepdims=True), occupancy.sum(axis=0)[:-1], log_likelihood)


def _split(model: LeftRight, state: int) -> LeftRight:
    """Two copies of a state in a row, each lasting half as long."""
    order = np.insert(np.arange(len(model.stay)), state, state)
    stay = model.stay[order]
    stay[state : state + 2] = max(2 * model.stay[state] - 1, 0.2)
    return LeftRight(stay, model.outputs[order], model.counts[order])
