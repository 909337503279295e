"""The unpacked Windows zip under Wine, beside the Linux build. scripts/check-windows runs this."""
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import test_formats
from conftest import ROOT, Program
from drawing import BACKENDS
from window_driver import Window
from window_fixtures import QUICK, picture

UNPACKED = Path(os.environ["SPLINECAST_UNPACKED"])
COMPILER = "x86_64-w64-mingw32-gcc-posix"


@pytest.fixture(scope="module")
def windows(tmp_path_factory, display):
    """Wine takes a Linux path for one on its drive Z."""
    program = Program()
    program.path = tmp_path_factory.mktemp("wine") / "splinecast"
    program.path.write_text(f'#!/bin/sh\nDISPLAY={display.name} exec wine "{UNPACKED}/splinecast.exe" "$@"\n')
    program.path.chmod(0o755)
    # Wine's own servers would otherwise hold the first command's pipes open.
    subprocess.run(["wineserver", "--kill"])
    subprocess.run(["wineserver", "--wait"])
    subprocess.run(["wineserver", "--persistent"], check=True)
    subprocess.run(["wineboot"], env={**os.environ, "DISPLAY": display.name}, check=True)
    yield program
    subprocess.run(["wineserver", "--kill"])


@pytest.fixture
def far_folder(tmp_path):
    """In three scripts, and longer than the 260 characters of Windows's old limit."""
    folder = tmp_path.joinpath("Снимки 体积 données", *["a folder with a long name" * 3] * 4)
    folder.mkdir(parents=True)
    return folder


def test_real_files_under_an_odd_path(windows, corpus, far_folder):
    test_formats.test_real_files_match_their_independent_answers(windows, shutil.copytree(corpus, far_folder / "all"))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("words", [
    ["example:phantom", "--shading=studio", "--layout=quad", "--colour-bar"], ["example:orbital", "--mode=iso"],
    ["example:cells", "--mode=mip"], ["example:phantom", "--max-memory=3M"],
    ["example:orbital", "--shading=path", "--refine=8"]], ids=" ".join)
def test_pictures_are_within_50_db_of_linux(windows, splinecast, far_folder, backend, words):
    for program, name in (windows, "окно.png"), (splinecast, "linux.png"):
        report = program.json("render", *words, "--size=200x160", "--fetch=buffer", "--backend", backend, "-o",
                              far_folder / name)
        assert report["backend"] == backend
    error = np.mean((picture(far_folder / "окно.png") - picture(far_folder / "linux.png").astype(float)) ** 2)
    print("PSNR", 10 * np.log10(255 ** 2 / max(error, 1e-10)))
    assert error <= 255 ** 2 / 1e5 and picture(far_folder / "linux.png").std() > 10


@pytest.mark.parametrize("name", ["v.nii.gz", "v.nrrd", "v.mrc", "v.npy", "v.cube", "v.ome.zarr"])
def test_what_it_writes_twice_opens_on_both_systems(windows, splinecast, ramp, far_folder, name):
    for _ in range(2):
        windows("convert", ramp, "-o", far_folder / name)
    for program in windows, splinecast:
        assert program.json("info", far_folder / name)["mean"] == pytest.approx(45)
    assert [path.name for path in far_folder.iterdir()] == [name]


def test_hdf5_and_compressed_files(windows, far_folder, ramp):
    import bz2
    import h5py
    import tifffile
    import zarr
    samples = np.arange(960, dtype="u2").reshape(8, 10, 12)
    for compression in "gzip", "szip":
        with h5py.File(far_folder / f"{compression}.h5", "w") as file:
            file.create_dataset("v", data=samples, compression=compression)
    zarr.save_array(str(far_folder / "v.zarr"), samples, compressor=zarr.Blosc("snappy"))
    tifffile.imwrite(far_folder / "v.tif", samples, compression="zlib", photometric="minisblack")
    np.save(far_folder / "v.npy", samples)
    (far_folder / "v.npy.bz2").write_bytes(bz2.compress((far_folder / "v.npy").read_bytes()))
    for name in "gzip.h5", "v.zarr", "v.tif", "v.npy.bz2":
        assert windows.json("info", far_folder / name)["mean"] == pytest.approx(479.5)
    assert "szip" in windows("info", far_folder / "szip.h5", status=1).stderr.split("szip.h5")[-1]


