"""The schemas of inputs: words, rows and clouds."""

import math
from dataclasses import replace

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.container import Fields
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.complexes import FlagComplex, LiteralComplex
from lhgudhi.data.embedding import Embedding, Vocabulary
from lhgudhi.data.graphs import GraphCloud
from lhgudhi.data.points import PointCloud, UnmeasuredCloud
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.rows import Rows
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.storage.packing import pack_frame, unpack_frame
from lhgudhi.storage.schema import Packed, Schema, same


def _point_cloud(rows: Rows, metric: str, given: Array) -> Cloud:
    """Points are saved as the user gave them, and prepared again."""
    if metric == "custom":
        return UnmeasuredCloud(rows)
    return replace(read_cloud(given, metric), rows=rows)


def _no_columns(fields: Fields) -> Fields:
    return fields | {"columns": None}


_METADATA = {"metadata": Packed("metadata", pack_frame, unpack_frame)}
_GRAPH = same("rows metric births graph horizon")
_NO_HORIZON = (lambda fields: fields | {"horizon": math.inf},)

SCHEMAS: list[Schema] = [
    Schema("Vocabulary", Vocabulary, same("words aliases"), unsaved="rows _folded _later_rows"),
    # `load_embedding` reads these fields too, in readers/zip_files.py.
    Schema(
        "Embedding",
        Embedding,
        same("words vectors counts aliases metric columns") | _METADATA,
        upgrades=(lambda fields: fields | {"metric": "auto", "metadata": None}, _no_columns),
        unsaved="_vectors vocabulary prepared",
    ),
    Schema(
        "Rows",
        Rows,
        same("representatives vocabulary ids origins columns") | _METADATA,
        upgrades=(lambda fields: fields | {"metadata": None, "origins": None}, _no_columns),
        unsaved="numbers distinct points _rows_of_ids",
    ),
    Schema("Neighbours", Neighbours, same("starts members distances")),
    Schema(
        "PointCloud",
        PointCloud,
        same("rows metric given"),
        build=_point_cloud,
        unsaved="births space twins searched nearest",
    ),
    Schema("UnmeasuredCloud", UnmeasuredCloud, same("rows"), unsaved="metric births"),
    Schema("GraphCloud", GraphCloud, _GRAPH, upgrades=_NO_HORIZON),
    Schema("FlagComplex", FlagComplex, _GRAPH, upgrades=_NO_HORIZON, unsaved="truncation"),
    # Only a fit reads the higher simplices.
    Schema(
        "LiteralComplex",
        LiteralComplex,
        _GRAPH,
        build=FlagComplex,
        upgrades=_NO_HORIZON,
        unsaved="truncation cells is_alpha",
    ),
]
