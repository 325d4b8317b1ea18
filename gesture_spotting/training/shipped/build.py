"""Building the shipped model: commands and whole-body motions, from real people and the synthetic performer."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, replace
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from gesture_spotting.body import Recording
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.model.model import DRAWN_SYNTHETIC, Group
from gesture_spotting.model.scorers import StateNetwork
from gesture_spotting.spotting import Model
from gesture_spotting.synthesis import COMMANDS, EVERYDAY, MOTIONS, Performer
from gesture_spotting.training.calibration import with_calibration
from gesture_spotting.training.examples.corpus import examples_by_name, locate
from gesture_spotting.training.examples.vocabulary import initial_hmm
from gesture_spotting.training.scorers.group import limb_codebook
from gesture_spotting.training.settings import DEFAULTS
from gesture_spotting.training.shipped.sources import IGNORE, NEGATIVE, SOURCES, Uses
from gesture_spotting.training.teaching import without
from gesture_spotting.training.trainer import Progress, train_group

type Load = Callable[[list[Path]], list[Recording]]

_PERFORMERS = 12
_NEGATIVE_BIAS = 1.5
_MOTION_BIAS = 1.2  # people stand about for far longer than the recordings that set the calibration
_STEPS = {"commands": 3000, "motions": 1600}


def build_shipped(
    data: Path,
    load: Load,
    *,
    left_out: Collection[str] = (),
    permissive: bool = False,
    seed: int = 0,
    progress: Progress = lambda _: None,
) -> Model:
    """`data` holds a folder for each set. `left_out` names sets or their people, as in `iri/s01`."""
    if unknown := [name for name in left_out if not (data / name).is_dir()]:
        raise GestureSpottingError(f"cannot leave out {unknown[0]}: {data} has no such folder; write SET or SET/PERSON")
    synthetic = list(_performances(seed))
    commands = [replace(r, labels=tuple(x for x in r.labels if x.name in COMMANDS)) for r in synthetic]
    motions = [replace(r, labels=tuple(x for x in r.labels if x.name in MOTIONS)) for r in synthetic]
    commands += _hands_to_the_head(seed)
    motions += _long_commands(seed)
    used = {"synthetic performer": _PERFORMERS}
    for source in SOURCES:
        folder = data / source.folder
        if (permissive and not source.is_permissive) or folder in {data / name for name in left_out}:
            continue
        if not folder.is_dir():
            raise GestureSpottingError(f"{folder} is missing; the model card lists the sets")
        people = [p for p in sorted(folder.glob(source.people)) if p.is_dir() and p not in {data / n for n in left_out}]
        recordings = load(people) if people else []
        commands += _relabelled(recordings, source.commands)
        motions += _relabelled(recordings, source.motions)
        used[source.folder] = used.get(source.folder, 0) + len(people)

    sequences = {"commands": locate(commands), "motions": locate(motions)}
    groups: list[Group] = []
    with threadpool_limits(1):
        codebook = limb_codebook([*sequences["commands"], *sequences["motions"]], DEFAULTS.codebook, seed)
        for name, steps in _STEPS.items():
            group, _ = train_group(
                name, sequences[name], codebook, DEFAULTS, seed, steps, lambda done: progress((len(groups) + done) / 2)
            )
            groups.append(_without_negatives(group) if name == "commands" else _stricter(group, _MOTION_BIAS))
    notes = {"method": "default", "seed": str(seed), "people": ", ".join(f"{n} {name}" for name, n in used.items())}
    model = Model(
        codebook, tuple(groups), notes | ({"left out": ", ".join(left_out)} if left_out else {}), asdict(DEFAULTS)
    )
    return _with_synthetic_examples(model, synthetic)


def _with_synthetic_examples(model: Model, synthetic: Sequence[Recording]) -> Model:
    """The performer's examples are the ones drawn, and replace all that were copied from the motion-capture sets.

    A command also keeps the poses that were estimated from video, which `teach` needs to learn what to ignore.
    """
    examples, groups = examples_by_name(locate(synthetic)), []
    for group in model.groups:
        gestures = []
        for gesture in group.gestures:
            own = initial_hmm(gesture.name, examples[gesture.name]).examples
            gestures.append(replace(gesture, examples=own[:1] + gesture.examples if gesture.name in COMMANDS else own))
        groups.append(replace(group, gestures=tuple(gestures)))
    return replace(model, groups=tuple(groups), notes=model.notes | {DRAWN_SYNTHETIC: ", ".join(model.gestures)})


def _without_negatives(group: Group) -> Group:
    """People make commands far more often than the negatives, which were learned as their equals."""
    negatives = {gesture.name for gesture in group.gestures if gesture.name.startswith(NEGATIVE)}
    if not negatives or not isinstance(group.scorer, StateNetwork):
        return group
    is_negative = np.array([gesture.name in negatives for gesture in group.gestures] + [False])[group.owners]
    *hidden, last = group.scorer.biases
    scorer = replace(group.scorer, biases=(*hidden, last - _NEGATIVE_BIAS * is_negative.astype(np.float32)))
    # That lifts the evidence for every command, true or not.
    return without(_stricter(replace(group, scorer=scorer), 0.7 * _NEGATIVE_BIAS), negatives)


def _stricter(group: Group, log_odds: float) -> Group:
    weights = group.gestures[0].calibration
    return with_calibration(group, np.r_[weights[:-1], weights[-1] - log_odds])


def _performances(seed: int) -> Iterator[Recording]:
    commands = list(COMMANDS)
    for person in range(_PERFORMERS):
        performer = Performer(1000 * (seed + 1) + person, frame_rate=15)
        meanwhile = [f"walk+{commands[person % len(commands)]}", f"sit_on_chair+{commands[-person % len(commands)]}"]
        yield performer.perform([*MOTIONS, *MOTIONS])
        yield performer.perform([*commands, *meanwhile])
        yield from (performer.perform([move] * 2, pause=(0.3, 0.8)) for move in EVERYDAY)


def _hands_to_the_head(seed: int) -> Iterator[Recording]:
    """These are one stroke of beckoning, and as mere background they come up too seldom to be told from it."""
    for person in range(2 * _PERFORMERS):
        performer = Performer(3000 * (seed + 1) + person, frame_rate=15)
        for move in ("drink", "eat", "phone", "scratch_head", "touch_face"):
            yield Recording.clip("synthetic", performer.perform([move], pause=(0.3, 0.8)).track, NEGATIVE)


def _long_commands(seed: int) -> Iterator[Recording]:
    """Without these, an arm is seen held up for long only while walking, and comes to mean walking."""
    for person in range(_PERFORMERS):
        performer = Performer(2000 * (seed + 1) + person, frame_rate=15)
        yield from (replace(performer.perform([name], hold=6, cycles=8), labels=()) for name in COMMANDS)


def _relabelled(recordings: Sequence[Recording], uses: Uses) -> Iterator[Recording]:
    for recording in recordings:
        path = Path(recording.source)
        name = next((name for pattern, name in uses.items() if fnmatch("/".join(path.parts[-3:]), pattern)), None)
        if name == IGNORE:
            yield Recording(recording.source, recording.track)
        elif name:
            yield Recording.clip(
                recording.source, recording.track, name + path.parent.name if name == NEGATIVE else name
            )
