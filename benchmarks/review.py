"""`review` and `evaluate` on a minute and an hour, and the hour's page in Chromium: python -m benchmarks.review"""

import io
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from playwright.sync_api import sync_playwright
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from benchmarks.speed.inputs import one_person, write_video
from benchmarks.speed.rows import command, row
from gesture_spotting import Model, SpotterSettings
from gesture_spotting.body import JOINTS, Frame
from gesture_spotting.io.labels import labels_path, write_labels
from gesture_spotting.io.messages import BODIES_DEFINITIONS, BODIES_TYPE
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.io.sources import read_source
from gesture_spotting.pose import PoseSettings
from gesture_spotting.review.footage import MAX_VIDEO_BYTES, Footage, read_footage
from gesture_spotting.review.page import write_page
from gesture_spotting.synthesis import Performer

SCRIPT = ["wave", "drink", "stop", "random", "point_left", "shrug", "come", "bend", "raise_hand", "point_right"]
HOUR = 3600
SCROLLS = 60
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]
SCROLL = """async count => {
    for (let step = 0; step < count; step++) {
        document.querySelector("#lanes").dispatchEvent(new WheelEvent("wheel", { deltaX: 40 }));
        await new Promise(requestAnimationFrame);
    }
}"""


def commands(scratch: Path) -> None:
    """On synthetic poses at 15 Hz, as `extract` writes them. The shipped model misses each shrug."""
    part = Performer(frame_rate=15).perform(SCRIPT)
    period = part.track.times[-1] + 1 / 15
    for title, repeats in (("a minute", 1), ("an hour", round(HOUR / period))):
        path, shifts = scratch / f"{repeats}.csv", period * np.arange(repeats)
        frames = [replace(frame, time=frame.time + shift) for shift in shifts for frame in part.track.frames()]
        write_recording(path, frames)
        _write_bag(bag := scratch / f"bag{repeats}", frames)
        labels = (replace(x, start=x.start + shift, end=x.end + shift) for shift in shifts for x in part.labels)
        write_labels(labels_path(path), labels)
        for name, words in {
            "review of a bag": ("review", bag, "-o", scratch / "poses.html"),
            "review": ("review", path, "-o", scratch / "poses.html"),
            "evaluate": ("evaluate", path),
            "evaluate --report": ("evaluate", path, "--report", scratch / "report.html"),
        }.items():
            cost = command(*words)
            row(f"{name}, {title} of poses", cost.cpu, "s CPU", f"{cost.memory:.0f} MB")


def _write_bag(path: Path, frames: list[Frame]) -> None:
    store = get_typestore(Stores.ROS2_JAZZY)
    for name, definition in BODIES_DEFINITIONS.items():
        store.register(get_types_from_msg(definition, name))
    new = {name.rpartition("/")[2]: kind for name, kind in store.types.items()}
    with Writer(path, version=9) as bag:
        topic = bag.add_connection("/bodies", BODIES_TYPE, typestore=store)
        for frame in frames:
            stamp = round((frame.time + 1.8e9) * 1e9)
            header = new["Header"](new["Time"](*divmod(stamp, 10**9)), "camera")
            bodies = [
                new["Body"](0, b.joints.ravel(), b.visibility.astype(float), np.zeros(0, "f4")) for b in frame.bodies
            ]
            message = new["Bodies"](header, new["Quaternion"](0, 0, 0, 1), list(JOINTS), bodies)
            bag.write(topic, stamp, store.serialize_cdr(message, BODIES_TYPE))


def hour_of_video(scratch: Path) -> None:
    """Twenty seconds of real video, repeated, so that an hour's poses need not be estimated."""
    path = write_video(scratch / "clip.mp4", one_person())
    for name, words in {"spot": (), "review": ("-o", scratch / "clip.html")}.items():
        row(f"{name}, 20 s of video", command(name, path, *words).cpu, "s CPU")
    clip = read_footage(path, read_source(path), PoseSettings())
    period = clip.times[-1] + 1 / 15
    shifts = period * np.arange(round(HOUR / period))

    def repeated(times: np.ndarray) -> np.ndarray:
        return np.add.outer(shifts, times).ravel()

    rows = {track.person: np.tile(np.arange(len(track)), len(shifts)) for track in clip.tracks}
    tracks = [replace(track.rows(rows[track.person]), times=repeated(track.times)) for track in clip.tracks]
    pixels = {person: points[rows[person]] for person, points in clip.pixels.items()}
    # The copies stop at the size to which a real hour is compressed.
    video = _looped(clip.video, shifts[: int(MAX_VIDEO_BYTES / len(clip.video))])
    hour = Footage(path, repeated(clip.times), tracks, video, pixels)
    write_page(scratch / "video.html", hour, [], Model.default(), SpotterSettings())


def _looped(video: bytes, shifts: np.ndarray) -> bytes:
    with av.open(file := io.BytesIO(), "w", "mp4") as output:
        stream = None
        for shift in shifts:
            with av.open(io.BytesIO(video)) as clip:
                stream = stream or output.add_stream_from_template(clip.streams.video[0])
                for packet in filter(lambda packet: packet.size, clip.demux()):
                    packet.pts = packet.dts = packet.pts + int(shift / packet.time_base)
                    packet.stream = stream
                    output.mux(packet)
    return file.getvalue()


def in_browser(path: Path) -> None:
    """CPU time of the page's own thread, which is what the user waits for."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE).new_page()
        page.goto("data:,")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            return next(
                m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration"
            )

        page.goto(path.as_uri(), timeout=0)
        page.evaluate(SCROLL, 1)
        marks = page.locator("#rows > *").first.get_attribute("aria-setsize")
        row(f"{path.name}: opening", busy(), "s CPU", f"{path.stat().st_size / 1e6:.0f} MB, {marks} events and labels")
        for view, keys in (("as opened", []), ("half an hour in sight", ["0", "+"])):
            for key in keys:
                page.keyboard.press(key)
            before = busy()
            page.evaluate(SCROLL, SCROLLS)
            row(f"{path.name}: a scrolled frame, {view}", 1000 * (busy() - before) / SCROLLS, "ms CPU", at_most=16)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        commands(Path(folder))
        hour_of_video(Path(folder))
        for name in ("poses.html", "video.html"):
            in_browser(Path(folder) / name)
