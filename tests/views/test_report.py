"""The report, used as a person would: by keys, clicks and touches."""

import re
from xml.etree import ElementTree

import numpy as np
import oracles
import pytest
from browser import canvas, downloaded, find, opened, saved
from conftest import part_of

import lhgudhi as lh
from lhgudhi.views.pages.points import loops_by_scale
from lhgudhi.words import survey

BANK = lh.load_embedding("sample:bank")


def tab(page, name):
    page.get_by_role("navigation").get_by_role("button", name=name).click()
    page.locator(f'section[aria-label*="{name}"] :is(table, h2)').first.wait_for(state="attached")


def type_scale(page, epsilon):
    page.get_by_role("spinbutton", name="ε as a number").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(f"{epsilon}\n")


def listed(page, kind):
    return [part.locator("bdi").all_text_contents() for part in page.locator(f"{kind}:visible").all()]


def betti(page):
    return [
        int(number) for number in re.search(r": ([\d ]+)\.", page.inner_text(".betti:visible"))[1].split()
    ]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.fixture(scope="module")
def both():
    return lh.compare(BANK, epsilon=69, window=(62, 70), tolerance=0.5)


@pytest.fixture(scope="module")
def report(both, tmp_path_factory):
    """With the limits of a large input: few pictures, short links, and stability on a part."""
    path = tmp_path_factory.mktemp("report") / "r.html"
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"_MOST_LINKS": 2, "_NEIGHBOURS": 8, "_MOST_TESTED": 25}.items():
            patch.setattr(survey, name, value)
        lh.write_report(BANK, path, ["bank", "money"], both)
    return path


def test_a_link_at_any_scale_is_what_explain_finds(report, both):
    with opened(report) as page:
        for epsilon in 56, 61, 69:
            type_scale(page, epsilon)
            link = lh.explain(BANK, "bank", epsilon, 3)
            assert listed(page, ".component") == link.components
            assert betti(page) == link.betti.tolist()
            assert page.locator(".alive").count() == link.betti[1:].sum()
            assert len(listed(page, ".cycle")) == link.betti[2]
        assert list(map(set, listed(page, ".cycle"))) == list(map(set, link.cycles))
        colours = page.locator(".component .swatch").evaluate_all("all => all.map(i => i.style.background)")
        assert len(set(colours)) == 2
        drawn = ElementTree.fromstring(downloaded(page, page.get_by_role("button", name="Export the link")))
        assert "river" in drawn.itertext() and "The link of bank at ε = 69°" in " ".join(drawn.itertext())

        # The eighth neighbour of money is far short of the analysis's ε.
        find(page, "money")
        page.get_by_role("button", name="Of the analysis").click()
        assert betti(page) == both.fixed["money"]["betti"].tolist()
        page.get_by_role("slider", name="ε").press("End")
        assert float(page.get_by_role("spinbutton").input_value()) > 69
        page.keyboard.press("Home")
        assert not listed(page, ".component")
        page.go_back()
        page.go_back()
        for _ in "back", "reloaded":
            page.wait_for_selector(".panel h2:text-is('bank'), .panel h2 :text-is('bank')")
            assert listed(page, ".component") == link.components
            assert page.get_by_role("spinbutton").input_value() == "69"
            page.reload()


def test_every_word_has_its_numbers_and_clusters(report, both):
    frame = both.to_frame()
    with opened(report) as page:
        assert "bank" in page.inner_text(".panel h2")
        pictured = page.locator("h2:has-text('with a picture') + p bdi").all_text_contents()
        word = frame.drop(pictured)["fixed_cluster_size"].idxmax()
        find(page, word)
        assert "lhgudhi explore" in page.inner_text(".panel") and not page.locator(".entered").is_visible()
        sides = lh.SplitNeighborhoods().fit(BANK).sides(word)
        assert listed(page, ".side") == [side[:12] for side in sides]
        assert page.inner_text(".sentence:visible").startswith(
            f"{word} has {', '.join(sides[0][:3])} on one side"
        )
        assert page.inner_text("dt:text-is('neighbors') + dd") == str(frame.loc[word, "neighbors"])
        labels = frame["persistent_cluster"], frame["fixed_cluster"]
        members = [list(frame.index[label == label[word]]) for label in labels]
        assert listed(page, ".cluster") == [names[:30] for names in members]

        tab(page, "Clusters")
        page.get_by_role("combobox", name="Method").press("ArrowDown")
        page.locator("td button:visible").first.click()
        _, table = saved(page, page.get_by_role("button", name="Export members"))
        assert set(table["fixed cluster"]) == {labels[1].value_counts().idxmax()}
        assert table["word"].tolist() == list(frame.index[labels[1] == labels[1].value_counts().idxmax()])
        page.get_by_role("button", name="Show its link").click()
        assert page.locator(".panel h2:visible").inner_text() == table["word"][0]

        tab(page, "Fixed against persistent")
        text = page.inner_text("main")
        assert "after 70" in text and not re.search(r"∞|\binf\b", text)
        tab(page, "Stability")
        assert f"only the first 25 of the {len(BANK)} words" in page.inner_text("main")
        assert "the mean, over the points" in page.inner_text("main")
        _, figures = saved(page, page.get_by_role("button", name="Export CSV"))
        assert figures["mean barcode shift"].dtype == figures["clusters fixed std"].dtype == float
        find(page, "bank")
        assert page.locator(".entered").is_visible()


