"""ElPiGraph's branches of some clouds. It runs under a Python of its own, and so does not import lhgudhi.

python elastic.py OUT.npz CLOUD.npz ...
"""

import sys
import time

import elpigraph
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

NODES = 50


def branches(points, nodes, edges):
    """Each point takes the branch of its nearest edge. Edges share a branch where they meet in a node of degree 2."""
    meets = sparse.csr_array((np.ones(edges.size), (np.arange(edges.size) // 2, edges.ravel())))
    meets = meets[:, np.flatnonzero(meets.sum(axis=0) == 2)]
    gaps = []
    for start, end in nodes[edges]:
        along = ((points - start) @ (end - start) / max((end - start) @ (end - start), 1e-300)).clip(0, 1)
        gaps.append(np.linalg.norm(points - start - along[:, None] * (end - start), axis=1))
    return connected_components(meets @ meets.T)[1][np.argmin(gaps, axis=0)]


def main(out, *files):
    found = {}
    elpigraph.computeElasticPrincipalTree(np.random.default_rng(0).random((200, 3)), 6)  # compiles
    for at, cloud in enumerate(map(np.load, files)):
        points = cloud["points"].astype(float)
        # It must be told the topology: a cloud without tips gets a circle, and any other a tree.
        fit = (
            elpigraph.computeElasticPrincipalTree
            if np.any(cloud["tips"])
            else elpigraph.computeElasticPrincipalCircle
        )
        start = time.process_time()
        (graph,) = fit(points, NODES)
        found[f"seconds{at}"] = time.process_time() - start
        found[f"labels{at}"] = branches(points, graph["NodePositions"], graph["Edges"][0])
    np.savez(out, **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
