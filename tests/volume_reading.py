"""What the tests of the volume formats read their files with."""
import os
import subprocess
from dataclasses import dataclass

import numpy as np


@dataclass
class Read:
    info: dict
    values: np.ndarray  # [i, j, k] or [i, j, k, frame]
    matrix: np.ndarray
    warnings: str

    def check(self, values, matrix=None):
        np.testing.assert_allclose(self.values, values, rtol=1e-6)
        assert self.values.shape == values.shape
        if matrix is not None:
            np.testing.assert_allclose(self.matrix, matrix, atol=2e-5)
        return self


class Reader:
    """What the program makes of an input: `info` for its description, and `convert` for its samples."""

    def __init__(self, program, folder):
        self.program, self.copy = program, folder / "copy.npy"

    def __call__(self, path, *options, **run):
        info = self.program.json("info", path, *options, **run)
        self.program("convert", path, *options, "-o", self.copy, **run)
        return Read(info, np.load(self.copy), np.array(info["voxel_to_world"]), "\n".join(info["warnings"]))

    def refuses(self, path, *options, because):
        done = self.program("info", path, *options, status=1)
        assert str(path) in done.stderr and because in done.stderr, done.stderr
        assert done.stdout == ""
        return done.stderr

    def refuses_within(self, megabytes, path, because):
        errors = self.runs_within(megabytes, path, status=1)
        assert str(path) in errors and because in errors, errors

    def runs_within(self, megabytes, path, status=0):
        # A child of this process would start with this process's peak, so a small one stands between them.
        done = subprocess.run(["time", "--format", "%M", self.program.path, "info", path], capture_output=True,
                              text=True)
        assert done.returncode == status, done.stderr
        if "ASAN_OPTIONS" not in os.environ:
            assert int(done.stderr.split()[-1]) < 1000 * megabytes
        return done.stderr
