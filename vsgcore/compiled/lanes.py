"""`Lanes`: eight floats that one processor instruction handles at once (SIMD).

Read a kernel as if each `Lanes` were one float. It then trains one network, or evaluates one row
of data, and the processor does the same for seven more. Each of the eight is called a lane.

Layout. A `LaneArray` of shape (rows, columns) is a float array of shape (rows, columns, 8), seen
through `as_lanes`: the lane is the last axis. Both views share their memory, so a kernel fills the
floats, computes on the lanes, and reads its results from the floats.

Arithmetic. Lanes mix with numbers in `+ - * /`, `<`, `>`, `min` and `max`, and in nothing else:
there is no `-x`, `<=` or `==`. Lanes cannot take different branches of an `if`, so a comparison
gives a mask, with 1.0 or 0.0 in each lane:

    if a < b: x = y      becomes   x = where(a < b, y, x)
    p and q              becomes   p * q
    any(p)               becomes   total(p) > 0

Each lane is plain IEEE arithmetic in program order, so results do not depend on the processor.
`test_lanes_do_numpys_arithmetic_bit_for_bit` proves it. The rest of this file teaches numba the
type, and its functions can be called from kernels only.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from vsgcore.arrays import Floats
from vsgcore.compiled.jit import kernel_part

WIDTH = 8
FLOAT_BYTES = 8

# For annotations. A type checker, like a reader, can take a Lanes for one float.
Lanes: TypeAlias = float
LaneArray: TypeAlias = NDArray[Any]

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_ZEROS = ir.Constant(_VECTOR, None)
_INT32 = ir.IntType(32)

Values = Sequence[ir.Value]
Instruction = Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value]


class LanesType(types.Type):
    """numba's type for a Lanes."""

    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    """In machine code, a Lanes is LLVM's vector of eight doubles."""

    def __init__(self, manager: Any, numba_type: LanesType) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = LanesType()


def _as_vectors(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values
) -> Values:
    """The arguments of a call as vectors, with each plain number copied to every lane."""
    vectors = []
    for value, numba_type in zip(args, signature.args, strict=True):
        if numba_type != _LANES:
            number = context.cast(builder, value, numba_type, types.float64)
            in_first_lane = builder.insert_element(_ZEROS, number, _INT32(0))
            always_first = ir.Constant(ir.VectorType(_INT32, WIDTH), None)
            value = builder.shuffle_vector(in_first_lane, _ZEROS, always_first)
        vectors.append(value)
    return vectors


def _overload(function: Callable[..., Any], instruction: Instruction) -> None:
    """Compile `function(a, b)` to this instruction wherever a or b is a Lanes."""

    def result_type(a: types.Type, b: types.Type) -> types.Type | None:
        return _LANES if _LANES in (a, b) else None

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values
    ) -> ir.Value:
        a, b = _as_vectors(context, builder, signature, args)
        return instruction(builder, a, b)

    type_callable(function)(lambda _typing_context: result_type)
    lower_builtin(function, LanesType, LanesType)(generate)
    lower_builtin(function, LanesType, types.Number)(generate)
    lower_builtin(function, types.Number, LanesType)(generate)


