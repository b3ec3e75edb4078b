"""The shell around a point as a filtration. Its scale is in units of the radius."""

from dataclasses import dataclass

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi.geometry import directions, nets, search
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.spaces import Space, VectorSpace
from lhgudhi.links.radial import RadialLinks
from lhgudhi.topology.collapse.dominated import undominated

SLOPE = 4.0
_GAP, _GAP_SLOPE = 0.15, 0.2  # between the points of a thinned shell: late ones add less, so need more room


@dataclass(frozen=True)
class Shells(RadialLinks):
    name = "shell"
    unit = "units of each point's radius"
    window = 0.5, 1.0
    epsilons = 0.7, 0.8
    appetite = 2

    @property
    def horizon(self) -> float:
        return 1.0

    def of_directions(self, starts: Array, units: Array) -> Filtrations:
        links = directions.chords_between(starts, units, 60)
        return links._replace(values=np.sqrt(links.values))

    def around(self, centres: Space, radii: Array) -> Neighbours:
        balls = search.balls(centres, self.space, (1 + 1 / SLOPE) * radii)
        reach = np.repeat(radii, balls.sizes)
        return balls.where(SLOPE * np.abs(balls.distances - reach) <= reach)

    def needed(self, radii: Array, around: Neighbours) -> Neighbours:
        if self.thin or not isinstance(self.space, VectorSpace):
            return around
        entries = SLOPE * np.abs(around.distances - np.repeat(radii, around.sizes))
        return around.where(undominated(self.space, around._replace(distances=entries), radii))

    def filtrations(self, centres: Space, radii: Array, around: Neighbours) -> tuple[Array, Filtrations]:
        owners = owners_of(around.starts)
        entries = SLOPE * np.abs(around.distances - radii[owners])
        order = np.argsort(owners + entries / (2 * radii[owners]), kind="stable")
        shells = Neighbours(around.starts, around.members[order], entries[order])
        if self.thin:
            shells = nets.thinned(
                shells, self.space.data, _GAP * radii[owners] + _GAP_SLOPE * shells.distances
            )
        links = self.space.induced(shells, radii)
        births = links.births / radii[owners_of(links.vertex_starts)]
        return shells.members, links._replace(
            births=births, values=links.values / radii[owners_of(links.edge_starts)]
        )
