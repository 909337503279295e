"""Composite pictures, against closed forms and the reference."""
import gzip

import numpy as np
import pytest

from drawing import BACKENDS, SKEW, SLAB, along, radii, smooth_noise
from reference import picture
from reference.field import Field

TRANSFER = "-0.2:0,0,0,0;0.3:.2,.5,1,0;0.9:.9,.7,.3,.25;2:1,1,1,.7"
CAMERA = {"eye": (31, -42, 22), "target": (0, 0, 0), "up": (0, 0, 1)}
BENCHMARK = {"eye": (0, 483, 19), "target": (0, -17, 19), "up": (0, 0, 1), "fov": 30}
BENCHMARK_TRANSFER = "0:0,0,0,0;30:.6,.3,.2,0;80:.9,.7,.6,.15;140:1,1,.9,.5;254:1,1,1,.8"

on_both = pytest.mark.parametrize("backend", BACKENDS)


def expected(samples, affine=SKEW, filter="cubic", edge="reflect", camera=CAMERA, transfer=TRANSFER, **options):
    rays = picture.Rays(Field(samples, affine, filter, edge), (48, 40), **camera)
    return picture.composite(rays, picture.Transfer(transfer), **options)


@pytest.mark.parametrize("filter, fetch", [
    ("cubic", "buffer"), ("cubic", "packed"), ("cubic", "texture"), ("cubic", "hardware"), ("catmull-rom", "packed"),
    ("bspline", "buffer"), ("linear", "buffer"), ("linear", "hardware"), ("nearest", "buffer")])
def test_back_ends_agree_with_each_other_and_the_reference(studio, filter, fetch):
    samples = smooth_noise((19, 17, 14))
    volume = studio.save(samples, SKEW)
    gl, cl = (studio.draw(volume, backend=backend, filter=filter, fetch=fetch, transfer=TRANSFER, **CAMERA)
              for backend in BACKENDS)
    reference = expected(samples, filter=filter)
    assert reference.mean() > 20
    assert picture.psnr(gl, cl) >= 55
    assert min(picture.psnr(gl, reference), picture.psnr(cl, reference)) >= (48 if fetch == "hardware" else 52)


@on_both
@pytest.mark.parametrize("edge, camera", [
    ("periodic", {**CAMERA, "ortho": 30}),
    ("mirror", {"eye": (1, -2, 0.5), "target": (3, 4, 2), "up": (0, 0, 1), "fov": 80})])
def test_edges_projections_and_a_camera_inside(studio, backend, edge, camera):
    samples = smooth_noise((19, 17, 14))
    drawn = studio.draw(studio.save(samples, SKEW), backend=backend, edge=edge, transfer=TRANSFER, **camera)
    assert picture.psnr(drawn, expected(samples, edge=edge, camera=camera)) >= 52


@on_both
def test_gradient_weighted_opacity(studio, backend):
    samples = smooth_noise((19, 17, 14))
    drawn = studio.draw(studio.save(samples, SKEW), backend=backend, transfer=TRANSFER, gradient_opacity=1.5, **CAMERA)
    assert picture.psnr(drawn, expected(samples, gradient_opacity=1.5)) >= 52
    assert picture.psnr(drawn, expected(samples)) < 35


def test_the_benchmark_view_matches_the_reference(studio, ch2):
    samples = np.frombuffer(gzip.decompress(ch2.read_bytes())[-181 * 217 * 181:], np.uint8).reshape(181, 217, 181).T
    affine = np.eye(4)
    affine[:3, 3] = (-90, -125, -71)
    reference = expected(samples, affine, camera=BENCHMARK, transfer=BENCHMARK_TRANSFER)
    for backend in BACKENDS:
        drawn = studio.draw(ch2, backend=backend, fetch="auto", transfer=BENCHMARK_TRANSFER, **BENCHMARK)
        assert picture.psnr(drawn, reference) >= 52


@on_both
@pytest.mark.parametrize("axis, voxel, step", [
    (0, 1, 0.5), (1, 1, 0.5), (0, 0.25, 0.5), (0, 1, 0.1), (0, 1, 2), (0, 1, 3), (0, 1, 4), (1, 1, 0.001)])
def test_a_slab_has_one_opacity_at_any_step_spacing_and_direction(studio, backend, axis, voxel, step):
    size = np.array([10, 20, 10])
    volume = studio.save(np.ones(tuple((size / voxel).astype(int))), np.diag([voxel] * 3 + [1]))
    drawn = studio.draw(volume, (8, 8), backend=backend, step=step, **SLAB, **along(axis, size / 2, 4))
    assert np.abs(drawn - 255 * (1 - 0.9 ** size[axis])).max() <= 0.6


