"""SVG for the reports: curves, timelines and moving figures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self
from xml.etree.ElementTree import Element

import numpy as np

from gesture_spotting.body import BONES, INDEX, SHOULDERS, Floats, Label
from gesture_spotting.drawing.page import tag
from gesture_spotting.drawing.projection import HEAD_RADIUS, TRUNK_COLOUR, best_view, line_colour, project

_PALETTE = "0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 7b4fb5 8c6d31 a6b800 1b3a6b e7298a 00b8b0 8b1a1a 808080"
_LEFT, _RIGHT, _TOP, _BOTTOM = 66, 14, 8, 34  # margins in pixels
_WIDTH, _LANE_HEIGHT = 1000, 24
_MAX_FIGURE_FRAMES = 60


class Bar(NamedTuple):
    start: float
    end: float
    colour: str
    tooltip: str
    is_error: bool = False

    @classmethod
    def of(cls, label: Label, colours: Mapping[str, str], *, is_error: bool = False) -> Self:
        tooltip = f"{label.name}, {label.start:.1f} to {label.end:.1f} s"
        return cls(label.start, label.end, colours[label.name], tooltip, is_error)


class Point(NamedTuple):
    x: float
    y: float
    tooltip: str
    radius: float = 3.5  # pixels


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    first_pixel: float
    last_pixel: float

    def pixel(self, value: float) -> float:
        share = min(max((value - self.low) / max(self.high - self.low, 1e-9), 0.0), 1.0)
        return float(self.first_pixel + share * (self.last_pixel - self.first_pixel))

    def ticks(self) -> list[tuple[float, str]]:
        """Round values about 60 pixels apart or more, as pixel and text."""
        least = max(self.high - self.low, 1e-3) / max(abs(self.last_pixel - self.first_pixel) / 60, 5)
        steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least))
        step = steps[steps >= least - 1e-12][0]
        values = step * np.arange(np.ceil(self.low / step), np.floor(self.high / step + 1e-9) + 1)
        return [(self.pixel(value), f"{value + 0.0:.12g}") for value in values]


def colours_for(names: Iterable[str]) -> dict[str, str]:
    palette = _PALETTE.split()
    return {name: f"#{palette[index % len(palette)]}" for index, name in enumerate(names)}


def swatch(name: str, colour: str) -> Element:
    return tag("span", tag("span", class_="swatch", style=f"background: {colour}"), name)


def legend(colours: Mapping[str, str]) -> Element:
    return tag("p", *(swatch(name, colour) for name, colour in colours.items()), class_="legend")


def minimum_chart(values: Mapping[int, float], best: int, x_title: str, y_title: str) -> Element:
    """A small curve, drawn relative to its minimum at `best`, which is marked."""
    across = _Axis(min(values), max(values), _LEFT, 310 - _RIGHT)
    up = _Axis(0, max(max(values.values()) - values[best], 1), 190 - _BOTTOM, _TOP)
    line = _polyline(((across.pixel(x), up.pixel(y - values[best])) for x, y in values.items()), "#0072b2")
    mark = tag("circle", cx=across.pixel(best), cy=up.pixel(0), r=4, fill="#d55e00")
    return _svg(310, 190, *_grid(up, across, y_title), *_bottom_axis(across, 190 - _BOTTOM, x_title), line, mark)


def timeline(start: float, end: float, lanes: Mapping[str, Iterable[Bar]]) -> Element:
    """Named lanes of bars between two times in seconds. Errors are crossed."""
    across, marks = _Axis(start, end, _LEFT, _WIDTH - _RIGHT), []
    for row, (name, bars) in enumerate(lanes.items()):
        top = _TOP + row * _LANE_HEIGHT
        marks.append(tag("text", name, x=_LEFT - 6, y=top + 13, text_anchor="end"))
        marks.append(tag("rect", x=_LEFT, y=top, width=_WIDTH - _LEFT - _RIGHT, height=18, fill="#f3f3f3"))
        for bar in (bar for bar in bars if bar.end >= start and bar.start <= end):
            left, right = across.pixel(bar.start), across.pixel(bar.end)
            width, tooltip = max(right - left, 3.0), tag("title", bar.tooltip)
            marks.append(tag("rect", tooltip, x=left, y=top, width=width, height=18, fill=bar.colour, stroke="#fff"))
            if bar.is_error:
                cross = f"M{left + width / 2 - 4:.1f} {top + 5}l8 8m0-8l-8 8"
                marks.append(tag("path", d=cross, stroke="#000", stroke_width=2, pointer_events="none"))
    bottom = _TOP + len(lanes) * _LANE_HEIGHT - 4
    return _svg(_WIDTH, bottom + 22, *marks, *_bottom_axis(across, bottom, ""))


def curves(
    start: float, end: float, times: Floats, values: Mapping[str, Floats], colours: Mapping[str, str]
) -> Element:
    """Probabilities (T,) at times (T,), on the scale of a timeline between the same two seconds."""
    across, up = _Axis(start, end, _LEFT, _WIDTH - _RIGHT), _Axis(0, 1, 140 - _BOTTOM, _TOP)
    lines = [
        _polyline(zip(map(across.pixel, times), map(up.pixel, curve), strict=True), colours[name], tag("title", name))
        for name, curve in values.items()
    ]
    return _svg(_WIDTH, 140, *_grid(up, across, "probability"), *lines, *_bottom_axis(across, 140 - _BOTTOM, "seconds"))


def share_chart(
    series: Mapping[str, Sequence[Point]], x_title: str, y_title: str, *, diagonal: bool = False
) -> Element:
    """Named curves whose two axes both run from 0 to 1. Points that are NaN are left out."""
    across, up = _Axis(0, 1, _LEFT, 440 - _RIGHT), _Axis(0, 1, 300 - _BOTTOM, _TOP)
    marks = [*_grid(up, across, y_title), *_bottom_axis(across, 300 - _BOTTOM, x_title)]
    if diagonal:
        line = f"M{across.pixel(0)} {up.pixel(0)}L{across.pixel(1)} {up.pixel(1)}"
        marks.append(tag("path", d=line, stroke="#888", stroke_dasharray="5 4"))
    for colour, points in zip(colours_for(series).values(), series.values(), strict=True):
        known = [(across.pixel(p.x), up.pixel(p.y), p) for p in points if not np.isnan(p.y)]
        marks.append(_polyline(((x, y) for x, y, _ in known), colour))
        marks += [tag("circle", tag("title", p.tooltip), cx=x, cy=y, r=p.radius, fill=colour) for x, y, p in known]
    return _svg(440, 300, *marks)


def moving_figure(joints: Floats, rate: float) -> Element:
    """A stick figure that loops over (T, joints, 3) in metres at `rate` a second, with no script."""
    moments = np.linspace(0, len(joints) - 1, min(len(joints), _MAX_FIGURE_FRAMES)).round().astype(int)
    points = np.ma.masked_invalid(100 * project(joints[moments], best_view(joints)) * (1, -1))
    points -= (points[..., 0].mean(), points[..., 1].max())
    size = max(230.0, -float(points[..., 1].min()) + 30, 2 * float(abs(points[..., 0]).max()) + 20)
    # A path can be animated only if it keeps its shape, so a limb that is not seen shrinks to a point on the trunk.
    hidden = points[:, SHOULDERS].mean(axis=1).filled(0)
    strokes: dict[tuple[str, float], list[tuple[int, ...]]] = {
        (TRUNK_COLOUR, 200 * HEAD_RADIUS): [(INDEX["head"],) * 2]
    }
    for bone in BONES:
        strokes.setdefault((line_colour(bone), 4.0), []).append(bone)
    paths = []
    for (colour, width), bones in strokes.items():
        ends = points[:, np.array(bones)]
        drawn = np.where(np.ma.getmaskarray(ends).any(axis=(2, 3), keepdims=True), hidden[:, None, None], ends)
        shapes = ["".join(f"M{a:.0f} {b:.0f}L{c:.0f} {d:.0f}" for (a, b), (c, d) in frame) for frame in drawn.tolist()]
        seconds = f"{max(len(joints) / rate, 0.8):.2f}s"
        motion = tag("animate", attributeName="d", values=";".join(shapes), dur=seconds, repeatCount="indefinite")
        paths.append(tag("path", motion, d=shapes[len(shapes) // 2], stroke=colour, stroke_width=width))
    return tag("svg", *paths, viewBox=f"{-size / 2:.0f} {10 - size:.0f} {size:.0f} {size:.0f}", class_="figure")


def _svg(width: int, height: int, *marks: Element) -> Element:
    return tag("svg", *marks, viewBox=f"0 0 {width} {height}", width=width)


def _polyline(points: Iterable[tuple[float, float]], colour: str, *children: Element) -> Element:
    text = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return tag("polyline", *children, points=text, fill="none", stroke=colour, stroke_width=1.5)


def _bottom_axis(axis: _Axis, y: int, title: str) -> list[Element]:
    ticks = axis.ticks()
    outline = f"M{axis.first_pixel} {y}H{axis.last_pixel}" + "".join(f"M{x:.1f} {y}v4" for x, _ in ticks)
    return [
        tag("path", d=outline, stroke="#888"),
        *(tag("text", text, x=x, y=y + 16, text_anchor="middle") for x, text in ticks),
        tag("text", title, x=(axis.first_pixel + axis.last_pixel) / 2, y=y + 30, text_anchor="middle"),
    ]


def _grid(up: _Axis, across: _Axis, title: str) -> list[Element]:
    ticks, middle = up.ticks(), (up.first_pixel + up.last_pixel) / 2
    return [
        tag("path", d="".join(f"M{across.first_pixel} {y:.1f}H{across.last_pixel}" for y, _ in ticks), stroke="#eee"),
        *(tag("text", text, x=_LEFT - 6, y=y + 4, text_anchor="end") for y, text in ticks),
        tag("text", title, transform=f"translate(12 {middle}) rotate(-90)", text_anchor="middle"),
    ]
