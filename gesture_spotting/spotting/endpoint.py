"""When to report: watches one group's Viterbi paths for one person, and decides once for each performance."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.model.model import EVIDENCE, Group
from gesture_spotting.spotting.events import Reason
from gesture_spotting.spotting.viterbi import Viterbi

SURE = 0.8  # the confidence that is reported at once; less will do after waiting
ONSET = 0.15  # the probability of its first phases that shows a gesture to be begun anew
WORTH_EXPLAINING = 0.05  # the confidence below which a candidate is dropped without a reason

# In log odds.
NEARLY = 1.4  # by which an ending may fall short, and still be weighed if the person moves on
REPEAT_COST = 2.0  # of going from a reported gesture's ending straight back into its first half

# In ticks.
MEMORY = 64  # of state scores and angles, kept as evidence
BRIEF_WAIT = 3  # for a gesture in its last phase to finish; one less if it is sure
LONGEST_WAIT = 12  # for a doubtful gesture to become sure, or for a longer one that contains it
PEAK = 6
RELEASE = 6  # within which the same gesture, not begun anew, is still the same performance


@dataclass(frozen=True, eq=False)
class Candidate:
    """A gesture whose ending beats the transition model, or nearly. Ticks count from when the person appeared."""

    gesture: int
    start: int
    is_shown: bool  # its ending has beaten the transition model and its earlier states outright
    opened: int  # when it first did; until then, now
    end: int
    evidence: Floats
    confidence: float
    rejected: Reason | None = None


class Endpointer:
    """`extend` it with the scores of some ticks, and then `step` through each of them."""

    def __init__(self, group: Group) -> None:
        self.group, self._graph, self._viterbi = group, group.graph, Viterbi(group.graph)
        self.reported: Candidate | None = None  # the last; its `end` moves on for as long as it is held
        self._emissions: Floats = np.zeros((0, len(group.owners)), np.float32)
        compared = max((g.templates.columns.max() + 1 for g in group.gestures if g.templates), default=0)
        self._angles: Floats = np.zeros((0, compared), np.float32)
        self._first = 0  # the tick of the first row of those two
        self._pending: Candidate | None = None
        self._unreported: Candidate | None = None  # the best since the transition model last led

    @property
    def now(self) -> int:
        """The newest tick."""
        return self._viterbi.tick - 1

    @property
    def held(self) -> Candidate | None:
        """The reported gesture, for as long as the person goes on with it."""
        return self.reported if self.reported and self.now - self.reported.end <= RELEASE else None

    def leading(self) -> Candidate | None:
        """The gesture that the best path is in the middle of."""
        best = int(self._viterbi.scores.argmax())
        gesture = int(self._graph.gesture_of[best])
        return self._weigh(gesture, int(self._viterbi.entries[best]), is_shown=False) if gesture >= 0 else None

    def extend(self, log_scores: Floats, angles: Floats) -> None:
        """Take the next ticks' state scores (T, S) and angles (T, D)."""
        self._first += max(len(self._emissions) - MEMORY, 0)
        self._emissions = np.concatenate([self._emissions[-MEMORY:], self.group.emissions(log_scores)])
        self._angles = np.concatenate([self._angles[-MEMORY:], angles[:, : self._angles.shape[1]]])

    def step(self, min_confidence: float, *, is_known: bool = True) -> Candidate | None:
        """Decode the next tick, and return what it decides. One that is not known favours no state."""
        emission = self._emissions[self.now + 1 - self._first]
        self._viterbi.step(emission.take(self.group.outputs) * is_known)
        if not is_known:
            self.reported = replace(held, end=self.now) if (held := self.held) else self.reported
            return None
        best = int(self._viterbi.scores.argmax())
        if best < self._graph.fillers and self._pending is None:
            return self._rejection(min_confidence)
        return self._decide(best, min_confidence)

    def decode(self, log_scores: Floats, angles: Floats, min_confidence: float) -> list[tuple[int, Candidate]]:
        """Each gesture reported in these ticks, with the row at which it was."""
        self.extend(log_scores, angles)
        decisions = ((row, self.step(min_confidence)) for row in range(len(log_scores)))
        return [(row, candidate) for row, candidate in decisions if candidate and not candidate.rejected]

    def _decide(self, best: int, min_confidence: float) -> Candidate | None:
        pending, candidate = self._pending, None
        if ending := self._best_ending():
            state, gesture, start, shortfall = ending
            if self.reported and self._continues(self.reported, gesture, start):
                self._prolong(self.reported, state)
            else:
                candidate = self._weigh(gesture, start, is_shown=shortfall <= 0)
        self._pending = candidate
        if pending and (candidate is None or candidate.gesture != pending.gesture):
            is_disputed = candidate and candidate.start < pending.opened  # the same motion, under another name
            if pending.confidence >= max(min_confidence, SURE if is_disputed else 0):
                return self._report(pending)
        if candidate and self._is_due(candidate, best, min_confidence):
            return self._report(candidate)
        self._note_unreported(candidate, best)
        return None

    def _is_due(self, candidate: Candidate, best: int, min_confidence: float) -> bool:
        """Whether to report a gesture while the person is still in its ending. `best` is the leading state."""
        gesture, waited = self.group.gestures[candidate.gesture], self.now - candidate.opened
        if not candidate.is_shown or self.now + 1 - candidate.start < gesture.usual_ticks / 2:
            return False
        if self._graph.gesture_of[best] != candidate.gesture and waited < LONGEST_WAIT:
            return False
        is_held = gesture.can_be_held and best == self._graph.lasts[candidate.gesture]
        if waited < BRIEF_WAIT - (candidate.confidence >= SURE) and not is_held:
            return False
        needed = min_confidence + max(SURE - min_confidence, 0) * max(1 - waited / LONGEST_WAIT, 0)
        return candidate.confidence >= needed

    def _best_ending(self) -> tuple[int, int, int, float] | None:
        """Its state, gesture and start, and the log odds by which it trails; None unless it nearly leads."""
        graph, scores = self._graph, self._viterbi.scores
        state = int(graph.endings[scores[graph.endings].argmax()])
        gesture = int(graph.gesture_of[state])
        shortfall = max(*scores[: graph.fillers].tolist(), *scores[graph.states(gesture)].tolist()) - scores[state]
        return (state, gesture, int(self._viterbi.entries[state]), float(shortfall)) if shortfall <= NEARLY else None

    def _prolong(self, reported: Candidate, state: int) -> None:
        self.reported, self._unreported = replace(reported, end=self.now), None
        gesture = self.group.gestures[reported.gesture]
        # A repeat may leave out the first phases. But a walk seems to begin again whenever the arms do something.
        if gesture.can_be_held and gesture.is_command and not gesture.dwell:
            states = self._graph.states(reported.gesture)
            first_half = slice(states.start, (states.start + states.stop + 1) // 2)
            self._viterbi.begin_again(first_half, self._viterbi.scores[state] - REPEAT_COST)

    def _continues(self, reported: Candidate, gesture: int, start: int) -> bool:
        """Whether this is the reported performance, perhaps picked up again after a flicker."""
        if reported.gesture != gesture or start - reported.end > RELEASE:
            return False
        # Nobody lowers an arm and signals anew this quickly, but a pose network may lose it for a moment.
        if start <= reported.opened or self.group.gestures[gesture].dwell:
            return True
        onset = self._own_posteriors(gesture, start)[:, : -self.group.gestures[gesture].endings]
        return bool(onset.sum(axis=1).max() < ONSET)

    def _report(self, candidate: Candidate) -> Candidate:
        self._pending, self._unreported, self.reported = None, None, replace(candidate, opened=candidate.end)
        if candidate.end == self.now:
            self._viterbi.keep_only(self._graph.states(candidate.gesture))
        return candidate

    def _note_unreported(self, candidate: Candidate | None, best: int) -> None:
        if candidate is None and self.group.is_dwelling[best] and not self.held and (leading := self.leading()):
            candidate = replace(leading, rejected=Reason.BRIEF)
        ranked = (each for each in (self._unreported, candidate) if each)
        self._unreported = max(ranked, key=lambda each: (not each.rejected, each.confidence), default=None)

    def _rejection(self, min_confidence: float) -> Candidate | None:
        candidate, self._unreported = self._unreported, None
        if candidate is None or candidate.confidence < WORTH_EXPLAINING:
            return None
        is_brief = candidate.rejected or candidate.confidence >= min_confidence
        return replace(candidate, rejected=Reason.BRIEF if is_brief else Reason.CONFIDENCE)

    def _weigh(self, gesture: int, start: int, *, is_shown: bool) -> Candidate:
        """Check a performance as a whole, by each kind of EVIDENCE."""
        same = self._pending if self._pending and self._pending.gesture == gesture and self._pending.is_shown else None
        opened, templates = same.opened if same else self.now, self.group.gestures[gesture].templates
        distance = 0.0
        if same and self.now - opened >= BRIEF_WAIT:
            distance = same.evidence[EVIDENCE.index("template distance")]
        elif templates:
            distance = templates.log_distance(self._angles[self._rows(start)])
        own = self._own_posteriors(gesture, start)
        support = own.sum(axis=1)
        later, presence = support[len(support) // 2 :], own.max(axis=0).mean()
        if dwell := self.group.gestures[gesture].dwell:
            # The way into its pose says little of such a gesture, and may not have been seen.
            later, presence = support[-dwell:], own[-BRIEF_WAIT:, -1].max()
        peak = np.sort(support)[-PEAK:].mean()
        evidence = np.array([_logit(float(later.mean())), _logit(float(peak)), presence, distance, 1.0])
        confidence = 0.5 + 0.5 * math.tanh(float(evidence @ self.group.gestures[gesture].calibration) / 2)
        return Candidate(gesture, start, is_shown or bool(same), opened, self.now, evidence, confidence)

    def _own_posteriors(self, gesture: int, start: int) -> Floats:
        return np.asarray(self.group.posteriors(self._emissions[self._rows(start)])[:, self.group.owners == gesture])

    def _rows(self, start: int) -> slice:
        return slice(max(start, self.now - MEMORY) - self._first, self.now + 1 - self._first)


def _logit(probability: float) -> float:
    return math.log((probability + 0.01) / (1.01 - probability))