@on_both
def test_shading_uses_the_world_gradient_under_unequal_spacing(studio, backend):
    i, _, k = np.indices((12, 12, 6))
    volume = studio.save(i + 4.0 * k, np.diag([1, 1, 4, 1]))
    drawn = studio.draw(volume, (8, 8), backend=backend, edge="natural", transfer="0:1,1,1,1;99:1,1,1,1",
                        **along(0, (6, 6, 10), 4))
    assert np.abs(drawn - 255 * (0.2 + 0.7 * 0.5**0.5 + 0.3 * 0.5**10)).max() <= 0.6


@on_both
@pytest.mark.parametrize("width, scale", [(0.1, 1), (0.02, 2000), (0.0005, 1e-9)])
def test_a_peak_narrower_than_a_step_is_neither_missed_nor_banded(studio, backend, width, scale):
    """Each column's ramp is shifted, so the peak falls at every phase of the step."""
    i, j, _ = np.indices((24, 16, 4))
    volume = studio.save((i + j / 16) * scale)
    knots = [(0, 0.001), (1, 0), (12 - width, 0), (12, 0.5), (12 + width, 0), (23, 0), (24, 0.001)]
    drawn = studio.draw(volume, (32, 4), backend=backend, shading="off", opacity_length=width,
                        transfer=";".join(f"{value * scale}:1,1,1,{a * (width if a < 0.5 else 1)}" for value,
                                          a in knots),
                        **along(0, (12, 7.5, 1.5), 1.5))
    # The integral of -ln(1 - a) over a triangle of height 1/2 and base 2 widths is 2 (1 - ln 2) widths.
    assert np.abs(drawn - 255 * -np.expm1(-2 * (1 - np.log(2)))).max() <= 1.5


@on_both
@pytest.mark.parametrize("transfer", ["0:1,1,1,0;1:1,1,1,.1", "0:1,1,1,0;1:1,1,1,.1;1e6:1,0,0,.9"])
def test_one_outlier_does_not_hide_the_volume(studio, backend, transfer):
    samples = np.ones((10, 10, 10))
    samples[0, 0, 0] = 1e6
    drawn = studio.draw(studio.save(samples), (4, 4), backend=backend, filter="linear", shading="off",
                        transfer=transfer,
                        **along(1, (5, 5, 5), 2))
    assert (drawn == 166).all()


@on_both
def test_data_at_the_foot_of_a_ramp_stay_clear(studio, backend):
    drawn = studio.draw(studio.save(np.zeros((400, 4, 4))), (4, 4), backend=backend, shading="off",
                        transfer="0:1,1,1,0;1:1,1,1,1", **along(0, (0, 2, 2), 2))
    assert (drawn == 0).all() and studio.report["samples"] == 0


@on_both
def test_holes_are_clear_and_stay_local(studio, backend):
    samples = np.indices((16, 16, 16))[0] / 16
    samples[4, 8, 4], samples[11, 8, 11] = np.nan, np.inf
    drawn = studio.draw(studio.save(samples), (16, 16), backend=backend, step=0.1, **SLAB,
                        **along(1, (7.75, 8, 7.75), 16))[::-1, :, 0].T
    lengths = np.full((16, 16), 16.0)
    lengths[4, 4] = lengths[11, 11] = 15
    assert np.abs(drawn - 255 * (1 - 0.9**lengths)).max() <= 2


@on_both
@pytest.mark.parametrize("kind, filter, fetch, step", [
    ("noise", "cubic", "packed", 0.5), ("edge", "cubic", "hardware", 0.5), ("edge", "catmull-rom", "packed", 3),
    ("edge", "linear", "hardware", 0.5), ("edge", "nearest", "buffer", 0.5)])
def test_skipping_saves_samples_and_changes_nothing(studio, backend, kind, filter, fetch, step):
    ball = radii(40) < 9.0
    samples = ball + (np.random.default_rng(3).normal(0, 0.07, ball.shape) if kind == "noise" else 0)
    # The cubics' overshoot and undershoot absorb too, and no sample shows those values.
    transfer = "-0.08:0,0,1,.9;-0.05:0,0,1,0;" if kind == "edge" else ""
    transfer += "0.45:1,0,0,0;0.5:1,0,0,.6;0.55:1,0,0,0;1.04:0,1,0,0;1.08:0,1,0,.9"
    volume = studio.save(samples)
    drawn, counts = [], []
    for skip in ("on", "off"):
        drawn.append(studio.draw(volume, backend=backend, filter=filter, fetch=fetch, step=step, skip=skip,
                                 transfer=transfer if filter != "nearest" else "0.5:1,0,0,0;1:1,0,0,.2",
                                 eye=(70, -30, 55), target=(19.5, 19.5, 19.5)))
        counts.append(studio.report["samples"])
    assert drawn[1].max() > 40
    assert np.abs(drawn[0] - drawn[1]).max() <= 1
    assert counts[0] < 0.7 * counts[1]


@on_both
def test_samples_are_counted(studio, backend):
    studio.draw(studio.save(np.ones((10, 10, 10))), (6, 5), backend=backend, step=0.7, **SLAB, **along(0, (5, 5, 5), 4))
    # Both ends of 15 segments.
    assert studio.report["samples"] == 6 * 5 * 16


