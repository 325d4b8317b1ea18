"""`train` on the scoreboard's `msrc12` task, against its GRU peer if PyTorch is installed."""

import importlib
import importlib.util
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.inputs import SHARED
from benchmarks.speed.rows import command, cpu, row

MSRC12 = SHARED / "data" / "msrc12"


def gru_cost() -> float:
    importlib.import_module("torch")
    sys.path.insert(0, str(SHARED / "scoreboard"))
    fold = next(importlib.import_module("tasks").cross_subject(MSRC12, MSRC12 / "folds.json"))
    names = sorted({label.name for stream in fold.train for label in stream.labels})
    return cpu(importlib.import_module("peers").gru, fold, names)


def main() -> None:
    tested = json.loads((MSRC12 / "folds.json").read_text())[0]
    people = [folder for folder in sorted(MSRC12.iterdir()) if folder.is_dir() and folder.name not in tested]
    with tempfile.TemporaryDirectory() as folder:
        ours = command("train", *people, "-o", Path(folder, "model.npz")).cpu
    if importlib.util.find_spec("torch"):
        theirs = gru_cost()
        row("train on msrc12, of the GRU's CPU", ours / theirs, "x", f"{ours:.0f} / {theirs:.0f} s", at_most=1)
    else:
        row("train on msrc12", ours, "s", "install torch to compare it with the GRU")


if __name__ == "__main__":
    main()
