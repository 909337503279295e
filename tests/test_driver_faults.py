"""Drivers that run out of memory, cannot build, take long to, or are lost, by tests/faults/failing_driver.cpp."""
import subprocess

import numpy as np
import pytest

from drawing import SLAB, along, smooth_noise
from window_driver import PATIENCE

pytestmark = pytest.mark.plain_build


@pytest.fixture
def faulty(splinecast, tmp_path):
    """The environment in which a file named after a fault, in tmp_path, brings it on."""
    return {"LD_PRELOAD": str(splinecast.path.with_name("libfailing_driver.so")), "FAULT_FOLDER": str(tmp_path)}


def test_a_failed_allocation_falls_back_to_pages(studio, faulty, tmp_path):
    (tmp_path / "memory").touch()
    drawn = studio.draw(studio.save(np.ones((128, 128, 128))), (4, 4), env=faulty, backend="cl", sharing="copy",
                        opacity_length=12.8, **SLAB, **along(0, (64, 64, 64), 100))
    assert "pages" in studio.report["fetch_reason"]
    assert (drawn == 166).all()


def test_a_picture_that_finds_no_room_is_tiled_and_the_volume_kept(studio, faulty, tmp_path):
    volume = studio.save(smooth_noise((110, 70, 70)))  # 2.5 MB on the device, where 3 MiB can be had at once
    options = {"size": (640, 400), "backend": "cl", "sharing": "copy", "mode": "slice"}
    whole = studio.draw(volume, **options)
    (tmp_path / "memory").touch()
    assert np.array_equal(studio.draw(volume, env=faulty, **options), whole) and whole.std() > 10
    assert "pages" not in studio.report["fetch_reason"]


@pytest.mark.parametrize("backend, fault, cause", [
    ("cl", "build", "cannot build"), ("cl", "lost", "reset or lost"), ("gl", "reset-in-kernel", "reset or lost")])
def test_render_names_the_fault_and_keeps_the_old_picture(splinecast, studio, faulty, tmp_path, backend, fault, cause):
    (tmp_path / fault).touch()
    old = tmp_path / "old.png"
    old.write_bytes(b"old")
    message = splinecast("render", studio.save(np.ones((4, 4, 4))), "--backend", backend, "--sharing=copy",
                         "--fetch=buffer", "--size=4x4", "-o", old, env=faulty, status=1).stderr
    assert cause in message and "--backend" in message
    assert old.read_bytes() == b"old"


@pytest.fixture
def open_window(start, studio, faulty):
    return lambda backend: start(studio.save(np.ones((8, 8, 8))), "--backend", backend, "--sharing=copy",
                                 "--fetch=buffer", "--refine=1", "--step=0.75", "--transfer=0:1,0,0,1", env=faulty)


@pytest.mark.parametrize("backend, fault, key, cause", [
    ("cl", "lost", "x", "lost"), ("cl", "build", "v", "cannot build"), ("gl", "reset", "Pause", "lost"),
    ("gl", "reset-in-kernel", "x", "lost")])
def test_the_window_goes_on_with_the_scene(open_window, tmp_path, backend, fault, key, cause):
    window = open_window(backend)
    (tmp_path / fault).touch()
    window.xdotool("key", key)
    state = window.wait(lambda state: cause in str(state["notices"]) and state["at_rest"])
    assert state["scene"]["step"] == "0.75"
    window.dismiss_notices()
    view = window.pixels("pane 0")
    red, green, blue = view[len(view) // 2, view.shape[1] // 2]
    assert red > 40 and green == blue == 0
    assert window.quit() == 0


def test_the_window_answers_while_a_kernel_compiles(open_window, tmp_path):
    window = open_window("cl")
    eye = window.state["scene"]["eye"]
    (tmp_path / "slow").touch()
    window.xdotool("key", "v")
    window.wait(lambda state: "Compiling" in str(state["notices"]))
    window.drag("Viewport", 40, 5, rest=False)
    assert "Compiling" in str(window.wait(lambda state: state["scene"]["eye"] != eye)["notices"])
    (tmp_path / "slow").unlink()
    assert not window.sync()["notices"]


def test_quitting_while_a_kernel_compiles(open_window, tmp_path):
    window = open_window("cl")
    (tmp_path / "slow").touch()
    window.xdotool("key", "v")
    window.wait(lambda state: "Compiling" in str(state["notices"]))
    window.xdotool("key", "ctrl+q")
    subprocess.run(["sh", "-c", "while xdotool search --onlyvisible --class splinecast; do :; done"], env=window.env,
                   capture_output=True, timeout=PATIENCE)
    (tmp_path / "slow").unlink()
    assert window.process.wait(PATIENCE) == 0 and "error" not in window.stderr()
