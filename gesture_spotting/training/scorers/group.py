"""The default method: the paper's network of HMMs, with state scores from a neural network."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import softmax

from gesture_spotting.body import Bools, Floats
from gesture_spotting.features import Codebook
from gesture_spotting.features.arc_length import waypoints
from gesture_spotting.features.layout import (
    DEFAULT_LAYOUT,
    UPPER_BODY,
    WHOLE_BODY,
    FeatureLayout,
)
from gesture_spotting.model.model import GestureModel, Group
from gesture_spotting.model.scorers import Inputs, StateNetwork
from gesture_spotting.model.templates import SHARES, Templates
from gesture_spotting.training.augmentation.sampler import Sampler
from gesture_spotting.training.codebooks import fit_codebook
from gesture_spotting.training.examples.corpus import Example, PoseSequence, examples_by_name
from gesture_spotting.training.examples.limbs import mirror
from gesture_spotting.training.examples.similarity import spacing, subsample
from gesture_spotting.training.examples.vocabulary import Vocabulary
from gesture_spotting.training.scorers.optimizer import MemberOptimizer, ensemble
from gesture_spotting.training.scorers.views import VIEWS
from gesture_spotting.training.settings import CodebookSettings, NetworkSettings, SampleMix, TrainingSettings

_FRESH_BATCHES, _STEPS_ON_EACH = 20, 40  # of motion made at a time, and the steps taken before more is made
_STEPS_BETWEEN_MINING = 600
_CACHED = 768  # ticks whose angles fit the processor's cache
_TEMPLATES = 160
_LEAST_SPACING = 0.05


def limb_codebook(sequences: Sequence[PoseSequence], settings: CodebookSettings, seed: int) -> Codebook:
    """A codebook of the poses and movements in the examples and their mirror images."""
    examples = [example for each in examples_by_name(sequences).values() for example in subsample(each, 25)]
    motions = [example.sequence.joints[max(example.start - 5, 0) : example.end + 5] for example in examples]
    angles = np.vstack([DEFAULT_LAYOUT.compute(joints) for motion in motions for joints in (motion, mirror(motion))])
    return fit_codebook(DEFAULT_LAYOUT, angles, settings, seed)


def default_steps(sequences: Sequence[PoseSequence], settings: NetworkSettings) -> int:
    """More examples repay more steps, though far from in proportion."""
    return min(int(275 * sum(len(sequence.examples) for sequence in sequences) ** 0.3), settings.most_steps)


class GroupTrainer:
    """Trains one group's state network, in one stretch or several."""

    def __init__(
        self,
        name: str,
        sequences: Sequence[PoseSequence],
        codebook: Codebook,
        seed: int,
        settings: TrainingSettings,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        """Without a `vocabulary`, the sequences decide it."""
        self._name, self._codebook, self._rng = name, codebook, np.random.default_rng(seed)
        self._settings, self._has_learned = settings, False
        self._vocabulary = vocabulary = vocabulary or Vocabulary.of(sequences, settings)
        sample, _ = Sampler(sequences, vocabulary, SampleMix(), settings.augmentation, 0, self._rng).stream(6000)
        self._inputs = _usual_inputs(codebook.describe(sample))
        views = self._views()
        self._members = [MemberOptimizer(view, vocabulary.gesture_of, settings.network, self._rng) for view in views]

    def learn(
        self, sequences: Sequence[PoseSequence], steps: int, mix: SampleMix, stepped: Callable[[], None] = lambda: None
    ) -> Group:
        """Take so many steps on these sequences, and return the group as it then is, not yet calibrated."""
        network, layout = self._settings.network, self._codebook.layout
        batch_ticks = network.batch * network.length
        fresh = _FRESH_BATCHES * batch_ticks
        sampler = Sampler(sequences, self._vocabulary, mix, self._settings.augmentation, steps * batch_ticks, self._rng)
        for step in range(steps):
            if mix.hard and step % _STEPS_BETWEEN_MINING == 0 and (step or self._has_learned):
                sampler.mine_hard_negatives(partial(self._false_alarm, ensemble(self._members, self._inputs)))
            if step % _STEPS_ON_EACH == 0:
                joints, states = sampler.stream(fresh)
                inputs = np.vstack([self._read(part) for part in np.array_split(joints, fresh // _CACHED)])
                viewed = [inputs.compress(member.view, axis=1) for member in self._members]
            rate = network.learning_rate * min((step + 1) / 25, 1, (steps - step) / (0.7 * steps))
            for member, own in zip(self._members, viewed, strict=True):
                ticks = np.arange(network.length)[:, None] + self._rng.integers(
                    fresh - network.length, size=network.batch
                )
                member.step(own[ticks], states[ticks], rate)
            stepped()
        self._has_learned, gestures = True, self._vocabulary.gestures
        if self._settings.templates and set(WHOLE_BODY) <= set(layout.features):
            examples = examples_by_name(self._vocabulary.with_mirror_images(sequences))
            gestures = tuple(replace(g, templates=_templates(g, examples[g.name], layout)) for g in gestures)
        group = Group(self._name, gestures, np.array([0.9]), ensemble(self._members, self._inputs))
        return without(group, self._vocabulary.look_alikes)

    def _views(self) -> list[Bools]:
        layout, size = self._codebook.layout, len(self._codebook)
        views = []
        for features, reads_codewords in (VIEWS[name] for name in self._settings.network.views):
            own = [feature for feature in features if feature in layout.features] or layout.features
            views.append(self._inputs.made_of(layout.columns(own), np.full(size, reads_codewords)))
        return views

    def _false_alarm(self, network: StateNetwork, joints: Floats) -> Floats:
        """For motion (T, J, 3), the probability (T,) of the last two states of any gesture."""
        angles = self._codebook.describe(joints)
        posteriors = softmax(network.start()(angles, self._codebook.encode(angles)), axis=1)
        wanted = (
            states for name, states in self._vocabulary.states.items() if name not in self._vocabulary.look_alikes
        )
        return np.asarray(posteriors[:, [state for states in wanted for state in states[-2:]]].sum(axis=1))

    def _read(self, joints: Floats) -> Floats:
        angles = self._codebook.describe(joints)
        return self._inputs(angles, self._codebook.encode(angles))


def without(group: Group, names: set[str]) -> Group:
    """The states of these gestures join the transition model, so that their motion is not taken for another's."""
    dropped = [index for index, gesture in enumerate(group.gestures) if gesture.name in names]
    passed_over = np.isin(group.owners, [-1, *dropped])
    return replace(
        group,
        gestures=tuple(gesture for gesture in group.gestures if gesture.name not in names),
        transition_stay=np.concatenate([group.transition_stay, *(g.stay for g in group.gestures)])[passed_over],
        scorer=group.scorer.reordered(np.argsort(~passed_over, kind="stable")),
    )


def _usual_inputs(angles: Floats) -> Inputs:
    columns = np.flatnonzero((~np.isnan(angles)).sum(axis=0) >= 20)
    seen = angles[:, columns]
    return Inputs(columns, np.nanmean(seen, axis=0), 1 / (np.nanstd(seen, axis=0) + np.float32(0.15)))


def _templates(gesture: GestureModel, examples: Sequence[Example], layout: FeatureLayout) -> Templates:
    """`examples` are the recorded ones and then their mirror images, which say nothing of how far people differ."""
    columns = layout.columns(UPPER_BODY if gesture.is_command else WHOLE_BODY)
    motions = (example.sequence.joints[example.start : example.due + 2] for example in subsample(examples, _TEMPLATES))
    trajectories = np.array([waypoints(layout.compute(joints)[:, columns], SHARES) for joints in motions], np.float16)
    recorded = np.nan_to_num(trajectories[: max(len(trajectories) // 2, 2)].astype(float))
    return Templates(
        columns, trajectories.astype(np.float32), max(spacing(recorded) / trajectories.shape[1] ** 0.5, _LEAST_SPACING)
    )
