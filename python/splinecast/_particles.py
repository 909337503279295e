"""Tracing and relaxing. Vectors have three components in the library, and as many as the grid has axes outside it."""
from __future__ import annotations

import ctypes
import enum
import operator
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library
from ._library import ArgumentError
from ._source import real_array, spread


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


@dataclass(frozen=True, eq=False)
class Relaxed:
    """Particles at rest, one for each anchor. Later versions may add members."""

    positions: NDArray[np.float64]  # not wrapped
    energies: NDArray[np.float64]  # with the springs'; NaN where the field has no value at the start
    forces: NDArray[np.float64]  # the field's part alone
    converged: NDArray[np.bool_]
    kernel_ms: float  # by the device's timer, or on the CPU by the wall clock


def check_vectors(array: Any, axes: int, name: str) -> Any:
    if tuple(array.shape[-1:]) != (axes,):
        raise ArgumentError(f"{name} must have the shape (N, {axes}), not {tuple(array.shape)}")
    return array


def _in_space(vectors: NDArray[Any]) -> NDArray[np.float64]:
    """A new array, with z = 0 where there is none."""
    lifted = np.zeros(vectors.shape[:-1] + (3,))
    lifted[..., :vectors.shape[-1]] = vectors
    return lifted


def _run(function: Any, handle: _library.Handle, struct: Any, steps: int) -> None:
    if abs(operator.index(steps)) >= 2 ** 63:
        raise ArgumentError(f"{steps} steps are too many")
    stop = threading.Event()
    struct.struct_size, struct.steps = ctypes.sizeof(struct), steps
    struct.progress = _library.Progress(lambda _share, _context: stop.is_set())
    # This thread only waits, so that it can take Ctrl+C.
    with ThreadPoolExecutor(1) as worker:
        try:
            worker.submit(function, handle, struct).result()
        finally:
            stop.set()


def _addresses(**arrays: NDArray[Any]) -> dict[str, int]:
    return {name: array.ctypes.data for name, array in arrays.items()}


def trace(handle: _library.Handle, axes: int, components: int, positions: ArrayLike, velocities: ArrayLike, dt: float,
          steps: int, charge: ArrayLike, mass: ArrayLike, damping: float, weights: ArrayLike | None) -> Trace:
    start = check_vectors(real_array(positions, "positions"), axes, "positions")
    shape = start.shape[:-1]
    end, speeds = _in_space(start), _in_space(spread(velocities, start.shape, "velocities"))
    energies, fates = np.empty(shape), np.empty(shape, np.int32)
    given = {"charges": spread(charge, shape, "charge"), "masses": spread(mass, shape, "mass")}
    if weights is not None:
        given["weights"] = spread(weights, (*shape, components), "weights")
    run = _library.RunStruct(dt=dt, damping=damping, count=energies.size,
                             **_addresses(positions=end, velocities=speeds, energies=energies, fates=fates, **given))
    _run(_library.trace, handle, run, steps)
    if run.longest_step_voxels > 0.5:
        warnings.warn(f"dt is too long for the grid: a particle crossed {run.longest_step_voxels:.3g} voxels in "
                      "one step", RuntimeWarning, stacklevel=3)
    return Trace(end[..., :axes], speeds[..., :axes], energies, fates, run.energy_drift, run.longest_step_voxels)


def relax(handle: _library.Handle, axes: int, components: int, positions: ArrayLike, anchors: ArrayLike | None,
          stiffness: ArrayLike, bond: ArrayLike | None, weights: ArrayLike | None, charge: ArrayLike, tolerance: float,
          steps: int) -> Relaxed:
    start = check_vectors(real_array(positions, "positions"), axes, "positions")
    shape = start.shape[:-1]
    places = check_vectors(real_array(start if anchors is None else anchors, "anchors"), axes, "anchors")
    turns = places.shape[-2:-1] if places.ndim == start.ndim + 1 else ()
    if turns == (0,):
        raise ArgumentError("anchors is empty")
    if bond is not None and np.shape(bond) != (2,):
        raise ArgumentError("bond must be (stiffness, length)")
    places = spread(places, (*shape, *turns, axes), "anchors")
    given = {"starts": _in_space(start), "anchors": places if axes == 3 else _in_space(places),
             "weights": spread(1 if weights is None else weights, (*shape, components), "weights")
             * spread(charge, shape, "charge")[..., None]}
    end, forces = np.empty((2, *shape, *turns, 3))
    energies, converged = np.empty(shape + turns), np.empty(shape + turns, np.int32)
    call = _library.RelaxationStruct(
        stiffness=tuple(_in_space(spread(stiffness, (axes,), "stiffness"))), tolerance=tolerance,
        count=start.size // axes, anchors_each=turns[0] if turns else 1,
        **_addresses(positions=end, energies=energies, forces=forces, converged=converged, **given))
    call.bond_stiffness, call.bond_length = spread(0 if bond is None else bond, (2,), "bond")
    _run(_library.relax, handle, call, steps)
    return Relaxed(end[..., :axes], energies, forces[..., :axes], converged.astype(bool), call.kernel_ms)
