"""Pictures of volumes, in an array or in the window."""
from __future__ import annotations

import ctypes
import hashlib
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _library
from ._layers import Layer, layers_of
from ._picture import Picture
from ._source import Source, option_text, typed_options

LONGEST_SIDE = 16384


def make_renderer(layers: Sequence[Layer]) -> _library.Handle:
    first, *overlays = (layer.source.struct(layer.options) for layer in layers)
    pointers = (ctypes.POINTER(_library.SourceStruct) * len(overlays))(*(ctypes.pointer(each) for each in overlays))
    return _library.Handle(_library.renderer_create, _library.renderer_destroy, first, len(overlays), pointers)


def draw(renderer: _library.Handle, size: tuple[int, int], options: Mapping[str, Any]) -> Picture:
    width, height = size
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
        raise _library.ArgumentError(f"a picture's sides are 1 to {LONGEST_SIDE} pixels, not {width} x {height}")
    pixels = Picture((height, width, 4), np.uint8)
    _library.render(renderer, option_text(options), width, height, pixels.ctypes.data)
    _library.pass_on_warnings()
    return pixels


def _write_array(source: Source, folder: Path, stem: str) -> Path:
    """The name ends in a digest of the content, so the file never takes the place of another array."""
    digest = hashlib.sha256()
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as drafts:
        with open(Path(drafts) / "array", "wb") as file:
            for piece in source.as_nrrd():
                file.write(piece)
                digest.update(piece)
        return Path(file.name).replace(folder / f"{stem}-{digest.hexdigest()[:12]}.nrrd")


def render(volume: Any, size: tuple[int, int] = (512, 512), *, affine: ArrayLike | None = None, overlay: Any = None,
           turn: float | None = None, **options: Any) -> Picture:
    """Draws an array, a Field, a file or a scene, with no display: RGBA of shape (height, width, 4), top row first.

    `size` is width and height. `overlay` is a further layer, or a list of them. Each is an array, a Field, a path, or a
    dict with one of those as "input" and the layer's options: {"input": array, "affine": matrix, "colour": "red"}.
    `turn` moves the eye about the up axis, in degrees. The others are scene options. For several pictures of one
    volume, `Field.render` is faster.
    """
    return draw(make_renderer(layers_of(volume, affine, overlay, options)), size, {"turn": turn})


def view(volume: Any, *, affine: ArrayLike | None = None, overlay: Any = None, **options: Any) -> None:
    """Opens the window on what `render` would draw, and returns when it is closed.

    A scene that is saved for arrays needs them later, so they are written beside the scene, as NRRD.
    """
    layers = layers_of(volume, affine, overlay, options)
    with tempfile.TemporaryDirectory(prefix="splinecast-") as scratch:
        # An array lasts as long as the window, or beside the scene that will name it.
        scene = Path(typed_options(layers[0].options).get("save-scene") or Path(scratch) / "array").absolute()
        command = [_library.companion("splinecast", "SPLINECAST")]
        for number, layer in enumerate(layers):
            path = layer.source.path or _write_array(layer.source, scene.parent, scene.stem)
            named = {}
            if len(layers) > 1 and not layer.source.path:
                named["name"] = f"array {number}" if number else "array"
            if number and layer.source.affine is not None:
                named["affine"] = "none"  # the file's own matrix holds, even if it is the identity
            command.append(f"--overlay={path}" if number else str(path))
            command += [f"--{'overlay-' if number else ''}{key}={value}"
                        for key, value in {**named, **typed_options(layer.options)}.items()]
        done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace",
                              env={**os.environ, "SPLINECAST_SCRATCH": scratch})
    if done.returncode != 0:
        kind = _library.ArgumentError if done.returncode == 2 else _library.Error
        raise kind(done.stderr.strip() or f"the window ended with status {done.returncode}")
