"""One motion gives one command, also where the model's own gestures and taught ones are decoded side by side.

Their confidences cannot be compared, since the model's own networks never saw the taught gesture and can be sure of
the nearest one that they know. The taught group has learned from both, so it is the one that is waited for.
"""

from gesture_spotting.model.model import GestureModel

LONGEST_DEFERRAL = 1.5  # seconds for which a command waits to see whether it is part of a taught gesture
_SHARED = 0.5  # of the shorter of two performances, which makes them one motion

type Span = tuple[float, float]


def are_rivals(first: GestureModel, second: GestureModel) -> bool:
    """Whether one motion cannot be both. A person can walk and wave at once, but gives one command at a time."""
    return first.name == second.name or (first.is_command and second.is_command)


def is_one_motion(first: Span, second: Span) -> bool:
    """Whether performances with these starts and ends mostly coincide, and do not follow one another."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return shared >= _SHARED * min(first[1] - first[0], second[1] - second[0])
