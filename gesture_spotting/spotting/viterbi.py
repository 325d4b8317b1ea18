"""Two-level Viterbi over left-right gesture models and a transition model, in constant memory."""

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.model.graph import StateGraph


class Viterbi:
    """The best path into each state so far: its log probability, and the tick at which it entered its model."""

    def __init__(self, graph: StateGraph) -> None:
        self.graph = graph
        self.tick = 0
        self._scores = np.full(graph.size + 2, -np.inf)
        self._scores[graph.after_any] = 0.0
        self._entries = np.zeros(graph.size + 2, int)
        self.scores, self.entries = self._scores[: graph.size], self._entries[: graph.size]

    def step(self, log_emission: Floats) -> None:
        """Advance by one tick, given each state's log probability (S,) of what was seen."""
        graph = self.graph
        staying = self.scores + graph.log_stay
        arriving = self._scores[graph.source] + graph.log_arrive
        np.copyto(self.entries, self._entries[graph.source], where=arriving > staying)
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
        leaving = self.scores + self.graph.log_exit
        self._scores[-2] = leaving[leaving[: self.graph.fillers].argmax()]
        self._scores[-1] = leaving[leaving.argmax()]
        self._entries[-2:] = self.tick
