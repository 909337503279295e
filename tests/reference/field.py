import numpy as np
from scipy.linalg import solve_banded

MARGIN = 32  # the cubic's coefficients forget an end within this many samples

# Each kernel at the distance r from its centre: polynomials, highest power first, for r < 1 and for r < 2.
BSPLINE = ([1 / 2, -1, 0, 2 / 3], [-1 / 6, 1, -2, 4 / 3])
KERNELS = {
    "cubic": BSPLINE,
    "bspline": BSPLINE,
    "catmull-rom": ([3 / 2, -5 / 2, 0, 1], [-1 / 2, 5 / 2, -4, 2]),
    "linear": ([-1, 1], [0, 0]),
}


def continued(grid, edge):
    """With MARGIN more planes at each end of the first axis."""
    count = len(grid)
    index = np.arange(-MARGIN, count + MARGIN)
    if edge == "periodic" or count == 1:
        return grid[index % count]
    if edge == "reflect":
        return np.pad(grid, [(MARGIN, MARGIN), (0, 0), (0, 0)], "symmetric")
    # Two reflections make one shift, which for point reflections also lifts the values.
    turns, phase = np.divmod(index, 2 * count - 2)
    back = phase >= count
    mirrored = grid[np.where(back, 2 * count - 2 - phase, phase)]
    if edge == "mirror":
        return mirrored
    lift = 2 * turns[:, None, None] * (grid[-1] - grid[0])
    return np.where(back[:, None, None], 2 * grid[-1] - mirrored, mirrored) + lift


class Field:
    """samples[i, j, k] lies at affine @ (i, j, k, 1). `edge` is one for all axes, or one for each."""

    def __init__(self, samples, affine=np.eye(4), filter="cubic", edge="natural"):
        self.dims = np.array(samples.shape)
        self.affine = np.asarray(affine, float)
        self.inverse = np.linalg.inv(self.affine)
        self.filter = filter
        edges = np.broadcast_to(edge, 3)
        self.periodic = edges == "periodic"
        grid = samples.astype(float)
        for axis in range(3):
            grid = continued(np.moveaxis(grid, axis, 0), edges[axis])
            if filter == "cubic":
                bands = np.outer([1 / 6, 4 / 6, 1 / 6], np.ones(len(grid)))
                grid = solve_banded((1, 1), bands, grid.reshape(len(grid), -1)).reshape(grid.shape)
            grid = np.moveaxis(grid[MARGIN - 3:3 - MARGIN], 0, axis)
        self.grid = grid

    def index(self, world):
        return world @ self.inverse[:3, :3].T + self.inverse[:3, 3]

    def __call__(self, world):
        return self.at_index(self.index(np.asarray(world, float)))

    def at_index(self, index):
        """Values (N) and world gradients (N, 3). `nearest` has the gradient of `linear`, which lights it."""
        index = np.where(self.periodic, index % self.dims, index)
        taps = np.floor(index).astype(int)[:, :, None] + np.arange(-1, 3)
        distance = np.abs(index[:, :, None] - taps)
        inner, outer = KERNELS.get(self.filter, KERNELS["linear"])
        is_inner = np.array([False, True, True, False])
        w = np.where(is_inner, np.polyval(inner, distance), np.polyval(outer, distance))
        slope = np.where(is_inner, np.polyval(np.polyder(inner), distance), np.polyval(np.polyder(outer), distance))
        slope *= [1, 1, -1, -1]
        block = self.grid[taps[:, 0, :, None, None] + 3, taps[:, 1, None, :, None] + 3, taps[:, 2, None, None, :] + 3]

        def blend(x, y, z):
            rows = np.einsum("nij,nj->ni", np.einsum("nijk,nk->nij", block, z[:, 2]), y[:, 1])
            return np.einsum("ni,ni->n", rows, x[:, 0])

        value = blend(w, w, w)
        if self.filter == "nearest":
            value = self.grid[tuple(np.floor(index + 3.5).astype(int).T)]
        gradient = np.stack([blend(slope, w, w), blend(w, slope, w), blend(w, w, slope)], 1)
        return value, gradient @ self.inverse[:3, :3]


def sampled(samples, index, filter="cubic", edge="natural", affine=np.eye(4)):
    """Rows of value and world gradient, as `sample` gives them at voxel indices."""
    value, gradient = Field(samples, affine, filter, edge).at_index(index)
    return np.column_stack([value, gradient * (filter != "nearest")])
