"""Fixed-scale and persistent clustering side by side."""

from dataclasses import dataclass
from typing import Any

from lhgudhi.analysis import engine
from lhgudhi.analysis.base import Result
from lhgudhi.analysis.clustering import PersistentLocalClustering
from lhgudhi.analysis.fixed import LocalHomology
from lhgudhi.runtime import checks
from lhgudhi.runtime.archive import storable


@storable("Comparison")
@dataclass(repr=False, eq=False)
class Comparison(Result):
    """Both clusterings of the same points, in the same degrees."""

    fixed: LocalHomology
    persistent: PersistentLocalClustering

    def __post_init__(self) -> None:
        self._rows, self.metric_ = self.fixed._rows, self.fixed.metric_

    @property
    def barcodes_(self) -> Any:
        return self.persistent.barcodes_

    def _record(self, row: int) -> dict[str, Any]:
        return {"fixed": self.fixed._record(row), "persistent": self.persistent._record(row)}

    def _headline(self) -> str:
        return f"\n  {self.fixed}\n  {self.persistent}"

    def _parameters(self) -> dict[str, Any]:
        return self.fixed._parameters() | self.persistent._parameters()

    def _columns(self) -> dict[str, Any]:
        persistent = {
            name.replace("cluster", "persistent_cluster"): c for name, c in self.persistent._columns().items()
        }
        return {
            name.replace("cluster", "fixed_cluster"): c for name, c in self.fixed._columns().items()
        } | persistent


def compare(
    X: Any,
    epsilon: Any = "auto",
    window: Any = "auto",
    tolerance: Any = "auto",
    max_degree: int | None = 3,
    **options: Any,
) -> Comparison:
    fixed = LocalHomology(epsilon, max_degree, **options)
    persistent = PersistentLocalClustering(window, tolerance, max_degree, **options)
    cloud = fixed._read(X, checks.degree(max_degree, 1))
    top = None if checks.is_auto(window) else checks.interval("window", window, cloud.least_scale)[1]
    with persistent._running(cloud, epsilon=epsilon) as work:
        cloud = engine.with_search(cloud, top, work)
        return Comparison(fixed._fit_cloud(cloud, work), persistent._fit_cloud(cloud, work))
