"""The main uses of each kind of page, in real Firefox. Playwright drives only its own build of it, so Selenium does."""

import shutil

import numpy as np
import pandas as pd
import pytest
from conftest import unavailable
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import lhgudhi as lh

BANK = lh.load_embedding("sample:bank")


class Firefox:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def until(self, found):
        return WebDriverWait(self.driver, 30, 0.05, [Exception]).until(lambda _: found())

    def shown(self, selector, text=""):
        """The first visible element that holds this text, once there is one."""
        return self.until(
            lambda: next(
                e
                for e in self.driver.find_elements("css selector", selector)
                if e.is_displayed() and text in e.text
            )
        )

    def type(self, label, text):
        self.shown(f"input[aria-label^='{label}']").click()
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).send_keys(
            text, Keys.ENTER
        ).perform()

    def save(self, text, name):
        self.shown("button:not(aside *)", text).click()
        self.until(lambda: (self.folder / name).stat().st_size and not list(self.folder.glob("*.part")))
        return self.folder / name

    def click_mark(self, mark):
        canvas = self.shown("canvas")
        x, y = self.until(
            lambda: (
                (at := self.driver.execute_script(f"return arguments[0].drawn.place({mark})", canvas))[0]
                and at
            )
        )
        size = canvas.size
        ActionChains(self.driver).move_to_element_with_offset(
            canvas, x - size["width"] / 2, y - size["height"] / 2
        ).click().perform()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        unavailable("firefox or geckodriver is not on PATH")
    options, folder = webdriver.FirefoxOptions(), tmp_path_factory.mktemp("downloads")
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(folder))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        started.set_window_size(1300, 1000)
        yield Firefox(started, folder)


@pytest.fixture
def firefox(running):
    errors = []
    handler = running.driver.script.add_javascript_error_handler(errors.append)
    yield running
    running.driver.get("about:blank")
    running.driver.script.remove_javascript_error_handler(handler)
    assert not errors


def test_a_cloud(firefox, tmp_path):
    points = lh.make_crossing_planes(4000)
    model = lh.PersistentLocalClustering().fit(points)
    lh.write_html(model, tmp_path / "cloud.html")
    firefox.driver.get((tmp_path / "cloud.html").as_uri())
    firefox.shown("button[aria-label='Only surface 0']").click()
    firefox.click_mark(np.flatnonzero(model.labels_ == 0)[0])
    assert "Surface 0" in firefox.shown(".why").text
    ActionChains(firefox.driver).drag_and_drop_by_offset(firefox.shown("canvas"), 80, 20).perform()
    firefox.until(lambda: "turn=" in firefox.driver.current_url)
    table = pd.read_csv(firefox.save("Export CSV", "Persistent points of surface 0.csv"))
    assert table[["x", "y", "z"]].to_numpy() == pytest.approx(points[model.labels_ == 0])
    assert firefox.save("Save picture", "cloud.png").read_bytes().startswith(b"\x89PNG")


def test_a_map(firefox, tmp_path):
    model = lh.WordMapper().fit(BANK)
    lh.write_html(model, tmp_path / "map.html")
    firefox.driver.get((tmp_path / "map.html").as_uri())
    firefox.click_mark(0)
    firefox.shown("aside h2", "Node")
    firefox.type("From", "loan")
    firefox.type("To", "river")
    firefox.driver.refresh()
    assert firefox.shown("[aria-label=Path]").text.split() == model.path_words("loan", "river")


def test_a_report(firefox, tmp_path):
    lh.write_report(BANK, tmp_path / "report.html", "bank")
    firefox.driver.get((tmp_path / "report.html").as_uri())
    firefox.type("ε as", "69")
    firefox.shown(".betti", "2 components")
    assert "The link of bank at ε = 69°" in firefox.save("Export SVG", "link of bank.svg").read_text("utf-8")
    firefox.shown(".component button", "river").click()
    firefox.shown(".panel h2", "river")
    firefox.driver.back()
    firefox.shown(".panel h2", "bank")
    for tab in "Clusters", "Split", "Fixed against", "Stability":
        firefox.shown("nav button", tab).click()
        firefox.shown(f"section[aria-label^='{tab}'] td")


def test_the_explorer(firefox):
    with lh.explore(BANK, browser=False) as explorer:
        firefox.driver.get(explorer.url)
        firefox.type("Find a", "river")
        firefox.shown(".sentence", "river has")
        firefox.shown("h3", "Its senses")
        firefox.shown("nav button", "Split").click()
        firefox.shown("aside", "Rank")
