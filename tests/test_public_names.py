import inspect

import pytest

import lhgudhi as lh

NAMES = [name for name in lh.__all__ if name != "__version__"]


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_has_an_example_and_says_what_it_returns(name):
    thing = getattr(lh, name)
    assert ">>> " in thing.__doc__
    if inspect.isfunction(thing):
        assert "return" in thing.__annotations__
