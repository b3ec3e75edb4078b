"""The fastest ways we know to get lhgudhi's answers from public libraries alone: angles in degrees, Z/2."""

import functools

import gudhi
import gudhi.hera
import numpy as np
from gudhi.sklearn import RipsPersistence
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

EMPTY = np.empty((0, 2))


def directions(vectors):
    vectors = np.asarray(vectors, float)
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]


def angles(left, right):
    return np.rad2deg(np.arccos((left @ right.T).clip(-1, 1)))


def cluster_labels(count, pairs):
    return connected_components(sparse.coo_array((np.ones(len(pairs)), pairs.T), (count, count)), False)[1]


def link_betti(joined, members, shift, max_degree):
    betti = [0] * (max_degree + 1)
    betti[shift - 1] = int(not len(members))
    if len(members) > 1:
        apart = 1.0 - joined[members[:, None], members]
        apart.flat[:: len(members) + 1] = 0
        link = gudhi.SimplexTree.create_from_array(apart, 0)
        link.collapse_edges(2)
        link.expansion(max_degree - shift + 1)
        link.compute_persistence(2, persistence_dim_max=link.dimension() + shift <= max_degree)
        for degree, number in zip(range(shift, max_degree + 1), link.betti_numbers()):
            betti[degree] = number - (degree == shift)
    return betti


def fixed_graph(vectors, epsilon):
    """The adjacency matrix, each point's neighbours, and the edges."""
    unit, least = directions(vectors), np.cos(np.deg2rad(epsilon))
    joined = np.zeros((len(unit), len(unit)), bool)
    for top in range(0, len(unit), 1024):
        joined[top : top + 1024, top:] = block = unit[top : top + 1024] @ unit[top:].T >= least
        joined[top:, top : top + 1024] = block.T
    np.fill_diagonal(joined, False)
    around = [np.flatnonzero(row) for row in joined]
    edges = np.array([(u, v) for u, others in enumerate(around) for v in others[others > u]], int).reshape(
        -1, 2
    )
    return joined, around, edges


