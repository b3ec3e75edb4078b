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
        expect(shown.last.locator("button.word")).to_have_text(found.sides("money")["kept"][:12])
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


def test_a_tap_on_a_use_shows_its_sentence_and_sentences_fit_a_phone(language_model, command, tmp_path):
    command(
        "senses",
        "mouse",
        "--corpus",
        "sample:sentences",
        "--model",
        language_model,
        "--out",
        tmp_path / "s.html",
    )
    with browser.opened(tmp_path / "s.html", phone=True) as page:
        assert browser.tap(page, *browser.place(browser.canvas(page, "uses"), 3)) == "canvas"
        expect(page.locator("aside mark").first).to_be_in_viewport()
        page.get_by_role("button", name="Close the answer").tap()
        assert (
            max(cell.bounding_box()["x"] + cell.bounding_box()["width"] for cell in page.locator("td").all())
            <= 390
        )
        name, _ = browser.saved(page, page.get_by_role("button", name="Export CSV"))
        assert name == "sample_sentences - uses of mouse.csv"


def test_a_diff_names_its_sources_opens_on_the_word_and_exports_whole_sides(words, command, tmp_path):
    moved = words.vectors.copy()
    moved[words.index("money")] = moved[words.index("water")] + 0.1
    lh.save(words, tmp_path / "old.lhg")
    lh.save(lh.Embedding(words.words, moved), tmp_path / "new.lhg")
    command(
        "diff", tmp_path / "old.lhg", tmp_path / "new.lhg", "--word", "money", "--out", tmp_path / "d.html"
    )
    sides = lh.compare_embeddings(words, lh.Embedding(words.words, moved)).sides("money")
    with browser.opened(tmp_path / "d.html") as page:
        expect(page.locator("h1")).to_have_text("Two embeddings · old.lhg, new.lhg")
        expect(page.locator("aside h3").first).to_have_text(
            f"{len(sides['lost'])} lost: beside it only in old.lhg"
        )
        expect(page.locator("aside")).to_contain_text("the weight of the side")
        name, table = browser.saved(page, page.get_by_role("button", name="Export CSV"))
        assert name == "old - new - change.csv" and len(sides["lost"]) > 8
        assert table.set_index("word").loc["money", "lost"].split(", ") == sides["lost"]
        assert list(table)[-3:] == ["lost", "gained", "kept"]


def test_equal_embeddings_have_no_ranking(words, tmp_path):
    with browser.opened(
        written(lh.compare_embeddings(words, words), tmp_path), fragment="#point=money"
    ) as page:
        expect(page.get_by_text("No word changed, so")).to_be_visible()
        assert "Rank" not in page.inner_text("aside")


def test_long_lists_of_many_words_say_that_they_are_cut(words, tmp_path, monkeypatch):
    monkeypatch.setattr("lhgudhi.views.pages.document._MOST_LISTED", 0)
    model = lh.SplitNeighborhoods().fit(words)
    side = model.sides("money")[1]
    with browser.opened(written(model, tmp_path), fragment="#point=money") as page:
        expect(page.locator("aside")).to_contain_text(f"The first 8 of {len(side)}.")
        cell = next(row[5] for row in rows_of(page) if row[0] == "money")
        assert cell == ", ".join([*side[:8], f"… ({len(side) - 8} more)"])


def test_the_sort_the_theme_the_focus_and_the_search_box_keep_their_sense(words, tmp_path):
    with browser.opened(written(lh.SplitNeighborhoods().fit(words), tmp_path)) as page:
        page.get_by_role("button", name="Dark").click()
        page.get_by_role("button", name="horizon").click()
        first = page.locator("td button").first
        name, place = first.inner_text(), first.bounding_box()
        first.click()
        expect(page.locator("aside h2")).to_be_in_viewport()
        assert (first.inner_text(), first.bounding_box()) == (name, place)
        page.reload()
        expect(first).to_have_text(name)
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")

        page.locator("aside button.word").first.press("Enter")
        expect(page.locator("aside h2")).to_be_focused()
        followed = page.inner_text("aside h2")
        browser.find(page, "zzz")
        expect(page.locator(".absent")).to_contain_text(f"still shows “{followed}”")
        page.keyboard.press("Tab")
        expect(page.get_by_role("combobox")).to_have_value(followed)

        page.get_by_role("button", name="Select a box").click()
        page.keyboard.press("Escape")
        expect(page.get_by_role("button", name="Select a box")).to_have_attribute("aria-pressed", "false")
        expect(page.locator(".cross")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator("aside h2")).to_have_count(0)


def test_words_of_either_direction_keep_their_own(words, tmp_path):
    names = [f"{mark}{word}" for mark, word in zip(["שלום", "#", "\u202e"] * 20, words.words)]
    with browser.opened(
        written(lh.SplitNeighborhoods().fit(lh.Embedding(names, words.vectors[:60])), tmp_path)
    ) as page:
        browser.find(page, names[2])
        assert "\u202e" not in page.inner_text("main") and "\\u202e" in page.inner_text("aside h2")
        for cell in page.locator("td.list").all()[:10]:
            places = cell.locator("bdi").evaluate_all(
                "all => all.map((e) => e.getClientRects()[0]).map((r) => [r.y, r.x])"
            )
            assert len(places) > 1 and places == sorted(places, key=lambda at: (round(at[0] / 10), at[1]))


def test_a_result_without_a_page_is_refused(tmp_path):
    with pytest.raises(TypeError, match="write_report"):
        written(lh.sweep([[0], [1]], [1]), tmp_path)
