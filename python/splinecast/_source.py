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

PathLike = Union[str, "os.PathLike[str]"]


def option_value(value: Any) -> str:
    """As it would be typed: True is on, (1, 2) is 1,2 and [(1, 2), (3, 4)] is 1,2;3,4."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, (list, tuple)):
        nested = any(isinstance(part, (list, tuple, np.ndarray)) for part in value)
        return (";" if nested else ",").join(map(option_value, value))
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def typed_options(options: Mapping[str, Any]) -> dict[str, str]:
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
    array = np.asarray(numbers)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    mask = numbers.mask if isinstance(numbers, np.ma.MaskedArray) else False
    return np.where(mask, np.nan, array) if np.any(mask) else array


def affine_rows(affine: ArrayLike) -> NDArray[np.float64]:
    matrix = np.array(affine, np.float64)
    if matrix.shape not in ((3, 4), (4, 4)) or (matrix[3:] != [0, 0, 0, 1]).any():
        raise ArgumentError("the affine must be 3 x 4, or 4 x 4 with the last row 0, 0, 0, 1")
    return matrix[:3]


@dataclass(frozen=True, eq=False)
class Source:
    """A path, or an array with its affine, if it was given one."""

    path: str | None = None
    array: NDArray[Any] | None = None
    affine: NDArray[np.float64] | None = None

    @staticmethod
    def of_path(path: PathLike) -> Source:
        name = os.fsdecode(path)
        # Absolute, so that it means the same after a change of folder and in another process.
        is_no_file = name.startswith("example:") or name.lower().startswith(("http://", "https://"))
        return Source(path=name if is_no_file else str(Path(name).absolute()))

    @staticmethod
    def of_array(samples: ArrayLike, affine: ArrayLike | None) -> Source:
        array = real_array(samples, "the array")
        if array.ndim != 3:
            raise ArgumentError(f"the array must have three axes, not the shape {array.shape}")
        # The library has no booleans and no long doubles.
        code = "u1" if array.dtype.kind == "b" else array.dtype.str[1:]
        array = array.astype(code if code in _library.TYPES else "f8", copy=False)
        return Source(array=array, affine=None if affine is None else affine_rows(affine))

    def struct(self, options: Mapping[str, Any]) -> _library.SourceStruct:
        """Valid while this lives."""
        struct = _library.SourceStruct(ctypes.sizeof(_library.SourceStruct), option_text(options))
        if self.array is None:
            struct.path = c_text(str(self.path))
            return struct
        struct.data = self.array.ctypes.data
        struct.type = _library.TYPES[self.array.dtype.str[1:]]
        struct.dims[:] = self.array.shape
        struct.strides = (ctypes.c_int64 * 3)(*self.array.strides)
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
