"""Labelled streams, clips and background motion, gathered from files and folders."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from gesture_spotting.body import SHOULDERS, Floats, Frame, Label, Recording, Track, tracks_of
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.labels import (
    find_labels,
    folded,
    gesture_name,
    labels_files,
    labels_path,
    read_labels,
    read_labels_and_lines,
)
from gesture_spotting.io.recordings import is_recording, read_label_column, read_tracks_and_times
from gesture_spotting.io.sources import find_sources, read_poses
from gesture_spotting.pose.settings import PoseSettings

BACKGROUND = "_background"
SLACK = 1.0  # seconds by which a label may overhang its recording

type Loaded = tuple[list[Track], Floats]  # with the time of every frame, whether or not anybody is in it
type _Poses = Callable[[Path], Iterable[Frame]]
type _Each = Callable[[Sequence[Path], Callable[[Path], Loaded]], Iterable[tuple[Path, Loaded]]]

logger = logging.getLogger(__name__)


def load_recordings(
    paths: Iterable[Path | str],
    settings: PoseSettings | None = None,
    *,
    poses: _Poses | None = None,
    each: _Each | None = None,
    clip_name: str | None = None,
) -> list[Recording]:
    """One recording for each person that a source's labels name, or else for its most prominent person.

    `poses` reads a video or a bag in place of `read_poses`, and `each` may share the sources among processes.
    `clip_name` says what clips show, where their folders' names do not.
    """
    paths, settings = [Path(path) for path in paths], settings or PoseSettings()
    sources = find_sources(paths)
    files = _match_labels_files(paths, sources)
    lines = {source: read_labels_and_lines(file) for source, file in files.items()}
    columns = {source: _label_column(source, settings) for source in sources if source not in files}
    _check_none_forgotten({s: labels for s, labels in columns.items() if not (clip_name and s in paths)})
    names = _clip_names([source for source, labels in columns.items() if labels is None], paths, clip_name)
    load = partial(load_tracks, settings=settings, poses=poses)
    recordings = []
    for source, (tracks, times) in each(sources, load) if each else zip(sources, map(load, sources), strict=True):
        labels = _placed(lines[source], files[source], times) if source in files else columns[source]
        if tracks:
            recordings += [_clip(source, tracks, names[source])] if labels is None else _streams(source, tracks, labels)
        else:
            logger.warning("%s: nobody is in it; skipped", source)
    return _with_one_spelling(recordings)


def load_tracks(source: Path, *, settings: PoseSettings, poses: _Poses | None = None) -> Loaded:
    if is_recording(source):
        return read_tracks_and_times(source, settings.frame_rate, settings.aspect_ratio)
    frames = list(poses(source) if poses else read_poses(source, settings))
    return tracks_of(frames), np.array([frame.time for frame in frames])


def labels_of(source: Path, settings: PoseSettings | None = None) -> list[Label] | None:
    """What a source's labels file says, or else its label column. None if it has neither."""
    file = find_labels(source)
    return read_labels(file) if file else _label_column(source, settings or PoseSettings())


def placed_labels(source: Path, times: Floats, settings: PoseSettings) -> list[Label] | None:
    """The same, checked against the source's frame times and put on their clock."""
    file = find_labels(source)
    return _placed(read_labels_and_lines(file), file, times) if file else _label_column(source, settings)


def most_prominent(tracks: Iterable[Track]) -> Track:
    """The person who is in view longest and nearest."""

    def prominence(track: Track) -> float:
        distances = np.linalg.norm(track.joints[:, SHOULDERS].mean(axis=1), axis=1)
        return float(np.nansum(1 / np.maximum(distances, 0.5)))

    return max(tracks, key=prominence)


def _match_labels_files(paths: list[Path], sources: list[Path]) -> dict[Path, Path]:
    """The sources' labels files. A misnamed one would turn its source into a clip, so none may be left over."""
    inside = [folder for path in paths if path.is_dir() and path not in sources for folder in _folders(path)]
    listings = {folder: labels_files(folder) for folder in {*inside, *(labels_path(s).parent for s in sources)}}
    matched = {s: file for s in sources if (file := find_labels(s, listings[labels_path(s).parent]))}
    present = {file for folder in inside for file, *_ in listings[folder].values() if ".labels." in file.name.lower()}
    if left_over := present - set(matched.values()):
        raise GestureSpottingError(f"{min(left_over)} matches no recording, video or bag; rename or remove it")
    return matched


