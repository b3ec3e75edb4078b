"""Sense candidates, tagging and edits."""

import csv
import pickle
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from properties import GENERATORS, for_all
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh
from lhgudhi._runtime.arrays import starts_of
from lhgudhi.geometry.graphs import Filtrations
from lhgudhi.topology.branches import main_branches
from lhgudhi.words.senses.language import forms

MONEY, RIVER = "a loan from the bank", "the bank of the creek"
FILTRATIONS = "link", "mutual"


@pytest.fixture(scope="module")
def bank():
    return lh.load_embedding("sample:bank")


@pytest.fixture
def model(bank):
    return lh.WordSenses(2).fit(bank)


@pytest.fixture(scope="module")
def sample():
    return lh.load_embedding("sample:words")


def random_words(words, dimension=8, **options):
    return lh.Embedding(words, np.random.default_rng(0).normal(size=(len(words), dimension)), **options)


def described(senses):
    return [(s.name, s.words, s.core, s.bar, s.edge, s.vector.tolist(), s.weights.tolist()) for s in senses]


def test_quality_on_the_development_words(data, common_words):
    model = lh.WordSenses().fit(common_words)

    def mean_ari(name, refine):
        path = data / "senses" / f"{name}-dev.tsv"
        table = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, keep_default_na=False)
        scores = [
            adjusted_rand_score(rows["sense"], model.disambiguate(word, rows["text"], refine))
            for word, rows in table.groupby("word")
            if word in model
        ]
        return np.mean(scores)

    assert mean_ari("coarsewsd20", False) >= 0.35
    assert mean_ari("coarsewsd20", True) >= 0.46
    assert mean_ari("twsi", False) >= 0.21
    meanings = {
        "mole": ["a mole on the skin can turn into melanoma", "the mole and the gopher dig burrows"],
        "crane": ["the crane hoists steel onto the truck", "a crane and a heron waded in the marsh"],
        "apple": ["an apple pie with cinnamon", "apple released a new iphone"],
        "spring": ["flowers bloom in spring", "a steel coil spring in the valve"],
    }
    for word, sentences in meanings.items():
        labels = model.disambiguate(word, sentences)
        assert labels.min() >= 0 and labels[0] != labels[1], word


def naive_branches(births, edges, horizon, count):
    """The founders, their last edges and their members, from the partition after each edge."""
    history, ends = [np.arange(len(births))], {}
    for number, (_, u, w) in enumerate(edges):
        labels = history[-1].copy()
        old, young = sorted((labels[u], labels[w]), key=lambda v: (births[v], v))
        if old != young:
            labels[labels == young], ends[young] = old, number
        history.append(labels)
    times = [0, *(value for value, _, _ in edges), horizon]

    def area(v):
        spans = np.diff(np.maximum(times, births[v]))
        return sum(span * (labels == v).sum() for span, labels in zip(spans, history))

    bars = [v for v in range(len(births)) if v not in ends or edges[ends[v]][0] > births[v]]
    kept = sorted(bars, key=lambda v: (v != births.argmin(), -area(v)))[:count]
    ranks = np.full(len(births), -1)
    for rank, v in enumerate(kept):
        alone = [labels for labels in history if (labels[kept] == labels[v]).sum() == 1][-1]
        ranks[alone == alone[v]] = rank
    return kept, [ends.get(v, -1) for v in kept], ranks


@pytest.mark.parametrize("count", [1, 2, 4, 30])
@for_all(3, rng=GENERATORS)
def test_main_branches_equal_a_naive_merge_tree(count, rng):
    graphs = []
    for size in [0, 1, *rng.integers(0, 20, 20), 0]:
        births, pairs = rng.random(size), np.argwhere(np.triu(rng.random((size, size)) < 0.2, 1))
        graphs.append((births, sorted((max(*births[[u, w]], 1.5 * rng.random()), u, w) for u, w in pairs)))
    vertices, edges = (starts_of(np.array([len(graph[part]) for graph in graphs])) for part in (0, 1))
    values, *ends = np.array([edge for graph in graphs for edge in graph[1]]).T.copy()
    births = np.concatenate([graph[0] for graph in graphs])
    links = Filtrations(vertices, births, edges, *np.array(ends, np.int32), values)
    found = main_branches(links, np.full(len(graphs), 2.0), count, 0.0)
    for n, graph in enumerate(graphs):
        founders, killers, ranks = naive_branches(*graph, 2.0, count)
        padding = [-1] * (count - len(founders))
        assert found.founders[n].tolist() == [v + vertices[n] for v in founders] + padding
        assert found.killers[n].tolist() == [e if e < 0 else e + edges[n] for e in killers] + padding
        assert found.ranks[vertices[n] : vertices[n + 1]].tolist() == ranks.tolist()


