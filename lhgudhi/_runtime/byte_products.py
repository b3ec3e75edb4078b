"""Products of 8-bit vectors by AVX-512 VNNI, which does eight times the work of float32's AVX2 in a step."""

import functools
from collections.abc import Sequence
from typing import Any

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.typing import Signature

from lhgudhi._runtime.simd import Context, NumbaType, Typed, Value, intrinsic

HEIGHT, WIDTH = 6, 64  # of a patch, whose sums fill the registers
OFFSET, SCALE, LIMIT = range(3)  # the rows of a table of terms
_LANES = 16
_I32, _I64 = ir.IntType(32), ir.IntType(64)
_WORDS, _FLOATS = ir.VectorType(_I32, _LANES), ir.VectorType(ir.FloatType(), _LANES)


@functools.cache
def available() -> bool:
    config: Any = numba.config
    if config.CPU_NAME or config.CPU_FEATURES is not None or not config.ENABLE_AVX:
        return False
    try:
        return bool(binding.get_host_cpu_features().get("avx512vnni"))
    except RuntimeError:
        return False


class _Table:
    """Addresses in a C-ordered matrix."""

    def __init__(self, context: Context, builder: ir.IRBuilder, kind: NumbaType, value: Value) -> None:
        array = context.make_array(kind)(context, builder, value)
        self.builder, self.data, self.width = builder, array.data, builder.extract_value(array.shape, 1)

    def address(self, row: Value, column: Value) -> Value:
        return self.builder.gep(self.data, [self.builder.add(self.builder.mul(row, self.width), column)])

    def lanes(self, row: Value, column: Value, vector: ir.VectorType) -> Value:
        return self.builder.load(
            self.builder.bitcast(self.address(row, column), vector.as_pointer()), align=1
        )

    def repeated(self, row: Value, column: Value, vector: ir.VectorType) -> Value:
        empty, b = vector(ir.Undefined), self.builder
        first = b.insert_element(empty, b.load(self.address(row, column)), _I32(0))
        return b.shuffle_vector(first, empty, _WORDS(None))


def _generate(context: Context, b: ir.IRBuilder, signature: Signature, arguments: Sequence[Value]) -> Value:
    tables = (_Table(context, b, kind, value) for kind, value in zip(signature.args, arguments[:5]))
    rows, panels, row_terms, column_terms, masks = tables
    top, left = arguments[5:]
    kind = ir.FunctionType(_WORDS, [_WORDS] * 3)
    multiply_add = cgutils.get_or_insert_function(b.module, kind, "llvm.x86.avx512.vpdpbusd.512")
    across, down = range(0, WIDTH, _LANES), [b.add(top, _I64(i)) for i in range(HEIGHT)]
    # A panel has a line for every four coordinates, and a last one that undoes the rows' shift to unsigned bytes.
    first_line = b.mul(b.udiv(left, _I64(WIDTH)), b.add(rows.width, _I64(1)))
    starts = [panels.lanes(b.add(first_line, rows.width), _I64(j), _WORDS) for j in across]
    sums = [[cgutils.alloca_once_value(b, start) for start in starts] for _ in down]
    with cgutils.for_range(b, rows.width) as loop:
        columns = [panels.lanes(b.add(first_line, loop.index), _I64(j), _WORDS) for j in across]
        for i, totals in zip(down, sums):
            four = rows.repeated(i, loop.index, _WORDS)
            for total, column in zip(totals, columns):
                b.store(b.call(multiply_add, [b.load(total), four, column]), total)
    for place, (i, totals) in enumerate(zip(down, sums)):
        ours, mask = [row_terms.repeated(_I64(term), i, _FLOATS) for term in range(3)], _I64(0)
        for j, total in zip(across, totals):
            theirs = [column_terms.lanes(_I64(term), b.add(left, _I64(j)), _FLOATS) for term in range(3)]
            product = b.fmul(b.fmul(b.sitofp(b.load(total), _FLOATS), ours[SCALE]), theirs[SCALE])
            value = b.fsub(b.fadd(ours[OFFSET], theirs[OFFSET]), product)
            passed = b.or_(*(b.fcmp_ordered("<=", value, side[LIMIT]) for side in (ours, theirs)))
            mask = b.or_(mask, b.shl(b.zext(b.bitcast(passed, ir.IntType(_LANES)), _I64), _I64(j)))
        b.store(mask, masks.address(_I64(0), _I64(place)))
    return context.get_dummy_value()


@intrinsic
def sift_patch(
    typing_context: Context,
    rows: NumbaType,
    panels: NumbaType,
    row_terms: NumbaType,
    column_terms: NumbaType,
    masks: NumbaType,
    top: NumbaType,
    left: NumbaType,
) -> Typed:
    """Set bit j of `masks[0, i]` where the two offsets, less the scaled product, are within either limit."""
    return types.none(rows, panels, row_terms, column_terms, masks, types.int64, types.int64), _generate
