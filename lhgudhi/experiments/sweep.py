"""The fixed-scale result over several scales, like the tables of the paper."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Auto
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.estimators.linked import ClusterOptions
from lhgudhi.links.base import Link
from lhgudhi.results.base import Findings
from lhgudhi.results.clusters import betti_columns


@dataclass(repr=False, eq=False)
class Sweep(Findings):
    """Fixed-scale results over several scales: `betti[scale, point, degree]` and `labels[scale, point]`.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.sweep(lh.load_embedding("sample:bank"), [60, 69])["bank"]["betti"].shape
    (2, 4)
    """

    epsilons: Array
    betti: Array
    labels: Array
    metric_: str
    parameters: dict[str, Any]
    _rows: Rows

    def to_frame(self) -> pd.DataFrame:
        """A row for each scale and point."""
        scales, count, width = self.betti.shape
        columns = {"epsilon": np.repeat(self.epsilons, count)} | betti_columns(self.betti.reshape(-1, width))
        return self._rows.frame(columns | {"cluster": self.labels.ravel()}, np.tile(np.arange(count), scales))

    def _record(self, row: int) -> dict[str, Any]:
        return {"betti": self.betti[:, row], "cluster": self.labels[:, row]}

    def headline(self) -> str:
        span = f"{self.epsilons.min():.4g}{self.unit} to {self.epsilons.max():.4g}{self.unit}"
        return f"{self._rows.counted()} at {len(self.epsilons)} scales from {span}"


def _round_scales(low: float, high: float) -> list[float]:
    """From five to twelve round numbers between two scales."""
    if low == high:
        return [low]
    digits = 1 - int(np.floor(np.log10(high - low)))
    step = next(step for step in (1, 2, 5, 10) if (high - low) * 10.0**digits / step <= 12) / 10.0**digits
    return np.round(np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step, digits).tolist()


def at_scales(link: Link, scales: Array) -> list[tuple[Array, Array]]:
    """The Betti numbers and the labels of the user's rows at each scale."""
    points = link.cloud.rows.points
    return [(found.betti[points], found.labels[points]) for found in link.at_scales(scales)]


def sweep(
    X: Data,
    epsilons: Iterable[float] | Auto = "auto",
    max_degree: int | Auto | None = "auto",
    **options: Unpack[ClusterOptions],
) -> Sweep:
    """`LocalHomology` at each of several scales, in the order given, with one neighbour search.

    "auto" is round scales between those for 6 and for 18 neighbours, or with cone links from 30° to 115°.
    Takes the keyword options of `Estimator`.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.sweep([[0], [1], [2]], [1, 2]).betti[:, 1].tolist()
    [[0, 1, 0, 0], [0, 0, 0, 0]]
    """
    model = LocalHomology(max_degree=max_degree, **options)
    given = list(epsilons) if np.iterable(epsilons) and not isinstance(epsilons, str) else epsilons
    with model.links(X, not checks.is_auto(given), epsilons=given) as link:
        cloud = link.cloud
        if checks.is_auto(given):
            link = link.prepared(None)
            scales = np.array(_round_scales(*link.usual_scales()))
        elif isinstance(given, list) and given:
            scales = np.array(
                [checks.number("each of epsilons", scale, cloud.least_scale) for scale in given]
            )
            link = link.prepared(scales.max())
        else:
            raise ValueError(f"epsilons must be a non-empty list of scales, not {given!r}")
        found = at_scales(link, scales)
    betti = np.zeros((len(scales), len(cloud.rows), max(numbers.shape[1] for numbers, _ in found)), int)
    for at, (numbers, _) in zip(betti, found):
        at[:, : numbers.shape[1]] = numbers
    parameters = {name: value for name, value in model.get_params().items() if name != "epsilon"}
    parameters |= {"link_": link.name, "max_degree_": link.degree}
    return Sweep(
        scales, betti, np.array([labels for _, labels in found]), cloud.metric, parameters, cloud.rows
    )
