"""Making a motion stop setting off gestures. Each gesture that it comes near gets a linear discriminant against it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from gesture_spotting.body import Floats, Label, Recording, Track
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.evaluation.matching import in_time
from gesture_spotting.features import RATE
from gesture_spotting.model.model import Model
from gesture_spotting.spotting import Gesture, SpotterSettings, spot_tracks
from gesture_spotting.training.examples.corpus import examples_by_name, locate, sequences_of
from gesture_spotting.training.examples.limbs import ARMS, replace_limb
from gesture_spotting.training.examples.similarity import subsample
from gesture_spotting.training.examples.vocabulary import excerpt
from gesture_spotting.training.teaching.discriminants import discriminant, share_lost
from gesture_spotting.training.teaching.names import relabelled
from gesture_spotting.training.teaching.performances import Performance, Place, performances, varied

MOST_EVENTS = 60  # the surest, that one lesson learns from
_VARIANTS = 72  # of the ignored motion, and of each real gesture
_FAINT, _FAIR = 0.01, 0.2  # confidences from which a candidate counts, in the ignored motion and in a real gesture
_BEFORE, _AFTER, _LONGEST = 2.0, 1.5, 8.0  # seconds around a false event that are its motion, and at most in all
_NOTICEABLE = 0.05  # share of a real gesture's performances


@dataclass(frozen=True, eq=False)
class Correction:
    model: Model
    before: list[Gesture]  # the false events that the old model gave in these recordings
    after: list[Gesture]  # ... and those that the new one still gives
    warnings: list[str]

    @property
    def notes(self) -> list[str]:
        """What was done, as in a Lesson."""
        counts = Counter(event.label for event in self.before).most_common()
        return [f"False events before: {', '.join(f'{n} {name}' for name, n in counts) or 0}. Now: {len(self.after)}"]


def ignore(
    model: Model, tracks: Iterable[Track | Recording], seed: int = 0, *, only: Collection[str] = ()
) -> Correction:
    """Make the motion in these tracks stop setting off gestures, whoever makes it.

    Of a Recording, only the time outside its labels is ignored, and the labelled gestures are protected. `only` names
    the gestures whose events are false. Without it all are, but a person may well walk while they set off a command:
    if they do set one off, groups with no command are left alone.
    """
    recordings = [_as_recording(model, each) for each in tracks]
    if not any(map(sequences_of, recordings)):
        raise GestureSpottingError("there is no motion to ignore: nobody is in view")
    if unknown := set(only) - set(model.gestures):
        raise GestureSpottingError(f"the model knows no {min(unknown)!r}, only {', '.join(model.gestures)}")
    with threadpool_limits(1):
        heard = [event for recording in recordings for event in _false_events(model, recording)]
        names = set(only) or _at_fault(model, heard)
        faint = [(r, e) for r in recordings for e in _false_events(model, r, _FAINT) if e.label in names]
        surest = sorted(faint, key=lambda pair: -pair[1].confidence)[:MOST_EVENTS]
        motions = [motion for recording, event in surest for motion in _motion_of(recording, event)]
        corrected, warnings = _corrected(model, motions, recordings, names, seed) if motions else (model, [])
        after = [e for recording in recordings for e in _false_events(corrected, recording) if e.label in names]

    if not motions:
        warnings.append("this motion comes near no gesture, so the model is unchanged")
    if after:
        warnings.append(f"{len(after)} false events remain; run ignore again with the new model")
    if not only and (others := sorted({event.label for event in heard} - names)):
        warnings.append(f"{', '.join(others)} may really have been made meanwhile, and will still be reported")
    return Correction(corrected, [event for event in heard if event.label in names], after, warnings)


def _as_recording(model: Model, shown: Track | Recording) -> Recording:
    """With the labels of the gestures that the model knows, as it spells them. Any other motion must set off none."""
    return relabelled(shown, model.gestures) if isinstance(shown, Recording) else Recording("", shown)


def _false_events(model: Model, recording: Recording, min_confidence: float = 0.5) -> list[Gesture]:
    """The events that fall in no label."""
    events = spot_tracks(model, [recording.track], SpotterSettings(min_confidence=min_confidence))
    return [event for event in events if not any(_covers(label, event) for label in recording.labels)]


def _covers(label: Label, event: Gesture) -> bool:
    return in_time(event.time, label) and (event.label == label.name or event.start <= label.end)


def _at_fault(model: Model, events: Sequence[Gesture]) -> set[str]:
    """The commands and all that share a group with one, unless only other gestures were set off."""
    names = {g.name for group in model.groups if any(g.is_command for g in group.gestures) for g in group.gestures}
    return set(model.gestures) if events and names.isdisjoint(event.label for event in events) else names


def _motion_of(recording: Recording, event: Gesture) -> Iterator[Floats]:
    """The poses (T, J, 3) around an event, short of the labelled gestures on either side."""
    first = max([event.start - _BEFORE, *(x.end for x in recording.labels if x.end < event.time)])
    last = min([event.time + _AFTER, *(x.start for x in recording.labels if x.start > event.time)])
    part = Recording(recording.source, recording.track.between(max(first, last - _LONGEST), last))
    return (s.joints for s in sequences_of(part) if s.times[0] <= event.time <= s.times[-1] + 1 / RATE)


def _corrected(
    model: Model, motions: Sequence[Floats], recordings: Sequence[Recording], names: set[str], seed: int
) -> tuple[Model, list[str]]:
    rng = np.random.default_rng(seed)
    groups = {index for index, group in enumerate(model.groups) if any(g.name in names for g in group.gestures)}
    shown = list(performances(model, motions, groups, _FAINT)) + list(performances(model, motions, groups, 0.5))
    variants = list(performances(model, varied(motions, _VARIANTS, rng), groups, _FAINT))
    labelled = examples_by_name(locate(recording for recording in recordings if recording.labels))
    gestures, warnings = [list(group.gestures) for group in model.groups], []
    for place in sorted({each.place for each in shown + variants}):
        gesture = gestures[place[0]][place[1]]
        if gesture.name not in names:
            continue
        examples = [*gesture.examples, *map(excerpt, subsample(labelled.get(gesture.name, []), 8))]
        if gesture.is_command:
            examples += [_on_body(motions[int(rng.integers(len(motions)))], each) for each in examples]
        real = _real(model, place, examples, rng, len(examples) // (1 + gesture.is_command))
        own = [each for each in shown if each.place == place]
        if not real and not own:
            continue
        weights = discriminant(real, variants, own)
        gestures[place[0]][place[1]] = replace(gesture, ignored=(*gesture.ignored, weights))
        if (lost := share_lost(real, variants, own)) >= _NOTICEABLE:
            warnings.append(f"{gesture.name} is now harder to find: expect about {lost:.0%} of it to be missed")
    changed = (replace(group, gestures=tuple(each)) for group, each in zip(model.groups, gestures, strict=True))
    return replace(model, groups=tuple(changed)), list(dict.fromkeys(warnings))


def _on_body(motion: Floats, example: Floats) -> Floats:
    """An example's arms on the body in a motion, as its sensor sees them. Neither must tell the two apart."""
    body = np.repeat(motion[np.isnan(motion).sum(axis=(1, 2)).argmin()][None], len(example), axis=0)
    joints = replace_limb(replace_limb(body, example, ARMS[0]), example, ARMS[1])
    return np.where(np.isnan(motion).all(axis=0), np.float32(np.nan), joints)


def _real(
    model: Model, place: Place, examples: Sequence[Floats], rng: np.random.Generator, originals: int
) -> list[Performance]:
    """Variants of a gesture's examples, each with the index of the original that it was made from."""
    found = performances(model, varied(examples, _VARIANTS, rng), {place[0]}, _FAIR) if examples else ()
    return [each._replace(motion=each.motion % originals) for each in found if each.place == place]
