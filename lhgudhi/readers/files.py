"""Opens a file of vectors, whatever its format and compression."""

import bz2
import contextlib
import gzip
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from lhgudhi._runtime.archive import MANIFEST, load, saved_kind
from lhgudhi.readers import gensim_vectors
from lhgudhi.readers.objects import table_of
from lhgudhi.readers.table import Reading, Table
from lhgudhi.readers.text import read_text

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_OTHER_FORMATS: dict[bytes | tuple[bytes, ...], str] = {
    b"\x1f\x8b": "compressed by gzip, so its name must end in .gz",
    b"\xd0\xcf\x11\xe0": "a spreadsheet; save it as CSV",
    (b"OFF\n", b"OFF\r", b"nOFF"): "in OFF format; read it with gudhi.read_points_from_off_file",
    b"version https://git-lfs": "a Git LFS pointer, not the vectors; run git lfs pull",
}


@contextlib.contextmanager
def open_vectors(path: Path, reading: Reading) -> Iterator[Table | Iterator[Table]]:
    """A whole table or, where the format lets reading stop early, a stream of them."""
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


def _read(path: Path, file: Any, reading: Reading) -> Table | Iterator[Table]:
    head = file.peek(2**12)
    for magic, what in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise ValueError(f"the file is {what}")
    if head.startswith(b"PK\x03\x04"):
        return _read_archive(path, file, reading)
    if head.startswith(b"\x93NUMPY"):
        mapped = path.suffix.lower() not in _OPENERS and not reading.allow_pickle
        return _read_arrays({"vectors": _load_array(path if mapped else file, reading)})
    if re.match(rb"\x80[\x02-\x05]", head):
        if not reading.allow_pickle:
            raise ValueError(
                "the file is a pickle, which can run code: if you trust it, say allow_pickle=True"
            )
        return gensim_vectors.read_pickle(path)
    if _is_fasttext(head):
        return gensim_vectors.read_fasttext(path, reading)
    if header := _binary_header(head):
        return gensim_vectors.read_word2vec(path, *header, reading)
    return read_text(file, reading)


def _is_fasttext(head: bytes) -> bool:
    first, window, epochs = struct.unpack("<3i", head[:12].ljust(12, b"\xff"))
    # Old models have no magic number, and begin with their dimension, window and epochs.
    return first == 793712314 or (0 < first < 2**14 and 0 < window < 2**10 and 0 < epochs < 2**14)


def _binary_header(head: bytes) -> tuple[int, int] | None:
    """The count and dimension of a word2vec file whose first vector is bytes, not digits."""
    found = re.match(rb"(\d{1,30}) (\d{1,30})\n([^ \n]* )", head)
    if not found:
        return None
    # gensim reads any bytes as floats, so text must not pass for binary, even with a few bad lines.
    lines = head[found.start(3) :].strip().split(b"\n")
    if 2 * sum(bool(re.search(rb"[ \t][-+.,\deE]+\s*$", line)) for line in lines) >= len(lines):
        return None
    vector = head[found.end() :][: 4 * int(found[2])]
    is_text = vector.isascii() and not re.search(rb"[\0-\x08\x0e-\x1f]", head)
    return None if is_text else (int(found[1]), int(found[2]))


def _read_archive(path: Path, file: IO[bytes], reading: Reading) -> Table | Iterator[Table]:
    archive = zipfile.ZipFile(file)
    members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX")]
    names = [member.filename for member in members]
    if any(member.flag_bits & 1 for member in members):
        raise ValueError("the archive is encrypted; unpack it first")
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise ValueError("the file is a spreadsheet or a document; save the table as CSV")
    if MANIFEST in names:
        reading.check_bytes(sum(member.file_size for member in members), "the saved file")
        return _read_saved(path, reading)
    if all(name.endswith(".npy") for name in names):
        reading.check_bytes(sum(member.file_size for member in members), "the arrays")
        return _read_arrays({name[:-4].lower(): _load_array(archive.open(name), reading) for name in names})
    if len(names) > 1:
        raise ValueError(f"the archive holds several files ({', '.join(names[:5])}); unpack the one you want")
    return read_text(archive.open(names[0]), reading)


def _read_saved(path: Path, reading: Reading) -> Table:
    if (kind := saved_kind(path)) != "Embedding":
        raise ValueError(f"the file is a saved {kind}, not vectors; read it with lhgudhi.load")
    return table_of(load(path, reading.max_bytes))


def _load_array(source: Path | IO[bytes], reading: Reading) -> Any:
    try:
        return np.load(source, "r" if isinstance(source, Path) else None, reading.allow_pickle)
    except Exception as fault:  # a damaged header can fail anywhere in NumPy's parser
        if "object" in str(fault).lower():
            raise ValueError(
                "an array holds a pickle, which can run code: if you trust it, say allow_pickle=True"
            ) from None
        raise ValueError(f"the NumPy file is damaged or cut short ({fault})") from None


def _read_arrays(arrays: dict[str, Any]) -> Table:
    def only(what: str, names: tuple[str, ...], dimensions: int, kinds: str) -> Any:
        fitting = [
            name for name, array in arrays.items() if array.ndim == dimensions and array.dtype.kind in kinds
        ]
        fitting = [name for name in names if name in arrays][:1] or fitting
        if len(fitting) > 1:
            raise ValueError(f"any of the arrays {fitting} may be the {what}; name one of them {names[0]!r}")
        return arrays[fitting[0]] if fitting else None

    vectors, words = only("vectors", ("vectors",), 2, "fiub"), only("words", ("words", "vocab"), 1, "USO")
    if vectors is None or vectors.ndim != 2:
        raise ValueError(
            f"not a table of vectors: the arrays have the shapes {[a.shape for a in arrays.values()]}"
        )
    if vectors.dtype.kind not in "fiub":
        raise ValueError(f"the vectors must be real numbers, not {vectors.dtype}")
    for name, column in {"words": words, "counts": arrays.get("counts")}.items():
        if column is not None and column.shape != (len(vectors),):
            raise ValueError(f"there are {len(vectors):,} vectors but {column.size:,} {name}")
    names = (
        None if words is None else [w.decode() if isinstance(w, bytes) else str(w) for w in words.tolist()]
    )
    return Table(names, vectors, arrays.get("counts"))
