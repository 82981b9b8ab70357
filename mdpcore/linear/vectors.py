# mypy: allow-untyped-decorators, allow-untyped-calls
"""A number type for compiled kernels that holds one float for each of `LANES` discounts.

Arithmetic on it becomes vector instructions, so a kernel written for one γ serves them all at a few
times the cost.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import intrinsic, lower_builtin, register_model, type_callable

from mdpcore.arrays import Floats
from mdpcore.kernels import inner_kernel

LANES = 16

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_operation: Callable[[Any], Any] = intrinsic  # callers leave out the first argument


class _LanesType(types.Type):
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _LanesType("lanes")


def _number(table: Any) -> Any:
    return _LANES if table.ndim == 2 else types.float64


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = signature.args[0]
    data = context.make_array(table)(context, builder, arguments[0]).data
    return builder.gep(
        builder.bitcast(data, context.get_value_type(_number(table)).as_pointer()), [arguments[1]]
    )


def _in_every_lane(builder: Any, number: Any) -> Any:
    if number.type == _VECTOR:
        return number
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@_operation
def load(_: Any, table: Any, row: Any) -> Any:
    """A row of a C-ordered float array with `LANES` columns, or a plain float if the array is flat."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _number(table)(table, types.int64), build


@_operation
def store(_: Any, table: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.none(table, types.int64, _number(table)), build


@_operation
def spread(_: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _LANES(types.float64), lambda _, builder, __, arguments: _in_every_lane(builder, arguments[0])


@_operation
def greatest(_: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [_VECTOR])
        reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fmax.v{LANES}f64")
        return builder.call(reduce, arguments, fastmath=("nnan", "nsz"))

    return types.float64(_LANES), build


@_operation
def larger(_: Any, left: Any, right: Any) -> Any:
    """Lane by lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return _LANES(_LANES, _LANES), build


def _define(symbol: Any, instruction: str) -> None:
    """A float beside lanes counts in each of them."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sides = (_in_every_lane(builder, side) for side in arguments)
        return getattr(builder, instruction)(*sides, flags=("contract",))

    both = [(_LANES, _LANES), (_LANES, types.float64), (types.float64, _LANES)]
    type_callable(symbol)(lambda _: lambda left, right: _LANES if (left, right) in both else None)
    for sides in both:
        lower_builtin(symbol, *sides)(build)


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@inner_kernel
def magnitude(lanes: Any) -> Any:
    return larger(lanes, 0.0 - lanes)


@inner_kernel
def mean_of(rows: Any, row: Any, amounts: Floats, sides: int, side: int) -> Any:
    """A sparse row times a table that has `sides` rows for each of its columns."""
    total = spread(0.0)
    for entry in range(rows.offsets[row], rows.offsets[row + 1]):
        total += rows.weights[entry] * load(amounts, sides * rows.targets[entry] + side)
    return total


def lane_table(rows: int) -> Floats:
    """Rows of `LANES` floats that begin on cache lines."""
    space = np.empty(rows * LANES + 8)
    first = -space.ctypes.data // 8 % 8
    return space[first : first + rows * LANES].reshape(rows, LANES)
