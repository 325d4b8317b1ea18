import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from mcap.writer import IndexType
from mcap.writer import Writer as McapWriter
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from ruamel.yaml import YAML

from gesture_spotting import GestureSpottingError, read_poses
from gesture_spotting.io.bags import read_bag
from gesture_spotting.io.messages import BODIES_DEFINITIONS, BODIES_TYPE
from gesture_spotting.io.sources import find_sources

STORE = get_typestore(Stores.ROS2_JAZZY)
for name, definition in BODIES_DEFINITIONS.items():
    STORE.register(get_types_from_msg(definition, name))
STORAGES = [StoragePlugin.MCAP, StoragePlugin.SQLITE3]


def header(seconds, frame="camera"):
    stamp = STORE.types["builtin_interfaces/msg/Time"](*divmod(round(seconds * 1e9), 10**9))
    return STORE.types["std_msgs/msg/Header"](stamp, frame)


def image(seconds, size=256):
    return STORE.types["sensor_msgs/msg/Image"](header(seconds), 16, 16, "mono8", 0, 16, np.full(size, 7, np.uint8))


def camera_info(focal):
    k, whole = np.array([focal, 0, 8, 0, focal, 8, 0, 0, 1.0]), (0, 0, 0, 0, False)
    rest = np.zeros(9), np.zeros(12), 0, 0, STORE.types["sensor_msgs/msg/RegionOfInterest"](*whole)
    return STORE.types["sensor_msgs/msg/CameraInfo"](header(0), 16, 16, "", np.zeros(0), k, *rest)


def write(path, messages=None, storage=StoragePlugin.MCAP, compression=None, received=1000, step=1.0):
    writer, connections = Writer(path, version=8, storage_plugin=storage), {}
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
        for index, (topic, message) in enumerate(messages or [("/image", image(second)) for second in (1, 2, 3)]):
            kind = message.__msgtype__
            connections[topic] = connections.get(topic) or writer.add_connection(topic, kind, typestore=STORE)
            writer.write(connections[topic], round((received + index * step) * 1e9), STORE.serialize_cdr(message, kind))
    return path


def times(path, topic=None):
    return [stamped.time for stamped in read_bag(path, topic) if (stamped.image() == 7).all()]


