import ast
from pathlib import Path

import pytest

import lhgudhi

LAYERS = [
    "version",
    "_runtime",
    "geometry",
    "homology",
    "inputs",
    "analysis",
    "views",
    "saved",
    "plugins",
    "cli",
    "__main__",
]
ROOT = Path(lhgudhi.__file__).parent
MODULES = sorted(path.relative_to(ROOT) for path in ROOT.rglob("*.py") if path.name != "__init__.py")


def imports(module):
    """Every imported name, also inside functions, as a list of its parts."""
    for node in ast.walk(ast.parse((ROOT / module).read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports_run_one_way(module):
    # The package itself offers every public name, so it stands just above the views.
    used = {name[1] if len(name) > 1 else "saved" for name in imports(module) if name[0] == "lhgudhi"}
    assert used <= set(LAYERS[: LAYERS.index(module.with_suffix("").parts[0]) + 1])


def test_one_module_asks_gudhi_for_persistence():
    asking = [
        str(m)
        for m in MODULES
        if any(call in (ROOT / m).read_text("utf-8") for call in ("compute_persistence", "RipsPers"))
    ]
    assert asking == [str(Path("topology/persistence.py"))]
