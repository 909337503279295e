"""Pictures of a volume, in an array or in the window."""
from __future__ import annotations

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library
from ._source import PathLike, Source, option_text, typed_options

LONGEST_SIDE = 16384


def _source_of(volume: ArrayLike | PathLike, affine: ArrayLike | None) -> Source:
    if not isinstance(volume, (str, os.PathLike)):
        return Source.of_array(volume, affine)
    if affine is not None:
        raise _library.ArgumentError("affine is for arrays; a file takes spacing and origin")
    return Source.of_path(volume)


def make_renderer(source: Source, options: Mapping[str, Any]) -> _library.Handle:
    return _library.Handle(_library.renderer_create, _library.renderer_destroy, source.struct(options))


def draw(renderer: _library.Handle, size: tuple[int, int], options: Mapping[str, Any]) -> NDArray[np.uint8]:
    width, height = size
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
        raise _library.ArgumentError(f"a picture's sides are 1 to {LONGEST_SIDE} pixels, not {width} x {height}")
    pixels = np.empty((height, width, 4), np.uint8)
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


def show(source: Source, options: Mapping[str, Any]) -> None:
    typed = typed_options(options)
    with tempfile.TemporaryDirectory(prefix="splinecast-") as scratch:
        # An array lasts as long as the window, or beside the scene that will name it.
        scene = Path(typed.get("save-scene") or Path(scratch) / "array").absolute()
        volume = source.path or _write_array(source, scene.parent, scene.stem)
        command = [_library.companion("splinecast", "SPLINECAST"), str(volume),
                   *(f"--{key}={value}" for key, value in typed.items())]
        done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace",
                              env={**os.environ, "SPLINECAST_SCRATCH": scratch})
    if done.returncode != 0:
        kind = _library.ArgumentError if done.returncode == 2 else _library.Error
        raise kind(done.stderr.strip() or f"the window ended with status {done.returncode}")


def render(volume: ArrayLike | PathLike, size: tuple[int, int] = (512, 512), *, affine: ArrayLike | None = None,
           turn: float | None = None, **options: Any) -> NDArray[np.uint8]:
    """Draws an array, a file or a saved scene, with no display: RGBA of shape (height, width, 4), top row first.

    `size` is width and height. `turn` moves the eye about the up axis, in degrees. The others are scene options.
    For several pictures of one volume, `Field.render` is faster.
    """
    return draw(make_renderer(_source_of(volume, affine), options), size, {"turn": turn})


def view(volume: ArrayLike | PathLike, *, affine: ArrayLike | None = None, **options: Any) -> None:
    """Opens the window on an array or a file, with scene options, and returns when it is closed.

    A scene that is saved for an array needs that array later, so it is written beside the scene, as NRRD.
    """
    show(_source_of(volume, affine), options)
