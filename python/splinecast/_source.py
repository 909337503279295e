"""Arrays, paths and keyword options in the forms that the library and the program take."""
from __future__ import annotations

import ctypes
import os
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Mapping, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library
from ._library import ArgumentError
from ._places import on_host

PathLike = Union[str, "os.PathLike[str]"]
# For what users of SciPy try.
HINTS = {"order": 'give filter="nearest", "linear", "cubic" or "quintic"',
         "cval": "points outside the box get NaN; splinecast.ndimage has SciPy's modes",
         "prefilter": 'filter="cubic" has the prefilter, and "bspline" has none'}


def option_value(value: Any) -> str:
    """As it would be typed: True is on, (1, 2) is 1,2 and [(1, 2), (3, 4)] is 1,2;3,4."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Mapping):  # rulers or angles, by name
        return ";".join(f"{name}:{option_value(np.ravel(points))}" for name, points in value.items())
    if isinstance(value, (list, tuple)):
        nested = any(isinstance(part, (list, tuple, np.ndarray)) or "," in str(part) for part in value)
        return (";" if nested else ",").join(map(option_value, value))
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def typed_options(options: Mapping[str, Any]) -> dict[str, str]:
    for key, value in options.items():
        if key in HINTS:
            raise ArgumentError(f"there is no option `{key}`: {HINTS[key]}")
        # Only a transfer function is a long list of numbers.
        if isinstance(value, np.ndarray) and (value.ndim > 2 or value.size > 64 and not key.endswith("transfer")):
            raise ArgumentError(f"{key} cannot be an array of the shape {value.shape} here")
    return {key.replace("_", "-"): option_value(value) for key, value in options.items() if value is not None}


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise ArgumentError(f"{text!r} holds a null character")
    return os.fsencode(text)


def option_text(options: Mapping[str, Any]) -> bytes:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"'})
    return c_text(" ".join(f'{key}="{value.translate(escapes)}"' for key, value in typed_options(options).items()))


def real_array(numbers: ArrayLike, name: str) -> NDArray[Any]:
    """With NaN for what is masked."""
    try:
        array = np.asarray(on_host(numbers))
    except ValueError:
        raise ArgumentError(f"the rows of {name} differ in length") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    mask = numbers.mask if isinstance(numbers, np.ma.MaskedArray) else False
    return np.where(mask, np.nan, array) if np.any(mask) else array


def affine_rows(affine: ArrayLike) -> NDArray[np.float64]:
    matrix = np.array(affine, np.float64)
    if matrix.shape not in ((3, 4), (4, 4)) or (matrix[3:] != [0, 0, 0, 1]).any():
        raise ArgumentError("the affine must be 3 x 4, or 4 x 4 with the last row 0, 0, 0, 1")
    return matrix[:3]


def placing(axes: int, affine: ArrayLike | None, spacing: ArrayLike | None,
            origin: ArrayLike | None) -> NDArray[np.float64] | None:
    """The affine's three rows, for a grid of two or three axes."""
    if affine is None and spacing is None and origin is None:
        return None
    matrix = np.eye(3, 4)
    if affine is None:
        matrix[range(axes), range(axes)] = spread(1 if spacing is None else spacing, (axes,), "spacing")
        matrix[:axes, 3] = spread(0 if origin is None else origin, (axes,), "origin")
    elif spacing is not None or origin is not None:
        raise ArgumentError("give either affine, or spacing and origin")
    elif axes == 3:
        return affine_rows(affine)
    else:
        flat = np.array(affine, np.float64)
        if flat.shape not in ((2, 3), (3, 3)) or (flat[2:] != [0, 0, 1]).any():
            raise ArgumentError("the affine of two axes must be 2 x 3, or 3 x 3 with the last row 0, 0, 1")
        matrix[:2, [0, 1, 3]] = flat[:2]
    if axes == 2:
        matrix[2, 2] = np.abs(matrix[:2, :2]).max()
    return matrix


def spread(numbers: ArrayLike, shape: tuple[int, ...], name: str) -> NDArray[np.float64]:
    """In C order. It may be the caller's own array."""
    array = real_array(numbers, name)
    try:
        return np.require(np.broadcast_to(array, shape), np.float64, ["C", "A"])
    except ValueError:
        raise ArgumentError(f"{name} has the shape {array.shape}, which does not fit {shape}") from None


@dataclass(frozen=True, eq=False)
class Source:
    """A path, or an array with its affine, if it was given one."""

    path: str | None = None
    array: NDArray[Any] | None = None
    affine: NDArray[np.float64] | None = None
    components: bool = False  # an array has them on a fourth axis

    @staticmethod
    def of_path(path: PathLike, components: bool = False) -> Source:
        name = os.fsdecode(path)
        # Absolute, so that it means the same after a change of folder and in another process.
        is_no_file = name.startswith("example:") or name.lower().startswith(("http://", "https://"))
        return Source(path=name if is_no_file else str(Path(name).absolute()), components=components)

    @staticmethod
    def of_array(samples: ArrayLike, affine: ArrayLike | None, components: bool = False) -> Source:
        array = real_array(samples, "the array")
        if array.ndim == 2 and not components:
            array = array[:, :, None]
        if array.ndim != 3 + components:
            raise ArgumentError(f"the array must have two or three axes, not the shape {array.shape}")
        # The library has no booleans and no long doubles.
        code = "u1" if array.dtype.kind == "b" else array.dtype.str[1:]
        array = array.astype(code if code in _library.TYPES else "f8", copy=False)
        return Source(array=array, affine=None if affine is None else affine_rows(affine), components=components)

    def struct(self, options: Mapping[str, Any]) -> _library.SourceStruct:
        """Valid while this lives."""
        struct = _library.SourceStruct(ctypes.sizeof(_library.SourceStruct), option_text(options))
        if self.array is None:
            struct.path, struct.components = c_text(str(self.path)), self.components
            return struct
        struct.data = self.array.ctypes.data
        struct.type = _library.TYPES[self.array.dtype.str[1:]]
        struct.dims[:] = self.array.shape[:3]
        struct.components = self.array.shape[3] if self.components else 0
        struct.strides = (ctypes.c_int64 * 4)(*self.array.strides)
        if self.affine is not None:
            struct.voxel_to_world = (ctypes.c_double * 12)(*self.affine.ravel().tolist())
        return struct

    def checksum(self) -> int:
        """Of the array; 0 for a path."""
        checksum = 0
        if self.array is not None:
            # A plane at a time, in the order of memory, so that nothing large is copied.
            for plane in self.array.transpose(np.argsort(np.abs(self.array.strides))[::-1]):
                checksum = zlib.crc32(np.ascontiguousarray(plane).data, checksum)
        return checksum

    def as_nrrd(self) -> Iterator[bytes]:
        """The array's file, in pieces."""
        assert self.array is not None
        dtype = np.dtype("f4") if self.array.dtype == np.float16 else self.array.dtype
        name = {"float32": "float", "float64": "double"}.get(dtype.name, dtype.name)
        affine = np.eye(3, 4) if self.affine is None else self.affine
        x, y, z, origin = (f"({option_value(column)})" for column in affine.T)
        yield (f"NRRD0004\ntype: {name}\ndimension: 3\nspace dimension: 3\nencoding: raw\nendian: little\n"
               f"sizes: {' '.join(map(str, self.array.shape))}\n"
               f"space directions: {x} {y} {z}\nspace origin: {origin}\n\n").encode()
        for plane in self.array.T:
            yield plane.astype(dtype.newbyteorder("<")).tobytes()
