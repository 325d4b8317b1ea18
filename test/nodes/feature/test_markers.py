import numpy as np
import pytest
from gesture_spotting_msgs.msg import Gesture
from visualization_msgs.msg import MarkerArray

from benchmarks.robot.people import RATE, Actor
from gesture_spotting.body import Body, Frame


@pytest.fixture
def markers(bench):
    """Those of each frame, by namespace. Until now nobody watched, so the node did not even listen to gestures."""
    bench.node("feature")
    bench.node("spotter")
    bench.wait(1.1)
    assert bench.probe.count_subscribers(f"{bench.namespace}/gestures") == 0
    heard = bench.listen(MarkerArray, "markers")
    bench.until(lambda: bench.probe.count_subscribers(f"{bench.namespace}/gestures"))
    return lambda: [{marker.ns: marker for marker in array.markers} for array in heard]


def test_a_person_is_a_skeleton_under_a_caption(bench, markers, perform):
    bench.play(perform("wave"))
    assert {shown["captions"].text[:6] for shown in markers()} == {"7", "7 wave"}
    skeleton, caption = (markers()[0][name] for name in ("skeletons", "captions"))
    assert skeleton.header.frame_id == "lens"
    assert all(2.5 < point.z < 3.5 and point.y > caption.pose.position.y for point in skeleton.points)


def test_pointing_shows_a_ray_that_ends_at_its_target(bench, markers):
    gestures, joints = bench.listen(Gesture, "gestures"), Actor(1, (3, 0)).point_at((3, 3.5)) - (0, 0, 1)
    bench.play(
        [Frame(tick / RATE, (Body(7, pose, np.isfinite(pose[:, 0]) * 1.0),)) for tick, pose in enumerate(joints)]
    )
    (gesture,), shown = gestures, markers()[-1]
    start, end = shown["rays"].points
    assert (start, shown["targets"].pose.position) == (gesture.origin, gesture.target.point)
    target = gesture.target.point
    assert (end.x, end.y, end.z) == pytest.approx((target.x, target.y, target.z))
    assert (end.x, end.y, end.z) == pytest.approx((-3.5, 1, 3), abs=0.5)
