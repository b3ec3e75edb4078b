"""The encoder, against transformers used plainly: on tiny random models, and on a real one."""

import json
import sys

import numpy as np
import pytest

from lhgudhi._runtime.blocks import Work
from lhgudhi.words.senses.encoder import Encoder, _is_cached, load_encoder
from lhgudhi.words.senses.pieces import Pieces

WORK = Work(n_jobs=1)
WORDS = ["bank", "river", "the", "a", "of", "##s", ",", "1984", "किताब", *(f"w{i}" for i in range(200))]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
TEXTS = ["w1 w2 w3 the river", "the banks of a river , a bank", "bank", "the banks of a river , a bank"]
USES = TEXTS, np.array([[13, 18], [25, 29], [0, 4], [4, 9]])


@pytest.fixture(scope="module")
def transformers(language_model):
    import transformers

    return transformers


@pytest.fixture
def tiny(transformers, tmp_path):
    """Saves a small random model of a kind, and gives it."""

    def save(kind="bert", head=True):
        transformers.set_seed(0)
        sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(VOCABULARY), pad_token_id=0, initializer_range=0.3, **sizes
        )
        model = (transformers.AutoModelForMaskedLM if head else transformers.AutoModel).from_config(config)
        model.save_pretrained(tmp_path)
        vocabulary = {word: i for i, word in enumerate(VOCABULARY)}
        transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(tmp_path)
        return model.eval().requires_grad_(False)

    return save


def plainly(model, words, place, count=1):
    import torch

    ids = torch.tensor([[VOCABULARY.index(word) for word in ["[CLS]", *words, "[SEP]"]]])
    output = model(input_ids=ids, output_hidden_states=True)
    states = sum(torch.nn.functional.normalize(layer[0, 1:-1]) for layer in output.hidden_states[-2:]).numpy()
    return states[place : place + count].mean(0), states.mean(0), output.logits[0, place + 1].numpy()


# ConvBERT would read padding, and ModernBERT's last two layers differ in scale.
@pytest.mark.parametrize(
    "kind", ["bert", "distilbert", "roberta", "xlm-roberta", "albert", "mpnet", "convbert", "modernbert"]
)
def test_each_use_is_as_in_a_plain_pass(tiny, tmp_path, kind):
    model = tiny(kind)
    found = Encoder(str(tmp_path), "cpu").encode(*USES, WORK)
    assert (found.states.dtype, found.predictions.dtype) == (np.float32, np.int32)
    assert found.predictions.shape == (4, 100)
    for use, target in enumerate([(4, 1), (8, 1), (0, 1), (1, 2)]):
        state, context, logits = plainly(model, TEXTS[use].replace("banks", "bank ##s").split(), *target)
        np.testing.assert_allclose(found.contexts[use], context, atol=1e-3)
        np.testing.assert_allclose(found.states[use], state, atol=1e-3)
        np.testing.assert_allclose(logits[found.predictions[use]], np.sort(logits)[::-1][:100], atol=1e-3)


def test_a_long_text_is_read_in_shared_windows(tiny, tmp_path, monkeypatch):
    model = tiny()
    encoder = Encoder(str(tmp_path))
    words = [f"w{i}" for i in np.random.default_rng(0).integers(100, 200, 400)]
    spans = 5 * np.arange(400)[:, None] + [0, 4]
    read, run = [], Encoder._run
    monkeypatch.setattr(Encoder, "_run", lambda self, b, n: read.append(b.ids.size) or run(self, b, n))
    found = encoder.encode([" ".join(words)] * 400, spans, WORK)
    assert sum(read) < 3.2 * len(words)
    for use, start in [(0, 0), (200, 176), (399, 352)]:
        state, *_ = plainly(model, words[start : start + 48], use - start)
        np.testing.assert_allclose(found.states[use], state, atol=1e-3)
        alone = encoder.encode([" ".join(words)], spans[[use]], WORK)
        np.testing.assert_allclose(alone.states[0], state, atol=1e-3)


def test_a_precision_or_device_that_fails_is_named(tiny, tmp_path):
    tiny("deberta")
    assert load_encoder(tmp_path).encode(*USES, WORK).states.shape == (4, 16)
    for options in {"dtype": "bfloat16"}, {"dtype": "int8"}, {"device": "cuda:99"}, {"device": "gpu"}:
        with pytest.raises(ValueError, match=next(iter(options))):
            load_encoder(tmp_path, **options)


@pytest.mark.parametrize("kernel", ["flash_attention_2", "kernels-community/example"])
def test_a_model_cannot_choose_a_kernel(tiny, tmp_path, kernel):
    tiny()
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"attn_implementation": kernel}))
    assert load_encoder(tmp_path)._network.config._attn_implementation == "sdpa"


@pytest.mark.parametrize("name", ["model.safetensors", "pytorch_model.bin"])
def test_a_pointer_in_place_of_the_weights(tiny, tmp_path, name):
    tiny()
    (tmp_path / "model.safetensors").unlink()
    (tmp_path / name).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    with pytest.raises(OSError, match="weights were not downloaded"):
        load_encoder(tmp_path)


def test_a_sentencepiece_file_does_not_replace_the_tokenizer(tiny, tmp_path):
    tiny("xlm-roberta")
    for file in tmp_path.glob("tokenizer*"):
        file.unlink()
    (tmp_path / "sentencepiece.bpe.model").write_bytes(b"\n\x0e\n\x05<unk>")
    with pytest.raises(OSError, match=r"lacks tokenizer\.json"):
        load_encoder(tmp_path)


