"""The window loses no work, and replaces no file that it read."""
import json

import numpy as np
import pytest
from PIL import Image

from grids import write_nrrd
from window_driver import PATIENCE
from window_fixtures import QUICK


def write_scene(path, step):
    path.write_text(json.dumps({"input": "ball.nrrd", "step": step, "refine": 1, "fetch": "buffer"}))


def saved(path):
    return json.loads(path.read_text())


def open_file(window, name, keys="ctrl+o"):
    window.key(keys)
    return window.enter(name)


def asks(state):
    return "Unsaved/Cancel" in state["controls"]


def test_undo_stays_within_the_document(start, ball, tmp_path):
    write_scene(tmp_path / "A.json", 1.5)
    write_scene(tmp_path / "B.json", 2.5)
    window = start("A.json", "--backend", "cl", size="640x480")
    assert "(B.json)" in open_file(window, "B.json")["title"]
    assert "edited" in window.set_step(3)["title"]
    assert "edited" not in window.key("ctrl+z", "ctrl+z", "ctrl+z")["title"]
    window.key("ctrl+s")
    assert saved(tmp_path / "A.json")["step"] == 1.5
    assert saved(tmp_path / "B.json")["step"] == 2.5 and "eye" in saved(tmp_path / "B.json")


def test_every_way_of_leaving_asks_about_a_new_layer(start, ball, ramp, tmp_path):
    pytest.importorskip("Xlib")
    window = start(ball, *QUICK, size="640x480")
    write_scene(tmp_path / "other.json", 1.5)
    edited = open_file(window, ramp.name, "ctrl+shift+o")["scene"]
    for leave in (lambda: window.key("ctrl+q"), window.press_close_button, lambda: open_file(window, ramp.name),
                  lambda: window.drop(tmp_path / "other.json")):
        leave()
        assert asks(window.sync())
        assert not asks(window.key("Escape")) and window.state["scene"] == edited

    window.key("ctrl+q")
    window.click("Unsaved/Save…")
    assert asks(window.enter("absent/kept.json")) and "cannot write" in window.state["notices"][-1]
    window.click("Unsaved/Save…")
    window.xdotool("type", "--delay", 0, "kept.json")
    window.xdotool("key", "Return")
    assert window.process.wait(PATIENCE) == 0 and saved(tmp_path / "kept.json")["layers"][1]["input"] == ramp.name


def test_a_view_or_discarded_edits_can_be_reopened(start, ball, ramp):
    window = start(ball, *QUICK, size="640x480")
    turned = window.drag("Viewport", 40, 10)["scene"]
    assert window.quit() == 0

    window = start(ramp, *QUICK, size="640x480")
    window.set_step(3)
    window.choose("File", "Reopen unsaved scene")
    assert window.click("Unsaved/Don't save")["scene"] == turned
    window.choose("File", "Reopen unsaved scene")
    assert window.click("Unsaved/Don't save")["scene"]["step"] == "3" and "ramp.nrrd" in window.title()


def test_a_scene_whose_data_has_changed_is_asked_about(start, ball, tmp_path):
    window = start(ball, *QUICK, "--probe", "8,8,8", "--save-scene", "scene.json", size="640x480")
    write_nrrd(ball, np.full((16, 16, 16), 5.5))
    assert open_file(window, "scene.json")["probe"]["value"] < 2
    assert window.click("Question/Use it")["probe"]["value"] == pytest.approx(5.5)


def test_no_save_replaces_a_file_that_was_read(start, ball, tmp_path):
    (tmp_path / "stack").mkdir()
    for k in range(3):
        Image.fromarray(np.full((8, 8), 50 * k, np.uint8)).save(tmp_path / f"stack/s_{k:04}.png")
    (tmp_path / "knots.csv").write_text("0,0,0,0,0\n99,1,1,1,1\n")
    window = start("stack", *QUICK, "--overlay", ball, "--transfer", "knots.csv", "--line", "0,0,0,5,5,1",
                   "--save-scene", "scene.json", size="960x720")
    files = {path: path.read_bytes() for path in tmp_path.rglob("*.*") if "state" not in path.parts}

    def refused(name):
        window.enter(str(tmp_path / name))
        notices = window.click("Files/Replace")["notices"]
        window.dismiss_notices()
        return "would replace the input" in notices[-1]

    for name in ("ball.nrrd", "knots.csv", "scene.json"):
        window.click("Line/Export…")
        assert refused(name)
    window.key("ctrl+e")
    window.click("Export/Save…")
    assert refused("stack/s_0001.png")
    window.key("ctrl+shift+e")
    window.click("Export/Format/PNGs")
    window.click("Export/Save…")
    assert refused("stack/s.png")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*") if "state" not in path.parts} == files


def test_an_array_in_a_scratch_folder_is_saved_beside_the_scene(start, tmp_path):
    (tmp_path / "scratch").mkdir()
    array = write_nrrd(tmp_path / "scratch/array-01.nrrd", np.ones((4, 4, 4)))
    window = start(array, *QUICK, size="480x320", env={"SPLINECAST_SCRATCH": str(array.parent)})
    window.key("ctrl+s", "Return")
    assert saved(tmp_path / "array-01.json")["layers"][0]["input"] == array.name
    assert (tmp_path / array.name).read_bytes() == array.read_bytes()
