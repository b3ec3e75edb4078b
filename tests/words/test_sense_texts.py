"""However a text is typeset or stored, its uses and their senses are the same."""

import csv
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh
from lhgudhi.words.senses import naming, reading
from lhgudhi.words.senses.corpus import sample_uses
from lhgudhi.words.senses.documents import passages_of
from lhgudhi.words.senses.uses import Finder, find_uses, uses_at

SAMPLE = Path(lh.__file__).parent / "datasets" / "sample" / "sentences.txt"
BANK = [line for line in SAMPLE.read_text("utf-8").splitlines() if "bank" in line]
TURNS = [0, 1] * 7
pytestmark = pytest.mark.filterwarnings("ignore:.*too few to be sure")


@pytest.mark.parametrize(
    "text",
    [
        "The first\nbank\tof the river's course.",
        "The ﬁrst  _bank_ of the river’s course.",
        "The fir\u00adst ba\u00adnks of the ri-\r\n  ver's course.",
        'The first "bANK" of the river\'s course.',
        "The first\u00a0(ban-\nk) of the river's course.",
        "The first ‘ｂａｎｋ’ of the river's course.",
    ],
)
def test_the_model_reads_one_spelling(text):
    read = reading.as_read(find_uses([text], "bank"), "bank")
    assert read == [("The first ", "bank", " of the river's course.")]


def test_spans_alone_are_read_as_their_commonest_form():
    texts = ["Mice ran", "a MOUSE", "my mouse", "no mouse", "two mice"]
    uses = uses_at(texts, [(0, 4), (2, 7), (3, 8), (3, 8), (4, 8)])
    read = reading.as_read(uses, reading.commonest_form(uses))
    assert [form for _, form, _ in read] == ["Mouse", "Mouse", "mouse", "mouse", "mouse"]


def test_copies_and_near_copies_are_repeats_but_a_second_use_is_not():
    texts = [
        BANK[0],
        BANK[1],
        BANK[0].upper(),
        f"17 Look: {BANK[1]}",
        "The bank lent us a hut on the bank of a river.",
    ]
    assert reading.originals(reading.as_read(find_uses(texts, "bank"), "bank")).tolist() == [0, 1, 0, 1, 4, 5]


@pytest.mark.parametrize("extra", [[BANK[0]] * 10, [f"{'so ' * n}{BANK[0]}" for n in range(1, 4)] * 10])
def test_repeats_hide_no_sense_but_count_in_its_share(language_model, extra):
    model = lh.ContextualSenses(language_model).fit(BANK + extra, word="bank")
    assert model.labels_.tolist() == TURNS + [0] * len(extra)
    assert model.senses_[0].size == 7 + len(extra)


def test_spans_alone_find_senses_and_not_inflections(language_model):
    texts = [text.replace("bank", "banks") if row % 4 < 2 else text for row, text in enumerate(BANK)]
    spans = find_uses(texts, "bank").spans
    model = lh.ContextualSenses(language_model).fit(texts, spans=spans)
    assert adjusted_rand_score(TURNS, model.labels_) == 1
    assert model.to_frame()[["start", "end"]].to_numpy().tolist() == spans.tolist()
    assert model.vectors_.shape == (14, 768) and np.allclose(np.linalg.norm(model.vectors_, axis=1), 1)


def test_a_name_holds_no_piece_of_a_word():
    lists = [["sv", "elve", "elv", "vann"], ["bl", "kredi", "penger", "zorkmid"]]
    words = naming.telling_words(lists, np.arange(2), ["en Zorkmid i banken"], {"bank"}, "no")
    assert "vann" in words[0] and words[1] == ["penger", "zorkmid"] and "sv" not in words[0]


def test_a_word_that_the_model_cannot_spell_is_refused(language_model):
    with pytest.raises(ValueError, match="cannot spell '银行'"):
        lh.ContextualSenses(language_model, language="zh").fit(["我去银行"] * 7, word="银行")


@pytest.mark.parametrize("code", ["deu", "eng", "xx"])
def test_an_unknown_language_is_refused(code):
    with pytest.raises(ValueError, match="two-letter"):
        lh.ContextualSenses("no/such-model", language=code).fit(BANK, word="bank")
    with pytest.raises(ValueError, match="two-letter"):
        lh.senses_in_text(BANK, "bank", language=code)
    with pytest.raises(ValueError, match="two-letter"):
        lh.WordSenses(language=code).fit(lh.load_embedding("sample:bank"))


TWO = ['She said, "the\nbank is shut".', "We sat on the bank of the river."]


def table(separator):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([("bank", " Text"), *enumerate(TWO), ()])
    return file.getvalue()


CUES = '{}00:00:01,000 --> 00:00:02,000\nShe said, "the\n\n2\n00:00:03,000 --> 00:00:04,000 \n<i>bank</i> is shut".\n'
JSON_LINES = "\n".join(json.dumps({"bank": "bank", "text": text}) for text in [*TWO, None])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "name, content, lines",
    [
        ("a.jsonl", JSON_LINES, [1, 2]),
        ("a.txt", JSON_LINES + "\n\n", [1, 2]),
        ("a.CSV", table(","), [2, 4]),
        ("a.csv", table(";"), [2, 4]),
        ("a.tsv", table("\t"), [2, 4]),
        ("a.srt", CUES.format("1\n").replace("\n", "\r\n"), [7]),
        ("a.txt", CUES.format("WEBVTT\n\nNOTE a bank\nof notes\n\n"), [11]),
    ],
)
def test_only_the_text_of_a_format_is_read(tmp_path, name, content, lines, encoding):
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(content.encode(encoding)))
    sample = sample_uses(((0, part) for part in passages_of(path, "utf-8")), ["bank"], Finder(["bank"]), 9, 0)
    assert sample.uses["bank"].texts == [text.replace("\n", " ") for text in TWO[: len(lines)]]
    assert sample.lines["bank"].tolist() == lines


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.jsonl", '{"body": "a bank"}', "JSON Lines has no string named 'text'"),
        ("a.json", '[{"text": "a bank"}]', "JSON is not plain text"),
        ("a.json", '{\n"text": "a bank"}', "JSON Lines"),
        ("a.html", "<p>a bank", "HTML is not plain text"),
        ("a.csv", "id,body\n1,a bank", "one column 'text'"),
        ("a.csv", "id,text\n1,a bank, a river", "line 2.*3 cells"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=cause):
        lh.senses_in_text(tmp_path / name, "bank")


def test_a_word_that_is_broken_between_two_lines_is_one(tmp_path):
    (path := tmp_path / "a.txt").write_text("a bank-\nrupt\nthe mounte-\nbank\nmy ba-\nnk\n")
    with pytest.raises(ValueError, match="1 of 'bank', 1 of 'bankrupt'"):
        lh.senses_in_text(path, ["bank", "bankrupt"])


@pytest.mark.parametrize(
    "name", ["italics.txt", "hyphenated.txt", "film.srt", "posts.jsonl", "ligatures.txt"]
)
def test_texts_as_other_tools_write_them(data, language_model, name):
    word, count, senses = ("field", 10, 1) if name == "ligatures.txt" else ("bank", 16, 2)
    found = lh.senses_in_text(data / "user-files-2" / name, word, model=language_model)
    assert (found.counts[word], found[word].n_senses_) == (count, senses)
    assert not found.to_frame()["text"].str.contains(r"-->|\{").any()
