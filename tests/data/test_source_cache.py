"""The cache must never change an answer: each is set beside what was written, or read without the cache."""

import os
import shutil
import warnings

import numpy as np
import pytest

import lhgudhi as lh
from lhgudhi.data import cache, load

TEXT = "bank 1 0 0\nriver 0 1 0\nnil 0 0 0\nshore 0 1 0\nloan 1 1 2\n"
pytestmark = pytest.mark.filterwarnings("ignore:zero vectors")


@pytest.fixture(autouse=True)
def reads(tmp_path, monkeypatch):
    """A cache of the test's own that takes any source, and the list of real readings."""
    monkeypatch.setenv("LHGUDHI_CACHE", "1")
    monkeypatch.setenv("LHGUDHI_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "LARGE", 0)
    monkeypatch.setattr(cache, "SETTLED_SECONDS", -1)
    calls, real = [], load._read
    monkeypatch.setattr(load, "_read", lambda *given: calls.append(given) or real(*given))
    return calls


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "vectors.txt").write_text(TEXT)
    return path


def copies():
    return sorted(cache.folder().glob("*.npy"))


def told(source, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        found = lh.load_embedding(source, **options)
    arrays = [None if a is None else (a.tolist(), a.dtype) for a in (found.vectors, found.counts)]
    return found.words, arrays, found.aliases, found.metric, [str(one.message) for one in caught]


def test_each_option_has_its_entry_and_its_warnings(source, reads, monkeypatch):
    counts = {"bank": 1, "river": 5, "nil": 2, "shore": 3, "loan": 9}
    choices = [{}, {"limit": 2}, {"limit": 3}, {"metric": "euclidean"}, {"words": ["loan", "gone"]}]
    choices += [{"counts": counts}, {"counts": counts, "limit": 2}, {"counts": counts | {"bank": 99.5}}]
    choices += [{"counts": [1, 2, 3, 4, 5]}, {"counts": [5, 2, 3, 4, 1]}]
    lh.load_embedding(source)  # its warning is hidden here
    first, second = ([told(source, **options) for options in choices] for _ in range(2))
    assert len(reads) == len(choices)
    monkeypatch.setenv("LHGUDHI_CACHE", "off")
    assert first == second == [told(source, **options) for options in choices]
    assert "'nil'" in second[0][-1][0] and len(reads) == 2 * len(choices)


def rewrite(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    while os.name != "nt" and path.stat().st_ctime_ns == before.st_ctime_ns:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no time of status change")
def test_a_change_that_keeps_size_and_time(source):
    before = lh.load_embedding(source)
    rewrite(source, TEXT.replace("1 1 2", "1 1 7"))
    assert (before["loan"][2], lh.load_embedding(source)["loan"][2]) == (2, 7)


def test_changed_lists_and_software(source, tmp_path, reads, monkeypatch):
    words, counts = tmp_path / "words.txt", tmp_path / "counts.txt"
    for listed, count, first in ("bank", 1, "loan"), ("bank", 9, "bank"), ("river", 9, "river"):
        words.write_text(f"{listed}\nloan\n")
        counts.write_text(f"bank {count}\nriver {count}\nloan 5\n")
        assert lh.load_embedding(source, words, 1, counts=counts).words == [first]
    monkeypatch.setattr(cache, "__version__", "a later release")
    lh.load_embedding(source, words, 1, counts=counts)
    assert len(reads) == 4


def test_a_replaced_model(tmp_path, reads):
    spacy = pytest.importorskip("spacy")
    for value in 2, 3:
        model = spacy.blank("en")
        model.vocab.set_vector("bank", np.array([1, value], np.float32))
        shutil.rmtree(tmp_path / "model", ignore_errors=True)
        model.to_disk(tmp_path / "model")
        assert [lh.load_embedding(f"spacy:{tmp_path / 'model'}")["bank"][1] for _ in range(2)] == [value] * 2
    assert (len(reads), len(copies())) == (2, 1)


def test_a_source_that_may_still_change_is_not_kept(source, monkeypatch):
    monkeypatch.setattr(cache, "SETTLED_SECONDS", 3600)
    lh.load_embedding(source)
    monkeypatch.setattr(cache, "SETTLED_SECONDS", -1)
    cache.read_once(source, (), lambda: rewrite(source, TEXT[:11]) or lh.Embedding(None, [[1]]))
    assert not copies()


@pytest.mark.parametrize("ending", [".npy", ".json"])
def test_a_file_that_is_cut_short_costs_only_time(source, ending):
    expected = told(source)
    path = copies()[0].with_suffix(ending)
    whole = path.read_bytes()
    for end in range(0, len(whole), 23):
        path.unlink()
        path.write_bytes(whole[:end])
        assert told(source) == expected and path.read_bytes() == whole


def test_a_copy_is_announced_and_does_not_outlive_its_source(source, tmp_path, caplog, monkeypatch):
    for text in TEXT, TEXT + "fund 2 1 1\n":
        source.write_text(text)
        assert [len(lh.load_embedding(source)) for _ in range(2)] == [text.count("\n") - 1] * 2
        assert len(copies()) == 1
    assert caplog.text.count(f"rows of {source} in {cache.folder()}") == 2
    (cache.folder() / f"{'a' * 40}.entry").write_text("a copy in the format of 0.2.0")
    source.unlink()
    monkeypatch.setenv("LHGUDHI_CACHE", "off")
    lh.load_embedding("sample:bank")
    assert not list(cache.folder().iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_it_is_private_and_needs_no_folder(source, reads, monkeypatch):
    expected = told(source)
    assert cache.folder().stat().st_mode & 0o777 == 0o700
    cache.folder().chmod(0o777)
    assert told(source) == expected and len(reads) == 2
    monkeypatch.setenv("LHGUDHI_CACHE_DIR", str(source / "no folder"))
    assert told(source) == expected


def test_the_longest_unused_entry_goes(source, reads, monkeypatch):
    for limit in 10, 11:
        lh.load_embedding(source, limit=limit)
    for path, (size, _) in cache.tidy(2**30).items():
        os.utime(path, (0, 0))
        monkeypatch.setenv("LHGUDHI_CACHE", str(2.5 * size / 2**30))
    for limit in 10, 12, 10, 12:
        lh.load_embedding(source, limit=limit)
    assert (len(reads), len(copies())) == (3, 2)
    monkeypatch.setenv("LHGUDHI_CACHE", "1e-9")
    lh.load_embedding(source)
    assert not copies()
    monkeypatch.setenv("LHGUDHI_CACHE", "plenty")
    with pytest.raises(ValueError, match="LHGUDHI_CACHE must be off or a size"):
        lh.load_embedding(source)


def test_the_command_lists_the_sources_and_clears_only_its_own(command, source):
    lh.load_embedding(source)
    assert f"4 rows of {source}" in command("cache")[1]
    (cache.folder() / f".lhgudhi-{'a' * 16}.0123abcd.part").write_text("left by a killed process")
    (notes := cache.folder() / f"{'b' * 40}.json").write_text("mine")
    assert "holds 0 MiB" in command("cache", "--clear")[1]
    assert list(cache.folder().iterdir()) == [notes]
