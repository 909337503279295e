"""`sample` against the reference, SciPy and closed forms."""
import itertools
import os
import re
import subprocess

import grids
import numpy as np
import pytest
from conftest import ROOT
from reference.field import sampled
from scipy import ndimage

BACKENDS = ["cpu", "gl", "cl"]
EXACT_FETCHES = ["texture", "buffer", "packed"]
ROUTES = [("cpu", "auto"), *itertools.product(["gl", "cl"], EXACT_FETCHES)]
EDGES = ["natural,natural,natural", "periodic,periodic,periodic", "mirror,mirror,mirror", "periodic,mirror,natural"]


@pytest.fixture
def sample(splinecast, tmp_path):
    """Rows of value and gradient."""
    def run(samples, points, *options, affine=np.eye(4)):
        volume = grids.write_nrrd(tmp_path / "field.nrrd", samples, affine)
        done = splinecast("sample", volume, "--points", "-", *options, input=grids.as_text(points))
        run.stderr = done.stderr
        table = grids.read_table(done.stdout)
        np.testing.assert_array_equal(table[:, :3], points)
        return table[:, 3:]
    return run


def noise(*shape):
    return np.random.default_rng(7).random(shape, np.float32)


def on(backend, fetch="buffer"):
    return "--backend", backend, "--fetch", fetch


@pytest.mark.parametrize("edges", EDGES)
@pytest.mark.parametrize("backend, fetch", ROUTES)
def test_cubic_is_scipys_spline_up_to_the_walls(sample, backend, fetch, edges):
    samples = noise(9, 7, 11)
    index = grids.points_to_the_walls(samples.shape, 300)
    got = sample(samples, grids.world(index, grids.SKEWED), *on(backend, fetch), "--edge", edges,
                 affine=grids.SKEWED)
    np.testing.assert_allclose(got, sampled(samples, index, "cubic", edges.split(","), grids.SKEWED), atol=3e-5)


@pytest.mark.parametrize("edge, mode", [("periodic", "grid-wrap"), ("mirror", "mirror")])
def test_edges_are_scipys_modes(sample, edge, mode):
    samples = noise(20, 18, 19)
    index = grids.points_to_the_walls(samples.shape, 300)
    expected = ndimage.map_coordinates(samples.astype(float), index.T, order=3, mode=mode)
    np.testing.assert_allclose(sample(samples, index, "--edge", edge)[:, 0], expected, atol=3e-6)


@pytest.mark.parametrize("filter", ["catmull-rom", "bspline", "linear", "nearest"])
@pytest.mark.parametrize("backend, fetch", [("cpu", "auto"), *(("gl", fetch) for fetch in EXACT_FETCHES),
                                            ("cl", "packed")])
def test_other_filters(sample, backend, fetch, filter):
    samples = noise(6, 7, 5)
    index = np.random.default_rng(2).uniform(-0.5, np.array(samples.shape) - 0.5, (200, 3))
    got = sample(samples, index, "--index", *on(backend, fetch), "--filter", filter, "--edge", EDGES[3],
                 affine=grids.SKEWED)
    np.testing.assert_allclose(got, sampled(samples, index, filter, EDGES[3].split(","), grids.SKEWED), atol=3e-5)


@pytest.mark.parametrize("backend", ["gl", "cl"])
def test_hardware_fetch_is_as_good_as_its_weights(sample, backend):
    samples = noise(6, 7, 5)
    index = grids.points_to_the_walls(samples.shape, 200)
    np.testing.assert_allclose(sample(samples, index, *on(backend, "hardware")), sampled(samples, index), atol=0.1)


@pytest.mark.parametrize("edges", EDGES[:3])
@pytest.mark.parametrize("backend, shape", [("cpu", (1, 2, 3)), ("cpu", (1, 1, 1)), ("gl", (3, 1, 2)),
                                            ("cl", (2, 3, 1))])
def test_axes_of_one_two_and_three_samples(sample, backend, shape, edges):
    samples = noise(*shape)
    index = grids.points_to_the_walls(shape, 60)
    got = sample(samples, index, *on(backend), "--edge", edges)
    np.testing.assert_allclose(got, sampled(samples, index, "cubic", edges.split(",")), atol=3e-5)


def sine_errors(sample, count, *options, points=1500):
    """Of sin x sin y sin z with `count` samples a period: the errors of the value and of the gradient."""
    affine = np.diag([2 * np.pi / count] * 3 + [1])
    samples = np.sin(grids.grid_points((count,) * 3, affine)).prod(0)
    points = np.random.default_rng(3).uniform(-7, 7, (points, 3))
    got = sample(samples, points, "--edge", "periodic", *options, affine=affine)
    value = np.sin(points).prod(1)
    return got[:, 0] - value, got[:, 1:] - value[:, None] / np.tan(points)


