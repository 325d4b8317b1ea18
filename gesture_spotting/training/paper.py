"""The method of Yang, Park and Lee (2007), kept as the baseline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gesture_spotting.features import Codebook
from gesture_spotting.features.angles import mid_back_angles
from gesture_spotting.spotting.model import Group
from gesture_spotting.spotting.scorers import SymbolTable
from gesture_spotting.training.codebooks import fit_codebook
from gesture_spotting.training.corpus import Take, examples_by_name
from gesture_spotting.training.eigengestures import draw_examples
from gesture_spotting.training.left_right import grow
from gesture_spotting.training.transition import reduce_states, transition_states
from gesture_spotting.training.vocabulary import outline

_CODEBOOK_SIZES = (16, 48, 96)
_DRAWN = 100  # eigengesture examples added to each gesture's own
_KEPT_STATES = 0.6  # share of the transition model that reduction leaves


def fit_paper(takes: Sequence[Take], seed: int) -> tuple[Codebook, Group]:
    """The codebook, and the gestures with their transition model, not yet calibrated."""
    rng = np.random.default_rng(seed)
    examples = examples_by_name(takes)
    angles = {
        name: [mid_back_angles(e.take.joints[e.start : e.shown]) for e in each] for name, each in examples.items()
    }
    every_tick = np.vstack([sequence for each in angles.values() for sequence in each])
    codebook = fit_codebook("mid_back", every_tick, sizes=_CODEBOOK_SIZES, softness=1.0, seed=seed)

    hmms = []
    for each in angles.values():
        typical = [a for a in each if len(a) >= np.median([len(a) for a in each]) / 2]
        sequences = [codebook.encode(a).argmax(axis=1) for a in typical + draw_examples(typical, _DRAWN, rng)]
        hmms.append(grow(sequences, len(codebook)))

    transition = transition_states(hmms, codebook.mixtures["body"].means)
    transition = reduce_states(transition, max(round(_KEPT_STATES * len(transition.stay)), 1))

    gestures = tuple(
        replace(outline(*named), stay=hmm.stay, endings=1) for named, hmm in zip(examples.items(), hmms, strict=True)
    )
    table = SymbolTable(np.log(np.vstack([hmm.outputs for hmm in (transition, *hmms)])).T.astype(np.float32))
    return codebook, Group("gestures", gestures, transition.stay, table)
