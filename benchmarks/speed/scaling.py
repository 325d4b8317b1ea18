"""How CPU and memory grow from a usual job to one about ten times its size. Poses here are synthetic.

python -m benchmarks.speed.scaling [videos] [bags] [recordings] [vocabularies]
"""

import itertools
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.speed.inputs import one_person, people, write_bag, write_video
from benchmarks.speed.rows import Cost, command, python, row
from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.labels import labels_path, write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.synthesis import Performer

TEN = ["wave", "raise_hand", "point_left", "point_right", "come", "stop", "bend", "jump", "shrug", "clap"]
STREAM = """
import sys, gesture_spotting as g
spotter = g.Spotter(g.Model.default())
for frame in g.read_poses(sys.argv[1]):
    spotter.update(frame)
"""


def compare(what: str, growth: float, run: Callable[[Path], Cost], small: Path, large: Path) -> None:
    before, after = run(small), run(large)
    detail = f"{before.cpu:.1f} to {after.cpu:.1f} s, {before.memory:.0f} to {after.memory:.0f} MB"
    row(what, max(after.cpu / before.cpu, after.memory / before.memory), "x", detail, at_most=growth)


def full_hd(image: Image) -> Image:
    return cv2.copyMakeBorder(cv2.resize(image, (1440, 1080)), 0, 0, 240, 240, cv2.BORDER_REPLICATE)


def videos(folder: Path) -> None:
    def video(name: str, images: Iterator[Image], count: int = 300) -> Path:
        return write_video(folder / f"{name}.mp4", itertools.islice(images, count))

    def extract(path: Path) -> Cost:
        return command("extract", path, "-o", folder / "poses.csv.gz", "--max-people", 8)

    usual = video("usual", one_person())
    compare("extract, 640x480 to 1080p", 6.75, extract, usual, video("large", map(full_hd, one_person())))
    eight = (np.hstack([image, image[:, ::-1]]) for image in people(4))
    compare("extract, 1 to 8 people", 8, extract, usual, video("eight", eight))
    longer = video("longer", itertools.cycle(one_person()), 3000)
    compare("spot, 10 to 100 s of video", 10, lambda path: command("spot", path), usual, longer)


def looped(path: Path, hours: float) -> Path:
    performance = Performer(0, frame_rate=15).perform(TEN)
    write_recording(path, performance.track.frames())
    header, *rows = path.read_text().splitlines(keepends=True)
    cells, period = [row.partition(",")[2] for row in rows], performance.track.times[-1] + 1 / 15
    starts = np.arange(round(hours * 3600 / period)) * period
    with path.open("w") as file:
        file.write(header)
        for start in starts:
            file.writelines(f"{start + time},{rest}" for time, rest in zip(performance.track.times, cells, strict=True))
    labels = (replace(x, start=x.start + start, end=x.end + start) for start in starts for x in performance.labels)
    write_labels(labels_path(path), labels)
    return path


def recordings(folder: Path) -> None:
    hour, ten_hours = looped(folder / "hour.csv", 1), looped(folder / "ten_hours.csv", 10)
    compare("spot, 1 to 10 hours of poses", 10, lambda path: command("spot", path), hour, ten_hours)
    compare("evaluate, 1 to 10 hours of poses", 10, lambda path: command("evaluate", path), hour, ten_hours)
    minutes = looped(folder / "minutes.csv", 0.1)
    compare("Spotter.update, 6 to 60 minutes of poses", 10, lambda path: python("-c", STREAM, path), minutes, hour)


def bags(folder: Path) -> None:
    short, long = (write_bag(folder / f"{count}", itertools.islice(one_person(), count)) for count in (60, 600))
    for name, options in (("", ()), (" with depth and tf", ("--depth-topic", "depth", "--fixed-frame", "odom"))):
        compare(f"spot, 2 to 20 s of a bag{name}", 10, partial(command, "spot", *options), short, long)


def vocabulary(folder: Path, performers: int) -> Path:
    """Each performer's ten gestures count as gestures of their own."""
    for seed in range(performers):
        performance = Performer(seed, frame_rate=15).perform(TEN * 4)
        write_recording(path := folder / f"{seed}.csv", performance.track.frames())
        write_labels(labels_path(path), (replace(x, name=f"{x.name}_{seed}") for x in performance.labels))
    return folder


def vocabularies(folder: Path) -> None:
    ten, hundred = vocabulary(folder / "ten", 1), vocabulary(folder / "hundred", 10)
    compare("train, 10 to 100 gestures", 10, lambda path: command("train", path, "-o", f"{path}.npz"), ten, hundred)
    for name in ("spot", "evaluate"):

        def run(path: Path, name: str = name) -> Cost:
            return command(name, ten, "--model", f"{path}.npz")

        compare(f"{name}, 10 to 100 gestures", 10, run, ten, hundred)


if __name__ == "__main__":
    for group in (videos, bags, recordings, vocabularies):
        if sys.argv[1:] and group.__name__ not in sys.argv[1:]:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            group(Path(scratch))
