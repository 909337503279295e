"""Editing, measuring and comparing in the window."""
import csv
import itertools
import json
import shlex

import numpy as np
import pytest

from grids import write_nrrd
from volume_files import npy
from window_fixtures import PLAIN, QUICK, SLAB, ball_values, largest_difference, picture, unit


def test_edits_with_the_mouse_are_saved_and_render_gives_the_same_pixels(start, splinecast, ball, tmp_path):
    window = start(ball, *QUICK, "--refine", 2, "--save-scene", "scene.json")
    window.dismiss_notices()
    first = window.state["scene"]
    window.toggle_section("Transfer function")
    knots = len(window.numbers("transfer"))
    window.drag("Transfer/graph", 12, -10, x=0.55, y=0.3)
    assert len(window.numbers("transfer")) == knots + 5
    window.fill("Transfer/Knot/value", "0,625")
    assert 0.625 in window.numbers("transfer")[::5]
    window.drag("Transfer/graph", 0, 0, x=0.2, y=0.15)
    window.click("Transfer/selected knot", button=3)
    assert len(window.numbers("transfer")) == knots + 5
    window.toggle_section("Transfer function")

    window.drag("Viewport", -40, 25)
    window.key("4")
    window.click("Cut/Add clip plane")
    added = window.numbers("clip")
    window.drag("plane 1 tilt", 30, 0)
    window.drag("plane 1 offset", 8, 0)
    assert np.all(window.numbers("clip") != added)
    window.drag("crop 3 high", 0, 30)
    assert 0.3 < window.numbers("crop")[5] < 0.95

    cropped = window.state["scene"]
    assert window.key("ctrl+z")["scene"]["crop"] == first["crop"]
    assert window.key("ctrl+y")["scene"] == cropped

    assert window.fill("Cut/Axis 1/first", 2)["scene"]["crop"].startswith("0.125,1,")

    window.key("Escape", "h")
    shown = window.pixels("Viewport")
    assert shown.max() > 100
    command = shlex.split(window.key("ctrl+s", "ctrl+shift+c")["copied"])
    splinecast("render", "scene.json", "--size", f"{shown.shape[1]}x{shown.shape[0]}", "-o", "a.png", cwd=tmp_path)
    assert largest_difference(picture(tmp_path / "a.png"), shown) <= 1  # the labels' edges are blended by other code
    splinecast(*command[1:], cwd=tmp_path)
    assert largest_difference(picture(tmp_path / "picture.png"), picture(tmp_path / "a.png")) == 0


def test_opacity_does_not_change_with_the_step(start, tmp_path):
    slab = write_nrrd(tmp_path / "slab.nrrd", np.ones((10, 10, 10)))
    window = start(slab, *QUICK, *SLAB, "--eye", "4.5,-30,4.5", "--target", "4.5,4.5,4.5", "--ortho", 30,
                   size="520x400")
    for step in (0.1, 2, 3, 4):
        assert window.set_step(step)["scene"]["step"] == str(step)
        x, y = window.point("Viewport")
        assert np.abs(window.pixels()[y, x].astype(int) - 166).max() <= 1
    for _ in range(2):  # the second time, the text ends up as it was
        assert window.set_step(0.25)["scene"]["step"] == "0.25"
    window.click("Step/value")
    assert window.key("3", "Escape")["scene"]["step"] == "0.25"
    assert "not a number" in window.set_step("fine")["notices"][0]


def test_slices_probe_and_line(start, ramp, tmp_path):
    window = start(ramp, *QUICK, "--layout", "quad", "--edge", "natural", size="960x600")
    before = window.numbers("crosshair")
    window.wheel("pane 3", 1)
    assert np.allclose(np.abs(window.numbers("crosshair") - before), [0, 0, 1])

    window.click("Tool/Probe")
    for pane in ("pane 1", "pane 2"):
        probe = window.click(pane, x=0.4, y=0.35)["probe"]
        assert np.allclose(probe["position"], window.numbers("crosshair"))
        assert not np.allclose(probe["position"], before)
        assert probe["value"] == pytest.approx(np.dot(probe["position"], [1, 2, 3]), abs=1e-3)
        assert np.allclose(probe["gradient"], [1, 2, 3], atol=1e-3)
    window.click("Probe/Close")

    window.click("Tool/Line")
    window.drag("pane 1", 45, 20, x=0.3, y=0.4)
    window.click("Line/Export…")
    window.enter("line 100%")
    table = np.genfromtxt(tmp_path / "line 100%.csv", delimiter=",", names=True)
    points = np.stack([table["x"], table["y"], table["z"]], axis=1)
    assert table["distance"][-1] == pytest.approx(np.linalg.norm(points[-1] - points[0])) and table["distance"][-1] > 2
    for name in ("linear", "cubic"):
        assert np.allclose(table[f"value_{name}"], points @ [1, 2, 3], atol=1e-3)
        assert np.allclose(table[f"force_{name}"], -unit(points[-1] - points[0]) @ [1, 2, 3], atol=1e-3)


