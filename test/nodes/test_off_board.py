"""Two hosts, as network namespaces joined by one cable, with DDS as it comes."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from gesture_spotting import read_poses
from gesture_spotting.nodes.processes import command

LISTENER = """
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from gesture_spotting_msgs.msg import Activities, Gesture
rclpy.init()
node = rclpy.create_node("listener")
node.create_subscription(Gesture, "gestures", lambda message: print("gesture", message.label, flush=True), 100)
node.create_subscription(Activities, "activities", lambda message: print("frame", flush=True), 100)
node.create_subscription(DiagnosticArray, "/diagnostics", lambda m: print(m.status[0].name, flush=True), 100)
rclpy.spin(node)
"""


@pytest.fixture
def hosts():
    robot, computer = names = [f"gesture_{role}_{os.getpid()}" for role in ("robot", "computer")]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", robot], capture_output=True).returncode:
        pytest.skip("needs the right to make network namespaces")
    try:
        steps = [f"netns add {computer}", f"link add cable netns {robot} type veth peer cable netns {computer}"]
        for number, name in enumerate(names, 1):
            steps += [f"-n {name} address add 10.77.0.{number}/24 dev cable"]
            steps += [f"-n {name} link set {link} up" for link in ("lo", "cable")]
        for step in steps:
            subprocess.run(["ip", *step.split()], check=True)
        # The kernel reports a carrier up to a second late, and Fast DDS looks for interfaces only once.
        while not all(b"state UP" in subprocess.check_output(["ip", "-n", n, "link", "show", "cable"]) for n in names):
            time.sleep(0.1)
        yield names
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


def test_the_camera_node_on_a_robot_feeds_the_other_two_on_a_computer(shared, hosts, bench, spot):
    robot, computer = hosts
    ours = ("_PROFILES_FILE", "ROS_AUTOMATIC_DISCOVERY_RANGE")
    defaults = {name: value for name, value in os.environ.items() if not name.endswith(ours)}

    def start(host, *words):
        return bench.run("ip", "netns", "exec", host, *words, env=defaults)

    video = shared / "data/iri/s01/greeting/greeting_2_4m_full.mp4"
    listener = start(computer, sys.executable, "-c", LISTENER)
    for host, executable in ((robot, "camera_node"), (computer, "feature_node"), (computer, "spotter_node")):
        start(host, *command(executable, "/", {}))
    bench.until(lambda: "spotter_node" in listener.output())  # so it has found the other subscriptions too
    player = start(robot, *command("player", "/", {"source": str(video), "lossless": True}))
    frames = list(read_poses(video))
    assert player.wait(180) == 0
    bench.until(lambda: listener.output().count("frame\n") == len(frames))
    heard = [line.split()[1] for line in listener.output().splitlines() if line.startswith("gesture")]
    assert heard == [gesture.label for gesture in spot(frames)]
