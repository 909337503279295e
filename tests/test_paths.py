"""The path tracer, against closed forms and published solutions of the transport equation."""
import json
import os

import numpy as np
import pytest
from PIL import Image
from scipy import integrate, ndimage

from drawing import BACKENDS, SKEW, along, radii, smooth_noise, typed

PURE = {"surface": 0, "lights": "none", "tone_map": "off", "denoise": "off", "sky": "1,1,1"}
# A slab of thickness 4 that is 16,000 wide, seen head-on.
WIDE = np.diag([4000.0, 4000, 1, 1])
HEAD_ON = {"eye": (6000, 6000, 50), "target": (6000, 6000, 1.5), "up": (0, 1, 0), "ortho": 10}
# On a GPU, the same tests can afford a tenth of the error.
PATHS = int(os.environ.get("SPLINECAST_PATHS", 256))


def medium(albedo, extinction):
    colour = typed(np.broadcast_to(albedo, 3))
    return ";".join(f"{value}:{colour},{1 - np.exp(-extinction):.9f}" for value in (0, 1))


@pytest.fixture
def trace(splinecast, tmp_path):
    def radiance(volume, size=(32, 32), overlays=(), **options):
        options = {**PURE, "fetch": "buffer", "refine": PATHS, **options}
        words = [f"--{key.replace('_', '-')}={typed(value)}" for key, value in options.items()]
        splinecast("render", volume, "--shading=path", "--size={}x{}".format(*size), *words, *overlays, "-o",
                   tmp_path / "film.npy")
        return np.load(tmp_path / "film.npy").astype(float)
    return radiance


@pytest.fixture
def slab(studio):
    return studio.save(np.ones((4, 4, 4), "f4"), WIDE)


def assert_mean(values, expected, share=0.005):
    """Within three standard errors and half a percent. The pixels are independent."""
    error = abs(values.mean() - expected)
    assert error <= 3 * values.std() / np.sqrt(values.size) + 2e-5 and error <= share * expected


def write_sky(path, radiance, runs=False):
    exponent = np.ceil(np.log2(radiance.max(axis=2, keepdims=True) * 1.001))
    rgbe = np.concatenate([radiance * 2 ** (8 - exponent), exponent + 128], axis=2).astype("u1")
    height, width = radiance.shape[:2]
    rows = [bytes([2, 2, 0, width]) + b"".join(bytes([129, part[0], width - 1, *part[1:]]) for part in row.T)
            if runs else row.tobytes() for row in rgbe]
    path.write_bytes(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + b"".join(rows))
    return path


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("albedo, depth, g, expected", [
    (0, 1, 0, np.exp(-1)),  # Beer's law
    (0.9, 2, 0.75, 0.09739 + 0.66096),  # reflection and transmission, by adding-doubling
    (0.9, 1, 0, 0.26741 + 0.59163),
    (1, 1, 0, 1),
    (0.9, 30, 0, 0.414947),  # a half space, by Chandrasekhar's H function
])
def test_slabs(trace, slab, backend, albedo, depth, g, expected):
    film = trace(slab, (64, 48), transfer=medium(albedo, depth / 4), anisotropy=g, backend=backend, **HEAD_ON)
    assert_mean(film[:, :, 0], expected)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_white_furnace_at_any_density_and_from_within(trace, studio, backend):
    volume = studio.save(smooth_noise((12, 12, 12)), SKEW)
    for view in {}, {"eye": (-4, 2, -4), "target": (0, 0, 0)}:
        film = trace(volume, (16, 16), transfer="-1:1,1,1,0;0.5:1,1,1,1", refine=4, backend=backend, **view)
        np.testing.assert_allclose(film, 1, atol=1e-5)


