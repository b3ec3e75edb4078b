"""The map in real Chromium, by real keys, clicks and touches. `opened` fails on any request or console error."""

import csv
import io

import numpy as np
import pytest
from browser import canvas, downloaded, drag, find, labels, on_page, opened, place, saved, tap, touches

import lhgudhi as lh
from lhgudhi.views.pages.document import names_of, write_page
from lhgudhi.views.pages.document import page as page_of
from lhgudhi.views.pages.word_map import map_view

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = ["</script>", "<b>a&b", "=1+1", "<img src=x onerror=alert(1)>"]
ODD = [*MARKUP, "crème", "🧀", "long" * 60, "emulate"]


@pytest.fixture(scope="module")
def model():
    words = lh.load_embedding("sample:words", limit=1000)
    return lh.WordMapper().fit(lh.Embedding(words.words[: -len(ODD)] + ODD, words.vectors))


@pytest.fixture(scope="module")
def path(model, tmp_path_factory):
    model.to_html(path := tmp_path_factory.mktemp("map") / "map.html")
    return path


def title(page):
    return expect(page.locator("aside h2"))


def listed(page, group):
    return page.get_by_role("group", name=group, exact=True).locator("button.word").all_inner_texts()


def exported(page):
    text = downloaded(page, page.get_by_role("button", name="Export CSV")).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))[1:]


def settled(page, act):
    """Does something that moves the camera, and waits for the address to follow."""
    before = page.url
    act()
    page.wait_for_function("(before) => location.href !== before", arg=before)


def gap(drawn):
    return np.subtract(place(drawn, 0), place(drawn, 1))


