"""Learning a model from recordings, and teaching it more."""

from gesture_spotting.training.teaching import Lesson, forget, teach
from gesture_spotting.training.trainer import Training, train

__all__ = ["Lesson", "Training", "forget", "teach", "train"]
