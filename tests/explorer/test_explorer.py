"""The served page, on a loopback server of the test's own."""

import gzip
import http.client
import json
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import browser
import pytest

import lhgudhi as lh
from lhgudhi._runtime.blocks import Work
from lhgudhi.explorer import analyses

BANK = lh.load_embedding("sample:bank")


@pytest.fixture(scope="module")
def explorer():
    with lh.explore(BANK, browser=False) as running:
        yield running


def ask(url, path="", method="GET", **headers):
    """The status, the body and the headers. A path that begins with a slash replaces the token."""
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=120)
    connection.request(method, path if path.startswith("/") else address.path + path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read(), response.headers


def unpacked(body):
    block = gzip.decompress(body)
    return json.loads(block[8 : 8 + int.from_bytes(block[:8], "little")])


def test_the_page_needs_its_token(explorer):
    status, page, headers = ask(explorer.url)
    assert status == 200 and page.startswith(b"<!doctype html>")
    assert headers["Referrer-Policy"] == "no-referrer" and "Access-Control-Allow-Origin" not in headers
    token = urlsplit(explorer.url).path.strip("/")
    for path in "/", "/api/point/0", f"/{token[:-1]}/", f"/{token}x/api/point/0", "/%C3%A9/":
        status, body, _ = ask(explorer.url, path)
        assert status == 403 and token.encode() not in body
    assert ask(explorer.url, f"/{token}")[2]["Location"] == explorer.url


def test_only_its_own_host_is_answered(explorer):
    address = urlsplit(explorer.url)
    assert address.hostname == "127.0.0.1"
    assert ask(explorer.url, Host=f"localhost:{address.port}")[0] == 200
    for host in f"other.invalid:{address.port}", f"localhost.invalid:{address.port}", "localhost", "":
        assert ask(explorer.url, Host=host)[0] == 403


def test_nothing_but_tabs_and_rows_can_be_asked_for(explorer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.txt").write_text("private")
    rows = [f"api/point/{row}" for row in (len(BANK), -1, "bank", "9" * 30, "9" * 5000)]
    for path in "own.txt", "../own.txt", "api/view/own.txt", "api/view/..%2Fown.txt", *rows:
        status, body, headers = ask(explorer.url, path)
        assert status in (404, 422) and b"private" not in body and headers.get_content_type() == "text/plain"
    assert ask(explorer.url, "api/point/0", "POST")[0] == 405


def test_the_sides_of_one_word_are_those_of_a_whole_fit():
    words = lh.load_embedding("sample:words", limit=400)
    own, whole = (
        analyses.Analyses(words),
        lh.SplitNeighborhoods().fit(words),
    )
    for row in 0, 150, 399:
        assert tuple(own.sides(row)) == whole.sides(row)


def test_a_slow_tab_is_computed_once_and_holds_up_no_point(monkeypatch):
    begun, free, calls = threading.Event(), threading.Event(), []

    def slow(self):
        calls.append(begun.set())
        assert free.wait(60)
        return lh.SplitNeighborhoods().fit(BANK)

    monkeypatch.setattr(analyses.Analyses, "_split", slow)
    with lh.explore(BANK, browser=False) as explorer, ThreadPoolExecutor(2) as pool:
        tabs = [pool.submit(ask, explorer.url, "api/view/split") for _ in range(2)]
        assert begun.wait(60) and ask(explorer.url, "api/point/3")[0] == 200
        assert not any(tab.done() for tab in tabs)
        free.set()
        assert [unpacked(tab.result()[1])["scores"]["length"] for tab in tabs] == [len(BANK)] * 2
    assert len(calls) == 1


def test_a_size_limit_refuses_a_tab_in_plain_words():
    with lh.explore(BANK, browser=False, epsilon=80, max_edges=100) as explorer:
        status, body, _ = ask(explorer.url, "api/view/clusters")
        assert status == 422 and b"max_edges=100" in body
        assert ask(explorer.url, "api/point/1")[0] == 200


def test_a_taken_port_is_named_and_a_stopped_one_is_free(explorer):
    taken = urlsplit(explorer.url).port
    with pytest.raises(OSError, match=f"cannot listen on port {taken}"):
        lh.explore(BANK, port=taken, browser=False)
    with lh.explore(BANK, browser=False) as first:
        assert f'<iframe src="{first.url}"' in first._repr_html_()
    first.stop()
    with lh.explore(BANK, port=urlsplit(first.url).port, browser=False) as second:
        assert ask(second.url)[0] == 200 and ask(first.url)[0] == 403


def test_the_browser_gets_the_address_through_a_private_file(monkeypatch):
    opened = []
    done = threading.Event()
    monkeypatch.setattr("webbrowser.open", lambda url: (opened.append(url), done.set()))
    with lh.explore(BANK, browser=True) as explorer:
        assert done.wait(60) and opened[0].startswith("file:")
        page = Path(url2pathname(urlsplit(opened[0]).path))
        assert f"0; url={explorer.url}" in page.read_text("utf-8")
        assert sys.platform == "win32" or page.parent.stat().st_mode & 0o077 == 0
    assert not page.parent.exists()


SCRIPT = "import lhgudhi as lh; lh.explore(lh.load_embedding('sample:bank'), browser=False)"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize(
    "arguments",
    [["-c", SCRIPT], ["-m", "lhgudhi", "explore", "sample:bank", "--no-browser"]],
    ids=["script", "command"],
)
def test_it_serves_until_ctrl_c(arguments):
    run = subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    try:
        url = next(word for line in run.stdout for word in line.split() if word.startswith("http://"))
        for path in "api/point/0", "api/view/clusters":
            assert ask(url, path)[0] == 200
        run.send_signal(signal.SIGINT)
        run.communicate(timeout=60)
    finally:
        run.kill()


def test_a_typed_word_opens_and_a_tab_is_computed(explorer):
    with browser.opened(explorer.url) as page:
        browser.find(page, "river")
        page.get_by_role("heading", name="river").wait_for()
        nearest = lh.explain(BANK, "river").neighbors[0]
        page.get_by_role("button", name=nearest, exact=True).first.click()
        page.get_by_role("heading", name=nearest).wait_for()
        page.go_back()
        page.get_by_role("heading", name="river").wait_for()
        page.get_by_role("button", name="Split neighbourhoods").click()
        browser.canvas(page, "split")
        page.get_by_role("button", name="Clusters", exact=True).click()
        page.get_by_role("button", name="Show its link").click()
        assert page.locator("nav [aria-current=page]").inner_text() == "Words"
        page.get_by_role("heading", name="Barcode").wait_for()


def test_a_tab_shows_its_progress_can_be_cancelled_and_fills_in(monkeypatch):
    allowed, run = threading.Semaphore(3), []

    def block(_, number):
        assert allowed.acquire(timeout=60)
        run.append(number)

    def slow(self):
        list(Work(n_jobs=1).map("Counting sheep", block, None, range(10), 10))
        return lh.SplitNeighborhoods().fit(BANK)

    monkeypatch.setattr(analyses.Analyses, "_split", slow)
    with (
        lh.explore(BANK, browser=False) as explorer,
        browser.opened(explorer.url, fragment="#view=split") as page,
    ):
        page.get_by_text("Counting sheep").wait_for()
        page.get_by_text(re.compile(r"3 of 10, about \d+ s left")).wait_for()
        page.get_by_role("button", name="Cancel").click()
        page.get_by_text("cancelled").wait_for()
        allowed.release(30)
        page.wait_for_timeout(300)
        assert run == [0, 1, 2, 3]
        page.get_by_role("button", name="Start again").click()
        browser.canvas(page, "split")
        assert run[4:] == list(range(10))


def test_the_open_word_gets_its_senses_when_they_are_ready(monkeypatch):
    free, fit = threading.Event(), lh.WordSenses.fit
    monkeypatch.setattr(lh.WordSenses, "fit", lambda self, X: free.wait(60) and fit(self, X))
    with lh.explore(BANK, "bank", browser=False) as explorer, browser.opened(explorer.url) as page:
        page.get_by_text("Preparing the senses").wait_for()
        assert "river" in page.inner_text(".sentence")
        free.set()
        page.get_by_role("heading", name="Its senses").wait_for()
        assert page.locator(".waiting").count() == 0