class TestDesktop:
    @pytest.fixture(scope="class")
    @classmethod
    def browser_page(cls, path):
        with opened(path) as page:
            yield page

    @pytest.fixture
    def page(self, browser_page, path):
        browser_page.goto(path.as_uri() + "#")
        canvas(browser_page, "map")
        return browser_page

    def test_a_typed_word_shows_its_nodes_sides_and_barcode(self, page, model):
        find(page, "Money")
        title(page).to_have_text("money")
        for node in model.nodes_of("money"):
            assert listed(page, f"Node {node}") == model.node_words(node)[:60]
        for number, side in enumerate(lh.SplitNeighborhoods().fit(model.embedding_).sides("money"), 1):
            assert listed(page, f"Side {number}") == side[:8]
            expect(page.get_by_role("group", name=f"Side {number}")).to_contain_text(
                f"first 8 of {len(side)}"
            )
        bars = lh.PersistentLocalHomology(n_neighbors=40).fit(model.embedding_).barcodes_["money"]
        expect(page.locator("aside .bar")).to_have_count(min(len(bars[1]), 12) + min(len(bars[2]), 12))
        page.get_by_text("The bars as a table").click()
        name, table = saved(page, page.get_by_role("button", name="Export CSV"))
        assert name == "bars of money.csv" and table.notna().all(axis=None)
        assert sorted(table["birth"]) == pytest.approx(sorted([*bars[1][:, 0], *bars[2][:, 0]]), abs=0.006)

    def test_an_absent_word_chooses_no_other(self, page):
        for box in "Find a", "From":
            find(page, "emu", box)
            expect(page.get_by_text("“emu” is not here")).to_be_visible()
            assert "emulate" not in page.url
            title(page).to_have_count(0)

    def test_a_typed_path_is_the_one_that_python_finds(self, page, model):
        find(page, "money", "From")
        find(page, "music", "To")
        assert listed(page, "Path") == model.path_words("money", "music")
        assert [line[0] for line in exported(page)] == model.path_words("money", "music")

    def test_the_map_and_the_panel_name_a_path_alike(self, page, model):
        for start, end in np.random.default_rng(0).choice(model.words_[:900], (8, 2)):
            find(page, start, "From")
            find(page, end, "To")
            drawn = canvas(page, "map").evaluate("(c) => c.drawn.labels().map((box) => box.text)")
            assert drawn == listed(page, "Path") and drawn[:: len(drawn) - 1] == [start, end]

    def test_a_path_is_drawn_between_ends_that_are_off_the_screen(self, page, path):
        find(page, "money", "From")
        find(page, "music", "To")
        drawn = canvas(page, "map")
        step = drawn.evaluate("(c) => c.drawn.labels()[1].mark")
        first, second = (
            int(text.split()[1]) for text in page.locator("aside h3 button").all_inner_texts()[:2]
        )
        assert step == first
        page.mouse.move(*np.mean([place(drawn, first), place(drawn, second)], axis=0))
        settled(page, lambda: page.mouse.wheel(0, -2500))
        pixels = "(c) => c.getContext('2d').getImageData(0, 0, c.width, c.height).data"
        assert drawn.evaluate(f"(c) => ({pixels})(c).filter((value) => value < 100).length") > 1500

    def test_the_ends_of_a_path_always_say_what_is_shown(self, page):
        for box, word in ("From", "war"), ("To", "music"):
            page.get_by_role("combobox", name=box, exact=True).click()
            page.keyboard.type(word)
            page.keyboard.press("Tab")
        title(page).to_have_text("war → music")
        page.get_by_role("combobox", name="From").click()
        page.keyboard.type("zzz")
        page.keyboard.press("Tab")
        expect(page.get_by_role("combobox", name="From")).to_have_value("war")
        expect(page.get_by_text("“zzz” is not here")).to_be_visible()

    def test_a_click_on_a_dot_opens_it_even_under_a_label(self, page, model):
        drawn = canvas(page, "map")
        places = np.array([place(drawn, node) for node in range(len(model.nodes_))])
        apart = np.sort(np.linalg.norm(places - places[:, None], axis=2))[:, 1] > 3
        for node in np.flatnonzero(apart)[::2]:
            page.mouse.click(*places[node])
            title(page).to_contain_text(f"Node {node}:")

    def test_a_label_opens_its_own_node_and_tooltips_stay_right(self, page, model):
        drawn = canvas(page, "map")
        for node, at in list(labels(drawn).items())[:10]:
            page.mouse.move(*at)
            expect(page.get_by_role("tooltip")).to_contain_text(", ".join(model.node_words(node)[:2]))
            page.mouse.click(*at)
            title(page).to_have_text(f"Node {node}: {model.node_words(node)[0]}")
            assert listed(page, f"Node {node}") == model.node_words(node)
            page.keyboard.press("Escape")
            title(page).to_have_count(0)

    def test_a_box_lists_and_exports_all_its_words_and_then_gives_way(self, page, model):
        drawn = canvas(page, "map")
        page.get_by_role("button", name="Select a box").click()
        size = drawn.bounding_box()
        drag(page, on_page(drawn, 2, 2), on_page(drawn, size["width"] - 2, size["height"] - 2))
        title(page).to_have_text(f"{len(model.nodes_)} nodes, 1,000 words")
        page.get_by_role("button", name="800 more").click()
        assert listed(page, "In the box") == [w if len(w) <= 60 else w[:59] + "…" for w in model.words_]
        lines = exported(page)
        assert [line[0].removeprefix("'") for line in lines] == model.words_
        assert lines[model.rows.index("=1+1")] == ["'=1+1", *map(str, model.nodes_of("=1+1"))]
        page.mouse.move(*place(drawn, 5))
        named = page.get_by_role("tooltip").inner_text().split(", ")[0]
        page.mouse.click(*place(drawn, 5))
        title(page).to_contain_text(f": {named}")
        assert "map-box" not in page.url

    def test_reload_back_and_forward_keep_the_view_and_its_menus(self, page):
        page.get_by_label("Layout").press("ArrowDown")
        page.get_by_label("Colour", exact=True).press("End")
        page.get_by_role("button", name="Edges").click()
        find(page, "money", "From")
        find(page, "music", "To")
        before = gap(canvas(page, "map"))
        page.reload()
        title(page).to_have_text("money → music")
        assert gap(canvas(page, "map")) == pytest.approx(before)
        expect(page.get_by_role("combobox", name="To", exact=True)).to_have_value("music")
        expect(page.get_by_role("button", name="Edges")).to_have_attribute("aria-pressed", "true")
        expect(page.locator(".legend")).to_contain_text("stay apart in groups")
        for _ in range(4):
            page.go_back()
        expect(page.get_by_label("Colour", exact=True)).to_have_value("frequency")
        expect(page.get_by_label("Layout")).to_have_value("graph")
        expect(page.get_by_role("combobox", name="From")).to_have_value("")
        expect(page.locator(".legend")).to_contain_text("common")
        page.go_forward()
        expect(page.get_by_label("Colour", exact=True)).to_have_value("homology")

    def test_keys_and_the_mouse_zoom_move_and_pick(self, page):
        drawn = canvas(page, "map")
        whole, named = gap(drawn), set(labels(drawn))
        for _ in range(2):
            settled(page, lambda: drawn.press("+"))
        assert gap(drawn) == pytest.approx(1.4**2 * whole, rel=0.01) and set(labels(drawn)) - named
        x, y = place(drawn, 0)
        settled(page, lambda: drawn.press("ArrowLeft"))
        settled(page, lambda: drag(page, (300, 400), (300, 500)))
        page.wait_for_timeout(150)
        assert place(drawn, 0) == pytest.approx((x + 40, y + 100), abs=1)
        drawn.press("Enter")
        title(page).to_contain_text("Node")

    def test_odd_words_are_found_and_stay_text(self, page):
        for typed, word in [*zip(MARKUP, MARKUP), ("creme", "crème"), ("🧀", "🧀")]:
            find(page, typed)
            title(page).to_have_text(word)
            assert page.locator("main b, main img").count() == 0

    def test_a_notebook_shows_the_page_in_a_frame(self, page):
        small = lh.WordMapper(node_size=4).fit(lh.load_embedding("sample:bank"))
        page.reload()
        page.set_content(small._repr_mimebundle_()["text/html"])
        frame = page.frame_locator("iframe")
        frame.get_by_role("combobox", name="Find a").press_sequentially("river\n")
        expect(frame.locator("aside h2")).to_have_text("river")
        page.goto(page.url.split("#")[0])


