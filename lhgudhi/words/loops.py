"""The loops of a link at every scale."""

from lhgudhi._runtime.types import Name
from lhgudhi.words.explanation import Explanation


def loops_by_scale(link: Explanation) -> list[tuple[float, list[list[Name]]]]:
    """Each scale at which a bar of degree 2 begins or ends, with shortest loops there.

    They stay a basis until the next such scale, though shorter ones may appear on the way.
    """
    ends = {end for bar in link.bars if bar.degree == 2 for end in bar[1:3] if end < float("inf")}
    return [(scale, link.at(min(scale, link.horizon)).cycles) for scale in sorted(ends)]
