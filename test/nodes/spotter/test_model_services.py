import shutil
import signal

import psutil
import pytest
from gesture_spotting_msgs.msg import Gesture
from gesture_spotting_msgs.srv import Ignore, LoadModel, Teach

from gesture_spotting import Model
from gesture_spotting.body import Frame
from gesture_spotting.model.model import SHIPPED_MODEL


@pytest.fixture
def folder(tmp_path, other_model):
    (folder := tmp_path / "models").mkdir()
    shutil.copy(other_model, folder)
    shutil.copy(SHIPPED_MODEL, folder / "shipped.npz")
    return folder


@pytest.fixture
def nodes(bench, folder):
    return {"feature": bench.node("feature"), "spotter": bench.node("spotter", model_folder=str(folder))}


@pytest.fixture
def labels(bench, perform):
    """Perform these gestures, and return the labels that arrive."""
    gestures = bench.listen(Gesture, "gestures")

    def labels(*names):
        gestures.clear()
        bench.play(perform(*names, seed=2))
        return [gesture.label for gesture in gestures]

    return labels


def start_teaching(bench, **request):
    answer = bench.ask(Teach, "teach", **request)
    bench.until(lambda: "being taught" in bench.call(LoadModel, "load_model", name="").message)
    return answer


def test_a_gesture_taught_to_the_running_nodes_arrives_on_the_topic(bench, folder, perform, labels):
    bench.process("feature_node")
    spotter = bench.process("spotter_node", model_folder=str(folder))
    for node in ("feature_node", "spotter_node"):
        bench.status(node, subscribers="1")
    assert "clap" not in labels("clap")

    examples = perform("clap", "clap", "clap")
    answer = start_teaching(bench, label="clap", duration=examples[-1].time - 0.1)
    bench.play(examples)
    assert "being taught" in bench.call(LoadModel, "load_model", name="shipped").message
    assert labels("wave") == ["wave"]  # frames flow while it learns
    bench.until(answer.done)
    assert answer.result().success, answer.result().message

    bench.status("feature_node", model="taught-1.npz")
    assert labels("clap", "wave") == ["clap", "wave"]
    assert "clap" in Model.load(folder / "taught-1.npz").gestures
    spotter.send_signal(signal.SIGINT)
    assert spotter.wait(30) == 0


def test_both_nodes_change_model_together_and_refuse_no_frame(bench, nodes, labels):
    assert bench.call(LoadModel, "load_model", name="clapping").success
    assert labels("clap") == ["clap"]
    assert bench.call(LoadModel, "load_model", name="shipped.npz").success
    assert labels("wave") == ["wave"]
    assert bench.status("spotter_node")["frames dropped as unusable"] == "0"


@pytest.mark.parametrize("stage", ["feature", "spotter"])
def test_a_restarted_node_learns_the_running_model_from_the_other(bench, nodes, labels, stage):
    assert bench.call(LoadModel, "load_model", name="clapping").success
    bench.status("feature_node", model="clapping.npz")
    bench.remove(nodes[stage])
    bench.node(stage)
    bench.status(f"{stage}_node", model="clapping.npz")
    assert labels("clap") == ["clap"]


@pytest.mark.parametrize(("stage", "model"), [("feature", "default.npz"), ("spotter", "clapping.npz")])
def test_when_one_node_restarts_with_another_model_both_run_the_spotters(
    bench, nodes, labels, other_model, stage, model
):
    bench.remove(nodes[stage])
    bench.node(stage, model=str(other_model))
    assert (
        bench.status("feature_node", model=model)["codebook"] == bench.status("spotter_node", model=model)["codebook"]
    )
    gesture = "clap" if stage == "spotter" else "wave"
    assert labels(gesture) == [gesture]


def test_a_killed_node_leaves_no_worker_behind(bench, folder, perform):
    spotter = bench.process("spotter_node", model_folder=str(folder))
    bench.node("feature")
    bench.status("spotter_node")
    examples = perform("clap", "clap")
    start_teaching(bench, label="clap", duration=examples[-1].time - 0.5)
    bench.play(examples)
    bench.until(lambda: any("spawn_main" in " ".join(c.cmdline()) for c in psutil.Process(spotter.pid).children()))
    bench.wait(1.0)
    children = psutil.Process(spotter.pid).children(recursive=True)
    spotter.kill()
    bench.until(lambda: all(not child.is_running() or child.status() == "zombie" for child in children), timeout=20)


def test_after_ignore_the_motion_behind_an_earlier_event_fires_no_more(bench, nodes, folder, labels):
    assert labels("point_left", "wave") == ["point_left", "wave"]
    answer = bench.ask(Ignore, "ignore", label="point_left", save_as="quieter")
    bench.until(answer.done, timeout=300)
    assert answer.result().success, answer.result().message
    assert (folder / "quieter.npz").is_file()
    assert labels("point_left", "wave") == ["wave"]


def test_ignore_needs_an_event(bench, nodes, labels):
    assert bench.call(Ignore, "ignore").message == "there has been no event to ignore"
    assert labels("wave") == ["wave"]
    assert "no 'stop' event" in bench.call(Ignore, "ignore", label="stop").message
    assert "no event of person 3" in bench.call(Ignore, "ignore", person=3).message


def test_only_whole_models_inside_the_folder_are_touched(bench, nodes, folder, labels, other_model):
    (folder / "link.npz").symlink_to(other_model)
    (folder / "cut.npz").write_bytes(other_model.read_bytes()[:1000])
    shutil.copy(other_model, folder.parent)
    for name in ("../clapping", str(other_model), "link", "a/b", "a\nb"):
        assert "directly inside" in bench.call(LoadModel, "load_model", name=name).message
        assert "directly inside" in bench.call(Teach, "teach", label="x", save_as=name).message
    for name in ("", "absent", "cut", "x" * 300):
        assert not bench.call(LoadModel, "load_model", name=name).success
    assert labels("wave") == ["wave"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("nobody", "nobody was in view"), ("stranger", "person 3 was not"), ("jump", "backwards"), ("still", "")],
)
def test_a_failed_lesson_leaves_the_old_model_running_and_its_file_whole(
    bench, nodes, folder, perform, labels, fault, cause
):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    bodies = () if fault == "nobody" else perform("wave")[0].bodies
    times = [1.0, 0.0, 0.1] if fault == "jump" else [tick / 15 for tick in range(50)]
    answer = start_teaching(bench, label="x", duration=3.0, save_as="shipped", person=3 if fault == "stranger" else -1)
    bench.play([Frame(time, bodies) for time in times])
    bench.until(answer.done)
    assert not answer.result().success
    assert cause in answer.result().message
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert labels("wave") == ["wave"]


def test_deactivation_ends_a_lesson_and_closes_the_services(bench, nodes):
    answer = start_teaching(bench, label="x")
    nodes["spotter"].trigger_deactivate()
    bench.until(answer.done)
    assert "the node was stopped" in answer.result().message
    assert "not active" in bench.call(LoadModel, "load_model", name="shipped").message