@on_both
def test_a_clipped_or_cropped_sliver_keeps_its_opacity(studio, backend):
    volume = studio.save(np.ones((10, 10, 10)))
    options = {"backend": backend, "step": 2, "opacity_length": 0.01, **SLAB, **along(0, (5, 5, 5), 4)}
    assert (studio.draw(volume, (4, 4), clip="1,0,0,4.3;-2,0,0,-8.4", **options) == 166).all()
    assert (studio.draw(volume, (4, 4), crop="0.5,0.51,0,1,0,1", **options) == 166).all()


@on_both
def test_oblique_clip_planes(studio, backend):
    samples = smooth_noise((19, 17, 14))
    drawn = studio.draw(studio.save(samples, SKEW), backend=backend, transfer=TRANSFER, clip="1,-2,.5,3;0,0,-1,6",
                        shading="off", **CAMERA)
    camera = {**CAMERA, "clips": [(1, -2, 0.5, 3), (0, 0, -1, 6)]}
    assert picture.psnr(drawn, expected(samples, camera=camera, shaded=False)) >= 52


@on_both
def test_a_far_origin_and_extreme_values_cost_nothing(studio, backend):
    samples = smooth_noise((19, 17, 14))
    far = SKEW.copy()
    far[:3, 3] += 1e9
    transfer = ";".join(f"{float(knot.split(':')[0]) * 1e24}:{knot.split(':')[1]}" for knot in TRANSFER.split(";"))
    drawn = studio.draw(studio.save(samples * 1e24, far), backend=backend, transfer=transfer, up=(0, 0, 1),
                        eye=np.add(CAMERA["eye"], 1e9), target=[1e9] * 3)
    assert picture.psnr(drawn, expected(samples)) >= 52


@on_both
def test_refinement_converges_on_the_covered_share_of_a_pixel(studio, backend):
    drawn = studio.draw(studio.save(np.ones((4, 4, 4))), (3, 1), channels=4, backend=backend, refine=64,
                        transparent="on",
                        transfer="0:1,0,0,1", shading="off", **along(1, (3.25, 0, 1.5), 1))
    assert drawn[0, 0].tolist() == [255, 0, 0, 255] and drawn[0, 2, 3] == 0
    assert drawn[0, 1, 0] == 255 and abs(drawn[0, 1, 3] - 0.75 * 255) < 8


@on_both
@pytest.mark.parametrize("gap", [True, False])
def test_a_thin_sheet_shows_through_dim_fog_wherever_it_lies(studio, backend, gap):
    """The fog leaves 6% of the light, so its steps are long. Only the top fifth of the sheet's value is seen."""
    transfer = "0:0,0,1,0;.05:0,0,1,.1;.8:0,0,1,.1;.85:1,0,0,.99"
    samples = np.zeros((40, 32, 4))
    samples[:27 if gap else 40] = 0.1
    samples[32] = 1
    tilted = np.eye(4)
    tilted[0, 1] = 1 / 16
    camera = {**along(0, (20, 15.5, 1.5), 2), "clip": "-1,0,0,-1.5"}
    drawn, fine = (studio.draw(studio.save(samples, tilted), (28, 2), backend=backend, transfer=transfer, shading="off",
                               step=step, **camera)[..., 0] for step in (0.5, 1 / 16))
    assert fine.min() >= 6 and np.all(drawn >= 0.6 * fine)


@pytest.mark.parametrize("opacity", [0.1, 0.3, 0.6, 0.95])
def test_long_steps_cost_the_picture_under_half_a_decibel(studio, opacity):
    samples = smooth_noise((44, 40, 36), sigma=2.5)
    transfer = f"-1.5:.6,.3,.2,0;0:.9,.7,.6,{opacity / 2};2:1,1,1,{opacity}"
    camera = {"eye": (70, -60, 50), "target": (22, 20, 18), "up": (0, 0, 1)}
    even, converged = (np.round(picture.composite(picture.Rays(Field(samples, np.eye(4), "cubic", "reflect"), (48, 40),
                                                               **camera), picture.Transfer(transfer), step))
                       for step in (0.5, 1 / 16))
    drawn = studio.draw(studio.save(samples), backend="cl", transfer=transfer, **camera)
    assert picture.psnr(drawn, converged) >= picture.psnr(even, converged) - 0.5


@on_both
def test_the_texture_gives_one_picture_with_one_or_four_neighbours_to_a_texel(studio, backend):
    volume = studio.save(smooth_noise((60, 60, 60)))
    wide = studio.draw(volume, backend=backend, transfer=TRANSFER, fetch="texture")
    wide_bytes = studio.report["volume_bytes"]
    narrow = studio.draw(volume, backend=backend, transfer=TRANSFER, fetch="texture", max_memory="4M")
    assert studio.report["fetch"] == "texture" and 2 * studio.report["volume_bytes"] < wide_bytes
    assert wide.mean() > 10 and np.abs(wide - narrow).max() <= 1
