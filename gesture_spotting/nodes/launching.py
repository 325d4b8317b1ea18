"""What the two launch files share."""

import posixpath
from collections.abc import Mapping
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchContext
from launch.actions import DeclareLaunchArgument
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

PACKAGE = "gesture_spotting"
STAGES = ("camera", "feature", "spotter")


def switch(name: str, default: bool, description: str) -> DeclareLaunchArgument:
    return DeclareLaunchArgument(
        name, default_value=str(default).lower(), choices=["true", "false", "True", "False"], description=description
    )


def is_on(context: LaunchContext, name: str) -> bool:
    return bool(context.launch_configurations[name].lower() == "true")


def text(value: str) -> ParameterValue:
    """Launch would otherwise read a file name as YAML."""
    return ParameterValue(value, value_type=str)


def common_arguments() -> list[DeclareLaunchArgument]:
    parameters = Path(get_package_share_directory(PACKAGE), "config", "spotting.yaml")
    return [
        DeclareLaunchArgument(
            "namespace", default_value="", description="Of all nodes and topics; one for each camera."
        ),
        DeclareLaunchArgument("params_file", default_value=str(parameters), description="The nodes' parameters."),
        DeclareLaunchArgument("model", default_value="", description="A model file, in place of the parameter file's."),
        DeclareLaunchArgument("nodes", default_value=",".join(STAGES), description="Which run on this machine."),
        switch("one_process", False, "Run all three nodes in one process, which saves memory."),
        switch("respawn", True, "Restart a process that dies."),
    ]


def pipeline(context: LaunchContext, overrides: Mapping[str, object], image: str = "", info: str = "") -> list[Node]:
    """The nodes. `camera_info` is looked for beside the image topic, unless `info` names it."""
    arguments = context.launch_configurations
    stages = {stage.strip() for stage in arguments["nodes"].split(",")}
    if not stages <= set(STAGES) or (is_on(context, "one_process") and stages != set(STAGES)):
        raise ValueError(f"nodes must be some of {','.join(STAGES)}, and all of them for one_process")
    if not Path(arguments["params_file"]).is_file():
        raise ValueError(f"{arguments['params_file']}: no such parameter file")
    image = image or "image"
    info = info or posixpath.join(posixpath.dirname(image.removesuffix("/compressed")), "camera_info")
    model = {"model": text(arguments["model"])} if arguments["model"] else {}
    return [
        Node(
            package=PACKAGE,
            executable=executable,
            namespace=arguments["namespace"] or None,
            parameters=[arguments["params_file"], {**model, **overrides}],
            remappings=[("image", image), ("camera_info", info)],
            respawn=is_on(context, "respawn"),
            respawn_delay=0.5,
            output="screen",
        )
        for executable in (["all_nodes"] if is_on(context, "one_process") else [f"{s}_node" for s in sorted(stages)])
    ]
