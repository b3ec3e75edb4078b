"""Scans, meshes with seams, neurons and cells, written as their own programs write them."""

import gzip
import struct

import numpy as np
import pandas as pd
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lhgudhi as lh

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

RNG = np.random.default_rng(0)
POINTS = (lh.make_sphere(30) + [512_000, 5_412_000, 300]).round(4)
COLOURS = RNG.integers(0, 256, (30, 3))


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        (tmp_path / name).write_bytes(content.encode("latin-1") if isinstance(content, str) else content)
        return tmp_path / name

    return written


def lines(*blocks, separator=" "):
    frame = pd.concat(map(pd.DataFrame, blocks), axis=1)
    return frame.to_csv(sep=separator, header=False, index=False, na_rep="nan", lineterminator="\n")


def ply(kind, count, rest="", axes="xyz", number="float"):
    properties = "".join(f"property {number} {axis}\n" for axis in axes)
    return (
        f"ply\nformat {kind} 1.0\ncomment Université\nelement vertex {count}\n{properties}{rest}end_header\n"
    )


PCL = "element face 0\nelement camera 1\nproperty float focal\n"
SCANS = {
    "cloudcompare.asc": "//X,Y,Z,R,G,B\n30\n" + lines(POINTS, COLOURS, separator=","),
    "cloudcompare.csv": "//X;Y;Z;Rf;Gf;Bf\n" + lines(POINTS, COLOURS / 255, separator=";"),
    "two-stations.PTS": f"10\n{lines(POINTS[:10], COLOURS[:10])}20\n{lines(POINTS[10:], COLOURS[10:])}",
    "normals.xyzn": lines(POINTS, POINTS - POINTS.mean(axis=0)).replace("\n", "\r\n"),
    "european.xyz": lines(POINTS, separator="\t").replace(".", ","),
    "numbered.xyz": "Id X Y Z\n" + lines(np.arange(30), POINTS),
    "counted.xyz": "30\n" + lines(POINTS, COLOURS),
    "map.ply": ply("ascii", 30) + lines(POINTS),
    "pcl.ply": ply("binary_little_endian", 30, PCL, number="double").encode("latin-1")
    + POINTS.astype("<f8").tobytes()
    + struct.pack("<f", 1)
    + b"\n",
    "homogeneous.off": "4OFF\n30 0 0\n" + lines(2 * POINTS, np.full(30, 2)),
    "bare.off": "30 0 0\n" + lines(POINTS),
    "display.obj": "lod 1\nbevel off\n" + lines(["v"] * 30, POINTS),
}


@pytest.mark.parametrize("name", SCANS)
def test_a_scan_gives_x_y_and_z_to_the_last_digit(write, name):
    plain = write(name, SCANS[name])
    for path in plain, write(f"{name}.gz", gzip.compress(plain.read_bytes())):
        cloud = lh.load_embedding(path)
        assert_array_equal(cloud.vectors, POINTS)
        assert (cloud.metric, cloud.words, cloud.columns) == ("euclidean", None, ["x", "y", "z"])


def test_a_plane_ply_and_a_scan_that_is_cut_short(write):
    assert_array_equal(
        lh.load_embedding(write("a.ply", ply("ascii", 30, axes="xy") + lines(POINTS[:, :2]))).vectors,
        POINTS[:, :2],
    )
    with pytest.raises(ValueError, match="promises 31 points, and has 30"):
        lh.load_embedding(write("a.pts", "31\n" + lines(POINTS)))


@pytest.mark.parametrize("blank", [np.nan, np.inf, 0])
@pytest.mark.parametrize("name", ["a.xyz", "a.ply"])
def test_points_with_no_return_are_left_out_and_counted(write, name, blank):
    points = np.where(np.arange(30)[:, None] % 3, POINTS, blank)
    header = ply("ascii", 30, "property uchar red\n") if name == "a.ply" else "x y z red\n"
    with pytest.warns(UserWarning, match="10 of 30 points have no return"):
        cloud = lh.load_embedding(write(name, header + lines(points, COLOURS[:, 0])))
    assert_array_equal(cloud.vectors, POINTS[np.arange(30) % 3 > 0])
    assert_array_equal(cloud.metadata["red"], COLOURS[np.arange(30) % 3 > 0, 0])


def betti(path):
    tree = lh.load_complex(path)
    tree.compute_persistence(persistence_dim_max=True)
    return tree.betti_numbers()


