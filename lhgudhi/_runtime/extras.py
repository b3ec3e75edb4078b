"""Optional dependencies."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as fault:
        raise ModuleNotFoundError(
            f'this needs {module}, from lhgudhi[{extra}]; in your clone of lhgudhi run: pip install ".[{extra}]"'
        ) from fault
