"""A bench of real rclpy nodes, on loopback and in a domain and namespace of their own."""

import itertools
import os
import signal
import subprocess
import time
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec

import cv2
import numpy as np
import pytest

from gesture_spotting import Model, Spotter
from gesture_spotting.nodes.dds import isolate
from gesture_spotting.nodes.processes import command
from gesture_spotting.synthesis import Performer

if find_spec("rclpy"):
    import rclpy
    from diagnostic_msgs.msg import DiagnosticArray
    from gesture_spotting_msgs.msg import Bodies
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.parameter import Parameter
    from rclpy.signals import SignalHandlerOptions
    from std_msgs.msg import Header

    from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL
    from gesture_spotting.nodes.common import convert
else:
    collect_ignore_glob = ["test_*.py", "*/test_*.py"]

NUMBERS = itertools.count()


class Bench:
    """Nodes run in this process, and only while a test waits in `until`; or else as processes of their own."""

    def __init__(self, cleanup, folder):
        self.namespace = f"/test_{os.getpid()}_{next(NUMBERS)}"
        self._cleanup, self._folder, self._processes = cleanup, folder, []
        self.executor = SingleThreadedExecutor()
        cleanup.callback(self.executor.shutdown)
        self.probe = self._add(rclpy.create_node("probe", namespace=self.namespace))
        self.finished = self.listen(Header, "frame_done")
        self._diagnostics = self.listen(DiagnosticArray, "/diagnostics")
        self._bodies = None

    def node(self, stage, *, under="", **parameters):
        kind = getattr(import_module(f"gesture_spotting.nodes.{stage}.node"), f"{stage.title()}Node")
        overrides = [Parameter(name, value=value) for name, value in parameters.items()]
        node = self._add(kind(namespace=self.namespace + under, parameter_overrides=overrides))
        node.autostart()
        return node

    def process(self, executable, *arguments, **parameters):
        return self.run(*command(executable, self.namespace, parameters), *arguments)

    def run(self, *command, **options):
        log = self._folder / f"{next(NUMBERS)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)
        process.output = log.read_text
        self._processes.append(process)
        self._cleanup.callback(self._end, process)
        return process

    def listen(self, kind, topic, qos=1000):
        heard = []
        self.probe.create_subscription(kind, topic, heard.append, qos)
        return heard

    def publisher(self, kind, topic, qos=30):
        publisher = self.probe.create_publisher(kind, topic, qos)
        self.until(publisher.get_subscription_count)
        return publisher

    def until(self, condition, timeout=90):
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            assert time.monotonic() < deadline, "timed out"
            assert not any((process.poll() or 0) > 0 for process in self._processes), "a process failed"
            self.executor.spin_once(timeout_sec=0.02)
        return result

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def send(self, publisher, message):
        """Publish a frame, and wait until the nodes have finished with it."""
        count = len(self.finished)
        publisher.publish(message)
        self.until(lambda: len(self.finished) > count)

    def play(self, frames, offset=0.0):
        self._bodies = self._bodies or self.publisher(Bodies, "bodies")
        for frame in frames:
            self.send(self._bodies, self.bodies(replace(frame, time=frame.time + offset)))
        self.wait(0.1)

    def bodies(self, frame):
        return convert.bodies_message(self.header(frame.time), convert.quaternion(LEVEL_FROM_OPTICAL), frame)

    def header(self, time):
        return Header(stamp=convert.stamp(time), frame_id="lens")

    def ask(self, kind, service, **fields):
        client = self.probe.create_client(kind, service)
        self.until(client.service_is_ready)
        return client.call_async(kind.Request(**fields))

    def call(self, kind, service, **fields):
        answer = self.ask(kind, service, **fields)
        self.until(answer.done)
        return answer.result()

    def status(self, node, saying="", **lines):
        """The node's next status with these words in its message, as a dictionary."""
        self._diagnostics.clear()

        def found():
            for status in (status for message in self._diagnostics for status in message.status):
                values = {"level": status.level, "message": status.message, **{v.key: v.value for v in status.values}}
                is_it = f"/{status.name}" == f"{self.namespace}/{node}" and saying in status.message
                if is_it and lines.items() <= values.items():
                    return values
            return None

        return self.until(found)

    def set(self, node, **values):
        return node.set_parameters_atomically([Parameter(name, value=value) for name, value in values.items()])

    def remove(self, node):
        self.executor.remove_node(node)
        node.destroy_node()

    def _add(self, node):
        self.executor.add_node(node)
        self._cleanup.callback(lambda: node in self.executor.get_nodes() and self.remove(node))
        return node

    def _end(self, process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        try:
            process.wait(30)
        finally:
            process.kill()
            print(process.output())


@pytest.fixture(scope="session")
def ros(tmp_path_factory):
    isolate()
    # In a shell's background job SIGINT is ignored, and the processes that the tests end with it would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ["ROS_LOG_DIR"] = str(tmp_path_factory.mktemp("ros_log"))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    yield
    rclpy.shutdown()


@pytest.fixture
def bench(ros, tmp_path):
    with ExitStack() as cleanup:
        yield Bench(cleanup, tmp_path)


@pytest.fixture(scope="session")
def perform():
    """Synthetic frames at 15 Hz."""

    def perform(*names, seed=1, **manner):
        performer = Performer(seed, person=7, distance=3.0, offset=0.5, heading=0.0, frame_rate=15.0)
        return list(performer.perform(names, **{"pause": (1.2, 1.3), **manner}).track.frames())

    return perform


@pytest.fixture(scope="session")
def spot():
    """The events that the library finds in these frames."""

    def spot(frames, model=None):
        spotter = Spotter(model or Model.default())
        return [gesture for frame in frames for gesture in spotter.update(frame)]

    return spot


@pytest.fixture
def blank_video(tmp_path):
    """A file, which can stand in for a camera device."""
    writer = cv2.VideoWriter(str(path := tmp_path / "blank.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (64, 48))
    for _ in range(10):
        writer.write(np.zeros((48, 64, 3), np.uint8))
    writer.release()
    return path


@pytest.fixture(scope="session")
def other_model(tmp_path_factory):
    """The file of a model with another codebook, which knows only `clap`."""
    from gesture_spotting.training import train

    recordings = [Performer(seed, heading=0.0, frame_rate=15.0).perform(["clap"] * 3) for seed in range(4)]
    path = tmp_path_factory.mktemp("models") / "clapping.npz"
    train(recordings, effort=0.3).model.save(path)
    return path
