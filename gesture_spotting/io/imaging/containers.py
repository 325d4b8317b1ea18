"""What video files and pictures say of their own size.

OpenCV ends a truncated video as though it were whole, and decodes a picture of any size.
"""

import struct
from pathlib import Path
from typing import BinaryIO

MATROSKA = b"\x1a\x45\xdf\xa3"
JPEG_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def declared_size(path: Path) -> int:
    """The bytes that an MP4, QuickTime, AVI or Matroska file's own structure calls for; 0 for other kinds."""
    with path.open("rb") as file:
        start = file.read(8)
        if start.startswith(b"RIFF"):
            return _end_of_riff(file)
        if start.startswith(MATROSKA):
            return _end_of_segment(file)
        return _end_of_boxes(file) if start[4:] in (b"ftyp", b"moov", b"mdat", b"wide") else 0


def _read(file: BinaryIO, offset: int, count: int) -> bytes:
    file.seek(min(offset, 2**40))
    return file.read(count)


def _end_of_riff(file: BinaryIO) -> int:
    end = 0
    while (header := _read(file, end, 8)).startswith(b"RIFF"):
        size = int.from_bytes(header[4:], "little")
        if size == 0xFFFFFFFF:  # written to a pipe, so the size was never filled in
            break
        end += 8 + size
    return end


def _end_of_boxes(file: BinaryIO) -> int:
    end = offset = 0
    while len(header := _read(file, offset, 16)) >= 8:
        size = int.from_bytes(header[:4], "big")
        size = int.from_bytes(header[8:], "big") if size == 1 else size
        if size < 8:  # a last box may give no size
            break
        offset += size
        if header[4:8] in (b"mdat", b"moov", b"moof"):  # phones append trailers that are no boxes
            end = offset
    return end


def _end_of_segment(file: BinaryIO) -> int:
    end = 0
    for _element in ("header", "segment"):
        field = _read(file, end + 4, 8).ljust(8, b"\0")
        length = min(9 - field[0].bit_length(), 8)
        unknown = (1 << 7 * length) - 1  # what a live recorder writes
        size = int.from_bytes(field[:length], "big") & unknown
        end += 4 + length + (0 if size == unknown else size)
    return end


def picture_size(data: memoryview) -> tuple[int, int] | None:
    """The width and height that a PNG or JPEG declares, before memory is spent on it. None for other data."""
    return _png_size(data) if bytes(data[:4]) == b"\x89PNG" else _jpeg_size(data)


def _png_size(data: memoryview) -> tuple[int, int] | None:
    offset = 8
    while bytes(data[offset + 4 : offset + 8]) != b"IEND":  # OpenCV allocates whatever length a chunk claims
        offset += 12 + int.from_bytes(data[offset : offset + 4], "big")
        if offset > len(data):
            return None
    return int.from_bytes(data[16:20], "big"), int.from_bytes(data[20:24], "big")


def _jpeg_size(data: memoryview) -> tuple[int, int] | None:
    offset = 2 if bytes(data[:2]) == b"\xff\xd8" else len(data)
    while offset + 9 <= len(data) and data[offset] == 0xFF:
        marker = data[offset + 1]
        if marker in JPEG_FRAME_MARKERS:
            height, width = struct.unpack_from(">HH", data, offset + 5)
            return width, height
        offset += 1 if marker == 0xFF else 2 + int.from_bytes(data[offset + 2 : offset + 4], "big")
    return None
