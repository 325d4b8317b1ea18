"""Two-level Viterbi over left-right gesture models and a transition model, in constant memory."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats


class Network:
    """The transition model, then a loop of any gesture and the transition model again.

    States are numbered with the transition model's first, then each gesture's in order. A state stays, or is
    reached from its one source: the state before it, or a null node. The paper's two copies of the transition
    model are equal, so they share their states here, and the best path is the same.
    """

    def __init__(self, transition_stay: Floats, gesture_stays: Sequence[Floats], exits: Sequence[int] = ()) -> None:
        """Take the states' self-transitions, and how many of its last states each gesture may end in (one)."""
        sizes = np.array([len(stay) for stay in gesture_stays])
        stay = np.concatenate([transition_stay, *gesture_stays])
        self.size, self.fillers = len(stay), len(transition_stay)
        self.lasts = self.fillers + np.cumsum(sizes) - 1
        self.firsts = self.lasts - sizes + 1
        self.gesture_of = np.repeat(np.arange(-1, len(sizes)), [self.fillers, *sizes])  # -1: the transition model

        self.log_stay, log_leave = np.log(stay), np.log1p(-stay)
        ends = np.arange(self.size) > np.r_[self.lasts - (np.array(exits) if len(exits) else 1), -1][self.gesture_of]
        self.log_exit = np.where(ends, log_leave, -np.inf)
        self.endings = self.fillers + np.flatnonzero(ends[self.fillers :])
        self.after_filler, self.after_any = self.size, self.size + 1  # the null nodes
        self.source = np.arange(-1, self.size - 1)
        self.source[: self.fillers], self.source[self.firsts] = self.after_any, self.after_filler
        self.log_arrive = np.roll(log_leave, 1)
        self.log_arrive[: self.fillers], self.log_arrive[self.firsts] = -np.log(self.fillers), -np.log(len(sizes))

    def states(self, gesture: int) -> slice:
        return slice(self.firsts[gesture], self.lasts[gesture] + 1)


class Viterbi:
    """The best path into each state so far: its log probability, and the tick at which it entered its model."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.tick = 0
        self._scores = np.full(network.size + 2, -np.inf)
        self._scores[network.after_any] = 0.0
        self._entries = np.zeros(network.size + 2, int)
        self.scores, self.entries = self._scores[: network.size], self._entries[: network.size]

    def step(self, log_emission: Floats) -> None:
        """Advance by one tick, given each state's log probability (S,) of what was seen."""
        network = self.network
        staying = self.scores + network.log_stay
        arriving = self._scores[network.source] + network.log_arrive
        np.copyto(self.entries, self._entries[network.source], where=arriving > staying)
        np.add(np.maximum(staying, arriving), log_emission, out=self.scores)
        self.tick += 1
        self._offer_exits()

    def keep_only(self, states: slice) -> None:
        """Drop every other path, once a decision rests on these."""
        kept = self.scores[states].copy()
        self.scores[:] = -np.inf
        self.scores[states] = kept
        self._offer_exits()

    def begin_again(self, states: slice, score: float) -> None:
        """Start a path with this score in each of these states that has no better one."""
        self.entries[states][self.scores[states] < score] = self.tick
        np.maximum(self.scores[states], score, out=self.scores[states])

    def _offer_exits(self) -> None:
        """The second level: each null node takes the best score that leaves a model feeding it."""
        # On so few numbers, argmax costs a quarter of what max does.
        leaving = self.scores + self.network.log_exit
        self._scores[-2] = leaving[leaving[: self.network.fillers].argmax()]
        self._scores[-1] = leaving[leaving.argmax()]
        self._entries[-2:] = self.tick
