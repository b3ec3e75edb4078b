"""Runs what the README, the manual and the examples tell users to run."""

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
    lines = (line for block in blocks(page, "(?:sh|bash|console)") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"lhgudhi \w+ sample:", line)]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_blocks_run_and_print_what_they_say(page, capsys):
    exec(compile(code := "\n".join(blocks(page, "python")), page.name, "exec"), {})
    printed = capsys.readouterr().out
    assert all(promise in printed for promise in re.findall(r"^print\(.*# (\[[^]]*\])(?::|$)", code, re.M))


def test_blocks_that_need_outside_data_are_python_with_public_names():
    code = [block for page in PAGES for block in blocks(page, "py")]
    assert all(compile(block, "block", "exec") for block in code)
    assert set(re.findall(r"\blh\.(\w+)", "".join(code))) <= set(lh.__all__)


@pytest.mark.parametrize("arguments", [line for page in PAGES for line in commands(page)], ids=" ".join)
def test_commands_run(command, arguments):
    status, out, error = command(*arguments)
    assert status == 0 and out, error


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


def benchmark_arguments(get):
    outside = ["--paper", get("data") / "paper", "--cyclooctane", get("data") / "shapes/cyclooctane.npz"]
    return ["sample:words", "--size", 0.015, "--neighbors", 20, *outside]


# For each example: its arguments, and a file that it writes or a text that it prints.
EXAMPLES = {
    "benchmarks/run.py": (benchmark_arguments, "KeplerMapper"),
    "benchmarks/scale.py": (lambda get: ["sample:words", "--size", 0.002], "Each later question"),
    "evaluate_senses.py": (lambda get: ["sample:words", senses_file(get)], "Chinese Whispers"),
    "fixed_against_persistent.py": (lambda get: [get("words_file")], "fixed-against-persistent.png"),
    "make_sample.py": (lambda get: [get("spacy_model")("lg"), "."], "bank.npz"),
    "map_a_corpus.py": (lambda get: [], "corpus-map.html"),
    "paper_figures.py": (lambda get: [get("data") / "paper"], "figure-13.png"),
    "reproduce_paper.py": (lambda get: [get("data") / "paper"], "Table 2"),
    "rips_against_cech.py": (lambda get: [], "rips-against-cech.png"),
    "stability.py": (lambda get: ["sample:bank"], "stability-bank.png"),
    "strata.py": (lambda get: ["strata.png"], "strata.png"),
}


def test_no_example_is_left_out():
    scripts = {path.relative_to(ROOT / "examples").as_posix() for path in (ROOT / "examples").rglob("*.py")}
    assert scripts - {"benchmarks/recipes.py", "benchmarks/kepler.py"} == set(EXAMPLES)


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_runs(name, request, monkeypatch, capsys):
    arguments, outcome = EXAMPLES[name]
    monkeypatch.setattr("sys.argv", [name, *map(str, arguments(request.getfixturevalue))])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    assert Path(outcome).is_file() or outcome in capsys.readouterr().out
