"""All that knows numba's insides: compiling, caching, and eight floats at a time."""
