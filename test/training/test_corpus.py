from collections import Counter
from dataclasses import replace

import pytest

from gesture_spotting.body import Label, Recording
from gesture_spotting.synthesis import Performer
from gesture_spotting.training.examples.corpus import examples_by_name, locate
from gesture_spotting.training.examples.holdout import hold_out
from gesture_spotting.training.examples.vocabulary import Vocabulary


def seconds(example):
    return [example.sequence.times[tick] for tick in (example.start, example.due - 1, example.end - 1)]


def test_the_repeats_in_a_clip_are_found_between_the_pauses():
    truth = Performer(0).perform(["point_left"] * 3)
    (sequence,) = locate([Recording("clip", truth.track, (Label(0, truth.track.times[-1], "point"),), is_clip=True)])
    assert len(sequence.examples) == 3
    for example, label in zip(sequence.examples, truth.labels, strict=True):
        assert seconds(example)[::2] == pytest.approx([label.start, label.end], abs=0.4)


def test_an_instant_is_given_the_extent_of_its_movement():
    truth = Performer(1).perform(["raise_hand"] * 2, hold=1)
    instants = tuple(Label(x.start + 1.2, x.start + 1.2, x.name) for x in truth.labels)
    (sequence,) = locate([replace(truth, labels=instants)])
    for example, label in zip(sequence.examples, truth.labels, strict=True):
        assert seconds(example) == pytest.approx([label.start, label.start + 1.2, label.end], abs=0.4)


def test_a_held_gesture_is_shown_on_reaching_its_pose():
    truth = Performer(2).perform(["stop"], hold=5, include_return=False)
    ((example,),) = examples_by_name(locate([truth])).values()
    assert seconds(example)[1] == pytest.approx(truth.labels[0].end - 5, abs=0.3)


def test_mirror_images_are_paired_by_their_looks_and_never_cross_a_sided_name():
    recordings = [Performer(s).perform(["point_left", "point_right", "wave", "bend"], side="right") for s in range(6)]

    def renamed(**names):
        kept = [
            replace(r, labels=tuple(replace(x, name=names.get(x.name, x.name)) for x in r.labels)) for r in recordings
        ]
        return Vocabulary.of(locate(kept))

    vocabulary = renamed(point_left="port", point_right="starboard")
    assert vocabulary.mirrors == {"port": "starboard", "starboard": "port", "wave": "wave", "bend": "bend"}
    assert vocabulary.commands == {"port", "starboard", "wave"}
    assert "wave_right" not in renamed(wave="wave_right").mirrors
    for other in ("circle_counterclockwise", "Circle_anti-clockwise"):
        mirrors = renamed(wave="circle_clockwise", bend=other).mirrors
        assert (mirrors["circle_clockwise"], mirrors[other]) == (other, "circle_clockwise")


def test_holding_out_keeps_every_example_once_and_most_of_each_gesture():
    sequences = locate([Performer(0).perform(["wave"] * 3), Performer(1).perform(["bend", "jump"] * 4 + ["stop"])])
    kept, held = (Counter(e.name for sequence in part for e in sequence.examples) for part in hold_out(sequences))
    assert kept == {"wave": 2, "bend": 3, "jump": 3, "stop": 1}
    assert held == {"wave": 1, "bend": 1, "jump": 1}