def data_file(bag):
    return next(path for path in bag.iterdir() if path.suffix != ".yaml")


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("compression", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
def test_reads_each_storage_and_compression_on_the_headers_clock(tmp_path, storage, compression):
    assert times(write(tmp_path / "bag", storage=storage, compression=compression)) == [1, 2, 3]


@pytest.mark.parametrize("storage", STORAGES)
def test_reads_a_bare_file(tmp_path, storage):
    assert times(data_file(write(tmp_path / "bag", storage=storage))) == [1, 2, 3]


@pytest.mark.parametrize("storage", STORAGES)
def test_a_split_bag_is_one_source(tmp_path, storage):
    bag = write(tmp_path / "bags" / "first", storage=storage)
    rest = data_file(write(tmp_path / "second", [("/image", image(4))], storage, received=2000))
    shutil.move(rest, bag)
    metadata = YAML().load(bag / "metadata.yaml")
    metadata["rosbag2_bagfile_information"]["relative_file_paths"].append(rest.name)
    YAML().dump(metadata, bag / "metadata.yaml")
    assert find_sources([tmp_path / "bags"]) == [bag]
    assert times(bag) == [1, 2, 3, 4]


def test_unstamped_images_take_the_time_of_their_arrival(tmp_path):
    assert times(write(tmp_path / "bag", [("/image", image(0))] * 3)) == [0, 1001, 1002]


def test_each_image_has_its_own_cameras_latest_calibration(tmp_path):
    messages = [
        ("/a/image", image(1)),
        ("/a/camera_info", camera_info(20)),
        ("/b/camera_info", camera_info(30)),
        ("/a/image", image(2)),
    ]
    assert [stamped.lens and stamped.lens.fx for stamped in read_bag(write(tmp_path / "bag", messages))] == [None, 20]


def test_several_image_topics_are_listed_to_choose_from(tmp_path):
    bag = write(tmp_path / "bag", [("/front/image", image(1)), ("/rear/image", image(2))])
    for topic in (None, "/side/image"):
        with pytest.raises(GestureSpottingError, match="--topic from /front/image, /rear/image"):
            times(bag, topic)
    assert times(bag, "rear/image") == [2]


def test_depth_and_compressed_copies_are_no_rivals(tmp_path):
    topics = ("/color/image", "/color/image/compressed", "/depth/image_rect", "/aligned_depth_to_color/image")
    assert times(write(tmp_path / "bag", [(topic, image(index + 1)) for index, topic in enumerate(topics)])) == [1]


def test_reads_bodies_from_a_bag_without_type_definitions(tmp_path):
    body = STORE.types["gesture_spotting_msgs/msg/Body"](3, np.array([2.0, 0, 1]), np.ones(1), np.zeros(0, np.float32))
    level = STORE.types["geometry_msgs/msg/Quaternion"](0, 0, 0, 1)
    message = STORE.types[BODIES_TYPE](header(5), level, ["head"], [body])
    bag = write(tmp_path / "bag", [("/bodies", message)], StoragePlugin.SQLITE3)
    with closing(sqlite3.connect(data_file(bag))) as database:
        database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version = 3;")
    [frame] = read_poses(bag)
    assert (frame.time, frame.bodies[0].person, frame.bodies[0].joints[0].tolist()) == (5, 3, [2, 0, 1])


def test_a_malformed_image_is_dropped_and_counted(tmp_path, caplog):
    bag = write(tmp_path / "bag", [("/image", each) for each in (image(1), image(2, size=9), image(3))])
    assert [frame.time for frame in read_poses(bag)] == [1, 3]
    assert "dropped 1 unreadable" in caplog.text
    with pytest.raises(GestureSpottingError, match="cannot have 9 bytes"):
        list(read_poses(write(tmp_path / "bad", [("/image", image(1, size=9))])))


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("kept", [0, 0.5, 0.9])
@pytest.mark.parametrize("bare", [False, True])
def test_a_truncated_bag_is_refused(tmp_path, storage, kept, bare):
    file = data_file(bag := write(tmp_path / "bag", [("/image", image(second)) for second in range(200)], storage))
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    with pytest.raises(GestureSpottingError, match=r"bag.*cut short"):
        times(file if bare else bag)


@pytest.mark.parametrize(
    ("name", "topic"),
    [
        ("ros1_raw.bag", "/spot/camera/hand_color/image"),
        ("ros1_raw.bag", "/spot/camera/frontleft/image"),
        ("ros1_compressed.bag", "/spot/camera/hand_color/image/compressed"),
        ("ros1_compressed.bag", "/spot/camera/hand_mono/image/compressed"),
        ("ros2_sqlite", None),
    ],
)
def test_real_bags_show_nobody(shared, name, topic):
    frames = list(read_poses(shared / "samples" / "bags" / name, topic=topic))
    assert frames
    assert not any(frame.bodies for frame in frames)


STRANGERS = {  # a type's name, the encodings of its definition and of its messages, and the definition
    "service events": ("std_srvs/srv/SetBool_Event", "ros2msg", "cdr", "bool data\n---\nbool success"),
    "a char field": ("robot/msg/Key", "ros2msg", "cdr", "char key"),
    "no definition": ("robot/msg/Secret", "unknown", "cdr", ""),
    "JSON": ("robot.Status", "jsonschema", "json", "{}"),
    "an image in another encoding": ("sensor_msgs/msg/Image", "protobuf", "protobuf", "\x08"),
}


def write_mcap(path, store=STORE, stranger=None, **options):
    is_ros1 = store is not STORE
    kind = "sensor_msgs/msg/Image"
    with path.open("wb") as file:
        (writer := McapWriter(file, **options)).start("ros1" if is_ros1 else "ros2")
        text = store.generate_msgdef(kind, ros_version=1 if is_ros1 else 2)[0].encode()
        schema = writer.register_schema(*(("sensor_msgs/Image", "ros1msg") if is_ros1 else (kind, "ros2msg")), text)
        channel = writer.register_channel("/image", "ros1" if is_ros1 else "cdr", schema)
        for second in (1, 2, 3):
            data = STORE.serialize_cdr(image(second), kind)
            writer.add_message(channel, second, bytes(STORE.cdr_to_ros1(data, kind) if is_ros1 else data), second)
        if stranger:
            name, schema_encoding, encoding, definition = stranger
            schema = writer.register_schema(name, schema_encoding, definition.encode())
            writer.add_message(writer.register_channel("/other", encoding, schema), 2, b"?", 2)
        writer.finish()
    return path


@pytest.mark.parametrize("stranger", STRANGERS)
def test_a_topic_that_is_not_read_never_matters(tmp_path, stranger):
    assert times(write_mcap(tmp_path / "a.mcap", stranger=STRANGERS[stranger])) == [1, 2, 3]
    name, schema_encoding, encoding, definition = STRANGERS[stranger]
    bag = write(tmp_path / "bag", storage=StoragePlugin.SQLITE3).rename(tmp_path / "odd?name#")
    with closing(sqlite3.connect(data_file(bag))) as database, database:
        database.execute("INSERT INTO topics VALUES (9, '/other', ?, ?, 'odd: [', 'RIHS01_0')", (name, encoding))
        database.execute("INSERT INTO message_definitions VALUES (9, ?, ?, ?, '')", (name, schema_encoding, definition))
        database.execute("INSERT INTO messages VALUES (9, 9, 1001000000001, '?')")
    metadata = YAML().load(bag / "metadata.yaml")
    listed = {"topic_metadata": {"name": "/other", "type": name, "serialization_format": encoding}, "message_count": 1}
    metadata["rosbag2_bagfile_information"]["topics_with_message_count"].append(listed)
    YAML().dump(metadata, bag / "metadata.yaml")
    assert times(bag) == [1, 2, 3]


def test_an_mcap_of_ros_1_messages(tmp_path):
    assert times(write_mcap(tmp_path / "a.mcap", get_typestore(Stores.ROS1_NOETIC))) == [1, 2, 3]


@pytest.mark.parametrize(
    "options",
    [
        {"use_chunking": False},
        {"use_statistics": False},
        {"use_statistics": False, "index_types": IndexType.NONE, "repeat_channels": False, "repeat_schemas": False},
    ],
)
def test_an_mcap_needs_no_index(tmp_path, options):
    assert times(write_mcap(tmp_path / "a.mcap", **options)) == [1, 2, 3]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"storage_identifier": "rosbag_v2"}, "stored as 'rosbag_v2'"),
        ({"compression_mode": "FILE", "compression_format": "lz4"}, "compressed with lz4"),
        ({"relative_file_paths": ["lost.mcap"]}, "lost.mcap is missing"),
    ],
)
def test_only_damage_is_called_damage(tmp_path, change, cause):
    metadata = YAML().load((bag := write(tmp_path / "bag")) / "metadata.yaml")
    metadata["rosbag2_bagfile_information"].update(change)
    YAML().dump(metadata, bag / "metadata.yaml")
    with pytest.raises(GestureSpottingError, match=cause) as caught:
        times(bag)
    assert "damaged" not in str(caught.value)