def test_a_traced_loop_outlasts_a_reload_and_a_negative_scale_is_refused(tmp_path):
    """The link of the origin is two squares."""
    square = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    X = np.vstack([np.zeros(3), *(np.c_[square, [height] * 4] for height in (0.9, -0.9))])
    lh.write_report(X, tmp_path / "r.html", [0], epsilon=1.5)
    with opened(tmp_path / "r.html", fragment="#view=points&point=0") as page:
        type_scale(page, 1.5)
        page.get_by_role("button", name="Loop 2").click()
        page.reload()
        assert page.get_by_role("button", name="Loop 2").get_attribute("aria-pressed") == "true"
        type_scale(page, -5)
        assert page.get_by_role("spinbutton").input_value() == "0" and "cannot be less" in page.inner_text(
            ".panel"
        )


def test_a_long_drag_stays_within_safaris_limit_on_the_history(report):
    with opened(report) as page:
        page.evaluate(
            "window.writes = 0; { const own = history.replaceState.bind(history);"
            "history.replaceState = (...a) => own(...a, writes++) }; 0"
        )
        slider = page.get_by_role("slider", name="ε")
        slider.press("Home")
        for _ in range(120):
            page.keyboard.press("ArrowRight")
        page.wait_for_function(
            "(eps) => Math.abs(location.hash.match(/eps=([^&]*)/)[1] - eps) < 1e-3",
            arg=page.get_by_role("spinbutton").input_value(),
        )
        assert page.evaluate("writes") < 100


