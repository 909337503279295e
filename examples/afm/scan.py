#!/usr/bin/env python3
"""Scans a surface as an atomic force microscope does: a probe on a spring relaxes in the surface's potential.

Of Splinecast it uses only the commands `kernel` and `coefficients`. It needs NumPy and PyOpenCL.
The result, an array [x, y, 3], is the probe's deflection; times the stiffness, that is the force on the tip.
"""
import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyopencl as cl  # type: ignore

SURFACE = ["--edge", "periodic,periodic,natural"]


def splinecast(*arguments: str) -> str:
    return subprocess.check_output([os.environ.get("SPLINECAST", "splinecast"), *arguments], text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("potential", help="the probe's energy; the grid's first two axes lie in the surface")
    parser.add_argument("--height", type=float, required=True, help="of the relaxed spring's end, in world z")
    parser.add_argument("--stiffness", type=float, nargs=2, default=[0.5, 10], metavar=("LATERAL", "VERTICAL"))
    parser.add_argument("--pixels", type=int, default=64, help="along each side of the cell")
    parser.add_argument("-o", "--output", default="deflection.npy")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        about = json.loads(splinecast("coefficients", options.potential, *SURFACE, "-o", f"{folder}/grid.npy",
                                      "--json"))
        grid = np.load(f"{folder}/grid.npy")
    source = splinecast("kernel", "--language", "opencl", *SURFACE) + Path(__file__).with_name("relax.cl").read_text()

    # One tip for each pixel, over one cell of the surface.
    affine = np.array(about["voxel_to_world"])
    shares = np.moveaxis(np.indices((options.pixels, options.pixels)), 0, -1) / options.pixels
    rests = np.zeros((options.pixels, options.pixels, 4), np.float32)
    rests[..., :2] = shares * about["dims"][:2] @ affine[:2, :2].T
    rests[..., 2] = options.height - affine[2, 3]

    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    grid_buffer, rest_buffer, result_buffer = (cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
                                               for array in (grid, rests, rests))
    to_voxel = [np.array([*column, 0], np.float32) for column in np.linalg.inv(affine[:3, :3]).T]
    lateral, vertical = options.stiffness
    cl.Program(context, source).build().relax(
        queue, (options.pixels ** 2,), None, grid_buffer, np.array([*about["dims"], 0], np.int32), *to_voxel,
        np.array([lateral, lateral, vertical, 0], np.float32), rest_buffer, result_buffer)
    results = np.empty_like(rests)
    cl.enqueue_copy(queue, results, result_buffer)

    if np.isnan(results).any():
        raise SystemExit("a probe left the grid: choose a --height inside it")
    np.save(options.output, results[..., :3])
    force = vertical * results[..., 2]
    print(f"vertical force from {force.min():.4g} to {force.max():.4g}; unbalanced: {results[..., 3].max():.1g}")


if __name__ == "__main__":
    main()
