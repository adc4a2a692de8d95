"""All that knows numba's insides. Nothing here is part of either paper.

A *kernel* is a function that numba compiles. To follow a kernel elsewhere in the package, read:

1. `lanes`: its docstring alone. It explains how code written for one float runs on eight.
2. `numerics`: tanh, exp, V Vᵀ and a linear solve, each equal to one line of numpy.
3. `jit`: the decorators, and the cache of machine code.
"""
