"""Opens a source of vectors: an object, a name, or a file of any format and compression."""

import bz2
import contextlib
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lhgudhi._runtime.types import FilePath
from lhgudhi.readers import registry
from lhgudhi.readers.objects import table_of
from lhgudhi.readers.other_formats import refuse_other_formats
from lhgudhi.readers.table import Content, File, Reading, Table
from lhgudhi.readers.word_lists import is_path
from lhgudhi.readers.zip_files import only_member

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError


@contextlib.contextmanager
def open_source(source: object, reading: Reading) -> Iterator[Content]:
    found = _located(source, reading)
    if isinstance(found, Table):
        if found.compose and not found.words and (reading.keeps_all or reading.limit):
            raise ValueError(
                "this model builds a vector for any word, and no list of its language's words is known: "
                "name the ones that you want with words"
            )
        yield found
        return
    with open_file(found, source) as file:
        yield registry.read_file(file, reading)


def read_simplices(path: FilePath, reading: Reading) -> Iterator[list[int]]:
    with open_file(Path(path).expanduser(), path) as file:
        yield from registry.read_simplices(file, reading)


def _located(source: object, reading: Reading) -> Table | Path:
    if not is_path(source):
        return table_of(source, reading)
    if isinstance(source, str):
        scheme, _, name = source.partition(":")
        # Asked for no name, the samples answer with a list of theirs.
        if scheme in registry.SCHEMES and (name or scheme == "sample"):
            return registry.SCHEMES[scheme](name, reading)
    path = Path(source).expanduser()
    if not path.exists():
        raise FileNotFoundError(
            f"there is no file {str(source)!r}; a model is named spacy:NAME, gensim:NAME or hf:NAME"
        )
    return path


@contextlib.contextmanager
def open_file(path: Path, source: object) -> Iterator[File]:
    """The decompressed file, or the only one in an archive. Errors in reading it name the source."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder; for a model, write spacy:{path} or hf:{path}")
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
        try:
            file = File(path, stream, stream.peek(2**12), path.suffix.lower() in _OPENERS)
            refuse_other_formats(file)
            if member := only_member(file):
                refuse_other_formats(member)
            yield member or file
        except _DAMAGE as fault:
            raise ValueError(f"{source}: the file is damaged or cut short ({fault})") from None
        except ValueError as fault:
            if not isinstance(fault, UnicodeError):
                fault.args = (f"{source}: {fault}",)
            raise
