from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.discovery.alignment import decode
from gesture_spotting.discovery.components import CLUTTER, find_components, is_clutter
from gesture_spotting.discovery.merging import resampled, warped_distances
from gesture_spotting.discovery.segmentation import corners, cut_into_pieces, stretches
from gesture_spotting.discovery.trajectory import Span, trajectory_of
from gesture_spotting.synthesis import Performer


def test_a_corner_is_found_through_jitter_and_an_arc_has_none():
    bent = np.vstack([np.linspace((0, 0, 0), (0.6, 0, 0), 20), np.linspace((0.6, 0, 0), (0.6, 0, 0.6), 20)[1:]])
    assert corners(bent + np.random.default_rng(0).normal(0, 0.003, bent.shape)) == pytest.approx([19], abs=1)
    angles = np.linspace(0, np.pi, 40)
    assert not len(corners(0.4 * np.column_stack([np.cos(angles), np.sin(angles)])))


@given(st.lists(st.booleans()))
def test_stretches_cover_exactly_the_mask(mask):
    spans = stretches(np.array(mask, bool))
    assert [tick for first, last in spans for tick in range(first, last + 1)] == np.flatnonzero(mask).tolist()


def test_scattered_points_are_clutter():
    rng = np.random.default_rng(0)
    clumps = rng.normal(0, 0.03, (300, 4)) + np.eye(4)[np.arange(300) % 4]
    clutter = is_clutter(np.vstack([clumps, rng.uniform(-1, 2, (40, 4))]), seed=0)
    assert clutter[300:].all()
    assert clutter[:300].mean() < 0.05


def test_the_way_there_and_back_are_different_components():
    recording = Performer().perform(["bend", "shrug"] * 15, hold=1, side="right")
    trajectory = trajectory_of([recording.track])
    components = find_components(trajectory.poses, cut_into_pieces(trajectory), seed=0)
    halves = [np.linspace(15 * x.start, 15 * x.end, 3) for x in recording.labels]
    spans = [Span(*half) for start, middle, end in halves for half in ((start, middle), (middle, end))]
    phases = [{k for span in spans[phase::4] for k in components.sequence(span)} - {CLUTTER} for phase in range(4)]
    assert all(phases)
    assert sum(map(len, phases)) == len(set().union(*phases)) >= 4


def test_warped_distances_equal_the_plain_recurrence():
    rng = np.random.default_rng(0)
    paths = [rng.normal(size=(length, 3)).cumsum(axis=0) for length in (8, 15, 40)]
    first, last = resampled(paths[0]), resampled(paths[2])

    @cache
    def least(i, j):
        if i < 0 or j < 0:
            return 0 if i == j else np.inf
        cost = np.linalg.norm(first[i] - last[j])
        return cost + min(least(i - 1, j), least(i, j - 1), least(i - 1, j - 1) + cost)

    assert warped_distances(paths)[0, 2] == pytest.approx(least(19, 19) / 40, rel=1e-4)


def test_decoding_stays_skips_and_parts_adjacent_performances():
    means, firsts = np.array([1.0, 2, 3, 4, -1, -2, -3])[:, None], np.array([0, 4, 7])
    poses = np.array([0.0, 1, 2, 2, 3, 4, 1, 3, 4, 0, -1, -2, -3, 0])[:, None]
    states, spans = decode(poses, 2 * np.abs(poses[:, 0]), means, firsts)
    assert states.tolist() == [-1, 0, 1, 1, 2, 3, 0, 2, 3, -1, 4, 5, 6, -1]
    assert spans == [Span(1, 5), Span(6, 8), Span(10, 12)]
