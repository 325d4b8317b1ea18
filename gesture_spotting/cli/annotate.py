"""`spot --annotate`: a source's images with skeletons, gestures and the reasons for rejections drawn on them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gesture_spotting.body import Frame
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.drawing.overlay import Overlay
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.imaging.stamped import StampedImage
from gesture_spotting.io.imaging.video import is_video, video_timing, writing_video
from gesture_spotting.io.sources import estimate_poses
from gesture_spotting.spotting import Gesture, Spotter


def annotate(
    reader: SourceReader, source: Path, target: Path, spotter: Spotter
) -> Iterator[tuple[Frame, list[Gesture]]]:
    """Yield each frame with the gestures that it decides. The video appears once they have all been taken."""
    if target.resolve() == source.resolve():
        raise GestureSpottingError(f"{target} is the input, and would be overwritten; choose another name")
    frame, overlay = Frame(0.0), Overlay()

    def drawn_afterwards(items: Iterator[StampedImage | Frame]) -> Iterator[StampedImage]:
        for item in items:
            if isinstance(item, Frame):
                raise GestureSpottingError(f"{source} holds poses and no images, so there is nothing to draw on")
            yield item
            with suppress(GestureSpottingError):  # `estimate_poses` reports unreadable images
                add(item.time, overlay.draw(item.image(), frame, item.time))

    rate = video_timing(source, reader.settings.frame_rate)[0] if is_video(source) else 30.0
    with writing_video(target, min(rate, 60.0)) as add:
        for frame in estimate_poses(drawn_afterwards(reader.items(source)), reader.settings, name=str(source)):
            gestures = spotter.update(frame)
            overlay.update(frame.time, gestures, spotter.activities(), spotter.rejections())
            yield frame, gestures
