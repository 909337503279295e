"""The atoms of a file."""
from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any, Mapping

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._source import PathLike, Source


@dataclass(frozen=True, eq=False)
class Atoms:
    """Later versions may add members."""

    numbers: NDArray[np.int32]  # atomic; 0 where unknown
    positions: NDArray[np.float64]  # (N, 3), in the file's world coordinates and unit

    def __len__(self) -> int:
        return len(self.numbers)


def atoms_of(source: Source, options: Mapping[str, Any]) -> Atoms:
    count = ctypes.c_size_t()
    if source.path:
        _library.read_atoms(source.struct(options), count, None, None)
    atoms = Atoms(np.empty(count.value, np.int32), np.empty((count.value, 3)))
    if count.value:
        _library.read_atoms(source.struct(options), count, atoms.numbers.ctypes.data, atoms.positions.ctypes.data)
    return atoms


def read_atoms(path: PathLike, **options: Any) -> Atoms:
    """Of any input that the program reads, such as PDB, mmCIF, XYZ or a cube. It takes the input options."""
    return atoms_of(Source.of_path(path), options)
