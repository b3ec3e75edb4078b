"""Sentences as vectors, and their likeness to senses."""

import numpy as np
from scipy.sparse import csr_matrix

from lhgudhi._runtime.arrays import Array, owners_of, starts_of
from lhgudhi.data.embedding import Embedding
from lhgudhi.words.senses.sentences import Lexicon
from lhgudhi.words.senses.uses import Sentences

_RARE = 3e-4  # a word of this probability has half the weight of a rare one
_OWN = -2
_ALIKE = 0.6
_ROUNDS = 10
_FADING = 0.3  # the power by which a context word fades with its distance from the word
_PRIOR = 0.03  # the weight of the log share of a sense against a cosine


def unit_rows(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def word_weights(words: Embedding, lexicon: Lexicon) -> Array:
    """Less for common words, and 0 for stop words and for what has no letter.

    Without counts, Zipf's law stands in for the probabilities; without ranks, all words are equally likely.
    """
    shares = 1 / (words.ranks + 2.7) if words.is_ranked else np.ones(len(words))
    if words.counts is not None and words.counts.any():
        shares = words.counts.astype(float)
    telling = list(map(lexicon.is_telling, words.words))
    return np.array(telling) * _RARE / (_RARE + shares / shares.sum())


def sentence_vectors(
    texts: Sentences, own: set[str], centre: Array, words: Embedding, weights: Array, lexicon: Lexicon
) -> Array:
    """Unit vectors of the context around the forms in `own`; zero where none of it is known.

    A context word counts more if it is rare, stands near the word, and is related to its vector `centre`.
    """
    sentences = lexicon.token_lists(texts, own)
    tokens = [token for sentence in sentences for token in sentence]
    known = {
        token: _OWN if lexicon.bare(token).lower() in own else lexicon.row(token) for token in set(tokens)
    }
    rows = np.array([known[token] for token in tokens], int)
    starts = starts_of(np.array(list(map(len, sentences)), int))
    used, columns = np.unique(np.maximum(rows, 0), return_inverse=True)
    unit = unit_rows(words.vectors[used])
    telling = weights[used] * np.sqrt(np.maximum(unit @ centre, 0) + 0.05)
    factors = (rows >= 0) * telling[columns] * (1.0 + _steps(rows == _OWN, starts)) ** -_FADING
    mixture = csr_matrix((factors.astype(unit.dtype), columns, starts), (len(sentences), len(used)))
    return unit_rows(mixture @ unit)


def _steps(marked: Array, starts: Array) -> Array:
    """For each token, how far the nearest marked one of its sentence is; the same for all if there is none."""
    far = len(marked) + 1
    places = np.arange(len(marked)) + 2 * far * owners_of(starts).astype(np.int64)
    marks = np.r_[-2 * far, places[marked], places[-1:] + 2 * far]
    after = np.searchsorted(marks, places)
    return np.minimum(np.minimum(marks[after] - places, places - marks[after - 1]), far)


def sense_scores(sentences: Array, senses: Array, centre: Array, refine: bool) -> Array:
    """The score of each sentence for each sense, or NaN. What all senses share with the word itself is left out."""
    known, scores = sentences.any(axis=1), np.full((len(sentences), len(senses)), np.nan)
    places, centres = np.arange(len(senses)), unit_rows(senses - np.outer(senses @ centre, centre))
    found = sentences[known] @ centres.T
    if refine and found.size:
        places, found = _refined(sentences[known], found.argmax(axis=1))
    scores[np.ix_(known, places)] = found
    return scores


def _refined(sentences: Array, labels: Array) -> tuple[Array, Array]:
    """Spherical k-means from first labels: the senses that are left, and the scores for them."""
    for _ in range(_ROUNDS):
        while True:
            places, sizes = np.unique(labels, return_counts=True)
            centres = unit_rows((labels == places[:, None]).astype(sentences.dtype) @ sentences)
            likeness = np.triu(centres @ centres.T, 1)
            if likeness.max() < _ALIKE:
                break
            first, second = places[list(np.unravel_index(likeness.argmax(), likeness.shape))]
            labels[labels == second] = first
        # Without the shares, k-means would halve a dominant sense.
        scores = sentences @ centres.T + _PRIOR * np.log(sizes / len(labels))
        labels = places[scores.argmax(axis=1)]
    return places, scores
