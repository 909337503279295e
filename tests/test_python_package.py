"""The Python package, on the built library."""
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import grids
import numpy as np
import pytest
import volume_files
from conftest import ROOT
from PIL import Image
from reference.field import sampled
from scipy import ndimage
from test_library import FIRST_OFFSETS

pytestmark = pytest.mark.plain_build
EDGES = "periodic", "natural", "mirror"
SAMPLES = np.random.default_rng(1).integers(0, 100, (6, 7, 9))
INDEX = grids.points_to_the_walls(SAMPLES.shape, 100)
POINTS = grids.world(INDEX, grids.SKEWED)


def check_against_scipy(field, samples=SAMPLES):
    expected = sampled(samples, INDEX, "cubic", EDGES, grids.SKEWED)
    for results in field.sample(POINTS), field.sample(INDEX, index=True):
        np.testing.assert_allclose(np.column_stack(results), expected, atol=3e-5 * samples.max())


def unaligned(array):
    return np.frombuffer(b"\0" + array.astype("f4").tobytes(), "f4", offset=1).reshape(array.shape)


LAYOUTS = {
    **{dtype: SAMPLES.astype(dtype) for dtype in "f2 f4 f8 >f8 g i1 u1 i2 >u2 u2 i4 u4 i8 u8 ?".split()},
    "fortran": np.asfortranarray(SAMPLES, "f4"),
    "rotated axes": SAMPLES.transpose(1, 2, 0).astype("f4", order="C").transpose(2, 0, 1),
    "reversed": SAMPLES.astype("f4")[::-1, :, ::-1],
    "every other": np.repeat(SAMPLES, 2, 2)[:, :, ::2],
    "broadcast": np.broadcast_to(SAMPLES[:, :1], SAMPLES.shape),
    "unaligned": unaligned(SAMPLES),
    "lists": SAMPLES.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_dtype_and_strides(package, layout):
    field = package.Field(LAYOUTS[layout], affine=grids.SKEWED, edge=EDGES)
    assert (field.shape, field.edge, field.backend) == (SAMPLES.shape, EDGES, "cpu")
    np.testing.assert_array_equal(field.affine, grids.SKEWED)
    check_against_scipy(field, np.array(LAYOUTS[layout], float))


@pytest.mark.parametrize("backend", ["cpu", "gl", "cl"])
def test_a_field_serves_several_threads(package, backend):
    field = package.Field(SAMPLES, grids.SKEWED, edge=EDGES, backend=backend)
    assert field.backend == backend
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check_against_scipy, [field] * 12))


def test_points_of_any_shape_and_type(package):
    field = package.Field(np.indices((4, 4, 4)).T @ [3, 2, 1])
    for points in ([1, 2, 3], np.ones((2, 5, 3), "f4"), np.ones((3, 4)).T, np.ones((4, 3), ">f4"), np.ones((0, 3))):
        value, gradient = field.sample(points)
        np.testing.assert_allclose(value, np.dot(points, [1, 2, 3]), atol=1e-5)
        np.testing.assert_allclose(gradient, np.broadcast_to([1, 2, 3], np.shape(points)), atol=1e-5)
    assert np.isnan(field.sample([[9, 0, 0]])[0]).all()


def test_masked_samples_are_holes(package):
    ramp = np.indices((9, 2, 2))[0]
    value, _ = package.Field(np.ma.masked_equal(ramp, 8)).sample([[7.5, 0, 0], [2.5, 0, 0]])
    np.testing.assert_allclose(value, [np.nan, 2.5], atol=1e-3)


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "g"])
def test_doubles_keep_their_detail(package, dtype):
    field = package.Field((1e6 + 0.01 * np.indices((8, 4, 4))[0]).astype(dtype))
    np.testing.assert_allclose(field.sample([3.3, 1, 1])[1], [0.01, 0, 0], atol=1e-6)


