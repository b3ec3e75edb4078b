"""The senses of several words in a corpus of any size."""

import itertools
import os
import random
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work, progress
from lhgudhi._runtime.types import FilePath, Point
from lhgudhi.readers.samples import SENTENCES, text_file
from lhgudhi.readers.word_lists import is_path
from lhgudhi.results.base import Findings
from lhgudhi.words.senses.contextual import FEWEST_USES, ContextualSenses, counted, options_of, too_few
from lhgudhi.words.senses.documents import Passage, passages_of, passages_of_records
from lhgudhi.words.senses.encoder import load_encoder
from lhgudhi.words.senses.language import known_language
from lhgudhi.words.senses.shifts import group_codes
from lhgudhi.words.senses.spelling import BROKEN
from lhgudhi.words.senses.uses import Finder, Sentences, Uses, as_texts, is_list

_MEGABYTE = 2**20
_FILE_NAME = re.compile(r"\S+\.[a-z]\w{1,3}")
_COMPRESSED = re.compile(r"\.(gz|bz2|xz)$", re.I)
_SPACE = re.compile(r"\s+")


@dataclass(repr=False, eq=False)
class TextSenses(Findings):
    """What `senses_in_text` found. `result[word]` is that word's `ContextualSenses`.

    Attributes
    ----------
    models : dict of str to ContextualSenses
        For each word with enough uses.
    counts : dict of str to int
        Every word's uses in the whole text, before sampling.
    lines : dict of str to int array
        The line of each sampled use, or the number of its sentence in a list. Both count from 1.
    parameters : dict
    shifts : Series
        With groups: each word's `shift_`, largest first. NaN for a word that only one group uses.
    shift_table : DataFrame
        The same, with the ends of each interval and the p-value.
    too_rare : dict of str to int
        The counts of the words that have no model.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> bank = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
    >>> result = lh.TextSenses({"bank": bank}, {"bank": 7, "mole": 1}, {"bank": range(1, 8)}, {})
    >>> result["bank"].n_senses_, result.too_rare
    (2, {'mole': 1})
    """

    models: dict[str, ContextualSenses]
    counts: dict[str, int]
    lines: dict[str, Array]
    parameters: dict[str, Any]

    def __getitem__(self, word: Point) -> ContextualSenses:  # type: ignore[override]
        if word in self.too_rare:
            raise KeyError(too_few({str(word): self.counts[str(word)]}))
        if word not in self.models:
            raise KeyError(f"{word!r} is not among the words: {', '.join(self.models)}")
        return self.models[str(word)]

    def __contains__(self, word: object) -> bool:
        return word in self.models

    @property
    def too_rare(self) -> dict[str, int]:
        return {word: count for word, count in self.counts.items() if word not in self.models}

    @property
    def shifts(self) -> pd.Series:
        return self.shift_table["shift"]

    @property
    def shift_table(self) -> pd.DataFrame:
        rows = {word: (m.shift_, *m.shift_interval_, m.shift_p_value_) for word, m in self.models.items()}
        table = pd.DataFrame(rows, ["shift", "low", "high", "p"]).T.rename_axis("word")
        return table.sort_values("shift", ascending=False, kind="stable")

    def to_frame(self) -> pd.DataFrame:
        """A row for each sampled use, indexed by word: label, sense, group (if there are groups), line and text."""
        frames = []
        for word, model in self.models.items():
            uses = model.to_frame()
            frames.append(uses[uses["label"] >= 0].assign(word=word, line=self.lines[word]))
        return pd.concat(frames).set_index("word").filter(["label", "sense", "group", "line", "text"])

    def tables(self) -> dict[str, pd.DataFrame]:
        tables: dict[str, pd.DataFrame] = {}
        for word, model in self.models.items():
            read, count = len(model.use_labels_), self.counts[word]
            uses = f"{count:,} uses" if read == count else f"a sample of {read:,} of its {count:,} uses"
            titles = (
                f"{word!r}: {counted(model)} in {uses}, at the scale {model.scale_:.3g}",
                f"{word!r} by group",
            )
            tables |= {title: frame.round(2) for title, frame in zip(titles, model.tables().values())}
        title = "Shift between the groups, with its 95% interval; a large p means that chance gives as much"
        return tables | ({title: self.shift_table.round(3)} if hasattr(self, "shifts") else {})

    def headline(self) -> str:
        found = [f"{word!r} has {counted(model)}" for word, model in self.models.items()]
        return "; ".join(found + [f"{word!r} has too few uses ({n})" for word, n in self.too_rare.items()])


