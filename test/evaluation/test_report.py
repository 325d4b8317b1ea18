import re
from dataclasses import replace

from gesture_spotting.evaluation import Evaluation, evaluate
from gesture_spotting.evaluation.report import write_report
from gesture_spotting.spotting import Model
from gesture_spotting.synthesis import Performer


def test_the_page_is_self_contained_and_keeps_names_as_text(tmp_path):
    recording = Performer().perform(["point_left", "point_right"])
    labels = (recording.labels[0], replace(recording.labels[1], name="<script>alert(1)</script>"))
    evaluation = evaluate(Model.default(), [replace(recording, source='"><img src=x>', labels=labels)])
    write_report(tmp_path / "report.html", evaluation)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search(r"<img|<script|<link|https?:|\bnan\b|\binf\b", page)
    assert re.search(r"Total</th><td>1</td><td>1</td><td>1</td>", page)
    assert re.search(r"<polyline[^>]*><title>point_left</title>", page)


def test_an_empty_evaluation_has_a_page(tmp_path):
    write_report(tmp_path / "report.html", Evaluation([]))
    assert "Total" in (tmp_path / "report.html").read_text("utf-8")