def test_keywords_say_what_an_array_holds(package):
    steps = np.indices((8, 2, 2))[0] // 4 * 17
    point = [3.4, 0, 0]
    assert 1 < package.Field(steps, filter="auto").sample(point)[0] < 16
    assert package.Field(steps, quantity="labels").sample(point)[0] == 0
    np.testing.assert_allclose(package.Field(steps, missing=17).sample([point, [3.6, 0, 0]])[0], [0, np.nan], atol=1e-6)
    expected = ndimage.map_coordinates(SAMPLES.astype(float), [[-0.3], [5.2], [4]], mode="reflect")
    assert package.Field(SAMPLES, edge="reflect").sample([-0.3, 5.2, 4])[0] == pytest.approx(expected[0], abs=0.02)
    slab = dict(transfer="0:1,1,1,1", shading="off", backend="gl", fetch="buffer")
    field = package.Field(np.ones((4, 4, 4)))
    assert [field.render((9, 9), missing=value, **slab)[4, 4, 0] for value in ("none", 1)] == [255, 0]


def test_keywords_pick_a_channel_and_a_time(package, tmp_path):
    values = np.ones((2, 2, 2, 1, 1), "f4") * [[10, 11], [20, 21], [30, 31]]
    path = volume_files.nifti(tmp_path / "a.nii", values)
    assert package.Field.open(path, channel=1, time=2).sample([0, 0, 0], index=True)[0] == pytest.approx(31)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_contiguous_floats_are_not_copied(package, dtype):
    samples, points = np.zeros((64, 64, 64), dtype), np.ones((100000, 3), dtype)
    tracemalloc.start()
    field = package.Field(samples)
    assert tracemalloc.get_traced_memory()[1] < samples.nbytes / 4
    field.sample(points)
    assert tracemalloc.get_traced_memory()[1] < 16 * len(points) + points.nbytes / 4
    tracemalloc.stop()


def test_open_reads_what_the_program_reads(package, tmp_path):
    path = grids.write_nrrd(tmp_path / 'a "b" c.nrrd', SAMPLES, grids.SKEWED)
    check_against_scipy(package.Field.open(path, edge=",".join(EDGES)))
    assert package.Field.open("example:crystal").edge == ("periodic",) * 3


@pytest.mark.parametrize("call, kind, cause", [
    (lambda s: s.Field.open("missing.nrrd"), RuntimeError, "missing.nrrd"),
    (lambda s: s.Field(SAMPLES[0, 0]), ValueError, "three axes"),
    (lambda s: s.Field(SAMPLES[:0]), ValueError, "0 samples"),
    (lambda s: s.Field(SAMPLES * 1j), TypeError, "real numbers"),
    (lambda s: s.Field(SAMPLES, np.zeros((3, 4))), ValueError, "singular"),
    (lambda s: s.Field(SAMPLES, grids.SKEWED.T), ValueError, "last row"),
    (lambda s: s.Field(SAMPLES, filter="sinc"), ValueError, "catmull-rom"),
    (lambda s: s.Field(SAMPLES, egde="mirror"), ValueError, "edge"),
    (lambda s: s.Field(SAMPLES).sample(POINTS.T), ValueError, "shape"),
    (lambda s: s.Field(SAMPLES).trace(INDEX, dt=1, steps=1, mass=0), ValueError, "mass"),
    (lambda s: s.Field(SAMPLES).trace(INDEX, dt=1, steps=1, charge=[1, 2]), ValueError, "charge"),
    (lambda s: s.Field(SAMPLES).trace(INDEX, dt=1, steps=2 ** 64), ValueError, "too many"),
    (lambda s: s.Field(SAMPLES, backend="gl", max_memory="80k").trace(np.ones((999, 3)), dt=1, steps=1), MemoryError,
     "999 particles"),
    (lambda s: s.render(SAMPLES, (0, 5)), ValueError, "pixels"),
    (lambda s: s.render(SAMPLES, overlay=[{"colour": "red"}]), ValueError, "input"),
    (lambda s: s.render(SAMPLES, overlay=[{"input": SAMPLES, "fov": 9}]), ValueError, "scene, not of overlay 1"),
    (lambda s: s.render(SAMPLES, overlay=[{"input": SAMPLES, "frame": 1}]), ValueError, "not of arrays"),
    (lambda s: s.render(SAMPLES, overlay=[SAMPLES] * 32), ValueError, "at most 32"),
])
def test_mistakes_name_their_cause(package, capfd, call, kind, cause):
    with pytest.raises(kind, match=cause):
        call(package)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("backend", ["cpu", "gl"])
