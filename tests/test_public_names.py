import inspect
import re
from pathlib import Path

import pytest

import lhgudhi as lh

NAMES = [name for name in lh.__all__ if name != "__version__"]
HIDDEN = re.findall(r'- "!(.+)"', (Path(__file__).parents[1] / "mkdocs.yml").read_text(encoding="utf-8"))


def shown_methods():
    """Our methods of the public classes, inherited ones too, that the API page's filters let through."""
    methods = {}
    for owner in filter(inspect.isclass, (getattr(lh, name) for name in NAMES)):
        for name, method in inspect.getmembers(owner, lambda m: inspect.isfunction(m) or inspect.ismethod(m)):
            hidden = any(re.search(pattern, name) for pattern in HIDDEN)
            if method.__module__.startswith("lhgudhi") and not hidden:
                methods[method.__qualname__] = method
    return [pytest.param(method, id=name) for name, method in sorted(methods.items())]


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_has_an_example_and_says_what_it_returns(name):
    thing = getattr(lh, name)
    assert ">>> " in thing.__doc__
    if inspect.isfunction(thing) and inspect.signature(thing).return_annotation is not None:
        assert "Returns\n" in thing.__doc__


@pytest.mark.parametrize("method", shown_methods())
def test_a_public_method_has_an_example_and_says_what_it_returns(method):
    text = inspect.getdoc(method) or ""
    assert ">>> " in text
    if inspect.signature(method).return_annotation is not None:
        assert "Returns\n" in text
