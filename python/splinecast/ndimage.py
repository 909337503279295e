"""Three functions of scipy.ndimage, with its signatures and results, for one to three axes and orders 0, 1, 3 and 5.

An array from CuPy or PyTorch is sampled where it lies, and the result is of the same kind. What is not implemented
raises NotImplementedError.
"""
from __future__ import annotations

import dataclasses
import operator
import warnings
from typing import Any, Callable, Sequence

import numpy as np

from ._arrays import EDGE_OF_MODE, MARGINS, Spline, module_of, prefiltered
from ._library import ArgumentError
from ._places import callers_stream, is_on_cuda, is_tensor, like, on_cuda, on_host

__all__ = ["affine_transform", "map_coordinates", "zoom"]


def map_coordinates(input: Any, coordinates: Any, output: Any = None, order: int = 3, mode: str = "constant",
                    cval: Any = 0.0, prefilter: bool = True) -> Any:
    """The values at `coordinates`, whose first axis runs over the axes of `input`."""
    spline = Spline.checked(order, mode, cval)
    with callers_stream(input, coordinates):
        array = _samples(input)
        points = np.asarray(on_host(coordinates)) if module_of(array) is np else on_cuda(coordinates)
        if points.dtype.kind not in "biuf":
            raise TypeError(f"coordinates must be real numbers, not {points.dtype}")
        if points.ndim < 2 or len(points) != array.ndim:
            raise ArgumentError(f"coordinates must have the shape ({array.ndim}, N, ...), not {points.shape}")
        return _transformed(input, array, output, points.shape[1:], spline, prefilter,
                            lambda spline, coefficients, dtype: spline.at_points(coefficients, points, dtype))


def affine_transform(input: Any, matrix: Any, offset: Any = 0.0, output_shape: Sequence[int] | None = None,
                     output: Any = None, order: int = 3, mode: str = "constant", cval: Any = 0.0,
                     prefilter: bool = True) -> Any:
    """result[o] is the value at matrix @ o + offset. `matrix` may be a diagonal, or end in the offset's column."""
    spline = Spline.checked(order, mode, cval)
    with callers_stream(input):
        array = _samples(input)
        axes = array.ndim
        if output_shape is None:
            output_shape = output.shape if _is_array(output) else array.shape
        shape = tuple(map(operator.index, output_shape))
        _check_axes(len(shape), "output_shape")
        matrix = np.asarray(on_host(matrix), np.float64)
        if matrix.shape == (axes + 1, axes + 1):
            if (matrix[axes] != np.eye(axes + 1)[axes]).any():
                raise ArgumentError("the last row of a homogeneous matrix must be 0, ..., 0, 1")
            matrix = matrix[:axes]
        if matrix.shape == (axes, axes + 1):
            matrix, offset = matrix[:, :axes], matrix[:, axes]
        if matrix.shape != (axes, len(shape)) and not matrix.shape == (axes,) == (len(shape),):
            raise ArgumentError(f"matrix must have the shape {(axes, len(shape))}, not {matrix.shape}")
        offset = np.array(_for_each_axis(offset, axes, "offset"), np.float64)
        if matrix.ndim == 2:
            return _transformed(input, array, output, shape, spline, prefilter,
                                lambda spline, values, dtype: spline.at_matrix(values, matrix, offset, shape, dtype))
        places = [(np.arange(count) + start / step) * step for count, step, start in zip(shape, matrix, offset)]
        return _transformed(input, array, output, shape, spline, prefilter,
                            lambda spline, coefficients, dtype: spline.at_axes(coefficients, places, dtype))


def zoom(input: Any, zoom: Any, output: Any = None, order: int = 3, mode: str = "constant", cval: Any = 0.0,
         prefilter: bool = True, *, grid_mode: bool = False) -> Any:
    """Resamples by a factor. The first and last samples keep their places, or with `grid_mode` the outer faces do."""
    spline = Spline.checked(order, mode, cval)
    if grid_mode and mode in ("constant", "wrap"):
        warnings.warn(f'It is recommended to use mode="grid-{mode}" with grid_mode, since "{mode}" ends at the last '
                      "sample", stacklevel=2)
    with callers_stream(input):
        array = _samples(input)
        factors = _for_each_axis(zoom, array.ndim, "zoom")
        shape = tuple(int(round(count * factor)) for count, factor in zip(array.shape, factors))
        places = [(np.arange(new) + 0.5) * (old / max(new, 1)) - 0.5 if grid_mode
                  else np.arange(new) * ((old - 1) / max(new - 1, 1)) for old, new in zip(array.shape, shape)]
        return _transformed(input, array, output, shape, spline, prefilter,
                            lambda spline, coefficients, dtype: spline.at_axes(coefficients, places, dtype))


