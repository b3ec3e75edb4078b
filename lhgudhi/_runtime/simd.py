"""Vector instructions for the kernels, as numba intrinsics that LLVM fits to any processor.

The auto-vectoriser will not do: it may reorder a sum, and it ignores loops as short as ours.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing import Signature

intrinsic: Any = extending.intrinsic
Value: TypeAlias = ir.Value
# numba publishes no types for these two.
Context: TypeAlias = Any
NumbaType: TypeAlias = Any
Typed: TypeAlias = tuple[Signature, Callable[..., Value]]

SUM_LANES = 8
RANK_LANES = 32
TILE_ROWS, TILE_COLUMNS = 2, 4

_I32, _I64 = ir.IntType(32), ir.IntType(64)


@intrinsic
def lowest_bit(typing_context: Context, word: NumbaType) -> Typed:
    """The position of the lowest set bit of a 64-bit word that is not zero."""

    def generate(
        context: Context, builder: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        return builder.cttz(arguments[0], ir.Constant(ir.IntType(1), 1))

    return types.int64(word), generate


@intrinsic
def prefetch(typing_context: Context, matrix: NumbaType, row: NumbaType, column: NumbaType) -> Typed:
    """Ask for the cache line of an entry of a C-ordered matrix ahead of its use."""

    def generate(
        context: Context, b: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        address = _Rows(context, b, signature.args[0], arguments[0], 1)._address(*arguments[1:])
        hints = [b.bitcast(address, ir.IntType(8).as_pointer()), _I32(0), _I32(2), _I32(1)]
        _call(b, "llvm.prefetch.p0", ir.VoidType(), hints)
        return context.get_dummy_value()

    return types.none(matrix, types.int64, types.int64), generate


class _Rows:
    """Loads vectors from the rows of a C-ordered matrix whose width is a multiple of `lanes`."""

    def __init__(
        self, context: Context, builder: ir.IRBuilder, array_type: NumbaType, value: Value, lanes: int
    ) -> None:
        self.builder, self.lanes = builder, lanes
        array = context.make_array(array_type)(context, builder, value)
        self.data, self.width = array.data, builder.extract_value(array.shape, 1)
        self.chunks = builder.udiv(self.width, _I64(lanes))
        self.vector = ir.VectorType(context.get_data_type(array_type.dtype), lanes)

    def load(self, row: Value, chunk: Value) -> Value:
        return self.builder.load(self._address(row, chunk), align=1)

    def store(self, values: Value, row: Value, chunk: Value) -> None:
        self.builder.store(values, self._address(row, chunk), align=1)

    def _address(self, row: Value, chunk: Value) -> Value:
        b = self.builder
        offset = b.add(b.mul(row, self.width), b.mul(chunk, _I64(self.lanes)))
        return b.bitcast(b.gep(self.data, [offset]), self.vector.as_pointer())

    def splat(self, integer: Value) -> Value:
        empty = self.vector(ir.Undefined)
        first = self.builder.insert_element(empty, self.builder.trunc(integer, self.vector.element), _I32(0))
        return self.builder.shuffle_vector(first, empty, ir.VectorType(_I32, self.lanes)(None))

    def larger(self, a: Value, b: Value) -> Value:
        return self.builder.select(self.builder.icmp_signed(">", a, b), a, b)


def _call(builder: ir.IRBuilder, name: str, returns: ir.Type, arguments: Sequence[Any]) -> Value:
    signature = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _squared_gaps(height: int, width: int) -> Any:
    """Squared distances from `height` rows to `width` rows, summed in an order that neither affects."""
    result = types.UniTuple(types.float64, height * width)

    def generate(
        context: Context, b: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        rows = _Rows(context, b, signature.args[0], arguments[0], SUM_LANES)
        sums = [cgutils.alloca_once_value(b, rows.vector(None)) for _ in range(height * width)]
        with cgutils.for_range(b, rows.chunks) as loop:
            left = [rows.load(b.add(arguments[1], _I64(i)), loop.index) for i in range(height)]
            right = [rows.load(b.add(arguments[2], _I64(j)), loop.index) for j in range(width)]
            for total, gap in zip(sums, [b.fsub(x, y) for x in left for y in right]):
                name = f"llvm.fmuladd.v{SUM_LANES}f64"
                b.store(_call(b, name, rows.vector, [gap, gap, b.load(total)]), total)
        # Lanes are added left to right, so in low dimensions the bits are SciPy's and GUDHI's.
        name, zero = f"llvm.vector.reduce.fadd.v{SUM_LANES}f64", ir.DoubleType()(-0.0)
        return context.make_tuple(b, result, [_call(b, name, zero.type, [zero, b.load(s)]) for s in sums])

    def typed(typing_context: Context, matrix: NumbaType, i: NumbaType, j: NumbaType) -> Typed:
        return result(matrix, types.int64, types.int64), generate

    return intrinsic(typed)


squared_gap = _squared_gaps(1, 1)
squared_gap_tile = _squared_gaps(TILE_ROWS, TILE_COLUMNS)


@intrinsic
def both_present(
    typing_context: Context, ranks: NumbaType, u: NumbaType, v: NumbaType, time: NumbaType, chunk: NumbaType
) -> Typed:
    """A bit for each column of a chunk where rows `u` and `v` are both at most `time`."""

    def generate(
        context: Context, b: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        matrix, u, v, time, chunk = arguments
        rows = _Rows(context, b, signature.args[0], matrix, RANK_LANES)
        present = b.icmp_signed("<=", rows.larger(rows.load(u, chunk), rows.load(v, chunk)), rows.splat(time))
        return b.zext(b.bitcast(present, ir.IntType(RANK_LANES)), _I64)

    return types.int64(ranks, *[types.int64] * 4), generate


def _row_pass(step: Any) -> Any:
    """An intrinsic (ranks, out, u, v, time) that fills row `out` chunk by chunk, and returns its minimum."""

    def generate(
        context: Context, b: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        matrix, out, u, v, time = arguments
        rows = _Rows(context, b, signature.args[0], matrix, RANK_LANES)
        never = rows.splat(_I64(2 ** (rows.vector.element.width - 1) - 1))
        least = cgutils.alloca_once_value(b, never)
        with cgutils.for_range(b, rows.chunks) as loop:
            values = step(rows, loop.index, out, u, v, rows.splat(time), never)
            rows.store(values, out, loop.index)
            b.store(b.select(b.icmp_signed("<", values, b.load(least)), values, b.load(least)), least)
        name = f"llvm.vector.reduce.smin.v{RANK_LANES}i{rows.vector.element.width}"
        return b.sext(_call(b, name, rows.vector.element, [b.load(least)]), _I64)

    def typed(
        typing_context: Context, ranks: NumbaType, out: NumbaType, u: NumbaType, v: NumbaType, time: NumbaType
    ) -> Typed:
        return types.int64(ranks, *[types.int64] * 4), generate

    return intrinsic(typed)


@_row_pass
def latest(rows: _Rows, chunk: Value, out: Value, u: Value, v: Value, time: Value, never: Value) -> Value:
    """Row `out` becomes the largest of rows `u` and `v` and `time`. Row `out + 1` is cleared to "never"."""
    rows.store(never, rows.builder.add(out, _I64(1)), chunk)
    return rows.larger(rows.larger(rows.load(u, chunk), rows.load(v, chunk)), time)


@_row_pass
def move_reached(
    rows: _Rows, chunk: Value, out: Value, apex: Value, column: Value, time: Value, never: Value
) -> Value:
    """Move to row `out + 1` one `column` of row `out`, and its entries that `time` and row `apex` do not exceed."""
    b, waiting, moved = rows.builder, rows.load(out, chunk), rows.builder.add(out, _I64(1))
    named = b.icmp_signed(
        "==", rows.vector(list(range(RANK_LANES))), rows.splat(b.sub(column, b.mul(chunk, _I64(RANK_LANES))))
    )
    reached = b.or_(named, b.icmp_signed("<=", rows.larger(rows.load(apex, chunk), time), waiting))
    fresh = b.and_(reached, b.icmp_signed("<", waiting, never))
    rows.store(b.select(fresh, waiting, rows.load(moved, chunk)), moved, chunk)
    return b.select(reached, never, waiting)
