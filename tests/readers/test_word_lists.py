"""`words`, `counts` and `limit`."""

import unicodedata
from collections import Counter

import numpy as np
import pytest

import lhgudhi as lh

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = ["bank", "Bank", "river", "café", "New_York", "=1+1", ","]
CHOSEN = ["river", "bank", "café"]
COUNTS = dict(zip(WORDS, [5, 1, 2500, 40, 3, 2, 7]))


@pytest.fixture(params=["file", "mapping"])
def source(request, tmp_path):
    """A stream and a whole table take different paths."""
    vectors = {word: [row + 1, 0.5] for row, word in enumerate(WORDS)}
    (tmp_path / "v.txt").write_text("".join(f"{w} {x} {y}\n" for w, (x, y) in vectors.items()), "utf-8")
    return vectors if request.param == "mapping" else tmp_path / "v.txt"


@pytest.fixture
def typed(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "list.txt").write_bytes(text.encode(encoding))
        return tmp_path / "list.txt"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "river\nbank\ncafé\n",
        "\ufeffriver \r\n\r\n\tbank\xa0\r\ncafé",
        "river, bank,\ncafé\n",
        "river;bank;café",
        '"river"\n"bank"\n"café"\n',
        '["river", "bank",\n "café"]',
        "river\t12\nbank\t7\ncafé\t1\n",
        "RIVER\nbank\nCAFÉ\nriver\n",
        unicodedata.normalize("NFD", "river\nbank\ncafé\n"),
    ],
)
def test_a_list_reads_the_same_however_it_was_typed(source, typed, text):
    embedding = lh.load_embedding(source, typed(text))
    assert (embedding.words, embedding.vectors[:, 0].tolist()) == (CHOSEN, [3, 1, 4])


@pytest.mark.parametrize(
    "text",
    [
        "Words:\nriver\nbank\ncafé\n",
        "My list,\n,\nword,note\nriver,a;b\nbank,\ncafé,Bank\n,\n",
        "sep=;\nid;Wort\n1;river\n2;bank\n3;café\n",
        "\tword\n0\triver\n1\tbank\n2\tcafé\n",
    ],
)
def test_only_the_column_under_a_heading_is_read(source, typed, text):
    with pytest.warns(UserWarning, match="read as a heading"):
        assert lh.load_embedding(source, typed(text)).words == CHOSEN


def test_a_list_from_excel_may_be_utf_16(source, typed):
    assert lh.load_embedding(source, typed("river\r\nbank\r\ncafé\r\n", "utf-16")).words == CHOSEN


def test_a_number_after_a_space_is_part_of_the_entry(source, typed):
    with pytest.warns(UserWarning, match="not in the vocabulary.*'river 12'"):
        assert lh.load_embedding(source, typed("river 12\nbank\n")).words == ["bank"]


@pytest.mark.parametrize("streamed", [True, False])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("route 66\narea 51\n", ["route 66", "area 51"]),
        ("route 66\n", ["route 66"]),
        ("term\nroute\n", ["term", "route"]),
        ("word\nroute\n", ["word", "route"]),
        ("route,term\narea,word\n", ["route", "term", "area", "word"]),
        ("1,000\n1. e4\n", ["1,000", "1. e4"]),
        ("route\t66\narea\t51\n", ["route", "area"]),
    ],
)
def test_an_entry_of_the_vocabulary_is_that_entry(tmp_path, typed, streamed, text, expected):
    known = ["route", "66", "route 66", "area", "area 51", "term", "word", "1", "1,000", "e4", "1. e4"]
    vectors = {word: [row + 1.5, 0.5] for row, word in enumerate(known)}
    (tmp_path / "v.tsv").write_text("".join(f"{w}\t{x}\t{y}\n" for w, (x, y) in vectors.items()))
    embedding = lh.load_embedding(tmp_path / "v.tsv" if streamed else vectors, typed(text))
    assert (embedding.words, embedding.vectors.tolist()) == (expected, [vectors[word] for word in expected])


def test_a_heading_that_is_also_a_word_needs_evidence(typed):
    vectors = {word: [row + 1, 0.5] for row, word in enumerate(["word", "topic", "bank", "money", "count"])}
    with pytest.raises(ValueError, match="may be a word or the heading"):
        lh.load_embedding(vectors, typed("word,topic\nbank,money\n"))
    for text in "Word:,topic\nbank,money\n", "word,count\nbank,3\n":
        with pytest.warns(UserWarning, match="read as a heading"):
            assert lh.load_embedding(vectors, typed(text)).words == ["bank"]


def test_one_column_of_projector_metadata_is_read_as_written(typed):
    names = ["word", '"', "route 66", "- a, b", "word"]
    embedding = lh.load_embedding(np.tri(5), typed("\n".join(names) + "\n\n"))
    assert (embedding.words, embedding.metric, embedding.metadata) == (names, "angular", None)


