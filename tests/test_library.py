"""The C API, through its examples in C, C++ and Fortran, and through wrong calls."""
import ctypes
import json
import os
import re
import shutil
import subprocess

import grids
import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from reference.field import sampled

pytestmark = pytest.mark.plain_build
HEADERS = ROOT / "src/api/include"
NO_DRIVERS = {"OCL_ICD_VENDORS": "/nonexistent", "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent", "DISPLAY": ""}

# The first release's ABI, with 64-bit pointers. These only ever gain entries.
FIRST_OFFSETS = {
    "source": dict(struct_size=0, options=8, path=16, data=24, type=32, dims=40, strides=64, voxel_to_world=72),
    "run": dict(struct_size=0, dt=8, steps=16, damping=24, count=32, positions=40, velocities=48, charges=56, masses=64,
                energies=72, fates=80, progress=88, context=96, energy_drift=104, longest_step_voxels=112),
}
FIRST_CONSTANTS = dict(ok=0, failed=1, bad_argument=2, cancelled=3, out_of_memory=4, device_lost=5, index=1,
                       float32=1, float64=2, float16=3, int8=4, uint8=5, int16=6, uint16=7, int32=8, uint32=9, int64=10,
                       uint64=11, moving=0, left=1, lost=2, outside=3)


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
                                  cwd=tmp_path, env={**os.environ, **env})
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


def test_cpp_takes_an_array_as_an_overlay(build, tmp_path):
    (tmp_path / "layers.cpp").write_text("""#include <splinecast.hpp>
        int main() {
          const float ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
          const splinecast::Source block(ones, {2, 2, 2});
          const splinecast::Renderer renderer(block, "transfer=0:0,0,0,0 shading=off", {{block, "transfer=0:0,1,0,1"}});
          return renderer.render(1, 1)[1];
        }""")
    build("c++", "c++17", "layers.cpp")(status=255)


def test_cpp_has_components_and_relaxation(build, tmp_path):
    (tmp_path / "parts.cpp").write_text("""#include <splinecast.hpp>
        #include <cstdio>
        int main() {
          std::vector<double> parts(2 * 64);
          for (int i = 0; i < 64; ++i) parts[i] = i % 4, parts[64 + i] = i / 4 % 4 * (i / 16);
          const splinecast::Field field(splinecast::Source(parts.data(), {4, 4, 4}).components(2));
          const auto sum = field.evaluate({{1, 2, 1.5}}, {2, 3}, true);
          splinecast::Relaxation how;
          how.weights = {1, 0};
          how.stiffness = {2, 2, 2};
          how.anchors = {{2, 1, 1}, {3, 1, 1}};
          const auto end = field.relax({{2, 1, 1}}, how);
          printf("%f %f %f %f %d", field.sample({{1, 2, 1.5}}).values[1], sum.values[0], sum.hessians[0][5],
                 end.positions[1][0], end.converged[1]);
        }""")
    np.testing.assert_allclose(numbers_in(build("c++", "c++17", "parts.cpp")()), [3, 11, 3, 2.5, 1], atol=1e-4)


def test_fortran_has_components(build):
    done = build("gfortran", "f2008", HEADERS / "splinecast.f90", ROOT / "tests/library/components.f90")()
    np.testing.assert_allclose(numbers_in(done), [2, 8, 6, 28 + 2 * np.cos(6 ** 0.5 / 2), 2.25], atol=1e-4)


def test_fortran_example(build):
    done = build("gfortran", "f2008", HEADERS / "splinecast.f90", ROOT / "examples/fortran/relax.f90")(env=NO_DRIVERS)
    np.testing.assert_allclose(numbers_in(done), [np.pi / 16] * 3 + [16, 24, 8], atol=1e-3)


def test_opencl_example_with_its_own_buffers(build):
    done = build("cc", "c11", ROOT / "examples/opencl/own_buffers.c", "-lOpenCL")()
    np.testing.assert_allclose(numbers_in(done), [1, 2, 3, 6 * 4.995], atol=1e-3)


