"""Adding a gesture to a finished model, and taking one away."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from gesture_spotting.body import Recording, Track
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features.resampling import track_of
from gesture_spotting.io.labels import folded, gesture_name
from gesture_spotting.model.model import DRAWN_SYNTHETIC
from gesture_spotting.model.scorers import StateNetwork
from gesture_spotting.spotting import Model, spot_tracks
from gesture_spotting.training.calibration import with_calibration
from gesture_spotting.training.examples.corpus import Example, PoseSequence, examples_by_name, locate
from gesture_spotting.training.examples.findings import odd_examples
from gesture_spotting.training.examples.posture import posture_distance
from gesture_spotting.training.scorers.group import GroupTrainer, without
from gesture_spotting.training.settings import DEFAULTS, SampleMix

TAUGHT = "taught"  # the group of all taught gestures; the other groups are never touched
_STEPS = 160
_MIX = SampleMix(background=0.55)  # three examples are soon learned; all that they are not takes longer
# Three examples leave none to calibrate on. Little was seen that is not the gesture, so only steady support counts.
_CALIBRATION = np.array([1.2, 0.2, 2.0, -1.2, -4.4])
_LEAST_MOVEMENT = 0.45  # between postures; a person standing still stays under it


@dataclass(frozen=True, eq=False)
class Lesson:
    model: Model
    examples: int  # how many performances were found
    warnings: list[str]


def teach(model: Model, name: str, tracks: Iterable[Track], seed: int = 0) -> Lesson:
    """Learn a gesture from tracks that each show it once, or several times with pauses.

    It is learned together with those taught before, from the examples that the model keeps of them. Teaching one of
    those again replaces it.
    """
    name = gesture_name(name, "the gesture's name")
    fixed = tuple(group for group in model.groups if group.name != TAUGHT)
    if clash := next((g.name for group in fixed for g in group.gestures if folded(g.name) == folded(name)), None):
        raise GestureSpottingError(f"the model already knows {clash!r}; forget it first, or choose another name")
    shown = [sequence for sequence in _sequences(name, tracks) if any(map(_moves, sequence.examples))]
    if not shown:
        raise GestureSpottingError(f"no example of {name!r} was found: start at rest, in view, and then make it")

    earlier, ignored = [], []
    for group in model.groups:
        for gesture in group.gestures:
            if group.name != TAUGHT:
                ignored += [PoseSequence(gesture.name, track_of(joints).times, joints) for joints in gesture.examples]
            elif folded(gesture.name) != folded(name):
                earlier += _sequences(gesture.name, [track_of(joints) for joints in gesture.examples])
    examples = examples_by_name(shown)
    alike = _resembled(model, name, examples[name])
    sequences = [*shown, *earlier, *(sequence for sequence in ignored if sequence.source not in alike)]
    with threadpool_limits(1):
        trainer = GroupTrainer(TAUGHT, sequences, model.codebook, seed, DEFAULTS, start=_starting_point(model))
        taught = trainer.learn(sequences, _STEPS + min(20 * len(examples_by_name(earlier)), 400), _MIX)

    taught = with_calibration(taught, _CALIBRATION)
    warnings = [f"{name} resembles {other}, which may be reported with it or in its place" for other in alike]
    warnings += [f"the examples disagree: {sentence}" for sentence in odd_examples(examples)]
    if len(examples[name]) < 3:
        warnings.append(f"found only {len(examples[name])} of the three examples that it takes; rest between repeats")
    return Lesson(replace(model, groups=(*fixed, taught)), len(examples[name]), warnings)


def forget(model: Model, name: str) -> Model:
    """The model without a gesture, whose motion it now passes over."""
    if name not in model.gestures:
        raise GestureSpottingError(f"the model knows no {name!r}, only {', '.join(model.gestures)}")
    if len(model.gestures) == 1:
        raise GestureSpottingError(f"{name!r} is the model's only gesture")
    groups = (without(group, {name}) for group in model.groups)
    drawn = ", ".join(other for other in model.notes.get(DRAWN_SYNTHETIC, "").split(", ") if other != name)
    notes = {key: drawn if key == DRAWN_SYNTHETIC else note for key, note in model.notes.items()}
    return replace(model, groups=tuple(group for group in groups if group.gestures), notes=notes)


def _sequences(name: str, tracks: Iterable[Track]) -> list[PoseSequence]:
    clips = [track for track in tracks if len(track)]
    return locate(Recording.clip(f"example {number}", track, name) for number, track in enumerate(clips, start=1))


def _moves(example: Example) -> bool:
    return bool(
        posture_distance(example.sequence.posture, example.sequence.posture[example.start]).max() > _LEAST_MOVEMENT
    )


def _resembled(model: Model, name: str, examples: Sequence[Example]) -> list[str]:
    """The known gestures that at least half of the examples set off."""
    events = {
        sequence: spot_tracks(model, [sequence.as_recording().track])
        for sequence in {e.sequence: None for e in examples}
    }
    heard = Counter(
        label
        for e in examples
        for label in {
            x.label
            for x in events[e.sequence]
            if e.sequence.times[e.start] <= x.time <= e.sequence.times[e.end - 1] + 0.5
        }
    )
    return sorted(label for label, times in heard.items() if 2 * times >= len(examples) and label != name)


def _starting_point(model: Model) -> StateNetwork | None:
    """A network that has already learned how people differ, which three examples cannot show."""
    return next((group.scorer for group in model.groups if isinstance(group.scorer, StateNetwork)), None)
