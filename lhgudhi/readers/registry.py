"""Which reader reads what. A new source is a module in this folder and one line here."""

from collections.abc import Callable, Iterator
from pathlib import Path

from lhgudhi.readers import (
    annotated,
    gensim_vectors,
    mat_files,
    mesh_files,
    meshes,
    numpy_files,
    parquet,
    samples,
    scans,
    simplex_lists,
    spacy_vectors,
    text,
    tokens,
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
FORMATS: dict[Sign, FileReader] = {
    zip_files.MAGIC: zip_files.read_zip,
    b"\x93NUMPY": numpy_files.read_npy,
    b"PAR1\x15": parquet.read_parquet,
    gensim_vectors.is_pickle: gensim_vectors.read_pickle,
    mat_files.MAGIC: mat_files.read_mat,
    ".h5ad": annotated.read_h5ad,
    **{sign: meshes.as_points(read) for sign, read in MESHES.items()},
    gensim_vectors.is_fasttext: gensim_vectors.read_fasttext,
    gensim_vectors.word2vec_header: gensim_vectors.read_word2vec,
}


def read_file(file: File, reading: Reading) -> Content:
    for sign, read in FORMATS.items():
        if _fits(sign, file):
            return read(file, reading)
    return text.read_text(file, reading)


def read_simplices(file: File, reading: Reading) -> Iterator[list[int]]:
    for sign, read in MESHES.items():
        if _fits(sign, file):
            return simplex_lists.mesh_simplices(read(file, reading).measured())
    if file.head.startswith((zip_files.MAGIC, b"\x93NUMPY", b"PAR1", mat_files.MAGIC)):
        raise ValueError(
            "a complex is read from a mesh (OFF, PLY, OBJ, STL, SWC) or from text with a simplex a line"
        )
    return simplex_lists.listed_simplices(
        text.whole_text(file.stream, reading.encoding, "replace").split("\n")
    )


def _fits(sign: Sign, file: File) -> bool:
    if isinstance(sign, str):
        return file.name.endswith(sign)
    if isinstance(sign, bytes):
        return file.head.startswith(sign)
    return bool(sign(file.head))
