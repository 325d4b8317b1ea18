import subprocess
import sys

import pytest

from gesture_spotting.cli.main import main


def test_help_loads_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "gesture_spotting", "--help"], capture_output=True)
    assert b"extract" in done.stdout
    assert b"numpy" not in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.mp4"], "absent.mp4 does not exist"),
        (["."], "holds no video"),
        (["notes.md"], "not named like a video"),
        (["notes.md", "--max-people", "99"], "max_people must be from 1 to 32"),
        (["notes.md", "--aspect-ratio", "16:0"], "aspect_ratio must be a positive number"),
    ],
)
def test_bad_input_is_one_line_and_a_failing_status(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").touch()
    with pytest.raises(SystemExit, match="1"):
        main(["extract", *words, "-o", "out"])
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()