@pytest.mark.parametrize("k", [5, 30])
def test_link_bars_are_the_local_barcode(k):
    words = random_words([f"w{n}" for n in range(80)], 12)
    model = lh.WordSenses(100, n_neighbors=k).fit(words)
    barcodes = lh.PersistentLocalHomology(n_neighbors=k, max_degree=1).fit(words).barcodes_
    for word in words:
        bars = sorted(sense.bar for sense in model.senses(word)[1:])
        expected = sorted(barcodes[word][1].tolist())
        np.testing.assert_allclose(np.reshape(bars, (-1, 2)), np.reshape(expected, (-1, 2)), atol=1e-6)


def test_the_river_sense_is_a_component_of_the_papers_link(paper_clouds):
    words = paper_clouds["glove"]
    first, river = lh.WordSenses(2).fit(words).senses("bank")
    assert (first.bar[1], first.edge) == (np.inf, None)
    assert river.bar == pytest.approx((65.134, 69.550), abs=1e-3)
    # "riverside" enters as the bar ends, and its shortest edge is the first to count.
    assert river.words == [*lh.explain(words, "bank", river.bar[1] - 1e-4).components[1], "riverside"]
    assert len(set(river.edge) & set(river.words)) == 1


@pytest.mark.parametrize("filtration", FILTRATIONS)
def test_senses_are_disjoint_and_alike_singly_or_together(sample, filtration):
    model = lh.WordSenses(filtration=filtration).fit(sample)
    words = sample.words[300::200]
    frame = model.to_frame(words)
    for word in words:
        senses = model.senses(word)
        members = [member for sense in senses for member in sense.words]
        assert len(set(members)) == len(members) and not forms(word) & set(members)
        assert frame.loc[[word], "words"].tolist() == [", ".join(sense.words) for sense in senses]
        for sense in senses:
            assert set() < set(sense.core) <= set(sense.words) and sense.bar[0] < sense.bar[1]
            assert np.linalg.norm(sense.vector) == pytest.approx(1, abs=1e-5)


def test_preprocessing_leaves_the_input_alone(bank):
    before = described(lh.WordSenses().fit(bank).senses("bank"))
    centred = lh.WordSenses(preprocess=True).fit(bank)
    assert centred.filtration_ == "mutual"
    assert np.linalg.norm(centred.embedding_.vectors.mean(axis=0)) < 0.05
    assert described(lh.WordSenses().fit(bank).senses("bank")) == before


@pytest.mark.parametrize(
    ("sentences", "labels"),
    [
        (RIVER, [1]),
        (RIVER.upper() + "!", [1]),
        ([MONEY, RIVER], [0, 1]),
        (RIVER.split(), [1]),
        ([MONEY.split(), tuple(RIVER.split())], [0, 1]),
        (np.array([MONEY, RIVER]), [0, 1]),
        (pd.Series([MONEY, RIVER], [7, 3]), [0, 1]),
        ((MONEY, RIVER.split()), [0, 1]),
        ("a muddy creek", [1]),
        ([], []),
        ("", [-1]),
        ([RIVER, np.nan, None], [1, -1, -1]),
        ([[]], [-1]),
        (["", "the bank, the banks", RIVER, "qzx bank vvk", []], [-1, -1, 1, -1, -1]),
    ],
)
@pytest.mark.parametrize("refine", [False, True])
def test_forms_of_sentences(model, sentences, labels, refine):
    found = model.disambiguate("bank", sentences, refine)
    assert found.dtype.kind == "i" and found.tolist() == labels


def test_spacy_sentences(model):
    nlp = pytest.importorskip("spacy").blank("en")
    doc = nlp(f"{MONEY} {RIVER}")
    for one in nlp(RIVER), doc[5:], list(doc[5:]):
        assert model.disambiguate("bank", one).tolist() == [1]
    for many in nlp.pipe([MONEY, RIVER, ""]), [doc[:5], doc[5:], doc[:0]]:
        assert model.disambiguate("bank", many).tolist() == [0, 1, -1]


@pytest.mark.parametrize(
    "sentences",
    [None, 3, b"bank", [RIVER, 2.5], [[["creek"]]], [[1, 2]], {"a": RIVER}, pd.DataFrame({"a": [RIVER]})],
)
def test_what_is_no_sentence_is_refused(model, sentences):
    with pytest.raises(TypeError, match="sentence"):
        model.disambiguate("bank", sentences)