def test_offline_a_cached_model_needs_no_settings_of_its_tokenizer(transformers, monkeypatch):
    cached = {"config.json": "a path"}
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda model, name: cached.get(name))
    for offline in False, True:
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", offline)
        assert _is_cached("some/model") == offline


def test_a_model_without_a_head_predicts_nothing_and_opens_quietly(tiny, tmp_path, capfd, caplog):
    tiny(head=False)
    capfd.readouterr()
    encoder = load_encoder(tmp_path)
    found = encoder.encode(*USES, WORK)
    assert (found.states.shape, found.predictions.shape) == ((4, 16), (4, 0))
    assert capfd.readouterr() == ("", "") and not caplog.records
    assert load_encoder(str(tmp_path)) is encoder


def test_only_whole_words_are_readable(tiny, tmp_path):
    tiny()
    assert list(map(load_encoder(tmp_path).pieces.word, [*range(7), *range(10, 14), 999])) == [
        *[""] * 5,
        *["bank", "river", "", "", "", "किताब", ""],
    ]


@pytest.mark.parametrize("space", ["Ġ", "▁"])
def test_tokenizers_that_mark_where_words_start(transformers, space):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", space, "a", "b", space + "a", "."]
    if space == "Ġ":
        tokenizer = transformers.RobertaTokenizer({t: i for i, t in enumerate(tokens)}, [(space, "a")])
    else:
        tokenizer = transformers.XLMRobertaTokenizer([(token, -1.0) for token in tokens])
    pieces = Pieces(tokenizer)
    assert [pieces.word(token) for token in range(9)] == [""] * 8 + ["a"]
    [batch] = pieces.batches(["a b"] * 2, np.array([[0, 1], [2, 3]]), 99)
    lead = [9] if space == "Ġ" else []
    assert batch.ids.tolist() == [[0, *lead, 8, 5, 7, 2]]
    assert batch.places.tolist() == [1 + len(lead), 3 + len(lead)] and batch.n_pieces.tolist() == [1, 1]


@pytest.mark.parametrize("span", [[3, 4], [9, 10], [13, 17]])
def test_a_use_needs_known_pieces(tiny, tmp_path, span):
    tiny()
    with pytest.raises(ValueError, match="cannot spell"):
        load_encoder(tmp_path).encode(["the bank \u200b \ud800 zork"], np.array([span]), WORK)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "gpt2"}, "both sides"),
        ({"is_decoder": True}, "both sides"),
        ({"model_type": "bart", "is_encoder_decoder": True}, "sequence-to-sequence"),
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}, "its own code"),
        ({"num_hidden_layers": 3}, "lacks 16 of its weights"),
    ],
)
def test_unsuitable_models(tiny, tmp_path, change, message):
    tiny()
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(ValueError, match=message):
        load_encoder(tmp_path)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("tokenizer.json", "no fast tokenizer"),
        ("model.safetensors", "cannot be read"),
        ("config.json", "no model"),
    ],
)
def test_incomplete_folders(tiny, tmp_path, file, message):
    tiny()
    (tmp_path / file).unlink()
    with pytest.raises(OSError, match=message):
        load_encoder(tmp_path)


def test_pickled_weights_may_hold_only_tensors(tiny, tmp_path):
    import torch

    weights = tiny().state_dict()
    (tmp_path / "model.safetensors").unlink()
    torch.save(weights, tmp_path / "pytorch_model.bin")
    assert Encoder(str(tmp_path)).pieces.word(5) == "bank"
    torch.save({**weights, "other": WORK}, tmp_path / "pytorch_model.bin")
    with pytest.raises(ValueError, match="pickled weights"):
        Encoder(str(tmp_path))


def test_absent_folders(transformers, tmp_path):
    for model in tmp_path / "absent", str(tmp_path / "absent"):
        with pytest.raises(FileNotFoundError, match="a folder"):
            load_encoder(model)


def test_without_a_network_only_a_cached_model_opens(language_model, monkeypatch):
    asked = []

    def unreachable(url, timeout):
        asked.append(url)
        raise OSError("no route to host")

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", unreachable)
    assert Encoder(language_model).pieces.word(2924) == "bank"
    assert not asked
    with pytest.raises(ConnectionError, match="the hub cannot be reached .no route to host"):
        load_encoder("some/model")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModuleNotFoundError, match=r"lhgudhi\[senses]"):
        load_encoder("some/model")


def test_a_real_model_tells_senses_apart_in_either_precision(language_model):
    texts = [
        "The bank raised its interest rates.",
        "She got a loan from the bank.",
        "We fished from the river bank.",
    ]
    uses = texts, np.array([[text.index("bank"), text.index("bank") + 4] for text in texts])
    encoder = load_encoder(language_model)
    found = encoder.encode(*uses, WORK)
    other = Encoder(language_model, dtype="bfloat16").encode(*uses, WORK)
    a, b = (part.states / np.linalg.norm(part.states, axis=1, keepdims=True) for part in (found, other))
    assert (a * b).sum(1).min() > 0.999
    assert a[0] @ a[1] > max(a[0] @ a[2], a[1] @ a[2])
    assert all(len({*x} & {*y}) >= 95 for x, y in zip(found.predictions, other.predictions, strict=True))
    _, money, water = (set(map(encoder.pieces.word, tokens)) for tokens in found.predictions.tolist())
    assert money & {"lender", "banker"} and "shore" in water
