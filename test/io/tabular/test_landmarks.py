import numpy as np
import pytest

from gesture_spotting.body import ANKLES, CORE_JOINTS, HIPS, INDEX, SHOULDERS, Label
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.recordings import read_label_column, read_recording
from gesture_spotting.synthesis import Performer

SIDED = ["shoulder", "elbow", "wrist", "pinky", "index", "thumb", "hip", "knee", "ankle", "heel", "foot_index"]
FACE = ["left_eye_inner", "left_eye", "left_eye_outer", "right_eye_inner", "right_eye", "right_eye_outer"]
NAMES = ["nose", *FACE, "left_ear", "right_ear", "mouth_left", "mouth_right"]
NAMES += [f"{side}_{part}" for part in SIDED for side in ("left", "right")]
JOINTS = Performer(heading=0).perform(["stop"], side="left").track.between(2, 3).joints
CENTRED = JOINTS - JOINTS[:, HIPS].mean(axis=1, keepdims=True)
WORLD = CENTRED[:, [INDEX.get(name, INDEX["head"]) for name in NAMES]][..., [1, 2, 0]] * (-1, -1, 1)
IMAGE = WORLD / 2.5 / (16 / 9, 1, 16 / 9 * 0.3) + (0.5, 0.5, 0)
STYLES = {
    "named": lambda number, axis: f"{NAMES[number]}_{axis}",
    "enum": lambda number, axis: f"PoseLandmark.{NAMES[number].upper()}.{axis}",
    "axis first": lambda number, axis: f"{axis}_{NAMES[number]}",
    "from zero": lambda number, axis: f"{axis}{number}",
    "from one": lambda number, axis: f"{axis}{number + 1}",
    "joints": lambda number, axis: f"Joint{number + 1}_{axis.upper()}",
    "pandas": lambda number, axis: str(3 * number + "xyz".index(axis)),
    "prefixed": lambda number, axis: f"landmark_{number:02}_{axis}",
}


def saved(folder, points, style="named", **extra):
    header = [*extra, *(STYLES[style](number, axis) for number in range(33) for axis in "xyz")]
    rows = [[*(column[i] for column in extra.values()), *row.ravel()] for i, row in enumerate(points)]
    (folder / "a.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))
    return folder / "a.csv"


def shape(track):
    return (track.joints - track.joints[:, HIPS].mean(axis=1, keepdims=True))[:, : len(CORE_JOINTS)]


@pytest.mark.parametrize("style", STYLES)
def test_world_landmarks_need_only_their_rate(tmp_path, style):
    (track,) = read_recording(saved(tmp_path, WORLD, style), frame_rate=25)
    np.testing.assert_allclose(shape(track), CENTRED[:, : len(CORE_JOINTS)], atol=1e-9)
    np.testing.assert_allclose(track.times, np.arange(len(WORLD)) / 25)


def test_image_landmarks_regain_their_shape(tmp_path):
    (track,) = read_recording(saved(tmp_path, IMAGE, frame=range(10, 99, 2)), frame_rate=20, aspect_ratio=16 / 9)
    ours, true = shape(track), CENTRED[:, : len(CORE_JOINTS)]
    np.testing.assert_allclose(ours / np.linalg.norm(ours), true / np.linalg.norm(true), atol=1e-9)
    assert track.times[:2] == pytest.approx([0.5, 0.6])


@pytest.mark.parametrize(
    ("points", "options", "cause"),
    [
        (IMAGE, {"aspect_ratio": 1.5}, "--frame-rate"),
        (IMAGE, {"frame_rate": 30}, "--aspect-ratio"),
        (IMAGE * (640, 360, 1), {"frame_rate": 30}, "pixels"),
    ],
)
def test_what_cannot_be_known_is_asked_for(tmp_path, points, options, cause):
    with pytest.raises(GestureSpottingError, match=cause):
        read_recording(saved(tmp_path, points), **options)


def test_a_label_column_gives_intervals(tmp_path):
    path = saved(tmp_path, WORLD[:8], label=["idle", "wave", "wave", "", "", "stop", "stop", "stop"])
    assert read_label_column(path, frame_rate=10) == [Label(0.1, 0.2, "wave"), Label(0.5, pytest.approx(0.7), "stop")]


def test_real_named_columns(shared):
    path = shared / "samples/landmarks/named_columns.csv"
    (track,) = read_recording(path, aspect_ratio=16 / 9)
    left, right = track.joints[0, SHOULDERS]
    assert track.times[1] == pytest.approx(0.033)
    assert 0.25 < right[1] - left[1] < 0.45
    assert 1.0 < left[2] - track.joints[0, ANKLES[0], 2] < 1.6
    assert [label.name for label in read_label_column(path, aspect_ratio=16 / 9)] == ["point"] * 4


def test_an_index_and_bare_numbers_with_visibility(tmp_path):
    rows = np.dstack([WORLD, np.full(WORLD.shape[:2], 0.5)]).reshape(len(WORLD), -1)
    lines = [["", *range(132)], *([index, *row] for index, row in enumerate(rows))]
    (tmp_path / "a.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    (track,) = read_recording(tmp_path / "a.csv", frame_rate=25)
    np.testing.assert_allclose(shape(track), CENTRED[:, : len(CORE_JOINTS)], atol=1e-9)
    assert (track.visibility[:, : len(CORE_JOINTS)] == 0.5).all()


@pytest.mark.parametrize("name", ["joint_columns.csv", "pandas_index.csv"])
def test_other_peoples_tables_give_a_body_of_human_size(shared, name):
    (track,) = read_recording(shared / "samples/hard" / name, frame_rate=20, aspect_ratio=4 / 3)
    left, right = track.joints[0, SHOULDERS]
    assert 0.1 < np.linalg.norm(left - right) < 0.6
    assert track.joints[0, INDEX["head"], 2] > track.joints[0, HIPS[0], 2]


def test_real_numbered_columns(shared):
    path, options = shared / "samples/landmarks/numbered_columns.csv", {"frame_rate": 10, "aspect_ratio": 4 / 3}
    assert len(read_recording(path, **options)[0]) == 12
    assert read_label_column(path, **options)[0].name == "Sentandose"
