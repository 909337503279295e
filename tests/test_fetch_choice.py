"""What `--fetch auto` remembers and picks, and the limits of 16-bit storage."""
import os

import numpy as np
import pytest

from drawing import BACKENDS, SLAB, along, smooth_noise
from reference import picture

on_both = pytest.mark.parametrize("backend", BACKENDS)


class Record:
    """The fetches' timings, as a first picture leaves them in a cache of its own."""

    def __init__(self, studio, backend):
        self.studio = studio
        self.options = {"backend": backend, "fetch": "auto", "env": {"XDG_CACHE_HOME": str(studio.folder / "cache")}}
        self.options["env"]["POCL_CACHE_DIR"] = os.environ["XDG_CACHE_HOME"] + "/pocl/kcache"  # saves compiling
        self.chosen()
        (self.path,) = (studio.folder / "cache" / "splinecast").glob("fetch-*")
        self.heading, *self.trials, self.end = self.path.read_text().splitlines()

    def chosen(self):
        self.studio.draw(self.studio.save(np.ones((4, 4, 4))), (4, 4), **self.options, **SLAB)
        return self.studio.report["fetch"]

    def declare_fastest(self, winner):
        rows = [f"{trial.split()[0]} {1 if trial.startswith(winner) else 9} 99" for trial in self.trials]
        self.path.write_text("\n".join([self.heading, *rows, self.end]))


def test_the_measured_fetch_is_remembered_and_a_damaged_record_ignored(studio):
    record = Record(studio, "gl")
    for winner in ("packed", "buffer"):
        record.declare_fastest(winner)
        assert record.chosen() == winner
    record.path.write_text(record.heading + "\nbuffer 9 99\npack")
    record.chosen()
    assert record.path.read_text().splitlines()[-1] == record.end


def test_16_bits_stand_in_for_packed_only_where_they_keep_the_picture(studio):
    record = Record(studio, "cl")
    record.declare_fastest("packed")
    noise = smooth_noise((44, 44, 44))
    holed = noise.copy()
    holed[0, 0, 0] = np.nan
    # Half of this holds the grid with 8 more bytes a voxel, and not with 16.
    for samples, offset, fetch, why in [(noise, 0, "packed16", "keep"), (noise + 4000, 4000, "buffer", "would change"),
                                        (holed, 0, "buffer", "too much memory")]:
        scene = {"transfer": f"{offset}:0,0,1,0;{offset + 2}:1,1,0,.5", "eye": (90, -70, 60), "max_memory": "3600K"}
        volume = studio.save(samples)
        drawn = studio.draw(volume, **record.options, **scene)
        assert studio.report["fetch"] == fetch and why in studio.report["fetch_reason"]
        assert drawn.mean() > 10 and picture.psnr(drawn, studio.draw(volume, backend="cl", **scene)) >= 50


def test_a_distant_view_does_not_hide_what_16_bits_would_change(studio):
    record = Record(studio, "cl")
    record.declare_fastest("packed")
    volume = studio.save(smooth_noise((44, 44, 44)) + 1500)
    for eye in ((90, -70, 60), (700, -700, 600)):
        studio.draw(volume, **record.options, transfer="1500:0,0,1,0;1502:1,1,0,.5", eye=eye, max_memory="3600K")
        assert studio.report["fetch"] == "buffer"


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
    assert studio.report["fetch"] == "packed" and "not finite" in studio.report["fetch_reason"]
    for command in (["sample", volume, "--points=-"], ["kernel", "--language=glsl"],
                    ["coefficients", volume, "-o", studio.folder / "grid.npy"]):
        assert "only for pictures" in splinecast(*command, "--fetch=packed16", input="1,1,1", status=2).stderr
