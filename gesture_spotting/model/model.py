"""What training learns and the spotter needs."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gesture_spotting.body import JOINTS, Bools, Floats, Ints
from gesture_spotting.features import RATE, Codebook
from gesture_spotting.features.layout import FeatureLayout
from gesture_spotting.mixtures import Mixture
from gesture_spotting.model.archive import read_archive, write_archive
from gesture_spotting.model.graph import StateGraph
from gesture_spotting.model.ignored import descriptors, summary
from gesture_spotting.model.scorers import Inputs, StateNetwork, SymbolTable
from gesture_spotting.model.scoring import ModelScorer
from gesture_spotting.model.templates import Templates

SHIPPED_MODEL = Path(__file__).parents[1] / "models" / "default.npz"
EVIDENCE = ("later support", "peak support", "presence of its states", "template distance", "constant")
TAUGHT = "taught"  # the group that holds what lessons added; it is the last
_PASSING = 1e-3  # the self-transition of a state that lasts one tick
DRAWN_SYNTHETIC = "drawn from the synthetic performer"  # the note that lists gestures whose first example is its


@dataclass(frozen=True, eq=False)
class GestureModel:
    """A strictly left-right HMM."""

    name: str
    stay: Floats  # each state's self-transition
    calibration: Floats  # logistic weights that turn a candidate's EVIDENCE into its confidence
    endings: int = 1  # how many of its last states mean that it has been shown; the further ones hold it
    is_command: bool = False  # made with the arms alone, and so meant for whoever it faces
    examples: tuple[Floats, ...] = ()  # a few performances (T, J, 3), to draw it and to teach beside it
    templates: Templates | None = None
    dwell: int = 0  # ticks for which the state before its last must last: the hold or repeat that makes it deliberate
    ignored: tuple[Floats, ...] = ()  # for each motion that must not be taken for it, a discriminant; see ignored.py
    resembles: tuple[str, ...] = ()  # for a taught gesture, the model's own that its examples set off

    @property
    def can_be_held(self) -> bool:
        return self.endings > 1 or self.dwell > 0

    @cached_property
    def chain(self) -> Ints:
        """Its states as Viterbi goes through them. A least duration is a row of copies that share one score."""
        copies = np.ones(len(self.stay), int)
        copies[-2:-1] = max(self.dwell, 1)
        return np.arange(len(self.stay)).repeat(copies)

    @cached_property
    def usual_ticks(self) -> float:
        """How long it takes to be shown."""
        return float((1 / (1 - self.stay[: len(self.stay) + 1 - self.endings])).sum())


@dataclass(frozen=True, eq=False)
class Group:
    """Gestures that exclude one another. A model's groups are decoded side by side."""

    name: str
    gestures: tuple[GestureModel, ...]
    transition_stay: Floats  # self-transition of each state of the transition model
    scorer: StateNetwork | SymbolTable
    score_range: float = 4.5  # no state scores further than this below a tick's best, so that one bad pose ends nothing
    is_head: bool = False  # its scorer reads the hidden values of the model's encoders after the codewords
    background: tuple[Floats, ...] = ()  # motion (T, J, 3) that lessons showed to be none of its gestures

    @cached_property
    def encoder(self) -> StateNetwork | None:
        """Its network, if lessons build on the hidden layers. They never change those."""
        return self.scorer if isinstance(self.scorer, StateNetwork) and self.name != TAUGHT else None

    def emissions(self, log_scores: Floats) -> Floats:
        """State scores (T, S) relative to each tick's best, and bounded."""
        return np.asarray(np.maximum(log_scores - log_scores.max(axis=1, keepdims=True), -self.score_range))

    def posteriors(self, emissions: Floats) -> Floats:
        """Each state's probability (T, S), from its `emissions`."""
        odds = np.exp(emissions) * (emissions > -self.score_range)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    @cached_property
    def owners(self) -> Ints:
        """The gesture of each of the scorer's S states, or -1 for the transition model's."""
        sizes = [len(self.transition_stay), *(len(gesture.stay) for gesture in self.gestures)]
        return np.arange(-1, len(self.gestures)).repeat(sizes)

    @cached_property
    def outputs(self) -> Ints:
        """The scorer's state for each of the graph's."""
        chains = (self.owners.searchsorted(index) + gesture.chain for index, gesture in enumerate(self.gestures))
        return np.concatenate([np.arange(len(self.transition_stay)), *chains])

    @cached_property
    def is_dwelling(self) -> Bools:
        """Which of the graph's states are copies, through which a least duration is counted."""
        return np.asarray(np.bincount(self.outputs)[self.outputs] > 1)

    @cached_property
    def graph(self) -> StateGraph:
        stays = [gesture.stay[gesture.chain] for gesture in self.gestures]
        for stay, gesture in zip(stays, self.gestures, strict=True):
            stay[:-1][np.diff(gesture.chain) == 0] = _PASSING
        return StateGraph(self.transition_stay, stays, [gesture.endings for gesture in self.gestures])


