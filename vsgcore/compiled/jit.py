"""Compiling kernels, caching their machine code, and letting Ctrl-C into them.

`@kernel` is for a function that Python calls. `@kernel_part` is for one that only kernels call,
and `@kernel_inline` for such a function in an inner loop, which is compiled into its callers.
"""

import contextlib
import functools
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, register_jitable

from vsgcore.files import PACKAGE, source_hash

if numba.config.DISABLE_JIT:
    raise RuntimeError("vsgcore's kernels run only when compiled: unset NUMBA_DISABLE_JIT.")

# Dividing by zero gives inf, as in numpy, and no C wrapper is built, which saves compile time.
# There is no fastmath, so that every processor gets the same digits.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

kernel_part = register_jitable(**_OPTIONS)
kernel_inline = register_jitable(**_OPTIONS, forceinline=True)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and cache the machine code on disk."""
    # numba notices edits to a kernel's own file only. It names the cached code after the function,
    # so a hash of all kernels in that name makes it notice an edited callee too.
    function.__qualname__ += f"_{_hash_of_all_kernels()}"
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    with contextlib.suppress(RuntimeError):  # no folder is writable: compile in each process
        compiled._cache = _Cache(function)
    return compiled


class _Cache(FunctionCache):
    """numba's cache, except that a file cut short, as by a crash, counts as missing."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except (EOFError, pickle.UnpicklingError):
            self.flush()  # saving reads the index too, so it needs a sound one
            return None


@functools.cache
def _hash_of_all_kernels() -> str:
    """Of this folder, and of every other file of the package that holds compiled code."""
    here = Path(__file__).parent
    sources = PACKAGE.rglob("*.py")
    return source_hash(p for p in sources if p.parent == here or b"@kernel" in p.read_bytes())


@intrinsic
def allow_interrupt(_typing_context: Any) -> Any:
    """Let Python handle a pending Ctrl-C. A kernel that can run for long calls this as it goes.

    In C it would be: take the GIL; `status = PyErr_CheckSignals()`; release it; raise if status.
    """

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        python = context.get_python_api(builder)
        returns_int = ir.FunctionType(ir.IntType(32), [])
        check = cgutils.get_or_insert_function(builder.module, returns_int, "PyErr_CheckSignals")
        gil = python.gil_ensure()
        status = builder.call(check, [])
        python.gil_release(gil)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return numba.types.none(), generate
