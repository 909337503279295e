"""Pixels that a notebook shows as a picture."""
from __future__ import annotations

import struct
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    _Bytes = np.ndarray[Any, np.dtype[np.uint8]]
else:
    _Bytes = np.ndarray


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


class Picture(_Bytes):
    """A NumPy array of uint8 with the shape (height, width, 4). Arithmetic on it gives plain arrays and numbers."""

    def _repr_png_(self) -> bytes | None:
        """None for a part that is no picture, such as one row."""
        if self.dtype != np.uint8 or self.shape[2:] not in ((3,), (4,)) or self.size == 0:
            return None
        height, width, channels = self.shape
        header = struct.pack(">IIBBBBB", width, height, 8, 6 if channels == 4 else 2, 0, 0, 0)
        rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in self))
        return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", rows) + _chunk(b"IEND", b"")

    def __array_wrap__(self, array: Any, *_context: Any) -> Any:
        return array[()] if array.ndim == 0 else np.asarray(array)
