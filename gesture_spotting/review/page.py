"""Packs a source, its marks and the scripts in `web/` into one HTML file. `web/recording.js` reads what this writes."""

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gesture_spotting.atomic import replacing
from gesture_spotting.body import BONES, CORE_JOINTS, Floats, Label
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.evaluation.matching import Match
from gesture_spotting.features.resampling import seen_joints
from gesture_spotting.io.dataset import BACKGROUND, most_prominent
from gesture_spotting.io.labels import folded, labels_path
from gesture_spotting.review.footage import Footage
from gesture_spotting.review.marks import PersonMarks, find_marks
from gesture_spotting.spotting import Model, SpotterSettings

_UNSEEN = -32768
_FAINTEST = 0.25  # a gesture that is never this probable gets no row


def write_page(
    path: Path,
    footage: Footage,
    labels: list[Label],
    model: Model | None,
    settings: SpotterSettings,
    groups: Mapping[str, str] | None = None,
) -> None:
    """Write the page. Without a model it has no events. `groups` has the name so far, or "", of each of discovery's."""
    main = most_prominent(footage.tracks).person
    by_person: dict[int, list[Label]] = {track.person: [] for track in footage.tracks}
    for label in labels:
        if (person := main if label.person is None else label.person) not in by_person:
            raise GestureSpottingError(f"{footage.source}: its labels name person {person}, who is not in it")
        by_person[person].append(label)
    people = [find_marks(track, by_person[track.person], model, settings) for track in footage.tracks]
    content: dict[str, Any] = {
        "source": footage.source.resolve().name,
        "labelsPath": str(labels_path(footage.source)),
        "labelsName": labels_path(footage.source).name,
        "gestures": model.gestures if model else [],
        "groups": list((groups or {}).items()),
        "marks": [_mark(own.track.person, mark) for own in people for mark in own.marks],
        "times": _packed(footage.times, "<f8"),
    }
    content["key"] = hashlib.sha256(json.dumps(content).encode()).hexdigest()
    content |= {"joints": CORE_JOINTS, "bones": BONES, "minConfidence": settings.min_confidence, "mainPerson": main}
    content["people"] = [_person(footage, own) for own in people]
    with replacing(path) as draft:
        draft.write_text(_html(content, footage.video or b""), "utf-8")


def _mark(person: int, match: Match) -> dict[str, Any]:
    label, event = match.label, match.event
    mark: dict[str, Any] = {"person": person, "label": None, "event": None}
    if label:
        name = BACKGROUND if folded(label.name) == BACKGROUND else label.name
        mark["label"] = {"name": name, "start": label.start, "end": label.end}
    if event:
        fields = ("start", "end", "time", "confidence", "rejected")
        mark["event"] = {"name": event.label} | {key: getattr(event, key) for key in fields}
    return mark


def _person(footage: Footage, own: PersonMarks) -> dict[str, Any]:
    track = own.track
    times, rows = np.unique(track.times, return_index=True)
    points: Floats = 1000 * seen_joints(track.joints, track.visibility)[:, : len(CORE_JOINTS)]
    if footage.video:
        points = np.where(np.isnan(points[..., :2]), np.nan, 10_000 * footage.pixels[track.person])
    shown = {name: trace for name, trace in own.traces.items() if trace.max(initial=0) >= _FAINTEST}
    return {
        "id": track.person,
        "frames": _packed(footage.times.searchsorted(times), "<u4"),
        "points": _packed(np.nan_to_num(points[rows].round().clip(_UNSEEN + 1, 32767), nan=_UNSEEN), "<i2"),
        "ticks": _packed(own.ticks, "<f8"),
        "traces": [(name, _packed((255 * trace).round(), "u1")) for name, trace in shown.items()],
    }


def _packed(values: ArrayLike, dtype: str) -> str:
    return _base64(np.asarray(values).astype(dtype).tobytes())


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _html(content: Mapping[str, Any], video: bytes) -> str:
    """The user's text is only in the JSON, where it cannot end the element. Each script is a module in a data URL."""
    web = files(__package__) / "web"
    modules = {
        f"#{file.name.removesuffix('.js')}": f"data:text/javascript;base64,{_base64(file.read_bytes())}"
        for file in sorted(web.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".js")
    }
    return Template((web / "page.html").read_text("utf-8")).substitute(
        style=(web / "page.css").read_text("utf-8"),
        modules=json.dumps({"imports": modules}),
        content=json.dumps(content).replace("<", "\\u003c"),
        video=_base64(video),
    )
