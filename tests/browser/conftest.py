"""A real Chromium, offline, on pages that are files."""

import contextlib
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-smooth-scrolling",  # or on a busy machine one key cuts the last one's scroll short
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture
def browse(chromium, tmp_path):
    """Starts the browser on a file, and quits it. Its profile lasts until the test ends."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.fail("these tests need chromium on the PATH; on Debian: apt-get install chromium")

    @contextlib.contextmanager
    def browse(file, *flags, profile="profile", width=1200, touch=False):
        faults, asked = [], []
        with chromium.launch_persistent_context(
            tmp_path / profile,
            executable_path=program,
            args=[*QUIET, *flags],
            offline=True,
            has_touch=touch,
            viewport={"width": width, "height": 800},
        ) as browser:
            browser.on("weberror", lambda failure: faults.append(failure.error))
            browser.on("console", lambda line: faults.append(line.text))
            browser.on("request", lambda sent: asked.append(sent.url))
            page = browser.pages[0]
            page.goto(file.as_uri())
            yield page
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not faults and all(url.startswith((tmp_path.as_uri(), "data:")) for url in asked)

    return browse
