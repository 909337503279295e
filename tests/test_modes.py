"""Projections, surfaces, slices, overlays, solids and the studio, against closed forms and the reference."""
import numpy as np
import pytest

from drawing import BACKENDS, SKEW, SLAB, along, radii, smooth_noise
from reference import picture
from reference.field import Field

COLOURS = "-3:0,0,1,.1;0:.3,.8,.3,.1;3:1,.2,0,.1"
GREY = "0:0,0,0,1;1:1,1,1,1"
CAMERA = {"eye": (31, -42, 22), "target": (0, 0, 0), "up": (0, 0, 1)}

pytestmark = pytest.mark.parametrize("backend", BACKENDS)


@pytest.mark.parametrize("mode", ["mip", "minip", "xray"])
def test_projections(studio, backend, mode):
    samples = smooth_noise((19, 17, 14))
    drawn = studio.draw(studio.save(samples, SKEW), (24, 20), backend=backend, mode=mode, step=0.1, transfer=COLOURS,
                        **CAMERA)
    rays = picture.Rays(Field(samples, SKEW, edge="reflect"), (24, 20), **CAMERA)
    assert np.abs(drawn - picture.projection(rays, picture.Transfer(COLOURS), mode, 0.1)).max() <= 1


@pytest.mark.parametrize("filter, step, levels",
                         [("cubic", 4, [2.1]), ("cubic", 0.5, [-1.9, 1.7]), ("linear", 2, [1.6])])
def test_no_first_surface_is_missed_in_a_rough_field(studio, backend, filter, step, levels):
    samples = smooth_noise((10, 9, 8), sigma=0.4)
    camera = {"eye": (19, -12, 14), "target": (4.5, 4, 3.5), "up": (0, 0, 1)}
    drawn = studio.draw(studio.save(samples), (32, 28), backend=backend, filter=filter, step=step, iso=levels,
                        transfer=COLOURS, edge="natural", **camera)
    reference = picture.surfaces(picture.Rays(Field(samples, filter=filter), (32, 28), **camera),
                                 picture.Transfer(COLOURS), levels)
    assert (reference.sum(2) > 0).sum() > 100
    # The reference's own steps may pass a graze.
    assert ((reference.sum(2) > 0) & (drawn.sum(2) == 0)).sum() == 0
    assert (np.abs(drawn - reference).max(2) > 3).sum() <= 4


def test_a_spheres_outline_and_normals(studio, backend):
    drawn = studio.draw(studio.save(radii(24) ** 2), (40, 40), backend=backend, iso=49, transfer="0:1,1,1,1",
                        **along(1, [11.5] * 3, 20))[:, :, 0]
    squared = ((np.indices((40, 40)) - 19.5) ** 2).sum(0) / 4 / 49
    facing = np.sqrt(np.maximum(1 - squared, 0))
    assert np.abs(drawn - 255 * np.minimum(0.2 + 0.7 * facing + 0.3 * facing**20, 1) * (squared < 1)).max() <= 1


def test_slice_and_projection_peak_at_the_lit_voxel(studio, backend):
    samples = np.zeros((9, 9, 9))
    samples[4, 4, 4] = 1
    volume = studio.save(samples)
    for mode in ("slice", "mip"):
        drawn = studio.draw(volume, (33, 33), backend=backend, mode=mode, transfer=GREY, **along(1, (4, 4, 4), 8))[:,
                                                                                                                   :, 0]
        assert drawn[16, 16] == 255 and (drawn == 255).sum() == 1
        assert np.abs(drawn - drawn[::-1, ::-1]).max() <= 1


def test_an_oblique_slice(studio, backend):
    samples = smooth_noise((19, 17, 14))
    camera = {**CAMERA, "ortho": 8}
    drawn = studio.draw(studio.save(samples, SKEW), backend=backend, mode="slice", transfer=COLOURS, **camera)
    rays = picture.Rays(Field(samples, SKEW, edge="reflect"), (48, 40), **camera)
    values = rays.field(rays.origin + rays.direction * np.linalg.norm(CAMERA["eye"]))[0]
    assert np.abs(drawn - rays.picture(picture.Transfer(COLOURS)(values)[:, :3])).max() <= 1


def test_an_overlay_lies_by_its_own_grid_and_space(studio, backend):
    """In LPS it covers x from -8 to -4 and y from -9 to -3, in half-size voxels."""
    affine = np.diag([0.5, 0.5, 0.5, 1])
    affine[:3, 3] = (-7.75, -8.75, -3)
    overlay = studio.save(np.ones((8, 12, 40)), affine, space="left-posterior-superior")
    volume = studio.save(np.ones((12, 12, 12)))
    options = {"backend": backend, "shading": "off", "step": 0.05, "overlay": overlay, "overlay_transfer": "0:1,0,0,.2",
               **along(1, (6, 6, 6), 10)}
    alone = studio.draw(volume, (10, 10), transfer="0:0,0,0,0", **options)[5]
    assert np.abs(alone[:, 0] - 255 * (1 - 0.8**6) * np.array([0, 0, 0, 1, 1, 1, 1, 0, 0, 0])).max() <= 1

    mixed = studio.draw(volume, (10, 10), transfer="0:0,1,0,.1", **options)[5, 4]
    red = 0.9**3.5 * (1 - 0.72**6) * np.log(0.8) / np.log(0.72)
    assert mixed == pytest.approx(255 * np.array([red, 1 - 0.9**12 * 0.8**6 - red, 0]), abs=1.5)


