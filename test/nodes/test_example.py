import math
import runpy
import sys
from pathlib import Path

import pytest
from geometry_msgs.msg import Point, Twist, Vector3
from gesture_spotting_msgs.msg import Activities, Activity, Gesture

EXAMPLE = Path(__file__).parents[2] / "examples" / "follow_gestures.py"
Pilot = runpy.run_path(str(EXAMPLE))["Pilot"]


def gesture(person, label, x=0.0, z=3.0):
    return Gesture(person=person, label=label, position=Point(x=x, z=z), direction=Vector3(x=1.0))


def drive(events, *, held=(), quiet=()):
    """Angle turned and distance driven in a minute, given gestures by the second at which they come."""
    pilot, angle, distance, step = Pilot(), 0.0, 0.0, 0.02
    for tick in range(3000):
        now, second = tick * step, tick // 50
        if second not in quiet:
            stop = [Activity(person=9, label="stop", reported=True)] if second in held else []
            pilot.on_activities(Activities(activities=stop), now)
        if tick % 50 == 0 and second in events:
            pilot.on_gesture(events[second], now)
        twist = pilot.velocity(now)
        angle, distance = angle + twist.angular.z * step, distance + twist.linear.x * step
    return pytest.approx((angle, distance), abs=0.03)


RAISED = {1: gesture(1, "raise_hand")}


def test_it_comes_to_whoever_raised_a_hand():
    assert drive(RAISED | {2: gesture(1, "come", x=-3.0, z=3.0)}) == (math.pi / 4, math.hypot(3, 3) - 1.2)


def test_it_goes_where_they_point():
    assert drive(RAISED | {2: gesture(1, "point_left")}) == (-math.pi / 2, 1.0)


def test_it_obeys_nobody_else_until_the_operator_has_lost_interest():
    assert drive({2: gesture(1, "come")}) == (0, 0)
    assert drive(RAISED | {2: gesture(2, "raise_hand"), 3: gesture(2, "come")}) == (0, 0)
    assert drive(RAISED | {40: gesture(2, "raise_hand"), 41: gesture(2, "come")}) == (0, 1.8)


def test_anybody_can_stop_it_for_as_long_as_their_hand_is_up():
    assert drive(RAISED | {2: gesture(1, "come"), 4: gesture(9, "stop")}) == (0, 0.6)
    assert drive(RAISED | {5: gesture(1, "come")}, held=range(3, 8)) == (0, 0)
    assert drive(RAISED | {9: gesture(1, "come")}, held=range(3, 8)) == (0, 1.8)


def test_quiet_input_stops_it_and_dismisses_the_operator():
    assert drive(RAISED | {2: gesture(1, "come"), 9: gesture(1, "come")}, quiet=[4, 5]) == (0, 0.75)


def test_an_unknown_position_moves_nothing():
    assert drive(RAISED | {2: gesture(1, "come", x=math.nan)}) == (0, 0)


def test_the_node_moves_and_then_stops_when_its_input_goes_quiet(bench):
    ignoring_sigint = ("sh", "-c", 'trap "" INT; exec "$@"', "sh")  # as a shell's background job does
    bench.run(*ignoring_sigint, sys.executable, EXAMPLE, "--ros-args", "-r", f"__ns:={bench.namespace}")
    commands = bench.listen(Twist, "cmd_vel")
    gestures, activities = bench.publisher(Gesture, "gestures"), bench.publisher(Activities, "activities")

    def signal():
        activities.publish(Activities())
        gestures.publish(gesture(1, "raise_hand"))
        gestures.publish(gesture(1, "come", z=100.0))

    timer = bench.probe.create_timer(0.1, signal)
    bench.until(lambda: commands and commands[-1].linear.x == 0.3)
    timer.cancel()
    bench.until(lambda: commands[-1] == Twist())
