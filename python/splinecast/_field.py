"""Fields: sampling, tracing, and their way into other processes."""
from __future__ import annotations

import ctypes
import enum
import functools
import json
import operator
import threading
import uuid
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library, _pictures
from ._layers import Layer, layers_of
from ._library import ArgumentError
from ._picture import Picture
from ._source import PathLike, Source, real_array

# What a renderer is made with; all other options can change from picture to picture.
_READ_OPTIONS = ("frame channel time level quantity missing format series spacing origin unit dims type endian "
                 "offset").split()
_RENDERER_OPTIONS = ("backend", "device", "sharing", "host_memory", *_READ_OPTIONS,
                     *(f"overlay_{option}" for option in _READ_OPTIONS))
_DEVICE_OPTIONS = ("threads", "backend", "device", "sharing", "fetch", "max_memory", "host_memory")
# A field that is made again from its file must agree with the first in these keys of its description.
_IDENTITY = ("dims", "voxel_to_world", "unit", "filter", "edge")
# So many unpickled fields stay built in a process, for the tasks that come next.
_KEPT_FIELDS = 4
_unpickled: dict[str, Field] = {}
_unpickling = threading.Lock()


class Fate(enum.IntEnum):
    """What became of a particle."""

    MOVING = 0
    LEFT = 1  # stopped at a wall, with the velocity that it had there
    LOST = 2  # stopped where the field is not finite, or flung too far to follow
    OUTSIDE = 3  # never was in the box


@dataclass(frozen=True, eq=False)
class Trace:
    """Particles at the end of a run. Later versions may add members."""

    positions: NDArray[np.float64]  # not wrapped
    velocities: NDArray[np.float64]
    energies: NDArray[np.float64]
    fates: NDArray[np.int32]  # of Fate
    energy_drift: float  # the largest change of any particle's energy
    longest_step_voxels: float  # above 0.5, dt is too long for the grid