def transform(seconds, parent, child, x):
    types = {name: STORE.types[f"geometry_msgs/msg/{name}"] for name in ("Transform", "Vector3", "Quaternion")}
    pose = types["Transform"](types["Vector3"](x, 0, 0), types["Quaternion"](0, 0, 0, 1))
    stamped = STORE.types["geometry_msgs/msg/TransformStamped"](header(seconds, parent), child, pose)
    return STORE.types["tf2_msgs/msg/TFMessage"]([stamped])


def depth(seconds, millimetres):
    data = np.full(4, millimetres, "<u2").view(np.uint8)
    return STORE.types["sensor_msgs/msg/Image"](header(seconds), 2, 2, "16UC1", 0, 4, data)


@pytest.mark.parametrize("namespace", ["", "/robot"])
def test_the_cameras_pose_is_interpolated_from_transforms_that_come_later(tmp_path, caplog, namespace):
    messages = [
        (f"{namespace}/tf_static", transform(0, "base", "camera", 0.5)),
        (f"{namespace}/tf", transform(1.0, "odom", "base", 10)),
        ("/robot/image", image(1.025)),
        (f"{namespace}/tf", transform(1.1, "odom", "base", 14)),
        ("/other_robot/tf", transform(1.1, "odom", "base", 99)),
        ("/robot/image", image(2)),
    ]
    bag = write(tmp_path / "bag", messages, step=0.05)
    placed, late = read_bag(bag, fixed_frame="odom")
    assert (placed.camera.matrix[0, 3], placed.camera.fixed_frame, late.camera) == (pytest.approx(11.5), "odom", None)
    assert "1 images had no camera pose: the transform from 'base' to 'odom' is 0.90 s late" in caplog.text
    assert [stamped.camera for stamped in read_bag(bag)] == [None, None]


def test_each_image_gets_the_depth_that_is_nearest_in_stamp(tmp_path, caplog):
    messages = [
        ("/range", depth(0.97, 1000)),
        ("/image", image(1)),
        ("/range", depth(1.01, 2000)),
        ("/image", image(2)),
    ]
    bag = write(tmp_path / "bag", messages, step=0.03)
    paired, alone = read_bag(bag, depth_topic="range")
    assert (paired.depth().tolist(), alone.depth) == ([[2000, 2000], [2000, 2000]], None)
    assert "1 images had no depth" in caplog.text
    with pytest.raises(GestureSpottingError, match="--depth-topic from /image, /range"):
        list(read_bag(bag, "/image", depth_topic="/depth"))
    with pytest.raises(GestureSpottingError, match="16UC1 or 32FC1, not 'mono8'"):
        list(read_bag(bag, "/range", depth_topic="/image"))
