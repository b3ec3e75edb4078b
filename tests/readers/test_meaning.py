"""A table means the same in every format, and as a live DataFrame."""

import csv
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import part_of
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_diabetes

import lhgudhi as lh

pytestmark = pytest.mark.filterwarnings("ignore:columns that are not coordinates", "ignore:skipped above")

X = np.random.default_rng(0).normal(size=(6, 3)).round(5)
WIDE = np.random.default_rng(1).normal(size=(6, 24)).round(5)
D = squareform(pdist(X).round(5))
WORDS = ["NA", "null", "nan", "007", "1e5", "café"]
NAMES = ["id", "x", "class", "river", "fund", "d1"]
TEXTS = ['say "no", twice', "two\n\nlines", "a;b", "3, 4", "#1", "it's"]
XYZ = pd.DataFrame(X, columns=list("xyz"))

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv with row numbers": lambda frame, path: frame.to_csv(path),
    "european": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
    "excel unicode": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "write.csv": lambda frame, path: frame.rename(lambda n: str(n + 1)).to_csv(
        path, quoting=csv.QUOTE_NONNUMERIC
    ),
    "write.table": lambda frame, path: frame.rename(lambda n: str(2 * n + 1)).to_csv(
        path, sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC, doublequote=False, escapechar="\\"
    ),
    "parquet": lambda frame, path: frame.rename(columns=str).to_parquet(path),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    **{
        f"json {orient}": lambda frame, path, orient=orient: frame.to_json(path, orient=orient)
        for orient in ("records", "split", "index", "columns", "table")
    },
    "live": None,
}

# The table, then its names, coordinates, metric and metadata.
TABLES = {
    "cloud": (XYZ, None, X, "euclidean", []),
    "classes": (XYZ.assign(part=[0.0, 0, 1, 1, 0, 1], heat=X[:, 0]), None, X, "euclidean", ["part", "heat"]),
    "landmarks": (XYZ.assign(name=NAMES), NAMES, X, "euclidean", []),
    "odd words": (XYZ.assign(word=WORDS), WORDS, X, "angular", []),
    "repeated words": (XYZ.assign(token=["a"] * 6), ["a"] * 6, X, "angular", []),
    "sentences": (XYZ.assign(text=TEXTS), TEXTS, X, "angular", []),
    "keys": (
        pd.DataFrame(WIDE).add_prefix("dim_").assign(term=WORDS, term_id=range(6), docs=range(9, 15)),
        *(WORDS, WIDE, "angular", ["term_id", "docs"]),
    ),
    "years": (pd.DataFrame(X, columns=[1990, 2000, 2010]).assign(land=NAMES), NAMES, X, "euclidean", []),
    "wide": (pd.DataFrame(WIDE).add_prefix("V").assign(gene=NAMES), NAMES, WIDE, "euclidean", []),
    "lists": (pd.DataFrame({"text": TEXTS, "n": range(6), "e": X.tolist()}), TEXTS, X, "angular", ["n"]),
    "arrays": (pd.DataFrame({"name": NAMES, "e": list(WIDE)}), NAMES, WIDE, "angular", []),
    "positions": (pd.DataFrame({"name": NAMES, "at": X.tolist()}), NAMES, X, "euclidean", []),
    "height": (XYZ.rename(columns={"z": "height"}), None, X, "euclidean", []),
    "angles": (
        pd.DataFrame(WIDE[:, :4], columns=["phi", "psi", "chi1", "chi2"]),
        None,
        WIDE[:, :4],
        "euclidean",
        [],
    ),
    "two sensors": (
        pd.DataFrame(
            WIDE[:, :6], columns=[f"{part}_{axis}" for part in ("acc", "gyro") for axis in "xyz"]
        ).assign(**{"Time (s)": X[:, 0]}),
        *(None, WIDE[:, :6], "euclidean", ["Time (s)"]),
    ),
    "units": (XYZ.add_suffix(" [mm]").assign(heat=X[:, 0]), None, X, "euclidean", ["heat"]),
    "distances": (pd.DataFrame(D, columns=NAMES), NAMES, D, "precomputed", []),
}


@pytest.fixture
def load(tmp_path):
    def load(frame, form="live", **options):
        if WRITERS[form] is None:
            return lh.load_embedding(frame, **options)
        WRITERS[form](frame, tmp_path / "table")
        return lh.load_embedding(tmp_path / "table", **options)

    return load


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "table").write_text(text, "utf-8")
        return lh.load_embedding(tmp_path / "table", **options)

    return read


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize("table", TABLES)
def test_a_table_means_the_same_in_every_format(load, table, form):
    frame, words, vectors, metric, metadata = TABLES[table]
    embedding = load(frame, form)
    assert (embedding.words, embedding.metric) == (words, metric)
    assert_allclose(embedding.vectors, vectors, rtol=1e-6)
    kept = {} if embedding.metadata is None else embedding.metadata.to_dict("list")
    assert kept == frame[metadata].to_dict("list")


