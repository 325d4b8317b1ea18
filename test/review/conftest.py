import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from gesture_spotting.cli.main import main

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need Chromium on the PATH: apt-get install chromium"
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def run():
    """Runs a command, and gives its exit status."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return ending.value.code

    return run


@pytest.fixture
def review(browser, run, tmp_path):
    """Opens a source's page. The test fails if the page throws, or asks for anything outside itself."""
    faults = []
    with browser.new_context(viewport={"width": 900, "height": 700}, offline=True, reduced_motion="reduce") as context:

        def review(source, *options):
            assert run("review", source, "-o", tmp_path / "page.html", *options) == 0
            page = context.new_page()
            page.on("pageerror", faults.append)
            page.on("console", faults.append)
            page.goto((tmp_path / "page.html").as_uri())
            return page

        yield review
    assert not faults
