"""The questions that estimators ask of the links of a cloud, and the forms of the answers."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self, TypeVar

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import BudgetError
from lhgudhi._runtime.types import Auto, Interval
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.types import Data
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.effort import TooSlow
from lhgudhi.topology.single_linkage import flattest_cut

Outcome = TypeVar("Outcome")


class AtScale(NamedTuple):
    """The local Betti numbers of the distinct points and of the edges at one scale, and the clusters."""

    epsilon: float
    betti: Array
    edges: Array
    edge_betti: Array | None
    labels: Array


class Forest(NamedTuple):
    """The barcodes of the distinct points up to a window's top, and the lightest forest that spans them."""

    window: Interval
    barcodes: Barcodes
    edges: Array
    weights: Array


class UpToHorizon(NamedTuple):
    """The barcodes of some points, their horizons, the neighbour that set those, and the last scale of note."""

    barcodes: Barcodes
    horizons: Array
    n_neighbors: int | None
    last_event: float
    radii: Array | None = None  # of links that lie at a radius


@dataclass(frozen=True)
class Link(ABC):
    """The links of one cloud, up to a degree. With `guessed`, the user did not choose the metric."""

    cloud: Cloud
    max_degree: int | None
    work: Work
    guessed: bool = False
    name: ClassVar[str]
    bounded: ClassVar[bool] = False  # whether the stability theorems are proved for it

    @property
    def degree(self) -> int | None:
        """The highest degree of the answers."""
        return self.max_degree

    def tolerance(self, merges: Array, width: float) -> float:
        """Where to cut the merge tree of a window of this width, if the user does not say."""
        return flattest_cut(merges, width)

    def prepared(self, top: float | None) -> Self:
        """The same, with what several questions share done once: up to `top`, or the automatic window's."""
        return self

    @abstractmethod
    def usual_scales(self) -> Interval:
        """The range of scales that is worth a look."""

    @abstractmethod
    def at_scale(self, epsilon: float | Auto) -> AtScale: ...

    def at_scales(self, scales: Array) -> Iterator[AtScale]:
        """`at_scale` at each, in the order given."""
        return map(self.at_scale, scales)

    @abstractmethod
    def forest(self, window: Interval | Auto) -> Forest: ...

    @abstractmethod
    def barcodes(self, points: Array | None, k: int | Auto | None, radius: float) -> UpToHorizon:
        """Of the points, or of all, up to the nearer of `radius` and the k-th neighbour."""

    @abstractmethod
    def barcodes_to(self, horizons: Array) -> Barcodes:
        """Of every point, up to a horizon of its own; a point whose horizon is -inf is skipped."""

    @abstractmethod
    def guest_barcodes(self, X: Data, estimator: str, k: int | None, radius: float) -> tuple[Barcodes, Array]:
        """The barcodes and horizons of new points."""


def shrinking(option: str, attempt: Callable[[float], Outcome]) -> Outcome:
    """Try an automatic option with its full number of neighbours, then with halves until it fits the budget."""
    share = 1.0
    while True:
        try:
            result = attempt(share)
        except BudgetError as fault:
            if isinstance(fault, TooSlow) or (share := share / 2) < 1 / 64:
                raise
            continue
        if share < 1:
            message = f"{option}='auto' took 1/{1 / share:.0f} of its usual neighbours to stay within the size limits"
            warnings.warn(message, stacklevel=4)
        return result
