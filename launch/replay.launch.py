"""Play a bag, video or pose recording through the nodes on simulated time, and stop at its end.

ros2 launch gesture_spotting replay.launch.py source:=visit.mcap
"""

from launch import LaunchDescription

from gesture_spotting.nodes.launching.actions import describe
from gesture_spotting.nodes.launching.plan import REPLAY_ARGUMENTS, plan_replay


def generate_launch_description() -> LaunchDescription:
    return describe(REPLAY_ARGUMENTS, plan_replay)
