"""The schemas of estimators, their results, and experiments."""

from typing import NamedTuple

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.checks import MAX_SECONDS
from lhgudhi._runtime.container import Fields
from lhgudhi.estimators.annulus import AnnulusHomology
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.estimators.persistent import PersistentLocalHomology
from lhgudhi.estimators.pinches import PinchTest
from lhgudhi.estimators.strata import Strata, Stratum
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.experiments.stability import Stability
from lhgudhi.experiments.sweep import Sweep
from lhgudhi.results.certificate import Certificate
from lhgudhi.results.diagrams import Diagrams
from lhgudhi.storage.packing import pack_strata, unpack_strata
from lhgudhi.storage.schema import Packed, Schema, same, unchanged
from lhgudhi.strata.ladder import Reading
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.words.split import SplitNeighborhoods

_SEARCH_OPTIONS = same("metric", "max_edges", "block_size", "n_jobs", "verbose", "checkpoint")
_OPTIONS = _SEARCH_OPTIONS | same("homology_coeff_field", "flag", "max_simplices", "max_seconds")
_INPUT = {
    "rows": "_rows",
    "used_metric": "metric_",
    "words": "words_",
    "representatives": "representatives_",
    "vertices": "vertices_",
    "n_features_in": "n_features_in_",
}
_LINK_OPTIONS = _OPTIONS | same("link", "shell_neighbors", "noise")
_LINKED = _INPUT | {
    "used_link": "link_",
    "used_max_degree": "max_degree_",
    "used_shell_neighbors": "shell_neighbors_",
    "used_noise": "noise_",
    "radii": "radii_",
    "singularity": "singularity_",
    "kinds": "kinds_",
    "dimensions": "dimensions_",
}
_STRATA = _LINKED | {
    "points": "points_",
    "confidence": "confidence_",
    "noise_levels": "noise_levels_",
    "doubt": "doubt_",
    "reading": "_reading",
    "of_sites": "_of_sites",
}
_FINDINGS = {"metric": "metric_", "parameters": "parameters", "rows": "_rows"}


def _with_time_limit(fields: Fields) -> Fields:
    return fields | {"max_seconds": MAX_SECONDS}


def _with_rips_links(fields: Fields) -> Fields:
    fitted: Fields = (
        {"used_link": "rips", "used_max_degree": fields["max_degree"], "shells": None}
        if "rows" in fields
        else {}
    )
    return fields | fitted | {"link": "rips", "shell_neighbors": "auto", "min_cluster_size": 10}


class _ShellReading(NamedTuple):
    """What format 2 kept of shell links, by centre."""

    neighbours: int
    owners: Array
    radii: Array
    singularity: Array


def _with_own_answers(fields: Fields) -> Fields:
    """What was looked up in the shells is now stored for each point."""
    if (shells := fields.pop("shells", None)) is not None:
        centres = shells.owners[fields["rows"].points]
        found = {"radii": shells.radii[centres], "singularity": shells.singularity[centres]}
        fields = fields | found | {"used_shell_neighbors": shells.neighbours}
    return fields | {"noise": "auto"}


SCHEMAS: list[Schema] = [
    Schema("ShellReading", _ShellReading, same(*_ShellReading._fields), upgrades=(unchanged,)),
    Schema("Reading", Reading, same(*Reading._fields)),
    Schema("Barcodes", Barcodes, same("starts", "degrees", "ends")),
    Schema("Diagrams", Diagrams, same("flat", "rows", "width")),
    Schema(
        "LocalHomology",
        LocalHomology,
        same("epsilon", "max_degree", "min_cluster_size") | _LINK_OPTIONS,
        {
            **_STRATA,
            "used_epsilon": "epsilon_",
            "betti": "betti_",
            "edges": "edges_",
            "edge_betti": "edge_betti_",
            "labels": "labels_",
        },
        upgrades=(_with_time_limit, _with_rips_links, _with_own_answers),
    ),
    Schema(
        "PersistentLocalHomology",
        PersistentLocalHomology,
        same("max_epsilon", "n_neighbors", "max_degree") | _LINK_OPTIONS,
        {
            **_LINKED,
            "cloud": "_cloud",
            "radius": "_radius",
            "used_n_neighbors": "n_neighbors_",
            "barcodes": "barcodes_",
            "horizons": "horizons_",
            "last_event": "_last_event",
        },
        upgrades=(_with_time_limit, _with_rips_links, _with_own_answers),
    ),
    Schema(
        "PersistentLocalClustering",
        PersistentLocalClustering,
        same("window", "tolerance", "max_degree", "min_cluster_size") | _LINK_OPTIONS,
        {
            **_STRATA,
            "used_window": "window_",
            "used_tolerance": "tolerance_",
            "joins": "_joins",
            "heights": "_heights",
            "linkage": "linkage_",
            "barcodes": "barcodes_",
            "labels": "labels_",
        },
        upgrades=(_with_time_limit, _with_rips_links, _with_own_answers),
    ),
    Schema(
        "AnnulusHomology",
        AnnulusHomology,
        same("radii", "dimension", "max_dimension") | _OPTIONS,
        {
            **_INPUT,
            "cloud": "_cloud",
            "used_radii": "radii_",
            "barcodes": "barcodes_",
            "kinds": "kinds_",
            "labels": "labels_",
            "dimensions": "dimensions_",
        },
        upgrades=(_with_time_limit,),
    ),
    Schema(
        "SplitNeighborhoods",
        SplitNeighborhoods,
        same("n_neighbors") | _SEARCH_OPTIONS,
        {
            **_INPUT,
            "used_n_neighbors": "n_neighbors_",
            "scores": "scores_",
            "horizons": "horizons_",
            "dimensions": "dimensions_",
            "members": "_members",
            "first": "_first",
        },
        upgrades=(unchanged,),  # version 1 had four more options, and ignored them
    ),
    Schema(
        "PinchTest",
        PinchTest,
        same("n_neighbors", "false_discovery_rate", "random_state") | _SEARCH_OPTIONS,
        _INPUT
        | {"parts": "_parts"}
        | {name: f"{name}_" for name in ("scores", "null_scores", "p_values", "q_values", "horizons")},
    ),
    Schema("Sweep", Sweep, same("epsilons", "betti", "labels") | _FINDINGS),
    Schema(
        "Certificate", Certificate, same("t", "together", "apart") | {"barcodes": "barcodes_"} | _FINDINGS
    ),
    Schema(
        "Stability", Stability, {"noise": "noise", "trials": "_trials", "changed": "_changed"} | _FINDINGS
    ),
    Schema(
        "Comparison",
        Comparison,
        same("fixed", "persistent") | {"alive": "_alive", "window": "_window", "scores": "_scores"},
        unsaved=("_rows", "metric_"),
        upgrades=(lambda fields: fields | {"scores": []},),
    ),
    Schema("Stratum", Stratum, same("dimension", "simplices")),
    Schema(
        "Strata",
        Strata,
        {"strata": Packed("strata", unpack=unpack_strata), "parameters": "parameters"},
        overrides={"strata": pack_strata},
    ),
]
