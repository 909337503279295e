"""Fields: making and sampling them, and their way into other processes."""
from __future__ import annotations

import ctypes
import functools
import json
import threading
import uuid
from typing import Any, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library, _particles, _pictures
from ._atoms import Atoms, atoms_of
from ._device_points import CudaGrid, sample_on_queue
from ._layers import Layer, layers_of
from ._library import ArgumentError
from ._particles import Relaxed, Trace, check_vectors
from ._picture import Picture
from ._places import callers_stream, cupy, is_on_cuda, is_on_opencl, is_tensor, like, on_cuda
from ._source import PathLike, Source, placing, real_array, spread

# What a renderer is made with; all other options can change from picture to picture.
_READ_OPTIONS = ("frame channel time level quantity missing format series spacing origin unit dims type endian "
                 "offset").split()
_RENDERER_OPTIONS = ("backend", "device", "sharing", "host_memory", "scene", *_READ_OPTIONS,
                     *(f"overlay_{option}" for option in _READ_OPTIONS))
_DEVICE_OPTIONS = ("threads", "backend", "device", "sharing", "fetch", "max_memory", "host_memory")
# A field that is made again from its file must agree with the first in these keys of its description.
_IDENTITY = ("dims", "voxel_to_world", "unit", "filter", "edge")
# So many unpickled fields stay built in a process, for the tasks that come next.
_KEPT_FIELDS = 4
_unpickled: dict[str, Field] = {}
_unpickling = threading.Lock()