@pytest.mark.parametrize("filter, orders", [("cubic", (4, 3)), ("catmull-rom", (3, 2)), ("linear", (2, 1))])
def test_orders_of_convergence(sample, filter, orders):
    coarse, fine = (sine_errors(sample, count, "--filter", filter) for count in (16, 32))
    measured = [np.log2(np.linalg.norm(a) / np.linalg.norm(b)) for a, b in zip(coarse, fine)]
    np.testing.assert_allclose(measured, orders, atol=0.3)


@pytest.mark.parametrize("filter", ["cubic", "catmull-rom", "bspline", "linear"])
def test_the_manuals_table_of_errors(sample, filter):
    row = re.search(rf"^\| `{filter}` \| \d, \d (.*)", (ROOT / "docs/forces.md").read_text(), re.M)[1]
    found = [np.abs(errors).max() for count in (8, 16, 32)
             for errors in sine_errors(sample, count, "--filter", filter, points=4000)]
    np.testing.assert_allclose(found, list(map(float, re.findall(r"\S+e-\d", row))), rtol=0.2)


@pytest.mark.parametrize("filter, continuous", [("cubic", True), ("catmull-rom", True), ("linear", False)])
def test_gradient_is_continuous_across_faces_and_periodic_walls(sample, filter, continuous):
    points = np.random.default_rng(4).uniform(0, 6, (3, 14, 3))
    for axis in range(3):
        points[axis, :, axis] = [*range(-1, 8), -0.5, 5.5, -6, 12, 600]
    below, above = (sample(noise(6, 6, 6), (points + side * np.eye(3)[:, None]).reshape(-1, 3),
                           "--edge", "periodic", "--filter", filter) for side in (-1e-7, 1e-7))
    assert (np.abs(above - below).max() < 1e-5) == continuous


@pytest.mark.parametrize("backend", BACKENDS)
class TestFaultsOfOtherSamplers:
    def test_no_half_voxel_shift(self, sample, backend):
        got = sample(np.indices((16,) * 3)[0], [[7, 7, 7]], "--index", *on(backend))
        np.testing.assert_allclose(got, [[7, 1, 0, 0]], atol=1e-5)

    @pytest.mark.parametrize("filter", ["cubic", "catmull-rom", "bspline", "linear"])
    def test_a_linear_field_is_exact_up_to_the_wall(self, sample, backend, filter):
        x, y, z = np.indices((8,) * 3)
        got = sample(x + 2 * y + 3 * z, [[3.25, 3.5, 3.75], [0.25, 0, -0.25]], *on(backend, "packed"),
                     "--filter", filter)
        np.testing.assert_allclose(got, [[21.5, 1, 2, 3], [-0.5, 1, 2, 3]], atol=2e-5)

    def test_unequal_spacing(self, sample, backend):
        affine = np.diag([1, 1, 4, 1])
        x, _, z = grids.grid_points((8,) * 3, affine)
        got = sample(x + z, [[2.3, 4.1, 9.7]], *on(backend), affine=affine)
        np.testing.assert_allclose(got, [[12, 1, 0, 1]], atol=1e-5)

    def test_grid_axes_are_not_cartesian_axes(self, sample, backend):
        a, b, c = np.array([[4, 0, 0], [2, 3.4641, 0], [0, 0, 4]])
        affine = np.eye(4)
        affine[:3, :3] = np.column_stack([a, b, c]) / 16
        point = a / 4 + 0.3 * b + 0.6 * c
        got = sample(np.cos(2 * np.pi * np.indices((16,) * 3)[0] / 16), [point, point + a, point - b], *on(backend),
                     "--edge", "periodic", affine=affine)
        np.testing.assert_allclose(got[:, 1:], [[-1.5708, 0.9069, 0]] * 3, rtol=1e-3, atol=1e-5)

    def test_forces_on_a_coarse_grid(self, sample, backend):
        assert np.abs(sine_errors(sample, 8, *on(backend))[1]).max() < 0.005

    def test_nan_stays_within_its_voxel(self, sample, backend):
        ramp = np.indices((16,) * 3)[0].astype(float)
        holes = np.array([[4, 5, 6], [11, 11, 10]])
        ramp[tuple(holes.T)] = np.nan, np.inf
        points = holes.repeat(500, 0) + np.random.default_rng(5).uniform(-2.5, 2.5, (1000, 3))
        touched = (np.abs(points[:, None] - holes) < 0.5).all(2).any(1)
        got = sample(ramp, points, *on(backend))
        np.testing.assert_array_equal(np.isnan(got).any(1), touched)
        np.testing.assert_allclose(got[~touched, 0], points[~touched, 0], atol=1e-4)
        assert f"{touched.sum()} of 1000 points lay where the data are missing" in sample.stderr

    def test_a_far_origin_and_far_periods_lose_nothing(self, sample, backend):
        affine = grids.SKEWED.copy()
        affine[:3, 3] = 3e7, -5e7, 1e7
        samples = noise(8, 6, 7)
        index = grids.points_to_the_walls(samples.shape, 100)
        far = index + np.random.default_rng(6).integers(-50000, 50000, index.shape) * samples.shape
        got = sample(samples, grids.world(far, affine), *on(backend), "--edge", "periodic", affine=affine)
        np.testing.assert_allclose(got, sampled(samples, index, "cubic", ["periodic"] * 3, affine), atol=3e-5)

    def test_points_outside_get_nan_and_are_counted(self, sample, backend):
        points = [[1e9, 1, 1], [1, 1, 3.5], [1, 1, 3.501], [1, -0.501, 1], [np.nan, 1, 1], [np.inf, 1, 1],
                  [1, 1e300, 1]]
        got = sample(noise(4, 4, 4), points, *on(backend), "--edge", "periodic,natural,mirror")
        assert np.isfinite(got[:2]).all() and np.isnan(got[2:]).all()
        assert "5 of 7 points lay outside" in sample.stderr


