"""Training the taught group: a small network on the hidden values that the model's own networks compute anyway."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import override

from gesture_spotting.body import Floats
from gesture_spotting.features import Codebook
from gesture_spotting.model.model import TAUGHT, GestureModel, Group, Model
from gesture_spotting.model.scoring import ModelScorer
from gesture_spotting.training.calibration import calibrate, with_calibration
from gesture_spotting.training.examples.corpus import PoseSequence
from gesture_spotting.training.examples.holdout import hold_out
from gesture_spotting.training.examples.vocabulary import Vocabulary
from gesture_spotting.training.scorers.group import GroupTrainer
from gesture_spotting.training.settings import CalibrationSettings, NetworkSettings, SampleMix, TrainingSettings
from gesture_spotting.training.trainer import Progress

SETTINGS = TrainingSettings(network=NetworkSettings(views=("everything",), dilations=(), length=1, batch=384))
_MIX = SampleMix(background=0.55)  # three examples are soon learned; all that they are not takes longer
_STEPS, _STEPS_A_GESTURE, _STEPS_AN_EXAMPLE, _MOST_STEPS = 88, 20, 4, 800
_LEAST_SPACING = 0.2  # between two people's trajectories, which one person's repeats do not show
_ENOUGH_TO_SET_ASIDE = 12  # examples of a gesture
# Priors for a lesson that is too small to set examples aside. Little was seen that is not the gesture, so wrong
# candidates score high, and the more so where a held pose is all that they are judged by.
_UNTRIED, _UNTRIED_AND_HELD = CalibrationSettings(margin=0.9), CalibrationSettings(margin=0.0)


@dataclass(frozen=True, eq=False)
class _Embedding(Codebook):
    """A codebook whose codewords are followed by the encoders' hidden values, as a head reads them."""

    encoders: tuple[Group, ...]

    @override
    def __len__(self) -> int:
        return super().__len__() + sum(group.encoder.hidden_size for group in self.encoders if group.encoder)

    @override
    def encode(self, angles: Floats) -> Floats:
        scorer = ModelScorer(self.encoders)
        scorer(angles, Codebook(self.layout, self.mixtures, self.softness).encode(angles))
        return scorer.embedding()


def train_head(
    base: Model, sequences: Sequence[PoseSequence], vocabulary: Vocabulary, seed: int, progress: Progress
) -> Group:
    """The taught group for a model that has none. It is calibrated on examples set aside, if there are enough."""
    encoders = tuple(group for group in base.groups if group.encoder)
    codebook = _Embedding(base.codebook.layout, base.codebook.mixtures, base.codebook.softness, encoders)
    # The paper's model has no networks, so the head must remember the last seconds itself.
    settings = SETTINGS if encoders else replace(SETTINGS, network=NetworkSettings())
    counts = [sum(e.name == name for s in sequences for e in s.examples) for name in vocabulary.states]
    steps = min(_STEPS + _STEPS_A_GESTURE * len(counts) + _STEPS_AN_EXAMPLE * sum(counts), _MOST_STEPS)
    trainer, done = GroupTrainer(TAUGHT, sequences, codebook, seed, settings, vocabulary), count(1)

    def learn(chosen: Sequence[PoseSequence], share: float) -> Group:
        group = trainer.learn(chosen, round(share * steps), _MIX, lambda: progress(next(done) / steps))
        return replace(group, gestures=tuple(map(_for_strangers, group.gestures)), is_head=True)

    if max(counts) < _ENOUGH_TO_SET_ASIDE:
        group = learn(sequences, 1)
        passing, dwelling = (calibrate(group, codebook, [], prior) for prior in (_UNTRIED, _UNTRIED_AND_HELD))
        gestures = (replace(gesture, calibration=dwelling if gesture.dwell else passing) for gesture in group.gestures)
        return replace(group, gestures=tuple(gestures))
    kept, held = hold_out(sequences)
    first = settings.calibration.first_stage
    weights = calibrate(learn(kept, first), codebook, [s for s in held if s.is_recorded], settings.calibration)
    return with_calibration(learn(sequences, 1 - first), weights)


def _for_strangers(gesture: GestureModel) -> GestureModel:
    if not gesture.templates:
        return gesture
    spacing = max(gesture.templates.spacing, _LEAST_SPACING)
    return replace(gesture, templates=replace(gesture.templates, spacing=spacing))
