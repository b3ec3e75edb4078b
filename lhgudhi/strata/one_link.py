"""The link of one point, in terms of the user's rows and coordinates."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.geometry import search
from lhgudhi.geometry.graphs import Filtrations
from lhgudhi.geometry.spaces import Space, ThinSpace
from lhgudhi.strata import ladder
from lhgudhi.strata.link import LadderLink


class OneLink(NamedTuple):
    """The filtration, and for each of its vertices the cloud's point that stands for it."""

    filtration: Filtrations
    horizon: float
    radius: float
    points: Array
    centre: Array | None
    positions: Array | None


class LinkFinder:
    """Looks up links in a sample that is prepared and read once."""

    def __init__(self, link: LadderLink) -> None:
        self.link, self.cloud, self.sample = link, link.cloud, link.sample

    def around(self, point: int) -> OneLink:
        link, sample, site = self.link, self.sample, self.sample.owners[[point]]
        if isinstance(link.sizes, int):
            links, centre = link.links(link.sizes), sample.sites.subspace(site)
            radii = links.radii(centre)
        else:
            rung = link.rungs(link.usual)[link.reading(link.usual).levels[site[0]]]
            links, centre, radii = (
                rung.links,
                rung.centres.subspace(rung.owners[site]),
                rung.radii[rung.owners[site]],
            )
        if sample.skeletons:
            members, filtration = ladder.of_nodes(sample, links, site)
        else:
            members, filtration = links.filtrations(centre, radii, links.around(centre, radii))
        filtration = filtration._replace(values=links.in_scale(filtration.values))
        if sample.frame is None:
            assert sample.points is not None
            points, given = sample.points[members], self.cloud.coordinates
            places = None if given is None else given[np.r_[centre.rows, self.cloud.rows.distinct[points]]]
        else:
            points = self._stand_ins(sample.space.subspace(members), point)
            places = sample.frame.restore(np.vstack([centre.data[centre.rows], sample.space.data[members]]))
        middle, positions = (None, None) if places is None else (places[0], places[1:])
        return OneLink(filtration, links.horizon, float(radii[0]), points, middle, positions)

    @cached_property
    def _placed(self) -> Space:
        assert self.sample.frame is not None
        return ThinSpace(self.sample.frame.place(self.cloud.space))

    def _stand_ins(self, members: Space, point: int) -> Array:
        """Cleaned points have no rows. Each takes the nearest that is free, so that names tell them apart."""
        found, taken = np.full(len(members), -1), {point}
        for rank in range(len(self._placed)):
            if not len(waiting := np.flatnonzero(found < 0)):
                break
            nearest = search.ranked(members.subspace(waiting), self._placed, rank)[0]
            for place, candidate in zip(waiting, nearest.tolist()):
                if candidate not in taken:
                    found[place] = candidate
                    taken.add(candidate)
        return found
