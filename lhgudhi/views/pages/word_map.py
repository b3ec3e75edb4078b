"""The map of a vocabulary as one offline page."""

import html

import numpy as np
from sklearn.utils import estimator_html_repr

from lhgudhi._runtime.arrays import Array, starts_of
from lhgudhi._runtime.atomic import check_writable
from lhgudhi._runtime.types import FilePath
from lhgudhi.mapper.details import WordDetails
from lhgudhi.mapper.graph import Mapper
from lhgudhi.views.pages.document import View, names_of, page, write_page

_STEPS_PER_DEGREE = 100
_MOST_IN_NOTEBOOK = 20_000


class WordMapper(Mapper):
    """A `Mapper`, with all its options and results, that can also be written as a page."""

    __doc__ = Mapper.__doc__

    def to_html(self, path: FilePath | None = None, homology: bool = True) -> str | None:
        """The explorable map as one page that needs no network, written to `path` or else returned.

        With `homology`, every word carries its local barcode and its sense candidates; on a large
        vocabulary that takes about as long as the map itself.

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
        rows = self.rows
        if path is not None:
            check_writable(path)
        text = page("Map of a vocabulary", self.headline(), [map_view(self, homology)], names_of(rows))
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
    homology = len(model.rows) <= _MOST_IN_NOTEBOOK or model.has_details
    text = html.escape(str(model.to_html(homology=homology)))
    allowed = "allow-scripts allow-downloads"
    return f'<iframe sandbox="{allowed}" style="width:100%;height:760px;border:0" srcdoc="{text}"></iframe>'


def map_view(model: Mapper | None, homology: bool = True) -> View:
    """Without a model, the tab alone. The model's words are the first of the page's names."""
    about = "Each dot is a cluster of words of like meaning and frequency. Near dots are related; wide gaps mean nothing."
    if model is None:
        return View("map", "map", "Map", about, None)
    members = [model.node_rows(node) for node in range(len(model.nodes_))]
    shades = ["frequency", "component", "homology"] if homology else ["frequency", "component"]
    data = {
        "nodes": {"starts": starts_of(np.array(list(map(len, members)))), "rows": np.concatenate(members)},
        "edges": model.edges_,
        "costs": model.edge_costs(),
        "layouts": {name: model.node_positions(name).astype(np.float32) for name in ("tsne", "graph")},
        "values": {name: model.node_values(name).astype(np.float32) for name in shades},
        "details": _details(model.word_details()) if homology else None,
    }
    return map_view(None)._replace(data=data)


def _steps(degrees: Array) -> Array:
    """Whole numbers compress well. -1 stands for infinity."""
    return np.where(np.isfinite(degrees), np.round(degrees * _STEPS_PER_DEGREE), -1).astype(int)


def _details(details: WordDetails) -> dict[str, object]:
    return {
        "steps": _STEPS_PER_DEGREE,
        "neighbours": details.n_neighbors,
        "starts": details.bars.starts,
        "degrees": details.bars.degrees,
        "births": _steps(details.bars.ends[:, 0]),
        "lengths": _steps(details.bars.ends[:, 1] - details.bars.ends[:, 0]),
        "horizons": _steps(details.horizons),
        "sides": [{"starts": starts, "rows": rows} for starts, rows in details.sides],
    }
