"""Slow, plain answers to compare the package with, and the inputs that the tests share.

Nothing here imports lhgudhi. Local homology comes from the chain complex of the open star (Algorithm 1 of
Temčinas, "Local Homology of Word Embeddings", with signs for odd primes), so it uses neither links nor
GUDHI's persistence. A complex is a dict from sorted vertex tuples to filtration values.
"""

import math
from itertools import combinations, product

import gudhi
import numpy as np
from gudhi import hera
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

# Distances


def distances(points, metric="euclidean"):
    if metric != "angular":
        return squareform(pdist(points, metric))
    points = np.asarray(points, dtype=float)
    chords = squareform(pdist(points / np.linalg.norm(points, axis=1, keepdims=True)))
    return np.degrees(2 * np.arcsin(np.minimum(chords / 2, 1)))


def scale_for(D, neighbors):
    """The scale at which a point has this many neighbours on average, between two distances."""
    lengths = squareform(D, checks=False)
    place = math.ceil(neighbors * len(D) / 2) - 1
    below = np.partition(lengths, place)[place]
    return (below + lengths[lengths > below].min()) / 2


# Complexes


def closure(facets):
    return {
        face: 0.0
        for facet in facets
        for size in range(1, len(facet) + 1)
        for face in combinations(sorted(facet), size)
    }


def rips_star(D, simplex, epsilon, max_dimension):
    """The cliques that contain `simplex` at a scale, valued by their diameter."""
    simplex = tuple(int(v) for v in simplex)
    near = [u for u in range(len(D)) if u not in simplex and all(D[u, v] <= epsilon for v in simplex)]
    star = {}

    def grow(clique, value, candidates):
        star[tuple(sorted(clique))] = value
        if len(clique) > max_dimension:
            return
        for place, u in enumerate(candidates):
            later = [w for w in candidates[place + 1 :] if D[u, w] <= epsilon]
            grow((*clique, u), max([value, *(D[u, v] for v in clique)]), later)

    grow(simplex, max((D[pair] for pair in combinations(simplex, 2)), default=0.0), near)
    return star


def tree_of(cells):
    tree = gudhi.SimplexTree()
    for simplex in sorted(cells, key=len):
        tree.insert(simplex, cells[simplex])
    return tree


def cells_of(tree):
    return {tuple(simplex): value for simplex, value in tree.get_simplices()}


def rips_tree(D, epsilon, max_dimension):
    return gudhi.RipsComplex(distance_matrix=D, max_edge_length=epsilon).create_simplex_tree(max_dimension)


# The chain complex of a star


def open_star(cells, simplex, epsilon=math.inf):
    return {cell: value for cell, value in cells.items() if value <= epsilon and set(simplex) <= set(cell)}


def boundary(cell, index):
    """The signed faces of a cell that lie in the star, by their place in `index`."""
    faces = ((cell[:i] + cell[i + 1 :], (-1) ** i) for i in range(len(cell)))
    return {index[face]: sign for face, sign in faces if face in index}


def pivots(columns, prime):
    """Reduce sparse columns from left to right; the last row of each, or None where it vanishes."""
    reduced, found = {}, []
    for column in columns:
        while column and max(column) in reduced:
            last = max(column)
            factor = column[last] * pow(reduced[last][last], -1, prime)
            for row, entry in reduced[last].items():
                column[row] = (column.get(row, 0) - factor * entry) % prime
                if not column[row]:
                    del column[row]
        found.append(max(column, default=None))
        if column:
            reduced[max(column)] = column
    return found


def star_betti(star, max_degree, prime=2):
    """dim ker - dim im in each degree."""
    chains = [[cell for cell in star if len(cell) == degree + 1] for degree in range(max_degree + 2)]
    ranks = [0]
    for faces, cofaces in zip(chains, chains[1:]):
        index = {face: place for place, face in enumerate(faces)}
        ranks.append(sum(p is not None for p in pivots([boundary(c, index) for c in cofaces], prime)))
    return [len(chains[degree]) - ranks[degree] - ranks[degree + 1] for degree in range(max_degree + 1)]


def star_barcode(star, max_degree, prime=2):
    """The persistence of the filtered star, by the textbook matrix reduction."""
    order = sorted(star, key=lambda cell: (star[cell], len(cell), cell))
    index = {cell: place for place, cell in enumerate(order)}
    lows = pivots([boundary(cell, index) for cell in order], prime)
    deaths = {low: star[cell] for cell, low in zip(order, lows) if low is not None}
    bars = [[] for _ in range(max_degree + 1)]
    for place, (cell, low) in enumerate(zip(order, lows)):
        death = deaths.get(place, math.inf)
        if low is None and len(cell) <= max_degree + 1 and death > star[cell]:
            bars[len(cell) - 1].append((star[cell], death))
    return [np.array(diagram, dtype=float).reshape(-1, 2) for diagram in bars]


def rips_betti(D, simplex, epsilon, max_degree, prime=2):
    return star_betti(rips_star(D, simplex, epsilon, max_degree + 1), max_degree, prime)


def rips_barcode(D, simplex, horizon, max_degree, prime=2):
    return star_barcode(rips_star(D, simplex, horizon, max_degree + 1), max_degree, prime)


