"""Setting some examples aside, to see how a model does on what it has not learned from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gesture_spotting.body import BONES
from gesture_spotting.training.examples.corpus import Take

_SHARE = 0.27
_ENOUGH = 60  # examples of a gesture


def hold_out(takes: Sequence[Take]) -> tuple[list[Take], list[Take]]:
    """Takes to learn from, and takes with about a quarter of each gesture's examples, if it has three or more.

    Nothing says who is in a recording, so those set aside are alike in build and tend to be the same people.
    """
    totals = Counter(example.name for take in takes for example in take.examples)
    quota = Counter({name: min(round(_SHARE * n), _ENOUGH) if n >= 3 else 0 for name, n in totals.items()})
    quota[""] = min(int(_SHARE * sum(not take.examples for take in takes)), _ENOUGH)
    pieces = [p for take in takes for p in ([take] if _names(take) <= quota or not take.examples else _split(take))]
    kept, held = [], []
    for piece in sorted(pieces, key=_build):
        if _names(piece) <= quota:
            quota -= _names(piece)
            held.append(piece)
        else:
            kept.append(piece)
    return kept, held


def _names(take: Take) -> Counter[str]:
    return Counter([example.name for example in take.examples] or [""])


def _build(take: Take) -> float:
    first, second = np.transpose(BONES[:8])
    lengths = np.linalg.norm(take.joints[::5, first] - take.joints[::5, second], axis=2)
    return float(np.median(np.nan_to_num(lengths, nan=0.3), axis=0).sum())


def _split(take: Take) -> Iterator[Take]:
    """One take for each example."""
    examples = sorted(take.examples, key=lambda example: example.start)
    cuts = [0, *(min((a.end + b.start) // 2, b.start) for a, b in pairwise(examples)), len(take.times)]
    for example, (first, last) in zip(examples, pairwise(cuts), strict=True):
        last = max(last, example.shown)
        piece = Take(take.source, take.times[first:last], take.joints[first:last])
        start, shown, end, release = (
            min(tick, last) - first for tick in (example.start, example.shown, example.end, example.release + 1)
        )
        piece.examples.append(replace(example, take=piece, start=start, shown=shown, end=end, release=release - 1))
        yield piece
