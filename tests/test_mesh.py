"""`mesh`, against closed forms and SciPy. VTK reads the files and judges whether they are closed."""
import numpy as np
import pytest
from drawing import SKEW, smooth_noise
from scipy import ndimage

vtk = pytest.importorskip("vtk")
numpy_support = pytest.importorskip("vtk.util.numpy_support")
CENTRE = np.array([15.3, 14.6, 15.9])
BALL = 4 / 3 * np.pi * 10 ** 3


def distances(shape=(32, 31, 33), centre=CENTRE):
    return np.linalg.norm(np.moveaxis(np.indices(shape), 0, -1) - centre, axis=-1).astype(np.float32)


def blob(**where):
    """It is 0.5 at a radius of 10."""
    return 1 / (1 + np.exp((distances(**where) - 10) / 2))


class Surface:
    def __init__(self, path):
        reader = {".stl": vtk.vtkSTLReader, ".ply": vtk.vtkPLYReader, ".obj": vtk.vtkOBJReader}[path.suffix.lower()]()
        reader.SetFileName(str(path))
        # Joined by position, as a printer's software does it.
        joined = vtk.vtkCleanPolyData()
        joined.SetInputConnection(reader.GetOutputPort())
        faults = vtk.vtkFeatureEdges()
        faults.SetInputConnection(joined.GetOutputPort())
        faults.FeatureEdgesOff()
        faults.Update()
        data = joined.GetOutput()
        assert faults.GetOutput().GetNumberOfCells() == 0 and data.GetNumberOfPolys() == data.GetNumberOfCells()
        self.points = numpy_support.vtk_to_numpy(data.GetPoints().GetData()).astype(float)
        self.triangles = numpy_support.vtk_to_numpy(data.GetPolys().GetData()).reshape(-1, 4)[:, 1:]
        normals = data.GetPointData().GetNormals()
        self.normals = normals and numpy_support.vtk_to_numpy(normals).copy()
        # All face the same way if no edge is run through twice in one direction.
        edges = self.triangles * len(self.points) + np.roll(self.triangles, 1, 1)
        assert len(np.unique(edges)) == edges.size
        self.volume = np.linalg.det((self.points - self.points[0])[self.triangles]).sum() / 6


@pytest.fixture
def mesh(splinecast, studio, tmp_path):
    def make(volume, *options, affine=np.eye(4), name="mesh.ply"):
        path = studio.save(volume, affine) if isinstance(volume, np.ndarray) else volume
        splinecast("mesh", path, "-o", tmp_path / name, *options)
        return Surface(tmp_path / name)
    return make


@pytest.mark.parametrize("name", ["ball.stl", "ball.PLY", "ball.obj"])
@pytest.mark.parametrize("affine", [np.eye(4), SKEW], ids=["plain", "left-handed"])
def test_a_ball(mesh, name, affine):
    ball = mesh(blob(), "--iso", 0.5, affine=affine, name=name)
    assert ball.volume == pytest.approx(BALL * abs(np.linalg.det(affine)), rel=0.003)
    offsets = (ball.points - affine[:3, 3]) @ np.linalg.inv(affine[:3, :3]).T - CENTRE
    np.testing.assert_allclose(np.linalg.norm(offsets, axis=1), 10, atol=0.005)
    if name != "ball.stl":
        outward = offsets @ np.linalg.inv(affine[:3, :3])
        np.testing.assert_allclose(ball.normals, outward / np.linalg.norm(outward, axis=1)[:, None], atol=0.005)


@pytest.mark.parametrize("filter, order, fine", [("cubic", 3, "off"), ("cubic", 3, "on"), ("linear", 1, "off"),
                                                 ("bspline", 3, "off")])
def test_vertices_and_normals_are_the_splines(mesh, filter, order, fine):
    values = smooth_noise((140, 70, 24), sigma=1.5)
    surface = mesh(values, "--iso", 0.4, "--filter", filter, "--fine", fine)
    within = np.all((surface.points > -0.49) & (surface.points < np.array(values.shape) - 0.51), axis=1)
    points = surface.points[within]
    coefficients = ndimage.spline_filter(values, mode="reflect") if filter == "cubic" else values.astype(float)

    def spline(at):
        return ndimage.map_coordinates(coefficients, at.T, order=order, mode="reflect", prefilter=False)
    assert np.quantile(np.abs(spline(points) - 0.4), 0.9999) < 4e-4
    if order == 3:
        slopes = np.stack([spline(points - step) - spline(points + step) for step in 1e-4 * np.eye(3)], 1)
        errors = surface.normals[within] - slopes / np.linalg.norm(slopes, axis=1)[:, None]
        assert np.quantile(np.abs(errors), 0.999) < 2e-3


