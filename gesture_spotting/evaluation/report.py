"""An evaluation as one self-contained HTML page."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from gesture_spotting.drawing.charts import Bar, colours_for, curves, legend, swatch, timeline
from gesture_spotting.drawing.page import Content, section, table, tag, write_page
from gesture_spotting.evaluation.evaluation import Evaluation, Trial
from gesture_spotting.evaluation.matching import COLUMNS

MAX_TIMELINES = 200
MAX_CURVES = 12
CURVE_SECONDS = 45.0


def write_report(path: Path, evaluation: Evaluation) -> None:
    known = (name for trial in evaluation.trials for name in trial.model.gestures)
    colours = colours_for(dict.fromkeys([*evaluation.gestures, *known]))
    trials = sorted(evaluation.trials, key=lambda trial: -len(_error_times(trial)))
    write_page(
        path,
        "Gesture spotting evaluation",
        section(
            "Figures",
            "An event is right if it has the label's name and comes between the gesture's start and a second after "
            "its end. Delay (seconds) and IoU are medians.",
            _figures(evaluation, colours),
        ),
        section("Confusion", "Rows are what was performed, columns what was reported.", _confusion(evaluation)),
        section(
            "Scores against the transition model",
            "A gesture becomes a candidate where its curve rises above the dashed line, which is the transition "
            f"model. These are {min(len(trials), MAX_CURVES)} of {len(trials)} recordings, those with most errors, "
            "each around its first error.",
            *(part for trial in trials[:MAX_CURVES] for part in _scores(trial, colours)),
        ),
        section(
            "Timeline",
            f"{min(len(trials), MAX_TIMELINES)} of {len(trials)} recordings, those with most errors first, in "
            "seconds. A cross marks a missed gesture or a false event. Point at a bar for its details.",
            legend({name: colours[name] for name in evaluation.gestures}),
            *(part for trial in trials[:MAX_TIMELINES] for part in _timeline(trial, colours)),
        ),
    )


def _figures(evaluation: Evaluation, colours: Mapping[str, str]) -> Element:
    def cells(gesture: str | None) -> list[str]:
        return [str(x) if isinstance(x, int) else "" if x != x else f"{x:.2f}" for x in evaluation.figures(gesture)]

    rows: list[list[Content]] = [[swatch(name, colours[name]), *cells(name)] for name in evaluation.gestures]
    return table(["gesture", *COLUMNS], [*rows, ["Total", *cells(None)]])


def _confusion(evaluation: Evaluation) -> Element:
    counts, names = evaluation.confusion(), [*evaluation.gestures, None]

    def cell(performed: str | None, reported: str | None) -> Element:
        if not (count := counts[performed, reported]):
            return tag("td")
        share = count / sum(counts[performed, other] for other in names)
        colour = "0 158 115" if performed == reported else "213 94 0"
        return tag("td", str(count), style=f"background: rgb({colour} / {0.15 + 0.6 * share:.2f})")

    def title(name: str | None) -> Element:
        return tag("em", "nothing") if name is None else tag("span", name)

    rows = [(title(performed), *(cell(performed, reported) for reported in names)) for performed in names]
    return tag("div", table(["", *map(title, names)], rows), class_="matrix")


def _scores(trial: Trial, colours: Mapping[str, str]) -> Iterator[Element]:
    track = trial.recording.track
    first_error = min(_error_times(trial), default=track.times[0])
    start = float(max(track.times[0], min(first_error - CURVE_SECONDS / 3, track.times[-1] - CURVE_SECONDS)))
    end = float(min(start + CURVE_SECONDS, track.times[-1]))
    lead_in = replace(trial.recording, track=track.between(start - CURVE_SECONDS, end))
    times, margins = replace(trial, recording=lead_in).margins()
    shown = {name: margin[times >= start] for name, margin in margins.items()}
    yield from _timeline(trial, colours, start, end)
    yield legend({name: colours[name] for name, margin in shown.items() if margin.max(initial=0) > 0})
    yield curves(start, end, times[times >= start], shown, colours, "log likelihood ratio")


def _timeline(trial: Trial, colours: Mapping[str, str], *span: float) -> Iterator[Element]:
    performed, reported = [], []
    for label, event in ((match.label, match.event) for match in trial.matches):
        if label:
            performed.append(Bar.of(label, colours, is_error=event is None))
        if event:
            tooltip = f"{event.label}, decided at {event.time:.1f} s with confidence {event.confidence:.2f}"
            reported.append(Bar(event.start, event.end, colours[event.label], tooltip, label is None))
    start, end = span or trial.recording.track.times[[0, -1]].tolist()
    yield tag("h3", trial.recording.source)
    yield timeline(start, end, {"performed": performed, "reported": reported})


def _error_times(trial: Trial) -> list[float]:
    missed = [match.label.end for match in trial.matches if match.label and not match.event]
    return missed + [match.event.time for match in trial.matches if match.event and not match.label]
