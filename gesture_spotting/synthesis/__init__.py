"""A keyframed performer: synthetic motion for the demo, the tests, and gestures that nobody recorded."""

from gesture_spotting.synthesis.performer import Performer, perform_together
from gesture_spotting.synthesis.repertoire import COMMANDS, EVERYDAY, EXTRAS, MOTIONS

__all__ = ["COMMANDS", "EVERYDAY", "EXTRAS", "MOTIONS", "Performer", "perform_together"]
