"""The slices' own window, their orientation, the mosaic and light backgrounds."""
import json

import numpy as np
import pytest
import volume_files
from drawing import along, radii

QUAD = {"layout": "quad", "size": (240, 240), "show_crosshair": "off", "filter": "linear"}
AXIAL, VIEW = np.s_[122:, :118], np.s_[122:, 122:]


def saved_window(studio, volume, **options):
    studio.draw(volume, save_scene=str(studio.folder / "scene.json"), **options)
    return json.loads((studio.folder / "scene.json").read_text())["layers"][0]["window"]


@pytest.fixture
def chest(studio):
    """Water in air, with a lung in it and one that is cut by the last wall."""
    x, y, z = np.indices((32, 32, 32)) - 15.5
    values = np.where(np.hypot(x, y) < 13, 40.0, -1000)
    values[(np.hypot(x, y) < 5) & (z > -6)] = -850
    values[4:7, 14:18] = 700
    return studio.save(values)


@pytest.mark.parametrize("window, grey", [("200,90", 0.25), ("brain", 0.5), ("Soft Tissue", 0.5), ("bone", 0.3)])
def test_a_window_changes_the_slices_alone(studio, chest, window, grey):
    plain, windowed = studio.draw(chest, **QUAD), studio.draw(chest, window=window, **QUAD)
    assert windowed[AXIAL][60 - 30, 60, 0] == pytest.approx(255 * grey, abs=3)
    np.testing.assert_array_equal(windowed[VIEW], plain[VIEW])
    other = studio.draw(chest, window=window, transfer="0:1,0,0,1", **QUAD)
    np.testing.assert_array_equal(other[AXIAL], windowed[AXIAL])


def test_the_files_own_window_is_the_default(studio, tmp_path):
    nibabel = pytest.importorskip("nibabel")
    image = nibabel.Nifti1Image(100 * np.exp(-radii(12) / 3), np.eye(4))
    image.header["cal_min"], image.header["cal_max"] = 10, 70
    image.to_filename(tmp_path / "scan.nii")
    assert saved_window(studio, tmp_path / "scan.nii") == [60, 40]
    volume_files.dicom_series(tmp_path / "series", WindowCenter=[35, 300], WindowWidth=[90, 1500])
    assert saved_window(studio, tmp_path / "series", transfer="ct-bone") == [90, 35]


@pytest.mark.parametrize("layout", [QUAD, {"mode": "slice", "size": (120, 120)}], ids=["quad", "single"])
@pytest.mark.parametrize("space, sign", [("right-anterior-superior", 1), ("left-posterior-superior", -1)])
def test_the_patients_right_is_on_the_side_that_the_convention_says(studio, layout, space, sign):
    volume = studio.save(sign * np.indices((16, 16, 16))[0] + 20.0, space=space)
    for radiological, rise in ("off", 1), ("on", -1):
        picture = studio.draw(volume, radiological=radiological, **layout)[..., 0]
        for pane in [picture[AXIAL], picture[:118, :118]] if "layout" in layout else [picture]:
            assert np.sign(pane[40, 80] - pane[40, 40]) == rise
            assert pane[54:66, :14].max() > 200, "it has no letter"


def test_the_crosshair_can_be_hidden(studio, chest):
    def is_coloured(shown):
        return np.ptp(studio.draw(chest, **{**QUAD, "show_crosshair": shown})[AXIAL], axis=2).max() > 30
    assert is_coloured("on") and not is_coloured("off")


def test_a_mosaic_has_its_slices_in_order(studio):
    volume = studio.save(np.indices((20, 20, 41))[2] * 1.0)
    picture = studio.draw(volume, size=(300, 200), layout="mosaic", mosaic_slices=5, mosaic_range="8,32",
                          window="40,20",
                          background="0,0,.5")
    middles = picture[50::100, 50::100].reshape(-1, 3)
    np.testing.assert_allclose(middles[:5, 0], np.linspace(8, 32, 5) / 40 * 255, atol=1)
    np.testing.assert_allclose(middles[5], [0, 0, 128], atol=1)


def test_a_slice_of_a_stack_faces_the_eye(studio):
    values = np.zeros((30, 30, 24))
    values[5:25, 5:25, 12] = 1
    turn = np.array([[1, 0, 0, 0], [0, 0.96, -0.28, 0], [0, 0.28, 0.96, 0], [0, 0, 0, 1]])
    bright = studio.draw(studio.save(values, turn), size=(90, 90), mode="slice", transfer="0:0,0,0,1;1:1,1,1,1",
                         orientation="off")[..., 0] > 200
    rows, columns = bright.any(1).sum(), bright.any(0).sum()
    assert rows == columns > 40 and bright.sum() >= rows * columns - 8


def test_on_white_the_air_is_white_and_the_lungs_are_dark(studio, chest):
    picture = studio.draw(chest, background="white", window="soft-tissue", quantity="ct", **QUAD)[..., 0]
    assert picture[AXIAL][8:22, 8:22].min() == 255 and picture[AXIAL][60, 60] == 0
    coronal = picture[:118, :118]
    assert coronal[30, 8:11].min() == 255 and coronal[20, 66] == 0
    clear = studio.draw(chest, channels=4, background="white", transparent="on", **QUAD)[AXIAL][..., 3]
    assert clear[8:22, 8:22].max() == 0 and clear[60, 60] == 255


def test_on_white_dark_tissue_in_a_corner_stays(studio):
    values = np.full((20, 20, 20), -100.0)
    values[8:12, 8:12], values[:2, 9] = -1000, 900
    picture = studio.draw(studio.save(values), background="white", window="brain", quantity="ct", mode="slice",
                          **along(2, [9.5, 9.5, 9], 20), size=(40, 40))
    assert picture[:8, :8].max() == 0
