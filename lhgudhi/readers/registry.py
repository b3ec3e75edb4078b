"""Which reader reads what. A new source is a module in this folder and one line here."""

from collections.abc import Callable, Iterator
from pathlib import Path

from lhgudhi.readers import (
    gensim_vectors,
    mat_files,
    meshes,
    numpy_files,
    parquet,
    samples,
    simplex_lists,
    spacy_vectors,
    text,
    tokens,
    xyz_files,
    zip_files,
)
from lhgudhi.readers.table import Content, File, Reading, Table

# The ending of a file's name in lower case, its first bytes, or a test of its first bytes.
Sign = str | bytes | Callable[[bytes], object]
FileReader = Callable[[File, Reading], Content]

# For "scheme:name". Each gives the table, or a file that holds it.
SCHEMES: dict[str, Callable[[str, Reading], Table | Path]] = {
    "gensim": gensim_vectors.download,
    "hf": tokens.read_tokens,
    "sample": samples.read_sample,
    "spacy": spacy_vectors.read_spacy_model,
}

# Files of points, which may have faces.
MESHES: dict[Sign, Callable[[File, Reading], meshes.Mesh]] = {
    meshes.is_ply: meshes.read_ply,
    meshes.is_off: meshes.read_off,
    ".ply": meshes.read_ply,
    ".off": meshes.read_off,
    ".obj": meshes.read_obj,
    ".stl": meshes.read_stl,
    ".xyz": xyz_files.read_xyz,
    ".extxyz": xyz_files.read_xyz,
}

# The first whose sign fits reads the file. A file that none fits is a text table.
FORMATS: dict[Sign, FileReader] = {
    zip_files.MAGIC: zip_files.read_zip,
    b"\x93NUMPY": numpy_files.read_npy,
    b"PAR1\x15": parquet.read_parquet,
    gensim_vectors.is_pickle: gensim_vectors.read_pickle,
    mat_files.is_mat: mat_files.read_mat,
    **{sign: meshes.as_points(read) for sign, read in MESHES.items()},
    gensim_vectors.is_fasttext: gensim_vectors.read_fasttext,
    gensim_vectors.word2vec_header: gensim_vectors.read_word2vec,
}


def read_file(file: File, reading: Reading) -> Content:
    for sign, read in FORMATS.items():
        if _fits(sign, file):
            return read(file, reading)
    return text.read_text(file.stream, reading)


def read_simplices(file: File, reading: Reading) -> Iterator[list[int]]:
    for sign, read in MESHES.items():
        if _fits(sign, file):
            return simplex_lists.mesh_simplices(read(file, reading))
    if file.head.startswith((zip_files.MAGIC, b"\x93NUMPY", b"PAR1")) or mat_files.is_mat(file.head):
        raise ValueError(
            "a complex is read from a mesh (OFF, PLY, OBJ, STL) or from text with a simplex a line"
        )
    return simplex_lists.listed_simplices(meshes.text_lines(file, reading))


def _fits(sign: Sign, file: File) -> bool:
    if isinstance(sign, str):
        return file.name.endswith(sign)
    if isinstance(sign, bytes):
        return file.head.startswith(sign)
    return bool(sign(file.head))
