"""What shells say about the points of a cloud, kept so that clusters can be grown into strata again."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.links.shell import strata
from lhgudhi.links.shell.contacts import Contacts
from lhgudhi.links.shell.shells import Signs
from lhgudhi.links.shell.strata import Sorting


class ShellReading(NamedTuple):
    """Point i shares the shell of centre `owners[i]`. The other arrays are by centre, or by pair of centres."""

    neighbours: int
    owners: Array
    radii: Array
    dimensions: Array
    singularity: Array
    crowded: Array
    doubtful: Array
    pairs: Array
    lengths: Array

    def own_kinds(self) -> Array:
        """The kind of each point, going by its own barcode alone."""
        plain = np.where(self.dimensions < 0, strata.BOUNDARY, strata.REGULAR)
        return np.where(self.crowded, strata.SINGULAR, plain)[self.owners]

    def strata(self, clusters: Array, least: int) -> Sorting:
        """For each point, with strata numbered by their first points. Clusters of under `least` points found none."""
        clustered = np.zeros(len(self.radii), bool)
        clustered[self.owners] = np.bincount(clusters)[clusters] >= least
        signs = Signs(self.dimensions, self.singularity, self.crowded)
        found = strata.sort_points(Contacts(self.pairs, self.lengths), signs, self.doubtful, clustered)
        _, firsts, labels = np.unique(found.labels[self.owners], return_index=True, return_inverse=True)
        return Sorting(
            np.argsort(np.argsort(firsts))[labels], found.kinds[self.owners], found.dimensions[self.owners]
        )
