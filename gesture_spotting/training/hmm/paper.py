"""The method of Yang, Park and Lee (2007), kept as the baseline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gesture_spotting.features.angles import mid_back_angles
from gesture_spotting.model.model import Group, Model
from gesture_spotting.model.scorers import SymbolTable
from gesture_spotting.training.calibration import calibrated_by_gesture
from gesture_spotting.training.codebooks import fit_codebook
from gesture_spotting.training.examples.corpus import Take, examples_by_name
from gesture_spotting.training.examples.vocabulary import outline
from gesture_spotting.training.hmm.eigengestures import draw_examples
from gesture_spotting.training.hmm.left_right import grow
from gesture_spotting.training.hmm.transition import reduce_states, transition_states

_MOST_CODEWORDS, _TICKS_A_CODEWORD = 64, 6
_MOST_STATES = 5  # beyond which splitting learns the people and not the gesture
_DRAWN = 200  # eigengesture examples added to each gesture's own
_HOLD = 0.85  # the last state's self-transition, since examples are cut where a held gesture has only just been shown
_KEPT_STATES = 3  # of the transition model; with many more it explains a new person's gesture better than its HMM
_SCORE_RANGE = 3.7  # narrow, since discrete outputs are too sure of what a new person cannot do


def fit_paper(takes: Sequence[Take], seed: int) -> Model:
    rng = np.random.default_rng(seed)
    examples = examples_by_name(takes)
    angles = {
        name: [mid_back_angles(e.take.joints[e.start : e.shown]) for e in each] for name, each in examples.items()
    }
    every_tick = np.vstack([sequence for each in angles.values() for sequence in each])
    size = min(len(every_tick) // _TICKS_A_CODEWORD + 1, _MOST_CODEWORDS)
    codebook = fit_codebook("mid_back", every_tick, sizes=[size], softness=1.0, breadth=0.5, seed=seed)

    hmms = []
    for each in angles.values():
        typical = [a for a in each if len(a) >= np.median([len(a) for a in each]) / 2]
        sequences = [codebook.encode(a).argmax(axis=1) for a in typical + draw_examples(typical, _DRAWN, rng)]
        hmms.append(grow(sequences, len(codebook), _MOST_STATES))

    transition = transition_states(hmms, codebook.mixtures["body"].means)
    transition = reduce_states(transition, _KEPT_STATES)

    gestures = tuple(
        replace(outline(*named), stay=np.r_[hmm.stay[:-1], _HOLD], endings=1)
        for named, hmm in zip(examples.items(), hmms, strict=True)
    )
    log_outputs = np.log(np.vstack([hmm.outputs for hmm in (transition, *hmms)])).T.astype(np.float32)
    group = Group("gestures", gestures, transition.stay, SymbolTable(log_outputs), _SCORE_RANGE)
    return Model(codebook, (calibrated_by_gesture(group, codebook, takes),))
