"""What the property tests draw from. conftest.py makes every run draw the same examples."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

SEEDS = st.integers(0, 2**32 - 1)
GENERATORS = SEEDS.map(np.random.default_rng)


def for_all(examples, **strategies):
    """Runs a test on so many examples of its arguments."""
    return lambda test: settings(max_examples=examples)(given(**strategies)(test))
