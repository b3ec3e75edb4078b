"""The map in real Chromium. `opened` fails on any network request or console error."""

import pytest
from browser import opened

import lhgudhi as lh

MARKUP = ["</script>", "<b>a&b", "=1+1", "<img src=x onerror=alert(1)>"]
PIXEL = """(node) => {
  const [x, y] = places(), { xaxis, yaxis } = plot.layout, share = (v, [low, high]) => (v - low) / (high - low);
  return [share(x[node], xaxis.range) * plot.clientWidth, (1 - share(y[node], yaxis.range)) * plot.clientHeight];
}"""


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    words, path = lh.load_embedding("sample:words"), tmp_path_factory.mktemp("map") / "map.html"
    model = lh.WordMapper().fit(lh.Embedding(words.words[:-4] + MARKUP, words.vectors))
    model.to_html(path)
    return model, path


@pytest.fixture
def page(mapped):
    with opened(mapped[1]) as page:
        page.wait_for_selector("body[data-ready]")
        yield page


def search(page, word):
    page.fill("#search", word)
    page.press("#search", "Enter")
    page.wait_for_selector("#labels .marked")


def test_search_shows_a_words_nodes_barcode_and_senses(page, mapped):
    model, words = mapped[0], mapped[0]._embedding
    search(page, "Money")
    barcode = lh.PersistentLocalHomology(n_neighbors=40).fit(words, points=["money"]).barcodes_[0]
    senses = lh.WordSenses().fit(words).senses("money")
    assert page.inner_text("#panel h2") == "money"
    assert page.locator("#barcode .bar").count() == len(barcode[1]) + len(barcode[2])
    assert [s.split("\n") for s in page.locator(".sense").all_inner_texts()] == [s.words[:5] for s in senses]
    assert all(f"Node {node}:" in page.inner_text("#panel") for node in model.nodes_of("money"))


def test_hovering_and_clicking_open_a_node_and_then_a_word(page, mapped):
    search(page, "money")
    page.mouse.move(*page.evaluate(PIXEL, node := mapped[0].nodes_of("money")[0]))
    words = mapped[0].node_words(node)
    assert page.wait_for_selector("#tip").inner_text().startswith(", ".join(words[:5]))
    page.mouse.down()
    page.mouse.up()
    page.wait_for_selector("text=Joined to the nodes of")
    page.locator("#panel .words button").nth(3).click()
    assert page.inner_text("#panel h2") == words[3] and page.is_visible("#barcode")


def test_zooming_reveals_labels_and_dragging_pans(page, mapped):
    span, before = (
        "plot.layout.xaxis.range[1] - plot.layout.xaxis.range[0]",
        set(page.locator("#labels span").all_inner_texts()),
    )
    whole = page.evaluate(span)
    page.mouse.move(*page.evaluate(PIXEL, mapped[0].nodes_of("money")[0]))
    for _ in range(14):
        page.mouse.wheel(0, -100)
    page.wait_for_function(f"() => {span} < {whole / 2}")
    assert set(page.locator("#labels span").all_inner_texts()) - before
    left = page.evaluate("plot.layout.xaxis.range[0]")
    page.mouse.move(300, 400)
    page.mouse.down()
    page.mouse.move(500, 400, steps=4)
    page.mouse.up()
    page.wait_for_function(f"() => plot.layout.xaxis.range[0] < {left}")


def test_a_path_is_the_one_that_python_finds(page, mapped):
    page.fill("#from", "money")
    page.fill("#to", "music")
    page.click("#find")
    assert page.locator("#chain button").all_inner_texts() == mapped[0].path_words("money", "music")
    page.fill("#to", "zzzz")
    page.click("#find")
    assert "not on the map" in page.inner_text("#panel")


def test_selection_colours_edges_and_the_graph_layout(page, mapped):
    page.select_option("#drag", "select")
    page.mouse.move(5, 70)
    page.mouse.down()
    page.mouse.move(920, 850, steps=4)
    page.mouse.up()
    page.wait_for_selector("#panel h2:has-text('nodes,')")
    page.select_option("#colour", "homology")
    assert "bar length" in page.inner_text("#legend")
    page.check("#edges")
    assert page.evaluate("plot.data[0].x.length") == 3 * len(mapped[0].edges_)
    first = page.evaluate("plot.data[2].x")
    page.select_option("#layout", "graph")
    assert page.evaluate("plot.data[2].x") != first


def test_words_stay_text(page):
    for word in MARKUP:
        search(page, word)
        assert page.inner_text("#panel h2") == word
        assert page.locator("#labels .marked").first.inner_text() == word[:24]
    assert page.locator("aside b, aside img, #labels b, #labels img").count() == 0


def test_a_notebook_shows_the_page_in_a_frame(tmp_path):
    model = lh.WordMapper(node_size=4).fit(lh.load_embedding("sample:bank"))
    (tmp_path / "cell.html").write_text(model._repr_mimebundle_()["text/html"], "utf-8")
    with opened(tmp_path / "cell.html") as page:
        assert "40 words" in page.frame_locator("iframe").locator("body[data-ready] #headline").inner_text()
