import re
import shlex
from pathlib import Path

import pytest

from gesture_spotting.cli.main import main
from gesture_spotting.io.labels import write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.synthesis import Performer

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/teaching.md"])
def test_the_commands_run_with_pose_recordings_in_place_of_videos(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_recording("shrugs.csv", Performer(0).perform(["shrug"] * 3).track.frames())
    write_recording("sweeping.csv", Performer(0).perform(["wipe"] * 2).track.frames())
    visit = Performer(1).perform(["wave", "shrug"])
    for name in ("visit", "people/ann/visit"):
        write_recording(f"{name}.csv", visit.track.frames())
    write_labels("people/ann/visit.labels.csv", visit.labels)
    lines = re.findall(
        r"^gesture-spotting ((?:spot|teach|ignore|review|forget|inspect|train|evaluate) .*)",
        (ROOT / page).read_text("utf-8"),
        re.M,
    )
    assert lines
    for line in lines:
        with pytest.raises(SystemExit, match="0"):
            main(shlex.split(line.replace(".mp4", ".csv"), comments=True))
    assert re.search(r"\d  wave ", capsys.readouterr().out)
