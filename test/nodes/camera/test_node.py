import itertools
import shutil
import socket
import time
from array import array

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from gesture_spotting_msgs.msg import Bodies, Gesture
from rcl_interfaces.msg import ParameterEvent
from rcl_interfaces.srv import GetParameters
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from tf2_msgs.msg import TFMessage

from gesture_spotting.body import HIPS, SHOULDERS, WRISTS
from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL, rotation
from gesture_spotting.geometry.transforms import rigid
from gesture_spotting.io.imaging.images import ImageDecoder
from gesture_spotting.io.imaging.video import read_video
from gesture_spotting.io.messages import frame_of, level_of, seconds
from gesture_spotting.nodes.common.convert import stamp
from gesture_spotting.nodes.common.images import camera_info_message, image_message
from gesture_spotting.nodes.common.topics import LATCHED
from gesture_spotting.nodes.common.transforms import transform_message
from gesture_spotting.pose import Intrinsics

BLANK = np.full((48, 64, 3), 128, np.uint8)


@pytest.fixture(scope="module")
def pointing(shared):
    """A real person at 4 m, with an arm held out to one side."""
    shots = read_video(shared / "data/iri/s01/left/left_2_4m_full.mp4")
    images = [shot.image() for shot in shots]
    return images[len(images) // 2]


@pytest.fixture
def look(bench):
    """Show a message, as a scene of its own, until the camera node has found somebody in it."""
    heard, times = bench.listen(Bodies, "bodies"), itertools.count(10, 10)

    def look(publisher, message):
        start = next(times)
        for tick in range(15):
            message.header = header = bench.header(start + tick / 15)
            publisher.publish(message)
            bench.until(lambda header=header: header in (*bench.finished[-1:], *(m.header for m in heard[-1:])))
            if heard and heard[-1].header == header and heard[-1].bodies:
                return heard[-1]
        raise AssertionError("nobody was found")

    return look


def raw(pixels, encoding, padding=0):
    rows = np.pad(np.ascontiguousarray(pixels).view(np.uint8).reshape(len(pixels), -1), ((0, 0), (0, padding)))
    height, width = pixels.shape[:2]
    return Image(height=height, width=width, encoding=encoding, step=rows.shape[1], data=array("B", rows.tobytes()))


def jpeg(image):
    return CompressedImage(format="jpeg", data=array("B", cv2.imencode(".jpg", image)[1].tobytes()))


def arms(message):
    (body,) = frame_of(message).bodies
    return body.joints[WRISTS] - body.joints[SHOULDERS]


def film(bench, publisher, message, rate=30):
    def publish():
        message.header.stamp = bench.probe.get_clock().now().to_msg()
        publisher.publish(message)

    return bench.probe.create_timer(1 / rate, publish)


def test_it_follows_the_camera_through_changes_of_reliability_and_type(bench):
    bench.node("camera")
    heard = bench.listen(Bodies, "bodies")
    for number, (message, topic, qos) in enumerate(
        [
            (raw(BLANK, "bgr8"), "image", 5),
            (raw(BLANK, "bgr8"), "image", qos_profile_sensor_data),
            (jpeg(BLANK), "image/compressed", qos_profile_sensor_data),
            (raw(BLANK, "bgr8"), "image", 5),
        ]
    ):
        message.header.frame_id = name = f"driver_{number}"
        publisher = bench.probe.create_publisher(type(message), topic, qos)
        timer = film(bench, publisher, message)
        assert bench.until(lambda name=name: heard and heard[-1].header.frame_id == name)
        bench.probe.destroy_timer(timer)
        bench.probe.destroy_publisher(publisher)


def test_a_driver_that_advertises_raw_images_but_sends_only_jpeg_is_followed(bench):
    """As usb_cam does in its MJPEG mode, with the padding that it leaves after the picture."""
    bench.node("camera")
    heard, padded = bench.listen(Bodies, "bodies"), jpeg(BLANK)
    padded.data.frombytes(bytes(5000))
    images, compressed = (
        bench.publisher(Image, "image"),
        bench.probe.create_publisher(CompressedImage, "image/compressed", 5),
    )
    film(bench, compressed, padded)
    bench.until(lambda: heard)
    film(bench, images, raw(BLANK, "bgr8"))
    bench.until(lambda: not compressed.get_subscription_count())


def test_the_image_topic_itself_may_be_compressed(bench, look, pointing):
    bench.node("camera")
    assert len(look(bench.publisher(CompressedImage, "image"), jpeg(pointing)).bodies) == 1


def test_silence_is_reported_with_its_likely_cause(bench):
    bench.node("camera")
    assert bench.status("camera_node", "nothing publishes images")["level"] == DiagnosticStatus.ERROR
    bench.probe.create_publisher(Image, "front/image_raw", 1)
    assert f"{bench.namespace}/front/image_raw" in bench.status("camera_node", "remap `image`")["message"]
    bench.publisher(Image, "image")
    bench.status("camera_node", "the camera has stopped")


def test_the_usual_encodings_show_the_same_pose(bench, look, pointing):
    bench.node("camera")
    images, grey = bench.publisher(Image, "image"), cv2.cvtColor(pointing, cv2.COLOR_BGR2GRAY)
    mosaic = pointing[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = pointing[::2, ::2, 2], pointing[1::2, 1::2, 0]
    expected = arms(look(images, raw(pointing, "bgr8")))
    for message in [
        raw(pointing[..., ::-1], "rgb8", padding=5),
        raw(cv2.cvtColor(pointing, cv2.COLOR_BGR2BGRA), "bgra8"),
        raw(cv2.cvtColor(pointing, cv2.COLOR_BGR2YUV_YUY2), "yuv422_yuy2"),
        raw(grey, "mono8"),
        raw(grey.astype("<u2") << 8, "mono16"),
        raw(mosaic, "bayer_rggb8"),
    ]:
        assert arms(look(images, message))[:, 1:] == pytest.approx(expected[:, 1:], abs=0.08), message.encoding


def test_malformed_images_are_dropped_and_counted(bench):
    bench.node("camera")
    images, heard = bench.publisher(Image, "image"), bench.listen(Bodies, "bodies")
    short = raw(BLANK, "bgr8")
    short.data = short.data[:-7]
    for second, message in enumerate([short, Image(), raw(BLANK, "h264")], 1):
        message.header = bench.header(second)
        bench.send(images, message)
    images.publish(image_message(bench.header(4), BLANK))
    assert [seconds(message.header.stamp) for message in bench.until(lambda: heard)] == [4]
    assert bench.status("camera_node")["frames dropped as unusable"] == "3"


def test_an_overloaded_node_skips_to_the_newest_image(bench):
    bench.node("camera", rate=240)
    images, heard = bench.publisher(Image, "image"), bench.listen(Bodies, "bodies")
    scene = np.random.default_rng(0).integers(0, 255, (240, 320, 3), np.uint8)
    for tick in range(-59, 1):
        images.publish(image_message(bench.header(600 + tick / 25), np.roll(scene, 40 * tick, 1)))
        bench.executor.spin_once(timeout_sec=0)
    bench.until(lambda: heard and seconds(heard[-1].header.stamp) == 600)
    status = bench.status("camera_node")
    assert len(heard) < 60
    assert int(status["frames received"]) == len(heard) + int(status["frames dropped as old"])
    assert float(status["image age (ms)"]) == pytest.approx((time.time() - 600) * 1000, abs=60_000)


@pytest.mark.parametrize(
    ("mount", "turned", "optical"),
    [
        ({"mirrored": True}, lambda image: image[:, ::-1], np.eye(3)),
        ({"roll": 90}, np.rot90, np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])),
    ],
)
def test_parameters_put_a_mirrored_or_rolled_camera_right(bench, look, pointing, mount, turned, optical):
    plain = bench.node("camera")
    images = bench.publisher(Image, "image")
    expected = look(images, raw(pointing, "bgr8"))
    bench.remove(plain)
    bench.until(lambda: not images.get_subscription_count())
    bench.node("camera", **mount)
    bench.until(images.get_subscription_count)
    found = look(images, raw(turned(pointing), "bgr8"))
    assert arms(found) == pytest.approx(arms(expected), abs=0.02)
    head, expected_head = (np.array(message.bodies[0].joints[:3]) for message in (found, expected))
    assert head == pytest.approx(expected_head @ optical, abs=0.05)


