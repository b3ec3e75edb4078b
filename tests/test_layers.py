"""The rules of docs/architecture.md, read off the package's source."""

import ast
import re
from pathlib import Path

import pytest

import lhgudhi
from lhgudhi._runtime.kernel_cache import COMPILED_LAYERS

LAYERS = [
    "version",
    "_runtime",
    "geometry",
    "topology",
    "datasets",
    "readers",
    "data",
    "links",
    "strata",
    "results",
    "estimators",
    "experiments",
    "words",
    "mapper",
    "views",
    "explorer",
    "storage",
    "plugins",
    "cli",
    "__main__",
]
ROOT = Path(lhgudhi.__file__).parent
MODULES = sorted(path.relative_to(ROOT) for path in ROOT.rglob("*.py") if path != ROOT / "__init__.py")
# Private in spelling only: the methods of a NamedTuple, os._exit, and spaCy's `token._`.
PUBLIC = {"_asdict", "_replace", "_fields", "_field_defaults", "_make", "_exit", "_"}


def layer_of(module):
    return module.with_suffix("").parts[0]


def parsed(module):
    return ast.parse((ROOT / module).read_text("utf-8"))


def imports(tree):
    """Every imported name, also inside functions, as a list of its parts."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def accesses(tree):
    """The line, the owner's source and the name of each attribute that is used."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(owner, name):
                yield node.lineno, ast.unparse(owner), name
            case ast.Call(ast.Name("getattr" | "hasattr" | "setattr"), [owner, ast.Constant(str(name)), *_]):
                yield node.lineno, ast.unparse(owner), name


def private_uses(tree, results):
    """A class may use its own private attributes, unless it is one of the `results`."""
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef) and node.name not in results]
    own = {use for node in classes for use in accesses(node) if use[1] in ("self", "super()")}
    return [
        f"line {line}: {owner}.{name}"
        for line, owner, name in sorted(set(accesses(tree)) - own)
        if name.startswith("_") and not name.endswith("__") and name not in PUBLIC
    ]


@pytest.fixture(scope="module")
def results():
    """The names of the classes that descend from one in results/."""
    bases, found = {}, set()
    for module in MODULES:
        for node in ast.walk(parsed(module)):
            if isinstance(node, ast.ClassDef):
                bases[node.name] = {ast.unparse(base).rpartition(".")[2] for base in node.bases}
                if layer_of(module) == "results":
                    found.add(node.name)
    while heirs := {name for name in bases if bases[name] & found} - found:
        found |= heirs
    assert found
    return found


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports_run_one_way(module):
    tree = parsed(module)
    ours = [name[1:] for name in imports(tree) if name[0] == "lhgudhi"]
    if module == Path("results/base.py"):  # a result's `save` is the one way up
        assert {name for _, owner, name in accesses(tree) if owner == "lhgudhi"} <= {"save"}
        ours = [name for name in ours if name]
    # The package itself offers every public name, so it stands as high as the last layer that has one.
    used = {name[0] if name and name[0] in LAYERS else "storage" for name in ours}
    assert used <= set(LAYERS[: LAYERS.index(layer_of(module)) + 1])


def test_kernels_stand_only_where_the_cache_sees_their_source():
    compiling = {
        layer_of(module)
        for module in MODULES
        for name in imports(parsed(module))
        if name[0] == "numba" or name[1:3] in (["_runtime", "compiled"], ["_runtime", "simd"])
    }
    assert compiling == set(COMPILED_LAYERS)


@pytest.mark.parametrize(
    "module", [m for m in MODULES if layer_of(m) in ("views", "explorer", "cli", "plugins")], ids=str
)
def test_the_outer_layers_use_no_private_attribute(module, results):
    assert private_uses(parsed(module), results) == []


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("fit._cloud.size", 1),
        ("getattr(fit, '_cloud', None)", 1),
        ("class Page:\n def show(self): self._draw(self.fit._cloud)", 1),
        ("class Fit:\n def show(self): self._draw()", 1),
        ("row._replace(x=type(row).__name__)", 0),
    ],
)
def test_private_attributes_are_noticed(source, count):
    assert len(private_uses(ast.parse(source), {"Fit"})) == count


def test_one_module_asks_gudhi_for_persistence():
    asking = [
        str(m)
        for m in MODULES
        if any(call in (ROOT / m).read_text("utf-8") for call in ("compute_persistence", "RipsPers"))
    ]
    assert asking == [str(Path("topology/persistence.py"))]


def test_the_manual_lists_every_folder_in_the_order_of_the_layers():
    page = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text("utf-8")
    folders = {layer_of(module) for module in MODULES if len(module.parts) > 1}
    assert re.findall(r"^\| `(\w+)/` \|", page, re.MULTILINE) == sorted(folders, key=LAYERS.index)
