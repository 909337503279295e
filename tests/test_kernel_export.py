"""`kernel` and `coefficients`, in programs that know nothing else of Splinecast."""
import re

import grids
import numpy as np
import pytest
from reference.field import sampled
from reference.jets import jets
from scipy import ndimage

EDGES = "periodic,mirror,natural"
SAMPLES = np.random.default_rng(1).random((6, 7, 9), np.float32)
INDEX = grids.points_to_the_walls(SAMPLES.shape, 64).astype("f4") + np.float32([[-12, 0, 0], [6, 0, 0]] * 32)
INDEX[-1] = 1, 1, 8.6

# Names that the header's own source uses too.
USERS_MACROS = "#define FILTER 77\n#define PADDING ,\n#define FUNCTION ,\n"
USERS_NAMES = "struct Taps { int weights; };\nint interpolate(int grid) { return grid + FILTER; }\n"


@pytest.fixture
def exported(splinecast, tmp_path):
    def export(language, filter, fetch, *options):
        choices = "--filter", filter, "--fetch", fetch, "--edge", EDGES
        splinecast("coefficients", grids.write_nrrd(tmp_path / "a.nrrd", SAMPLES), "-o", tmp_path / "a.npy", *choices)
        header = splinecast("kernel", "--language", language, *choices, *options).stdout
        return USERS_MACROS + header + USERS_NAMES, np.load(tmp_path / "a.npy")
    return export


def built(cl, context, source):
    """As docs/forces.md asks of those who use rusticl."""
    optimised = context.devices[0].name.startswith("llvmpipe (LLVM 19")
    return cl.Program(context, source).build("-Werror -O2" if optimised else "-Werror")


def check(results, filter, fetch):
    expected = sampled(SAMPLES, INDEX[:-1].astype(float), filter, EDGES.split(","))
    np.testing.assert_allclose(np.roll(results[:-1], 1, 1), expected, atol=0.1 if fetch == "hardware" else 3e-5)
    assert np.isnan(results[-1]).all()


@pytest.mark.parametrize("filter, fetch", [("cubic", "buffer"), ("catmull-rom", "packed"), ("bspline", "texture")])
def test_opencl(exported, filter, fetch):
    cl = pytest.importorskip("pyopencl")
    header, grid = exported("opencl", filter, fetch)
    argument = {"buffer": "global const float*", "packed": "global const float4*", "texture": "read_only image3d_t"}
    source = header + f"""typedef float2 vec4;
        kernel void use({argument[fetch]} grid, global const float* index, global float4* results) {{
          results[get_global_id(0)] = splinecast_sample(grid, (int3)(6, 7, 9), vload3(get_global_id(0), index));
        }}"""
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    results = np.zeros((len(INDEX), 4), "f4")
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (grid, INDEX, results)]
    if fetch == "texture":
        buffers[0] = cl.image_from_array(context, grid, 1)
    built(cl, context, source).use(queue, (len(INDEX),), None, *buffers)
    cl.enqueue_copy(queue, results, buffers[2])
    check(results, filter, fetch)


@pytest.mark.parametrize("filter, fetch", [("cubic", "buffer"), ("cubic", "packed"), ("catmull-rom", "texture"),
                                           ("cubic", "hardware"), ("linear", "buffer")])
def test_glsl(exported, filter, fetch):
    moderngl = pytest.importorskip("moderngl")
    header, grid = exported("glsl", filter, fetch, "--binding", 3)
    context = moderngl.create_context(require=430, standalone=True, backend="egl")
    shader = context.compute_shader("#version 430\n" + header + """
        layout(local_size_x = 64) in;
        layout(std430, binding = 0) buffer Points { vec4 points[]; };
        void main() {
          uint i = gl_GlobalInvocationID.x;
          points[i] = splinecast_sample_cell(ivec3(6, 7, 9), ivec3(60000, 1, 0), points[i].xyz - vec3(0, 1, 0));
        }""")
    points = context.buffer(np.pad(INDEX, [(0, 0), (0, 1)]))
    points.bind_to_storage_buffer(0)
    if fetch in ("texture", "hardware"):
        context.texture3d(grid.shape[::-1], 1, grid, dtype="f4").use(3)
    else:
        context.buffer(grid).bind_to_storage_buffer(3)
    shader.run()
    context.finish()
    results = np.frombuffer(points.read(), "f4").reshape(-1, 4)
    context.release()
    check(results, filter, fetch)


def test_two_opencl_headers_share_a_kernel_without_a_warning(exported):
    cl = pytest.importorskip("pyopencl")
    first, cubic = exported("opencl", "cubic", "packed", "--prefix", "as")
    second, linear = exported("opencl", "linear", "buffer", "--prefix", "Second_")
    source = first.replace(USERS_NAMES, "") + second + """
        kernel void use(global const float4* a, global const float* b, global const float* index, global float4* out) {
          int i = get_global_id(0);
          out[2 * i] = as_sample(a, (int3)(6, 7, 9), vload3(i, index));
          out[2 * i + 1] = Second_sample(b, (int3)(6, 7, 9), vload3(i, index));
        }"""
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    results = np.zeros((len(INDEX), 2, 4), "f4")
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=it) for it in (cubic, linear, INDEX, results)]
    built(cl, context, source).use(queue, (len(INDEX),), None, *buffers)
    cl.enqueue_copy(queue, results, buffers[-1])
    check(results[:, 0], "cubic", "packed")
    check(results[:, 1], "linear", "buffer")


