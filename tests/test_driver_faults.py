"""An OpenCL driver that runs out of memory, cannot build, or is lost, by tests/faults/failing_driver.cpp."""
import numpy as np
import pytest

from drawing import SLAB, along
from window_driver import Window, virtual_display

pytestmark = pytest.mark.plain_build


@pytest.fixture
def faulty(splinecast, tmp_path):
    """The environment in which a file named after a fault, in tmp_path, brings it on."""
    return {"LD_PRELOAD": str(splinecast.path.with_name("libfailing_driver.so")), "FAULT_FOLDER": str(tmp_path),
            "XDG_STATE_HOME": str(tmp_path / "state")}


def test_a_failed_allocation_falls_back_to_a_reduced_volume(studio, faulty, tmp_path):
    (tmp_path / "memory").touch()
    drawn = studio.draw(studio.save(np.ones((128, 128, 128))), (4, 4), env=faulty, backend="cl", sharing="copy",
                        opacity_length=12.8, **SLAB, **along(0, (64, 64, 64), 100))
    assert "reduced" in studio.stderr
    assert (drawn == 166).all()


@pytest.mark.parametrize("fault, cause", [("build", "cannot build"), ("lost", "reset or lost")])
def test_render_names_the_fault_and_keeps_the_old_picture(splinecast, studio, faulty, tmp_path, fault, cause):
    (tmp_path / fault).touch()
    old = tmp_path / "old.png"
    old.write_bytes(b"old")
    message = splinecast("render", studio.save(np.ones((4, 4, 4))), "--backend=cl", "--sharing=copy", "--fetch=buffer",
                         "--size=4x4", "-o", old, env=faulty, status=1).stderr
    assert cause in message and "--backend" in message
    assert old.read_bytes() == b"old"


@pytest.mark.parametrize("fault, keys, cause", [("lost", ["x"], "lost"), ("build", ["v"], "cannot build")])
def test_the_window_goes_on_with_the_scene(splinecast, studio, faulty, tmp_path, fault, keys, cause):
    arguments = [studio.save(np.ones((8, 8, 8))), "--backend=cl", "--sharing=copy", "--fetch=buffer", "--refine=1",
                 "--step=0.75", "--size=640x480", "--ui-scale=0.5"]
    with virtual_display() as display, Window(splinecast.path, display, *arguments, env=faulty) as window:
        window.sync()
        (tmp_path / fault).touch()
        window.xdotool("key", *keys)
        state = window.wait(lambda state: state["notices"] and state["at_rest"])
        assert cause in str(state["notices"])
        assert state["scene"]["step"] == "0.75" and state["picture"]["samples"] > 0
