"""A spaCy pipeline component that tags tokens with senses: `nlp.add_pipe("lhgudhi_senses")`.

spaCy imports this module for every pipeline, so importing it must load and register nothing but the factory.
"""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

import lhgudhi as lh

if TYPE_CHECKING:
    from lhgudhi._runtime.types import FilePath
    from lhgudhi.plugins.labellers import ContextualLabeller, Models, StaticLabeller


def _add_extensions() -> None:
    for name in "sense", "sense_name":
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)


@Language.factory("lhgudhi_senses", assigns=["token._.sense", "token._.sense_name"])
class SenseTagger:
    """Sets `token._.sense`: a sense's index, -1 without known context, or None for other tokens.

    Parameters
    ----------
    words : list of str, optional
        Tag these words and their inflections. By default every known word that is no stop word.
    n_senses, n_words
        For the `WordSenses` that is fitted on the pipeline's own vectors when first needed. Set `senses` to
        use another, such as one with merged and named senses, or to a `ContextualSenses`, a list of them, or a
        mapping from words to them.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        words: list[str] | None = None,
        n_senses: int = 4,
        n_words: int = 50_000,
    ) -> None:
        _add_extensions()
        self.vocab, self.name, self.n_senses, self.n_words = nlp.vocab, name, n_senses, n_words
        self.words, self.language = words, nlp.lang or "xx"
        self._labeller: StaticLabeller | ContextualLabeller | None = None

    def _ready(self) -> "StaticLabeller | ContextualLabeller":
        if self._labeller is None:
            from lhgudhi.words.senses.language import is_known

            words = lh.load_embedding(self.vocab, limit=self.n_words)
            language = self.language if is_known(self.language) else "auto"
            self.senses = lh.WordSenses(self.n_senses, n_words=self.n_words, language=language).fit(words)
        assert self._labeller is not None
        return self._labeller

    # Not called `model`: spaCy probes for that name while it builds a pipeline, before there are vectors.
    @property
    def senses(self) -> "Models":
        return self._ready().models

    @senses.setter
    def senses(self, fitted: "Models") -> None:
        from lhgudhi.plugins.labellers import ContextualLabeller, StaticLabeller

        kind: Any = StaticLabeller if isinstance(fitted, lh.WordSenses) else ContextualLabeller
        self._labeller = kind(fitted, self.words, self.name)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Tag documents, with one call of the model for each word in a batch."""
        _add_extensions()  # an unpickled tagger has not been through __init__
        for batch in minibatch(docs, batch_size):
            for uses, senses, names in self._ready().labels(batch):
                for use, sense in zip(uses, senses, strict=True):
                    for token in use:
                        token._.sense, token._.sense_name = sense, None if sense < 0 else names[sense]
            yield from batch

    def to_disk(self, path: "FilePath", exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        lh.save(self.senses, Path(path) / "senses.lhg")

    def from_disk(self, path: "FilePath", exclude: Iterable[str] = ()) -> "SenseTagger":
        self.senses = lh.load(Path(path) / "senses.lhg")
        return self

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            return (Path(folder) / "senses.lhg").read_bytes()

    def from_bytes(self, content: bytes, exclude: Iterable[str] = ()) -> "SenseTagger":
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "senses.lhg").write_bytes(content)
            return self.from_disk(folder)
