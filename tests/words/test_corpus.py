"""Senses in a corpus: cutting, sampling, and the whole path with a real model."""

import gzip
import textwrap

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

import lhgudhi as lh
from lhgudhi.cli.main import app
from lhgudhi.words.senses import documents
from lhgudhi.words.senses.corpus import sample_uses
from lhgudhi.words.senses.documents import Passage, passages_of
from lhgudhi.words.senses.uses import Finder

SENTENCES = [f"On day {n} Dr. Lee walked {'far ' * (n % 7)}along the bank of the river." for n in range(60)]
RIVER = [
    f"They {v} on the muddy bank of the {n}." for v in ("sat", "fished", "camped") for n in ("river", "creek")
]
MONEY = [
    f"The bank {v} interest on the {n}." for v in ("paid", "charged", "raised") for n in ("loan", "deposit")
]


def sampled(path, encoding="utf-8"):
    passages = ((0, passage) for passage in passages_of(path, encoding))
    return sample_uses(passages, ["bank"], Finder(["bank"]), 1000, 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    ["\n".join(SENTENCES), " ".join(SENTENCES), "\r\n".join(textwrap.wrap(" ".join(SENTENCES), 70))],
    ids=["lines", "unbroken", "wrapped"],
)
def test_every_layout_gives_the_sentences_and_their_lines(tmp_path, monkeypatch, text, encoding):
    monkeypatch.setattr(documents, "_CHUNK", 900)
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress(text.encode(encoding)))
    sample = sampled(path)
    texts, rows, spans = sample.uses["bank"]
    assert texts == SENTENCES
    assert {texts[row][start:end] for row, (start, end) in zip(rows, spans)} == {"bank"}
    lines = [n for n, line in enumerate(text.splitlines(), 1) for _ in range(line.count("bank"))]
    assert sample.lines["bank"].tolist() == lines


def test_text_without_stops_is_cut_between_words(tmp_path):
    (path := tmp_path / "a.txt").write_text("embankment bank " * 20_000)
    sample = sampled(path)
    assert sample.counts == {"bank": 20_000}
    assert max(map(len, sample.uses["bank"].texts)) <= 600


def test_the_sample_is_even_and_keeps_a_small_group():
    passages = [(int(line >= 5000), Passage(line, "a bank, a mole")) for line in range(5010)]
    both = sample_uses(passages, ["mole", "bank"], Finder(["mole", "bank"]), 400, 0).lines["bank"]
    assert (both >= 5000).sum() == 10 and len(set(both)) == 410
    assert np.histogram(both, 4, (0, 4999))[0].min() > 70
    assert np.array_equal(both, sample_uses(passages, ["bank"], Finder(["bank"]), 400, 0).lines["bank"])


def test_faults_are_named_without_a_model(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("a bank\nby the café".encode("cp1252"))
    with pytest.raises(ValueError, match="line 2 is not utf-8"):
        lh.senses_in_text(path, "bank")
    with pytest.raises(ValueError, match="1 of 'bank', 1 of 'café'"):
        lh.senses_in_text(path, ["bank", "café"], encoding="cp1252")
    with pytest.raises(FileNotFoundError, match=r"b\.txt"):
        lh.senses_in_text([str(path), "b.txt"], "bank")
    with pytest.raises(ValueError, match="a name of its own"):
        lh.senses_in_text([path, path], "bank")


def test_a_figure_names_the_senses_as_plain_text():
    model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3).rename(1, "$\\river$")
    ax = lh.plot_senses(model, ax=Figure().add_subplot())
    ax.figure.draw_without_rendering()
    assert [len(dots.get_offsets()) for dots in ax.collections] == [4, 3]
    assert ax.figure.axes[1].lines[0].get_xdata()[0] == model.scale_


def test_groups_of_sentences_shift(language_model):
    with pytest.warns(UserWarning, match="0 of 'mole'"):
        found = lh.senses_in_text(
            RIVER + MONEY, ["bank", "mole"], groups=[1] * 6 + [2] * 6, model=language_model
        )
    assert found.too_rare == {"mole": 0} and found.shifts["bank"] > 0.3
    assert found.shift_table.loc["bank", "p"] == found["bank"].shift_p_value_
    assert found.to_frame()["text"].tolist() == RIVER + MONEY


def test_the_command_writes_what_it_found(language_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text("\n".join(RIVER))
    (tmp_path / "new.txt").write_text("\n".join(MONEY))
    command = f"senses --corpus old.txt --corpus new.txt bank --model {language_model} -o a.csv -o a.lhg"
    assert "Shift between" in CliRunner().invoke(app, command).output
    rows = pd.read_csv("a.csv")
    assert rows["group"].tolist() == ["old"] * 6 + ["new"] * 6
    assert rows["line"].tolist() == [1, 2, 3, 4, 5, 6] * 2
    assert lh.load("a.lhg").to_frame()["sense"].tolist() == rows["sense"].tolist()


@pytest.mark.parametrize("source", ["sample:sentences", ["sample:sentences"]])
def test_the_bundled_text_is_found_by_name(source):
    with pytest.raises(ValueError, match="there are 1 of 'heron'"):
        lh.senses_in_text(source, "heron")


def test_samples_of_text_and_of_vectors_are_told_apart():
    with pytest.raises(ValueError, match="sample:sentences"):
        lh.senses_in_text("sample:words", "bank")
    with pytest.raises(ValueError, match="is a text, not vectors"):
        lh.load_embedding("sample:sentences")


def test_the_bundled_senses_take_turns(language_model):
    found = lh.senses_in_text("sample:sentences", ["mouse", "bank", "cell"], model=language_model)
    for word, count in [("mouse", 16), ("bank", 14), ("cell", 12)]:
        assert found[word].use_labels_.tolist() in ([0, 1] * (count // 2), [1, 0] * (count // 2))
