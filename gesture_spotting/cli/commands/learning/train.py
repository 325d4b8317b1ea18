"""`train`: a model from labelled recordings or clips."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.models import Data, NewModel, Seed, check_new_model, load_model, print_table, save_lesson
from gesture_spotting.cli.options import with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.cli.terminal import printable, progress
from gesture_spotting.errors import GestureSpottingError

if TYPE_CHECKING:
    from gesture_spotting.training import Training

_ODD_SHOWN = 10


class Method(StrEnum):
    default = "default"
    paper = "paper"


MethodOption = Annotated[Method, typer.Option(help="`paper` is the method of Yang, Park and Lee, a baseline.")]
BaseModel = Annotated[Path | None, typer.Option("--model", help="Add the gestures to this model, and keep its own.")]


@with_source_options
def train(
    paths: Data,
    output: NewModel,
    reader: SourceReader,
    method: MethodOption = Method.default,
    model: BaseModel = None,
    seed: Seed = 0,
) -> None:
    """Learn the gestures in labelled recordings, or in folders of clips."""
    from gesture_spotting import training
    from gesture_spotting.io.dataset import load_recordings

    check_new_model(output, model)
    if model and method != Method.default:
        raise GestureSpottingError(f"--method {method} makes a new model, and cannot add to --model")
    base = load_model(model) if model else None
    recordings = load_recordings(paths, reader.settings, poses=reader.poses, each=reader.each)
    if base:
        with progress("training", 1) as show:
            lesson = training.extend(base, recordings, seed, show)
        save_lesson(lesson, output)
        return
    with progress("training", 1) as show:
        result = training.train(recordings, method.value, seed, show)
    result.model.save(output)
    _print_account(result)
    print(f"Wrote {printable(str(output))}")


def _print_account(result: Training) -> None:
    rows = []
    for gesture in (gesture for group in result.model.groups for gesture in group.gestures):
        score, kind = result.expected.score(gesture.name), "arms" if gesture.is_command else "body"
        found = f"{score.right} of {score.right + score.missed}"
        rows.append((gesture.name, result.examples[gesture.name], len(gesture.stay), kind, found, score.false))
    print_table(("gesture", "examples", "states", "made with", "set aside and found", "false"), rows)
    total = result.expected.score()
    if total.right + total.missed:
        print(
            f"\nExpect an F1 of about {total.f1:.2f} on new people, from {total.right + total.missed} examples "
            "set aside during training.\nWithout a folder for each person, new people may do worse than that."
        )
    else:
        print("\nToo few examples to say how well it will do; give at least three of each gesture.")
    for first, second in result.confusable:
        print(printable(f"Easily confused: {first} and {second}"))
    for sentence in result.odd[:_ODD_SHOWN]:
        print(printable(f"Odd example: {sentence}"))
    if len(result.odd) > _ODD_SHOWN:
        print(f"... and {len(result.odd) - _ODD_SHOWN} less odd ones")
