"""Volumes that are too large for --host-memory, against NumPy and the reference."""
import json

import grids
import numpy as np
import pytest
import volume_files
from reference.field import sampled

SMALL = "--host-memory", "256K"
SHAPE = 90, 70, 81


def noise(dtype="f4", shape=SHAPE):
    return (100 * np.random.default_rng(3).random(shape)).astype(dtype)


def eights(values):
    """The samples under each of the next level's, along the last axis."""
    even = np.pad(values, [(0, count % 2) for count in values.shape], mode="edge")
    x, y, z = (count // 2 for count in even.shape)
    return even.reshape(x, 2, y, 2, z, 2).transpose(0, 2, 4, 1, 3, 5).reshape(x, y, z, 8)


def regions(labels):
    return np.random.default_rng(2).choice(labels, (6, 5, 6)).repeat(15, 0).repeat(15, 1).repeat(15, 2)


@pytest.fixture
def sample(splinecast):
    def run(volume, points, *options):
        return grids.read_table(splinecast("sample", volume, "--points", "-", *options,
                                           input=grids.as_text(points)).stdout)[:, 3:]
    return run


@pytest.mark.parametrize("order", "CF")
def test_info_says_when_it_estimates(splinecast, saved, order):
    values = noise() + 5 * np.arange(SHAPE[2], dtype="f4")
    values[:30] = np.nan
    path = saved(np.asarray(values, order=order))
    info = splinecast.json("info", path, "--host-memory", "2M")
    assert info["estimated"] and info["dims"] == list(SHAPE) and info["chunk"] is None
    np.testing.assert_allclose([info["mean"], info["rms"], info["missing"]],
                               [np.nanmean(values), np.nanstd(values), values.size / 3], rtol=0.1)
    assert "estimated from" in splinecast("info", path, *SMALL).stdout
    assert not splinecast.json("info", path)["estimated"]


def test_a_terabyte_is_described_and_sampled(splinecast, sample, tmp_path):
    path = tmp_path / "sparse_16384x8192x8192_uint8.raw"
    with path.open("wb") as file:
        file.truncate(1 << 40)
        file.seek((8000 * 8192 + 7000) * 16384 + 16000)
        file.write(bytes([200]))
    assert splinecast.json("info", path, "--host-memory", "8M")["dims"] == [16384, 8192, 8192]
    got = sample(path, [[16000, 7000, 8000], [16001, 7000, 8000]], "--host-memory", "8M", "--filter", "cubic")
    path.unlink()
    np.testing.assert_allclose(got[:, 0], [200, 0], atol=1e-4)


def test_labels_are_told_from_a_smooth_field_that_was_rounded(splinecast, saved):
    smooth = np.round(np.linalg.norm(np.indices(SHAPE), axis=0) / 6).astype("u2")
    for values, quantity in (regions([0, 5, 9, 70]), "labels"), (regions([0, 1]), "mask"), (smooth, "unknown"):
        assert splinecast.json("info", saved(values.astype("u2")), *SMALL)["quantity"] == quantity


@pytest.mark.parametrize("filter_name, edges", [
    ("cubic", "natural,natural,natural"), ("cubic", "periodic,mirror,periodic"), ("linear", "mirror,periodic,natural"),
    ("catmull-rom", "natural,natural,periodic"), ("log-cubic", "natural,periodic,mirror")])
def test_samples_are_the_whole_splines(sample, tmp_path, filter_name, edges):
    values = noise() + 100
    path = grids.write_nrrd(tmp_path / "field.nrrd", values, grids.SKEWED)
    index = grids.points_to_the_walls(SHAPE, 300)
    options = "--filter", filter_name, "--edge", edges
    # Many points share a block, and a few have one each.
    for some in index, index[::30]:
        points = np.vstack([grids.world(some, grids.SKEWED), [[1e4, -1e4, 1e4]]])
        got = sample(path, points, *options, *SMALL)
        np.testing.assert_allclose(got, sample(path, points, *options), atol=1e-3)
        if filter_name == "cubic":
            np.testing.assert_allclose(got[:-1], sampled(values, some, "cubic", edges.split(","), grids.SKEWED),
                                       atol=3e-3)


@pytest.mark.parametrize("edge", ["natural", "periodic"])
def test_particles_cross_blocks_as_in_the_whole_spline(splinecast, saved, edge):
    x, y, z = np.indices(SHAPE) * 2 * np.pi / np.reshape(SHAPE, (3, 1, 1, 1))
    values = 1e6 + np.cos(x) * np.sin(2 * y) + np.sin(z)
    values[40:50, 30:40] = np.nan
    places = grids.points_to_the_walls(SHAPE, 40)
    particles = grids.as_text(np.hstack([places, np.random.default_rng(1).normal(size=places.shape)]))
    command = "trace", saved(values), "--particles", "-", "--dt", 0.1, "--steps", 600, "--edge", edge
    whole, streamed = (splinecast(*command, *memory, input=particles) for memory in ([], ["--host-memory", "3M"]))
    assert "stopped at samples that are not finite" in streamed.stderr
    assert np.linalg.norm(grids.read_table(whole.stdout)[:, :3] - places, axis=1).max() > 40
    np.testing.assert_allclose(grids.read_table(streamed.stdout), grids.read_table(whole.stdout), atol=2e-3)


def test_a_label_or_a_gap_in_one_voxel_is_found(splinecast, sample, saved):
    labels = regions([0, 5, 9]).astype("u8")
    labels[2, 0, 0] = 2 ** 60 + 1
    done = splinecast("sample", saved(labels), "--points", "-", *SMALL, input="2 0 0\n")
    assert done.stdout.splitlines()[1].split(",")[3] == str(2 ** 60 + 1)

    values = noise()
    values[63, 64, 2] = np.nan
    points = [[63, 64, 2], *(np.random.default_rng(1).random((50, 3)) * 4 + [61, 62, 0])]
    got = sample(saved(values), points, *SMALL)
    assert np.isnan(got[0]).all() and np.isfinite(got).mean() > 0.9
    np.testing.assert_allclose(got, sample(saved(values), points), atol=1e-3)


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f2", "f4"])
def test_a_named_level_is_the_mean_of_the_finer_one(splinecast, saved, tmp_path, dtype):
    expected = values = noise(dtype)
    for _ in range(2):
        expected = eights(expected).mean(-1, dtype=float)
        expected = expected if dtype[0] == "f" else np.rint(expected)
    splinecast("convert", saved(values), "--level", 2, *SMALL, "-o", tmp_path / "out.npy")
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), expected, rtol=2e-3 if dtype == "f2" else 1e-6)


