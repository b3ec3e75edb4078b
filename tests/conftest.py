"""Fixtures for the data that lives outside the repository.

LHGUDHI_DATA names the data folder and LHGUDHI_MODELS a folder of spaCy models. A test whose data is absent
is skipped, or fails when LHGUDHI_REQUIRE_DATA=1.
"""

import importlib.util
import os
from pathlib import Path

import pytest

import lhgudhi as lh

pytest.register_assert_rewrite("oracles")


def unavailable(reason):
    if os.environ.get("LHGUDHI_REQUIRE_DATA") == "1":
        pytest.fail(f"{reason}, and LHGUDHI_REQUIRE_DATA=1", pytrace=False)
    pytest.skip(reason)


def folder_named_by(variable, contents):
    value = os.environ.get(variable)
    if not value:
        unavailable(f"{variable} is not set to the folder of {contents}")
    if not Path(value).is_dir():
        unavailable(f"{variable}={value} is not a folder")
    return Path(value)


@pytest.fixture(scope="session")
def data():
    return folder_named_by("LHGUDHI_DATA", "the paper's data and the baselines")


@pytest.fixture(scope="session")
def spacy_model():
    """A function from a size ("lg", "md" or "sm") to the folder of that English model."""

    def find(size):
        name = f"en_core_web_{size}"
        models = folder_named_by("LHGUDHI_MODELS", "spaCy models")
        versions = sorted((models / name).glob(f"{name}-*"))
        if not versions:
            unavailable(f"{models} does not hold {name}")
        return versions[-1]

    return find


@pytest.fixture(scope="session")
def baselines(data):
    """The reference recipes on public libraries, as a module."""
    spec = importlib.util.spec_from_file_location("baselines", data / "baselines.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="session")
def paper_clouds(data):
    return {name: lh.load_embedding(data / "paper" / f"{name}.txt") for name in ("skipgram", "glove")}


@pytest.fixture(scope="session")
def real_words(spacy_model):
    return lh.load_embedding(f"spacy:{spacy_model('lg')}", limit=5000)


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs the command line in this process, and gives its status, output and errors."""
    from lhgudhi.cli.main import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["lhgudhi", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run
