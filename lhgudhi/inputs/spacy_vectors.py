"""spaCy's vectors: one point for each row, named by its commonest key and ranked by wordfreq."""

import importlib.util
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from lhgudhi.inputs.table import Table
from lhgudhi.runtime.extras import require


def read_spacy_model(name: str) -> Table:
    spacy = require("spacy", "spacy")
    folder = Path(name).expanduser()
    if not folder.is_dir():
        package = importlib.util.find_spec(name) if name.isidentifier() else None
        if package is None or package.origin is None:
            raise FileNotFoundError(
                f"no spaCy model {name!r}; install it with: python -m spacy download {name}"
            )
        folder = Path(package.origin).parent
    # Only the vocabulary is read: no pipeline is built, and none of a package's code runs.
    for vocab in [*folder.glob("vocab"), *folder.glob("*/vocab")]:
        language = spacy.util.load_meta(vocab.parent / "meta.json")["lang"]
        return read_spacy_vocab(spacy.vocab.Vocab().from_disk(vocab, exclude=["lookups"]), language)
    raise ValueError(f"{name!r} is not a spaCy model: it has no vocab folder")


def read_spacy_vocab(vocab: Any, language: str) -> Table:
    vectors, frequencies = vocab.vectors, _frequencies(language)
    if 0 in vectors.shape or (vectors.mode != "floret" and not vectors.n_keys):
        raise ValueError(
            "this spaCy model has no word vectors; use an _md or _lg model, such as en_core_web_md"
        )
    if vectors.mode == "floret":
        return Table(list(frequencies), None, compose=lambda words: np.asarray(vectors.get_batch(words)))
    keys = {vocab.strings[key]: row for key, row in vectors.key2row.items() if key in vocab.strings}
    if not keys:
        raise ValueError(
            "the keys of these spaCy vectors are not in the vocabulary's strings, so they have no words"
        )

    # wordfreq folds case; its figure goes to the lower-case key, or failing that to the first other spelling.
    spellings = {word.lower(): word for word in reversed(keys) if word.lower() not in keys}
    ranked = [spellings.get(word, word) for word in frequencies]
    names: dict[int, str] = {}
    for word in [*(word for word in ranked if word in keys), *sorted(keys, key=keys.__getitem__)]:
        names.setdefault(keys[word], word)
    places = dict(zip(names, range(len(names))))
    aliases = {word: places[row] for word, row in keys.items() if names[row] != word}
    return Table(list(names.values()), np.asarray(vectors.data), order=np.array(list(names)), aliases=aliases)


def _frequencies(language: str) -> list[str]:
    """The words of a language, commonest first."""
    wordfreq = require("wordfreq", "spacy")
    try:
        # wordfreq pools all numbers of equal length under one entry, such as 00.
        return [
            word for word in wordfreq.iter_wordlist(language or "und") if not re.search(r"\d[\d.,]+", word)
        ]
    except (LookupError, ValueError):
        warnings.warn(
            f"no word frequencies are known for the language {language!r}: rows keep their order",
            stacklevel=2,
        )
        return []
