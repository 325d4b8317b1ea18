import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gesture_spotting.behaviour.commander import Command, Commander, CommanderSettings, Hold
from gesture_spotting.behaviour.driving import Pose, Velocity
from gesture_spotting.errors import GestureSpottingError

OPERATOR, STRANGER = 1, 2
PLACES = {OPERATOR: (4.0, 0.0), STRANGER: (0.0, 3.0)}
STEP = 0.05


class Scene:
    """A commander with a perfect base, which starts at the origin."""

    def __init__(self, heading=0.0, **settings):
        self.commander, self.now = Commander(CommanderSettings(**settings)), 0.0
        self.path = [Pose(0.0, 0.0, heading)]
        self.run(STEP)

    @property
    def robot(self):
        return self.path[-1]

    def signal(self, person, label, target=None):
        return self.commander.on_gesture(self.now, Command(person, label, PLACES[person], target), self.robot)

    def run(self, seconds, *, people=(OPERATOR, STRANGER), held=(), heartbeat=True):
        """The metres driven."""
        driven = 0.0
        for _ in range(round(seconds / STEP)):
            self.now += STEP
            if heartbeat:
                self.commander.on_heartbeat(self.now, people, held)
            forward, turn = self.commander.velocity(self.now, self.robot) or Velocity()
            x, y, heading = self.robot
            travel = forward * STEP
            self.path.append(
                Pose(x + travel * math.cos(heading), y + travel * math.sin(heading), heading + turn * STEP)
            )
            driven += travel
        return driven


@pytest.fixture
def scene():
    (scene := Scene()).signal(OPERATOR, "raise_hand")
    return scene


def test_come_ends_at_a_polite_distance_facing_the_operator(scene):
    assert scene.signal(OPERATOR, "come").pose == pytest.approx((2.8, 0, 0))
    assert scene.run(20) == pytest.approx(2.8, abs=0.1)
    assert scene.commander.velocity(scene.now, scene.robot) is None


def test_a_robot_that_is_near_already_only_turns():
    (scene := Scene(heading=2.0, polite_distance=5.0)).signal(OPERATOR, "raise_hand")
    scene.signal(OPERATOR, "come")
    assert scene.run(10) == 0
    assert scene.robot.heading == pytest.approx(0, abs=0.1)


def test_a_target_at_the_operators_feet_is_moved_out(scene):
    assert scene.signal(OPERATOR, "point_down", (4.0, 0.3)).pose == pytest.approx((4, 1.2, -math.pi / 2))


def test_a_place_far_to_one_side_counts_as_pointing_at_the_floor(scene):
    assert scene.signal(OPERATOR, "point_right", (4.0, 3.5)).pose.point == pytest.approx((4, 3.5))


@given(st.floats(0, 8), st.floats(-4, 4), st.floats(-math.pi, math.pi))
def test_it_reaches_any_target_within_its_limits_and_goes_round_the_operator(x, y, heading):
    assume(1.2 < math.dist((x, y), PLACES[OPERATOR]) < 5)
    (scene := Scene(heading)).signal(OPERATOR, "raise_hand")
    scene.signal(OPERATOR, "point_down", (x, y))
    scene.run(55)
    assert math.dist(scene.robot.point, (x, y)) < 0.1
    assert min(math.dist(pose.point, PLACES[OPERATOR]) for pose in scene.path) > 0.85
    for before, after in zip(scene.path, scene.path[1:], strict=False):
        assert math.dist(before.point, after.point) <= 0.3 * STEP + 1e-9
        assert abs(after.heading - before.heading) <= 0.6 * STEP + 1e-9


def test_nobody_is_obeyed_before_they_raise_a_hand():
    assert Scene().signal(OPERATOR, "come") is None


def test_a_stranger_can_neither_command_nor_take_or_end_control(scene):
    for label in ("raise_hand", "wave", "come", "point_down"):
        assert scene.signal(STRANGER, label, (1.0, 1.0)) is None
    assert scene.commander.operator == OPERATOR
    assert scene.commander.outcome == "point_down from person 2: ignored, since they do not have control"


