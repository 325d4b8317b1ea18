"""Poses to angles and GMM codewords, on a steady clock."""

from gesture_spotting.features.codebook import Codebook
from gesture_spotting.features.extractor import FeatureExtractor, Features, PersonFeatures
from gesture_spotting.features.resampling import RATE

__all__ = ["RATE", "Codebook", "FeatureExtractor", "Features", "PersonFeatures"]