def senses_in_text(
    source: FilePath | Iterable[FilePath] | Mapping[str, FilePath] | Sentences,
    words: str | Iterable[str],
    *,
    groups: Iterable[object] | None = None,
    max_uses: int = 1000,
    random_state: int | None = 0,
    encoding: str = "utf-8",
    **options: Any,
) -> TextSenses:
    """Find the senses of words in a corpus, which is read once and never held in memory.

    Parameters
    ----------
    source : path, list of paths, mapping of names to paths, or list of sentences
        Plain text, subtitles, or JSON Lines or CSV with a field "text"; it may be compressed. Each of several
        files is a group, named by its key or its stem.
        "sample:sentences" is a bundled text with "mouse", "bank" and "cell".
    words : str or list of str
        Each is found with its inflections. One with too few uses gets a warning and no model.
    groups : list, optional
        The group of each sentence, or of each file in a list.
    max_uses : int, default=1000
        So many uses of each word are drawn at random from each group.
    random_state : int, default=0
    encoding : str, default="utf-8"
    **options
        Of `ContextualSenses`: `model`, `scale`, `language`, `device`, `dtype`, `n_jobs` and `verbose`.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.senses_in_text(["1900.txt", "2000.txt"], ["cell", "mouse"]).shifts  # doctest: +SKIP
    >>> lh.senses_in_text(["The bank shut.", "Both banks flooded."], "bank")
    Traceback (most recent call last):
    ValueError: senses need at least 6 uses, and dozens to be reliable, but there are 2 of 'bank'
    """
    template = ContextualSenses(**options)
    checks.auto_or_number("scale", template.scale)
    work = Work(n_jobs=template.n_jobs, verbose=bool(template.verbose))
    most, seed = checks.integer("max_uses", max_uses, FEWEST_USES), checks.seed(random_state)
    asked = _listed_words(words)
    finder = Finder(asked, known_language(template.language))
    items, groups = _parts(source, groups)
    codes = [0] * len(items) if groups is None else group_codes(groups, len(items))[0].tolist()
    if files := _files(items):
        is_long = sum(path.stat().st_size for path in files) > _MEGABYTE
        passages = _read(files, codes, encoding, work)
    else:
        texts = as_texts(items)
        is_long = sum(map(len, texts)) > _MEGABYTE
        passages = ((codes[part.line - 1], part) for part in passages_of_records(enumerate(texts, 1)))
    if is_long:
        # A model that cannot be had should not cost a long read.
        load_encoder(template.model, template.device, template.dtype)
    sample = sample_uses(passages, asked, finder, most, seed)
    enough = {word: uses for word, uses in sample.uses.items() if len(uses.rows) >= FEWEST_USES}
    rare = {word: count for word, count in sample.counts.items() if word not in enough}
    if not enough:
        raise ValueError(too_few(rare))
    if rare:
        warnings.warn(too_few(rare), stacklevel=2)
    group_of = dict(zip(codes, groups or []))
    names = None if groups is None else [group_of[code] for code in sample.groups]
    models = {}
    for word, (texts, rows, spans) in enough.items():
        places = np.split(spans, np.searchsorted(rows, np.arange(1, len(texts))))
        models[word] = clone(template).fit(
            texts, word=word, spans=[own.tolist() for own in places], groups=names
        )
    parameters = options_of(template) | {"max_uses": most, "random_state": seed}
    return TextSenses(models, sample.counts, {word: sample.lines[word] for word in models}, parameters)


def _listed_words(words: object) -> list[str]:
    listed = list(words) if is_list(words) else [words]
    if not listed or not all(isinstance(word, str) for word in listed):
        raise TypeError(f"words must be a word or a list of words, not {words!r:.80}")
    return list(dict.fromkeys(str(word).strip() for word in listed))


