"""The model file: an .npz of plain arrays, with a JSON manifest that says how they fit together."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from gesture_spotting.atomic import replacing
from gesture_spotting.body import JOINTS
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features import Codebook
from gesture_spotting.mixtures import Mixture
from gesture_spotting.model.model import GestureModel, Group, Model
from gesture_spotting.model.scorers import Inputs, StateNetwork, SymbolTable
from gesture_spotting.model.templates import Templates
from gesture_spotting.spotting.endpoint import EVIDENCE, Endpointer

FORMAT_VERSION = 2
MAX_MODEL_BYTES = 256 * 2**20  # unpacked

# The only things that a file can make. Their names and fields are the format.
_PARTS = {
    p.__name__: p for p in (Model, Codebook, Mixture, Group, GestureModel, StateNetwork, Inputs, SymbolTable, Templates)
}
_DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
    *(EOFError, MemoryError, OSError, RuntimeError, SyntaxError, TokenError, zipfile.BadZipFile, zlib.error),
)


def write_model(path: Path, model: Model) -> None:
    arrays: dict[str, Any] = {}
    manifest = json.dumps(_pack(model, arrays)).encode()
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, format_version=FORMAT_VERSION, manifest=np.frombuffer(manifest, np.uint8), **arrays)


def read_model(path: Path) -> Model:
    if not path.is_file():
        raise GestureSpottingError(f"{path}: no such model file")
    try:
        with zipfile.ZipFile(path) as archive, np.load(path, allow_pickle=False) as arrays:
            if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                raise GestureSpottingError(f"{path}: a model may unpack to at most {MAX_MODEL_BYTES >> 20} MB")
            if (version := int(arrays["format_version"])) > FORMAT_VERSION:
                raise GestureSpottingError(
                    f"{path}: model format {version} is newer than this version's {FORMAT_VERSION}; "
                    "upgrade gesture_spotting"
                )
            model: Model = _unpack(json.loads(arrays["manifest"].tobytes()), arrays)
        _try_out(model)
    except _DAMAGE as error:
        raise GestureSpottingError(f"{path}: not a whole gesture model ({' '.join(str(error).split())})") from error
    return model


def _pack(part: Any, arrays: dict[str, Any]) -> Any:
    if is_dataclass(part):
        return {type(part).__name__: {f.name: _pack(getattr(part, f.name), arrays) for f in fields(part)}}
    if isinstance(part, np.ndarray):
        with np.errstate(over="ignore"):
            halves = part.dtype == np.float32 and np.array_equal(part, part.astype(np.float16), equal_nan=True)
        name = f"array_{len(arrays)}"
        arrays[name] = part.astype(np.float16) if halves else part
        return {"array": name}
    if isinstance(part, dict):
        return {"dict": {key: _pack(value, arrays) for key, value in part.items()}}
    return [_pack(item, arrays) for item in part] if isinstance(part, tuple) else part


def _unpack(part: Any, arrays: Mapping[str, Any]) -> Any:
    if isinstance(part, list):
        return tuple(_unpack(item, arrays) for item in part)
    if not isinstance(part, dict):
        return part
    ((kind, content),) = part.items()
    if kind == "array":
        array = arrays[content]
        return array.astype(np.float32) if array.dtype == np.float16 else array
    members = {key: _unpack(value, arrays) for key, value in content.items()}
    return members if kind == "dict" else _PARTS[kind](**members)


def _try_out(model: Model) -> None:
    """Run one tick, so that parts that do not fit fail now and not on the robot."""
    with np.errstate(all="raise", under="ignore"):
        angles = model.codebook.describe(np.random.default_rng(0).random((1, len(JOINTS), 3), np.float32))
        for group in model.groups:
            scores = group.scorer.start()(angles, model.codebook.encode(angles))
            if scores.shape != (1, group.network.size) or not np.isfinite(scores).all():
                raise ValueError(f"group {group.name!r} gives no usable scores")
            Endpointer(group).push(scores, angles, min_confidence=0.5)
            for gesture in group.gestures:
                strangeness = gesture.templates.strangeness(angles) if gesture.templates else 0
                if not np.isfinite(np.full(len(EVIDENCE), strangeness + 1) @ gesture.calibration):
                    raise ValueError(f"{gesture.name!r} gives no usable confidence")
                if any(joints.shape[1:] != (len(JOINTS), 3) or not len(joints) for joints in gesture.examples):
                    raise ValueError(f"an example of {gesture.name!r} is no motion")
    if not model.gestures or not all(isinstance(text, str) for text in (*model.gestures, *model.notes.values())):
        raise ValueError("its names and notes are not text")