def test_two_glsl_headers_share_a_shader(exported):
    moderngl = pytest.importorskip("moderngl")
    first, cubic = exported("glsl", "cubic", "buffer", "--binding", 1)
    second, linear = exported("glsl", "linear", "buffer", "--binding", 2, "--prefix", "second")
    context = moderngl.create_context(require=430, standalone=True, backend="egl")
    shader = context.compute_shader("#version 430\n" + first.replace(USERS_NAMES, "") + second + """
        layout(local_size_x = 64) in;
        layout(std430, binding = 0) buffer Points { vec4 points[]; };
        void main() {
          uint i = 2 * gl_GlobalInvocationID.x;
          points[i] = splinecast_sample(ivec3(6, 7, 9), points[i].xyz);
          points[i + 1] = second_sample(ivec3(6, 7, 9), points[i + 1].xyz);
        }""")
    buffers = [context.buffer(it) for it in (np.pad(INDEX, [(0, 0), (0, 1)]).repeat(2, 0), cubic, linear)]
    for binding, buffer in enumerate(buffers):
        buffer.bind_to_storage_buffer(binding)
    shader.run()
    context.finish()
    results = np.frombuffer(buffers[0].read(), "f4").reshape(-1, 2, 4)
    context.release()
    check(results[:, 0], "cubic", "buffer")
    check(results[:, 1], "linear", "buffer")


@pytest.mark.parametrize("prefix", ["2d", "a-b", "a b", "a__b", "gl", "_", "\u00e9"])
def test_a_prefix_must_begin_a_name(splinecast, prefix):
    assert "--prefix" in splinecast("kernel", "--prefix", prefix, status=2).stderr


@pytest.mark.parametrize("language", ["opencl", "glsl"])
def test_the_header_leaves_no_macro_behind(splinecast, language):
    source = splinecast.json("kernel", "--language", language)["source"]
    assert splinecast("kernel", "--language", language, "-o", "-").stdout == source
    defined = set(re.findall(r"^#define (\w+)", source, re.M))
    assert defined == set(re.findall(r"^#undef (\w+)", source, re.M))
    assert all(name.lower().startswith("splinecast_") for name in defined) and "#include" not in source


def test_coefficients_are_scipys_with_two_more_on_each_side(splinecast, tmp_path):
    volume = grids.write_nrrd(tmp_path / "a.nrrd", SAMPLES, grids.SKEWED)
    report = splinecast.json("coefficients", volume, "--edge", "periodic", "-o", tmp_path / "a.npy")
    grid = np.load(tmp_path / "a.npy")
    np.testing.assert_allclose(grid, np.pad(ndimage.spline_filter(SAMPLES, 3, mode="grid-wrap"), 2, "wrap"), atol=1e-5)
    assert grid.flags.c_contiguous and grid.dtype == "f4" and report["dims"] == [6, 7, 9]
    assert report["edge"] == ["periodic"] * 3
    np.testing.assert_allclose(report["voxel_to_world"], grids.SKEWED)


@pytest.mark.parametrize("filter, order", [("cubic", 3), ("quintic", 5)])
def test_components_and_second_derivatives(splinecast, tmp_path, filter, order):
    cl = pytest.importorskip("pyopencl")
    parts = np.random.default_rng(2).random((6, 7, 9, 3), np.float32)
    np.save(tmp_path / "parts.npy", parts)
    choices = "--filter", filter, "--edge", EDGES
    splinecast("coefficients", tmp_path / "parts.npy", "--components", "-o", tmp_path / "a.npy", *choices)
    source = splinecast("kernel", *choices).stdout + """
        kernel void use(global const float* grid, global const float* index, global float4* results) {
          int i = get_global_id(0);
          splinecast_Point point = splinecast_locate((int3)(6, 7, 9), vload3(i, index));
          splinecast_Jet sum = splinecast_sample_weighted(grid, point, 0, 3, (float4)(2.0f, -1.0f, 0.5f, 9.0f));
          results[5 * i] = sum.field;
          results[5 * i + 1] = sum.hessian.by_x;
          results[5 * i + 2] = sum.hessian.by_y;
          results[5 * i + 3] = sum.hessian.by_z;
          results[5 * i + 4] = splinecast_sample_component(grid, point, 2).field;
        }"""
    context = cl.create_some_context(interactive=False)
    queue, results = cl.CommandQueue(context), np.zeros((len(INDEX), 5, 4), "f4")
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
               for array in (np.load(tmp_path / "a.npy"), INDEX, results)]
    built(cl, context, source).use(queue, (len(INDEX),), None, *buffers)
    cl.enqueue_copy(queue, results, buffers[2])
    expected = jets(parts @ [2, -1, 0.5], INDEX[:-1], order, EDGES.split(","))
    for got, wanted in zip([results[:-1, 0, 3], results[:-1, 0, :3], results[:-1, 1:4, :3]], expected):
        np.testing.assert_allclose(got, wanted, atol=1e-4)
    last = jets(parts[..., 2], INDEX[:-1], order, EDGES.split(","))[0]
    np.testing.assert_allclose(results[:-1, 4, 3], last, atol=1e-5)
    assert np.isnan(results[-1]).all()
