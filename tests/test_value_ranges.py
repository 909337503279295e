"""Values that floats or a plain cubic would spoil: large offsets, extreme scales, cusps, and noise at a wall."""
import grids
import numpy as np
import pytest
from drawing import BACKENDS, along, smooth_noise
from reference.field import sampled
from scipy import ndimage

SAMPLERS = ["cpu", *BACKENDS]


def sample(splinecast, volume, points, *options):
    done = splinecast("sample", volume, "--points", "-", *options, input=grids.as_text(points))
    return grids.read_table(done.stdout)[:, 3:]


@pytest.mark.parametrize("offset, scale", [(1e6, 0.01), (0, 1e40), (0, 1e-50)])
class TestDoubles:
    @pytest.fixture
    def volume(self, tmp_path, offset, scale):
        np.save(tmp_path / "doubles.npy", offset + scale * smooth_noise((12, 12, 12)).astype(float))
        return tmp_path / "doubles.npy"

    @pytest.mark.parametrize("backend", SAMPLERS)
    def test_sample(self, splinecast, volume, offset, scale, backend):
        points = grids.points_to_the_walls((12, 12, 12), 100)
        got = sample(splinecast, volume, points, "--backend", backend) - [offset, 0, 0, 0]
        np.testing.assert_allclose(got / scale, sampled(smooth_noise((12, 12, 12)), points), atol=3e-5)

    @pytest.mark.parametrize("backend", SAMPLERS)
    def test_trace(self, splinecast, tmp_path, offset, scale, backend):
        np.save(tmp_path / "slope.npy", offset + scale * np.indices((12, 4, 4))[0])
        dt = 0.01 / np.sqrt(scale)
        done = splinecast("trace", tmp_path / "slope.npy", "--particles", "-", "--dt", dt, "--steps", 200, "--backend",
                          backend, input="9,1,1\n")
        end = grids.read_table(done.stdout)[0]
        assert end[0] == pytest.approx(7, abs=1e-4) and (end[6] - offset) / scale == pytest.approx(9, abs=1e-4)

    def test_resampling(self, splinecast, volume, tmp_path, offset, scale):
        splinecast("convert", volume, "--resample", "36x36x36", "-o", tmp_path / "fine.npy")
        got = (np.load(tmp_path / "fine.npy")[1::3, 1::3, 1::3] - offset) / scale
        np.testing.assert_allclose(got, smooth_noise((12, 12, 12)), atol=3e-5)

    @pytest.mark.parametrize("backend", BACKENDS)
    @pytest.mark.parametrize("mode", ["composite", "iso"])
    def test_pictures(self, studio, volume, offset, scale, backend, mode):
        def draw(path, offset, scale):
            knots = f"{offset!r}:0,0,1,0;{offset + 2 * scale!r}:1,1,0,0.8"
            return studio.draw(path, backend=backend, transfer=knots, iso=repr(offset + scale), mode=mode)
        plain = draw(studio.save(smooth_noise((12, 12, 12)), space=None), 0, 1)
        assert plain.max() > 100 and np.abs(draw(volume, offset, scale) - plain).mean() < 0.1


NUCLEUS = np.array([11.3, 11.4, 11.2])


def density(index):
    r = 0.27 * np.linalg.norm(index - NUCLEUS, axis=-1)
    return 300 * np.exp(-15 * r) + 2 * np.exp(-2.5 * r)


@pytest.fixture
def cube(tmp_path):
    def write(samples):
        axes = "".join(f"24 {x} {y} {z}\n" for x, y, z in np.eye(3))
        numbers = "\n".join(f"{value:.6e}" for value in samples.ravel())
        (tmp_path / "atom.cube").write_text(f"Electron density\n\n1 0 0 0\n{axes}8 8 11.3 11.4 11.2\n{numbers}\n")
        return tmp_path / "atom.cube"
    return write


INDEX = np.moveaxis(np.indices((24, 24, 24)), 0, -1)


