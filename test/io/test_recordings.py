import gzip
import itertools
import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.body import CORE_JOINTS, INDEX, JOINTS, Body, CameraPose, Frame, tracks_of
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.transforms import rigid
from gesture_spotting.io.recordings import (
    read_frames,
    read_in_parts,
    read_label_column,
    read_recording,
    write_recording,
)
from gesture_spotting.synthesis import Performer

TRACK = Performer().perform(["wave"]).track.between(2, 2.7)
TIMES, JOINTS_GIVEN = TRACK.times.round(3), TRACK.joints[:, : len(CORE_JOINTS)].round(3)
JOINTS_GIVEN[3, INDEX["left_ankle"]] = JOINTS_GIVEN[4, INDEX["right_ankle"]] = np.nan
HEADER = ["time", *(f"{joint}_{axis}" for joint in CORE_JOINTS for axis in "xyz")]


def text_of(times=TIMES, joints=JOINTS_GIVEN):
    rows = np.column_stack([times, joints.reshape(len(times), -1)]).tolist()
    return "".join(",".join(map(str, row)).replace("nan", "") + "\n" for row in [HEADER, *rows])


def each_line(text, change):
    return "".join(",".join(change(line.split(","))) + "\n" for line in text.splitlines())


def with_cell(line, column, value):
    rows = [row.split(",") for row in CLEAN.splitlines()]
    rows[line - 1][column] = value
    return "".join(",".join(row) + "\n" for row in rows)


CLEAN = text_of()
SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": each_line(CLEAN, lambda cells: [f'"{cell.replace(".", ",")}"' for cell in cells]),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "upper case": CLEAN.upper(),
    "spaced names": CLEAN.replace("_", " ").title(),
    "columns reversed": each_line(CLEAN, reversed),
    "stray spaces": CLEAN.replace(",", " , "),
    "empty rows": CLEAN.replace("\n", "\n\n" + "," * 39 + "\n"),
    "title": "Session 3, left hand\n\n" + CLEAN,
    "NaN": re.sub(r"(?<=,)(?=[,\n])", "NaN", CLEAN),
    "zeros for unseen": re.sub(r"(?<=,)(?=[,\n])", "0", CLEAN),
    "clock times": re.sub(r"\n(\d)", r"\n0:0\1", CLEAN),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "index column": each_line(CLEAN, lambda cells: ["" if cells[0] == "time" else "7", *cells]),
    "no final newline": CLEAN.rstrip("\n"),
    "milliseconds, named": text_of(TIMES * 1000).replace("time", "Time (ms)"),
    "milliseconds": text_of(TIMES * 1000),
    "nanoseconds": text_of(TIMES * 1e9),
    "millimetres": text_of(joints=JOINTS_GIVEN * 1000),
    "centimetres": text_of(joints=JOINTS_GIVEN * 100),
}
REFUSED = {
    "line 4: head_x is 'tall'": with_cell(4, 1, "tall"),
    "line 4: head_x is 'inf'": with_cell(4, 1, "inf"),
    "line 5: the time is empty": with_cell(5, 0, ""),
    "line 3: 41 cells under 40": with_cell(3, 2, "1,5"),
    "line 2: time is '2.0.0'": with_cell(2, 0, "2.0.0"),
    "ambiguous": with_cell(3, 2, '"1,234"'),
    "cut short": CLEAN[:-60],
    "no column left_wrist_z": CLEAN.replace("left_wrist_z", "left_wirst_z"),
    "two columns are named head_x": CLEAN.replace("head_y", "head_x"),
    "--frame-rate": CLEAN.replace("time", "frame"),
    "counts frames": text_of(np.arange(len(TIMES))),
    "out of order": text_of(TIMES[::-1]),
    r"always toward \+y": text_of(joints=JOINTS_GIVEN[..., [1, 2, 0]]),
    "always toward -y": text_of(joints=-(JOINTS_GIVEN - JOINTS_GIVEN[0, INDEX["left_hip"]])[..., [1, 2, 0]]),
    "always toward -z": text_of(joints=JOINTS_GIVEN * (1, -1, -1)),
    "must be in metres": text_of(joints=JOINTS_GIVEN / 0.0254),
    "not a pose recording": "start,end,label\n1,2,wave\n",
    "longer than": "x" * 200_000,
}


def saved(folder, content, name="a.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("form", SAME)
def test_each_form_reads_as_the_clean_one(tmp_path, form):
    (track,) = read_recording(saved(tmp_path, SAME[form]))
    np.testing.assert_allclose(track.times, TIMES)
    np.testing.assert_allclose(track.joints[:, : len(CORE_JOINTS)], JOINTS_GIVEN)
    np.testing.assert_array_equal(track.visibility, ~np.isnan(track.joints[..., 0]))
    assert np.isnan(track.joints[:, len(CORE_JOINTS) :]).all()


@pytest.mark.parametrize("cause", REFUSED)
def test_each_fault_is_named(tmp_path, cause):
    with pytest.raises(GestureSpottingError, match=f"a.csv.*{cause}"):
        read_recording(saved(tmp_path, REFUSED[cause]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-40], "truncated"),
        ("a.csv.gz", CLEAN.encode(), "damaged"),
        ("a.csv", CLEAN.encode("utf-16"), "UTF-8"),
    ],
    ids=["cut", "not gzip", "utf-16"],
)
def test_unreadable_bytes_are_named(tmp_path, name, content, cause):
    with pytest.raises(GestureSpottingError, match=cause):
        read_recording(saved(tmp_path, content, name))


def test_somebody_lying_down_throughout_is_read(tmp_path):
    lying = Performer(heading=0).perform(["lie_down"], hold=3)
    end = lying.labels[0].end
    write_recording(tmp_path / "a.csv", lying.track.between(end - 2, end).frames())
    assert len(read_recording(tmp_path / "a.csv")[0]) == 60


