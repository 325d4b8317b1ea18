"""Discovery: how well a model trained on what it found spots, and how its time and memory grow.

python -m benchmarks.discovery [spotting] [scaling]
"""

import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from gesture_spotting.body import Label, Recording
from gesture_spotting.discovery import discover
from gesture_spotting.discovery.folder import TRAINING
from gesture_spotting.evaluation import evaluate
from gesture_spotting.io.recordings import read_recording, write_recording
from gesture_spotting.synthesis import Performer
from gesture_spotting.training import train

SHARED = Path(os.environ.get("GESTURE_SPOTTING_DATA", Path(__file__).parents[2] / "shared"))
SEVEN = ["wave", "raise_hand", "point_left", "point_right", "come", "bend", "shrug"]


def spotting(scratch: Path) -> None:
    """Discover and train on the first half of each of the scoreboard's streams, and spot the second."""
    scores = []
    for stream in _scoreboard_streams(scratch):
        middle = min((label.start for label in stream.labels), key=lambda t: abs(t - stream.track.times[-1] / 2))
        first = stream.track.between(0, middle - 1e-3)
        found = discover([first]).labels()
        model = train([Recording("first half", first, tuple(found))], settings=TRAINING).model
        names = _one_to_one([label for label in stream.labels if label.start < middle], found)
        truth = tuple(replace(x, name=names.get(x.name, x.name)) for x in stream.labels if x.start >= middle)
        score = evaluate(model, [Recording("second half", stream.track.between(middle, np.inf), truth)]).score()
        scores.append(score.f1)
        print(
            f"{len(model.gestures)} gestures  F1 {score.f1:.3f}  right {score.right}  missed {score.missed}  "
            f"false {score.false}",
            flush=True,
        )
    print(f"mean F1 on the second halves {statistics.mean(scores):.3f}")


def scaling(scratch: Path) -> None:
    """The whole command on synthetic recordings of the paper's size and ten times that."""
    for repeats in (30, 300):
        names = np.random.default_rng(0).permutation(SEVEN * repeats).tolist()
        track, path = Performer().perform(names, side="right", pause=(0.5, 1.8)).track, scratch / f"{repeats}.csv.gz"
        write_recording(path, track.frames())
        minutes, began = track.times[-1] / 60, time.perf_counter()
        del track
        command = [sys.executable, "-m", "gesture_spotting", "discover", str(path), "-o", str(scratch / str(repeats))]
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
        print(
            f"{minutes:.0f} minutes of synthetic poses: {time.perf_counter() - began:.1f} s, "
            f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB, exit status {status}"
        )


def _scoreboard_streams(scratch: Path) -> Iterator[Recording]:
    sys.path.insert(0, str(SHARED / "scoreboard"))
    data = SHARED / "data/msrc12"
    for stream in importlib.import_module("discovery").streams(data, data / "folds.json"):
        (scratch / "stream.csv").write_text("\n".join(stream.lines) + "\n")
        (track,) = read_recording(scratch / "stream.csv")
        yield Recording("stream", track, tuple(Label(x.start, x.end, x.name) for x in stream.labels))


def _one_to_one(truth: list[Label], found: list[Label]) -> dict[str, str]:
    """The discovered name for each true one, by most time shared."""
    true_names, found_names = (sorted({label.name for label in labels}) for labels in (truth, found))
    shared = np.zeros((len(true_names), len(found_names)))
    for true in truth:
        for label in found:
            overlap = min(true.end, label.end) - max(true.start, label.start)
            shared[true_names.index(true.name), found_names.index(label.name)] += max(overlap, 0)
    return {true_names[i]: found_names[j] for i, j in zip(*linear_sum_assignment(shared, maximize=True), strict=True)}


if __name__ == "__main__":
    for task in sys.argv[1:] or ["scaling", "spotting"]:
        with tempfile.TemporaryDirectory() as folder:
            {"spotting": spotting, "scaling": scaling}[task](Path(folder))
