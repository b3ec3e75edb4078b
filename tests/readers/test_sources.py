"""Binary files, live objects and models by name."""

import bz2
import gzip
import json
import lzma
import pickle
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import unavailable
from gensim import downloader
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors
from gensim.test.utils import datapath
from numpy.testing import assert_array_equal

import lhgudhi as lh

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = ["bank", "café", "fund"]
VECTORS = np.array([[1.5, -2], [0.25, 4], [5, 6.5]], np.float32)


def assert_holds(embedding, words=WORDS, vectors=VECTORS):
    assert embedding.words == words
    assert_array_equal(embedding.vectors, vectors)


def binary(words, vectors, promised=None):
    rows = [f"{word} ".encode() + np.float32(row).tobytes() + b"\n" for word, row in zip(words, vectors)]
    return f"{promised or len(words)} {len(vectors[0])}\n".encode() + b"".join(rows)


@pytest.fixture
def keyed():
    keyed = KeyedVectors(2)
    keyed.add_vectors(WORDS, VECTORS)
    return keyed


def test_numpy_files(tmp_path):
    np.save(tmp_path / "v.npy", VECTORS)
    assert_holds(lh.load_embedding(tmp_path / "v.npy"), None)
    assert_holds(lh.load_embedding(tmp_path / "v.npy", WORDS))
    np.savez(tmp_path / "v.npz", np.array(WORDS), VECTORS, counts=[1, 5, 9])
    assert_holds(lh.load_embedding(tmp_path / "v.npz"), WORDS[::-1], VECTORS[::-1])


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"a": VECTORS, "b": VECTORS}, "name one of them 'vectors'"),
        ({"vectors": VECTORS, "words": WORDS[:2]}, "3 vectors but 2 words"),
        ({"vectors": VECTORS[0]}, "not a table of vectors"),
        ({"vectors": VECTORS[:0]}, "is empty"),
        ({"vectors": VECTORS + 1j}, "real numbers"),
        ({"vectors": VECTORS.astype(str)}, "real numbers"),
        ({"vectors": VECTORS, "words": np.array(WORDS, object)}, "allow_pickle=True"),
    ],
)
def test_faulty_numpy_files(tmp_path, arrays, message):
    np.savez(tmp_path / "v.npz", **arrays)
    with pytest.raises(ValueError, match=message):
        lh.load_embedding(tmp_path / "v.npz")


def test_live_objects(keyed):
    frame, mapping = pd.DataFrame(VECTORS, WORDS), dict(zip(WORDS, VECTORS))
    for source in (
        keyed,
        mapping,
        pd.Series(mapping),
        frame,
        frame.reset_index(),
        lh.Embedding(WORDS, VECTORS),
    ):
        embedding = lh.load_embedding(source)
        assert_holds(embedding)
        assert embedding.counts is None
    assert VECTORS.flags.writeable and keyed.vectors.flags.writeable


def test_the_columns_of_a_frame_mean_what_they_do_in_a_file():
    frame = pd.DataFrame(VECTORS).assign(word=WORDS, Count=[1, 5, 9], id=[1, 2, 3])
    with pytest.warns(UserWarning, match="left out: id"):
        assert_holds(lh.load_embedding(frame), WORDS[::-1], VECTORS[::-1])


def test_a_trained_model_has_real_counts():
    model = Word2Vec([["a"] * 9 + ["b"] * 4 + ["c"]], vector_size=3, min_count=1, workers=1)
    assert lh.load_embedding(model).counts.tolist() == [9, 4, 1]


def test_gensims_binary_sample_and_its_made_up_counts():
    path = datapath("euclidean_vectors.bin")
    keyed = KeyedVectors.load_word2vec_format(path, binary=True)
    for source in path, keyed:
        embedding = lh.load_embedding(source)
        assert_holds(embedding, keyed.index_to_key, keyed.vectors)
        assert embedding.counts is None
    assert lh.load_embedding(path, limit=5).words == keyed.index_to_key[:5]


@pytest.mark.parametrize("name", ["lee_fasttext.bin", "lee_fasttext_new.bin", "crime-and-punishment.bin"])
def test_gensims_fasttext_samples(name):
    keyed, embedding = load_facebook_vectors(datapath(name)), lh.load_embedding(datapath(name))
    assert_holds(embedding, keyed.index_to_key, keyed.vectors)
    assert embedding.counts.tolist() == keyed.expandos["count"].tolist()


