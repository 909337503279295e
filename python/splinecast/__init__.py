"""Values and smooth gradients of gridded fields, particles that move through them, and pictures of them.

    field = splinecast.Field(array)          # array[i, j, k] lies at x = i, y = j, z = k
    value, gradient = field.sample(points)   # (N,), (N, 3)

Keyword options are the program's, with `_` for `-`. `splinecast.ndimage` has SciPy's resampling functions, and
`splinecast.torch`, which you import by itself, a sampler that PyTorch can differentiate.
"""
from . import ndimage
from ._atoms import Atoms, read_atoms
from ._field import Field
from ._library import ArgumentError, Error, OutOfMemoryError
from ._library import version as _version
from ._particles import Fate, Relaxed, Trace
from ._picture import Picture
from ._pictures import render, render_to, view
from ._results import Mesh, mesh, save_mesh, stats

__all__ = ["ArgumentError", "Atoms", "Error", "Fate", "Field", "Mesh", "OutOfMemoryError", "Picture", "Relaxed",
           "Trace", "mesh", "ndimage", "read_atoms", "render", "render_to", "save_mesh", "stats", "view"]
__version__ = _version()
