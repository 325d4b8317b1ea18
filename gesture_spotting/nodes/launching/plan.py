"""The launch files' arguments, and the processes that follow from them. Nothing here needs `launch`."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.nodes.dds import unless_set_up

STAGES = ("camera", "feature", "spotter")
OUTPUTS = ("nav2", "twist", "twist_stamped")

type Given = Mapping[str, str]


class Argument(NamedTuple):
    default: str | None  # None if it must be given; empty leaves the choice to the parameter file
    description: str


@dataclass(frozen=True)
class Process:
    executable: str
    overrides: Mapping[str, object]  # parameters that win over any parameter file
    remappings: Mapping[str, str] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    respawn: bool = False
    ends_launch: bool = False


_COMMON = {
    "namespace": Argument("", "Of all nodes and topics; one for each camera."),
    "params_file": Argument("", "The nodes' parameters. Start from a copy of config/spotting.yaml."),
    "model": Argument("", "A model file, in place of the shipped one."),
    "fixed_frame": Argument("", "A frame that stands still, such as odom. The camera's pose then comes from tf."),
    "nodes": Argument(",".join(STAGES), "Which of them run on this machine."),
    "one_process": Argument("false", "Run all three nodes in one process, which saves memory."),
    "respawn": Argument("true", "Restart a process that dies."),
}
SPOTTING_ARGUMENTS = {
    "image": Argument("image", "The camera's topic, raw or compressed."),
    "camera_info": Argument("", "By default, beside the image topic."),
    "depth": Argument("depth", "A depth image that is aligned with the colour image."),
    "device": Argument("", "A camera or a stream's URL to open, in place of a topic."),
    "width": Argument("", "Pixels to ask of the device."),
    "height": Argument("", "Pixels to ask of the device."),
    "fps": Argument("", "Images a second to ask of the device."),
    "commander": Argument("off", f"Let gestures drive the robot, through {', '.join(OUTPUTS)}."),
    "cmd_vel": Argument("cmd_vel", "The base's velocity topic."),
    "autostart": Argument("", "false leaves the transitions to a lifecycle manager."),
    "use_sim_time": Argument("", "Follow /clock, as under a simulator or `ros2 bag play --clock`."),
    **_COMMON,
}
REPLAY_ARGUMENTS = {
    "source": Argument(None, "A bag, a video or a pose recording."),
    "topic": Argument("", "Which of a bag's topics, if it has several."),
    "depth_topic": Argument("", "The bag's aligned depth images."),
    "speed": Argument("1.0", "0 is as fast as the nodes can go."),
    "lossless": Argument("true", "Wait for the nodes after each frame, so that none is dropped."),
    "loop": Argument("false", "Start again at the end."),
    **_COMMON,
}


def plan_spotting(given: Given) -> list[Process]:
    """The processes of spotting.launch.py, for a value of each of SPOTTING_ARGUMENTS."""
    image = given["image"] or "image"
    info = given["camera_info"] or posixpath.join(posixpath.dirname(image.removesuffix("/compressed")), "camera_info")
    remappings = {"image": image, "camera_info": info, "depth": given["depth"] or "depth"}
    shared = _typed(given, use_sim_time=bool, autostart=bool)
    processes = _pipeline(given, shared | _typed(given, device=str, width=int, height=int, fps=float), remappings, {})
    if given["commander"] in OUTPUTS:
        overrides = shared | _typed(given, fixed_frame=str) | {"output": given["commander"]}
        respawn = _switch(given, "respawn")
        processes.append(Process("commander_node", overrides, {"cmd_vel": given["cmd_vel"]}, respawn=respawn))
    elif given["commander"] != "off":
        raise GestureSpottingError(f"commander must be off, {', '.join(OUTPUTS)}, not {given['commander']!r}")
    return processes


def plan_replay(given: Given) -> list[Process]:
    """The processes of replay.launch.py, for a value of each of REPLAY_ARGUMENTS."""
    environment = unless_set_up("shared_memory.xml")  # the camera node need not ask the player for UDP
    played = _typed(
        given, source=str, topic=str, depth_topic=str, fixed_frame=str, speed=float, lossless=bool, loop=bool
    )
    player = Process("player", played | {"clock": True}, ends_launch=True)
    return [*_pipeline(given, {"use_sim_time": True}, {}, environment), player]


def _pipeline(given: Given, overrides: dict[str, object], remappings: Given, environment: Given) -> list[Process]:
    stages = {stage.strip() for stage in given["nodes"].split(",")}
    one_process, respawn = _switch(given, "one_process"), _switch(given, "respawn")
    if not stages <= set(STAGES) or (one_process and stages != set(STAGES)):
        raise GestureSpottingError(f"nodes must be some of {','.join(STAGES)}, and all of them for one_process")
    if given["params_file"] and not Path(given["params_file"]).is_file():
        raise GestureSpottingError(f"{given['params_file']}: no such parameter file")
    overrides = overrides | _typed(given, model=str, fixed_frame=str)
    executables = ["all_nodes"] if one_process else [f"{stage}_node" for stage in sorted(stages)]
    return [Process(executable, overrides, remappings, environment, respawn) for executable in executables]


def _typed(given: Given, **kinds: type) -> dict[str, object]:
    """The arguments that have a value, as parameters of these types."""
    values: dict[str, object] = {}
    for name in filter(given.get, kinds):
        try:
            values[name] = _switch(given, name) if kinds[name] is bool else kinds[name](given[name])
        except ValueError:
            wanted = "a whole number" if kinds[name] is int else "a number"
            raise GestureSpottingError(f"{name} must be {wanted}, not {given[name]!r}") from None
    return values


def _switch(given: Given, name: str) -> bool:
    if given[name].lower() not in ("true", "false"):
        raise GestureSpottingError(f"{name} must be true or false, not {given[name]!r}")
    return given[name].lower() == "true"