class TestAllElectronDensity:
    @pytest.mark.parametrize("backend", SAMPLERS)
    def test_it_stays_positive_and_near_with_its_own_gradient(self, splinecast, cube, backend):
        rng = np.random.default_rng(5)
        points = np.vstack([NUCLEUS + rng.uniform(-4, 4, (300, 3)), rng.uniform(0, 23, (300, 3))])
        steps = np.vstack([points + 0.01 * axis for axis in [np.zeros(3), *np.eye(3), *-np.eye(3)]])
        got = sample(splinecast, cube(density(INDEX)), steps, "--backend", backend).reshape(7, -1, 4)
        value = got[0, :, 0]
        away = np.linalg.norm(points - NUCLEUS, axis=1) > 2
        assert value.min() > 0
        np.testing.assert_allclose(value[away], density(points[away]), rtol=0.1)
        differences = (got[1:4, :, 0] - got[4:, :, 0]).T / 0.02
        np.testing.assert_allclose(got[0, :, 1:] / value[:, None], differences / value[:, None], atol=3e-3)

    def test_a_named_cubic_and_a_smooth_density_are_scipys_spline(self, splinecast, cube):
        points = NUCLEUS + np.random.default_rng(6).uniform(-3, 3, (100, 3))
        smooth = np.exp(-((INDEX - NUCLEUS) ** 2).sum(-1) / 8)
        for samples, options in (density(INDEX), ["--filter", "cubic"]), (smooth, []):
            got = sample(splinecast, cube(samples), points, *options)[:, 0]
            np.testing.assert_allclose(got, ndimage.map_coordinates(samples, points.T), atol=2e-5 * samples.max())

    def test_resampling_copes_with_zeros_in_the_vacuum(self, splinecast, cube, tmp_path):
        splinecast("convert", cube(density(INDEX).round(4)), "--resample", "60x60x60", "-o", tmp_path / "fine.npy")
        fine = np.load(tmp_path / "fine.npy")
        assert fine.min() > 0 and fine[0, 0, 0] < 2e-4 and fine.max() < 2 * density(INDEX).max()

    @pytest.mark.parametrize("backend", BACKENDS)
    def test_pictures_have_no_hole_and_the_surface_is_in_place(self, studio, cube, backend):
        volume, view = cube(density(INDEX)), along(2, NUCLEUS, 12)
        grey = "0:0,0,0,1;1e-6:1,1,1,1"
        assert studio.draw(volume, backend=backend, mode="slice", transfer=grey, **view).min() == 255
        assert studio.draw(volume, backend=backend, mode="slice", transfer=grey, filter="cubic", **view).min() == 0
        ball = studio.draw(volume, (96, 96), backend=backend, iso=str(density(NUCLEUS + [4, 0, 0])), atoms="off",
                           transfer=grey, **view)
        assert (ball.max(2) > 0).sum() == pytest.approx(np.pi * 32**2, rel=0.01)

    def test_a_field_with_a_negative_part_has_no_logarithm(self, splinecast, cube):
        volume = cube(density(INDEX) - 1)
        assert splinecast.json("info", volume)["filter"] == "cubic"
        done = splinecast("sample", volume, "--points", "-", "--filter", "log-cubic", input="1,1,1\n", status=2)
        assert "needs positive values" in done.stderr


@pytest.mark.parametrize("backend", SAMPLERS)
def test_reflect_is_scipys(splinecast, tmp_path, backend):
    samples = np.random.default_rng(7).random((33, 35, 34))
    np.save(tmp_path / "noise.npy", samples)
    points = grids.points_to_the_walls(samples.shape, 300)
    got = sample(splinecast, tmp_path / "noise.npy", points, "--edge", "reflect", "--backend", backend)[:, 0]
    np.testing.assert_allclose(got, ndimage.map_coordinates(samples, points.T, mode="reflect"), atol=1e-5)


@pytest.mark.parametrize("filter", ["linear", "bspline"])
def test_pictures_and_resampling_do_not_extrapolate(splinecast, studio, tmp_path, filter):
    volume = studio.save(np.random.default_rng(8).random((12, 10, 8)))
    splinecast("convert", volume, "--filter", filter, "--resample", "48x40x32", "-o", tmp_path / "fine.npy")
    fine = np.load(tmp_path / "fine.npy")
    assert 0 <= fine.min() and fine.max() <= 1
    above_one = {"filter": filter, "transfer": "1.001:1,1,1,0;1.002:1,1,1,1"}
    for backend in BACKENDS:
        assert studio.draw(volume, backend=backend, **above_one).max() == 0
        assert studio.draw(volume, backend=backend, edge="natural", **above_one).max() > 0
