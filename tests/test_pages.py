"""Volumes that are drawn from pages, against the same volumes whole on the device."""
import numpy as np
import pytest

from drawing import BACKENDS, SKEW, along, smooth_noise
from grids import write_nrrd
from reference import picture
from zarr_files import BYTES, array_3, group, multiscale

SHAPE = (140, 135, 131)  # two groups of pages along each axis
CAMERA = {"eye": (290, -330, 210), "target": (80, -25, 90), "up": (0, 0, 1), "fov": 24}
TRANSFER = "0.6:.2,.5,1,0;1.2:.9,.7,.3,.1;2.5:1,1,1,.5"
GREY = "0:0,0,0,1;3:1,1,1,1"
STREAMED = {"host_memory": "4M", "max_memory": "64M"}
SMALL_POOL = {"max_memory": "3M"}  # 17 of the 125 pages


@pytest.fixture(scope="module")
def volumes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    clouds = smooth_noise(SHAPE, sigma=5) + 0.1 * smooth_noise(SHAPE, seed=2, sigma=0.5)
    clouds[:, :70, :50] = 0
    holed = np.where(smooth_noise(SHAPE, seed=3, sigma=6) > 1, np.nan, clouds)
    other = smooth_noise((70, 40, 50), seed=4, sigma=3)
    files = {"clouds": clouds, "holed": holed, "labels": np.clip(2 * clouds, 0, 5).astype(np.uint8)}
    return {"other": str(write_nrrd(folder / "other.nrrd", other, SKEW @ np.diag([2.5, 3, 2, 1]))),
            **{name: write_nrrd(folder / f"{name}.nrrd", values, SKEW) for name, values in files.items()}}


CASES = {
    "composite": ("clouds", {"transfer": TRANSFER}),
    "texture": ("clouds", {"transfer": TRANSFER, "fetch": "texture", "clip": "1,-1,0,130"}),
    "studio": ("clouds", {"transfer": TRANSFER, "shading": "studio"}),
    "iso": ("clouds", {"mode": "iso", "iso": 1.1}),
    "mip": ("clouds", {"mode": "mip", "transfer": GREY}),
    "minip": ("clouds", {"mode": "minip", "transfer": "-3:1,1,1,1;0:0,0,0,1", "filter": "catmull-rom"}),
    "xray": ("clouds", {"mode": "xray", "transfer": "-.3:0,0,0,1;.3:1,1,1,1"}),
    "slice": ("holed", {"mode": "slice", "transfer": GREY}),
    "holes": ("holed", {"transfer": TRANSFER}),
    "labels": ("labels", {"quantity": "labels"}),
    "outlines": ("labels", {"quantity": "labels", "mode": "slice", "label_style": "outline"}),
    "crystal": ("clouds", {"transfer": TRANSFER, "edge": "periodic", "repeat": "2x1x1"}),
    "layers": ("clouds", {"transfer": TRANSFER, "overlay": "other", "overlay_transfer": "1:0,1,0,0;2:0,1,0,.2",
                          "overlay_blend": "add"}),
    "painted": ("clouds", {"mode": "iso", "iso": 1.1, "opacity": 0.5, "overlay": "other", "colour_by": 1,
                           "overlay_transfer": "-2:1,0,0,1;2:0,0,1,1"}),
}


def assert_same_in_pages(studio, volumes, case, backend, memory):
    name, options = CASES[case]
    options = {"mode": "composite", **CAMERA, **options, "backend": backend, "size": (64, 48), "refine": 1}
    if "overlay" in options:
        options = {"overlay": volumes[options.pop("overlay")], **options}
    whole = studio.draw(volumes[name], **options)
    assert "pages" not in studio.report["fetch_reason"] and whole.std() > 10
    paged = studio.draw(volumes[name], level=0, **memory, **options)
    assert "pages" in studio.report["fetch_reason"] and studio.report["level"] == 0
    assert picture.psnr(paged, whole) >= 55


@pytest.mark.parametrize("case", CASES)
def test_pages_give_the_whole_volumes_picture(studio, volumes, case, has_gpu):
    # In software each kernel takes seconds to compile, so the back ends take turns.
    for backend in BACKENDS if has_gpu else [BACKENDS[list(CASES).index(case) % 2]]:
        assert_same_in_pages(studio, volumes, case, backend, STREAMED)


@pytest.mark.parametrize("case, backend", [("texture", "cl"), ("layers", "gl")])
def test_so_does_a_pool_that_holds_a_seventh_of_them(studio, volumes, case, backend):
    assert_same_in_pages(studio, volumes, case, backend, SMALL_POOL)


def test_the_same_command_gives_the_same_pixels(splinecast, volumes, tmp_path):
    for name in "first.png", "second.png":
        splinecast("render", volumes["clouds"], "--transfer", GREY, "--mode=mip", "--backend=gl", "--refine=1",
                   "--size=32x24", "--max-memory=3M", "-o", tmp_path / name)
    assert (tmp_path / "first.png").read_bytes() == (tmp_path / "second.png").read_bytes()


