"""Opens a page in real Chromium, and holds it to being offline and free of errors."""

import contextlib
import functools
import shutil
from pathlib import Path

import pandas as pd
from conftest import END_OF_MODULE, unavailable

# Chromium itself would otherwise call home.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@functools.cache
def chromium():
    """One browser serves a module's tests, each in a context of its own."""
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        unavailable("chromium is not on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("playwright is not installed")
    END_OF_MODULE.callback(chromium.cache_clear)
    playwright = END_OF_MODULE.enter_context(sync_playwright())
    return END_OF_MODULE.enter_context(playwright.chromium.launch(executable_path=program, args=QUIET))


@contextlib.contextmanager
def opened(path, phone=False, dark=False, fragment=""):
    """A Playwright page on a file or a local address. Leaving asserts that it asked for nothing else and logged no error."""
    served = str(path).startswith("http://")
    address, requests, errors = path if served else Path(path).resolve().as_uri(), [], []
    with chromium().new_page(
        viewport={"width": 390, "height": 800} if phone else {"width": 1300, "height": 900},
        is_mobile=phone,
        has_touch=phone,
        color_scheme="dark" if dark else "light",
        offline=not served,
    ) as page:
        page.set_default_timeout(20_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("websocket", lambda socket: requests.append(socket.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(address + fragment)
        yield page
        page.evaluate("new Promise((done) => setTimeout(done))")  # lets the last events arrive
    fetched = [url for url in requests if not url.startswith((address, "data:", "blob:"))]
    assert not fetched, f"the page asked for {fetched}"
    assert not errors, f"the page logged {errors}"


def canvas(page, name):
    """A scatter's canvas, scrolled into view, once it is drawn."""
    found = page.locator(f'canvas[data-name="{name}"]:visible')
    found.scroll_into_view_if_needed()
    page.wait_for_function(
        "(c) => c.width !== 300 && c.drawn.place(0).some(Boolean)", arg=found.element_handle()
    )
    return found


def on_page(drawn, x, y):
    box = drawn.bounding_box()
    return box["x"] + x, box["y"] + y


def place(drawn, mark):
    """Where a mark is on the page."""
    return on_page(drawn, *drawn.evaluate("(c, mark) => c.drawn.place(mark)", mark))


def labels(drawn):
    """The marks that have labels, each with its label's middle on the page."""
    boxes = drawn.evaluate("(c) => c.drawn.labels()")
    return {b["mark"]: on_page(drawn, b["left"] + b["width"] / 2, b["top"] + b["height"] / 2) for b in boxes}


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def touches(page, *frames):
    """Real touches, which move through these lists of (x, y)."""
    session = page.context.new_cdp_session(page)
    for step, fingers in enumerate([*frames, []]):
        kind = "touchEnd" if not fingers else "touchMove" if step else "touchStart"
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def find(page, text, box="Find a"):
    """Type into a search box and press Enter."""
    page.get_by_role("combobox", name=box).first.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def tap(page, x, y):
    """A real tap. Returns the tag of the element that its click reached."""
    page.evaluate(
        "addEventListener('click', (e) => (window.clicked = e.target.localName), {capture: true, once: true})"
    )
    page.evaluate("window.clicked = null")
    page.touchscreen.tap(x, y)
    return page.wait_for_function("() => window.clicked").json_value()


def saved(page, button):
    """The name of the file that this button saves, and its table."""
    with page.expect_download() as saving:
        button.click()
    return saving.value.suggested_filename, pd.read_csv(saving.value.path())


def downloaded(page, button):
    """The bytes of the file that a click on this button saves."""
    with page.expect_download() as saving:
        button.click()
    return Path(saving.value.path()).read_bytes()
