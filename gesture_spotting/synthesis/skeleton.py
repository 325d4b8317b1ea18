"""Joint angles to joint positions."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from gesture_spotting.body import ANKLES, FINGERS, HAND, HIPS, INDEX, JOINTS, KNEES, SHOULDERS, SIDES, Floats
from gesture_spotting.geometry.camera import rotation
from gesture_spotting.synthesis.keyframes import channels

FORWARD, LEFT, UP = range(3)
_CLEARANCE = 0.08  # metres from the floor to a joint that rests on it
_SUPPORTS = [INDEX["head"], *SHOULDERS, *HIPS, *KNEES, *ANKLES]


@dataclass(frozen=True)
class Build:
    """Lengths in metres."""

    shoulder_width: float = 0.35
    hip_width: float = 0.21
    trunk: float = 0.49
    neck: float = 0.2
    upper_arm: float = 0.28
    forearm: float = 0.25
    thigh: float = 0.42
    shin: float = 0.41


def joints_of(poses: Floats, build: Build) -> Floats:
    """(T, channels) to (T, joints, 3): x is the way the person faces, y their left, and the floor is at z = 0."""
    joints = np.empty((len(poses), len(JOINTS), 3))
    lean, tilt, twist, nod, shrug, hop, speed, _ = poses[:, channels("trunk")].T
    chest = turn(LEFT, lean) @ turn(FORWARD, -tilt) @ turn(UP, twist)
    neck = chest[..., UP] * build.trunk
    joints[:, INDEX["head"]] = neck + (chest @ turn(LEFT, nod + 15))[..., UP] * build.neck
    for side, outward in zip(SIDES, (1, -1), strict=True):
        reflection = np.array([1, outward, 1])
        for name, point in _left_leg(poses[:, channels(f"{side}_leg")], build).items():
            joints[:, INDEX[f"{side}_{name}"]] = point * reflection
        shoulder = neck + chest[..., LEFT] * outward * build.shoulder_width / 2 + chest[..., UP] * shrug[:, None] / 100
        arm = left_arm(poses[:, channels(f"{side}_arm")], build)
        points = (np.stack(list(arm.values()), axis=1) * reflection) @ chest.transpose(0, 2, 1)
        joints[:, [INDEX[f"{side}_{name}"] for name in arm]] = shoulder[:, None] + points
    joints[..., UP] += (_CLEARANCE + np.maximum(hop, 0) / 100 - joints[:, _SUPPORTS, UP].min(axis=1))[:, None]
    joints[..., :UP] -= _planted_feet(joints[:, ANKLES], speed)[:, None]
    return joints


def left_arm(angles: Floats, build: Build) -> dict[str, Floats]:
    """The arm's and hand's joints, relative to the shoulder and the trunk."""
    forward, side, twist, bend, palm, wrist_back, curl, index_curl = angles.T
    upper = _swing(forward, side) @ turn(UP, twist)
    fore = upper @ turn(LEFT, -bend)
    hand = fore @ turn(UP, -palm) @ turn(FORWARD, wrist_back)
    elbow = -upper[..., UP] * build.upper_arm
    wrist = elbow - fore[..., UP] * build.forearm
    thumbward, palmward, fingerward = hand[..., FORWARD], -hand[..., LEFT], -hand[..., UP]

    def in_hand(along: float, across: float) -> Floats:
        return np.asarray(wrist + along * fingerward + across * thumbward)

    def finger(length: float, closed: Floats) -> Floats:
        near, far = np.radians(closed)[:, None] * 0.9, np.radians(closed)[:, None] * 2.2
        return np.asarray(
            length / 2 * ((np.cos(near) + np.cos(far)) * fingerward + (np.sin(near) + np.sin(far)) * palmward)
        )

    index_base, pinky_base, grip = in_hand(0.09, 0.025), in_hand(0.078, -0.035), curl[:, None] / 90
    thumb_tip = in_hand(0.085, 0.08) + grip * (0.04 * palmward - 0.065 * thumbward)
    knuckles = (in_hand(0.045, 0.04), index_base, pinky_base)
    fingers = (
        thumb_tip,
        index_base,
        index_base + finger(0.08, index_curl),
        in_hand(0.092, 0.003) + finger(0.09, curl),
        pinky_base,
        pinky_base + finger(0.065, curl),
    )
    hand_joints = dict(zip((*HAND, *FINGERS), (*knuckles, *fingers), strict=True))
    return {"shoulder": np.zeros_like(elbow), "elbow": elbow, "wrist": wrist, **hand_joints}


def turn(axis: int, degrees: Floats) -> Floats:
    """(T, 3, 3) right-handed rotations about one axis."""
    return rotation(axis, np.radians(degrees))


def _left_leg(angles: Floats, build: Build) -> dict[str, Floats]:
    forward, side, bend = angles.T
    thigh = _swing(forward, side)
    hip = np.tile([0, build.hip_width / 2, 0], (len(angles), 1))
    knee = hip - thigh[..., UP] * build.thigh
    return {"hip": hip, "knee": knee, "ankle": knee - (thigh @ turn(LEFT, bend))[..., UP] * build.shin}


def _swing(forward: Floats, side: Floats) -> Floats:
    return np.asarray(Rotation.from_rotvec(np.radians(np.column_stack([side, -forward, 0 * side]))).as_matrix())


def _planted_feet(ankles: Floats, speed: Floats) -> Floats:
    """The point that stays put while the person is not travelling: the hips move over the feet."""
    load = np.exp(-(ankles[..., UP] - ankles[..., UP].min(axis=1, keepdims=True)) / 0.15)
    centre = (ankles[..., :UP] * load[..., None]).sum(axis=1) / load.sum(axis=1, keepdims=True)
    return np.asarray(centre * np.clip(1 - np.abs(speed) / 80, 0, 1)[:, None])
