"""What the synthetic performer adds to the recordings of real people."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from gesture_spotting.body import ANKLES, CORE_JOINTS, HIPS, KNEES, OPPOSITE, SHOULDERS, Recording
from gesture_spotting.features import RATE
from gesture_spotting.synthesis import COMMANDS, EVERYDAY, MOTIONS, Performer
from gesture_spotting.training.examples.corpus import PoseSequence

PERFORMERS = 12


def performers(seed: int, salt: int, count: int = PERFORMERS, slowest: float = 0.85) -> Iterator[tuple[str, Performer]]:
    """Performers of every tempo, each with the name of a folder that stands for a person."""
    for number in range(count):
        tempo = np.interp(number * 7 % PERFORMERS, [0, PERFORMERS - 1], [slowest, 1.2])
        yield f"performer/{number % PERFORMERS}", Performer(salt * (seed + 1) + number, tempo=tempo, frame_rate=RATE)


def is_performed(sequence: PoseSequence) -> bool:
    return sequence.source.startswith("performer/")


def _by(person: str, recording: Recording) -> Recording:
    return replace(recording, source=f"{person}/synthetic")


def performances(seed: int) -> Iterator[Recording]:
    """Every gesture and everyday move, by each performer."""
    commands = list(COMMANDS)
    for number, (person, performer) in enumerate(performers(seed, 1000)):
        meanwhile = [f"walk+{commands[number % len(commands)]}", f"sit_on_chair+{commands[-number % len(commands)]}"]
        yield _by(person, performer.perform([*MOTIONS, *MOTIONS]))
        yield _by(person, performer.perform([*commands, *meanwhile]))
        yield from (_by(person, performer.perform([move] * 2, pause=(0.3, 0.8))) for move in EVERYDAY)
        yield _by(person, replace(performer.perform(["clap"] * 3, pause=(0.3, 0.8)), labels=()))


def more_commands(seed: int) -> Iterator[Recording]:
    """Few of the real people beckon or signal a stop with the whole arm, which is all that a depth camera sees."""
    for person, performer in performers(seed, 5000, 2 * PERFORMERS):
        yield _by(person, performer.perform(["come", "stop", "wave", "point_down"], pause=(0.5, 1)))


def hands_to_the_head(seed: int) -> Iterator[Recording]:
    """These are one stroke of beckoning, and among the other everyday moves they come up too seldom."""
    for person, performer in performers(seed, 6000, 3 * PERFORMERS):
        for move in ("touch_face", "touch_face", "drink", "phone", "scratch_head"):
            yield _by(person, performer.perform([move], hold=2, pause=(0.3, 0.8)))


def long_commands(seed: int) -> Iterator[Recording]:
    """Without these, an arm is seen held up for long only while walking, and comes to mean walking."""
    for person, performer in performers(seed, 2000):
        yield from (_by(person, replace(performer.perform([name], hold=6, cycles=8), labels=())) for name in COMMANDS)


def falls(seed: int) -> Iterator[Recording]:
    """More ways to reach the floor, with the errors that a pose network makes on somebody who lies there."""
    rng = np.random.default_rng(seed)
    for number, (person, performer) in enumerate(performers(seed, 3000, 6 * PERFORMERS, slowest=0.65)):
        recording = performer.perform(
            ["fall", "fall", "lie_down" if number % 2 else "get_down"], hold=2, pause=(0.5, 1)
        )
        joints, visibility = recording.track.joints, recording.track.visibility
        trunks = joints[:, SHOULDERS].mean(axis=1) - joints[:, HIPS].mean(axis=1)
        lying = np.clip(1.2 - 1.5 * trunks[:, 2] / np.linalg.norm(trunks, axis=1), 0, 1)
        errors = [gaussian_filter1d(rng.normal(size=(len(joints), len(CORE_JOINTS), 3)), s, axis=0) for s in (0.6, 8)]
        joints[:, : len(CORE_JOINTS)] += lying[:, None, None] * rng.random() * (0.07 * errors[0] + 0.45 * errors[1])
        swapped = (lying > 0.5) & (gaussian_filter1d(rng.normal(size=len(joints)), 3) > rng.uniform(0, 0.8))
        joints[swapped] = joints[swapped][:, OPPOSITE]
        visibility[np.ix_(lying > rng.choice([-1, 0.5, 2, 2]), KNEES + ANKLES)] = 0
        visibility[lying > 0.5, len(CORE_JOINTS) :] = 0
        yield _by(person, recording)
