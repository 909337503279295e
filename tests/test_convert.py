import subprocess

import nibabel
import numpy as np
import pytest
from ase.io.cube import read_cube
from scipy import ndimage

import volume_files as files
from volume_files import CELL, FLIP, FRAMES, OBLIQUE, VALUES, affine


@pytest.mark.parametrize("name", ["out.nii", "out.NII.gz"])
def test_nibabel_reads_nifti_in_ras(splinecast, tmp_path, name):
    splinecast("convert", files.metaimage(tmp_path / "a.mha"), "-o", tmp_path / name)
    image = nibabel.load((tmp_path / name).rename(tmp_path / name.lower()))
    np.testing.assert_array_equal(image.dataobj, VALUES)
    assert (image.get_data_dtype(), image.header.get_xyzt_units()[0]) == (np.int16, "mm")
    for matrix in [image.get_sform(), image.get_qform()]:
        np.testing.assert_allclose(matrix, FLIP @ OBLIQUE, atol=1e-5)


@pytest.mark.parametrize("values, matrix", [(FRAMES / 3, OBLIQUE * [1, -1, 1, 1]), (np.ones(
    (40000, 2, 1)), affine(CELL))], ids=["frames", "long and skewed"])
def test_nifti_round_trip(splinecast, tmp_path, values, matrix):
    splinecast("convert", files.nifti(tmp_path / "a.nii.gz", values, matrix, "Nifti2Image"), "-o", tmp_path / "b.nii")
    image = nibabel.load(tmp_path / "b.nii")
    np.testing.assert_array_equal(image.dataobj, values.astype("f4"))
    np.testing.assert_allclose(image.affine, matrix, atol=1e-5)
    qform, code = image.get_qform(coded=True)
    assert code == 0 if len(values) > 7 else np.allclose(qform, matrix, atol=1e-5)


def test_teem_reads_nrrd(splinecast, read, tmp_path):
    splinecast("convert", files.nifti(tmp_path / "a.nii", FRAMES), "-o", tmp_path / "b.nrrd")
    text = subprocess.check_output(["teem-unu", "save", "-i", tmp_path / "b.nrrd", "-f", "nrrd", "-e", "ascii"],
                                   text=True)
    header, samples = text.split("\n\n")
    np.testing.assert_array_equal(np.array(samples.split(), float), FRAMES.ravel("F"))
    assert "right-anterior-superior" in header and "space origin: (10,-20,30)" in header
    read(files.written(tmp_path / "teem.nrrd", text)).check(FRAMES, OBLIQUE)


def test_nrrd_keeps_what_the_field_is(splinecast, read, tmp_path):
    splinecast("convert", files.chgcar(tmp_path / "CHGCAR"), "-o", tmp_path / "b.nrrd")
    subprocess.run(["teem-unu", "minmax", tmp_path / "b.nrrd"], check=True, capture_output=True)
    info = read(tmp_path / "b.nrrd").check(VALUES, files.IN_CELL).info
    assert [info[key] for key in ["periodic", "unit", "quantity", "value_unit"]
            ] == [True, "angstrom", "electron-density", "e/angstrom^3"]


def test_ase_reads_a_cube(splinecast, tmp_path):
    done = splinecast("convert", files.chgcar(tmp_path / "CHGCAR", spin=True), "-o", tmp_path / "b.cube")
    assert "only frame 0 of 2" in done.stderr
    with open(tmp_path / "b.cube") as file:
        cube = read_cube(file)
    np.testing.assert_allclose(cube["data"], VALUES, rtol=1e-6)
    np.testing.assert_allclose(cube["atoms"].cell, CELL, atol=1e-6)
    np.testing.assert_allclose(cube["atoms"].positions, files.crystal().positions, atol=1e-6)
    assert cube["atoms"].get_chemical_symbols() == ["Ga", "As"]


@pytest.mark.parametrize("name, order", [("cubic", 3), ("linear", 1)])
def test_resampling_a_periodic_grid_matches_scipy(splinecast, read, tmp_path, name, order):
    splinecast("convert", files.chgcar(tmp_path / "CHGCAR"), "--resample", "14x9x4", "--filter", name, "-o",
               tmp_path / "b.nrrd")
    got = read(tmp_path / "b.nrrd")
    places = np.mgrid[0:7:0.5, 0:6:2 / 3, 0:5:1.25]
    np.testing.assert_allclose(got.values,
                               ndimage.map_coordinates(VALUES.astype(float), places, order=order, mode="grid-wrap"),
                               atol=1e-3)
    np.testing.assert_allclose(got.matrix, affine(CELL.T / [14, 9, 4]), atol=1e-9)
    assert got.info["periodic"]


@pytest.mark.parametrize("name", ["cubic", "catmull-rom", "bspline", "linear"])
@pytest.mark.parametrize("grid, dims", [("0.4", [9, 11, 25]), ("14,3,5", [14, 3, 5])])
def test_a_linear_field_stays_in_place(splinecast, read, tmp_path, name, grid, dims):
    def field(matrix, shape):
        return np.einsum("i,ij,j...->...", [1, 2, 3], matrix[:3, :3], np.indices(shape)) + matrix[:3, 3] @ [1, 2, 3]

    path = files.nifti(tmp_path / "a.nii", field(OBLIQUE, VALUES.shape))
    splinecast("convert", path, "--resample", grid, "--filter", name, "-o", tmp_path / "b.nrrd")
    got = read(tmp_path / "b.nrrd")
    np.testing.assert_allclose(got.values, field(got.matrix, dims), atol=1e-4)
    np.testing.assert_allclose(got.matrix @ [*(np.array(dims) - 1) / 2, 1], OBLIQUE @ [3, 2.5, 2, 1], atol=1e-5)


def test_a_failure_leaves_the_old_file(splinecast, tmp_path):
    source, old = files.npy(tmp_path / "a.npy", VALUES), files.written(tmp_path / "b.nrrd", "old")
    assert "--resample" in splinecast("convert", source, "--resample", "0", "-o", old, status=2).stderr
    assert "memory" in splinecast("convert", source, "--resample", "1e-4", "-o", old, status=1).stderr
    assert ".cube" in splinecast("convert", source, "-o", tmp_path / "b.mha", status=2).stderr
    assert old.read_text() == "old" and sorted(tmp_path.iterdir()) == [source, old]
