"""The command for strata and singularities."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi._runtime import checks
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs, Panel, spatial, terminal
from lhgudhi.views.text import some


def strata(
    source: Annotated[
        str, Argument(help="Points, a mesh or a list of simplices; or a shape such as sample:pinched-torus.")
    ],
    method: Annotated[
        str,
        Option(
            help="cone, shell or annulus for points; canonical or sheaf for a mesh, or a file with a simplex a line."
        ),
    ] = "auto",
    radii: Annotated[str | None, Option(help="INNER:OUTER of the annulus; or auto.")] = None,
    dimension: Annotated[
        int | None, Option(help="The intrinsic dimension for the annulus; by default 2.")
    ] = None,
    noise: Annotated[
        str, Option(help="The deviation of the noise, in the data's unit; 0 is none; or auto.")
    ] = "auto",
    max_degree: o.MaxDegree = "auto",
    top: o.Top = 10,
    out: o.Out = None,
    *,
    links: o.Clusters,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Find the strata and the singular set of a cloud, or the strata of a complex.

    Points are clustered persistently by their cone links, unless --radii or --dimension asks for the annulus.
    """
    checks.choice("--method", method, ("auto", "cone", "shell", "annulus", "canonical", "sheaf"))
    if method == "auto" and (radii, dimension) != (None, None):
        method = "annulus"
    if method in ("auto", "cone", "shell"):
        if (radii, dimension) != (None, None):
            raise ValueError("--radii and --dimension are for --method annulus; links find their own")
        if method != "auto" and links.link not in ("auto", method):
            raise ValueError(f"--method {method} contradicts --link {links.link}")
        outputs = Outputs(out, f"{TABLES} {FIGURES} .html .graphml .ply", source, given)
        options = links.parsed() | {
            "noise": o.parse("noise", noise),
            "max_degree": o.parse("max-degree", max_degree),
        }
        options["link"] = links.link if method == "auto" else method
        clustering = lh.PersistentLocalClustering(**options, **vars(engine))
        return _cluster(clustering, given.load(source, engine.metric), source, outputs, top)
    if (links, max_degree, noise) != (o.Clusters(), "auto", "auto"):
        raise ValueError(
            f"--link, --shell-neighbors, --min-cluster-size, --noise and --max-degree do not apply to --method {method}"
        )
    if method in ("canonical", "sheaf"):
        outputs = Outputs(out, TABLES, source, given)
        tree = lh.load_complex(source, encoding=given.encoding, max_simplices=engine.max_simplices)
        found = lh.stratify(
            tree, method, homology_coeff_field=engine.homology_coeff_field, n_jobs=engine.n_jobs
        )
        outputs.write(found)
        terminal.show(found.headline(), terminal.frame_table("Strata", found.tables()["Strata"].head(top)))
        return
    outputs = Outputs(out, f"{TABLES} {FIGURES}", source, given)
    model = lh.AnnulusHomology(
        o.parse("radii", radii or "auto"), 2 if dimension is None else dimension, **vars(engine)
    )
    model.fit(given.load(source, engine.metric))
    outputs.write(model, strata_panels(model))
    frame = model.to_frame()
    pieces = frame.reset_index().query("stratum >= 0").groupby("stratum")
    largest = pieces.agg(kind=("kind", "first"), points=("kind", "size"), members=(frame.index.name, some))
    terminal.show(model.headline(), terminal.frame_table("Largest strata", largest.nlargest(top, "points")))


def _cluster(
    model: "lh.PersistentLocalClustering", data: "lh.Embedding", source: str, outputs: Outputs, top: int
) -> None:
    from lhgudhi.views import strata_files

    if terminal.has_strata(model.fit(data)):
        terminal.show(model.headline(), terminal.strata_table("Strata", model, top))
        graph, cloud = partial(strata_files.write_graphml, model), partial(strata_files.write_ply, model)
        page = partial(lh.write_html, model, source=source)
        outputs.write(model, strata_panels(model), html=page, graphml=graph, ply=cloud)
        return
    if outputs.wants(".graphml .ply"):
        raise ValueError("no strata were found, so there is no .graphml or .ply to write")
    title = "Largest clusters of like links, which are not strata"
    terminal.show(model.headline(), terminal.groups_table(title, model, top))
    outputs.write(
        model, [partial(lh.plot_merge_tree, model, 28)], html=partial(lh.write_report, data, source=source)
    )


def strata_panels(model: "lh.PersistentLocalClustering | lh.AnnulusHomology") -> list[Panel]:
    return [spatial(partial(lh.plot_strata, model, color_by=by), model.points_) for by in ("stratum", "kind")]
