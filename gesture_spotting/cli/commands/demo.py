"""`demo`: the whole product at work, with nothing to set up."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.options import source_argument
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.addresses import StreamAddress, is_camera

if TYPE_CHECKING:
    from gesture_spotting.body import Label

Event = tuple[float, int, str, float]  # time, person, label, confidence

SCRIPT = (
    *("wave", "raise_hand", "come", "stop", "point_left", "point_right", "walk", "run", "jump", "bend"),
    *("touch_knee_and_waist", "sit_on_floor", "get_down", "lie_down"),
)
SEED = 20_070_423
HEADING = f"{'time':>8}  {'person':>6}  {'spotted':<22}{'confidence':>10}"


def demo(
    source: Annotated[Path | None, source_argument("A video, bag, pose recording or camera.")] = None,
    ros: Annotated[bool, typer.Option(help="Go through the ROS 2 nodes, on loopback, and not the library.")] = False,
) -> None:
    """Spot a synthetic performer's gestures, or those in a source, with the shipped model."""
    spot = _through_nodes if ros else _through_library
    route = "the ROS 2 nodes" if ros else "the library"
    if source:
        print(f"Spotting through {route}.\n\n{HEADING}", flush=True)
        for event in spot(source):
            print(_row(event), flush=True)
        return

    from gesture_spotting.io.recordings import write_recording
    from gesture_spotting.synthesis import Performer

    performance = Performer(SEED).perform(SCRIPT)
    print(f"A synthetic performer, played through {route}.\n\n{HEADING}  performed", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        write_recording(path := Path(folder, "synthetic.csv"), performance.track.frames())
        _compare(spot(path), performance.labels)


def _compare(events: Iterable[Event], labels: Sequence[Label]) -> None:
    from gesture_spotting.evaluation.matching import in_time

    missed, false = list(labels), 0
    for event in events:
        time, _, name, _ = event
        performed = [label for label in labels if in_time(time, label)]
        if right := next((label for label in performed if label.name == name and label in missed), None):
            missed.remove(right)
        false += right is None
        actual = ", ".join(label.name for label in performed) or "nothing"
        print(f"{_row(event)}  {name if right else f'{actual} (false event)'}", flush=True)
    print(f"\nSpotted {len(labels) - len(missed)} of {len(labels)} synthetic gestures; false events: {false}.")
    if missed:
        print(f"Missed: {', '.join(label.name for label in missed)}.")


def _row(event: Event) -> str:
    time, person, label, confidence = event
    return f"{time:8.2f}  {person:6}  {label:<22}{confidence:10.2f}"


def _through_library(source: Path) -> Iterator[Event]:
    from gesture_spotting.spotting import Model, Spotter

    spotter = Spotter(Model.default())
    for frame in SourceReader().poses(source):
        yield from ((g.time, g.person, g.label, g.confidence) for g in spotter.update(frame))


def _through_nodes(source: Path) -> Iterator[Event]:
    from gesture_spotting.io.imaging.stamped import StampedImage

    try:
        from gesture_spotting.nodes.demo import listen_to_nodes
    except ImportError as error:
        raise GestureSpottingError(f"--ros needs ROS 2 and our messages, as `make setup` gives: {error}") from error

    # A look at the first item names a bad source at once, and fetches the weights, which a node never does.
    first = next(SourceReader().items(source), None)
    executables: dict[str, dict[str, object]] = {"feature_node": {}, "spotter_node": {}}
    if isinstance(first, StampedImage):
        device = source.url if isinstance(source, StreamAddress) else str(source)
        executables["camera_node"] = {"device": device} if is_camera(source) else {}
    if not is_camera(source):
        executables["player"] = {"source": str(source), "lossless": True, "speed": 0.0}
    yield from listen_to_nodes(executables)
