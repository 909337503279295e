"""The real window under Xvfb, driven as a user drives it: moving, switching back ends, and failures."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from grids import write_nrrd
from window_fixtures import QUICK, SLAB, largest_difference, picture, unit


def test_open_fly_switch_resize_quit(start, ball):
    window = start(ball, *QUICK, "--backend", "gl", size="640x400")
    assert all(word in window.title() for word in ("Splinecast", "ball.nrrd", "OpenGL"))
    window.key("h")
    with_gl = window.pixels("Viewport")
    assert with_gl.max() > 100
    eye, target = window.numbers("eye"), window.numbers("target")

    assert window.key("b")["picture"]["backend"] == "cl"
    assert "OpenCL" in window.title() and "OpenGL" not in window.title()
    assert largest_difference(window.pixels("Viewport"), with_gl) <= 2

    window.key("b", "w")
    assert np.allclose(unit(window.numbers("eye") - eye), unit(target - eye))
    assert np.allclose(window.numbers("eye") - eye, window.numbers("target") - target)
    window.key("r")
    assert np.allclose(window.numbers("eye"), eye)

    window.drag("Viewport", 60, 20)
    assert np.allclose(window.numbers("target"), target) and not np.allclose(window.numbers("eye"), eye, atol=1)
    assert np.isclose(np.linalg.norm(window.numbers("eye") - target), np.linalg.norm(eye - target))
    orbited = window.numbers("eye")
    window.drag("Viewport", 30, 0, button=3)
    assert np.allclose(window.numbers("eye"), orbited) and not np.allclose(window.numbers("target"), target)
    direction = window.numbers("target") - orbited
    window.drag("Viewport", 30, 0, button=2)
    assert np.allclose(window.numbers("target") - window.numbers("eye"), direction)
    assert not np.allclose(window.numbers("eye"), orbited)
    window.wheel("Viewport", 1)
    assert np.linalg.norm(window.numbers("target") - window.numbers("eye")) < 0.95 * np.linalg.norm(direction)

    window.xdotool("windowsize", window.window_id(), 400, 231)
    window.wait(lambda state: state["size"] == [400, 231] and state["at_rest"])
    assert window.state["controls"]["Viewport"][3] == 231 and window.state["picture"]["reduction"] == 1
    assert window.quit() == 0


def test_at_rest_nothing_is_drawn_and_compare_draws_both(start, ball):
    window = start(ball, "--fetch", "buffer", "--backend", "cl", "--step", 2, size="480x320")
    assert window.state["picture"]["refinement"] == 16
    before = window.state
    assert before["sleep"] > 60
    assert window.sync()["frames"] <= before["frames"] + 2  # for the press and the release of a key
    window.hover("Mode")  # a tooltip waits for half a second, with the loop awake
    assert window.wait(lambda state: state["tooltip"])["plotted"] == before["plotted"]

    window.key("c", rest=False)
    window.wait(lambda state: state["plotted"]["gl"] >= 3 and state["plotted"]["cl"] >= before["plotted"]["cl"] + 3)
    assert window.key("c")["picture"]["backend"] == "cl"


def test_the_ratio_stays_for_as_long_as_the_work_is_the_same(start, ball):
    window = start(ball, *QUICK, size="640x480")
    assert "ratio" not in window.state
    assert window.key("b")["ratio"] > 0
    assert window.key("b", "h")["ratio"] > 0
    assert "ratio" not in window.drag("Viewport", 30, 0)
    assert window.key("b")["ratio"] > 0


def test_one_click_sets_the_texture_beside_the_buffer(start, ball):
    window = start(ball, *QUICK, "--fetch", "packed", size="900x480")
    state = window.click("Texture vs buffer")
    assert (state["picture"]["fetch"], state["right_picture"]["fetch"]) == ("texture", "buffer")
    assert state["picture"]["backend"] == state["right_picture"]["backend"] and state["difference"]["max_error"] <= 1
    assert window.click("Texture vs buffer")["picture"]["fetch"] == "packed"


def test_main_controls_and_plots_fit_720_lines_and_have_tooltips(start, ball):
    window = start(ball, *QUICK, "--ortho", 200, size="1280x720", scale=1)
    controls = window.state["controls"]
    for name in ("Back end/OpenCL", "Compare", "Mode", "Layers/Add…", "Preset", "Filter", "Throughput",
                 "Transfer function", "Speed"):
        assert controls[name][2] <= 1280 and controls[name][3] <= 720, name
    assert "Transfer/graph" not in controls
    assert "Close" in window.key("F1")["controls"] and "Close" not in window.key("Escape")["controls"]
    assert "Mode/iso" in window.click("Mode")["controls"] and "Mode/iso" not in window.key("Escape")["controls"]
    assert "File/Quit" in window.click("File")["controls"] and "File/Quit" not in window.key("Escape")["controls"]
    window.hover("Filter")
    assert "between the samples" in window.wait(lambda state: state["tooltip"])["tooltip"]
    for section in ("Speed", "Transfer function"):
        now = window.toggle_section(section)["controls"]
        assert all(now[name] == controls[name] for name in ("Back end/OpenGL", "Back end/OpenCL", "Throughput"))
    assert now["Side panel"][3] <= now["Back end/OpenGL"][1]


def test_without_opencl_the_switch_says_why(start, ball, tmp_path):
    window = start(ball, *QUICK, "--backend", "auto", size="480x320", env={"OCL_ICD_VENDORS": str(tmp_path / "none")})
    assert "OpenCL is off" in window.key("b")["notices"][0]
    assert "OpenGL" in window.title() and window.state["picture"]["backend"] == "gl"


def test_no_display_and_no_file_are_named(splinecast, tmp_path):
    assert "splinecast render" in splinecast(status=1, env={"DISPLAY": "", "WAYLAND_DISPLAY": ""}).stderr
    assert "absent.nii" in splinecast(tmp_path / "absent.nii", status=1).stderr


@pytest.mark.gpu
@pytest.mark.skipif("SPLINECAST_SCREEN" not in os.environ, reason="needs a display that draws on the GPU")
def test_b_switches_on_one_shared_texture(start, ch2):
    window = start(ch2, "--sharing", "gl", "--backend", "gl", scale=1)
    assert window.key("h")["sharing"] == "gl" and "OpenGL" in window.title()
    with_gl = window.pixels("Viewport")
    assert window.key("b")["picture"]["backend"] == "cl" and "OpenCL" in window.title()
    mean_square = np.mean((window.pixels("Viewport").astype(float) - with_gl) ** 2)
    assert with_gl.mean() > 10 and mean_square < 255 ** 2 / 10 ** 4.8


def test_a_frame_that_fails_leaves_the_window_and_the_scene(start, splinecast, display, ball, tmp_path):
    rod = write_nrrd(tmp_path / "rod.nrrd", np.ones((5000, 4, 4)))  # too long for the shortest step
    window = start(rod, *QUICK, *SLAB, "--step", 0.001, "--mode", "composite", size="480x400")
    assert "raise --step" in window.state["notices"][-1] and "The scene is kept" in window.state["notices"][-1]
    assert window.state["picture"] is None
    assert (window.state["scene"]["backend"], window.state["scene"]["fetch"]) == ("cl", "buffer")
    assert window.set_step(2)["picture"]["reduction"] == 1 and not window.state["notices"]
    assert "The scene is kept" in window.set_step(0.001)["notices"][-1] and window.numbers("step") == 0.001
    assert not window.key("ctrl+z")["notices"] and window.numbers("step") == 2
    assert window.quit("Don't save") == 0
    wrong = splinecast(ball, "--eye", "1,1,1", "--target", "1,1,1", status=2, env={"DISPLAY": display.name})
    assert "eye is on the target" in wrong.stderr


@pytest.mark.plain_build
@pytest.mark.parametrize("fault", ["build", "lost"])
def test_a_fall_back_is_never_saved(start, splinecast, ball, tmp_path, fault):
    faulty = {"LD_PRELOAD": str(splinecast.path.with_name("libfailing_driver.so")), "FAULT_FOLDER": str(tmp_path)}
    window = start(ball, *QUICK, "--sharing", "copy", "--save-scene", "scene.json", size="480x320", env=faulty)
    before = json.loads((tmp_path / "scene.json").read_text())
    (tmp_path / fault).touch()
    window.xdotool("key", "v")
    window.wait(lambda state: state["at_rest"] and (state["picture"] or {}).get("backend") == "gl")
    assert "OpenGL" in window.key("ctrl+s")["title"]
    assert json.loads((tmp_path / "scene.json").read_text()) == {**before, "layout": "quad"}
    (tmp_path / fault).unlink(missing_ok=True)
    assert window.key("v", "b")["picture"]["backend"] == "cl"


@pytest.mark.plain_build
def test_hidden_under_wayland_refining_and_exports_go_on(start, ball, tmp_path):
    stand_in = tmp_path / "hidden_window.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).parent / "faults/hidden_window.c", "-o", stand_in],
                   check=True)
    window = start(ball, *QUICK, "--refine", 4, size="640x480",
                   env={"LD_PRELOAD": str(stand_in), "WAYLAND_DISPLAY": "wayland-0"})
    assert window.state["picture"]["refinement"] == 4
    window.key("ctrl+e")
    window.click("Export/Size/View")
    window.click("Export/Save…")
    window.enter("shot.png")
    assert picture(tmp_path / "shot.png").max() > 100