@pytest.mark.parametrize("ending", ["ply", "obj", "off", "stl"])
def test_a_surface_that_was_split_along_its_edges_is_whole_again(tmp_path, ending):
    torus = trimesh.creation.torus(3, 1, 8, 6)
    torus.unmerge_vertices()
    torus.vertices += RNG.uniform(-1e-7, 1e-7, torus.vertices.shape)
    torus.export(tmp_path / f"a.{ending}")
    with pytest.warns(UserWarning, match="on seams were joined"):
        assert betti(tmp_path / f"a.{ending}") == [1, 2, 1]


def test_closed_surfaces_that_touch_stay_apart(tmp_path):
    box = trimesh.creation.box()
    trimesh.util.concatenate(box, box.copy().apply_translation([1, 1, 1])).export(tmp_path / "a.ply")
    assert betti(tmp_path / "a.ply") == [2, 0, 2]


@pytest.mark.parametrize("title", ["pièce", "vertex_normal"])
def test_the_name_in_a_text_stl_is_not_read(write, title):
    facets = trimesh.creation.box().export(file_type="stl_ascii").split("\n", 1)[1]
    assert betti(write("a.stl", f"solid {title}\n{facets}")) == [1, 0, 1]


@pytest.mark.parametrize("name", ["a.las", "a.laz"])
def test_las(tmp_path, write, name):
    laspy = pytest.importorskip("laspy")
    scan = laspy.create(point_format=3)
    scan.header.offsets, scan.header.scales = POINTS.min(axis=0), [1e-4] * 3
    scan.x, scan.y, scan.z = POINTS.T
    scan.intensity, scan.classification = COLOURS[:, 0], COLOURS[:, 1] % 7
    scan.write(tmp_path / name)
    cloud = lh.load_embedding(tmp_path / name)
    assert_allclose(cloud.vectors, POINTS, 0, 1e-6)
    assert cloud.metadata.to_dict("list") == {
        "intensity": [*COLOURS[:, 0]],
        "classification": [*COLOURS[:, 1] % 7],
    }
    with pytest.raises(ValueError, match="cut short"):
        lh.load_embedding(write(f"cut-{name}", (tmp_path / name).read_bytes()[:-68]))


def test_swc(write):
    nodes = (
        "# by Zoë\n# x y z\n 1 1 0 0 0 2.5 -1\n 5 3 1.5 0 0 1 1\n 3 3 2 1 0 0.5 5\n 4 3 2 -1 0 .5 5 # a tip\n"
    )
    neuron = lh.load_embedding(write("a.swc", nodes))
    assert neuron.vectors.tolist() == [[0, 0, 0], [1.5, 0, 0], [2, 1, 0], [2, -1, 0]]
    assert neuron.metadata["radius"].tolist() == [2.5, 1, 0.5, 0.5]
    edges = [s for s, _ in lh.load_complex(write("a.swc", nodes)).get_simplices() if len(s) == 2]
    assert sorted(edges) == [[0, 1], [1, 2], [1, 3]]
    with pytest.raises(ValueError, match="parent does not exist"):
        lh.load_complex(write("a.swc", nodes + "6 3 3 1 0 1 9\n"))


@pytest.mark.filterwarnings("default::UserWarning")
@pd.option_context("future.infer_string", False)  # anndata 0.12 cannot write the strings of pandas 3
def test_anndata_live_and_saved(tmp_path):
    anndata = pytest.importorskip("anndata")
    counts, components = sparse.random(30, 60, 0.2, "csr", random_state=0), RNG.normal(size=(30, 24))
    names = pd.Index([f"cell{row}" for row in range(30)], dtype=object)
    cells = anndata.AnnData(
        counts, pd.DataFrame({"depth": np.arange(30)}, names), pd.DataFrame(index=names.append(names + "b"))
    )
    with pytest.raises(ValueError, match="no X_pca.*columns="):
        lh.load_embedding(cells)
    cells.obsm = {"X_pca": components, "X_umap": components[:, 5:7]}
    cells.write_h5ad(tmp_path / "a.h5ad")
    for source in cells, tmp_path / "a.h5ad":
        found = lh.load_embedding(source)
        assert_array_equal(found.vectors, components)
        assert (found.metric, found.words, found.metadata["depth"][7]) == ("euclidean", list(names), 7)
        assert_array_equal(lh.load_embedding(source, columns="X_umap").vectors, components[:, 5:7])
        assert_array_equal(lh.load_embedding(source, columns=["X_pca", 0, 2]).vectors, components[:, [0, 2]])
        assert_array_equal(lh.load_embedding(source, columns="X").vectors, counts.toarray())
    assert_array_equal(lh.LocalHomology(6.0).fit(cells).betti_, lh.LocalHomology(6.0).fit(components).betti_)
