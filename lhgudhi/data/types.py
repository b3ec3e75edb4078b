"""Names for the kinds of data that users give."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol, TypeAlias, Union

from numpy.typing import ArrayLike

from lhgudhi._runtime.arrays import Array
from lhgudhi.data.embedding import Embedding

if TYPE_CHECKING:
    import gudhi
    import pandas as pd
    from scipy import sparse


class KeyedVectors(Protocol):
    """Vectors in gensim's form."""

    index_to_key: list[str]
    vectors: Array


class Model(Protocol):
    """A gensim model."""

    wv: KeyedVectors


class Pipeline(Protocol):
    """A spaCy pipeline or its `Vocab`."""

    @property
    def lang(self) -> str | None: ...


Vectors: TypeAlias = Union[
    Embedding, ArrayLike, Mapping[str, ArrayLike], "pd.DataFrame", KeyedVectors, Model, Pipeline
]
# What an estimator takes: vectors, dense or sparse distances, or a GUDHI complex.
Data: TypeAlias = Union[
    Vectors, "sparse.sparray", "sparse.spmatrix", "gudhi.SimplexTree", "gudhi.RipsComplex"
]
