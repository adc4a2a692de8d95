"""Compiling kernels, caching their machine code, and letting Ctrl-C into them."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from vsgcore.files import PACKAGE, source_hash

if numba.config.DISABLE_JIT:
    raise RuntimeError("vsgcore's kernels run only when compiled: unset NUMBA_DISABLE_JIT.")


@functools.cache
def _source_hash() -> str:
    """Of this folder, and of every file of the package that holds compiled code."""
    here, paths = Path(__file__).parent, PACKAGE.rglob("*.py")
    return source_hash(p for p in paths if p.parent == here or b"@kernel" in p.read_bytes())


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use and cache on disk. No fastmath: every processor gets the same digits."""
    # numba notices edits to a kernel's own file only. It names the cached code after the function,
    # in whichever folder it can write to, so this name makes it notice an edited callee too.
    function.__qualname__ += f"_{_source_hash()}"
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    with contextlib.suppress(RuntimeError):  # no folder is writable: compile in each process
        compiled.enable_caching()
    return compiled


# Functions that only kernels call. Those in inner loops are compiled into their callers.
kernel_part = register_jitable(error_model="numpy", no_cfunc_wrapper=True)
kernel_inline = register_jitable(error_model="numpy", no_cfunc_wrapper=True, forceinline=True)


@intrinsic
def allow_interrupt(_: Any) -> Any:
    """Let Python handle a pending Ctrl-C. A kernel that can run for long calls this as it goes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        returns_int = ir.FunctionType(ir.IntType(32), [])
        check = cgutils.get_or_insert_function(builder.module, returns_int, "PyErr_CheckSignals")
        gil = python.gil_ensure()
        status = builder.call(check, [])
        python.gil_release(gil)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return numba.types.none(), emit
