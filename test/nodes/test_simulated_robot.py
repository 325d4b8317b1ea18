"""The real nodes on a simulated base that drives and turns its head."""

import pytest
from gesture_spotting_msgs.msg import Gesture

from benchmarks.robot.people import Actor
from benchmarks.robot.trials import circling, miss, obey, place_error, point_at_each, spot_bag
from gesture_spotting.io.messages import seconds

pytestmark = pytest.mark.usefixtures("ros")


def test_the_robot_obeys_its_operator_alone_and_stops_for_anybody():
    result = obey("joints", seed=1)
    assert (1, "come") in result.labels
    assert result.moved_for_stranger == 0
    assert result.from_target_after_pointing < 0.3
    assert result.from_operator_after_come == pytest.approx(1.2, abs=0.15)
    assert 0 < result.moved_before_stop < 2
    assert result.moved_after_stop == 0


def test_a_standing_person_gives_no_event():
    with circling("joints") as simulation:
        assert not simulation.play(Actor(1, (0, 0)).stand(10))


@pytest.mark.parametrize("size", [0.7, 1.15])
def test_depth_places_a_child_and_a_tall_adult(size):
    assert place_error("depth", size, seed=1) < 0.05


def test_a_target_is_found_in_images_and_their_bag_gives_the_same_one(bench, tmp_path):
    target, bag = (-0.3, 1.5), tmp_path / "bag"
    with circling("depth", bag) as simulation:
        (live,) = point_at_each(simulation, Actor(1, (0, 0)), [target])
    assert miss(live, target) < 0.5

    (line,) = spot_bag(bag)
    assert (line["label"], line["time"]) == (live.label, pytest.approx(seconds(live.header.stamp), abs=1e-3))
    assert miss(live, line["fixed_target"][:2]) < 0.01

    replayed = bench.listen(Gesture, "gestures")
    for stage, parameters in (("spotter", {}), ("feature", {}), ("camera", {"fixed_frame": "odom"})):
        bench.node(stage, **parameters)
    inputs = {"topic": "/image", "depth_topic": "/depth", "fixed_frame": "odom"}
    player = bench.process("player", source=str(bag), lossless=True, speed=0, **inputs)
    bench.until(lambda: player.poll() is not None)
    assert [miss(event, (live.target.point.x, live.target.point.y)) for event in replayed] == [
        pytest.approx(0, abs=0.01)
    ]
