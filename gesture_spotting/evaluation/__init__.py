"""Event matching and reports."""

from gesture_spotting.evaluation.evaluation import Evaluation, Trial, evaluate
from gesture_spotting.evaluation.matching import Match, Score

__all__ = ["Evaluation", "Match", "Score", "Trial", "evaluate"]
