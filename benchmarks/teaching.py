"""How well lessons carry over to people whom the model never saw, and what they cost.

python -m benchmarks.teaching teach POSES MODEL...       POSES holds iri as `extract` mirrors it
python -m benchmarks.teaching ignore POSES MODEL... [--min-confidence 0.05]
python -m benchmarks.teaching speed

Each MODEL is tried on the people of iri that it was built without (`train-shipped --leave-out`), or on all of them if
it was built from everybody.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.speed.inputs import SHARED
from benchmarks.speed.rows import command, cpu, row
from gesture_spotting import Model, Spotter, SpotterSettings
from gesture_spotting.body import Recording
from gesture_spotting.evaluation import evaluate
from gesture_spotting.evaluation.matching import Score
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.io.labels import write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.spotting import spot_tracks
from gesture_spotting.synthesis import COMMANDS, EXTRAS, Performer
from gesture_spotting.training import extend, ignore, teach

MEANINGS = {"attention": "raise_hand", "greeting": "wave", "left": "point_left", "right": "point_right"}
LEAST_CLIPS = 3  # of other people that a motion must set off to be tried


def person_of(clip: Recording) -> str:
    return "/".join(Path(clip.source).parts[-4:-2])


def motion_of(clip: Recording) -> str:
    return Path(clip.source).parent.name


def labelled(clips: Iterable[Recording], names: Sequence[str]) -> list[Recording]:
    """With only these gestures labelled, under the shipped model's names."""
    renamed = ((clip, [replace(x, name=MEANINGS.get(x.name, x.name)) for x in clip.labels]) for clip in clips)
    return [replace(clip, labels=tuple(x for x in labels if x.name in names)) for clip, labels in renamed]


def unseen(model: Model, clips: Sequence[Recording]) -> list[Recording]:
    return [clip for clip in clips if person_of(clip) in model.notes.get("left out", "").split(", ")] or list(clips)


def total(scores: Iterable[Score]) -> Score:
    return Score(*np.sum([(score.right, score.missed, score.false) for score in scores], axis=0).tolist())


def commands_score(model: Model, clips: Sequence[Recording]) -> Score:
    result = evaluate(model, labelled(clips, COMMANDS))
    return total(result.score(name) for name in COMMANDS)


def teaching(models: Sequence[Model], clips: Sequence[Recording]) -> None:
    """Each person whom a model saw teaches it `shrug`, which is then looked for in all clips of the others."""
    shrugs, before, after = [], [], []
    for model in models:
        tests = unseen(model, clips)
        old = commands_score(model, tests)
        for teacher in sorted({person_of(clip) for clip in clips} - {person_of(clip) for clip in tests}):
            examples = [clip.track for clip in clips if (person_of(clip), motion_of(clip)) == (teacher, "shrug")]
            result = evaluate(teach(model, "shrug", examples).model, labelled(tests, [*COMMANDS, "shrug"]))
            shrugs.append(score := result.score("shrug"))
            before.append(old)
            after.append(total(result.score(name) for name in COMMANDS))
            print(f"by {teacher}: {score.right} right, {score.missed} missed, {score.false} false", flush=True)
    row("shrug, on people left out", total(shrugs).f1, "F1", f"{len(shrugs)} lessons", at_least=0.9)
    row("The commands lose", total(before).f1 - total(after).f1, "F1", f"from {total(before).f1:.3f}", at_most=0.02)


