"""How the tests run, and fixtures for the data that lives outside the repository.

LHGUDHI_DATA names the data folder and LHGUDHI_MODELS a folder of spaCy models. A test whose data is absent
is skipped, or fails when LHGUDHI_REQUIRE_DATA=1. Nothing is downloaded unless LHGUDHI_DOWNLOADS=1.
"""

import contextlib
import importlib.util
import os
from pathlib import Path

import hypothesis
import joblib
import pytest
from hypothesis.internal.conjecture import providers

import lhgudhi as lh

pytest.register_assert_rewrite("oracles")

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow, hypothesis.HealthCheck.function_scoped_fixture],
)
hypothesis.settings.load_profile("seeded")
# Hypothesis also draws constants out of imported source, so examples would change with any edit or test order.
providers._get_local_constants = lambda: providers._local_constants

os.environ["LHGUDHI_CACHE"] = "off"

DOWNLOADS = os.environ.get("LHGUDHI_DOWNLOADS") == "1"
if not DOWNLOADS:
    os.environ["HF_HUB_OFFLINE"] = "1"


def pytest_xdist_auto_num_workers(config):
    """The whole suite uses several cores, and chosen tests run in this process."""
    if config.args_source == pytest.Config.ArgsSource.ARGS:
        return 0
    return min(joblib.cpu_count(), 4)  # each worker holds its own models and browser


def pytest_configure(config):
    if config.getoption("numprocesses"):  # the workers start later, and inherit these
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")


def pytest_make_parametrize_id(val):
    """Archives hold the time of their making, and workers must agree on the tests' names."""
    return "bytes" if isinstance(val, bytes) else None


END_OF_MODULE = contextlib.ExitStack()


@pytest.fixture(scope="module", autouse=True)
def closing():
    """Playwright keeps an event loop running, which other modules' tests must not meet."""
    with END_OF_MODULE:
        yield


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


def part_of(data, name):
    """A part of the data folder that examples/fetch_data.py does not make."""
    if not (data / name).exists():
        unavailable(f"{data} has no {name}")
    return data / name


@pytest.fixture(scope="session")
def downloads():
    if not DOWNLOADS:
        unavailable("this downloads a model, which LHGUDHI_DOWNLOADS=1 allows")


@pytest.fixture(scope="session")
def language_model():
    """The name of a small real model, which is cached or may be downloaded."""
    from lhgudhi.words.senses.encoder import load_encoder

    name = "distilbert/distilbert-base-uncased"
    try:
        load_encoder(name)
    except ModuleNotFoundError:
        unavailable('this needs a language model: pip install ".[senses]"')
    except ConnectionError:
        unavailable(f"{name} is not cached; it needs the network and LHGUDHI_DOWNLOADS=1")
    return name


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
    spec = importlib.util.spec_from_file_location("baselines", part_of(data, "baselines.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="session")
def paper_clouds(data):
    return {name: lh.load_embedding(data / "paper" / f"{name}.txt") for name in ("skipgram", "glove")}


@pytest.fixture(scope="session")
def common_words(spacy_model, tmp_path_factory, worker_id):
    """The first 50,000 words of spaCy's large model. One worker reads it, and leaves them for the others."""
    own = tmp_path_factory.getbasetemp()
    file = (own if worker_id == "master" else own.parent) / "common-words.lhg"
    if file.exists():
        return lh.load(file)
    words = lh.load_embedding(f"spacy:{spacy_model('lg')}", limit=50_000)
    if worker_id != "master":
        lh.save(words, file)
    return words


@pytest.fixture(scope="session")
def real_words(common_words):
    return common_words.take(slice(5000))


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
