"""What a table's header says about its numbers is followed, and what it leaves open is not guessed."""
import json

import grids
import nibabel
import numpy as np
import pytest

# The value is x + 2 y + 3 z in the volume's own world, which holds the point (-3, 4, 6) at the voxel (1, 2, 3).
MATRIX = np.array([[2, 0, 0, -5], [0, 2, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1.0]])
ROW = [-3, 4, 6, 23]
FCSV = ("# Markups fiducial file version = 5.2\n# CoordinateSystem = {}\n"
        "# columns = id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID\n1,{},0,0,0,1,1,1,0,F-1,,{}\n")


@pytest.fixture(scope="module")
def volumes(tmp_path_factory):
    """In RAS and millimetres, and with neither a space nor a unit."""
    folder = tmp_path_factory.mktemp("ramps")
    x, y, z = grids.grid_points((6, 6, 6), MATRIX)
    image = nibabel.Nifti1Image((x + 2 * y + 3 * z).astype("f4"), MATRIX)
    image.header.set_xyzt_units("mm")
    nibabel.save(image, folder / "ras.nii")
    grids.write_nrrd(folder / "bare.nrrd", x + 2 * y + 3 * z, MATRIX)
    return folder


@pytest.fixture
def sample(splinecast, volumes):
    def run(table, *options, volume="ras.nii", status=0):
        return splinecast("sample", volumes / volume, "--points", "-", "--filter", "linear", *options, input=table,
                          status=status)
    return run


@pytest.fixture
def trace(splinecast, volumes):
    def run(table, status=0):
        return splinecast("trace", volumes / "ras.nii", "--particles", "-", "--dt", 1, "--steps", 0, input=table,
                          status=status)
    return run


@pytest.mark.parametrize("table, remark", [
    ("x (mm),y (mm),z (mm)\n-3,4,6\n", ""),
    ("x (um),y (um),z (um)\n-3000,4000,6000\n", "from um to the volume's mm"),
    ("z [cm] y [cm] x [cm]\n0.6 0.4 -0.3\n", "from cm"),
    ("X/m;Y/m;Z/m\n-0,003;0,004;0,006\n", "from m"),
    ("x_\u00b5m,y_\u00b5m,z_\u00b5m\n-3000,4000,6000\n", "from um"),
    ("x,y,z\n[cm],[cm],[cm]\n-0.3,0.4,0.6\n", "from cm"),
    ("# Units: microns\n-3000 4000 6000\n", "from um"),
    ("east (cm),north (cm),up (cm)\n-0.3,0.4,0.6\n", "from cm"),
    ("K,J,I\n3,2,1\n", "voxel indices"),
    ("x (px),y (px),z (px)\n1,2,3\n", "voxel indices"),
    ("i,j,k,x,y,z\n0,0,0,-3,4,6\n", ""),
    (FCSV.format("LPS", "3,-4,6", ""), "from LPS to the volume's RAS"),
    (FCSV.format("LPS", "3,-4,6", ",2,0"), "from LPS"),
    (FCSV.format("1", "3,-4,6", "vtkMRMLScalarVolumeNode1"), "from LPS"),
    (FCSV.format("0", "-3,4,6", ""), ""),
    (FCSV.format("RAS,,,", "-3,4,6", ",2,0"), ""),
    ("label,l,p,s,defined\nF-1,3,-4,6,1\n", "from LPS"),
    ("R A S\n-3 4 6\n", ""),
    ("id x y z\n1 -3 4 6\n2 -3 4 6\n", ""),
    ("-3 4 6 0.5\n-3 4 6 0.7\n", ""),
])
def test_units_indices_and_axes_are_followed(sample, table, remark):
    done = sample(table)
    np.testing.assert_allclose(grids.read_table(done.stdout)[0, :4], ROW, rtol=1e-6)
    assert remark in done.stderr and bool(remark) == bool(done.stderr)


@pytest.mark.parametrize("table", ["i,j,k\n1,2,3\n", "x,y,z,i,j,k\n-3,4,6,1,2,3\n", "x,y,z\n1,2,3\n"])
def test_with_index_the_indices_are_read(sample, table):
    np.testing.assert_allclose(grids.read_table(sample(table, "--index").stdout)[0, :4], [1, 2, 3, 23], rtol=1e-6)


@pytest.mark.parametrize("table, doubt", [
    ("1 1.0 0.4 0.2\n2 2.1 1.3 0.7\n", "its id or its x"),
    ("0,1,1,1\n1,3,1,2\n2,0,0,0\n", "its id or its x"),
    ("17;1,0;0,4;0,2\n5;2,1;1,3;0,7\n", "its id or its x"),
    ("1.0e+00 1.0 0.4 0.2 9\n2.0e+00 2.1 1.3 0.7 9\n", "its id or its x"),
    ("O 1 1.0 0.4 0.2\nH 2 2.1 1.3 0.7\n", "its id or its x"),
    ("1 1.0 0.4 0.2\n", "its id or its x"),
    ("0,1,2\n1.0,0.4,0.2\n", "pandas"),
    (",0,1,2\n0,1.0,0.4,0.2\n", "pandas"),
    ("0\t1\t2\t3\n1.5\t0.4\t0.2\t9\n", "pandas"),
    ("x (in),y (in),z (in)\n1,2,3\n", "no known length"),
    ("x (px),y (px),z (um)\n1,2,3\n", "same unit"),
    ('{\n  "rows": [\n    [1,2,3,4,5],\n    [1,2,3,4,5]\n  ]\n}\n', "JSON"),
])
def test_a_doubt_is_named(sample, table, doubt):
    done = sample(table, status=1)
    assert doubt in done.stderr and not done.stdout


