"""When to report: watches one group's Viterbi paths for one person, and decides once for each performance."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.spotting.model import Group
from gesture_spotting.spotting.viterbi import Viterbi

MEMORY = 64  # ticks of state probabilities kept as evidence
SURE = 0.9  # confidence that needs no waiting
BRIEF_WAIT = 4  # ticks that a less sure candidate is watched
LONGEST_WAIT = 12  # ... and while a longer gesture that may contain it is ahead
RELEASE = 6  # ticks within which the same gesture, not begun anew, is still the same performance
SCORE_RANGE = 6.0  # no state scores further than this below a tick's best, so that one bad pose ends nothing
ONSET = 0.5
P = dict(own=1, stale=99, early=3, sure=0.88, wait=12, hold=1, late=6, gap=6, onset=0.5)


@dataclass(frozen=True, eq=False)
class Candidate:
    gesture: int
    start: int  # ticks since the person appeared
    end: int
    evidence: Floats
    confidence: float
    opened: int = 0  # the tick at which it first beat the transition model


def emissions(log_scores: Floats) -> Floats:
    """State scores (T, S) relative to each tick's best, and bounded."""
    return np.maximum(log_scores - log_scores.max(axis=1, keepdims=True), -SCORE_RANGE)


class Endpointer:
    def __init__(self, group: Group) -> None:
        self.group, self.network = group, group.network
        self.viterbi = Viterbi(group.network)
        self._endings = self.network.fillers + np.flatnonzero(
            np.isfinite(self.network.log_exit[self.network.fillers :])
        )
        self._past = np.zeros((MEMORY, self.network.size), np.float32)
        self._pending: Candidate | None = None
        self._reported: Candidate | None = None  # its `end` follows the performance for as long as it is held

    def check(self) -> None:
        """Raise if the calibration does not fit the evidence."""
        self._weigh(0, 0, 0)

    def push(self, log_scores: Floats, min_confidence: float) -> list[tuple[int, Candidate]]:
        """Take ticks' state scores (T, S). Return each decision, with the row at which it fell."""
        log_emissions = emissions(log_scores)
        odds = np.exp(log_emissions) * (log_emissions > -SCORE_RANGE)
        posteriors = odds / odds.sum(axis=1, keepdims=True)
        decisions = []
        for row in range(len(log_scores)):
            self._past[self.viterbi.tick % MEMORY] = posteriors[row]
            self.viterbi.step(log_emissions[row])
            if decision := self._decide(min_confidence):
                decisions.append((row, decision))
        return decisions

    def in_progress(self) -> tuple[Candidate, bool] | None:
        """The gesture that the person is holding or in the middle of, and whether it has been reported."""
        now, best = self.viterbi.tick - 1, int(self.viterbi.scores.argmax())
        if self._reported and now - self._reported.end <= RELEASE:
            return self._reported, True
        gesture = int(self.network.gesture_of[best])
        return (self._weigh(gesture, int(self.viterbi.entries[best]), now), False) if gesture >= 0 else None

    def _decide(self, min_confidence: float) -> Candidate | None:
        now, pending = self.viterbi.tick - 1, self._pending
        best = int(self.viterbi.scores.argmax())
        if best < self.network.fillers and pending is None:
            return None
        candidate = self._candidate(now)
        if pending and (candidate is None or candidate.gesture != pending.gesture):
            self._pending = None
            unopposed = self.network.gesture_of[best] != pending.gesture or candidate is None and P["own"]
            if unopposed and now - pending.opened <= P["stale"] and pending.confidence >= min_confidence:
                return self._report(pending, now)
        elif pending and candidate:
            candidate = replace(candidate, opened=pending.opened)
        if candidate is None:
            return None
        self._pending = candidate
        if self.network.gesture_of[best] != candidate.gesture and now - candidate.opened < LONGEST_WAIT:
            return None
        waited = now - candidate.opened
        if best != self.network.lasts[candidate.gesture] and waited < P["early"]:
            return None
        needed = min_confidence + max(P["sure"] - min_confidence, 0) * max(1 - waited / P["wait"], 0)
        return self._report(candidate, now) if candidate.confidence >= needed else None

    def _candidate(self, now: int) -> Candidate | None:
        """The gesture whose ending beats the transition model, unless that performance has been reported."""
        scores = self.viterbi.scores
        state = self._endings[scores[self._endings].argmax()]
        if scores[state] <= scores[: self.network.fillers].max():
            return None
        gesture, start, last = int(self.network.gesture_of[state]), int(self.viterbi.entries[state]), self._reported
        if scores[state] < scores[self.network.firsts[gesture] : state + 1].max():
            return None
        if last and last.gesture == gesture and start - last.end <= P["gap"]:
            if (
                start <= last.opened
                or self._recent(start, now)[:, self.network.firsts[gesture] : self.network.lasts[gesture] - 1]
                .sum(1)
                .max()
                < P["onset"]
            ):
                self._reported = replace(last, end=now)
                return None
        return self._weigh(gesture, start, now)

    def _report(self, candidate: Candidate, now: int) -> Candidate:
        self._pending, self._reported = None, replace(candidate, opened=candidate.end)
        if candidate.end == now:
            self.viterbi.keep_only(
                slice(self.network.firsts[candidate.gesture], self.network.lasts[candidate.gesture] + 1)
            )
        return candidate

    def _recent(self, start: int, now: int) -> Floats:
        return self._past[np.arange(max(start, now + 1 - MEMORY), now + 1) % MEMORY]

    def _weigh(self, gesture: int, start: int, now: int) -> Candidate:
        """Check a candidate as a whole: how likely the gesture was throughout and of late, and its weakest phase."""
        own = self._recent(start, now)[:, self.network.firsts[gesture] : self.network.lasts[gesture] + 1]
        support = own.sum(axis=1)
        phases = own.max(axis=0)[: own.shape[1] - 1 + P["hold"]]
        evidence = np.array([_logit(support.mean()), _logit(support[-P["late"] :].mean()), phases.mean(), 1.0])
        confidence = 0.5 + 0.5 * math.tanh(float(evidence @ self.group.calibration) / 2)
        return Candidate(gesture, start, now, evidence, confidence, now)


def _logit(probability: float) -> float:
    return math.log((probability + 0.01) / (1.01 - probability))
