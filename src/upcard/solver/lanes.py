"""Lanes: a row of floats that compiled code adds and multiplies as one value.

Numba can vectorise a plain loop over a row, but it first checks that the rows do not overlap, and
for a short row those checks cost more than the arithmetic. A value of this type is an LLVM vector,
which becomes the widest instructions that the machine has, with no loop and no checks.

Numba's cache does not notice a change to this file. After one, change ``kernels.py`` too.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32  #: enough to keep the vector units busy, and few enough to stay in their registers

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INSTRUCTIONS = {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_OPERANDS = [(_lanes, _lanes), (_lanes, types.float64), (types.float64, _lanes)]


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, rows: Any, row: Any) -> Any:
    """``load(rows, row)``: the row'th run of LANES floats in a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, rows, *args), align=8)

    return _lanes(rows, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, rows: Any, row: Any, value: Any) -> Any:
    """``store(rows, row, value)``: the reverse of ``load``."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, rows, *args[:2])
        builder.store(args[2], address, align=8)

    return types.void(rows, types.int64, _lanes), emit


@intrinsic  # type: ignore[untyped-decorator]
def at_least(_: Any, value: Any, least: Any) -> Any:
    """``at_least(value, least)``: the lanes, with any below the float ``least`` raised to it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector, floor = args[0], _as_vector(builder, args[1])
        return builder.select(builder.fcmp_ordered(">", vector, floor), vector, floor)

    return _lanes(_lanes, types.float64), emit


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    start = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(start, _VECTOR.as_pointer()), [row])


def _as_vector(builder: Any, value: Any) -> Any:
    """The value itself, or a float repeated in every lane."""
    if value.type == _VECTOR:
        return value
    first = ir.IntType(32)(0)
    vector = builder.insert_element(_VECTOR(ir.Undefined), value, first)
    return builder.shuffle_vector(vector, vector, ir.VectorType(first.type, LANES)(None))


def _define(operation: Callable[..., Any], instruction: str) -> None:
    """Let an operator take lanes on one side, and lanes or a float on the other."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = [_as_vector(builder, arg) for arg in args]
        return getattr(builder, instruction)(*vectors, flags=["contract"])

    def result_type(left: Any, right: Any) -> Any:
        return _lanes if (left, right) in _OPERANDS else None

    type_callable(operation)(lambda context: result_type)
    for operands in _OPERANDS:
        lower_builtin(operation, *operands)(emit)


for _operation, _instruction in _INSTRUCTIONS.items():
    _define(_operation, _instruction)