class Field:
    """A smooth function through the samples of a grid. Several threads may use one at the same time.

    `array[i, j, k]` lies at x = i, y = j, z = k, or where the 4 x 4 `affine` takes that. It may have any real dtype and
    any strides. `filter` is cubic, catmull-rom, bspline, linear or nearest. The default, auto, is cubic unless
    `quantity` says that the values are labels or an electron density. `missing` is a value that stands for no data.
    `edge` is natural, periodic, mirror or reflect, or one of them for each axis. `backend` is cpu, cl or gl; the CPU
    needs no driver, and uses at most `threads` threads. The other options are the program's field options.

    The array is not copied. Sampling no longer needs it; pickling and pictures do, and refuse if it has changed.
    """

    def __init__(self, array: ArrayLike, affine: ArrayLike | None = None, *, filter: str | None = None,
                 edge: str | Sequence[str] | None = None, backend: str | None = None, threads: int | None = None,
                 **options: Any) -> None:
        chosen = {"filter": filter, "edge": edge, "backend": backend, "threads": threads, **options}
        self._build(Source.of_array(array, affine), chosen, uuid.uuid4().hex)

    @classmethod
    def open(cls, path: PathLike, **options: Any) -> Field:
        """From any input that the program reads. It takes the input options too, such as `channel` and `time`.

        A volume that is too large for `host_memory`, such as "2G", stays in its file, and is read as points need it.
        """
        field = cls.__new__(cls)
        field._build(Source.of_path(path), options, uuid.uuid4().hex)
        return field

    def _build(self, source: Source, options: dict[str, Any], token: str, first: dict[str, Any] | None = None) -> None:
        """`first` describes the field that this one is a copy of."""
        self._source, self._options, self._token, self._checksum = source, options, token, source.checksum()
        self._renderer: tuple[list[Any], _library.Handle] | None = None
        self._about = first or {}
        self._handle = self._open()
        self._about = json.loads(_library.field_json(self._handle))

    @functools.cached_property
    def _handle(self) -> _library.Handle:
        """Called only where unpickling could not open it."""
        return self._open()

    def _open(self) -> _library.Handle:
        options, first = self._options, self._about
        if first.get("streamed") and first["quantity"] != "ct":
            # A copy that is told what the first has found reads only around its points. A CT's padding must be seen.
            options = {**options, "quantity": first["quantity"], "filter": first["filter"]}
        handle = _library.Handle(_library.field_create, _library.field_destroy, self._source.struct(options))
        about = json.loads(_library.field_json(handle))
        # A streamed field has no checksum, and one machine may stream what another holds.
        keys = [*_IDENTITY, *{"checksum"}.intersection(about, first)]
        if self._source.path and first and any(about.get(key) != first.get(key) for key in keys):
            raise _library.Error(f"{self._source.path} has changed since this field was opened")
        return handle

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._about["dims"])

    @property
    def affine(self) -> NDArray[np.float64]:
        """4 x 4, from voxel indices to the world."""
        return np.array(self._about["voxel_to_world"])

    @property
    def unit(self) -> str:
        return str(self._about["unit"])

    @property
    def filter(self) -> str:
        return str(self._about["filter"])

    @property
    def edge(self) -> tuple[str, ...]:
        return tuple(self._about["edge"])

    @property
    def backend(self) -> str:
        return str(self._about["backend"])

    def __repr__(self) -> str:
        return f"<splinecast.Field {self.shape}, {self.filter}, {'/'.join(self.edge)}, on {self._about['device']}>"

    def sample(self, points: ArrayLike, *, index: bool = False) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Values (...) and gradients (..., 3) at points (..., 3); NaN outside a box that is not periodic.

        With `index`, the points are voxel indices; gradients stay per world unit. Points of float32 or float64 in C
        order are not copied.
        """
        array = _triples(points, "points")
        single = array.dtype == np.float32
        array = np.require(array, np.float32 if single else np.float64, ["C", "A"])
        values, gradients = np.empty(array.shape[:-1], np.float32), np.empty(array.shape, np.float32)
        (_library.sample_float if single else _library.sample)(
            self._handle, values.size, array.ctypes.data, _library.INDEX if index else 0, values.ctypes.data,
            gradients.ctypes.data)
        return values, gradients

    def trace(self, positions: ArrayLike, velocities: ArrayLike = 0, *, dt: float, steps: int, charge: ArrayLike = 1,
              mass: ArrayLike = 1, damping: float = 0) -> Trace:
        """Moves particles (..., 3) by velocity Verlet, with m a = -q grad V - damping m v. The arguments are kept."""
        end = np.array(_triples(positions, "positions"), np.float64, order="C")
        speeds = _spread(velocities, end.shape, "velocities")
        charges, masses = _spread(charge, end.shape[:-1], "charge"), _spread(mass, end.shape[:-1], "mass")
        energies, fates = np.empty_like(masses), np.empty(masses.shape, np.int32)
        arrays: list[NDArray[Any]] = [end, speeds, charges, masses, energies, fates]
        if abs(operator.index(steps)) >= 2 ** 63:
            raise ArgumentError(f"{steps} steps are too many")
        stop = threading.Event()
        run = _library.RunStruct(
            ctypes.sizeof(_library.RunStruct), dt, steps, damping, masses.size,
            *(array.ctypes.data for array in arrays), _library.Progress(lambda _share, _context: stop.is_set()))
        # This thread only waits, so that it can take Ctrl+C.
        with ThreadPoolExecutor(1) as worker:
            try:
                worker.submit(_library.trace, self._handle, run).result()
            finally:
                stop.set()
        if run.longest_step_voxels > 0.5:
            warnings.warn(f"dt is too long for the grid: a particle crossed {run.longest_step_voxels:.3g} voxels in "
                          "one step", RuntimeWarning, stacklevel=2)
        return Trace(end, speeds, energies, fates, run.energy_drift, run.longest_step_voxels)

    def render(self, size: tuple[int, int] = (512, 512), *, overlay: Any = None, **options: Any) -> Picture:
        """As `splinecast.render`. The volumes stay on the device for the next picture with the same overlays."""
        layers = layers_of(self, None, overlay, {key: options.pop(key) for key in _RENDERER_OPTIONS if key in options})
        identity = [layer.identity() for layer in layers]
        renderer = self._renderer
        if renderer is None or renderer[0] != identity:
            renderer = self._renderer = identity, _pictures.make_renderer(layers)
        return _pictures.draw(renderer[1], size, options)

    def view(self, **options: Any) -> None:
        """As `splinecast.view`."""
        _pictures.view(self, **options)

    def _as_layer(self, first: bool) -> Layer:
        """Only the first layer's field can choose the device."""
        unwanted = _DEVICE_OPTIONS if not first else ("threads", "backend") if self.backend == "cpu" else ("threads",)
        options = {key: value for key, value in self._options.items() if key not in unwanted}
        return Layer(self._unchanged_source(), options)

    def _unchanged_source(self) -> Source:
        if self._source.checksum() != self._checksum:
            raise _library.Error("the array has changed since this field was made from it; give the field a copy")
        return self._source

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), self._unchanged_source(), self._options, self._token, self._about)

    def __dask_tokenize__(self) -> str:
        return self._token


def _unpickle(kind: type[Field], source: Source, options: dict[str, Any], token: str, about: dict[str, Any]) -> Field:
    with _unpickling:
        field = _unpickled.pop(token, None)
        if field is None:
            field = kind.__new__(kind)
            try:
                field._build(source, options, token, about)
            except _library.Error as error:
                # A forked Pool would lose the task and wait for ever. The first use raises this again, in the task.
                if "`spawn`" not in str(error):
                    raise
        _unpickled[token] = field
        if len(_unpickled) > _KEPT_FIELDS:
            del _unpickled[next(iter(_unpickled))]
        return field


def _triples(numbers: ArrayLike, name: str) -> NDArray[Any]:
    array = real_array(numbers, name)
    if array.shape[-1:] != (3,):
        raise ArgumentError(f"{name} must have the shape (N, 3), not {array.shape}")
    return array


def _spread(numbers: ArrayLike, shape: tuple[int, ...], name: str) -> NDArray[np.float64]:
    array = real_array(numbers, name)
    try:
        return np.array(np.broadcast_to(array, shape), np.float64, order="C")
    except ValueError:
        raise ArgumentError(f"{name} has the shape {array.shape}, which does not fit {shape}") from None
