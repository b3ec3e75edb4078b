"""What stands for the link of a point, and which kind suits an input."""

from lhgudhi.data.cloud import Cloud
from lhgudhi.data.points import PointCloud
from lhgudhi.links.shell.coordinates import is_dense

_LEAST_DENSE = 500
# Shells compare lengths, so the metric must be one.
_NO_LENGTHS = "sqeuclidean", "cosine", "correlation"


def suits_shells(cloud: Cloud) -> bool:
    """Whether it is a dense sample of low dimension, on which the Rips link is blind. Words never are."""
    if not isinstance(cloud, PointCloud) or len(cloud) < _LEAST_DENSE or cloud.metric in _NO_LENGTHS:
        return False
    if cloud.rows.words is not None and cloud.metric not in ("euclidean", "precomputed"):
        return False
    return is_dense(cloud.space)
