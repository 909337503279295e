"""Exact splines for PyTorch, differentiable in the grid and in the points, on the CPU and on CUDA."""
from __future__ import annotations

import dataclasses
from typing import Any, Callable

import numpy as np
import torch

from ._arrays import EDGE_OF_MODE, MARGINS, Spline, prefiltered
from ._library import ArgumentError
from ._places import callers_stream, like, on_cuda, on_host

__all__ = ["sample"]


def sample(grid: Any, points: Any, *, order: int = 3, mode: str = "mirror", cval: float = 0.0,
           prefilter: bool = True) -> Any:
    """The spline through `grid` at `points` (..., D), which are indices into its last D axes. D is 1, 2 or 3.

    Other axes of the grid, such as channels, come first in the result, and then those of the points. `order`, `mode`,
    `cval` and `prefilter` are as in splinecast.ndimage. A point that is not finite gets NaN.
    """
    spline = Spline.checked(order, mode, float(cval))
    grid = torch.as_tensor(grid)
    points = torch.as_tensor(points, device=grid.device)
    axes = points.shape[-1] if points.ndim else 0
    if not 1 <= axes <= min(grid.ndim, 3) or grid.numel() == 0:
        raise ArgumentError(f"points of the shape {tuple(points.shape)} do not fit a grid of {tuple(grid.shape)}: "
                            "they need one to three indices each")
    if grid.is_complex() or points.is_complex():
        raise TypeError("grid and points must be real")
    dtype = torch.float64 if grid.dtype == torch.float64 else torch.float32
    # The CPU works in doubles.
    working = dtype if grid.is_cuda else torch.float64
    coefficients = grid.to(working)
    if prefilter and order > 1:
        spline = dataclasses.replace(spline, shift=MARGINS.get(spline.mode, 0))
        edge = EDGE_OF_MODE.get(spline.mode, "mirror")
        coefficients = _Prefilter.apply(_padded(coefficients, axes, spline), axes, order, edge, False)
    rows = points.reshape(-1, axes).T.to(torch.float32 if points.dtype == torch.float32 else torch.float64).contiguous()
    values = torch.stack([_Interpolate.apply(each, rows, spline, (0,) * axes)
                          for each in coefficients.reshape(-1, *coefficients.shape[-axes:])])
    values = values.masked_fill(~rows.isfinite().all(0), np.nan)
    return values.reshape((*grid.shape[:-axes], *points.shape[:-1])).to(dtype)


def _padded(grid: Any, axes: int, spline: Spline) -> Any:
    if spline.mode != "nearest":
        return torch.nn.functional.pad(grid, (spline.shift,) * 2 * axes, value=spline.cval) if spline.shift else grid
    for axis in range(-axes, 0):
        places = torch.arange(-spline.shift, grid.shape[axis] + spline.shift, device=grid.device)
        grid = grid.index_select(axis, places.clamp(0, grid.shape[axis] - 1))
    return grid


def _on_arrays(work: Callable[..., Any], *tensors: Any) -> Any:
    with callers_stream(*tensors):
        return like(tensors[0], work(*map(on_cuda if tensors[0].is_cuda else on_host, tensors)))


def _by_points(array: Any, points: Any, spline: Spline, derivatives: tuple[int, ...], factors: Any) -> Any:
    if max(derivatives) == 2:
        raise NotImplementedError("third derivatives in the points are not implemented")
    further = (tuple(count + (axis == along) for axis, count in enumerate(derivatives))
               for along in range(len(derivatives)))
    return torch.stack([_Interpolate.apply(array, points, spline, each) * factors for each in further]).to(points.dtype)


class _Prefilter(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, grid: Any, axes: int, order: int, edge: str, transposed: bool) -> Any:
        context.choices = axes, order, edge, not transposed
        # The filter is its own transpose, but for `mirror`, in which the end samples count half.
        scales = torch.ones((), dtype=grid.dtype, device=grid.device)
        for count in grid.shape[-axes:] if transposed and edge == "mirror" else ():
            along = grid.new_ones(count)
            along[0] = along[-1] = 2
            scales = scales[..., None] * along
        filtered = _on_arrays(lambda array: prefiltered(array, order, [edge] * axes, array.dtype),
                              grid * scales if scales.ndim else grid)
        return filtered / scales if scales.ndim else filtered

    @staticmethod
    def backward(context: Any, outer: Any) -> Any:
        return _Prefilter.apply(outer, *context.choices), None, None, None, None


class _Interpolate(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, array: Any, points: Any, spline: Spline, derivatives: tuple[int, ...]) -> Any:
        context.save_for_backward(array, points)
        context.choices = spline, derivatives
        return _on_arrays(lambda array, points: spline.at_points(array, points, array.dtype, derivatives),
                          array, points)

    @staticmethod
    def backward(context: Any, outer: Any) -> Any:
        (array, points), (spline, derivatives) = context.saved_tensors, context.choices
        wanted = context.needs_input_grad
        return (_Splat.apply(outer, points, array.shape, spline, derivatives) if wanted[0] else None,
                _by_points(array, points, spline, derivatives, outer) if wanted[1] else None, None, None)


class _Splat(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, values: Any, points: Any, shape: Any, spline: Spline,
                derivatives: tuple[int, ...]) -> Any:
        context.save_for_backward(values, points)
        context.choices = dataclasses.replace(spline, cval=0), derivatives
        return _on_arrays(lambda values, points: spline.splatted(values, points, tuple(shape), derivatives),
                          values, points)

    @staticmethod
    def backward(context: Any, outer: Any) -> Any:
        (values, points), (spline, derivatives) = context.saved_tensors, context.choices
        wanted = context.needs_input_grad
        return (_Interpolate.apply(outer, points, spline, derivatives) if wanted[0] else None,
                _by_points(outer, points, spline, derivatives, values) if wanted[1] else None, None, None, None)