def _parts(source: object, groups: Iterable[object] | None) -> tuple[list[Any], list[object] | None]:
    """The files, as paths, or else the sentences; and the group of each."""
    if groups is not None and (not is_list(groups) or isinstance(source, Mapping) or is_path(source)):
        raise TypeError("groups must be a list with an entry for each sentence or each file of a list")
    if isinstance(source, Mapping):
        if not all(map(is_path, source.values())):
            raise TypeError(
                "a mapping must give a file for each name; give sentences as a list, with groups="
            )
        return list(map(Path, source.values())), list(source)
    if is_path(source):
        return [Path(source)], None
    if not is_list(source):
        raise TypeError(
            f"source must be a file, or a list of files or sentences, not {type(source).__name__}"
        )
    items: list[Any] = list(source)
    named = None if groups is None else list(groups)
    if not all(map(_names_file, items)):
        return as_texts(items), named
    if named is None and len(items) > 1:
        named = [Path(_COMPRESSED.sub("", os.fspath(item))).stem for item in items]
        if len(set(named)) < len(named):
            raise ValueError(f"each file is a group and needs a name of its own, but the names are {named}")
    return list(map(Path, items)), named


def _names_file(item: object) -> bool:
    if isinstance(item, str):
        is_name = item == SENTENCES or bool(_FILE_NAME.fullmatch(item))
        return is_name or os.path.exists(os.path.expanduser(item))
    return is_path(item)


def _files(items: list[Any]) -> list[Path]:
    files = [text_file(item) for item in items if isinstance(item, Path)]
    for path in files:
        if not os.path.exists(path):
            raise FileNotFoundError(f"there is no file {str(path)!r:.200}")
        if path.is_dir():
            raise IsADirectoryError(f"{path} is a folder; give the text files in it")
    return files


def _read(files: list[Path], codes: list[int], encoding: str, work: Work) -> Iterator[tuple[int, Passage]]:
    for path, code in zip(files, codes):
        passages, measured = itertools.tee(passages_of(path, encoding))
        sizes = itertools.accumulate(len(passage.text.encode(errors="replace")) for passage in measured)
        megabytes = itertools.groupby(zip(sizes, passages), lambda pair: pair[0] // _MEGABYTE)
        # The length of a packed text is unknown, and a count of 0 gives a bar that pulses.
        is_packed = _COMPRESSED.search(path.name) or path.suffix.lower() == ".zip"
        count = 0 if is_packed else path.stat().st_size // _MEGABYTE + 1
        for _, part in progress(megabytes, "Reading the text", count) if work.verbose else megabytes:
            yield from ((code, passage) for _, passage in part)


class _Use(NamedTuple):
    place: int  # of its passage in the corpus
    start: int
    end: int
    group: int
    passage: Passage


class _Sample(NamedTuple):
    """For each word its uses, their lines and its count in the corpus; and the group of each text."""

    uses: dict[str, Uses]
    lines: dict[str, Array]
    counts: dict[str, int]
    groups: list[int]


def sample_uses(
    passages: Iterable[tuple[int, Passage]], words: list[str], finder: Finder, most: int, seed: int
) -> _Sample:
    """At most `most` uses of each word in each group. Each passage comes after the number of its group."""
    # A generator for each word, so that its sample does not depend on the other words.
    draws = [random.Random(seed) for _ in words]
    kept: list[dict[int, list[_Use]]] = [defaultdict(list) for _ in words]
    seen: list[Counter[int]] = [Counter() for _ in words]
    for place, (group, passage) in enumerate(passages):
        for word, start, end in finder.find(passage.text):
            seen[word][group] += 1
            reservoir, use = kept[word][group], _Use(place, start, end, group, passage)
            if len(reservoir) < most:
                reservoir.append(use)
            elif (slot := draws[word].randrange(seen[word][group])) < most:
                reservoir[slot] = use
    chosen = [sorted(use for reservoir in groups.values() for use in reservoir) for groups in kept]
    used = dict(sorted({use.place: use for own in chosen for use in own}.items()))
    row_of = {place: row for row, place in enumerate(used)}
    texts = [_tidy(use.passage.text).rstrip() for use in used.values()]
    sample = _Sample({}, {}, {}, [use.group for use in used.values()])
    for name, own, counts in zip(words, chosen, seen):
        rows = np.array([row_of[use.place] for use in own], np.int64)
        spans = [len(_tidy(use.passage.text[:offset])) for use in own for offset in (use.start, use.end)]
        lines = [line + wraps * text.count("\n", 0, start) for _, start, _, _, (line, text, wraps) in own]
        sample.uses[name] = Uses(texts, rows, np.array(spans, np.int64).reshape(-1, 2))
        sample.lines[name], sample.counts[name] = np.array(lines, np.int64), counts.total()
    return sample


def _tidy(text: str) -> str:
    return _SPACE.sub(" ", BROKEN.sub("", text)).lstrip()
