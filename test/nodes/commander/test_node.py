import math
import signal
from types import SimpleNamespace

import numpy as np
import pytest
from action_msgs.srv import CancelGoal
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import Point, PointStamped, PoseStamped, Twist, TwistStamped
from gesture_spotting_msgs.msg import Activities, Activity, Gesture
from std_msgs.msg import Header, Int32
from tf2_msgs.msg import TFMessage

from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL
from gesture_spotting.nodes.common.topics import LATCHED
from gesture_spotting.nodes.common.transforms import transform_message

PATIENT = {"heartbeat_timeout": 60.0}  # a loaded machine may stall the test for longer than the default


@pytest.fixture
def robot(bench):
    """A robot that stands at the origin of odom, and whose perception runs until `pulse` is cancelled."""
    robot = SimpleNamespace(held=[], cancels=[], operators=bench.listen(Int32, "operator", LATCHED))
    transforms = bench.probe.create_publisher(TFMessage, "/tf_static", LATCHED)
    lens = np.eye(4)
    lens[:3, :3] = LEVEL_FROM_OPTICAL
    links = transform_message(bench.header(0).stamp, "odom", "base_link", np.eye(4))
    links.transforms += transform_message(bench.header(0).stamp, "base_link", "lens", lens).transforms
    transforms.publish(links)
    activities = bench.probe.create_publisher(Activities, "activities", 30)
    gestures, ticks = bench.probe.create_publisher(Gesture, "gestures", 30), iter(range(1, 100_000))

    def beat():
        held = [Activity(person=9, label=label, reported=True) for label in robot.held]
        activities.publish(Activities(header=bench.header(next(ticks) / 15), activities=held, people=[1, 9]))

    def signal(person, label, frame="odom", **place):
        where = PointStamped(header=Header(frame_id=frame), point=Point(**place))
        gestures.publish(Gesture(person=person, label=label, place=where))

    def take_control():
        bench.status("commander_node", "running")
        signal(1, "raise_hand")
        bench.until(lambda: robot.operators and robot.operators[-1].data == 1)

    robot.pulse, robot.signal, robot.take_control = bench.probe.create_timer(0.05, beat), signal, take_control
    return robot


@pytest.fixture
def nav2(bench):
    """The topic and the service of Nav2's bt_navigator."""
    nav2 = SimpleNamespace(goals=bench.listen(PoseStamped, "goal_pose"), cancels=[])

    def cancel(request, response):
        nav2.cancels.append(request)
        return response

    bench.probe.create_service(CancelGoal, "navigate_to_pose/_action/cancel_goal", cancel)
    return nav2


@pytest.mark.parametrize("place", [{"frame": "odom", "y": 3.0}, {"frame": "lens", "x": -3.0}])
def test_come_gives_nav2_a_goal_in_the_fixed_frame(bench, robot, nav2, place):
    bench.node("commander", **PATIENT)
    robot.take_control()
    robot.signal(9, "come", x=5.0)
    robot.signal(1, "come", **place)
    (goal,) = bench.until(lambda: nav2.goals)
    assert goal.header.frame_id == "odom"
    assert (goal.pose.position.x, goal.pose.position.y) == pytest.approx((0, 1.8))
    assert 2 * math.atan2(goal.pose.orientation.z, goal.pose.orientation.w) == pytest.approx(math.pi / 2)
    assert [operator.data for operator in robot.operators] == [-1, 1]
    assert not nav2.cancels


def test_a_stop_cancels_every_goal_for_as_long_as_it_is_held(bench, robot, nav2):
    bench.node("commander", **PATIENT)
    robot.take_control()
    robot.held.append("stop")
    bench.until(lambda: len(nav2.cancels) >= 3)
    assert nav2.cancels[0] == CancelGoal.Request()
    robot.signal(1, "come", x=3.0)
    assert "ignored, since somebody" in bench.status("commander_node", "held")["last gesture"]
    robot.held.clear()
    bench.status("commander_node", "running")
    assert not nav2.goals


def test_a_lost_heartbeat_cancels_the_goal(bench, robot, nav2):
    bench.node("commander")
    bench.status("commander_node", "running")
    robot.pulse.cancel()
    nav2.cancels.clear()
    assert bench.status("commander_node", "the spotter node has gone quiet")["level"] == DiagnosticStatus.ERROR
    assert bench.until(lambda: nav2.cancels)


@pytest.mark.parametrize(("output", "kind"), [("twist", Twist), ("twist_stamped", TwistStamped)])
def test_without_nav2_it_drives_and_its_last_word_is_zero(bench, robot, output, kind):
    sent = bench.listen(kind, "cmd_vel")
    process = bench.process("commander_node", output=output, **PATIENT)
    robot.take_control()
    assert not sent
    robot.signal(1, "come", x=3.0)
    assert getattr(first := bench.until(lambda: sent)[0], "twist", first).linear.x == pytest.approx(0.3)
    process.send_signal(signal.SIGTERM)
    assert bench.until(lambda: getattr(sent[-1], "twist", sent[-1]) == Twist())
    assert process.wait(30) == 0


def test_diagnostics_say_what_the_robot_lacks(bench, robot):
    node = bench.node("commander", base_frame="base_footprint", **PATIENT)
    assert bench.status("commander_node", "no transform names 'base_footprint'")["level"] == DiagnosticStatus.WARN
    bench.remove(node)
    bench.node("commander", **PATIENT)
    bench.status("commander_node", "start Nav2, or set `output`")
