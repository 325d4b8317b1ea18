"""When to report: watches one group's Viterbi paths for one person, and decides once for each performance."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.spotting.model import Group
from gesture_spotting.spotting.viterbi import Viterbi

EVIDENCE = ("support in its later half", "support at its peak", "presence of its phases", "strangeness", "constant")

SURE = 0.8  # the confidence that is reported at once; less will do after waiting
ONSET = 0.15  # the probability of its first phases that shows a gesture to be begun anew

# In ticks.
MEMORY = 64  # of state probabilities and angles, kept as evidence
BRIEF_WAIT = 3  # for a gesture in its last phase to finish; one less if it is sure
LONGEST_WAIT = 12  # for a doubtful gesture to become sure, or for a longer one that contains it
PEAK = 6
RELEASE = 6  # within which the same gesture, not begun anew, is still the same performance


@dataclass(frozen=True, eq=False)
class Candidate:
    """A gesture whose ending beats the transition model. Ticks count from when the person appeared."""

    gesture: int
    start: int
    opened: int  # when it first beat the transition model
    end: int
    evidence: Floats
    confidence: float


class Endpointer:
    def __init__(self, group: Group) -> None:
        self.group, self._network, self._viterbi = group, group.network, Viterbi(group.network)
        self._posteriors: Floats = np.zeros((0, group.network.size), np.float32)
        self._angles: Floats | None = None
        self._first = 0  # the tick of the first row of those two
        self._pending: Candidate | None = None
        self._reported: Candidate | None = None  # its `end` moves on for as long as it is held

    def push(self, log_scores: Floats, angles: Floats, min_confidence: float) -> list[tuple[int, Candidate]]:
        """Take ticks' state scores (T, S) and angles (T, D). Return each decision, with the row at which it fell."""
        log_emissions = self.group.emissions(log_scores)
        odds = np.exp(log_emissions) * (log_emissions > -self.group.score_range)
        self._first += max(len(self._posteriors) - MEMORY, 0)
        self._posteriors = np.concatenate([self._posteriors[-MEMORY:], odds / odds.sum(axis=1, keepdims=True)])
        self._angles = angles if self._angles is None else np.concatenate([self._angles[-MEMORY:], angles])
        decisions = []
        for row, log_emission in enumerate(log_emissions):
            self._viterbi.step(log_emission)
            if decision := self._decide(min_confidence):
                decisions.append((row, decision))
        return decisions

    def in_progress(self) -> tuple[Candidate, bool] | None:
        """The gesture that the person is holding or in the middle of, and whether it has been reported."""
        if self._reported and self._now - self._reported.end <= RELEASE:
            return self._reported, True
        best = int(self._viterbi.scores.argmax())
        gesture = int(self._network.gesture_of[best])
        return (self._weigh(gesture, int(self._viterbi.entries[best])), False) if gesture >= 0 else None

    @property
    def _now(self) -> int:
        return self._viterbi.tick - 1

    def _decide(self, min_confidence: float) -> Candidate | None:
        best, pending = int(self._viterbi.scores.argmax()), self._pending
        if best < self._network.fillers and pending is None:
            return None
        candidate = self._pending = self._candidate()
        if pending and (candidate is None or candidate.gesture != pending.gesture):
            is_disputed = candidate and candidate.start < pending.opened  # the same motion, under another name
            if pending.confidence >= max(min_confidence, SURE if is_disputed else 0):
                return self._report(pending)
        if candidate is None:
            return None
        waited = self._now - candidate.opened
        if self._network.gesture_of[best] != candidate.gesture and waited < LONGEST_WAIT:
            return None
        is_held = self.group.gestures[candidate.gesture].endings > 1 and best == self._network.lasts[candidate.gesture]
        if waited < BRIEF_WAIT - (candidate.confidence >= SURE) and not is_held:
            return None
        needed = min_confidence + max(SURE - min_confidence, 0) * max(1 - waited / LONGEST_WAIT, 0)
        return self._report(candidate) if candidate.confidence >= needed else None

    def _candidate(self) -> Candidate | None:
        """The gesture whose ending beats its earlier states and the transition model, unless already reported."""
        network, scores = self._network, self._viterbi.scores
        state = network.endings[scores[network.endings].argmax()]
        gesture, start = int(network.gesture_of[state]), int(self._viterbi.entries[state])
        if scores[state] <= scores[: network.fillers].max() or scores[network.states(gesture)].max() > scores[state]:
            return None
        if self._reported and self._continues(self._reported, gesture, start):
            self._reported = replace(self._reported, end=self._now)
            return None
        return self._weigh(gesture, start)

    def _continues(self, reported: Candidate, gesture: int, start: int) -> bool:
        """Whether this is the reported performance, perhaps picked up again after a flicker."""
        if reported.gesture != gesture or start - reported.end > RELEASE:
            return False
        onset = self._own_posteriors(gesture, start)[:, : -self.group.gestures[gesture].endings]
        return start <= reported.opened or bool(onset.sum(axis=1).max() < ONSET)

    def _report(self, candidate: Candidate) -> Candidate:
        self._pending, self._reported = None, replace(candidate, opened=candidate.end)
        if candidate.end == self._now:
            self._viterbi.keep_only(self._network.states(candidate.gesture))
        return candidate

    def _weigh(self, gesture: int, start: int) -> Candidate:
        """Check a performance as a whole, by each kind of EVIDENCE."""
        same = self._pending if self._pending and self._pending.gesture == gesture else None
        opened, templates = same.opened if same else self._now, self.group.gestures[gesture].templates
        strangeness = 0.0
        if same and self._now - opened >= BRIEF_WAIT:
            strangeness = same.evidence[EVIDENCE.index("strangeness")]
        elif templates and self._angles is not None:
            strangeness = templates.strangeness(self._angles[self._rows(start)])
        own = self._own_posteriors(gesture, start)
        support = own.sum(axis=1)
        later, peak = support[len(support) // 2 :].mean(), np.sort(support)[-PEAK:].mean()
        evidence = np.array([_logit(later), _logit(peak), own.max(axis=0).mean(), strangeness, 1.0])
        confidence = 0.5 + 0.5 * math.tanh(float(evidence @ self.group.gestures[gesture].calibration) / 2)
        return Candidate(gesture, start, opened, self._now, evidence, confidence)

    def _own_posteriors(self, gesture: int, start: int) -> Floats:
        return self._posteriors[self._rows(start), self._network.states(gesture)]

    def _rows(self, start: int) -> slice:
        return slice(max(start, self._now - MEMORY) - self._first, self._now + 1 - self._first)


def _logit(probability: float) -> float:
    return math.log((probability + 0.01) / (1.01 - probability))
