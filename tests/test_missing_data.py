"""NaN, padding and fill values neither ring nor take their neighbours with them."""
import grids
import numpy as np
import pytest
from drawing import BACKENDS, SLAB, along, radii
from reference.field import sampled

FILTERS = ["cubic", "catmull-rom", "bspline", "linear", "nearest"]
ROUTES = [("cpu", "auto"), ("gl", "buffer"), ("gl", "packed"), ("cl", "texture"), ("cl", "packed"), ("cl", "hardware")]
NETCDF_FILL = 9.96921e36


@pytest.fixture
def sample(splinecast, tmp_path):
    def run(samples, points, *options):
        np.save(tmp_path / "field.npy", samples)
        done = splinecast("sample", tmp_path / "field.npy", "--points", "-", *options, input=grids.as_text(points))
        return grids.read_table(done.stdout)[:, 3:]
    return run


def check_scattered_holes(sample, filter, *options):
    rng = np.random.default_rng(3)
    samples = np.where(rng.random((9, 8, 7)) < 0.6, np.nan, rng.normal(size=(9, 8, 7))).astype(np.float32)
    samples[0, 0, 0] = 0
    centres = np.argwhere(np.ones(samples.shape))
    points = np.vstack([centres, centres + rng.uniform(-0.49, 0.49, centres.shape)])
    got = sample(samples, points, "--filter", filter, *options)
    np.testing.assert_array_equal(np.isnan(got).any(1), np.tile(np.isnan(samples).ravel(), 2))
    if filter != "bspline":
        np.testing.assert_allclose(got[:len(centres), 0], samples.ravel(), atol=0.1 if "hardware" in options else 1e-5)


@pytest.mark.parametrize("backend, fetch", ROUTES)
def test_a_point_is_missing_only_where_its_nearest_voxel_is(sample, backend, fetch):
    check_scattered_holes(sample, "cubic", "--backend", backend, "--fetch", fetch)


@pytest.mark.parametrize("edge", ["natural", "periodic", "reflect"])
@pytest.mark.parametrize("filter", FILTERS)
def test_the_same_holds_for_every_filter_and_edge(sample, filter, edge):
    check_scattered_holes(sample, filter, "--edge", edge)


def test_a_ramp_stays_exact_up_to_a_large_hole(sample):
    ramp = np.tensordot([1, 0.5, -0.25], np.indices((24, 24, 24)), 1)
    points = np.random.default_rng(4).uniform(0, 23, (3000, 3))
    got = sample(np.where(radii(24) < 6, np.nan, ramp), points)
    there = ~np.isnan(got[:, 0])
    np.testing.assert_allclose(got[there, 0], points[there] @ [1, 0.5, -0.25], atol=1e-3)


@pytest.mark.parametrize("value, options", [(NETCDF_FILL, ()), (-999.9, ("--missing", "-999.9")), (np.inf, ())])
@pytest.mark.parametrize("backend", ["cpu", *BACKENDS])
def test_a_fill_value_is_left_out(sample, backend, value, options):
    blob = np.exp(-radii(32) ** 2 / 200).astype(np.float32)
    points = np.array([[20.3, 20.2, 20.1], [9.4, 2.1, 2.2], [2.6, 2.1, 2]])
    expected = sampled(blob, points)
    blob[2, 2, 2] = value
    got = sample(blob, points, "--backend", backend, *options)
    np.testing.assert_allclose(got[:2], expected[:2], atol=2e-6)
    assert got[2, 0] == pytest.approx(expected[2, 0], abs=2e-3)


def test_missing_none_keeps_the_value(splinecast, sample, tmp_path):
    samples = np.zeros((4, 4, 4), np.float32)
    samples[1, 1, 1] = NETCDF_FILL
    assert sample(samples, [[1, 1, 1]], "--missing", "none")[0, 0] == pytest.approx(NETCDF_FILL, rel=1e-5)
    info = splinecast.json("info", tmp_path / "field.npy")
    assert (info["max"], info["missing"], info["non_finite"]) == (0, 1, 0)


@pytest.mark.parametrize("backend", BACKENDS)
class TestPictures:
    def test_padding_is_no_bone(self, studio, backend):
        x, y, _ = np.indices((40, 40, 40))
        scan = studio.save(np.where(np.hypot(x - 19.5, y - 19.5) > 17, -3024, np.where(x > 20, 40, -1000)))
        assert studio.draw(scan, backend=backend, transfer="ct-bone").max() == 0
        assert studio.draw(scan, backend=backend, transfer="ct-bone", missing="none").max() > 50

    @pytest.mark.parametrize("filter, fetch", [("cubic", "packed"), ("linear", "hardware"), ("nearest", "buffer")])
    def test_a_lone_voxel_is_drawn_whole(self, studio, backend, filter, fetch):
        samples = np.full((12, 12, 12), np.nan)
        samples[3, 5, 4], samples[8, 2:5, 8] = 0.3, 0.8
        drawn = studio.draw(studio.save(samples), (12, 12), backend=backend, filter=filter, fetch=fetch, **SLAB,
                            **along(1, (5.5, 6, 5.5), 12))[::-1, :, 0].T
        assert np.abs(drawn - 255 * (1 - 0.9 ** np.isfinite(samples).sum(1))).max() <= 2

    def test_clusters_of_both_signs_are_seen_alone_and_as_an_overlay(self, studio, backend):
        samples = np.full((32, 32, 32), np.nan)
        samples[6, 16, 16], samples[7, 16, 16], samples[20:26, 13:19, 13:19] = 8, 4, -5
        clusters = studio.save(samples)
        for volume, options in (clusters, {}), (studio.save(0 * radii(32)), {"overlay": str(clusters)}):
            picture = studio.draw(volume, (32, 32), backend=backend, **options, **along(1, (15.5, 16, 15.5), 32))
            assert picture[15, 6:8, 0].min() > 100 and picture[13:19, 20:26, 2].min() > 100

    @pytest.mark.parametrize("skip", ["on", "off"])
    def test_a_surface_ends_where_the_data_do(self, studio, backend, skip):
        x, y, z = np.indices((16, 40, 16))
        # Only the upper half has data at the level. The lower half must not get a surface from crossing its gap.
        samples = np.where((z < 8) & (abs(y - 20) < 9), np.nan, y + 0.5)
        picture = studio.draw(studio.save(samples), (16, 16), backend=backend, iso="20", skip=skip,
                              transfer="0:1,1,1,1", **along(1, (7.5, 20, 7.5), 16))
        assert picture[:8].min() > 100 and picture[8:].max() == 0
