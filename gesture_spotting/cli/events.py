"""How `spot` prints events: as a table, as JSON lines or as CSV."""

from __future__ import annotations

import csv
import json
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gesture_spotting.cli.terminal import printable

if TYPE_CHECKING:
    from gesture_spotting.body import CameraPose
    from gesture_spotting.spotting import Gesture

_COLUMNS = ("source", "person", "label", "start", "end", "time", "confidence")


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"


class Event(NamedTuple):
    gesture: Gesture
    camera: CameraPose | None  # of the frame that decided it


type Printer = Callable[[Path, Event], None]


def start_printing(form: Format, *, with_reasons: bool) -> Printer:
    """Print the format's header, and return the function that prints a source's event."""
    if form is Format.jsonl:
        return _print_json
    return _table(with_reasons) if form is Format.table else _csv(with_reasons)


def _table(with_reasons: bool) -> Printer:
    def with_reason(label: str, reason: str | None) -> str:
        return f"{label:21} {reason or '-':16}" if with_reasons else f"{label:21}"

    def show(source: Path, event: Event) -> None:
        g = event.gesture
        names = f"{with_reason(printable(g.label), g.rejected)} {printable(str(source))}"
        print(f"{g.time:9.2f} {g.start:9.2f} {g.end:9.2f}  {g.person:6}  {g.confidence:10.2f}  {names}")

    print(f"{'time':>9} {'start':>9} {'end':>9}  person  confidence  {with_reason('gesture', 'rejected')} source")
    return show


def _csv(with_reasons: bool) -> Printer:
    from gesture_spotting.io.tabular.tables import spreadsheet_text

    columns = [*_COLUMNS, "rejected"] if with_reasons else _COLUMNS
    writer = csv.DictWriter(sys.stdout, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()

    def show(source: Path, event: Event) -> None:
        texts = {"source": str(source), "label": event.gesture.label}
        writer.writerow(asdict(event.gesture) | {key: spreadsheet_text(printable(text)) for key, text in texts.items()})

    return show


def _print_json(source: Path, event: Event) -> None:
    gesture, camera = event
    fields = {"source": str(source), **asdict(gesture)}
    fields |= {name: _rounded(getattr(gesture, name)) for name in ("position", "direction", "origin", "target")}
    if camera and camera.fixed_frame:
        fields["fixed_frame"] = camera.fixed_frame
        for name in ("position", "target"):
            fields[f"fixed_{name}"] = _rounded((camera.matrix[:3] @ [*getattr(gesture, name), 1.0]).tolist())
    print(json.dumps(fields))


def _rounded(vector: Sequence[float]) -> list[float] | None:
    return [round(value, 3) for value in vector] if all(map(math.isfinite, vector)) else None
