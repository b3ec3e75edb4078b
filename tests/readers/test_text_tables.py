"""A text table gives the clean file's result, or a message that names the cause."""

import bz2
import gzip
import json
import lzma
import random
import re
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
from conftest import part_of
from numpy.testing import assert_array_equal
from properties import SEEDS, for_all

import lhgudhi as lh

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = ["bank", "café", "fund"]
VECTORS = [[1.5, -2], [0.25, 4], [5, 6.5]]
SPACED = "bank 1.5 -2\ncafé 0.25 4\nfund 5 6.5\n"
CSV = "word,x,y\n" + SPACED.replace(" ", ",")
CLOUD = "1.5,-2\n0.25,4\n5,6.5\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return lh.load_embedding(tmp_path / name, **options)

    return read


def european(text):
    return text.replace(",", ";").replace(".", ",")


def test_the_shared_files_give_their_stated_outcomes(data):
    folder = part_of(data, "embedding-files")
    for name, case in json.loads((folder / "cases.json").read_text("utf-8")).items():
        if "error_names" in case:
            with pytest.raises(ValueError, match=re.escape(case["error_names"].split(": loaded")[0])):
                lh.load_embedding(folder / name)
            continue
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always")
            embedding = lh.load_embedding(folder / name)
        assert (embedding.words, embedding.vectors.tolist()) == (case["words"], case["vectors"]), name
        assert embedding.counts is None
        assert told or "user is told" not in case.get("note", ""), name


SAME_TABLES = {
    "glove": SPACED,
    "word2vec": "3 2\n" + SPACED,
    "fasttext": "3 2\n" + SPACED.replace("\n", " \n"),
    "declared over tabs": "3 2\n" + SPACED.replace(" ", "\t"),
    "tab after the word": re.sub(r"(?m)^(\w+) ", "\\1\t", SPACED),
    "aligned": SPACED.replace(" ", "    "),
    "notepad": "\ufeff" + SPACED.replace("\n", "\r\n\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "no last newline": SPACED.strip(),
    "decimal commas between spaces": SPACED.replace(".", ","),
    "csv": CSV,
    "tsv": CSV.replace(",", "\t"),
    "european": european(CSV),
    "sep line": "sep=;\n" + european(CSV),
    "quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CSV),
    "quoted decimal commas": re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CSV),
    "space after commas": CSV.replace(",", ", "),
    "empty cells around": "".join(f",{line},\n" for line in CSV.splitlines()) + ",,,,\n",
    "comments": "# Exported 2024-01-05\n# 3 words\n" + CSV,
    "typographic minus": CSV.replace("-", "−"),
    "exponents": SPACED.replace("0.25", "2.5E-01"),
    "pandas": CSV.replace("word,x,y", ",0,1"),
    "pandas with row numbers": ",word,0,1\n0,bank,1.5,-2\n1,café,0.25,4\n2,fund,5,6.5\n",
    "R": '"V1" "V2"\n' + re.sub(r"(?m)^\w+", r'"\g<0>"', SPACED),
    "notes": "word,x,y,note\nbank,1.5,-2,odd\ncafé,0.25,4,\nfund,5,6.5,\n",
    "words last": "x,y,word\n1.5,-2,bank\n0.25,4,café\n5,6.5,fund\n",
}


@pytest.mark.parametrize("form", SAME_TABLES)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    embedding = read(SAME_TABLES[form])
    assert (embedding.words, embedding.vectors.tolist(), embedding.counts) == (WORDS, VECTORS, None)


@pytest.mark.parametrize(
    "text",
    [
        CLOUD,
        "x,y\n" + CLOUD,
        european("x,y\n" + CLOUD),
        CLOUD.replace(",", " "),
        "# comment\n" + CLOUD.replace(",", " "),
        ",0,1\n0,1.5,-2\n1,0.25,4\n2,5,6.5\n",
        '"x" "y"\n"1" 1.5 -2\n"2" 0.25 4\n"3" 5 6.5\n',
    ],
)
def test_a_cloud_has_no_words(read, text):
    cloud = read(text)
    assert (cloud.words, cloud.vectors.tolist()) == (None, VECTORS)


def test_a_cloud_keeps_its_origin_its_twins_and_a_first_row_like_a_word2vec_header(read):
    assert read("3 2\n0 0\n1 1\n1 1\n").vectors.tolist() == [[3, 2], [0, 0], [1, 1], [1, 1]]


