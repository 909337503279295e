"""Values and smooth gradients of gridded fields, particles that move through them, and pictures of them.

    field = splinecast.Field(array)          # array[i, j, k] lies at x = i, y = j, z = k
    value, gradient = field.sample(points)   # (N,), (N, 3)

Keyword options are the program's, with `_` for `-`.
"""
from ._field import Fate, Field, Trace
from ._library import ArgumentError, Error, OutOfMemoryError
from ._library import version as _version
from ._picture import Picture
from ._pictures import render, view

__all__ = ["ArgumentError", "Error", "Fate", "Field", "OutOfMemoryError", "Picture", "Trace", "render", "view"]
__version__ = _version()
