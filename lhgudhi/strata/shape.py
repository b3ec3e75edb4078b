"""The homology of a whole shape, or of one stratum, from a small complex on its sites.

An edge enters at its length in units of the spacing at its ends, so dense and sparse parts close up together.
"""

from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import ThinSpace
from lhgudhi.strata.ladder import Reading
from lhgudhi.strata.sample import net
from lhgudhi.topology.persistence import diagrams_of

if TYPE_CHECKING:
    import gudhi

# A hole of the shape is ringed by the first scale, and outlasts the gaps of a sample, which close by the second.
# Only then does a closed shape enclose anything, and that must last to the horizon.
RINGED, CLOSED, ENCLOSING, HORIZON = 1.6, 2.8, 3.0, 3.2
_MARGIN = 0.15
_MOST_SITES = {1: 50_000, 2: 50_000, 3: 4000, 4: 2000}


def complex_of(reading: Reading, sites: Array, dimension: int) -> "gudhi.SimplexTree":
    import gudhi

    tree, count = gudhi.SimplexTree(), int(sites.sum())
    if reading.steadiness is not None:
        pairs = (np.cumsum(sites) - 1)[reading.contacts.among(sites).pairs]
        tree.insert_batch(np.arange(count)[None], np.zeros(count))
        tree.insert_batch(pairs.T, np.zeros(len(pairs)))
        return tree
    if reading.positions is None:
        raise ValueError(
            "the shape of a cloud needs Euclidean distances, and shell_neighbors='auto' or a list"
        )
    space = ThinSpace(reading.positions[sites])
    if count > (most := _MOST_SITES[max(dimension, 1)]):
        space = ThinSpace(space.data[net(space, 2 * count // most, Work())])
    tree.insert_batch(np.arange(len(space))[None], np.zeros(len(space)))
    if len(space) > 1:
        pairs, scales = _edges(space, max(dimension, 2))
        tree.insert_batch(pairs.T, scales)
        tree.collapse_edges(4)
        tree.expansion(dimension + 1)
    return tree


def _edges(space: ThinSpace, dimension: int) -> tuple[Array, Array]:
    count = min(14 * dimension**2, len(space) - 1)
    around = search.nearest(space, space, count, np.arange(len(space)), Work())[0]
    nearest = around.starts[:-1, None] + np.arange(min(3 * dimension, count))
    spacing = around.distances[nearest].mean(axis=1)
    spacing = spacing[around.members[nearest]].mean(axis=1)
    pairs = np.column_stack([owners_of(around.starts), around.members])
    scales = around.distances / np.sqrt(spacing[pairs].prod(axis=1))
    return pairs[scales <= HORIZON], scales[scales <= HORIZON]


def betti_numbers(
    reading: Reading, sites: Array, dimension: int, field: int, manifold: bool
) -> tuple[list[int], str | None]:
    """Up to `dimension`, and why they are unsure, if they are."""
    diagrams = diagrams_of(complex_of(reading, sites, dimension), dimension, field)
    diagrams = [bars.reshape(-1, 2) for bars in diagrams] + [np.empty((0, 2))] * (
        dimension + 1 - len(diagrams)
    )

    def lasting(shift: float) -> list[int]:
        holes = (RINGED, CLOSED) if dimension > 1 else (CLOSED, ENCLOSING)  # a curve has only gaps
        windows = np.array([holes] * 2 + [(ENCLOSING, HORIZON - shift)] * dimension) + shift
        found = [
            int(((bars[:, 0] <= a) & (bars[:, 1] >= b)).sum()) for bars, (a, b) in zip(diagrams, windows)
        ]
        # Each piece of a manifold encloses one thing at most, whatever pockets its thin parts make.
        return [*found[:-1], min(found[-1], found[0])] if manifold and dimension > 1 else found

    betti = lasting(0)
    if reading.steadiness is not None:
        shaky = any(betti[1:]) and (reading.confidence[sites & (reading.excesses > 0)] < 1).any()
        return betti, "a junction that other widths lack may close a loop" if shaky else None
    if not lasting(-2 * _MARGIN) == betti == lasting(_MARGIN):
        return betti, "some holes are about as wide as the gaps of the sample"
    if np.mean(reading.confidence[sites] < 0.85) > 0.02 or np.mean(reading.dimensions[sites] == 0) > 0.2:
        return betti, "some parts are too thin for the sample to show their holes"
    return betti, None
