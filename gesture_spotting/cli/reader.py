"""Reading sources for a command: with progress, on all cores, and past a file that fails."""

from __future__ import annotations

import logging
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gesture_spotting.cli.terminal import describe, is_watched, log_to_terminal, progress, without_progress
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.addresses import is_camera
from gesture_spotting.io.settings import CaptureSettings
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.workers import exit_with_parent

if TYPE_CHECKING:
    from gesture_spotting.body import Frame, Track
    from gesture_spotting.io.imaging.stamped import StampedImage

MANY_BYTES = 30e6  # of pose recordings, below which starting processes takes longer than the work

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SourceReader:
    """The options that say how sources are read, and the ways to read them."""

    settings: PoseSettings = field(default_factory=PoseSettings)
    capture: CaptureSettings = field(default_factory=CaptureSettings)
    topic: str | None = None
    depth_topic: str | None = None
    fixed_frame: str | None = None
    jobs: int = 0

    def __post_init__(self) -> None:
        if self.jobs < 0:
            raise GestureSpottingError(f"jobs must be 0 or more, not {self.jobs}")

    def poses(self, source: Path) -> Iterator[Frame]:
        """One source's frames. Ctrl-C ends a camera's, so that what it saw is kept."""
        from gesture_spotting.io.sources import estimate_poses

        return estimate_poses(self.items(source), self.settings, name=str(source))

    def tracks(self, source: Path) -> list[Track]:
        from gesture_spotting.io.dataset import load_tracks

        return load_tracks(source, settings=self.settings, poses=self.poses)[0]

    def items(self, source: Path) -> Iterator[StampedImage | Frame]:
        """One source's images or poses. The weights are fetched if this is the first image ever."""
        from gesture_spotting.io.imaging.camera import Camera
        from gesture_spotting.io.recordings import is_recording
        from gesture_spotting.io.sources import read_source

        if is_camera(source):
            camera = Camera(source, self.capture)
            with _on_interrupt(camera.close):
                yield from self._with_weights(camera)
        elif is_recording(source):
            yield from read_source(source, settings=self.settings)
        else:
            items = read_source(
                source, self.topic, self.settings, depth_topic=self.depth_topic, fixed_frame=self.fixed_frame
            )
            yield from _with_progress(source, self._with_weights(items))

    def each[T](self, sources: Sequence[Path], work: Callable[[Path], T]) -> Iterator[tuple[Path, T]]:
        """`work`'s result for each source, in order. Failures are logged as they come, and raise after the last."""
        if len(sources) == 1:
            yield sources[0], work(sources[0])
            return
        failures = 0
        with progress(f"{len(sources)} sources", len(sources)) as show:
            for done, (source, outcome) in enumerate(zip(sources, self._attempts(sources, work), strict=True), 1):
                show(done)
                if isinstance(outcome, Exception):
                    failures += 1
                    logger.error(describe(outcome))
                else:
                    yield source, outcome
        if failures:
            raise GestureSpottingError(f"{failures} of {len(sources)} sources failed; the others are done")

    def _attempts[T](self, sources: Sequence[Path], work: Callable[[Path], T]) -> Iterable[T | Exception]:
        from joblib import Parallel, cpu_count, delayed

        from gesture_spotting.io.imaging.video import is_video
        from gesture_spotting.io.recordings import is_recording

        if any(map(is_camera, sources)):
            raise GestureSpottingError("a camera never ends, so it must be the only source")
        if any(map(is_video, sources)):
            self._fetch_weights()  # once, and not in every worker
        is_light = all(map(is_recording, sources)) and sum(s.stat().st_size for s in sources if s.exists()) < MANY_BYTES
        jobs = self.jobs or (1 if is_light else max(cpu_count() // self.settings.threads, 1))
        jobs = min(jobs, max(len(sources), 1))
        parallel = Parallel(jobs, return_as="generator", initializer=exit_with_parent, initargs=(os.getpid(),))
        attempts: Iterable[T | Exception] = parallel(delayed(_attempt)(work, source) for source in sources)
        return attempts

    def _with_weights(self, items: Iterable[StampedImage | Frame]) -> Iterator[StampedImage | Frame]:
        from gesture_spotting.io.imaging.stamped import StampedImage

        for index, item in enumerate(items):
            if index == 0 and isinstance(item, StampedImage):
                self._fetch_weights()
            yield item

    def _fetch_weights(self) -> None:
        from gesture_spotting.pose.networks.weights import fetch_weights

        if self.settings.weights is None:  # a folder that the user names is used as it is
            fetch_weights()


def _attempt[T](work: Callable[[Path], T], source: Path) -> T | Exception:
    log_to_terminal()
    try:
        with without_progress():
            return work(source)
    except (GestureSpottingError, OSError) as error:
        return error


def _with_progress(source: Path, items: Iterable[StampedImage | Frame]) -> Iterator[StampedImage | Frame]:
    from gesture_spotting.io.sources import duration_of

    with progress(source.name, duration_of(source) if is_watched() else None) as show:
        start = None
        for item in items:
            start = item.time if start is None else start
            show(item.time - start)
            yield item


@contextmanager
def _on_interrupt(action: Callable[[], None]) -> Iterator[None]:
    previous = signal.signal(signal.SIGINT, lambda *_: action())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
