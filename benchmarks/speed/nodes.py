"""What the three nodes cost over the library call, their lag under overload, and how they last.

python -m benchmarks.speed.nodes VIDEO [--inputs | --soak MINUTES]
"""

import argparse
import itertools
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import rclpy
from gesture_spotting_msgs.msg import Activities, Bodies
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Header
from threadpoolctl import threadpool_limits

from gesture_spotting import Model, Spotter
from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL, Image
from gesture_spotting.io.imaging.video import read_video
from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.common.convert import stamp
from gesture_spotting.nodes.common.images import image_message
from gesture_spotting.nodes.common.transforms import transform_message, transform_message_type
from gesture_spotting.nodes.dds import isolate
from gesture_spotting.nodes.processes import running
from gesture_spotting.pose import PoseTracker

RATE = 30.0  # of the camera
FLOOD = 240.0  # images a second, far more than the camera node can take


def paced(images: Sequence[Image], start: float, duration: float, rate: float) -> Iterator[tuple[float, Image]]:
    """Stamps and images at a camera's pace. The video plays to and fro, so that nobody jumps."""
    began = time.monotonic()
    for number, image in zip(range(round(duration * rate)), itertools.cycle([*images, *images[::-1]])):
        time.sleep(max(began + number / rate - time.monotonic(), 0))
        yield round(start + number / rate, 6), image


class Pipeline:
    """Feeds the nodes images, and times each from its publication to its arrival on `topic`."""

    def __init__(self, node: rclpy.node.Node, processes: list[psutil.Process], kind: type, topic: str) -> None:
        self.node, self.processes = node, processes
        self.send_with_image: Callable[[Header], None] = lambda _: None
        self._images = node.create_publisher(ImageMessage, "image", 2)
        self._sent: dict[float, float] = {}
        self._delays: dict[float, float] = {}
        self._start = 0.0
        node.create_subscription(kind, topic, self._on_result, 30)

    def play(self, images: Sequence[Image], duration: float, rate: float = RATE) -> dict[float, float]:
        """The delay in seconds of each image that got through, by its time since the first."""
        self._sent, self._delays, self._start = {}, {}, self._start + 1000
        for moment, image in paced(images, self._start, duration, rate):
            message = image_message(Header(stamp=stamp(moment), frame_id="lens"), image)
            self.send_with_image(message.header)
            self._sent[moment] = time.perf_counter()
            self._images.publish(message)
        time.sleep(0.5)
        return {round(moment - self._start, 6): delay for moment, delay in self._delays.items()}

    def memory_mb(self) -> float:
        return float(sum(process.memory_info().rss for process in self.processes) / 2**20)

    def proportional_memory_mb(self) -> float:
        """Counts the pages of shared libraries once, which the sum of resident sizes does three times."""
        return float(sum(process.memory_full_info().pss for process in self.processes) / 2**20)

    def cpu_seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in self.processes))

    def _on_result(self, message: Activities | Bodies) -> None:
        if sent := self._sent.get(moment := round(seconds(message.header.stamp), 6)):
            self._delays[moment] = time.perf_counter() - sent


@contextmanager
def pipeline(images: Sequence[Image], executables: dict[str, dict[str, object]]) -> Iterator[Pipeline]:
    isolate()
    namespace = f"/benchmark_{os.getpid()}"
    with ExitStack() as stack:
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        stack.callback(rclpy.shutdown)
        node, executor = rclpy.create_node("stopwatch", namespace=namespace), SingleThreadedExecutor()
        stack.callback(node.destroy_node)
        processes = [stack.enter_context(running(name, namespace, values)) for name, values in executables.items()]
        # The spotter sends a frame's events just before its activities.
        last = (Bodies, "bodies") if list(executables) == ["camera_node"] else (Activities, "activities")
        nodes = Pipeline(node, [psutil.Process(process.pid) for process in processes], *last)
        executor.add_node(node)
        (listener := threading.Thread(target=executor.spin)).start()
        stack.callback(listener.join)
        stack.callback(executor.shutdown)
        if not any(nodes.play(images, 1.0) for _ in range(60)):
            raise RuntimeError("the nodes did not start")
        yield nodes


def three_nodes() -> dict[str, dict[str, object]]:
    return {"camera_node": {}, "feature_node": {}, "spotter_node": {}}


