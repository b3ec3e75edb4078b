"""The loops of a link at every scale."""

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import Name
from lhgudhi.words.explanation import Explanation

_MOST_PAIRS = 400_000  # of neighbours, over all the searches in one link


def loops_by_scale(link: Explanation) -> list[tuple[float, list[list[Name]] | None]]:
    """Each scale at which a bar of degree 2 begins or ends, with shortest loops there.

    They stay a basis until the next such scale, though shorter ones may appear on the way. A crowded link is
    searched only at its ε, at the ε that was asked for, and on its longest stretches; the others have None.
    """
    scales = sorted({end for bar in link.bars if bar.degree == 2 for end in bar[1:3] if end < np.inf})
    if not scales:
        return []
    lengths = np.diff([*scales, link.last_scale])
    wanted = [scale for scale in (link.epsilon, link.parameters["epsilon"]) if not checks.is_auto(scale)]
    searched = set(np.searchsorted(scales, wanted, side="right") - 1)
    searched.update(np.argsort(-lengths)[: _MOST_PAIRS // len(link.neighbors) ** 2])
    return [(scale, link.at(scale).cycles if at in searched else None) for at, scale in enumerate(scales)]