@pytest.mark.parametrize("fine", ["on", "off"])
def test_every_case_of_the_cubes_with_samples_on_the_level(mesh, fine):
    values = np.random.default_rng(1).integers(0, 4, (66, 20, 20)).astype(np.float32)
    assert mesh(values, "--iso", 2, "--fine", fine, name="rough.stl").volume > 0


@pytest.mark.parametrize("options, share", [
    (["--clip", f"1,1,0,{CENTRE[0] + CENTRE[1]}"], 1 / 2), (["--crop", f"0,1,0,1,{16.4 / 33},1"], 1 / 2),
    (["--cutaway", "{},{},{}".format(*CENTRE), "--eye", "90,-90,90"], 7 / 8)], ids=["clip", "crop", "cutaway"])
def test_cuts_are_closed(mesh, options, share):
    assert mesh(blob(), "--iso", 0.5, *options).volume == pytest.approx(BALL * share, rel=0.004)


def test_walls_are_closed(mesh):
    quarter = mesh(blob(shape=(14, 14, 28), centre=[-0.5, -0.5, 14]), "--iso", 0.5)
    assert quarter.volume == pytest.approx(BALL / 4, rel=0.004)
    np.testing.assert_allclose(quarter.points.min(0)[:2], -0.5, atol=1e-3)
    np.testing.assert_allclose(quarter.normals[np.argmin(np.linalg.norm(quarter.points - [-0.5, 4, 14], axis=1))],
                               [-1, 0, 0])


def test_the_solid_is_what_the_surroundings_are_not(mesh):
    assert mesh(distances(), "--iso", 10).volume == pytest.approx(BALL, rel=0.003)
    assert mesh(distances(), "--iso", 10, "--inside", "above").volume == pytest.approx(32 * 31 * 33 - BALL, rel=0.003)
    lobes = np.concatenate([blob(), -blob()])
    assert mesh(lobes, "--iso", "-0.5,0.5").volume == pytest.approx(2 * BALL, rel=0.003)


def test_the_largest_piece(mesh):
    values = np.concatenate([blob()[::2], blob()])
    assert mesh(values, "--iso", 0.5).volume == pytest.approx(1.5 * BALL, rel=0.005)
    assert mesh(values, "--iso", 0.5, "--largest").volume == pytest.approx(BALL, rel=0.003)


def test_labels(mesh, saved):
    labels = np.where(distances() < 10, np.where(np.indices((32, 31, 33))[0] > 12, 2 ** 60 + 1, 2 ** 60), 0)
    assert mesh(saved(labels), "--label", 2 ** 60 + 1).volume == pytest.approx(np.sum(labels == 2 ** 60 + 1), rel=0.01)
    assert mesh(saved(labels), "--quantity", "labels").volume == pytest.approx(np.count_nonzero(labels), rel=0.01)


def test_missing_data_are_outside(mesh):
    values = blob(centre=[15.5, 15, 16])
    values[16:] = np.nan
    assert mesh(values, "--iso", 0.5).volume == pytest.approx(BALL / 2, rel=0.01)


def test_a_streamed_volume_gives_the_same(mesh):
    values = smooth_noise((130, 100, 90), sigma=4)
    held, streamed = mesh(values, "--iso", 1.5), mesh(values, "--iso", 1.5, "--host-memory", "8M")
    np.testing.assert_allclose(streamed.points, held.points, atol=1e-3)


def test_a_layer_of_a_scene_in_the_first_layers_world(mesh, studio, tmp_path):
    studio.draw(studio.save(blob()), overlay=str(studio.save(blob(), np.diag([0.5, 0.5, 0.5, 1]))), overlay_iso=0.5,
                overlay_cut="off", clip="1,0,0,7", save_scene=str(tmp_path / "scene.json"))
    assert mesh(tmp_path / "scene.json", "--layer", 1).volume == pytest.approx(BALL / 8, rel=0.003)


@pytest.mark.parametrize("options, cause", [(["--iso", 7], "no surface at 7; the values run from 0 to 5"),
                                            (["--iso", -1], "from 0 to 5"), (["--label", 9], "of the label 9"),
                                            (["--iso", 2, "--clip", "1,0,0,-9"], "cuts")])
def test_no_surface_is_an_error(splinecast, saved, tmp_path, options, cause):
    ramp = saved(np.indices((6, 4, 4))[0].astype(float))
    assert cause in splinecast("mesh", ramp, "-o", tmp_path / "none.stl", *options, status=1).stderr
    assert not (tmp_path / "none.stl").exists()


def test_from_python(package, monkeypatch, splinecast):
    monkeypatch.setenv("SPLINECAST", str(splinecast.path))
    vertices, triangles, normals = package.mesh(package.Field(blob(), spacing=2), iso=0.5, largest=True)
    assert np.linalg.det(vertices[triangles].astype(float)).sum() / 6 == pytest.approx(8 * BALL, rel=0.003)
    np.testing.assert_allclose(normals, (vertices - 2 * CENTRE) / 20, atol=0.005)
