"""The map of a vocabulary as a page."""

import html
from collections.abc import Callable

import numpy as np
from sklearn.utils import estimator_html_repr

from lhgudhi._runtime.arrays import Array, starts_of
from lhgudhi._runtime.atomic import check_writable
from lhgudhi._runtime.types import FilePath
from lhgudhi.mapper.graph import Mapper, word_barcodes
from lhgudhi.mapper.nerve import edge_costs
from lhgudhi.views.pages.document import Source, View, names_of, page, write_page
from lhgudhi.views.pages.findings import sides_data
from lhgudhi.words.split import FEWEST_WORDS, SplitNeighborhoods

_STEPS_PER_DEGREE = 100
_MOST_IN_NOTEBOOK = 20_000
_SIDE_WORDS = 8


class WordMapper(Mapper):
    """A `Mapper`, with all its options and results, that can also be written as a page."""

    __doc__ = Mapper.__doc__

    def to_html(
        self, path: FilePath | None = None, homology: bool = True, source: Source = None
    ) -> str | None:
        """The page of `write_html`, written to `path` or else returned.

        With `homology`, every word carries its local barcode and its two sides; on a large vocabulary that takes
        longer than the map itself.
        """
        if path is not None:
            check_writable(path)
        view = map_view(lambda: self, homology, homology)
        text = page("Map of a vocabulary", self.headline(), [view], names_of(self.rows), source)
        if path is None:
            return text
        write_page(text, path)
        return None

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        return {"text/plain": str(self), "text/html": _notebook_html(self)}

    def _repr_html_(self) -> str:
        return _notebook_html(self)


def _notebook_html(model: WordMapper) -> str:
    if not hasattr(model, "nodes_"):
        return estimator_html_repr(model)
    text = html.escape(str(model.to_html(homology=len(model.rows) <= _MOST_IN_NOTEBOOK)))
    allowed = "allow-scripts allow-downloads"
    return f'<iframe sandbox="{allowed}" style="width:100%;height:760px;border:0" srcdoc="{text}"></iframe>'


def map_view(fitted: Callable[[], Mapper], shaded: bool = True, details: bool = True) -> View:
    """`shaded` offers homology as a colour, and `details` gives every word its bars and sides."""

    def data() -> dict[str, object]:
        model = fitted()
        members = [model.node_rows(node) for node in range(len(model.nodes_))]
        shades = ["frequency", "component", "homology"] if shaded else ["frequency", "component"]
        return {
            "nodes": {
                "starts": starts_of(np.array(list(map(len, members)))),
                "rows": np.concatenate(members),
            },
            "edges": model.edges_,
            "costs": edge_costs(model.centroids_, model.edges_),
            "layouts": {name: model.node_positions(name).astype(np.float32) for name in ("tsne", "graph")},
            "values": {name: model.node_values(name).astype(np.float32) for name in shades},
            "details": _details(model) if details else None,
        }

    about = "Each dot is a cluster of words of like meaning and frequency. Near dots are related; wide gaps mean nothing."
    return View("map", "map", "Map", about, data, "map")


def _steps(degrees: Array) -> Array:
    """Whole numbers compress well. -1 stands for infinity."""
    return np.where(np.isfinite(degrees), np.round(degrees * _STEPS_PER_DEGREE), -1).astype(int)


def _details(model: Mapper) -> dict[str, object]:
    homology = word_barcodes(model)
    bars = homology.barcodes_.by_row()
    bars = bars.where(bars.degrees > 0)
    details: dict[str, object] = {
        "steps": _STEPS_PER_DEGREE,
        "neighbours": homology.n_neighbors_,
        "starts": bars.starts,
        "degrees": bars.degrees,
        "births": _steps(bars.ends[:, 0]),
        "lengths": _steps(bars.ends[:, 1] - bars.ends[:, 0]),
        "horizons": _steps(homology.horizons_),
    }
    if len(homology.rows.distinct) < FEWEST_WORDS:
        return details
    split = SplitNeighborhoods(metric="angular", n_jobs=model.n_jobs, verbose=model.verbose)
    return details | sides_data(split.fit(model.embedding_), _SIDE_WORDS)