def _check_axes(count: int, name: str) -> None:
    if count < 1:
        raise ArgumentError(f"{name} must have at least one axis")
    if count > 3:
        raise NotImplementedError(f"{name} has {count} axes, and only one to three are implemented")


def _samples(input: Any) -> Any:
    array = on_cuda(input) if is_on_cuda(input) else np.asarray(on_host(input))
    _check_axes(array.ndim, "input")
    if array.dtype.kind not in "biufc":
        raise ArgumentError(f"input must hold numbers, not {array.dtype}")
    if max(array.shape) >= 2 ** 30:
        raise NotImplementedError("input has an axis of 2^30 samples or more")
    return array


def _for_each_axis(numbers: Any, axes: int, name: str) -> list[Any]:
    numbers = on_host(numbers)
    if np.shape(numbers) not in ((), (axes,)):
        raise ArgumentError(f"{name} must be one number or {axes}, not of the shape {np.shape(numbers)}")
    return list(numbers) if np.ndim(numbers) else [numbers[()] if isinstance(numbers, np.ndarray) else numbers] * axes


def _is_array(output: Any) -> bool:
    return isinstance(output, np.ndarray) or is_tensor(output) or is_on_cuda(output)


def _result_type(array: Any, output: Any) -> np.dtype[Any]:
    if output is None:
        return np.dtype(str(array.dtype.name))
    dtype = np.dtype(str(output).split(".")[1] if type(output).__module__ == "torch" else output)
    if array.dtype.kind == "c" and dtype.kind != "c":
        if isinstance(output, str):
            raise ArgumentError("output must have complex dtype, since input has")
        warnings.warn("promoting specified output dtype to complex, since input is", stacklevel=4)
        return np.promote_types(dtype, np.complex64)
    return dtype


def _transformed(input: Any, array: Any, output: Any, shape: tuple[int, ...], spline: Spline, prefilter: bool,
                 interpolate: Callable[[Spline, Any, Any], Any]) -> Any:
    xp = module_of(array)
    room = None
    if _is_array(output):
        room = on_cuda(output) if is_on_cuda(output) else on_host(output)
        if room.shape != shape or module_of(room) is not xp:
            raise ArgumentError(f"output must have the shape {shape}, and lie where input does")
        if array.dtype.kind == "c" and room.dtype.kind != "c":
            raise ArgumentError("output must have complex dtype, since input has")
    dtype = _result_type(array, output) if room is None else room.dtype
    if dtype.kind not in "biufc" or (dtype.kind == "c" and array.dtype.kind != "c"):
        raise ArgumentError(f"output cannot have the dtype {dtype}")
    # A GPU works in floats where the results are floats; the CPU always works in doubles.
    narrow = dtype.str[1:] in ("f4", "c8") and (xp is np or array.dtype.str[1:] not in ("f8", "c16"))
    result_type = np.float32 if narrow else np.float64

    def real_part(samples: Any, cval: float) -> Any:
        margin = MARGINS.get(spline.mode, 0) if prefilter and spline.order > 1 else 0
        if margin:
            samples = (xp.pad(samples, margin, "edge") if spline.mode == "nearest"
                       else xp.pad(samples, margin, constant_values=cval))
        if prefilter and spline.order > 1:
            edges = [EDGE_OF_MODE.get(spline.mode, "mirror")] * samples.ndim
            samples = prefiltered(samples, spline.order, edges, np.float64 if xp is np else result_type)
        return interpolate(dataclasses.replace(spline, cval=cval, shift=margin), samples, result_type)

    if min(shape) < 0 or (array.size == 0 and min(shape) > 0):
        raise ArgumentError(f"input of the shape {array.shape} has no result of the shape {shape}")
    if min(shape) == 0:
        results = xp.empty(shape, dtype)
    elif array.dtype.kind == "c":
        results = xp.empty(shape, dtype)
        results.real = real_part(array.real, np.real(spline.cval))
        results.imag = real_part(array.imag, np.imag(spline.cval))
    else:
        results = _converted(real_part(array, float(spline.cval)), dtype)
    if room is None:
        return like(input, results)
    room[...] = results
    return output


def _converted(values: Any, dtype: np.dtype[Any]) -> Any:
    """Halves go away from 0, and what is too large for an integer stops at its limit."""
    xp = module_of(values)
    if dtype.kind == "b":
        return xp.abs(values) >= 1
    if dtype.kind not in "iu":
        return values.astype(dtype, copy=False)
    limits = np.iinfo(dtype)
    values += xp.copysign(0.5, values)
    # A double cannot hold the largest 64-bit integers.
    whole = xp.clip(values, float(limits.min), np.nextafter(float(limits.max + 1), 0)).astype(dtype)
    whole[values >= float(limits.max)] = limits.max
    return whole
