"""Runs what the README, the manual and the examples tell users to run."""

import ast
import contextlib
import inspect
import io
import itertools
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

import lhgudhi as lh

matplotlib.use("agg")
ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    """The arguments of those commands that need only the samples."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"lhgudhi \w+ sample:", line)]


def program(page):
    return "\n".join(blocks(page, "python"))


def promises(code):
    """By line number, the lists that comments say are printed."""
    lines = enumerate(code.splitlines(), 1)
    return {at: found[1] for at, line in lines if (found := re.search(r"print\(.*# (\[[^]]*\])", line))}


def run_as_promised(code):
    """Runs a program, holds each promise against what its own line prints, and gives the program's names."""
    printed = {}

    def record(*values, sep=" "):
        printed[inspect.currentframe().f_back.f_lineno] = sep.join(map(str, values))

    names = {"print": record}
    exec(code, names)
    promised = promises(code)
    assert {at: printed.get(at) for at in promised} == promised
    return names


COMMANDS = [line for page in PAGES for line in commands(page)]


def test_no_block_escapes_these_tests():
    for page in PAGES:
        fences = re.findall(r"^\s*(?:```|~~~).*", page.read_text("utf-8"), re.M)
        known = [block for language in ("python", "py", "sh", "text") for block in blocks(page, language)]
        assert len(fences) == 2 * len(known), f"{page.name} has a block of no known language"
    promising = {page.name for page in PAGES if promises(program(page))}
    assert promising >= {"README.md", "index.md", "experiments.md", "senses.md", "gudhi.md"}
    shown = {arguments[0] for arguments in COMMANDS}
    assert shown >= {"analyze", "sweep", "explain", "compare", "stability", "strata", "senses", "map"}


@pytest.mark.parametrize("code", ["print([1])\nprint([2])  # [1]; why", "if False: print([1])  # [1]"])
def test_a_broken_promise_is_noticed(code):
    with pytest.raises(AssertionError):
        run_as_promised(code)


@pytest.mark.parametrize("page", [page for page in PAGES if program(page)], ids=lambda page: page.name)
def test_python_blocks_run_and_print_what_they_say(page):
    names = run_as_promised(program(page))
    if page.name == "strata.md":
        assert Path("eight.png").exists()
    if page.name == "gudhi.md":
        assert names["search"].best_score_ > 0.9


def test_blocks_that_need_outside_data_call_public_names_rightly():
    trees = [ast.parse(block) for page in PAGES for block in blocks(page, "py")]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    ours = [call for call in calls if re.fullmatch(r"lh\.\w+", ast.unparse(call.func))]
    assert ours
    for call in ours:
        assert call.func.attr in lh.__all__
        options = {keyword.arg: keyword.value for keyword in call.keywords}
        inspect.signature(getattr(lh, call.func.attr)).bind(*call.args, **options)


@pytest.mark.parametrize("arguments", COMMANDS, ids=" ".join)
def test_commands_run_and_write_their_files(command, arguments):
    status, out, error = command(*arguments)
    assert status == 0 and out, error
    for option, value in itertools.pairwise(arguments):
        if option == "--out":
            assert Path(value).stat().st_size


