"""Grids and points to test with, and files that hold them."""
import io

import numpy as np

# Left-handed, skewed and unequally spaced, away from the origin.
SKEWED = np.array([[1.1, 0.3, -0.2, 40.0], [-0.2, -0.9, 0.4, -7.0], [0.1, 0.5, 1.4, 3.0], [0, 0, 0, 1]])


def world(index, affine):
    return index @ affine[:3, :3].T + affine[:3, 3]


def grid_points(shape, affine=np.eye(4)):
    """x, y and z of every sample."""
    return np.moveaxis(world(np.moveaxis(np.indices(shape), 0, -1), affine), -1, 0)


def points_to_the_walls(shape, count, seed=1):
    """Voxel indices all over the box, on its faces and in its corners too."""
    shares = np.random.default_rng(seed).uniform(-0.1, 1.1, (count, 3)).clip(0, 1)
    return shares * shape - 0.5


def write_nrrd(path, samples, affine=np.eye(4), space=None):
    def vector(numbers):
        return "(" + ",".join(repr(float(number)) for number in numbers) + ")"

    space_field = f"space: {space}" if space else "space dimension: 3"
    header = (f"NRRD0004\ntype: float\ndimension: 3\n{space_field}\nencoding: raw\nendian: little\n"
              f"sizes: {' '.join(map(str, samples.shape))}\nspace origin: {vector(affine[:3, 3])}\n"
              f"space directions: {' '.join(vector(axis) for axis in affine[:3, :3].T)}\n\n")
    path.write_bytes(header.encode() + samples.astype("<f4").tobytes("F"))
    return path


def as_text(rows):
    return "".join(",".join(repr(float(number)) for number in row) + "\n" for row in rows)


def read_table(text):
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2)
