"""A picture of synthetic performers, as clothed capsules in a room, good enough for the real pose networks."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from gesture_spotting.body import HIPS, INDEX, SHOULDERS, SIDES, Floats
from gesture_spotting.geometry.camera import Image, Intrinsics

SKIN, HAIR, LIPS, WHITE = (135, 165, 215), (30, 40, 55), (95, 95, 170), (235, 235, 235)
TROUSERS, SHOES = (110, 70, 45), (35, 35, 35)
SHIRTS = ((55, 60, 190), (80, 150, 50))
FLOOR, WALL = (150, 165, 175), (205, 210, 210)
UP = np.array([0.0, 0.0, 1.0])

type Capsule = tuple[Floats, Floats, float, float, tuple[int, int, int]]  # two ends, their radii, and a colour


def render(people: Sequence[Floats], fixed_from_optical: Floats, lens: Intrinsics) -> tuple[Image, Floats]:
    """The BGR image, and depth in metres with holes for the room, of people (J, 3) in the fixed frame."""
    rotation, eye = fixed_from_optical[:3, :3], fixed_from_optical[:3, 3]
    rows = (np.arange(lens.height)[:, None] - lens.cy) / lens.fy
    is_floor = rows * rotation[2, 1] + rotation[2, 2] < -eye[2] / 12
    image = np.repeat(np.where(is_floor, FLOOR, WALL).astype(np.uint8)[:, None], lens.width, axis=1)
    depth = np.full(image.shape[:2], np.inf, np.float32)
    for number, joints in enumerate(people):
        for start, end, *rest in _capsules(joints, SHIRTS[number % len(SHIRTS)]):
            _draw(image, depth, lens, ((start - eye) @ rotation, (end - eye) @ rotation, *rest))
    return cv2.GaussianBlur(image, (3, 3), 0), depth


def _capsules(joints: Floats, shirt: tuple[int, int, int]) -> Iterator[Capsule]:
    neck, pelvis = joints[SHOULDERS].mean(axis=0), joints[HIPS].mean(axis=0)
    size = float(np.linalg.norm(neck - pelvis)) / 0.49
    left = joints[SHOULDERS[0]] - neck
    left /= np.linalg.norm(left)
    axes = size * np.array([np.cross(left, UP), left, UP])
    head = joints[INDEX["head"]] + (-0.04, 0, 0.01) @ axes

    def part(start: Floats, end: Floats, first: float, second: float, colour: tuple[int, int, int]) -> Capsule:
        return start, end, first * size, second * size, colour

    def on_head(*offset: float) -> Floats:
        return head + offset @ axes

    yield part(neck, head, 0.05, 0.045, SKIN)
    yield part(on_head(0, 0, 0.02), on_head(0.02, 0, -0.05), 0.085, 0.065, SKIN)
    yield part(on_head(-0.01, 0, 0.05), on_head(-0.04, 0, 0.02), 0.085, 0.085, HAIR)
    yield part(on_head(0.08, 0, 0.01), on_head(0.095, 0, -0.025), 0.008, 0.015, SKIN)
    yield part(on_head(0.085, -0.02, -0.062), on_head(0.085, 0.02, -0.062), 0.008, 0.008, LIPS)
    yield part(pelvis + 0.1 * axes[2], neck - 0.07 * axes[2], 0.1, 0.1, shirt)
    yield part(*(joints[SHOULDERS] - 0.01 * axes[2]), 0.055, 0.055, shirt)
    for side, out in zip(SIDES, (1, -1), strict=True):
        at = {name.removeprefix(f"{side}_"): joints[index] for name, index in INDEX.items() if name.startswith(side)}
        yield part(on_head(0.078, 0.024 * out, 0.012), on_head(0.072, 0.042 * out, 0.012), 0.009, 0.009, WHITE)
        yield part(*[on_head(0.084, 0.033 * out, 0.012)] * 2, 0.008, 0.008, HAIR)
        yield part(on_head(0.085, 0.018 * out, 0.034), on_head(0.074, 0.05 * out, 0.034), 0.005, 0.005, HAIR)
        yield part(*[on_head(0, 0.083 * out, 0)] * 2, 0.018, 0.018, SKIN)
        chest, waist = (0, 0.08 * out, -0.08) @ axes, (0, 0.06 * out, 0.1) @ axes
        yield part(neck + chest, pelvis + waist, 0.1, 0.095, shirt)
        yield part(at["shoulder"], at["elbow"], 0.055, 0.043, shirt)
        yield part(at["elbow"], at["wrist"], 0.04, 0.027, SKIN)
        for finger in ("thumb", "index", "pinky"):
            yield part(at["wrist"], at[finger], 0.027, 0.016, SKIN)
        for base, tip in (("thumb", "thumb"), ("index", "index"), ("index", "middle"), ("pinky", "pinky")):
            if np.isfinite(at[f"{tip}_tip"]).all():
                yield part(at[base], at[f"{tip}_tip"], 0.011, 0.009, SKIN)
        yield part(at["hip"] - 0.02 * out * axes[1], at["knee"], 0.09, 0.06, TROUSERS)
        yield part(at["knee"], at["ankle"], 0.06, 0.042, TROUSERS)
        yield part(at["ankle"] - 0.04 * axes[2], at["ankle"] + (0.15, 0.03 * out, -0.045) @ axes, 0.04, 0.035, SHOES)


def _draw(image: Image, depth: Floats, lens: Intrinsics, capsule: Capsule) -> None:
    """A capsule in the optical frame, lit from the camera, wherever it is nearer than what has been drawn."""
    start, end, first, second, colour = capsule
    if min(start[2], end[2]) < 0.3:
        return
    ends = np.array([start, end])
    pixels = ends[:, :2] / ends[:, 2:] * (lens.fx, lens.fy) + (lens.cx, lens.cy)
    reach = max(first, second) * lens.fx / ends[:, 2].min() + 1
    (left, top), (right, bottom) = np.clip([pixels.min(0) - reach, pixels.max(0) + reach], 0, depth.shape[::-1]).astype(
        int
    )
    x = np.arange(left, right, dtype=np.float32) - float(pixels[0, 0])
    y = np.arange(top, bottom, dtype=np.float32)[:, None] - float(pixels[0, 1])
    across, down = (pixels[1] - pixels[0]).tolist()
    share = np.clip((x * across + y * down) / (across**2 + down**2 + 1e-9), 0, 1)
    axis, radius = float(start[2]) + share * float(end[2] - start[2]), first + share * (second - first)
    facing = 1 - ((x - share * across) ** 2 + (y - share * down) ** 2) * (axis / lens.fx / radius) ** 2
    bulge = np.sqrt(np.maximum(facing, 0))
    surface, window = axis - radius * bulge, np.s_[top:bottom, left:right]
    nearer = (facing > 0) & (surface < depth[window])
    depth[window][nearer] = surface[nearer]
    image[window][nearer] = (0.55 + 0.45 * bulge[nearer])[:, None] * colour
