"""Spot gestures on a live camera.

ros2 launch gesture_spotting spotting.launch.py image:=/camera/color/image_raw
ros2 launch gesture_spotting spotting.launch.py device:=0
"""

from launch import LaunchDescription

from gesture_spotting.nodes.launching.actions import describe
from gesture_spotting.nodes.launching.plan import SPOTTING_ARGUMENTS, plan_spotting


def generate_launch_description() -> LaunchDescription:
    return describe(SPOTTING_ARGUMENTS, plan_spotting)