class Field:
    """A smooth function through the samples of a grid. Several threads may use one at the same time.

    `array[i, j, k]` lies at x = i, y = j, z = k, or where `spacing` and `origin`, or the 4 x 4 `affine`, take that. It
    may have any real dtype and any strides. With two axes, all points and vectors have two components. With
    `components`, one more axis comes last: a vector's parts, or several potentials.

    `filter` is cubic, quintic, catmull-rom, bspline, linear or nearest. The default, auto, is cubic unless `quantity`
    says that the values are labels or an electron density. `precision` is float or double. `missing` is a value that
    stands for no data. `edge` is natural, periodic, mirror or reflect, or one of them for each axis. `backend` is cpu,
    cl or gl; the CPU needs no driver, and uses at most `threads` threads. The other options are the program's field
    options.

    The array is not copied. Sampling on the host no longer needs it; all else does, and refuses if it has changed.
    """

    def __init__(self, array: ArrayLike, affine: ArrayLike | None = None, *, spacing: ArrayLike | None = None,
                 origin: ArrayLike | None = None, components: bool = False, filter: str | None = None,
                 precision: str | None = None, edge: str | Sequence[str] | None = None, backend: str | None = None,
                 threads: int | None = None, **options: Any) -> None:
        if "mode" in options:
            raise ArgumentError('a Field has no `mode`: give edge="natural", "periodic", "mirror" or "reflect"')
        samples: Any = array if is_on_cuda(array) else real_array(array, "the array")
        shape, axes = tuple(samples.shape), samples.ndim - bool(components)
        if axes not in (2, 3) or 0 in shape[axes:]:
            hint = ", and then the components" if components else "; for vectors, give components=True" * (axes == 4)
            raise ArgumentError(f"the array has the shape {shape}, and must have two or three axes{hint}")
        if axes == 2:
            samples = samples[:, :, None]
            edge = edge if edge is None or isinstance(edge, str) or len(edge) != 2 else [*edge, "natural"]
        chosen = {"filter": filter, "precision": precision, "edge": edge, "backend": backend, "threads": threads,
                  **options}
        matrix = placing(axes, affine, spacing, origin)
        if not is_on_cuda(samples):
            self._build(Source.of_array(samples, matrix, bool(components)), chosen, uuid.uuid4().hex, axes)
            return
        # One voxel stands in for the array, so that the library reads the options.
        self._build(Source.of_array(np.ones((1, 1, 1)), matrix), chosen, uuid.uuid4().hex, axes)
        self._about.update(dims=list(samples.shape[:3]), components=shape[-1] if components else 1, backend="cuda",
                           device="CUDA")
        self._has_components, self._on_gpu, self._matrix = bool(components), samples, matrix
        del self._source, self._handle, self._checksum
        with callers_stream(samples):
            self._cuda_grid(on_cuda(samples))

    @classmethod
    def open(cls, path: PathLike, *, components: bool = False, **options: Any) -> Field:
        """From any input that the program reads. It takes the input options too, such as `channel` and `time`.

        With `components`, it has all the file's channels, or all its times if there are no channels. Without, a volume
        that is too large for `host_memory`, such as "2G", stays in its file, and is read as points need it.
        """
        field = cls.__new__(cls)
        field._build(Source.of_path(path, bool(components)), options, uuid.uuid4().hex, 3)
        return field

    def _build(self, source: Source, options: dict[str, Any], token: str, axes: int,
               first: dict[str, Any] | None = None) -> None:
        """`first` describes the field that this one is a copy of."""
        self._source, self._options, self._token, self._checksum = source, options, token, source.checksum()
        self._axes, self._has_components = axes, source.components
        self._renderer: tuple[list[Any], _library.Handle] | None = None
        self._cuda_grids: dict[int, CudaGrid] = {}  # by device
        self._on_queue: tuple[Any, _library.Handle] | None = None
        self._about: dict[str, Any] = first or {}
        self._handle = self._open()
        self._about = json.loads(_library.field_json(self._handle))

    @functools.cached_property
    def _source(self) -> Source:
        """Called only for an array on a GPU, when something needs a copy on the host."""
        return Source.of_array(self._on_gpu, self._matrix, self._has_components)

    @functools.cached_property
    def _checksum(self) -> int:
        return self._source.checksum()

    @functools.cached_property
    def _handle(self) -> _library.Handle:
        """Called only for an array on a GPU, and where unpickling could not open it."""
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
        return tuple(self._about["dims"][:self._axes])

    @property
    def affine(self) -> NDArray[np.float64]:
        """4 x 4, or 3 x 3 for two axes, from voxel indices to the world."""
        kept = [*range(self._axes), 3]
        return np.array(np.array(self._about["voxel_to_world"])[np.ix_(kept, kept)])

    @property
    def components(self) -> int:
        return int(self._about["components"])

    @property
    def array(self) -> Any:
        """The samples: the array that was given, or a file's values as float64, read anew, with NaN where missing."""
        samples = vars(self).get("_on_gpu", vars(self).get("_source", Source()).array)
        if samples is None:
            samples = np.empty((*self.shape, self.components), order="F")
            _library.read_values(self._source.struct(self._options), samples.size, samples.ctypes.data)
            return samples if self._has_components else samples[..., 0]
        return samples[:, :, 0] if self._axes == 2 else samples

    @property
    def atoms(self) -> Atoms:
        """Those in the field's file, if any."""
        return atoms_of(vars(self).get("_source", Source()), self._options)

    @property
    def precision(self) -> str:
        return str(self._about["precision"])

    @property
    def unit(self) -> str:
        return str(self._about["unit"])

    @property
    def filter(self) -> str:
        return str(self._about["filter"])

    @property
    def edge(self) -> tuple[str, ...]:
        return tuple(self._about["edge"][:self._axes])

    @property
    def backend(self) -> str:
        return str(self._about["backend"])

    def __repr__(self) -> str:
        return f"<splinecast.Field {self.shape}, {self.filter}, {'/'.join(self.edge)}, on {self._about['device']}>"

    def sample(self, points: ArrayLike, *, index: bool = False, weights: ArrayLike | None = None,
               hessian: bool = False) -> tuple[NDArray[Any], ...]:
        """Values (...) and gradients (..., 3) at points (..., 3); NaN outside a box that is not periodic.

        With `hessian`, second derivatives (..., 3, 3) follow. Components add an axis after the points', unless
        `weights` (..., C) ask for their weighted sum. With `index`, the points are voxel indices; derivatives stay per
        world unit. Results have the field's precision, and lie where the points do: with NumPy, CuPy, PyTorch or
        pyopencl. Points of float32 or float64 in C order are not copied.
        """
        if is_on_opencl(points):
            if self._has_components or weights is not None or hessian or self._axes == 2:
                raise NotImplementedError("points from pyopencl get one value and gradient, on a grid of three axes")
            check_vectors(points, 3, "points")
            return sample_on_queue(self._handle_on(getattr(points, "queue")), points, bool(index))
        on_gpu = is_on_cuda(points) or self.backend == "cuda"
        with callers_stream(points, vars(self).get("_on_gpu")):
            xp = cupy() if on_gpu else np
            array = on_cuda(points) if is_on_cuda(points) else xp.asarray(real_array(points, "points"))
            shape = check_vectors(array, self._axes, "points").shape[:-1]
            array = array.reshape(-1, self._axes)
            array = xp.pad(array, [(0, 0), (0, 1)]) if self._axes == 2 else array
            if weights is not None:
                weights = self._checked_weights(weights, shape, xp).reshape(-1, self.components)
            results = (self._cuda_grid().sample if on_gpu else self._sample_on_host)(array, bool(index), weights,
                                                                                     bool(hessian))
            shape += (self.components,) if self._has_components and weights is None else ()
            results = [each.reshape(shape + (3,) * rank)[(..., *[slice(self._axes)] * rank)]
                       for rank, each in enumerate(results)]
            return tuple(like(points, each) if on_gpu or is_tensor(points) else each for each in results)

    def _checked_weights(self, weights: Any, shape: tuple[int, ...], xp: Any) -> Any:
        wanted = (*shape, self.components)
        if not is_on_cuda(weights) or xp is np:
            return xp.asarray(spread(weights, wanted, "weights"))
        spread(np.broadcast_to(0.0, tuple(weights.shape)[-1:]), wanted[-1:], "weights")
        return xp.broadcast_to(on_cuda(weights), wanted)

    def _sample_on_host(self, points: Any, index: bool, weights: Any, hessian: bool) -> list[Any]:
        single, narrow = points.dtype == np.float32, self.precision == "float"
        points = np.require(points, np.float32 if single else np.float64, ["C", "A"])
        shape = len(points), self.components if weights is None else 1
        results = [np.empty(shape + (3,) * rank, np.float32 if narrow else np.float64) for rank in range(2 + hessian)]
        flags = _library.INDEX * index | _library.FLOAT_POINTS * single | _library.FLOAT_RESULTS * narrow
        _library.evaluate(self._handle, _library.QueryStruct(
            ctypes.sizeof(_library.QueryStruct), flags, len(points), points.ctypes.data,
            None if weights is None else weights.ctypes.data, *(each.ctypes.data for each in results)))
        return results

    def _cuda_grid(self, samples: Any = None) -> CudaGrid:
        """On CuPy's current device."""
        device = cupy().cuda.Device().id
        if device not in self._cuda_grids:
            if self._options.get("missing") not in (None, "none"):
                raise ArgumentError("missing data are for points and arrays on the CPU")
            if samples is None:
                self._unchanged_source()
                samples = on_cuda(self.array if self._source.array is None else self._source.array)
            self._cuda_grids[device] = CudaGrid(samples.reshape(*self._about["dims"], -1), self._about)
        return self._cuda_grids[device]

    def _handle_on(self, queue: Any) -> _library.Handle:
        if queue is None:
            raise ArgumentError("points from pyopencl need a queue")
        kept = self._on_queue
        if kept is None or kept[0] != queue:
            options = {key: value for key, value in self._options.items() if key not in ("backend", "device")}
            kept = self._on_queue = queue, _library.Handle(_library.field_create_cl, _library.field_destroy,
                                                           self._unchanged_source().struct(options), queue.int_ptr)
        return kept[1]

    def trace(self, positions: ArrayLike, velocities: ArrayLike = 0, *, dt: float, steps: int, charge: ArrayLike = 1,
              mass: ArrayLike = 1, damping: float = 0, weights: ArrayLike | None = None) -> Trace:
        """Moves particles (..., 3) by velocity Verlet, with m a = -q grad V - damping m v. The arguments are kept.

        V is the sum of the components, each times the particle's number for it in `weights` (..., C), or 1.
        """
        return _particles.trace(self._handle, self._axes, self.components, positions, velocities, dt, steps, charge,
                                mass, damping, weights)

    def relax(self, positions: ArrayLike, *, anchors: ArrayLike | None = None, stiffness: ArrayLike = 0,
              bond: ArrayLike | None = None, weights: ArrayLike | None = None, charge: ArrayLike = 1,
              tolerance: float = 1e-4, steps: int = 1000) -> Relaxed:
        """Takes particles (N, 3) to the nearest minimum of q V + sum(stiffness d^2) / 2 + k (|d| - length)^2 / 2.

        V is as in `trace`, and `bond` is (k, length). d is the offset from the particle's anchor, which by default is
        where it starts. With anchors (N, H, 3), each particle follows its H anchors in turn, starting from its last
        offset, and the results are (N, H, ...). A particle has converged once no component of its force passes
        `tolerance`, within `steps` steps of FIRE.
        """
        return _particles.relax(self._handle, self._axes, self.components, positions, anchors, stiffness, bond, weights,
                                charge, tolerance, steps)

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
        if self._has_components and not self._source.path:
            raise ArgumentError("a picture takes one component for each layer, such as field.array[..., 0]")
        unwanted = _DEVICE_OPTIONS if not first else ("threads", "backend") if self.backend == "cpu" else ("threads",)
        options = {key: value for key, value in self._options.items() if key not in (*unwanted, "precision")}
        if self.filter == "quintic":
            options["filter"] = "cubic"
        return Layer(self._unchanged_source(), options)

    def _unchanged_source(self) -> Source:
        if self._source.checksum() != self._checksum:
            raise _library.Error("the array has changed since this field was made from it; give the field a copy")
        return self._source

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), self._unchanged_source(), self._options, self._token, self._axes, self._about)

    def __dask_tokenize__(self) -> str:
        return self._token


def _unpickle(kind: type[Field], source: Source, options: dict[str, Any], token: str, axes: int,
              about: dict[str, Any]) -> Field:
    with _unpickling:
        field = _unpickled.pop(token, None)
        if field is None:
            field = kind.__new__(kind)
            try:
                field._build(source, options, token, axes, about)
            except _library.Error as error:
                # A forked Pool would lose the task and wait for ever. The first use raises this again, in the task.
                if "`spawn`" not in str(error):
                    raise
        _unpickled[token] = field
        if len(_unpickled) > _KEPT_FIELDS:
            del _unpickled[next(iter(_unpickled))]
        return field
