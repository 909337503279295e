"""Several layers in one picture, against closed forms and the reference."""
import numpy as np
import pytest
from drawing import BACKENDS, SKEW, along, radii, smooth_noise, typed
from PIL import Image
from reference import layers, picture
from reference.field import Field

pytestmark = pytest.mark.parametrize("backend", BACKENDS)
CAMERA = {"eye": (38, -52, 27), "target": (1, 1, -2), "up": (0, 0, 1)}
WARM = "0.3:1,.3,.1,0;1:1,.5,.2,.25;2.5:1,1,.6,.6"
COOL = "0.5:.1,.3,1,0;1.2:.2,.7,1,.3"


def placed(origin, spacing=1.0):
    affine = np.diag([*np.broadcast_to(spacing, 3), 1.0])
    affine[:3, 3] = origin
    return affine


def even(rgb, opacity):
    return "0:{},{},{},{}".format(*rgb, opacity)


@pytest.fixture
def draw(splinecast, tmp_path, backend):
    """Each layer is a file and its options."""
    def run(*given, size=(32, 8), **options):
        def words(prefix, chosen):
            return [f"--{prefix}{key.replace('_', '-')}={typed(value)}" for key, value in chosen.items()]
        (first, own), *others = given
        line = [first, *words("", {"fetch": "buffer", "backend": backend, **options, **own})]
        for path, own in others:
            line += ["--overlay", path, *words("overlay-", own)]
        run.report = splinecast.json("render", *line, "-o", tmp_path / "layers.png", "--size", "{}x{}".format(*size))
        return np.asarray(Image.open(tmp_path / "layers.png").convert("RGB")).astype(int)
    return run


@pytest.fixture
def slab(studio):
    """Even matter from `x` to `x` + `width`, and from `y` to `y` + `depth`, on a grid of its own."""
    def make(x, width, y, depth, cells=4):
        spacing = np.array([width, depth, 8]) / cells
        return studio.save(np.full((cells,) * 3, 0.5), placed([x, y, -4] + spacing / 2, spacing))
    return make


ACROSS = {"shading": "off", **along(1, (16, 0, 0), 8)}  # a pixel for each unit of x


def test_overlapping_slabs_add_their_extinctions_and_each_is_drawn_whole(draw, slab):
    drawn = draw((slab(0, 20, 0, 6), {"transfer": even((1, 0, 0), 0.1)}),
                 (slab(10, 22, 0, 6, cells=7), {"transfer": even((0, 0, 1), 0.2)}), **ACROSS)[4]
    red, blue = -6 * np.log([0.9, 0.8])
    both = 255 * (1 - np.exp(-red - blue)) * np.array([red, 0, blue]) / (red + blue)
    expected = [[255 * (1 - 0.9**6), 0, 0]] * 10 + [both] * 10 + [[0, 0, 255 * (1 - 0.8**6)]] * 12
    np.testing.assert_allclose(drawn, expected, atol=1)


def test_eight_volumes_are_ordered_by_depth_and_not_by_the_list(draw, slab):
    colours = np.random.default_rng(1).random((8, 3)).round(2)
    places = [5, 0, 7, 2, 6, 1, 3, 4]
    drawn = draw(*[(slab(0, 32, 3.3 * place, 2.1, cells=2 + place), {"transfer": even(colours[place], 0.1)})
                   for place in places], **ACROSS)
    gains = (1 - 0.9**2.1) * 0.9 ** (2.1 * np.arange(8))
    np.testing.assert_allclose(drawn[4, 16], 255 * gains @ colours, atol=1)


@pytest.mark.parametrize("step", [0.5, 0.002])  # the second needs several stretches
def test_layers_that_add_do_not_hide_each_other(draw, slab, step):
    drawn = draw((slab(0, 32, 0, 20), {"transfer": even((1, 0, 0), 0.1), "blend": "add"}),
                 (slab(0, 32, 10, 20), {"transfer": even((0, 1, 0), 0.05), "blend": "add"}),
                 (slab(16, 16, -9, 4), {"transfer": even((0, 0, 0), 0.2)}), step=step, **ACROSS)[4]
    glow = 255 * np.array([1 - 0.9**20, 1 - 0.95**20, 0])
    np.testing.assert_allclose(drawn[[3, 25]], [glow, glow * 0.8**4], atol=1.5)


