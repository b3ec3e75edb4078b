"""Finding the uses of a word in texts."""

import numpy as np
import pandas as pd
import pytest

from lhgudhi.words.senses.uses import Finder, as_texts, find_uses, uses_at


@pytest.mark.parametrize(
    "word, language, text, expected",
    [
        ("bank", "en", "Banks, the bank's embankment, BANK banker", ["Banks", "bank", "BANK"]),
        ("mouse", "en", "mice and a mouse", ["mice", "mouse"]),
        ("car", "en", "caring for cars, cared, cares", ["cars"]),
        ("tokamak", "en", "tokamaks", ["tokamaks"]),
        ("new", "en", "news", []),
        ("can", "en", "can’t open cans", ["cans"]),
        ("bar", "en", "bared, barred", ["barred"]),
        ("won", "en", "won't, won’t, won", ["won"]),
        ("bank", "en", "İß ﬁ… ｂａｎｋ bank™ bank² bankó ébank", ["ｂａｎｋ", "bank", "bank"]),
        ("bank", "en", "_bank_, bank_id, ba\u00adnk, bank-\nrupt, bank-run", ["bank", "ba\u00adnk", "bank"]),
        ("café", "en", "cafe\u0301 cafe CAFÉS", ["cafe\u0301", "CAFÉS"]),
        ("cafe", "en", "cafe\u0301 café", []),
        ("hot dog", "en", "Hot\n dogs, a hot day, a shot dog", ["Hot\n dogs"]),
        ("c++", "en", "C++ or C, abc++", ["C++"]),
        (["bank", "banking"], "en", "banks Banking bank", ["Banking", "bank"]),
        ("Bank", "de-AT", "Bänke, Banken, Bankett", ["Bänke", "Banken"]),
        ("आम", "hi", "आमों का आमिर, आम।", ["आमों", "आम"]),
        ("苹果", "zh", "我吃苹果和苹果派", ["苹果", "苹果"]),
        ("bank", "zh", "这个bank很大 banks", ["bank"]),
        ("배", "ko", "배를 백 담배", ["배"]),
    ],
)
def test_whole_words_are_found_in_the_text_as_given(word, language, text, expected):
    uses = find_uses(["", text], word, language)
    assert [text[start:end] for start, end in uses.spans] == expected
    assert uses.rows.tolist() == [1] * len(expected) and uses.spans.shape == (len(expected), 2)


def test_several_words_come_in_the_order_of_the_text():
    assert Finder(["bank", "river bank", "x"]).find("a river bank") == [(1, 2, 12), (0, 8, 12)]


def test_texts_come_from_strings_tokens_and_missing_values():
    assert as_texts("a b") == ["a b"]
    assert as_texts(iter(["a", ["b", "c"], None, np.nan, pd.NA])) == ["a", "b c", "", "", ""]
    assert as_texts(pd.Series(["a", None], index=[5, 3])) == ["a", ""]
    for bad in None, b"a", [3], {"a": "b"}, pd.DataFrame({"a": ["b"]}):
        with pytest.raises(TypeError, match="sentence"):
            as_texts(bad)


def test_given_spans_are_checked():
    uses = uses_at(["a b", "c", "d", "e"], [[(0, 1), (2, 3)], None, np.array([0, 1]), []])
    assert uses.rows.tolist() == [0, 0, 2] and uses.spans.tolist() == [[0, 1], [2, 3], [0, 1]]
    for bad in [], [(0, 4)], [(-1, 1)], [(1, 1)], [(1, 2)], [(0.0, 1.0)], [(0, 1, 2)], ["ab"], [3], 3:
        with pytest.raises((TypeError, ValueError), match="span"):
            uses_at(["a b"], bad)


@pytest.mark.parametrize("word, language", [("", "en"), ([], "en"), (3, "en"), ("a", "English"), ("a", None)])
def test_what_is_no_word_or_language_is_refused(word, language):
    with pytest.raises(ValueError, match="must be"):
        find_uses(["a"], word, language)
