"""The options that all estimators of a point cloud share."""

import contextlib
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, TypedDict, get_args

from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lhgudhi._runtime import checks, cluster
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checkpoint import FREE_OPTIONS, Checkpoint
from lhgudhi._runtime.types import Auto, FilePath, LinkName, Metric
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.types import Data
from lhgudhi.links import suits_shells
from lhgudhi.links.base import Link
from lhgudhi.links.cech import USUAL_DEGREE, CechLink
from lhgudhi.links.rips import RipsLink
from lhgudhi.links.shell.link import ShellLink
from lhgudhi.links.shell.reading import ShellReading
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


class LinkOptions(Options, total=False):
    """The same, and the options that choose the link."""

    link: LinkName
    shell_neighbors: int | Auto


class ClusterOptions(LinkOptions, total=False):
    min_cluster_size: int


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
    The estimators and functions that read links take three more:

    - `link`: "rips" is the paper's link. "cech" is the link in the Čech complex, for Euclidean or angular
      coordinates; with it `max_degree="auto"` is 2. "shell" lies at a positive radius, and its scales run from 0 to 1 in
      units of that radius. "auto", the default, is "shell" for a dense sample of low dimension if no scale is
      given, or if `shell_neighbors` is. The choice is kept as `link_`.
    - `shell_neighbors`: a shell's radius reaches this neighbour. "auto", the default, chooses the number, takes
      noise out of the sample and thins it. A number gives the shell of every point exactly as defined.
    - `min_cluster_size`: in a clustering with shell links, clusters under this size (10) join the nearest stratum.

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

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        fitted = hasattr(self, "_rows")
        return (
            {"text/plain": str(self), "text/html": self._html()}
            if fitted
            else super()._repr_mimebundle_(**options)
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = self.metric == "precomputed"
        return tags


@dataclass(repr=False, eq=False, kw_only=True)
class LinkEstimator(Estimator):
    """An estimator whose answers come from a `Link`. Experiments open one, and fit several estimators to it."""

    link: LinkName = "auto"
    shell_neighbors: int | Auto = "auto"
    if TYPE_CHECKING:  # each estimator has it among its positional options
        max_degree: int | Auto | None = "auto"
    _least_degree: ClassVar[int] = 1
    _usual_degree: ClassVar[int] = 3
    _scale_options: ClassVar[tuple[str, ...]]  # each is "auto" or None unless the user gives a scale

    def read(self, X: Data | Cloud, keep: bool = False) -> Cloud:
        """The validated input. With `keep` it no longer depends on the caller's array."""
        self.work()  # a bad option is refused before the data are read
        return read_cloud(X, self.metric, self.flag, self._degree(), keep)

    @contextlib.contextmanager
    def links(self, X: Data | Cloud, scaled: bool = False, **job: object) -> Iterator[Link]:
        """The links of an input, for one job. A checkpoint knows the job by the options and by `job`.

        `scaled` says that the job has a scale beside the estimator's own.
        """
        cloud = self.read(X)
        name = self._link_name(cloud, scaled)
        with self._running(cloud, **job) as work:
            yield self._link(name, cloud, work)

    def _degree(self) -> int | None:
        if checks.is_auto(self.max_degree):
            return USUAL_DEGREE if str(self.link) == "cech" else self._usual_degree
        return checks.degree(self.max_degree, self._least_degree)

    def _link_name(self, cloud: Cloud, scaled: bool) -> str:
        if not checks.is_auto(self.shell_neighbors):
            checks.integer("shell_neighbors", self.shell_neighbors, 1)
        if checks.choice("link", self.link, get_args(LinkName)) != "auto":
            return self.link
        if not checks.is_auto(self.shell_neighbors):
            return "shell"
        scales = [getattr(self, name) for name in self._scale_options]
        defaults = [inspect.signature(type(self)).parameters[name].default for name in self._scale_options]
        scaled |= any(
            type(scale) is not type(usual) or scale != usual for scale, usual in zip(scales, defaults)
        )
        return "shell" if not scaled and suits_shells(cloud) else "rips"

    def _link(self, name: str, cloud: Cloud, work: Work) -> Link:
        if name != "shell":
            guessed = checks.is_auto(self.metric) and cloud.metric == "euclidean"
            return (RipsLink if name == "rips" else CechLink)(cloud, self._degree(), work, guessed)
        least = checks.integer("min_cluster_size", getattr(self, "min_cluster_size", 1), 1)
        fit_degree = checks.is_auto(self.max_degree)
        return ShellLink.of(cloud, self._degree(), work, self.shell_neighbors, least, fit_degree)

    def _describe_link(self, link: Link, shells: ShellReading | None) -> None:
        self._describe_input(link.cloud)
        self.link_, self.max_degree_, self._shells = link.name, link.degree, shells

    def _shell_reading(self, name: str) -> ShellReading:
        if getattr(self, "_shells", None) is None:
            raise AttributeError(f"{name} belongs to a model that was fitted with link='shell'")
        assert self._shells is not None
        return self._shells

    @property
    def shell_neighbors_(self) -> int:
        return self._shell_reading("shell_neighbors_").neighbours

    @property
    def radii_(self) -> Array:
        shells = self._shell_reading("radii_")
        return shells.radii[shells.owners[self._rows.points]]

    @property
    def singularity_(self) -> Array:
        shells = self._shell_reading("singularity_")
        return shells.singularity[shells.owners[self._rows.points]]

    def _shell_columns(self) -> dict[str, Array]:
        if self._shells is None:
            return {}
        names = {
            "kind": "kinds_",
            "dimension": "dimensions_",
            "singularity": "singularity_",
            "radius": "radii_",
        }
        return {name: getattr(self, attribute) for name, attribute in names.items()}

    def _shell_record(self, row: int) -> dict[str, Any]:
        if self._shells is None:
            return {}
        centre = self._shells.owners[self._rows.points[row]]
        own = {"singularity": self._shells.singularity[centre], "radius": self._shells.radii[centre]}
        found = {"kind": vars(self)["kinds_"][row], "dimension": vars(self)["dimensions_"][row]} | own
        return {name: value.item() for name, value in found.items()}
