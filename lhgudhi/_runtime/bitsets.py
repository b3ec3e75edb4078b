"""Sets of small numbers for the kernels, each one wide integer that can stay in registers.

They take `&`, `^`, `~`, unary `-` and truth tests, as integers do.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba.extending
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature

from lhgudhi._runtime.simd import Context, NumbaType, Typed, Value, intrinsic

extending: Any = numba.extending


class _Bitset(types.Type):
    def __init__(self, words: int) -> None:
        self.bits = 64 * words
        super().__init__(f"bitset{self.bits}")


@extending.register_model(_Bitset)
class _Model(extending.models.PrimitiveModel):
    def __init__(self, models: Any, kind: _Bitset) -> None:
        super().__init__(models, kind, ir.IntType(kind.bits))


def _define(operation: Callable[..., Any], operands: int, emit: Callable[..., Value]) -> None:
    def unary(a: NumbaType) -> NumbaType:
        return (types.boolean if operation is bool else a) if isinstance(a, _Bitset) else None

    def binary(a: NumbaType, b: NumbaType) -> NumbaType:
        return unary(a) if a == b else None

    extending.type_callable(operation)(lambda context: unary if operands == 1 else binary)
    extending.lower_builtin(operation, *[_Bitset] * operands)(lambda context, b, _, given: emit(b, *given))


_define(operator.and_, 2, ir.IRBuilder.and_)
_define(operator.xor, 2, ir.IRBuilder.xor)
_define(operator.ixor, 2, ir.IRBuilder.xor)
_define(operator.invert, 1, ir.IRBuilder.not_)
_define(operator.neg, 1, ir.IRBuilder.neg)
_define(bool, 1, cgutils.is_not_null)


@intrinsic
def row_set(typing_context: Context, matrix: NumbaType, row: NumbaType, words: NumbaType) -> Typed:
    """A row of a C-ordered uint64 matrix, which has as many columns as the tuple `words` has items."""
    kind = _Bitset(len(words))

    def generate(context: Context, b: ir.IRBuilder, _: Any, arguments: list[Value]) -> Value:
        data = context.make_array(matrix)(context, b, arguments[0]).data
        rows = b.bitcast(data, ir.IntType(kind.bits).as_pointer())
        return b.load(b.gep(rows, [arguments[1]]), align=8)

    return signature(kind, matrix, types.int64, words), generate


@intrinsic
def least(typing_context: Context, members: NumbaType) -> Typed:
    """The least member of a set that is not empty."""

    def generate(context: Context, b: ir.IRBuilder, _: Any, arguments: list[Value]) -> Value:
        return b.trunc(b.cttz(arguments[0], cgutils.true_bit), ir.IntType(64))

    return types.int64(members), generate
