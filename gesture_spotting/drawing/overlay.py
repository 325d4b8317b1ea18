"""Skeletons and captions drawn over the image in which they were found."""

from collections.abc import Mapping

import cv2
import numpy as np

from gesture_spotting.body import BONES, FINGERS, INDEX, MIN_VISIBILITY, SHOULDERS, SIDES, Body, Frame
from gesture_spotting.geometry.camera import Image

# BGR, from Okabe and Ito's palette, which colour-blind people can tell apart.
COLOURS = ((0, 159, 230), (233, 180, 86), (115, 158, 0), (66, 228, 240), (167, 121, 204), (0, 94, 213))
FINGER_BONES = [(INDEX[f"{side}_wrist"], INDEX[f"{side}_{finger}"]) for side in SIDES for finger in FINGERS]
FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw(image: Image, frame: Frame, captions: Mapping[int, str] | None = None) -> Image:
    """A copy of the image with each person's skeleton, id, distance, and caption if they have one."""
    canvas = image.copy()
    for body in frame.bodies:
        _draw_body(canvas, body, (captions or {}).get(body.person, ""))
    return canvas


def _draw_body(canvas: Image, body: Body, caption: str) -> None:
    if body.pixels is None:
        return
    seen = (body.visibility >= MIN_VISIBILITY) & np.isfinite(body.pixels).all(axis=1)
    if not seen.any():
        return
    points = np.clip(np.nan_to_num(body.pixels), -1e4, 2e4).round().astype(int)
    colour, unit = COLOURS[body.person % len(COLOURS)], max(min(canvas.shape[:2]) / 480, 0.7)
    for bones, thickness in ((BONES, 2 * unit), (FINGER_BONES, unit)):
        for start, end in bones:
            if seen[start] and seen[end]:
                cv2.line(canvas, points[start].tolist(), points[end].tolist(), colour, round(thickness), cv2.LINE_AA)
    head = points[INDEX["head"] if seen[INDEX["head"]] else seen.argmax()]
    crown = head[1] - round(float(np.linalg.norm(points[SHOULDERS].mean(axis=0) - head)))
    top = min(crown, points[seen, 1].min() - round(4 * unit))
    distance = np.linalg.norm(body.joints[SHOULDERS].mean(axis=0))
    text = f"{body.person}: {caption or f'{distance:.1f} m'}"
    _draw_tag(canvas, text, (head[0], top), colour, unit * (0.7 if caption else 0.45))


def _draw_tag(canvas: Image, text: str, above: tuple[int, int], colour: tuple[int, int, int], size: float) -> None:
    thickness, padding = max(round(2 * size), 1), round(8 * size)
    (width, height), _ = cv2.getTextSize(text, FONT, size, thickness)
    x = int(max(min(above[0] - width // 2, canvas.shape[1] - width - padding), padding))
    y = int(max(min(above[1], canvas.shape[0]) - padding, height + padding))
    cv2.rectangle(canvas, (x - padding, y - height - padding), (x + width + padding, y + padding), colour, cv2.FILLED)
    cv2.putText(canvas, text, (x, y), FONT, size, (0, 0, 0), thickness, cv2.LINE_AA)