def test_control_passes_on_once_it_is_handed_back(scene):
    scene.signal(OPERATOR, "wave")
    scene.signal(STRANGER, "raise_hand")
    assert scene.signal(STRANGER, "come").pose == pytest.approx((0, 1.8, math.pi / 2))


def test_control_lasts_while_the_operator_is_in_view_and_through_a_short_absence(scene):
    scene.run(100)
    scene.run(25, people=[STRANGER])
    assert scene.commander.operator == OPERATOR
    scene.run(10, people=[STRANGER])
    assert scene.commander.operator is None


def test_anybodys_stop_holds_the_robot_until_a_new_command(scene):
    scene.signal(OPERATOR, "come")
    assert scene.run(1) > 0
    scene.signal(STRANGER, "stop")
    assert scene.run(3, held=["stop"]) == 0
    assert scene.signal(OPERATOR, "come") is None
    assert scene.commander.velocity(scene.now, scene.robot) == Velocity(0, 0)
    assert scene.run(5) == 0
    assert scene.signal(OPERATOR, "come")


def test_a_held_stop_counts_even_if_its_event_was_lost(scene):
    scene.signal(OPERATOR, "come")
    assert scene.run(0.1, held=["stop"]) + scene.run(5) == 0


def test_a_lost_heartbeat_holds_the_robot_and_dismisses_the_operator(scene):
    scene.signal(OPERATOR, "come")
    assert scene.run(5, heartbeat=False) <= 0.31
    assert scene.commander.update(scene.now) is Hold.NO_HEARTBEAT
    assert scene.run(5) == 0
    assert scene.signal(OPERATOR, "come") is None


def test_a_clock_that_jumps_back_drops_the_goal_and_holds_nothing_for_good(scene):
    scene.run(20, held=["stop"])
    scene.now = 0.0
    assert scene.run(1) == 0
    scene.signal(OPERATOR, "raise_hand")
    assert scene.signal(OPERATOR, "come")


def test_before_the_first_heartbeat_it_neither_holds_nor_drives():
    commander = Commander()
    assert commander.update(1000.0) is None
    commander.on_gesture(1000.0, Command(OPERATOR, "raise_hand"), None)
    assert commander.on_gesture(1000.0, Command(OPERATOR, "come", (4.0, 0.0)), Pose(0, 0, 0)) is None


@pytest.mark.parametrize(
    ("command", "robot", "cause"),
    [
        (Command(OPERATOR, "come"), Pose(0, 0, 0), "the person is unknown"),
        (Command(OPERATOR, "come", (4, 0)), None, "the robot is unknown"),
        (Command(OPERATOR, "point_down", (4, 0)), Pose(0, 0, 0), "does not point at the floor"),
        (Command(OPERATOR, "point_down", (9, 0), (12, 0)), Pose(0, 0, 0), "12.0 m away"),
        (Command(OPERATOR, "point_left", (4, 0), (4, 7)), Pose(0, 0, 0), "does not point at the floor near"),
    ],
)
def test_a_command_with_no_usable_place_is_ignored_with_the_reason(scene, command, robot, cause):
    assert scene.commander.on_gesture(scene.now, command, robot) is None
    assert cause in scene.commander.outcome


def test_a_drive_ends_for_good_without_odometry_or_when_it_takes_too_long(scene):
    scene.signal(OPERATOR, "come")
    assert scene.commander.velocity(scene.now, None) is None
    assert scene.run(2) == 0
    (slow := Scene(drive_timeout=2.0)).signal(OPERATOR, "raise_hand")
    slow.signal(OPERATOR, "come")
    assert slow.run(10) == pytest.approx(0.6, abs=0.03)


@pytest.mark.parametrize("value", [0.0, -1.0, math.nan, math.inf])
def test_settings_must_be_positive(value):
    with pytest.raises(GestureSpottingError, match="max_speed must be above zero"):
        CommanderSettings(max_speed=value)
