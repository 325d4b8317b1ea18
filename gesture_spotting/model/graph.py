"""The states of a group's HMMs, and the moves between them."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats


class StateGraph:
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
        """The states of the gesture with this index."""
        return slice(self.firsts[gesture], self.lasts[gesture] + 1)
