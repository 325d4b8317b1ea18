"""Setting whole people or files aside, to see how a model does on those that it has not learned from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gesture_spotting.body import BONES
from gesture_spotting.training.examples.corpus import PoseSequence

_SHARE = 0.27


def hold_out(sequences: Sequence[PoseSequence]) -> tuple[list[PoseSequence], list[PoseSequence]]:
    """Sequences to learn from, and others with about a quarter of each gesture's examples, if it has three or more.

    A person's folder is set aside whole where that fits, or else a file, or else single examples. Files are taken in
    order of the body's size, so that those set aside tend to be of the same people.
    """
    quota = Counter({name: round(_SHARE * n) if n >= 3 else 0 for name, n in _counts(sequences).items()})
    people: dict[str, list[PoseSequence]] = {}
    for sequence in sequences:
        people.setdefault(sequence.folder, []).append(sequence)
    units = [unit for own in people.values() for unit in _units(own, quota)]
    kept, held = [], []
    for unit in sorted(units, key=lambda unit: _size(unit[0])) if len(units) > len(people) else _interleaved(units):
        if _counts(unit) <= quota:
            quota -= _counts(unit)
            held += unit
        else:
            kept += unit
    return kept, held


def _units(own: list[PoseSequence], quota: Counter[str]) -> list[list[PoseSequence]]:
    if _counts(own) <= quota:
        return [own]
    return [[piece] for s in own for piece in ([s] if _counts([s]) <= quota or not s.examples else _split(s))]


def _interleaved(units: list[list[PoseSequence]]) -> list[list[PoseSequence]]:
    """Every fourth first, so that each data set in a row of them gives its share."""
    return [unit for first in (1, 3, 0, 2) for unit in units[first::4]]


def _counts(sequences: Iterable[PoseSequence]) -> Counter[str]:
    """Examples by gesture. A sequence with none counts as one of the gesture with no name."""
    return Counter(name for s in sequences for name in [example.name for example in s.examples] or [""])


def _size(sequence: PoseSequence) -> float:
    first, second = np.transpose(BONES[:8])
    lengths = np.linalg.norm(sequence.joints[::5, first] - sequence.joints[::5, second], axis=2)
    return float(np.median(np.nan_to_num(lengths, nan=0.3), axis=0).sum())


def _split(sequence: PoseSequence) -> Iterator[PoseSequence]:
    """One sequence for each example."""
    examples = sorted(sequence.examples, key=lambda example: example.start)
    cuts = [0, *(min((a.end + b.start) // 2, b.start) for a, b in pairwise(examples)), len(sequence.times)]
    for example, (first, last) in zip(examples, pairwise(cuts), strict=True):
        last = max(last, example.due)
        piece = replace(sequence, times=sequence.times[first:last], joints=sequence.joints[first:last], examples=[])
        start, due, end, release = (
            min(tick, last) - first for tick in (example.start, example.due, example.end, example.release + 1)
        )
        piece.examples.append(replace(example, sequence=piece, start=start, due=due, end=end, release=release - 1))
        yield piece
