"""What the tests of the window share. conftest.py offers the fixtures."""
import contextlib
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from grids import write_nrrd
from window_driver import Display, Window, virtual_display

QUICK = ["--fetch", "buffer", "--refine", 1, "--step", 1, "--backend", "cl"]
PLAIN = ["--orientation", "off", "--axes", "off", "--scale-bar", "off"]
SLAB = ["--transfer", "0:1,1,1,.1;1:1,1,1,.1", "--shading", "off"]


def ball_values():
    x, y, z = np.indices((16, 16, 16)) - 7.5
    return np.exp(-(x ** 2 + 2 * y ** 2 + 1.5 * z ** 2) / 30) * (1 + 0.3 * np.sin(x + z))


@pytest.fixture(scope="session")
def display():
    """To test on a GPU, start an Xvfb whose GLX is the GPU's, and name its -fbdir file in SPLINECAST_SCREEN."""
    if "SPLINECAST_SCREEN" in os.environ:
        yield Display(os.environ["DISPLAY"], Path(os.environ["SPLINECAST_SCREEN"]))
    else:
        with virtual_display() as started:
            yield started


@pytest.fixture
def ball(tmp_path):
    return write_nrrd(tmp_path / "ball.nrrd", ball_values())


@pytest.fixture
def ramp(tmp_path):
    x, y, z = np.indices((16, 16, 16))
    return write_nrrd(tmp_path / "ramp.nrrd", x + 2.0 * y + 3 * z)


@pytest.fixture
def start(splinecast, display, tmp_path):
    """Opens a window and waits until it is at rest. At half scale, software has a quarter of the pixels to draw."""
    with contextlib.ExitStack() as windows:
        def start_window(*arguments, size="720x720", scale=0.5, env=None):
            env = {"XDG_STATE_HOME": str(tmp_path / "state"), **(env or {})}
            window = windows.enter_context(Window(splinecast.path, display, *arguments, "--size", size,
                                                  "--ui-scale", scale, cwd=tmp_path, env=env))
            window.sync()
            return window
        yield start_window


def picture(path):
    return np.asarray(Image.open(path).convert("RGB"))


def largest_difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(int) - b).max()


def unit(vector):
    return vector / np.linalg.norm(vector)
