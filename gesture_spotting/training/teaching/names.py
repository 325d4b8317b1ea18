"""Matching a user's labels with a model's gestures, whatever their case."""

from collections.abc import Iterable
from dataclasses import replace

from gesture_spotting.body import Recording
from gesture_spotting.io.labels import folded


def as_spelled(name: str, known: Iterable[str]) -> str:
    """The name as it is spelled among these, if it is among them."""
    return next((each for each in known if folded(each) == folded(name)), name)


def relabelled(recording: Recording, names: Iterable[str]) -> Recording:
    """With only the labels of these gestures, spelled as they are. What the others marked becomes background."""
    spellings = {folded(name): name for name in names}
    labels = tuple(replace(x, name=spellings[folded(x.name)]) for x in recording.labels if folded(x.name) in spellings)
    return replace(recording, labels=labels, is_clip=recording.is_clip and bool(labels))
