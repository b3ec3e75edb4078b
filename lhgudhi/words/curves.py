"""The Betti numbers of one link as a function of the scale."""

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.words.explanation import Explanation


def betti_curve(link: Explanation) -> tuple[Array, Array]:
    """The scales at which the link changes, with a margin at each end, and the Betti numbers from each on."""
    last = link.last_scale
    first = min(link.distances, default=last)
    margin = ((last - first) or abs(last) or 1) / 20
    start = first - margin if len(link.distances) else last
    stop = min(last + margin, link.horizon)
    changes = [end for bar in link.bars for end in (bar.birth, bar.death) if first <= end <= last]
    scales = np.unique([start, *changes, stop])
    rows = [link.at(scale).betti for scale in scales]
    width = max(map(len, rows))
    return scales, np.array([np.pad(row, (0, width - len(row))) for row in rows], float)
