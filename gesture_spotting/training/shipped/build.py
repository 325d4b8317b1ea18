"""Building the shipped model: commands and whole-body motions, from real people and the synthetic performer."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from fnmatch import fnmatch
from pathlib import Path

from threadpoolctl import threadpool_limits

from gesture_spotting.body import Recording
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.model.model import DRAWN_SYNTHETIC, Group, Model
from gesture_spotting.synthesis import COMMANDS, MOTIONS
from gesture_spotting.training.examples.corpus import PoseSequence, examples_by_name, locate
from gesture_spotting.training.examples.vocabulary import initial_hmm
from gesture_spotting.training.scorers.group import limb_codebook
from gesture_spotting.training.shipped import synthetic, variants
from gesture_spotting.training.shipped.extents import located_commands, located_motions
from gesture_spotting.training.shipped.settings import GROUPS
from gesture_spotting.training.shipped.sources import IGNORE, SOURCES, Source, Uses
from gesture_spotting.training.trainer import Progress, train_group

type Load = Callable[[list[Path]], list[Recording]]


def build_shipped(
    data: Path,
    load: Load,
    *,
    left_out: Collection[str] = (),
    permissive: bool = False,
    seed: int = 0,
    effort: float = 1.0,
    progress: Progress = lambda _: None,
) -> Model:
    """`data` holds a folder for each set. `left_out` names sets or their people, as in `iri/s01`."""
    people = dict(_people(data, left_out, permissive=permissive))
    sequences = training_sequences([(SOURCES[index], load(own)) for index, own in people.items() if own], seed)
    groups: list[Group] = []
    with threadpool_limits(1):
        codebook = limb_codebook([*sequences["commands"], *sequences["motions"]], GROUPS["commands"].codebook, seed)
        for name, settings in GROUPS.items():
            steps = round(effort * settings.network.most_steps)
            group, _ = train_group(
                name, sequences[name], codebook, settings, seed, steps, lambda done: progress((len(groups) + done) / 2)
            )
            groups.append(group)
    used = {"synthetic performer": synthetic.PERFORMERS}
    for index, own in people.items():
        used[SOURCES[index].folder] = used.get(SOURCES[index].folder, 0) + len(own)
    notes = {"method": "default", "seed": str(seed), "people": ", ".join(f"{n} {name}" for name, n in used.items())}
    notes |= {"left out": ", ".join(left_out)} if left_out else {}
    model = Model(codebook, tuple(groups), notes, {name: asdict(settings) for name, settings in GROUPS.items()})
    return _with_synthetic_examples(model, seed)


def training_sequences(sets: Iterable[tuple[Source, Sequence[Recording]]], seed: int) -> dict[str, list[PoseSequence]]:
    """What each group learns from, given each source's recordings."""
    performed = list(synthetic.performances(seed))
    commands = located_commands([*_only(performed, COMMANDS), *synthetic.more_commands(seed)])
    motions = [*_only(performed, MOTIONS), *synthetic.long_commands(seed), *synthetic.falls(seed)]
    for source, recordings in sets:
        for sequence in located_commands(list(_relabelled(recordings, source.commands))):
            sequence.weight = source.weight
            commands.append(sequence)
        motions += _relabelled(recordings, source.motions)
    located = located_motions(motions)
    makers = (
        variants.pointing_variants,
        variants.single_strokes,
        variants.unsteady_arms,
        variants.borrowed_hands,
        variants.other_overhead_arms,
    )
    more_commands = [*(s for make in makers for s in make(commands, seed)), *variants.hand_only_signals(commands)]
    more_motions = [*variants.slow_walks(located, seed), *variants.grounded_jumps(located)]
    more_commands += [replace(s, weight=3) for s in located_commands(list(synthetic.hands_to_the_head(seed)))]
    for sequence in (*more_commands, *more_motions, *(s for s in commands + located if synthetic.is_performed(s))):
        sequence.is_recorded = False
    return {"commands": commands + more_commands, "motions": located + more_motions}


def _people(data: Path, left_out: Collection[str], *, permissive: bool) -> Iterator[tuple[int, list[Path]]]:
    """The folders to learn from, for each of SOURCES that is used."""
    if unknown := [name for name in left_out if not (data / name).is_dir()]:
        raise GestureSpottingError(f"cannot leave out {unknown[0]}: {data} has no such folder; write SET or SET/PERSON")
    unwanted = {data / name for name in left_out}
    for index, source in enumerate(SOURCES):
        folder = data / source.folder
        if (permissive and not source.is_permissive) or folder in unwanted:
            continue
        if not folder.is_dir():
            raise GestureSpottingError(f"{folder} is missing; the model card lists the sets")
        yield index, [path for path in sorted(folder.glob(source.people)) if path.is_dir() and path not in unwanted]


def _only(recordings: Iterable[Recording], names: Collection[str]) -> list[Recording]:
    return [replace(r, labels=tuple(label for label in r.labels if label.name in names)) for r in recordings]


def _relabelled(recordings: Sequence[Recording], uses: Uses) -> Iterator[Recording]:
    for recording in recordings:
        parts, parent = Path(recording.source).parts, Path(recording.source).parent
        path, person = "/".join(parts[-3:]), parent.parent if recording.is_clip or parent.name == IGNORE else parent
        name = next((name for pattern, name in uses.items() if fnmatch(path, pattern)), None)
        if name == IGNORE:
            yield Recording(str(person / IGNORE / Path(recording.source).name), recording.track)
        elif name:
            yield Recording.clip(recording.source, recording.track, name)


def _with_synthetic_examples(model: Model, seed: int) -> Model:
    """The performer's examples are the ones drawn, and replace all that were copied from the motion-capture sets.

    A command also keeps real people's poses, which `teach` needs to learn what to ignore.
    """
    examples, groups = examples_by_name(locate(synthetic.performances(seed))), []
    for group in model.groups:
        gestures = []
        for gesture in group.gestures:
            own = initial_hmm(gesture.name, examples[gesture.name]).examples
            gestures.append(replace(gesture, examples=own[:1] + gesture.examples if gesture.name in COMMANDS else own))
        groups.append(replace(group, gestures=tuple(gestures)))
    return replace(model, groups=tuple(groups), notes=model.notes | {DRAWN_SYNTHETIC: ", ".join(model.gestures)})
