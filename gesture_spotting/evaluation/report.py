"""An evaluation as one self-contained HTML page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element

from gesture_spotting.drawing.charts import Bar, Point, colours_for, curves, legend, share_chart, swatch, timeline
from gesture_spotting.drawing.page import Content, gallery, section, table, tag, write_page
from gesture_spotting.evaluation.evaluation import Evaluation, Trial
from gesture_spotting.evaluation.matching import COLUMNS, mistakes
from gesture_spotting.evaluation.mistakes import mistake_cards
from gesture_spotting.spotting import confidence_traces

MAX_TIMELINES = 200
MAX_CURVES = 12
CURVE_SECONDS = 45.0
MAX_MISTAKES = 500
THRESHOLDS = (0.3, 0.5, 0.7, 0.85, 0.95)  # each costs one more run of the spotter
_FAINTEST = 0.25  # a gesture that is never this probable gets no curve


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
            "its end. Reliability is right events over true gestures and false events. Delay, in seconds, and IoU "
            "are medians.",
            _figures(evaluation, colours),
        ),
        section(
            "Confusion",
            "Rows are what was performed, columns what was reported. A wrong event counts in the row of the label "
            "that shares most time with it.",
            _confusion(evaluation),
        ),
        section(
            "Confidence",
            "Raising min_confidence trades missed gestures for fewer false ones. If confidence is honest, the "
            "reliability curve follows the dashed line. Point at a dot for its figures.",
            gallery([_thresholds(evaluation), _reliability(evaluation)]),
        ),
        _mistakes(trials, colours),
        section(
            "Each gesture's probability",
            f"{min(len(trials), MAX_CURVES)} of {len(trials)} recordings, those with most errors, each around its "
            "first error.",
            *(part for trial in trials[:MAX_CURVES] for part in _traces(trial, colours)),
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


def _thresholds(evaluation: Evaluation) -> tuple[Element, Element]:
    used = {trial.settings.min_confidence for trial in evaluation.trials}
    scores = {threshold: evaluation.at(threshold).score() for threshold in sorted({*THRESHOLDS, *used})}
    tooltips = {x: f"at {x:g}: {s.right} right, {s.missed} missed, {s.false} false" for x, s in scores.items()}
    series = {
        name: [Point(x, getattr(score, name), tooltips[x], 5.5 if x in used else 3.5) for x, score in scores.items()]
        for name in ("precision", "recall")
    }
    return share_chart(series, "min_confidence", "precision and recall"), legend(colours_for(series))


def _reliability(evaluation: Evaluation) -> tuple[Element, str]:
    curve = evaluation.reliability()
    total = sum(events for _, _, events in curve)
    points = [Point(x, y, f"{y:.0%} of {n} right, at {x:.2f}", 2.5 + 6 * (n / total) ** 0.5) for x, y, n in curve]
    caption = f"Calibration error {evaluation.calibration_error:.3f}, over {total} events" if total else "No events"
    return share_chart({"": points}, "confidence", "share of events that were right", diagonal=True), caption


def _mistakes(trials: Sequence[Trial], colours: Mapping[str, str]) -> Element:
    count = sum(len(mistakes(trial.matches)) for trial in trials)
    cards = islice((card for trial in trials for card in mistake_cards(trial, colours)), MAX_MISTAKES)
    shown = f"The first {MAX_MISTAKES} of {count}" if count > MAX_MISTAKES else f"{count} in all"
    explanation = f"{shown}. Each figure plays the motion, with the person's left limbs in orange."
    return section("Mistakes", explanation if count else "There were none.", gallery(cards))


def _traces(trial: Trial, colours: Mapping[str, str]) -> Iterator[Element]:
    track = trial.recording.track
    first_error = min(_error_times(trial), default=track.times[0])
    start = float(max(track.times[0], min(first_error - CURVE_SECONDS / 3, track.times[-1] - CURVE_SECONDS)))
    end = float(min(start + CURVE_SECONDS, track.times[-1]))
    times, traces = confidence_traces(trial.model, track.between(start - CURVE_SECONDS, end))
    is_shown = times >= start
    shown = {name: trace[is_shown] for name, trace in traces.items() if trace[is_shown].max(initial=0) > _FAINTEST}
    yield from _timeline(trial, colours, start, end)
    yield curves(start, end, times[is_shown], shown, colours)
    yield legend({name: colours[name] for name in shown})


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
