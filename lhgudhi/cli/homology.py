"""Commands for local homology and clustering."""

from typing import Annotated

from typer import Option

import lhgudhi as lh
from lhgudhi.cli import options as o
from lhgudhi.views import terminal
from lhgudhi.views.text import some


def analyze(
    source: o.Source,
    epsilon: o.Epsilon = "auto",
    window: o.Window = "auto",
    tolerance: o.Tolerance = "auto",
    max_degree: o.MaxDegree = "3",
    top: o.Top = 10,
    out: o.Out = None,
    *,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Compute local homology and clusters, at a fixed scale and persistently."""
    outputs = o.Outputs(out, ".csv .json .lhg", source, given.words, given.counts)
    scales = o.scale("epsilon", epsilon), o.pair("window", window), o.scale("tolerance", tolerance)
    both = lh.compare(given.load(source), *scales, o.degree(max_degree), **vars(engine))
    outputs.write(both)
    terminal.show(*terminal.analysis_tables(both, top))


def demo(top: o.Top = 5, out: o.Out = None, *, engine: o.Engine) -> None:
    """Analyze the bundled 3,000 words, and show two senses of 'bank' in its link."""
    import numpy as np

    from lhgudhi.runtime.arrays import components

    analyze("sample:words", top=top, out=out, given=o.Input(), engine=engine)
    words = lh.load_embedding("sample:bank")
    birth, death = lh.PersistentLocalHomology().fit(words).barcodes_["bank"][1][-1]
    edges = lh.LocalHomology((birth + death) / 2).fit(words).edges_
    link = edges[edges[:, 0] == words.index("bank"), 1]
    labels = components(len(words), *edges[np.isin(edges, link).all(axis=1)].T)[link]
    parts = [[words.words[row] for row in link[labels == label]] for label in np.unique(labels)]
    title = f"Among {len(words)} words of finance and water, the link of 'bank' is split from {birth:.1f}° to {death:.1f}°"
    terminal.show(
        terminal.table(
            title, ["component", "words"], ([n, some(part, 20)] for n, part in enumerate(parts, 1))
        )
    )


def sweep(
    source: o.Source,
    epsilons: Annotated[str, Option(help="A list 66,70,78, a range 40:81 or 40:81:0.5; or auto.")] = "auto",
    word: Annotated[list[str] | None, Option(help="Show this word at every scale. Repeatable.")] = None,
    max_degree: o.MaxDegree = "3",
    top: o.Top = 7,
    out: o.Out = None,
    *,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Print local Betti numbers over several scales, like the paper's tables."""
    outputs = o.Outputs(out, ".csv .json .lhg", source, given.words, given.counts)
    scales, data = "auto" if epsilons == "auto" else o.scales(epsilons), given.load(source)
    points = [
        data.index(point) if isinstance(point := o.point(data, text), str) else point for text in word or []
    ]
    result = lh.sweep(data, scales, o.degree(max_degree), **vars(engine))
    outputs.write(result)
    terminal.show(terminal.sweep_table(result, points, top))