def test_trace_in_a_uniform_field(package, backend):
    field = package.Field(np.indices((9, 5, 20))[2].astype("f4"), backend=backend)
    start = np.array([[1, 2, 10], [1, 2, 10], [1, 2, 1], [1, 9, 1.0]])
    end = field.trace(start, [1, 0, 0], dt=0.01, steps=200, charge=[1, -1, 3, 1], mass=[1, 2, 1, 1])
    np.testing.assert_allclose(end.positions, [[3, 2, 8], [3, 2, 11], [2, 2, -0.5], [1, 9, 1]], atol=1e-4)
    np.testing.assert_allclose(end.velocities[:, 2], [-2, 1, -3, 0], atol=1e-4)
    np.testing.assert_allclose(end.energies, [10.5, -9, 3.5, np.nan], atol=1e-3)
    assert end.fates.tolist() == [package.Fate.MOVING] * 2 + [package.Fate.LEFT, package.Fate.OUTSIDE]
    assert end.energy_drift < 1e-3 and start[0, 0] == 1
    with pytest.warns(RuntimeWarning, match="too long"):
        assert field.trace(start, dt=2, steps=1).longest_step_voxels == pytest.approx(2)


def test_other_threads_run_during_a_trace_and_ctrl_c_ends_it(package):
    field = package.Field(np.zeros((2, 2, 2)))
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
        field.trace([0, 0, 0], dt=1, steps=10 ** 15)


def test_a_pickled_field_is_built_once_in_a_process(package):
    samples = SAMPLES.copy()
    field = package.Field(samples, grids.SKEWED, edge=EDGES)
    first, second = (pickle.loads(pickle.dumps(field)) for _ in range(2))
    assert first is second and first is not field
    samples[3, 3, 3] += 1
    check_against_scipy(first)
    check_against_scipy(field)
    with pytest.raises(package.Error, match="has changed"):
        pickle.dumps(field)


@pytest.mark.parametrize("samples, affine", [(SAMPLES[::-1], grids.SKEWED), (SAMPLES, np.eye(4))])
def test_a_pickled_field_refuses_a_changed_file(package, tmp_path, samples, affine):
    path = grids.write_nrrd(tmp_path / "a.nrrd", SAMPLES, grids.SKEWED)
    pickled = pickle.dumps(package.Field.open(path, edge=EDGES))
    grids.write_nrrd(path, samples, affine)
    with pytest.raises(package.Error, match="a.nrrd has changed"):
        pickle.loads(pickled)
    grids.write_nrrd(path, SAMPLES, grids.SKEWED)
    check_against_scipy(pickle.loads(pickled))


FORKED_POOL = """
import multiprocessing, sys
import numpy as np, splinecast

ramp = np.indices((4, 4, 4))[0]
fields = [splinecast.Field(ramp, backend=sys.argv[1])]

def sample(field): return float(field.sample([1.5, 1, 1])[0])
def sample_inherited(): return sample(fields[0])
def render(): splinecast.render(ramp, (4, 4))
def drop_inherited(): fields.clear()

with multiprocessing.get_context("fork").Pool(1) as pool:
    for task in (sample, [splinecast.Field(ramp)]), (sample, fields), (sample_inherited,), (render,), (drop_inherited,):
        try:
            print(pool.apply(*task))
        except splinecast.Error as error:
            print("spawn" in str(error))
print(sample_inherited())
"""


@pytest.mark.parametrize("backend", ["gl", "cl"])
def test_a_forked_pool_samples_on_the_cpu_and_names_spawn_for_devices(package, backend):
    said = subprocess.check_output([sys.executable, "-c", FORKED_POOL, backend], text=True, timeout=120).split()
    assert said[1:5] == ["True", "True", "True", "None"]
    np.testing.assert_allclose([float(said[0]), float(said[5])], 1.5, atol=1e-5)


