"""The options that all estimators of a point cloud share."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lhgudhi._runtime import checks, cluster
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checkpoint import FREE_OPTIONS, Checkpoint
from lhgudhi._runtime.types import FilePath, Metric
from lhgudhi.data.cloud import Cloud
from lhgudhi.results.base import Result


class Options(TypedDict, total=False):
    """The keyword options of `Estimator`, for functions that pass them on."""

    metric: Metric
    homology_coeff_field: int
    flag: bool | None
    max_simplices: int
    max_edges: int
    max_seconds: float
    block_size: int | None
    n_jobs: int | None
    verbose: bool
    checkpoint: FilePath | None


@dataclass(repr=False, eq=False, kw_only=True)
class Estimator(Result, BaseEstimator):
    """The options that every estimator, and every function of a point cloud, takes by keyword.

    Parameters
    ----------
    metric : str or callable, default="auto"
        "angular" (degrees), "precomputed", or a metric of `scipy.spatial.distance.cdist`. "auto" is
        "angular" for words, "precomputed" for a matrix of distances, and otherwise "euclidean".
    homology_coeff_field : int, default=2
        The prime p of the field Z/p, up to 46,337.
    flag : bool, optional
        How to read a `gudhi.SimplexTree`; see `local_betti`.
    max_simplices : int, default=10,000,000
        A link that has more simplices after collapsing is refused with a `BudgetError`.
    max_edges : int, default=50,000,000
        So is a neighbourhood graph with more edges.
    max_seconds : float, default=1800
        So are links that, going by a few of them, would take longer.
    block_size : int, optional
        Points per block of work. It changes speed and memory, never a result.
    n_jobs : int, optional
        Threads; -1 is every core. By default joblib's setting if there is one, else as many as NumPy may use.
    verbose : bool, default=False
        Show progress bars.
    checkpoint : path, optional
        A folder where finished blocks are kept, so that the same call resumes after an interruption.

    Notes
    -----
    The estimators and functions that read links take four more:

    - `link`: "rips" is the paper's link. "cech" is the link in the Čech complex, for Euclidean or angular
      coordinates; with it `max_degree="auto"` is 2. "cone" is the link in the space of directions, with scales in
      degrees. "shell" lies at a positive radius, with scales from 0 to 1 in units of it. "auto", the default, is
      "cone" for a sample of curves, surfaces or solids if no scale is given. The choice is kept as `link_`.
    - `shell_neighbors`: the radius of a cone or a shell reaches this neighbour. A list is a ladder of sizes, read on a
      cleaned and thinned sample; "auto" chooses one. One number gives the link of every point exactly as
      defined, and that of a shell unless `link` says otherwise.
    - `noise`: the deviation of the noise in each coordinate, in the data's unit; 0 is none. "auto" measures it.
    - `min_cluster_size`: among strata, clusters under this size (10) join a neighbour, or are undetermined.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.LocalHomology(2, metric="cityblock", n_jobs=1).fit([[0, 0], [1, 1], [2, 2]]).betti_[1].tolist()
    [0, 1, 0, 0]
    """

    metric: Metric = "auto"
    homology_coeff_field: int = 2
    flag: bool | None = None
    max_simplices: int = checks.MAX_SIMPLICES
    max_edges: int = checks.MAX_EDGES
    max_seconds: float = checks.MAX_SECONDS
    block_size: int | None = None
    n_jobs: int | None = None
    verbose: bool = False
    checkpoint: FilePath | None = None

    def _check_ready(self) -> None:
        check_is_fitted(self)

    def _parameters(self) -> dict[str, Any]:
        """The options as given, and what the automatic ones became."""
        given = self.get_params()
        return given | {f"{name}_": getattr(self, f"{name}_") for name in given if hasattr(self, f"{name}_")}

    def work(self) -> Work:
        """The options that say how a computation runs, checked."""
        limits = self.max_simplices, self.max_edges, self.block_size
        return Work(
            self.homology_coeff_field, *limits, self.n_jobs, bool(self.verbose), max_seconds=self.max_seconds
        )

    @contextlib.contextmanager
    def _running(self, cloud: Cloud, **job: object) -> Iterator[Work]:
        """The work of one fit. `job` is whatever determines it beyond the cloud and the parameters."""
        work = self.work()
        if self.checkpoint is not None:
            free = *FREE_OPTIONS, "tolerance"  # it only cuts the finished hierarchy
            parameters = {name: value for name, value in self.get_params().items() if name not in free}
            parameters |= job | {"method": type(self).__name__, "metric": cloud.metric}
            if cloud.metric == "custom":
                raise ValueError("a checkpoint cannot tell whether a metric given as a function has changed")
            work = replace(work, checkpoint=Checkpoint(self.checkpoint, parameters, cloud.arrays()))
        with cluster.one_shipment():
            yield work

    def _describe_input(self, cloud: Cloud) -> None:
        for name in "vertices_", "n_features_in_":  # an earlier input may have had them
            if hasattr(self, name):
                delattr(self, name)
        self._rows, self.metric_ = cloud.rows, cloud.metric
        self.words_, self.representatives_ = cloud.rows.words, cloud.rows.representatives.copy()
        if cloud.rows.ids is not None:
            self.vertices_ = cloud.rows.ids.copy()
        if cloud.n_features is not None:
            self.n_features_in_ = cloud.n_features

    def _keep_rows(self, rows: Array) -> None:
        self._rows = self._rows.take(rows)
        self.words_, self.representatives_ = self._rows.words, self.representatives_[rows]
        if self._rows.ids is not None:
            self.vertices_ = self._rows.ids.copy()

    @property
    def feature_names_in_(self) -> Array:
        """The names of the coordinates, if the input had any."""
        if self._rows.columns is None:
            raise AttributeError("the input of the fit had no names for its columns")
        return np.array(self._rows.columns, object)

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        if hasattr(self, "_rows"):
            return {"text/plain": str(self), "text/html": self._html()}
        return super()._repr_mimebundle_(**options)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = self.metric == "precomputed"
        return tags


@dataclass(repr=False, eq=False, kw_only=True)
class DirectionEstimator(Estimator):
    """It reads directions and builds no complex, so these are not among its options."""

    homology_coeff_field: int = field(default=2, init=False)
    flag: bool | None = field(default=None, init=False)
    max_simplices: int = field(default=checks.MAX_SIMPLICES, init=False)
    max_seconds: float = field(default=checks.MAX_SECONDS, init=False)
