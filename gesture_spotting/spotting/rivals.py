"""One motion gives one command, also where the model's own gestures and taught ones are decoded side by side.

Their confidences cannot be compared, since the model's own networks never saw the taught gesture and can be sure of
the nearest one that they know. So where the lesson showed them to be fooled, the taught group, which has learned from
both gestures, knows better. Anywhere else they do, having learned from far more people.
"""

from gesture_spotting.model.model import TAUGHT, GestureModel, Group

LONGEST_DEFERRAL = 1.5  # seconds for which a command waits to see whether its motion is a rival that takes precedence
_SHARED = 0.5  # of the shorter of two performances, which makes them one motion

type Span = tuple[float, float]


def are_rivals(first: GestureModel, second: GestureModel) -> bool:
    """Whether one motion cannot be both. A person can walk and wave at once, but gives one command at a time."""
    is_known_pair = first.name in (second.name, *second.resembles) or second.name in first.resembles
    return is_known_pair or (first.is_command and second.is_command)


def takes_precedence(rival: GestureModel, group: Group, gesture: GestureModel) -> bool:
    """Whether a rival in this group is the better account of a motion that is also found to be the gesture."""
    if rival.name == gesture.name or not are_rivals(rival, gesture):
        return False
    return gesture.name in rival.resembles if group.name == TAUGHT else rival.name not in gesture.resembles


def is_one_motion(first: Span, second: Span) -> bool:
    """Whether performances with these starts and ends mostly coincide, and do not follow one another."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return shared >= _SHARED * min(first[1] - first[0], second[1] - second[0])
