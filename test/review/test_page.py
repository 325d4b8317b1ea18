"""The page in a real browser, used as a person would use it."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from gesture_spotting import Model, SpotterSettings
from gesture_spotting.body import Label
from gesture_spotting.discovery.folder import named_recordings
from gesture_spotting.evaluation import evaluate
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.io.labels import read_labels, write_labels
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.review.footage import Footage, VideoCopy
from gesture_spotting.review.page import write_page
from gesture_spotting.synthesis import Performer, perform_together

LANES = {"Ruler": 36, "Events": 62, "Rejected": 92, "Labels": 122}  # pixels down the timeline, if no bars overlap


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def go_on(page, start, end):
    """Move the playhead by the nearest whole seconds, and then by frames."""
    seconds, frames = divmod(round(30 * end) - round(30 * start) + 15, 30)
    press(page, *["Shift+ArrowRight"] * seconds, *["ArrowRight"] * (frames - 15), *["ArrowLeft"] * (15 - frames))
    return end


def name_it(page, name):
    page.keyboard.type(name)
    press(page, "Enter")


def saved(page, folder, action=lambda page: press(page, "Control+s")):
    with page.expect_download() as download:
        action(page)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def rows(page):
    return [" ".join(row.locator(".name, .badge").all_inner_texts()) for row in page.locator("#rows > *").all()]


def test_a_recording_corrected_by_keyboard_trains_a_model_that_agrees(review, run, tmp_path):
    """At this site `stop` is no signal, `point_left` is called `go`, and a shrug, which the model misses, counts."""
    script, names = ["wave", "stop", "point_left", "shrug"], {"wave": "wave", "point_left": "go", "shrug": "shrug"}
    recording, site = Performer(1).perform(script * 3, side="right"), tmp_path / "site"
    write_recording(site / "visit.csv", recording.track.frames())
    page = review(site / "visit.csv")
    press(page, "ArrowDown")
    for _ in range(3):
        press(page, "r", "w", "n")
        name_it(page, "go")
        press(page, "ArrowDown")
    press(page, "Home")
    now = 0
    for shrug in recording.labels[3::4]:
        go_on(page, now, shrug.start)
        press(page, "a")
        name_it(page, "shrug")
        now = go_on(page, shrug.start, shrug.end)
        press(page, "o")
    expect(page.locator("#checked")).to_have_text("9 of 9 checked")

    labels = read_labels(saved(page, site))
    assert [label.name for label in labels] == ["wave", "_background", "go", "shrug"] * 3
    assert [x.end for x in labels[3::4]] == pytest.approx([x.end for x in recording.labels[3::4]], abs=0.08)
    score = evaluate(Model.default(), load_recordings([site])).score()
    assert (score.right, score.missed, score.false) == (3, 6, 6)
    assert rows(review(site / "visit.csv"))[:4] == ["wave right", "stop wrong", "go renamed", "shrug label"]

    assert run("train", site, "-o", tmp_path / "site.npz") == 0
    later = Performer(1).perform(script[::-1], side="right")
    truth = tuple(replace(x, name=names[x.name]) for x in later.labels if x.name in names)
    assert evaluate(Model.load(tmp_path / "site.npz"), [replace(later, labels=truth)]).score().f1 == 1


def test_the_mouse_alone_picks_a_person_and_judges_drags_and_adds(review, tmp_path):
    frames, truth = perform_together([["stop"], ["bend", "wave"]])
    write_recording(tmp_path / "two.csv", frames)
    page = review(tmp_path / "two.csv")
    box = page.locator("#lanes").bounding_box()

    def at(lane, seconds):
        top = page.locator("#lanes").bounding_box()["y"]
        return box["x"] + 168 + seconds / frames[-1].time * (box["width"] - 180), top + LANES[lane]

    def drag(start, end):
        page.mouse.move(*at("Labels", start))
        page.mouse.down()
        page.mouse.move(*at("Labels", end), steps=3)
        page.mouse.up()

    page.get_by_role("option", name="stop").click()
    page.get_by_role("button", name="Wrong").click()
    page.get_by_label("Person").select_option("1")
    wave = truth[-1]
    page.mouse.click(*at("Events", (wave.start + wave.end) / 2))
    page.get_by_role("button", name="Right").click()
    drag(0.1, 0.6)
    page.get_by_role("button", name="come").click()
    drag(0.6, 1.0)

    def save_all_right(page):
        page.get_by_role("button", name="Save labels").click()
        expect(page.get_by_role("dialog")).to_contain_text("1 event is not checked")
        page.get_by_role("button", name="All right").click()

    labels = read_labels(saved(page, tmp_path, save_all_right))
    assert {(x.person, x.name) for x in labels} == {(0, "_background"), (1, "come"), (1, "bend"), (1, "wave")}
    assert (labels[0].start, labels[0].end) == pytest.approx((0.1, 1.0), abs=0.05)
    assert [(r.track.person, len(r.labels)) for r in load_recordings([tmp_path / "two.csv"])] == [(0, 0), (1, 3)]


def test_work_and_its_history_survive_a_reload_and_a_rejection_can_be_accepted(review, tmp_path):
    write_recording(tmp_path / "a.csv", Performer().perform(["wave", "stop"]).track.frames())
    page = review(tmp_path / "a.csv", "--disable", "stop")
    press(page, "ArrowDown", "w", "x")
    page.get_by_role("option", name="stop").first.click()
    expect(page.locator("#details")).to_contain_text("Not reported: disabled")
    press(page, "r")
    page.reload()
    assert rows(page) == ["wave wrong", "stop right"]
    press(page, "Control+z", "Control+z", "Control+z")
    assert rows(page) == ["wave to check"]
    page.reload()
    press(page, "Control+Shift+Z")
    assert rows(page) == ["wave wrong"]


def test_names_stay_text_and_stamps_stay_exact(review, tmp_path):
    names = ["</script><img src=x>", "=1+1", 'a, "b"; c', "__proto__", "来て $style"]
    source, stamp = tmp_path / "<b>.csv", 1_800_000_000.123
    write_recording(source, (replace(f, time=f.time + stamp) for f in Performer().background(8).track.frames()))
    write_labels(tmp_path / "<b>.labels.csv", [Label(i + 1, i + 1.5, name) for i, name in enumerate(names)])
    page = review(source, "--min-confidence", 1)
    assert rows(page) == [f"{name} label" for name in names]
    assert page.locator("img, b").count() == 0
    press(page, "End", "a")
    name_it(page, " '@home \u202e now")
    path = saved(page, tmp_path / "out")
    assert [label.name for label in read_labels(path)] == [*names, "'@home now"]
    assert read_labels(path)[0].start == pytest.approx(stamp + 1, abs=1e-5)
    assert ",'=1+1" in path.read_text("utf-8")


def test_discovered_groups_are_named_and_trained_on(review, run, tmp_path):
    recording, found = Performer().perform(["wave", "bend", "shrug"] * 5, side="right"), tmp_path / "found"
    write_recording(tmp_path / "a.csv", recording.track.frames())
    assert run("discover", tmp_path / "a.csv", "-o", found) == 0
    wave, bend, *_ = read_labels(found / "a.labels.csv")
    page = review(found)
    for label, name in [(wave, "no"), (bend, "bow: #1")]:
        page.get_by_role("textbox", name=label.name).fill(name)
        press(page, "Escape")
    press(page, "e", "ArrowDown", "ArrowDown", "ArrowDown", "n")
    name_it(page, "dunno")
    assert rows(page)[:3] == ["no label", "bow: #1 label", "dunno label"]
    saved(page, found)
    saved(page, found, lambda page: press(page, "Shift+S"))
    assert [label.name for label in named_recordings(found)[0].labels][:5] == [
        "no",
        "bow: #1",
        "dunno",
        "no",
        "bow: #1",
    ]


def test_each_step_shows_the_videos_own_frame_at_an_uneven_rate(browser, tmp_path):
    times = 1_800_000_000 + np.cumsum([0, 1 / 15, 1 / 30, 0.4, 1 / 15, 3, 1 / 15])
    track = replace(Performer().perform([]).track.between(0, 0.21), times=times)
    video = VideoCopy(np.zeros((721, 1281, 3), np.uint8), 1e6)
    for index, time in enumerate(times):
        video.add(time - times[0], np.full((721, 1281, 3), 30 * (index + 1), np.uint8))
    footage = Footage(tmp_path / "a.mp4", times, [track], video.finish(), {0: np.full((len(times), 13, 2), 0.5)})
    write_page(tmp_path / "page.html", footage, [], None, SpotterSettings())
    shows = """grey => {
        const [video, canvas] = [document.querySelector("video"), new OffscreenCanvas(1, 1).getContext("2d")];
        canvas.drawImage(video, 0, 0, 1, 1);
        return !video.seeking && Math.abs(canvas.getImageData(0, 0, 1, 1).data[1] - grey) < 8;
    }"""
    with browser.new_context(bypass_csp=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        for index in range(len(times)):
            page.wait_for_function(shows, arg=30 * (index + 1))
            press(page, "ArrowRight")
        press(page, "Shift+ArrowLeft", "Space")
        expect(page.locator("#frame")).to_contain_text("frame 7")


def test_a_real_video_is_played_and_its_saved_event_scores_as_right(review, run, shared, tmp_path, capsys):
    source = shutil.copy(shared / "samples/hard/clean.mp4", tmp_path)
    page = review(source)
    press(page, "ArrowDown", "r")
    assert rows(page) == ["raise_hand right"]
    expect(page.locator("video")).to_have_js_property("videoWidth", 640)
    saved(page, tmp_path)
    assert run("evaluate", source) == 0
    assert re.search(r"\(total\) +1 +0 +0 ", capsys.readouterr().out)
