"""What a language model makes of ordinary words, which sets the origin of its vectors and the cut for senses."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.words.senses.encoder import Encoded, Encoder
from lhgudhi.words.senses.induction import Features

_PREDICTED = float(__import__("os").environ.get("PW", 0.58))  # the weight of the predictions in a cosine
_SHARED = 0.7  # senses part where their likeness falls below this share of that of one word's uses

# Each of these nouns keeps one meaning, in sentences on unrelated matters.
_NOUNS = "doctor village river money window winter letter horse music water road child".split()
_TEXT = """\
The only doctor in the village refused to take any money from the miners.
After a long winter the river flooded the road and several farms.
A letter found in the attic says that the child was born at sea.
Loud music came through an open window shortly before midnight.
He led the horse to the water while the others argued about the map.
The council spent the money on a new road between the airport and the harbour.
Every child under five should be examined by a doctor once a year.
The village lies on the northern side of the river and has two churches.
She wrote music for films during the winter and taught in the summer.
Rain had come in at the window, and the letter was no longer legible.
Samples of the water were sent to a laboratory by the army doctor.
His horse won three races but never earned much money for its owner.
Traffic on this road doubles in winter when the ski lifts open.
As a child he studied music with his grandmother in Vienna.
Engineers plan to pump water from the river to cool the reactor.
In her last letter she describes a village that the war had emptied.
Thieves broke a window at the museum and escaped along the coastal road.
The statue shows a general on a horse with a child in his arms.
Critics said that the music was written quickly and only for money.
Wolves seldom approach the village except in a very hard winter.
The minister denied in a letter that the water was unsafe to drink.
From my window I can see barges carrying coal down the river.
Her father, a retired doctor, keeps an old horse and a few goats.
Without money or water the expedition turned back after nine days.""".splitlines()


class Calibration(NamedTuple):
    """The mean direction of a model's states, the size of its vocabulary, and its cut."""

    origin: Array
    n_tokens: int
    scale: float

    def features(self, encoded: Encoded) -> Features:
        """Unit vectors that join the centred state with the set of predicted tokens."""
        from scipy.sparse import csr_array, hstack
        from sklearn.preprocessing import normalize

        states = normalize(normalize(encoded.states) - self.origin)
        count, listed = encoded.predictions.shape
        if not listed:
            return states
        values = np.full(count * listed, np.sqrt(_PREDICTED / listed), np.float32)
        bags = csr_array((values, encoded.predictions.ravel(), listed * np.arange(count + 1)), (count, self.n_tokens))
        return hstack([csr_array(states * np.float32(np.sqrt(1 - _PREDICTED))), bags], format="csr")


@lru_cache(2)
def calibration_of(encoder: Encoder) -> Calibration:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import safe_sparse_dot

    words = [(row, found) for row, text in enumerate(_TEXT) for found in re.finditer(r"\w{4,}", text)]
    rows, spans = np.array([row for row, _ in words]), np.array([found.span() for _, found in words])
    encoded = encoder.encode(_TEXT, rows, spans, Work())
    rough = Calibration(normalize(encoded.states).mean(axis=0), encoder.n_tokens, np.nan)
    names = np.array([found.group() for _, found in words])
    nouns = np.flatnonzero(np.isin(names, _NOUNS))
    features = rough.features(encoded)[nouns]
    cosines = safe_sparse_dot(features, features.T, dense_output=True)
    likeness = cosines[np.triu(names[nouns, None] == names[nouns], 1)].mean()
    return rough._replace(scale=float(1 - _SHARED * likeness))
