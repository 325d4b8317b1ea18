import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.body import Label
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.labels import find_labels, labels_path, read_labels, write_labels

LABELS = [Label(1.5, 2.25, "wave"), Label(62.5, 62.5, "止まれ")]
SAME = {
    "clean": "start,end,label\n1.5,2.25,wave\n62.5,62.5,止まれ\n",
    "spreadsheet": "\ufeffVisit 3;;\r\n;;\r\nLabel; END ;Start\r\nwave ;2,250;1,500\r\n;;\r\n止まれ;62,5;62,5\r\n",
    "clock": "start,end,label\n0:01.5,00:00:02.250,wave\n1:02.5,1:02.5,止まれ",
    "units": 'Start (ms),End (ms),Gesture,Notes\n1500,2250,wave,"slow, left"\n62500,62500,止まれ\n',
    "durations": "onset,duration,label\n1.5,0.75,wave\n62.5,0,止まれ\n",
    "unsorted, repeated": "start,end,label\n62.5,62.5,止まれ\n1.5,2.25,wave\n1.5,2.25,wave\n",
    "Audacity": "1.500000\t2.250000\twave\n\\\t100.0\t2000.0\n62.500000\t62.500000\t止まれ\n",
    "Audacity, resaved": "Visit 3\n\n1.5\t2.25\twave\t\n62.5\t62.5\t止まれ\t\n",
    "Audacity, decimal commas": "1,500000\t2,250000\twave\n62,500000\t62,500000\t止まれ\n",
    "ELAN": (
        "default\t\t00:00:01.500\t1.5\t00:00:02.250\t2.25\t00:00:00.750\t0.75\twave\n"
        "default\t\t00:01:02.500\t62.5\t00:01:02.500\t62.5\t00:00:00.000\t0.0\t止まれ\n"
    ),
    "ELAN, milliseconds": (
        '"#file:///a.mp4 -- offset: 0"\n\nhand\tAna\t1500\t2250\t750\twave\nhand\tAna\t62500\t62500\t0\t止まれ\n'
    ),
    "ELAN, a numbered participant": "hand\t7\t1500\t2250\t750\twave\nhand\t7\t62500\t62500\t0\t止まれ\n",
    "ELAN, a numbered participant and no duration": "hand\t7\t1500\t2250\twave\nhand\t7\t62500\t62500\t止まれ\n",
    "ELAN, a numbered tier": "1\t\t1.5\t2.25\t0.75\twave\n1\t\t62.5\t62.5\t0.0\t止まれ\n",
    "ELAN, no end": "hand\tAna\t1.5\t0.75\twave\nhand\tAna\t62.5\t0.0\t止まれ\n",
    "ELAN, a column a tier": (
        "Begin Time - hh:mm:ss.ms\tEnd Time - hh:mm:ss.ms\tDuration - hh:mm:ss.ms\tRight hand\n"
        "00:00:01.500\t00:00:02.250\t00:00:00.750\twave\n00:01:02.500\t00:01:02.500\t00:00:00.000\t止まれ\n"
    ),
}
REFUSED = {
    "line 2: the label ends at 1 s, before": "start,end,label\n2,1,wave\n",
    "line 2: a label needs both": "start,end,label\n2,,wave\n",
    "line 3: the label is empty": "start,end,label\n1,2,wave\n3,4,\n",
    "line 2: 5 cells under 3": "start,end,label\n1,5,2,5,wave\n",
    "line 2: start is 'soon'": "start,end,label\nsoon,2,wave\n",
    "line 1: start is '#REF!'": "#REF!\t2\twave\n3\t4\tstop\n",
    "line 2: start is '#N/A!'": "start,end,label,person\n#N/A!,2,wave\n",
    "line 2: start is '1.234', which is ambiguous": "start;end;label\n1.234;1.240,5;wave\n",
    "line 2: start is '1,234', which is ambiguous": 'start,end,label\n"1,234","1,240",wave\n',
    "line 2: start is '0:00:01:12'": "start,end,label\n0:00:01:12,5,wave\n",
    "line 2: person must be a whole": "start,end,label,person\n1,2,wave,0.5\n",
    "line 2: .* control character": "start,end,label\n1,2,\x1b[2Jwave\n",
    "line 2: a second tier": "hand\t\t1.0\t2.0\twave\nspeech\t\t1.0\t2.0\thello\n",
    "line 1: cannot tell which numbers": "hand\t\t1.0\t2.0\t7.0\twave\nhand\t\t3.0\t4.0\t7.0\twave\n",
    "which column": "Begin Time - ss.msec\tEnd Time - ss.msec\thand\tspeech\n1.0\t2.0\twave\thello\n",
    "no header": "",
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_reads_as_the_clean_one(tmp_path, form):
    (tmp_path / "a.txt").write_bytes(SAME[form].encode())
    assert read_labels(tmp_path / "a.txt") == LABELS


@pytest.mark.parametrize("cause", REFUSED)
def test_each_fault_is_named(tmp_path, cause):
    (tmp_path / "a.txt").write_text(REFUSED[cause])
    with pytest.raises(GestureSpottingError, match=f"a.txt.*{cause}"):
        read_labels(tmp_path / "a.txt")


ELAN_FORMATS = {
    "clock": lambda ms: f"00:{ms // 60000:02}:{ms % 60000 / 1000:06.3f}",
    "seconds": lambda ms: str(ms / 1000),
    "milliseconds": str,
}


@pytest.mark.parametrize("names", [["hand", ""], ["hand", "12"], ["hand"], ["2", "12"], ["2", "Ana"]], ids=str)
@pytest.mark.parametrize("times", ["bed", "be", "bd"])
@pytest.mark.parametrize("formats", [["milliseconds"], ["seconds"], ["clock", "seconds"], list(ELAN_FORMATS)], ids=str)
def test_every_choice_in_elans_export_gives_the_same_labels(tmp_path, caplog, names, times, formats):
    spans = [(1500, 4250), (5000, 6000), (62500, 63100)]
    values = [[{"b": begin, "e": end, "d": end - begin}[time] for time in times] for begin, end in spans]
    rows = [[*names, *(ELAN_FORMATS[form](ms) for ms in row for form in formats), "wave"] for row in values]
    (tmp_path / "a.txt").write_text("".join("\t".join(row) + "\n" for row in rows))
    read = [time for label in read_labels(tmp_path / "a.txt") for time in (label.start, label.end)]
    assert read == pytest.approx([1.5, 4.25, 5, 6, 62.5, 63.1])
    assert not caplog.text


def test_a_time_that_could_be_an_end_or_a_duration_is_named(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("hand\t\t1.5\t2.0\twave\n")
    assert read_labels(tmp_path / "a.txt") == [Label(1.5, 2.0, "wave")]
    assert "could be durations" in caplog.text


@pytest.mark.parametrize("rows", ['64.125,"1,240.5",wave', '"64,125","1.240,5",wave', '"64,125","1 240,5",wave'])
def test_digit_grouping_is_read_where_the_decimal_mark_is_plain(tmp_path, rows):
    (tmp_path / "a.txt").write_text(f"start,end,label\n{rows}")
    assert read_labels(tmp_path / "a.txt") == [Label(64.125, 1240.5, "wave")]


@given(name=st.text("=+-@'\",;#<a1é手", min_size=1, max_size=6), person=st.none() | st.integers(0, 9))
def test_any_name_survives_writing_and_is_no_formula(tmp_path_factory, name, person):
    path = tmp_path_factory.mktemp("labels") / "a.labels.csv"
    write_labels(path, [Label(1.25, 1.8e9, name, person)])
    assert read_labels(path) == [Label(1.25, 1.8e9, name, person)]
    assert next(csv.DictReader(path.read_text("utf-8").splitlines()))["label"][0] not in "=+-@"


@given(form=st.sampled_from(list(SAME)), place=st.integers(0, 90), junk=st.text(',;\t"\n.-:e09 #\\', max_size=5))
def test_damaged_text_is_read_or_named(tmp_path_factory, form, place, junk):
    path = tmp_path_factory.mktemp("fuzz") / "a.txt"
    path.write_bytes((SAME[form][:place] + junk + SAME[form][place + 2 :]).encode())
    try:
        assert all(label.start <= label.end and label.name for label in read_labels(path))
    except GestureSpottingError as error:
        assert str(error).startswith(str(path))


@pytest.mark.parametrize("source", ["take.1.mp4", "take.1.csv.gz", "take.1.csv", "take.1/"])
def test_labels_are_named_after_their_source(tmp_path, source):
    (tmp_path / "take.1").mkdir()
    assert labels_path(tmp_path / source) == tmp_path / "take.1.labels.csv"


@pytest.mark.parametrize("name", ["Visit.Labels.CSV", "visit.txt", "visit.labels.txt", "visit.mp4.labels.csv"])
def test_labels_are_found_as_people_name_them(tmp_path, name):
    (tmp_path / name).write_text(SAME["Audacity"], "utf-8")
    assert find_labels(tmp_path / "visit.mp4") == tmp_path / name


def test_notes_are_no_labels_and_two_files_are_ambiguous(tmp_path):
    (tmp_path / "visit.txt").write_text("Filmed at 3 m, in the hall.")
    assert find_labels(tmp_path / "visit.mp4") is None
    (tmp_path / "visit.txt").write_text(SAME["Audacity"], "utf-8")
    write_labels(tmp_path / "visit.labels.csv", [])
    with pytest.raises(GestureSpottingError, match="keep one"):
        find_labels(tmp_path / "visit.mp4")
