"""MATLAB's and NumPy's arrays, and the formats that are refused."""

import gzip
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat
from scipy.spatial.distance import pdist, squareform

import lhgudhi as lh

POINTS = np.random.default_rng(0).normal(size=(5, 3))
DISTANCES = squareform(pdist(POINTS))
NAMES = ["a", "bb", "c", "d", "e"]


@pytest.mark.parametrize("options", [{}, {"do_compression": True}])
def test_a_matrix_among_scalars_vectors_and_names(tmp_path, options):
    savemat(tmp_path / "a.mat", {"n": 5.0, "X": POINTS, "kind": np.arange(5.0), "names": NAMES}, **options)
    cloud = lh.load_embedding(tmp_path / "a.mat")
    assert_array_equal(cloud.vectors, POINTS)
    assert (cloud.words, cloud.metric) == (NAMES, "euclidean")


@pytest.mark.parametrize("name", ["a.mat", "a.npz"])
def test_columns_picks_one_of_several_matrices(tmp_path, name):
    path, arrays = tmp_path / name, {"X": POINTS, "D": DISTANCES}
    savemat(path, arrays) if name == "a.mat" else np.savez(path, **arrays)
    with pytest.raises(ValueError, match="columns="):
        lh.load_embedding(path)
    with pytest.raises(ValueError, match=r"\['X', 'D'\]"):
        lh.load_embedding(path, columns=["Y"])
    assert_array_equal(lh.load_embedding(path, columns=["X", 2, 0]).vectors, POINTS[:, [2, 0]])
    assert lh.load_embedding(path, columns=["D"]).metric == "precomputed"


def test_condensed_distances(tmp_path):
    savemat(tmp_path / "d.mat", {"d": pdist(POINTS)})
    np.save(tmp_path / "d.npy", pdist(POINTS))
    np.savez(tmp_path / "d.npz", d=pdist(POINTS), words=NAMES)
    for name in "d.mat", "d.npy", "d.npz":
        assert_array_equal(lh.load_embedding(tmp_path / name, metric="precomputed").vectors, DISTANCES)
        with pytest.raises(ValueError, match="metric='precomputed'"):
            lh.load_embedding(tmp_path / name)


@pytest.mark.parametrize(("array", "metric"), [(POINTS, "angular"), (DISTANCES, "precomputed")])
def test_the_metric_of_an_npz_with_words(tmp_path, array, metric):
    np.savez(tmp_path / "a.npz", vectors=array, words=NAMES)
    found = lh.load_embedding(tmp_path / "a.npz")
    assert (found.words, found.metric) == (NAMES, metric)
    assert_array_equal(found.vectors, array)


def test_faulty_arrays(tmp_path):
    savemat(tmp_path / "sparse.mat", {"X": sparse.eye(4)})
    savemat(tmp_path / "complex.mat", {"X": POINTS + 1j})
    sparse.save_npz(tmp_path / "sparse.npz", sparse.eye(4).tocsr())
    (tmp_path / "damaged.mat").write_bytes((tmp_path / "complex.mat").read_bytes()[:-20])
    faults = {
        "sparse.mat": "full",
        "complex.mat": "real",
        "sparse.npz": "toarray",
        "damaged.mat": "cut short",
    }
    for name, message in faults.items():
        with pytest.raises(ValueError, match=f": .*{message}"):
            lh.load_embedding(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pt", ["a/data.pkl", "a/data/0", "a/version"], "PyTorch.*torch.load"),
        ("a.pth", b"\x80\x02\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19.", "PyTorch"),
        ("a.xlsx", ["[Content_Types].xml", "xl/workbook.xml"], "spreadsheet.*CSV"),
        ("a.ods", ["mimetype", "content.xml"], "spreadsheet"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "spreadsheet"),
        ("a.h5", b"\x89HDF\r\n\x1a\n", "HDF5.*h5py"),
        ("a.mat", b"MATLAB 7.3 MAT-file", "v7.3.*'-v7'"),
        ("a.safetensors", b'\x40\0\0\0\0\0\0\0{"w":', "safetensors.*hf:"),
        ("a.feather", b"ARROW1\0\0", "Feather.*Parquet"),
        ("a.pcd", b"# .PCD v0.7\nVERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\n", "PCD"),
        ("a.txt", b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n", "sparse"),
        ("a.ptx", b"2\n2\n", "PTX"),
        ("a.db", b"SQLite format 3\0", "SQLite"),
        ("a.RData", gzip.compress(b"RDX3\n"), "R data.*write.csv"),
        ("a.tar.gz", gzip.compress(bytes(257) + b"ustar\x0000"), "tar archive"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, name, content, message):
    if isinstance(content, bytes):
        (tmp_path / name).write_bytes(content)
    else:
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for member in content:
                archive.writestr(member, "")
    for load in lh.load_embedding, lh.load_complex:
        with pytest.raises(ValueError, match=f"the file is .*{message}"):
            load(tmp_path / name)
