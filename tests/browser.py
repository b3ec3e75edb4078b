"""Opens a page in real Chromium, and holds it to being offline and free of errors."""

import contextlib
import shutil
from pathlib import Path

from conftest import unavailable

# Chromium itself would otherwise call home.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextlib.contextmanager
def opened(path):
    """A Playwright page on the file. Leaving asserts that it asked for nothing else and logged no error."""
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        unavailable("chromium is not on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("playwright is not installed")
    address, requests, errors = Path(path).resolve().as_uri(), [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page = browser.new_page(viewport={"width": 1300, "height": 900}, offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("websocket", lambda socket: requests.append(socket.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(address)
        yield page
        page.evaluate("new Promise((done) => setTimeout(done))")  # lets the last events arrive
        browser.close()
    fetched = [url for url in requests if url != address and not url.startswith(("data:", "blob:"))]
    assert not fetched, f"the page asked for {fetched}"
    assert not errors, f"the page logged {errors}"
