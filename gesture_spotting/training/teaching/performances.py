"""What a model makes of a motion: each candidate as a discriminant would see it, in the motion and in variants."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.features.resampling import blend
from gesture_spotting.model.ignored import LONGEST, descriptors, summary
from gesture_spotting.model.model import Model
from gesture_spotting.model.scoring import ModelScorer
from gesture_spotting.spotting.endpoint import Endpointer
from gesture_spotting.training.augmentation import transforms
from gesture_spotting.training.examples.limbs import joined_to, mirror
from gesture_spotting.training.settings import AugmentationSettings

type Place = tuple[int, int]  # of a gesture in a model: the index of its group, and its own in that

_VARIATION = AugmentationSettings(view=(0.15, 0.05, 0.22), noise=0.015, no_hands_share=0.15, one_hand_joint_share=0.2)
_SPEEDS = (0.75, 1.5)
_PADDING = ((8, 3), (0, 0), (0, 0))  # ticks for which a motion's first and last poses are held


class Performance(NamedTuple):
    """A candidate, from when it could be reported for as long as it is held."""

    place: Place
    confidence: float
    summaries: list[Floats]  # one a tick
    motion: int  # the index of the one that it was found in

    def scores(self, weights: Floats) -> Floats:
        """What a discriminant says at each of its ticks."""
        return np.asarray(np.array(self.summaries) @ weights)


def varied(motions: Sequence[Floats], count: int, rng: np.random.Generator) -> list[Floats]:
    """The motions (T, J, 3) in turn, each as another person might make it before another camera, with either arm."""
    variants = []
    for joints in (motions[index % len(motions)] for index in range(count)):
        ticks = transforms.time_warp(len(joints), _SPEEDS, rng)
        before = ticks.astype(int)
        warped = blend(joints[before], joints[np.minimum(before + 1, len(joints) - 1)], ticks - before)
        variant = transforms.augment_view(transforms.augment_body(warped, _VARIATION, rng), _VARIATION, rng)
        transforms.augment_occlusion(variant, _VARIATION, rng, legs=True, hands=True)
        variants.append(mirror(variant) if rng.random() < 0.5 else variant)
    return variants


def performances(
    model: Model, motions: Sequence[Floats], groups: set[int], min_confidence: float
) -> Iterator[Performance]:
    """What these groups find when the motions are made one after another."""
    parts: list[Floats] = []
    for joints in (np.pad(motion, _PADDING, "edge") for motion in motions):
        parts.append(joined_to(parts[-1], joints) if parts else joints)
    ends = np.cumsum([len(part) for part in parts])
    scorer, angles = ModelScorer(model.groups), model.codebook.describe(np.concatenate(parts))
    scores = scorer(angles, model.codebook.encode(angles))
    ticks = descriptors(angles, scorer.embedding())
    for index in sorted(groups):
        endpointer, found = Endpointer(model.groups[index]), list[Performance]()
        endpointer.extend(scores[index], angles)
        for now in range(len(angles)):
            if (candidate := endpointer.step(min_confidence)) and not candidate.rejected:
                motion = int(ends.searchsorted(candidate.end, side="right"))
                found.append(Performance((index, candidate.gesture), candidate.confidence, [], motion))
            if (last := endpointer.reported) and (last.end == now or not found[-1].summaries):
                found[-1].summaries.append(summary(ticks[max(last.start, now - LONGEST) : now + 1]))
        yield from found


def set_off(model: Model, motions: Sequence[Floats], share: float = 0.5) -> set[str]:
    """The gestures that the model finds in at least this share of the motions (T, J, 3)."""
    groups = {index for index, group in enumerate(model.groups) if group.gestures}
    found = {(each.place, each.motion) for each in performances(model, motions, groups, 0.5)} if motions else ()
    heard = Counter(model.groups[group].gestures[gesture].name for (group, gesture), _ in found)
    return {name for name, times in heard.items() if times >= share * len(motions)}