def test_a_scene_goes_from_one_system_to_the_other(windows, splinecast, ramp, tmp_path):
    (tmp_path / "scenes").mkdir()
    words = ["--size=32x32", "--backend=cl", "--fetch=buffer"]
    windows("render", "ramp.nrrd", *words, "--save-scene", "scenes\\ramp.json", "-o", "a.png", cwd=tmp_path)
    assert json.loads((tmp_path / "scenes/ramp.json").read_text())["layers"][0]["input"] == "../ramp.nrrd"
    splinecast("render", "scenes/ramp.json", *words, "-o", "b.png", cwd=tmp_path)
    assert (picture(tmp_path / "a.png") == picture(tmp_path / "b.png")).all()


def test_it_needs_no_opencl(windows, ramp):
    without = {"WINEDLLOVERRIDES": "opencl=d"}
    assert windows.json("render", ramp, "--size=16x16", env=without)["backend"] == "gl"
    assert "OpenCL" in windows("render", ramp, "--backend=cl", env=without, status=1).stderr


def test_a_video_without_ffmpeg_becomes_pictures(windows, ramp, tmp_path):
    assert "ffmpeg" in windows("render", ramp, *QUICK, "--size=16x16", "--orbit=2", "-o", tmp_path / "turn.mp4").stderr
    assert len(list(tmp_path.glob("turn_*.png"))) == 2


# It writes to the last file that it is given how many frames of 16 x 16 it was fed, and plays that text back.
FFMPEG = r"""
#include <fcntl.h>
#include <stdio.h>
int wmain(int count, wchar_t** words) {
  int bytes = 0;
  _setmode(0, _O_BINARY);
  _setmode(1, _O_BINARY);
  while (getchar() != EOF) ++bytes;
  while (wcsncmp(words[--count], L"file:", 5) != 0) continue;
  FILE* file = _wfopen(words[count] + 5, bytes > 0 ? L"wb" : L"rb");
  if (bytes > 0) return fprintf(file, "frame=%g\n", bytes / 1024.0) < 0;
  for (int byte; (byte = getc(file)) != EOF;) putchar(byte);
  return 0;
}
"""


def test_ffmpeg_on_the_path_gets_every_frame(windows, ramp, tmp_path):
    subprocess.run([COMPILER, "-municode", "-xc", "-", "-o", tmp_path / "ffmpeg.exe"], input=FFMPEG.encode(),
                   check=True)
    video = tmp_path / "один & 'two'.mp4"
    windows("render", ramp, *QUICK, "--size=16x16", "--orbit=3", "-o", video, env={"WINEPATH": str(tmp_path)})
    assert video.read_text() == "frame=3\n"


def test_ctrl_c_stops_it_and_leaves_no_draft(windows, ramp, tmp_path):
    folder = tmp_path / "turn"
    folder.mkdir()
    words = ["render", ramp, *QUICK, "--size=64x64", "--orbit=3000", "-o", folder / "a.png"]
    with open(tmp_path / "errors", "w") as errors:
        process = subprocess.Popen([windows.path, *map(str, words)], stderr=errors)
    while process.poll() is None and not list(folder.glob("*/2")):
        time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130 and "interrupted" in (tmp_path / "errors").read_text()
    assert not list(folder.iterdir())


