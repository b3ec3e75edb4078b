"""What a map tells about each word beyond its nodes: its local barcode and its sense candidates."""

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.data.embedding import Embedding
from lhgudhi.estimators.persistent import PersistentLocalHomology
from lhgudhi.words.senses.static import WordSenses

_NEIGHBOURS = 40
_WORDS_PER_SENSE = 5


def local_barcodes(words: Embedding, n_jobs: int | None, verbose: bool) -> PersistentLocalHomology:
    model = PersistentLocalHomology(n_neighbors=_NEIGHBOURS, metric="angular", n_jobs=n_jobs, verbose=verbose)
    return model.fit(words)


def sense_rows(words: Embedding, distinct: int, n_jobs: int | None, verbose: bool) -> Array:
    """For every word and sense, the rows of its nearest words. `distinct` counts the distinct vectors."""
    if words.words is None or distinct < 2:
        return np.zeros((len(words), 0, _WORDS_PER_SENSE), int)
    model = WordSenses(n_words=len(words), n_jobs=n_jobs, verbose=verbose)
    return model.fit(words).leading_rows(_WORDS_PER_SENSE)
