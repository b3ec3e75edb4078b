"""The pages of single results, and with them the controls that all pages share."""

import csv
import io

import browser
import numpy as np
import pytest
from playwright.sync_api import expect

import lhgudhi as lh

AWKWARD = ["<img src=x onerror=alert(1)>", "=1+1", "café", "🙂", "x" * 300, "emulate", "</script>"]


@pytest.fixture(scope="module")
def words():
    sample = lh.load_embedding("sample:words", limit=400)
    return lh.Embedding([*sample.words[: -len(AWKWARD)], *AWKWARD], sample.vectors)


def written(result, folder):
    lh.write_html(result, folder / "page.html")
    return folder / "page.html"


def rows_of(page):
    text = browser.downloaded(page, page.get_by_role("button", name="Export CSV").last).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))[1:]


def test_split_words_can_be_found_picked_boxed_and_exported(words, tmp_path):
    model = lh.SplitNeighborhoods().fit(words)
    with browser.opened(written(model, tmp_path)) as page:
        chosen = page.locator("aside h2")
        for word in AWKWARD[:4] + AWKWARD[-1:]:
            browser.find(page, word)
            expect(chosen).to_have_text(word)
        browser.find(page, "CAFE")
        expect(page.locator("aside .words").first).to_contain_text(model.sides("café")[0][0])
        browser.find(page, "emu")
        expect(page.locator(".absent")).to_contain_text("is not here")
        expect(chosen).to_have_text("café")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(chosen).to_have_text("emulate")
        page.go_back()
        page.reload()
        expect(chosen).to_have_text("café")

        plot = browser.canvas(page, "split")
        for mark, middle in list(browser.labels(plot).items())[2:3]:
            page.mouse.click(*middle)
            expect(chosen).to_have_text(words.words[mark])
        assert browser.downloaded(page, page.get_by_role("button", name="Save picture")).startswith(
            b"\x89PNG"
        )
        page.get_by_role("button", name="Select all in view").click()
        exported = {row[0] for row in rows_of(page)}
        assert len(exported) == 400 and {"'=1+1", AWKWARD[0], "🙂"} < exported


def test_a_changed_word_shows_its_sides_on_a_phone(words, tmp_path):
    vectors = words.vectors.copy()
    vectors[words.index("money")] += 2 * vectors[words.index("water")]
    found = lh.compare_embeddings(words, lh.Embedding(words.words, vectors), 20)
    with browser.opened(written(found, tmp_path), phone=True, dark=True) as page:
        browser.find(page, "money")
        shown = page.locator("aside .words")
        expect(shown.last.locator("button")).to_have_text(found.sides("money")["kept"][:8])
        browser.find(page, "x" * 300)
        assert page.evaluate("document.documentElement.scrollWidth <= 390")
        x, y = browser.on_page(browser.canvas(page, "change"), 180, 150)
        browser.touches(
            page, [(x - 20, y), (x + 20, y)], [(x - 40, y), (x + 40, y)], [(x - 80, y), (x + 80, y)]
        )
        page.wait_for_function("() => location.hash.match(/camera=[^_]*_[^_]*_([^_]*)/)?.[1] > 3")


def test_the_uses_of_a_sense_are_listed(tmp_path):
    vectors = np.repeat(np.eye(9)[:2], [30, 12], axis=0) + np.random.default_rng(0).normal(0, 0.03, (42, 9))
    model = lh.ContextualSenses().fit(vectors, groups=["old", "new"] * 21).rename(1, "<b>rare")
    with browser.opened(written(model, tmp_path)) as page:
        page.locator("aside").get_by_role("button", name="<b>rare").click()
        assert [int(row[0]) for row in rows_of(page)] == list(range(30, 42))
        page.mouse.click(*browser.place(browser.canvas(page, "uses"), 3))
        expect(page.locator("aside h2").first).to_have_text("Use 3: 0")


def test_a_sample_of_uses_is_called_one_and_its_word_is_marked(language_model, tmp_path):
    found = lh.senses_in_text("sample:sentences", "mouse", max_uses=14, model=language_model)
    with browser.opened(written(found, tmp_path)) as page:
        expect(page.get_by_role("heading", name="A sample of 14 of 16 uses")).to_be_visible()
        marks = page.locator("td mark").all_inner_texts()
        assert len(marks) == 14 and {mark.lower() for mark in marks} <= {"mouse", "mice"}


def test_a_cloud_turns_and_a_click_tells_a_point(tmp_path):
    model = lh.PersistentLocalClustering().fit(lh.make_crossing_planes(2500))
    with browser.opened(written(model, tmp_path)) as page:
        plot = browser.canvas(page, "Persistent cloud")
        expect(page.locator(".legend")).to_contain_text("singular curve")
        before = browser.place(plot, 0)
        browser.drag(page, browser.on_page(plot, 100, 100), browser.on_page(plot, 200, 130))
        page.wait_for_url("**turn=*")
        assert browser.place(plot, 0) != before
        page.get_by_label("Colour").select_option("dimension")
        expect(page.locator(".legend")).to_have_text("1: curve2: surface")
        plot.press("Enter")
        row = int(page.get_by_role("combobox", name="Find a point").input_value())
        expect(page.locator("aside")).to_contain_text(
            f"stratum {model.labels_[row]}, kind {model.kinds_[row]}"
        )
        assert len(rows_of(page)) == (model.labels_ == model.labels_[row]).sum()


def test_a_result_without_a_page_is_refused(tmp_path):
    with pytest.raises(TypeError, match="write_report"):
        written(lh.sweep([[0], [1]], [1]), tmp_path)