def test_doubles_and_indices_on_a_callers_out_of_order_queue(tmp_path):
    cl = pytest.importorskip("pyopencl")
    context = cl.create_some_context(interactive=False)
    if not context.devices[0].double_fp_config:
        pytest.skip("the device has no doubles")
    queue = cl.CommandQueue(context, properties=context.devices[0].queue_properties)
    library, field = ctypes.CDLL(PROGRAM.parent / "libsplinecast.so"), ctypes.c_void_p()
    library.splinecast_last_error.restype = ctypes.c_char_p
    samples = np.random.default_rng(1).random((5, 6, 7), np.float32)
    path = bytes(grids.write_nrrd(tmp_path / "a.nrrd", samples, grids.SKEWED))

    def create(options):
        source = (ctypes.c_char_p * 10)(80, options, path)
        return library.splinecast_field_create_cl(source, ctypes.c_void_p(queue.int_ptr), ctypes.byref(field))

    assert create(b"backend=cpu") == 2 and b"the queue chooses" in library.splinecast_last_error()
    assert create(b"edge=periodic") == 0
    index = grids.points_to_the_walls(samples.shape, 50) + 1e6
    results = np.empty((50, 4), np.float32)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (index, results)]
    points_in, results_out = (ctypes.c_void_p(buffer.int_ptr) for buffer in buffers)
    assert library.splinecast_sample_cl(field, ctypes.c_size_t(51), points_in, 3, results_out) == 2
    assert library.splinecast_sample_cl(field, ctypes.c_size_t(50), points_in, 3, results_out) == 0
    cl.enqueue_copy(queue, results, buffers[1])
    library.splinecast_field_destroy(field)
    expected = sampled(samples, index, edge="periodic", affine=grids.SKEWED)
    np.testing.assert_allclose(np.roll(results, 1, 1), expected, atol=3e-5)


def test_wrong_calls_get_a_code_and_a_message(build):
    done = build("cc", "c11", ROOT / "tests/library/wrong_calls.c")(env=NO_DRIVERS)
    assert not done.stdout and not done.stderr


def test_the_header_keeps_the_first_releases_abi(build, tmp_path):
    facts = [f"offsetof(splinecast_{struct}, {member}) == {offset}"
             for struct, offsets in FIRST_OFFSETS.items() for member, offset in offsets.items()]
    facts += [f"SPLINECAST_{name.upper()} == {value}" for name, value in FIRST_CONSTANTS.items()]
    (tmp_path / "abi.c").write_text("#include <splinecast.h>\nint main(void) { return !splinecast_version(); }\n"
                                    + "".join(f'_Static_assert({fact}, "changed");\n' for fact in facts))
    build("cc", "c11", "abi.c")()
    assert "[libsplinecast.so.0]" in subprocess.check_output(["readelf", "-d", tmp_path / "user"], text=True)


def test_the_fortran_module_keeps_it_too(build, tmp_path):
    def address(of):
        return f"transfer(c_loc({of}), 0_c_intptr_t)"

    lines = [f"print *, {address(f'{struct}%{member}')} - {address(struct)}"
             for struct, offsets in FIRST_OFFSETS.items() for member in offsets]
    lines += [f"print *, splinecast_{name}" for name in FIRST_CONSTANTS]
    (tmp_path / "abi.f90").write_text("\n".join([
        "use splinecast", "type(splinecast_source), target :: source", "type(splinecast_run), target :: run", *lines,
        "end"]))
    done = build("gfortran", "f2008", HEADERS / "splinecast.f90", "abi.f90")()
    offsets = [offset for offsets in FIRST_OFFSETS.values() for offset in offsets.values()]
    assert numbers_in(done) == offsets + list(FIRST_CONSTANTS.values())


def test_fortran_opens_describes_and_draws(build):
    lines = build("gfortran", "f2008", HEADERS / "splinecast.f90", ROOT / "tests/library/other_calls.f90")().stdout
    about, error, numbers, layered = lines.splitlines()
    assert json.loads(about)["filter"] == "linear" and "missing.nrrd" in error
    assert list(map(int, numbers.split())) == json.loads(about)["dims"] + [0, 255, 0, 255]
    assert list(map(int, layered.split())) == [0, 0, 255, 255]


def test_the_manuals_c_example(build, tmp_path):
    shown = (ROOT / "docs/library.md").read_text().split("```c\n")[1].split("```")[0]
    includes, calls = shown.replace('"LOCPOT"', '"a.nrrd"').split("\n\n")
    grids.write_nrrd(tmp_path / "a.nrrd", np.indices((4, 4, 4))[1])
    (tmp_path / "shown.c").write_text(f"""{includes}
        int main(void) {{
          const size_t count = 1;
          const double points[] = {{1, 2.5, 1}};
          float values[1], gradients[3];
          {calls}
          printf("%.3f %.3f", values[0], gradients[1]);
        }}""")
    assert build("cc", "c99", "shown.c")().stdout == "2.500 1.000"


def test_only_the_api_is_exported():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", PROGRAM.parent / "libsplinecast.so"], text=True)
    declared = set(re.findall(r"^\w.* (splinecast_\w+)\(", (HEADERS / "splinecast.h").read_text(), re.M))
    assert {line.split()[-1] for line in listing.splitlines()} == declared
