"""The model file: an .npz of plain arrays, with a JSON manifest that says how they fit together."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from gesture_spotting.atomic import replacing
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.model.migrations import FORMAT_VERSION, MIGRATIONS

MAX_MODEL_BYTES = 256 * 2**20  # unpacked

_DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
    *(EOFError, MemoryError, OSError, RuntimeError, SyntaxError, TokenError, zipfile.BadZipFile, zlib.error),
)


def write_archive(path: Path, model: object) -> None:
    """Save nested dataclasses, whose names and fields are the format."""
    arrays: dict[str, Any] = {}
    manifest = json.dumps(_pack(model, arrays)).encode()
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, format_version=FORMAT_VERSION, manifest=np.frombuffer(manifest, np.uint8), **arrays)


def read_archive[T](path: Path, parts: Iterable[type], check: Callable[[Any], T]) -> T:
    """Make what a file of any released format describes, out of these dataclasses alone, and `check` it."""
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
            manifest = json.loads(arrays["manifest"].tobytes())
            for older in range(version, FORMAT_VERSION):
                MIGRATIONS[older](manifest)
            return check(_unpack(manifest, arrays, {part.__name__: part for part in parts}))
    except _DAMAGE as error:
        raise GestureSpottingError(f"{path}: not a whole gesture model ({' '.join(str(error).split())})") from error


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


def _unpack(part: Any, arrays: Mapping[str, Any], parts: Mapping[str, type]) -> Any:
    if isinstance(part, list):
        return tuple(_unpack(item, arrays, parts) for item in part)
    if not isinstance(part, dict):
        return part
    ((kind, content),) = part.items()
    if kind == "array":
        array = arrays[content]
        return array.astype(np.float32) if array.dtype == np.float16 else array
    members = {key: _unpack(value, arrays, parts) for key, value in content.items()}
    return members if kind == "dict" else parts[kind](**members)