def test_a_pitched_camera_says_which_way_is_level(bench, look, pointing):
    bench.node("camera", pitch=20)
    message = look(bench.publisher(Image, "image"), raw(pointing, "bgr8"))
    _, down, forward = message.bodies[0].joints[:3]
    height = -down * np.cos(np.radians(20)) - forward * np.sin(np.radians(20))
    assert frame_of(message).bodies[0].joints[0, 2] == pytest.approx(height)


def test_distance_follows_camera_info(bench, look, pointing):
    bench.node("camera")
    images, infos = bench.publisher(Image, "image"), bench.publisher(CameraInfo, "camera_info")
    assumed = look(images, raw(pointing, "bgr8")).bodies[0].joints[2]
    lens = Intrinsics.assumed(*pointing.shape[1::-1], 60)
    infos.publish(
        camera_info_message(bench.header(0), Intrinsics(**vars(lens) | {"fx": 2 * lens.fx, "fy": 2 * lens.fy}))
    )
    bench.status("camera_node", lens="camera_info")
    assert look(images, raw(pointing, "bgr8")).bodies[0].joints[2] == pytest.approx(2 * assumed, rel=0.1)


def test_a_restarted_node_gives_out_new_ids(bench, look, pointing):
    ids, images = [], bench.probe.create_publisher(Image, "image", 30)
    for _ in range(2):
        node = bench.node("camera")
        bench.until(images.get_subscription_count)
        ids.append(look(images, raw(pointing, "bgr8")).bodies[0].person)
        bench.remove(node)
        bench.until(lambda: not images.get_subscription_count())
    assert ids[1] > ids[0]


