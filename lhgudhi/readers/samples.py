"""The words, sentences and shapes that come with the package."""

from pathlib import Path

from lhgudhi._runtime import checks
from lhgudhi.datasets.shapes import SHAPES
from lhgudhi.readers import meaning
from lhgudhi.readers.table import Reading, Table

SENTENCES = "sample:sentences"
_FOLDER = Path(__file__).parents[1] / "datasets" / "sample"


def text_file(path: Path) -> Path:
    """The file of a text, which may be the bundled one."""
    if not str(path).startswith("sample:"):
        return path.expanduser()
    checks.choice("a sample of text", str(path), (SENTENCES,))
    return _FOLDER / "sentences.txt"


def read_sample(name: str, reading: Reading) -> Table | Path:
    if f"sample:{name}" == SENTENCES:
        raise ValueError(f"{SENTENCES} is a text, not vectors: give it to senses_in_text or senses --corpus")
    checks.choice("the sample", name, ("words", "bank", *SHAPES))
    return meaning.of_array(SHAPES[name](), reading) if name in SHAPES else _FOLDER / f"{name}.npz"
