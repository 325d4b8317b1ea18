"""Draws the pictures in these pages, from the synthetic performer: python docs/pictures.py"""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from gesture_spotting import Body, Frame, Model, Spotter, SpotterSettings
from gesture_spotting.body import BONES, HIPS, INDEX, SHOULDERS
from gesture_spotting.drawing.figures import save_strips
from gesture_spotting.drawing.overlay import draw
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.pose import PoseSettings
from gesture_spotting.review.footage import read_footage
from gesture_spotting.review.page import write_page
from gesture_spotting.synthesis import Performer, perform_together

HERE = Path(__file__).parent
WIDTH, HEIGHT, FOCAL_LENGTH = 1280, 480, 560
GREY = (85, 85, 85)


def filmed(body: Body) -> Body:
    pixels = np.array([WIDTH, HEIGHT]) / 2 - FOCAL_LENGTH * body.joints[:, 1:] / body.joints[:, :1]
    return replace(body, pixels=pixels)


def paint(image: np.ndarray, body: Body) -> None:
    """A grey figure, where a camera would show the person."""
    points, metre = np.nan_to_num(body.pixels).astype(int).tolist(), FOCAL_LENGTH / body.joints[0, 0]
    cv2.circle(image, points[INDEX["head"]], int(0.11 * metre), GREY, cv2.FILLED, cv2.LINE_AA)
    cv2.fillConvexPoly(image, np.array(points)[SHOULDERS + HIPS[::-1]], GREY)
    for first, second in BONES:
        cv2.line(image, points[first], points[second], GREY, int(0.1 * metre), cv2.LINE_AA)


def spotting() -> None:
    """The overlay, at the first moment when the spotter has reported three of four people's gestures."""
    spotter = Spotter(Model.default())
    for frame in perform_together([["wave"], ["drink"], ["stop"], ["point_left"]], seed=1, spacing=1.4)[0]:
        spotter.update(frame)
        captions = {activity.person: activity.label for activity in spotter.activities() if activity.reported}
        if len(captions) == 3:
            blank = np.full((HEIGHT, WIDTH, 3), 40, np.uint8)
            bodies = tuple(map(filmed, frame.bodies))
            for body in bodies:
                paint(blank, body)
            picture = draw(blank, Frame(frame.time, bodies), captions)
            cv2.putText(picture, "synthetic performers", (12, HEIGHT - 14), 0, 0.6, (170, 170, 170), 1, cv2.LINE_AA)
            cv2.imwrite(str(HERE / "spotting.png"), picture)
            return
    raise SystemExit("the three gestures were never held at once")


def gestures() -> None:
    shown = {name: Performer(1, heading=0, noise=0).perform([name], side="right") for name in Model.default().gestures}
    strips = {f"{name} (synthetic)": r.track.between(r.labels[0].start, r.labels[0].end) for name, r in shown.items()}
    save_strips(HERE / "gestures.png", strips)


def review() -> None:
    """The review page, part of the way through checking a recording. This needs Chromium on the PATH."""
    scripts = [["wave", "stop", "drink", "point_left", "come", "raise_hand", "bend"], ["drink", "point_right"]]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        source, html = Path(folder) / "synthetic.csv.gz", Path(folder) / "page.html"
        write_recording(source, perform_together(scripts, seed=1, spacing=1.4)[0])
        footage, settings = read_footage(source, (), PoseSettings()), SpotterSettings(disabled=frozenset({"come"}))
        write_page(html, footage, [], Model.default(), settings)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1360, "height": 800})
        page.goto(html.as_uri())
        for key in ["ArrowDown", "r", "r", "w"]:
            page.keyboard.press(key)
        page.get_by_role("option", name="point_left").click()
        page.locator("#play-state[href='#play-icon']").wait_for(state="attached")
        page.keyboard.press("Shift+ArrowLeft")
        page.locator("#list").blur()
        page.screenshot(path=HERE / "review.png")


if __name__ == "__main__":
    review()
    spotting()
    gestures()
