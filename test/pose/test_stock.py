import importlib.util
import shutil
import subprocess
import sys

import numpy as np
import pytest

from gesture_spotting import GestureSpottingError, read_poses
from gesture_spotting.body import CORE_JOINTS, HIPS, tracks_of
from gesture_spotting.pose import PoseSettings, PoseTracker

OFFLINE = ["unshare", "--map-root-user", "--net"]


def test_says_how_to_install_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "mediapipe", None)
    with pytest.raises(GestureSpottingError, match=r"gesture_spotting\[mediapipe\]"):
        PoseTracker(PoseSettings(backend="mediapipe"))


@pytest.mark.skipif(not importlib.util.find_spec("mediapipe"), reason="needs the mediapipe extra")
def test_the_two_back_ends_agree_within_four_centimetres(shared, tmp_path):
    if not shutil.which("unshare") or subprocess.run([*OFFLINE, "true"]).returncode:
        pytest.skip("the mediapipe runtime reports usage, and cannot be cut off from the network here")
    video, output = min(shared.glob("data/iri/s02/greeting/*4m*")), tmp_path / "stock.csv"
    options = ["-o", output, "--backend", "mediapipe", "--max-people", "1"]
    subprocess.run([*OFFLINE, sys.executable, "-m", "gesture_spotting", "extract", video, *options], check=True)
    [ours], [stock] = (tracks_of(read_poses(source)) for source in (video, output))
    apart = ours.joints - stock.joints
    apart -= apart[:, HIPS].mean(axis=1, keepdims=True)
    assert np.linalg.norm(apart[:, : len(CORE_JOINTS)], axis=2).mean() < 0.04
