"""What a user should hear about their examples."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from gesture_spotting.evaluation import Evaluation
from gesture_spotting.training.examples.corpus import Example
from gesture_spotting.training.examples.limbs import mirror
from gesture_spotting.training.examples.posture import postures, signature
from gesture_spotting.training.examples.similarity import signatures, subsample

_CONFUSED = 0.15  # share of a gesture's examples
_ODD = 0.9  # distance between signatures that no difference in manner explains


def confusable_pairs(examples: Mapping[str, Sequence[Example]], expected: Evaluation) -> list[tuple[str, str]]:
    """Gestures that were mistaken for each other, or whose examples are as near the other's as their own."""
    sample = [example for each in examples.values() for example in subsample(each, 30)]
    distances = cdist(signatures(sample), signatures(sample))
    np.fill_diagonal(distances, np.inf)
    peers = {name for name, each in examples.items() if len(each) > 1}
    neighbours = Counter((a.name, sample[b].name) for a, b in zip(sample, distances.argmin(1), strict=True))
    pairs = set()
    for counts, bar in ((neighbours, 2 * _CONFUSED), (expected.confusion(), _CONFUSED)):
        for (a, b), times in counts.items():
            total = sum(n for (performed, _), n in counts.items() if performed == a)
            if a in peers and a and b and a != b and times >= max(bar * total, 2):
                pairs.add((min(a, b), max(a, b)))
    return sorted(pairs)


def odd_examples(examples: Mapping[str, Sequence[Example]]) -> list[str]:
    """Examples that are far from every other of their gesture, with either hand. The worst come first."""
    found = []
    for name, each in examples.items():
        if len(each) < 2:
            continue
        own = signatures(each)
        images = np.array([signature(postures(mirror(e.sequence.joints[e.start : e.due]))) for e in subsample(each)])
        distances = cdist(own, own)
        np.fill_diagonal(distances, np.inf)
        gaps = distances.min(axis=1)
        usual = 2.5 * np.median(gaps) if len(each) > 3 else 0
        for index in np.flatnonzero(gaps > max(_ODD, usual)).tolist():
            others = images[[example is not each[index] for example in subsample(each)]]
            if cdist(own[[index]], others).min() > max(_ODD, usual):
                found.append((gaps[index], f"{each[index].place} is unlike the other examples of {name}"))
    return [sentence for _, sentence in sorted(found, reverse=True)]
