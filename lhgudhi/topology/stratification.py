"""The canonical (Nanda, 2020) and sheaf (Brown and Wang, 2021) stratifications of a finite complex."""

import numpy as np

from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.compiled import kernel
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.cells import Cells
from lhgudhi.topology.local import cell_barcodes


class Poset:
    """The face relation of a complex: simplex `cofaces[i]` is simplex `faces[i]` and the vertex `extras[i]`."""

    def __init__(self, cells: Cells, work: Work) -> None:
        self.cells, self.work, self.sizes = cells, work, cells.sizes
        pairs, keys = [np.empty((3, 0), np.int64)], _keys(cells.table)
        order = np.argsort(keys)
        for place in range(cells.table.shape[1]):
            cofaces = np.flatnonzero(self.sizes > max(place, 1))
            rows = np.delete(cells.table[cofaces], place, axis=1)
            rows = np.pad(rows, [(0, 0), (0, 1)], constant_values=-1)
            faces = order[np.searchsorted(keys, _keys(rows), sorter=order)]
            pairs.append(np.array([faces, cofaces, cells.table[cofaces, place]]))
        joined = np.concatenate(pairs, axis=1)
        by_extra = np.argsort(joined[2], kind="stable")
        self.faces, self.cofaces, self.extras = np.ascontiguousarray(joined[:, by_extra])

    def homology(self, simplices: Array, left: Array, without: Array | None = None) -> Barcodes:
        """The local homology, in the subcomplex `left`, of simplices of one size. `without` is cut from each link."""
        size = self.sizes[simplices].max(initial=1)
        rows, zeros = self.cells.table[simplices, :size], np.zeros(len(simplices))
        cells = self.cells._replace(values=1.0 - left)  # what was removed enters after the horizon, 0
        return cell_barcodes(cells, rows, zeros, zeros, None, self.work, without)

    def cones(self) -> Array:
        """The simplices whose link is a cone, which is when half of their star holds one more vertex."""
        stars = np.ones(len(self.sizes), np.int64)
        _count_cofaces(self.faces, self.cofaces, stars)
        return self.any_pair(stars[self.faces] == 2 * stars[self.cofaces])

    def any_pair(self, pairs: Array) -> Array:
        """For each simplex, whether it is the face in one of these pairs."""
        return np.bincount(self.faces[pairs], minlength=len(self.sizes)) > 0

    def strata(self, rounds: Array) -> Array:
        """The components of the simplices that were removed together."""
        together = rounds[self.faces] == rounds[self.cofaces]
        return components(len(rounds), self.faces[together], self.cofaces[together])


def _keys(rows: Array) -> Array:
    """Each row as one string of bytes, which NumPy can sort and search."""
    return np.ascontiguousarray(rows + 1, ">u4").view(f"S{4 * rows.shape[1]}").ravel()


@kernel
def _count_cofaces(faces: Array, cofaces: Array, stars: Array) -> None:
    # With the pairs sorted by their extra vertex, each coface is counted along exactly one path.
    for pair in range(len(faces)):
        stars[faces[pair]] += stars[cofaces[pair]]


def canonical(poset: Poset) -> Array:
    """The stratum of each simplex."""
    rounds = np.zeros(len(poset.sizes), np.int64)
    while (left := rounds == 0).any():
        top = poset.sizes[left].max()
        generic = poset.sizes * left == top
        for size in range(top - 1, 0, -1):
            blocked = poset.any_pair(left[poset.cofaces] & ~generic[poset.cofaces])
            candidates = np.flatnonzero(left & ~blocked & (poset.sizes == size))
            betti = poset.homology(candidates, left).betti(0, top)
            generic[candidates] = (betti.sum(axis=1) == 1) & (betti[:, top - 1] == 1)
        rounds[generic] = top
    return poset.strata(rounds)


def sheaf(poset: Poset) -> Array:
    """The stratum of each simplex.

    A pair is good exactly when restriction between its two local homologies is an isomorphism. So unequal
    Betti numbers make it bad and zeros make it good; only the other pairs need a link of their own.
    """
    sizes, faces, cofaces = poset.sizes, poset.faces, poset.cofaces
    whole, cones = np.ones(len(sizes), bool), poset.cones()
    betti = np.zeros((len(sizes), sizes.max()), np.int64)
    for size in range(1, sizes.max() + 1):
        simplices = np.flatnonzero((sizes == size) & ~cones)
        betti[simplices] = poset.homology(simplices, whole).betti(0, sizes.max())
    kinds = np.unique(betti, axis=0, return_inverse=True)[1].ravel()
    good = kinds[faces] == kinds[cofaces]
    unsure, rounds = good & (betti.sum(axis=1) > 0)[faces], np.zeros(len(sizes), np.int64)
    while (left := rounds == 0).any():
        generic = np.zeros(len(sizes), bool)
        for size in range(sizes[left].max(), 0, -1):
            blocked = poset.any_pair(left[cofaces] & ~(generic[cofaces] & good))
            candidates = left & ~blocked & (sizes == size)
            # In the first round a candidate's link is a homology sphere and manifold, so all its pairs are good.
            if rounds.any():
                pairs = np.flatnonzero(unsure & candidates[faces] & left[cofaces])
                good[pairs] = np.diff(poset.homology(faces[pairs], whole, poset.extras[pairs]).starts) == 0
                unsure[pairs] = False
            generic |= candidates & ~poset.any_pair(left[cofaces] & ~good)
        rounds[generic] = rounds.max() + 1
    return poset.strata(rounds)
