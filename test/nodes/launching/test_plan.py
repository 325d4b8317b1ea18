"""What the launch files compute, which needs no `launch`."""

import pytest

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.nodes.launching.plan import REPLAY_ARGUMENTS, SPOTTING_ARGUMENTS, plan_replay, plan_spotting


def spotting(**given):
    defaults = {name: argument.default for name, argument in SPOTTING_ARGUMENTS.items()}
    return {process.executable: process for process in plan_spotting(defaults | given)}


def test_by_default_three_nodes_run_no_commander_and_nothing_overrides_the_parameter_file():
    processes = spotting()
    assert list(processes) == ["camera_node", "feature_node", "spotter_node"]
    assert all(process.respawn and not process.overrides for process in processes.values())


@pytest.mark.parametrize(
    ("image", "info"),
    [("image", "camera_info"), ("/cam/image_raw", "/cam/camera_info"), ("cam/image/compressed", "cam/camera_info")],
)
def test_camera_info_is_looked_for_beside_the_image(image, info):
    assert spotting(image=image)["camera_node"].remappings["camera_info"] == info


def test_arguments_become_parameters_of_their_own_type_and_text_stays_text():
    overrides = spotting(device="0", width="1280", fps="15", model="yes: #1.npz", use_sim_time="True")["camera_node"]
    expected = {"device": "0", "width": 1280, "fps": 15.0, "model": "yes: #1.npz", "use_sim_time": True}
    assert overrides.overrides == expected


def test_the_commander_runs_only_when_asked_for_and_shares_the_fixed_frame():
    processes = spotting(commander="twist_stamped", fixed_frame="map", cmd_vel="base/cmd_vel", one_process="true")
    assert list(processes) == ["all_nodes", "commander_node"]
    assert processes["commander_node"].overrides == {"output": "twist_stamped", "fixed_frame": "map"}
    assert processes["commander_node"].remappings == {"cmd_vel": "base/cmd_vel"}


def test_a_machine_may_run_some_of_the_nodes():
    assert list(spotting(nodes="spotter, feature")) == ["feature_node", "spotter_node"]


def test_replay_runs_on_the_players_clock_and_ends_with_it():
    defaults = {name: argument.default for name, argument in REPLAY_ARGUMENTS.items()}
    *stages, player = plan_replay(defaults | {"source": "2024", "fixed_frame": "odom", "speed": "0"})
    assert all(stage.overrides == {"use_sim_time": True, "fixed_frame": "odom"} for stage in stages)
    assert (player.ends_launch, player.respawn) == (True, False)
    expected = {"source": "2024", "fixed_frame": "odom", "speed": 0.0, "lossless": True, "loop": False, "clock": True}
    assert player.overrides == expected


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"nodes": "camra"}, "nodes must be some of"),
        ({"nodes": "camera", "one_process": "true"}, "all of them for one_process"),
        ({"params_file": "absent.yaml"}, "absent.yaml: no such parameter file"),
        ({"width": "wide"}, "width must be a whole number"),
        ({"respawn": "1"}, "respawn must be true or false"),
        ({"commander": "true"}, "commander must be off, nav2"),
    ],
)
def test_a_bad_argument_is_named(given, cause):
    with pytest.raises(GestureSpottingError, match=cause):
        spotting(**given)
