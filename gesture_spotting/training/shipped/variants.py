"""Examples and near misses that nobody recorded, made by changing those that somebody did."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from gesture_spotting.body import ANKLES, ELBOWS, SHOULDERS, WRISTS, Floats, Label
from gesture_spotting.features import RATE
from gesture_spotting.features.kinematics import body_axes
from gesture_spotting.features.resampling import blend
from gesture_spotting.synthesis import COMMANDS
from gesture_spotting.training.examples.corpus import Example, PoseSequence
from gesture_spotting.training.examples.limbs import (
    ARMS,
    FINGER_JOINTS,
    LIMB_JOINTS,
    bones_of,
    mirror,
    replace_limb,
    shift_bones,
)
from gesture_spotting.training.shipped.extents import STEPS, arm_lifts
from gesture_spotting.training.shipped.synthetic import performers

_FLOOR_POINTS = 5  # made from each real point to the side
_BOTH_ARMS = "both arms"  # which points nowhere
_BUSY = ("carry", "phone", "text", "pocket", "hands_on_hips")  # what the other arm may be doing


def slow_walks(sequences: Sequence[PoseSequence], seed: int) -> Iterator[PoseSequence]:
    """Each walk with shorter and slower steps, as people walk indoors, and in half of them backward.

    A pose network that takes somebody's back for their front sees them walk backward.
    """
    rng = np.random.default_rng(seed)
    for example in (e for sequence in sequences for e in sequence.examples if e.name == "walk"):
        joints = example.sequence.joints[example.start : example.end][:: rng.choice([1, -1])]
        ticks = np.arange(0, len(joints) - 1, rng.uniform(0.65, 1))
        joints = blend(joints[ticks.astype(int)], joints[ticks.astype(int) + 1], ticks % 1)
        size, axes, path = rng.uniform(0.5, 0.9), body_axes(joints), joints[:, SHOULDERS].mean(axis=1, keepdims=True)
        poses = (joints - path) @ axes
        usual = np.ma.masked_invalid(poses).mean(axis=0).filled(np.nan)
        joints = (usual + size * (poses - usual)) @ axes.transpose(0, 2, 1) + path[0] + size * (path - path[0])
        times, last = np.arange(len(joints)) / RATE, len(joints)
        walk = replace(example.sequence, times=times, joints=joints.astype(np.float32), examples=[])
        walk.examples.append(
            Example("walk", walk, 0, min(STEPS + 2, last), last, last - 1, Label(0, times[-1], "walk"))
        )
        yield walk


def grounded_jumps(sequences: Sequence[PoseSequence]) -> Iterator[PoseSequence]:
    """Each jump with the feet kept on the floor, which makes it a quick dip and rise, and no jump."""
    for example in (e for sequence in sequences for e in sequence.examples if e.name == "jump" and e.start > 2):
        ticks = slice(max(example.start - 10, 0), example.end + 10)
        joints = example.sequence.joints[ticks]
        rises = (joints[:, pair, 2].min(axis=1) - joints[0, pair, 2].min() for pair in (ANKLES, SHOULDERS))
        heights = np.nan_to_num(np.fmax(*rises))  # a depth camera's ankles hardly leave the floor
        grounded = joints - heights[:, None, None] * np.array([0, 0, 1], np.float32)
        yield replace(example.sequence, times=example.sequence.times[ticks], joints=grounded, examples=[], weight=2)


def pointing_variants(sequences: Sequence[PoseSequence], seed: int) -> Iterator[PoseSequence]:
    """Each point to the side, turned toward the floor in any direction, and with the other arm busy.

    Made from real people, these have a real sensor's errors, which the performer's pointing lacks.
    """
    rng = np.random.default_rng(seed)
    busy = [
        performer.perform([move], hold=1, include_return=False, side=side, pause=(0.1, 0.1)).track.joints
        for _, performer in performers(seed, 4000, 4)
        for move in _BUSY
        for side in ("left", "right")
    ]
    for example in (e for s in sequences for e in s.examples if e.name in ("point_left", "point_right") and s.is_clip):
        lifts = arm_lifts(example.sequence.posture)
        side = int(lifts[example.due : example.end].mean(axis=0).argmax())
        for name, aim in _aims(example.name, rng):
            joints = _aimed(example, side, lifts[:, side], *aim) if aim else example.sequence.joints
            if name == _BOTH_ARMS:
                joints = replace_limb(joints, mirror(joints), ARMS[1 - side])
            elif name and (not aim or rng.random() < 0.25):
                donor = busy[rng.integers(len(busy))].astype(np.float32)
                joints = replace_limb(joints, donor[[len(donor) // 2] * len(joints)], ARMS[1 - side])
            variant = replace(example.sequence, joints=joints, examples=[], weight=2)
            if name and name != _BOTH_ARMS:
                label = replace(example.label, name=name)
                variant.examples.append(replace(example, name=name, sequence=variant, label=label))
            yield variant


def _aims(name: str, rng: np.random.Generator) -> Iterator[tuple[str, tuple[float, ...]]]:
    """What each variant is, or "" for no signal, and its degrees below the horizontal, outward and at the elbow."""
    yield name, ()
    yield name, tuple(rng.uniform((-10, 50, 10), (24, 105, 55)))  # a lax point to the side
    for variant in [*["point_down"] * _FLOOR_POINTS, _BOTH_ARMS]:
        outward = rng.uniform(-35, 155)
        yield variant, (rng.uniform(28 if 45 < outward < 115 else 17, 58), outward, 0)  # from 0.9 m to 4.5 m away
    for _ in range(2):
        yield "", tuple(rng.uniform((25, -35, 35), (55, 35, 80)))  # an arm that offers or takes something is bent


def other_overhead_arms(sequences: Sequence[PoseSequence], seed: int) -> Iterator[PoseSequence]:
    """Raised hands that are no signal, because the arm slants far out or curves over the head."""
    rng = np.random.default_rng(seed)
    for example in (e for e in _commands(sequences) if e.name == "raise_hand" and e.sequence.is_clip):
        lifts = arm_lifts(example.sequence.posture)
        side = int(lifts[example.due : example.end].mean(axis=0).argmax())
        for aim in (rng.uniform((-48, 60, 0), (-32, 110, 10)), rng.uniform((-125, 60, 65), (-105, 100, 110))):
            yield replace(example.sequence, joints=_aimed(example, side, lifts[:, side], *aim), examples=[], weight=2)


def hand_only_signals(sequences: Sequence[PoseSequence]) -> Iterator[PoseSequence]:
    """Waves and beckons with the arm kept still, as people make them with the hand alone."""
    for example in (e for s in sequences for e in s.examples if e.repeated and s.is_clip):
        joints, hold = example.sequence.joints, slice(example.due, example.release + 1)
        if np.isnan(joints[hold, FINGER_JOINTS, 0]).mean() < 0.7:
            bones, change = bones_of(joints[hold])[:, ELBOWS + WRISTS], np.zeros_like(joints)
            change[hold, ELBOWS + WRISTS] = 0.85 * (np.ma.masked_invalid(bones).mean(axis=0).filled(np.nan) - bones)
            variant = replace(example.sequence, joints=shift_bones(joints, change), examples=[], weight=2)
            variant.examples.append(replace(example, sequence=variant, needs_hands=True))
            yield variant


def single_strokes(sequences: Sequence[PoseSequence], seed: int) -> Iterator[PoseSequence]:
    """Commands that are no signal: the arm comes up slowly, makes at most one stroke, and goes straight down again."""
    rng = np.random.default_rng(seed)
    for example in _commands(sequences):
        for strokes in (0, 0.3, 0.6) if example.repeated > 3 else (0,):
            first, top = max(example.start - 6, 0), example.due + example.repeated * strokes * rng.uniform(0.7, 1)
            lift = np.linspace(example.start, example.due, int(rng.integers(5, 16)))
            stroke = np.linspace(example.due, top, int(rng.integers(6, 16) if strokes else rng.integers(1, 3)))
            ticks = np.r_[first : example.start, lift, stroke, example.due : first : -rng.uniform(0.5, 1.2)]
            before, joints = ticks.astype(int), example.sequence.joints
            joints = blend(joints[before], joints[before + 1], ticks - before)
            yield replace(example.sequence, times=np.arange(len(ticks)) / RATE, joints=joints, examples=[], weight=1.5)


def unsteady_arms(sequences: Sequence[PoseSequence], seed: int) -> Iterator[PoseSequence]:
    """Commands that are no signal, because the lifted arm circles widely and never settles."""
    rng = np.random.default_rng(seed)
    for example in _commands(sequences) * 2:
        ticks = slice(max(example.start - 6, 0), min(example.end + 6, example.due + 30))
        joints, lifts = example.sequence.joints[ticks], arm_lifts(example.sequence.posture[ticks])
        # A turn about the vertical and one about the sideways axis, a quarter of a cycle apart.
        phases = 2 * np.pi * (np.arange(len(joints))[:, None] / rng.uniform(9, 28) + rng.random() + [0, 0.25])
        swing = np.sin(phases) * rng.uniform(0.45, 0.85, 2) * rng.choice([-1, 1], 2)
        bones, change = bones_of(joints), np.zeros_like(joints)
        for side, moved in enumerate(LIMB_JOINTS[arm] for arm in ARMS):
            share = np.clip((lifts[:, side] - 0.35) / 0.4, 0, 1)[:, None]
            turns = body_axes(joints)[:, :, [2, 1]] @ (share * swing * [1 - 2 * side, 1])[..., None]
            change[:, moved] = _turned(bones[:, moved], turns[..., 0]) - bones[:, moved]
        times = example.sequence.times[ticks]
        yield replace(example.sequence, times=times, joints=shift_bones(joints, change), examples=[], weight=1.5)


def borrowed_hands(sequences: Sequence[PoseSequence], seed: int) -> Iterator[PoseSequence]:
    """Other motion from sensors that see no fingers, given the hands of people who signalled on video.

    Otherwise nearly every lifted arm with fingers would be a signal, and a network would go by that.
    """
    rng = np.random.default_rng(seed)
    donors = []
    for example in (e for e in _commands(sequences) if e.sequence.is_clip):
        joints = example.sequence.joints[example.due : example.end]
        for right_handed in (joints, mirror(joints)):
            bones = bones_of(right_handed)[:, LIMB_JOINTS["right_arm"][1:]]
            if np.isnan(bones).mean() < 0.2:
                donors.append(bones)
    for sequence in (s for s in sequences if donors and not s.examples and np.isnan(s.joints[:, FINGER_JOINTS]).all()):
        lifted, joints = arm_lifts(sequence.posture) > 0.5, sequence.joints.copy()
        if (arm_lifts(sequence.posture)[len(joints) // 3 :] > 1).sum() < 5:
            continue
        for side, (_, wrist, *hand) in enumerate(LIMB_JOINTS[arm] for arm in ARMS):
            donor = donors[rng.integers(len(donors))] * np.array([1, 2 * side - 1, 1], np.float32)
            bones = np.resize(np.concatenate([donor, donor[::-1]]), (len(joints), *donor.shape[1:]))
            turns = _turns_between(bones[:, 0], bones_of(sequence.joints)[:, wrist])
            joints[:, hand] = joints[:, [wrist]] + _turned(bones[:, 1:], turns)
            joints[np.ix_(~lifted[:, side], [joint for joint in hand if joint in FINGER_JOINTS])] = np.nan
        yield replace(sequence, joints=joints, examples=[], weight=0.7 * sequence.weight)


def _turns_between(vectors: Floats, wanted: Floats) -> Floats:
    """The rotation vectors (T, 3) that take the first directions to the second."""
    axes = np.nan_to_num(np.cross(vectors, wanted))
    sines = np.linalg.norm(axes, axis=1, keepdims=True) + 1e-9
    return np.asarray(axes / sines * np.arctan2(sines, np.nan_to_num(vectors * wanted).sum(axis=1, keepdims=True)))


def _commands(sequences: Sequence[PoseSequence]) -> list[Example]:
    return [e for sequence in sequences for e in sequence.examples if e.name in COMMANDS and e.end - e.due > 10]


def _turned(bones: Floats, rotation_vectors: Floats) -> Floats:
    return np.asarray(bones @ Rotation.from_rotvec(rotation_vectors).as_matrix().transpose(0, 2, 1))


def _aimed(example: Example, side: int, lift: Floats, below: float, outward: float, bend: float) -> Floats:
    """The example's motion with that arm aimed elsewhere, and its elbow bent. All angles are degrees."""
    joints, moved, hold = example.sequence.joints, LIMB_JOINTS[ARMS[side]], slice(example.due, example.end)
    bones = bones_of(joints)[:, moved]
    outward = np.radians(outward) * (1 - 2 * side)
    # The arm still hangs as it did while at rest, and is turned more the higher it comes.
    share = np.clip((lift - lift.min()) / (0.85 * (np.median(lift[hold]) - lift.min()) + 1e-6), 0, 1)
    share[: max(example.start - 2, 0)] = 0
    change = np.zeros_like(joints)
    for part, degrees in ((slice(0, 1), below + bend / 2), (slice(1, None), below - bend / 2)):
        slope = np.radians(degrees)
        wanted = [np.cos(slope) * np.cos(outward), np.cos(slope) * np.sin(outward), -np.sin(slope)]
        # A straight arm is turned as a whole, which keeps the sensor's own error at the elbow.
        shown = np.nanmedian(bones[hold, part.start] if bend else bones[hold, 0] + bones[hold, 1], axis=0)
        turn, _ = Rotation.align_vectors([body_axes(joints[hold])[0] @ wanted], [np.nan_to_num(shown, nan=1.0)])
        change[:, moved[part]] = _turned(bones[:, part], share[:, None] * turn.as_rotvec()) - bones[:, part]
    return shift_bones(joints, change)
