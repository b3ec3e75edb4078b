"""`WordSenses` on other languages and on tagged keys: the English sample, with its words renamed."""

import pytest

import lhgudhi as lh
from lhgudhi.words.senses.language import likely_language, paradigm


def renamed(rename, **options):
    words = lh.load_embedding("sample:bank")
    return lh.WordSenses(2, **options).fit(lh.Embedding(list(map(rename, words.words)), words.vectors))


@pytest.mark.parametrize(
    "language, names, sentences",
    [
        ("hi", "बैंक क़र्ज़ नदी और", ["बैंक से क़र्ज़ लिया।", "नदियों के बैंक", "बैंक और"]),
        ("de", "Bank Kredit Fluss und", ["Die Kredite der Banken", "Bänke an Flüssen", "Bank und Bänke"]),
        ("zh", "银行 贷款 河流 我们", ["从银行贷款了", "河流的银行", "我们的银行"]),
        ("und", "banko prunto rivero 7", ["prunto de banko", "banko de rivero", "banko 7"]),
    ],
)
def test_other_languages_are_tagged(language, names, sentences, tmp_path):
    names = dict(zip(["bank", "loan", "creek", "shore"], names.split()))
    renamed(lambda word: names.get(word, word), language=language).save(tmp_path / "model.lhg")
    model = lh.load(tmp_path / "model.lhg")
    assert model.language_ == language
    assert model.disambiguate(names["bank"], sentences).tolist() == [0, 1, -1]


@pytest.mark.parametrize("tag", ["_NOUN", "|NOUN", "/NN"])
def test_tagged_keys_meet_plain_and_tagged_text(tag):
    names = {"river": "bank_VERB", "shore": "the" + tag}
    model = renamed(lambda word: names.get(word, word + tag))
    assert not any("bank_VERB" in sense.words for sense in model.senses("bank" + tag))
    water = next(n for n, sense in enumerate(model.senses("bank" + tag)) if "creek" + tag in sense.words)
    texts = ["A loan from the bank", "Banks of CREEKS", f"bank{tag} creek{tag}", "the bank"]
    assert model.disambiguate("bank" + tag, texts).tolist() == [1 - water, water, water, -1]


@pytest.mark.parametrize("language", ["en", "de", "hi", "uk", "zh"])
def test_the_language_is_read_off_the_frequent_words(language):
    assert likely_language(pytest.importorskip("wordfreq").top_n_list(language, 300)) == language


def test_without_stop_words_only_ascii_is_taken_for_english():
    assert renamed(str).language_ == "en" and renamed("ж{}".format).language_ == "und"
    with pytest.raises(ValueError, match="ISO 639"):
        renamed(str, language="German")


def test_an_inflected_key_shares_the_forms_of_its_lemma():
    assert "mouse" in paradigm("mice", "en") and "banking" in paradigm("banks", "en")
    assert "see" not in paradigm("saw", "en") and "caring" not in paradigm("car", "en")
