import numpy as np
import pytest
from gesture_spotting_msgs.msg import Bodies, Body
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from gesture_spotting.body import INDEX
from gesture_spotting.geometry.camera import Mount
from gesture_spotting.io.messages import frame_of, level_of, seconds
from gesture_spotting.nodes.common.convert import bodies_message, quaternion, stamp


@given(st.floats(-1e3, 2e9))
@example(0.9999999999)
def test_a_stamp_keeps_a_time_to_the_nanosecond(time):
    assert seconds(stamp(time)) == pytest.approx(time, rel=0, abs=1e-9)
    assert 0 <= stamp(time).nanosec < 10**9


@given(roll=st.floats(-360, 360), pitch=st.floats(-90, 90))
@example(roll=90, pitch=90)
@example(roll=-90, pitch=90)
@example(roll=90, pitch=0)
def test_poses_cross_a_topic_unchanged_from_any_mount(perform, roll, pitch):
    frame, mount = perform()[0], Mount(roll=roll, pitch=pitch)
    message = bodies_message(Header(), quaternion(mount.to_optical(np.eye(3))), frame)
    level, joints = message.level, frame.bodies[0].joints
    np.testing.assert_allclose(
        level_of(message), Rotation.from_quat([level.x, level.y, level.z, level.w]).as_matrix(), atol=1e-9
    )
    np.testing.assert_allclose(np.reshape(message.bodies[0].joints, (-1, 3)), mount.to_optical(joints), atol=1e-4)
    np.testing.assert_allclose(frame_of(message).bodies[0].joints, joints, atol=1e-12)


def test_another_trackers_joints_are_taken_by_name():
    body = Body(joints=[0.0, 0.0, 0.0, 1.0, 2.0, 3.0], visibility=[1.0, 0.5])
    (read,) = frame_of(Bodies(joint_names=["tail", "left_wrist"], bodies=[body])).bodies
    assert read.joints[INDEX["left_wrist"]].tolist() == [1, 2, 3]
    assert read.visibility.sum() == 0.5
    assert np.isnan(read.joints).sum() == read.joints.size - 3
