"""What layers look like by default and under their options."""
import json

import nibabel
import numpy as np
import pytest
import tifffile
import volume_files
from drawing import along, radii, smooth_noise
from scipy import ndimage

BOHR = 0.529177210903


@pytest.fixture
def layers(splinecast, tmp_path):
    """The layers of the scene that a command makes."""
    def run(*words):
        splinecast("render", *words, "--save-scene", "scene.json", "--size", "2x2", "--backend", "cl",
                   "--fetch", "buffer", cwd=tmp_path)
        return json.loads((tmp_path / "scene.json").read_text())["layers"]
    return run


def row(values):
    """A volume whose slice across z is these values, four voxels each."""
    return np.repeat(np.asarray(values, "f4"), 4)[:, None, None] * np.ones((1, 4, 4), "f4")


def draw_row(studio, volume, count, **options):
    """The colour of each of a row's values. The view has x to the left."""
    picture = studio.draw(volume, (count, 1), backend="cl", **{"mode": "slice", "shading": "off", **options},
                          **along(2, (2 * count - 0.5, 1.5, 1.5), 4))
    return picture[0, ::-1]


def over_grey(studio, values, **options):
    ground = studio.save(row(np.zeros(len(values))))
    own = {f"overlay_{key}": value for key, value in options.items() if key != "mode"}
    return draw_row(studio, ground, len(values), mode=options.get("mode", "slice"), transfer="0:.4,.4,.4,0",
                    overlay=str(studio.save(row(values))), overlay_filter="nearest", **own)


def colour_at(layer, value):
    knots = np.array(layer["transfer"])
    return np.array([np.interp(value, knots[:, 0], knots[:, part]) for part in range(1, 5)])


def cube(path, title, values, step):
    side = len(values)
    axes = "".join(f"{side} {' '.join(map(str, step * axis))}\n" for axis in np.eye(3))
    corner = -step * (side - 1) / 2
    path.write_text(f"{title}\n\n1 {corner} {corner} {corner}\n{axes}8 8 0 0 0\n" +
                    "\n".join(map(str, values.ravel())) + "\n")
    return path


class TestOptions:
    def test_a_colour_map_spans_the_range(self, studio):
        volume = studio.save(row([0, 2, 5, 8, 10, 30]))
        drawn = draw_row(studio, volume, 6, colour_map="hot", range="2,10", filter="nearest")
        np.testing.assert_allclose(drawn,
                                   [[0] * 3] * 2 + [[255, 0, 0], [255, 255, 0]] + [[255] * 3] * 2, atol=1)

    def test_one_colour_runs_up_from_black(self, studio):
        drawn = draw_row(studio, studio.save(row([0, 5, 10])), 3, colour="#ff8000", range="0,10", filter="nearest")
        np.testing.assert_allclose(drawn, [[0, 0, 0], [128, 64, 0], [255, 128, 0]], atol=1)

    @pytest.mark.parametrize("mode", ["slice", "composite"])
    def test_a_threshold_hides_smaller_sizes_and_no_others(self, studio, mode):
        drawn = over_grey(studio, [-12, -3.1, -3.09, 0, 3.09, 3.1, 12], threshold=3.1, mode=mode)
        assert (drawn[2:5] == (102 if mode == "slice" else 0)).all()
        assert (drawn[:2, 2] > 240).all() and (drawn[:2, 0] < 10).all()
        assert (drawn[5:, 0] > 240).all() and (drawn[5:, 2] < 10).all()

    def test_the_range_of_a_signed_map_is_for_both_signs(self, studio):
        drawn = over_grey(studio, [-20, -8, -4, 4, 6, 8, 20], threshold=1, range="4,8")
        cyan, blue, yellow = [0, 255, 255], [0, 51, 255], [255, 255, 0]
        np.testing.assert_allclose(drawn, [cyan, cyan, blue, [255, 0, 0], [255, 128, 0], yellow, yellow], atol=1)

    def test_opacity_scales_extinction(self, studio):
        drawn = draw_row(studio, studio.save(row([1])), 1, mode="composite", transfer="0:1,1,1,.3", opacity=0.5)
        np.testing.assert_allclose(drawn, 255 * (1 - 0.7 ** 2), atol=1)

    def test_plain_knots_cover_six_tenths_of_a_slice(self, studio):
        drawn = over_grey(studio, [0, 1, 2], transfer="0:1,1,1,0;2:1,1,1,.2")
        np.testing.assert_allclose(drawn[:, 0], 102 + 153 * np.array([0, 0.3, 0.6]), atol=1)


