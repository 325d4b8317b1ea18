"""The same motion (T, J, 3) as another person, camera or robot would give it."""

import numpy as np

from gesture_spotting.body import CORE_JOINTS, HIPS, INDEX, JOINTS, SHOULDERS, Floats, pair
from gesture_spotting.features.resampling import blend
from gesture_spotting.training.examples.limbs import ARMS, FINGER_JOINTS, LIMB_JOINTS, PARENT, bones_of, shift_bones
from gesture_spotting.training.settings import AugmentationSettings

_HAND_JOINTS = slice(len(CORE_JOINTS), None)
_BEYOND_INDEX = [joint for joint in range(len(CORE_JOINTS), len(JOINTS)) if joint not in pair("index")]
_VARIES_WITH = np.r_[: len(CORE_JOINTS), PARENT[_HAND_JOINTS]]  # a hand goes with its wrist
_TRUNK = [INDEX["head"], *SHOULDERS, *HIPS]
_TRUNK_JITTER = np.array([[0.05, 0.02, 0.04], *[[0.03, 0.02, 0.015]] * 4], np.float32)  # metres


def time_warp(count: int, speeds: tuple[float, float], rng: np.random.Generator) -> Floats:
    """Fractional ticks that play `count` ticks at a gently changing speed, drawn from between these two."""
    speed = np.exp(rng.uniform(*np.log(speeds)) + 0.2 * _smooth_noise(3 * count, 10, rng)[:, 0])
    ticks = np.cumsum(speed) - speed[0]
    return np.asarray(ticks[ticks <= count - 1])


def augment_body(joints: Floats, settings: AugmentationSettings, rng: np.random.Generator) -> Floats:
    """Another build and manner: each bone a little skewed, and the movement larger or smaller."""
    bones = bones_of(joints)
    skew = settings.bone_skew * _normal(rng, len(JOINTS), 3, 3)[_VARIES_WITH]
    change = (bones.transpose(1, 0, 2) @ skew).transpose(1, 0, 2)
    change += np.float32(rng.uniform(-0.15, 0.1)) * np.nan_to_num(bones - bones[0])
    change[:, _TRUNK] += _TRUNK_JITTER * _normal(rng, len(_TRUNK), 3)
    return shift_bones(joints, change)


def augment_view(joints: Floats, settings: AugmentationSettings, rng: np.random.Generator) -> Floats:
    """Another camera: pitched, rolled, wrong about depth, and noisy."""
    pitch, roll, depth = rng.normal(0, settings.view)
    view = np.array([[1 + depth, 0, pitch], [0, 1, roll], [-pitch, -roll, 1]], np.float32)
    noise = _normal(rng, len(joints), len(CORE_JOINTS), 3)[:, _VARIES_WITH] * np.float32(
        settings.noise * rng.random() ** 2
    )
    if not np.isnan(joints[:, FINGER_JOINTS, 0]).all():
        noise[:, FINGER_JOINTS] += np.float32(0.008 * rng.random()) * _normal(rng, len(joints), len(FINGER_JOINTS), 3)
    return np.asarray((joints.reshape(-1, 3) @ view).reshape(joints.shape) + noise)


def augment_camera_motion(joints: Floats, rng: np.random.Generator) -> Floats:
    """Seen from a robot that drives, turns and jolts."""
    count = len(joints)
    velocity = (rng.normal(0, 0.05, 3) + 0.02 * _smooth_noise(count, 15, rng, 3)) * (1, 1, 0)
    yaw = np.cumsum(rng.normal(0, 0.02) + 0.01 * _smooth_noise(count, 15, rng)[:, 0])
    pitch = rng.uniform(0, 0.04) * _smooth_noise(count, int(rng.integers(1, 6)), rng)[:, 0]
    cos, sin, zero = np.cos(yaw), np.sin(yaw), np.zeros(count)
    view = np.array([[cos, sin, pitch], [-sin, cos, zero], [-pitch * cos, -pitch * sin, zero + 1]], np.float32)
    return np.asarray((joints + np.cumsum(velocity, axis=0, dtype=np.float32)[:, None]) @ view.transpose(2, 0, 1))


def augment_frame_rate(joints: Floats, rng: np.random.Generator) -> Floats:
    """Seen in only every second or third tick, and interpolated between those."""
    period = int(rng.integers(2, 4))
    before, phase = np.divmod(np.arange(len(joints)), period)
    return blend(joints[period * before], joints[np.minimum(period * (before + 1), len(joints) - 1)], phase / period)


def augment_occlusion(
    joints: Floats, settings: AugmentationSettings, rng: np.random.Generator, *, legs: bool, hands: bool
) -> None:
    """Now and then lose sight of the hands, the fingers or the legs, in place."""
    below, above = rng.random(2)
    if legs and below < settings.no_legs_share:
        joints[:, LIMB_JOINTS["legs"] + (HIPS if below < settings.no_legs_share / 4 else [])] = np.nan
    if settings.lost_arm_share and rng.random() < settings.lost_arm_share:
        first = rng.integers(len(joints))
        joints[first : first + rng.integers(1, 6), LIMB_JOINTS[ARMS[rng.integers(2)]][rng.integers(2) :]] = np.nan
    if not hands:
        return
    no_hands, one_joint, no_fingers = np.cumsum(
        [settings.no_hands_share, settings.one_hand_joint_share, settings.lost_fingers_share]
    )
    if above < no_hands:
        joints[:, _HAND_JOINTS] = np.nan
    elif above < one_joint:
        joints[:, _BEYOND_INDEX] = np.nan
    elif above < no_fingers:
        lost = np.flatnonzero(_smooth_noise(len(joints), 4, rng)[:, 0] > rng.normal())
        joints[lost[:, None], FINGER_JOINTS] = np.nan


def _smooth_noise(count: int, period: int, rng: np.random.Generator, columns: int = 1) -> Floats:
    """Smooth noise (count, columns) of about unit size that changes course every `period` ticks."""
    knots = _normal(rng, count // period + 2, columns)
    index, share = np.divmod(np.arange(count), period)
    return np.asarray(knots[index] + (share / period).astype(np.float32)[:, None] * (knots[index + 1] - knots[index]))


def _normal(rng: np.random.Generator, *shape: int) -> Floats:
    return rng.standard_normal(shape, np.float32)
