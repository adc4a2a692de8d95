"""A numba type that holds eight floats and does arithmetic on all of them at once.

A kernel written for one network, over arrays of `Lanes`, trains eight. Each lane is plain IEEE
arithmetic in program order, so results do not depend on how wide the processor's vectors are.

Lanes mix with numbers in `+ - * /`, `<`, `>`, `min` and `max`. A comparison gives 1.0 or 0.0 in
each lane, for `where` and `total`. The functions here can be called from kernels only.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_ZERO = ir.Constant(_VECTOR, None)
_INDEX = ir.IntType(32)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = LanesType()
Lanes = Any
LaneArray = Any
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _vectors(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """The arguments as vectors, each plain number copied to every lane."""

    def widen(value: Any, kind: Any) -> Any:
        number = context.cast(builder, value, kind, types.float64)
        first = builder.insert_element(_ZERO, number, _INDEX(0))
        return builder.shuffle_vector(first, _ZERO, ir.VectorType(_INDEX, WIDTH)(None))

    return [v if k == _LANES else widen(v, k) for v, k in zip(args, signature.args, strict=True)]


def _define(functions: list[Any], emit: Callable[..., Any]) -> None:
    """Teach numba a function of two arguments, of which at least one is Lanes."""
    for function in functions:
        type_callable(function)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
        for pair in [(LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)]:
            lower_builtin(function, *pair)(lambda c, b, s, args: emit(b, *_vectors(c, b, s, args)))


_define([operator.add, operator.iadd], ir.IRBuilder.fadd)
_define([operator.sub, operator.isub], ir.IRBuilder.fsub)
_define([operator.mul, operator.imul], ir.IRBuilder.fmul)
_define([operator.truediv, operator.itruediv], ir.IRBuilder.fdiv)
_define([operator.lt], lambda b, x, y: b.uitofp(b.fcmp_ordered("<", x, y), _VECTOR))
_define([operator.gt], lambda b, x, y: b.uitofp(b.fcmp_ordered(">", x, y), _VECTOR))
_define([min], lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
_define([max], lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _LANES(number), lambda *call: _vectors(*call)[0]


@intrinsic
def where(_: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, `then` where the condition is not zero and `otherwise` elsewhere."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        test, a, b = _vectors(context, builder, signature, args)
        return builder.select(builder.fcmp_ordered("!=", test, _ZERO), a, b)

    return _LANES(condition, then, otherwise), emit


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, first to last."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = builder.extract_element(args[0], _INDEX(0))
        for lane in range(1, WIDTH):
            result = builder.fadd(result, builder.extract_element(args[0], _INDEX(lane)))
        return result

    return types.float64(_LANES), emit


@intrinsic
def as_lanes(_: Any, floats: Any) -> Any:
    """View a C-ordered float array of shape (..., WIDTH) as an array of Lanes of shape (...)."""
    if (floats.dtype, floats.layout) != (types.float64, "C"):
        return None
    kind = types.Array(_LANES, floats.ndim - 1, "C", aligned=False)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source = context.make_array(floats)(context, builder, args[0])
        view = context.make_array(kind)(context, builder)
        context.populate_array(
            view,
            data=builder.bitcast(source.data, view.data.type),
            shape=cgutils.unpack_tuple(builder, source.shape)[:-1],
            strides=cgutils.unpack_tuple(builder, source.strides)[:-1],
            itemsize=context.get_constant(types.intp, 8 * WIDTH),
            meminfo=source.meminfo,
        )
        context.nrt.incref(builder, kind, view._getvalue())
        return view._getvalue()

    return kind(floats), emit
