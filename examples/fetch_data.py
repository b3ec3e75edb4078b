"""Download the outside data of the manual's tables, convert it and check it. docs/data.md describes each file.

    python examples/fetch_data.py [FOLDER] [--only paper shapes senses clouds] [--check]

FOLDER is `data` by default. A file that is there with the right checksum is not downloaded again.
"""

import argparse
import gzip
import hashlib
import io
import json
import struct
import sys
import tempfile
from collections import Counter
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen
from zipfile import BadZipFile

import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from lhgudhi.readers.mesh_files import read_obj, read_off
from lhgudhi.readers.registry import open_file
from lhgudhi.readers.table import Reading

HOST = "https://raw.githubusercontent.com"
PAPER = "temcinas/applied_topology_project"
WORDS = f"{PAPER}/541b8f09ff8906a2b5cb48a191f4eb817d98a0c8/words_df.csv"
GLOVE = f"{PAPER}/541b8f09ff8906a2b5cb48a191f4eb817d98a0c8/glove_data.txt"
SKIPGRAM = f"{PAPER}/7807709f506edf8cc4f5b48bc9c73b3748b01b54/word2vec_data.txt"
CONFORMATIONS = (
    "appliedtopology/javaplex/b430e14717ca5b09fefe254f17583a34c023e387/"
    "src/matlab/for_distribution/tutorial_examples/pointsCycloOctane.mat"
)
SINGULAR = (
    "stolzbernadette/Geometric-Anomalies/aa2396fb93814a7fc424792fc8e26eab89f701ee/"
    "Data_Sets/Comparison_Singularity_Sets/singularity_indicesCycloOctane_PH0.4.mat"
)
COARSEWSD = "danlou/bert-disambiguation/e1b829108b03c374a52e8b9ddf070925e41f2382/data/CoarseWSD-20"
TWSI = "uhh-lt/context-eval/f071d50d1fd7561f4739791807053db5610412cf/data/Dataset-TWSI-dev.csv.gz"
MODELS = "alecjacobson/common-3d-test-models/8a4f864/data"
LIBIGL = "libigl/libigl-tutorial-data/c1f9ede"
STEIN = "odedstein/meshes/8352132/objects"
STREETS = "pysal/libpysal/v4.13.0/libpysal/examples/geodanet/streets.shp"
MESHES = {
    "bunny": f"{MODELS}/stanford-bunny.obj",
    "rocker_arm": f"{MODELS}/rocker-arm.obj",
    "spot": f"{MODELS}/spot.obj",
    "cheburashka": f"{MODELS}/cheburashka.obj",
    "three_holes": f"{LIBIGL}/3holes.off",
    "lion_head": f"{LIBIGL}/lion.off",
    "hammer": f"{STEIN}/hammer/hammer.obj",
    "plane_holes": f"{STEIN}/plane/plane_holes.obj",
    "mountain": f"{STEIN}/mountain/mountain.obj",
    "klein5d": "GUDHI/gudhi-devel/68ebe62/data/points/Kl.off",
}

COARSEWSD_WORDS = ["apple", "bank", "bow", "club", "deck", "hood", "mole", "pound", "spring", "trunk"]
TWSI_WORDS = """
accident account adult advantage air alternative appearance application art assault back background ball
benefit bishop body box branch brand bronze challenge chance channel circuit claim class component conflict
copy cost counter couple course coverage crash criminal cycle damage dark day demand depth division drop
editor effort element entrance entry establishment evil exchange executive existence experience facility
failure faith fall farm favor feel fight fighter file final finish firm folk foot frequency game gas
generation gold grade graduate guest hair head height home honor house image independence instrumental
intelligence interest introduction journey law leg limit link literature lot magazine mail mark material
message metal mind minister mission model movement native nature need note offensive offer opera opposite
opposition output paper part partner party path pattern peak people performance personality phase philosophy
picture piece plant plot point post power practice presence prime programme progress promotion property
protein quality question rail reaction recognition record reference representation request reserve residence
resistance review rock rule scale scene secret secretary sequence series service side sign signal sister site
soul source sport spot spring staff stage state station status store strike struggle study successor suit
supply talk tall target theater thing top tour trading traffic transfer treatment tree trial union unit use
value vision vote water way weight wheel wood
"""
TWSI_PARTS = ["train", "test", "train", "test", "train"]  # of a sense's five sentences

