"""Components, second derivatives, quintic splines and doubles."""
import pickle
import subprocess
import sys

import grids
import nibabel
import numpy as np
import pytest
from conftest import ROOT
from reference.jets import jets
from scipy import ndimage

pytestmark = pytest.mark.plain_build
EDGES = "periodic", "natural", "mirror"
ORDERS = {"cubic": 3, "quintic": 5}
PARTS = np.random.default_rng(1).random((6, 7, 9, 3)) * [1, 1e-3, 1] + [0, 0, 1e4]
INDEX = grids.points_to_the_walls(PARTS.shape[:3], 60)
POINTS = grids.world(INDEX, grids.SKEWED)
WEIGHTS = np.random.default_rng(2).normal(size=(60, 3)) * [1, 1e3, 1]
ROUTES = [("cpu", "float"), ("cpu", "double"), ("gl", "float"), ("cl", "float")]


def expected_parts(filter):
    each = [jets(PARTS[..., c], INDEX, ORDERS[filter], EDGES, grids.SKEWED) for c in range(3)]
    return [np.stack(results, 1) for results in zip(*each)]


def weighted(results):
    return [np.einsum("nc...,nc->n...", each, WEIGHTS) for each in results]


def check(got, expected, tolerance):
    for rank, (ours, theirs) in enumerate(zip(got, expected, strict=True)):
        np.testing.assert_allclose(ours, theirs, atol=tolerance * 3 ** rank, rtol=tolerance / 50)


@pytest.mark.parametrize("filter", ORDERS)
@pytest.mark.parametrize("backend, precision", ROUTES)
def test_components_weights_and_hessians_on_a_skewed_grid(package, filter, backend, precision):
    options = {"filter": filter, "edge": EDGES, "backend": backend, "precision": precision}
    field = package.Field(PARTS, grids.SKEWED, components=True, **options)
    expected, tolerance = expected_parts(filter), 1e-5 if precision == "float" else 1e-10
    check(field.sample(POINTS, hessian=True), expected, tolerance)
    check(field.sample(INDEX, index=True), expected[:2], tolerance)
    check(field.sample(POINTS, weights=WEIGHTS, hessian=True), weighted(expected), 3 * tolerance)
    one = package.Field(PARTS[..., 0], grids.SKEWED, **options).sample(POINTS, hessian=True)
    check(one, [each[:, 0] for each in expected], tolerance)
    assert np.array_equal(one[2], one[2].transpose(0, 2, 1))
    assert one[0].dtype == {"float": "f4", "double": "f8"}[precision]
    assert all(np.isnan(each).all() for each in field.sample([[np.nan, 0, 0], [1e9, 0, np.inf]], hessian=True))


@pytest.mark.parametrize("edge, mode", [("periodic", "grid-wrap"), ("mirror", "mirror"), ("reflect", "reflect")])
@pytest.mark.parametrize("filter, order", [("linear", 1), *ORDERS.items()])
def test_doubles_are_scipys(package, edge, mode, filter, order):
    samples = np.random.default_rng(3).normal(size=(32, 33, 40))
    index = np.vstack([grids.points_to_the_walls(samples.shape, 3000), [[-1e-9, 3, 3]]])
    values, _ = package.Field(samples, filter=filter, edge=edge, precision="double").sample(index)
    np.testing.assert_allclose(values, ndimage.map_coordinates(samples, index.T, order=order, mode=mode), 0, 1e-12)


@pytest.mark.parametrize("backend, precision", ROUTES)
def test_the_hessian_of_a_logarithmic_spline(package, backend, precision):
    x, y, z = np.indices((40, 40, 40)) - 19.5
    field = package.Field(np.exp(-(x * x + 2 * y * y + x * z + z * z) / 80), origin=-19.5, filter="log-cubic",
                          backend=backend, precision=precision)
    form, points = -np.array([[2, 0, 1], [0, 4, 0], [1, 0, 2]]) / 80, np.random.default_rng(4).uniform(-4, 4, (20, 3))
    rates = points @ form
    values = -3 * np.exp((rates * points).sum(1) / 2)
    expected = values, rates * values[:, None], (form + rates[:, None] * rates[..., None]) * values[:, None, None]
    check(field.sample(points, weights=-3, hessian=True), expected, 2e-6)


