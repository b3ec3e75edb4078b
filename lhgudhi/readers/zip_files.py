"""Zip files: .npz arrays, a saved Embedding, or one file of any format."""

import io
import zipfile
from pathlib import PurePosixPath
from typing import Any, cast

import pandas as pd

from lhgudhi._runtime.container import MANIFEST, Record, TooNew, read, saved_kind
from lhgudhi.readers.arrays import load_array, read_arrays
from lhgudhi.readers.other_formats import SPREADSHEET, TORCH
from lhgudhi.readers.table import File, Reading, Table

MAGIC = b"PK\x03\x04"


def _names(archive: zipfile.ZipFile) -> list[str]:
    members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX")]
    names = [member.filename for member in members]
    if any(member.flag_bits & 1 for member in members):
        raise ValueError("the archive is encrypted; unpack it first")
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise ValueError(f"the file is {SPREADSHEET}")
    if any(name.endswith("/data.pkl") for name in names) and len(names) > 1:
        raise ValueError(f"the file is {TORCH}")
    return names


def only_member(file: File) -> File | None:
    """The file in an archive that holds just one, unless that makes it an .npz or a saved result."""
    if not file.head.startswith(MAGIC):
        return None
    archive = zipfile.ZipFile(file.stream)
    names = _names(archive)
    if len(names) != 1 or names[0] == MANIFEST or names[0].endswith(".npy"):
        return None
    stream = cast(io.BufferedReader, io.BufferedReader(cast(io.RawIOBase, archive.open(names[0]))))
    # Named like any compressed file, so that its own ending shows.
    return File(file.path / f"{PurePosixPath(names[0]).name}.zip", stream, stream.peek(2**12), True)


def read_zip(file: File, reading: Reading) -> Table:
    archive = zipfile.ZipFile(file.stream)
    names = _names(archive)
    reading.check_bytes(sum(member.file_size for member in archive.infolist()), "the arrays")
    if MANIFEST in names:
        reading.refuse_columns()
        with file.on_disk(reading, "the saved file,") as path:
            if (kind := saved_kind(path)) != "Embedding":
                raise ValueError(f"the file is a saved {kind}, not vectors; read it with lhgudhi.load")
            return read(path, _saved_table, reading.max_bytes)
    if not all(name.endswith(".npy") for name in names):
        raise ValueError(f"the archive holds several files ({', '.join(names[:5])}); unpack the one you want")
    return read_arrays({name[:-4]: load_array(archive.open(name), reading) for name in names}, reading)


def _saved_table(embedding: Record) -> Table:
    if embedding.version > 3:
        raise TooNew(f"version {embedding.version} of Embedding")
    fields = embedding.fields
    kept = {name: fields.get(name) for name in ("words", "vectors", "counts", "aliases", "metric", "columns")}
    metadata = pd.DataFrame(fields["metadata"]) if fields.get("metadata") else None
    # From version 2 on its rows were chosen when it was made, so any that share a name are meant to.
    return Table(**cast(Any, kept), metadata=metadata, is_vocabulary=embedding.version < 2)