def fixed_betti(graph, max_degree, step=1):
    """Betti numbers of every `step`-th point and edge, from GUDHI on each link."""
    joined, around, edges = graph
    at_points = [link_betti(joined, members, 1, max_degree) for members in around[step // 2 :: step]]
    shared = (around[u][joined[v, around[u]]] for u, v in edges[step // 2 :: step])
    at_edges = [link_betti(joined, members, 2, max_degree) for members in shared]
    return [np.array(betti, int).reshape(-1, max_degree + 1) for betti in (at_points, at_edges)]


def fixed_clusters(edges, at_points, at_edges):
    alike = [(at_points[ends] == at_edges).all(axis=1) for ends in edges.T]
    return cluster_labels(len(at_points), edges[alike[0] & alike[1]])


def fixed_epsilon(vectors, epsilon, max_degree):
    """Betti numbers of points and edges, and the clusters."""
    graph = fixed_graph(vectors, epsilon)
    betti = fixed_betti(graph, max_degree)
    return *betti, fixed_clusters(graph[2], *betti)


def _graph(values, horizon, diagonal):
    rows, columns = np.nonzero(np.triu(values <= horizon, 0 if diagonal else 1))
    return sparse.coo_matrix((values[rows, columns], (rows, columns)), values.shape)


def by_gudhi(values, horizon, top):
    """GUDHI's tree for the components, which need vertex births, and its Ripser for the rest."""
    tree = gudhi.SimplexTree.create_from_array(values, horizon)
    tree.compute_persistence(2, persistence_dim_max=tree.dimension() == 0)
    graph, higher = _graph(values, horizon, False), [EMPTY] * top
    if top and graph.nnz:
        engine = RipsPersistence(range(1, top + 1), input_type="distance coo_matrix", homology_coeff_field=2)
        (higher,) = engine.fit_transform([graph])
    return [tree.persistence_intervals_in_dimension(0), *higher]


def by_ripser(values, horizon, top):
    from ripser import ripser

    return ripser(_graph(values, horizon, True), top, distance_matrix=True)["dgms"]


def by_giotto(values, horizon, top, collapse):
    from gph import ripser_parallel

    return ripser_parallel(_graph(values, horizon, True), top, metric="precomputed", collapse_edges=collapse)[
        "dgms"
    ]


ENGINES = {
    "GUDHI": by_gudhi,
    "ripser.py": by_ripser,
    "giotto-ph": functools.partial(by_giotto, collapse=False),
    "giotto-ph with collapses": functools.partial(by_giotto, collapse=True),
}


def link_barcode(born, entries, lengths, horizon, shift, max_degree, engine=by_gudhi):
    barcode, filled = [EMPTY] * (max_degree + 1), entries.min(initial=np.inf)
    barcode[shift - 1] = np.array([[born, filled]]) if born < filled else EMPTY
    if len(entries) > 1:
        values = np.maximum(np.maximum(lengths, entries), entries[:, None])
        values.flat[:: len(entries) + 1] = entries
        pieces, *higher = engine(values, horizon, max_degree - shift)
        oldest = np.argmin(np.where(np.isinf(pieces[:, 1]), pieces[:, 0], np.inf))
        barcode[shift:] = np.delete(pieces, oldest, 0), *higher
    return barcode


def both_precisions(vectors):
    unit = directions(vectors)
    return unit, unit.astype(np.float32)


def barcodes(prepared, points, neighbours, max_degree, engine):
    """The barcodes of some points, each up to its last neighbour, among vectors in `both_precisions`."""
    (unit, single), found = prepared, []
    for block in np.array_split(points, len(points) // 512 + 1):
        for point, cosines in zip(block, single[block] @ single.T):
            cosines[point] = -1
            # Two spare neighbours let float64 settle a near tie that float32 cannot.
            near = unit[np.argpartition(cosines, -neighbours - 2)[-neighbours - 2 :]]
            entries = angles(near, unit[point])
            keep = np.argsort(entries)[neighbours - 1 :: -1]  # Ripser is fastest with the farthest first
            near, entries = near[keep], entries[keep]
            found.append(link_barcode(0, entries, angles(near, near), entries[0], 1, max_degree, engine))
    return found


def rips_by_gudhi(points, top, collapse):
    return RipsPersistence(range(top + 1), num_collapses=collapse, homology_coeff_field=2).fit_transform(
        [points]
    )[0]


def rips_by_ripser(points, top):
    from ripser import ripser

    return ripser(cdist(points, points), top, distance_matrix=True)["dgms"]


def rips_by_giotto(points, top, collapse):
    from gph import ripser_parallel

    return ripser_parallel(cdist(points, points), top, metric="precomputed", collapse_edges=collapse)["dgms"]


RIPS_ENGINES = {
    "GUDHI": functools.partial(rips_by_gudhi, collapse=0),
    "GUDHI with collapses": functools.partial(rips_by_gudhi, collapse=1),
    "ripser.py": rips_by_ripser,
    "giotto-ph": functools.partial(rips_by_giotto, collapse=False),
    "giotto-ph with collapses": functools.partial(rips_by_giotto, collapse=True),
}


def cone_barcodes(tree, centres, neighbours, max_degree, engine):
    """The Rips barcodes, in degrees, of the directions from some points to their farther neighbours."""
    points, found = tree.data, []
    for centre, gaps, near in zip(points[centres], *tree.query(points[centres], neighbours + 1)):
        outer = gaps >= 0.4 * gaps[-1]
        pieces, *higher = engine((points[near[outer]] - centre) / gaps[outer, None], max_degree - 1)
        chords = pieces[pieces[:, 1] < np.inf], *higher
        found.append(
            [EMPTY, *(np.rad2deg(2 * np.arcsin(np.minimum(bars.astype(float) / 2, 1))) for bars in chords)]
        )
    return found


def persistent_clusters(vectors, window, tolerance, max_degree):
    """The clusters from the weight of every edge, with Hera's bottleneck distance."""
    (low, high), unit = window, directions(vectors)
    table = angles(unit, unit)
    np.fill_diagonal(table, np.inf)

    def barcode(born, reach, shift):
        members = np.flatnonzero(reach <= high)
        entries = np.maximum(reach[members], born)
        return link_barcode(born, entries, table[members[:, None], members], high, shift, max_degree)

    def gap(one, other, start):
        widest = 0.0
        for pair in zip(one, other):
            pair = [bars[bars[:, 0] < bars[:, 1]] for bars in (bars.clip(start, high) for bars in pair)]
            if len(pair[0]) or len(pair[1]):
                widest = max(widest, gudhi.hera.bottleneck_distance(*pair, 0))
        return widest

    at_points, kept = [barcode(0, row, 1) for row in table], []
    for u, v in np.argwhere(np.triu(table <= high)):
        start, own = max(low, table[u, v]), barcode(table[u, v], np.maximum(table[u], table[v]), 2)
        gaps = (
            gap(at_points[u], at_points[v], low),
            gap(at_points[u], own, start),
            gap(at_points[v], own, start),
        )
        if max((start - low) / 2, *gaps) <= tolerance:
            kept.append((u, v))
    return cluster_labels(len(unit), np.array(kept, int).reshape(-1, 2))


def star_betti(tree, simplex, max_degree):
    """Local Betti numbers of one simplex of a tree, read literally, from `get_star`."""
    link, own, betti = gudhi.SimplexTree(), set(simplex), [0] * (max_degree + 1)
    for cell, _ in tree.get_star(simplex):
        if len(cell) > len(simplex):
            link.insert([vertex for vertex in cell if vertex not in own])
    betti[len(simplex) - 1] = int(link.is_empty())
    link.compute_persistence(2, persistence_dim_max=True)
    for degree, number in zip(range(len(simplex), max_degree + 1), link.betti_numbers()):
        betti[degree] = number - (degree == len(simplex))
    return betti


def annuli(points, inner, outer):
    """The degree-1 barcode of each point's shell."""
    tree, engine = KDTree(points), RipsPersistence([1], homology_coeff_field=2)
    shells = (
        points[ball][np.linalg.norm(points[ball] - centre, axis=1) > inner]
        for centre, ball in zip(points, tree.query_ball_point(points, outer))
    )
    return engine.fit_transform(list(shells))
