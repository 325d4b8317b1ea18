"""An open bag: its topics, and their messages as objects."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.bags.storage import Channel, Storage, open_storage
from gesture_spotting.io.messages import BODIES_DEFINITIONS

ENCODINGS = ("cdr", "ros1")


class Entry(NamedTuple):
    topic: str
    kind: str  # as in sensor_msgs/msg/Image
    arrival: float  # seconds
    message: Any


class Bag:
    def __init__(self, storage: Storage) -> None:
        self.duration = storage.duration  # seconds; 0 if the bag has no index
        self._storage = storage

    def topics(self, *kinds: str) -> list[str]:
        """The topics that hold messages of one of these types."""
        return sorted({channel.topic for channel in self._channels(kinds)})

    def read(self, topics: Collection[str], *kinds: str) -> Iterator[Entry]:
        """The messages of these types on these topics, in order of arrival."""
        decoders = {channel: _decoder(channel) for channel in self._channels(kinds) if channel.topic in topics}
        remaining = sum(self._storage.counts[channel] for channel in decoders)
        with _naming_damage():
            for channel, arrival, data in self._storage.records(decoders):
                remaining -= 1
                yield Entry(channel.topic, channel.kind, arrival, decoders[channel](data))
        if remaining > 0:
            raise GestureSpottingError(f"{remaining} messages that its index lists are missing; reindex the bag")

    def _channels(self, kinds: Collection[str]) -> list[Channel]:
        return [c for c, count in self._storage.counts.items() if count and c.kind in kinds and c.encoding in ENCODINGS]


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    """A bag's file or folder. Every error that arises while it is open names it."""
    try:
        with ExitStack() as stack:
            with _naming_damage():
                storage = open_storage(path, stack)
            yield Bag(storage)
    except GestureSpottingError as error:
        raise GestureSpottingError(f"{path}: {error}") from error


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (GestureSpottingError, ImportError, PermissionError):
        raise
    except Exception as error:  # damage surfaces from SQLite, zstd, lz4, YAML and struct, each in its own class
        raise GestureSpottingError(f"the bag is damaged or cut short ({_first_line(error)})") from error


@lru_cache(maxsize=32)
def _decoder(channel: Channel) -> Callable[[bytes], Any]:
    """Decodes by the bag's own definition. Bags from before ROS 2 Iron have none, and hold the types of that time."""
    from rosbags.typesys import Stores, TypesysError, get_types_from_msg, get_typestore

    store = get_typestore(Stores.EMPTY if channel.definition else Stores.ROS2_HUMBLE)
    try:
        for kind, text in ({channel.kind: channel.definition} if channel.definition else BODIES_DEFINITIONS).items():
            store.register(get_types_from_msg(text, kind))
        store.get_msgdef(channel.kind)
    except (TypesysError, KeyError) as error:
        raise GestureSpottingError(f"cannot use its definition of {channel.kind} ({_first_line(error)})") from error
    decode = store.deserialize_cdr if channel.encoding == "cdr" else store.deserialize_ros1
    return partial(decode, typename=channel.kind)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
