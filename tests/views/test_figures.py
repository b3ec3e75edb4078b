import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import oracles
import pytest
from matplotlib.figure import Figure

import lhgudhi as lh

matplotlib.use("Agg")
MARKUP = ["$x^$", "</script>", "<b>a&b", "=1+1", "_hidden", r"$\oops{$"]


@pytest.fixture(autouse=True)
def no_figure_stays_open():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def bank():
    return lh.explain(lh.load_embedding("sample:bank"), "bank", 69)


def drawn(plot, *arguments):
    ax = Figure().add_subplot()
    assert plot(*arguments, ax=ax) is ax
    ax.figure.draw_without_rendering()
    return ax


def texts(ax):
    return {text.get_text() for text in ax.figure.findobj(matplotlib.text.Text)}


def test_a_link_shows_each_word_once_and_colours_components(bank):
    ax = lh.plot_link(bank)
    ax.figure.draw_without_rendering()
    assert sorted(text.get_text() for text in ax.texts) == sorted(sum(bank.components, []))
    boxes = [text.get_window_extent() for text in ax.texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    colours = dict(zip(bank.neighbors, map(tuple, ax.collections[-1].get_facecolors())))
    assert colours["river"] == colours["shore"] != colours["loan"]


def test_a_highlighted_loop_is_closed():
    link = lh.explain(oracles.cross_polytope(3), 0, 1.5)
    for highlight in "loops", 0, link.cycles[0]:
        (line,) = drawn(lh.plot_link, link, highlight).lines
        assert len(line.get_xydata()) == 5 and np.array_equal(*line.get_xydata()[[0, -1]])


def test_barcode_and_betti_curves_show_the_bars(bank):
    ax = drawn(lh.plot_barcode, bank)
    bars = [bar for bar in bank.bars if bar.degree]
    assert sorted(patch.get_x() for patch in ax.patches) == sorted(bar.birth for bar in bars)
    assert "river" in texts(ax) and ax.get_xlabel() == "ε (degrees)"
    for degree, line in enumerate(drawn(lh.plot_betti, bank).lines):
        assert all(bank.at(scale).betti[degree] == number for scale, number in line.get_xydata())


@pytest.mark.parametrize("count", [1, 2, 3, 6])
def test_every_figure_of_a_tiny_cloud_keeps_markup_as_text(count):
    words = lh.Embedding(MARKUP[:count], (oracles.cross_polytope(3) + oracles.cloud(0, 6, 3) / 9)[:count])
    link, both = lh.explain(words, count - 1, 180), lh.compare(words, n_scales=2)
    result = lh.stability(words, [1], 1)
    assert set(MARKUP[: count - 1]) <= texts(drawn(lh.plot_link, link))
    for plot in lh.plot_link, lh.plot_barcode, lh.plot_betti:
        assert any("“$x^$”" in text for text in texts(drawn(plot, lh.explain(words, "$x^$"))))
    assert drawn(lh.plot_barcode, link).get_xlabel() == drawn(lh.plot_comparison, both).get_xlabel()
    assert "$x^$" in drawn(lh.plot_betti, lh.sweep(words), "$x^$").get_title()
    assert drawn(lh.plot_stability, result).get_xlabel() == "noise (degrees)"
    if count > 1:
        assert set(MARKUP[:count]) <= texts(drawn(lh.plot_merge_tree, both))


def test_jupyter_escapes_words():
    words = lh.Embedding(MARKUP, oracles.cross_polytope(3) + oracles.cloud(0, 6, 3) / 9)
    both = lh.compare(words, 130)
    for result in lh.explain(words, "</script>", 130), both, both.persistent.certify(0):
        page = result._repr_html_()
        assert "&lt;/script&gt;" in page and "</script>" not in page and "<b>a" not in page
        assert "mathjax_ignore" in page


@pytest.mark.parametrize("kind", ["move", "drop"])
def test_stability_curves_are_the_means_with_their_bounds(kind):
    result = lh.stability(oracles.cloud(0), [0.2, 0.1], 2, kind=kind)
    methods = "fixed", "persistent", "matched", "single_linkage"
    for panel, columns in {
        "labels": [f"ari_{name}" for name in methods],
        "rest": [f"ari_{name}_rest" for name in methods],
        "barcodes": ["barcode_shift", "t", "mean_barcode_shift"],
        "heights": ["height_shift", "height_bound"],
        "betti": ["betti_changed"],
    }.items():
        curves = [list(line.get_ydata()) for line in drawn(lh.plot_stability, result, panel).lines]
        assert curves == result.summary.sort_index()[columns].dropna(axis=1).T.to_numpy().tolist()


def test_a_bar_that_the_horizon_cuts_looks_cut(bank):
    for link, cut in (
        (bank, False),
        (lh.explain(lh.load_embedding("sample:bank"), "bank", n_neighbors=22), True),
    ):
        assert any(bar.death == np.inf for bar in link.bars) == cut
        assert ("horizon: bars are cut here" in texts(drawn(lh.plot_barcode, link))) == cut


def test_the_experiments_figures_fit_a_column():
    words = lh.load_embedding("sample:bank")
    result = lh.stability(words, [1, 2, 20], 2)
    plots = [(lh.plot_stability, result, panel) for panel in ("labels", "difference", "rest", "barcodes")]
    for plot, *given in *plots, (lh.plot_comparison, lh.compare(words)), (lh.plot_betti, lh.sweep(words)):
        figure = plt.figure(figsize=(3.3, 2.8), layout="constrained")
        ax = plot(*given, ax=figure.add_subplot())
        figure.draw_without_rendering()
        plt.close(figure)
        box = figure.get_tightbbox()
        assert min(box.x0, box.y0) >= 0 and box.x1 <= 3.3 and box.y1 <= 2.8
        assert ax.bbox.height > 0.5 * figure.bbox.height


def test_mistakes_are_named(bank):
    with pytest.raises(TypeError, match="Stability"):
        lh.plot_stability(bank)
    with pytest.raises(ValueError, match="not in the link"):
        lh.plot_link(bank.at(50), ["river", "shore"])
    with pytest.raises(ValueError, match="at most 400"):
        lh.plot_link(lh.explain(np.vstack([np.zeros(401), np.eye(401)]), 0, 1.1, 1, n_neighbors=1))
    assert not plt.get_fignums()