def _less(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.uitofp(builder.fcmp_ordered("<", a, b), _VECTOR)


def _greater(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.uitofp(builder.fcmp_ordered(">", a, b), _VECTOR)


def _minimum(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _maximum(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


_overload(operator.add, ir.IRBuilder.fadd)
_overload(operator.iadd, ir.IRBuilder.fadd)
_overload(operator.sub, ir.IRBuilder.fsub)
_overload(operator.isub, ir.IRBuilder.fsub)
_overload(operator.mul, ir.IRBuilder.fmul)
_overload(operator.imul, ir.IRBuilder.fmul)
_overload(operator.truediv, ir.IRBuilder.fdiv)
_overload(operator.itruediv, ir.IRBuilder.fdiv)
_overload(operator.lt, _less)
_overload(operator.gt, _greater)
_overload(min, _minimum)
_overload(max, _maximum)


# An intrinsic gets its arguments' types, and returns its signature and a generator of its code.


@intrinsic
def splat(_typing_context: Any, number: types.Type) -> Any:
    """A Lanes with this number in every lane."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values
    ) -> ir.Value:
        return _as_vectors(context, builder, signature, args)[0]

    return _LANES(number), generate


@intrinsic
def where(_typing_context: Any, mask: types.Type, then: types.Type, otherwise: types.Type) -> Any:
    """As `np.where`: in each lane, `then` if the mask is not zero, or else `otherwise`."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values
    ) -> ir.Value:
        condition, a, b = _as_vectors(context, builder, signature, args)
        return builder.select(builder.fcmp_ordered("!=", condition, _ZEROS), a, b)

    return _LANES(mask, then, otherwise), generate


@intrinsic
def total(_typing_context: Any, lanes: types.Type) -> Any:
    """The sum of the eight lanes, first to last, as one float."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values
    ) -> ir.Value:
        result = builder.extract_element(args[0], _INT32(0))
        for lane in range(1, WIDTH):
            result = builder.fadd(result, builder.extract_element(args[0], _INT32(lane)))
        return result

    return types.float64(_LANES), generate


@intrinsic
def as_lanes(_typing_context: Any, floats: types.Array) -> Any:
    """View a C-ordered float array of shape (..., WIDTH) as a LaneArray of shape (...)."""
    if floats.dtype != types.float64 or floats.layout != "C":
        return None  # numba then reports that no signature fits
    view_type = types.Array(_LANES, floats.ndim - 1, "C", aligned=False)

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values
    ) -> ir.Value:
        source = context.make_array(floats)(context, builder, args[0])
        view = context.make_array(view_type)(context, builder)
        context.populate_array(
            view,
            data=builder.bitcast(source.data, view.data.type),
            shape=cgutils.unpack_tuple(builder, source.shape)[:-1],
            strides=cgutils.unpack_tuple(builder, source.strides)[:-1],
            itemsize=context.get_constant(types.intp, FLOAT_BYTES * WIDTH),
            meminfo=source.meminfo,
        )
        context.nrt.incref(builder, view_type, view._getvalue())  # the view keeps the floats alive
        return view._getvalue()

    return view_type(floats), generate


@kernel_part
def lane_floats(count: int) -> Floats:
    """Zeros of shape (count, WIDTH), ready for `as_lanes`.

    They start on a multiple of 64 bytes, so that no Lanes straddles two cache lines.
    """
    floats = np.zeros((count + 1) * WIDTH)
    past_boundary = np.int64(floats.ctypes.data) // FLOAT_BYTES % WIDTH
    start = (WIDTH - past_boundary) % WIDTH
    return floats[start : start + count * WIDTH].reshape(count, WIDTH)


@kernel_part
def lane_vector(count: int) -> LaneArray:
    """As `np.zeros(count)`."""
    return as_lanes(lane_floats(count))


@kernel_part
def lane_matrix(rows: int, columns: int) -> LaneArray:
    """As `np.zeros((rows, columns))`."""
    return as_lanes(lane_floats(rows * columns).reshape(rows, columns, WIDTH))


@kernel_part
def to_lanes(block: Floats) -> Floats:
    """`block.T` for up to WIDTH rows, so that each gets a lane. Any other lanes hold zeros."""
    floats = lane_floats(block.shape[1])
    for lane in range(len(block)):
        for k in range(len(floats)):
            floats[k, lane] = block[lane, k]
    return floats


@kernel_part
def from_lanes(floats: Floats, block: Floats) -> None:
    """The way back from `to_lanes`: copy each lane to its row of `block`."""
    for lane in range(len(block)):
        for k in range(len(floats)):
            block[lane, k] = floats[k, lane]