def test_zoomed_slices_and_measurements_are_kept_in_the_scene(start, splinecast, ramp, tmp_path):
    window = start(ramp, *QUICK, "--layout", "quad", "--save-scene", "scene.json", size="960x600")
    window.dismiss_notices()
    window.key("2", "h")

    def probed(x, y):
        return np.array(window.click("pane 3", x=x, y=y)["probe"]["position"])

    still, other = probed(0.4, 0.3), probed(0.6, 0.5)
    window.wheel("pane 3", 3, x=0.4, y=0.3, ctrl=True)
    assert window.numbers("slice-zoom") == pytest.approx(2)
    assert np.allclose(probed(0.4, 0.3), still) and np.allclose(probed(0.6, 0.5), (still + other) / 2)
    window.drag("pane 3", *np.subtract(window.point("pane 3", 0.6, 0.5), window.point("pane 3", 0.4, 0.3)), button=2)
    drawn = window.state["plotted"]
    assert np.allclose(probed(0.6, 0.5), still)
    assert window.state["plotted"] == drawn  # a mark that moves does not cost a frame of the 3D view

    window.key("3")
    window.drag("pane 3", 40, 15, x=0.3, y=0.4)
    window.xdotool("mousemove", 2, 2)  # or the values under the pointer would show
    window.key("Escape")
    shown = window.pixels("Viewport")
    window.key("ctrl+s")
    window.click("Line/Export…")
    window.enter("shown.csv")
    splinecast("render", "scene.json", "--size", f"{shown.shape[1]}x{shown.shape[0]}", "-o", "a.png",
               "--save-profile", "rendered.csv", cwd=tmp_path)
    assert largest_difference(picture(tmp_path / "a.png"), shown) <= 2  # up to three labels are blended by other code
    assert (tmp_path / "rendered.csv").read_text() == (tmp_path / "shown.csv").read_text()

    assert "line" not in window.key("ctrl+z")["scene"]
    assert "slice-centre" not in window.key("r")["scene"] and window.numbers("slice-zoom") == 1
    window.fill("Probe/Position/z", 1e30)
    assert window.click("pane 3")["probe"]["value"] is None and np.isfinite(window.numbers("probe")).all()


def test_frames_and_a_second_layer(start, ball, tmp_path):
    movie = npy(tmp_path / "movie.npy", np.stack([ball_values(), np.zeros((16, 16, 16))], axis=3))
    window = start(movie, *QUICK, *PLAIN, size="800x400")
    x, y = window.point("Viewport")
    assert window.pixels()[y, x].max() > 50
    assert window.click("Frames/Frame", x=0.95)["scene"]["channel"] == "1"
    assert window.pixels()[y, x].max() == 0
    window.key("space", rest=False)
    window.wait(lambda state: state["scene"]["channel"] == "0")
    if window.key("space")["scene"]["channel"] == "0":
        window.key("period")

    window.key("ctrl+shift+o")
    assert window.enter(ball.name)["layers"][1]["input"] == str(ball)
    assert window.pixels()[y, x].max() > 50
    assert len(window.key("ctrl+z")["layers"]) == 1


def test_the_preset_follows_the_mode_with_a_second_layer(start, ball, ramp):
    window = start(ball, *QUICK, size="640x720")
    alone = window.state["scene"]
    window.key("ctrl+shift+o")
    assert float(window.enter(ramp.name)["scene"]["opacity-length"]) > float(alone["opacity-length"])
    assert window.choose("Mode", "slice")["scene"]["transfer"] != alone["transfer"]
    target = window.numbers("target")
    window.fill("Depth/value", 3)
    assert (window.numbers("target") - 7.5) @ unit(target - window.numbers("eye")) == pytest.approx(3)
    window.choose("Mode", "composite")
    removed = window.click("Layers/Remove")["scene"]
    assert all(removed[key] == alone[key] for key in ("transfer", "opacity-length"))


def test_particles_are_released_and_move(start, tmp_path):
    well = write_nrrd(tmp_path / "well.nrrd", ((np.indices((16, 16, 16)) - 7.5) ** 2).sum(axis=0))
    window = start(well, *QUICK, size="520x400")
    assert "Particles/Release" in window.key("5")["controls"]
    window.click("Viewport", rest=False)
    window.wait(lambda state: state["energies"] >= 3)
    paused = window.key("space")["scene"]
    assert int(paused["particle-count"]) > 0 and int(paused["particle-steps"]) >= 2


