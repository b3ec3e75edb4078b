"""The map of a vocabulary as one offline page."""

import base64
import html

import numpy as np
from sklearn.utils import estimator_html_repr

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.atomic import check_writable, replacing
from lhgudhi._runtime.types import FilePath
from lhgudhi.mapper.graph import Mapper
from lhgudhi.views.figures.style import COLOURS
from lhgudhi.views.pages.page import asset, page
from lhgudhi.views.text import visible

_STEPS_PER_DEGREE = 100
_MOST_IN_NOTEBOOK = 20_000


class WordMapper(Mapper):
    """A `Mapper`, with all its options and results, that can also be written as a page."""

    __doc__ = Mapper.__doc__

    def to_html(self, path: FilePath | None = None, homology: bool = True) -> str | None:
        """The explorable map as one page that needs no network, written to `path` or else returned.

        With `homology`, every word carries its local barcode and its sense candidates; on a large
        vocabulary that takes longer than the map itself.

        Returns
        -------
        str or None
            The page, unless it was written to `path`.

        Examples
        --------
        >>> import lhgudhi as lh
        >>> model = lh.WordMapper().fit(lh.load_embedding("sample:bank"))
        >>> "Map of a vocabulary" in model.to_html(homology=False)
        True
        """
        from plotly.offline import get_plotlyjs

        rows = self.rows
        if path is not None:
            check_writable(path)
        members = [self.node_rows(node) for node in range(len(self.nodes_))]
        shades = ["frequency", "component", "homology"] if homology else ["frequency", "component"]
        data = {
            "headline": self.headline(),
            "unit": "°",
            "colours": [COLOURS[n] for n in (5, 4, 2, 3, 1, 0)],
            "words": [visible(rows.name(row)) for row in range(len(rows))],
            "members": _packed(np.concatenate(members), "<u4"),
            "sizes": list(map(len, members)),
            "edges": _packed(np.column_stack([self.edges_, self.edge_costs()]), "<u4"),
            "layouts": {name: self.node_positions(name).T.round(3) for name in ("tsne", "graph")},
            "values": {name: self.node_values(name).round(3) for name in shades},
            "details": _details(self) if homology else None,
        }
        text = page("map", "Map of a vocabulary", data, get_plotlyjs(), asset("map_graph.js"))
        if path is None:
            return text
        with replacing(path) as file:
            file.write(text.encode())
        return None

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        return {"text/plain": str(self), "text/html": _notebook_html(self)}

    def _repr_html_(self) -> str:
        return _notebook_html(self)


def _notebook_html(model: WordMapper) -> str:
    if not hasattr(model, "nodes_"):
        return estimator_html_repr(model)
    homology = len(model.rows) <= _MOST_IN_NOTEBOOK or model.has_details
    text = html.escape(str(model.to_html(homology=homology)))
    return (
        f'<iframe sandbox="allow-scripts" style="width:100%;height:680px;border:0" srcdoc="{text}"></iframe>'
    )


def _packed(values: Array, kind: str) -> str:
    return base64.b64encode(np.ascontiguousarray(values, kind).tobytes()).decode()


def _packed_angles(degrees: Array) -> str:
    return _packed(np.minimum(np.round(degrees * _STEPS_PER_DEGREE), 2**16 - 1), "<u2")


def _details(model: Mapper) -> dict[str, object]:
    """Every word's bars and sense candidates, in arrays small enough for a page."""
    fitted, senses = model.local_homology(), model.sense_rows()
    bars = fitted.barcodes_.by_row()
    bars = bars.where(bars.degrees > 0)
    return {
        "steps": _STEPS_PER_DEGREE,
        "neighbours": fitted.n_neighbors_,
        "barStarts": _packed(bars.starts, "<u4"),
        "degrees": _packed(bars.degrees, "u1"),
        "ends": _packed_angles(bars.ends),
        "horizons": _packed_angles(fitted.horizons_),
        "senseShape": senses.shape[1:],
        "senses": _packed(senses, "<i4"),
    }
