"""Bringing the manifest of an older model file up to the current format, one version at a time."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

type Manifest = dict[str, Any]


def _from_1(manifest: Manifest) -> None:
    """Format 2 added a feature layout and changed nothing else."""


def _from_2(manifest: Manifest) -> None:
    """Format 3 stores the feature layout, which earlier files only named, and what made the model."""
    model = manifest["Model"]
    model.update(settings={"dict": {}}, version="0.1.0")
    layouts = json.loads(Path(__file__).with_name("released_layouts.json").read_text())
    codebook = model["codebook"]["Codebook"]
    codebook["layout"] = layouts[codebook.pop("descriptor")]
    for gesture in (g["GestureModel"] for group in model["groups"] for g in group["Group"]["gestures"]):
        if gesture["templates"]:
            templates = gesture["templates"]["Templates"]
            templates["trajectories"] = templates.pop("courses")


MIGRATIONS: dict[int, Callable[[Manifest], None]] = {1: _from_1, 2: _from_2}  # each changes the manifest in place
FORMAT_VERSION = max(MIGRATIONS) + 1
