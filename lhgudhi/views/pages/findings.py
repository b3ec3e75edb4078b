"""The views of findings about words: split neighbourhoods, two embeddings, and senses in a text."""

import numpy as np

from lhgudhi.views.pages.document import View
from lhgudhi.words.split import SplitNeighborhoods

_SIDE_WORDS = 8


def split_view(model: SplitNeighborhoods | None) -> View:
    """Without a model, the tab alone."""
    about = "Words high up have neighbours that fall into two unrelated sides, beyond what is usual at their density."
    if model is None:
        return View("split", "split", "Split neighbourhoods", about, None)
    figures = {"scores": model.scores_, "horizons": model.horizons_, "dimensions": model.dimensions_}
    data: dict[str, object] = {name: values.astype(np.float32) for name, values in figures.items()}
    data["sides"] = [{"starts": starts, "rows": rows} for starts, rows in model.side_rows(_SIDE_WORDS)]
    return split_view(None)._replace(data=data)
