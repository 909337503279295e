"""Rulers, angles and `stats`."""
import csv
import io
import json

import numpy as np
import pytest
from drawing import SKEW, along, smooth_noise
from grids import write_nrrd
from scipy import ndimage


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_rulers_and_angles_are_saved_and_exported(splinecast, tmp_path):
    splinecast("render", "example:phantom", "--size=32x32", "--ruler", '=a: "b", c:1,2,3,4,6,3', "--ruler=0,0,0,0,0,-2",
               "--angle", "Neck:1,0,0,0,0,0,-1,1,0", "--save-scene", tmp_path / "scene.json")
    splinecast("render", tmp_path / "scene.json", "--size=32x32", "--save-measurements", tmp_path / "sizes.csv")
    rows = table((tmp_path / "sizes.csv").read_text())
    assert [(row["name"], float(row["value"]), row["unit"]) for row in rows] == [
        ("'=a: \"b\", c", 5, "mm"), ("Ruler 2", 2, "mm"), ("Neck", 135, "degrees")]
    assert [rows[2][key] for key in ("x2", "y2", "z2")] == ["-1", "1", "0"]
    assert len(json.loads((tmp_path / "scene.json").read_text())["ruler"]) == 2


def test_a_slice_shows_only_the_rulers_that_lie_in_it(studio):
    volume = studio.save(np.zeros((20, 20, 20)))
    view = {"size": (200, 200), "mode": "slice", "transfer": "0:0,0,0,1", **along(2, [10, 10, 10], 20)}
    assert studio.draw(volume, ruler="2,10,10,10,10,10", **view)[100, 110:170, 0].min() > 100
    assert studio.draw(volume, ruler="2,10,13,10,10,13", **view).max() == 0


def check_statistics(rows, values, labels, voxel_volume):
    numbers = np.unique(labels[labels != 0])
    assert [int(row["label"]) for row in rows] == list(numbers)
    counts = ndimage.sum(np.ones_like(values), labels, numbers)
    known = np.where(np.isnan(values), 0, labels)
    values = np.nan_to_num(values.astype(float))
    expected = {"voxels": counts, "volume": counts * voxel_volume, "mean": ndimage.mean(values, known, numbers),
                "sd": ndimage.standard_deviation(values, known, numbers),
                "min": ndimage.minimum(values, known, numbers), "max": ndimage.maximum(values, known, numbers)}
    for column, numbers in expected.items():
        np.testing.assert_allclose([float(row[column]) for row in rows], numbers, rtol=1e-6, err_msg=column)


@pytest.mark.parametrize("memory", ["1G", "3M"], ids=["held", "streamed"])
def test_statistics_on_one_grid(splinecast, studio, tmp_path, memory):
    values = smooth_noise((150, 135, 40)) + 1000
    values[3:9, 4, 5] = np.nan
    labels = np.digitize(smooth_noise(values.shape, 2, 4), [-1, 0, 1]).astype(np.int16) * 7
    (tmp_path / "names.txt").write_text("7 Left,upper\n14 Right\n")
    rows = table(splinecast("stats", studio.save(values, SKEW), "--labels", studio.save(labels, SKEW), "--label-table",
                            tmp_path / "names.txt", "--host-memory", memory).stdout)
    check_statistics(rows, values, labels, abs(np.linalg.det(SKEW)))
    assert [row["name"] for row in rows][1:] == ["Right", ""]


def test_statistics_with_labels_on_another_grid_in_another_space(splinecast, studio, tmp_path):
    values, coarse = smooth_noise((20, 24, 16)), np.random.default_rng(1).integers(0, 5, (10, 12, 8), np.int16)
    # Twice the voxel, in LPS.
    affine = np.array([[-2, 0, 0, -0.5], [0, -2, 0, -0.5], [0, 0, 2, 0.5], [0, 0, 0, 1]])
    labels = write_nrrd(tmp_path / "labels.nrrd", coarse, affine, "left-posterior-superior")
    done = splinecast("stats", studio.save(values), "--labels", labels)
    check_statistics(table(done.stdout), values, np.kron(coarse, np.ones((2, 2, 2), int)), 1)
    assert done.stderr == ""
    assert "reach beyond" in splinecast("stats", studio.save(values[:12]), "--labels", labels).stderr


def test_what_cannot_be_measured(splinecast, studio):
    values = studio.save(smooth_noise((8, 8, 8)))
    assert "whole numbers" in splinecast("stats", values, "--labels", values, status=1).stderr
    far = studio.save(np.ones((4, 4, 4)), np.eye(4) + 50 * np.eye(4, k=3))
    assert "none of its labels" in splinecast("stats", values, "--labels", far, status=1).stderr
    assert "--channel" in splinecast("stats", "example:cells", "--labels", far, status=2).stderr


def test_from_python(package, monkeypatch, splinecast, tmp_path):
    monkeypatch.setenv("SPLINECAST", str(splinecast.path))
    values = smooth_noise((9, 8, 7))
    labels = np.random.default_rng(1).integers(0, 4, values.shape)
    check_statistics(package.stats(values, labels), values, labels, 1)
    package.render_to(tmp_path / "ruler.png", values, (16, 16), ruler={"Gap": [(0, 0, 0), (3, 4, 0)]},
                      save_measurements=tmp_path / "sizes.csv")
    assert table((tmp_path / "sizes.csv").read_text())[0].items() >= {"name": "Gap", "value": "5"}.items()
