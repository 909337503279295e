"""Runs the program on files and arrays, for work whose result is a window or a file."""
from __future__ import annotations

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Sequence

from . import _library
from ._layers import Layer
from ._source import Source, typed_options

WARNING = "splinecast: warning: "


def _write_array(source: Source, folder: Path, stem: str) -> Path:
    """The name ends in a digest of the content, so the file never takes the place of another array."""
    digest = hashlib.sha256()
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as drafts:
        with open(Path(drafts) / "array", "wb") as file:
            for piece in source.as_nrrd():
                file.write(piece)
                digest.update(piece)
        return Path(file.name).replace(folder / f"{stem}-{digest.hexdigest()[:12]}.nrrd")


def run_program(words: Sequence[str], layers: Sequence[Layer], overlay: str = "overlay") -> str:
    """Returns what it printed. `overlay` is the option for each layer after the first."""
    with tempfile.TemporaryDirectory(prefix="splinecast-") as scratch:
        # An array lasts as long as the program, or beside the scene that will name it.
        scene = Path(typed_options(layers[0].options).get("save-scene") or Path(scratch) / "array").absolute()
        command = [_library.companion("splinecast", "SPLINECAST"), *words]
        for number, layer in enumerate(layers):
            path = layer.source.path or _write_array(layer.source, scene.parent, scene.stem)
            named = {}
            if len(layers) > 1 and not layer.source.path and overlay == "overlay":
                named["name"] = f"array {number}" if number else "array"
            if number and layer.source.affine is not None:
                named["affine"] = "none"  # the file's own matrix holds, even if it is the identity
            command.append(f"--{overlay}={path}" if number else str(path))
            command += [f"--{f'{overlay}-' if number else ''}{key}={value}"
                        for key, value in {**named, **typed_options(layer.options)}.items()]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace",
                              env={**os.environ, "SPLINECAST_SCRATCH": scratch})
    if done.returncode != 0:
        kind = _library.ArgumentError if done.returncode == 2 else _library.Error
        raise kind(done.stderr.strip() or f"the program ended with status {done.returncode}")
    _library.warn([line[len(WARNING):] for line in done.stderr.splitlines() if line.startswith(WARNING)])
    return done.stdout
