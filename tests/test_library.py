"""The C API, through its examples in C, C++ and Fortran, and through wrong calls."""
import os
import re
import shutil
import subprocess

import grids
import numpy as np
import pytest
from reference.field import sampled
from conftest import PROGRAM, ROOT

pytestmark = pytest.mark.plain_build
HEADERS = ROOT / "src/api/include"
NO_DRIVERS = {"OCL_ICD_VENDORS": "/nonexistent", "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent", "DISPLAY": ""}


@pytest.fixture
def build(tmp_path):
    def compile_and_link(compiler, standard, *sources):
        if not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        subprocess.run([compiler, f"-std={standard}", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{HEADERS}",
                        *sources, f"-L{PROGRAM.parent}", f"-Wl,-rpath,{PROGRAM.parent}", "-lsplinecast", "-o", "user"],
                       cwd=tmp_path, check=True)

        def run(*arguments, status=0, env={}):
            done = subprocess.run([tmp_path / "user", *map(str, arguments)], capture_output=True, text=True,
                                  env={**os.environ, **env})
            assert done.returncode == status, done.stderr
            return done
        return run
    return compile_and_link


def numbers_in(done):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", done.stdout)]


def test_c_example_with_no_driver(build, tmp_path):
    run = build("cc", "c99", ROOT / "examples/c/sample.c")
    samples = np.random.default_rng(1).random((5, 6, 7), np.float32)
    volume = grids.write_nrrd(tmp_path / "a.nrrd", samples)
    expected = sampled(samples, np.array([[1.5, 2.25, 3]]))[0]
    np.testing.assert_allclose(numbers_in(run(volume, 1.5, 2.25, 3, env=NO_DRIVERS)), expected, atol=1e-5)
    missing = run(tmp_path / "b.nrrd", 0, 0, 0, status=1)
    assert "b.nrrd" in missing.stderr and missing.stderr.count("\n") == 1 and not missing.stdout


def test_cpp_example(build):
    done = build("c++", "c++17", ROOT / "examples/cpp/orbit.cpp")()
    np.testing.assert_allclose(numbers_in(done), [0.67, 1, 0.5, -0.3, -1, -2, 3, 2], atol=2e-4)


def test_fortran_example(build):
    done = build("gfortran", "f2008", HEADERS / "splinecast.f90", ROOT / "examples/fortran/relax.f90")(env=NO_DRIVERS)
    np.testing.assert_allclose(numbers_in(done), [np.pi / 16] * 3 + [16, 24, 8], atol=1e-3)


def test_opencl_example_with_its_own_buffers(build):
    done = build("cc", "c11", ROOT / "examples/opencl/own_buffers.c", "-lOpenCL")()
    np.testing.assert_allclose(numbers_in(done), [1, 2, 3, 6 * 4.995], atol=1e-3)


def test_wrong_calls_get_a_code_and_a_message(build):
    done = build("cc", "c11", ROOT / "tests/library/wrong_calls.c")(env=NO_DRIVERS)
    assert not done.stdout and not done.stderr


def test_only_the_api_is_exported():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", PROGRAM.parent / "libsplinecast.so"], text=True)
    declared = set(re.findall(r"^\w.* (splinecast_\w+)\(", (HEADERS / "splinecast.h").read_text(), re.M))
    assert {line.split()[-1] for line in listing.splitlines()} == declared
