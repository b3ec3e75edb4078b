"""The map of a vocabulary as one offline page."""

import base64
import html
from typing import Any

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.archive import storable
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.atomic import check_writable, replacing
from lhgudhi._runtime.blocks import Work
from lhgudhi.estimators.persistent import PersistentLocalHomology
from lhgudhi.mapper.graph import Mapper
from lhgudhi.mapper.layout import graph_layout
from lhgudhi.views.figures.style import COLOURS
from lhgudhi.views.pages.page import asset, page
from lhgudhi.views.text import visible
from lhgudhi.words.senses.static import WordSenses

_STEPS_PER_DEGREE = 100
_NEIGHBOURS = 40
_WORDS_PER_SENSE = 5
_MOST_IN_NOTEBOOK = 20_000


@storable("WordMapper")
class WordMapper(Mapper):
    """A `Mapper`, with all its options and results, that can also be written as a page."""

    __doc__ = Mapper.__doc__

    def to_html(self, path: Any = None, homology: bool = True) -> Any:
        """The explorable map as one page that needs no network, written to `path` or else returned.

        With `homology`, every word carries its local barcode and its sense candidates; on a large
        vocabulary that takes longer than the map itself.
        """
        from plotly.offline import get_plotlyjs

        self._check_ready()
        if path is not None:
            check_writable(path)
        members = [self.node_rows(node) for node in range(len(self.nodes_))]
        data = {
            "headline": self.headline(),
            "unit": "°",
            "colours": [COLOURS[n] for n in (5, 4, 2, 3, 1, 0)],
            "words": [visible(self._rows.name(row)) for row in range(len(self._rows))],
            "members": _packed(np.concatenate(members), "<u4"),
            "sizes": list(map(len, members)),
            "edges": _packed(np.column_stack([self.edges_, self._costs()]), "<u4"),
            "layouts": {name: node_positions(self, name).T.round(3) for name in ("tsne", "graph")},
            "values": {
                name: node_values(self, name).round(3)
                for name in ("frequency", "component", "homology")[: 2 + homology]
            },
            "details": _details(self) if homology else None,
        }
        text = page("map", "Map of a vocabulary", data, get_plotlyjs(), asset("map_graph.js"))
        if path is None:
            return text
        with replacing(path) as file:
            file.write(text.encode())

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not hasattr(self, "nodes_"):
            return super()._repr_mimebundle_(**options)
        text = html.escape(
            self.to_html(homology=len(self._rows) <= _MOST_IN_NOTEBOOK or "details" in self._extras)
        )
        frame = f'<iframe sandbox="allow-scripts" style="width:100%;height:680px;border:0" srcdoc="{text}"></iframe>'
        return {"text/plain": str(self), "text/html": frame}

    @property
    def _repr_html_(self) -> Any:
        return lambda: self._repr_mimebundle_().get("text/html")


def node_positions(model: Mapper, layout: str) -> Array:
    if checks.choice("layout", layout, ("tsne", "graph")) == "tsne":
        return model.positions_
    if "graph" not in model._extras:
        with Work(verbose=model.verbose).status("Laying out the graph"):
            model._extras["graph"] = graph_layout(model.positions_, model.edges_, model.weights_)
    return model._extras["graph"]


def node_values(model: Mapper, name: str) -> Array:
    """By node: its mean rank of frequency, its component, or its words' mean total length of bars."""
    if checks.choice("color_by", name, ("frequency", "component", "homology")) == "component":
        return model.components_
    if name == "frequency":
        values = model._embedding.ranks + 1
    else:
        columns = _barcodes(model)._columns()
        values = columns["length_1"] + columns["length_2"]
    return np.array([values[rows].mean() for rows in model.nodes_])


def _barcodes(model: Mapper) -> PersistentLocalHomology:
    if "barcodes" not in model._extras:
        options: dict[str, Any] = {"metric": "angular", "n_jobs": model.n_jobs, "verbose": model.verbose}
        model._extras["barcodes"] = PersistentLocalHomology(n_neighbors=_NEIGHBOURS, **options).fit(
            model._embedding
        )
    return model._extras["barcodes"]


def _packed(values: Array, kind: str) -> str:
    return base64.b64encode(np.ascontiguousarray(values, kind).tobytes()).decode()


def _details(model: Mapper) -> dict[str, Any]:
    """Every word's bars and sense candidates, in arrays small enough for a page."""
    if "details" not in model._extras:
        fitted, count = _barcodes(model), len(model._rows)
        bars = fitted.barcodes_.by_row()
        bars = bars.where(bars.degrees > 0)
        ends, horizons = (
            np.minimum(np.round(x * _STEPS_PER_DEGREE), 2**16 - 1) for x in (bars.ends, fitted.horizons_)
        )
        senses = np.zeros((count, 0, _WORDS_PER_SENSE), int)
        if model.words_ is not None and len(fitted._cloud) > 1:
            finder = WordSenses(n_words=count, n_jobs=model.n_jobs, verbose=model.verbose)
            senses = finder.fit(model._embedding)._leading_rows(_WORDS_PER_SENSE)
        model._extras["details"] = {
            "steps": _STEPS_PER_DEGREE,
            "neighbours": fitted.n_neighbors_,
            "barStarts": _packed(bars.starts, "<u4"),
            "degrees": _packed(bars.degrees, "u1"),
            "ends": _packed(ends, "<u2"),
            "horizons": _packed(horizons, "<u2"),
            "senseShape": senses.shape[1:],
            "senses": _packed(senses, "<i4"),
        }
    return model._extras["details"]
