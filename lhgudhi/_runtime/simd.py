"""Vector instructions for the kernels, as numba intrinsics that LLVM fits to any processor.

The auto-vectoriser will not do: it may reorder a sum, and it ignores loops as short as ours.
"""

import itertools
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
GRID_LANES = 32
TILE = 4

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


def _gap_sums(b: ir.IRBuilder, rows: _Rows, pairs: Sequence[Sequence[Value]]) -> list[Value]:
    """The squared distances of pairs of rows, each summed in an order that the others do not affect."""
    sums = [cgutils.alloca_once_value(b, rows.vector(None)) for _ in pairs]
    with cgutils.for_range(b, rows.chunks) as loop:
        for total, (i, j) in zip(sums, pairs):
            gap = b.fsub(rows.load(i, loop.index), rows.load(j, loop.index))
            b.store(_call(b, f"llvm.fmuladd.v{SUM_LANES}f64", rows.vector, [gap, gap, b.load(total)]), total)
    # Lanes are added left to right, so in low dimensions the bits are SciPy's and GUDHI's.
    name, zero = f"llvm.vector.reduce.fadd.v{SUM_LANES}f64", ir.DoubleType()(-0.0)
    return [_call(b, name, zero.type, [zero, b.load(total)]) for total in sums]


@intrinsic
def squared_gap(typing_context: Context, matrix: NumbaType, i: NumbaType, j: NumbaType) -> Typed:
    """The squared distance of two float64 rows."""

    def generate(
        context: Context, b: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        rows = _Rows(context, b, signature.args[0], arguments[0], SUM_LANES)
        return _gap_sums(b, rows, [arguments[1:]])[0]

    return types.float64(matrix, types.int64, types.int64), generate


@intrinsic
def squared_gaps(
    typing_context: Context, matrix: NumbaType, pairs: NumbaType, at: NumbaType, out: NumbaType
) -> Typed:
    """The same for `TILE` rows of the int64 `pairs`, from `at` on, written to `out` from `at` on."""

    def generate(
        context: Context, b: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        rows = _Rows(context, b, matrix, arguments[0], SUM_LANES)
        named = _Rows(context, b, pairs, arguments[1], 2)
        places = [b.add(arguments[2], _I64(i)) for i in range(TILE)]
        ends = [[b.extract_element(named.load(at, _I64(0)), _I32(end)) for end in (0, 1)] for at in places]
        results = context.make_array(out)(context, b, arguments[3]).data
        for place, total in zip(places, _gap_sums(b, rows, ends)):
            b.store(total, b.gep(results, [place]))
        return context.get_dummy_value()

    return types.none(matrix, pairs, types.int64, out), generate


def _add_adjacent(b: ir.IRBuilder, left: Value, right: Value, count: int) -> Value:
    """The sums of the first `count` pairs of adjacent lanes, in two vectors laid end to end."""
    lanes = ir.VectorType(_I32, count)
    even, odd = (b.shuffle_vector(left, right, lanes(list(range(at, 2 * count, 2)))) for at in (0, 1))
    return b.add(even, odd)


@intrinsic
def product_tile(
    typing_context: Context, grid: NumbaType, top: NumbaType, left: NumbaType, out: NumbaType
) -> Typed:
    """Write to the int32 `out[i, j]` the product of int16 rows `top + i` and `j`, for a tile from j = `left`."""

    def generate(
        context: Context, b: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        rows, half = _Rows(context, b, grid, arguments[0], GRID_LANES), GRID_LANES // 2
        totals = [cgutils.alloca_once_value(b, ir.VectorType(_I32, half)(None)) for _ in range(TILE**2)]
        wide = ir.VectorType(_I32, GRID_LANES)
        # A quarter of the tile at a time, so that its sums stay in registers.
        for down, across in itertools.product([(0, 1), (2, 3)], repeat=2):
            with cgutils.for_range(b, rows.chunks) as loop:
                for i, j in itertools.product(down, across):
                    x, y = (
                        rows.load(b.add(first, _I64(at)), loop.index)
                        for first, at in zip(arguments[1:3], (i, j))
                    )
                    products, total = b.mul(b.sext(x, wide), b.sext(y, wide)), totals[i * TILE + j]
                    b.store(b.add(b.load(total), _add_adjacent(b, products, products, half)), total)
        sums = [b.load(total) for total in totals]
        while len(sums) > 1:  # leaves one lane for each cell
            sums = [_add_adjacent(b, x, y, half) for x, y in zip(sums[::2], sums[1::2])]
        results = _Rows(context, b, out, arguments[3], TILE)
        for i in range(TILE):
            lanes = ir.VectorType(_I32, TILE)(list(range(i * TILE, (i + 1) * TILE)))
            results.store(
                b.shuffle_vector(sums[0], sums[0], lanes), _I64(i), b.udiv(arguments[2], _I64(TILE))
            )
        return context.get_dummy_value()

    return types.none(grid, types.int64, types.int64, out), generate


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
