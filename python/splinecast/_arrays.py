"""Splines of whole arrays, from NumPy or CuPy. The work is done where they lie, by kernels/arrays."""
from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass
from typing import Any, Sequence

import numpy as np

from . import _cuda, _library
from ._job import EDGES, FROM_AXES, FROM_DOUBLES, FROM_FLOATS, FROM_MATRIX, MODES, TYPES, Job
from ._library import ArgumentError
from ._places import cupy

# How the prefilter continues a line, where that is not `mirror`.
EDGE_OF_MODE = {"nearest": "reflect", "reflect": "reflect", "grid-wrap": "periodic"}
# The two modes that no edge of the prefilter suits get this many more samples first, as in SciPy.
MARGINS = {"nearest": 12, "grid-constant": 12}


def module_of(array: Any) -> Any:
    return np if isinstance(array, np.ndarray) else cupy()


def _address(array: Any) -> int:
    return int(array.ctypes.data if isinstance(array, np.ndarray) else array.data.ptr)


def _three(numbers: Sequence[int], filler: int) -> tuple[int, ...]:
    return (filler,) * (3 - len(numbers)) + tuple(numbers)


def _around(shape: Sequence[int], axis: int) -> tuple[int, int, int]:
    return math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1:])


def _job_at(points: Any, derivatives: Sequence[int]) -> Job:
    source = FROM_FLOATS if points.dtype == np.float32 else FROM_DOUBLES
    return Job(positions=_address(points), source=source, derivatives=_three(derivatives, 0))


def _run(operation: str, job: Job) -> None:
    _library.run_array_job(operation.encode(), ctypes.addressof(job), 0)


def prefiltered(array: Any, order: int, edges: Sequence[str], dtype: Any) -> Any:
    """New coefficients in C order, along the last len(edges) axes. On the CPU, `dtype` must be float64."""
    coefficients = module_of(array).asarray(array, dtype, order="C")
    for axis, edge in enumerate(edges, array.ndim - len(edges)):
        job = Job(dims=_around(array.shape, axis), order=order, axes=3, edge=EDGES.index(edge))
        if module_of(array) is not np and _cuda.suits_segments(job, coefficients):
            coefficients = _cuda.filter_segments(job, coefficients)
            continue
        if _address(coefficients) == _address(array):
            coefficients = coefficients.copy()
        job.array = _address(coefficients)
        _run("filter_lines", job) if module_of(array) is np else _cuda.filter_lines(job, coefficients)
    return coefficients


@dataclass(frozen=True)
class Spline:
    """How coefficients are read. `shift` is the margin that they were given."""

    order: int
    mode: str
    cval: float = 0
    shift: int = 0

    @staticmethod
    def checked(order: int, mode: str, cval: float) -> Spline:
        if order not in range(6):
            raise ArgumentError(f"order must be 0, 1, 3 or 5, not {order}")
        if order in (2, 4):
            raise NotImplementedError(f"order {order} is not implemented; 0, 1, 3 and 5 are")
        mode = "reflect" if mode == "grid-mirror" else mode
        if mode not in MODES:
            raise ArgumentError(f"mode must be one of {', '.join(MODES)} and grid-mirror, not {str(mode)[:40]}")
        return Spline(int(order), mode, cval)

    def at_points(self, array: Any, points: Any, dtype: Any, derivatives: Sequence[int] = ()) -> Any:
        """`points` has a row for each axis."""
        points = self._dense(points)
        job = _job_at(points, derivatives)
        return self._interpolated(job, array, (points[0].size,), dtype).reshape(points.shape[1:])

    def at_matrix(self, array: Any, matrix: Any, offset: Any, shape: Sequence[int], dtype: Any) -> Any:
        rows = np.zeros((3, 4))
        rows[3 - array.ndim:, 3 - len(shape):] = np.column_stack([matrix, offset])
        return self._interpolated(Job(matrix=tuple(rows.ravel()), source=FROM_MATRIX), array, shape, dtype)

    def at_axes(self, array: Any, places: Sequence[Any], dtype: Any) -> Any:
        """At every combination of `places`, which has NumPy's doubles for each axis."""
        if module_of(array) is np and self.order > 1:
            return self._by_axes(array, places, dtype)
        joined = module_of(array).asarray(np.concatenate([np.zeros(3 - len(places)), *places]))
        job = Job(positions=_address(joined), source=FROM_AXES)
        return self._interpolated(job, array, [len(each) for each in places], dtype)

    def splatted(self, values: Any, points: Any, shape: Sequence[int], derivatives: Sequence[int]) -> Any:
        """The transpose of `at_points`. On the CPU, `values` must be float64."""
        points, values = self._dense(points), self._dense(values)
        array = module_of(values).zeros(shape, values.dtype)
        job = _job_at(points, derivatives)
        self._describe(job, array, values.reshape(-1))
        _run("splat_points", job) if module_of(array) is np else _cuda.splat_points(job, array)
        return array

    @staticmethod
    def _dense(numbers: Any) -> Any:
        return module_of(numbers).require(numbers, np.float32 if numbers.dtype == np.float32 else np.float64, "C")

    def _describe(self, job: Job, array: Any, results: Any) -> None:
        job.array, job.results, job.count, job.axes = _address(array), _address(results), results.size, array.ndim
        job.dims[:], job.result_dims[:] = _three(array.shape, 1), _three(results.shape, 1)
        job.strides[:] = _three([stride // array.itemsize for stride in array.strides], 0)
        job.type, job.result_type = TYPES.index(array.dtype.str[1:]), TYPES.index(results.dtype.str[1:])
        job.order, job.mode, job.cval, job.shift = self.order, MODES.index(self.mode), self.cval, self.shift

    def _interpolated(self, job: Job, array: Any, shape: Sequence[int], dtype: Any) -> Any:
        xp = module_of(array)
        if array.dtype == bool:
            array = array.view(np.uint8)
        elif array.dtype.str[1:] in ("f2", "f16") or not array.dtype.isnative or xp is np and not array.flags.aligned:
            array = array.astype(np.float64)
        results = xp.empty(shape, dtype)
        self._describe(job, array, results)
        if results.size:
            _run("interpolate_points", job) if xp is np else _cuda.interpolate_points(job, array, results)
        return results

    def _by_axes(self, array: Any, places: Sequence[Any], dtype: Any) -> Any:
        shape = array.shape
        array = np.require(array, np.float64, ["C", "A"])
        # What shrinks most goes first. The last axis is the slowest to do, so it goes before its equals.
        axes = sorted(range(array.ndim), key=lambda axis: (len(places[axis]) / shape[axis], -axis))
        for axis in axes:
            outer, count, inner = _around(array.shape, axis)
            results = np.empty((outer, len(places[axis]), inner), dtype if axis == axes[-1] else np.float64)
            job = Job(positions=_address(places[axis]))
            self._describe(job, array.reshape(outer, count, inner), results)
            _run("resample_axis", job)
            array = results.reshape(*array.shape[:axis], -1, *array.shape[axis + 1:])
        for axis, along in enumerate(places):
            outside = (along < 0) | (along > shape[axis] - 1) if self.mode == "constant" else False
            np.moveaxis(array, axis, 0)[np.isnan(along) | outside] = self.cval
        return array
