"""A model of senses for a large vocabulary is fitted once, and then kept in the cache."""

import hashlib
from functools import partial

from lhgudhi.data import cache, converted
from lhgudhi.data.embedding import Embedding
from lhgudhi.storage.files import load, save
from lhgudhi.words.senses.static import WordSenses


def fitted_once(model: WordSenses, words: Embedding) -> WordSenses:
    """As `model.fit(words)`. The key is the content of the words, wherever they came from."""
    vectors = words.vectors
    if not cache.capacity() or vectors.nbytes < converted.LARGE or words.metadata is not None:
        return model.fit(words)
    options = model.get_params()
    running = {name: options.pop(name) for name in ("n_jobs", "verbose")}
    numbers = vectors.shape, vectors.dtype.str, hashlib.sha256(vectors.data).hexdigest()
    counts = None if words.counts is None else words.counts.tolist()
    path = cache.entry("senses", options, numbers, words.metric, words.words, words.aliases, counts)
    if isinstance(kept := cache.fetch(path, load), WordSenses):
        return kept.set_params(**running)
    cache.keep(path, vectors.nbytes, partial(save, model.fit(words)))
    return model
