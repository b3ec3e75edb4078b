"""What the estimators that read links share: the choice of the link, and what shells add to a result."""

import contextlib
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, get_args

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, LinkName
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.base import Estimator, Options
from lhgudhi.links import suits_shells
from lhgudhi.links.base import Link
from lhgudhi.links.cech import USUAL_DEGREE, CechLink
from lhgudhi.links.rips import RipsLink
from lhgudhi.links.shell.link import ShellLink
from lhgudhi.links.shell.reading import ShellReading


class LinkOptions(Options, total=False):
    """Those of `Estimator`, and the options that choose the link."""

    link: LinkName
    shell_neighbors: int | Auto


class ClusterOptions(LinkOptions, total=False):
    min_cluster_size: int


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
        options = inspect.signature(type(self)).parameters
        for name in self._scale_options:
            scale, usual = getattr(self, name), options[name].default
            scaled |= type(scale) is not type(usual) or scale != usual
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
        found = {
            "kind": vars(self)["kinds_"][row],
            "dimension": vars(self)["dimensions_"][row],
            "singularity": self._shells.singularity[centre],
            "radius": self._shells.radii[centre],
        }
        return {name: value.item() for name, value in found.items()}
