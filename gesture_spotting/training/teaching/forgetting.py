"""Taking a gesture out of a model."""

from dataclasses import replace

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.model.model import DRAWN_SYNTHETIC, Model
from gesture_spotting.training.scorers.group import without


def forget(model: Model, name: str) -> Model:
    """The model without a gesture, in any way of making it. Its motion is now passed over."""
    if name not in model.gestures:
        raise GestureSpottingError(f"the model knows no {name!r}, only {', '.join(model.gestures)}")
    if len(model.gestures) == 1:
        raise GestureSpottingError(f"{name!r} is the model's only gesture")
    groups = [without(group, {name}) for group in model.groups]
    needs_encoders = any(group.is_head or gesture.ignored for group in groups for gesture in group.gestures)
    kept = tuple(group for group in groups if group.gestures or (group.encoder and needs_encoders))
    drawn = ", ".join(other for other in model.notes.get(DRAWN_SYNTHETIC, "").split(", ") if other != name)
    notes = {key: drawn if key == DRAWN_SYNTHETIC else note for key, note in model.notes.items()}
    return replace(model, groups=kept, notes=notes)
