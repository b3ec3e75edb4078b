"""Ctrl-C, other libraries' global settings, and the ways of other systems."""

import os
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import joblib
import numpy as np
import pytest
import sklearn

import lhgudhi as lh
from lhgudhi._runtime import atomic, blocks

POINTS = np.random.default_rng(0).normal(size=(60, 3))


@pytest.mark.parametrize(("n_jobs", "count"), [(1, 3), (2, 1), (2, 3)])
def test_ctrl_c_does_not_wait_for_a_block(n_jobs, count):
    release, finished = threading.Event(), []

    def deaf(shared, block):
        # Like a compiled call, this lets no signal in until it is done.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        if block == 0:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        release.wait(20)
        finished.append(block)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(blocks.Work(n_jobs=n_jobs).map("", deaf, None, range(count), count))
        assert not finished
    finally:
        release.set()
        signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize("estimator", [lh.PersistentLocalHomology, lh.AnnulusHomology])
def test_pandas_output_changes_no_barcode(estimator):
    def diagrams():
        model = estimator(n_jobs=1)
        return [
            d.tolist() for row in model.fit_transform(POINTS) + model.transform(POINTS[:5] + 0.1) for d in row
        ]

    with sklearn.config_context(transform_output="pandas"):
        found = diagrams()
    assert found == diagrams()


def test_pandas_output_off_the_main_thread():
    from lhgudhi.geometry.principal import principal_coordinates

    def answers(output):
        with sklearn.config_context(transform_output=output):
            betti = lh.LocalHomology(1.5, n_jobs=1).fit(POINTS).betti_
            return betti.tolist(), principal_coordinates(POINTS, 2).tolist()

    jobs = map(joblib.delayed(answers), ["pandas", "default"])
    found, expected = joblib.Parallel(2, prefer="threads")(jobs)
    assert found == expected


def test_kernels_are_compiled_although_the_users_functions_are_not(tmp_path):
    job = (
        "import lhgudhi as lh, numba\n"
        "print(lh.LocalHomology(1.5).fit([[0], [1], [2]]).betti_[1].tolist(), type(numba.njit(lambda: 0)).__name__)"
    )
    settings = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    run = subprocess.run([sys.executable, "-c", job], env=settings, capture_output=True, text=True)
    assert run.stdout == "[0, 1, 0, 0] function\n", run.stderr


@pytest.mark.parametrize("name", blocks._THREAD_VARIABLES)
@pytest.mark.parametrize(("setting", "threads"), [("3", 3), ("2,1", 2), ("0", 8), ("", 8), ("99", 8)])
def test_thread_variables_count_where_the_matrix_library_is_not_seen(monkeypatch, name, setting, threads):
    monkeypatch.setattr(blocks, "_blas", lambda: SimpleNamespace(info=list))
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    for other in blocks._THREAD_VARIABLES:
        monkeypatch.setenv(other, setting if other == name else "")
    assert blocks.Work().workers == threads


@pytest.mark.parametrize("name", ["語" * 83 + ".csv", "😀" * 62 + ".csv", "a" * 251 + ".csv"], ids=range(3))
def test_the_longest_names_can_be_written(tmp_path, name):
    with atomic.replacing(tmp_path / name) as file:
        file.write(b"whole")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"whole")]


def test_a_file_that_another_program_has_locked_is_refused_before_the_work(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError

    (tmp_path / "open.csv").touch()
    with monkeypatch.context() as patch, pytest.raises(PermissionError, match="another program"):
        patch.setattr(os, "open", locked)
        atomic.check_writable(tmp_path / "open.csv")


def test_a_draft_is_closed_so_that_windows_can_discard_it(tmp_path):
    with pytest.raises(SystemExit), atomic.replacing(tmp_path / "a") as file, atomic.unfinished_discarded():
        assert file.closed and not list(tmp_path.iterdir())
        raise SystemExit


def test_matrix_products_are_limited_and_freed_from_any_thread():
    from concurrent.futures import ThreadPoolExecutor

    import threadpoolctl

    from lhgudhi._runtime.blocks import _blas, one_blas_thread

    def threads():
        return {library["num_threads"] for library in _blas().info()}

    def limited():
        with one_blas_thread():
            return threads()

    if not threadpoolctl.ThreadpoolController().select(user_api="blas").info():
        pytest.skip("this BLAS cannot be limited")
    before = threads()
    with ThreadPoolExecutor(1) as pool:
        assert limited() == pool.submit(limited).result() == limited() == {1}
    assert threads() == before


def test_a_command_loads_scipy_stats_only_when_it_is_used():
    program = (
        "import sys; from lhgudhi.cli.main import _import_sklearn_alone; _import_sklearn_alone();"
        "print('sklearn.base' in sys.modules, 'scipy.stats' in sys.modules);"
        "import scipy; print(scipy.stats.rankdata([5, 3]))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split("\n")[:2] == ["True False", "[2. 1.]"]
