"""examples/fetch_data.py, on a local mirror whose files have the sources' formats."""

import gzip
import importlib.util
import io
import json
import struct
from pathlib import Path

import gudhi
import numpy as np
import pytest
from conftest import part_of
from scipy.io import savemat

import lhgudhi as lh

TINY_CLOUD = b"2 2\nbank -0.21291 1\nriver 0.5 0.00003\n"


@pytest.fixture
def script():
    path = Path(__file__).parents[1] / "examples" / "fetch_data.py"
    spec = importlib.util.spec_from_file_location("fetch_data", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def source(tmp_path):
    def place(path):
        file = tmp_path / "mirror" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    return place


@pytest.fixture
def run(script, tmp_path, monkeypatch):
    def main(*options):
        mirror = (tmp_path / "mirror").as_uri()
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.argv", ["fetch_data.py", "--mirror", mirror, *options])
        script.main()

    return main


def write_words(file, words):
    file.write_text(",0\n" + "".join(f"{row},{word}\n" for row, word in enumerate(words)))


@pytest.fixture
def tiny_clouds(script, source):
    write_words(source(script.WORDS), ["bank", "river"])
    for path in script.GLOVE, script.SKIPGRAM:
        np.savetxt(source(path), np.float32([[-0.21291, 1], [0.5, 3e-5]]))


def test_a_file_with_another_checksum_is_not_put_in_place(tiny_clouds, run, capsys):
    with pytest.raises(SystemExit, match="2 of the files"):
        run("--only", "paper")
    assert "checksum differs" in capsys.readouterr().out
    assert not Path("data/paper/glove.txt").exists()
    assert Path("data/paper/glove-unchecked.txt").read_bytes() == TINY_CLOUD


def test_a_right_file_is_kept_and_a_damaged_one_replaced(tiny_clouds, script, source, run):
    for name in "paper/glove.txt", "paper/skipgram.txt":
        script.CHECKSUMS[name] = script.checksum(name, TINY_CLOUD)
    run("--only", "paper")
    source(script.SKIPGRAM).unlink()
    Path("data/paper/glove.txt").write_text("2 2\n")
    with pytest.raises(SystemExit, match="1 of the files"):
        run("--only", "paper", "--check")
    run("--only", "paper")
    assert list(lh.load_embedding("data/paper/glove.txt").words) == ["bank", "river"]


def test_each_absent_or_garbled_source_is_reported(script, source, run, capsys):
    for path in script.CONFORMATIONS, script.TWSI:
        source(path).write_text("<html>Sign in</html>")
    with pytest.raises(SystemExit, match="16 of the files"):
        run()
    printed = capsys.readouterr().out
    assert printed.count("failed") == 16 and script.WORDS in printed
    assert not Path("data").exists()


def test_twsi_keeps_five_sentences_of_a_sense(script, source, run):
    records = ["context_id\ttarget\ttarget_pos\ttarget_position\tgold_sense_ids\t\t\t\tcontext"]
    for word, sense, count in ("air", 1, 6), ("air", 2, 4), ("zoo", 1, 5):
        records += [f"{n}\t{word}\tn\t6,9\t{sense}\t\tsky:2\t\tNo {n}é {word}  . " for n in range(count)]
    source(script.TWSI).write_bytes(gzip.compress("\n".join(records).encode()))
    with pytest.raises(SystemExit, match="2 of the files"):
        run("--only", "senses")
    rows = Path("data/senses/twsi-dev-unchecked.tsv").read_text("utf-8").splitlines()
    assert rows[1:] == [f"air\t{'test' if n % 2 else 'train'}\t1\t2\tNo {n}é air ." for n in range(5)]


def test_the_real_data_in_the_sources_formats_converts_to_its_checksums(data, script, source, run, capsys):
    for name, path in ("glove", script.GLOVE), ("skipgram", script.SKIPGRAM):
        table = np.loadtxt(data / f"paper/{name}.txt", dtype=str, skiprows=1)
        write_words(source(script.WORDS), table[:, 0])
        np.savetxt(source(path), table[:, 1:].astype(np.float32))
    with np.load(data / "shapes/cyclooctane.npz") as arrays:
        savemat(source(script.CONFORMATIONS), {"pointsCycloOctane": arrays["points"]})
        savemat(source(script.SINGULAR), {"singularity_indices_PH": arrays["singular"][:, None] + 1.0})
    rows = [line.split("\t") for line in script.lines((data / "senses/coarsewsd20-dev.tsv").read_bytes())]
    for word in script.COARSEWSD_WORDS:
        folder = f"{script.COARSEWSD}/{word}"
        senses = sorted({row[2] for row in rows if row[0] == word})
        source(f"{folder}/classes_map.txt").write_text(json.dumps(dict(enumerate(senses))))
        for part in "train", "test":
            uses = [row for row in rows if row[:2] == [word, part]]
            source(f"{folder}/{part}.data.txt").write_text("\n".join("\t".join(u[3:]) for u in uses), "utf-8")
            source(f"{folder}/{part}.gold.txt").write_text("\n".join(str(senses.index(u[2])) for u in uses))
    del script.CONVERTERS["senses/twsi-dev.tsv"]
    run("--only", "paper", "shapes", "senses")
    assert capsys.readouterr().out.count("checksum matches") == 4


def test_the_real_clouds_as_meshes_convert_to_their_checksums(data, script, source, run, capsys):
    for name, path in script.MESHES.items():
        points = np.load(part_of(data, "real-clouds") / "manifold" / f"{name}.npz")["points"].astype(float)
        if path.endswith(".off"):
            gudhi.write_points_to_off_file(str(source(path)), points)
        else:  # with a first vertex that no face uses
            used = "p " + " ".join(map(str, range(2, len(points) + 2)))
            np.savetxt(source(path), points, "v %.9g %.9g %.9g", header="v 9 9 9", footer=used, comments="")
    del script.CONVERTERS["clouds/streets.npy"]
    run("--only", "clouds")
    assert capsys.readouterr().out.count("checksum matches") == 10


def test_the_lines_of_a_shapefile_become_straight_pieces(script):
    def record(firsts, points):
        body = struct.pack("<i4d2i", 3, 0, 0, 0, 0, len(firsts), len(points))
        body += np.array(firsts, "<i4").tobytes() + np.array(points, "<f8").tobytes()
        return struct.pack(">2i", 1, len(body) // 2) + body

    header = (bytes(36) + struct.pack("<2d", 10, 20)).ljust(100, b"\0")
    lines = record([0], [[10, 20], [11, 20], [11, 22]]) + record(
        [0, 2], [[10, 21], [12, 21], [13, 20], [13, 24]]
    )
    pieces = np.load(io.BytesIO(script.streets(lambda _: header + lines)))
    assert pieces.tolist() == [[0, 0, 1, 0], [1, 0, 1, 2], [0, 1, 2, 1], [3, 0, 3, 4]]
