"""Whether a taught gesture may be made with either arm, and how that was decided."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gesture_spotting.model.model import Model
from gesture_spotting.training.examples.corpus import Example
from gesture_spotting.training.examples.limbs import mirror
from gesture_spotting.training.examples.mirroring import mirror_names, shows_both_sides
from gesture_spotting.training.examples.similarity import subsample
from gesture_spotting.training.examples.vocabulary import excerpt
from gesture_spotting.training.teaching.performances import set_off

_ALIKE = 0.4  # of a movement's size, within which another is the same movement
_TRIED = 8  # examples


class Side(NamedTuple):
    image: str | None  # the gesture that its mirror image is learned as, if any
    account: str  # a sentence for the user


def decide_sides(base: Model, examples: Mapping[str, Sequence[Example]]) -> dict[str, Side]:
    """For each taught gesture. The examples and the other gestures, those of `base` too, count before the name."""
    images, sides = mirror_names(examples, _ALIKE), {}
    for name, own in examples.items():
        if (image := images.get(name, name)) != name:
            sides[name] = Side(image, f"{name} and {image} are learned as mirror images of each other")
        elif shows_both_sides(own, _ALIKE):
            sides[name] = Side(name, f"{name} counts on either side, since its examples show both")
        elif other := _only_in_a_mirror(base, name, own):
            sides[name] = Side(None, f"{name} counts only on the side shown, since its mirror image looks like {other}")
        elif name in images:
            sides[name] = Side(name, f"{name} counts on either side; put left or right in its name if it should not")
        else:
            sides[name] = Side(None, f"{name} counts only on the side shown, since its name says a side")
    return sides


def _only_in_a_mirror(base: Model, name: str, examples: Sequence[Example]) -> str | None:
    """A gesture that has a side itself, and that the examples set off when mirrored but not as they are."""
    motions = [excerpt(example) for example in subsample(examples, _TRIED)]
    others = set_off(base, [mirror(joints) for joints in motions]) - set_off(base, motions) - {name}
    known = (gesture for group in base.groups for gesture in group.gestures if gesture.name in others)
    return next((g.name for g in known if g.name not in set_off(base, [mirror(x) for x in g.examples])), None)
