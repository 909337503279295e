#!/usr/bin/env python3
"""Times one CPU thread: Splinecast's value and gradient beside SciPy's value, on the same spline."""
import time
from typing import Any, Callable

import numpy as np
from scipy import ndimage

import splinecast

SIDE = 256
COUNT = 1 << 20


def millions_per_second(work: Callable[[], Any]) -> float:
    times = []
    for _ in range(5):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return COUNT / sorted(times)[2] / 1e6


def main() -> None:
    random = np.random.default_rng(0)
    samples = random.random((SIDE,) * 3, np.float32)
    field = splinecast.Field(samples, edge="mirror", threads=1)
    coefficients = ndimage.spline_filter(samples, 3, np.float32, "mirror")
    half_voxel_sweep = 8.3 + 0.5 * np.indices((16, 256, 256)).reshape(3, -1).T.copy()
    for name, points in ("random", random.uniform(0, SIDE - 1, (COUNT, 3))), ("coherent", half_voxel_sweep):
        by_axis = points.T.copy()

        def with_scipy() -> Any:
            return ndimage.map_coordinates(coefficients, by_axis, order=3, mode="mirror", prefilter=False)

        ours, theirs = millions_per_second(lambda: field.sample(points)), millions_per_second(with_scipy)
        difference = np.abs(field.sample(points)[0] - with_scipy()).max()
        print(f"{name}: Splinecast {ours:.1f}, SciPy {theirs:.1f} million points/s, {ours / theirs:.1f} times; "
              f"largest difference {difference:.1g}")


if __name__ == "__main__":
    main()
