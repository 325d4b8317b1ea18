"""The nodes as separate processes."""

import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from gesture_spotting_msgs.msg import Activities, Bodies, Gesture
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from sensor_msgs.msg import Image

from gesture_spotting import read_poses
from gesture_spotting.body import CameraPose, Frame
from gesture_spotting.geometry.transforms import rigid
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.io.imaging.video import read_video
from gesture_spotting.io.messages import BODIES_TYPE, seconds
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.nodes.common.images import image_message
from gesture_spotting.training import train

COMMAND = (sys.executable, "-m", "gesture_spotting")
GESTURES = ("left", "shrug", "right")


def write_bag(path, bench, videos):
    """The videos one after another, as one camera's 30 Hz stream."""
    images = (shot.image() for video in videos for shot in read_video(video))
    with Writer(path, version=9, storage_plugin=StoragePlugin.MCAP) as bag:
        topic = bag.add_connection("/camera/image", "sensor_msgs/msg/Image", typestore=get_typestore(Stores.ROS2_JAZZY))
        for number, image in enumerate(images):
            stamp = 1_800_000_000 + number / 30
            bag.write(topic, round(stamp * 1e9), serialize_message(image_message(bench.header(stamp), image)))


def test_a_bag_of_a_real_person_gives_the_right_gestures_and_the_same_as_spot(bench, shared, tmp_path):
    def videos(*people):
        return [next((shared / "data/iri" / p / name).glob("*_4m_*.mp4")) for p in people for name in GESTURES]

    train(load_recordings(videos("s02", "s04", "s05", "s07")), effort=0.3).model.save(model := tmp_path / "model.npz")
    write_bag(bag := tmp_path / "bag", bench, videos("s01"))
    gestures = bench.listen(Gesture, "gestures")
    bench.process("camera_node")
    for executable in ("feature_node", "spotter_node"):
        bench.process(executable, model=str(model))
    player = bench.process("player", source=str(bag), lossless=True, speed=0)
    bench.until(lambda: player.poll() is not None, timeout=300)
    bench.wait(0.3)
    assert player.returncode == 0
    assert tuple(gesture.label for gesture in gestures) == GESTURES

    lines = subprocess.check_output([*COMMAND, "spot", bag, "--model", model, "--format", "jsonl"]).splitlines()
    for sent, line in zip(gestures, map(json.loads, lines), strict=True):
        assert (sent.person, sent.label) == (line["person"], line["label"])
        figures = [*map(seconds, (sent.start, sent.end, sent.header.stamp)), sent.confidence]
        assert figures == pytest.approx([line[key] for key in ("start", "end", "time", "confidence")], rel=0, abs=1e-3)


def test_each_node_rejoins_after_a_kill_and_reports_nothing_false(bench, shared):
    shots = read_video(shared / "data/iri/s01/left/left_2_4m_full.mp4")
    standing, images = (
        image_message(bench.header(0), next(shots).image()),
        bench.probe.create_publisher(Image, "image", 2),
    )

    def publish():
        standing.header = bench.header(time.time())
        images.publish(standing)

    bench.probe.create_timer(0.1, publish)
    processes = {name: bench.process(name) for name in ("camera_node", "feature_node", "spotter_node")}
    gestures, beats = bench.listen(Gesture, "gestures"), bench.listen(Activities, "activities")
    bench.status("spotter_node", people="1")
    for name, process in processes.items():
        process.kill()
        process.wait()
        killed = time.time()
        bench.process(name)
        bench.until(lambda killed=killed: beats and seconds(beats[-1].header.stamp) > killed)
        bench.status("spotter_node", people="1")
    assert not gestures


def test_the_player_keeps_the_sources_pace_and_loops(bench, perform, tmp_path):
    frames = perform("wave")[:15]
    write_recording(path := tmp_path / "poses.csv", frames)
    heard = bench.listen(Bodies, "bodies")
    bench.process("player", source=str(path), loop=True)
    bench.until(lambda: heard)
    started = time.monotonic()
    bench.until(lambda: len(heard) >= 45)
    assert time.monotonic() - started > 1.0
    steps = np.diff([seconds(message.header.stamp) for message in heard[:45]])
    assert steps[steps > 0] == pytest.approx(1 / 15, abs=1e-3)
    assert (steps < 0).sum() >= 2