def test_an_overlay_paints_or_veils_a_surface(studio, backend):
    volume = studio.save(radii(24) ** 2)
    overlay = studio.save(np.indices((24, 24, 24))[1].astype(float))
    options = {"backend": backend, "iso": 49, "shading": "off", "transfer": "0:0,0,1,1", "overlay": overlay,
               **along(1, [11.5] * 3, 20)}
    # The middle ray meets the sphere at y = 4.5, after 5 units of the overlay.
    painted = studio.draw(volume, (5, 5), overlay_mode="colour", overlay_transfer="0:0,0,0,1;10:1,0,0,1", **options)
    assert painted[2, 2] == pytest.approx([0.45 * 255, 0, 0], abs=1)
    veiled = studio.draw(volume, (5, 5), overlay_mode="blend", overlay_transfer="0:1,0,0,.1", **options)
    assert veiled[2, 2] == pytest.approx([255 * (1 - 0.9**5), 0, 255 * 0.9**5], abs=1)


def test_an_atom_hides_what_is_behind_it_and_is_dimmed_by_what_is_before_it(studio, backend):
    cube = studio.folder / "oxygen.cube"
    cube.write_text("\n\n1 0 0 0\n10 1 0 0\n10 0 1 0\n10 0 0 1\n8 0 4.5 4.5 4.5\n" + "1\n" * 1000)
    options = {"backend": backend, "shading": "off", **along(1, [4.5] * 3, 4)}
    bare = studio.draw(cube, (41, 41), transfer="0:0,0,0,0", **options)
    fogged = studio.draw(cube, (41, 41), transfer="0:0,0,1,.1", **options)
    radius = np.sqrt((bare.sum(2) > 0).sum() / np.pi) * 4 / 41
    through = 0.9 ** (5 - radius)
    assert 0.3 < radius < 1.5 and bare[20, 20, 0] > 200
    assert fogged[20, 20] == pytest.approx(bare[20, 20] * through + [0, 0, 255 * (1 - through)], abs=2)
    assert fogged[0, 0].tolist() == [0, 0, 166]


def test_repeats_are_the_tiled_cell(studio, backend):
    cell = smooth_noise((7, 6, 9))
    options = {"backend": backend, "edge": "periodic", "transfer": "0:0,0,1,0;2:1,1,0,.4", "step": 0.2,
               "eye": (40, 31, -20),
               "target": (7, 9, 4), "up": (0, 0, 1)}
    tiled = studio.draw(studio.save(np.tile(cell, (2, 3, 1))), **options)
    assert tiled.mean() > 10
    assert picture.psnr(studio.draw(studio.save(cell), repeat="2x3x1", **options), tiled) >= 50


@pytest.mark.parametrize("mode", ["composite", "iso"])
def test_the_studio_casts_a_shadow_away_from_its_light(studio, backend, mode):
    """A ball floats before a wall, lit from the upper left."""
    x, y, z = np.indices((32, 32, 32))
    samples = np.maximum(np.clip(y - 24.5, 0, 1), np.clip(4.5 - np.sqrt((x - 12)**2 + (y - 16)**2 + (z - 20)**2), 0, 1))
    levels = {"iso": 0.5} if mode == "iso" else {}
    drawn = studio.draw(studio.save(samples), (32, 32), backend=backend, shading="studio", refine=2, mode=mode,
                        **levels,
                        transfer="0.3:1,1,1,0;0.6:1,1,1,.99", **along(1, [15.5] * 3, 32))[::-1, :, 0].T
    assert drawn[19, 12] < 0.75 * drawn[26, 26]
    assert drawn[5, 12] > 0.9 * drawn[26, 26] > 120


def test_the_sample_view_is_brighter_where_rays_work_longer(studio, backend):
    drawn = studio.draw(studio.save(radii(40) < 8), (20, 20), backend=backend, mode="samples", shading="off",
                        transfer="0.5:1,1,1,0;1:1,1,1,.1", **along(1, [19.5] * 3, 40)).sum(2)
    assert drawn[10, 10] > 200 and drawn[0, 0] == 0


@pytest.mark.parametrize("shape", [(1, 1, 1), (6, 1, 6), (2, 3, 1)])
def test_the_thinnest_volumes_show(studio, backend, shape):
    drawn = studio.draw(studio.save(np.ones(shape)), (2, 2), backend=backend, **SLAB, **along(1, (0, 0, 0), 0.5))
    assert np.abs(drawn - 255 * (1 - 0.9 ** shape[1])).max() <= 0.6


def test_particles_are_drawn_where_a_harmonic_well_takes_them(studio, backend):
    """V = r^2 / 2 has the period 2 pi, so after half of it they are across the middle."""
    volume = studio.save(radii(24) ** 2 / 2)
    for steps, x in ((0, 17.5), (314, 5.5)):
        drawn = studio.draw(volume, (96, 96), backend=backend, transfer="0:0,0,0,0", particle_count=20,
                            particle_trail=0,
                            particle_centre=(17.5, 11.5, 11.5), particle_spread=0.01, particle_dt=0.01,
                            particle_steps=steps, particle_charge=1, particle_damping=0, **along(1, [11.5] * 3, 24))
        rows, columns = np.nonzero(drawn.sum(2))
        assert ((columns.mean() + 0.5) / 4 - 0.5, (rows.mean() + 0.5) / 4 - 0.5) == pytest.approx((x, 11.5), abs=0.15)
