"""Random limb motion that keeps clear of the commands."""

from functools import cache

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.synthesis.keyframes import REST, Key, Move, arm, channels, key, leg, mirrored, trunk
from gesture_spotting.synthesis.repertoire import COMMANDS
from gesture_spotting.synthesis.skeleton import Build, left_arm

_ARM_RANGE = key(
    0,
    arm(forward=(-35, 110), side=(-15, 110), twist=(-85, 75), elbow=(0, 145), palm=(-85, 85), wrist=(-45, 45)),
    arm(curl=(0, 90), index=(0, 90)),
)
_BODY_RANGE = key(0, trunk(lean=(-8, 25), tilt=(-12, 12), twist=(-30, 30), nod=(-15, 25)))
_LEG_RANGE = key(0, leg(forward=(-15, 40), side=(-3, 20), knee=(0, 70)))
_CLEARANCE = 0.3  # metres between a command's elbow and wrist and ours, summed


def improvise(rng: np.random.Generator) -> Move:
    """A few random poses of one arm or both, perhaps with the trunk and a leg."""
    uses_other_arm, uses_trunk, uses_leg = rng.random(3) < (0.45, 0.4, 0.15)
    arm_poses, keys = _arm_poses(), []
    for _ in range(rng.integers(1, 5)):
        working, other = arm_poses[rng.integers(len(arm_poses), size=2)]
        pose = working + uses_other_arm * (mirrored(other) - REST)
        for used, extent in ((uses_trunk, _BODY_RANGE), (uses_leg, _LEG_RANGE)):
            pose = pose + used * (extent.pose(rng.random(len(REST))) - REST)
        keys.append(Key(rng.uniform(0.45, 1.1), pose, pose))
    return Move(keys, hold=(0, 1) if rng.random() < 0.4 else (0, 0), settle=0.7)


@cache
def _arm_poses() -> Floats:
    rng = np.random.default_rng(0)
    extent = np.sqrt(rng.uniform(0.05, 1, (2000, 1)))
    poses = REST + extent * (_ARM_RANGE.pose(rng.random((2000, len(REST)))) - REST)
    held = [move.enter[-1] for name in ("raise_hand", "stop", "point_right", "point_down") for move in COMMANDS[name]]
    commands = np.array([pose.pose(np.full(len(REST), habit)) for pose in held for habit in (0, 0.5, 1)])
    ours, theirs = (left_arm(p[:, channels("right_arm")], Build()) for p in (poses, commands))
    gaps = sum(np.linalg.norm(ours[joint][:, None] - theirs[joint], axis=2) for joint in ("elbow", "wrist"))
    return np.asarray(poses[np.min(gaps, axis=1) > _CLEARANCE])
