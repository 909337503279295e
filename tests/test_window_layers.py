"""The window's list of layers, and the controls of each kind of layer."""
import numpy as np
import pytest

from grids import write_nrrd
from volume_files import npy
from window_fixtures import PLAIN, QUICK, ball_values


def names(state):
    return [layer["name"] for layer in state["layers"]]


def test_layers_are_added_renamed_hidden_moved_and_removed_with_undo(start, tmp_path):
    flat = np.ones((8, 8, 8))
    window = start(write_nrrd(tmp_path / "a.nrrd", 0.5 * flat), *QUICK, *PLAIN, "--mode", "slice", "--name", "a",
                   "--transfer", "0:1,0,0,1", "--probe", "0,0,0")
    write_nrrd(tmp_path / "b.nrrd", 2.5 * flat)
    x, y = window.point("Viewport")
    window.click("Layers/Add…")
    steps = [window.state, window.enter("b.nrrd")]
    assert window.state["chosen_layer"] == 1 and window.state["readings"] == ["0.5", "2.5"]
    window.click("Name")
    window.xdotool("type", "--delay", 0, "50%s ##b")
    steps.append(window.click("Layers/0/Row"))
    window.click("Layers/1/Row")
    steps.append(window.click("Layers/1/Visible"))
    assert window.state["readings"] == ["0.5"] and window.pixels()[y, x].tolist() == [255, 0, 0]
    steps.append(window.click("Layers/Up"))
    assert names(window.state) == ["50%s ##b", "a"] and window.state["chosen_layer"] == 0
    steps.append(window.drag("Layers/0/Row", 0, 12))
    assert names(window.state) == ["a", "50%s ##b"] and window.state["chosen_layer"] == 1
    window.click("Layers/0/Row")
    assert names(window.key("Delete")) == names(window.key("Delete")) == ["50%s ##b"]
    for step in reversed(steps):
        assert window.key("ctrl+z")["layers"] == step["layers"]


def test_a_surface_takes_levels_in_sigma_and_colours_from_another_layer(start, ball, ramp):
    window = start(ball, *QUICK, "--overlay", ramp, "--overlay-name", "slope")
    window.click("Draw as/surfaces")
    window.fill("Level 1/value", "2sigma")
    values = ball_values()
    assert window.numbers("iso") == pytest.approx([values.mean() + 2 * values.std()], rel=1e-3)
    window.click("Levels/sigma")
    window.click("Add level")
    window.fill("Level 2/value", 1)
    assert sorted(window.numbers("iso")) == pytest.approx(values.mean() + np.array([1, 2]) * values.std(), rel=1e-3)
    assert window.choose("Colour by", "slope")["scene"]["colour-by"] == "1"


def test_labels_are_named_hidden_and_isolated_and_offer_no_forces(start, tmp_path):
    labels = np.ones((8, 8, 8), np.uint8)
    labels[4:] = 2
    (tmp_path / "names.txt").write_text("1 Left 255 0 0 0\n2 Right 0 0 255 0\n")
    window = start(npy(tmp_path / "atlas.npy", labels), *QUICK, *PLAIN, "--quantity", "labels", "--mode", "slice",
                   "--eye", "3.5,-30,3.5", "--target", "3.5,3.5,3.5", "--ortho", 16, "--probe", "6,0,0")
    assert not {"Tool/Drop", "Particles"} & set(window.state["controls"])

    def sides():
        shown = window.pixels("Viewport")
        height, width, _ = shown.shape
        return [(shown[height // 2, width // 2 + side * height // 8] > 100).tolist() for side in (-1, 1)]

    red, blue, black = [True, False, False], [False, False, True], [False] * 3
    window.click("Labels/Table")
    assert window.enter("names.txt")["readings"] == ["2 Right"] and sides() == [red, blue]
    window.click("Labels/1/Visible")
    assert sides() == [black, blue]
    window.click("Labels/1/Only")
    assert sides() == [red, black]
    window.click("Labels/Show all")
    assert sides() == [red, blue]
    assert "Labels/1/Only" not in window.fill("Labels/Find", "rig")["controls"]


def test_time_moves_every_channel_and_keeps_the_ranges(start, tmp_path):
    tifffile = pytest.importorskip("tifffile")
    time, z, channel, _, _ = np.indices((3, 4, 2, 4, 4))
    tifffile.imwrite(tmp_path / "cells.ome.tif", (100 * time + 10 * channel + z + 0.5).astype("f4"),
                     photometric="minisblack", metadata={"axes": "TZCYX", "Channel": {"Name": ["DAPI", "GFP"]}})
    window = start("cells.ome.tif", *QUICK, "--probe", "1,1,1", size="900x480")
    first = window.state
    assert names(first) == ["DAPI", "GFP"] and first["readings"] == ["1.5", "11.5"]
    last = window.click("Frames/Frame", x=0.98)
    assert last["readings"] == ["201.5", "211.5"]
    for before, after in zip(first["layers"], last["layers"]):
        assert all(before.get(key) == after.get(key) for key in ("range", "transfer"))
