"""What all results share: answers by word, tables, export."""

import html
from typing import Any

import numpy as np
import pandas as pd

import lhgudhi
from lhgudhi._runtime import export
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import FilePath, Point
from lhgudhi.data.rows import Rows
from lhgudhi.results.latex import latex_tables
from lhgudhi.version import __version__


def link_of(result: object) -> str | None:
    return getattr(result, "link_", None) or getattr(result, "parameters", {}).get("link_")


def has_strata(result: object) -> bool:
    """Whether its links lie at a radius, so that its clusters are strata."""
    return link_of(result) in ("cone", "shell")


class Result:
    """A result with a record for each point: `result["bank"]` or `result[17]` gives one as a dict.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> result = lh.LocalHomology(69).fit(lh.load_embedding("sample:bank"))
    >>> sorted(result["bank"]), result.to_frame().index.name
    (['betti', 'cluster'], 'word')
    """

    _rows: Rows
    metric_: str
    __iter__ = None

    def _columns(self) -> dict[str, Array]:
        raise NotImplementedError

    def _record(self, row: int) -> dict[str, Any]:
        raise NotImplementedError

    def headline(self) -> str:
        """The result in one line of text."""
        raise NotImplementedError

    @property
    def rows(self) -> Rows:
        """The names of the points, and which of them are twins."""
        self._check_ready()
        return self._rows

    def _check_ready(self) -> None:
        if hasattr(self, "fit") and not hasattr(self, "_rows"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")

    def __getitem__(self, point: Point) -> dict[str, Any]:
        return self._record(self.rows.index(point))

    def to_frame(self) -> pd.DataFrame:
        """The result as a table, indexed by word where there are words, with the input's metadata last."""
        rows, columns = self.rows, self._columns()
        if len(rows.distinct) < len(rows):
            columns["twin_of"] = np.array([rows.name(row) for row in rows.representatives], object)
        return rows.frame(columns).infer_objects()

    def save(self, path: FilePath) -> None:
        """Write the result, its parameters and the library's version to one file that `load` reads."""
        lhgudhi.save(self, path)

    def to_csv(self, path: FilePath) -> None:
        """Write `to_frame` as CSV. A word that a spreadsheet would misread gets a leading apostrophe."""
        export.write_csv(self.to_frame(), path)

    def to_json(self, path: FilePath) -> None:
        """Write the parameters and a record for each row of `to_frame`. Infinity is written as null."""
        records = self.to_frame().reset_index().to_dict("records")
        if (barcodes := getattr(self, "barcodes_", None)) is not None:
            records = [record | {"barcode": barcode} for record, barcode in zip(records, barcodes)]
        about = {"result": type(self).__name__, "lhgudhi": __version__, "parameters": self._parameters()}
        export.write_json(about | {"rows": records}, path)

    def _parameters(self) -> dict[str, Any]:
        return self.get_params(deep=False) if hasattr(self, "fit") else self.parameters  # type: ignore[attr-defined]

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that a display of the result shows, by title."""
        return {"Rows": self.to_frame()}

    def to_latex(self, path: FilePath | None = None) -> str:
        """Every one of `tables` as LaTeX, also written to `path`. It needs the packages booktabs and longtable."""
        return latex_tables(self.tables(), path)

    def _html(self) -> str:
        tables = (
            f"<h4>{html.escape(title)}</h4>{frame.to_html(max_rows=12)}"
            for title, frame in self.tables().items()
        )
        heading = f"<p><b>{type(self).__name__}</b>: {html.escape(self.headline())}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{heading}{"".join(tables)}</div>'

    @property
    def unit(self) -> str:
        """The degree sign where scales are angles, and otherwise an empty string."""
        if has_strata(self):
            return "°" * (link_of(self) == "cone")
        return "°" * (getattr(self, "metric_", None) == "angular")

    def __str__(self) -> str:
        return f"{type(self).__name__}: {self.headline()}" if hasattr(self, "_rows") else repr(self)


class Findings(Result):
    """A result that is no estimator, and so shows its content wherever it is displayed."""

    def __repr__(self) -> str:
        parts = [f"{type(self).__name__}: {self.headline()}"]
        for title, frame in self.tables().items():
            parts.append(f"{title}\n{frame.to_string(max_rows=30, min_rows=10, max_colwidth=100)}")
        return "\n\n".join(parts)

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return self._html()
