"""Which features a model reads, in which order, and which of them share a codebook."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gesture_spotting.body import CORE_JOINTS, JOINTS, SIDES, Floats, Ints
from gesture_spotting.features.kinematics import ARMS, FINGERS, HANDS, KINDS, LEGS, SEGMENTS, TRUNK, Kind, Kinematics
from gesture_spotting.features.resampling import RATE

type Names = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class FeatureLayout:
    """The columns of a model's `angles`. Each model stores its own, so changing the default spoils none."""

    name: str
    features: Names  # each `kind:subject`, as `kinematics` defines them
    streams: dict[str, Names] = field(default_factory=dict)  # the features that each GMM of the codebook covers
    joints: Names = JOINTS  # their order in the poses that the model keeps
    rate: float = RATE  # ticks a second

    def compute(self, joints: Floats) -> Floats:
        """The features (T, D) of consecutive ticks (T, J, 3), with NaN for what was not seen."""
        kinds, columns = self._plan
        kinematics = Kinematics(joints)
        blocks = [kind.compute(kinematics).reshape(len(joints), -1) for kind in kinds]
        return np.concatenate(blocks, axis=1).take(columns, axis=1)

    def columns(self, features: Iterable[str]) -> Ints:
        """Where these features lie among the D columns."""
        return np.array([column for feature in features for column in self._spans[feature]], int)

    @cached_property
    def _spans(self) -> dict[str, range]:
        widths = [KINDS[feature.partition(":")[0]].width for feature in self.features]
        ends = np.cumsum(widths).tolist()
        return {feature: range(end - w, end) for feature, w, end in zip(self.features, widths, ends, strict=True)}

    @cached_property
    def _plan(self) -> tuple[list[Kind], Ints]:
        """The kinds to compute, and the columns to take from them when they lie side by side."""
        kinds = {name: KINDS[name] for name in (feature.partition(":")[0] for feature in self.features)}
        whole = tuple(feature for name, kind in kinds.items() for feature in named(name, kind.subjects))
        return list(kinds.values()), FeatureLayout("", whole).columns(self.features)


def named(kind: str, *subjects: Iterable[str]) -> Names:
    """The names of one kind of feature for these subjects."""
    return tuple(f"{kind}:{subject}" for each in subjects for subject in each)


_MAIN_SEGMENTS = [TRUNK[0], *ARMS[0][:3], *ARMS[1][:3], *LEGS[0], *LEGS[1], *FINGERS[0][::4], *FINGERS[1][::4]]
_MAIN_CHANGES, _HAND_SHAPES = named("change", _MAIN_SEGMENTS), named("hand_shape", SIDES)
_TRAVEL = named("travel", ["body"])
_OTHER_MOVEMENT = named("change", [s for s in SEGMENTS if s not in _MAIN_SEGMENTS]) + named("place", CORE_JOINTS)
_OTHER_MOVEMENT += named("step", SIDES)

DIRECTIONS = named("direction", SEGMENTS) + _MAIN_CHANGES + _HAND_SHAPES + _TRAVEL
MOVEMENT = _MAIN_CHANGES + _TRAVEL + _OTHER_MOVEMENT
HAND_POSE = named("direction", *HANDS, *FINGERS) + _HAND_SHAPES
UPPER_BODY = named("direction", TRUNK[:3], *ARMS)
WHOLE_BODY = named("direction", TRUNK, *ARMS, *LEGS)

DEFAULT_LAYOUT = FeatureLayout(
    "limbs_places_and_steps",
    DIRECTIONS + _OTHER_MOVEMENT,
    {
        "trunk_and_legs": named("direction", TRUNK[:1], *LEGS),
        "trunk_and_legs_speed": named("change", TRUNK[:1], *LEGS) + _TRAVEL,
        **{f"{side}_arm": named("direction", arm) for side, arm in zip(SIDES, ARMS, strict=True)},
        **{f"{side}_arm_speed": named("change", arm[:3]) for side, arm in zip(SIDES, ARMS, strict=True)},
        **{f"{side}_hand": (*named("direction", FINGERS[k]), _HAND_SHAPES[k]) for k, side in enumerate(SIDES)},
    },
)
_LIMB_JOINTS = ["head", *(f"{side}_{part}" for part in ("elbow", "wrist", "knee", "ankle") for side in SIDES)]
_PAPER_ANGLES = named("mid_back_angle", _LIMB_JOINTS)
PAPER_LAYOUT = FeatureLayout("mid_back", _PAPER_ANGLES, {"body": _PAPER_ANGLES})
