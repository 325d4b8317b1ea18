"""The three kinds of bag file as topics and serialised messages.

Nothing here looks into a message or its definition, so a topic that is not read cannot make a bag unreadable.
The libraries are imported on first use, since most sources are no bags.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from gesture_spotting.errors import GestureSpottingError


@dataclass(frozen=True)
class Channel:
    """A topic, and how its messages are stored."""

    topic: str
    kind: str  # the type's name, as in sensor_msgs/msg/Image
    encoding: str  # "cdr" for ROS 2, "ros1", or another that we do not read
    definition: str  # the type's .msg text; empty if the bag has none


type Record = tuple[Channel, float, bytes]  # with the time of arrival, in seconds


@dataclass(frozen=True)
class Storage:
    """An open bag, or one of its files."""

    counts: Counter[Channel]  # of messages
    duration: float  # seconds
    records: Callable[[Collection[Channel]], Iterator[Record]]  # those of some channels, in order of arrival


def is_bag(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix in _OPENERS
    metadata = path / "metadata.yaml"
    return metadata.is_file() and b"rosbag2_bagfile_information" in metadata.read_bytes()


def open_storage(path: Path, stack: ExitStack) -> Storage:
    """A bag's file or folder, which stays open as long as `stack` does."""
    return _folder(path, stack) if path.is_dir() else _OPENERS[path.suffix](path, stack)


def _folder(path: Path, stack: ExitStack) -> Storage:
    import yaml
    import zstandard

    metadata = yaml.safe_load((path / "metadata.yaml").read_bytes())["rosbag2_bagfile_information"]
    mode, method = str(metadata.get("compression_mode")).lower(), metadata.get("compression_format")
    if mode in ("file", "message") and method != "zstd":
        raise GestureSpottingError(f"it is compressed with {method}, and only zstd is read")
    if (opener := _OPENERS.get(_SUFFIXES.get(storage := metadata["storage_identifier"], ""))) is None:
        raise GestureSpottingError(f"it is stored as {storage!r}, and only mcap and sqlite3 are read")
    parts = []
    for file in (path / Path(name).name for name in metadata["relative_file_paths"]):
        if not file.is_file():
            raise GestureSpottingError(f"its file {file.name} is missing")
        if mode == "file":
            packed, file = file, Path(stack.enter_context(TemporaryDirectory()), file.stem)
            with packed.open("rb") as source, file.open("wb") as target:
                zstandard.ZstdDecompressor().copy_stream(source, target)
        parts.append(opener(file, stack))

    def records(channels: Collection[Channel]) -> Iterator[Record]:
        for channel, time, data in (record for part in parts for record in part.records(channels)):
            yield channel, time, zstandard.decompress(data) if mode == "message" else data

    return Storage(sum((part.counts for part in parts), Counter()), sum(part.duration for part in parts), records)


def _mcap(path: Path, stack: ExitStack) -> Storage:
    from mcap import records as mcap
    from mcap.reader import SeekingReader

    reader = SeekingReader(stack.enter_context(path.open("rb")), validate_crcs=True)
    summary, counts = reader.get_summary(), Counter[Channel]()
    # Putting a file without an index in order would hold all of it in memory.
    messages = partial(reader.iter_messages, log_time_order=bool(summary and summary.chunk_indexes))

    def channel_of(schema: mcap.Schema | None, channel: mcap.Channel) -> Channel:
        text = schema.data.decode(errors="replace") if schema and schema.encoding in _MSG_TEXTS else ""
        return Channel(channel.topic, _kind(schema.name if schema else ""), channel.message_encoding, text)

    def records(wanted: Collection[Channel]) -> Iterator[Record]:
        for schema, stored, message in messages({channel.topic for channel in wanted}):
            if (channel := channel_of(schema, stored)) in wanted:
                yield channel, message.log_time / 1e9, message.data

    if summary and summary.channels and (totals := summary.statistics) and totals.channel_message_counts:
        for number, stored in summary.channels.items():
            count = totals.channel_message_counts.get(number, 0)
            counts[channel_of(summary.schemas.get(stored.schema_id), stored)] += count
        return Storage(counts, (totals.message_end_time - totals.message_start_time) / 1e9, records)
    return Storage(Counter(channel_of(schema, stored) for schema, stored, _ in messages()), 0.0, records)


def _sqlite(path: Path, stack: ExitStack) -> Storage:
    query = stack.enter_context(closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True))).execute
    texts = {}
    if query("SELECT 1 FROM sqlite_master WHERE name = 'message_definitions'").fetchone():  # since ROS 2 Iron
        rows = query("SELECT topic_type, encoding, encoded_message_definition FROM message_definitions")
        texts = {kind: text for kind, encoding, text in rows if encoding in _MSG_TEXTS}
    channels = {
        number: Channel(topic, _kind(kind), encoding, texts.get(kind, ""))
        for number, topic, kind, encoding in query("SELECT id, name, type, serialization_format FROM topics")
    }
    counts = Counter[Channel]()
    for number, count in query("SELECT topic_id, count(*) FROM messages GROUP BY topic_id"):
        counts[channels[number]] += count

    def records(wanted: Collection[Channel]) -> Iterator[Record]:
        numbers = [number for number, channel in channels.items() if channel in wanted]
        chosen = f"FROM messages WHERE topic_id IN ({','.join('?' * len(numbers))}) ORDER BY timestamp"
        for number, time, data in query(f"SELECT topic_id, timestamp, data {chosen}", numbers):
            yield channels[number], time / 1e9, data

    (duration,) = query("SELECT max(timestamp) - min(timestamp) FROM messages").fetchone()
    return Storage(counts, (duration or 0) / 1e9, records)


def _ros1(path: Path, stack: ExitStack) -> Storage:
    from rosbags.rosbag1 import Reader

    reader, counts = stack.enter_context(Reader(path)), Counter[Channel]()
    channels = {c.id: Channel(c.topic, c.msgtype, "ros1", c.msgdef.data) for c in reader.connections}
    for connection in reader.connections:
        counts[channels[connection.id]] += connection.msgcount

    def records(wanted: Collection[Channel]) -> Iterator[Record]:
        for connection, time, data in reader.messages([c for c in reader.connections if channels[c.id] in wanted]):
            yield channels[connection.id], time / 1e9, data

    return Storage(counts, reader.duration / 1e9, records)


def _kind(name: str) -> str:
    """ROS 1's sensor_msgs/Image as ROS 2 names it."""
    return name.replace("/", "/msg/") if name.count("/") == 1 else name


_MSG_TEXTS = ("ros1msg", "ros2msg")
_OPENERS = {".bag": _ros1, ".mcap": _mcap, ".db3": _sqlite}
_SUFFIXES = {"mcap": ".mcap", "sqlite3": ".db3"}
