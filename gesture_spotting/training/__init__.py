"""Learning a model from recordings, and teaching it more."""

from gesture_spotting.training.teaching.forgetting import forget
from gesture_spotting.training.teaching.ignoring import Correction, ignore
from gesture_spotting.training.teaching.lessons import Lesson, extend, teach
from gesture_spotting.training.trainer import Training, train

__all__ = ["Correction", "Lesson", "Training", "extend", "forget", "ignore", "teach", "train"]
