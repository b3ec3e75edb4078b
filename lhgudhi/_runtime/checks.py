"""Checks of options, made once at the boundary, and the errors they raise."""

import math
import numbers
import os
from typing import Any, SupportsInt, TypeVar

from lhgudhi._runtime.types import Auto, Interval

Choice = TypeVar("Choice")

MAX_SIMPLICES = 10_000_000
MAX_EDGES = 50_000_000
MAX_SECONDS = 1800.0
MAX_BAND = 16_000
MAX_BYTES = 8 * 2**30
# A simplex of this dimension has more faces than any machine holds, so it stands for "every degree".
TOP_DEGREE = 60
_LARGEST_PRIME = 46_337  # GUDHI multiplies coefficients in 32 bits


class BudgetError(ValueError):
    """A neighbourhood graph or a link is larger than `max_edges` or `max_simplices` allows, or the
    links would take longer than `max_seconds`.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> try:
    ...     lh.LocalHomology(5, max_edges=2).fit([[0], [1], [2]])
    ... except lh.BudgetError as fault:
    ...     print(str(fault).split(":")[0])
    the neighbourhood graph would have more than max_edges=2 edges
    """


class LinkTooLarge(Exception):
    """Raised by layers that know a link only by position; the caller names it in a `BudgetError`."""

    def __init__(self, link: SupportsInt) -> None:
        super().__init__(link)
        self.link = int(link)


def is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"


def integer(name: str, value: object, least: int, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        allowed = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}")
    return int(value)


def number(name: str, value: Any, least: float = 0.0, finite: bool = False) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or math.isnan(value):
        raise ValueError(f"{name} must be a number, not {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least:g}, not {value}")
    if finite and math.isinf(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return float(value)


def interval(name: str, value: Any, least: float = 0.0) -> tuple[float, float]:
    if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
        raise ValueError(f"{name} must be 'auto' or a pair (low, high), not {value!r}")
    low, high = (number(f"each end of {name}", end, least, finite=True) for end in value)
    if low >= high:
        raise ValueError(f"{name} must run from a lower to a higher value, not from {low:g} to {high:g}")
    return low, high


def auto_or_number(name: str, value: object, least: float = 0.0) -> float | Auto:
    return "auto" if is_auto(value) else number(name, value, least)


def auto_or_interval(name: str, value: object, least: float = 0.0) -> Interval | Auto:
    return "auto" if is_auto(value) else interval(name, value, least)


def degree(value: object, least: int = 0) -> int | None:
    return None if value is None else integer("max_degree", value, least, TOP_DEGREE)


def prime(value: object) -> int:
    p = integer("homology_coeff_field, a prime,", value, 2, _LARGEST_PRIME)
    if any(p % divisor == 0 for divisor in range(2, math.isqrt(p) + 1)):
        raise ValueError(f"homology_coeff_field must be a prime, not {p}")
    return p


def choice(name: str, value: Choice, allowed: tuple[object, ...]) -> Choice:
    if not any(isinstance(value, type(option)) and value == option for option in allowed):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
    return value


def seed(random_state: Any) -> int:
    """A whole number from a seed, from one of NumPy's generators, or for None from the system."""
    if random_state is None or hasattr(random_state, "bytes"):
        return int.from_bytes(os.urandom(4) if random_state is None else random_state.bytes(4))
    return integer("random_state", random_state, 0)
