"""A plan as a launch description that any robot's launch file can include."""

import inspect
import json
from collections.abc import Callable, Mapping

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction, Shutdown
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node

from gesture_spotting.nodes.launching.plan import Argument, Given, Process
from gesture_spotting.nodes.main import OVERRIDES_VARIABLE

_INHERITED = {"use_sim_time"}  # means the same in every launch file


def describe(arguments: Mapping[str, Argument], plan: Callable[[Given], list[Process]]) -> LaunchDescription:
    """Launch configurations are global, and a parent's `params_file` or `model` is not meant for us.

    So an argument counts only if it is given to this very file, and our defaults stay inside a group.
    """

    def forget_inherited(context: LaunchContext) -> None:
        for name in arguments.keys() - _names_given(context) - _INHERITED:
            context.launch_configurations.pop(name, None)

    def start(context: LaunchContext) -> list[Node]:
        given = {name: context.launch_configurations[name] for name in arguments}
        return [_node(process, given) for process in plan(given)]

    declarations = [
        DeclareLaunchArgument(name, default_value=argument.default, description=argument.description)
        for name, argument in arguments.items()
    ]
    actions = [OpaqueFunction(function=forget_inherited), *declarations, OpaqueFunction(function=start)]
    return LaunchDescription([GroupAction(actions)])


def _names_given(context: LaunchContext) -> set[str]:
    """The arguments of the include that is being run. `ros2 launch` makes one from its command line too.

    The context does not say which that is. Launch visits actions recursively, so it is the nearest on the stack.
    """
    for caller in inspect.stack(0):
        for value in caller.frame.f_locals.values():
            if isinstance(value, IncludeLaunchDescription):
                names = (normalize_to_list_of_substitutions(name) for name, _ in value.launch_arguments)
                return {perform_substitutions(context, name) for name in names}
    return set(context.launch_configurations)


def _node(process: Process, given: Given) -> Node:
    return Node(
        package="gesture_spotting",
        executable=process.executable,
        namespace=given["namespace"] or None,
        parameters=[given["params_file"]] if given["params_file"] else None,
        remappings=list(process.remappings.items()),
        additional_env={**process.environment, OVERRIDES_VARIABLE: json.dumps(process.overrides)},
        respawn=process.respawn,
        respawn_delay=0.5,
        on_exit=Shutdown() if process.ends_launch else None,
        output="screen",
    )
