"""The options that commands share, and how their text becomes arguments."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi._runtime import checks
from lhgudhi.views.text import visible, what_was_read

Source = Annotated[
    str, Argument(help="A file of vectors, or spacy:NAME, gensim:NAME, hf:MODEL, sample:words.")
]
Epsilon = Annotated[
    str, Option(help="The fixed scale, in degrees for words and cones, in radii for shells; or auto.")
]
MaxDegree = Annotated[str, Option(help="The highest local degree; or all, or auto.")]
Seed = Annotated[int, Option("--random-state", "--seed", help="The seed.")]
Top = Annotated[int, Option(min=1, help="Rows in each printed table.")]
Shown = Annotated[list[str] | None, Option(help="A word or row number to show. Repeatable.")]
Out = Annotated[
    list[Path] | None,
    Option("--out", "-o", metavar="FILE", help="Write the result; the ending picks the format. Repeatable."),
]


@dataclass(kw_only=True)
class Input:
    words: Annotated[str | None, Option(help="A file that lists the words to keep, or a,b,c.")] = None
    limit: Annotated[int | None, Option(help="Keep the N most frequent distinct vectors.")] = None
    counts: Annotated[Path | None, Option(help="A file of words and their counts.")] = None
    columns: Annotated[str | None, Option(help="The coordinates, as x,y,z or 0,1,2.")] = None
    sep: Annotated[str | None, Option(help="The separator of a text table.")] = None
    decimal: Annotated[str | None, Option(help="Its decimal mark.")] = None
    header: Annotated[bool | None, Option(help="Whether its first row names the columns.")] = None
    encoding: Annotated[str, Option(help="Of text files.")] = "utf-8"
    labelled: Annotated[
        bool | None, Option("--labelled/--unlabelled", help="Whether the first column holds names.")
    ] = None
    allow_pickle: Annotated[bool, Option("--allow-pickle", help="Read a pickle, which can run code.")] = False
    max_bytes: Annotated[int, Option(help="Refuse larger vectors.")] = checks.MAX_BYTES
    center: Annotated[
        bool, Option("--center", help="Take the mean and three principal components out of the unit vectors.")
    ] = False

    def load(self, source: str, metric: str = "auto", by_angle: bool = False) -> "lh.Embedding":
        """Read the source, and say what it was taken for."""
        from lhgudhi.data.reading import table_metric

        typed = self.words and "," in self.words and not Path(self.words[:255]).exists()
        words = [word.strip() for word in str(self.words).split(",") if word.strip()] if typed else self.words
        columns = self.columns and [name.strip() for name in self.columns.split(",")]
        options: dict[str, Any] = vars(self) | {"words": words, "columns": columns}
        options["header"] = "auto" if self.header is None else self.header
        del options["center"]
        data = lh.load_embedding(source, metric=table_metric(metric.lower()), **options)
        data = data.centered() if self.center else data
        used = data.metric if metric.lower() == "auto" else metric.lower()
        print(what_was_read(data, "angular" if by_angle and used != "precomputed" else used))
        if self.center:
            print("Took the mean and three principal components out of the unit vectors.")
        return data


@dataclass(kw_only=True)
class Running:
    n_jobs: Annotated[int, Option("--n-jobs", "-j", help="Threads; -1 is every core.")] = -1
    verbose: Annotated[bool, Option("--verbose/--quiet", help="Show progress bars.")] = True


@dataclass(kw_only=True)
class Search(Running):
    metric: Annotated[str, Option(help="angular, euclidean, precomputed or one of SciPy's.")] = "auto"
    max_edges: Annotated[int, Option(help="Refuse a larger neighbourhood graph.")] = checks.MAX_EDGES
    checkpoint: Annotated[Path | None, Option(help="A folder from which an interrupted run resumes.")] = None


@dataclass(kw_only=True)
class Engine(Search):
    homology_coeff_field: Annotated[int, Option("--homology-coeff-field", "--field", help="A prime.")] = 2
    max_simplices: Annotated[int, Option(help="Refuse a link that is larger after collapsing.")] = (
        checks.MAX_SIMPLICES
    )
    max_seconds: Annotated[float, Option(help="Refuse links that would take longer.")] = checks.MAX_SECONDS


@dataclass(kw_only=True)
class Links:
    link: Annotated[
        str,
        Option(
            help="rips, cech, cone, shell, or auto: cone for a sample of a shape, unless a scale is given."
        ),
    ] = "auto"
    shell_neighbors: Annotated[
        str,
        Option(
            help="The radius of a cone or shell reaches this neighbour; a ladder such as 16,32,64; or auto."
        ),
    ] = "auto"

    def parsed(self) -> dict[str, Any]:
        return vars(self) | {"shell_neighbors": parse("shell-neighbors", self.shell_neighbors)}


@dataclass(kw_only=True)
class Clusters(Links):
    min_cluster_size: Annotated[int, Option(help="Among strata, smaller clusters join a neighbour.")] = 10


@dataclass(kw_only=True)
class _Cluster:
    scheduler: Annotated[str | None, Option(help="Run on the Dask cluster at this address.")] = None


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Spread a command's groups of options, such as `Input`, into one option for each field."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)}
    groups |= {"cluster": _Cluster} if {Running, Search, Engine} & {*groups.values()} else {}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def spread(**given: Any) -> None:
        built = {name: groups[name](**{field: given.pop(field) for field in fields[name]}) for name in groups}
        from lhgudhi._runtime.cluster import connected

        with connected(built.pop("cluster", _Cluster()).scheduler):
            command(**given, **built)

    parameters = [p for name, p in own.items() if name not in groups]
    parameters += [p for group in fields.values() for p in group.values()]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {p.name: p.annotation for p in parameters}
    return spread


_FORMS = {"window": "LOW:HIGH", "radii": "INNER:OUTER", "epsilons": "A,B,C or LOW:HIGH", "noise": "A,B,C"}


def parse(name: str, text: str) -> Any:
    """ "auto", None for "all", a number, or a list of numbers. The library checks that it suits the option."""
    if text.lower() in ("auto", "all", "none"):
        return "auto" if text.lower() == "auto" else None
    parts = re.split("[:, ]+", text.replace("°", "").strip())
    try:
        numbers = [
            int(part) if part.isdecimal() else float(part) for part in parts if part or len(parts) == 1
        ]
    except ValueError:
        whole = "a whole number or auto" if name.endswith(("neighbors", "degree")) else "one number or auto"
        raise ValueError(f"--{name} takes {_FORMS.get(name, whole)}, not {text!r}") from None
    return numbers if len(parts) > 1 else numbers[0]


def scales(text: str) -> Any:
    """A list such as 66,70,78 or an inclusive range such as 40:81 or 40:81:0.5."""
    given = parse("epsilons", text)
    if ":" not in text:
        return [given] if isinstance(given, int | float) else given
    low, high, step = [*given, 1.0, 1.0, 1.0][:3]
    if len(given) not in (2, 3) or "," in text or not (step > 0 and 0 <= (high - low) / step <= 10_000):
        raise ValueError(
            f"--epsilons {text} must be LOW:HIGH or LOW:HIGH:STEP, rising in at most 10,000 steps"
        )
    return [round(low + n * step, 12) for n in range(int((high - low) / step + 1e-9) + 1)]


def point(data: "lh.Embedding", text: str) -> int:
    """The row of a word or, where there are no words, of a row number.

    A long text cannot be typed, so its value in a column `id` will do, or its beginning and an ellipsis.
    """
    if data.words is not None and text not in data and (rows := _rows_meant(data, data.words, text)):
        if len({data.words[row] for row in rows}) > 1:
            raise ValueError(f"{text!r} fits {len(rows):,} rows: give more of the text, or a unique id")
        return rows[0]
    if data.words is not None or not text.isdecimal():
        return data.index(text)
    return checks.integer("a row number", int(text), 0, len(data) - 1)


def _rows_meant(data: "lh.Embedding", words: list[str], text: str) -> list[int]:
    if text.endswith(("…", "...")) and (start := text.removesuffix("…").removesuffix("...")):
        return [row for row, word in enumerate(words) if visible(word).startswith(start)]
    if data.metadata is None or "id" not in data.metadata:
        return []
    return [row for row, name in enumerate(data.metadata["id"]) if str(name) == text]


@dataclass(kw_only=True)
class Comparing(Clusters):
    epsilon: Epsilon = "auto"
    window: Annotated[str, Option(help="The persistent window LOW:HIGH; or auto.")] = "auto"
    tolerance: Annotated[str, Option(help="Where to cut the persistent merge tree; or auto.")] = "auto"
    max_degree: MaxDegree = "auto"

    def parsed(self) -> dict[str, Any]:
        names = "epsilon", "window", "tolerance", "max_degree"
        return super().parsed() | {name: parse(name.replace("_", "-"), getattr(self, name)) for name in names}
