"""Metrics, metadata, repeated names and alphabetical order, as rows are chosen."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import lhgudhi as lh
from lhgudhi.readers import registry
from lhgudhi.readers.table import Table

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SORTED = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "ibis", "jay", "kite", "lark"]
LINE = np.array([0.0, 1, 3, 7, 15])
DISTANCES = np.abs(LINE[:, None] - LINE)


@pytest.fixture(params=["whole", "stream"])
def load(request, tmp_path, monkeypatch):
    """Loads a table as a reader would give it."""

    def load(table, **options):
        def read(file, reading):
            parts = (table.take(np.array([row])) for row in range(len(table)))
            is_vocabulary = table.words and table.metric is None and table.metadata is None
            return parts if request.param == "stream" and is_vocabulary else table

        monkeypatch.setattr(registry, "FORMATS", {".given": read})
        (tmp_path / "table.given").write_text("rows")
        return lh.load_embedding(tmp_path / "table.given", **options)

    return load


def vectors(size):
    return np.random.default_rng(0).normal(size=(size, 3))


def landmarks(**fields):
    points = np.array([[0.0, 0], [1, 0], [0, 2], [3, 3]])
    return Table(list("abac"), points, metadata=pd.DataFrame({"site": list("wxyz")}), **fields)


def test_named_points_keep_the_origin_their_repeats_and_their_columns(load):
    table = landmarks(metric="euclidean", is_vocabulary=False)
    for options, rows in [
        ({}, [0, 1, 2, 3]),
        ({"limit": 3}, [0, 1, 2]),
        ({"words": ["c", "a"]}, [3, 0, 2]),
        ({"counts": [1, 4, 2, 3], "limit": 3}, [1, 3, 2]),
    ]:
        found = load(table, **options)
        assert (found.metric, found.words) == ("euclidean", [table.words[row] for row in rows])
        assert found.vectors.tolist() == table.vectors[rows].tolist()
        pd.testing.assert_frame_equal(found.metadata, pd.DataFrame({"site": ["wxyz"[row] for row in rows]}))


def test_only_a_vocabulary_drops_repeats_and_only_angles_drop_zeros(load):
    with pytest.warns(UserWarning, match="repeated words"):
        assert load(landmarks(), metric="euclidean").metadata["site"].tolist() == list("wxz")
    with pytest.warns(UserWarning, match="zero vectors"):
        found = load(landmarks(metric="euclidean", is_vocabulary=False), metric="angular")
    assert (found.metric, found.metadata["site"].tolist()) == ("angular", list("xyz"))


def test_a_name_of_different_vectors_is_not_looked_up():
    points = lh.Embedding(list("abab"), [[1, 0], [0, 1], [2, 1], [0, 1]])
    with pytest.raises(ValueError, match=r"'a' names 2 rows \(0, 2\)"):
        points["a"]
    assert points["b"].tolist() == [0, 1]
    assert points.take([2, 3])["a"].tolist() == [2, 1]


def test_distances_are_chosen_by_rows_and_columns(load):
    table = Table(list("vwxyz"), DISTANCES, metric="precomputed")
    assert load(table, limit=3).vectors.tolist() == [[0, 1, 3], [1, 0, 2], [3, 2, 0]]
    assert load(table, words=["z", "w"]).vectors.tolist() == [[0, 14], [14, 0]]
    assert load(table, counts=[1, 1, 5, 9, 1], limit=2).vectors.tolist() == [[0, 4], [4, 0]]
    assert load(table).take([4, 0]).vectors.tolist() == [[0, 15], [15, 0]]
    assert load(table, metric="euclidean", limit=2).vectors.tolist() == DISTANCES[:2].tolist()


def test_distances_may_be_infinite_but_must_be_square(load):
    apart = np.where(DISTANCES > 10, np.inf, DISTANCES)
    assert load(Table(None, apart), metric="precomputed").vectors.tolist() == apart.tolist()
    with pytest.raises(ValueError, match="square"):
        load(Table(None, DISTANCES[:3]), metric="precomputed", limit=2)


@pytest.mark.parametrize(
    ("metric", "width", "expected"),
    [
        (None, 4, "angular"),
        ("euclidean", 4, "angular"),
        ("euclidean", 3, "euclidean"),
        ("precomputed", 5, "precomputed"),
    ],
)
def test_naming_rows_keeps_the_metric_of_shapes_and_distances(load, metric, width, expected):
    found = load(Table(None, DISTANCES[:, :width], metric=metric), words=list("abaca"))
    assert (found.metric, found.words) == (expected, list("abaca"))


def test_a_whole_table_is_not_copied_unless_it_is_borrowed(tmp_path, monkeypatch):
    points = vectors(5)
    assert not np.shares_memory(lh.load_embedding(points).vectors, points)
    np.save(tmp_path / "points.npy", points)
    loaded = lh.load_embedding(tmp_path / "points.npy")
    np.save(tmp_path / "points.npy", -points)
    assert loaded.vectors.tolist() == points.tolist()
    monkeypatch.setattr(registry, "FORMATS", {".npy": lambda file, reading: Table(list("abcde"), points)})
    assert np.shares_memory(lh.load_embedding(tmp_path / "points.npy").vectors, points)


@pytest.mark.parametrize("limit", [1, 3, 11])
@pytest.mark.parametrize(
    "words",
    [
        SORTED,
        ["Zebra", *SORTED],
        [word.title() if row % 2 else word for row, word in enumerate(SORTED)],
        ["</s>", *SORTED, "<unk>"],
        [*SORTED[:5], "élan", *SORTED[5:]],
        ["aa", "a-b", *SORTED],
    ],
)
def test_a_limit_on_alphabetical_rows_is_refused(load, words, limit):
    with pytest.raises(ValueError, match="alphabetical.*counts=.*words="):
        load(Table(words, vectors(len(words))), limit=limit)


def test_a_limit_stands_where_order_is_not_needed_or_not_alphabetical(load):
    table = Table(SORTED, vectors(12))
    assert load(table, limit=12).words == SORTED
    assert load(table, limit=2, counts=range(12)).words == ["lark", "kite"]
    assert load(table, limit=2, words=["dog", "ant"]).words == ["ant", "dog"]
    with pytest.raises(ValueError, match="alphabetical"):
        load(table, limit=1, words=["dog", "ant"])
    for words in SORTED[:9], [*SORTED, "and"], [f"p{row:02}" for row in range(30)]:
        assert load(Table(words, vectors(len(words))), limit=3).words == words[:3]


def test_nothing_takes_the_alphabet_for_frequency():
    words = lh.Embedding(SORTED, vectors(12))
    for use in (
        lambda: words.ranks,
        lambda: lh.WordMapper().fit(words),
        lambda: lh.WordSenses(n_words=5).fit(words),
    ):
        with pytest.raises(ValueError, match="alphabetical.*counts="):
            use()
    weights = lh.WordSenses().fit(words)._weights
    assert weights.min() == weights.max() > 0
    assert lh.Embedding(SORTED, vectors(12), range(12)).ranks.tolist() == list(range(11, -1, -1))


def test_alphabetical_words_can_be_mapped_by_another_lens():
    words = lh.Embedding(SORTED, vectors(12))
    model = lh.WordMapper(lens=words.vectors[:, 0]).fit(words)
    assert set(model.node_values("frequency")) == {6.5}
    assert sum(bar.get_height() for bar in lh.plot_distances(model, Figure().add_subplot()).patches) == 66
    with pytest.raises(ValueError, match="alphabetical"):
        lh.plot_continuity(model, Figure().add_subplot())
