"""Skeletons and captions drawn over the image in which they were found."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from gesture_spotting.body import BONES, FINGERS, INDEX, MIN_VISIBILITY, SHOULDERS, SIDES, Body, Frame
from gesture_spotting.geometry.camera import Image

# BGR, from Okabe and Ito's palette, which colour-blind people can tell apart.
COLOURS = ((0, 159, 230), (233, 180, 86), (115, 158, 0), (66, 228, 240), (167, 121, 204), (0, 94, 213))
FINGER_BONES = [(INDEX[f"{side}_wrist"], INDEX[f"{side}_{finger}"]) for side in SIDES for finger in FINGERS]
FONT = cv2.FONT_HERSHEY_SIMPLEX
REJECTED_COLOUR = (200, 200, 200)
CAPTION_SECONDS = 1.0


class Caption(NamedTuple):
    label: str
    confidence: float
    rejected: str | None  # why it was not reported
    time: float  # seconds; when it was last seen

    def __str__(self) -> str:
        return f"{self.label} {self.confidence:.2f}" + (f" ignored: {self.rejected}" if self.rejected else "")


class Spotted(Protocol):
    """A gesture or an activity, the library's or as a message."""

    @property
    def person(self) -> int: ...
    @property
    def label(self) -> str: ...
    @property
    def confidence(self) -> float: ...


class Overlay:
    """Remembers what was last spotted for each person, and draws it for a second."""

    def __init__(self) -> None:
        self._captions: dict[int, Caption] = {}

    def update(
        self,
        time: float,
        gestures: Iterable[Spotted] = (),
        activities: Iterable[Spotted] = (),
        rejections: Iterable[Spotted] = (),
    ) -> None:
        """Take what the spotter said at this time, in seconds. A rejection never covers a reported gesture."""
        self._captions = self.captions(time)
        held = [activity for activity in activities if getattr(activity, "reported", False)]
        for seen in (*rejections, *held, *gestures):
            caption = Caption(seen.label, seen.confidence, getattr(seen, "rejected", None) or None, time)
            shown = self._captions.get(seen.person, caption)
            if shown.rejected or not caption.rejected:
                self._captions[seen.person] = caption

    def captions(self, time: float) -> dict[int, Caption]:
        """Those still to be shown at this time, by person."""
        return {person: c for person, c in self._captions.items() if abs(time - c.time) < CAPTION_SECONDS}

    def draw(self, image: Image, frame: Frame, time: float | None = None) -> Image:
        """A copy of a BGR image (H, W, 3) with the frame's people, their captions, and the clock.

        `time` is the image's, in seconds, if it is later than the frame's.
        """
        time = frame.time if time is None else time
        canvas = draw(image, frame, self.captions(time))
        _draw_tag(canvas, f"{time:.2f} s", (0, len(canvas)), REJECTED_COLOUR, 0.45 * _unit(canvas))
        return canvas


def draw(image: Image, frame: Frame, captions: Mapping[int, Caption | str] | None = None) -> Image:
    """A copy of a BGR image (H, W, 3) with each person's skeleton and id, and their caption or else their distance."""
    canvas = image.copy()
    for body in frame.bodies:
        _draw_body(canvas, body, (captions or {}).get(body.person, ""))
    return canvas


def _unit(canvas: Image) -> float:
    """The scale of lines and letters."""
    return float(max(min(canvas.shape[:2]) / 480, 0.7))


def _draw_body(canvas: Image, body: Body, caption: Caption | str) -> None:
    if body.pixels is None:
        return
    seen = (body.visibility >= MIN_VISIBILITY) & np.isfinite(body.pixels).all(axis=1)
    if not seen.any():
        return
    points = np.clip(np.nan_to_num(body.pixels), -1e4, 2e4).round().astype(int)
    colour, unit = COLOURS[body.person % len(COLOURS)], _unit(canvas)
    for bones, thickness in ((BONES, 2 * unit), (FINGER_BONES, unit)):
        for start, end in bones:
            if seen[start] and seen[end]:
                cv2.line(canvas, points[start].tolist(), points[end].tolist(), colour, round(thickness), cv2.LINE_AA)
    head = points[INDEX["head"] if seen[INDEX["head"]] else seen.argmax()]
    crown = head[1] - round(float(np.linalg.norm(points[SHOULDERS].mean(axis=0) - head)))
    top = min(crown, points[seen, 1].min() - round(4 * unit))
    distance = np.linalg.norm(body.joints[SHOULDERS].mean(axis=0))
    text = f"{body.person}: {caption or f'{distance:.1f} m'}"
    if isinstance(caption, Caption) and caption.rejected:
        _draw_tag(canvas, text, (head[0], top), REJECTED_COLOUR, 0.5 * unit)
    else:
        _draw_tag(canvas, text, (head[0], top), colour, unit * (0.7 if caption else 0.45))


def _draw_tag(canvas: Image, text: str, above: tuple[int, int], colour: tuple[int, int, int], size: float) -> None:
    thickness, padding = max(round(2 * size), 1), round(8 * size)
    (width, height), _ = cv2.getTextSize(text, FONT, size, thickness)
    x = int(max(min(above[0] - width // 2, canvas.shape[1] - width - padding), padding))
    y = int(max(min(above[1], canvas.shape[0]) - padding, height + padding))
    cv2.rectangle(canvas, (x - padding, y - height - padding), (x + width + padding, y + padding), colour, cv2.FILLED)
    cv2.putText(canvas, text, (x, y), FONT, size, (0, 0, 0), thickness, cv2.LINE_AA)