@pytest.mark.parametrize("table", ["0,1,2\n", "0.0,1.0,2.0\n1,1,1\n", "x,y,z\n0,1,2\n1,1,1\n", "0 1 2 7\n0 1 3 7\n"])
def test_a_point_like_a_header_or_an_id_is_a_point(sample, table):
    np.testing.assert_allclose(grids.read_table(sample(table).stdout)[0, :4], [0, 1, 2, 8], rtol=1e-6)


def test_an_array_with_ids(splinecast, volumes, tmp_path):
    np.save(tmp_path / "ids.npy", [[0, 1, 0.4, 0.2], [1, 2.1, 1.3, 0.7]])
    assert "ids" in splinecast("sample", volumes / "ras.nii", "--points", tmp_path / "ids.npy", status=1).stderr


def test_what_the_volume_or_the_options_cannot_match(sample):
    assert "--index is given" in sample("x (mm),y (mm),z (mm)\n1,2,3\n", "--index", status=1).stderr
    assert "in RAS" in sample(FCSV.format("RAS", "-3,4,6", ""), volume="bare.nrrd", status=1).stderr
    done = sample("x (nm),y (nm),z (nm)\n-3,4,6\n", volume="bare.nrrd")
    assert "no unit of length" in done.stderr and grids.read_table(done.stdout)[0, 3] == pytest.approx(23)


def test_particles_follow_their_header(trace):
    done = trace("l,p,s,vx (mm/s),vy,vz,Charges,masses\n3,-4,6,1,2,3,-2,4\n")
    np.testing.assert_allclose(grids.read_table(done.stdout), [[-3, 4, 6, -1, -2, 3, 28 - 46, -2, 4]], rtol=1e-5)
    assert '"u, v, w" are not used' in trace("id,x,y,z,u,v,w\n1,-3,4,6,1,2,3\n").stderr


@pytest.mark.parametrize("table, doubt", [
    ("x,y,z,partial_charge\n1,1,1,-0.8\n", "may be meant for charge"),
    ("x,y,z,mass/charge\n1,1,1,18\n", "may be meant for"),
    ("x,y,z,vx (m/s)\n1,1,1,2\n", "give velocities in the volume's unit"),
    ("x_cm,y_cm,z_cm,vx\n0.1,0.1,0.1,2\n", "give velocities in the volume's unit"),
    ("1 1 1 1 0 0 0\n2 3 1 1 0 0 0\n", "its id or its x"),
    ("1 1 1 0 0 0 -1 4 77\n", "9 columns with no names"),
    ("1 1 1 0 0 0 -1 4 0 0\n", "10 columns with no names"),
])
def test_a_doubt_about_particles_is_named(trace, table, doubt):
    assert doubt in trace(table, status=1).stderr


@pytest.mark.parametrize("form", ["csv", "npy", "json"])
@pytest.mark.parametrize("given", ["charge,mass", "charge", "mass", "none"])
def test_a_trace_goes_on_from_its_own_output(splinecast, tmp_path, form, given):
    x, y, z = np.indices((17, 17, 17)) - 8
    volume = grids.write_nrrd(tmp_path / "well.nrrd", (x * x + y * y + z * z) / 2)
    # The third particle reaches a wall in the first half, and the fourth is never in the box.
    start = np.array([[9, 8, 7, 0, 1, 0], [6.5, 9, 8, 0.5, 0, 1], [8, 8, 8, 30, 1, 0], [40, 8, 8, 1, 0, 0]])
    extra = {name: [2, 0.3, 1.5, 7] if name == "charge" else [4, 1.7, 0.6, 9] for name in given.split(",")}
    extra.pop("none", None)
    names = ["x", "y", "z", "vx", "vy", "vz"]
    (tmp_path / "0.csv").write_text(
        ",".join([*names, *extra]) + "\n" + grids.as_text(np.column_stack([start, *extra.values()])))

    def run(table, steps, *options):
        return splinecast("trace", volume, "--particles", table, "--dt", 0.002, "--steps", steps, "--backend", "cpu",
                          *options, cwd=tmp_path)

    if form == "json":
        report = json.loads(run("0.csv", 1000, "--json").stdout)
        (tmp_path / "1.json").write_text(",".join(report["columns"]) + "\n" +
                                         grids.as_text(np.array(report["rows"], float)))
    else:
        run("0.csv", 1000, "-o", f"1.{form}")
    twice, once = run(f"1.{form}", 1000).stdout, run("0.csv", 2000).stdout
    assert twice.split("\n")[0].split(",") == [*names, "energy", *(["charge", "mass"] if extra else [])]
    np.testing.assert_allclose(grids.read_table(twice), grids.read_table(once), rtol=1e-6, atol=1e-6)
    rate = np.sqrt(extra.get("charge", [1])[0] / extra.get("mass", [1])[0])
    assert grids.read_table(twice)[0, 0] == pytest.approx(8 + np.cos(4 * rate), abs=1e-3)