def ignoring(model: Model, iri: Sequence[Recording], kinect: Sequence[Recording], least: float) -> list[list[float]]:
    """For each motion, the person with the most false clips gives the lesson; the others' clips are then tried."""
    settings = SpotterSettings(min_confidence=least)

    def fires(model: Model, clip: Recording) -> bool:
        return any(event.label in COMMANDS for event in spot_tracks(model, [clip.track], settings))

    everything = [*unseen(model, iri), *kinect]
    real = [clip for clip in labelled(everything, COMMANDS) if clip.labels]
    false: dict[str, list[Recording]] = defaultdict(list)
    for clip in labelled(everything, COMMANDS):
        if not clip.labels and motion_of(clip) != "_background" and fires(model, clip):
            false[motion_of(clip)].append(clip)
    old, results = commands_score(model, real).f1, []
    for motion, clips in false.items():
        people = [person_of(clip) for clip in clips]
        teacher = max(people, key=people.count)
        if len(others := [clip for clip in clips if person_of(clip) != teacher]) >= LEAST_CLIPS:
            corrected = ignore(model, [clip.track for clip in clips if person_of(clip) == teacher]).model
            stopped = sum(not fires(corrected, clip) for clip in others)
            results.append([stopped, len(others), loss := old - commands_score(corrected, real).f1])
            print(f"{motion:22}by {teacher:15}{stopped:3} of {len(others):2} stopped, F1 lost {loss:.3f}", flush=True)
    return results


def speed() -> None:
    """Lessons from synthetic recordings, and spotting with a model that has had several."""
    shipped, visit = Model.default(), Performer(9).perform([*COMMANDS, *EXTRAS, "walk", "drink"]).track
    inputs = {
        ("teach", "3 examples"): Performer(0).perform(["shrug"] * 3),
        ("teach", "30 examples"): Performer(0).perform(["shrug", "drink"] * 30),
        ("ignore", "one clip"): Performer(0).perform(["stop"]),
        ("ignore", "30 false events"): Performer(0).perform(["stop", "drink"] * 30),
    }
    with tempfile.TemporaryDirectory() as folder:
        for (verb, size), recording in inputs.items():
            shown = replace(recording, labels=tuple(x for x in recording.labels if x.name == "shrug"))
            write_recording(source := Path(folder, "shown.csv"), shown.track.frames())
            write_labels(Path(folder, "shown.labels.csv"), shown.labels)
            name = ["shrug"] if verb == "teach" else []
            library = cpu({"teach": teach, "ignore": ignore}[verb], shipped, *name, [shown])
            cost = command(verb, *name, source, "-o", Path(folder, "new.npz"))
            detail = f"command {cost.cpu:.1f} s, {cost.memory:.0f} MB; {shown.track.times[-1]:.0f} s of poses"
            row(f"{verb}, {size}", library, "CPU s", detail)
    taught = extend(shipped, [Performer(0).perform([*EXTRAS, "drink", "stretch"] * 3)]).model
    taught = ignore(taught, [Performer(0).perform(["stop"]).track]).model
    frames = list(visit.frames())
    ways = {
        "frame by frame": lambda model: list(map(Spotter(model).update, frames)),
        "a recording": lambda model: spot_tracks(model, [visit]),
    }
    for way, spot in ways.items():
        ours, plain = np.min([(cpu(spot, taught), cpu(spot, shipped)) for _ in range(3)], axis=0)
        row(f"Five taught gestures and one ignored, {way}", ours / plain, "x", at_most=1.3)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=("teach", "ignore", "speed"))
    parser.add_argument("poses", type=Path, nargs="?")
    parser.add_argument("models", type=Model.load, nargs="*")
    parser.add_argument("--min-confidence", type=float, default=0.5, help="at which a false clip counts as firing")
    arguments = parser.parse_args()
    if arguments.what == "speed":
        return speed()
    iri = load_recordings([arguments.poses / "iri"])
    if arguments.what == "teach":
        return teaching(arguments.models, iri)
    folder = SHARED / "data" / "utd_kinect"
    kinect = load_recordings(folder / person for person in json.loads((folder / "folds.json").read_text())[0])
    results = [each for model in arguments.models for each in ignoring(model, iri, kinect, arguments.min_confidence)]
    stopped, tried, losses = np.transpose(results)
    detail = f"{stopped.sum():.0f} of {tried.sum():.0f} clips, {len(results)} lessons"
    row("Other people's false clips stopped", stopped.sum() / tried.sum(), "", detail, at_least=0.8)
    return row("The commands lose, on average", losses.mean(), "F1", f"at most {losses.max():.3f}", at_most=0.02)


if __name__ == "__main__":
    main()
