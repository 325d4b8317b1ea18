from dataclasses import replace

import numpy as np
import pytest

from gesture_spotting.synthesis import Performer
from gesture_spotting.training.examples.corpus import locate
from gesture_spotting.training.examples.holdout import hold_out
from gesture_spotting.training.examples.targets import with_dwells
from gesture_spotting.training.examples.vocabulary import Vocabulary
from gesture_spotting.training.settings import TrainingSettings
from gesture_spotting.training.shipped.extents import located_commands, located_motions


def test_the_first_ticks_of_each_hold_are_its_dwell():
    vocabulary = Vocabulary.of(locate([Performer(0).perform(["stop"])]), TrainingSettings(dwells={"stop": 3}))
    states = np.array([0, 1, 2, 4, 4, 4, 4, 4, 0, 2, 3, 3, 3, 3, 4, 0, 4])
    assert with_dwells(states, vocabulary).tolist() == [0, 1, 2, 3, 3, 3, 4, 4, 0, 2, 3, 3, 3, 3, 4, 0, 3]


@pytest.mark.parametrize("name", ["stop", "raise_hand", "point_down"])
def test_a_command_is_due_when_the_arm_has_come_up(name):
    recording = Performer(2).perform([name], hold=3)
    arrival = Performer(2).perform([name], hold=3, include_return=False).labels[0].end - 3
    ((example,),) = (sequence.examples for sequence in located_commands([recording]))
    assert example.sequence.times[[example.due, example.release]] == pytest.approx([arrival, arrival + 3], abs=0.4)


def test_a_jump_is_due_after_its_highest_point():
    ((example,),) = (sequence.examples for sequence in located_motions([Performer(3).perform(["jump"])]))
    assert 2 <= example.due - example.sequence.joints[:, 0, 2].argmax() <= 5


def test_people_are_set_aside_whole():
    recordings = [
        replace(Performer(person).perform([name] * 2), source=f"data/person{person}/{name}.csv")
        for person in range(8)
        for name in ("wave", "bend")
    ]
    kept, held = ({sequence.folder for sequence in part} for part in hold_out(locate(recordings)))
    assert (len(kept), len(held), kept & held) == (6, 2, set())
