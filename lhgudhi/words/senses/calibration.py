"""What a language model makes of ordinary words, which sets the origin of its vectors and the cut for senses."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.words.senses.encoder import Encoded, Encoder
from lhgudhi.words.senses.induction import Features, SenseTree

_PREDICTED = 0.55  # the weight of the predictions in a cosine
_OF_WORD, _OF_PIECE = 1.1, 0.72

# Each of these nouns keeps one meaning, in sentences on unrelated matters.
_NOUNS = [
    "doctor",
    "village",
    "river",
    "money",
    "window",
    "winter",
    "letter",
    "horse",
    "music",
    "water",
    "road",
    "child",
]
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
    """The mean direction of a model's states, and the mean cosine of two uses of a word with one meaning."""

    origin: Array
    likeness: float

    def features(self, encoded: Encoded, tokens: Array) -> Features:
        """Unit vectors that join the centred state with the set of predictions, as far as `tokens` lists them."""
        from scipy.sparse import csr_array, hstack
        from sklearn.preprocessing import normalize

        states = normalize(normalize(encoded.states) - self.origin)
        if not len(tokens):
            return states
        uses, ranks = np.nonzero(np.isin(encoded.predictions, tokens))
        places = uses.astype(np.int32), tokens.searchsorted(encoded.predictions[uses, ranks]).astype(np.int32)
        values = np.full(len(uses), np.sqrt(_PREDICTED / encoded.predictions.shape[1]), np.float32)
        bags = csr_array((values, places), (len(states), len(tokens)))
        return hstack([csr_array(states * np.float32(np.sqrt(1 - _PREDICTED))), bags], format="csr")

    def scale(self, tree: SenseTree) -> float:
        """Senses share less than one word's uses do in this model, and clearly less than those of one piece."""
        return float(1 - min(_OF_WORD * self.likeness, _OF_PIECE * np.sqrt(tree.cohesion)))


@lru_cache(2)
def calibration_of(encoder: Encoder) -> Calibration:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import safe_sparse_dot

    words = [(row, found) for row, text in enumerate(_TEXT) for found in re.finditer(r"\w{4,}", text)]
    rows, spans = np.array([row for row, _ in words]), np.array([found.span() for _, found in words])
    encoded = encoder.encode(_TEXT, rows, spans, Work())
    origin = normalize(encoded.states).mean(axis=0)
    names = np.array([found.group() for _, found in words])
    nouns = np.flatnonzero(np.isin(names, _NOUNS))
    features = Calibration(origin, np.nan).features(encoded, np.unique(encoded.predictions))[nouns]
    cosines = safe_sparse_dot(features, features.T, dense_output=True)
    return Calibration(origin, float(cosines[np.triu(names[nouns, None] == names[nouns], 1)].mean()))