def test_nearest_gives_only_the_volumes_own_labels_at_the_walls(sample):
    got = sample(np.arange(8).reshape(2, 2, 2), [[1.5, 1.5, 1.5], [-0.5, -0.5, -0.5]], "--filter", "nearest")
    assert got[:, 0].tolist() == [7, 0]


@pytest.mark.parametrize("seed", range(3))
def test_moving_grid_and_points_together_turns_only_the_gradient(sample, seed):
    random = np.random.default_rng(seed)
    affine = np.eye(4)
    affine[:3] = random.normal(size=(3, 4)) * 10.0 ** random.integers(-9, 9)
    samples = noise(*random.integers(2, 9, 3))
    index = grids.points_to_the_walls(samples.shape, 100, seed)
    moved = sample(samples, grids.world(index, affine), *on(BACKENDS[seed]), affine=affine)
    moved[:, 1:] = moved[:, 1:] @ affine[:3, :3]
    np.testing.assert_allclose(moved, sample(samples, index), atol=1e-4)


def test_charge_adds_forces_in_any_units(sample):
    x, y, z = np.indices((4,) * 3)
    got = sample(1e-30 * (x + 2 * y + 3 * z), [[1, 2, 1.5]], "--charge", "-1.6e-19")
    np.testing.assert_allclose(got[0, 4:], [1.6e-49, 3.2e-49, 4.8e-49], rtol=1e-5)


class TestRoutes:
    @pytest.fixture
    def arguments(self, tmp_path):
        (tmp_path / "points.csv").write_text("20.25,30.5,10.75\n")
        return "sample", grids.write_nrrd(tmp_path / "a.nrrd", noise(60, 60, 60)), "--points", tmp_path / "points.csv"

    def test_the_default_needs_no_driver(self, splinecast, arguments, tmp_path):
        no_drivers = {"OCL_ICD_VENDORS": str(tmp_path / "none"), "__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}
        assert splinecast.json(*arguments, env=no_drivers)["backend"] == "cpu"
        assert "OpenCL" in splinecast(*arguments, "--backend", "cl", env=no_drivers, status=1).stderr

    def test_little_memory_changes_the_route_and_not_the_result(self, splinecast, arguments):
        report = splinecast.json(*arguments, "--backend", "gl", "--max-memory", "2M")
        assert report["fetch"] == "buffer"
        np.testing.assert_allclose(report["rows"], splinecast.json(*arguments)["rows"], atol=1e-5)

    @pytest.mark.parametrize("options", [("--max-memory", "1M"), ("--max-memory", "2M", "--fetch", "packed")])
    def test_what_does_not_fit_is_refused(self, splinecast, arguments, options):
        done = splinecast(*arguments, "--backend", "gl", *options, status=1)
        assert "MiB" in done.stderr and "cpu" in done.stderr and not done.stdout

    def test_a_grid_longer_than_any_texture(self, sample):
        got = sample(np.indices((40000, 2, 2))[0] % 2, [[39998, 0, 1], [39997, 1, 0]], "--backend", "gl")
        np.testing.assert_allclose(got[:, 0], [0, 1], atol=1e-5)

    @pytest.mark.parametrize("options", [("--backend", "cpu"), ("--filter", "catmull-rom")])
    def test_hardware_fetch_where_there_is_none(self, splinecast, arguments, options):
        assert "hardware" in splinecast(*arguments, "--fetch", "hardware", *options, status=2).stderr


@pytest.mark.plain_build
def test_ten_times_the_points_take_no_more_memory(splinecast, tmp_path):
    volume = grids.write_nrrd(tmp_path / "a.nrrd", noise(8, 8, 8))
    rows = grids.as_text(grids.points_to_the_walls((8, 8, 8), 1000))

    def peak_kilobytes(thousands):
        (tmp_path / "points.csv").write_text(rows * thousands)
        command = ["/usr/bin/time", "-f", "%M", splinecast.path, "sample", volume, "--points", tmp_path / "points.csv",
                   "-o", os.devnull]
        return int(subprocess.run(command, capture_output=True, check=True).stderr)

    assert peak_kilobytes(1400) < peak_kilobytes(140) + 15000
