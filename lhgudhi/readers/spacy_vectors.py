"""spaCy's vectors: one point for each row, named by its commonest key and ranked by wordfreq."""

import importlib.util
import itertools
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.extras import require
from lhgudhi.readers.table import Reading, Table

# wordfreq pools all numbers of equal length under one entry, such as 00.
_POOLED = re.compile(r"\d[\d.,]+")
# The languages that wordfreq lists under another code.
_LISTED_AS = {"bs": "sh", "hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}


def read_spacy_model(name: str, reading: Reading) -> Table:
    """Only the vocabulary is read, with its vectors mapped: no pipeline is built, and none of a package's code runs."""
    reading.refuse_columns()
    spacy, folder = require("spacy", "spacy"), _vocab_folder(name)
    srsly, language = require("srsly", "spacy"), spacy.util.load_meta(folder.parent / "meta.json")["lang"]
    rows = srsly.read_msgpack(folder / "key2row") if (folder / "key2row").exists() else {}
    if not rows:  # floret, or no vectors
        return read_spacy_vocab(spacy.vocab.Vocab().from_disk(folder, exclude=["lookups"]), language)
    # Strings such as "number" are built into spaCy, and may be absent from the file.
    words = [*srsly.read_json(folder / "strings.json"), *spacy.symbols.IDS]
    strings = dict(zip(map(spacy.strings.get_string_id, words), words))
    return _ranked(rows, strings, np.load(folder / "vectors", mmap_mode="r"), language)


def model_files(name: str) -> list[Path]:
    """All that is read of a model, and what ranks its rows. It needs no import of spaCy."""
    vocab = _vocab_folder(name)
    ranking = importlib.util.find_spec("wordfreq")
    installed = [Path(ranking.origin)] if ranking and ranking.origin else []
    return [vocab.parent / "meta.json", *sorted(filter(Path.is_file, vocab.iterdir())), *installed]


def _vocab_folder(name: str) -> Path:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        package = importlib.util.find_spec(name) if name.isidentifier() else None
        if package is None or package.origin is None:
            raise FileNotFoundError(
                f"no spaCy model {name!r}; install it with: python -m spacy download {name}"
            )
        folder = Path(package.origin).parent
    for vocab in [*folder.glob("vocab"), *folder.glob("*/vocab")]:
        return vocab
    raise ValueError(f"{name!r} is not a spaCy model: it has no vocab folder")


def read_spacy_vocab(vocab: Any, language: str) -> Table:
    vectors = vocab.vectors
    if 0 in vectors.shape or (vectors.mode != "floret" and not vectors.n_keys):
        raise ValueError(
            "this spaCy model has no word vectors; use an _md or _lg model, such as en_core_web_md"
        )
    if vectors.mode == "floret":
        return Table(_frequencies(language), None, compose=lambda words: np.asarray(vectors.get_batch(words)))
    return _ranked(vectors.key2row, vocab.strings, np.asarray(vectors.data), language)


def _ranked(rows: dict[int, int], strings: Any, vectors: Array, language: str) -> Table:
    keys = {strings[key]: row for key, row in rows.items() if key in strings}
    if not keys:
        raise ValueError(
            "the keys of these spaCy vectors are not in the vocabulary's strings, so they have no words"
        )
    # wordfreq folds case; its figure goes to the lower-case key, or failing that to the first other spelling.
    spellings = {word.lower(): word for word in reversed(keys) if word.lower() not in keys}
    ranked = [spellings.get(word, word) for word in _frequencies(language)]
    if not ranked:
        warnings.warn(
            f"no word frequencies are known for the language {language!r}: rows keep their order",
            stacklevel=2,
        )
    names: dict[int, str] = {}
    for word in [*(word for word in ranked if word in keys), *sorted(keys, key=keys.__getitem__)]:
        names.setdefault(keys[word], word)
    places = dict(zip(names, range(len(names))))
    aliases = {word: places[row] for word, row in keys.items() if names[row] != word}
    return Table(list(names.values()), vectors, order=np.array(list(names)), aliases=aliases)


def _frequencies(language: str) -> list[str]:
    """The words of a language, commonest first."""
    wordfreq = require("wordfreq", "spacy")
    code = re.split("[-_]", language or "")[0].lower()
    code = _LISTED_AS.get(code, code)
    # Asked for a language that it lacks, wordfreq answers with a neighbour's words.
    if code not in wordfreq.available_languages():
        return []
    return list(itertools.filterfalse(_POOLED.search, wordfreq.iter_wordlist(code)))