@pytest.mark.parametrize(("name", "no_header"), [("lee_fasttext.vec", False), ("test_glove.txt", True)])
def test_gensims_text_samples(name, no_header):
    keyed, embedding = (
        KeyedVectors.load_word2vec_format(datapath(name), no_header=no_header),
        lh.load_embedding(datapath(name)),
    )
    assert embedding.words == keyed.index_to_key
    assert_array_equal(np.float32(embedding.vectors), keyed.vectors)


def test_binary_word2vec_with_twins_compression_and_bytes_that_look_like_text(tmp_path):
    vectors = np.vstack([VECTORS[:1], VECTORS])
    vectors[:2, 0] = np.frombuffer(b"7\n\x01?", np.float32)[0]
    (tmp_path / "v.bin.gz").write_bytes(gzip.compress(binary(["the", *WORDS], vectors)))
    embedding = lh.load_embedding(tmp_path / "v.bin.gz", limit=2)
    assert_holds(embedding, ["the", "café"], vectors[[0, 2]])
    assert embedding.aliases == {"bank": 0}


@pytest.mark.parametrize(
    ("promised", "message"), [(5, "promises 5 words.*cut short"), (10**12, "cannot be true")]
)
def test_a_false_binary_header(tmp_path, promised, message):
    (tmp_path / "v.bin").write_bytes(binary(WORDS, VECTORS, promised))
    with pytest.raises(ValueError, match=message):
        lh.load_embedding(tmp_path / "v.bin")


def test_a_repeated_word_in_a_binary_file(tmp_path):
    (tmp_path / "v.bin").write_bytes(binary(["bank", *WORDS], VECTORS[[0, 2, 1, 2]]))
    with pytest.warns(UserWarning, match="repeated"):
        assert_holds(lh.load_embedding(tmp_path / "v.bin"))


def test_pickles_need_permission(tmp_path, keyed):
    keyed.save(str(tmp_path / "v.kv"))
    (tmp_path / "v.pkl").write_bytes(pickle.dumps(dict(zip(WORDS, VECTORS))))
    for path in tmp_path / "v.kv", tmp_path / "v.pkl":
        with pytest.raises(ValueError, match="allow_pickle=True"):
            lh.load_embedding(path)
        assert_holds(lh.load_embedding(path, allow_pickle=True))


def test_gensim_by_name(tmp_path, monkeypatch):
    def offline():
        raise OSError("no network")

    (tmp_path / "tiny.gz").write_bytes(gzip.compress(binary(WORDS, VECTORS)))
    monkeypatch.setattr(downloader, "info", lambda: {"models": {"tiny": {}}})
    monkeypatch.setattr(downloader, "load", lambda name, return_path: str(tmp_path / f"{name}.gz"))
    assert_holds(lh.load_embedding("gensim:tiny"))
    with pytest.raises(ValueError, match="no model 'tinny'; it has tiny"):
        lh.load_embedding("gensim:tinny")
    monkeypatch.setattr(downloader, "info", offline)
    with pytest.raises(OSError, match="python -m gensim.downloader --download tiny"):
        lh.load_embedding("gensim:tiny")


def test_spacy_md_gives_distinct_vectors_commonest_first(spacy_model):
    embedding = lh.load_embedding(f"spacy:{spacy_model('md')}", limit=3000)
    assert embedding.words[:5] == ["the", "to", "and", "of", "a"]
    assert len(np.unique(embedding.vectors, axis=0)) == 3000
    assert embedding.counts is None and "The" in embedding


def test_spacy_without_vectors(spacy_model):
    with pytest.raises(ValueError, match="has no word vectors"):
        lh.load_embedding(f"spacy:{spacy_model('sm')}")


def test_spacy_live_and_saved_agree(tmp_path):
    nlp = pytest.importorskip("spacy").blank("en")
    for word, vector in zip(["zyzzyva", "number", "the"], VECTORS):
        nlp.vocab.set_vector(word, vector)
    nlp.vocab.vectors.add(nlp.vocab.strings.add("The"), row=2)
    nlp.to_disk(tmp_path)
    for source in nlp, nlp.vocab, f"spacy:{tmp_path}":
        embedding = lh.load_embedding(source)
        assert_holds(embedding, ["the", "number", "zyzzyva"], VECTORS[::-1])
        assert embedding.aliases == {"The": 0}
        assert_holds(lh.load_embedding(source, ["The"]), ["The"], VECTORS[2:])