@pytest.mark.parametrize("form", ["live", "csv", "parquet", "jsonl"])
def test_where_two_readings_remain_an_option_settles_it(load, form):
    people = pd.DataFrame(X, columns=["height", "weight", "pulse"]).assign(ward=[1, 2, 1, 2, 3, 1])
    with pytest.raises(ValueError, match=r"differ in kind.*ward.*columns="):
        load(people, form)
    assert_array_equal(load(people, form, columns=["Pulse", 0]).vectors, X[:, [2, 0]])
    with pytest.raises(ValueError, match="no column 'age'"):
        load(people, form, columns=["age"])
    both = pd.DataFrame({"a": X.tolist(), "b": WIDE.tolist()})
    with pytest.raises(ValueError, match=r"several columns hold vectors.*columns="):
        load(both, form)
    assert_array_equal(load(both, form, columns=["b"]).vectors, WIDE)
    correlations = pd.DataFrame(np.corrcoef(WIDE), columns=NAMES)
    with pytest.raises(ValueError, match=r"correlations.*metric="):
        load(correlations, form)
    assert load(pd.DataFrame(D).add_prefix("d"), form, metric="euclidean").metric == "euclidean"


@pytest.mark.parametrize("form", ["live", "csv", "jsonl"])
def test_a_damaged_coordinate_is_refused_and_not_set_aside(load, form):
    for column in ["?"] * 6, [None] * 6, [0.5, "n/a", 1, 2, 3, 4]:
        with pytest.raises(ValueError, match="number|not finite"):
            load(XYZ.assign(y=column), form)
        with pytest.raises(ValueError, match="number|not finite"):
            load(XYZ[["x", "y"]].assign(y=column), form)
    with pytest.raises(ValueError, match="row 5: it has 2 numbers"):
        load(pd.DataFrame({"e": [*X[:5].tolist(), [1.5, 2.5]]}), form)


def test_scikit_learns_diabetes_keeps_its_ten_columns():
    frame = load_diabetes(as_frame=True).data
    assert lh.load_embedding(frame).columns == list(frame)


@pytest.mark.parametrize("header", [True, False])
def test_a_clock_of_any_name_is_no_coordinate_unasked(read, header):
    frame = pd.DataFrame(lh.make_sphere(30), columns=["roll", "pitch", "yaw"])
    frame.insert(0, "Zeit", np.arange(30) / 7)
    with pytest.raises(ValueError, match="may be a clock.*columns="):
        read(frame.to_csv(index=False, header=header))


@pytest.mark.parametrize("form", ["{} m", "{}mm", "({})", "POINT ({} 2.5)", "3:{}"])
def test_a_wrapped_measurement_does_not_pass_for_names(read, form):
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "c": [form.format(abs(v)) for v in X[:, 2]]})
    with pytest.raises(ValueError, match="line 2: .* is not a number"):
        read(frame.to_csv(index=False))


def test_what_other_programs_write(read):
    paraview = pd.DataFrame(WIDE[:, :4], columns=["Pressure", "Points:0", "Points:1", "Points:2"])
    assert_array_equal(read(paraview.to_csv(index=False)).vectors, WIDE[:, 1:4])
    plink = read("".join(f"F{n} I{n} {x} {y}\n" for n, (x, y, _) in enumerate(X)))
    assert (plink.metric, plink.words[1]) == ("euclidean", "F1")
    assert_array_equal(read(json.dumps({"unit": "m", "rows": WIDE.tolist()})).vectors, WIDE)
    columns = json.dumps({"lat": WIDE[0].tolist(), "lon": WIDE[1].tolist()})
    assert_array_equal(read(columns, columns=["lat", "lon"]).vectors, WIDE[:2].T)
    oriented = pd.DataFrame(np.c_[X, lh.make_sphere(6)]).to_csv(header=False, index=False)
    for text in columns, oriented:
        with pytest.raises(ValueError, match="may be .*columns="):
            read(text)


def test_the_header_of_savetxt_names_the_columns(read):
    text = "# time x y z\n" + pd.DataFrame(WIDE[:, :4]).to_csv(sep=" ", header=False, index=False)
    assert_array_equal(read(text).vectors, WIDE[:, 1:4])


def test_arrows_own_types_for_vectors(tmp_path):
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(WIDE)
    pq.write_table(pa.table({"word": NAMES, "e": tensors}), tmp_path / "a")
    lists = pd.array(WIDE.tolist(), pd.ArrowDtype(pa.list_(pa.float64())))
    pd.DataFrame({"e": lists}, NAMES).to_parquet(tmp_path / "b")
    for name in "ab":
        found = lh.load_embedding(tmp_path / name)
        assert (found.words, found.vectors.tolist()) == (NAMES, WIDE.tolist())


