"""The views of findings about words: split neighbourhoods, two embeddings, and senses in a text."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lhgudhi.views.pages.document import View, frame_data, list_data
from lhgudhi.words import change
from lhgudhi.words.senses.contextual import ContextualSenses
from lhgudhi.words.split import SplitNeighborhoods, side_rows


def sides_data(model: SplitNeighborhoods, most: int | None = None) -> dict[str, object]:
    """What every page tells of every word."""
    sides = [list_data(*side, most) for side in side_rows(model)]
    return {"sides": sides, "scores": model.scores_.astype(np.float32)}


def split_view(fitted: Callable[[], SplitNeighborhoods]) -> View:
    def data() -> dict[str, object]:
        model = fitted()
        figures = {"horizons": model.horizons_, "dimensions": model.dimensions_}
        return sides_data(model) | {name: values.astype(np.float32) for name, values in figures.items()}

    about = "Words high up have neighbours that fall into two unrelated sides, beyond what is usual at their density."
    return View("split", "split", "Split neighbourhoods", about, data, "split")


def change_view(found: change.EmbeddingChange) -> View:
    about = "Words high up lose or gain a whole side of their neighbours between the two embeddings."
    sides = {role: list_data(*side) for role, side in change.side_rows(found).items()}
    figures = {"change": found.change.astype(np.float32), "overlap": found.overlap.astype(np.float32)}
    return View("change", "change", "Two embeddings", about, lambda: figures | {"sides": sides})


def senses_view(models: list[ContextualSenses], counts: list[int], shifts: pd.DataFrame | None) -> View:
    """The page's names are the models' words, and `counts` their uses before sampling."""
    about = (
        "Each dot is one use of the word, near the uses that the model finds alike. Colours are its senses."
    )
    ranked = None if shifts is None else frame_data(shifts.round(3))
    data = {"words": list(map(_uses, models, counts)), "shifts": ranked}
    return View("senses", "senses", "Senses", about, lambda: data)


def _uses(model: ContextualSenses, count: int) -> dict[str, object]:
    frame = model.to_frame().query("label >= 0")
    texts = [model.excerpt(use) if "text" in frame else [f"row {row}"] for use, row in enumerate(frame.index)]
    return {
        "positions": model.positions_.astype(np.float32),
        "labels": model.use_labels_,
        "texts": texts,
        "groups": list(frame["group"]) if "group" in frame else None,
        "shares": frame_data(model.shares_.round(3)) if "group" in frame else None,
        "senses": [sense._asdict() for sense in model.senses_],
        "scale": model.scale_,
        "count": count,
        "unsure": model.unsure_,
    }
