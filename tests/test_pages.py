"""Volumes that are drawn from pages, against the same volumes whole on the device."""
import numpy as np
import pytest

from drawing import BACKENDS, SKEW, along, smooth_noise
from grids import write_nrrd
from reference import picture

SHAPE = (140, 135, 131)  # two groups of pages along each axis
CAMERA = {"eye": (290, -330, 210), "target": (80, -25, 90), "up": (0, 0, 1), "fov": 24}
TRANSFER = "0.6:.2,.5,1,0;1.2:.9,.7,.3,.1;2.5:1,1,1,.5"
GREY = "0:0,0,0,1;3:1,1,1,1"
SMALL_POOL = "3M"  # 17 of the 125 pages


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
    "painted": ("clouds", {"mode": "iso", "iso": 1.1, "opacity": 0.5, "overlay": "other", "colour_by": 1}),
}


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("case", CASES)
def test_a_small_pool_gives_the_whole_volumes_picture(studio, volumes, case, backend):
    name, options = CASES[case]
    options = {"mode": "composite", **CAMERA, **options, "backend": backend, "size": (64, 48), "refine": 1}
    if "overlay" in options:
        options = {"overlay": volumes[options.pop("overlay")], **options}
    whole = studio.draw(volumes[name], **options)
    assert "pages" not in studio.report["fetch_reason"] and whole.std() > 10
    paged = studio.draw(volumes[name], max_memory=SMALL_POOL, **options)
    assert "pages" in studio.report["fetch_reason"] and studio.report["level"] == 0
    assert picture.psnr(paged, whole) >= 55
