"""Play a bag, video or pose recording through the nodes on simulated time, and stop at its end.

ros2 launch gesture_spotting replay.launch.py source:=visit.mcap
"""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, SetEnvironmentVariable, Shutdown
from launch_ros.actions import Node

from gesture_spotting.nodes.dds import unless_set_up
from gesture_spotting.nodes.launching import PACKAGE, common_arguments, is_on, pipeline, switch, text


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("source", description="A bag, a video or a pose recording."),
            DeclareLaunchArgument("topic", default_value="", description="Which of a bag's topics, if it has several."),
            DeclareLaunchArgument("speed", default_value="1.0", description="0 is as fast as the nodes can go."),
            switch("lossless", True, "Wait for the nodes after each frame, so that none is dropped."),
            switch("loop", False, "Start again at the end."),
            *common_arguments(),
            OpaqueFunction(function=nodes),
        ]
    )


def nodes(context: LaunchContext) -> list[Action]:
    arguments = context.launch_configurations
    parameters = {
        "source": text(arguments["source"]),
        "speed": float(arguments["speed"]),
        "lossless": is_on(context, "lossless"),
        "loop": is_on(context, "loop"),
        "clock": True,
        **({"topic": text(arguments["topic"])} if arguments["topic"] else {}),
    }
    player = Node(
        package=PACKAGE,
        executable="player",
        namespace=arguments["namespace"] or None,
        parameters=[parameters],
        output="screen",
        on_exit=Shutdown(),
    )
    environment = [SetEnvironmentVariable(*variable) for variable in unless_set_up("shared_memory.xml").items()]
    return [*environment, *pipeline(context, {"use_sim_time": True}), player]