@pytest.mark.parametrize(
    "text",
    [
        'Thing\tcode\tyear\n"\t007\t1990\nnull\t08\t2001\n"\t1\t7\n',
        'code\ttoken\tyear\r\n007\t"\t1990\r\n08\tnull\t2001\r\n1\t"\t7\r\n\r\n',
        'My tokens\n\nword;code;year\n"""";007;1990\nnull;08;2001\n"""";1;7\n;;\n',
        ',word,code,year\n0,"""",007,1990\n1,null,08,2001\n2,"""",1,7\n',
    ],
)
def test_further_columns_of_projector_metadata_are_kept(typed, text):
    embedding = lh.load_embedding(np.tri(3), typed(text))
    assert embedding.words == ['"', "null", '"']
    assert embedding.metadata.to_dict("list") == {"code": ["007", "08", "1"], "year": [1990, 2001, 7]}


@pytest.mark.parametrize("text", ["Thing\tkind\na\tx\nb\ty\n", "Thing\tkind\na\tx\nb\ty\nc\tz\nd\tz\n"])
def test_projector_metadata_must_fit_the_rows(typed, text):
    with pytest.raises(ValueError, match="each of its 3 rows"):
        lh.load_embedding(np.tri(3), typed(text))


def test_exact_spelling_comes_before_any_other(source, typed):
    found = lh.load_embedding(source, typed("Bank\nbank\nnew york\n'=1+1\n,\n")).words
    assert found == ["Bank", "bank", "New_York", "=1+1", ","]
    assert lh.load_embedding(source, ["BANK"]).words == ["bank"]


def test_missing_words_are_reported(source):
    with pytest.warns(UserWarning, match="not in the vocabulary.*'rivr'"):
        assert lh.load_embedding(source, ["rivr", "bank"]).words == ["bank"]
    with pytest.raises(ValueError, match="none of the words.*'rivr'"):
        lh.load_embedding(source, ["rivr"])


def test_unreadable_lists_name_the_cause(source, typed):
    with pytest.raises(ValueError, match="the word list is empty"):
        lh.load_embedding(source, typed("\n"))
    with pytest.raises(FileNotFoundError, match="give a file, a Python list"):
        lh.load_embedding(source, "bank")
    for encoding in "cp1252", "utf-16-le":
        with pytest.raises(ValueError, match="give its encoding"):
            lh.load_embedding(source, typed("café\n", encoding))


def test_limit_takes_the_most_frequent_of_the_words(source):
    assert lh.load_embedding(source, CHOSEN[::-1], 2).words == ["bank", "river"]
    assert lh.load_embedding(source, CHOSEN[::-1], 2, counts=COUNTS).words == ["river", "café"]


def test_words_name_the_rows_of_an_array(typed):
    assert lh.load_embedding(np.eye(3), typed("a\n1,000\n;\n")).words == ["a", "1,000", ";"]
    with pytest.raises(ValueError, match="each of its 3 rows, not 2"):
        lh.load_embedding(np.eye(3), ["a", "b"])


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{0} {1}\n"),
        ("", "{1:7} {0}\n"),
        ("", "{0}\t{1}\r\n"),
        ("\ufeffword;count\n", "{0};{1}\n"),
        ("word, count\n", '"{0}", {1}\n'),
        ("Frequency,Word\n", '{1},"{0}"\n'),
    ],
)
def test_counts_from_a_file_rank_the_words(source, typed, header, line):
    text = unicodedata.normalize("NFD", header + "".join(line.format(*pair) for pair in COUNTS.items()))
    embedding = lh.load_embedding(source, limit=3, counts=typed(text))
    assert (embedding.words, embedding.counts.tolist()) == (["river", "café", ","], [2500, 40, 7])


def test_counts_by_row_and_by_word_agree(source):
    for counts in COUNTS, list(COUNTS.values()):
        embedding = lh.load_embedding(source, counts=counts)
        assert list(zip(embedding.words, embedding.counts)) == Counter(COUNTS).most_common()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("river 2.500\nbank 5\n", "line 1: '2.500' may have a decimal mark or a thousands separator"),
        ("river;2,500\nbank;5\n", "line 1: '2,500' may have"),
        ("word;count\nriver;2 500\nbank;5\n", "line 2: '2 500' is not a number"),
        ("word,count\nriver,\nbank,5\n", "line 2: each line must hold a word and one number"),
        ("river n/a\nbank 5\n", "line 1: 'n/a' is not a number"),
        ("word,count\n", "holds no counts"),
        ("word,count\n,4\n", "line 2: each line must hold a word"),
        ("river -1\nbank 5\n", "'river' has the count -1"),
        ("bank 4\nbank 5\n", "'bank' has two counts"),
        ("river 4 9\nbank 5 7\n", "a word and one number"),
    ],
)
def test_faulty_counts_are_refused(source, typed, text, message):
    with pytest.raises(ValueError, match=rf"list\.txt: .*{message}"):
        lh.load_embedding(source, counts=typed(text))


def test_counts_are_never_invented(source):
    assert lh.load_embedding(source).counts is None
    with pytest.raises(ValueError, match="no entry for 'Bank'"):
        lh.load_embedding(source, counts=Counter(bank=3))
