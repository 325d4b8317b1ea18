"""What training learns and the spotter needs."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.features import Codebook
from gesture_spotting.model.scorers import StateNetwork, SymbolTable
from gesture_spotting.model.templates import Templates
from gesture_spotting.spotting.viterbi import Network

SHIPPED_MODEL = Path(__file__).parents[1] / "models" / "default.npz"
DRAWN_SYNTHETIC = "drawn from the synthetic performer"  # the note that lists gestures whose first example is its


@dataclass(frozen=True, eq=False)
class GestureModel:
    """A strictly left-right HMM."""

    name: str
    stay: Floats  # each state's self-transition
    calibration: Floats  # logistic weights that turn a candidate's evidence into its confidence
    endings: int = 1  # how many of its last states mean that it has been shown; the further ones hold it
    is_command: bool = False  # made with the arms alone, and so meant for whoever it faces
    examples: tuple[Floats, ...] = ()  # a few performances (T, J, 3), to draw it and to teach beside it
    templates: Templates | None = None

    @property
    def can_be_held(self) -> bool:
        return self.endings > 1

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

    def emissions(self, log_scores: Floats) -> Floats:
        """State scores (T, S) relative to each tick's best, and bounded."""
        return np.asarray(np.maximum(log_scores - log_scores.max(axis=1, keepdims=True), -self.score_range))

    @cached_property
    def network(self) -> Network:
        return Network(self.transition_stay, [g.stay for g in self.gestures], [g.endings for g in self.gestures])


@dataclass(frozen=True, eq=False)
class Model:
    codebook: Codebook
    groups: tuple[Group, ...]
    notes: dict[str, str] = field(default_factory=dict)  # how it was made, for people to read

    @property
    def gestures(self) -> tuple[str, ...]:
        return tuple(gesture.name for group in self.groups for gesture in group.gestures)

    @classmethod
    def default(cls) -> Model:
        """The shipped model."""
        return cls.load(SHIPPED_MODEL)

    @classmethod
    def load(cls, path: Path | str) -> Model:
        from gesture_spotting.model.file import read_model

        return read_model(Path(path))

    def save(self, path: Path | str) -> None:
        from gesture_spotting.model.file import write_model

        write_model(Path(path), self)
