"""Motion that is almost a gesture, and must not be taken for one.

A network that has seen only gestures and rest sequences any strange motion for the nearest gesture.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from gesture_spotting.body import Floats
from gesture_spotting.training.examples.corpus import Example
from gesture_spotting.training.examples.limbs import ARMS, LIMB_JOINTS, bones_of, mirror, replace_limb, shift_bones
from gesture_spotting.training.examples.posture import posture_distance, postures, signature
from gesture_spotting.training.examples.similarity import signatures, spacing, subsample
from gesture_spotting.training.examples.vocabulary import limb_travel

_MARGIN = 5  # ticks kept around the performance
_LEAST_CLEARANCE = 0.5  # between signatures


def near_misses(
    examples: Mapping[str, Sequence[Example]], commands: set[str], count: int, rng: np.random.Generator
) -> list[Floats]:
    """Up to `count` distorted examples, each further from every gesture than its real examples lie apart."""
    groups = list(examples.values())
    known = [signatures(subsample(each, 200)) for each in groups]
    clearances = np.concatenate([np.full(len(each), max(1.2 * spacing(each), _LEAST_CLEARANCE)) for each in known])
    distorted, marks = [], []
    for _ in range(count):
        example, other = (
            each[rng.integers(len(each))] for each in (groups[i] for i in rng.integers(len(groups), size=2))
        )
        first = max(example.start - _MARGIN, 0)
        joints = _distort(example, first, other, example.name in commands, rng)
        distorted.append(joints)
        marks.append(signature(postures(joints[example.start - first : example.due - first])))
    clear = (cdist(marks, np.vstack(known)) > clearances).all(axis=1)
    return [joints for joints, is_clear in zip(distorted, clear, strict=True) if is_clear]


def _distort(example: Example, first: int, other: Example, is_command: bool, rng: np.random.Generator) -> Floats:
    joints = example.sequence.joints[first : example.end + _MARGIN]
    posture = example.sequence.posture[first : example.end + _MARGIN]
    away = posture_distance(posture, posture[0])
    effort = np.minimum(away / (0.7 * away.max() + 1e-6), 1).astype(np.float32)
    travel = limb_travel(example)
    busy = ARMS[int(rng.random() * (travel["left_arm"] ** 2 + travel["right_arm"] ** 2) > travel["left_arm"] ** 2)]
    still = np.broadcast_to(joints[0], joints.shape)
    kind = rng.random()
    if not is_command and kind < 0.5:
        return _without_body(joints, still)
    if not is_command or kind < 0.1:
        return np.asarray(still + np.float32(rng.uniform(0.15, 0.45)) * (joints - still))
    if kind < 0.14:
        return mirror(joints)
    if kind < 0.65:
        return _off_course(joints, ARMS if rng.random() < 0.5 else (busy,), effort, rng)
    if kind < 0.75:
        return replace_limb(joints, still, busy)
    if kind < 0.85:
        return replace_limb(joints, mirror(joints), ARMS[busy == ARMS[0]])
    ticks = np.linspace(other.start, other.end - 1, len(joints)).astype(int)
    return replace_limb(joints, other.sequence.joints[ticks], ARMS[rng.integers(2)], effort)


def _without_body(joints: Floats, still: Floats) -> Floats:
    """Only the arms of a whole-body gesture."""
    return replace_limb(replace_limb(still.copy(), joints, ARMS[0]), joints, ARMS[1])


def _off_course(joints: Floats, arms: Sequence[str], effort: Floats, rng: np.random.Generator) -> Floats:
    """Arms, or forearms, bent 45 to 100 degrees away from where they should go."""
    axis = rng.normal(size=3)
    turn = Rotation.from_rotvec(axis / np.linalg.norm(axis) * np.radians(rng.uniform(45, 100))).as_matrix()
    bones, change, from_elbow = bones_of(joints), np.zeros_like(joints), int(rng.random() < 0.35)
    for arm in arms:
        moved = LIMB_JOINTS[arm][from_elbow:]
        change[:, moved] = effort[:, None, None] * (bones[:, moved] @ (turn - np.eye(3)))
        turn = turn * np.outer([1, -1, 1], [1, -1, 1])
    return shift_bones(joints, change)
