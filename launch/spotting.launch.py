"""Spot gestures on a live camera.

ros2 launch gesture_spotting spotting.launch.py image:=/camera/color/image_raw
ros2 launch gesture_spotting spotting.launch.py device:=0
"""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from gesture_spotting.nodes.launching import common_arguments, is_on, pipeline, switch, text


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("image", default_value="image", description="The camera's topic, raw or compressed."),
            DeclareLaunchArgument("camera_info", default_value="", description="By default, beside the image topic."),
            DeclareLaunchArgument("device", default_value="", description="A camera to open, in place of a topic."),
            switch("use_sim_time", False, "Follow /clock, as under a simulator or `ros2 bag play --clock`."),
            *common_arguments(),
            OpaqueFunction(function=nodes),
        ]
    )


def nodes(context: LaunchContext) -> list[Node]:
    arguments = context.launch_configurations
    device = {"device": text(arguments["device"])} if arguments["device"] else {}
    overrides = {"use_sim_time": is_on(context, "use_sim_time"), **device}
    return pipeline(context, overrides, arguments["image"], arguments["camera_info"])
