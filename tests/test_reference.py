"""The reference itself, against SciPy and closed forms."""
import numpy as np
import pytest
from grids import SKEWED, grid_points, points_to_the_walls, world
from reference import picture
from reference.field import Field, sampled
from scipy import interpolate, ndimage

SAMPLES = np.random.default_rng(1).random((7, 5, 6))
INDEX = np.random.default_rng(2).random((200, 3)) * SAMPLES.shape - 0.5


def with_slopes(value_at, index):
    slopes = [(value_at(index + step) - value_at(index - step)) / 2e-7 for step in 1e-7 * np.eye(3)]
    return np.column_stack([value_at(index), *slopes])


@pytest.mark.parametrize("edge, mode", [("mirror", "mirror"), ("periodic", "grid-wrap")])
@pytest.mark.parametrize("filter, order", [("cubic", 3), ("bspline", 3), ("linear", 1), ("nearest", 0)])
def test_values_and_gradients_are_scipys(filter, order, edge, mode):
    def scipys(index):
        return ndimage.map_coordinates(SAMPLES, index.T, order=order, mode=mode, prefilter=filter == "cubic")

    assert sampled(SAMPLES, INDEX, filter, edge) == pytest.approx(with_slopes(scipys, INDEX), abs=1e-7)


@pytest.mark.parametrize("shape", [(7, 5, 6), (2, 3, 2), (3, 1, 4)])
def test_each_axis_has_its_edge_and_a_natural_one_is_scipys_natural_spline(shape):
    def along(line, at, edge):
        if edge != "natural":
            return ndimage.map_coordinates(line, [at], mode={"periodic": "grid-wrap", "mirror": "mirror"}[edge])
        return interpolate.CubicSpline(range(len(line)), line, bc_type="natural")(at)

    # A product of three lines. SciPy's natural spline is defined only from the first sample to the last.
    edges = "natural", "periodic", "mirror"
    lines = [SAMPLES.ravel()[10 * axis:][:count] for axis, count in enumerate(shape)]
    index = points_to_the_walls(shape, 100)
    index[:, 0] = index[:, 0].clip(0, shape[0] - 1)
    expected = with_slopes(lambda at: np.prod(list(map(along, lines, at.T, edges)), 0), index)
    assert sampled(np.einsum("i,j,k", *lines), index, "cubic", edges) == pytest.approx(expected, abs=1e-7)


def test_catmull_rom_is_scipys_hermite_spline_with_central_differences():
    line = SAMPLES.ravel()[:9]
    hermite = interpolate.CubicHermiteSpline(range(9), line, np.gradient(line))
    at = np.linspace(0, 8, 50)
    got = sampled(line[:, None, None], at[:, None] * [1, 0, 0], "catmull-rom")
    assert got[:, :2] == pytest.approx(np.column_stack([hermite(at), hermite(at, 1)]), abs=1e-12)


@pytest.mark.parametrize("filter", ["cubic", "catmull-rom", "bspline", "linear"])
def test_a_linear_field_is_exact_to_the_walls_of_a_skewed_grid(filter):
    samples = np.tensordot([1, 2, 3], grid_points((4, 5, 6), SKEWED), 1)
    points = world(points_to_the_walls(samples.shape, 100), SKEWED)
    value, gradient = Field(samples, SKEWED, filter)(points)
    assert value == pytest.approx(points @ [1, 2, 3], abs=1e-9)
    assert np.abs(gradient - [1, 2, 3]).max() < 1e-9


def test_a_slab_absorbs_by_beers_law():
    rays = picture.Rays(Field(np.ones((4, 10, 4))), (2, 2), (1.5, -9, 1.5), (1.5, 0, 1.5), (0, 0, 1), ortho=2)
    drawn = picture.composite(rays, picture.Transfer("0:1,1,1,.1;2:1,1,1,.1"), step=3, shaded=False)
    assert drawn == pytest.approx(255 * (1 - 0.9**10))
