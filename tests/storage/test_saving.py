"""A saved result loads as it was, or not at all."""

import json
import random
import zipfile

import gudhi
import numpy as np
import pytest
from numpy.testing import assert_equal
from pandas.testing import assert_frame_equal
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import lhgudhi as lh
from lhgudhi._runtime.atomic import replacing, unfinished_discarded

POINTS = np.random.default_rng(0).normal(size=(30, 3))[[*range(30), 0]]
NEW = np.random.default_rng(1).normal(size=(3, 3))
DISTANCES = cdist(POINTS, POINTS)
WORDS = lh.Embedding([f"wörd {row}" for row in range(31)], POINTS, np.arange(31, 0, -1), {"alias": 3})


def literal_tree():
    tree = gudhi.SimplexTree()
    for value, simplex in enumerate([[2, 5, 7], [5, 7, 9], [5, 7, 11], [11, 20]]):
        tree.insert(simplex, value / 4)
    return tree


# The data, its options, a scale, and new points.
INPUTS = {
    "array": (POINTS, {}, 1.3, NEW),
    "words": (WORDS, {}, 50, NEW),
    "fitted metric": (POINTS, {"metric": "mahalanobis"}, 1.3, NEW),
    "precomputed": (DISTANCES, {"metric": "precomputed"}, 1.3, cdist(NEW, POINTS)),
    "sparse": (csr_array((DISTANCES * (DISTANCES < 1.5))[:30, :30]), {"metric": "precomputed"}, 1.3, None),
    "rips": (gudhi.RipsComplex(points=POINTS, max_edge_length=1.5), {}, 1.3, None),
    "tree": (literal_tree(), {"flag": False}, 1.0, None),
}
every_input = pytest.mark.parametrize(("X", "options", "scale", "new"), INPUTS.values(), ids=INPUTS)


@pytest.fixture
def reloaded(tmp_path):
    def reload(result):
        result.save(tmp_path / "r.lhg")
        copy = lh.load(tmp_path / "r.lhg")
        assert (type(copy), str(copy), repr(copy)) == (type(result), str(result), repr(result))
        assert_frame_equal(copy.to_frame(), result.to_frame(), check_exact=True)
        point = result.to_frame().index[3]
        assert_equal(copy[point], result[point])
        return copy

    return reload


@every_input
def test_fixed_scales(reloaded, X, options, scale, new):
    model = lh.LocalHomology(scale, homology_coeff_field=3, **options).fit(X)
    copy = reloaded(model)
    assert copy.get_params() == model.get_params()
    assert_equal([copy.edges_, copy.edge_betti_], [model.edges_, model.edge_betti_])
    sweep = lh.sweep(X, [scale / 2, scale], **options)
    assert_equal(reloaded(sweep).betti, sweep.betti)


@every_input
def test_barcodes_and_transform(reloaded, X, options, scale, new):
    model = lh.PersistentLocalHomology(scale, **options).fit(X)
    copy = reloaded(model)
    assert_equal([list(copy.barcodes_), copy.betti(scale)], [list(model.barcodes_), model.betti(scale)])
    if new is not None:
        assert_equal(copy.transform(new), model.transform(new))


@every_input
def test_clusterings_can_be_cut_again(reloaded, X, options, scale, new):
    model = lh.PersistentLocalClustering((scale / 2, scale), **options).fit(X)
    copy = reloaded(model)
    assert_equal([copy.linkage_, copy.labels_at(scale / 9)], [model.linkage_, model.labels_at(scale / 9)])


def test_comparisons(tmp_path):
    comparison = lh.compare(WORDS)
    comparison.save(tmp_path / "r.lhg")
    copy = lh.load(tmp_path / "r.lhg")
    assert_frame_equal(copy.to_frame(), comparison.to_frame())
    assert_equal(copy.fixed["alias"], comparison.fixed[3])


def test_a_metric_that_is_code_is_not_saved(tmp_path):
    model = lh.PersistentLocalHomology(1.3, metric=lambda u, v: abs(u - v).sum()).fit(POINTS)
    model.save(tmp_path / "r.lhg")
    copy = lh.load(tmp_path / "r.lhg")
    assert_equal(list(copy.barcodes_), list(model.barcodes_))
    with pytest.raises(ValueError, match="metric"):
        copy.transform(NEW)


def test_embeddings(tmp_path):
    lh.save(WORDS, tmp_path / "e.lhg")
    for copy in lh.load(tmp_path / "e.lhg"), lh.load_embedding(tmp_path / "e.lhg"):
        for name in "words", "vectors", "counts", "aliases":
            assert_equal(getattr(copy, name), getattr(WORDS, name))


@pytest.fixture
def saved(tmp_path):
    lh.LocalHomology(50).fit(WORDS).save(tmp_path / "r.lhg")
    return tmp_path / "r.lhg"


def test_a_later_format_names_its_writer(saved):
    with zipfile.ZipFile(saved) as archive:
        manifest = json.loads(archive.read("lhgudhi.json"))
    assert (manifest["format"], manifest["lhgudhi"]) == (2, lh.__version__)
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("lhgudhi.json", json.dumps(manifest | {"format": 3, "lhgudhi": "9.0"}))
    with pytest.raises(ValueError, match="format 3, by lhgudhi 9.0.*upgrade lhgudhi"):
        lh.load(saved)


def test_max_bytes(saved):
    with pytest.raises(lh.BudgetError, match="max_bytes=100"):
        lh.load(saved, max_bytes=100)


def test_a_result_is_not_vectors(saved):
    with pytest.raises(ValueError, match="saved LocalHomology.*lhgudhi.load"):
        lh.load_embedding(saved)


def test_damaged_files_give_the_result_or_an_error(saved):
    rng, whole, expected, refused = random.Random(0), saved.read_bytes(), lh.load(saved), 0
    for _ in range(1000):
        # The zip's directory, at the end, is where no checksum helps.
        at, span = rng.randrange(rng.choice([0, len(whole) - 600]), len(whole)), rng.choice([1, 1, 4, 10**6])
        saved.write_bytes(whole[:at] + rng.randbytes(rng.choice([0, 1, 1, 4])) + whole[at + span :])
        try:
            copy = lh.load(saved)
        except ValueError as fault:
            assert "damaged" in str(fault) and saved.name in str(fault)
            refused += 1
        else:
            assert_frame_equal(copy.to_frame(), expected.to_frame())
            assert_equal([copy.edges_, copy.edge_betti_], [expected.edges_, expected.edge_betti_])
    assert 0 < refused < 1000


def test_a_failed_write_leaves_the_old_file_and_nothing_else(saved):
    before = saved.read_bytes()
    with pytest.raises(TypeError, match="saves its own results"):
        lh.save([POINTS, object()], saved)
    with pytest.raises(KeyboardInterrupt), replacing(saved) as file:
        file.write(b"half")
        with unfinished_discarded():
            pass
        assert list(saved.parent.iterdir()) == [saved]
        raise KeyboardInterrupt
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_overwriting_keeps_links_and_permissions(saved):
    saved.chmod(0o600)
    (link := saved.with_name("link.lhg")).symlink_to(saved)
    lh.save(WORDS, link)
    assert link.is_symlink() and saved.stat().st_mode & 0o777 == 0o600 and len(lh.load(saved)) == 31


def test_unwritable_paths_name_the_cause(tmp_path):
    with pytest.raises(IsADirectoryError, match="it is a folder"):
        lh.save(WORDS, tmp_path)
    with pytest.raises(FileNotFoundError, match="its folder does not exist"):
        lh.save(WORDS, tmp_path / "absent" / "e.lhg")
