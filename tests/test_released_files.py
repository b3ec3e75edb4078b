"""Files that released versions saved must open whole, in a process that has imported nothing else.

Each holds a dict from a name to a result and the CSV text of its table. Never rewrite one: add the next.
"""

import subprocess
import sys
from pathlib import Path

import pytest

CHECK = """
import sys, lhgudhi as lh
saved = lh.load(sys.argv[1])
words = saved.pop("embedding")
for name, (result, table) in saved.items():
    assert result.to_frame().to_csv(float_format="%.5g", lineterminator="\\n") == table, name
    assert str(result)
assert len(saved["barcodes"][0].transform(words)) == len(saved["annulus"][0].transform(words)) == len(words)
assert saved["comparison"][0].persistent.labels_at(0).max() > 0
assert saved["senses"][0].senses("bank")[0].name == "finance"
assert saved["explanation"][0].enters("river").rank > 1
assert "river" in saved["map"][0].to_html()
"""


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).with_name("saved").glob("*.lhg")), ids=lambda file: file.name
)
def test_a_released_file_opens(file):
    run = subprocess.run([sys.executable, "-c", CHECK, file], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
