"""Resampling with `convert`, and its failures. test_convert_formats.py has what the files hold."""
import numpy as np
import pytest
from scipy import ndimage

import volume_files as files
from volume_files import CELL, OBLIQUE, VALUES, affine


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
    splinecast("convert", path, "--resample", grid, "--filter", name, "--edge", "natural", "-o", tmp_path / "b.nrrd")
    got = read(tmp_path / "b.nrrd")
    np.testing.assert_allclose(got.values, field(got.matrix, dims), atol=1e-4)
    np.testing.assert_allclose(got.matrix @ [*(np.array(dims) - 1) / 2, 1], OBLIQUE @ [3, 2.5, 2, 1], atol=1e-5)


def test_resampling_reflects_at_the_walls_by_default(splinecast, tmp_path):
    noise = np.random.default_rng(2).random((6, 5, 4), np.float32)
    splinecast("convert", files.npy(tmp_path / "a.npy", noise), "--resample", "24x20x16", "--filter", "linear", "-o",
               tmp_path / "b.npy")
    np.testing.assert_allclose(np.load(tmp_path / "b.npy"),
                               ndimage.zoom(noise, 4, order=1, mode="reflect", grid_mode=True), atol=1e-5)


def test_a_failure_leaves_the_old_file(splinecast, tmp_path):
    source, old = files.npy(tmp_path / "a.npy", VALUES), files.written(tmp_path / "b.nrrd", "old")
    assert "--resample" in splinecast("convert", source, "--resample", "0", "-o", old, status=2).stderr
    assert "memory" in splinecast("convert", source, "--resample", "1e-4", "-o", old, status=1).stderr
    assert ".cube" in splinecast("convert", source, "-o", tmp_path / "b.mha", status=2).stderr
    assert old.read_text() == "old" and sorted(tmp_path.iterdir()) == [source, old]
