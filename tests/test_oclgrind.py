"""The OpenCL kernels in Oclgrind's simulator, which reports every access out of bounds."""
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

pytestmark = [pytest.mark.plain_build,
              pytest.mark.skipif(not shutil.which("oclgrind"), reason="oclgrind is not installed")]


@pytest.fixture
def simulate(tmp_path):
    """Runs a command in the simulator, and returns its output and the simulator's complaints."""
    def run(*command):
        log = tmp_path / "oclgrind.log"
        # Oclgrind 21.10 does not know the intrinsic that `restrict` leaves in an inlined function.
        simulator = ["oclgrind", "--check-api", "--build-options", "-Drestrict=", "--log", log]
        done = subprocess.run([*simulator, *map(str, command)], capture_output=True, text=True, timeout=600,
                              cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout, log.read_text()
    return run


@pytest.fixture
def noise(tmp_path):
    """No side is a multiple of a block or a work-group."""
    np.save(tmp_path / "noise.npy", np.random.default_rng(1).random((9, 5, 3), np.float32))
    return tmp_path / "noise.npy"


def test_the_simulator_sees_a_stray_write(simulate):
    pytest.importorskip("pyopencl")
    _, complaints = simulate(sys.executable, "-c", """if True:
        import pyopencl as cl
        context = cl.Context(cl.get_platforms()[0].get_devices())
        queue = cl.CommandQueue(context)
        program = cl.Program(context, "kernel void stray(global int* words) { words[1] = 0; }").build()
        program.stray(queue, (1,), None, cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)).wait()""")
    assert "Invalid write" in complaints


@pytest.mark.parametrize("options", [
    "--fetch packed",
    "--fetch hardware --mode mip",
    "--fetch texture --filter linear",
    "--fetch buffer --mode iso --iso 0.5 --edge periodic",
    "--fetch packed --overlay noise.npy --overlay-transfer 0.5:1,0,0,0;1:1,0,0,.5",
    "--fetch buffer --particle-count 20 --particle-steps 3 --edge periodic --repeat 2x1x1",
    "--fetch buffer --shading studio --crop 0,1,0.45,0.55,0.45,0.55 --ortho 2",
])
def test_render(splinecast, simulate, noise, tmp_path, options):
    picture = tmp_path / "picture.png"
    output, complaints = simulate(splinecast.path, "render", noise, "--backend", "cl", "--size", "11x7", "--json",
                                  "--transfer", "0.3:1,1,1,0;1:1,1,1,.5", "--background", "0,0,0", "--refine", "1",
                                  "-o", picture, *options.split())
    assert "Oclgrind" in json.loads(output)["device"]
    assert complaints == ""
    assert np.asarray(Image.open(picture).convert("RGB")).max() > 20


@pytest.mark.parametrize("options", ["--fetch buffer", "--fetch texture --mode mip"])
def test_pages(splinecast, simulate, noise, tmp_path, options):
    output, complaints = simulate(splinecast.path, "render", noise, "--backend", "cl", "--size", "11x7", "--json",
                                  "--transfer", "0.3:1,1,1,0;1:1,1,1,.5", "--refine", "1", "--host-memory", "1K",
                                  "-o", tmp_path / "picture.png", *options.split())
    assert "pages" in json.loads(output)["fetch_reason"] and json.loads(output)["samples"] > 0
    assert complaints == ""


@pytest.mark.parametrize("options", ["--fetch buffer --edge natural", "--fetch packed --edge periodic"])
def test_sample_and_trace_at_and_past_the_walls(splinecast, simulate, noise, tmp_path, options):
    places = [(-0.5, -0.5, -0.5), (8.5, 4.5, 2.5), (8, 4, 2), (4, 2, 1), (-1e-9, 5, 3), (1e6, -1e6, 0)]
    table = tmp_path / "points.csv"
    table.write_text("x,y,z,vx,vy,vz\n" + "".join(f"{x},{y},{z},9,-7,5\n" for x, y, z in places))
    for command in (["sample", "--points", table], ["trace", "--particles", table, "--dt", "0.1", "--steps", "20"]):
        output, complaints = simulate(splinecast.path, command[0], noise, *command[1:], "--backend", "cl",
                                      *options.split())
        assert complaints == ""
        assert len(output.splitlines()) == 1 + len(places)