def test_it_joins_the_desktop_and_takes_no_type_from_another_program(windows):
    def value(key):
        return subprocess.run(["wine", "reg", "query", rf"HKCU\Software\Classes\{key}", "/ve"], capture_output=True,
                              text=True, errors="replace").stdout

    subprocess.run(["wine", "reg", "add", r"HKCR\.dcm", "/f", "/ve", "/d", "Another"], check=True)
    for extension in ".nii", ".dcm":
        subprocess.run(["wine", "reg", "delete", rf"HKCU\Software\Classes\{extension}", "/f"])
    subprocess.run(["wine", "cmd", "/c", "add-to-desktop.cmd"], cwd=UNPACKED, check=True)
    assert rf'{UNPACKED.name}\splinecast.exe" "%1"' in value(r"Splinecast.Volume\shell\open\command")
    assert "Splinecast.Volume" in value(".nii") and "Splinecast.Volume" not in value(".dcm")


def test_the_c_library(windows, ramp, far_folder, tmp_path):
    shutil.copy(UNPACKED / "libsplinecast.dll", tmp_path)
    subprocess.run([COMPILER, ROOT / "examples/c/sample.c", f"-I{UNPACKED}/include",
                    f"-L{UNPACKED}/lib", "-lsplinecast", "-o", tmp_path / "sample.exe"], check=True)
    printed = subprocess.run(["wine", tmp_path / "sample.exe", ramp, "7", "8", "7.5"], check=True,
                             capture_output=True).stdout
    assert list(map(float, printed.split())) == pytest.approx([45.5, 1, 2, 3], abs=1e-3)


def test_the_window_by_mouse_and_keys(windows, display, ball, ramp, tmp_path):
    odd = ramp.rename(tmp_path / "Срез 1.nrrd")
    with Window(windows.path, display, ball, *QUICK, "--size=1280x720", "--ui-scale=0.5", cwd=tmp_path,
                env={"XDG_STATE_HOME": str(tmp_path / "state")}) as window:
        window.wait(lambda state: state["at_rest"])
        window.settle_in("Splinecast")
        eye = window.state["scene"]["eye"]
        assert window.drag("Viewport", 60, 20)["scene"]["eye"] != eye
        assert window.pixels("Viewport").max() > 100
        assert window.key("b")["picture"]["backend"] == "gl"
        assert window.click("Layout/Slices")["scene"]["layout"] == "quad"
        window.key("ctrl+s")
        window.enter("saved.json")
        assert json.loads((tmp_path / "saved.json").read_text())["layout"] == "quad"
        window.key("ctrl+o")
        window.click(f"Files/entry {odd.name}")
        assert odd.name in window.click("Files/Open")["title"]
        assert window.quit() == 0


def test_the_systems_dialog_opens_and_saves(windows, display, ball, ramp, tmp_path):
    def answer(keys, title, name):
        window.xdotool("key", keys, "sleep", 2)  # a search fails if a window goes while it runs
        dialog = window.xdotool("search", "--sync", "--onlyvisible", "--name", f"^{title}")
        window.xdotool("windowfocus", "--sync", dialog, "key", "Home", "shift+End", "type", name)
        window.xdotool("key", "Return")
        window.wait(lambda state: name in state["title"] and state["at_rest"])
        window.settle_in("Splinecast")

    with Window(windows.path, display, ball, *QUICK, "--size=640x480", "--ui-scale=0.5", cwd=tmp_path,
                env={"XDG_STATE_HOME": str(tmp_path / "state"), "SPLINECAST_FILE_DIALOG": ""}) as window:
        window.wait(lambda state: state["at_rest"])
        window.settle_in("Splinecast")
        answer("ctrl+o", "Open", ramp.name)
        answer("ctrl+s", "Save", "saved.json")
        assert json.loads((tmp_path / "saved.json").read_text())["layers"][0]["input"] == ramp.name


def test_an_old_opengl_gets_a_message_box(windows, display):
    with Window(windows.path, display, env={"MESA_GL_VERSION_OVERRIDE": "3.3"}) as window:
        box = window.xdotool("search", "--sync", "--onlyvisible", "--name", "^Splinecast$")
        assert window.process.poll() is None
        window.xdotool("windowfocus", "--sync", box, "key", "Return")
        assert window.process.wait(60) == 1 and "OpenGL 4.3" in window.stderr()
