"""Meshes, scans and molecules, as points and as complexes."""

import gzip
import itertools
import struct
import zipfile

import gudhi
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from oracles import closure

import lhgudhi as lh

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# A square, a triangle on one of its sides, and a last vertex that no face uses.
POINTS = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0.5, 2, -1.25], [9, 9, 9]]
SIMPLICES = [(0, 1, 2), (0, 2, 3), (2, 3, 4), (5,)]


def rows(form):
    return "".join(form.format(*point, at=at) + "\n" for at, point in enumerate(POINTS))


def ply(kind, n_faces):
    return (
        f"ply\nformat {kind} 1.0\ncomment scanned\nelement vertex 6\nproperty uchar red\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {n_faces}\nproperty list uchar int vertex_indices\nend_header\n"
    )


def binary_ply(order, faces):
    header = ply("binary_little_endian" if order == "<" else "binary_big_endian", len(faces))
    vertices = [struct.pack(f"{order}B3f", 200 + at, *point) for at, point in enumerate(POINTS)]
    lists = [struct.pack(f"{order}B{len(face)}i", len(face), *face) for face in faces]
    return b"".join([header.encode(), *vertices, *lists])


XYZ, FACES = rows("{} {} {}"), "4 0 1 2 3\n3 2 3 4\n"
MESHES = {
    "plain.off": f"# made by hand\nOFF\n6 2 0\n\n{XYZ}{FACES}",
    "off.txt": f"\ufeffOFF\n6 2 0\n{XYZ}{FACES}".replace("\n", "\r\n"),
    "modelnet.off": f"OFF6 2 0\n{XYZ}{FACES}",
    "red.off": "COFF\n6 2 0\n" + rows("{} {} {} 20{at} 0 0 255") + FACES.replace("\n", " 0.5 0 0\n"),
    "red.obj": "mtllib a.mtl\n"
    + rows("v {} {} {} 20{at} 0 0")
    + "vt 0 0\nf 1/1/1 2/1/1 \\\n3/1/1 4/1/1\nf 3//1 4//1 5//1",
    "relative.obj": rows("v {} {} {}").replace("v 0.5", "f -4 -3 -2 -1\nv 0.5") + "f -4 -3 -2 -2\n",
    "red.ply": ply("ascii", 2) + rows("20{at} {} {} {}") + FACES,
    "red-spaced.ply": (ply("ascii", 2) + rows("20{at} {} {} {}") + " \n" + FACES).replace("\n", "\r\n"),
    "red-little.ply": binary_ply("<", SIMPLICES[:3]),
    "red-mixed.ply": binary_ply("<", [(0, 1, 2, 3), (2, 3, 4)]),
    "red-big.ply": binary_ply(">", SIMPLICES[:3]),
}


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return written


def simplices(path):
    return {tuple(simplex) for simplex, _ in lh.load_complex(path).get_simplices()}


def faces_of(listed):
    return {tuple(sorted(simplex)) for simplex in closure(listed)}


@pytest.mark.parametrize("name", MESHES)
def test_a_mesh_gives_its_vertices_in_order_and_its_faces(write, tmp_path, name):
    plain = write(name, MESHES[name])
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(plain, f"folder/{name}")
    for path in plain, write(f"{name}.gz", gzip.compress(plain.read_bytes())), tmp_path / "a.zip":
        cloud = lh.load_embedding(path)
        assert_array_equal(cloud.vectors, POINTS)
        assert cloud.metric == "euclidean" and cloud.words is None
        assert simplices(path) == faces_of(SIMPLICES)
        if name.startswith("red"):
            assert cloud.metadata["red"].tolist() == [*range(200, 206)]


def test_stl_shares_its_corners(write):
    triangles = [np.float32(POINTS)[list(face)].tobytes() for face in SIMPLICES[:3]]
    path = write("a.stl", bytes(80) + b"\3\0\0\0" + b"".join(bytes(12) + t + bytes(2) for t in triangles))
    assert_array_equal(lh.load_embedding(path).vectors, POINTS[:5])
    assert simplices(path) == faces_of(SIMPLICES[:3])


