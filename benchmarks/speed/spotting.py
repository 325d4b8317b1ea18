"""Decoding the paper's model, against hmmlearn scoring each gesture on a sliding window at each frame."""

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from benchmarks.speed.inputs import SHARED
from benchmarks.speed.rows import cpu, row
from gesture_spotting.features import FeatureExtractor
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.model.model import Group
from gesture_spotting.spotting import GestureDecoder
from gesture_spotting.training import train

WINDOW = 30  # ticks


def as_hmmlearn(group: Group) -> list[CategoricalHMM]:
    hmms = []
    for gesture, first in zip(group.gestures, group.graph.firsts, strict=True):
        size = len(gesture.stay)
        outputs = np.exp(group.scorer.log_outputs[:, first : first + size].T.astype(float))
        hmm = CategoricalHMM(size, n_features=outputs.shape[1])
        hmm.startprob_ = np.eye(size)[0]
        hmm.transmat_ = np.diag([*gesture.stay[:-1], 1]) + np.diag(1 - gesture.stay[:-1], 1)
        hmm.emissionprob_ = outputs / outputs.sum(axis=1, keepdims=True)
        hmms.append(hmm)
    return hmms


def main() -> None:
    recordings = load_recordings([SHARED / "data" / "utkinect"])
    model = train(recordings[1:], method="paper").model
    extractor, hmms = FeatureExtractor(model.codebook), as_hmmlearn(model.groups[0])
    stream = [extractor.update(frame) for frame in recordings[0].track.frames()]
    symbols = np.concatenate([person.codewords.argmax(axis=1) for each in stream for person in each.people])[:, None]

    def slide() -> None:
        for end in range(1, len(symbols) + 1):
            max(hmm.score(symbols[max(end - WINDOW, 0) : end]) for hmm in hmms)

    costs = [(cpu(list, map(GestureDecoder(model).update, stream)), cpu(slide)) for _ in range(3)]
    ours, theirs = np.min(costs, axis=0) / len(symbols) * 1e6
    detail = f"{ours:.0f} / {theirs:.0f} us a tick, {len(hmms)} gestures"
    row("Decoding alone, the paper's model", theirs / ours, "x less", detail, at_least=20)


if __name__ == "__main__":
    main()
