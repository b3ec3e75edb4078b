"""The cloud view, on shapes whose strata are known."""

import io

import numpy as np
import pytest
from browser import canvas, downloaded, drag, find, on_page, opened, place, saved, tap
from matplotlib.image import imread
from playwright.sync_api import expect

import lhgudhi as lh
from lhgudhi.views.pages.cloud import projections

PLANES = lh.make_crossing_planes(4000)


@pytest.fixture(scope="module")
def model():
    return lh.PersistentLocalClustering().fit(PLANES)


@pytest.fixture(scope="module")
def path(model, tmp_path_factory):
    lh.write_html(model, path := tmp_path_factory.mktemp("cloud") / "cloud.html", source="planes.npy")
    return path


def points_of(page):
    return saved(page, page.get_by_role("button", name="Export CSV").last)[1]


def inked(drawn):
    """The number of pixels that are not white."""
    return drawn.evaluate(
        "(c) => new Uint32Array(c.getContext('2d').getImageData(0, 0, c.width, c.height).data.buffer)"
        ".filter((pixel) => pixel !== 0xffffffff).length"
    )


def test_strata_are_shown_alone_faded_and_hidden_and_their_export_indexes_the_cloud(model, path):
    label = int(model.strata_.query("kind == 'singular'")["size"].idxmax())
    with opened(path) as page:
        drawn = canvas(page, "cloud")
        whole = inked(drawn)
        page.get_by_role("button", name=f"Only singular curve {label}").click()
        page.reload()
        assert inked(canvas(page, "cloud")) < whole / 3
        table = points_of(page)
        assert table["point"].tolist() == np.flatnonzero(model.labels_ == label).tolist()
        assert np.allclose(PLANES[table["point"]], table[["x", "y", "z"]], 0, 1e-14) and set(
            table["stratum"]
        ) == {label}
        page.get_by_role("button", name="Show all").click()
        page.get_by_role("button", name="Fade surface 0").click()
        assert inked(drawn) == whole
        page.get_by_role("button", name="Hide surface 1").click()
        assert inked(drawn) < whole
        assert len(points_of(page)) == (~np.isin(model.labels_, [0, 1])).sum()


def test_a_box_keeps_its_points_while_the_cloud_turns(path):
    with opened(path) as page:
        drawn = canvas(page, "cloud")
        x, y = np.array(drawn.evaluate("(c) => Array.from({length: 4000}, (_, at) => c.drawn.place(at))")).T
        page.get_by_role("button", name="Select a box").click()
        drag(page, on_page(drawn, 300, 200), on_page(drawn, 420, 320))
        before = place(drawn, 0)
        drag(page, on_page(drawn, 100, 100), on_page(drawn, 200, 130))
        page.wait_for_url("**turn=*")
        page.reload()
        assert place(canvas(page, "cloud"), 0) != before
        chosen, depth = set(points_of(page)["point"]), np.minimum(60 - abs(x - 360), 60 - abs(y - 260))
        assert (
            set(np.flatnonzero(depth > 1)) <= chosen <= set(np.flatnonzero(depth > -1)) and len(chosen) > 100
        )
        page.get_by_label("Colour").select_option("dimension")
        expect(page.locator(".legend")).to_contain_text("1: curve2: surface")
        picture = imread(io.BytesIO(downloaded(page, page.get_by_role("button", name="Save picture"))))
        assert picture[int(drawn.bounding_box()["height"]) + 5 :].std() > 0.05  # the caption and the legend


def test_a_point_explains_itself_on_the_first_screen(model, path):
    crossing = np.flatnonzero((model.kinds_ == "singular") & (abs(PLANES).max(axis=1) < 0.7))
    crossing = crossing[np.sort(abs(PLANES[crossing]))[:, 1].argmin()]  # the nearest to the line
    with opened(path) as page:
        find(page, str(crossing))
        expect(page.locator(".sentence")).to_have_text("Three loops: two sheets cross here.")
        expect(page.locator(".why .alive")).to_have_count(3)
        for part in ".sentence", ".direction", ".why .alive":
            expect(page.locator(part).last).to_be_in_viewport()
        assert (
            len(set(page.locator(".direction").evaluate_all("all => all.map((c) => c.getAttribute('fill'))")))
            > 1
        )
        find(page, str(np.linalg.norm(np.sort(abs(PLANES)) - [0, 0.3, 0.6], axis=1).argmin()))
        expect(page.locator(".sentence")).to_have_text("One loop: it lies inside a surface.")


def test_a_tap_lands_on_the_cloud_and_its_answer_is_in_sight(path):
    with opened(path, phone=True) as page:
        for row in 0, 1000, 3000:
            assert tap(page, *place(canvas(page, "cloud"), row)) == "canvas"
            expect(page.locator(".sentence")).to_be_in_viewport(ratio=1)
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            page.get_by_role("button", name="Close the answer").tap()


def test_projections_part_strata_that_the_principal_axes_overlay():
    rng = np.random.default_rng(0)
    labels, points = np.repeat([0, 1], 500), rng.normal(size=(1000, 6)) * [5, 4, 3, 2, 1, 0.05]
    points[:, 5] += labels
    views = projections(points, labels, 1000)

    def gap(seen):
        return abs(seen[:500, 0].mean() - seen[500:, 0].mean()) / seen[:500, 0].std()

    assert gap(views["principal axes"]) < 0.5 and gap(views["axes that part them"]) > 5
    assert views["side by side"][:500, 0].max() < views["side by side"][500:, 0].min()


def test_a_singular_point_opens_on_a_link_that_shows_why(model, path):
    inner = np.flatnonzero((model.kinds_ == "singular") & (abs(PLANES).max(axis=1) < 0.7))
    with opened(path) as page:
        for row in inner[:: len(inner) // 12]:
            find(page, str(row))
            assert page.locator(".why .alive").count() > 1 and "sheets" in page.inner_text(".sentence")


def test_the_graph_of_a_network_leads_to_its_points(tmp_path):
    model = lh.PersistentLocalClustering().fit(lh.make_theta_graph())
    lh.write_html(model, tmp_path / "theta.html")
    with opened(tmp_path / "theta.html") as page:
        drawn = canvas(page, "cloud")
        with_curves = inked(drawn)
        page.get_by_role("button", name="Curves").click()
        assert inked(drawn) < with_curves
        page.get_by_role("button", name="Graph").click()
        nodes = {box["label"]: box for box in drawn.evaluate("(c) => c.drawn.pressable()")}
        assert set(nodes) == set(model.graph_)
        label = next(iter(model.curves_))
        page.mouse.click(*on_page(drawn, nodes[label]["left"] + 11, nodes[label]["top"] + 11))
        table = points_of(page)
        assert set(table["stratum"]) == {label, *model.graph_[label]}
        assert table["confidence"].to_numpy() == pytest.approx(model.confidence_[table["point"]])
        page.get_by_label("Colour").select_option("confidence")
        expect(page.locator(".legend")).to_contain_text("confidence")