@pytest.mark.parametrize("dimension", [2, 3, 5])
def test_gudhis_own_off_files(tmp_path, dimension):
    points = np.random.default_rng(0).normal(size=(7, dimension))
    gudhi.write_points_to_off_file(str(tmp_path / "a.off"), points)
    assert_array_equal(lh.load_embedding(tmp_path / "a.off").vectors, points)
    with pytest.raises(ValueError, match="no faces"):
        lh.load_complex(tmp_path / "a.off")


def test_off_is_also_a_word(write):
    assert lh.load_embedding(write("v.txt", "OFF 1 2\nON 3 4\n")).words == ["OFF", "ON"]


def test_cutting_polygons_keeps_the_surface(write):
    # A sphere of three quads, each two of which share two sides.
    path = write("a.obj", rows("v {} {} {}") + "f 1 3 2 4\nf 1 4 2 5\nf 1 5 2 3\nl 1 6\n")
    found = simplices(path)
    triangles = [simplex for simplex in found if len(simplex) == 3]
    sides = [side for triangle in triangles for side in itertools.combinations(triangle, 2)]
    assert len(triangles) == 6 and {sides.count(side) for side in sides} == {2} and (0, 5) in found


@pytest.mark.parametrize(
    ("text", "metadata"),
    [
        ("6\nwater\n" + rows("H {} {} {}"), {"element": ["H"] * 6}),
        ("6\n\n" + rows("8 {} {} {} 0.5"), {"element": [8] * 6, "column_4": [0.5] * 6}),
        ("6\n" + rows("Na {} {} {}"), {"element": ["Na"] * 6}),
        ("6\n" + XYZ, None),
        (rows("{}, {}, {}, {at}"), {"column_3": [*range(6)]}),
        ("//X\tY\tZ\tIntensity\n" + rows("{}\t{}\t{}\t{at}"), {"intensity": [*range(6)]}),
    ],
)
def test_xyz(write, text, metadata):
    cloud = lh.load_embedding(write("a.xyz", text))
    assert_array_equal(cloud.vectors, POINTS)
    assert cloud.metric == "euclidean"
    assert (None if cloud.metadata is None else cloud.metadata.to_dict("list")) == metadata


def test_columns_choose_among_the_properties(write):
    path = write("a.ply", MESHES["red.ply"])
    assert lh.load_embedding(path, columns=["red", 1]).vectors[1].tolist() == [201, 1]
    with pytest.raises(ValueError, match="no column 'w'"):
        lh.load_embedding(path, columns=["w"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.off", f"OFF\n6 3 0\n{XYZ}{FACES}", "promises 6 vertices and 3 faces"),
        ("a.off", f"OFF\n6 1 0\n{XYZ}3 0 1 6", "line 9: a face is"),
        ("a.off", "OFF\n1 0 0\n1 2 3 4\n", "nOFF"),
        ("a.off", "OFF\n1 0 0\n1,5 2 3\n", "line 3: '1,5' is not a number"),
        ("a.obj", "v 0 0 0\nf 0 1 1", "counts them from 1"),
        ("a.obj", "v 0 0 0\nf 1 2 3", "line 2: there is no vertex 3"),
        ("a.obj", "v 0 0 nan", "no point with finite"),
        ("a.ply", ply("ascii", 0) + "1 2 3 4\n" * 5, "cut short.*row 5"),
        ("a.ply", "ply\nformat ascii 1.0\n", "cut short"),
        ("a.stl", "solid\n", "damaged"),
        ("a.xyz", "1\n\nH 0 0 0\n1\n\nH 0 0 1\n", "several frames"),
        ("a.xyz", "3\n\nH 0 0 0\nH 0 0 1\n", "promises 3"),
        ("a.xyz", "1 2 3\n4 5\n7 8 9\n", "line 2: a number is missing"),
    ],
)
def test_faulty_meshes(write, name, content, message):
    for load in lh.load_embedding, lh.load_complex:
        with pytest.raises(ValueError, match=message):
            load(write(name, content))


def test_a_faulty_face_spoils_the_complex_and_not_the_points(write):
    path = write("a.ply", binary_ply("<", [(0, 1, 9)]))
    assert_array_equal(lh.load_embedding(path).vectors, POINTS)
    with pytest.raises(ValueError, match="does not exist"):
        lh.load_complex(path)
