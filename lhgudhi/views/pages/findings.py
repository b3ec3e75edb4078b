"""The views of findings about words: split neighbourhoods, two embeddings, and senses in a text."""

from typing import TYPE_CHECKING

import numpy as np

from lhgudhi.views.pages.document import View
from lhgudhi.views.pages.packing import frame_data
from lhgudhi.words.change import EmbeddingChange
from lhgudhi.words.senses.contextual import ContextualSenses
from lhgudhi.words.split import SplitNeighborhoods

if TYPE_CHECKING:
    import pandas as pd

_SIDE_WORDS = 8


def split_view(model: SplitNeighborhoods | None) -> View:
    """Without a model, the tab alone."""
    about = "Words high up have neighbours that fall into two unrelated sides, beyond what is usual at their density."
    if model is None:
        return View("split", "split", "Split neighbourhoods", about, None)
    sides = [{"starts": starts, "rows": rows} for starts, rows in model.side_rows(_SIDE_WORDS)]
    figures = {"scores": model.scores_, "horizons": model.horizons_, "dimensions": model.dimensions_}
    data: dict[str, object] = {name: values.astype(np.float32) for name, values in figures.items()}
    return split_view(None)._replace(data=data | {"sides": sides})


def change_view(found: EmbeddingChange) -> View:
    about = (
        "Words high up lose or gain a whole side of their neighbours from the first embedding to the second."
    )
    sides = {
        role: {"starts": starts, "rows": rows}
        for role, (starts, rows) in found.side_rows(_SIDE_WORDS).items()
    }
    data = {
        "change": found.change.astype(np.float32),
        "overlap": found.overlap.astype(np.float32),
        "sides": sides,
    }
    return View("change", "change", "Two embeddings", about, data)


def senses_view(models: list[ContextualSenses], counts: list[int], shifts: "pd.DataFrame | None") -> View:
    """The page's names are the models' words, and `counts` their uses before sampling."""
    about = (
        "Each dot is one use of the word, near the uses that the model finds alike. Colours are its senses."
    )
    ranked = None if shifts is None else frame_data(shifts.round(3))
    return View(
        "senses", "senses", "Senses", about, {"words": list(map(_uses, models, counts)), "shifts": ranked}
    )


def _uses(model: ContextualSenses, count: int) -> dict[str, object]:
    frame = model.to_frame().query("label >= 0")
    has_text = "text" in frame
    return {
        "positions": model.positions_.astype(np.float32),
        "labels": model.use_labels_,
        "texts": list(map(model.excerpt, range(len(frame))))
        if has_text
        else [[f"row {row}"] for row in frame.index],
        "groups": list(frame["group"]) if "group" in frame else None,
        "shares": frame_data(model.shares_.round(3)) if "group" in frame else None,
        "senses": [sense._asdict() for sense in model.senses_],
        "scale": model.scale_,
        "count": count,
        "unsure": model.unsure_,
    }
