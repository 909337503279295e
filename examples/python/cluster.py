#!/usr/bin/env python3
"""Spreads points, particles and the frames of an orbit over a Dask cluster. Each worker builds the field once."""
import argparse
from typing import Any

import distributed
import numpy as np
from numpy.typing import NDArray

import splinecast

Client: Any = distributed.Client  # it has no type annotations


def values(field: splinecast.Field, points: NDArray[Any]) -> NDArray[Any]:
    return field.sample(points)[0]


def end_positions(field: splinecast.Field, positions: NDArray[Any]) -> NDArray[Any]:
    return field.trace(positions, dt=0.002, steps=200).positions


def frame(field: splinecast.Field, degrees: float, side: int) -> NDArray[Any]:
    return field.render((side, side), turn=degrees)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", nargs="?", default="example:crystal", help="a path that every worker can read")
    parser.add_argument("--scheduler", help="a cluster's address; by default, two processes here")
    parser.add_argument("--points", type=int, default=20000)
    parser.add_argument("--frames", type=int, default=6)
    parser.add_argument("--side", type=int, default=256, help="of a frame, in pixels")
    parser.add_argument("-o", "--output", default="cluster.npz")
    options = parser.parse_args()

    # Dask supplies the parallelism, so each task keeps to one thread.
    field = splinecast.Field.open(options.input, threads=1)
    index = np.random.default_rng(0).uniform(0, np.array(field.shape) - 1, (options.points, 3))
    points = index @ field.affine[:3, :3].T + field.affine[:3, 3]
    chunks = np.array_split(points, 8)

    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(options.scheduler) if options.scheduler else Client(**local) as client:
        everywhere = client.scatter(field, broadcast=True)
        sampled = [client.submit(values, everywhere, chunk) for chunk in chunks]
        traced = [client.submit(end_positions, everywhere, chunk) for chunk in chunks]
        drawn = [client.submit(frame, everywhere, 360 * i / options.frames,
                               options.side) for i in range(options.frames)]
        np.savez(options.output, points=points, values=np.concatenate(client.gather(sampled)),
                 positions=np.concatenate(client.gather(traced)), frames=np.array(client.gather(drawn)))


if __name__ == "__main__":
    main()
