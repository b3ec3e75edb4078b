"""Checkpoints, and a real Dask cluster on loopback."""

import os
import signal
import subprocess
import sys
import threading
import time

import joblib
import numpy as np
import pytest

import lhgudhi as lh
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checkpoint import Checkpoint

ESTIMATORS = [lh.LocalHomology, lh.PersistentLocalHomology, lh.PersistentLocalClustering]


@pytest.fixture(scope="module")
def words():
    return lh.load_embedding("sample:words", limit=1500)


def same(a, b):
    return a.to_frame().equals(b.to_frame())


def test_a_killed_run_resumes_with_the_same_result(words, tmp_path):
    job = (
        "import lhgudhi as lh, sys\n"
        "words = lh.load_embedding('sample:words', limit=1500)\n"
        "lh.PersistentLocalHomology(block_size=50, checkpoint=sys.argv[1]).fit(words)"
    )
    with subprocess.Popen([sys.executable, "-c", job, tmp_path]) as run:
        while run.poll() is None and len(list(tmp_path.glob("block-*"))) < 40:
            time.sleep(0.005)
        run.kill()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("block-*")}
    resumed = lh.PersistentLocalHomology(block_size=50, checkpoint=tmp_path, n_jobs=1).fit(words)
    assert run.returncode == -signal.SIGKILL and len(list(tmp_path.glob("block-*"))) > len(kept)
    assert all(path.stat().st_mtime_ns == stamp for path, stamp in kept.items())
    assert same(resumed, lh.PersistentLocalHomology().fit(words))


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_missing_and_damaged_blocks_are_computed_again(words, tmp_path, estimator):
    model = estimator(block_size=400, checkpoint=tmp_path)
    first = model.fit(words).to_frame()
    blocks = sorted(tmp_path.glob("block-*"))
    blocks[3].unlink()
    blocks[-1].write_bytes(blocks[-1].read_bytes()[:200])
    assert model.fit(words).to_frame().equals(first) and first.equals(estimator().fit(words).to_frame())


def test_a_checkpoint_of_another_job_is_refused(words, tmp_path):
    lh.LocalHomology(50, checkpoint=tmp_path).fit(words)
    with pytest.raises(ValueError, match="epsilon changed"):
        lh.LocalHomology(51, checkpoint=tmp_path).fit(words)
    with pytest.raises(ValueError, match="data changed"):
        lh.LocalHomology(50, checkpoint=tmp_path).fit(words.take(slice(None, None, -1)))
    with pytest.raises(ValueError, match="method"):
        lh.PersistentLocalClustering(checkpoint=tmp_path).fit(words)


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def executed(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_cluster_gives_the_same_result_and_gets_the_vectors_once(client, words, estimator, monkeypatch):
    sent, register, before = [], client.register_plugin, executed(client)
    monkeypatch.setattr(client, "register_plugin", lambda p: sent.append(len(p.content)) or register(p))
    with joblib.parallel_config(backend="dask"):
        remote = estimator(block_size=300).fit(words)
    assert same(remote, estimator().fit(words))
    assert all(count > before[worker] for worker, count in executed(client).items())
    assert [size for size in sent if size >= words.vectors.nbytes] == [words.vectors.nbytes]
    assert not any(
        client.run(lambda dask_worker: any("lhgudhi" in name for name in dask_worker.plugins)).values()
    )


def test_the_command_line_reaches_the_cluster(client, command):
    before = sum(executed(client).values())
    remote = command("analyze", "sample:words", "--scheduler", client.scheduler.address)
    assert remote[:2] == command("analyze", "sample:words")[:2] and sum(executed(client).values()) > before


def test_losing_a_worker_loses_nothing(client, words):
    victim, pid = next(iter(client.run(os.getpid).items()))
    start, finished, killed = executed(client)[victim], threading.Event(), []

    def kill_midway():
        while not finished.is_set() and executed(client)[victim] < start + 10:
            time.sleep(0.01)
        os.kill(pid, signal.SIGKILL)
        killed.append(not finished.is_set())

    (killer := threading.Thread(target=kill_midway)).start()
    with joblib.parallel_config(backend="dask"):
        remote = lh.PersistentLocalHomology(block_size=100).fit(words)
    finished.set()
    killer.join()
    assert killed == [True] and same(remote, local := lh.PersistentLocalHomology().fit(words))
    assert np.array_equal(remote.bars_frame(), local.bars_frame())


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("block-*")}


@pytest.mark.parametrize("estimator", [*ESTIMATORS, lh.AnnulusHomology])
def test_other_limits_and_threads_reuse_every_block(words, tmp_path, estimator):
    data = np.random.default_rng(0).random((400, 2)) if estimator is lh.AnnulusHomology else words
    model = estimator(block_size=200, checkpoint=tmp_path, n_jobs=2)
    first, kept = model.fit(data).to_frame(), stamps(tmp_path)
    model.set_params(max_simplices=10**8, max_edges=10**8, n_jobs=1)
    assert model.fit(data).to_frame().equals(first) and stamps(tmp_path) == kept


def test_trials_are_reused_under_other_limits(tmp_path):
    points = np.random.default_rng(0).random((80, 2))
    lh.stability(points, n_trials=2, random_state=0, checkpoint=tmp_path, n_jobs=2)
    kept = stamps(tmp_path)
    lh.stability(points, n_trials=2, random_state=0, checkpoint=tmp_path, n_jobs=1, max_edges=10**8)
    assert stamps(tmp_path) == kept


def test_a_refused_option_or_a_new_tolerance_forfeits_nothing(words, tmp_path):
    with pytest.raises(ValueError, match="epsilon"):
        lh.LocalHomology(-1, checkpoint=tmp_path).fit(words)
    lh.PersistentLocalClustering(checkpoint=tmp_path).fit(words)
    kept = stamps(tmp_path)
    resumed = lh.PersistentLocalClustering(tolerance=1.5, checkpoint=tmp_path).fit(words)
    assert same(resumed, lh.PersistentLocalClustering(tolerance=1.5).fit(words)) and stamps(tmp_path) == kept


@pytest.mark.filterwarnings("ignore:.*usual neighbours")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_blocks_of_a_shrunken_scale_are_not_taken_for_others(tmp_path, estimator):
    points, frames = np.random.default_rng(0).random((300, 3)), []
    for limit in 700, 10**6, 1500, 700:
        frames.append(estimator(max_edges=limit, block_size=100, checkpoint=tmp_path).fit(points).to_frame())
        assert frames[-1].equals(estimator(max_edges=limit).fit(points).to_frame())
    assert not frames[0].equals(frames[1])


def test_a_cluster_of_one_thread_runs_the_blocks_and_reports_one_that_kills_it(tmp_path):
    distributed, dask = pytest.importorskip("distributed"), pytest.importorskip("dask")
    here, flag = os.getpid(), tmp_path / "fatal"

    def job(flag, block):
        if block == 2 and os.getpid() != here and flag.exists():
            os._exit(1)
        return [block, os.getpid()]

    work = Work(checkpoint=Checkpoint(tmp_path, {}, []))
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.LocalCluster(**options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
        joblib.parallel_config(backend="dask", client=client),
    ):
        first = list(work.map("", job, flag, range(2), 2))
        flag.touch()
        with pytest.raises(ChildProcessError, match="killed every Dask worker.*memory"):
            list(work.map("", job, flag, range(4), 4))
    flag.unlink()
    resumed = list(work.map("", job, flag, range(4), 4))
    assert resumed == [*first, [2, here], [3, here]] and first[0][1] != here
