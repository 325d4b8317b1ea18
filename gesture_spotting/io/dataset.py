"""Labelled streams, clips and background motion, gathered from files and folders."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from gesture_spotting.body import SHOULDERS, Label, Recording, Track
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.labels import labels_path, read_labels
from gesture_spotting.io.recordings import is_recording, read_recording

BACKGROUND = "_background"

logger = logging.getLogger(__name__)


def load_recordings(
    paths: Iterable[Path | str], *, read: Callable[[Path], list[Track]] = read_recording
) -> list[Recording]:
    """One recording for each source's most prominent person, and one for each other person that its labels name."""
    sources = [s for p in map(Path, paths) for s in (sorted(filter(is_recording, p.rglob("*"))) if p.is_dir() else [p])]
    return [recording for source in sources for recording in _recordings(source, read(source))]


def most_prominent(tracks: Iterable[Track]) -> Track:
    """The person who is in view longest and nearest."""

    def prominence(track: Track) -> float:
        distances = np.linalg.norm(track.joints[:, SHOULDERS].mean(axis=1), axis=1)
        return float(np.nansum(1 / np.maximum(distances, 0.5)))

    return max(tracks, key=prominence)


def _recordings(source: Path, tracks: list[Track]) -> list[Recording]:
    if not tracks:
        logger.warning("%s: nobody is in it; skipped", source)
        return []
    main = most_prominent(tracks)
    if not labels_path(source).exists():
        name = source.absolute().parent.name
        if name == BACKGROUND:
            return [Recording(str(source), main)]
        return [Recording(str(source), main, (Label(float(main.times[0]), float(main.times[-1]), name),), True)]
    labelled: dict[int, list[Label]] = {}
    for label in read_labels(labels_path(source)):
        labelled.setdefault(main.person if label.person is None else label.person, []).append(label)
    people = {track.person: track for track in tracks}
    if absent := labelled.keys() - people.keys():
        raise GestureSpottingError(f"{labels_path(source)}: person {min(absent)} is not in {source.name}")
    return [Recording(str(source), people[p], tuple(labelled.get(p, ()))) for p in sorted(labelled) or [main.person]]
