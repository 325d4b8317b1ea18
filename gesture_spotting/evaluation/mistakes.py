"""The report's picture of each mistake."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from gesture_spotting.body import Label, Track
from gesture_spotting.drawing.charts import moving_figure, swatch
from gesture_spotting.drawing.page import Content, tag
from gesture_spotting.evaluation.evaluation import Trial
from gesture_spotting.evaluation.matching import TOLERANCE, Match, in_time, mistakes
from gesture_spotting.features.resampling import RATE, resample, unbroken_runs

_MARGIN = 0.3  # seconds shown before and after


def mistake_cards(trial: Trial, colours: Mapping[str, str]) -> Iterator[tuple[Element, Element]]:
    """A moving figure and its caption for each of a trial's mistakes."""
    for mistake in mistakes(trial.matches):
        span = mistake.event or mistake.label
        assert span
        margin = _MARGIN if span.end > span.start else TOLERANCE
        title, cause = _account(trial, mistake, colours)
        place = f"{trial.recording.source}, {span.start:.1f} to {span.end:.1f} s"
        caption = tag("span", tag("strong", *title), tag("small", cause), tag("small", place, class_="place"))
        yield _figure(trial.recording.track.between(span.start - margin, span.end + margin)), caption


def _account(trial: Trial, mistake: Match, colours: Mapping[str, str]) -> tuple[list[Content], str]:
    """What went wrong, and what is known of why."""
    label, event = mistake.label, mistake.event
    if not event:
        assert label
        return [swatch(label.name, colours[label.name]), " missed"], _why_missed(trial, label)
    reported, confidence = swatch(event.label, colours[event.label]), f"confidence {event.confidence:.2f}"
    if not label:
        return ["false ", reported], confidence
    if label.name != event.label:
        return [swatch(label.name, colours[label.name]), " taken for ", reported], confidence
    if any(match.label is label and match.event for match in trial.matches):
        return [reported, " reported again"], confidence
    return [reported, " out of time"], f"decided {event.time - label.end:+.1f} s from the label's end"


def _why_missed(trial: Trial, label: Label) -> str:
    if label.name not in trial.model.gestures:
        return "the model does not know it"
    own = [event for event in trial.rejections if event.label == label.name and in_time(event.time, label)]
    best = max(own, key=lambda event: event.confidence, default=None)
    return f"rejected at {best.confidence:.2f}: {best.rejected}" if best else "never a candidate"


def _figure(track: Track) -> Element:
    run = max(unbroken_runs(track), key=lambda run: len(run[0]), default=None)
    return moving_figure(resample(*run)[1], RATE) if run else tag("p", "nobody in view", class_="figure")
