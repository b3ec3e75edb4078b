import subprocess
import sys

import pytest

PRELUDE = """
import resource, warnings
resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30, 4 * 2**30))
warnings.simplefilter("ignore")
import numpy as np, pytest, lhgudhi as lh
"""
JOBS = {
    "a tiny ball is trivial": """
ball = np.random.default_rng(0).normal(size=(300, 3)) / 1e4
assert not lh.LocalHomology(1.0, None).fit(ball).betti_.any()
assert not lh.PersistentLocalClustering((0.5, 1.0)).fit(ball).labels_.any()
""",
    "a huge link and a huge graph are refused": """
cross = np.vstack([np.zeros(30), np.eye(30), -np.eye(30)])
for model in lh.LocalHomology(1.5, None), lh.PersistentLocalHomology(1.5, max_degree=None):
    with pytest.raises(lh.BudgetError, match="link at row.*max_degree"):
        model.fit(cross)
with pytest.raises(lh.BudgetError, match="max_edges"):
    lh.LocalHomology(50.0).fit(np.random.default_rng(0).normal(size=(200_000, 20)))
""",
}


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
@pytest.mark.parametrize("job", JOBS)
def test_under_a_memory_cap(job):
    run = subprocess.run([sys.executable, "-c", PRELUDE + JOBS[job]], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