@pytest.mark.parametrize("backend, precision", ROUTES)
def test_a_component_is_missing_by_itself(package, backend, precision):
    parts = np.stack([np.indices((9, 9, 9))[0] * 1.0, np.full((9, 9, 9), 1 + 2.0 ** -23)], -1)
    parts[4, 4, 4, 0] = np.nan
    field = package.Field(parts, components=True, filter="quintic", backend=backend, precision=precision)
    points = [[4.4, 3.6, 4], [4.6, 4, 4]]
    np.testing.assert_allclose(field.sample(points)[0], [[np.nan, 1], [4.6, 1]], atol=1e-5)
    np.testing.assert_allclose(field.sample(points, weights=[1, 2])[0], [np.nan, 6.6], atol=1e-5)


def test_scattered_points_keep_their_order(package):
    parts = np.random.default_rng(5).random((90, 80, 80, 2), np.float32)
    points, weights = np.random.default_rng(6).uniform(-3, 82, (30000, 3)), np.random.default_rng(7).random((30000, 2))
    field = package.Field(parts, components=True)
    in_pieces = [field.sample(*piece[:1], weights=piece[1], hessian=True)
                 for piece in zip(np.split(points, 30), np.split(weights, 30))]
    for whole, pieces in zip(field.sample(points, weights=weights, hessian=True), zip(*in_pieces)):
        np.testing.assert_array_equal(whole, np.concatenate(pieces))


def test_a_streamed_file_gives_the_same(package, saved):
    samples = np.random.default_rng(8).random((150, 140, 130))
    field = package.Field.open(saved(samples), filter="quintic", precision="double", host_memory="16M")
    assert field._about["streamed"]
    index = grids.points_to_the_walls(samples.shape, 8)
    check(field.sample(index, weights=2, hessian=True), jets(2 * samples, index, 5, ["natural"] * 3), 1e-11)


def test_the_command_line(splinecast, tmp_path):
    volume = tmp_path / "parts.nii"
    nibabel.Nifti2Image(PARTS, grids.SKEWED).to_filename(volume)
    expected = expected_parts("quintic")

    def columns(values, gradients, hessians):
        return np.concatenate([values[..., None], gradients, hessians[(..., *np.triu_indices(3))]], -1).reshape(60, -1)

    def run(table, *options, status=0):
        return splinecast("sample", volume, "--points=-", "--components", "--hessian", "--filter=quintic",
                          "--precision=double", "--edge", ",".join(EDGES), *options, input=table, status=status)

    text = run(grids.as_text(POINTS)).stdout
    assert text.startswith("x,y,z,value0,gx0,gy0,gz0,hxx0,hxy0,hxz0,hyy0,hyz0,hzz0,value1,")
    np.testing.assert_allclose(grids.read_table(text)[:, 3:], columns(*expected), atol=1e-9)
    table = "W0,w1,w2,x,y,z\n" + grids.as_text(np.hstack([WEIGHTS, POINTS]))
    text = run(table).stdout
    assert text.startswith("x,y,z,value,gx,gy,gz,hxx,hxy,hxz,hyy,hyz,hzz\n")
    np.testing.assert_allclose(grids.read_table(text)[:, 3:], columns(*weighted(expected)), atol=1e-8)
    np.testing.assert_allclose(grids.read_table(run(grids.as_text(POINTS), "--weights=2,0,0").stdout)[:, 3],
                               2 * expected[0][:, 0], atol=1e-9)
    assert "3 components" in run(table, "--weights=1,2", status=2).stderr
    assert "w1 is missing" in run(table.replace("w1", "v"), status=1).stderr
    assert "cpu" in run(table, "--backend=cl", status=2).stderr
    assert "quintic" in splinecast("render", volume, "--filter=quintic", "-o", tmp_path / "a.png", status=2).stderr