def test_the_word_and_accented_words_stay_whole(model):
    token_lists = model._graph.lexicon.token_lists
    assert token_lists("E-mails, by mail", forms("e-mail")) == [["E-mails", "by", "mail"]]
    assert token_lists("C++ or C", forms("c++")) == [["C++", "or", "C"]]
    assert token_lists("a re\u0301sume\u0301", forms("bank")) == [["a", "r\xe9sum\xe9"]]


def test_scores_decide_the_labels_and_ignore_other_sentences(model):
    labels, scores = model.disambiguate("bank", [MONEY, RIVER, "qzx"], return_scores=True)
    assert scores.shape == (3, 2) and np.isnan(scores[2]).all() and (np.abs(scores[:2]) <= 1).all()
    assert scores[:2].argmax(axis=1).tolist() == labels[:2].tolist()
    alone = model.disambiguate("bank", RIVER, return_scores=True)[1]
    np.testing.assert_allclose(alone[0], scores[1], atol=1e-6)


def test_refining_merges_senses_whose_sentences_are_alike(model):
    sentences = ["bank " + "loan " * count + "creek" for count in (3, 9)] * 5
    before = described(model.senses("bank"))
    assert set(model.disambiguate("bank", sentences)) == {0, 1}
    labels, scores = model.disambiguate("bank", sentences, refine=True, return_scores=True)
    assert set(labels) == {0} and np.isnan(scores[:, 1]).all()
    assert described(model.senses("bank")) == before


def test_merge_and_rename(bank):
    model = lh.WordSenses(4).fit(bank)
    old = model.senses("bank")
    new = model.rename("bank", 0, "money").merge("bank", [2, "money"]).senses("Bank")
    assert [sense.name for sense in new] == ["money", "1", "2"]
    assert sorted(new[0].words) == sorted(old[0].words + old[2].words)
    assert (new[0].bar, new[2].words) == (old[0].bar, old[3].words)
    assert new[0].vector @ old[2].vector > old[0].vector @ old[2].vector
    assert model.disambiguate("bank", RIVER, return_scores=True)[1].shape == (1, 3)
    assert described(model.fit(bank).senses("bank")) == described(old)


def test_bad_edits_change_nothing(model):
    before = described(model.rename("bank", 1, "river").senses("bank"))
    for sense, name in (0, "river"), (0, "1"), (0, " "), (0, None), (2, "x"), ("sea", "x"), (-1, "x"):
        with pytest.raises(ValueError, match="sense"):
            model.rename("bank", sense, name)
    for senses in 0, [0], [1, "river"], [0, 2], "01":
        with pytest.raises(ValueError, match="sense"):
            model.merge("bank", senses)
    assert described(model.senses("bank")) == before


@pytest.mark.parametrize("preprocess", [False, True])
def test_edits_are_saved_and_exported(bank, tmp_path, preprocess):
    words = random_words([*bank.words, *(f"w{n}" for n in range(500))], 100)
    model = lh.WordSenses(3, preprocess, n_neighbors=10).fit(words)
    model.merge("bank", [0, 2]).rename("bank", 1, "other").save(tmp_path / "senses.lhg")
    for copy in lh.load(tmp_path / "senses.lhg"), pickle.loads(pickle.dumps(model)):
        for word in "bank", "river":
            assert described(copy.senses(word)) == described(model.senses(word))
        np.testing.assert_array_equal(
            *(m.disambiguate("bank", [MONEY, RIVER], return_scores=True)[1] for m in (model, copy))
        )
        keyed = copy.to_keyed_vectors(["bank", "Bank"])
        assert keyed.index_to_key == ["bank#0", "bank#other"]
        np.testing.assert_array_equal(keyed["bank#other"], model.senses("bank")[1].vector)
    assert len(model.to_keyed_vectors()) == len(model.to_frame()) >= len(words)
    assert len(model.to_keyed_vectors([])) == 0


@pytest.mark.parametrize("preprocess", [False, True])
def test_twins_are_one_point(bank, preprocess):
    extra = 2 * np.array([bank["bank"], bank["river"]])
    twinned = lh.Embedding([*bank.words, "banque", "fleuve"], np.vstack([bank.vectors, extra]))
    plain, model = (lh.WordSenses(preprocess=preprocess).fit(words) for words in (bank, twinned))
    for word in "bank", "fleuve":
        assert not {"fleuve", "banque"} & {w for sense in model.senses(word) for w in sense.words}
    assert [s.words for s in model.senses("bank")] == [s.words for s in plain.senses("bank")]
    assert model.disambiguate("bank", "bank fleuve") == model.disambiguate("bank", "bank river")


