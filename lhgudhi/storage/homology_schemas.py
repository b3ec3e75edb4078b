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
from lhgudhi.storage.schema import Packed, Schema, same, unchanged, used
from lhgudhi.strata.ladder import Reading
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.words.split import SplitNeighborhoods

_SEARCH_OPTIONS = same("metric max_edges block_size n_jobs verbose checkpoint")
_OPTIONS = _SEARCH_OPTIONS | same("homology_coeff_field flag max_simplices max_seconds")
_INPUT = same("_rows words_ representatives_ vertices_ n_features_in_") | used("metric")
_LINK_OPTIONS = _OPTIONS | same("link shell_neighbors noise")
_LINKED = (
    _INPUT | same("radii_ singularity_ kinds_ dimensions_") | used("link max_degree shell_neighbors noise")
)
_STRATA = _LINKED | same("labels_ points_ confidence_ noise_levels_ doubt_ _reading _of_sites")
_FINDINGS = same("metric_ parameters _rows")


def _with_time_limit(fields: Fields) -> Fields:
    return fields | {"max_seconds": MAX_SECONDS}


def _with_rips_links(fields: Fields) -> Fields:
    if "rows" in fields:
        fields = fields | {"used_link": "rips", "used_max_degree": fields["max_degree"]}
    return fields | {"link": "rips", "shell_neighbors": "auto", "min_cluster_size": 10}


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


_LINK_UPGRADES = _with_time_limit, _with_rips_links, _with_own_answers

SCHEMAS: list[Schema] = [
    Schema("ShellReading", _ShellReading, same(" ".join(_ShellReading._fields)), upgrades=(unchanged,)),
    Schema("Reading", Reading, same(" ".join(Reading._fields))),
    Schema("Barcodes", Barcodes, same("starts degrees ends")),
    Schema("Diagrams", Diagrams, same("flat rows width")),
    Schema(
        "LocalHomology",
        LocalHomology,
        same("epsilon max_degree min_cluster_size") | _LINK_OPTIONS,
        same("betti_ edges_ edge_betti_") | used("epsilon") | _STRATA,
        upgrades=_LINK_UPGRADES,
    ),
    Schema(
        "PersistentLocalHomology",
        PersistentLocalHomology,
        same("max_epsilon n_neighbors max_degree") | _LINK_OPTIONS,
        same("barcodes_ horizons_ _cloud _radius _last_event") | used("n_neighbors") | _LINKED,
        upgrades=_LINK_UPGRADES,
    ),
    Schema(
        "PersistentLocalClustering",
        PersistentLocalClustering,
        same("window tolerance max_degree min_cluster_size") | _LINK_OPTIONS,
        same("linkage_ barcodes_ _joins _heights") | used("window tolerance") | _STRATA,
        upgrades=_LINK_UPGRADES,
    ),
    Schema(
        "AnnulusHomology",
        AnnulusHomology,
        same("radii dimension max_dimension") | _OPTIONS,
        same("barcodes_ kinds_ labels_ dimensions_ _cloud") | used("radii") | _INPUT,
        upgrades=(_with_time_limit,),
    ),
    Schema(
        "SplitNeighborhoods",
        SplitNeighborhoods,
        same("n_neighbors") | _SEARCH_OPTIONS,
        same("scores_ horizons_ dimensions_ _members _first") | used("n_neighbors") | _INPUT,
        upgrades=(unchanged,),  # version 1 had four more options, and ignored them
    ),
    Schema(
        "PinchTest",
        PinchTest,
        same("n_neighbors false_discovery_rate random_state") | _SEARCH_OPTIONS,
        same("scores_ null_scores_ p_values_ q_values_ horizons_ _parts") | _INPUT,
    ),
    Schema("Sweep", Sweep, same("epsilons betti labels") | _FINDINGS),
    Schema("Certificate", Certificate, same("t together apart barcodes_") | _FINDINGS),
    Schema("Stability", Stability, same("noise _trials _changed") | _FINDINGS),
    Schema(
        "Comparison",
        Comparison,
        same("fixed persistent _alive _window _scores"),
        unsaved="_rows metric_ barcodes_ link_",
        upgrades=(lambda fields: fields | {"scores": []},),
    ),
    Schema("Stratum", Stratum, same("dimension simplices")),
    Schema(
        "Strata",
        Strata,
        same("parameters") | {"strata": Packed("strata", unpack=unpack_strata)},
        overrides={"strata": pack_strata},
    ),
]
