#!/usr/bin/env python3
"""Finds the points where a density's gradient vanishes, with their kinds and Laplacians, by Newton's method."""
import argparse

import numpy as np

import splinecast

KINDS = "cage", "ring", "bond", "peak"  # by the number of negative curvatures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("density", help="such as a cube or a CHGCAR")
    parser.add_argument("--least", type=float, default=1e-4, help="the share of the largest value below which to stop")
    options = parser.parse_args()

    # The default filter suits the cusps of an all-electron density. A smooth one is better served by quintic.
    field = splinecast.Field.open(options.density, precision="double")
    if field.filter == "cubic":
        field = splinecast.Field.open(options.density, precision="double", filter="quintic")
    axes, origin = field.affine[:3, :3], field.affine[:3, 3]
    voxel, least = np.linalg.norm(axes, axis=0).min(), options.least * np.nanmax(field.array)

    points = np.mgrid[tuple(slice(0.3, count - 1, 2) for count in field.shape)].reshape(3, -1).T @ axes.T + origin
    lengths = np.zeros(len(points))
    for _ in range(40):
        values, gradients, hessians = field.sample(points, hessian=True)
        kept = (values > least) & (np.abs(np.linalg.det(np.nan_to_num(hessians))) > 0)
        steps = np.linalg.solve(hessians[kept], gradients[kept, :, None])[..., 0]
        lengths = np.linalg.norm(steps, axis=1) / voxel
        points = points[kept] - steps / np.maximum(lengths, 1)[:, None]

    # Many seeds end at each point, some of them in other cells of a crystal.
    index = np.linalg.solve(axes, (points[lengths < 1e-6] - origin).T).T
    periods = np.where(np.array(field.edge) == "periodic", field.shape, np.inf)
    print(f"kind {'x':>10} {'y':>10} {'z':>10} {'value':>12} {'Laplacian':>12}")
    while len(index):
        apart = np.abs(index - index[0]) % periods
        first = np.where(np.isfinite(periods), (index[0] + 0.5) % periods - 0.5, index[0])
        point, index = axes @ first + origin, index[np.minimum(apart, periods - apart).max(1) > 0.01]
        value, _, hessian = field.sample(point, hessian=True)
        kind = KINDS[(np.linalg.eigvalsh(hessian) < 0).sum()]
        print(kind, *(f"{each:10.4f}" for each in point), f"{value:12.5g} {np.trace(hessian):12.5g}")


if __name__ == "__main__":
    main()
