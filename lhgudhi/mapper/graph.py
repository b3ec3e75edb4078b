"""A Mapper graph of a vocabulary, with word frequency as the lens."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClusterMixin

from lhgudhi._runtime import checks, cluster
from lhgudhi._runtime.arrays import Array, components, starts_of
from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.matrices import as_matrix
from lhgudhi._runtime.types import FilePath, Seed
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.objects import as_embedding
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Vectors
from lhgudhi.estimators.persistent import PersistentLocalHomology
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.mapper import nerve
from lhgudhi.mapper.layout import centroid_layout, graph_layout
from lhgudhi.results.base import Result
from lhgudhi.results.clusters import bar_lengths
from lhgudhi.topology.held_tree import HeldTree

if TYPE_CHECKING:
    import gudhi
    import networkx as nx

_NEIGHBOURS = 40


@dataclass(repr=False, eq=False)
class Mapper(Result, BaseEstimator):
    """A map of a vocabulary: clusters within overlapping bands of frequency, joined where they share words.

    Every word is in exactly two nodes. Memory grows with the square of a band, 8 bytes a pair, for each thread.

    Parameters
    ----------
    lens : "frequency", array or callable, default="frequency"
        "frequency" is the embedding's counts, or else the order of its words. Otherwise a number for each
        word, or a function from the `Embedding` to those numbers.
    cover : "equal" or "power_law", default="equal"
        Blocks with equal numbers of words, or between thresholds from a power law fitted to real counts.
    n_blocks : int or "auto", default="auto"
        Bands are adjacent pairs of blocks. "auto" is 20, changed to keep blocks of 500 to 4,000 words,
        but at least 4.
    clusterer : str or estimator, default="ward"
        The linkage "ward", "average", "complete" or "single", or any scikit-learn clusterer. It gets unit
        vectors; a word that it calls noise becomes a node alone.
    node_size : int, default=25
        The mean number of words in a node, for a linkage.
    max_band : int, default=16,000
        A larger band is refused.
    random_state : int, default=0
        For the layouts.
    n_jobs : int, optional
        Threads, as for `Estimator`.
    verbose : bool, default=False

    Attributes
    ----------
    nodes_ : list of int arrays
        The rows in each node.
    edges_ : int array of shape (m, 2)
    weights_ : int array of shape (m,)
        The number of words that each edge's nodes share.
    components_ : int array
        The component of each node, largest first.
    centroids_ : array
        The unit vector in the mean direction of each node.
    positions_ : array of shape (nodes, 2)
        t-SNE of the centroids.
    bands_ : list of int arrays
    embedding_ : Embedding
        The words that were mapped.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> model = lh.WordMapper(node_size=20).fit(lh.load_embedding("sample:bank"))
    >>> "loan" in model.node_words(model.nodes_of("bank")[0])
    True
    """

    lens: str | ArrayLike | Callable[[Embedding], ArrayLike] = "frequency"
    cover: str = "equal"
    n_blocks: int | str = "auto"
    clusterer: str | ClusterMixin = "ward"
    node_size: int = 25
    max_band: int = checks.MAX_BAND
    random_state: Seed = 0
    n_jobs: int | None = None
    verbose: bool = False

    def fit(self, X: Vectors, y: object = None) -> Self:
        """Build the graph of an embedding, or of an array whose rows are in order of frequency, and lay it out."""
        work, seed = Work(n_jobs=self.n_jobs, verbose=bool(self.verbose)), checks.seed(self.random_state)
        if not hasattr(self.clusterer, "fit_predict"):
            checks.choice("clusterer, unless it has fit_predict,", self.clusterer, nerve.LINKAGES)
        node_size = checks.integer("node_size", self.node_size, 1)
        words = as_embedding(X)
        space, bands = VectorSpace(words.vectors, "angular"), self._bands(words)
        with cluster.one_shipment():
            shared = space, self.clusterer, node_size
            labels = list(work.map("Clustering bands", nerve.cluster_band, shared, bands, len(bands)))
        firsts = starts_of(np.array([band.max() + 1 for band in labels]))
        rows = np.concatenate(bands)
        nodes = np.concatenate([band + first for band, first in zip(labels, firsts)])
        self._pairs = nodes[np.argsort(rows, kind="stable")].reshape(-1, 2)
        self.embedding_ = words
        self._rows = Rows(np.arange(len(words)), words.vocabulary, metadata=words.metadata)
        self.bands_, self.words_, self.n_features_in_ = bands, words.words, words.vectors.shape[1]
        self.nodes_ = np.split(rows[np.argsort(nodes, kind="stable")], np.cumsum(np.bincount(nodes))[:-1])
        self.edges_, self.weights_ = np.unique(self._pairs, axis=0, return_counts=True)
        pieces = components(len(self.nodes_), *self.edges_.T)
        self.components_ = np.argsort(np.argsort(-np.bincount(pieces), kind="stable"))[pieces]
        sums = csr_matrix((space.scales[rows].astype(words.vectors.dtype), (nodes, rows))) @ words.vectors
        self.centroids_ = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30)
        with work.status("Laying out the map"):
            self.positions_ = centroid_layout(self.centroids_, seed, work.workers)
        self._seed = seed
        self._extras: dict[str, Any] = {}
        return self

    def _bands(self, words: Embedding) -> list[Array]:
        auto = checks.is_auto(self.n_blocks)
        count = nerve.block_count(len(words)) if auto else checks.integer("n_blocks", self.n_blocks, 1)
        if isinstance(self.lens, str):
            checks.choice("lens, unless it is an array or a function,", self.lens, ("frequency",))
            lens = words.ranks
        else:
            values = self.lens(words) if callable(self.lens) else self.lens
            lens = as_matrix(np.reshape(values, (-1, 1)), "the lens")[:, 0]
            if len(lens) != len(words):
                raise ValueError(f"the lens has {len(lens):,} values for {len(words):,} words")
        if checks.choice("cover", self.cover, ("equal", "power_law")) == "equal":
            bands = nerve.bands_of(np.array_split(np.argsort(lens, kind="stable"), min(count, len(lens))))
        elif words.counts is None or not isinstance(self.lens, str):
            raise ValueError(
                "cover='power_law' needs the frequency lens and real counts; give counts to load_embedding"
            )
        else:
            bands = nerve.bands_of(nerve.power_law_blocks(words.counts, min(count, len(words))))
        if (largest := max(map(len, bands))) > checks.integer("max_band", self.max_band, 1):
            raise checks.BudgetError(
                f"a band of {largest:,} words exceeds max_band={self.max_band:,}: use more equal blocks, or raise max_band"
            )
        return bands

    def node_positions(self, layout: str = "tsne") -> Array:
        """The nodes in the plane: by "tsne" of their centroids, or by the pull of the edges of the "graph"."""
        self._check_ready()
        if checks.choice("layout", layout, ("tsne", "graph")) == "tsne":
            return self.positions_
        if "graph" not in self._extras:
            with Work(verbose=self.verbose).status("Laying out the graph"):
                self._extras["graph"] = graph_layout(self.positions_, self.edges_, self.weights_)
        return self._extras["graph"]

    def node_values(self, color_by: str = "frequency") -> Array:
        """By node: its words' mean rank of "frequency", its "component", or their mean length of bars ("homology")."""
        self._check_ready()
        if checks.choice("color_by", color_by, ("frequency", "component", "homology")) == "component":
            return self.components_
        if color_by == "frequency":
            words = self.embedding_
            # Words of unknown frequency all tie.
            values = words.ranks + 1 if words.is_ranked else np.full(len(words), (len(words) + 1) / 2)
        else:
            values = bar_lengths(word_barcodes(self).to_frame())
        return np.array([values[rows].mean() for rows in self.nodes_])

    def nodes_of(self, word: str | int) -> list[int]:
        """The two nodes that hold a word."""
        return self[word]["nodes"]

    def node_rows(self, node: int) -> Array:
        """The rows of a node, nearest its centroid first."""
        self._check_ready()
        rows = self.nodes_[checks.integer("node", node, 0, len(self.nodes_) - 1)]
        vectors = self.embedding_.vectors[rows]
        cosines = vectors @ self.centroids_[node] / np.linalg.norm(vectors, axis=1)
        return rows[np.argsort(-cosines, kind="stable")]

    def node_words(self, node: int) -> list[str | int]:
        """The words of a node, nearest its centroid first."""
        return [self._rows.name(row) for row in self.node_rows(node)]

    def nearest_nodes(self, vector: ArrayLike, n_nodes: int = 5) -> Array:
        """The nodes whose centroids make the smallest angles with a new vector, nearest first."""
        self._check_ready()
        query = as_matrix(np.reshape(vector, (1, -1)), "the vector")[0]
        if len(query) != self.n_features_in_ or not query.any():
            raise ValueError(f"the vector must have {self.n_features_in_} numbers, not all zero")
        return np.argsort(-(self.centroids_ @ query), kind="stable")[: checks.integer("n_nodes", n_nodes, 1)]

    def path(self, start: str | int, end: str | int) -> list[int]:
        """The nodes on the way from one word to another with the gentlest steps; none if they are not connected."""
        from scipy.sparse.csgraph import dijkstra

        sources, targets = self.nodes_of(start), self.nodes_of(end)
        steps = nerve.edge_costs(self.centroids_, self.edges_)
        graph = csr_matrix((steps, self.edges_.T), (len(self.nodes_),) * 2)
        costs, previous, _ = dijkstra(graph, False, targets, return_predecessors=True, min_only=True)
        nodes = [min(sources, key=costs.__getitem__)]
        while previous[nodes[-1]] >= 0:
            nodes.append(int(previous[nodes[-1]]))
        return nodes if costs[nodes[0]] < np.inf else []

    def path_words(self, start: str | int, end: str | int) -> list[str | int]:
        """The two words and, between them, the first word that each step of `path` shares."""
        nodes = self.path(start, end)
        shared = [np.intersect1d(self.nodes_[a], self.nodes_[b])[0] for a, b in zip(nodes, nodes[1:])]
        rows = [self._rows.index(start), *shared, self._rows.index(end)] if nodes else []
        return [self._rows.name(row) for row in dict.fromkeys(rows)]

    def nerve(self) -> "gudhi.SimplexTree":
        """The nerve of the nodes. No word is in three, so it is their graph."""
        self._check_ready()
        return HeldTree().insert_batch(self.edges_.T, np.zeros(len(self.edges_)))

    def nodes_frame(self) -> pd.DataFrame:
        """A row for each node."""
        self._check_ready()
        words = [self.node_words(node) for node in range(len(self.nodes_))]
        columns = {
            "label": [some[0] for some in words],
            "size": list(map(len, words)),
            "component": self.components_,
        }
        places = {"x": self.positions_[:, 0], "y": self.positions_[:, 1]}
        return pd.DataFrame(columns | places | {"words": words}).rename_axis("node")

    def to_networkx(self) -> "nx.Graph":
        """The graph, with the columns of `nodes_frame` on its nodes and `weight` on its edges."""
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.nodes_frame().to_dict("index").items())
        graph.add_weighted_edges_from(np.column_stack([self.edges_, self.weights_]).tolist())
        return graph

    def to_graphml(self, path: FilePath) -> None:
        """Write the graph for Gephi and its kind. A node's `words` are a JSON list."""
        import networkx as nx

        graph = self.to_networkx()
        for _, node in graph.nodes(data=True):
            # XML cannot hold control characters; JSON spells them out.
            label = str(node["label"])
            node.update(
                label=label if label.isprintable() else json.dumps(label), words=json.dumps(node["words"])
            )
        with replacing(path) as file:
            nx.write_graphml(graph, file)

    def _columns(self) -> dict[str, Array]:
        return {
            "first_node": self._pairs[:, 0],
            "second_node": self._pairs[:, 1],
            "component": self.components_[self._pairs[:, 0]],
        }

    def _record(self, row: int) -> dict[str, Any]:
        return {"nodes": self._pairs[row].tolist(), "component": int(self.components_[self._pairs[row, 0]])}

    def headline(self) -> str:
        nodes = f"{len(self.nodes_):,} nodes (largest {max(map(len, self.nodes_)):,})"
        pieces = (
            "connected" if not self.components_.any() else f"in {self.components_.max() + 1:,} components"
        )
        return f"{len(self._rows):,} words; {nodes} and {len(self.edges_):,} edges, {pieces}"


def word_barcodes(model: Mapper) -> PersistentLocalHomology:
    """The barcodes that shade a map, each up to a word's 40th neighbour. They are computed once, and not saved."""
    if "barcodes" not in model._extras:
        options: dict[str, Any] = {"metric": "angular", "n_jobs": model.n_jobs, "verbose": model.verbose}
        barcodes = PersistentLocalHomology(n_neighbors=_NEIGHBOURS, max_degree=2, link="rips", **options)
        model._extras["barcodes"] = barcodes.fit(model.embedding_)
    return model._extras["barcodes"]
