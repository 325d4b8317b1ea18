"""Accuracy beyond the scoreboard: poor cameras, and whether confidence is a probability.

python -m benchmarks.accuracy robustness [MODEL]     without a model, trains one on msrc12
"""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.speed.inputs import SHARED
from gesture_spotting import Model, SpotterSettings
from gesture_spotting.body import ANKLES, HIPS, KNEES, Recording, Track
from gesture_spotting.evaluation import evaluate
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.training import train


def only(track: Track, kept: np.ndarray) -> Track:
    return Track(track.person, track.times[kept], track.joints[kept], track.visibility[kept])


def turned(axis: str, degrees: float) -> Callable[[Track], Track]:
    def turn(track: Track) -> Track:
        centre = np.nanmedian(track.joints[:, HIPS], axis=(0, 1))
        matrix = Rotation.from_euler(axis, degrees, degrees=True).as_matrix()
        return replace(track, joints=(track.joints - centre) @ matrix.T + centre)

    return turn


def without_legs(track: Track) -> Track:
    visibility = track.visibility.copy()
    visibility[:, KNEES + ANKLES] = 0
    return replace(track, visibility=visibility)


CONDITIONS: dict[str, Callable[[Track], Track]] = {
    "as recorded": lambda track: track,
    "10 frames a second": lambda track: only(track, np.diff(np.floor(track.times * 10), prepend=-1) > 0),
    "a fifth of the frames dropped": lambda track: only(track, np.random.default_rng(0).random(len(track)) > 0.2),
    "turned 30 degrees": turned("z", 30),
    "camera pitched 15 degrees down": turned("y", -15),
    "camera pitched 15 degrees up": turned("y", 15),
}


def people(folder: Path, dataset: str, fold: int, *, tested: bool) -> list[Path]:
    names = json.loads((SHARED / "data" / dataset / "folds.json").read_text())[fold]
    return [
        person
        for person in sorted((folder / dataset).iterdir())
        if person.is_dir() and (person.name in names) == tested
    ]


def robustness(model_file: str | None = None) -> None:
    def recordings(*, tested: bool) -> list[Recording]:
        return load_recordings(people(SHARED / "data", "msrc12", 0, tested=tested))

    model, tests = (
        Model.load(model_file) if model_file else train(recordings(tested=False)).model,
        recordings(tested=True),
    )
    for name, change in CONDITIONS.items():
        print(f"{name:32}F1 {evaluate(model, [replace(r, track=change(r.track)) for r in tests]).score().f1:.3f}")
    commands = {gesture.name for gesture in model.groups[0].gestures if gesture.is_command}
    arms = [r for r in tests if r.labels[0].name in commands]
    whole, cropped = (
        evaluate(model, x).score().f1 for x in (arms, [replace(r, track=without_legs(r.track)) for r in arms])
    )
    print(f"{'arm gestures, legs out of view':32}F1 {cropped:.3f}, against {whole:.3f} with them")

    for least in (0.2, 0.5, 0.8):
        result = evaluate(model, tests, SpotterSettings(min_confidence=least))
        print(f"min_confidence {least}: {result.score().missed} missed, {result.score().false} false")
        if least == 0.5:
            events = [(m.event.confidence, bool(m.label)) for trial in result.trials for m in trial.matches if m.event]
    confidences, right = np.array(events).T
    for low, high in pairwise((0.5, 0.7, 0.9, 0.97, 1.001)):
        within = (confidences >= low) & (confidences < high)
        print(
            f"{within.sum():5} events of confidence {confidences[within].mean():.2f}: {right[within].mean():.2f} right"
        )


if __name__ == "__main__":
    {"robustness": robustness}[sys.argv[1]](*sys.argv[2:])