def test_the_manual_builds_without_warnings_and_names_every_public_function(tmp_path):
    build = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path / "site"]
    run = subprocess.run(build, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    page = (tmp_path / "site/api.html").read_text("utf-8")
    assert [name for name in lh.__all__ if f'id="lhgudhi.{name}"' not in page] == ["__version__"]


@pytest.fixture
def words_file(tmp_path):
    words = lh.load_embedding("sample:words", limit=300)
    np.savez(tmp_path / "words.npz", words=words.words, vectors=words.vectors)
    return "words.npz"


def senses_file(get):
    lines = (get("data") / "senses/twsi-dev.tsv").read_text("utf-8").splitlines()
    Path("senses.tsv").write_text("\n".join(lines[:120]), "utf-8")
    return "senses.tsv"


def streets_file():
    np.save("streets.npy", [[0, 0, 1, 0], [0, 0, -1, 1], [0, 0, -1, -1], [1, 0, 2, 1], [1, 0, 2, -1]])
    return "streets.npy"


def small_model():
    """A spaCy model with the sample's vectors."""
    nlp, words = pytest.importorskip("spacy").blank("en"), lh.load_embedding("sample:words")
    nlp.vocab.reset_vectors(shape=words.vectors.shape)
    for word, vector in zip(words.words, words.vectors):
        nlp.vocab.set_vector(word, vector)
    nlp.to_disk("model")
    return "model"


def scale_arguments(get):
    """Its first job gets a process, and the others just their own names: starting Python is most of each."""
    start, scripts = subprocess.check_output, []

    def check_output(command, text):
        scripts.append(command[-1])
        if len(scripts) == 1:
            return start(command, text=text)
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(command[-1], {})
        return printed.getvalue()

    get("monkeypatch").setattr(subprocess, "check_output", check_output)
    return ["sample:words", "--size", 0.002]


def benchmark_arguments(get):
    outside = ["--paper", get("data") / "paper", "--cyclooctane", get("data") / "shapes/cyclooctane.npz"]
    return ["sample:words", "--size", 0.015, "--neighbors", 20, *outside]


def marked_senses_file(get):
    lines = (get("data") / "senses" / "coarsewsd20-dev.tsv").read_text("utf-8").splitlines(keepends=True)
    Path("marked.tsv").write_text("".join([lines[0], *lines[1:3390:60]]), "utf-8")
    return "marked.tsv"


# For each example: its arguments, and a file that it writes or a text that it prints.
EXAMPLES = {
    "benchmarks/encoding.py": (
        lambda get: [
            get("data") / "senses" / "coarsewsd20-dev.tsv",
            *("--model", get("language_model"), "--uses", 4, "--rounds", 1),
        ],
        "plain loop",
    ),
    "benchmarks/run.py": (benchmark_arguments, "KeplerMapper"),
    "benchmarks/million.py": (lambda get: ["sample:words", "--size", 0.002], "two Dask workers"),
    "benchmarks/scale.py": (scale_arguments, "Each later question"),
    "evaluate_contextual_senses.py": (
        lambda get: [get("language_model"), marked_senses_file(get)],
        "k-means by silhouette",
    ),
    "evaluate_senses.py": (lambda get: ["sample:words", senses_file(get)], "Chinese Whispers"),
    "fetch_data.py": (
        lambda get: [get("data"), "--check", "--only", "paper", "shapes", "senses"],
        "checksum matches",
    ),
    "fixed_against_persistent.py": (lambda get: [get("words_file")], "fixed-against-persistent.png"),
    "make_sample.py": (lambda get: [small_model(), "."], "bank.npz"),
    "map_a_corpus.py": (lambda get: [], "corpus-map.html"),
    "paper_figures.py": (lambda get: [get("data") / "paper"], "figure-13.png"),
    "pinch_rates.py": (lambda get: [1], "saddle"),
    "recover_strata.py": (lambda get: ["figure-eight"], "HDBSCAN"),
    "reproduce_paper.py": (lambda get: [get("data") / "paper"], "Table 2"),
    "rips_against_cech.py": (lambda get: [get("data") / "paper"], "that Čech repeats"),
    "split_words.py": (lambda get: ["sample:words", 0, 300], "baseline"),
    "stability.py": (
        lambda get: [get("data"), "--only", "paper", "--trials", 2],
        "stability-paper-glove.png",
    ),
    "strata.py": (lambda get: ["strata.png"], "strata.png"),
    "street_junctions.py": (lambda get: [streets_file()], "lhgudhi finds 2, F1 1"),
    "two_embeddings.py": (
        lambda get: ["sample:words"] * 2 + ["--size", 300, "--noise", 0.5],
        "AUC of change",
    ),
}


def test_no_example_is_left_out():
    scripts = {path.relative_to(ROOT / "examples").as_posix() for path in (ROOT / "examples").rglob("*.py")}
    assert scripts - {"benchmarks/recipes.py", "benchmarks/kepler.py", "benchmarks/elastic.py"} == set(
        EXAMPLES
    )


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_runs(name, request, monkeypatch, capsys):
    arguments, outcome = EXAMPLES[name]
    monkeypatch.setattr("sys.argv", [name, *map(str, arguments(request.getfixturevalue))])
    if name == "benchmarks/run.py":  # every race, but without the repeats that only steady its times
        names = runpy.run_path(str(ROOT / "examples" / name))["main"].__globals__
        timed = names["timed"]
        names["timed"] = lambda job, repeats=1, *clock: timed(job, 1, *clock)
        names["main"]()
    else:
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    printed = capsys.readouterr().out
    if Path(outcome).suffix:
        assert Path(outcome).stat().st_size
    else:
        assert outcome in printed
    if name == "strata.py":
        assert printed.count(" singular ") == 4 and "[2, 1, 1, 0, 0, 0]" in printed