@pytest.mark.parametrize(
    ("text", "message", "words"),
    [
        ("Survey vectors,,\n,,\n" + CSV, "skipped.*Survey", WORDS),
        ("Device,A7\nRate,100\n\n" + CSV, "skipped.*Rate", WORDS),
        (CSV.replace("y\n", "y\n,mm,mm\n"), "skipped.*mm", WORDS),
        ("word,rank,x,y\nbank,1,1.5,-2\ncafé,2,0.25,4\nfund,3,5,6.5\n", "left out: rank", WORDS),
        ("x,y,label\n" + CLOUD.replace("\n", ",1\n"), "left out: label", None),
        (SPACED + "bank 9 9\n", "repeated.*'bank'", WORDS),
        ("<pad> 0 0\n" + SPACED, "zero vectors.*<pad>", WORDS),
    ],
)
def test_what_is_left_out_is_reported(read, text, message, words):
    with pytest.warns(UserWarning, match=message):
        embedding = read(text)
    assert (embedding.words, embedding.vectors.tolist()) == (words, VECTORS)


@pytest.mark.parametrize("first", ["0,1", "400,410,420", "2019,2020"])
def test_a_first_row_that_may_name_the_columns_needs_header(read, first):
    text = first + f"\n{re.sub('[0-9]+', '0.5', first)}" * 2
    with pytest.raises(ValueError, match="header=True or header=False"):
        read(text)
    assert [len(read(text, header=header)) for header in (True, 0, False, None)] == [2, 2, 3, 3]


def test_options_settle_what_is_rare(read):
    assert read("0,1,2\n0.5,1.5,2.5\n").vectors.tolist() == [[0.5, 1.5, 2.5]]
    assert read(CSV.replace(",", ":"), sep=":").vectors.tolist() == VECTORS
    assert read("a;1.250;2\nb;12.000;3\n", decimal=".").vectors[:, 0].tolist() == [1.25, 12]
    assert read("1,2,3\n\n4,5,6\n" + CSV, header=3).words == WORDS
    for options in {"sep": ";;"}, {"decimal": "'"}, {"header": -1}, {"header": "first"}:
        with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
            read(CSV, **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n\n", "the file is empty"),
        ("word,x,y\n", "not a table of vectors"),
        ("<html>\n<p>Not found</p>\n", "not a table of vectors"),
        ("version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS"),
        ("a 1\n" + SPACED, "line 1: too few numbers"),
        (SPACED + "a 1 2 3\n", "line 4: too many numbers"),
        (SPACED + "a 1 2b 3 4\n", "line 4: too many numbers"),
        (SPACED + "a 1 inf\n", "a: a value is not finite"),
        (CLOUD + "nan,1\n", "line 4: a value is not finite"),
        ("n/a,1\n" + CLOUD, "line 1: 'n/a' is not a number"),
        (CLOUD + "about 3,1\n", "line 4: 'about 3' is not a number"),
        ("x,y\n" + CLOUD + "Total,8.5\n", "line 5: 'Total' is not a number"),
        (CSV + "Total,6.75,8.5\n", "line 5: 'Total' is the sum"),
        ('a\t1.5\t2.5\n"\t0.5\t1.5\nb"\t2.5\t3.5\n', "line 2: a quoted cell is not closed.*sep=' '"),
        (CSV + "a,,1\n", "line 5: a number is missing"),
        (CSV + ",1,1\n", "line 5: the word is missing"),
        (CSV.replace("1.5,-2", "x,y"), "line 2: 'x' is not a number"),
        (CSV.replace("bank", '"bank'), "close a quoted cell"),
        (CSV.replace("fund", '"fund'), "line 4: a quoted cell is not closed"),
        ("x,y\n1,5,2,5\n3,5,4,25\n", "names 2 columns and the rows have 4"),
        ("a,0.1 0.2\nb,0.3 0.4\n", "separators are mixed"),
        ("a 0.1 0.2,note\nb 0.3 0.4,note\n", "separators are mixed"),
        ("a;1,5;2\nb;1.500;3\n", "line 2: '1.500' is not a number with decimal=','"),
        ("a;1.250;2\nb;12.000;3\n", "'1.250' may have a decimal mark or a thousands separator"),
        ('a,"1,250",2\nb,980,3\n', "'1,250' may have.*decimal=','"),
        ("x;y\n1.250,5;2\n", "'1.250,5' is not a number"),
        ("4 2\n" + SPACED, "promises 4 words and the file has 3"),
        ("2 2\n" + SPACED, "promises 2 words and the file has 3"),
        ("3 5\n" + SPACED, "line 2: too few numbers: 2 where 5"),
        (f"{10**12} 300\n" + SPACED, f"promises {10**12} words.*cannot be true"),
        ("7 0.5 0.1\n19 0.3 0.2\n4 0.1 0.9\n", "labelled=True or labelled=False"),
        (SPACED.encode("cp1252").replace(b"\xe9", b"\xe9s"), "line 2 is not utf-8 text: give its encoding"),
        (SPACED.encode("utf-16-le"), "give its encoding"),
        (gzip.compress(SPACED.encode()), "must end in .gz"),
    ],
)
def test_a_faulty_table_is_refused_with_its_name_and_the_cause(read, text, message):
    with pytest.raises(ValueError, match=rf"table\.txt: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    "word", [",", ";", "|", '"', "#", "#1", "nan", "null", "2024", "1,000", "\xa0", ". . ."]
)
@pytest.mark.parametrize("place", [0, 2])
def test_any_token_is_a_word(read, word, place):
    lines = SPACED.splitlines()
    lines.insert(place, f"{word} 7 8.5")
    embedding = read("\n".join(lines))
    assert embedding.words[place] == word and embedding.vectors[place].tolist() == [7, 8.5]


