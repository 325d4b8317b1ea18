"""Edits to a motion (T, J, 3) that keep it a body: turning limbs, swapping them, mirroring, joining."""

import numpy as np

from gesture_spotting.body import ARM, FINGERS, HAND, INDEX, JOINTS, LEG, OPPOSITE, SHOULDERS, SIDES, Floats
from gesture_spotting.features.kinematics import body_axes


def _joints(sides: tuple[str, ...], parts: tuple[str, ...]) -> list[int]:
    return [INDEX[f"{side}_{part}"] for side in sides for part in parts]


# The joints that move with a limb. Its shoulder or hip stays with the trunk.
LIMB_JOINTS = {
    **{f"{side}_arm": _joints((side,), (*ARM[1:], *HAND, *FINGERS)) for side in SIDES},
    "legs": _joints(SIDES, LEG[1:]),
}
ARMS = ("left_arm", "right_arm")
FINGER_JOINTS = _joints(SIDES, FINGERS)

_ABOVE = {"elbow": "shoulder", "wrist": "elbow", "knee": "hip", "ankle": "knee"} | dict.fromkeys(
    HAND + FINGERS, "wrist"
)
PARENT = np.arange(len(JOINTS))
for _part, _parent in _ABOVE.items():
    PARENT[_joints(SIDES, (_part,))] = _joints(SIDES, (_parent,))

# _CARRIES[j, b] is 1 where bone b (named by its far joint) lies between the trunk and joint j.
_CARRIES = np.zeros((len(JOINTS), len(JOINTS)), np.float32)
for _above in (np.arange(len(JOINTS)), PARENT, PARENT[PARENT], PARENT[PARENT[PARENT]]):
    _CARRIES[np.arange(len(JOINTS)), _above] = 1


_FADE = np.linspace(1, 0, 6, endpoint=False, dtype=np.float32)[:, None, None]


def bones_of(joints: Floats) -> Floats:
    """Each joint's offset from its parent; zero for the trunk's."""
    return joints - joints[:, PARENT]


def shift_bones(joints: Floats, change: Floats) -> Floats:
    """Add a change (T, J, 3) to the bones, each carrying the joints beyond it along."""
    return np.asarray(joints + _CARRIES @ np.where(np.isnan(change), np.float32(0), change))


def replace_limb(joints: Floats, donor: Floats, limb: str, share: Floats | float = 1.0) -> Floats:
    """Blend in a limb from another motion of the same length, as it is held relative to that body."""
    moved = LIMB_JOINTS[limb]
    theirs = bones_of(donor)[:, moved] @ (body_axes(donor) @ body_axes(joints).transpose(0, 2, 1))
    change = np.zeros_like(joints)
    change[:, moved] = np.reshape(share, (-1, 1, 1)) * (theirs - bones_of(joints)[:, moved])
    blended = shift_bones(joints, change)
    beyond = moved[len(ARM[1:]) :] if limb != "legs" else []
    # A hand is not blended: it is the donor's, or absent if the donor has none.
    blended[:, beyond] = blended[:, PARENT[beyond]] + theirs[:, len(moved) - len(beyond) :]
    return blended


def mirror(joints: Floats) -> Floats:
    return np.asarray(joints[:, OPPOSITE] * np.array([1, -1, 1], np.float32))


def joined_to(previous: Floats, joints: Floats) -> Floats:
    """Move a motion to where the one before it ended, and ease out of that pose."""
    last = previous[-1]
    own_axes, last_axes = body_axes(np.stack([joints[0], last]))
    here, there = np.nan_to_num([joints[0, SHOULDERS[0]], last[SHOULDERS[0]]])
    joints = ((joints - here).reshape(-1, 3) @ (own_axes @ last_axes.T)).reshape(joints.shape) + there
    joints[: len(_FADE)] += _FADE[: len(joints)] * np.nan_to_num(last - joints[0])
    return np.asarray(joints)
