"""The schemas of a comparison of two embeddings."""

from lhgudhi.storage.schema import Schema, same
from lhgudhi.words.change import EmbeddingChange
from lhgudhi.words.change_scores import Moves, Scores

SCHEMAS: list[Schema] = [
    Schema("NeighbourMoves", Moves, same("starts", "members", "angles", "roles")),
    Schema("ChangeScores", Scores, same("overlap", "sides", "horizons", "moves")),
    Schema(
        "EmbeddingChange",
        EmbeddingChange,
        same("matched", "parameters") | {"rows": "_rows", "scores": "_scores"},
        build=lambda _rows, _scores, **rest: EmbeddingChange(_rows, _scores, **rest),
    ),
]