def test_pythons_habits(package, tmp_path):
    flat = np.random.default_rng(9).random((33, 34))
    field = package.Field(flat, spacing=(2, 0.5), origin=(1, -1), edge=("mirror", "mirror"))
    index = np.random.default_rng(10).uniform(0, 32, (4, 5, 2))
    values, gradients, hessians = pickle.loads(pickle.dumps(field)).sample(index * (2, 0.5) + (1, -1), hessian=True)
    np.testing.assert_allclose(values, ndimage.map_coordinates(flat, index.T, mode="mirror").T, atol=1e-5)
    assert gradients.shape == (4, 5, 2) and hessians.shape == (4, 5, 2, 2) and field.shape == (33, 34)
    assert np.array_equal(field.affine, [[2, 0, 1], [0, 0.5, -1], [0, 0, 1]]) and np.shares_memory(field.array, flat)
    assert len(field.atoms) == 0

    nibabel.Nifti2Image(PARTS, np.eye(4)).to_filename(tmp_path / "parts.nii")
    assert np.array_equal(package.Field.open(tmp_path / "parts.nii", components=True).array, PARTS)
    assert np.array_equal(package.Field.open(tmp_path / "parts.nii", frame=1).array, PARTS[..., 1])
    (tmp_path / "one.cube").write_text("\n\n1 0 0 0\n1 1 0 0\n1 0 1 0\n2 0 0 1\n8 8.0 0.5 0.25 1\n1.0 2.0\n")
    atoms = package.Field.open(tmp_path / "one.cube").atoms
    assert atoms.numbers.tolist() == [8] and atoms.positions.tolist() == [[0.5, 0.25, 1]]


@pytest.mark.parametrize("words, options", [
    ("filter=", {"order": 3}), ("edge=", {"mode": "wrap"}), ("overlay", {"overlay": np.ones((20, 20, 20))}),
    ("spacing", {"spacing": (1, 2)}), ("either affine", {"affine": np.eye(4), "origin": 1}),
    ("components=True", {"array": PARTS}), ("precision", {"precision": "half"}), ("edge", {"edge": np.ones(2000)}),
    ("log-cubic", {"array": PARTS, "components": True, "filter": "log-cubic"})])
def test_errors_are_short_and_name_the_argument(package, words, options):
    with pytest.raises(package.ArgumentError, match=words) as raised:
        package.Field(**{"array": PARTS[..., 0], **options})
    assert len(str(raised.value)) < 160


def test_points_from_pyopencl(package):
    cl, arrays = pytest.importorskip("pyopencl"), pytest.importorskip("pyopencl.array")
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    points = POINTS if queue.device.double_fp_config else POINTS.astype("f4")
    for filter in ORDERS:
        field = package.Field(arrays.to_device(queue, PARTS[..., 0].copy()), grids.SKEWED, filter=filter, edge=EDGES)
        results = field.sample(arrays.to_device(queue, points)[10:])
        check([each.get() for each in results], [each[10:, 0] for each in expected_parts(filter)[:2]], 1e-5)


def test_the_example_finds_a_densitys_critical_points(package, tmp_path):
    affine = np.array([[0.1, 0.02, 0, -3.5], [0, 0.1, 0, -2], [0, 0.01, 0.1, -2.2], [0, 0, 0, 1]])
    x, y, z = grids.grid_points((64, 41, 41), affine)
    density = sum(np.exp(-2 * ((x - at) ** 2 + y * y + z * z)) for at in (-1, 1))
    volume = grids.write_nrrd(tmp_path / "pair.nrrd", density, affine)
    lines = subprocess.check_output([sys.executable, ROOT / "examples/python/critical_points.py", volume], text=True)
    rows = [line.split() for line in lines.splitlines()[1:]]
    assert sorted(row[0] for row in rows) == ["bond", "peak", "peak"]
    # Each Gaussian's Laplacian is (16 r^2 - 12) exp(-2 r^2).
    bond = next([float(word) for word in row[1:]] for row in rows if row[0] == "bond")
    np.testing.assert_allclose(bond, [0, 0, 0, 2 * np.exp(-2), 8 * np.exp(-2)], atol=2e-3)


@pytest.mark.parametrize("backend", ["cpu", "gl", "cl"])
def test_components_keep_labels_that_floats_cannot_hold(splinecast, tmp_path, backend):
    labels = np.zeros((2, 2, 2, 2), np.int64)
    labels[1, 1, 1] = 1099511627777, 7
    pytest.importorskip("nibabel").Nifti1Image(labels, np.eye(4), dtype="i8").to_filename(tmp_path / "labels.nii")
    (tmp_path / "points.csv").write_text("1,1,1\n")
    header, row = splinecast("sample", tmp_path / "labels.nii", "--components", "--filter=nearest", "--backend",
                             backend, "--points", tmp_path / "points.csv").stdout.split()
    values = dict(zip(header.split(","), row.split(",")))
    assert (values["value0"], values["value1"]) == ("1099511627777", "7")
