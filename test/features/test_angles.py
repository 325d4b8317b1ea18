import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gesture_spotting import Model
from gesture_spotting.body import ANKLES, CORE_JOINTS, HIPS, INDEX, KNEES, SHOULDERS
from gesture_spotting.features.layout import DEFAULT_LAYOUT, PAPER_LAYOUT, FeatureLayout
from gesture_spotting.synthesis import Performer

JOINTS = Performer(0, frame_rate=15).perform(["wave"]).track.joints
TRAVEL = DEFAULT_LAYOUT.columns(["travel:body", "step:left", "step:right"])


@given(st.floats(-180, 180), st.floats(0.6, 1.5), st.tuples(*[st.floats(-5, 5)] * 3))
def test_limb_angles_ignore_heading_size_and_place(heading, size, place):
    moved = size * JOINTS @ Rotation.from_euler("z", heading, degrees=True).as_matrix() + place
    ours, expected = (np.delete(DEFAULT_LAYOUT.compute(joints), TRAVEL, axis=1) for joints in (moved, JOINTS))
    np.testing.assert_allclose(ours, expected, atol=2e-3)


def test_an_arm_held_out_to_the_side_points_along_the_bodys_left():
    recording = Performer(0, heading=70, noise=0).perform(["point_left"], include_return=False)
    pose = recording.track.between(0, recording.labels[0].end).joints[-1:]
    assert DEFAULT_LAYOUT.compute(pose)[0, DEFAULT_LAYOUT.columns(["direction:left_shoulder>left_elbow"])][1] > 0.8


def test_places_change_little_when_the_legs_go_out_of_view():
    upper = JOINTS.copy()
    upper[:, HIPS + KNEES + ANKLES] = np.nan
    above_hips = DEFAULT_LAYOUT.columns(f"place:{joint}" for joint in CORE_JOINTS[:7])
    assert DEFAULT_LAYOUT.compute(upper)[:, above_hips] == pytest.approx(
        DEFAULT_LAYOUT.compute(JOINTS)[:, above_hips], abs=0.15
    )


def test_the_papers_angles_do_not_jump_at_half_a_turn():
    poses = np.zeros((2, *JOINTS.shape[1:]))
    poses[:, SHOULDERS, 1] = (1e-3, -1e-3)
    poses[:, INDEX["left_wrist"]] = [(0, 0.001, -1), (0, -0.001, -1)]
    before, after = PAPER_LAYOUT.compute(poses)
    assert before == pytest.approx(after, abs=0.03)
    assert before[np.abs(before) > 0.01] == pytest.approx([-0.894, -0.894], abs=0.01)  # two of the three planes


def test_codewords_are_each_streams_posteriors_over_what_was_seen():
    codebook, joints = Model.default().codebook, JOINTS.copy()
    joints[:, KNEES + ANKLES] = np.nan
    angles = codebook.describe(joints)
    codewords = np.split(codebook.encode(angles), np.cumsum([len(m) for m in codebook.mixtures.values()]), axis=1)
    for (stream, mixture), ours in zip(codebook.mixtures.items(), codewords, strict=False):
        points = angles[:, codebook.layout.columns(codebook.layout.streams[stream])].astype(float)
        odds = np.exp((mixture.log_joint(points) - mixture.log_density(points)[:, None]) / codebook.softness)
        seen = ~np.isnan(points).all(axis=1, keepdims=True)
        np.testing.assert_allclose(ours, seen * odds / odds.sum(axis=1, keepdims=True), atol=2e-3)


@given(st.lists(st.sampled_from(DEFAULT_LAYOUT.features), min_size=1, unique=True))
def test_a_feature_is_the_same_in_any_layout(features):
    expected = DEFAULT_LAYOUT.compute(JOINTS)[:, DEFAULT_LAYOUT.columns(features)]
    np.testing.assert_array_equal(FeatureLayout("own", tuple(features)).compute(JOINTS), expected)
