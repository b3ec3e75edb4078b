"""Zip files: .npz arrays, a saved Embedding, or one text table."""

import zipfile
from pathlib import Path

from lhgudhi._runtime.container import MANIFEST, Record, TooNew, read, saved_kind
from lhgudhi.readers.numpy_files import load_array, read_arrays
from lhgudhi.readers.table import Content, File, Reading, Table
from lhgudhi.readers.text import read_text


def read_zip(file: File, reading: Reading) -> Content:
    archive = zipfile.ZipFile(file.stream)
    members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX")]
    names = [member.filename for member in members]
    if any(member.flag_bits & 1 for member in members):
        raise ValueError("the archive is encrypted; unpack it first")
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise ValueError("the file is a spreadsheet or a document; save the table as CSV")
    if MANIFEST in names:
        reading.check_bytes(sum(member.file_size for member in members), "the saved file")
        return _read_saved(file.path, reading)
    if all(name.endswith(".npy") for name in names):
        reading.check_bytes(sum(member.file_size for member in members), "the arrays")
        return read_arrays({name[:-4].lower(): load_array(archive.open(name), reading) for name in names})
    if len(names) > 1:
        raise ValueError(f"the archive holds several files ({', '.join(names[:5])}); unpack the one you want")
    return read_text(archive.open(names[0]), reading)


def _read_saved(path: Path, reading: Reading) -> Table:
    if (kind := saved_kind(path)) != "Embedding":
        raise ValueError(f"the file is a saved {kind}, not vectors; read it with lhgudhi.load")
    return read(path, _saved_table, reading.max_bytes)


def _saved_table(embedding: Record) -> Table:
    if embedding.version > 1:
        raise TooNew(f"version {embedding.version} of Embedding")
    fields = embedding.fields
    return Table(fields["words"], fields["vectors"], fields["counts"], aliases=fields["aliases"])