def test_n_crossings_of_opacity_a(draw, studio):
    ball = studio.save(radii(32), placed([-15.5] * 3))
    drawn = draw((ball, {"iso": "5,9,13", "opacity": 0.3, "transfer": even((1, 1, 1), 1)}), size=(64, 1), shading="off",
                 **along(1, (0, 0, 0.3), 0.5))[0, 32:, 0]
    distance = np.hypot(0.25 + 0.5 * np.arange(32), 0.3)
    crossings = 2 * (distance[:, None] < [5, 9, 13]).sum(1)
    np.testing.assert_allclose(drawn, 255 * (1 - 0.7**crossings), atol=1)


def test_a_surface_takes_its_place_within_a_medium(draw, slab, studio):
    wall = studio.save(np.indices((4, 12, 4))[1] + 0.0, placed([4, 0, -3], [8, 1, 2]))
    drawn = draw((slab(0, 32, 0, 10), {"transfer": even((1, 0, 0), 0.1)}),
                 (wall, {"iso": "3.3", "opacity": 0.5, "edge": "natural", "transfer": even((0, 1, 0), 1)}), **ACROSS)
    front = 0.9**3.3
    np.testing.assert_allclose(drawn[4, 16], 255 * np.array([1 - front + 0.5 * (front - 0.9**10), 0.5 * front, 0]),
                               atol=1)


@pytest.fixture
def clouds(studio):
    """Two fields on grids that share nothing, and a third that covers both."""
    grids = [(smooth_noise((19, 17, 14)), SKEW), (smooth_noise((14, 15, 16), 2, 1.6), placed([-4, -9, -12], 1.2)),
             (smooth_noise((12, 12, 12), 3), placed([-22, -22, -22], 4))]
    return [(studio.save(*grid), lambda *more, grid=grid: Field(*grid, *more, edge="reflect")) for grid in grids]


@pytest.mark.parametrize("fetch, filter", [("buffer", "cubic"), ("packed", "catmull-rom"), ("texture", "cubic")])
def test_media_on_different_grids_are_the_references(draw, clouds, fetch, filter):
    (a, field_a), (b, field_b), _ = clouds
    given = (a, {"transfer": WARM}), (b, {"transfer": COOL, "filter": filter})
    drawn = draw(*given, size=(40, 32), fetch=fetch, step=0.2, **CAMERA)
    skipped = draw.report["samples"]
    reference = layers.composite([layers.Layer(field_a(), picture.Transfer(WARM)),
                                  layers.Layer(field_b(filter), picture.Transfer(COOL))], (40, 32), 0.1, **CAMERA)
    assert reference.max() > 100 and picture.psnr(drawn, reference) >= 48
    assert np.abs(draw(*given, size=(40, 32), fetch=fetch, step=0.2, skip="off", **CAMERA) - drawn).max() <= 1
    assert skipped < draw.report["samples"]


def test_painted_translucent_surfaces_within_media_are_the_references(draw, clouds):
    (a, field_a), (b, field_b), (c, field_c) = clouds
    paint = "-1:1,0,0,.5;1:0,1,1,.5"
    drawn = draw((a, {"transfer": WARM, "blend": "add"}),
                 (b, {"transfer": COOL, "iso": "-1.2,1.2", "opacity": 0.4, "colour_by": "2"}),
                 (c, {"transfer": paint, "visible": "off"}), size=(40, 32), step=0.2, **CAMERA)
    painter = layers.Layer(field_c(), picture.Transfer(paint))
    reference = layers.composite([layers.Layer(field_a(), picture.Transfer(WARM), adds=True),
                                  layers.Layer(field_b(), picture.Transfer(COOL), (-1.2, 1.2), 0.4, painter=painter)],
                                 (40, 32), 0.05, **CAMERA)
    # The reference's steps may pass a graze.
    assert reference.max() > 100 and (np.abs(drawn - reference).max(2) > 3).sum() <= 3


@pytest.mark.parametrize("mode", ["mip", "minip", "xray", "slice"])
def test_flat_modes_take_every_layer_whole(draw, slab, mode):
    drawn = draw((slab(0, 20, -3, 6), {"transfer": "0:0,0,0,1;1:1,0,0,1", "blend": "add"}),
                 (slab(10, 22, -1, 9), {"transfer": "0:0,0,0,1;2:0,1,0,1", "blend": "add"}), mode=mode, **ACROSS)[4]
    np.testing.assert_allclose(drawn[[5, 15, 25]], [[127.5, 0, 0], [127.5, 63.75, 0], [0, 63.75, 0]], atol=1)