def test_render_gives_the_programs_pixels(package, splinecast, tmp_path):
    volume = grids.write_nrrd(tmp_path / "a.nrrd", SAMPLES, grids.SKEWED)
    splinecast("render", volume, "--size=24x16", "--background=0,0.5,1", "--orbit=4", "-o", tmp_path / "view.png")
    first, second = (np.array(Image.open(path).convert("RGBA")) for path in sorted(tmp_path.glob("view*"))[:2])
    assert (first != second).any()
    np.testing.assert_array_equal(package.render(volume, (24, 16), background=(0, 0.5, 1)), first)
    field = package.Field(SAMPLES, grids.SKEWED)
    for turn, expected in (90, second), (0, first):
        np.testing.assert_array_equal(field.render((24, 16), background=(0, 0.5, 1), turn=turn), expected)


@pytest.mark.filterwarnings("ignore:.*wholly apart")
def test_arrays_paths_and_fields_are_layers_and_no_file_is_written(package, tmp_path, monkeypatch):
    """Four blocks in a row, each in its own colour."""
    def at(x):
        return np.column_stack([np.eye(3), [x, 0, 0]])

    block = np.ones((2, 2, 2))
    path = grids.write_nrrd(tmp_path / "a.nrrd", block, np.vstack([at(4), [0, 0, 0, 1]]))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    white = "0:1,1,1,1"
    overlay = [{"input": block, "affine": at(2), "transfer": white, "colour": "#00ff00"},
               {"input": path, "transfer": "0:0,0,1,1"},
               {"input": package.Field(block, at(6), filter="linear", threads=1), "transfer": white}]
    view = dict(transfer="0:1,0,0,1", shading="off", eye=(3.5, -9, 0.5), target=(3.5, 0, 0.5), ortho=2)
    row = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]]
    assert package.render(block, (4, 1), overlay=overlay, **view)[0, :, :3].tolist() == row

    field = package.Field(block.copy())
    for each in str(path), path:
        assert field.render((4, 1), overlay=each, overlay_transfer="0:0,0,1,1", **view)[0, 2, :3].tolist() == row[2]
    fading = {"input": block, "affine": at(2), "transfer": "0:0,1,0,0;1:0,1,0,1"}
    assert field.render((4, 1), overlay=fading, **view)[0, 1, 1] == 255
    block[:] = 0
    assert field.render((4, 1), overlay=fading, **view)[0, 1, 1] == 0


def test_a_picture_shows_in_a_notebook_and_is_an_array(package):
    picture = package.render(SAMPLES, (6, 4), transparent=True)
    for part in picture, picture[1:, ::-2, :3]:
        np.testing.assert_array_equal(Image.open(io.BytesIO(part._repr_png_())), part)
    assert picture[0]._repr_png_() is None
    assert type(picture / 255) is np.ndarray and type(picture.max()) is np.uint8
    np.testing.assert_array_equal(Image.fromarray(pickle.loads(pickle.dumps(picture))), picture)


def test_what_was_assumed_is_a_warning_on_the_callers_line(package, tmp_path):
    path = tmp_path / "a.nrrd"
    path.write_bytes(b"NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 2 2 2\nencoding: raw\n\n" + bytes(16))
    with pytest.warns(UserWarning) as caught:
        package.Field.open(path)
    assert [warning.filename for warning in caught] == [__file__] and "a.nrrd: " in str(caught[0].message)


def test_the_packages_structs_are_the_headers(package):
    for name, struct in ("source", package._library.SourceStruct), ("run", package._library.RunStruct):
        offsets = {member: getattr(struct, member).offset for member, _ in struct._fields_}
        assert offsets.items() >= FIRST_OFFSETS[name].items()


def test_view_hands_the_array_to_the_window(package, splinecast, tmp_path, monkeypatch):
    """The stand-in window is the program's own `sample`, on the same arguments."""
    np.save(tmp_path / "points.npy", POINTS)
    window = tmp_path / "window"
    window.write_text(f'#!/bin/sh\ncd "{tmp_path}" && "{splinecast.path}" sample "$@" --points points.npy -o a.npy\n')
    window.chmod(0o755)
    monkeypatch.setenv("SPLINECAST", str(window))
    package.view(SAMPLES, affine=grids.SKEWED, edge=EDGES)
    expected = sampled(SAMPLES, INDEX, "cubic", EDGES, grids.SKEWED)
    np.testing.assert_allclose(np.load(tmp_path / "a.npy")[:, 3:], expected, atol=3e-3)
    with pytest.raises(ValueError, match="filter"):
        package.Field(SAMPLES).view(filter="sinc")