def test_split_difference_and_sweep(start, splinecast, ball, tmp_path):
    window = start(ball, *QUICK, *PLAIN, "--step", 4, "--save-scene", "scene.json", size="900x720")
    window.dismiss_notices()
    window.toggle_section("Lab")
    window.click("Lab/View/Split")
    window.choose("Right/Fetch", "buffer")
    window.drag("Divider", -30, 0, y=0.3)
    shown = window.pixels("Viewport")
    renders = {}
    for name in ("cubic", "linear"):
        splinecast("render", tmp_path / "scene.json", "--filter", name, "--size", f"{shown.shape[1]}x{shown.shape[0]}",
                   "-o", tmp_path / "side.png")
        renders[name] = picture(tmp_path / "side.png")
    divider = window.point("Divider")[0]
    assert divider == pytest.approx(shown.shape[1] / 2 - 30, abs=2)
    assert largest_difference(shown[90:, :divider - 12], renders["cubic"][90:, :divider - 12]) == 0
    assert largest_difference(shown[90:, divider + 12:], renders["linear"][90:, divider + 12:]) == 0

    difference = window.click("Lab/View/Difference")["difference"]
    error = renders["cubic"].astype(float) - renders["linear"]
    assert difference["max_error"] == np.abs(error).max() > 2
    assert difference["psnr"] == pytest.approx(10 * np.log10(255 ** 2 / np.mean(error ** 2)))

    window.click("Lab/View/Single")
    window.wheel("Viewport", -8)  # zooms out, which leaves software less to draw
    window.click("Lab/Time every back end and fetch", rest=False)
    assert not window.key("h", rest=False)["at_rest"] and "Figures" not in window.state["controls"]
    window.sync()
    window.click("Sweep/Save CSV…")
    window.enter("speed")
    rows = list(csv.DictReader((tmp_path / "speed.csv").open()))
    fetches = ("hardware", "texture", "buffer", "packed")
    assert {(row["backend"], row["fetch"]) for row in rows} == set(itertools.product(("gl", "cl"), fetches))
    assert all(float(row["samples_per_second"]) > 0 for row in rows)
    window.click("Sweep/Save page…")
    window.key("Return")
    page = (tmp_path / "ball-speed.html").read_text(encoding="utf-8")
    assert "<svg" in page and all(f"cubic {row['fetch']}" in page for row in rows)

    window.click("Lab/Time every back end and fetch", rest=False)
    assert window.quit() == 0


def test_channel_and_time_are_chosen_apart_and_saved(start, tmp_path):
    tifffile = pytest.importorskip("tifffile")
    time, _, channel, _, _ = np.indices((3, 4, 2, 4, 4))
    tifffile.imwrite(tmp_path / "cells.ome.tif", (10 * time + channel + 0.5).astype("f4"), photometric="minisblack",
                     metadata={"axes": "TZCYX", "Channel": {"Name": ["DAPI", "GFP"]}})
    window = start("cells.ome.tif", *QUICK, "--channel", "gfp", "--time", 1, "--probe", "1,1,1", size="900x480")
    assert window.state["probe"]["value"] == pytest.approx(11.5)
    (tmp_path / "cells.ome.tif").rename(tmp_path / "held open")
    assert window.key("period")["probe"]["value"] == pytest.approx(21.5)
    assert window.choose("Channel", "DAPI")["probe"]["value"] == pytest.approx(20.5)
    knots = window.numbers("transfer")[::5]
    assert knots[0] <= 20.5 <= knots[-1] and "edited" not in window.state["title"]
    window.key("ctrl+s", "Return")
    saved = json.loads((tmp_path / "cells.json").read_text())
    assert saved["layers"][0].items() >= {"channel": "0", "time": 2}.items()


def test_labels_are_probed_exactly_and_the_quantity_and_missing_value_are_overridden(start, tmp_path):
    labels = np.zeros((12, 12, 12), np.uint64)
    labels[2:6, 2:10, 2:10], labels[6:10, 2:10, 2:10] = 2 ** 63 + 1, 2 ** 63 + 2
    window = start(npy(tmp_path / "atlas.npy", labels), *QUICK, "--quantity", "labels", "--probe", "4,5,5")
    assert window.state["readings"] == [str(2 ** 63 + 1)]
    assert window.click("Probe/Copy")["copied"].split(",")[3] == str(2 ** 63 + 1)
    as_labels = window.state["scene"]

    window.toggle_section("Values")
    state = window.choose("Values/Quantity", "mri")
    assert (state["quantity"], state["scene"]["quantity"], state["scene"]["filter"]) == ("mri", "mri", "cubic")
    assert window.key("ctrl+z")["scene"] == as_labels and window.state["quantity"] == "labels"
    window.choose(window.reveal("Filter"), "linear")
    assert window.choose("Filter", "auto")["scene"]["filter"] == "nearest"

    assert window.fill("Probe/Position/x", 0)["probe"]["value"] == 0
    assert window.click(window.reveal("Values/Missing/value"))["probe"]["value"] is None
    state = window.fill(window.reveal("Values/Value"), 7)
    assert state["probe"]["value"] == 0 and state["scene"]["missing"] == "7"