def test_words_without_sides_have_neighbours_and_control_characters_leave_a_valid_picture(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(survey, "_MOST_LINKS", 1)
    words = lh.Embedding(["a\x01b", "c\x0bd", *BANK.words[2:12]], BANK.vectors[:12])
    lh.write_report(words, tmp_path / "r.html", words.words[:1], source="some/folder/own.txt")
    with opened(tmp_path / "r.html") as page:
        for name in "Export the link", "Export the barcode":
            text = " ".join(
                ElementTree.fromstring(downloaded(page, page.get_by_role("button", name=name))).itertext()
            )
            assert "a\\u0001b" in text and "Source: own.txt" in text
        find(page, words.words[5])
        assert listed(page, "h3:text('nearest neighbours') + p") == [
            [
                name.replace("\x01", "\\u0001").replace("\x0b", "\\u000b")
                for name in lh.explain(words, 5).neighbors[:10]
            ]
        ]


def test_the_compare_command_opens_on_the_comparison(command, tmp_path):
    command("compare", "sample:bank", "--limit", 12, "--out", tmp_path / "r.html")
    with opened(tmp_path / "r.html") as page:
        assert page.inner_text("nav [aria-current=page]") == "Fixed against persistent"


def test_degree_3_is_shown_and_the_table_agrees_with_the_barcode(tmp_path):
    """The link of the centre of an octahedron is a sphere until opposite corners join, at 2."""
    X = np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
    lh.write_report(X, tmp_path / "r.html", [0], epsilon=1.5)
    with opened(tmp_path / "r.html") as page:
        tab(page, "Points")
        type_scale(page, 1.5)
        assert betti(page) == [0, 0, 0, 1]
        page.get_by_text("The bars as a table").last.click()
        rows = page.locator("table[aria-label=bars]:visible tbody tr")
        assert rows.last.locator("td").all_text_contents()[:3] == ["3", "1.414", "2"]
        assert page.locator(".alive:visible title").text_content().startswith("1.414 to 2:")
        assert rows.count() == page.locator(".bar:visible").count()


def test_a_cloud_opens_on_its_points_and_shows_links(tmp_path):
    X = lh.make_theta_graph(600, 0.005)
    lh.write_report(X, tmp_path / "r.html")
    with opened(tmp_path / "r.html") as page:
        canvas(page, page.locator("canvas").last.get_attribute("data-name"))
        for name in "Clusters", "Fixed against persistent", "Stability", "Points":
            tab(page, name)
            assert not re.search(r"\bwords?\b", page.inner_text("body"), re.IGNORECASE)
        first = page.locator("h2:has-text('with a picture') + p button").first
        shell = lh.explain(X, int(first.inner_text()))
        first.click()
        assert page.locator(".entered:visible circle").count() == shell.graph()[0]
        assert len(listed(page, ".component")) == len(shell.components) == 3
        for name in "Export members", "Export CSV":
            _, table = saved(page, page.get_by_role("button", name=name).last)
            assert table[["x", "y"]].to_numpy() == pytest.approx(X[table["point"], :2])


def test_long_words_and_markup_stay_text_on_a_dark_phone(data, tmp_path):
    given = lh.load_embedding(part_of(data, "embedding-files/markup-words.txt"))
    more = ["$x^$", "<!--<script>", "<img src=x>", "銀行" + "long" * 80]
    words = lh.Embedding([*given.words, *more], [*given.vectors, [-1, 0.2], [-1, -1], [0.3, -1], [1, -0.5]])
    lh.write_report(words, tmp_path / "r.html", "$x^$")
    with opened(tmp_path / "r.html", phone=True, dark=True) as page:
        page.get_by_role("slider", name="ε").press("End")
        shown = {*words.words[:-1], more[-1][:59] + "…"} - {"$x^$"}
        assert set(sum(listed(page, ".component"), [])) == shown
        page.locator(".component button", has_text="銀行").tap()
        assert page.inner_text(".panel h2") == more[-1] and fits(page)
        for name in "Clusters", "Fixed against persistent", "Stability":
            tab(page, name)
            assert fits(page)
        ink = page.locator(".heading:visible").first.evaluate("text => getComputedStyle(text).fill")
        assert min(map(int, re.findall(r"\d+", ink))) > 200
        assert page.locator("b, img").count() == 0


def test_the_demo_opens_on_the_split_of_bank(command, tmp_path, monkeypatch):
    # The large sample only takes time here.
    monkeypatch.setattr("lhgudhi.cli.options.Input.load", lambda *_: BANK.take(range(12)))
    status, _, error = command("demo", "--out", tmp_path / "r.html")
    assert (status, error) == (0, "")
    with opened(tmp_path / "r.html") as page:
        page.wait_for_selector(".component")
        find(page, "bank")
        assert listed(page, ".component") == lh.explain(BANK, "bank", 69).components


def test_the_listed_loops_are_loops_until_the_next_scale():
    link = lh.explain(BANK, "bank")
    found = loops_by_scale(link)
    assert sum(len(loops) for _, loops in found) >= 4
    for (scale, loops), (end, _) in zip(found, found[1:]):
        later = link.at((scale + end) / 2)
        edges = {frozenset(link.neighbors[place] for place in edge) for edge in later.graph()[1]}
        assert len(loops) == later.betti[2]
        assert all({a, b} in edges for loop in loops for a, b in zip(loop, loop[1:] + loop[:1]))


def test_a_crowded_link_has_its_loops_at_its_own_scale_and_the_one_asked_for(monkeypatch):
    monkeypatch.setattr("lhgudhi.views.pages.points._MOST_PAIRS", 0)
    link = lh.explain(BANK, "bank", 69).at(61)
    searched = [loops for _, loops in loops_by_scale(link) if loops is not None]
    assert [list(map(set, loops)) for loops in searched] == [
        list(map(set, link.at(scale).cycles)) for scale in (61, 69)
    ]


@pytest.mark.parametrize(
    "X, note, scope",
    [
        (np.ones((1, 2)), "0 neighbours", "1 point"),
        (oracles.tree_of(oracles.random_complex(0)), "cannot be shown", "Not tested"),
    ],
)
def test_the_report_says_what_it_cannot_show(X, note, scope, tmp_path):
    lh.write_report(X, tmp_path / "r.html", 0)
    with opened(tmp_path / "r.html") as page:
        tab(page, "Points")
        assert note in page.inner_text("main")
        page.get_by_role("button", name="Stability").click()
        page.get_by_text(scope).last.wait_for()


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