@pytest.mark.parametrize("separator", "\t,;")
def test_names_may_end_in_numbers(read, separator):
    assert read("Site 1|0.5|3\nSite 2|0.25|4\n".replace("|", separator)).words == ["Site 1", "Site 2"]


def test_a_title_leaves_glove_vectors_angular(read):
    with pytest.warns(UserWarning, match="skipped"):
        assert read("Vectors\n" + SPACED).metric == "angular"


def test_a_declared_width_settles_phrases_that_end_in_numbers(read):
    assert read("2 2\nroute 66 1 0\nroad 0 1\n").words == ["route 66", "road"]
    with pytest.raises(ValueError, match="line 2: too many numbers"):
        read("2 2\nroute 0.25 0.75 0.5\nroad 0 1\n")


def test_labelled_settles_a_column_of_whole_numbers(read):
    text = "7 0.5 0.1\n19 0.3 0.2\n4 0.1 0.9\n"
    assert read(text, labelled=True).words == ["7", "19", "4"]
    assert read(text, labelled=False).vectors[:, 0].tolist() == [7, 19, 4]


def test_a_word_cut_inside_a_character_is_kept(read):
    with pytest.warns(UserWarning, match="broken character"):
        assert read(b"a\xe2\x82 1 5\nb 3 4\n").words == ["a\ufffd", "b"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_an_encoding_can_be_named(read, encoding):
    assert read(("3 2\n" + SPACED).encode(encoding), encoding=encoding).words == WORDS


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_tables(read, ending, module):
    packed = module.compress(SPACED.encode())
    assert read(packed, f"t.{ending}").vectors.tolist() == VECTORS
    with pytest.raises(ValueError, match="damaged or cut short"):
        read(packed[:-9], f"t.{ending}")


def test_a_zip_must_hold_one_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("a.txt", SPACED)
    assert lh.load_embedding(tmp_path / "t.zip").words == WORDS
    with zipfile.ZipFile(tmp_path / "t.zip", "a") as archive:
        archive.writestr("b.txt", SPACED)
    with pytest.raises(ValueError, match="several files"):
        lh.load_embedding(tmp_path / "t.zip")


def test_limit_counts_distinct_vectors_and_stops_reading(read):
    embedding = read("9 2\na 1 5\ntwin 1 5\nb 3 4\nc 5 6\n" + "broken\n" * 5, limit=2)
    assert (embedding.words, embedding.aliases) == (["a", "b"], {"twin": 0})


def test_a_column_of_counts_ranks_the_whole_file(read):
    embedding = read("word,count,x,y\nrare,1,1,2\nusual,7,3,4\ncommon,90,5,6\n", limit=2)
    assert (embedding.words, embedding.counts.tolist()) == (["common", "usual"], [90, 7])
    assert embedding.vectors.tolist() == [[5, 6], [3, 4]]


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_max_bytes_refuses_the_whole_but_not_a_part(read, header):
    with pytest.raises(lh.BudgetError, match="max_bytes=20"):
        read(header + SPACED, max_bytes=20)
    assert read(header + SPACED, max_bytes=20, limit=1).words == ["bank"]


def test_plain_and_odd_batches_of_a_long_table_agree(read):
    vectors = np.random.default_rng(0).normal(size=(700, 300)).astype(np.float32)
    words = [f"w{row}" for row in range(700)]
    words[300] = "a phrase"
    embedding = read("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors)))
    assert embedding.words == words
    assert_array_equal(embedding.vectors, vectors, strict=True)


@pytest.mark.parametrize("odd", ["plain", "a, b", 'say "no"', "two\nlines", "NA"])
def test_plain_and_odd_rows_far_down_a_csv_agree(read, odd):
    vectors = np.random.default_rng(0).normal(size=(90, 3))
    frame = pd.DataFrame(vectors, [f"w{row}" for row in range(89)] + [odd], list("xyz"))
    embedding = read(frame.to_csv())
    assert (embedding.words, embedding.vectors.tolist()) == (list(frame.index), vectors.tolist())
    with pytest.raises(ValueError, match="line 91: a number is missing"):
        read(frame.assign(y=[0.5] * 89 + [None]).to_csv())


def random_table(rng):
    """The lines above a table, its rows as cells, and its separator."""
    width, labelled, separator = rng.randint(2, 5), rng.random() < 0.6, rng.choice(" \t,;")
    rows = [
        [f"w{row}"] * labelled + [f"{rng.uniform(-9, 9):.4f}" for _ in range(width)]
        for row in range(rng.choice([5, 12, 60]))
    ]
    headers = [[], [separator.join(["word"] * labelled + list("abcde"[:width]))]]
    return rng.choice(headers + [[f"{len(rows)} {width}"]] * labelled), rows, separator


@for_all(25, rng=SEEDS.map(random.Random))
def test_a_damaged_number_in_any_row_is_refused(read, rng):
    for _ in range(20):
        above, rows, separator = random_table(rng)
        row = rng.choice(rows)
        at = rng.randrange(row[0][0] == "w", len(row))
        row[at : at + 1] = rng.choice([[], [""], ["n/a"], ["nan"], ["1.2.3"], ["5%"], [row[at], "1.5"]])
        with pytest.raises(ValueError, match=r"line \d+: |not finite"):
            read("\n".join(above + [separator.join(row) for row in rows]))


@for_all(15, rng=SEEDS.map(random.Random))
def test_damaged_bytes_give_an_error_or_spare_the_other_rows(read, rng):
    outcomes = set()
    for _ in range(100):
        above, rows, separator = random_table(rng)
        lines = [line.encode() for line in above + [separator.join(row) for row in rows]]
        hit = rng.randrange(len(lines))
        at = rng.randrange(len(lines[hit]))
        noise = bytes(rng.choices(b'\0\xff\xc3\n\r\t ,;|"#-.e0x', k=rng.randint(0, 3)))
        lines[hit] = lines[hit][:at] + noise + lines[hit][at + rng.choice([0, 1, 3, 99]) :]
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always")
            try:
                found = read(b"\n".join(lines)).vectors.tolist()
            except ValueError as fault:
                assert re.search(
                    r"line \d+|header|not finite|not a table|separators|not utf-8", str(fault)
                ), lines
                outcomes.add("refused")
                continue
        spared = [row for at, row in enumerate(rows) if at + len(above) != hit]
        intact = all([float(cell) for cell in row if cell[0] != "w"] in found for row in spared)
        assert intact or (told and hit < len(above)), lines
        outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_the_command_takes_the_options_that_its_errors_name(command, tmp_path):
    (path := tmp_path / "a.csv").write_text("400;410;420\n0,5;1,5;2,5\n1,5;0,25;3,5\n2,5;1,25;0,5\n")
    assert "say --header or --no-header" in command("analyze", path)[2]
    assert "3 rows of 2 coordinates" in command("analyze", path, "--header", "--columns", "400,420")[1]
    options = "--no-header", "--sep", ";", "--decimal", ",", "--columns", "0,2"
    assert "4 rows of 2 coordinates" in command("analyze", path, *options)[1]
