"""The estimate of work, on a clock that the tests move themselves."""

import numpy as np
import pytest

import lhgudhi as lh
from lhgudhi._runtime.blocks import Work
from lhgudhi.topology import effort

SIZES = np.arange(1000, 3000)


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(effort, "time", type("Clock", (), {"perf_counter": lambda: now[0]}))

    def taking(seconds):
        def compute(links, degree):
            now[0] += sum(seconds(size, degree) for size in SIZES[links])

        return compute

    taking.now = now
    return taking


def test_a_long_job_shows_its_estimate(clock, caplog):
    effort.check_effort(SIZES, 2, clock(lambda size, _: 600 * size**2 / (SIZES**2).sum()), Work(n_jobs=1))
    assert "about 10 minutes" in caplog.text


def test_a_hopeless_job_is_refused_after_two_links(clock):
    with pytest.raises(lh.BudgetError, match="hours.*raise max_seconds=1800"):
        effort.check_effort(SIZES, 2, clock(lambda *_: 5), Work(n_jobs=1))
    assert clock.now == [10]


def test_a_high_degree_is_refused_before_it_is_tried(clock):
    with pytest.raises(lh.BudgetError, match="would take over"):
        effort.check_effort(SIZES, 59, clock(lambda _, degree: 3.0**degree / 1000), Work(n_jobs=1))
    assert clock.now[0] < 10


@pytest.mark.parametrize(
    "model",
    [
        lh.LocalHomology(80, max_seconds=0),
        lh.PersistentLocalClustering((60, 90), max_seconds=0),
        lh.PersistentLocalHomology(n_neighbors=None, max_seconds=0),
    ],
)
def test_every_estimator_honours_the_limit(model):
    with pytest.raises(lh.BudgetError, match="max_seconds"):
        model.fit(lh.load_embedding("sample:words", limit=250))


def test_an_automatic_scale_does_not_shrink_for_time():
    with pytest.raises(lh.BudgetError, match="max_seconds"):
        lh.LocalHomology(max_seconds=0).fit(np.r_[np.eye(100), -np.eye(100)])


def test_the_cost_of_a_call_is_not_counted_for_each_small_link(clock, caplog):
    def compute(links, degree):
        clock.now[0] += 2e-3 + 1e-5 * len(links)

    effort.check_effort(np.full(10**6, 50), 1, compute, Work(n_jobs=1))
    assert not caplog.text