@given(
    casts=st.lists(st.lists(st.integers(0, 3), unique=True), max_size=12), origin=st.floats(0, 2e9), gz=st.booleans()
)
def test_frames_survive_writing_with_or_without_people(tmp_path_factory, casts, origin, gz):
    path = tmp_path_factory.mktemp("poses") / ("a.csv.gz" if gz else "a.csv")
    visibility = TRACK.visibility[0] / 2
    frames = [
        Frame(origin + i / 30, tuple(Body(person, TRACK.joints[0] + person, visibility) for person in cast))
        for i, cast in enumerate(casts)
    ]
    write_recording(path, frames)
    read = list(read_frames(path))
    assert [(f.time, [b.person for b in f.bodies]) for f in read] == list(
        zip((f.time for f in frames), casts, strict=True)
    )
    for body in (body for frame in read for body in frame.bodies):
        np.testing.assert_allclose(body.joints, TRACK.joints[0] + body.person, atol=1e-4)
        np.testing.assert_array_equal(body.visibility, visibility)
    assert sum(map(len, read_recording(path))) == sum(map(len, casts))


def test_a_frame_stays_whole_across_blocks(tmp_path):
    bodies = tuple(Body(person, TRACK.joints[0], TRACK.visibility[0]) for person in range(3))
    write_recording(tmp_path / "a.csv", (Frame(i / 30, bodies) for i in range(1400)))
    assert [len(frame.bodies) for frame in read_frames(tmp_path / "a.csv")] == [3] * 1400


def test_too_many_people_are_refused(tmp_path):
    crowd = tuple(Body(person, TRACK.joints[0], np.ones(len(JOINTS))) for person in range(33))
    with pytest.raises(GestureSpottingError, match="more than 32 people"):
        write_recording(tmp_path / "a.csv", [Frame(0, crowd)])
    header, row = CLEAN.splitlines()[:2]
    with pytest.raises(GestureSpottingError, match="line 34: more than 32 people"):
        list(read_frames(saved(tmp_path, "\n".join([f"person,{header}", *(f"{n},{row}" for n in range(33))]))))


TURNS = st.tuples(*[st.floats(-1, 1)] * 4).filter(lambda q: math.hypot(*q) > 0.1)
POSES = st.builds(rigid, st.tuples(*[st.floats(-9, 9)] * 3), TURNS.map(lambda q: np.divide(q, math.hypot(*q))))
CAMERAS = st.none() | st.builds(CameraPose, POSES, st.sampled_from(["", "odom", '=a,"b"', "nan"]))


@st.composite
def bodies(draw):
    """Somebody of any size, any way up, with wild values for one joint."""
    joints = (TRACK.joints[0] * draw(st.sampled_from([1, 100, 1000, 40]))) @ draw(POSES)[:3, :3]
    visibility = np.ones(len(JOINTS))
    joints[-1], visibility[-1] = draw(st.floats()), draw(st.floats())
    return Body(draw(st.integers(-(2**31), 2**31 - 1)), joints, visibility, has_moved=draw(st.booleans()))


@given(
    cast=st.lists(bodies(), max_size=2, unique_by=lambda body: body.person),
    times=st.lists(st.floats(0, 2e9), min_size=12, max_size=14, unique=True),
    cameras=st.lists(CAMERAS, min_size=1, max_size=2),
    in_order=st.booleans(),
)
def test_whatever_is_written_is_read(tmp_path_factory, cast, times, cameras, in_order):
    path = tmp_path_factory.mktemp("poses") / "a.csv"
    times = sorted(times) if in_order else times
    frames = [Frame(time, tuple(cast), camera) for time, camera in zip(times, itertools.cycle(cameras))]
    write_recording(path, [*frames, Frame(math.nan), Frame(math.inf)])
    read = list(read_frames(path))
    assert [(f.time, f.camera and f.camera.fixed_frame) for f in read] == [
        (f.time, f.camera and f.camera.fixed_frame) for f in frames
    ]
    for tracks in (tracks_of(read), read_recording(path), *read_in_parts(path)):
        for track, true in zip(tracks, tracks_of(frames), strict=True):
            assert (track.person, track.fixed_frame, track.times.tolist()) == (true.person, true.fixed_frame, times)
            np.testing.assert_allclose(track.joints[:, :-1], true.joints[:, :-1], atol=1e-4)
            np.testing.assert_array_equal(track.has_moved, true.has_moved)
            assert track.cameras is true.cameras or np.allclose(track.cameras, true.cameras, atol=1e-4)


def test_a_camera_that_is_no_pose_is_named(tmp_path):
    write_recording(path := tmp_path / "a.csv", [Frame(0, (), CameraPose(np.eye(4)))])
    path.write_text(path.read_text().replace("1.000000", "2"))
    with pytest.raises(GestureSpottingError, match="line 2: the camera needs a position and a unit quaternion"):
        read_recording(path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def failing():
        yield from TRACK.frames()
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_recording(saved(tmp_path, CLEAN), failing())
    assert [path.read_text() for path in tmp_path.iterdir()] == [CLEAN]


@given(place=st.integers(0, len(CLEAN)), cut=st.integers(0, 20), junk=st.text(',;"\n\r.-:e09 #\0é', max_size=6))
def test_damaged_text_is_read_or_named(tmp_path_factory, place, cut, junk):
    path = saved(tmp_path_factory.mktemp("fuzz"), CLEAN[:place] + junk + CLEAN[place + cut :])
    try:
        assert all(np.isfinite(frame.time) for frame in read_frames(path))
        assert read_label_column(path) is None
    except GestureSpottingError as error:
        assert str(error).startswith(str(path))
        assert "\n" not in str(error)
