import re
import signal
from pathlib import Path

import psutil
import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from gesture_spotting_msgs.msg import Bodies, Features, Gesture
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState

from gesture_spotting.model.model import SHIPPED_MODEL
from gesture_spotting.nodes.camera.node import CameraNode
from gesture_spotting.nodes.commander.node import CommanderNode
from gesture_spotting.nodes.feature.node import FeatureNode
from gesture_spotting.nodes.launching.plan import REPLAY_ARGUMENTS, SPOTTING_ARGUMENTS
from gesture_spotting.nodes.player.node import Player
from gesture_spotting.nodes.spotter.node import SpotterNode

ROOT = Path(__file__).parents[3]
STAGES = {"camera_node": CameraNode, "feature_node": FeatureNode, "spotter_node": SpotterNode}


def change(bench, node, *labels):
    return all(bench.call(ChangeState, f"{node}/change_state", transition=Transition(label=x)).success for x in labels)


def test_a_manager_can_take_a_node_through_its_life_twice(bench, perform, other_model):
    bench.node("feature")
    spotter = bench.node("spotter", autostart=False)
    gestures = bench.listen(Gesture, "gestures")
    assert bench.call(GetState, "spotter_node/get_state").current_state.label == "unconfigured"
    for model, count in ((other_model, 0), (SHIPPED_MODEL, 1)):
        assert bench.set(spotter, model=str(model)).successful
        assert change(bench, "spotter_node", "configure", "activate")
        bench.status("feature_node", model=model.name)
        bench.play(perform("wave"))
        assert len(gestures) == count
        assert change(bench, "spotter_node", "deactivate", "cleanup")


def test_a_transition_that_the_state_does_not_allow_fails_and_leaves_the_node_running(bench, perform):
    bench.node("feature")
    bench.node("spotter")
    gestures = bench.listen(Gesture, "gestures")
    by_id = [
        Transition(id=number) for number in (Transition.TRANSITION_ACTIVATE, Transition.TRANSITION_CLEANUP, 0, 255)
    ]
    for transition in (*by_id, Transition(label="activate"), Transition(label="nonsense")):
        assert not bench.call(ChangeState, "feature_node/change_state", transition=transition).success
    assert bench.call(GetState, "feature_node/get_state").current_state.label == "active"
    bench.play(perform("wave"))
    assert [gesture.label for gesture in gestures] == ["wave"]


def test_inactive_nodes_sleep_and_publish_nothing_until_activated(bench, perform):
    process = psutil.Process(bench.process("all_nodes").pid)
    for node in STAGES:
        bench.status(node)
        assert change(bench, node, "deactivate")
    bodies, frames = bench.probe.create_publisher(Bodies, "bodies", 30), perform("wave")
    bench.wait(0.5)
    features, diagnostics = bench.listen(Features, "features"), bench.listen(DiagnosticArray, "/diagnostics")
    before = sum(process.cpu_times()[:2])
    for frame in frames[:30]:
        bodies.publish(bench.bodies(frame))
        bench.wait(0.05)
    assert sum(process.cpu_times()[:2]) - before < 0.05
    assert not features
    assert not [m for m in diagnostics if m.status[0].hardware_id == bench.namespace]

    gestures = bench.listen(Gesture, "gestures")
    assert all(change(bench, node, "activate") for node in STAGES)
    bench.status("spotter_node", subscribers="1")
    bench.play(frames)
    assert [gesture.label for gesture in bench.until(lambda: gestures)] == ["wave"]


def test_diagnostics_name_the_stage_that_has_gone_quiet(bench, perform):
    bench.node("feature")
    bench.node("spotter")
    assert "start the camera node" in bench.status("feature_node", "nothing publishes")["message"]
    assert bench.status("spotter_node", "the feature node has gone quiet")["level"] == DiagnosticStatus.ERROR

    frames, bodies = iter(perform("wave") * 100), bench.publisher(Bodies, "bodies")
    bench.probe.create_timer(1 / 15, lambda: bodies.publish(bench.bodies(next(frames))))
    status = bench.status("spotter_node", "running", people="1", model="default.npz")
    assert status["level"] == DiagnosticStatus.OK
    assert 0 < float(status["output rate (Hz)"]) < 40


@pytest.mark.parametrize(("number", "active"), [(signal.SIGINT, True), (signal.SIGTERM, False)])
def test_a_signal_ends_the_nodes_cleanly(bench, number, active):
    process = bench.process("all_nodes", autostart=active)
    if active:
        bench.status("camera_node")
    else:
        bench.until(lambda: bench.probe.count_publishers(f"{bench.namespace}/gestures"))  # it is still starting
    process.send_signal(number)
    process.send_signal(number)  # from the terminal, and again from launch
    assert process.wait(60) == 0
    assert "Traceback" not in process.output()


@pytest.mark.parametrize(
    ("executable", "parameters", "cause"),
    [
        ("spotter_node", {"model": "absent.npz"}, "absent.npz: no such model file"),
        ("spotter_node", {"min_confidence": "high"}, "min_confidence must be a number"),
        ("camera_node", {"weights": "/absent"}, "run `gesture-spotting fetch-weights"),
        ("player", {"source": "absent.mp4"}, "absent.mp4"),
    ],
)
def test_a_node_that_cannot_start_says_why_in_one_line(bench, executable, parameters, cause):
    process = bench.process(executable, **parameters)
    assert process.wait(60) == 1
    (line,) = process.output().splitlines()
    assert cause in line


def test_the_parameter_file_and_the_docs_hold_every_parameter_and_its_default():
    config = yaml.safe_load((ROOT / "config" / "spotting.yaml").read_text())
    for name, kind in (STAGES | {"commander_node": CommanderNode}).items():
        written = config[f"/**/{name}"]["ros__parameters"]
        typed = {key: kind.OPTIONS[key].typed(key, value) for key, value in written.items()}
        assert typed == {key: option.default for key, option in kind.OPTIONS.items()}
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "ros-interfaces.md").read_text()))
    assert {name for kind in (*STAGES.values(), CommanderNode, Player) for name in kind.OPTIONS} <= documented
    assert {*SPOTTING_ARGUMENTS, *REPLAY_ARGUMENTS} <= documented
