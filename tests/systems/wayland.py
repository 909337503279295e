"""The window under Weston, which lies in an X display so that xdotool reaches it. scripts/check-roots runs this."""
import os
import subprocess
import time

from window_driver import Window
from window_fixtures import QUICK, largest_difference


def test_the_window_has_westons_scale_and_its_own_id(splinecast, display, ball, tmp_path):
    env = {"XDG_RUNTIME_DIR": str(tmp_path), "XDG_STATE_HOME": str(tmp_path / "state")}
    command = ["weston", "--backend=x11", "--shell=kiosk", "--width=800", "--height=500", "--scale=2", "--socket=trial"]
    with subprocess.Popen(command, env={**os.environ, **env, "DISPLAY": display.name}) as weston:
        try:
            while not (tmp_path / "trial").exists():
                assert weston.poll() is None
                time.sleep(0.1)
            env |= {"DISPLAY": "", "WAYLAND_DISPLAY": "trial", "WAYLAND_DEBUG": "client"}
            with Window(splinecast.path, display, ball, *QUICK, env=env) as window:
                window.wait(lambda state: state["at_rest"] and state["size"] == [1600, 1000])
                assert 'set_app_id("splinecast")' in window.stderr() and "set_buffer_scale(2)" in window.stderr()
                left, _, right, _ = window.sync()["controls"]["Side panel"]
                assert right == 1600 and right - left > 500

                before, eye = window.pixels("Viewport").copy(), window.state["scene"]["eye"]
                assert window.drag("Viewport", 150, 40)["scene"]["eye"] != eye
                assert window.click("Back end/OpenGL")["picture"]["backend"] == "gl"
                assert window.key("v")["scene"]["layout"] == "quad"
                assert largest_difference(before, window.pixels()[:before.shape[0], :before.shape[1]]) > 50
                assert window.quit() == 0
        finally:
            weston.terminate()
