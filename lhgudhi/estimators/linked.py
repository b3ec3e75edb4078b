"""What the estimators that read links share: the choice of the link, and the values that repeat a fit."""

import contextlib
import inspect
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, get_args

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, LinkName
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.base import Estimator, Options
from lhgudhi.links.base import Link
from lhgudhi.links.cech import USUAL_DEGREE, CechLink
from lhgudhi.links.cone import Cones
from lhgudhi.links.radial import RadialLinks
from lhgudhi.links.rips import RipsLink
from lhgudhi.links.shell import Shells
from lhgudhi.strata.link import LadderLink, may_have_strata
from lhgudhi.strata.sorting import FEWEST

RADIAL: dict[str, type[RadialLinks]] = {"cone": Cones, "shell": Shells}
_OF_POINTS = {
    "kind": "kinds_",
    "dimension": "dimensions_",
    "confidence": "confidence_",
    "singularity": "singularity_",
    "radius": "radii_",
}


class _Choice(Options, total=False):
    link: LinkName
    shell_neighbors: int | Sequence[int] | Auto


class LinkOptions(_Choice, total=False):
    """Those of `Estimator`, and the options that choose the link."""

    noise: float | Auto


class TrialOptions(_Choice, total=False):
    """For `stability`, whose `noise` is what it adds."""

    min_cluster_size: int


class ClusterOptions(LinkOptions, TrialOptions): ...


@dataclass(repr=False, eq=False, kw_only=True)
class LinkEstimator(Estimator):
    """An estimator whose answers come from a `Link`. Experiments open one, and fit several estimators to it."""

    link: LinkName = "auto"
    shell_neighbors: int | Sequence[int] | Auto = "auto"
    noise: float | Auto = "auto"
    if TYPE_CHECKING:  # each estimator has it among its positional options
        max_degree: int | Auto | None = "auto"
    _least_degree: ClassVar[int] = 1
    _usual_degree: ClassVar[int] = 3
    _scale_options: ClassVar[tuple[str, ...]]  # each is "auto" or None unless the user gives a scale
    _seeks_strata: ClassVar[bool] = False
    _fewest: ClassVar[int] = FEWEST  # points, for "auto" to take cones

    def read(self, X: Data | Cloud, keep: bool = False) -> Cloud:
        """The validated input. With `keep` it no longer depends on the caller's array."""
        self.work()  # a bad option is refused before the data are read
        return read_cloud(X, self.metric, self.flag, self._degree(), keep)

    @contextlib.contextmanager
    def links(self, X: Data | Cloud, scaled: bool = False, **job: object) -> Iterator[Link]:
        """The links of an input, for one job. A checkpoint knows the job by the options and by `job`.

        `scaled` says that the job has a scale beside the estimator's own.
        """
        cloud, name = self.read(X), self._link_name(scaled)
        with self._running(cloud, **job) as work:
            yield self._automatic(cloud, work) if name == "auto" else self._link(name, cloud, work)

    def _degree(self) -> int | None:
        if checks.is_auto(self.max_degree):
            return USUAL_DEGREE if str(self.link) == "cech" else self._usual_degree
        return checks.degree(self.max_degree, self._least_degree)

    def _sizes(self) -> tuple[int, ...] | int | Auto:
        given: Any = self.shell_neighbors
        if checks.is_auto(given):
            return "auto"
        if np.iterable(given) and not isinstance(given, str) and (sizes := list(given)):
            return tuple(sorted({checks.integer("each of shell_neighbors", size, 1) for size in sizes}))
        return checks.integer("shell_neighbors", given, 1)

    def _link_name(self, scaled: bool) -> str:
        """It stays "auto" if the data must decide."""
        sizes, noise = self._sizes(), checks.auto_or_number("noise", self.noise)
        if checks.choice("link", self.link, get_args(LinkName)) != "auto":
            if self.link not in RADIAL and noise not in ("auto", 0):
                raise ValueError(f"noise is for link='cone' and link='shell', not link={self.link!r}")
            return self.link
        if sizes != "auto":
            return "shell" if isinstance(sizes, int) else "cone"
        if noise not in ("auto", 0):
            return "cone"
        options = inspect.signature(type(self)).parameters
        for name in self._scale_options:
            scale, usual = getattr(self, name), options[name].default
            scaled |= type(scale) is not type(usual) or scale != usual
        return "rips" if scaled else "auto"

    def _automatic(self, cloud: Cloud, work: Work) -> Link:
        if not may_have_strata(cloud) or len(cloud) < 10:
            return self._link("rips", cloud, work)
        cones = self._link("cone", cloud, work)
        if isinstance(cones, LadderLink) and cones.if_stratified(self._fewest):
            return cones
        if self._seeks_strata:
            reason = (
                "show no curves, surfaces or solids" if len(cloud) >= FEWEST else f"are fewer than {FEWEST}"
            )
            warnings.warn(
                f"no strata: these points {reason}, so the clusters are those of Rips links. More points or less "
                "noise may show some; link='cone' tries all the same, and link='rips' does not look",
                stacklevel=5,
            )
        return self._link("rips", cloud, work)

    def _link(self, name: str, cloud: Any, work: Work) -> Link:
        if name not in RADIAL:
            guessed = checks.is_auto(self.metric) and cloud.metric == "euclidean"
            return (RipsLink if name == "rips" else CechLink)(cloud, self._degree(), work, guessed)
        least = checks.integer("min_cluster_size", getattr(self, "min_cluster_size", 1), 1)
        options = (
            self._sizes(),
            checks.auto_or_number("noise", self.noise),
            least,
            checks.is_auto(self.max_degree),
        )
        return LadderLink(cloud, self._degree(), work, False, RADIAL[name], *options)

    def _describe_link(self, link: Link) -> None:
        self._describe_input(link.cloud)
        self.link_, self.max_degree_ = link.name, link.degree
        for name in *_OF_POINTS.values(), "shell_neighbors_", "noise_":  # an earlier fit may have had them
            self.__dict__.pop(name, None)

    @property
    def chosen_(self) -> dict[str, Any]:
        """Every "auto" option as a value: `clone(model).set_params(**model.chosen_)` repeats the fit."""
        automatic = [name for name, value in self.get_params().items() if checks.is_auto(value)]
        found = {name: getattr(self, f"{name}_") for name in automatic if hasattr(self, f"{name}_")}
        return found | {"link": self.link_}

    def _point_columns(self) -> dict[str, Array]:
        return {name: getattr(self, held) for name, held in _OF_POINTS.items() if hasattr(self, held)}

    def _point_record(self, row: int) -> dict[str, Any]:
        return {name: column[row].item() for name, column in self._point_columns().items()}
