import csv
import gzip
import json
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest

from gesture_spotting.body import CameraPose
from gesture_spotting.cli.main import main
from gesture_spotting.geometry.transforms import rigid
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.synthesis import Performer

FRAMES = list(Performer(5, heading=0).perform(["wave", "point_left"]).track.frames())


@pytest.fixture
def visit(tmp_path):
    write_recording(tmp_path / "visit.csv", FRAMES)
    return tmp_path / "visit.csv"


@pytest.fixture
def spot(capsys):
    def run(*words):
        with pytest.raises(SystemExit) as end:
            main(["spot", *map(str, words)])
        assert not end.value.code
        return capsys.readouterr().out.splitlines()

    return run


def events(spot, *words):
    return [json.loads(line) for line in spot(*words, "--format", "jsonl")]


def test_only_a_pointing_event_has_a_ray(spot, visit):
    wave, point = events(spot, visit)
    assert (wave["label"], wave["origin"], wave["target"], wave["rejected"]) == ("wave", None, None, None)
    assert point["label"] == "point_left"
    assert np.linalg.norm(np.subtract(point["origin"], point["position"])) < 0.8
    assert "fixed_frame" not in point


def test_places_are_also_given_in_a_named_fixed_frame(spot, tmp_path):
    camera = CameraPose(rigid((10, 20, 1), (0, 0, 0.5**0.5, 0.5**0.5)), "odom")  # looking along +y
    frames = Performer(0, heading=0).perform(["point_down"]).track.frames()
    write_recording(path := tmp_path / "a.csv", (replace(frame, camera=camera) for frame in frames))
    (event,) = events(spot, path)
    assert event["fixed_frame"] == "odom"
    for name in ("position", "target"):
        x, y, z = event[name]
        assert event[f"fixed_{name}"] == pytest.approx([10 - y, 20 + x, 1 + z], abs=0.002)


def test_each_format_explains_what_was_not_reported(spot, visit):
    options = visit, "--disable", "wave", "--max-range", "1"
    assert not events(spot, *options)
    reasons = {("wave", "disabled"), ("point_left", "range")}
    assert {(event["label"], event["rejected"]) for event in events(spot, *options, "--explain")} >= reasons
    rows = csv.DictReader(spot(*options, "--explain", "--format", "csv"))
    assert {(row["label"], row["rejected"]) for row in rows} >= reasons
    assert {tuple(line.split()[5:7]) for line in spot(*options, "--explain")} >= reasons | {("gesture", "rejected")}
    assert spot(visit, "--format", "csv")[0] == "source,person,label,start,end,time,confidence"


def test_bad_stamps_are_counted_and_cost_no_event(spot, tmp_path, caplog):
    frames = [replace(frame, time=0.0) if index in (40, 70) else frame for index, frame in enumerate(FRAMES)]
    write_recording(tmp_path / "a.csv", frames)
    assert [event["label"] for event in events(spot, tmp_path / "a.csv")] == ["wave", "point_left"]
    assert "dropped 2 frames" in caplog.text


def test_a_long_recordings_events_come_before_it_has_all_been_read(visit, tmp_path, capsys):
    header, *rows = visit.read_text().splitlines(keepends=True)
    cells = [rows[index % len(rows)].partition(",")[2] for index in range(5000)]
    text = header + "".join(f"{index / 30},{rest}" for index, rest in enumerate(cells)) + "not,a,row\n"
    (tmp_path / "long.csv.gz").write_bytes(gzip.compress(text.encode(), 1))
    with pytest.raises(SystemExit, match="1"):
        main(["spot", str(tmp_path / "long.csv.gz")])
    out, errors = capsys.readouterr()
    assert out.count("point_left") >= 4096 // len(rows)
    assert "line 5002" in errors


def test_no_worker_outlives_a_killed_command(visit, tmp_path):
    sources = [visit, *(tmp_path / f"{number}.csv" for number in range(300))]
    for source in sources[1:]:
        source.symlink_to(visit)
    command = [sys.executable, "-m", "gesture_spotting", "spot", *sources, "--jobs", "2", "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        assert run.stdout.readline()
        helpers = psutil.Process(run.pid).children(recursive=True)
        run.kill()

    def alive():
        return [each for each in helpers if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]

    deadline = time.monotonic() + 30
    while alive() and time.monotonic() < deadline:
        time.sleep(0.1)
    survivors = alive()
    for process in survivors:
        process.kill()
    assert (len(helpers) >= 2, survivors) == (True, [])


def test_an_upside_down_camera_is_told_its_roll(spot, shared, caplog):
    assert not events(spot, shared / "samples/hard/upside_down.mp4")
    assert "--roll 180" in caplog.text


@pytest.mark.parametrize("name", ["json_channel.mcap", "ros1_profile.mcap", "stamp_back.mcap", "raw.h264"])
def test_files_as_people_have_them_give_their_one_gesture(spot, shared, caplog, name):
    assert [event["label"] for event in events(spot, shared / "samples/hard" / name)] == ["raise_hand"]
    assert ("dropped 1 frames" in caplog.text) == (name == "stamp_back.mcap")