def _check_none_forgotten(columns: dict[Path, list[Label] | None]) -> None:
    """`columns` has the label column, if any, of each source that has no labels file."""
    clips = {s.parent: s for s, labels in columns.items() if labels is None and _folder_name(s) != BACKGROUND}
    with_columns = {source.parent for source, labels in columns.items() if labels is not None}
    for folder, clip in clips.items():
        if folder in with_columns or labels_files(folder):
            raise GestureSpottingError(
                f"{clip} has no labels, but other files in its folder do; add {labels_path(clip).name}, "
                "or move it to a folder named after its gesture"
            )


def _folders(top: Path) -> list[Path]:
    children = (path for path in sorted(top.iterdir()) if not path.name.startswith(".") and not path.is_symlink())
    return [top, *(folder for child in children if child.is_dir() for folder in _folders(child))]


def _label_column(source: Path, settings: PoseSettings) -> list[Label] | None:
    if not is_recording(source):
        return None
    return read_label_column(source, frame_rate=settings.frame_rate, aspect_ratio=settings.aspect_ratio)


def _placed(lines: dict[Label, int], file: Path, times: Floats) -> list[Label]:
    """The labels, if they lie within these times. A player shows a bag's time from its start, not its stamps."""
    if not (len(times) and lines):
        return []
    first, last = float(times.min()), float(times.max())
    counts_from_zero = first > last - first + SLACK and max(label.end for label in lines) <= last - first + SLACK
    shift = first if counts_from_zero else 0.0
    if shift:
        logger.warning("%s: its times are taken to count from the recording's start, at %.3f s", file, first)
    for label, line in lines.items():
        if label.start + shift < first - SLACK or label.end + shift > last + SLACK:
            raise GestureSpottingError(
                f"{file}, line {line}: {label.name} from {label.start:.12g} to {label.end:.12g} s lies outside "
                f"the recording, which runs from {first:.2f} to {last:.2f} s"
            )
    return [replace(label, start=label.start + shift, end=label.end + shift) for label in lines]


def _folder_name(source: Path) -> str:
    name = source.parent.resolve().name if source.parent.name in ("", "..") else source.parent.name
    return BACKGROUND if folded(name) == BACKGROUND else name


def _clip_names(clips: list[Path], paths: list[Path], clip_name: str | None) -> dict[Path, str]:
    """What each clip shows. If a folder is named `clip_name`, then the other folders are named for gestures too."""
    names = {clip: _folder_name(clip) for clip in clips}
    if clip_name is None:
        return names
    sorted_in = {clip.absolute().parent.parent for clip in clips if folded(names[clip]) == folded(clip_name)}
    is_sorted = {clip: clip.absolute().parent.parent in sorted_in if clip in paths else sorted_in for clip in clips}
    return {clip: name if name == BACKGROUND or is_sorted[clip] else clip_name for clip, name in names.items()}


def _clip(source: Path, tracks: list[Track], name: str) -> Recording:
    track = most_prominent(tracks)
    if name == BACKGROUND:
        return Recording(str(source), track)
    return Recording.clip(str(source), track, gesture_name(name, str(source.parent)))


def _streams(source: Path, tracks: list[Track], labels: list[Label]) -> list[Recording]:
    people, main = {track.person: track for track in tracks}, most_prominent(tracks).person
    by_person: dict[int, list[Label]] = {}
    for label in sorted(labels, key=lambda label: (label.start, label.end)):
        person = main if label.person is None else label.person
        if person not in people:
            present = ", ".join(map(str, people))
            raise GestureSpottingError(f"{source}: its labels name person {person}, but it holds only {present}")
        by_person.setdefault(person, []).extend([label] if folded(label.name) != BACKGROUND else [])
    for person, own in by_person.items():
        _check_seen(source, people[person], own)
    return [Recording(str(source), people[p], tuple(by_person.get(p, ()))) for p in sorted(by_person) or [main]]


def _check_seen(source: Path, track: Track, labels: list[Label]) -> None:
    if (backwards := np.diff(track.times) < -SLACK).any():
        raise GestureSpottingError(
            f"{source}: time runs backwards after {track.times[backwards.argmax()]:.2f} s, so its labels are ambiguous"
        )
    for label in labels:
        if np.searchsorted(track.times, label.start - SLACK) == np.searchsorted(track.times, label.end + SLACK):
            logger.warning(
                "%s: person %d is not in view for %s at %.2f s", source, track.person, label.name, label.start
            )


def _with_one_spelling(recordings: list[Recording]) -> list[Recording]:
    """Names that differ only in case are one gesture, under the commonest spelling."""
    counts = Counter(label.name for recording in recordings for label in recording.labels)
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name != name.lower(), name)):
        if usual.setdefault(folded(name), name) != name:
            logger.warning("%r and %r differ only in case; both are read as the first", usual[folded(name)], name)
    return [
        replace(recording, labels=tuple(replace(x, name=usual[folded(x.name)]) for x in recording.labels))
        for recording in recordings
    ]