def test_a_layer_in_another_unit_and_space_lands_in_place(draw, slab, studio):
    # In LPS and micrometres, this is x from 20 to 28 mm in RAS.
    other = studio.save(np.full((4, 4, 4), 0.5), placed([-27000, -3000, -3000], 2000), "left-posterior-superior")
    drawn = draw((slab(0, 8, 0, 6), {"transfer": even((1, 0, 0), 0.1), "unit": "mm"}),
                 (other, {"transfer": even((0, 1, 0), 0.1), "unit": "um"}), **ACROSS)[4, :, 1]
    np.testing.assert_allclose(drawn, 255 * (1 - 0.9**8) * (abs(np.arange(32) - 23.5) < 4), atol=1)


def test_a_crystal_under_another_layer_repeats_as_it_does_alone(draw, studio, slab):
    cell = studio.save(smooth_noise((8, 8, 8))), {"transfer": WARM, "edge": "periodic"}
    view = {"size": (40, 32), "repeat": "2x2x1", "step": 0.2, **CAMERA}
    alone = draw(cell, **view)
    assert alone.max() > 60
    assert picture.psnr(draw(cell, (slab(0, 4, 0, 4), {"transfer": even((0, 0, 0), 0)}), **view), alone) >= 50


def test_any_layer_casts_shadows(draw, slab):
    ground = slab(0, 32, 0, 4), {"transfer": even((1, 1, 1), 0.9)}
    # The light comes from the upper left, so the shadow of the strip falls to its right.
    strip = slab(10, 4, -4, 2), {"transfer": even((1, 1, 1), 0.9)}
    drawn = draw(ground, strip, **{**ACROSS, "shading": "studio"})[7, :, 0]
    assert drawn[15] < 0.8 * drawn[27]


class TestLabels:
    @pytest.fixture
    def atlas(self, studio):
        samples = np.where(radii(24) < 8, 1 + (np.indices((24,) * 3)[0] >= 12), 0)
        samples[2, 12, 2] = 3
        return studio.save(samples)

    VIEW = {"size": (96, 96), **along(1, (11.5, 12, 11.5), 24)}

    def test_smooth_surfaces_are_rounder_and_keep_a_single_voxel(self, draw, atlas):
        y, x = np.indices((96, 96)) - 47.5
        normal_error = {}
        for smooth in "on", "off":
            drawn = draw((atlas, {"smooth_labels": smooth, "filter": "nearest", "transfer": "0.4:1,1,1,0;0.5:1,1,1,1"}),
                         step=0.1, **self.VIEW)[:, :, 0]
            assert drawn[84:88, 8:12].max() > 50
            ball = (np.hypot(x, y) < 26) & (abs(x) > 8)
            facing = np.sqrt(1 - (x**2 + y**2)[ball] / 32**2)
            normal_error[smooth] = np.abs(drawn[ball] - 255 * (0.2 + 0.7 * facing + 0.3 * facing**20)).mean()
        assert normal_error["on"] < min(15, 0.6 * normal_error["off"])

    def test_one_can_be_hidden_isolated_or_outlined(self, draw, atlas):
        def seen(**options):
            return draw((atlas, options), mode="slice", **self.VIEW).max(2) > 0
        whole = seen()
        np.testing.assert_array_equal(seen(hide_labels="2"), whole & (np.arange(96) < 48))
        np.testing.assert_array_equal(seen(only_label="2"), whole & (np.arange(96) >= 48))
        outline = seen(label_style="outline")
        assert outline[48, [16, 47, 48, 79]].all() and not outline[48, 17:47].any() and not (outline & ~whole).any()


@pytest.mark.parametrize("cut", [{"clip": "0,-1,0,-10"}, {"crop": "0,1,0.5,1,0,1"}])
def test_a_cut_face_is_lit_evenly(draw, studio, cut):
    noise = studio.save(np.random.default_rng(2).random((20, 20, 20)))
    drawn = draw((noise, {"transfer": even((1, 0.5, 0), 0.9)}), size=(16, 16), **cut, **along(1, (9.5, 10, 9.5), 16))
    assert np.ptp(drawn[:, :, 0]) <= 2 and drawn[:, :, 0].min() > 180 and drawn[:, :, 2].max() < 10