def numbered_levels(folder, side=256):
    """Each level holds its own number, plus 1."""
    group(folder, {"multiscales": [multiscale("zyx", [[2**i] * 3 for i in range(4)],
                                              [[(2**i - 1) / 2] * 3 for i in range(4)])]}, 3)
    for i in range(4):
        array_3(folder / str(i), np.full((side >> i,) * 3, i + 1, np.uint8), (64,) * 3, [BYTES])
    return folder


BY_LEVEL = {"transfer": "0:0,0,0,1;5:1,1,1,1", "mode": "mip", "quantity": "unknown", "backend": "gl", "refine": 1}


@pytest.mark.parametrize("pixel, level", [(0.5, 0), (1.9, 0), (2, 1), (7, 2)])
def test_the_level_gives_a_voxel_to_a_pixel(studio, tmp_path, pixel, level):
    drawn = studio.draw(numbered_levels(tmp_path / "levels.zarr"), (16, 16), **BY_LEVEL, **STREAMED,
                        **along(2, [128] * 3, 16 * pixel))
    assert studio.report["level"] == level and (drawn == 51 * (level + 1)).all()


def test_far_parts_are_coarser_than_near_ones(studio, tmp_path):
    store = numbered_levels(tmp_path / "levels.zarr")
    # A pixel is 0.7 voxels at the target, where the rays enter, and 5 where they leave.
    view = {**BY_LEVEL, **STREAMED, "eye": (128, 128, -40), "target": (128, 128, 0), "up": (0, 1, 0), "fov": 16}
    assert (studio.draw(store, (16, 16), **view) == 3 * 51).all()
    assert (studio.draw(store, (16, 16), **{**view, "mode": "minip"}) == 51).all()


def test_what_is_looked_at_has_one_level(studio, tmp_path):
    # A pixel grows from 1.6 to 2.6 voxels on the way through.
    view = {**BY_LEVEL, **STREAMED, "eye": (128, 128, -400), "target": (128, 128, 128), "up": (0, 1, 0), "fov": 3.67}
    assert (studio.draw(numbered_levels(tmp_path / "levels.zarr"), (16, 16), **{**view, "mode": "minip"}) == 102).all()


def test_a_volume_that_fits_stays_at_level_0(studio, tmp_path):
    drawn = studio.draw(numbered_levels(tmp_path / "levels.zarr", 64), (4, 4), **BY_LEVEL, **along(2, [32] * 3, 32))
    assert (drawn == 51).all()


@pytest.mark.parametrize("options", [STREAMED, {"level": 2}])
def test_a_built_level_keeps_one_bright_voxel_in_mip(studio, options):
    samples = np.zeros((256,) * 3, np.uint8)
    samples[77, 133, 201] = 200
    drawn = studio.draw(studio.save(samples), (64, 64), mode="mip", transfer="0:0,0,0,1;200:1,1,1,1", backend="gl",
                        quantity="unknown", refine=1, **options, **along(1, [127.5] * 3, 256))[::-1, :, 0].T
    assert studio.report["level"] == 2
    assert np.argwhere(drawn > 50).tolist() == [[77 // 4, 201 // 4]] and drawn.max() > 220


@pytest.fixture
def walled(tmp_path):
    """Noise behind an opaque wall at z = 10, with a damaged chunk in its farthest corner."""
    samples = np.random.default_rng(1).integers(0, 20, (384, 128, 128), np.uint8)
    samples[10:20] = 200
    store = tmp_path / "walled.zarr"
    group(store, {"multiscales": [multiscale("zyx", [[1] * 3, [4] * 3], [[0] * 3, [1.5] * 3])]}, 3)
    array_3(store / "0", samples, (64,) * 3, [BYTES])
    array_3(store / "1", samples[::4, ::4, ::4], (64,) * 3, [BYTES])
    (store / "0/c/5/1/1").write_bytes(b"damaged")
    return store


def test_only_what_rays_reach_is_read(studio, splinecast, walled):
    options = {"transfer": "100:1,1,1,0;101:1,1,1,1", "mode": "composite", "shading": "off", "backend": "gl",
               **STREAMED}
    view = along(2, [64] * 3, 32)
    assert (studio.draw(walled, (32, 32), **options, **view) > 250).all()
    with pytest.raises(AssertionError, match="exit 1: .*chunk 0/c/5/1/1"):
        studio.draw(walled, (32, 32), **options, **{**view, "eye": (64, 64, 5000)})


def test_the_window_sharpens_and_marks_a_gap(start, walled):
    window = start(walled, "--host-memory=4M", "--max-memory=64M", "--transfer=100:1,1,1,0;101:1,1,1,1", "--refine=1",
                   "--mode=composite", "--shading=off", "--backend=gl", "--fetch=buffer", "--eye=64,64,-5000",
                   "--target=64,64,250", "--up=0,1,0", "--ortho=600")

    def magenta():
        red, green, blue = window.pixels("Viewport").transpose(2, 0, 1)
        return ((red > 200) & (green < 30) & (blue > 200)).mean()

    assert window.state["picture"]["level"] == 0 and not window.state["picture"]["draft"] and magenta() == 0
    window.drag("Viewport", 150, 0)
    assert magenta() > 0.01 and "chunk 0/c/5/1/1" in "".join(window.state["notices"])
    assert window.key("b")["picture"]["backend"] == "cl" and magenta() > 0.01
