"""Slices, measurements, cutaways, meshes, movies and another subject's scene, by mouse in the real window."""
import csv
import json

import numpy as np
import pytest

from grids import write_nrrd
from window_fixtures import PLAIN, QUICK, ball_values, largest_difference


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_a_drag_changes_the_grey_scale_of_slices_alone(start, ball):
    window = start(ball, *QUICK, *PLAIN, "--layout", "quad", "--window", "1,0.5")
    window.key("h")
    before = [window.pixels(f"pane {pane}").copy() for pane in (1, 0)]
    x, y = window.point("pane 1")
    window.xdotool("mousemove", x, y, "keydown", "ctrl", "mousedown", 1, "mousemove", x + 30, y + 30, "mouseup", 1,
                   "keyup", "ctrl", "mousemove", 2, 2)
    window.sync()
    assert window.numbers("window")[0] > 1
    assert largest_difference(window.pixels("pane 1"), before[0]) > 20
    assert largest_difference(window.pixels("pane 0"), before[1]) == 0


def test_the_pointer_reads_the_position_and_the_value(start, ramp):
    window = start(ramp, *QUICK, "--layout", "quad")
    window.hover("pane 3", 0.4, 0.4)
    pointed = window.sync()["pointed"]
    x, y, z = pointed["position"]
    assert x < 7 and y > 8
    assert float(pointed["readings"][0].split()[-1]) == pytest.approx(x + 2 * y + 3 * z, abs=0.1)


def test_a_ruler_and_an_angle_are_named_and_exported(start, ball, tmp_path):
    window = start(ball, *QUICK, "--layout", "quad", size="1000x900")
    window.click("Tool/Ruler")
    window.drag("pane 3", 40, 0, x=0.3)
    window.click("Tool/Angle")
    x, y = window.point("pane 1")
    for dx, dy in (40, 0), (0, 0), (0, -40):
        window.xdotool("mousemove", x + dx, y + dy, "click", 1)
        window.sync()
    window.fill(window.reveal("Measure/Ruler 1/Name"), "width")
    window.click(window.reveal("Measure/Export…"))
    window.enter("sizes.csv")
    ruler, angle = rows_of(tmp_path / "sizes.csv")
    assert ruler["name"] == "width" and ruler["y0"] == ruler["y1"]
    assert float(ruler["value"]) == pytest.approx(float(ruler["x1"]) - float(ruler["x0"])) and float(ruler["value"]) > 1
    assert float(angle["value"]) == pytest.approx(90, abs=0.01)


def test_a_mesh_is_saved_with_the_cutaway(start, splinecast, ball, tmp_path):
    window = start(ball, *QUICK, "--iso", 0.5, "--save-scene", "scene.json", size="1000x900")
    window.toggle_section("Crop and clip")
    window.click(window.reveal("Cut/Cut away"))
    window.key("ctrl+s")
    assert json.loads((tmp_path / "scene.json").read_text())["cutaway"] == [7.5, 7.5, 7.5]
    window.choose("File", "Save mesh…")
    window.click("Mesh/Save…")
    window.enter("cut.stl")
    splinecast("mesh", tmp_path / "scene.json", "-o", tmp_path / "same.stl")
    splinecast("mesh", ball, "--iso", 0.5, "-o", tmp_path / "whole.stl")
    cut, same, whole = ((tmp_path / f"{name}.stl").read_bytes() for name in ("cut", "same", "whole"))
    assert cut == same != whole


def test_keyframes_are_added_by_a_key_and_previewed(start, ball):
    window = start(ball, *QUICK)
    first = window.numbers("eye")
    window.key("k")
    window.drag("Viewport", 60, 0)
    last = window.numbers("eye")
    assert window.key("k")["keyframes"] == 2
    window.click("Movie/Bar", x=0.01)
    np.testing.assert_allclose(window.numbers("eye"), first, atol=1e-3)
    window.fill("Movie/Seconds", "0.3")
    window.click("Movie/Preview")
    np.testing.assert_allclose(window.numbers("eye"), last, atol=1e-3)


def test_a_scene_is_applied_to_the_open_subject(start, splinecast, ball, tmp_path):
    other = write_nrrd(tmp_path / "other.nrrd", ball_values()[::-1])
    splinecast("render", other, "--layout", "mosaic", "--window", "2,1", "--size", "32x32", *QUICK,
               "--save-scene", tmp_path / "look.json")
    window = start(ball, *QUICK)
    window.choose("File", "Apply scene…")
    scene = window.enter("look.json")["scene"]
    assert (scene["layout"], scene["window"]) == ("mosaic", "2,1")
    assert "ball" in window.title()


def test_paths_refine_on_both_back_ends_and_a_damaged_sky_changes_nothing(start, ball, tmp_path):
    window = start(ball, *QUICK, *PLAIN, "--shading", "path", "--refine", 4, size="720x900")
    assert window.state["picture"]["paths"] > 0 and window.state["picture"]["refinement"] == 4
    assert window.key("b")["picture"]["backend"] == "gl" and window.state["picture"]["paths"] > 0
    assert window.state["ratio"] > 0
    window.key("b")

    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"
    (tmp_path / "cut.hdr").write_bytes(header + bytes(5))
    (tmp_path / "red.hdr").write_bytes(header + bytes([128, 0, 0, 129] * 8))
    scene = window.state["scene"]
    window.choose(window.reveal("Light/Sky"), "HDR file…")
    assert "cut.hdr" in window.enter("cut.hdr")["notices"][0] and window.state["scene"] == scene
    window.choose("Light/Sky", "HDR file…")
    assert window.enter("red.hdr")["scene"]["sky"].endswith("red.hdr")
    red, _, blue = window.pixels("Viewport").mean(axis=(0, 1))
    assert red > blue + 50

    assert window.click(window.reveal("Shading/headlight"))["picture"]["paths"] == 0
    assert window.click("Shading/path", rest=False)["scene"]["refine"] == "1024"
    window.wait(lambda state: state["picture"]["paths"] > 0)
    eye = window.state["scene"]["eye"]
    assert window.drag("Viewport", 40, 0, rest=False)["scene"]["eye"] != eye  # long before it has them all
