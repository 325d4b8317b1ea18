"""The scoreboard's trained tasks in one process, with what its table leaves out: calibration, and errors by cause.

python -m benchmarks.strangers POSES [--seed N] [TASK...]     POSES holds iri and weizmann as `extract` mirrors them
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.speed.inputs import SHARED
from gesture_spotting.evaluation import Evaluation, evaluate
from gesture_spotting.evaluation.matching import mistakes
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.spotting import spot_tracks
from gesture_spotting.training import train

sys.path.insert(0, str(SHARED / "scoreboard"))
import run as scoreboard
import tasks


def recordings_of(streams, folder):
    """As the command line would read them, in the streams' order, and with None for one that shows nobody."""
    paths = scoreboard.write(streams, folder, labelled=True)
    found = {Path(recording.source): recording for recording in load_recordings([folder])}
    return [found.get(path) for path in paths], list(found.values())


def causes(evaluation):
    counts = Counter()
    for trial in evaluation.trials:
        missed = {id(match.label) for match in trial.matches if not match.event}
        for match in mistakes(trial.matches):
            if not match.event:
                counts["no event"] += 1
            elif id(match.label) in missed:
                counts["mistimed" if match.label.name == match.event.label else "another name"] += 1
                missed.remove(id(match.label))
    return dict(counts)


def without_repeats(trial):
    """The scoreboard allows a clip of jumps to give an event for each."""
    repeated = {label.name for label in trial.recording.labels if trial.recording.is_clip} & tasks.REPEATED
    return replace(trial, matches=[m for m in trial.matches if m.label or m.event.label not in repeated])


def measure(task, poses, seed):
    dataset, folds = tasks.TASKS[task]
    root = poses if dataset in tasks.VIDEO_SETS else SHARED / "data"
    score, trials, predicted, seconds = tasks.Score(), [], [], []
    for fold in folds(root / dataset, SHARED / "data" / dataset / "folds.json"):
        with tempfile.TemporaryDirectory() as folder:
            _, known = recordings_of(fold.train, Path(folder, "train"))
            tested, present = recordings_of(fold.test, Path(folder, "test"))
        began = time.process_time()
        training = train(known, seed=seed)
        seconds.append(time.process_time() - began)
        predicted += training.expected.trials
        trials += map(without_repeats, evaluate(training.model, present).trials)
        for stream, recording in zip(fold.test, tested, strict=True):
            events = spot_tracks(training.model, [recording.track]) if recording else []
            score.add(stream, [tasks.Event(e.label, e.start, e.end, e.time) for e in events])
    evaluation = Evaluation(trials)
    print(
        f"{task:11}{score}  predicted F1 {Evaluation(predicted).score().f1:.3f}  "
        f"calibration error {evaluation.calibration_error:.3f}  missed {causes(evaluation)}  "
        f"training {max(seconds):.0f} CPU s",
        flush=True,
    )
    return trials


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("poses", type=Path)
    parser.add_argument("tasks", nargs="*", default=list(tasks.TASKS))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_intermixed_args()
    pooled = Evaluation([trial for task in options.tasks for trial in measure(task, options.poses, options.seed)])
    print(f"All events together: calibration error {pooled.calibration_error:.3f}")
    for point in pooled.reliability():
        print(f"{point.events:5} events of confidence {point.confidence:.2f}: {point.precision:.2f} right")
