import json
import shutil
import subprocess

import pytest


@pytest.fixture
def no_cl(tmp_path):
    (tmp_path / "vendors").mkdir()
    return {"OCL_ICD_VENDORS": str(tmp_path / "vendors")}


NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json", "DISPLAY": ""}


def advice(report):
    return " ".join(report["advice"])


def test_lists_devices_and_proves_routes(splinecast):
    report = splinecast.json("doctor")
    assert report["gl"]["max_texture_3d"] >= 2048
    assert report["cl"][0]["max_buffer"] > 0
    assert report["routes"][report["sharing"]]["works"]
    assert report["routes"]["copy"]["works"]
    for route in report["routes"].values():
        assert route["works"] != bool(route["reason"])
    if report["cl"][0]["software"]:
        assert report["sharing"] == "copy"
        assert "cl_khr_gl_sharing" in report["sharing_reason"]
    assert ("software renderer" in advice(report)) == ("llvmpipe" in report["gl"]["name"])


def test_without_opencl(splinecast, no_cl):
    report = splinecast.json("doctor", env=no_cl)
    assert (report["cl"], report["sharing"]) == ([], "none")
    assert report["gl"]
    assert "pocl-opencl-icd" in advice(report)
    assert "ICD" in splinecast("bench", "--backend", "cl", env=no_cl, status=1).stderr


def test_with_neither(splinecast, no_cl):
    report = splinecast.json("doctor", env=no_cl | NO_GL)
    assert (report["gl"], report["cl"], report["sharing"]) == (None, [], "none")
    assert "--backend cpu" in splinecast("doctor", env=no_cl | NO_GL).stdout


def test_software_drivers_that_fall_short(splinecast, has_gpu):
    if has_gpu:
        pytest.skip("these settings are Mesa's and PoCL's")
    report = splinecast.json("doctor", env={"MESA_GL_VERSION_OVERRIDE": "3.3", "POCL_DEVICES": "none",
                                            "OCL_ICD_VENDORS": "pocl.icd", "WAYLAND_DISPLAY": "wayland-0"})
    assert (report["gl"], report["cl"]) == (None, [])
    for words in ("older than 4.3", "has no device", "Wayland"):
        assert words in advice(report)


def test_devices_are_named_by_index_or_in_any_case(splinecast):
    name = splinecast.json("doctor")["cl"][0]["name"]
    for wanted in ("0", name[:6].swapcase()):
        assert splinecast.json("doctor", "--device", wanted)["cl_in_use"] == name
    assert "--device abacus" in splinecast("doctor", "--device", "abacus", status=1).stderr


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="xvfb is not installed")
def test_tries_the_windows_context(splinecast):
    output = subprocess.run(["xvfb-run", "-a", splinecast.path, "doctor", "--json"], capture_output=True, check=True)
    assert json.loads(output.stdout)["window"]["routes"]["copy"]["works"]


@pytest.mark.gpu
def test_nvidia_shares(splinecast):
    report = splinecast.json("doctor")
    if "NVIDIA" not in report["gl"]["vendor"]:
        pytest.skip("needs NVIDIA's driver")
    assert report["sharing"] == "external"
    if report["window"]:
        assert report["window"]["routes"]["gl"]["works"]
