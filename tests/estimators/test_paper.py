"""The tables of Temčinas, "Local Homology of Word Embeddings", and what it says about "bank"."""

import csv
import runpy
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from oracles import betti_at, cells_of, component_labels, distances, rips_tree, trimmed

import lhgudhi as lh

EXAMPLE = Path(__file__).parents[2] / "examples" / "reproduce_paper.py"
LARGEST_SCALE = {"skipgram": 81, "glove": 74}
both_clouds = pytest.mark.parametrize("dataset", list(LARGEST_SCALE))


@pytest.fixture(scope="module")
def table():
    with open(EXAMPLE.with_name("paper_tables.csv"), newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 53
    return rows


@pytest.fixture
def emb(paper_clouds, dataset):
    return paper_clouds[dataset]


@pytest.fixture
def correct(table, dataset):
    """Betti numbers without trailing zeros, by word and scale."""
    return {
        (row["word"], int(row["epsilon"])): trimmed([int(rank) for rank in row["correct"].split()])
        for row in table
        if row["dataset"] == dataset
    }


def tree_at(emb, epsilon, max_dimension):
    return rips_tree(distances(emb.vectors, "angular"), epsilon, max_dimension)


def link_of_bank(emb, epsilon):
    return cells_of(lh.link(tree_at(emb, epsilon, 2), [emb.index("bank")]))


def components_of_bank(emb, epsilon):
    link = link_of_bank(emb, epsilon)
    labels = component_labels(len(emb.words), [cell for cell in link if len(cell) == 2])
    pieces = {}
    for (vertex,) in (cell for cell in link if len(cell) == 1):
        pieces.setdefault(labels[vertex], set()).add(emb.words[vertex])
    return list(pieces.values())


def run_example(monkeypatch, folder):
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), str(folder)])
    runpy.run_path(str(EXAMPLE), run_name="__main__")


@both_clouds
def test_clouds_load_as_their_files_read(data, emb, dataset):
    lines = [line.split() for line in (data / "paper" / f"{dataset}.txt").read_text().splitlines()[1:]]
    assert list(emb.words) == [line[0] for line in lines]
    np.testing.assert_allclose(emb.vectors, np.array([line[1:] for line in lines], dtype=float), rtol=1e-6)


@both_clouds
def test_tables_through_local_homology(emb, correct):
    scales = {scale for _, scale in correct}
    betti = {scale: lh.LocalHomology(epsilon=scale, max_degree=None).fit(emb).betti_ for scale in scales}
    assert {(word, scale): trimmed(betti[scale][emb.index(word)]) for word, scale in correct} == correct


@both_clouds
def test_tables_through_sweep(emb, correct):
    scales = sorted({scale for _, scale in correct})
    betti = lh.sweep(emb, scales, max_degree=None).betti
    found = {(word, scale): trimmed(betti[scales.index(scale), emb.index(word)]) for word, scale in correct}
    assert found == correct


@both_clouds
def test_tables_through_persistent_betti_curves(emb, correct, dataset):
    est = lh.PersistentLocalHomology(max_epsilon=LARGEST_SCALE[dataset], max_degree=None).fit(emb)
    assert {(word, scale): trimmed(est.betti(scale, points=[word])[0]) for word, scale in correct} == correct
    assert {
        (word, scale): trimmed(betti_at(est.barcodes_[word], scale)) for word, scale in correct
    } == correct


@both_clouds
@pytest.mark.parametrize(
    ("max_dimension", "options"), [(5, {"max_degree": 4}), (1, {"flag": True})], ids=["literal", "flag"]
)
def test_tables_through_local_betti_on_a_rips_tree(emb, correct, max_dimension, options):
    trees = {scale: tree_at(emb, scale, max_dimension) for scale in {scale for _, scale in correct}}
    found = {
        (word, scale): trimmed(lh.local_betti(trees[scale], [emb.index(word)], **options))
        for word, scale in correct
    }
    assert found == correct


def test_skipgram_bank_has_six_lone_neighbours_at_66_degrees(paper_clouds):
    lone = ["branch", "deposit", "depository", "institution", "thrift", "treasury"]
    assert sorted(map(sorted, components_of_bank(paper_clouds["skipgram"], 66))) == [[word] for word in lone]


@pytest.mark.parametrize(
    ("dataset", "epsilon", "river"),
    [("skipgram", 78, {"river", "levee", "shore"}), ("glove", 69, {"river", "shore"})],
)
def test_river_sense_is_a_component_of_the_link_of_bank(emb, epsilon, river):
    assert river in components_of_bank(emb, epsilon)


@pytest.mark.parametrize(
    ("dataset", "degree", "bar"),
    [("skipgram", 1, (77.571, 79.236)), ("glove", 1, (65.134, 69.550)), ("glove", 2, (61.361, 67.473))],
)
def test_known_bars_of_bank(emb, degree, bar):
    fitted = lh.PersistentLocalHomology(max_epsilon=80).fit(emb).barcodes_["bank"]
    on_tree = lh.local_persistence(tree_at(emb, 80, 1), [emb.index("bank")], max_degree=2, flag=True)
    for barcode in (fitted, on_tree):
        assert np.sum(np.abs(barcode[degree] - bar).max(axis=1) <= 5e-4) == 1


def test_four_finance_words_close_a_loop_around_glove_bank(paper_clouds):
    emb = paper_clouds["glove"]
    loop = [emb.index(word) for word in ("depository", "treasury", "fund", "institution")]
    link = link_of_bank(emb, 62)
    sides = [pair for pair in combinations(sorted(loop), 2) if pair in link]
    assert sorted(vertex for side in sides for vertex in side) == sorted(loop * 2)
    assert max(link[side] for side in sides) == pytest.approx(61.361, abs=5e-4)


def test_truncated_tree_of_bank_needs_a_choice(paper_clouds):
    emb = paper_clouds["skipgram"]
    tree, bank = tree_at(emb, 78, 2), [emb.index("bank")]
    assert trimmed(lh.local_betti(tree, bank, flag=False)) == [0, 1, 55]
    assert trimmed(lh.local_betti(tree, bank, flag=True)) == [0, 1, 1]
    with pytest.raises(ValueError, match="flag=True"):
        lh.local_betti(tree, bank)


def test_example_prints_both_tables_and_marks_the_six_misprints(data, table, monkeypatch, capsys):
    run_example(monkeypatch, data / "paper")
    output = capsys.readouterr().out
    words = {row["word"] for row in table}
    lines = [line.split() for line in output.splitlines() if line.partition(" ")[0] in words]
    expected = [
        f"{row['word']} {row['epsilon']} {row['printed']} {row['correct']}".split()
        + (["<-", "misprint"] if row["printed"] != row["correct"] else [])
        for row in table
    ]
    assert lines == expected
    assert output.count("misprint") == 6
    assert "Table 1" in output and "Table 2" in output and "47 of 53" in output


def test_example_names_the_files_that_its_folder_lacks(tmp_path, monkeypatch, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_example(monkeypatch, tmp_path)
    assert "skipgram.txt, glove.txt" in capsys.readouterr().err