def test_a_named_level_keeps_labels_and_its_place(splinecast, tmp_path):
    labels = regions([0, 5, 90]).astype("i2")
    path = volume_files.nifti(tmp_path / "labels.nii", labels, np.diag([2.0, 2, 2, 1]))
    info = splinecast.json("info", path, "--level", 1)
    assert info["voxel_to_world"] == [[4, 0, 0, 1], [0, 4, 0, 1], [0, 0, 4, 1], [0, 0, 0, 1]]
    splinecast("convert", path, "--level", 1, "-o", tmp_path / "out.npy")
    under = eights(labels)
    counts = (under[..., None] == under[..., None, :]).sum(-1)
    assert ((under == np.load(tmp_path / "out.npy")[..., None]).sum(-1) == counts.max(-1)).all()
    assert "the levels are 0 to 3" in splinecast("info", path, "--level", 4, status=1).stderr


def test_a_scene_keeps_its_level_and_its_checksum_holds_when_streamed(splinecast, saved, tmp_path):
    values = noise()
    scene = tmp_path / "scene.json"
    splinecast("render", saved(values), "--level", 1, "--size", "16x16", "--backend", "gl", "--fetch", "buffer",
               "--mode", "slice", "--save-scene", scene, "-o", tmp_path / "picture.png")
    assert json.loads(scene.read_text())["layers"][0]["level"] == 1
    info = splinecast.json("info", scene, *SMALL)
    assert info["estimated"] and info["dims"] == [45, 35, 41]
    values[7, 8, 9] += 50
    saved(values)
    assert "not the data" in splinecast("info", scene, *SMALL, status=1).stderr


@pytest.mark.parametrize("command", [
    "sample --points - --backend gl", "trace --particles - --dt 1 --steps 1 --backend gl", "coefficients -o out.npy"])
def test_what_needs_the_whole_volume_says_so(splinecast, saved, tmp_path, command):
    name, *options = command.split()
    done = splinecast(name, saved(noise()), *options, *SMALL, input="1 1 1\n", cwd=tmp_path, status=1)
    assert "--host-memory allows 0.2" in done.stderr and "--level" in done.stderr


@pytest.mark.plain_build
def test_a_streamed_field_samples_and_traces(package, saved):
    values = noise()
    field = package.Field.open(saved(values), host_memory="1M")
    index = grids.points_to_the_walls(SHAPE, 100)
    np.testing.assert_allclose(np.column_stack(field.sample(index)),
                               sampled(values, index, "cubic", ["natural"] * 3, np.eye(4)), atol=3e-3)
    ends = [each.trace([[40, 30, 20]], dt=0.01, steps=5).positions for each in (field, package.Field(values))]
    np.testing.assert_allclose(*ends, atol=1e-5)
