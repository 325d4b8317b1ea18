from gesture_spotting import Model, SpotterSettings
from gesture_spotting.review.marks import find_marks
from gesture_spotting.synthesis import Performer


def test_an_event_lasts_for_as_long_as_its_gesture_is_held():
    recording = Performer().perform(["raise_hand"] * 2, hold=5)
    marks = find_marks(recording.track, [], Model.default(), SpotterSettings()).marks
    events = [mark.event for mark in marks if not mark.event.rejected]
    for event, label in zip(events, recording.labels, strict=True):
        assert event.time < label.end - 3
        assert abs(event.end - label.end) < 0.7
