"""The method of Yang, Park and Lee (2007), kept as the baseline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gesture_spotting.features.layout import PAPER_LAYOUT
from gesture_spotting.model.model import Group, Model
from gesture_spotting.model.scorers import SymbolTable
from gesture_spotting.training.calibration import calibrated_by_gesture
from gesture_spotting.training.codebooks import fit_codebook
from gesture_spotting.training.examples.corpus import PoseSequence, examples_by_name
from gesture_spotting.training.examples.vocabulary import initial_hmm
from gesture_spotting.training.hmm.eigengestures import draw_examples
from gesture_spotting.training.hmm.left_right import grow
from gesture_spotting.training.hmm.transition import reduce_states, transition_states
from gesture_spotting.training.settings import CodebookSettings, PaperSettings

_TICKS_A_CODEWORD = 6


def fit_paper(sequences: Sequence[PoseSequence], settings: PaperSettings, seed: int) -> Model:
    """The paper's steps in order: codebook, eigengestures, state splitting, transition model and its reduction."""
    rng = np.random.default_rng(seed)
    examples = examples_by_name(sequences)
    angles = {
        name: [PAPER_LAYOUT.compute(e.sequence.joints[e.start : e.due]) for e in each]
        for name, each in examples.items()
    }
    every_tick = np.vstack([sequence for each in angles.values() for sequence in each])
    size = min(len(every_tick) // _TICKS_A_CODEWORD + 1, settings.most_codewords)
    codebook = fit_codebook(PAPER_LAYOUT, every_tick, CodebookSettings(sizes=(size,), softness=1.0, breadth=0.5), seed)

    hmms = []
    for each in angles.values():
        typical = [a for a in each if len(a) >= np.median([len(a) for a in each]) / 2]
        drawn = draw_examples(typical, settings.eigengestures, rng)
        hmms.append(
            grow([codebook.encode(a).argmax(axis=1) for a in typical + drawn], len(codebook), settings.most_states)
        )

    transition = transition_states(hmms, codebook.mixtures["body"].means)
    transition = reduce_states(transition, settings.transition_states)

    gestures = tuple(
        replace(initial_hmm(*named), stay=np.r_[hmm.stay[:-1], settings.hold], endings=1)
        for named, hmm in zip(examples.items(), hmms, strict=True)
    )
    log_outputs = np.log(np.vstack([hmm.outputs for hmm in (transition, *hmms)])).T.astype(np.float32)
    group = Group("gestures", gestures, transition.stay, SymbolTable(log_outputs), settings.score_range)
    return Model(codebook, (calibrated_by_gesture(group, codebook, sequences),))
