import numpy as np
import oracles
import pytest
from browser import opened

import lhgudhi as lh


def slide(page, epsilon):
    move = "(slider, value) => { slider.value = value; slider.dispatchEvent(new Event('input')); }"
    page.locator("#epsilon").evaluate(move, epsilon)


def test_the_slider_and_the_picker_show_what_explain_finds(command, tmp_path):
    status, _, error = command("analyze", "sample:bank", "--word", "bank", "--out", tmp_path / "r.html")
    assert (status, error) == (0, "")
    words = lh.load_embedding("sample:bank")
    with opened(tmp_path / "r.html") as page:
        assert page.locator("#word option:checked").text_content() == "bank"
        for word in "bank", "river":
            page.select_option("#word", label=word)
            for epsilon in 56, 63, 69, 74:
                slide(page, epsilon)
                link = lh.explain(words, word, epsilon)
                assert sorted(page.locator("#link text").all_text_contents()) == sorted(
                    sum(link.components, [])
                )
                assert f"numbers: {' '.join(map(str, link.betti))}." in page.inner_text("#betti")
                assert page.locator("#barcode .alive").count() == link.betti[1:].sum()
        page.locator("#epsilon").press("Home")
        assert page.locator("#link text").count() == 0
        page.locator("#epsilon").press("End")
        assert page.locator("#link text").count() == 39
        widths = page.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")
        assert len(widths) == 8 and all(widths)


@pytest.mark.filterwarnings("error:Glyph")
def test_markup_stays_text(data, tmp_path):
    given = lh.load_embedding(data / "embedding-files/markup-words.txt")
    more = ["$x^$", "<!--<script>", "<img src=x>", "銀行"]
    words = lh.Embedding([*given.words, *more], [*given.vectors, [-1, 0.2], [-1, -1], [0.3, -1], [1, -0.5]])
    lh.write_report(words, tmp_path / "r.html", "$x^$")
    with opened(tmp_path / "r.html") as page:
        page.locator("#epsilon").press("End")
        assert sorted(page.locator("#word option").all_text_contents()) == sorted(words.words)
        assert set(page.locator("#link text").all_text_contents()) == set(words.words) - {"$x^$"}
        assert page.locator("b, img[src=x]").count() == 0


@pytest.mark.parametrize(
    "X, notes",
    [
        (np.ones((1, 2)), ["Neighbours: 0"]),
        (oracles.tree_of(oracles.random_complex(0)), ["Left out: 8", "Not tested"]),
    ],
)
def test_the_report_says_what_it_cannot_show(X, notes, tmp_path):
    lh.write_report(X, tmp_path / "r.html")
    with opened(tmp_path / "r.html") as page:
        assert all(note in page.inner_text("main") for note in notes)


def test_a_comparison_of_other_points_is_refused(tmp_path):
    with pytest.raises(ValueError, match="other points"):
        lh.write_report(oracles.cloud(0), tmp_path / "r.html", comparison=lh.compare(oracles.cloud(0, 9)))


@pytest.mark.parametrize(
    "content, cause",
    [("<script>oops()</script>", "logged"), ("<img src='other.svg'>", "asked for")],
)
def test_the_browser_check_notices_faults(content, cause, tmp_path):
    (tmp_path / "page.html").write_text(content)
    with pytest.raises(AssertionError, match=cause), opened(tmp_path / "page.html"):
        pass
