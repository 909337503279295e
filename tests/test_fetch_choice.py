"""The limits of 16-bit storage. tests/unit/render has how `--fetch auto` chooses."""
import numpy as np
import pytest

from drawing import BACKENDS, SLAB, along

on_both = pytest.mark.parametrize("backend", BACKENDS)


@on_both
@pytest.mark.parametrize("scale", [1, 1e-20, 1e30])
def test_16_bits_hold_whole_numbers_exactly_at_any_scale(studio, backend, scale):
    """Each row of pixels lies a count from the edge of a step in the transfer function."""
    scale = 2.0 ** np.round(np.log2(scale))
    samples = np.zeros((4, 4, 4))
    samples[:, :, :] = np.array([-32000, 30000, 30001, 30002]) * scale
    steps = [(30000.5, "0,0,0"), (30000.5, "1,0,0"), (30001.5, "1,0,0"), (30001.5, "0,1,0")]
    drawn = studio.draw(studio.save(samples), (1, 4), backend=backend, fetch="packed16", filter="nearest", mode="mip",
                        transfer=";".join(f"{value * scale}:{rgb},1" for value, rgb in steps),
                        edge="mirror", **along(0, (1.5, 1.5, 1.5), 4))
    assert studio.report["fetch"] == "packed16"
    assert drawn[::-1, 0].tolist() == [[0, 0, 0], [0, 0, 0], [255, 0, 0], [0, 255, 0]]


@on_both
def test_skipping_allows_for_the_rounding(studio, backend):
    """The outlier makes the quantum 1, so 0.6 is stored as 1, which absorbs."""
    samples = np.full((24, 24, 24), 0.6)
    samples[3, 3, 3] = 30000
    volume = studio.save(samples)
    on, off = (studio.draw(volume, (4, 4), backend=backend, fetch="packed16", filter="linear", shading="off", skip=skip,
                           transfer="0.8:1,1,1,0;1:1,1,1,.1", **along(0, (12, 14, 14), 4)) for skip in ("on", "off"))
    assert off.min() > 200 and np.abs(on - off).max() <= 1


def test_holes_and_points_are_not_given_16_bits(studio, splinecast):
    samples = np.ones((4, 4, 4))
    samples[0, 0, 0] = np.nan
    volume = studio.save(samples)
    studio.draw(volume, (4, 4), backend="gl", fetch="packed16", **SLAB)
    assert studio.report["fetch"] == "packed"
    for command in (["sample", volume, "--points=-"], ["kernel", "--language=glsl"],
                    ["coefficients", volume, "-o", studio.folder / "grid.npy"]):
        assert "packed16" in splinecast(*command, "--fetch=packed16", input="1,1,1", status=2).stderr
