"""A real path, for the libraries that cannot read a stream."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lhgudhi.readers.table import File, Reading


@contextlib.contextmanager
def on_disk(file: File, reading: Reading, what: str) -> Iterator[Path]:
    """The file's bytes, not compressed. The size of a copy is held to `max_bytes`."""
    if not file.compressed:
        yield file.path.absolute()
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "unpacked"
        file.stream.seek(0)
        with open(path, "wb") as copy:
            while chunk := file.stream.read(2**20):
                reading.check_bytes(copy.tell() + len(chunk), f"{what} unpacked in part,")
                copy.write(chunk)
        yield path
