"""A spaCy pipeline component that tags tokens with senses: `nlp.add_pipe("lhgudhi_senses")`.

spaCy imports this module for every pipeline, so importing it must load and register nothing but the factory.
"""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Token

import lhgudhi as lh

if TYPE_CHECKING:
    from lhgudhi._runtime.types import FilePath

_REACH = 30  # tokens on each side, where the pipeline marks no sentences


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
        use another, such as one with merged and named senses.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        words: list[str] | None = None,
        n_senses: int = 4,
        n_words: int = 50_000,
    ) -> None:
        from lhgudhi.words.senses.language import forms

        _add_extensions()
        self.vocab, self.name, self.n_senses, self.n_words = nlp.vocab, name, n_senses, n_words
        self.targets: dict[str, str] | None = None
        if words is not None:
            inflected = {form: word for word in words for form in forms(word)}
            self.targets = inflected | {word.lower(): word for word in words}
        self._model: lh.WordSenses | None = None

    # Not called `model`: spaCy probes for that name while it builds a pipeline, before there are vectors.
    @property
    def senses(self) -> "lh.WordSenses":
        if self._model is None:
            words = lh.load_embedding(self.vocab, limit=self.n_words)
            self._model = self._checked(lh.WordSenses(self.n_senses, n_words=self.n_words).fit(words))
        return self._model

    @senses.setter
    def senses(self, fitted: "lh.WordSenses") -> None:
        self._model = self._checked(fitted)

    def _checked(self, fitted: object) -> "lh.WordSenses":
        """An unknown word is refused now, not when some document first holds it."""
        from sklearn.utils.validation import check_is_fitted

        if not isinstance(fitted, lh.WordSenses):
            raise TypeError(f"the model must be a fitted WordSenses, not {type(fitted).__name__}")
        check_is_fitted(fitted)
        for word in sorted(set((self.targets or {}).values())):
            # Not the model's own KeyError, which spaCy would report as a missing `initialize()`.
            if word not in fitted:
                raise ValueError(f"{self.name} cannot tag {word!r}: it is not among the model's words")
        return fitted

    def _target(self, token: Token) -> str | None:
        if self.targets is not None:
            return self.targets.get(token.lower_)
        return token.text if token.is_alpha and not token.is_stop and token.text in self.senses else None

    def __call__(self, doc: Doc) -> Doc:
        _add_extensions()  # an unpickled tagger has not been through __init__
        marked = doc.has_annotation("SENT_START")
        for token in doc:
            if (word := self._target(token)) is not None:
                span = token.sent if marked else doc[max(token.i - _REACH, 0) : token.i + _REACH + 1]
                token._.sense = sense = int(self.senses.disambiguate(word, span)[0])
                token._.sense_name = None if sense < 0 else self.senses.senses(word)[sense].name
        return doc

    def to_disk(self, path: "FilePath", exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.senses.save(Path(path) / "senses.lhg")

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
