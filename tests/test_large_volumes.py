"""Volumes past a device's limits."""
import numpy as np
import pytest

from drawing import BACKENDS, SLAB, along, smooth_noise
from reference import picture
from reference.field import Field

TRANSFER = "0.3:.2,.5,1,0;0.9:.9,.7,.3,.25;2:1,1,1,.7"

on_both = pytest.mark.parametrize("backend", BACKENDS)


@on_both
@pytest.mark.parametrize("length, fetch", [(2049, "texture"), (20001, "hardware")])
def test_the_last_plane_past_the_texture_limit_shows(studio, backend, length, fetch):
    samples = np.zeros((length, 4, 4))
    samples[-1] = 1
    drawn = studio.draw(studio.save(samples), (4, 4), backend=backend, fetch=fetch, skip="off", shading="off",
                        transfer="0.5:1,1,1,0;0.5:1,1,1,.5", **along(0, (0, 1.5, 1.5), 2))
    assert drawn.min() > 110


@on_both
@pytest.mark.parametrize("edge", ["natural", "periodic"])
def test_pages_far_along_an_axis_meet_without_a_seam(studio, backend, edge):
    samples = smooth_noise((4200, 6, 6))
    volume = studio.save(samples)
    for x in (2047, 4196):
        camera = {"eye": (x + 9, -11, 7), "target": (x, 2.5, 2.5), "up": (0, 0, 1)}
        drawn = studio.draw(volume, backend=backend, edge=edge, transfer=TRANSFER, fetch="texture", **camera)
        rays = picture.Rays(Field(samples, edge=edge), (48, 40), **camera)
        assert picture.psnr(drawn, picture.composite(rays, picture.Transfer(TRANSFER))) >= 48


@on_both
def test_a_ray_longer_than_a_software_drivers_loop_cap(studio, backend):
    drawn = studio.draw(studio.save(np.ones((1000, 2, 2))), (2, 2), backend=backend, step=0.01, opacity_length=100,
                        **SLAB,
                        **along(0, (0, 0.5, 0.5), 1))
    assert np.abs(drawn - 166).max() <= 1


def test_too_many_steps_are_refused_at_once(studio, splinecast):
    volume = studio.save(np.ones((4, 4, 400)), np.diag([1e-5, 1, 1, 1]))
    refusal = splinecast("render", volume, "--mode=composite", "--step=0.5", "-o", studio.folder / "no.png", status=1)
    assert "--step" in refusal.stderr


@pytest.mark.gpu
def test_indices_past_two_to_the_32(studio, splinecast):
    """The file is sparse, so it takes no room on disk."""
    marks = [(100, 300, 200), (700, 1100, 600), (1300, 500, 1100), (2040, 2041, 2042)]
    volume = studio.folder / "huge.nrrd"
    with volume.open("wb") as file:
        start = file.write(b"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2048 2048 2048\nencoding: raw\n\n")
        file.truncate(start + 2048**3)
        for x, y, z in marks:
            file.seek(start + (z * 2048 + y) * 2048 + x)
            file.write(b"\xc8")
    drawn = studio.draw(volume, (2048, 2048), mode="mip", transfer="0:0,0,0,1;200:1,1,1,1",
                        **along(1, [1023.5] * 3, 2048))[::-1, :, 0].T
    assert sorted(map(tuple, np.argwhere(drawn > 100))) == [(x, z) for x, _, z in marks]

    table = splinecast("sample", volume, "--points", "-", "--index", "--filter=linear",
                       input="".join(f"{x},{y},{z}\n" for x, y, z in marks)).stdout
    assert [float(row.split(",")[3]) for row in table.splitlines()[1:]] == [200] * 4


def test_layers_past_llvmpipes_buffer_limit_are_drawn_in_full(studio, tmp_path):
    stripes = np.zeros((336, 336, 336), np.uint8, order="F")  # 150 MiB of coefficients
    stripes[::2] = 1
    np.save(tmp_path / "stripes.npy", stripes)
    drawn = studio.draw(tmp_path / "stripes.npy", (8, 2), backend="gl", filter="linear", shading="off",
                        transfer="0:0,0,0,1;1:1,1,1,1", overlay=str(studio.save(np.zeros((2, 2, 2)), space=None)),
                        **along(1, (103.5, 100, 100), 2))
    assert drawn[0, :, 0].tolist() == [255, 0] * 4
