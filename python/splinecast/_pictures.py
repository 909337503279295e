"""Pictures of volumes, in an array or in the window."""
from __future__ import annotations

import ctypes
import os
from typing import Any, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _library
from ._layers import Layer, layers_of
from ._picture import Picture
from ._program import run_program
from ._source import PathLike, option_text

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
    run_program([], layers_of(volume, affine, overlay, options))


def render_to(path: PathLike, volume: Any, size: tuple[int, int] = (1024, 768), *, affine: ArrayLike | None = None,
              overlay: Any = None, **options: Any) -> None:
    """As `render`, into a PNG or a video. It takes all options of the command `render`.

    A video needs `orbit`, `keyframes` or `play`. `save_scene` and `save_measurements` name further files.
    """
    run_program(["render", f"--output={os.fsdecode(path)}", "--size={}x{}".format(*size)],
                layers_of(volume, affine, overlay, options))
