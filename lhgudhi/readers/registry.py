"""Opens a source with its reader: an object, a name, or a file of any format and compression."""

import bz2
import contextlib
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lhgudhi._runtime.types import FilePath
from lhgudhi.readers import (
    arrays,
    gensim_vectors,
    mesh_files,
    meshes,
    parquet,
    samples,
    scans,
    spacy_vectors,
    text,
    tokens,
    zip_files,
)
from lhgudhi.readers.cells import not_text
from lhgudhi.readers.objects import table_of
from lhgudhi.readers.other_formats import refuse_other_formats
from lhgudhi.readers.table import Content, File, Reading, Table
from lhgudhi.readers.word_lists import is_path

# The ending of a file's name in lower case, its first bytes, or a test of its first bytes.
Sign = str | bytes | Callable[[bytes], object]


# For "scheme:name". Each gives the table, or a file that holds it.
SCHEMES: dict[str, Callable[[str, Reading], Table | Path]] = {
    "gensim": gensim_vectors.download,
    "hf": tokens.read_tokens,
    "sample": samples.read_sample,
    "spacy": spacy_vectors.read_spacy_model,
}

# Files of points, which may have faces.
MESHES: dict[Sign, Callable[[File, Reading], meshes.Mesh]] = {
    mesh_files.is_ply: mesh_files.read_ply,
    mesh_files.is_off: mesh_files.read_off,
    ".ply": mesh_files.read_ply,
    ".off": mesh_files.read_off,
    ".obj": mesh_files.read_obj,
    ".stl": mesh_files.read_stl,
    ".swc": scans.read_swc,
    b"LASF": scans.read_las,
    b"//X": scans.read_points,  # CloudCompare
    **dict.fromkeys(scans.ENDINGS, scans.read_points),
}

# The first whose sign fits reads the file. A file that none fits is a text table.
FORMATS: dict[Sign, Callable[[File, Reading], Content | meshes.Mesh]] = {
    zip_files.MAGIC: zip_files.read_zip,
    b"\x93NUMPY": arrays.read_npy,
    b"PAR1\x15": parquet.read_parquet,
    gensim_vectors.is_pickle: gensim_vectors.read_pickle,
    arrays.MAT_MAGIC: arrays.read_mat,
    ".h5ad": arrays.read_h5ad,
    **MESHES,
    gensim_vectors.is_fasttext: gensim_vectors.read_fasttext,
    gensim_vectors.word2vec_header: gensim_vectors.read_word2vec,
}
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError


def _reader(readers: dict[Sign, Any], file: File) -> Any:
    return next((read for sign, read in readers.items() if _fits(sign, file)), None)


def _fits(sign: Sign, file: File) -> bool:
    if isinstance(sign, str):
        return file.name.endswith(sign)
    if isinstance(sign, bytes):
        return file.head.startswith(sign)
    return bool(sign(file.head))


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
    with open_file(found, source, reading.encoding) as file:
        content = (_reader(FORMATS, file) or text.read_text)(file, reading)
        yield content.measured().table(reading) if isinstance(content, meshes.Mesh) else content


def read_simplices(path: FilePath, reading: Reading) -> Iterator[list[int]]:
    with open_file(Path(path).expanduser(), path, reading.encoding) as file:
        if read := _reader(MESHES, file):
            yield from meshes.mesh_simplices(read(file, reading).measured())
        elif file.head.startswith((zip_files.MAGIC, b"\x93NUMPY", b"PAR1", arrays.MAT_MAGIC)):
            raise ValueError(
                "a complex is read from a mesh (OFF, PLY, OBJ, STL, SWC) or from text with a simplex a line"
            )
        else:
            yield from meshes.listed_simplices(text.whole_text(file.stream, reading.encoding, "replace"))


def _located(source: object, reading: Reading) -> Table | Path:
    if not is_path(source):
        return table_of(source, reading)
    if isinstance(source, str):
        scheme, _, name = source.partition(":")
        # Asked for no name, the samples answer with a list of theirs.
        if scheme in SCHEMES and (name or scheme == "sample"):
            return SCHEMES[scheme](name, reading)
    path = Path(source).expanduser()
    if not path.exists():
        raise FileNotFoundError(
            f"there is no file {str(source)!r}; a model is named spacy:NAME, gensim:NAME or hf:NAME"
        )
    return path


@contextlib.contextmanager
def open_file(path: Path, source: object, encoding: str) -> Iterator[File]:
    """The decompressed file, or the only one in an archive. Errors in reading it name the source."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder; for a model, write spacy:{path} or hf:{path}")
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
        try:
            file = File(path, stream, stream.peek(2**12), path.suffix.lower() in _OPENERS)
            refuse_other_formats(file)
            if member := zip_files.only_member(file):
                refuse_other_formats(member)
            yield member or file
        except _DAMAGE as fault:
            raise ValueError(f"{source}: the file is damaged or cut short ({fault})") from None
        except UnicodeError:
            raise not_text(encoding, f"{source}: the file") from None
        except ValueError as fault:
            fault.args = (f"{source}: {fault}",)
            raise