def test_a_recorded_bodies_topic_reads_back_as_the_same_frames(bench, perform, tmp_path):
    camera = CameraPose(rigid((1, 2, 3), (0, 0, 0.6, 0.8)), "odom")
    frames = [Frame(f.time, (replace(f.bodies[0], has_moved=f.time > 1),), camera) for f in perform("wave")]
    types = get_typestore(Stores.ROS2_JAZZY)
    for name in ("Body", "CameraPose", "Bodies"):
        definition = (Path(__file__).parents[2] / f"gesture_spotting_msgs/msg/{name}.msg").read_text()
        types.register(get_types_from_msg(definition, f"gesture_spotting_msgs/msg/{name}"))
    with Writer(tmp_path / "bag", version=9) as bag:
        topic = bag.add_connection("/bodies", BODIES_TYPE, typestore=types)
        for number, frame in enumerate(frames):
            bag.write(topic, number, serialize_message(bench.bodies(frame)))
    for read, frame in zip(read_poses(tmp_path / "bag"), frames, strict=True):
        np.testing.assert_allclose(read.bodies[0].joints, frame.bodies[0].joints, atol=1e-12)
        np.testing.assert_allclose(read.camera.matrix, camera.matrix, atol=1e-12)
        assert (read.camera.fixed_frame, read.bodies[0].has_moved) == ("odom", frame.bodies[0].has_moved)


def as_released(message):
    """With the arrays that rosbags wants."""
    arrays = ("joints", "visibility", "pixels")
    bodies = [SimpleNamespace(person=b.person, **{a: np.array(getattr(b, a)) for a in arrays}) for b in message.bodies]
    return SimpleNamespace(header=message.header, level=message.level, joint_names=message.joint_names, bodies=bodies)


def test_bodies_recorded_by_the_first_release_open_in_a_bag_and_play_to_the_nodes(bench, perform, spot, tmp_path):
    types, released = (
        get_typestore(Stores.ROS2_JAZZY),
        {
            "Body": "int32 person\nfloat64[] joints\nfloat64[] visibility\nfloat32[] pixels",
            "Bodies": "std_msgs/Header header\ngeometry_msgs/Quaternion level\nstring[] joint_names\nBody[] bodies",
        },
    )
    for name, definition in released.items():
        types.register(get_types_from_msg(definition, f"gesture_spotting_msgs/msg/{name}"))
    messages = [bench.bodies(frame) for frame in perform("wave")]
    recorded = [bytes(types.serialize_cdr(as_released(message), BODIES_TYPE)) for message in messages]
    with Writer(tmp_path / "bag", version=9) as bag:
        topic = bag.add_connection("/bodies", BODIES_TYPE, typestore=types)
        for number, data in enumerate(recorded):
            bag.write(topic, number, data)
    assert [gesture.label for gesture in spot(read_poses(tmp_path / "bag"))] == ["wave"]

    bench.node("feature")
    bench.node("spotter")
    gestures, bodies = bench.listen(Gesture, "gestures"), bench.publisher(Bodies, "bodies")
    bodies.publish(recorded[0][:100])
    for data in recorded:
        bench.send(bodies, data)  # as `ros2 bag play` does
    assert [gesture.label for gesture in gestures] == ["wave"]
    assert bench.status("feature_node")["frames dropped as unusable"] == "1"


def test_the_demo_gives_the_same_events_through_the_nodes_as_through_the_library(perform, tmp_path):
    write_recording(path := tmp_path / "poses: #1 é.csv", perform("wave", "point_left"))
    library, nodes = (
        subprocess.check_output([*COMMAND, "demo", path, route], text=True).splitlines()
        for route in ("--no-ros", "--ros")
    )
    assert [line.split()[2] for line in nodes[3:]] == ["wave", "point_left"]
    assert nodes[1:] == library[1:]


def test_a_killed_demo_leaves_no_node_behind(bench, perform, tmp_path):
    write_recording(path := tmp_path / "poses.csv", perform("wave"))
    demo = psutil.Process(bench.run(*COMMAND, "demo", path, "--ros").pid)
    bench.until(lambda: len(demo.children()) == 3)
    children = demo.children()
    demo.kill()
    bench.until(lambda: all(not child.is_running() or child.status() == "zombie" for child in children), timeout=30)


def test_the_nodes_load_no_training_library():
    code = "import sys, " + ", ".join(f"gesture_spotting.nodes.{n}.node" for n in ("spotter", "feature", "camera"))
    modules = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"], text=True).split()
    assert not {"sklearn", "hmmlearn", "matplotlib"} & set(modules)
