"""The executables. `python -m gesture_spotting.nodes.main NAME` runs one without an install."""

import json
import os
import signal
import sys
import threading
from importlib import import_module
from queue import SimpleQueue

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.nodes.dds import unless_set_up

# Launch arguments, as a JSON object of parameters. As ROS arguments they would lose to a parameter file that has
# both a `/**` block and a node's own, and a stream's password would be logged with the command line.
OVERRIDES_VARIABLE = "GESTURE_SPOTTING_PARAMETERS"


def camera_node() -> int:
    return _run("camera.node.CameraNode", profile="any_driver.xml")


def feature_node() -> int:
    return _run("feature.node.FeatureNode")


def spotter_node() -> int:
    return _run("spotter.node.SpotterNode")


def all_nodes() -> int:
    return _run(
        "spotter.node.SpotterNode", "feature.node.FeatureNode", "camera.node.CameraNode", profile="any_driver.xml"
    )


def commander_node() -> int:
    return _run("commander.node.CommanderNode")


def player() -> int:
    return _run("player.node.Player", profile="shared_memory.xml")


def _run(*classes: str, profile: str = "") -> int:
    """Spin these nodes until a signal, a failure or the end of their work. Only images need a DDS `profile`."""
    # rclpy's own handlers shut the context down under a running callback, which ends in a traceback.
    endings: SimpleQueue[BaseException | None] = SimpleQueue()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: endings.put(None))
    # The matrices are too small to gain from threads, which would spin between frames.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    os.environ.update(unless_set_up(profile) if profile else {})

    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.parameter import Parameter
    from rclpy.signals import SignalHandlerOptions

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    given = json.loads(os.environ.get(OVERRIDES_VARIABLE, "{}"))
    overrides = [Parameter(name, value=value) for name, value in given.items()]
    executor, nodes, stopping = SingleThreadedExecutor(), [], threading.Event()

    def spin() -> None:
        try:
            for path in classes:
                module, name = path.rsplit(".", 1)
                kind = getattr(import_module(f"{__package__}.{module}"), name)
                nodes.append(node := kind(parameter_overrides=overrides))
                executor.add_node(node)
                node.autostart()
            while not stopping.is_set():
                executor.spin_once()
        except BaseException as error:
            endings.put(error)

    spinner = threading.Thread(target=spin)
    spinner.start()
    ending = endings.get()
    executor.create_task(stopping.set)
    spinner.join()
    for node in nodes:
        node.destroy_node()
    rclpy.shutdown()
    if isinstance(ending, GestureSpottingError):
        sys.exit(f"error: {ending}")
    if ending:
        raise ending
    return 0


if __name__ == "__main__":
    sys.exit(globals()[sys.argv.pop(1)]())
