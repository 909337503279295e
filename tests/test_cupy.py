"""Arrays that lie on a GPU, against SciPy and the reference."""
import grids
import numpy as np
import pytest
from scipy import ndimage
from test_derivatives import EDGES, INDEX, PARTS, POINTS, WEIGHTS, check, expected_parts, weighted

cupy = pytest.importorskip("cupy")
pytestmark = pytest.mark.plain_build


def same(package, name, array, *arguments, **options):
    got = getattr(package.ndimage, name)(cupy.asarray(array), *arguments, **options)
    expected = getattr(ndimage, name)(array, *arguments, **options)
    assert isinstance(got, cupy.ndarray) and got.dtype == expected.dtype
    np.testing.assert_allclose(got.get(), expected, atol=2e-5 if array.dtype == "f4" else 1e-11, rtol=0)


@pytest.mark.parametrize("mode", "constant grid-constant nearest mirror reflect wrap grid-wrap".split())
@pytest.mark.parametrize("order, dtype, shape", [(0, "i2", (9, 5)), (1, "u1", (7, 8)), (3, "f8", (19, 20, 34)),
                                                 (5, "f4", (45, 18, 70))])
def test_small_arrays(package, mode, order, dtype, shape):
    random = np.random.default_rng(1)
    array = (random.random(shape) * (100 if order < 2 else 1)).astype(dtype)
    points = np.round(random.uniform(-2, 3, (len(shape), 500)) * np.array(shape)[:, None] * 8) / 8
    same(package, "map_coordinates", array, points, order=order, mode=mode, cval=2)
    if mode == "reflect":
        same(package, "zoom", array, 1.5, order=order, mode=mode, grid_mode=True)


@pytest.mark.parametrize("order, value", [(3, np.nan), (5, np.nan), (3, np.inf)])
@pytest.mark.parametrize("shape", [(400,), (150, 3, 130)])
def test_one_value_that_is_not_finite_spoils_all_as_in_scipy(package, shape, order, value):
    array = np.ones(shape, np.float32)
    array.flat[array.size // 5] = value
    same(package, "zoom", array, 0.7, order=order, mode="mirror")


@pytest.mark.parametrize("mode", ["constant", "mirror", "reflect", "grid-wrap"])
def test_a_large_turned_grid(package, mode):
    array = np.random.default_rng(2).random((61, 67, 70), np.float32)
    turn = [[0.8, 0.6, 0], [-0.48, 0.64, 0.6], [0.36, -0.48, 0.8]]
    same(package, "affine_transform", array, turn, (-20.013, 10.007, 9.003), (50, 61, 35), mode=mode, cval=3)


@pytest.mark.parametrize("order, dtype", [(3, "f4"), (5, "f8")])
def test_many_points_scattered_crowded_and_in_order(package, order, dtype):
    random = np.random.default_rng(3)
    points = random.uniform(-9, 75, (3, 90000))
    points[:, :30000] = random.uniform(20, 28, (3, 30000))
    points[:, -9000:] = np.linspace([0, 0, 0], [60, 50, 40], 9000).T
    same(package, "map_coordinates", random.random((61, 67, 70), np.float32), points.astype(dtype), order=order,
         mode="reflect")


@pytest.mark.parametrize("filter", ["cubic", "quintic"])
def test_a_field(package, filter):
    expected = expected_parts(filter)
    for parts in cupy.asarray(PARTS), PARTS:
        field = package.Field(parts, grids.SKEWED, components=True, filter=filter, edge=EDGES)
        check([each.get() for each in field.sample(cupy.asarray(POINTS), hessian=True)], expected, 1e-5)
        sums = field.sample(cupy.asarray(INDEX), index=True, weights=cupy.asarray(WEIGHTS))
        check([each.get() for each in sums], weighted(expected)[:2], 3e-5)
        check(field.sample(POINTS), expected[:2], 1e-5)
        assert all(np.isnan(each.get()).all() for each in field.sample(cupy.asarray([[np.nan, 0, 0], [0, 0, 1e9]])))
        assert field.relax(POINTS, steps=0).energies == pytest.approx(expected[0].sum(1))


def test_the_exported_header(splinecast, saved, tmp_path):
    choices = "--fetch=packed", "--edge", ",".join(EDGES)
    splinecast("coefficients", saved(PARTS[..., 0]), "-o", tmp_path / "grid.npy", *choices)
    source = "".join(splinecast("kernel", "--language=cuda", "--prefix", name, *choices).stdout for name in "ab") + """
        extern "C" __global__ void use(const float4* grid, const float3* index, float4* results) {
          results[threadIdx.x] = b_sample(grid, make_int3(6, 7, 9), index[threadIdx.x]);
        }"""
    results = cupy.empty((60, 4), "f4")
    grid = cupy.asarray(np.load(tmp_path / "grid.npy"))
    cupy.RawKernel(source, "use")((1,), (60,), (grid, cupy.asarray(INDEX, "f4"), results))
    np.testing.assert_allclose(results.get()[:, 3], expected_parts("cubic")[0][:, 0], atol=1e-5)
