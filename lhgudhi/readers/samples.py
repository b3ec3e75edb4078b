"""The words and shapes that come with the package."""

import importlib.resources
from pathlib import Path

from lhgudhi._runtime import checks
from lhgudhi.datasets.shapes import SHAPES
from lhgudhi.readers import meaning
from lhgudhi.readers.table import Reading, Table


def read_sample(name: str, reading: Reading) -> Table | Path:
    checks.choice("the sample", name, ("words", "bank", *SHAPES))
    if name in SHAPES:
        return meaning.of_array(SHAPES[name](), reading)
    return Path(str(importlib.resources.files("lhgudhi.datasets") / "sample" / f"{name}.npz"))