@pytest.mark.parametrize("filtration", FILTRATIONS)
@pytest.mark.parametrize("size", [2, 3, 7])
def test_tiny_vocabularies(filtration, size):
    words = random_words(["cat", "dog", "emu", "fox", "gnu", "hen", "owl"][:size])
    model = lh.WordSenses(filtration=filtration).fit(words)
    assert 1 <= len(model.senses("cat")) < size
    assert model.disambiguate("cat", "cat and dog", refine=True)[0] >= 0
    assert lh.plot_senses(model, "cat", ax=Figure().add_subplot()).texts


@pytest.mark.parametrize("filtration", FILTRATIONS)
def test_a_word_with_only_its_own_forms_around_it_has_no_senses(filtration):
    model = lh.WordSenses(filtration=filtration).fit(random_words(["cat", "Cat", "CATS"]))
    assert model.senses("cat") == [] and model.to_frame().empty
    assert model.disambiguate("cat", "the cat", refine=True).tolist() == [-1]
    assert not lh.plot_senses(model, "cat", ax=Figure().add_subplot()).texts
    with pytest.raises(ValueError, match="no senses"):
        model.rename("cat", 0, "pet")


def test_cased_words_are_found_as_written_and_then_in_any_case(bank):
    cased = lh.Embedding([*map(str.title, bank.words), "creek"], np.vstack([bank.vectors, bank["loan"]]))
    model = lh.WordSenses(2).fit(cased)
    assert model.senses("bank")[1].words[0] == "River"
    assert model.disambiguate("bank", ["The Bank Creek", "the bank creek", "BANK SHORE"]).tolist() == [
        1,
        0,
        1,
    ]


def test_counts_choose_the_words_and_weigh_the_context(bank):
    for common, label in ("loan", 1), ("creek", 0):
        counts = [10**6 if word == common else 1 for word in bank]
        words = lh.Embedding(bank.words, bank.vectors, counts)
        assert lh.WordSenses(2).fit(words).disambiguate("bank", "loan bank creek").tolist() == [label]
    rising = lh.Embedding(bank.words, bank.vectors, np.arange(len(bank)))
    model = lh.WordSenses(n_words=10).fit(rising)
    assert model.embedding_.words == bank.words[-10:] and 3 not in model
    with pytest.raises(KeyError, match="n_words"):
        model.senses(bank.words[0])


@pytest.mark.parametrize(
    "option",
    [{"n_senses": 0}, {"preprocess": "yes"}, {"filtration": "rips"}, {"n_neighbors": 0}, {"n_words": 1}],
)
def test_a_bad_option_is_named_and_leaves_the_model_unfitted(bank, option):
    model = lh.WordSenses(**option)
    with pytest.raises(ValueError, match=next(iter(option))):
        model.fit(bank)
    with pytest.raises(NotFittedError):
        model.senses("bank")


def test_unusable_vocabularies_are_refused():
    with pytest.raises(TypeError, match="need words"):
        lh.WordSenses().fit(np.eye(4))
    with pytest.raises(ValueError, match="two distinct"):
        lh.WordSenses().fit({"a": [1, 2], "b": [2, 4]})
    with pytest.raises(ValueError, match="preprocess=False"):
        lh.WordSenses(preprocess=True).fit(random_words(list("abcdefg"), 3))


def test_the_evaluation_scores_every_method(tmp_path, capsys):
    texts = {"money": [MONEY, "bank credit", "bank deposit"], "river": [RIVER, "bank river", "bank shore"]}
    rows = [
        ("bank", part, sense, text) for part in ("train", "test") for sense in texts for text in texts[sense]
    ]
    pd.DataFrame(rows, columns=["word", "part", "sense", "text"]).to_csv(tmp_path / "a.tsv", sep="\t")
    script = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "evaluate_senses.py"))
    script["main"]("sample:bank", tmp_path / "a.tsv")
    printed = capsys.readouterr().out
    assert "| one cluster | 0.000 | 0.500 |" in printed
    assert "| k-means of sentences, k = 2 | 1.000 | 1.000 |" in printed
    assert "Chinese Whispers" in printed and "lhgudhi, refined" in printed
