"""The reference itself, against SciPy and closed forms."""
import numpy as np
import pytest
from scipy import ndimage

from reference import picture
from reference.field import Field

SKEW = np.array([[1.0, 0.3, 0, 5], [0.1, -0.8, 0.2, -2], [0, 0.2, 1.5, 1], [0, 0, 0, 1]])


@pytest.mark.parametrize("edge, mode", [("mirror", "mirror"), ("periodic", "grid-wrap")])
@pytest.mark.parametrize("filter, order", [("cubic", 3), ("bspline", 3), ("linear", 1), ("nearest", 0)])
def test_values_are_scipys(filter, order, edge, mode):
    random = np.random.default_rng(1)
    samples = random.random((7, 5, 6))
    points = random.random((200, 3)) * samples.shape - 0.5
    expected = ndimage.map_coordinates(samples, points.T, order=order, mode=mode, prefilter=filter == "cubic")
    assert Field(samples, filter=filter, edge=edge)(points)[0] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("filter", ["cubic", "catmull-rom", "bspline", "linear"])
def test_a_linear_field_is_exact_to_the_walls_of_a_skewed_grid(filter):
    def world(index):
        return index @ SKEW[:3, :3].T + SKEW[:3, 3]

    samples = world(np.moveaxis(np.indices((4, 5, 6)), 0, -1)) @ [1, 2, 3]
    points = world(np.random.default_rng(2).random((100, 3)) * samples.shape - 0.5)
    value, gradient = Field(samples, SKEW, filter)(points)
    assert value == pytest.approx(points @ [1, 2, 3], abs=1e-9)
    assert np.abs(gradient - [1, 2, 3]).max() < 1e-9


def test_a_slab_absorbs_by_beers_law():
    rays = picture.Rays(Field(np.ones((4, 10, 4))), (2, 2), (1.5, -9, 1.5), (1.5, 0, 1.5), (0, 0, 1), ortho=2)
    drawn = picture.composite(rays, picture.Transfer("0:1,1,1,.1;2:1,1,1,.1"), step=3, shaded=False)
    assert drawn == pytest.approx(255 * (1 - 0.9**10))
