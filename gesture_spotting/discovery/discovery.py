"""The whole method, a line a step."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import Label, Track
from gesture_spotting.discovery.alignment import reestimate
from gesture_spotting.discovery.components import CLUTTER, Components, find_components
from gesture_spotting.discovery.merging import MIN_REPEATS, Clustering, merge
from gesture_spotting.discovery.rests import Rests, find_rests
from gesture_spotting.discovery.segmentation import cut_into_pieces
from gesture_spotting.discovery.sequences import find_excursions, representatives
from gesture_spotting.discovery.trajectory import Span, Trajectory, trajectory_of


@dataclass(frozen=True, eq=False)
class FoundGesture:
    name: str
    performances: list[Span]
    example: Span  # the most typical one
    sequence: tuple[int, ...]  # its commonest atomic components


@dataclass(frozen=True, eq=False)
class Discovery:
    """The gestures, commonest first, and the steps that led to them."""

    gestures: list[FoundGesture]
    trajectory: Trajectory
    components: Components
    rests: Rests
    description_lengths: dict[int, float]  # by number of clusters of whole gestures

    def labels(self, track: int = 0) -> list[Label]:
        """Where the gestures are in the track of this index, in seconds on its clock and in order."""
        times = self.trajectory.times
        labels = [
            Label(float(times[span.first]), float(times[span.last]), gesture.name)
            for gesture in self.gestures
            for span in gesture.performances
            if self.trajectory.track_of(span) == track
        ]
        return sorted(labels, key=lambda label: label.start)


def discover(tracks: Sequence[Track], *, seed: int = 0) -> Discovery:
    """Find the gestures that recur in these tracks, given neither labels nor their number."""
    trajectory = trajectory_of(tracks)
    components = find_components(trajectory.poses, cut_into_pieces(trajectory), seed)
    rests = find_rests(trajectory, seed)
    excursions = find_excursions(trajectory, rests.distances)
    merged = merge(trajectory, representatives(excursions, components, seed))
    performances = reestimate(trajectory, rests.distances, merged.examples)

    # Now that gestures are cut at their own ends, merge once more, and give what was left over another chance.
    known = [span for spans in performances for span in spans]
    candidates = representatives(known + _left_over(excursions, known), components, seed, keep_clutter=True)
    merged = merge(trajectory, candidates)
    performances = reestimate(trajectory, rests.distances, merged.examples)

    gestures = _named(merged, performances, components)
    return Discovery(gestures, trajectory, components, rests, merged.description_lengths)


def _left_over(excursions: list[Span], known: list[Span]) -> list[Span]:
    covered = np.zeros(max((span.last + 1 for span in excursions), default=0), bool)
    for span in known:
        covered[span.ticks] = True
    return [span for span in excursions if covered[span.ticks].mean() < 0.5]


def _named(merged: Clustering, performances: list[list[Span]], components: Components) -> list[FoundGesture]:
    found = sorted(zip(performances, merged.examples, strict=True), key=lambda pair: -len(pair[0]))
    return [
        FoundGesture(f"gesture_{number}", spans, example, _commonest_sequence(spans, components))
        for number, (spans, example) in enumerate(found, start=1)
        if len(spans) >= MIN_REPEATS
    ]


def _commonest_sequence(spans: list[Span], components: Components) -> tuple[int, ...]:
    counts = Counter(map(components.sequence, spans))
    return max(counts, key=lambda sequence: (CLUTTER not in sequence, counts[sequence]))
