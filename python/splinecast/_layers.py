"""The layers of a picture, from the forms in which users give them."""
from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any, Mapping

from numpy.typing import ArrayLike

from ._library import ArgumentError
from ._source import Source, affine_rows, typed_options


@dataclass(frozen=True, eq=False)
class Layer:
    """The first layer's options include the scene's."""

    source: Source
    options: Mapping[str, Any]

    def identity(self) -> tuple[Any, ...]:
        """Equal for layers that look the same."""
        array, affine = self.source.array, self.source.affine
        return (self.source.path, self.source.checksum(), typed_options(self.options),
                None if array is None else (array.shape, array.strides, array.dtype),
                None if affine is None else affine.tolist())


def _layer(given: Any, affine: ArrayLike | None, options: Mapping[str, Any], first: bool) -> Layer:
    if isinstance(given, Mapping):
        own = dict(given)
        if "input" not in own:
            raise ArgumentError(f'a layer needs the key "input", and this one has only {list(own)}')
        return _layer(own.pop("input"), own.pop("affine", affine), {**own, **options}, first)
    is_path = isinstance(given, (str, os.PathLike))
    if not is_path and not hasattr(given, "_as_layer"):
        return Layer(Source.of_array(given, affine), options)
    if is_path:
        placing = {} if affine is None else {"affine": affine_rows(affine).ravel()}
        return Layer(Source.of_path(given), {**placing, **options})
    if affine is not None:
        raise ArgumentError("affine is for arrays and files; a Field has its own")
    layer = given._as_layer(first)
    return Layer(layer.source, {**layer.options, **options})


def layers_of(volume: Any, affine: ArrayLike | None, overlay: Any, options: Mapping[str, Any]) -> list[Layer]:
    if overlay is None or isinstance(overlay, str):
        # Text means what it does on the command line.
        return [_layer(volume, affine, {"overlay": overlay, **options}, True)]
    overlays = overlay if isinstance(overlay, (list, tuple)) else [overlay]
    return [_layer(volume, affine, options, True), *(_layer(each, None, {}, False) for each in overlays)]
