"""Which reader reads what. A new source is a module in this folder and one line here."""

from collections.abc import Callable
from pathlib import Path

from lhgudhi.readers import gensim_vectors, numpy_files, samples, spacy_vectors, text, tokens, zip_files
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

# The first whose sign fits reads the file. A file that none fits is a text table.
FORMATS: dict[Sign, FileReader] = {
    b"PK\x03\x04": zip_files.read_zip,
    b"\x93NUMPY": numpy_files.read_npy,
    gensim_vectors.is_pickle: gensim_vectors.read_pickle,
    gensim_vectors.is_fasttext: gensim_vectors.read_fasttext,
    gensim_vectors.word2vec_header: gensim_vectors.read_word2vec,
}


def read_file(file: File, reading: Reading) -> Content:
    for sign, read in FORMATS.items():
        if _fits(sign, file):
            return read(file, reading)
    return text.read_text(file.stream, reading)


def _fits(sign: Sign, file: File) -> bool:
    if isinstance(sign, str):
        return file.name.endswith(sign)
    if isinstance(sign, bytes):
        return file.head.startswith(sign)
    return bool(sign(file.head))