@pytest.mark.parametrize("backend, more", [("gl", {}), ("cl", {}), ("cl", {"max_memory": "3M"})])
def test_transmission_through_the_spline_and_its_cuts(trace, studio, backend, more):
    samples = smooth_noise((80, 80, 100) if more else (20, 20, 20), sigma=2)
    length, knots = samples.shape[2], ([0, 0.8, 1.0], [0, 3 / samples.shape[2], 0.02])
    film = trace(studio.save(samples), (48, 48), transfer=";".join(f"{v}:0,0,0,{a}" for v, a in zip(*knots)),
                 clip=(0, 0, 1, length - 3), cutaway=(-1, -1, 2), backend=backend, **more,
                 **{**along(2, (9, 9, 9), 12), "eye": (9, 9, -5000)})
    x, y = 3 + 12 * (np.indices((40, 40)) + 0.5) / 40
    z = np.linspace(2, length - 3, 6 * length)
    values = ndimage.map_coordinates(samples, np.broadcast_arrays(x[..., None], y[..., None], z), mode="reflect")
    expected = np.exp(integrate.trapezoid(np.log(1 - np.interp(values, *knots)), z)).mean()
    assert film.mean() == pytest.approx(expected, rel=0.005)


def test_the_extinctions_of_layers_add_and_repeats_follow_each_other(trace, studio, slab):
    other = studio.save(np.ones((4, 4, 8), "f4"), WIDE * [1, 1, 0.25, 1])
    film = trace(slab, (64, 48), transfer=medium(0, 0.05), edge="periodic", repeat="1x1x3", backend="cl", **HEAD_ON,
                 overlays=["--overlay", other, "--overlay-transfer", medium(0, 0.15)])
    assert_mean(film[:, :, 0], np.exp(-0.05 * 12 - 0.15 * 2))


def test_a_fluorescent_layer_gives_off_its_colour(trace, slab):
    film = trace(slab, (64, 48), transfer=medium((1, 0.5, 0), 0.25), blend="add", sky=0, backend="cl", **HEAD_ON)
    assert_mean(film[:, :, 1], 0.5 * (1 - np.exp(-1)))
    assert film[:, :, 2].max() == 0


def test_the_error_falls_as_the_root_of_the_paths_and_a_seed_repeats(trace, slab):
    options = {"transfer": medium(0.9, 0.5), "backend": "cl", **HEAD_ON}
    few, many, again, other = (trace(slab, refine=paths, seed=seed, **options)
                               for paths, seed in [(16, 0), (256, 0), (256, 0), (256, 1)])
    assert few.std() / many.std() == pytest.approx(4, rel=0.1)
    assert (many == again).all() and abs(np.corrcoef(many.ravel(), other.ravel())[0, 1]) < 0.12
    assert trace(slab, refine=16, **{**options, "denoise": "on"}).std() < few.std() / 2


@pytest.mark.parametrize("backend", BACKENDS)
def test_aiming_at_a_sky_map_is_unbiased(trace, slab, tmp_path, backend):
    """Thin matter scatters once, and evenly, so it shows the mean of the sky."""
    radiance = np.full((16, 32, 3), 0.25)
    radiance[2, 5] = 1024
    sky = write_sky(tmp_path / "sun.hdr", radiance, runs=backend == "gl")
    bands = -np.diff(np.cos(np.linspace(0, np.pi, 17))) / 2
    camera = {"eye": (6000, 6000, 50), "target": (6000, 6000, 1.5), "up": (0, 0.9, 1), "ortho": 10}
    film = trace(slab, (64, 48), transfer=medium(0.01, 0.025), sky=str(sky), show_sky="off", backend=backend, **camera)
    cosines = np.cos(np.linspace(0, np.pi, 17 * 8)[:, None])[4::8][:16]
    depths = np.linspace(0, 0.1, 200)
    way = np.where(cosines > 0, depths, 0.1 - depths) / abs(cosines)
    expected = 0.01 * radiance[:, :, 0].mean(axis=1) * bands @ integrate.trapezoid(np.exp(-depths - way), depths)
    assert film.mean() == pytest.approx(expected, rel=0.02)


def test_an_area_light_falls_on_thin_matter_as_its_solid_angle_says(trace, studio):
    """A white surface that faces the light `side` gives 1.6 in red. The light's radius has a sine of 0.3."""
    cube = studio.save(np.ones((4, 4, 4), "f4"))
    film = trace(cube, (64, 48), transfer=medium(0.01, 0.025), sky=0, lights="side", backend="cl",
                 **along(2, [1.5] * 3, 0.5))
    share_of_sphere = (1 - np.sqrt(1 - 0.3 ** 2)) / 2
    scattered = 0.01 * (1 - np.exp(-0.1)) * np.exp(-0.055)
    assert film[:, :, 0].mean() == pytest.approx(scattered * 1.6 / 0.3 ** 2 * share_of_sphere, rel=0.03)