def test_a_stamp_that_steps_back_repeats_or_is_zero_is_dropped_and_counted(bench):
    bench.node("camera")
    images, heard = bench.publisher(Image, "image"), bench.listen(Bodies, "bodies")
    for time_ in (10.0, 10.1, 10.09, 10.2, 10.2, 0.0, 10.3):
        count = len(heard) + len(bench.finished)
        images.publish(image_message(bench.header(time_), BLANK))
        bench.until(lambda count=count: len(heard) + len(bench.finished) > count)
    assert [seconds(message.header.stamp) for message in heard] == pytest.approx([10.0, 10.1, 10.2, 10.3])
    assert bench.status("camera_node")["frames dropped for their stamps"] == "3"


def test_diagnostics_name_the_roll_of_a_camera_on_its_side(bench, pointing):
    bench.node("camera")
    images, heard = bench.publisher(Image, "image"), bench.listen(Bodies, "bodies")

    def publish():
        """The same stamp until it has been dealt with, so that a slow machine makes no gaps."""
        images.publish(image_message(bench.header(len(heard) / 10 + 1), np.rot90(pointing)))

    bench.probe.create_timer(0.1, publish)
    assert bench.status("camera_node", "set `roll` to 90")["level"] == DiagnosticStatus.WARN


def test_the_cameras_pose_comes_from_tf_and_frames_go_on_without_it(bench):
    bench.node("camera", fixed_frame="odom")
    images, heard = bench.publisher(Image, "image"), bench.listen(Bodies, "bodies")
    timer = film(bench, images, image_message(bench.header(0), BLANK), rate=10)
    assert bench.status("camera_node", "no transform from 'lens' to 'odom'")["level"] == DiagnosticStatus.WARN
    assert not frame_of(heard[-1]).camera.fixed_frame
    timer.cancel()

    looking_down, now = np.eye(4), round(time.time()) + 1
    looking_down[:3, :3] = rotation(1, np.radians(20)) @ LEVEL_FROM_OPTICAL
    bench.publisher(TFMessage, "/tf_static", LATCHED).publish(transform_message(stamp(0), "base", "lens", looking_down))
    moving = bench.publisher(TFMessage, "/tf")
    for metres in (0, 2):
        moving.publish(transform_message(stamp(now + metres), "odom", "base", rigid((metres, 0, 1), (0, 0, 0, 1))))
    bench.wait(0.5)
    for moment in (now + 0.5, now + 1.5):  # a loaded machine may have made the first a jump
        images.publish(image_message(bench.header(moment), BLANK))
        bench.wait(0.3)
    bench.until(lambda: seconds(heard[-1].header.stamp) == now + 1.5)
    camera = frame_of(heard[-1]).camera
    assert camera.fixed_frame == "odom"
    np.testing.assert_allclose(camera.matrix, rigid((1.5, 0, 1), (0, 0, 0, 1)), atol=1e-6)
    np.testing.assert_allclose(level_of(heard[-1]), looking_down[:3, :3], atol=1e-6)

    film(bench, images, image_message(bench.header(0), BLANK), rate=10)
    assert int(bench.status("camera_node", "from 'base' to 'odom' is")["frames without a transform"]) > 1


