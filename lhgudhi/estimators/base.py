"""The options that all estimators of a point cloud share."""

import contextlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lhgudhi._runtime import checks, cluster
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checkpoint import Checkpoint
from lhgudhi.data.cloud import Cloud, read_cloud
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.results.base import Result

if TYPE_CHECKING:
    pass


@dataclass(repr=False, eq=False, kw_only=True)
class Estimator(Result, BaseEstimator):
    """The options that every estimator, and every function of a point cloud, takes by keyword.

    Parameters
    ----------
    metric : str or callable, default="auto"
        "angular" (degrees), "precomputed", or a metric of `scipy.spatial.distance.cdist`. "auto" is
        "angular" for embeddings and "euclidean" for bare arrays.
    homology_coeff_field : int, default=2
        The prime p of the field Z/p, up to 46,337.
    flag : bool, optional
        How to read a `gudhi.SimplexTree`; see `local_betti`.
    max_simplices : int, default=10,000,000
        A link that has more simplices after collapsing is refused with a `BudgetError`.
    max_edges : int, default=50,000,000
        So is a neighbourhood graph with more edges.
    block_size : int, optional
        Points per block of work. It changes speed and memory, never a result.
    n_jobs : int, optional
        Threads; -1 is every core. By default joblib's setting if there is one, else as many as NumPy may use.
    verbose : bool, default=False
        Show progress bars.
    checkpoint : path, optional
        A folder where finished blocks are kept, so that the same call resumes after an interruption.
    """

    metric: Any = "auto"
    homology_coeff_field: int = 2
    flag: bool | None = None
    max_simplices: int = checks.MAX_SIMPLICES
    max_edges: int = checks.MAX_EDGES
    block_size: int | None = None
    n_jobs: int | None = None
    verbose: bool = False
    checkpoint: Any = None

    def _check_ready(self) -> None:
        check_is_fitted(self)

    def _parameters(self) -> dict[str, Any]:
        """The options as given, and what the automatic ones became."""
        given = self.get_params()
        return given | {f"{name}_": getattr(self, f"{name}_") for name in given if hasattr(self, f"{name}_")}

    def _work(self) -> Work:
        limits = self.max_simplices, self.max_edges, self.block_size
        return Work(self.homology_coeff_field, *limits, self.n_jobs, bool(self.verbose))

    @contextlib.contextmanager
    def _running(self, cloud: Cloud, **job: Any) -> Iterator[Work]:
        """The work of one fit. `job` is whatever determines it beyond the cloud and the parameters."""
        work = self._work()
        if self.checkpoint is not None:
            free = ("n_jobs", "verbose", "checkpoint")
            parameters = {name: value for name, value in self.get_params().items() if name not in free}
            parameters |= job | {"method": type(self).__name__, "metric": cloud.metric}
            if cloud.metric == "custom":
                raise ValueError("a checkpoint cannot tell whether a metric given as a function has changed")
            work = replace(work, checkpoint=Checkpoint(self.checkpoint, parameters, cloud.arrays()))
        with cluster.one_shipment():
            yield work

    def _read(self, X: Any, max_degree: int | None) -> Cloud:
        self._work()  # a bad option is refused before the data are read
        return read_cloud(X, self.metric, self.flag, max_degree)

    def _describe_input(self, cloud: Cloud) -> None:
        self._rows, self.metric_ = cloud.rows, cloud.metric
        self.words_, self.representatives_ = cloud.rows.words, cloud.rows.representatives.copy()
        if cloud.rows.ids is not None:
            self.vertices_ = cloud.rows.ids.copy()
        if cloud.twins is not None:
            self.n_features_in_ = cloud.twins.space.data.shape[1]

    def _warn_if_complete(self, cloud: Cloud, graph: Neighbours, scale: float = 0.0) -> None:
        guessed = checks.is_auto(self.metric) and cloud.metric == "euclidean"
        complete = len(cloud) > 3 and graph.sizes.min() == len(cloud) - 1
        if complete and cloud.is_complex and cloud.cells is None and not cloud.truncation and scale == np.inf:
            warnings.warn(
                "the whole complex is one simplex, which has no local homology: give epsilon", stacklevel=3
            )
        if complete and guessed:
            warnings.warn(
                "every pair of points is within the scale, so the graph is complete. A bare array is measured by "
                "Euclidean distance; for word vectors and a scale in degrees, pass metric='angular'",
                stacklevel=3,
            )

    def _repr_mimebundle_(self, **options: Any) -> Any:
        fitted = hasattr(self, "_rows")
        return (
            {"text/plain": str(self), "text/html": self._html()}
            if fitted
            else super()._repr_mimebundle_(**options)
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = self.metric == "precomputed"
        return tags