def _package_version() -> str:
    from importlib.metadata import version  # slow to import, and needed only for a new model

    return version("gesture_spotting")


@dataclass(frozen=True, eq=False)
class Model:
    """A codebook with its feature layout, and the groups of gestures that share it."""

    codebook: Codebook
    groups: tuple[Group, ...]
    notes: dict[str, str] = field(default_factory=dict)  # how it was made, for people to read
    settings: dict[str, Any] = field(default_factory=dict)  # that it was trained with, by group
    version: str = field(default_factory=_package_version)  # of the package that trained it

    @property
    def gestures(self) -> tuple[str, ...]:
        """Each name once, though a gesture that was taught another way of making it is in two groups."""
        return tuple(dict.fromkeys(gesture.name for group in self.groups for gesture in group.gestures))

    @classmethod
    def default(cls) -> Model:
        """The shipped model."""
        return cls.load(SHIPPED_MODEL)

    @classmethod
    def load(cls, path: Path | str) -> Model:
        """Open a model file of any released format."""
        parts = (Model, Codebook, FeatureLayout, Mixture, Group, GestureModel, StateNetwork, Inputs, SymbolTable)
        return read_archive(Path(path), (*parts, Templates), _checked)

    def save(self, path: Path | str) -> None:
        """Write a model file, whole or not at all."""
        write_archive(Path(path), self)


def _is_motion(joints: Floats) -> bool:
    return joints.shape[1:] == (len(JOINTS), 3) and len(joints) > 0


def _checked(model: Model) -> Model:
    """Score one tick, so that parts that do not fit fail now and not on the robot."""
    if (model.codebook.layout.joints, model.codebook.layout.rate) != (JOINTS, RATE):
        raise ValueError("it was made for other joints or another tick rate")
    with np.errstate(all="raise", under="ignore"):
        angles = model.codebook.describe(np.random.default_rng(0).random((1, len(JOINTS), 3), np.float32))
        scorer = ModelScorer(model.groups)
        for group, log_scores in zip(model.groups, scorer(angles, model.codebook.encode(angles)), strict=True):
            scores = group.emissions(log_scores)
            if scores.shape != (1, len(group.owners)) or (
                group.gestures and not np.isfinite(scores[0, group.outputs] + group.graph.log_stay).all()
            ):
                raise ValueError(f"group {group.name!r} gives no usable scores")
            for gesture in group.gestures:
                distance = gesture.templates.log_distance(angles) if gesture.templates else 0
                if not np.isfinite(np.full(len(EVIDENCE), distance + 1) @ gesture.calibration):
                    raise ValueError(f"{gesture.name!r} gives no usable confidence")
                summarised = summary(descriptors(angles, scorer.embedding()))
                if not all(np.isfinite(float(weights @ summarised)) for weights in gesture.ignored):
                    raise ValueError(f"{gesture.name!r} cannot be told from what is ignored")
                if not all(map(_is_motion, gesture.examples + group.background)):
                    raise ValueError(f"an example of {gesture.name!r} is no motion")
    if not model.gestures or not all(isinstance(text, str) for text in (*model.gestures, *model.notes.values())):
        raise ValueError("its names and notes are not text")
    return model
