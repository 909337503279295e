"""How files and options become a scene's list of layers."""
import json

import numpy as np
import pytest
import tifffile
from PIL import Image

from grids import SKEWED, write_nrrd

NAMES = ["DAPI", "GFP", "mCherry"]
SHAPE = (4, 6, 8)  # z, y, x


def stack(path, times=1, channels=3):
    values = np.random.default_rng(1).integers(0, 200, (times, SHAPE[0], channels, *SHAPE[1:]), "u2")
    names = (NAMES + [f"dye {i}" for i in range(3, channels)])[:channels]
    tifffile.imwrite(path, values, ome=True, photometric="minisblack", metadata={
        "axes": "TZCYX", "PhysicalSizeX": 0.25, "PhysicalSizeY": 0.25, "PhysicalSizeZ": 0.5,
        "Channel": {"Name": names}})


@pytest.fixture
def folder(tmp_path):
    stack(tmp_path / "cells.ome.tif", times=3)
    labels = np.broadcast_to(np.arange(8, dtype="u2") // 2, (2, *SHAPE))
    tifffile.imwrite(tmp_path / "labels.tif", labels, imagej=True, metadata={"axes": "TZYX"})
    for name in "abc":
        write_nrrd(tmp_path / f"{name}.nrrd", np.random.default_rng(2).random((5, 5, 5)), SKEWED)
    return tmp_path


@pytest.fixture
def opened(splinecast, folder):
    """The saved scene's layers, and the warnings."""
    def layers_of(*arguments, to="s.json"):
        done = splinecast("render", *arguments, "--mode", "slice", "--size", "16x16", "--backend", "gl", "--fetch",
                          "buffer", "--save-scene", to, "-o", "out.png", cwd=folder)
        return json.loads((folder / to).read_bytes())["layers"], done.stderr
    return layers_of


def column(layers, key):
    return [layer.get(key) for layer in layers]


def test_channels_become_layers_and_one_may_be_picked_or_styled(opened):
    layers, _ = opened("cells.ome.tif", "--opacity", 0.5, "--overlay", "cells.ome.tif", "--overlay-channel", "gfp",
                       "--overlay-color", "yellow")
    assert column(layers, "name") == NAMES and column(layers, "opacity") == 3 * [0.5]
    assert [layer["colour"] == [1, 1, 0] for layer in layers] == [False, True, False]
    assert column(opened("s.json", "--channel", "mCherry")[0], "name") == ["mCherry"]
    assert column(opened("cells.ome.tif", "--frame", 0)[0], "name") == ["DAPI"]
    assert column(opened("a.nrrd", "--overlay", "cells.ome.tif")[0], "name") == ["a.nrrd", *NAMES]


def test_alpha_is_no_layer(opened, folder):
    tifffile.imwrite(folder / "rgba.tif", np.full((5, 6, 7, 4), 200, "u1"), photometric="rgb")
    assert column(opened("rgba.tif")[0], "name") == ["red", "green", "blue"]


def test_a_version_1_scene_shows_one_channel(opened, folder):
    (folder / "old.json").write_text('{"version": 1, "input": "cells.ome.tif", "overlay": "labels.tif"}')
    layers, _ = opened("old.json", "--time", 1)
    assert column(layers, "name") == ["DAPI", "labels.tif"]
    assert column(layers, "bonds") == column(layers, "smooth-labels") == [False, False]
    assert layers[1]["affine"] == np.eye(4)[:3].tolist()


def test_time_moves_every_layer_that_has_times(splinecast, opened, folder):
    layers, _ = opened("cells.ome.tif", "--overlay", "labels.tif", "--overlay", "a.nrrd", "--time", 1)
    assert column(layers, "time") == [1, 1, 1, 1, None]
    later, warnings = opened("s.json", "--time", 2)
    assert column(later, "time") == [2, 2, 2, 1, None] and "labels.tif: it has no time 2" in warnings
    assert column(later, "transfer") == column(layers, "transfer")
    layers, _ = opened("a.nrrd", "--time", 1, "--overlay", "labels.tif", "--overlay", "labels.tif", "--overlay-time", 0)
    assert column(layers, "time") == [None, 1, 0]
    assert "no time 3" in splinecast("render", "cells.ome.tif", "--time", 3, cwd=folder, status=1).stderr


def test_an_uncalibrated_overlay_is_put_on_the_first_grid(splinecast, opened, folder):
    layers, warnings = opened("cells.ome.tif", "--overlay", "labels.tif")
    assert layers[3]["affine"] == np.diag([0.25, 0.25, 0.5, 1])[:3].tolist() and layers[3]["unit"] == "um"
    assert warnings.count("put on that grid") == 1
    first = np.asarray(Image.open(folder / "out.png"))
    assert opened("s.json") == (layers, "") and np.array_equal(Image.open(folder / "out.png"), first)
    assert "affine" not in opened("cells.ome.tif", "--overlay", "labels.tif", "--overlay-spacing", 1)[0][3]

    np.save(folder / "mask.npy", np.ones((5, 5, 5)))
    np.testing.assert_allclose(opened("a.nrrd", "--overlay", "mask.npy")[0][1]["affine"], SKEWED[:3])


def test_a_layer_that_lies_apart_is_named(opened):
    _, warnings = opened("a.nrrd", "--overlay", "b.nrrd", "--overlay", "c.nrrd", "--overlay-origin", "0,0,900")
    assert warnings.count("wholly apart") == 1 and "c.nrrd: it lies wholly apart" in warnings


def test_overlays_on_the_command_line_replace_a_scenes_and_its_channels_stay(opened):
    opened("cells.ome.tif", "--colour-by", 3, "--overlay", "a.nrrd", "--overlay", "b.nrrd", to="two.json")
    layers, _ = opened("two.json", "--overlay-threshold", 0.5)
    assert column(layers, "threshold") == [0, 0, 0, 0.5, 0] and layers[0]["colour-by"] == 3
    layers, _ = opened("two.json", "--overlay", "c.nrrd")
    assert column(layers, "name") == [*NAMES, "c.nrrd"] and layers[0]["colour-by"] == "none"
    assert column(opened("two.json", "--overlay", "none")[0], "name") == NAMES


def test_overlay_mode_becomes_colour_by_and_visible(opened):
    layers, _ = opened("a.nrrd", "--overlay", "b.nrrd", "--overlay-mode", "color", "--overlay", "c.nrrd")
    assert column(layers, "colour-by") == [1, "none", "none"] and column(layers, "visible") == [True, False, True]
    layers, _ = opened("s.json", "--overlay-mode", "blend")
    assert column(layers, "colour-by") == 3 * ["none"] and column(layers, "visible") == 3 * [True]


def test_the_limits_are_named(splinecast, opened, folder):
    stack(folder / "many.ome.tif", channels=40)
    layers, warnings = opened("many.ome.tif", "--overlay", "labels.tif")
    assert column(layers, "visible") == 9 * [True] + 22 * [False] + [True]
    assert "limit is 32 layers" in warnings and "limit is 10 volumes" in warnings
    for count, limit in (10, "limit is 10"), (32, "limit of 32"):
        assert limit in splinecast("render", "a.nrrd", *count * ["--overlay", "b.nrrd"], cwd=folder, status=2).stderr


def test_a_label_table_is_an_input_and_is_saved_relative_to_the_scene(splinecast, opened, folder):
    (folder / "names.txt").write_text("1 nucleus 255 0 0 0\n")
    (folder / "scenes").mkdir()
    layers, _ = opened("labels.tif", "--label-table", "names.txt", to="scenes/s.json")
    assert layers[0]["label-table"] == "../names.txt"
    overlays = ["a.nrrd", "--overlay", "labels.tif", "--overlay-label-table", "names.txt", "--overlay", "b.nrrd"]
    for arguments in ["scenes/s.json"], overlays:
        done = splinecast("render", *arguments, "--size", "4x4", "--save-scene", "names.txt", cwd=folder, status=1)
        assert "would replace the input" in done.stderr


def test_atoms_alone_are_described_and_not_sampled(splinecast, folder):
    (folder / "water.xyz").write_text("3\n\nO 0 0 0\nH 0.96 0 0\nH -0.24 0.93 0\n")
    (folder / "p.csv").write_text("x,y,z\n0,0,0\n")
    about = splinecast.json("info", folder / "water.xyz")
    assert about["dims"] is None and column(about["atoms"], "element") == ["O", "H", "H"]
    assert "3: O H2" in splinecast("info", folder / "water.xyz").stdout
    for command in ("sample water.xyz --points p.csv", "trace water.xyz --particles p.csv --dt 1 --steps 1",
                    "convert water.xyz -o w.nrrd", "convert a.nrrd --resample water.xyz -o w.nrrd"):
        assert "atoms alone" in splinecast(*command.split(), cwd=folder, status=1).stderr