def library_delays(images: Sequence[Image], duration: float) -> dict[float, float]:
    tracker, spotter, delays = PoseTracker(), Spotter(Model.default()), {}
    with threadpool_limits(1):
        for start, length in ((1000, 1.0), (0, duration)):  # the first round warms up
            delays = {}
            for moment, image in paced(images, start, length, RATE):
                began = time.perf_counter()
                if frame := tracker.update(moment, image):
                    spotter.update(frame)
                    delays[moment] = time.perf_counter() - began
    return delays


def measure(video: Path, duration: float = 20.0) -> dict[str, float]:
    """Wall-clock figures, so run it on a quiet machine."""
    images = _images_of(video)
    alone = library_delays(images, duration)
    with pipeline(images, three_nodes()) as nodes:
        through = nodes.play(images, duration)
        busy = nodes.cpu_seconds()
        time.sleep(5)
        idle, memory = (nodes.cpu_seconds() - busy) / 5, nodes.memory_mb()
        proportional = nodes.proportional_memory_mb()
    with pipeline(images, {"all_nodes": {}}) as nodes:
        together, one_process = nodes.play(images, duration), nodes.memory_mb()
    with pipeline(images, {"camera_node": {"rate": FLOOD}}) as camera:
        flooded = camera.play(images, 5.0, FLOOD)
    ours, theirs = (np.percentile(list(delays.values()), [50, 99]) * 1000 for delays in (through, alone))
    return {
        "library_ms": theirs[0],
        "median_ms": ours[0] - theirs[0],
        "p99_ms": ours[1] - theirs[1],
        "memory_mb": memory,
        "proportional_memory_mb": proportional,
        "one_process_median_ms": float(np.median(list(together.values()))) * 1000 - theirs[0],
        "one_process_memory_mb": one_process,
        "idle_cpu_percent": 100 * idle,
        # In frames of the rate that the node can keep up.
        "overload_lag_frames": float(np.median(list(flooded.values())) * len(flooded) / 5.0),
        "overload_dropped_percent": 100 * (1 - len(flooded) / (5.0 * FLOOD)),
    }


def input_costs(video: Path, duration: float = 10.0) -> dict[str, float]:
    """The camera node's CPU milliseconds for each frame that it publishes, with each of its optional inputs."""
    images, costs = _images_of(video), {}
    flat_depth, level = np.full(images[0].shape[:2], 4000, np.uint16), np.eye(4)
    level[:3, :3] = LEVEL_FROM_OPTICAL
    for name, links in (("images alone", 0), ("depth", 0), ("1 transform", 1), ("30 transforms", 30)):
        with pipeline(images, {"camera_node": {"fixed_frame": "odom" if links else ""}}) as camera:
            kind, topic = (ImageMessage, "depth") if name == "depth" else (transform_message_type(), "/tf")
            publisher = camera.node.create_publisher(kind, topic, 2)

            def send(header: Header, publisher: Any = publisher, links: int = links) -> None:
                if publisher.msg_type is ImageMessage:
                    return publisher.publish(image_message(header, flat_depth))
                message = transform_message(header.stamp, "odom", "lens", level)
                for joint in range(links - 1):
                    message.transforms += transform_message(
                        header.stamp, "odom", f"joint_{joint}", np.eye(4)
                    ).transforms
                return publisher.publish(message)

            if name != "images alone":
                camera.send_with_image = send
            camera.play(images, 1.0)
            before = camera.cpu_seconds()
            published = len(camera.play(images, duration))
            costs[name] = (camera.cpu_seconds() - before) / published * 1000
    return costs


def soak(video: Path, minutes: int) -> None:
    images = _images_of(video)
    with pipeline(images, three_nodes()) as nodes:
        print("minute  frames  median ms  99% ms  CPU ms a frame  memory MB")
        for minute in range(1, minutes + 1):
            before = nodes.cpu_seconds()
            delays = list(nodes.play(images, 60.0).values())
            cost = (nodes.cpu_seconds() - before) / len(delays) * 1000
            median, worst = np.percentile(delays, [50, 99]) * 1000
            timing = f"{median:9.1f}  {worst:6.1f}  {cost:14.1f}"
            print(f"{minute:6}  {len(delays):6}  {timing}  {nodes.memory_mb():9.1f}", flush=True)


def _images_of(video: Path) -> list[Image]:
    return [shot.image() for shot in itertools.islice(read_video(video), 300)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--soak", type=int, metavar="MINUTES")
    parser.add_argument("--inputs", action="store_true", help="what depth and transforms cost")
    arguments = parser.parse_args()
    if arguments.soak:
        soak(arguments.video, arguments.soak)
    else:
        for name, figure in (input_costs if arguments.inputs else measure)(arguments.video).items():
            print(f"{name:26}{figure:8.1f}")
