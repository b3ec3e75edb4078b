"""The view of a point cloud, coloured by what its clusterings found."""

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.geometry.principal import principal_coordinates
from lhgudhi.results.base import has_strata
from lhgudhi.results.strata import NAMES
from lhgudhi.strata.sorting import KINDS
from lhgudhi.views.pages.document import View

_NAMED = 40  # clusters with a colour of their own


def cloud_view(found: Comparison | Clusterer | None, coordinates: Array | None = None) -> View:
    """Without a result, the tab alone."""
    about = "The points, coloured by what their links say. Drag to turn or move them, and pick one to see its link."
    if found is None or coordinates is None:
        return View("cloud", "cloud", "Cloud", about, None)
    models = [found.fixed, found.persistent] if isinstance(found, Comparison) else [found]
    width = coordinates.shape[1]
    places = principal_coordinates(coordinates.astype(float), 3) if width > 3 else coordinates
    places = np.pad(places - np.median(places, axis=0), [(0, 0), (0, max(0, 2 - width))])
    data = {
        "dimensions": places.shape[1],
        "projected": width if width > 3 else None,
        "positions": places.clip(-1e30, 1e30).astype(np.float32),
        "methods": list(map(_method, models)),
    }
    if isinstance(model := models[-1], PersistentLocalClustering):
        bars = model.barcodes_.by_row()
        data["bars"] = {
            "window": model.window_,
            "width": model.barcodes_.width,
            "starts": bars.starts,
            "degrees": bars.degrees,
            "ends": bars.ends.astype(np.float32),
        }
    return cloud_view(None)._replace(data=data)


def _method(model: Clusterer) -> dict[str, object]:
    title = "Persistent" if isinstance(model, PersistentLocalClustering) else "Fixed ε"
    sizes = np.bincount(model.labels_)
    named = np.argsort(-sizes, kind="stable")[: min(_NAMED, max(1, (sizes > 1).sum()))]
    data = {"title": title, "labels": model.labels_, "named": named, "sizes": sizes[named]}
    if not has_strata(model):
        return data | {"outcome": f"{len(sizes):,} clusters"}
    strata = model.strata_.loc[named]
    return data | {
        "outcome": model.headline().split(";")[0],
        "shapes": [NAMES.get(dimension, "manifold") for dimension in strata["dimension"]],
        "singular": (strata["kind"] == "singular").to_numpy(),
        "kindNames": KINDS,
        "kinds": np.searchsorted(KINDS, model.kinds_),
        "dimensions": model.dimensions_,
        "singularity": model.singularity_.astype(np.float32),
        "radii": model.radii_.astype(np.float32),
    }