# Of the files from which the manual's tables were made.
CHECKSUMS = {
    "paper/skipgram.txt": "2a06d8cb42ae11118b3fb5b8c19192e9986ab79abcda55ffcbb0613495bd4537",
    "paper/glove.txt": "f47ee66cf07c2241a1d0463c12e5cad17c8c318883f3d5eed81607fffd7af523",
    "shapes/cyclooctane.npz": "605789c829e51e01f4befa681cc0e693e8ab241ac7fec9da35b0d3acf8aade10",
    "senses/coarsewsd20-dev.tsv": "61a87f3fb652cf4aafb07d2509a9b5d8940fbf6ed880583561023335e914871a",
    "senses/twsi-dev.tsv": "5b9523bd07379032f239779362f983fe4806c043953b0be01fbf985dfd630774",
    "clouds/bunny.npy": "36d3306070277eea75e3c2c5d8ccfce9ccb2f4593e032086c39631be82381974",
    "clouds/rocker_arm.npy": "84d602ec02e1dec567b42cd5b9bc901a833a41546f6272275c176b9e67011213",
    "clouds/spot.npy": "01d4e298b93a854fb213865e01abd7097d52d44032d37412be1af3b09703fd7d",
    "clouds/cheburashka.npy": "36717114ff1ce9cdcea87e0b76495abc265aadcbedf35aeb540ef488bcf24836",
    "clouds/three_holes.npy": "614a91f19c68073a1853312d341a1d76896e7cc7cd399229ab71505da237eac0",
    "clouds/lion_head.npy": "28f30279fe18fbea6ff0a55906d99452240db419f0f78d8c563fa0c13bb07057",
    "clouds/hammer.npy": "b00102665512a1d6d46068dd5286caa8eb968c9306f662442d797cbb5f582d3f",
    "clouds/plane_holes.npy": "b081e3eed6ff4196277a1ab9c86a8222f24f61f6704001ef6ee0578e38df61aa",
    "clouds/mountain.npy": "ffab49972c6abd80cc6cb92e01304abb8a30b5573e0e5016b65865427c19c66b",
    "clouds/klein5d.npy": "e40ce0594c65936300965f93484c5bcabb40e51f3717dc38b641e7ed326ae2d0",
    "clouds/streets.npy": "ee08ad7935ef90cf826a0cf96235a64e5920371a397c1ae7c92de556fbe1cf77",
}
FAULTS = (OSError, EOFError, ValueError, LookupError, HTTPException, MatReadError, BadZipFile, struct.error)


def download(host, path):
    try:
        with urlopen(f"{host}/{path}", timeout=60) as response:
            return response.read()
    except OSError as error:
        raise OSError(f"cannot download {host}/{path}: {error}") from error


def lines(content):
    # Split as bytes: a sentence may hold characters at which str.splitlines breaks.
    return [line.decode("utf-8") for line in content.splitlines() if line.strip()]


def cloud(path, get):
    """Word2vec text, from a bare matrix of float32 values and the table of its rows' words."""
    words = [line.split(",")[1] for line in lines(get(WORDS))[1:]]
    vectors = np.loadtxt(lines(get(path)), dtype=np.float32, ndmin=2)
    if len(words) != len(vectors):
        raise ValueError(f"{len(words)} words for {len(vectors)} vectors")
    text = f"{len(words)} {vectors.shape[1]}\n"
    for word, vector in zip(words, vectors):
        numbers = [np.format_float_positional(value, trim="-") for value in vector]
        text += " ".join([word, *numbers]) + "\n"
    return text.encode()


def cyclooctane(get):
    points = loadmat(io.BytesIO(get(CONFORMATIONS)))["pointsCycloOctane"]
    rows = loadmat(io.BytesIO(get(SINGULAR)))["singularity_indices_PH"]
    file = io.BytesIO()
    np.savez_compressed(
        file, points=points, singular=rows.ravel().astype(np.int64) - 1
    )  # MATLAB counts from 1
    return file.getvalue()


def sense_table(rows):
    header = ("word", "part", "sense", "position", "text")
    return "".join("\t".join(row) + "\n" for row in [header, *rows]).encode()


def coarsewsd(get):
    rows = []
    for word in COARSEWSD_WORDS:
        names = json.loads(get(f"{COARSEWSD}/{word}/classes_map.txt"))
        for part in "train", "test":
            uses = lines(get(f"{COARSEWSD}/{word}/{part}.data.txt"))
            labels = lines(get(f"{COARSEWSD}/{word}/{part}.gold.txt"))
            for use, label in zip(uses, labels, strict=True):
                position, text = use.split("\t")
                rows.append((word, part, names[label.strip()], position, text))
    return sense_table(rows)


def twsi(get):
    """The first five sentences of each sense that has five, for the chosen words."""
    words = set(TWSI_WORDS.split())
    records = [line.split("\t") for line in lines(gzip.decompress(get(TWSI)))]
    records = [record for record in records if record[1] in words]
    sizes = Counter((record[1], record[4]) for record in records)
    rows, seen = [], Counter()
    for record in records:
        _, word, _, span, sense, _, _, _, text = record[:9]
        if seen[word, sense] < len(TWSI_PARTS) <= sizes[word, sense]:
            start = int(span.split(",")[0])
            position = len(text[:start].split())
            rows.append((word, TWSI_PARTS[seen[word, sense]], sense, str(position), " ".join(text.split())))
            seen[word, sense] += 1
    if not rows:
        raise ValueError("the source has no sense of the chosen words with five sentences")
    return sense_table(rows)