def test_a_first_coordinate_of_text_is_refused():
    with pytest.raises(ValueError, match="'d0'"):
        lh.load_embedding(pd.DataFrame(X).add_prefix("d").assign(word=WORDS, d0="?"))


def test_the_index_names_the_rows(read):
    for labels in NAMES, [7, 3, 11, 20, 5, 9]:
        frame = pd.DataFrame(D, labels, labels)
        for table in frame, frame.iloc[:, ::-1]:
            for embedding in lh.load_embedding(table), read(table.to_csv(), metric="precomputed"):
                assert (embedding.words, embedding.metric) == (list(map(str, labels)), "precomputed")
                assert_array_equal(embedding.vectors, D)
    assert read(pd.DataFrame(D, NAMES).to_csv(sep=" ", header=False)).metric == "precomputed"


@pytest.mark.parametrize(("filler", "named"), [(None, False), ("", False), ("0", False), ("0", True)])
@pytest.mark.parametrize("keeps", [np.less, np.less_equal, np.greater, np.greater_equal])
def test_triangles(read, keeps, filler, named):
    far = np.where(D.max() == D, np.inf, D)
    rows = [[str(far[i, j]) if keeps(i, j) else filler for j in range(6)] for i in range(6)]
    lines = [[NAMES[i]] * named + [cell for cell in row if cell is not None] for i, row in enumerate(rows)]
    text = "\n".join(map(",".join, lines))
    embedding = read(text, metric="precomputed")
    assert embedding.words == (NAMES if named else None)
    assert_array_equal(embedding.vectors, far)
    with pytest.raises(ValueError, match=r"metric='precomputed'|missing"):
        read(text)


@pytest.mark.parametrize("separator", ["\n", ",", " "])
def test_condensed_distances(read, separator):
    assert_array_equal(read(separator.join(map(str, squareform(D))), metric="precomputed").vectors, D)
    with pytest.raises(ValueError, match="14 condensed distances"):
        read(separator.join(map(str, squareform(D)[1:])), metric="precomputed")


@pytest.mark.parametrize("indent", [None, 2])
def test_json_without_pandas(read, indent):
    mapping = read(json.dumps(dict(zip(WORDS, X.tolist())), indent=indent))
    assert (mapping.words, mapping.vectors.tolist(), mapping.metric) == (WORDS, X.tolist(), "angular")
    answer = {"model": "m", "data": [{"object": "embedding", "embedding": row} for row in X.tolist()]}
    for content in X.tolist(), answer, XYZ.to_dict("list"):
        assert_array_equal(read(json.dumps(content, indent=indent)).vectors, X)
    with pytest.raises(ValueError, match="the JSON is damaged"):
        read(json.dumps(X.tolist(), indent=indent)[:-9])


@pytest.mark.parametrize(
    "cell", ["0.5,-1.5", "0.5 -1.5", "{0.5,-1.5}", "[np.float32(0.5), np.float32(-1.5)]"]
)
def test_a_vector_in_one_cell(read, cell):
    assert read(f"word\tvector\nbank\t{cell}\n").vectors.tolist() == [[0.5, -1.5]]


def test_a_vector_that_numpy_shortened_is_refused(load):
    with pytest.raises(ValueError, match="save lists"):
        load(pd.DataFrame({"e": list(np.full((3, 2000), 0.5))}), "csv")


def test_the_shared_tables_give_their_stated_outcomes(data):
    folder = part_of(data, "user-files")
    for name, case in json.loads((folder / "cases.json").read_text("utf-8")).items():
        options = case.get("with", {})
        if not name.endswith((".csv", ".txt", ".vec", ".json", ".jsonl", ".parquet")) or "words" in options:
            continue
        if "error_names" in case:
            with pytest.raises(ValueError, match=case["error_names"]):
                lh.load_embedding(folder / name, **options)
            continue
        embedding = lh.load_embedding(folder / name, **options)
        assert embedding.vectors.tolist() == case.get("points", case.get("distances")), name
        assert embedding.words == case.get("words"), name
        assert embedding.metric == case.get(
            "metric", "precomputed" if "distances" in case else embedding.metric
        )


@pytest.mark.parametrize("place", [["latitude", "longitude"], ["Lon", "Lat"], ["gps_lat", "gps_lng (deg)"]])
def test_gps_fixes_share_no_distance_with_their_speed(place):
    fixes = pd.DataFrame(np.random.default_rng(0).random((30, 3)) + [41, -87, 0], columns=[*place, "speed"])
    with pytest.raises(ValueError, match="degrees, unlike 'speed'.*columns="):
        lh.load_embedding(fixes)
    assert lh.load_embedding(fixes, columns=place).columns == lh.load_embedding(fixes[place]).columns == place
