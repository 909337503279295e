"""Launches the kernels of kernels/arrays through CuPy, on its current device and stream."""
from __future__ import annotations

import ctypes
import functools
import math
from typing import Any

import numpy as np

from . import _library
from ._job import EDGES, FROM_FLOATS, FROM_MATRIX, MODES, Job
from ._places import cupy

C_TYPES = {"f4": "float", "f8": "double", "i1": "signed char", "u1": "unsigned char", "i2": "short",
           "u2": "unsigned short", "i4": "int", "u4": "unsigned", "i8": "long long", "u8": "unsigned long long"}
GROUP = 128
SEGMENT = 32
POINTS_IN_A_BIN = 256


@functools.lru_cache(maxsize=None)
def compiled(file: str, preamble: str, field_options: bytes | None = None, fuses: bool = True) -> Any:
    text = ctypes.c_char_p()
    _library.cuda_source(file.encode(), field_options, text)
    options = ("--std=c++17", f"--fmad={str(fuses).lower()}")
    return cupy().RawModule(code=preamble + (text.value or b"").decode(), options=options)


def _launch(file: str, name: str, job: Job, types: tuple[Any, Any], groups: tuple[int, ...], *arguments: Any,
            group: tuple[int, ...] = (GROUP,)) -> None:
    """`types` are those of the array and of the arithmetic."""
    preamble = (f"typedef {C_TYPES[types[0].str[1:]]} Input;\ntypedef {C_TYPES[types[1].str[1:]]} scalar;\n"
                f"#define ORDER {job.order}\n#define AXES {job.axes}\n#define MODE {job.mode}\n"
                f"#define SOURCE {job.source}\n#define DERIVES {int(any(job.derivatives))}\n")
    if math.prod(groups):
        # Orders 0 and 1 must round as SciPy does.
        kernel = compiled(file, preamble, None, job.order > 1).get_function(name)
        kernel(groups, group, (np.frombuffer(bytes(job), [("bytes", "u1", ctypes.sizeof(Job))]), *arguments))


def groups_for(items: int, group: int = GROUP) -> int:
    return -(-items // group)


def suits_segments(job: Job, array: Any) -> bool:
    return bool(array.dtype == np.float32 and job.dims[1] >= SEGMENT and EDGES[job.edge] != "natural")


def filter_segments(job: Job, array: Any) -> Any:
    warps = groups_for(job.dims[0] * job.dims[2], 32) * groups_for(job.dims[1], SEGMENT)
    for name in ("first_pole", "second_pole")[:job.order // 2]:
        filtered = cupy().empty_like(array)
        job.array, job.results = array.data.ptr, filtered.data.ptr
        _launch("segments.cu", name, job, (array.dtype,) * 2, (groups_for(32 * warps),))
        array = filtered
    _launch("segments.cu", "spoil_lines", job, (array.dtype,) * 2, (groups_for(job.dims[0] * job.dims[2]),))
    return array


def filter_lines(job: Job, array: Any) -> None:
    _launch("general.cu", "filter_lines", job, (array.dtype,) * 2, (groups_for(job.dims[0] * job.dims[2]),))


def splat_points(job: Job, array: Any) -> None:
    _launch("general.cu", "splat_points", job, (array.dtype,) * 2, (groups_for(job.count),))


def interpolate_points(job: Job, array: Any, results: Any) -> None:
    types = array.dtype, results.dtype
    # Both faster ways cost a pass over the array or its bins, which many results must repay.
    if job.axes == 3 and job.order > 1 and array.size // 8 <= job.count and 2 ** 18 <= array.size < 2 ** 31:
        if job.source <= FROM_FLOATS and job.count < 2 ** 31:
            return _interpolate_in_bins(job, types, array.size)
        is_plain = job.order == 3 and types == (np.float32,) * 2 and MODES[job.mode] not in ("nearest", "grid-constant")
        if job.source == FROM_MATRIX and is_plain and max(*job.dims, *job.result_dims) <= 1024:
            return _interpolate_packed(job, types)
    _launch("general.cu", "interpolate_points", job, types, (groups_for(job.count),))


def _interpolate_in_bins(job: Job, types: tuple[Any, Any], cells: int) -> None:
    shift = max(round(math.log2(POINTS_IN_A_BIN * cells / job.count)), 0)
    bins, mean = (cells >> shift) + 1, job.count * 2 ** shift / cells
    # Room for four standard deviations more than an even spread brings. Those that find none are sampled at once.
    capacity = 32 * groups_for(math.ceil(mean + 4 * math.sqrt(mean)), 32)
    records = cupy().empty((bins, capacity, 16 if job.source == FROM_FLOATS else 32), np.uint8)
    sizes = cupy().zeros(bins, np.int32)
    _launch("bins.cu", "file_points", job, types, (groups_for(job.count),), records, sizes, np.int32(shift),
            np.int32(capacity))
    _launch("bins.cu", "sample_bins", job, types, (bins,), records, sizes, np.int32(capacity),
            group=(min(capacity, GROUP),))


def _interpolate_packed(job: Job, types: tuple[Any, Any]) -> None:
    x, z, y = (count + 4 for count in job.dims)
    rows = cupy().empty((x - 3, z + 7, y + 7, 4), np.float32)  # at least `packed_size`
    _launch("packed.cu", "pack_rows", job, types, (groups_for(y, 32), z, groups_for(x - 3, 8)), rows, group=(32,))
    box = 8, 4, 4
    groups = tuple(groups_for(count, side) for count, side in zip(job.result_dims[::-1], box))
    _launch("packed.cu", "interpolate_rows", job, types, groups, rows, group=box)
