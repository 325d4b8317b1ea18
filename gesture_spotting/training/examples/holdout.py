"""Setting some examples aside, to see how a model does on what it has not learned from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gesture_spotting.body import BONES
from gesture_spotting.training.examples.corpus import PoseSequence

_SHARE = 0.27
_ENOUGH = 60  # examples of a gesture


def hold_out(sequences: Sequence[PoseSequence]) -> tuple[list[PoseSequence], list[PoseSequence]]:
    """Sequences to learn from, and sequences with about a quarter of each gesture's examples, if it has three or more.

    Nothing says who is in a recording, so those set aside are alike in build and tend to be the same people.
    """
    totals = Counter(example.name for sequence in sequences for example in sequence.examples)
    quota = Counter({name: min(round(_SHARE * n), _ENOUGH) if n >= 3 else 0 for name, n in totals.items()})
    quota[""] = min(int(_SHARE * sum(not sequence.examples for sequence in sequences)), _ENOUGH)
    pieces = [
        p
        for sequence in sequences
        for p in ([sequence] if _names(sequence) <= quota or not sequence.examples else _split(sequence))
    ]
    kept, held = [], []
    for piece in sorted(pieces, key=_build):
        if _names(piece) <= quota:
            quota -= _names(piece)
            held.append(piece)
        else:
            kept.append(piece)
    return kept, held


def _names(sequence: PoseSequence) -> Counter[str]:
    return Counter([example.name for example in sequence.examples] or [""])


def _build(sequence: PoseSequence) -> float:
    first, second = np.transpose(BONES[:8])
    lengths = np.linalg.norm(sequence.joints[::5, first] - sequence.joints[::5, second], axis=2)
    return float(np.median(np.nan_to_num(lengths, nan=0.3), axis=0).sum())


def _split(sequence: PoseSequence) -> Iterator[PoseSequence]:
    """One sequence for each example."""
    examples = sorted(sequence.examples, key=lambda example: example.start)
    cuts = [0, *(min((a.end + b.start) // 2, b.start) for a, b in pairwise(examples)), len(sequence.times)]
    for example, (first, last) in zip(examples, pairwise(cuts), strict=True):
        last = max(last, example.due)
        piece = PoseSequence(sequence.source, sequence.times[first:last], sequence.joints[first:last])
        start, due, end, release = (
            min(tick, last) - first for tick in (example.start, example.due, example.end, example.release + 1)
        )
        piece.examples.append(replace(example, sequence=piece, start=start, due=due, end=end, release=release - 1))
        yield piece