def vertices(path, get):
    """A mesh's vertices in single precision, without those that none of its faces uses."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, Path(path).name)
        file.write_bytes(get(path))
        reading = Reading(needs_faces=True)
        with open_file(file, path, reading.encoding) as opened:
            mesh = (read_obj if file.suffix == ".obj" else read_off)(opened, reading)
    points = mesh.table(reading).vectors
    used = sorted({vertex for face in mesh.faces for vertex in face}) or slice(None)
    file = io.BytesIO()
    np.save(file, points[used].astype(np.float32))
    return file.getvalue()


def streets(get):
    """The straight pieces of a shapefile's lines, as rows of x, y, x, y from the corner of its box."""
    content, pieces = get(STREETS), []
    corner, start = np.frombuffer(content, "<f8", 2, 36), 100
    while start < len(content):
        n_parts, n_points = struct.unpack_from("<2i", content, start + 44)
        firsts = np.frombuffer(content, "<i4", n_parts, start + 52)
        points = np.frombuffer(content, "<f8", 2 * n_points, start + 52 + 4 * n_parts).reshape(-1, 2) - corner
        pieces += [np.hstack([line[:-1], line[1:]]) for line in np.split(points, firsts[1:])]
        start += 8 + 2 * struct.unpack_from(">i", content, start + 4)[0]
    file = io.BytesIO()
    np.save(file, np.vstack(pieces).astype(np.float32))
    return file.getvalue()


CONVERTERS = {
    "paper/skipgram.txt": partial(cloud, SKIPGRAM),
    "paper/glove.txt": partial(cloud, GLOVE),
    "shapes/cyclooctane.npz": cyclooctane,
    "senses/coarsewsd20-dev.tsv": coarsewsd,
    "senses/twsi-dev.tsv": twsi,
    **{f"clouds/{name}.npy": partial(vertices, path) for name, path in MESHES.items()},
    "clouds/streets.npy": streets,
}


def checksum(name, content):
    """SHA-256 of a text file, or of an archive's numbers, since its bytes depend on the compressor."""
    if name.endswith(".npz"):
        with np.load(io.BytesIO(content)) as arrays:
            # The coordinates are published to four decimals.
            numbers = [np.rint(arrays["points"] * 1e4), arrays["singular"]]
        content = b"".join(array.astype("<i8").tobytes() for array in numbers)
    elif name.endswith(".npy"):
        content = np.load(io.BytesIO(content)).astype("<f4").tobytes()
    return hashlib.sha256(content).hexdigest()


def verdict(name, file):
    """Whether the file can be used, and why."""
    if not file.is_file():
        return False, "missing"
    try:
        if checksum(name, file.read_bytes()) == CHECKSUMS[name]:
            return True, "checksum matches"
    except FAULTS as error:
        return False, f"unreadable: {error}"
    return False, "checksum differs"


def fetch(name, file, get):
    """Puts the file in place once it has been checked."""
    unchecked = file.with_stem(f"{file.stem}-unchecked")
    try:
        content = CONVERTERS[name](get)
        file.parent.mkdir(parents=True, exist_ok=True)
        unchecked.write_bytes(content)
    except FAULTS as error:
        return False, f"failed: {type(error).__name__}: {error}"
    usable, message = verdict(name, unchecked)
    if not usable:
        return False, f"{message}; left as {unchecked.name}"
    unchecked.replace(file)
    return True, message


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    groups = ["paper", "shapes", "senses", "clouds"]
    parser.add_argument("folder", type=Path, nargs="?", default=Path("data"), metavar="FOLDER")
    parser.add_argument("--only", nargs="+", choices=groups, default=groups, help="the subfolders to fill")
    parser.add_argument(
        "--check", action="store_true", help="check the files that are there; download nothing"
    )
    parser.add_argument("--mirror", default=HOST, metavar="URL", help="serves OWNER/REPOSITORY/COMMIT/PATH")
    given = parser.parse_args()

    failures = 0
    for name in CONVERTERS:
        if name.split("/")[0] not in given.only:
            continue
        file = given.folder / name
        usable, message = verdict(name, file)
        if not given.check and not usable:
            usable, message = fetch(name, file, partial(download, given.mirror.rstrip("/")))
        print(f"{file}: {message}", flush=True)
        failures += not usable
    if failures:
        sys.exit(f"{failures} of the files cannot be used; see docs/data.md")


if __name__ == "__main__":
    main()