def test_a_phone_pinches_taps_and_fits_long_words(path, model):
    with opened(path, phone=True, dark=True) as page:
        drawn = canvas(page, "map")
        for node in list(labels(drawn))[:8]:
            assert tap(page, *labels(canvas(page, "map"))[node]) == "canvas"
            title(page).to_contain_text(f"Node {node}:")
            title(page).to_be_in_viewport()
            page.get_by_role("button", name="Close the answer").tap()
        whole, (x, y) = gap(canvas(page, "map")), on_page(drawn, 180, 200)
        settled(page, lambda: touches(page, *([(x - d, y), (x + d, y)] for d in (30, 45, 60))))
        assert gap(drawn) == pytest.approx(2 * whole, rel=0.05)
        find(page, "longlong")
        page.get_by_role("option", name="longlong").tap()
        title(page).to_have_text("long" * 60)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_word_beyond_the_map_and_a_bad_address_are_explained(model, tmp_path):
    names = names_of(model.rows) | {"names": [*model.words_, "beyond"]}
    write_page(
        page_of("Map", "", [map_view(lambda: model, False, False)], names, None), tmp_path / "map.html"
    )
    with opened(tmp_path / "map.html", fragment="#node=99999&colour=homology&from=money&to=zzz") as page:
        expect(page.get_by_text("“zzz” is not on the map")).to_be_visible()
        find(page, "beyond")
        expect(page.get_by_text("only the first 1,000 words")).to_be_visible()


def test_the_shade_of_homology_is_the_mean_length_of_bars_also_for_twins():
    bank = lh.load_embedding("sample:bank")
    words = lh.Embedding(["twin", *bank.words], np.vstack([bank["river"], bank.vectors]))
    model, frame = (
        lh.WordMapper().fit(words),
        lh.PersistentLocalHomology(n_neighbors=40).fit(words).to_frame(),
    )
    lengths = (frame["length_1"] + frame["length_2"]).to_numpy()
    assert model.node_values("homology") == pytest.approx([lengths[rows].mean() for rows in model.nodes_])
