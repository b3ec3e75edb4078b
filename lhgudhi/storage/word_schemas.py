"""The schemas of explanations, changes, senses and maps."""

from dataclasses import replace

import numpy as np

from lhgudhi._runtime.container import Fields, Stored
from lhgudhi.mapper.graph import Mapper
from lhgudhi.storage.packing import pack_ragged, unpack_ragged
from lhgudhi.storage.schema import Packed, Schema, same, used
from lhgudhi.views.pages.word_map import WordMapper
from lhgudhi.words.change import EmbeddingChange, Moves, Scores
from lhgudhi.words.explanation import Bar, Entry, Explanation
from lhgudhi.words.senses.contextual import ContextualSenses
from lhgudhi.words.senses.corpus import TextSenses
from lhgudhi.words.senses.graph import SenseGraph
from lhgudhi.words.senses.induction import SenseTree
from lhgudhi.words.senses.reading import Space
from lhgudhi.words.senses.shifts import Shift
from lhgudhi.words.senses.static import Sense, WordSenses
from lhgudhi.words.senses.uses import Uses


def _pack_lens(lens: Stored) -> Stored:
    return lens if isinstance(lens, str) or callable(lens) else np.asarray(lens)


def _in_english(fields: Fields) -> Fields:
    fitted = {"used_language": "en"} if "graph" in fields else {}
    return fields | {"language": "en"} | fitted


def _without_vectors(fields: Fields) -> Fields:
    """Version 1 of `ContextualSenses` kept no vectors, and its shift was that of the senses' shares."""
    fields = fields | {"device": "auto", "dtype": "auto"}
    if "tree" not in fields:
        return fields
    space = fields["calibration"] and fields["calibration"]._replace(tokens=fields["tokens"])
    shift = Shift() if fields["groups"] is None else Shift(_cramers_v(fields))
    return fields | {"space": space, "vectors": None, "shift": shift, "unsure": False}


def _cramers_v(fields: Fields) -> float:
    """Of the table of groups by senses, less what chance gives (Bergsma)."""
    from scipy.stats.contingency import crosstab, expected_freq

    tree, senses_of = fields["tree"], fields["senses_of"]
    nearness = tree.nearness(fields["products"], tree.groups(fields["used_scale"]))
    labels = senses_of[np.where(senses_of < 0, -1, nearness).argmax(axis=1)]
    groups = fields["groups"][0][fields["uses"].rows]
    counts = crosstab(groups[groups >= 0], labels[groups >= 0]).count
    total, free = counts.sum(), np.array(counts.shape) - 1
    if free.min() < 1 or free.max() >= total - 1:
        return np.nan if free[0] < 1 else 0.0
    expected = expected_freq(counts)
    excess = ((counts - expected) ** 2 / expected).sum() / total - free.prod() / (total - 1)
    return float(np.sqrt(np.clip(excess / (free - free**2 / (total - 1)).min(), 0, 1)))


_MAPPER = Schema(
    "Mapper",
    Mapper,
    {
        **same("cover n_blocks node_size max_band random_state n_jobs verbose"),
        "lens": Packed("lens", _pack_lens),
        # The graph no longer needs its clusterer, so a description will do.
        "clusterer": Packed("clusterer", str),
    },
    {
        **same("embedding_ _rows _seed _pairs words_ n_features_in_"),
        **same("edges_ weights_ components_ centroids_ positions_"),
        **{name: Packed(f"{name}_", pack_ragged, unpack_ragged) for name in ("bands", "nodes")},
    },
    caches="_extras",
    # A generator is saved as the seed that the fit drew from it.
    overrides={"random_state": lambda model: getattr(model, "_seed", model.random_state)},
)

SCHEMAS: list[Schema] = [
    Schema("Bar", Bar, same("degree birth death begins ends")),
    Schema("Entry", Entry, same("epsilon rank meets")),
    Schema(
        "Explanation",
        Explanation,
        same("word epsilon horizon neighbors distances bars parameters edges _cloud radius centre positions")
        | {"times": "edge_times"},
        unsaved="_rows metric_ cycles pinch",
        upgrades=(lambda fields: fields | {"radius": None, "centre": None, "positions": None},),
    ),
    Schema("NeighbourMoves", Moves, same("starts members angles roles")),
    Schema("ChangeScores", Scores, same("overlap sides horizons moves")),
    Schema(
        "EmbeddingChange",
        EmbeddingChange,
        same("_rows _scores matched parameters"),
        unsaved="words change overlap horizons",
    ),
    Schema("Sense", Sense, same("name words vector bar edge core weights")),
    Schema(
        "SenseGraph",
        SenseGraph,
        same("cloud n_neighbors n_senses language mutual nearest"),
        unsaved="lexicon",
        upgrades=(_in_english,),
    ),
    Schema(
        "WordSenses",
        WordSenses,
        same("n_senses preprocess filtration n_neighbors n_words n_jobs verbose language"),
        same("embedding_ _rows _graph _weights _edited") | used("preprocess filtration n_neighbors language"),
        caches="_found",
        upgrades=(_in_english,),
    ),
    Schema("Uses", Uses, same("texts rows spans")),
    Schema("SenseTree", SenseTree, same("sums sizes joins heights")),
    Schema(
        "Calibration",
        Space,
        same("origin tokens predicted at_first_piece"),
        upgrades=(lambda fields: fields | {"tokens": None, "predicted": 0.55, "at_first_piece": True},),
    ),
    Schema("Shift", Shift, same("distance low high p_value")),
    Schema(
        "ContextualSenses",
        ContextualSenses,
        same("scale language n_jobs verbose")
        | {name: Packed(name, str) for name in ("model", "device", "dtype")},
        same("vectors_ positions_ unsure_ _rows _word _uses _groups _space _shift")
        | same("_tree _products _senses_of _words _names")
        | used("scale"),
        upgrades=(_without_vectors,),
    ),
    Schema("TextSenses", TextSenses, same("models counts lines parameters")),
    _MAPPER,
    replace(_MAPPER, name="WordMapper", cls=WordMapper),
]