# Barcodes


def clip(barcode, low, high):
    diagrams = [np.clip(diagram, low, high) for diagram in barcode]
    return [diagram[diagram[:, 0] < diagram[:, 1]] for diagram in diagrams]


def barcode_gap(a, b, low, high):
    """The largest exact bottleneck distance over the degrees, on a window."""
    pairs = zip(clip(a, low, high), clip(b, low, high), strict=True)
    return max((hera.bottleneck_distance(x, y, 0) for x, y in pairs if len(x) or len(y)), default=0.0)


def betti_at(barcode, epsilon):
    return [int(np.sum((diagram[:, 0] <= epsilon) & (epsilon < diagram[:, 1]))) for diagram in barcode]


def trimmed(betti):
    return np.trim_zeros(np.asarray(betti), "b").tolist()


def assert_same_barcode(found, expected, atol=1e-8):
    """Equal in each degree up to the order of the bars and bars no longer than `atol`."""
    assert len(found) == len(expected)
    for degree, pair in enumerate(zip(found, expected)):
        ours, theirs = (np.array(sorted(bar for bar in x.tolist() if bar[1] - bar[0] > atol)) for x in pair)
        assert ours.shape == theirs.shape, f"degree {degree}: {ours} against {theirs}"
        assert np.allclose(ours, theirs, rtol=0, atol=atol), f"degree {degree}: {ours} against {theirs}"


def assert_same_barcodes(found, expected, atol=1e-8):
    assert len(found) == len(expected)
    for point in range(len(expected)):
        assert_same_barcode(found[point], expected[point], atol)


# Clusters


def by_first_row(labels):
    numbers = {}
    return [numbers.setdefault(label, len(numbers)) for label in np.asarray(labels).tolist()]


def component_labels(n, edges):
    edges = np.asarray(edges, dtype=int).reshape(-1, 2)
    graph = coo_matrix((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(n, n))
    return by_first_row(connected_components(graph, directed=False)[1])


def edges_within(D, epsilon):
    return [[u, v] for u, v in combinations(range(len(D)), 2) if D[u, v] <= epsilon]


def fixed_clustering(n, edges, betti_of):
    """Vertex Betti numbers, edge Betti numbers and labels, given a function of a simplex."""
    at_vertex = [betti_of([v]) for v in range(n)]
    at_edge = [betti_of(edge) for edge in edges]
    kept = [(u, v) for (u, v), betti in zip(edges, at_edge) if at_vertex[u] == betti == at_vertex[v]]
    return at_vertex, at_edge, component_labels(n, kept)


def edge_weights(D, window, barcode_of):
    """The edges of persistent clustering and their weights, given a function of a simplex."""
    low, high = window
    at = [barcode_of([v]) for v in range(len(D))]
    edges, weights = edges_within(D, high), []
    for u, v in edges:
        start, own = max(low, D[u, v]), barcode_of([u, v])
        to_ends = [barcode_gap(at[end], own, start, high) for end in (u, v)]
        weights.append(max(barcode_gap(at[u], at[v], low, high), *to_ends, (start - low) / 2))
    return edges, weights


def merge_heights(tree):
    """The square matrix of the heights at which two points meet in a linkage."""
    return squareform(cophenet(tree))


def single_linkage(n, edges, weights, window):
    """SciPy's tree of the weights, where a pair that is not an edge weighs half the window."""
    u, v = np.asarray(edges, dtype=int).reshape(-1, 2).T
    condensed = np.full(n * (n - 1) // 2, (window[1] - window[0]) / 2)
    condensed[n * u - u * (u + 1) // 2 + v - u - 1] = weights
    return linkage(condensed, "single")


# Inputs

PROJECTIVE_PLANE = [
    (0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5), (0, 1, 5),
    (1, 2, 4), (2, 3, 5), (1, 3, 4), (2, 4, 5), (1, 3, 5),
]  # fmt: skip


def cloud(seed, n=40, dimension=6):
    return np.random.default_rng(seed).normal(size=(n, dimension))


def lattice(seed, side=3, dimension=3, n=22):
    """Distinct points of an integer grid, in random order: few distinct distances, many ties."""
    grid = np.array(list(product(range(side), repeat=dimension)), dtype=float)
    return np.random.default_rng(seed).permutation(grid)[:n]


def cross_polytope(dimension):
    """At a scale between √2 and 2, a sphere of dimension - 1 whose links no collapse can shrink."""
    return np.vstack([np.eye(dimension), -np.eye(dimension)])


def random_complex(seed, n=8):
    """A complex that is not flag, with vertices at 0 and tied integer values on the other simplices."""
    rng = np.random.default_rng(seed)
    sizes = rng.choice([2, 3, 4, 5], size=3 * n, p=[0.1, 0.45, 0.4, 0.05])
    facets = [rng.choice(n, size, replace=False).tolist() for size in sizes]
    cells = closure(facets + [[v] for v in range(n)])
    for cell in sorted(cells, key=len):
        if len(cell) > 1:
            cells[cell] = max(cells[face] for face in combinations(cell, len(cell) - 1)) + rng.integers(3)
    return cells


def names(n):
    return [f"word{row}" for row in range(n)]
