"""Fields by SciPy and NumPy, in double and with nothing taken from the product, and files that hold them."""
import io

import numpy as np
from scipy import ndimage

# Left-handed, skewed and unequally spaced, away from the origin.
SKEWED = np.array([[1.1, 0.3, -0.2, 40.0], [-0.2, -0.9, 0.4, -7.0], [0.1, 0.5, 1.4, 3.0], [0, 0, 0, 1]])
MARGIN = 24  # the cubic's prefilter forgets the end of its data by 0.27 a sample


def extended(samples, edges):
    for axis, edge in enumerate(edges):
        widths = [(MARGIN, MARGIN) if a == axis else (0, 0) for a in range(3)]
        if samples.shape[axis] == 1 or edge == "periodic":
            samples = np.pad(samples, widths, "wrap")
        elif edge == "mirror":
            samples = np.pad(samples, widths, "reflect")
        else:
            for done in range(MARGIN):  # a sample at a time, each by point reflection about the original ends
                low = 2 * samples.take([done], axis) - samples.take([2 * done + 1], axis)
                high = 2 * samples.take([-1 - done], axis) - samples.take([-2 - 2 * done], axis)
                samples = np.concatenate([low, samples, high], axis)
    return samples


def catmull_rom(samples, at):
    """Hermite cubics with central differences, along one axis after another."""
    cell = np.floor(at).astype(int)
    taps = [cell[:, axis, None] + np.arange(-1, 3) for axis in range(3)]
    block = samples[taps[0][:, :, None, None], taps[1][:, None, :, None], taps[2][:, None, None, :]]
    for axis in (2, 1, 0):
        t = (at - cell)[:, axis].reshape((-1,) + (1,) * axis)
        a, b, c, d = np.moveaxis(block, -1, 0)
        block = ((1 + 2 * t) * (1 - t) ** 2 * b + t * (1 - t) ** 2 * (c - a) / 2
                 + t * t * (3 - 2 * t) * c + t * t * (t - 1) * (d - b) / 2)
    return block


def field(samples, index, filter="cubic", edges=("natural",) * 3, affine=np.eye(4)):
    """Rows of value and world gradient at the voxel indices `index`."""
    grid = extended(np.asarray(samples, float), edges)
    index = np.where([edge == "periodic" for edge in edges], index % samples.shape, index) + MARGIN
    if filter == "cubic":
        grid = ndimage.spline_filter(grid, 3)

    def value(at):
        if filter == "catmull-rom":
            return catmull_rom(grid, at)
        return ndimage.map_coordinates(grid, at.T, order={"linear": 1, "nearest": 0}.get(filter, 3), prefilter=False)

    by_voxel = np.stack([(value(index + step) - value(index - step)) / 2e-7 for step in 1e-7 * np.eye(3)], 1)
    return np.column_stack([value(index), by_voxel @ np.linalg.inv(affine[:3, :3])])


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
