"""How a camera is named: by its number, its device, or the URL of its stream."""

import os
import re
from pathlib import Path
from typing import override

_URL = re.compile(r"(rtsps?|https?)://", re.IGNORECASE)


class StreamAddress(Path):
    """A network camera. It goes wherever a source's path does, and shows no password there: only `url` has it."""

    def __init__(self, url: str) -> None:
        self.url = url
        super().__init__(redacted(url))

    @override
    def __str__(self) -> str:
        return redacted(self.url)

    @override
    def with_segments(self, *segments: str | os.PathLike[str]) -> Path:  # type: ignore[override]
        return Path(*segments)


def redacted(source: str) -> str:
    """A source's name without what may be secret in a URL: the user and password, the query, and a password=."""
    if not _URL.match(source):
        return source
    return re.sub(r"(?is)(?<=://).*@|\?.*|(pass\w*|pwd|token|key)=.*", "", source)


def source_path(name: Path | str | int) -> Path:
    """A camera's number as its device, and a URL as an address. A file that is called a number stays as it is."""
    if isinstance(name, str) and _URL.match(name):
        return StreamAddress(name)
    if isinstance(name, int) or (str(name).isdecimal() and not Path(name).exists()):
        return Path(f"/dev/video{name}")
    return name if isinstance(name, Path) else Path(name)


def is_camera(path: Path) -> bool:
    return isinstance(path, StreamAddress) or str(path).startswith(("/dev/video", "/dev/v4l/")) or path.is_char_device()
