"""Meshes, and statistics by label."""
from __future__ import annotations

import csv
import io
import os
import re
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._layers import Layer, layers_of
from ._program import run_program
from ._source import PathLike


class Mesh(NamedTuple):
    vertices: NDArray[np.float32]  # (N, 3), in world coordinates
    triangles: NDArray[np.int32]  # (M, 3), anticlockwise as seen from outside
    normals: NDArray[np.float32]  # (N, 3), outward


def save_mesh(path: PathLike, volume: Any, *, affine: ArrayLike | None = None, **options: Any) -> None:
    """Writes the closed surface of an array, a Field, a file or a scene, as .stl, .ply or .obj.

    The options are those of the command `mesh`, such as `iso`, `label`, `largest` and `clip`.
    """
    run_program(["mesh", f"--output={os.fsdecode(path)}"], _without_device(layers_of(volume, affine, None, options)))


def mesh(volume: Any, *, affine: ArrayLike | None = None, **options: Any) -> Mesh:
    """What `save_mesh` would write, as arrays."""
    with tempfile.TemporaryDirectory(prefix="splinecast-") as scratch:
        save_mesh(Path(scratch) / "mesh.ply", volume, affine=affine, **options)
        header, body = (Path(scratch) / "mesh.ply").read_bytes().split(b"end_header\n", 1)
    count = int(re.findall(rb"element vertex (\d+)", header)[0])
    vertices = np.frombuffer(body, "<f4", 6 * count).reshape(count, 2, 3)
    faces = np.frombuffer(body, [("count", "u1"), ("corners", "<i4", 3)], offset=vertices.nbytes)
    return Mesh(vertices[:, 0].copy(), faces["corners"].copy(), vertices[:, 1].copy())


def stats(volume: Any, labels: Any, *, affine: ArrayLike | None = None, **options: Any) -> list[dict[str, Any]]:
    """A row for each label, with its label, name, voxels, volume, mean, sd, min and max.

    `labels` is an array on the volume's grid, a file or a Field on any grid, or {"input": array, "affine": matrix}.
    """
    layers = _without_device(layers_of(volume, affine, [labels], options), "filter", "edge")
    kinds = {"label": int, "name": str, "voxels": int}
    return [{key: kinds.get(key, float)(text) for key, text in row.items()}
            for row in csv.DictReader(io.StringIO(run_program(["stats"], layers, "labels")))]


def _without_device(layers: list[Layer], *others: str) -> list[Layer]:
    """A Field brings options that these commands have no use for."""
    unwanted = ("backend", "device", "sharing", "fetch", "max_memory", *others)
    return [Layer(layer.source, {key: value for key, value in layer.options.items() if key not in unwanted})
            for layer in layers]
