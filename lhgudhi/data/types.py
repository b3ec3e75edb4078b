"""Names for the kinds of data that users give."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias, Union

from numpy.typing import ArrayLike

from lhgudhi.data.embedding import Embedding

if TYPE_CHECKING:
    import gudhi
    import pandas as pd
    from gensim.models import KeyedVectors, Word2Vec
    from scipy import sparse
    from spacy import Language, Vocab


Vectors: TypeAlias = Union[
    Embedding,
    ArrayLike,
    Mapping[str, ArrayLike],
    "pd.DataFrame",
    "KeyedVectors",
    "Word2Vec",
    "Language",
    "Vocab",
]
# What an estimator takes: vectors, dense or sparse distances, or a GUDHI complex.
Data: TypeAlias = Union[
    Vectors, "sparse.sparray", "sparse.spmatrix", "gudhi.SimplexTree", "gudhi.RipsComplex"
]
