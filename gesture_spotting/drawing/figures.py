"""Stick figures of a track."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from gesture_spotting.atomic import replacing
from gesture_spotting.body import INDEX, Track
from gesture_spotting.drawing.projection import HEAD_RADIUS, LINES, TRUNK_COLOUR, best_view, line_colour, project
from gesture_spotting.features.resampling import seen_joints


def draw_strip(axes: Axes, track: Track, *, figures: int = 8) -> None:
    """Draw evenly spaced moments of a track from left to right. The person's left limbs are orange."""
    moments = np.linspace(0, len(track) - 1, figures).round().astype(int)
    joints = seen_joints(track.joints[moments], track.visibility[moments])
    points = project(joints, best_view(joints))
    across = np.ma.masked_invalid(points[..., 0])
    points[..., 0] -= ((across.min(axis=1) + across.max(axis=1)) / 2).filled(0)[:, None]
    pitch = max(float(np.ma.ptp(across, axis=1).filled(0).max()) + 0.1, 1.0)
    points[..., 0] += pitch * np.arange(figures)[:, None]
    lines, colours = np.array(LINES), [line_colour(line) for line in LINES]
    for figure in points:
        axes.add_collection(LineCollection(list(figure[lines]), colors=colours, linewidths=2, capstyle="round"))
        axes.add_patch(Circle(tuple(figure[INDEX["head"]]), HEAD_RADIUS, color=TRUNK_COLOUR))
    floor = float(np.ma.masked_invalid(points[..., 1]).min()) - 0.1
    axes.set(xlim=(-pitch / 2, pitch * (figures - 0.5)), ylim=(floor, floor + 2.4), aspect="equal", anchor="W")
    axes.set_axis_off()


def save_strips(path: Path, tracks: Mapping[str, Track], *, figures: int = 8, columns: int = 2) -> None:
    """Write a picture (PNG, SVG or PDF, by suffix) with one titled strip for each track."""
    columns = min(columns, len(tracks))
    rows = -(-len(tracks) // columns)
    picture = Figure(figsize=(0.65 * figures * columns, 1.55 * rows), layout="constrained")
    for place, (title, track) in enumerate(tracks.items(), start=1):
        axes = picture.add_subplot(rows, columns, place)
        draw_strip(axes, track, figures=figures)
        axes.set_title(title, loc="left", fontsize=11, parse_math=False)
    with replacing(path) as draft:
        picture.savefig(draft, dpi=90)
