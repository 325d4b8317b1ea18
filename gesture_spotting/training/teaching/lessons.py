"""Adding gestures to a finished model. All taught gestures are one group, which each lesson learns again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from gesture_spotting.body import Recording, Track
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.labels import gesture_name
from gesture_spotting.model.model import TAUGHT, GestureModel, Model
from gesture_spotting.training.examples.corpus import Example, PoseSequence, examples_by_name, locate
from gesture_spotting.training.examples.findings import odd_examples
from gesture_spotting.training.examples.limbs import mirror
from gesture_spotting.training.examples.posture import posture_distance
from gesture_spotting.training.examples.similarity import subsample
from gesture_spotting.training.examples.vocabulary import excerpt
from gesture_spotting.training.teaching import memory
from gesture_spotting.training.teaching.head import train_head
from gesture_spotting.training.teaching.names import as_spelled, relabelled
from gesture_spotting.training.teaching.performances import set_off, varied
from gesture_spotting.training.teaching.sides import decide_sides
from gesture_spotting.training.teaching.vocabulary import MIRROR_IMAGE, taught_vocabulary
from gesture_spotting.training.trainer import Progress, checked_sequences

_LEAST_MOVEMENT = 0.45  # between postures; a person standing still stays under it
_TRIED, _SOMETIMES = 16, 0.25  # variants of a gesture, and the share that set off another which it resembles


@dataclass(frozen=True, eq=False)
class Lesson:
    model: Model
    counts: dict[str, int]  # how many performances of each gesture were found
    warnings: list[str]
    notes: list[str]  # what was decided about each gesture

    @property
    def examples(self) -> int:
        """How many performances were found in all."""
        return sum(self.counts.values())


def teach(model: Model, name: str, tracks: Iterable[Track | Recording], seed: int = 0) -> Lesson:
    """Learn one gesture. A track shows it once, or several times with pauses; a Recording's labels say where it is.

    All else in a Recording is learned as not being it. Teaching a taught gesture again replaces it. Teaching one that
    the model was trained with adds this way of making it.
    """
    name = as_spelled(gesture_name(name, "the gesture's name"), model.gestures)
    earlier = [gesture for gesture in memory.taught_gestures(model) if gesture.name != name]
    recordings = []
    for number, shown in enumerate(tracks, start=1):
        if isinstance(shown, Recording):
            recordings.append(relabelled(shown, [name, *(gesture.name for gesture in earlier)]))
        elif len(shown):
            recordings.append(Recording.clip(f"example {number}", shown, name))
    sequences = [each for each in locate(recordings) if not each.is_clip or any(map(_moves, each.examples))]
    if name not in examples_by_name(sequences):
        raise GestureSpottingError(
            f"no example of {name!r} was found: start at rest, in view, and then make it, or label it with that name"
        )
    return _lesson(model, sequences, earlier, [name], seed, lambda _: None)


def extend(model: Model, recordings: Iterable[Recording], seed: int = 0, progress: Progress = lambda _: None) -> Lesson:
    """Learn every labelled gesture beside the model's. The examples of one that was taught before are added to."""
    recordings = list(recordings)
    names = {as_spelled(label.name, model.gestures) for recording in recordings for label in recording.labels}
    sequences = checked_sequences([relabelled(recording, sorted(names)) for recording in recordings])
    return _lesson(model, sequences, memory.taught_gestures(model), list(examples_by_name(sequences)), seed, progress)


def _lesson(
    model: Model,
    shown: Sequence[PoseSequence],
    earlier: Sequence[GestureModel],
    names: Sequence[str],
    seed: int,
    progress: Progress,
) -> Lesson:
    if seed < 0:
        raise GestureSpottingError(f"the seed must be 0 or more, not {seed}")
    base = replace(model, groups=tuple(group for group in model.groups if group.name != TAUGHT))
    known = [gesture for group in base.groups for gesture in group.gestures]
    new = {name: each for name, each in examples_by_name(shown).items() if name in names}
    sequences = [*shown, *(sequence for g in earlier for sequence in memory.as_examples(g.name, g.examples))]
    examples = examples_by_name(sequences)
    with threadpool_limits(1):
        sides = decide_sides(base, examples)
        images = [s for name, side in sides.items() if not side.image for s in _mirror_images(name, examples[name])]
        background = memory.background_unlike(model, new)
        sequences += [*images, *memory.as_background([*memory.other_gestures(base, examples), *background])]
        vocabulary = taught_vocabulary(sequences, sides, {g.name: g.is_command for g in (*known, *earlier)})
        taught = train_head(base, sequences, vocabulary, seed, progress)
        gestures = tuple(_completed(gesture, base, earlier, new, seed) for gesture in taught.gestures)
        taught = replace(taught, gestures=gestures, background=memory.kept_background(background, shown))
        warnings = list(_warnings(model, new))
    notes = [f"{name} keeps its old way of being made, and gains this one" for name in new if name in base.gestures]
    notes += [sides[name].account for name in new]
    counts = {name: len(each) for name, each in new.items()}
    return Lesson(replace(model, groups=(*base.groups, taught)), counts, warnings, notes)


def _moves(example: Example) -> bool:
    posture = example.sequence.posture
    return bool(posture_distance(posture, posture[example.start]).max() > _LEAST_MOVEMENT)


def _mirror_images(name: str, examples: Sequence[Example]) -> list[PoseSequence]:
    """Of a gesture that has a side, as a gesture to be learned and passed over."""
    return memory.as_examples(MIRROR_IMAGE + name, [mirror(excerpt(example)) for example in subsample(examples, 8)])


def _completed(
    gesture: GestureModel, base: Model, earlier: Sequence[GestureModel], new: Mapping[str, Sequence[Example]], seed: int
) -> GestureModel:
    """With the examples to keep, and what was settled about it before."""
    before = next((each for each in earlier if each.name == gesture.name), None)
    motions = [excerpt(example) for example in subsample(new.get(gesture.name, ()), memory.KEPT_EXAMPLES)]
    if before and not motions:
        return replace(gesture, ignored=before.ignored, examples=before.examples, resembles=before.resembles)
    kept = tuple(subsample([*(before.examples if before else ()), *motions], memory.KEPT_EXAMPLES))
    resembles = set_off(base, varied(kept, _TRIED, np.random.default_rng(seed)), _SOMETIMES) - {gesture.name}
    return replace(gesture, ignored=before.ignored if before else (), examples=kept, resembles=tuple(sorted(resembles)))


def _warnings(model: Model, new: Mapping[str, Sequence[Example]]) -> Iterator[str]:
    for name, examples in new.items():
        for other in sorted(set_off(model, [excerpt(each) for each in subsample(examples, 8)]) - {name}):
            yield f"{name} resembles {other}, so each may be taken for the other"
    yield from (f"the examples disagree: {sentence}" for sentence in odd_examples(new)[:10])
    for name, examples in new.items():
        if len(examples) < 3:
            yield f"found only {len(examples)} of the three examples that {name} takes; rest between repeats"
