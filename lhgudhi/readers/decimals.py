"""Turns cells of text into numbers, with decimal points or decimal commas."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers.cells import is_number


class Decimals:
    """Reads the batches of one file, which must agree on the decimal mark."""

    def __init__(self, separator: str, single: bool = False) -> None:
        self.kind = pa.float32() if single else pa.float64()
        self.marks: set[str] = set()
        # The mark that may separate thousands, until a number shows that it does not.
        self.doubtful = "." if separator == ";" else ","

    def read(self, cells: "Sequence[str] | pa.Array", line_of: Callable[[int], int]) -> Array:
        texts = cells if isinstance(cells, pa.Array) else pa.array(cells, pa.string())
        self._note(".", texts, line_of)
        if self.doubtful:
            self._check_thousands(texts, line_of)
        try:
            return np.asarray(texts.cast(self.kind))
        except pa.ArrowInvalid:
            plain = pc.replace_substring(
                pc.replace_substring(pc.utf8_trim_whitespace(texts), "−", "-"), ",", "."
            )
        try:
            numbers = np.asarray(plain.cast(self.kind))
        except pa.ArrowInvalid:
            at, cell = next(pair for pair in enumerate(texts.to_pylist()) if not is_number(pair[1]))
            fault = f"{cell[:40]!r} is not a number" if cell.strip() else "a number is missing"
            raise ValueError(f"line {line_of(at)}: {fault}") from None
        self._note(",", texts, line_of)
        return numbers

    def _note(self, mark: str, texts: pa.Array, line_of: Callable[[int], int]) -> None:
        if mark in self.marks or (at := pc.index(pc.match_substring(texts, mark), True).as_py()) < 0:
            return
        if self.marks:
            raise ValueError(
                f"line {line_of(at)}: the numbers mix decimal points and commas; "
                "save them without thousands separators"
            )
        self.marks.add(mark)

    def _check_thousands(self, texts: pa.Array, line_of: Callable[[int], int]) -> None:
        """Refuse numbers such as 1,234 if every one with a mark has that shape."""
        marked = np.flatnonzero(pc.match_substring_regex(texts, "[.,]"))
        if not len(marked):
            return
        grouped = rf"^\s*[-+−]?[1-9]\d{{0,2}}[{self.doubtful}]\d{{3}}\s*$"
        if pc.all(pc.match_substring_regex(texts.take(marked), grouped)).as_py():
            raise ValueError(
                f"line {line_of(marked[0])}: {texts[marked[0]].as_py()!r} may have a decimal mark or a thousands "
                "separator; save the numbers without separators, or with a fourth decimal"
            )
        self.doubtful = ""


def check_length(line: int, found: int, expected: int, hint: str = "") -> None:
    if found != expected:
        many = "many" if found > expected else "few"
        raise ValueError(f"line {line}: too {many} numbers: {found} where {expected} are expected{hint}")
