"""Sampling a Field at points that lie on a GPU, where the results then stay."""
from __future__ import annotations

import importlib
from typing import Any, Mapping

import numpy as np

from . import _cuda, _library
from ._arrays import prefiltered
from ._library import ArgumentError
from ._places import cupy
from ._source import option_text

# By edge, for numpy.pad.
PADDINGS = {"natural": {"mode": "reflect", "reflect_type": "odd"}, "periodic": {"mode": "wrap"},
            "mirror": {"mode": "reflect"}, "reflect": {"mode": "symmetric"}}


class CudaGrid:
    """A field's padded coefficients, made on the GPU and laid out as kernels/arrays/field_grid.cu says."""

    def __init__(self, samples: Any, about: Mapping[str, Any]) -> None:
        """`samples` is from CuPy, with three axes and then the components."""
        xp, filter, edges = cupy(), about["filter"], about["edge"]
        if about["precision"] != "float" or filter == "log-cubic":
            raise ArgumentError("doubles and log-cubic are for points and arrays on the CPU")
        samples = xp.moveaxis(samples, 3, 0)
        low, high = (np.array([float(extreme(each)) for each in samples]) for extreme in (xp.min, xp.max))
        if not np.isfinite([low, high]).all():
            raise ArgumentError("the array has values that are not finite; missing data need the CPU")
        # As on the host, a large offset must not cost the floats their digits.
        self._offsets = np.where(16 * (high - low) < np.abs(low), low, 0)
        if self._offsets.any():
            samples = samples - xp.asarray(self._offsets)[:, None, None, None]
        if filter in ("cubic", "quintic"):
            samples = prefiltered(samples, 3 if filter == "cubic" else 5, edges, np.float32)
        for axis, edge in enumerate(edges, 1):
            widths = [(0, 0)] * 4
            widths[axis] = (3, 3) if filter == "quintic" else (2, 2)
            samples = xp.pad(samples.astype(np.float32, copy=False), widths, **PADDINGS[edge])
        count = len(samples)
        self._grid = xp.zeros((*samples.shape[1:], count if count < 3 else count + -count % 4), "f4")
        self._about = about
        self._grid[..., :count] = xp.moveaxis(samples, 0, 3)
        if self._grid.size >= 2 ** 31:
            raise ArgumentError("the array is too large to sample on a GPU, where the limit is 2^31 coefficients")
        to_index = np.linalg.inv(about["voxel_to_world"])
        periods = np.where(np.array(edges) == "periodic", about["dims"], 0)
        # The Placement of kernels/arrays/field.cu, for world coordinates and for indices.
        self._placements = [xp.asarray(np.concatenate([matrix[:3], periods, to_index[:3, :3], self._offsets], None))
                            for matrix in (to_index, np.eye(4))]
        # Later calls may come on other streams.
        xp.cuda.get_current_stream().synchronize()

    def sample(self, points: Any, index: bool, weights: Any, hessian: bool) -> list[Any]:
        """`points` are (N, 3) and `weights` (N, C) or None. The results have an axis for a point's components."""
        xp, components = cupy(), len(self._offsets)
        points = xp.ascontiguousarray(points, np.float32 if points.dtype == np.float32 else np.float64)
        preamble = (f"typedef {_cuda.C_TYPES[points.dtype.str[1:]]} Coordinate;\n#define COMPONENTS {components}\n"
                    f"#define LANES {self._grid.shape[3]}\n#define WEIGHTED {int(weights is not None)}\n"
                    f"#define HESSIAN {int(hessian)}\n")
        options = option_text({"filter": self._about["filter"], "edge": self._about["edge"]})
        shape = len(points), components if weights is None else 1
        results = [xp.empty(shape + (3,) * rank, np.float32) for rank in range(2 + hessian)]
        if len(points):
            _cuda.compiled("field.cu", preamble, options).get_function("sample_points")(
                (_cuda.groups_for(len(points)),), (_cuda.GROUP,),
                (self._grid, *map(np.int32, self._about["dims"]), self._placements[index], np.int64(len(points)),
                 points, points if weights is None else xp.ascontiguousarray(weights, np.float32),
                 *results[:2], results[-1]))
        return results


def sample_on_queue(handle: _library.Handle, points: Any, index: bool) -> tuple[Any, Any]:
    """For a pyopencl array (..., 3), and a field that was made for its queue."""
    cl, queue = importlib.import_module("pyopencl"), points.queue
    if points.dtype not in (np.float32, np.float64) or not points.flags.c_contiguous:
        raise ArgumentError("points from pyopencl must be float32 or float64, in C order")
    points = points.copy() if points.offset else points
    count = points.size // 3
    both, values, gradients = (cl.array.empty(queue, points.shape[:-1] + last, np.float32) for last in ((4,), (), (3,)))
    if count:
        cl.enqueue_barrier(queue, wait_for=points.events)
        flags = _library.INDEX * index | _library.DOUBLE_POINTS * (points.dtype == np.float64)
        _library.sample_cl(handle, count, points.data.int_ptr, flags, both.data.int_ptr)
        cl.enqueue_barrier(queue)
        for part, start, width in (values, 12, 4), (gradients, 0, 12):
            part.add_event(cl.enqueue_copy(queue, part.data, both.data, src_origin=(start, 0), dst_origin=(0, 0),
                                           region=(width, count), src_pitches=(16,), dst_pitches=(width,)))
    return values, gradients
