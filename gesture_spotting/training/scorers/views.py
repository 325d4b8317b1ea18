"""The features that a member of the ensemble may be given."""

from typing import NamedTuple

from gesture_spotting.body import CORE_JOINTS
from gesture_spotting.features.kinematics import ARMS, FINGERS, HANDS, TRUNK
from gesture_spotting.features.layout import DEFAULT_LAYOUT, DIRECTIONS, HAND_POSE, MOVEMENT, Names, named


class View(NamedTuple):
    features: Names
    reads_codewords: bool


_ARMS = named("direction", TRUNK[:1], *ARMS) + named("change", TRUNK[:1], *ARMS) + named("place", CORE_JOINTS[:7])
_ARMS += named("travel", ["body"])
_HAND_AXES = [hand[0] for hand in HANDS]

VIEWS = {
    "everything": View(DEFAULT_LAYOUT.features, True),
    "directions": View(DIRECTIONS, True),
    "movement": View(MOVEMENT, False),
    "movement and hands": View(MOVEMENT + HAND_POSE, True),
    # Legs and fingers tell one sensor from another more than they tell commands apart.
    "arms": View(_ARMS + named("direction", _HAND_AXES) + named("change", _HAND_AXES), False),
    "arms and hands": View(_ARMS + HAND_POSE + named("change", *HANDS, *FINGERS), False),
    "arms, hands and codewords": View(_ARMS + HAND_POSE + named("change", *HANDS, *FINGERS), True),
}
