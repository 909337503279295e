"""splinecast.ndimage against SciPy."""
import itertools
import warnings

import numpy as np
import pytest
import scipy
from reference.jets import jets
from scipy import ndimage as scipys

pytestmark = pytest.mark.plain_build
MODES = "constant grid-constant nearest mirror reflect grid-mirror wrap grid-wrap".split()
ORDERS = 0, 1, 3, 5


@pytest.fixture
def ours(package):
    return package.ndimage


def is_exact(shape, order, mode):
    """Older versions of SciPy only approximate the prefilter of a short axis that is reflected."""
    return order < 2 or mode not in ("reflect", "grid-mirror") or not any(1 < count < 18 for count in shape)


def same(ours, name, *arguments, tolerance=1e-11, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected = getattr(scipys, name)(*arguments, **options)
        got = getattr(ours, name)(*arguments, **options)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(got, expected, atol=tolerance, rtol=tolerance, err_msg=f"{arguments[0].shape} {options}")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("order", ORDERS)
def test_points_far_outside_and_on_ties(ours, order, mode):
    random = np.random.default_rng(order)
    for shape, prefilter in itertools.product([(1,), (2,), (3,), (9,), (40,), (5, 1), (19, 20), (2, 7, 35)], (1, 0)):
        points = random.uniform(-3, 4, (len(shape), 900)) * np.array(shape)[:, None]
        points[:, :300] = np.round(points[:, :300] * 2) / 2
        points[:, 300:600] = random.uniform(-0.1, 1, (len(shape), 300)) * np.array(shape)[:, None]
        points[0, -3:] = 1e9 + 0.25, -1e9 - 0.25, -1e-17
        if not prefilter or is_exact(shape, order, mode):
            same(ours, "map_coordinates", random.normal(size=shape), points, order=order, mode=mode, cval=2.5,
                 prefilter=prefilter)


@pytest.mark.parametrize("order", [3, 5])
def test_short_reflected_axes(ours, order):
    random = np.random.default_rng(order)
    array, points = random.normal(size=(2, 3, 5)), random.uniform(-0.5, 1.5, (3, 50))
    np.testing.assert_allclose(ours.map_coordinates(array, points, order=order, mode="reflect"),
                               jets(array, points.T, order, ["reflect"] * 3)[0], atol=1e-12)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("order", ORDERS)
def test_zoom_and_affine(ours, order, mode):
    random = np.random.default_rng(order)
    for shape in (7,), (1, 6), (21, 18), (5, 6, 13):
        if not is_exact(shape, order, mode):
            continue
        array, axes = random.normal(size=shape), len(shape)
        choices = {"order": order, "mode": mode, "cval": -1.5}
        for factor, grid_mode in itertools.product([2, 0.6, (3, 0.5, 1.7)[:axes]], (False, True)):
            same(ours, "zoom", array, factor, grid_mode=grid_mode, **choices)
        tenths = np.round(random.normal(size=(axes, axes + 1)), 1)
        same(ours, "affine_transform", array, tenths, **choices)
        same(ours, "affine_transform", array, np.vstack([tenths, np.eye(axes + 1)[-1]]), prefilter=False, **choices)
        same(ours, "affine_transform", array, [0.7, -1.5, 0.3][:axes], 0.5, (9, 3, 8)[:axes], **choices)
        same(ours, "affine_transform", array, tenths[:, :1], tenths[:, 1], (20,), **choices)


@pytest.mark.parametrize("dtype", "bool u1 i1 >i2 u2 i4 u4 i8 u8 f4 >f8 c8 c16".split())
def test_types_and_their_rounding(ours, dtype):
    random = np.random.default_rng(3)
    array = (random.integers(0, 2, (6, 8)) * 127).astype(dtype)[::-1, ::2]
    if array.dtype.kind == "c":
        array = array * (1 + 2j)
    tolerance = 1e-5 if dtype in ("f4", "c8") else 1e-11
    points = random.uniform(-1, 6, (2, 5, 7)).astype("f4")
    for order, mode in itertools.product(ORDERS, ("grid-constant", "mirror")):
        same(ours, "map_coordinates", array, points, order=order, mode=mode, cval=1.5, tolerance=tolerance)
    same(ours, "zoom", array, (11 / 6, 7 / 4), order=1, tolerance=tolerance)
    # Newer releases of SciPy refuse to give booleans.
    if array.dtype.kind != "c" and (dtype != "bool" or np.lib.NumpyVersion(scipy.__version__) < "1.11.0"):
        same(ours, "zoom", random.normal(size=(5, 6)) * 100, 1.3, output=dtype if dtype not in (">i2", ">f8") else "f4",
             tolerance=1e-4)


def test_output_arrays_nan_and_the_input(ours):
    array = np.arange(12.0).reshape(3, 4)
    room = np.zeros((8, 6), "i2").T
    assert ours.zoom(array, 2, room) is room
    assert np.array_equal(room, scipys.zoom(array, 2, "i2")) and np.array_equal(array.ravel(), range(12))
    for mode in MODES:
        same(ours, "map_coordinates", array, [[np.nan, 1], [1, 1]], mode=mode, cval=7)
        same(ours, "map_coordinates", array, [[np.nan, 1], [1, 1]], mode=mode, cval=7, order=0)
    array[1, 1] = np.nan
    for order in ORDERS:
        same(ours, "zoom", array, 1.5, order=order)
        same(ours, "affine_transform", np.ones((4, 4)), [2, 2], -1, order=order, cval=np.nan)
    assert ours.zoom(np.ones((0, 3)), 2).shape == (0, 6)


def test_what_is_lacking_or_wrong_is_refused(ours):
    for array, order in (np.ones(4), 2), (np.ones(4), 4), (np.ones((2,) * 4), 3):
        with pytest.raises(NotImplementedError):
            ours.zoom(array, 2, order=order)
    for name, call in {"order": lambda: ours.zoom(np.ones(4), 2, order=6),
                       "mode": lambda: ours.zoom(np.ones(4), 2, mode="edge"),
                       "zoom": lambda: ours.zoom(np.ones(4), (2, 2)),
                       "output": lambda: ours.zoom(np.ones(4), 2, np.ones(3)),
                       "matrix": lambda: ours.affine_transform(np.ones((4, 4)), np.eye(4)),
                       "coordinates": lambda: ours.map_coordinates(np.ones((4, 4)), np.ones((5, 2)))}.items():
        with pytest.raises(RuntimeError, match=name):
            call()
