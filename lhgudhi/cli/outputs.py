"""The files that a command writes."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import lazy_loader

from lhgudhi._runtime.atomic import check_writable, replacing
from lhgudhi.cli.options import Input

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from lhgudhi._runtime.arrays import Array
    from lhgudhi.results.base import Result
    from lhgudhi.views import terminal as terminal
else:  # --help must not wait for pandas
    terminal = lazy_loader.load("lhgudhi.views.terminal", suppress_warning=True)

# Draws into the axes that it is given.
Panel: TypeAlias = Callable[["Axes"], object]
Size: TypeAlias = tuple[float, float]

TABLES = ".csv .json .lhg"
FIGURES = ".png .svg .pdf"


def spatial(panel: Callable[..., object], points: "Array | None") -> Panel:
    """A panel that gets 3D axes if the points need them."""

    def draw(ax: "Axes") -> None:
        if points is not None and points.shape[1] > 2:
            ax.set_axis_off()
            ax = ax.figure.add_subplot(ax.get_subplotspec(), projection="3d")
        panel(ax=ax)

    return draw


class Outputs:
    """Checked before the work begins, so that a mistyped name loses nothing."""

    def __init__(
        self, paths: list[Path] | None, endings: str, source: str, given: Input, *others: Path | None
    ) -> None:
        self.paths = paths or []
        inputs = [
            Path(name).expanduser().resolve() for name in (source, given.words, given.counts, *others) if name
        ]
        for path in self.paths:
            if path.suffix.lower() not in endings.split():
                raise ValueError(f"--out {path} must end in one of: {endings}")
            if check_writable(path) in inputs:
                raise ValueError(f"--out {path} would overwrite an input")

    def wants(self, endings: str) -> bool:
        return any(path.suffix.lower() in endings.split() for path in self.paths)

    def write(
        self,
        result: "Result",
        panels: Sequence[Panel] = (),
        size: Size = (11, 9),
        **writers: Callable[[Path], object],
    ) -> None:
        """Data first: they are the part that cannot be redrawn. `size` is that of a figure of one panel."""
        for path in sorted(self.paths, key=lambda path: path.suffix.lower() not in TABLES.split()):
            ending = path.suffix.lower()[1:]
            if ending in writers:
                writers[ending](path)
            elif f".{ending}" in FIGURES.split():
                _write_figure(panels, size, path)
            else:
                getattr(result, {"lhg": "save", "tex": "to_latex"}.get(ending, f"to_{ending}"))(path)
            print(f"Wrote {path}")


def _write_figure(panels: Sequence[Panel], size: Size, path: Path) -> None:
    from matplotlib.figure import Figure

    rows, columns = math.ceil(len(panels) / 2), min(len(panels), 2)
    figure = Figure(size if len(panels) == 1 else (7.5 * columns, 6.5 * rows**0.6), layout="constrained")
    cells = [figure.add_subplot(rows, columns, place + 1) for place in range(len(panels))]
    # The first panel is drawn last: its labels are placed for the room that the others leave.
    for panel, ax in reversed(list(zip(panels, cells))):
        panel(ax)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix.lower()[1:], dpi=130)
