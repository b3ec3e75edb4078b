"""The command for strata and singularities."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi._runtime import checks
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs, Panel
from lhgudhi.experiments.summaries import strata_pieces
from lhgudhi.views import terminal
from lhgudhi.views.text import some

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def strata(
    source: Annotated[
        str, Argument(help="Points, a mesh or a list of simplices; or a shape such as sample:pinched-torus.")
    ],
    method: Annotated[
        str,
        Option(help="annulus for points; canonical or sheaf for a mesh, or a file with a simplex a line."),
    ] = "annulus",
    radii: Annotated[str, Option(help="INNER:OUTER of the annulus; or auto.")] = "auto",
    dimension: Annotated[int, Option(help="The intrinsic dimension.")] = 2,
    top: o.Top = 10,
    out: o.Out = None,
    *,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Find the singular points of a cloud, or the strata of a complex."""
    if checks.choice("--method", method, ("annulus", "canonical", "sheaf")) != "annulus":
        outputs = Outputs(out, TABLES, source, given)
        tree = lh.load_complex(source, encoding=given.encoding, max_simplices=engine.max_simplices)
        found = lh.stratify(
            tree, method, homology_coeff_field=engine.homology_coeff_field, n_jobs=engine.n_jobs
        )
        outputs.write(found)
        terminal.show(found.headline(), terminal.frame_table("Strata", found.tables()["Strata"].head(top)))
        return
    outputs = Outputs(out, f"{TABLES} {FIGURES}", source, given)
    model = lh.AnnulusHomology(o.pair("radii", radii), dimension, **vars(engine))
    data = given.load(source, engine.metric)
    model.fit(data)

    def panel(color_by: str) -> Panel:
        def draw(ax: "Axes") -> None:
            if data.vectors.shape[1] > 2:
                ax.set_axis_off()
                ax = ax.figure.add_subplot(ax.get_subplotspec(), projection="3d")
            lh.plot_strata(model, data, color_by, ax)

        return draw

    outputs.write(model, [panel("kind"), panel("stratum")])
    largest = strata_pieces(model).nlargest(top, "points")
    largest["members"] = largest["members"].map(some)
    terminal.show(model.headline(), terminal.frame_table("Largest strata", largest))