def test_depth_of_either_encoding_places_a_person_and_bad_depth_is_passed_over(bench, pointing):
    bench.node("camera")
    images, depths = bench.publisher(Image, "image"), bench.publisher(Image, "depth")
    heard, colour, shown = bench.listen(Bodies, "bodies"), raw(pointing, "bgr8"), []

    def publish():
        colour.header = shown[-1].header = bench.header(time.time())
        images.publish(colour)
        depths.publish(shown[-1])

    def distance():
        bodies = frame_of(heard[-1]).bodies if heard else ()
        return bodies[0].joints[[*SHOULDERS, *HIPS], 0].mean() if bodies else 0

    bench.probe.create_timer(0.1, publish)
    for depth, metres in ((np.full((48, 64), 5000, np.uint16), 5), (np.full((48, 64), 2.5, np.float32), 2.5)):
        shown.append(image_message(bench.header(0), depth))
        bench.until(lambda metres=metres: abs(distance() - metres) < 0.2)
    shown.append(raw(BLANK, "bgr8"))
    assert bench.status("camera_node", "going on without depth", people="1")["frames dropped as unusable"] == "0"


def test_the_annotated_image_shows_skeleton_and_gesture(bench, look, pointing):
    bench.node("camera")
    images, annotated = bench.publisher(Image, "image"), bench.listen(Image, "annotated_image")
    gestures = bench.publisher(Gesture, "gestures")
    first = look(images, raw(pointing, "bgr8"))
    bench.until(lambda: annotated and annotated[-1].header == first.header)
    plain = (ImageDecoder()(annotated[-1]) != pointing).any(axis=2).sum()
    gestures.publish(Gesture(header=first.header, person=first.bodies[0].person, label="point_left"))
    bench.wait(0.2)
    images.publish(image_message(header := bench.header(seconds(first.header.stamp) + 0.1), pointing))
    bench.until(lambda: annotated[-1].header == header)
    assert 200 < plain < (ImageDecoder()(annotated[-1]) != pointing).any(axis=2).sum() - 1000


def test_a_device_may_be_absent_unplugged_and_return(bench, blank_video, tmp_path, capfd):
    bench.node("camera", device=str(device := tmp_path / "device.avi"), frame_id="eye")
    heard = bench.listen(Bodies, "bodies")
    for _ in range(2):
        bench.status("camera_node", "it is not plugged in")
        heard.clear()
        shutil.copy(blank_video, device)
        assert bench.until(lambda: heard)[0].header.frame_id == "eye"
        assert seconds(heard[0].header.stamp) == pytest.approx(time.time(), abs=30)
        device.unlink()
    assert "device.avi gives 64x48" in capfd.readouterr().err


def test_a_streams_password_reaches_no_log_status_or_parameter(bench):
    events = bench.listen(ParameterEvent, "/parameter_events")
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unserved.getsockname()[1]}/live"
        process = bench.process("camera_node", device=f"rtsp://admin:hunter2@{address}")
        status = bench.status("camera_node", "gives no images")
    (shown,) = bench.call(GetParameters, "camera_node/get_parameters", names=["device"]).values
    assert address in status["message"]
    assert shown.string_value.endswith(address)
    assert "hunter2" not in f"{status} {shown} {events} {process.output()}"


def test_two_pipelines_run_side_by_side(bench, perform):
    heard, outputs = {}, {}
    for side in ("front", "rear"):
        for stage in ("camera", "feature", "spotter"):
            bench.node(stage, under=f"/{side}")
        heard[side], outputs[side] = (
            bench.listen(Gesture, f"{side}/gestures"),
            bench.publisher(Bodies, f"{side}/bodies"),
        )
    for frames in zip(perform("wave"), perform("point_left", hold=4.0), strict=False):
        for side, frame in zip(outputs, frames, strict=True):
            outputs[side].publish(bench.bodies(frame))
        bench.wait(0.01)
    bench.until(lambda: all(heard.values()))
    assert {side: [g.label for g in heard[side]] for side in heard} == {"front": ["wave"], "rear": ["point_left"]}

    rear, front = bench.listen(Bodies, "rear/bodies"), bench.listen(Bodies, "front/bodies")
    bench.publisher(Image, "rear/image").publish(image_message(bench.header(99), BLANK))
    bench.until(lambda: rear)
    assert not front
