"""The folder that `discover` writes, and the training data in it once the user has named the gestures."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from gesture_spotting.atomic import replacing
from gesture_spotting.body import Frame, Recording, Track
from gesture_spotting.discovery.discovery import Discovery
from gesture_spotting.discovery.report import write_report
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.io.group_names import GROUP, NAMES, REPORT, read_names
from gesture_spotting.io.labels import labels_path, write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.training.settings import CalibrationSettings, TrainingSettings

# For `train`. Discovered examples were picked for being alike, so those set aside overstate how well true ones score.
TRAINING = TrainingSettings(calibration=CalibrationSettings(unknown_share=0.05, margin=2.4))

_INSTRUCTIONS = """\
# Write a name after each gesture that is worth keeping, as in `gesture_1: wave`.
# Those left without one are learned as motion to ignore. Two with the same name become one gesture.
"""


def write_folder(folder: Path, discovery: Discovery, recordings: Mapping[Path, Sequence[Track]]) -> None:
    """Write each recording with its labels, the report and the naming file.

    `recordings` has the file to write for each source, and its tracks in the order in which `discover` had them.
    """
    titles: list[str] = []
    for path, tracks in recordings.items():
        title, labels = str(path.relative_to(folder)).removesuffix(".csv.gz"), []
        for track in tracks:
            person = track.person if len(tracks) > 1 else None
            labels += [replace(label, person=person) for label in discovery.labels(len(titles))]
            titles.append(title if person is None else f"{title}, person {person}")
        write_labels(labels_path(path), sorted(labels, key=lambda label: label.start))
        merged = heapq.merge(*(track.frames() for track in tracks), key=lambda frame: frame.time)
        moments = groupby(merged, key=lambda frame: frame.time)
        write_recording(path, (Frame(time, sum((f.bodies for f in frames), ())) for time, frames in moments))
    write_report(folder / REPORT, discovery, titles)
    entries = "".join(f"# {len(g.performances)} times\n{g.name}: \n" for g in discovery.gestures)
    with replacing(folder / NAMES) as draft:
        draft.write_text(f"{_INSTRUCTIONS}\n{entries}", "utf-8")


def named_recordings(folder: Path) -> list[Recording]:
    """The folder's recordings, with the user's names for the groups, and without the groups that have none.

    A label that the user has given a name of its own keeps it.
    """
    names = {group: name for group, name in read_names(folder / NAMES).items() if name}
    recordings = load_recordings([folder])
    found = {label.name for recording in recordings for label in recording.labels}
    if not found:
        raise GestureSpottingError(f"{folder} holds no discovered gestures")
    if unknown := [group for group in names if group not in found]:
        raise GestureSpottingError(f"{folder / NAMES}: {unknown[0]!r} is in none of the labels files")
    names = {name: name for name in found if not GROUP.fullmatch(name)} | names
    if not names:
        raise GestureSpottingError(f"{folder / NAMES}: no gesture is named yet; write a name as in `gesture_1: wave`")
    return [
        replace(recording, labels=tuple(replace(x, name=names[x.name]) for x in recording.labels if x.name in names))
        for recording in recordings
    ]
