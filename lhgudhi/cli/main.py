"""The entry point: registers the commands, and turns faults and Ctrl-C into short messages."""

import contextlib
import functools
import gc
import importlib
import math
import os
import re
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Annotated

import typer

from lhgudhi._runtime.atomic import unfinished_discarded
from lhgudhi._runtime.interrupts import interruptible
from lhgudhi.cli import homology, senses, strata, words
from lhgudhi.cli.options import grouped
from lhgudhi.version import __version__
from lhgudhi.views.text import visible

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

_AS_FLAGS = {
    r"allow_pickle=True": "--allow-pickle",
    r"labelled=True or labelled=False": "--labelled or --unlabelled",
    r"header=True or header=False": "--header or --no-header",
    r"decimal=('.')": r"--decimal \1",
    r"\b(columns|counts|words|metric|limit|sep|header|noise)=(?![\w'\[])": r"--\1",
    r"window=\(low, high\)": "--window LOW:HIGH",
    r"\b(encoding|metric)='([\w-]+)'": r"--\1 \2",
    r"\b(link|match|truth)='(\w+)'": r"--\1 \2",
    r"\b(shell|n)_neighbors\b": r"--\1-neighbors",
    r"\bmin_cluster_size\b": "--min-cluster-size",
    r"\b(max|n)_(simplices|edges|seconds|bytes|degree|jobs|trials|senses|band)\b": r"--\1-\2",
}


def _say(kind: str, message: object) -> None:
    text = " ".join(str(message).split("\n"))
    for pattern, flag in _AS_FLAGS.items():
        text = re.sub(pattern, flag, text)
    print(f"{kind}: {visible(text)}", file=sys.stderr)


def _exit_on_interrupt(job: Callable[[], None]) -> None:
    try:
        interruptible(job)()
    except KeyboardInterrupt:
        os.write(2, b"\x1b[?25h\nInterrupted.\n" if os.isatty(2) else b"Interrupted.\n")
        with unfinished_discarded():
            os._exit(130)


def _import_sklearn_alone() -> None:
    """Its base classes load scipy.stats without using it, which takes a fifth of a short command's time."""
    if "scipy.stats" in sys.modules:
        return
    sys.modules["scipy.stats"] = ModuleType("scipy.stats")
    try:
        with contextlib.suppress(ImportError, AttributeError):  # a version that does use it is imported later
            importlib.import_module("sklearn.base")
    finally:
        del sys.modules["scipy.stats"]


def _register(command: Callable[..., None], name: str | None = None) -> None:
    spread = grouped(command)

    def run(**given: object) -> None:
        if command is not cache:
            from lhgudhi.cli.ahead import compile_ahead

            compile_ahead(given.get("n_jobs"))
            _import_sklearn_alone()
        spread(**given)

    @functools.wraps(spread)
    def guarded(**given: object) -> None:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: _say("warning", message)
                _exit_on_interrupt(lambda: run(**given))
        except BrokenPipeError:
            raise
        except (ValueError, TypeError, IndexError, OSError, ImportError, MemoryError) as fault:
            is_memory = isinstance(fault, MemoryError)
            _say("error", f"not enough memory; try --limit ({fault})" if is_memory else fault)
            raise typer.Exit(1) from None

    app.command(name)(guarded)


@app.callback(invoke_without_command=True)
def _root(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Local homology of word embeddings and point clouds, on GUDHI."""
    if version:
        print(f"lhgudhi {__version__}")


def cache(clear: Annotated[bool, typer.Option("--clear", help="Delete every entry.")] = False) -> None:
    """Show or clear the converted copies of large sources.

    LHGUDHI_CACHE sets the cap in GiB, or is off. LHGUDHI_CACHE_DIR moves the cache.
    """
    from lhgudhi.data import cache as store

    capacity = store.capacity()
    entries = store.tidy(0, draft_seconds=-math.inf) if clear else store.tidy(capacity or 2**63)
    total = sum(size for size, _ in entries.values())
    cap = f"the cap is {capacity / 2**20:,.0f} MiB" if capacity else "the cache is off"
    print(visible(f"{store.folder()} holds {total / 2**20:,.0f} MiB; {cap}."))
    for size, about in entries.values():
        print(f"{size / 2**20:8,.0f} MiB  {visible(about)}")


for _name in "demo", "analyze", "sweep", "explain", "compare", "stability", "pinches", "explore":
    _register(getattr(homology, _name))
for _command in strata.strata, senses.senses, words.split, words.diff:
    _register(_command)
_register(words.word_map, "map")
_register(cache)


def main() -> None:
    # Imports and vocabularies make a million objects that last, and the collector would walk them again and again.
    gc.set_threshold(200_000)
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        sys.exit(app(prog_name="lhgudhi", standalone_mode=False))
    except Exception as fault:
        if not hasattr(fault, "format_message"):  # typer's usage errors
            raise
        if len(sys.argv) == 1:
            print(fault.format_message())
            return
        _say("error", f"{fault.format_message()} (see --help)")
        sys.exit(2)
    finally:
        gc.freeze()  # or Python walks them once more as it exits
