import numpy as np
import pytest
from hmmlearn.base import BaseHMM
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.model.graph import StateGraph
from gesture_spotting.spotting.viterbi import Viterbi

SCALE = 4  # the null nodes offer more than one in total, and hmmlearn wants rows that sum to one


class Given(BaseHMM):
    def _compute_log_likelihood(self, log_emission):
        return log_emission


def flattened(transition_stay, gesture_stays):
    """The paper's graph written out: a transition model, the gestures, and a second transition model."""
    stay = np.concatenate([transition_stay, *gesture_stays, transition_stay])
    fillers, sizes = len(transition_stay), [len(s) for s in gesture_stays]
    first_copy, second_copy = np.arange(fillers), np.arange(len(stay) - fillers, len(stay))
    lasts = fillers + np.cumsum(sizes) - 1
    firsts = lasts - sizes + 1
    moves = np.zeros((len(stay), len(stay)))
    for copy in (first_copy, second_copy):
        moves[np.ix_(copy, copy)] = (1 - stay[copy, None]) / fillers
        moves[np.ix_(copy, firsts)] = (1 - stay[copy, None]) / len(sizes)
    for first, last in zip(firsts, lasts, strict=True):
        for state in range(first, last):
            moves[state, state + 1] = 1 - stay[state]
        moves[last, second_copy] = (1 - stay[last]) / fillers
    start = np.isin(np.arange(len(stay)), first_copy) / fillers
    return start, np.maximum(moves, np.diag(stay)), np.r_[np.arange(len(stay) - fillers), first_copy]


def oracle(start, moves, log_emission):
    hmm = Given(len(start) + 1)
    hmm.startprob_ = np.r_[start, 0]
    hmm.transmat_ = np.pad(moves / SCALE, (0, 1))
    hmm.transmat_[:, -1] = 1 - hmm.transmat_.sum(axis=1)
    score, path = hmm.decode(np.pad(log_emission, ((0, 0), (0, 1)), constant_values=-1e9))
    return score + (len(log_emission) - 1) * np.log(SCALE), path


@given(st.integers(0, 10**6), st.integers(1, 4), st.lists(st.integers(1, 4), min_size=1, max_size=4))
def test_best_path_and_score_equal_hmmlearns_on_the_flattened_network(seed, fillers, sizes):
    rng = np.random.default_rng(seed)
    transition_stay, gesture_stays = rng.uniform(0.05, 0.95, fillers), [rng.uniform(0.05, 0.95, n) for n in sizes]
    graph = StateGraph(transition_stay, gesture_stays)
    start, moves, ours = flattened(transition_stay, gesture_stays)
    log_emission = 3 * rng.normal(size=(30, graph.size))

    viterbi, lattice = Viterbi(graph), []
    for tick, row in enumerate(log_emission):
        viterbi.step(row)
        lattice.append(viterbi.scores.copy())
        score, path = oracle(start, moves, log_emission[: tick + 1, ours])
        best, owners = viterbi.scores.argmax(), graph.gesture_of[ours[path]]
        assert (best, viterbi.scores[best]) == (ours[path[-1]], pytest.approx(score))
        if owners[-1] >= 0:
            assert viterbi.entries[best] == np.flatnonzero(owners != owners[-1])[-1] + 1

    traced = [best]
    for scores in lattice[-2::-1]:
        into = np.zeros(graph.size)
        np.maximum.at(into, ours, moves[:, ours == traced[-1]].max(axis=1))
        traced.append((np.exp(scores - scores.max()) * into).argmax())
    assert traced[::-1] == list(ours[path])


def test_a_small_lattice_worked_by_hand():
    viterbi = Viterbi(StateGraph(np.array([0.8]), [np.array([0.5, 0.6])]))
    for row in ([0.9, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.2, 0.7]):
        viterbi.step(np.log(row))
    filler, first = 0.9 * 0.8 * 0.1, 0.9 * 0.2 * 0.8
    assert np.exp(viterbi.scores) == pytest.approx([filler * 0.8 * 0.1, first * 0.5 * 0.2, first * 0.5 * 0.7])
    assert list(viterbi.entries[1:]) == [1, 1]


def test_after_a_decision_only_its_paths_go_on():
    graph = StateGraph(np.array([0.5]), [np.array([0.5]), np.array([0.5])])
    viterbi = Viterbi(graph)
    for _ in range(2):
        viterbi.step(np.zeros(3))
    viterbi.keep_only(graph.states(1))
    viterbi.step(np.zeros(3))
    assert np.isfinite(viterbi.scores).tolist() == [True, False, True]
