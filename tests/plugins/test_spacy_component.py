"""The spaCy pipeline component."""

import subprocess
import sys

import pytest

import lhgudhi as lh

spacy = pytest.importorskip("spacy")

TEXT = "A loan from the Bank. The banks of the creek. The bank."


def pipeline(language="en", **config):
    nlp, words = spacy.blank(language), lh.load_embedding("sample:bank")
    for word in words:
        nlp.vocab.set_vector(word, words[word])
    nlp.add_pipe("sentencizer")
    return nlp, nlp.add_pipe("lhgudhi_senses", config={"n_senses": 2, **config})


def tags(doc):
    return [(token.text, token._.sense, token._.sense_name) for token in doc if token._.sense is not None]


def test_chosen_words_and_their_inflections_are_tagged_by_sentence():
    nlp, _ = pipeline(words=["bank"])
    assert tags(nlp(TEXT)) == [("Bank", 0, "0"), ("banks", 1, "1"), ("bank", -1, None)]
    assert [tags(doc) for doc in nlp.pipe([TEXT, "", "A creek."])] == [tags(nlp(TEXT)), [], []]


def test_by_default_every_known_word_is_tagged():
    nlp, _ = pipeline()
    assert [tag[0] for tag in tags(nlp("The bank of the creek, qzx 7."))] == ["bank", "creek"]


@pytest.mark.parametrize("language", ["xx", "ta"])
def test_a_pipeline_may_have_a_language_that_we_do_not_know(language):
    assert tags(pipeline(language, words=["bank"])[0]("bank creek")) == [("bank", 1, "1")]


def test_without_sentences_the_context_is_a_window():
    nlp, _ = pipeline(words=["bank"])
    nlp.remove_pipe("sentencizer")
    doc = nlp("loan bank" + " qzx" * 40 + " bank" + " qzx" * 40 + " bank creek")
    assert [tag[1] for tag in tags(doc)] == [0, -1, 1]


def test_edits_survive_the_disk_in_a_fresh_process(tmp_path):
    nlp, tagger = pipeline(words=["bank"])
    tagger.senses.rename("bank", 1, "river")
    nlp.to_disk(tmp_path)
    code = "import spacy, sys; print([t._.sense_name for t in spacy.load(sys.argv[1])(sys.argv[2]) if t._.sense])"
    run = subprocess.run([sys.executable, "-c", code, tmp_path, TEXT], capture_output=True, text=True)
    assert run.stdout.strip() == "['river', None]", run.stderr


def test_another_model_survives_bytes_without_vectors_in_the_pipeline():
    first, second = spacy.blank("en"), spacy.blank("en")
    for nlp in first, second:
        nlp.add_pipe("lhgudhi_senses", config={"words": ["bank"]})
    model = lh.WordSenses(2).fit(lh.load_embedding("sample:bank"))
    first.get_pipe("lhgudhi_senses").senses = model.rename("bank", 1, "river")
    assert tags(second.from_bytes(first.to_bytes())("the bank of the creek")) == [("bank", 1, "river")]


def test_faults_are_explained():
    nlp, tagger = pipeline(words=["bank", "qzx"])
    with pytest.raises(ValueError, match="cannot tag 'qzx'"):
        nlp(TEXT)
    with pytest.raises(TypeError, match="fitted WordSenses"):
        tagger.senses = "senses.lhg"
    bare = spacy.blank("en")
    bare.add_pipe("lhgudhi_senses")
    with pytest.raises(ValueError, match="vectors"):
        bare(TEXT)


def test_a_pipeline_without_the_component_loads_and_claims_nothing():
    job = (
        "import spacy, sys, lhgudhi.plugins.spacy_component\n"
        "spacy.blank('en')\n"
        "spacy.tokens.Token.set_extension('sense', default=0)\n"
        "print([name for name in ('numba', 'sklearn', 'pandas', 'lhgudhi._runtime') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", job], text=True) == "[]\n"


def test_tagged_keys_tag_plain_text_in_batches():
    words, nlp = lh.load_embedding("sample:bank"), spacy.blank("en")
    tagger = nlp.add_pipe("lhgudhi_senses", config={"words": ["bank_NOUN"]})
    tagger.senses = lh.WordSenses(2).fit(lh.Embedding([f"{w}_NOUN" for w in words.words], words.vectors))
    docs = nlp.pipe(["banks of a creek", "no word", "a bank loan"], batch_size=2)
    assert list(map(tags, docs)) == [[("banks", 1, "1")], [], [("bank", 0, "0")]]


def contextual(model, word, places):
    frames = ["I saw the {} {}.", "They found a {} {}.", "There is one {} {}.", "We like that {} {}."]
    texts = [frame.format(word, place) for frame in frames for place in places]
    return lh.ContextualSenses(model).fit(texts, word=word)


def test_contextual_senses_tag_each_use_and_survive_the_disk(language_model, tmp_path):
    mouse = contextual(
        language_model, "mouse", ["eating cheese in its nest", "and keyboard for the computer"]
    )
    bank = contextual(language_model, "bank", ["that lends money", "of the river"])
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("lhgudhi_senses").senses = [mouse.rename(0, "first"), bank]
    sentences = ["Cats eat mice, so click the mouse button.", "Nothing here.", "Banks lend money."]
    expected = [
        (sentences[use.sentence][use.start : use.end], use.label, model.senses_[use.label].name)
        for model in (mouse, bank)
        for use in model.predict_uses(sentences).itertuples()
    ]
    assert [tag[0] for tag in expected] == ["mice", "mouse", "Banks"]
    assert tags(nlp(" ".join(sentences))) == expected
    nlp.to_disk(tmp_path)
    docs = spacy.load(tmp_path).pipe(sentences, batch_size=2)
    assert list(map(tags, docs)) == [expected[:2], [], expected[2:]]


def test_a_list_of_forms_tags_those_forms_alone(language_model, tmp_path):
    texts = [f"We {verb} the {thing}." for verb in ("saw", "sawed") for thing in ("log", "sky", "plank")]
    model = lh.ContextualSenses(language_model).fit(texts, word=["saw", "plank", "sawed"])
    assert (model.word_, model.forms_) == ("saw", ["saw", "plank", "sawed"])
    nlp = spacy.blank("en")
    nlp.add_pipe("lhgudhi_senses").senses = model
    nlp.to_disk(tmp_path)
    for pipeline in nlp, spacy.load(tmp_path):
        found = tags(pipeline("She sawed a Plank with two saws."))
        assert [tag[0] for tag in found] == ["sawed", "Plank"]


def test_contextual_senses_need_a_word_each():
    model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3, word="bank")
    nameless = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
    tagger = spacy.blank("en").add_pipe("lhgudhi_senses", config={"words": ["mole"]})
    faults = {"two models": [model, model], "mapping": nameless, "empty": [], "cannot tag 'mole'": model}
    for message, models in (faults | {"not fitted": lh.ContextualSenses()}).items():
        with pytest.raises(ValueError, match=message):
            tagger.senses = models
