import os
import resource
import subprocess
import sys
import time

import cv2
import matplotlib.cbook
import numpy as np
import pytest

from gesture_spotting import read_poses
from gesture_spotting.body import tracks_of
from gesture_spotting.cli.main import main
from gesture_spotting.io.imaging.video import writing_video
from gesture_spotting.io.labels import read_labels
from gesture_spotting.pose.networks.weights import default_folder

COMMAND = [sys.executable, "-m", "gesture_spotting"]
PORTRAIT = cv2.imread(str(matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)))[::2, ::2]


def video(path, count=4, image=PORTRAIT):
    with writing_video(path, 15) as add:
        for index in range(count):
            add(index / 15, np.roll(image, 4 * (index % 5), axis=1))
    return path


def extract(*words):
    with pytest.raises(SystemExit) as end:
        main(["extract", "--jobs", "1", *map(str, words)])
    return end.value.code


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_a_folder_is_mirrored_with_its_labels(tmp_path):
    source, target = tmp_path / "in", tmp_path / "out"
    video(source / "a" / "b.1.MP4", count=15)
    video(source / "empty.avi", image=PORTRAIT * 0)
    (source / "a" / "b.1.labels.csv").write_text("start,end,label\n0,0.1,wave\n")
    (source / "notes.md").write_text("passed over")
    (source / "._empty.avi").write_text("what macOS leaves")
    assert extract(source, "-o", target, "--jobs", 2) == 0
    assert files(target) == ["a/b.1.csv.gz", "a/b.1.labels.csv", "empty.csv.gz"]
    assert read_labels(target / "a" / "b.1.labels.csv") == read_labels(source / "a" / "b.1.labels.csv")
    [written], [live] = (tracks_of(read_poses(path)) for path in (target / "a/b.1.csv.gz", source / "a/b.1.MP4"))
    assert written.joints == pytest.approx(live.joints, abs=1e-3, nan_ok=True)
    assert not tracks_of(read_poses(target / "empty.csv.gz"))


def test_the_other_files_are_done_when_one_fails_and_only_it_is_tried_again(tmp_path, capsys):
    source, target = tmp_path / "in", tmp_path / "out"
    video(source / "good.mp4")
    (source / "bad\x1b[2J.mp4").write_bytes((source / "good.mp4").read_bytes()[:900])
    assert extract(source, "-o", target) == 1
    cause, summary = capsys.readouterr().err.splitlines()
    assert r"bad\x1b[2J.mp4: not a readable video" in cause
    assert "1 of 2 sources failed" in summary
    written = (target / "good.csv.gz").stat().st_mtime_ns
    video(source / "bad\x1b[2J.mp4")
    (target / ".0123abcd.killed.csv.gz").touch()
    assert extract(source, "-o", target) == 0
    assert (target / "good.csv.gz").stat().st_mtime_ns == written
    assert len(files(target)) == 2


def test_other_settings_do_not_resume(tmp_path):
    source, target = tmp_path / "in", tmp_path / "out"
    video(source / "good.mp4")
    (source / "bad.mp4").touch()
    results = [
        (extract(source, "-o", target, *options), (target / "good.csv.gz").read_bytes())
        for options in ([], ["--mirrored"])
    ]
    assert results[0] != results[1]


def test_a_terminated_run_leaves_only_whole_files(tmp_path):
    source, target = tmp_path / "in", tmp_path / "out"
    video(source / "a.mp4")
    video(source / "b.mp4", count=600)
    with subprocess.Popen([*COMMAND, "extract", source, "-o", target, "--jobs", "1"], stderr=subprocess.PIPE) as run:
        while not list(target.glob(".*.b.csv.gz")) and run.poll() is None:
            time.sleep(0.01)
        run.terminate()
        assert run.communicate()[1] == b""
    assert [name for name in files(target) if not name.startswith(".unfinished")] == ["a.csv.gz"]


def test_a_full_disk_is_one_line_and_spares_the_old_file(tmp_path):
    (target := tmp_path / "out.csv").write_text("old")
    done = subprocess.run(
        [*COMMAND, "extract", video(tmp_path / "a.mp4", count=12), "-o", target],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, len(done.stderr.splitlines()), target.read_text()) == (1, 1, "old")
    assert files(tmp_path) == ["a.mp4", "out.csv"]


def test_never_overwrites_an_input_or_labels(tmp_path, capsys):
    source = video(tmp_path / "in" / "a.mp4")
    (tmp_path / "in" / "a.labels.csv").write_text("start,end,label\n0,0.1,wave\n")
    (tmp_path / "a.labels.csv").write_text(edited := "start,end,label\n0,0.2,stop\n")
    assert extract(source, "-o", tmp_path) == 0
    assert extract(source, "-o", tmp_path / "a.labels.csv") == 1
    assert (tmp_path / "a.labels.csv").read_text() == edited
    assert extract(tmp_path / "a.csv.gz", "-o", tmp_path) == 1
    assert extract(source.parent, "-o", source.parent) == 1
    video(tmp_path / "in" / "a.avi")
    assert extract(source.parent, "-o", tmp_path / "out") == 1
    causes = ("kept", "like a labels file", "is an input", "another folder", "would both become")
    assert all(cause in line for cause, line in zip(causes, capsys.readouterr().err.splitlines(), strict=True))


def test_a_target_inside_the_source_is_not_read_back(tmp_path):
    video(tmp_path / "a.mp4")
    assert [extract(tmp_path, "-o", tmp_path / "poses") for _ in range(2)] == [0, 0]
    assert files(tmp_path) == ["a.mp4", "poses/a.csv.gz"]


def test_the_default_path_opens_no_connection(tmp_path):
    """Outside CI and with a fresh home, where OpenVINO's telemetry would otherwise report."""
    watched = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo", "socket.sendto") and os._exit(9))
from gesture_spotting.cli.main import main
try:
    main()
finally:
    print([link for fd in os.scandir("/proc/self/fd") if "socket" in (link := os.path.realpath(fd))])
"""
    environment = {name: value for name, value in os.environ.items() if name != "CI" and "OPENVINO" not in name}
    environment |= {"HOME": str(tmp_path), "GESTURE_SPOTTING_WEIGHTS": str(default_folder())}
    command = [sys.executable, "-c", watched, "spot", video(tmp_path / "a.mp4"), "--format", "jsonl"]
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "[]\n")
    assert files(tmp_path) == ["a.mp4"]
