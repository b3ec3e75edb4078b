"""Reads saved results."""

from typing import Any

import lhgudhi
from lhgudhi._runtime import archive, checks


def load(path: Any, *, max_bytes: int = checks.MAX_BYTES) -> Any:
    """Read what `save` wrote. The file holds no pickle, so reading it runs no code.

    Examples
    --------
    >>> import tempfile, lhgudhi as lh
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lh.LocalHomology(1.0).fit([[0], [1], [2]]).save(f"{folder}/line.lhg")
    ...     lh.load(f"{folder}/line.lhg").labels_.tolist()
    [0, 1, 2]
    """
    # A class becomes known to the format when its module is imported.
    for name in lhgudhi.__all__:  # type: ignore[attr-defined]
        getattr(lhgudhi, name)
    return archive.load(path, checks.integer("max_bytes", max_bytes, 1))