def test_floret_composes_any_word(tmp_path):
    spacy = pytest.importorskip("spacy")
    nlp, table = spacy.blank("en"), np.random.default_rng(0).normal(size=(500, 4)).astype(np.float32)
    nlp.vocab.vectors = spacy.vectors.Vectors(data=table, mode="floret", minn=2, maxn=3, hash_count=2)
    nlp.to_disk(tmp_path)
    for source in nlp, f"spacy:{tmp_path}":
        for options, words in ({"limit": 2}, ["the", "to"]), ({"words": ["Qzx", "the"]}, ["Qzx", "the"]):
            embedding = lh.load_embedding(source, **options)
            assert embedding.words == words
            np.testing.assert_allclose(embedding.vectors, [nlp.vocab.get_vector(w) for w in words], atol=1e-6)


def test_distilbert_tokens(downloads):
    try:
        embedding = lh.load_embedding("hf:distilbert/distilbert-base-uncased")
    except (OSError, ModuleNotFoundError) as fault:
        unavailable(str(fault))
    assert embedding.vectors.shape == (30522, 768) and "##ing" in embedding
    unit = embedding.vectors / np.linalg.norm(embedding.vectors, axis=1, keepdims=True)
    assert "banks" in [embedding.words[row] for row in np.argsort(unit @ -unit[embedding.index("bank")])[:4]]
    common = lh.load_embedding("hf:distilbert/distilbert-base-uncased", limit=100)
    assert "the" in common and not any(word.startswith("[unused") for word in common)


@pytest.mark.parametrize("vocab", [{"ing": 1, "ĠcafÃ©": 0, "Ċ": 2}, [["▁café", -1], ["ing", -2], ["\n", -3]]])
def test_the_tokens_of_a_local_model_are_readable(tmp_path, vocab):
    safetensors = pytest.importorskip("safetensors.numpy")
    tokenizer = {"model": {"vocab": vocab}, "added_tokens": []}
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    with pytest.raises(FileNotFoundError, match="safetensors weights"):
        lh.load_embedding(f"hf:{tmp_path}")
    safetensors.save_file({"wte.weight": VECTORS.astype(np.float16)}, tmp_path / "model.safetensors")
    assert_holds(lh.load_embedding(f"hf:{tmp_path}"), ["café", "##ing", "'\\n'"])


