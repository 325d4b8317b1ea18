"""Both launch files, under the real `ros2 launch`."""

import os
import shutil
import signal
from importlib.util import find_spec

import numpy as np
import psutil
import pytest
from gesture_spotting_msgs.msg import Bodies, Gesture
from rcl_interfaces.srv import GetParameters
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image

from gesture_spotting.io.recordings import write_recording
from gesture_spotting.nodes.common.images import image_message

# Not importorskip: importing launch stops every later logger from propagating.
pytestmark = pytest.mark.skipif(not (find_spec("launch_ros") and shutil.which("ros2")), reason="needs `ros2 launch`")


def launch(bench, name, *arguments):
    return bench.run(
        "ros2", "launch", "gesture_spotting", f"{name}.launch.py", f"namespace:={bench.namespace}", *arguments
    )


def parameter(bench, node, name):
    return bench.call(GetParameters, f"{node}/get_parameters", names=[name]).values[0]


def test_replay_plays_a_source_on_simulated_time_and_ends(bench, perform, other_model, tmp_path):
    write_recording(path := tmp_path / "poses.csv", perform("clap"))
    gestures = bench.listen(Gesture, "gestures")
    process = launch(bench, "replay", f"source:={path}", f"model:={other_model}", "one_process:=true")
    assert abs(float(bench.status("spotter_node", people="1")["image age (ms)"])) < 1000
    bench.until(lambda: process.poll() is not None)
    assert [gesture.label for gesture in gestures] == ["clap"]
    assert process.returncode == 0
    assert "Traceback" not in process.output()
    assert "has died" not in process.output()


def test_spotting_remaps_reads_parameters_respawns_and_stops_cleanly(bench, tmp_path):
    (params := tmp_path / "mine.yaml").write_text("/**/spotter_node:\n  ros__parameters:\n    max_range: 4.5\n")
    process = launch(bench, "spotting", "image:=front/image_raw", f"params_file:={params}")
    images = bench.probe.create_publisher(Image, "front/image_raw", qos_profile_sensor_data)
    blank, ticks = np.zeros((48, 64, 3), np.uint8), iter(range(1, 10_000))
    bench.probe.create_timer(0.1, lambda: images.publish(image_message(bench.header(next(ticks) / 10), blank)))
    bodies = bench.listen(Bodies, "bodies")
    bench.status("spotter_node", "running")
    bench.publisher(CameraInfo, "front/camera_info")
    assert parameter(bench, "spotter_node", "max_range").double_value == 4.5

    (camera,) = [c for c in psutil.Process(process.pid).children() if any("camera_node" in w for w in c.cmdline())]
    camera.kill()
    bench.wait(0.4)
    bodies.clear()
    bench.until(lambda: bodies)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(60) == 0
    assert process.output().count("process has finished cleanly") == 3
    assert "Traceback" not in process.output()


def test_a_robot_can_run_only_the_camera_node_on_its_own_device(bench, blank_video):
    bodies = bench.listen(Bodies, "bodies")
    process = launch(bench, "spotting", "nodes:=camera", f"device:={blank_video}")
    assert bench.until(lambda: bodies)[0].header.frame_id == "camera_optical_frame"
    assert process.output().count("process started") == 1


def test_arguments_win_over_a_parameter_file_with_both_kinds_of_block(bench, blank_video, tmp_path):
    blocks = ("/**:\n  ros__parameters: {rate: 9.0}", "/**/camera_node:\n  ros__parameters: {device: absent}")
    (params := tmp_path / "mine.yaml").write_text("\n".join(blocks))
    launch(bench, "spotting", "nodes:=camera", f"params_file:={params}", f"device:={blank_video}")
    assert parameter(bench, "camera_node", "device").string_value == str(blank_video)
    assert parameter(bench, "camera_node", "rate").double_value == 9


PARENT = """
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, LogInfo
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import PushRosNamespace
from launch_ros.substitutions import FindPackageShare

def generate_launch_description():
    ours = PathJoinSubstitution([FindPackageShare("gesture_spotting"), "launch", "spotting.launch.py"])
    return LaunchDescription([
        DeclareLaunchArgument("params_file", default_value="nav2_params.yaml"),
        DeclareLaunchArgument("model"),
        PushRosNamespace(LaunchConfiguration("namespace")),
        IncludeLaunchDescription(ours, launch_arguments=[("nodes", "feature,spotter")]),
        DeclareLaunchArgument("device", default_value="/dev/lidar"),
        LogInfo(msg=["the parent has ", LaunchConfiguration("model"), " and ", LaunchConfiguration("device")]),
    ])
"""


def test_a_parent_with_arguments_of_the_same_names_includes_ours_and_gets_gestures(bench, perform, tmp_path):
    (parent := tmp_path / "robot.launch.py").write_text(PARENT)
    gestures = bench.listen(Gesture, "gestures")
    arguments = (f"namespace:={bench.namespace}", "model:=robot.urdf", "use_sim_time:=true")
    process = bench.run("ros2", "launch", parent, *arguments)
    for node in ("feature_node", "spotter_node"):
        bench.status(node, subscribers="1")
    bench.play(perform("wave"))
    assert [gesture.label for gesture in gestures] == ["wave"]
    assert parameter(bench, "spotter_node", "use_sim_time").bool_value
    assert "the parent has robot.urdf and /dev/lidar" in process.output()