@pytest.mark.parametrize("backend", BACKENDS)
def test_surfaces_and_atoms_cover_what_they_should(trace, studio, tmp_path, backend):
    (tmp_path / "one.xyz").write_text("2\n\nAr 4 8 8\nAr 12 8 8\n")
    options = {"sky": 0, "transparent": "on", "backend": backend, "refine": 32, **along(2, [7.5] * 3, 16)}
    ball = trace(studio.save(radii(16) ** 2), iso=25, opacity=0.5, **options)
    assert ball[:, :, 3].mean() * 256 == pytest.approx(0.75 * np.pi * 25, rel=0.02)
    atoms = trace(tmp_path / "one.xyz", atom_style="spheres", **options)
    assert atoms[:, :, 3].mean() * 256 == pytest.approx(2 * np.pi * 1.88 ** 2, rel=0.02)


def test_the_lens_blurs_what_is_out_of_focus(trace, studio):
    sheet = studio.save(np.ones((4, 4, 1), "f4"), np.diag([10, 10, 0.1, 1]))
    options = {"transfer": "0:0,0,0,1;1:0,0,0,1", "aperture": 0.2, "backend": "cl", "refine": 64}
    blurred = [(abs(trace(sheet, **options, **along(2, (-5, 15, depth), 16))[:, :, 0] - 0.5) < 0.4).sum() / 32
               for depth in (0, 40)]
    # A disc of diameter 8 covers from 10% to 90% over 0.687 of that, and a pixel is 0.5.
    assert blurred[0] <= 1 and blurred[1] == pytest.approx(0.687 * 8 / 0.5, abs=1)


@pytest.mark.parametrize("backend", BACKENDS)
def test_holes_and_opaque_matter_give_no_fireflies(trace, studio, backend):
    samples = smooth_noise((16, 16, 16))
    samples[4:9, 4:9] = np.nan
    film = trace(studio.save(samples), transfer="0:1,.8,.6,0;0.2:1,1,1,1", surface=1, lights="studio", sky="auto",
                 refine=32, backend=backend, eye=(6, 6, 3), target=(7, 7, 12), fov=90)
    assert np.isfinite(film).all() and 0 < film.max() < 6


def test_the_backdrop_keeps_its_colour_and_a_saved_scene_its_sky(splinecast, studio, tmp_path):
    (tmp_path / "job").mkdir()
    write_sky(tmp_path / "job/sky.hdr", np.full((4, 8, 3), 0.5))
    words = ["--size=24x24", "--backend=cl", "--fetch=buffer"]
    splinecast("render", studio.save(-radii(12)), "--iso=-3", "--shading=path", "--refine=4", "--show-sky=off", *words,
               "--background=.2,.4,1", "--sky", tmp_path / "job/sky.hdr", "--save-scene", tmp_path / "job/lit.json",
               "-o", tmp_path / "a.png")
    assert json.loads((tmp_path / "job/lit.json").read_text())["sky"] == "sky.hdr"
    splinecast("render", tmp_path / "job/lit.json", *words, "-o", tmp_path / "b.png")
    first, second = (np.asarray(Image.open(tmp_path / name)) for name in ("a.png", "b.png"))
    assert (first == second).all() and first[0, 0].tolist() == [51, 102, 255]


@pytest.mark.parametrize("damage, cause", [
    (lambda data: data[:-5], "cut short"), (lambda data: b"v/1\x01" + data, "not a Radiance picture"),
    (lambda data: data.replace(b"-Y 4", b"-Y 0"), "0"),
    (lambda data: data.replace(b"\x07", b"\x09"), "does not fit its row")])
def test_a_damaged_sky_is_refused(splinecast, tmp_path, damage, cause):
    sky = write_sky(tmp_path / "sky.hdr", np.full((4, 8, 3), 0.5), runs=True)
    sky.write_bytes(damage(sky.read_bytes()))
    done = splinecast("render", "example:phantom", "--shading=path", "--sky", sky, "-o", tmp_path / "out.png", status=1)
    assert "sky.hdr" in done.stderr and cause in done.stderr and not (tmp_path / "out.png").exists()