def test_what_is_not_installed_gives_the_command(monkeypatch):
    pytest.importorskip("spacy")
    with pytest.raises(FileNotFoundError, match="python -m spacy download xx_absent_md"):
        lh.load_embedding("spacy:xx_absent_md")
    monkeypatch.setitem(sys.modules, "safetensors", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install .*\[hf]"):
        lh.load_embedding("hf:any")


def packed(path, content):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(path.stem, content)
    else:
        path.write_bytes({".gz": gzip, ".bz2": bz2, ".xz": lzma}[path.suffix].compress(content))
    return path


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zip"])
def test_compressed_fasttext(tmp_path, ending):
    plain = Path(datapath("crime-and-punishment.bin"))
    path, keyed = packed(tmp_path / f"m.bin.{ending}", plain.read_bytes()), load_facebook_vectors(str(plain))
    assert_holds(lh.load_embedding(path), keyed.index_to_key, keyed.vectors)
    with pytest.raises(ValueError, match="fastText model.*max_bytes"):
        lh.load_embedding(path, max_bytes=plain.stat().st_size - 1)


def test_a_zip_of_one_file_is_that_file(tmp_path, keyed):
    np.savez(tmp_path / "v.npz", words=WORDS, vectors=VECTORS)
    keyed.save(str(tmp_path / "v.kv"))
    (tmp_path / "v.bin").write_bytes(binary(WORDS, VECTORS))
    lh.save(lh.Embedding(WORDS, VECTORS), tmp_path / "v.lhg")
    for name in "v.npz", "v.kv", "v.bin", "v.lhg":
        path = packed(tmp_path / f"{name}.zip", (tmp_path / name).read_bytes())
        assert_holds(lh.load_embedding(path, allow_pickle=True))


def test_binary_word2vec_across_chunks_and_with_too_low_a_header(tmp_path):
    words, vectors = [f"w{n}" for n in range(1000)], np.random.default_rng(0).normal(size=(1000, 300))
    (tmp_path / "v.bin").write_bytes(binary(words, vectors))
    assert_holds(lh.load_embedding(tmp_path / "v.bin"), words, np.float32(vectors))
    with pytest.raises(ValueError, match="holds whole vectors"):
        lh.load_embedding(tmp_path / "v.bin", columns=[0])
    (tmp_path / "v.bin").write_bytes(binary(words, vectors, 999))
    with pytest.raises(ValueError, match="promises 999 words and the file has more"):
        lh.load_embedding(tmp_path / "v.bin")


def test_another_languages_frequencies_are_not_used(tmp_path):
    spacy = pytest.importorskip("spacy")
    basque, words = spacy.blank("eu"), ["eta", "la", "de"]
    for word, vector in zip(words, VECTORS):
        basque.vocab.set_vector(word, vector)
    with pytest.warns(UserWarning, match="no word frequencies"):
        assert_holds(lh.load_embedding(basque), words)
    for nlp in spacy.blank("eu"), spacy.blank("xx"):
        nlp.vocab.vectors = spacy.vectors.Vectors(data=VECTORS, mode="floret", minn=2, maxn=3)
        for options in {}, {"limit": 3}:
            with pytest.raises(ValueError, match="name the ones that you want with words"):
                lh.load_embedding(nlp, **options)
        assert lh.load_embedding(nlp, ["eta"]).words == ["eta"]


def write_model(folder, tensors, tokens=WORDS, file="model.safetensors", **options):
    folder.mkdir(parents=True, exist_ok=True)
    pytest.importorskip("safetensors.numpy").save_file(tensors, folder / file)
    model = {"vocab": {token: row for row, token in enumerate(tokens)}, **options}
    tokenizer = {"model": model, "added_tokens": [], "pre_tokenizer": {"type": "ByteLevel"}}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return f"hf:{folder}"


@pytest.mark.parametrize("kind", ["uint32", "int8", "float8_e4m3fn"])
def test_quantised_models_are_refused(tmp_path, kind):
    pytest.importorskip("ml_dtypes")
    with pytest.raises(ValueError, match="is quantised"):
        lh.load_embedding(write_model(tmp_path, {"model.embed_tokens.weight": abs(VECTORS).astype(kind)}))


@pytest.mark.parametrize(
    "name",
    ["embeddings", "embedding.weight", "backbone.embeddings.weight", "transformer.word_embedding.weight"],
)
def test_other_names_of_the_embeddings(tmp_path, name):
    write_model(tmp_path / "0_StaticEmbedding", {name: VECTORS, "position_embedding.weight": -VECTORS})
    assert_holds(lh.load_embedding(f"hf:{tmp_path}"))


def test_the_output_layer_serves_only_if_tied(tmp_path):
    model = write_model(tmp_path, {"lm_head.weight": VECTORS})
    (tmp_path / "config.json").write_text('{"tie_word_embeddings": true}')
    assert_holds(lh.load_embedding(model))
    (tmp_path / "config.json").write_text('{"tie_word_embeddings": false}')
    with pytest.raises(ValueError, match="no token embeddings"):
        lh.load_embedding(model)


def test_byte_tokens_come_last(tmp_path):
    model = write_model(tmp_path, {"wte.weight": VECTORS}, ["<0x00>", "▁the", "▁bank"])
    assert_holds(lh.load_embedding(model, limit=2), ["the", "bank"], VECTORS[1:])


def test_clip_marks_the_ends_of_words(tmp_path):
    tokens = ["bank", "bank</w>", "cafÃ©</w>"]
    model = write_model(tmp_path, {"token_embedding.weight": VECTORS}, tokens, end_of_word_suffix="</w>")
    assert_holds(lh.load_embedding(model), ["bank##", "bank", "café"])


def test_a_cached_sharded_model_and_its_revisions_offline(tmp_path, monkeypatch):
    constants = pytest.importorskip("huggingface_hub.constants")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    cached = tmp_path / "models--us--tiny"
    (cached / "refs").mkdir(parents=True)
    for revision, commit, vectors in ("main", "a" * 40, VECTORS), ("early", "b" * 40, -VECTORS):
        (cached / "refs" / revision).write_text(commit)
        write_model(cached / "snapshots" / commit, {"wte.weight": vectors}, file="1.safetensors")
        index = {"weight_map": {"wte.weight": "1.safetensors", "other": "2.safetensors"}}
        (cached / "snapshots" / commit / "model.safetensors.index.json").write_text(json.dumps(index))
    assert_holds(lh.load_embedding("hf:us/tiny"))
    assert_holds(lh.load_embedding("hf:us/tiny@early"), WORDS, -VECTORS)
    with pytest.raises(OSError, match="hf download us/tiny --revision late"):
        lh.load_embedding("hf:us/tiny@late")


def test_a_saved_embedding_keeps_its_metric_and_metadata(tmp_path):
    (tmp_path / "a.xyz").write_text("2\n\nH 0 0 0\nO 0 0 1\n")
    lh.save(lh.load_embedding(tmp_path / "a.xyz", ["a", "a"]), tmp_path / "a.lhg")
    found = lh.load_embedding(tmp_path / "a.lhg")
    assert_holds(found, ["a", "a"], [[0, 0, 0], [0, 0, 1]])
    assert found.metric == "euclidean" and found.metadata["element"].tolist() == ["H", "O"]