def test_a_scene_saved_from_an_array_opens_later(package, splinecast, tmp_path, monkeypatch):
    """The stand-in window is the program's own `render`."""
    window = tmp_path / "window"
    window.write_text(f'#!/bin/sh\nexec "{splinecast.path}" render "$@"\n')
    window.chmod(0o755)
    monkeypatch.setenv("SPLINECAST", str(window))
    (tmp_path / "old").mkdir()
    monkeypatch.chdir(tmp_path / "old")
    labels = SAMPLES + 2 ** 60
    for name, array in ("kept.json", labels), ("kept.other", -SAMPLES):
        package.view(array, affine=grids.SKEWED, save_scene=name, size="4x4", backend="gl", fetch="buffer")
    scene = (tmp_path / "old").rename(tmp_path / "new") / "kept.json"
    splinecast("convert", scene, "-o", tmp_path / "again.npy")
    assert np.load(tmp_path / "again.npy").tolist() == labels.tolist()
    np.testing.assert_array_equal(splinecast.json("info", scene)["voxel_to_world"], grids.SKEWED)


@pytest.mark.filterwarnings("ignore:.*wholly apart")
def test_a_scene_saved_with_layers_gives_the_picture_of_render(package, splinecast, tmp_path, monkeypatch):
    """The overlay has no affine, so it lies on the first array's grid."""
    window = tmp_path / "window"
    window.write_text(f'#!/bin/sh\nexec "{splinecast.path}" render "$@"\n')
    window.chmod(0o755)
    monkeypatch.setenv("SPLINECAST", str(window))
    options = dict(affine=grids.SKEWED, mode="mip", colour_bar=True, backend="gl", fetch="buffer")
    layer = {"input": SAMPLES / 10, "colour": "red", "threshold": 9}
    package.view(SAMPLES, overlay=[layer], save_scene=tmp_path / "kept.json", size="160x120", **options)
    splinecast("render", tmp_path / "kept.json", "--size=160x120", "-o", tmp_path / "kept.png")
    kept = np.array(Image.open(tmp_path / "kept.png").convert("RGBA"))
    with pytest.warns(UserWarning, match="put on that grid"):
        np.testing.assert_array_equal(package.render(SAMPLES, (160, 120), overlay=[layer], **options), kept)
    for affine, same in (grids.SKEWED, True), (np.eye(4), False):
        picture = package.render(SAMPLES, (160, 120), overlay={**layer, "affine": affine}, **options)
        assert np.array_equal(picture, kept) == same


def test_a_cluster_of_two_gives_the_results_of_one(package, tmp_path):
    pytest.importorskip("distributed")
    volume = grids.write_nrrd(tmp_path / "a.nrrd", SAMPLES, grids.SKEWED)
    subprocess.run([sys.executable, ROOT / "examples/python/cluster.py", volume, "--points=400", "--frames=2",
                    "--side=16"],
                   cwd=tmp_path, env={**os.environ, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}, check=True, timeout=300)
    results, field = np.load(tmp_path / "cluster.npz"), package.Field.open(volume)
    np.testing.assert_array_equal(results["values"], field.sample(results["points"])[0])
    np.testing.assert_array_equal(results["positions"], field.trace(results["points"], dt=0.002, steps=200).positions)
    np.testing.assert_array_equal(results["frames"], [field.render((16, 16), turn=turn) for turn in (0, 180)])


def test_the_manuals_example_runs(package, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in (ROOT / "docs/library.md").read_text().split("```python")[1:]:
        exec(example.split("```")[0], names)
    assert names["picture"].shape == (240, 320, 4)
    assert names["gradient"].shape == (1000, 3) and names["pixels"][..., :3].any()
    assert np.abs(names["end"].velocities).max() < 0.01