class TestMaps:
    def test_a_statistic_shows_its_whole_range(self, studio):
        drawn = over_grey(studio, [0, 0.1, 1, 3.1, 6, 12, -1])
        assert (drawn[0] == 102).all() and drawn[2, 0] > 130 and drawn[6, 2] > 130
        assert (np.diff(drawn[3:6, 1]) > 25).all()

    def test_a_thresholded_map_is_not_cut_again(self, studio):
        drawn = over_grey(studio, [0, 2.3, 3.5, 12, 0])
        assert (drawn[1:4, 0] == 255).all() and (drawn[[0, 4]] == 102).all()

    def test_a_noisy_map_opens_at_its_particle(self, layers, tmp_path):
        values = smooth_noise((48,) * 3, sigma=1) + 5 * (radii(48) < 6) * (smooth_noise((48,) * 3, seed=2) > 0)
        volume_files.mrc(tmp_path / "noisy.mrc", values.astype("f4"))
        level, = layers("noisy.mrc", "--mode", "iso")[0]["iso"]
        assert 0.004 < (values > level).mean() < 0.015

    def test_levels_in_sigma(self, layers, studio):
        values = 5 + 2 * smooth_noise((12,) * 3)
        assert layers(studio.save(values), "--iso", "3sigma,-1.5sigma,4")[0]["iso"] == pytest.approx([11, 2, 4], 1e-4)

    def test_a_map_with_a_model_is_a_translucent_surface(self, layers, tmp_path):
        volume_files.mrc(tmp_path / "map.mrc", np.exp(-radii(20) ** 2 / 20).astype("f4"))
        (tmp_path / "model.xyz").write_text("1\n\nC 0 0 0\n")
        for own in layers("map.mrc", "--overlay", "model.xyz")[0], layers("model.xyz", "--overlay", "map.mrc")[1]:
            assert 0 < own["iso"][0] < 1 and 0.1 < own["opacity"] < 0.7


class TestMolecules:
    away = 0.4 * radii(24)
    x = 0.4 * (np.indices((24,) * 3)[0] - 11.5)
    density = np.exp(-2 * away)
    potential = 8 * np.exp(-3 * away) / away + 0.1 * x / (1 + away ** 3)

    def test_a_potential_with_a_bare_title_keeps_its_negative_part(self, splinecast, layers, tmp_path):
        file = cube(tmp_path / "v.cube", "water", self.potential, 0.4)
        assert splinecast.json("info", file)["quantity"] == "potential"
        assert colour_at(layers(file)[0], self.potential.min())[3] > 0.05

    @pytest.mark.parametrize("unit, length", [("e/bohr^3", 1), ("e/angstrom^3", 1 / BOHR)])
    def test_a_potential_paints_the_customary_surface(self, layers, tmp_path, unit, length):
        cube(tmp_path / "n.cube", f"density, values in {unit}", self.density * length ** 3, 0.4)
        cube(tmp_path / "v.cube", "water", self.potential, 0.4)
        surface, painter = layers("n.cube", "--overlay", "v.cube")
        assert surface["iso"] == pytest.approx([0.002 * length ** 3], 1e-3) and surface["colour-by"] == 1
        assert not painter["visible"]
        radius = -np.log(0.002) / 2
        assert painter["transfer"][-1][0] == pytest.approx(0.1 * radius / (1 + radius ** 3), 0.2)

    @pytest.mark.parametrize("levels", [(-0.02, 0.02), (0.02, 0.05, 0.1)])
    def test_levels_have_clear_colours(self, layers, tmp_path, levels):
        file = cube(tmp_path / "o.cube", "orbital", self.x * np.exp(-self.away), 0.4)
        layer, = layers(file, "--iso=" + ",".join(map(str, levels)))
        colours = np.array([colour_at(layer, level)[:3] for level in levels])
        assert (np.ptp(colours, axis=1) > 0.45).all()
        assert min(np.linalg.norm(a - b) for i, a in enumerate(colours) for b in colours[:i]) > 0.45

    def test_a_surface_keeps_its_colour_where_its_painter_is_clear(self, studio):
        painter = studio.save(self.x)
        picture = studio.draw(studio.save(self.away), (2, 1), backend="cl", iso=4, transfer="0:0,1,0,1", shading="off",
                              overlay=str(painter), overlay_mode="colour", overlay_transfer="0:1,0,0,0;0:1,0,0,1",
                              **along(2, (11.5,) * 3, 8))
        assert picture[0].tolist() == [[255, 0, 0], [0, 255, 0]]

    def test_colours_span_the_values_that_are_not_missing(self, layers, studio):
        resolution = np.where(self.away < 3.1, 4 + self.x / 3, 100)
        painter = layers(studio.save(self.away), "--iso", 3, "--overlay", studio.save(resolution),
                         "--overlay-missing", 100, "--colour-by", 1)[1]
        assert [painter["transfer"][end][0] for end in (0, -1)] == pytest.approx([3, 5], abs=0.15)


