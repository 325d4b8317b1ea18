"""A discovery as one self-contained HTML page."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from gesture_spotting.discovery.components import CLUTTER
from gesture_spotting.discovery.discovery import Discovery, FoundGesture
from gesture_spotting.discovery.trajectory import Span
from gesture_spotting.drawing.charts import Bar, colours_for, legend, minimum_chart, moving_figure, swatch, timeline
from gesture_spotting.drawing.page import gallery, section, tag, write_page
from gesture_spotting.features import RATE

ROW_SECONDS = 180


def summary(discovery: Discovery) -> str:
    minutes, count = len(discovery.trajectory.times) / RATE / 60, len(discovery.gestures)
    if not count:
        return f"No gestures: nothing recurs in {minutes:.1f} minutes of motion."
    performances = sum(len(gesture.performances) for gesture in discovery.gestures)
    return f"{count} gesture{'s' * (count > 1)}, performed {performances} times in {minutes:.1f} minutes of motion."


def write_report(path: Path, discovery: Discovery, titles: Sequence[str]) -> None:
    """`titles` names the tracks that were given to `discover`."""
    colours = colours_for(gesture.name for gesture in discovery.gestures)
    components = discovery.components
    gestures = [
        section(
            "Gestures",
            "The most typical performance of each. The person's left limbs are orange. "
            "Name those worth keeping with gesture-spotting review, or in names.yaml, "
            "then run gesture-spotting train-discovered on this folder.",
            gallery((_figure(discovery, g.example), _caption(g, colours)) for g in discovery.gestures),
        ),
        section(
            "Timeline",
            "In seconds. Point at a bar for its name and times.",
            legend(colours),
            *(part for track, title in enumerate(titles) for part in _timelines(discovery, track, title, colours)),
        ),
    ]
    write_page(
        path,
        "Discovered gestures",
        tag("p", summary(discovery)),
        *(gestures if discovery.gestures else []),
        section(
            "How many",
            "Each number was chosen by minimum description length (MDL). Of the clusters of whole movements, "
            "those that recur closely enough are the gestures.",
            gallery(_description_lengths(discovery)),
        ),
        section(
            "Rest positions",
            "Gestures start and end at one of these.",
            gallery(((_figure(discovery, Span(tick, tick)), "") for tick in discovery.rests.ticks), small=True),
        ),
        section(
            "Atomic components",
            f"Pauses and corners cut the motion into {len(components.pieces)} pieces, of which "
            f"{np.sum(components.assignments == CLUTTER)} are clutter. This is each component's most typical piece.",
            gallery(_components(discovery), small=True),
        ),
    )


def _figure(discovery: Discovery, span: Span) -> Element:
    return moving_figure(discovery.trajectory.joints[span.ticks], RATE)


def _caption(gesture: FoundGesture, colours: Mapping[str, str]) -> Element:
    seconds = np.median(np.diff(gesture.performances)) / RATE
    sequence = " ".join("?" if kind == CLUTTER else str(kind + 1) for kind in gesture.sequence)
    return tag(
        "span",
        tag("strong", swatch(gesture.name, colours[gesture.name])),
        tag("small", f"{len(gesture.performances)} times, about {seconds:.1f} s"),
        tag("small", f"components {sequence}"),
    )


def _timelines(discovery: Discovery, track: int, title: str, colours: Mapping[str, str]) -> Iterator[Element]:
    trajectory = discovery.trajectory
    times = [trajectory.times[run.ticks] for run, own in trajectory.runs.items() if own == track]
    if times:
        bars = [Bar.of(label, colours) for label in discovery.labels(track)]
        origin, elapsed = times[0][0], np.concatenate(times) - times[0][0]
        rows = np.ceil(elapsed.max() / ROW_SECONDS)
        width = elapsed.max() / rows
        yield tag("h3", title)
        for row in np.unique(np.minimum(elapsed // width, rows - 1)):
            yield timeline(origin + row * width, origin + (row + 1) * width, {"": bars})


def _description_lengths(discovery: Discovery) -> Iterator[tuple[Element, str]]:
    curves = {
        "atomic components": discovery.components.description_lengths,
        "pause positions": discovery.rests.description_lengths,
        "clusters of whole movements": discovery.description_lengths,
    }
    for name, lengths in curves.items():
        if lengths:
            best = min(lengths, key=lengths.__getitem__)
            yield minimum_chart(lengths, best, name, "nats above the least"), f"{best} {name}"


def _components(discovery: Discovery) -> Iterator[tuple[Element, Element]]:
    components = discovery.components
    for kind in np.unique(components.assignments[components.assignments != CLUTTER]):
        members = np.flatnonzero(components.assignments == kind)
        points = components.points[members]
        typical = members[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]
        caption = tag("span", str(kind + 1), tag("small", f"{len(members)} pieces"))
        yield _figure(discovery, components.pieces[typical]), caption
