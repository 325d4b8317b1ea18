import re

import numpy as np
import pytest

from gesture_spotting.cli.main import main
from gesture_spotting.io.imaging.video import writing_video


def doctor(capsys, folder, rate, *options):
    with writing_video(folder / "camera.mp4", rate) as add:
        for index in range(6):
            add(index / rate, np.zeros((48, 64, 3), np.uint8))
    with pytest.raises(SystemExit) as end:
        main(["doctor", str(folder / "camera.mp4"), *options])
    return end.value.code, {line[5:16].strip(): line for line in capsys.readouterr().out.splitlines()}


def test_a_working_install_passes(tmp_path, capsys):
    _, lines = doctor(capsys, tmp_path, 15)
    assert all(lines[name].startswith("ok") for name in ("libraries", "model", "weights", "camera"))
    assert "15 frames a second, 0 in view" in lines["camera"]
    assert "ms a pose" in lines["speed"]


def test_missing_weights_and_a_slow_camera_get_advice(tmp_path, capsys):
    status, lines = doctor(capsys, tmp_path, 15, "--weights", str(tmp_path))
    assert status == 1
    assert lines["weights"].startswith("FAIL")
    assert "fetch-weights" in lines["weights"]
    assert "4.0 frames a second: add light" in doctor(capsys, tmp_path, 4)[1]["camera"]


def test_an_upside_down_camera_is_told_its_roll(shared, capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["doctor", str(shared / "samples/hard/upside_down.mp4")])
    assert re.search(r"FAIL camera .*--roll 180", capsys.readouterr().out)
