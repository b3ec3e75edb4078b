"""Opens a source of vectors: an object, a name, or a file of any format and compression."""

import bz2
import contextlib
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any

from lhgudhi.readers import registry
from lhgudhi.readers.objects import table_of
from lhgudhi.readers.table import Content, File, Reading, Table
from lhgudhi.readers.word_lists import is_path

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_OTHER_FORMATS: dict[bytes | tuple[bytes, ...], str] = {
    b"\x1f\x8b": "compressed by gzip, so its name must end in .gz",
    b"\xd0\xcf\x11\xe0": "a spreadsheet; save it as CSV",
    (b"OFF\n", b"OFF\r", b"nOFF"): "in OFF format; read it with gudhi.read_points_from_off_file",
    b"version https://git-lfs": "a Git LFS pointer, not the vectors; run git lfs pull",
}


@contextlib.contextmanager
def open_source(source: object, reading: Reading) -> Iterator[Content]:
    found = _located(source, reading)
    if isinstance(found, Table):
        yield found
        return
    try:
        with _open_file(found, reading) as content:
            yield content
    except ValueError as fault:
        if not isinstance(fault, UnicodeError):
            fault.args = (f"{source}: {fault}",)
        raise


def _located(source: object, reading: Reading) -> Table | Path:
    if not is_path(source):
        return table_of(source)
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
def _open_file(path: Path, reading: Reading) -> Iterator[Content]:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder; for a model, write spacy:{path} or hf:{path}")
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
        try:
            content = _read(path, file, reading)
            with contextlib.nullcontext() if isinstance(content, Table) else contextlib.closing(content):  # type: ignore[type-var]
                yield content
        except (
            EOFError,
            OSError,
            zlib.error,
            lzma.LZMAError,
            zipfile.BadZipFile,
            NotImplementedError,
        ) as fault:
            raise ValueError(f"the file is damaged or cut short ({fault})") from None


def _read(path: Path, file: BufferedReader, reading: Reading) -> Content:
    head = file.peek(2**12)
    for magic, what in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise ValueError(f"the file is {what}")
    return registry.read_file(File(path, file, head, path.suffix.lower() in _OPENERS), reading)
