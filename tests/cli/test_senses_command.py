"""Senses on the command line."""

import json

import pandas as pd
import pytest

import lhgudhi as lh

MONEY, RIVER = "a loan from the bank", "the bank of the creek"


@pytest.fixture(scope="module")
def bank():
    return lh.load_embedding("sample:bank")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_command_tags_a_text_file(command, tmp_path, encoding, ending):
    file, out = tmp_path / "sentences.txt", tmp_path / "tags.csv"
    file.write_bytes(ending.join([MONEY, "", " \t", f"{RIVER} ", "[/b] qzx", ""]).encode(encoding))
    status, printed, _ = command(
        "senses", "sample:bank", "bank", "--n-senses", 2, "--sentences", file, "-o", out
    )
    assert status == 0 and "[/b] qzx" in printed
    rows = pd.read_csv(out)[["line", "sense", "sentence"]].to_numpy().tolist()
    assert rows == [[1, 0, MONEY], [4, 1, RIVER], [5, -1, "[/b] qzx"]]


def test_the_command_writes_every_format_with_markup_words(command, bank, tmp_path):
    marked = {"bank": "[/bank]", "river": "[red]$\\x$<b>"}
    lines = (" ".join([marked.get(word, word), *map(str, bank[word])]) for word in bank)
    (tmp_path / "words.txt").write_text("\n".join(lines))
    outs = [f"--out={tmp_path}/out.{ending}" for ending in ("csv", "json", "lhg", "svg")]
    status, printed, _ = command("senses", tmp_path / "words.txt", "[/bank]", *outs)
    assert status == 0 and all(word in printed for word in marked.values())
    words = [", ".join(sense.words) for sense in lh.load(tmp_path / "out.lhg").senses("[/bank]")]
    assert [row["words"] for row in json.loads((tmp_path / "out.json").read_text())["rows"]] == words
    assert pd.read_csv(tmp_path / "out.csv")["words"].tolist() == words
    assert "<svg" in (tmp_path / "out.svg").read_text()


def test_the_command_explains_its_refusals(command, tmp_path):
    (blank := tmp_path / "blank.csv").write_text("\n \n")
    for arguments, message in [
        (["bamk"], "'bamk' is not among"),
        (["bank", "--sentences", blank], "has no sentences"),
        (["bank", "--sentences", tmp_path / "absent.txt"], "absent.txt"),
        (["bank", "--sentences", blank, "--out", blank], "overwrite"),
        (["bank", "--refine"], "--sentences"),
        (["bank", "--n-senses", 0], "--n-senses"),
    ]:
        status, _, errors = command("senses", "sample:bank", *arguments)
        assert status == 1 and message in errors


def test_a_text_given_as_vectors_is_pointed_to_corpus(command, tmp_path):
    (path := tmp_path / "text.txt").write_text("The bank shut at noon.\nWe sat on the river bank all day.\n")
    status, _, error = command("senses", path, "bank")
    assert status and "put --corpus before it" in error
