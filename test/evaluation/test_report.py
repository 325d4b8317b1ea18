import re
from dataclasses import replace

from gesture_spotting.body import Label
from gesture_spotting.evaluation import Evaluation, evaluate
from gesture_spotting.evaluation.report import write_report
from gesture_spotting.spotting import Model, SpotterSettings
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


def test_each_kind_of_mistake_has_a_picture_and_its_cause(tmp_path):
    recording = Performer().perform(["point_left", "point_right", "wave", "stop", "raise_hand"])
    found, renamed, disabled, _, unknown = recording.labels
    unseen = Label(unknown.end + 100, unknown.end + 101, "come")
    labels = (found, replace(renamed, name="come"), disabled, replace(unknown, name="salute"), unseen)
    settings = SpotterSettings(disabled={"wave", "raise_hand"})
    write_report(tmp_path / "r.html", evaluate(Model.default(), [replace(recording, labels=labels)], settings))
    page = (tmp_path / "r.html").read_text("utf-8")
    text = re.sub("<.*?>", "", page)
    for account in ["come taken for point_right", "false stop", "salute missedthe model does not know it", "5 in all"]:
        assert account in text
    assert re.search(r"wave missedrejected at [\d.]+: disabled", text)
    assert (page.count('<svg viewBox="-'), text.count("nobody in view")) == (4, 1)
    assert "at 0.5: 1 right, 4 missed, 2 false" in text
    assert re.search(r"Calibration error 0\.\d+, over 3 events", text)


def test_an_empty_evaluation_has_a_page(tmp_path):
    write_report(tmp_path / "report.html", Evaluation([]))
    assert "Total" in (tmp_path / "report.html").read_text("utf-8")
