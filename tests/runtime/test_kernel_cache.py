"""The cache of compiled kernels, on a copy of the package with a tiny kernel added."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import joblib
import pytest

import lhgudhi
from lhgudhi._runtime import kernel_cache

HELPER = """
from lhgudhi._runtime.compiled import helper

@helper
def step(x):
    return x + {}
"""
KERNEL = """
from lhgudhi._runtime.compiled import kernel
from lhgudhi._runtime.probe_helper import step

@kernel
def probe(x):
    return step(x)
"""
PROGRAM = """
import json
from lhgudhi._runtime.kernel_cache import folder
from lhgudhi._runtime.probe import probe
print(json.dumps({"answer": probe(0), "loaded": bool(probe.stats.cache_hits), "folder": str(folder())}))
"""


@pytest.fixture
def package(tmp_path):
    copy = tmp_path / "site" / "lhgudhi"
    shutil.copytree(
        Path(lhgudhi.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__", "*.npz")
    )
    (copy / "_runtime/probe_helper.py").write_text(HELPER.format(1))
    (copy / "_runtime/probe.py").write_text(KERNEL)
    return copy


def run(package, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment |= {name: str(value) for name, value in variables.items()}
    command = [sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is Linux's")
def test_kernels_are_kept_outside_the_package_until_a_helper_changes(package, tmp_path):
    files, cache = set(package.rglob("*")), tmp_path / "cache"
    first = run(package, XDG_CACHE_HOME=cache)
    assert (first["answer"], first["loaded"]) == (1, False)
    assert Path(first["folder"]).is_relative_to(cache) and list(Path(first["folder"]).glob("*.nbc"))
    assert run(package, XDG_CACHE_HOME=cache) == first | {"loaded": True}

    (package / "_runtime/probe_helper.py").write_text(HELPER.format(2))
    edited = run(package, XDG_CACHE_HOME=cache)
    assert edited["answer"] == 2 and edited["folder"] != first["folder"]
    assert set(package.rglob("*")) == files


def test_a_cache_that_cannot_be_written_is_done_without(package, tmp_path):
    files, blocked = set(package.rglob("*")), tmp_path / "blocked"
    blocked.touch()  # a file in the folder's place stops root too, where permissions would not
    found = run(package, NUMBA_CACHE_DIR=blocked)
    assert found["answer"] == 1 and Path(found["folder"]).is_relative_to(blocked)
    assert set(package.rglob("*")) == files


@pytest.mark.parametrize("layer", [*kernel_cache.COMPILED_LAYERS, "views"])
def test_only_the_compiled_layers_decide_the_folder(package, monkeypatch, layer):
    monkeypatch.setattr(kernel_cache, "_PACKAGE", package)
    before = kernel_cache.source_hash()
    deepest = max((package / layer).rglob("*.py"), key=lambda path: len(path.parts))
    deepest.write_bytes(deepest.read_bytes() + b"# edited\n")
    assert (kernel_cache.source_hash() == before) == (layer == "views")


def test_pruning_spares_this_version_and_recent_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "folder", lambda: tmp_path / "ours")
    for name in "ours", "old", "recent":
        (tmp_path / name).mkdir()
    for name in "ours", "old":
        os.utime(tmp_path / name, (0, 0))
    kernel_cache.prune()
    assert {path.name for path in tmp_path.iterdir()} == {"ours", "recent"}


def test_a_damaged_kernel_is_compiled_again_and_replaced(package, tmp_path):
    first = run(package, LHGUDHI_CACHE_DIR=tmp_path / "moved")
    (file,) = (tmp_path / "moved").rglob("*.nbc")
    whole = file.read_bytes()
    for damaged in b"", whole[:500] + bytes(500) + whole[1000:]:
        file.write_bytes(damaged)
        assert run(package, LHGUDHI_CACHE_DIR=tmp_path / "moved") == first
    assert run(package, LHGUDHI_CACHE_DIR=tmp_path / "moved") == first | {"loaded": True}


def test_each_processor_has_its_own_file_whatever_numba_is_told(package, tmp_path):
    run(package, NUMBA_CACHE_DIR=tmp_path, NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator")
    other = run(package, NUMBA_CACHE_DIR=tmp_path, NUMBA_CPU_NAME="generic")
    assert not other["loaded"] and len(list(Path(other["folder"]).iterdir())) == 2


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs a second core")
def test_a_first_command_takes_the_largest_kernel_from_a_second_process(tmp_path):
    program = """
import joblib, numpy as np
from lhgudhi.cli.ahead import compile_ahead
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.topology.collapse import edges
with joblib.parallel_config(n_jobs=2):
    compile_ahead(None)
graph = Neighbours.graph(3, *np.triu_indices(3, 1), np.ones(3))
edges.collapse_edges(graph.induced(graph, np.ones(3)), 1)
print(len(edges._collapse.stats.cache_hits), len(edges._collapse.stats.cache_misses))
"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=env, text=True).split() == ["1", "0"]
