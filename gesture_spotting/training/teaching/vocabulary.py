"""What kind of gesture each taught one is. A few examples by one person need more care in this than a data set does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gesture_spotting.training.examples.corpus import Example, PoseSequence, examples_by_name
from gesture_spotting.training.examples.limbs import ARMS
from gesture_spotting.training.examples.vocabulary import Vocabulary, is_command, limb_travel
from gesture_spotting.training.settings import DEFAULTS
from gesture_spotting.training.teaching.sides import Side

MIRROR_IMAGE = "\n"  # before a gesture's name, names its mirror image, as no label can
_DWELL, _LEAST_HOLD = 5, 6  # ticks for which a command must be held or repeated, if its examples are for this long
_POSE_NOISE = 0.45  # the travel of legs and trunk in somebody who stands still


def taught_vocabulary(
    sequences: Sequence[PoseSequence], sides: Mapping[str, Side], known_kinds: Mapping[str, bool]
) -> Vocabulary:
    """`known_kinds` says which gestures are commands, where that is settled. Examples that must dwell are re-timed."""
    examples = examples_by_name(sequences)
    commands = {name for name, each in examples.items() if known_kinds.get(name, _is_made_with_arms(each))}
    held = {name for name in commands if np.median([e.release - e.due for e in examples[name]]) >= _LEAST_HOLD}
    for sequence in sequences:
        sequence.examples[:] = [_on_arrival(e) if e.name in held else e for e in sequence.examples]
    images = tuple(name for name in examples if name.startswith(MIRROR_IMAGE))
    vocabulary = Vocabulary.of(sequences, replace(DEFAULTS, dwells=dict.fromkeys(held, _DWELL), look_alikes=images))
    return replace(
        vocabulary,
        gestures=tuple(replace(gesture, is_command=gesture.name in commands) for gesture in vocabulary.gestures),
        mirrors={name: side.image for name, side in sides.items() if side.image},
    )


def _is_made_with_arms(examples: Sequence[Example]) -> bool:
    travels = list(map(limb_travel, examples))
    arms, body = (np.median([max(t[limb] for limb in limbs) for t in travels]) for limbs in (ARMS, ("legs", "trunk")))
    return is_command(examples) or bool(body < min(_POSE_NOISE, arms / 2))


def _on_arrival(example: Example) -> Example:
    """Due as soon as the pose is reached, since the dwell is counted from there."""
    return replace(example, due=max(example.due - DEFAULTS.examples.settling, min(example.start + 3, example.due)))