class TestChannels:
    peaks = 2000, 300, 30000
    bands = np.stack([row(np.eye(3)[i] * peak).T for i, peak in enumerate(peaks)])
    spots = ndimage.gaussian_filter1d(bands, 0.5)
    stack = (100 + spots).astype("u2")

    def test_each_has_its_own_colour_and_range(self, layers, studio, tmp_path):
        names = ["DAPI", "GFP", "mCherry"]
        tifffile.imwrite(tmp_path / "a.ome.tif", self.stack, metadata={"axes": "CZYX", "Channel": {"Name": names}})
        found = layers("a.ome.tif")
        assert [(layer["name"], layer["blend"]) for layer in found] == [(name, "add") for name in names]
        for layer, peak in zip(found, self.peaks):
            assert layer["range"] == pytest.approx([100, 100 + peak], abs=0.05 * peak)
        for mode in "composite", "slice":
            drawn = draw_row(studio, tmp_path / "a.ome.tif", 3, mode=mode)
            assert (drawn.max(axis=1) > 150).all() and drawn.argmax(axis=1).tolist() == [2, 1, 0]

    @pytest.mark.parametrize("order", "<>")
    def test_colours_come_from_imagej(self, layers, tmp_path, order):
        colours = [[1, 1, 0], [0, 1, 1], [1, 0, 0]]
        tables = [np.outer(colour, np.arange(256)).astype("u1") for colour in colours]
        tifffile.imwrite(tmp_path / "a.tif", self.stack.swapaxes(0, 1), imagej=True, byteorder=order,
                         metadata={"axes": "ZCYX", "Info": "text", "Ranges": (0., 1.) * 3, "LUTs": tables})
        assert [layer["colour"] for layer in layers("a.tif")] == colours

    def test_colours_come_from_ome(self, layers, tmp_path):
        channels = {"Color": [-65281, 16777215, -16776961]}
        tifffile.imwrite(tmp_path / "a.ome.tif", self.stack, metadata={"axes": "CZYX", "Channel": channels})
        assert [layer["colour"] for layer in layers("a.ome.tif")] == [[1, 1, 0], [0, 1, 1], [1, 0, 0]]

    def test_red_green_and_blue_keep_their_proportions(self, studio, tmp_path):
        colours = np.array([[200, 100, 20], [10, 60, 90]], "u1")
        voxels = np.stack([row(part) for part in colours.T], axis=-1).astype("u1")
        rgb = np.ascontiguousarray(voxels).view([(name, "u1") for name in "RGB"])[..., 0]
        nibabel.save(nibabel.Nifti1Image(rgb, np.eye(4)), tmp_path / "rgb.nii")
        np.testing.assert_allclose(draw_row(studio, tmp_path / "rgb.nii", 2), colours, atol=2)
        composited = draw_row(studio, tmp_path / "rgb.nii", 2, mode="composite")
        assert np.argsort(composited).tolist() == [[2, 1, 0], [0, 1, 2]]


class TestLabels:
    @pytest.fixture
    def atlas(self, studio):
        return studio.save(row([0, 2, 300, 7]))

    def test_a_table_colours_its_labels(self, layers, atlas, tmp_path):
        (tmp_path / "table.txt").write_text("0 air 9 9 9 0\n2 a 255 0 51 0\n300 b 0 102 255 0\n")
        layer, = layers(atlas, "--label-table", "table.txt")
        np.testing.assert_allclose([colour_at(layer, 2)[:3], colour_at(layer, 300)[:3]], [[1, 0, .2], [0, .4, 1]])
        assert colour_at(layer, 0)[3] == 0 and colour_at(layer, 7)[3] > 0.5

    @pytest.mark.parametrize("text, cause", [("no labels here\n", "there are no labels"), ("1,a\n#N/A,b\n", "line 2"),
                                             ("1 a 300 0 0 0\n", "line 1")])
    def test_a_bad_table_is_refused(self, splinecast, atlas, tmp_path, text, cause):
        (tmp_path / "bad.txt").write_text(text)
        done = splinecast("render", atlas, "--label-table", "bad.txt", "--save-scene", "s.json", cwd=tmp_path, status=1)
        assert "bad.txt" in done.stderr and cause in done.stderr

    def test_a_slicer_segmentation_has_its_own_colours(self, layers, atlas):
        pairs = b"Segment0_ID:=a\nSegment0_LabelValue:=2\nSegment0_Name:=liver\nSegment0_Color:=0.5 0.25 1\n"
        atlas.write_bytes(atlas.read_bytes().replace(b"\n", b"\n" + pairs, 1))
        layer, = layers(atlas)
        assert colour_at(layer, 2)[:3].tolist() == [0.5, 0.25, 1]

    def test_a_mask_over_channels_is_an_outline(self, layers, studio, tmp_path):
        tifffile.imwrite(tmp_path / "a.ome.tif", TestChannels.stack, metadata={"axes": "CZYX"})
        mask = layers("a.ome.tif", "--overlay", studio.save(row([0, 1, 0])))[3]
        assert (mask["filter"], mask["label-style"]) == ("nearest", "outline")

    def test_they_are_smooth_unless_a_filter_is_named(self, layers, atlas):
        assert layers(atlas)[0]["smooth-labels"] and not layers(atlas, "--filter", "nearest")[0].get("smooth-labels")
