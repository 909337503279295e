import gzip
import re
import shutil
import struct
from pathlib import Path

import numpy as np
import pydicom
import pytest

import volume_files as files
from volume_files import FRAMES, OBLIQUE, TURN, VALUES, dicom, dicom_series, slice_position, written


def test_a_series_by_its_folder_or_any_file(read, tmp_path):
    folder = dicom_series(tmp_path / "study" / "series")
    written(folder / "notes.txt", "no image")
    for path in [folder, folder / "IM3", folder.parent]:
        info = read(path).check(VALUES, OBLIQUE).info
        assert (info["space"], info["quantity"], info["value_unit"], info["warnings"]) == ("LPS", "ct", "HU", [])


def test_stray_bytes_after_the_pixels(read, tmp_path):
    path = files.enhanced_dicom(tmp_path / "a.dcm")
    read(written(path, path.read_bytes() + b"\xff" * 13)).check(VALUES, OBLIQUE)


@pytest.mark.parametrize("command, planar", [("dcmconv", 0), ("dcmconv", 1), ("dcmcrle", 0), ("dcmcrle", 1),
                                             ("dcmcjpls", 1), ("dcmcjpeg", 0)])
def test_colour(read, tmp_path, command, planar):
    pixels = FRAMES.astype("u1").transpose((2, 3, 1, 0) if planar else (2, 1, 0, 3))
    path = dicom(tmp_path / "a.dcm", VALUES.T.astype("u1"), SamplesPerPixel=3, PhotometricInterpretation="RGB",
                 PlanarConfiguration=planar, PixelData=pixels.tobytes())
    read(files.recoded(path, command)).check(FRAMES)
    if command == "dcmcjpeg":  # JPEG data has its own order, whatever the attribute says
        data = pydicom.dcmread(path)
        data.PlanarConfiguration = 1
        data.save_as(path)
        read(path).check(FRAMES)


@pytest.mark.parametrize("options", [{"offsets": True}, {"offsets": False}, {"offsets": False, "no_jp2": False}])
def test_jpeg2000_frames_in_several_fragments(read, tmp_path, options):
    """The frames lie at one position, so all but the one asked for are passed over."""
    path = dicom(tmp_path / "a.dcm", VALUES.T, SliceThickness=0)
    read(files.jpeg2000(path, parts=3, **options)).check(VALUES[:, :, None, :])


def test_jpeg2000_colour(read, tmp_path):
    path = dicom(tmp_path / "a.dcm", VALUES.T.astype("u1"), SamplesPerPixel=3, PhotometricInterpretation="RGB",
                 PlanarConfiguration=1, PixelData=FRAMES.astype("u1").transpose(2, 3, 1, 0).tobytes())
    read(files.jpeg2000(path, mct=1)).check(FRAMES)


def test_jpeg2000_that_is_cut_or_of_another_size(read, tmp_path):
    data = pydicom.dcmread(files.jpeg2000(dicom(tmp_path / "a.dcm", VALUES[0])))
    data.Rows += 1
    data.save_as(tmp_path / "a.dcm")
    read.refuses(tmp_path / "a.dcm", because="is not 5 x 7")
    data.Rows -= 1
    data.PixelData = pydicom.encaps.encapsulate([next(pydicom.encaps.generate_pixel_data_frame(data.PixelData))[:-20]])
    data.save_as(tmp_path / "a.dcm")
    read.refuses(tmp_path / "a.dcm", because="cut short or damaged")


def test_implicit_types_without_a_dictionary(read, tmp_path):
    path = files.enhanced_dicom(tmp_path / "a.dcm", implicit=True)
    read(path, env={"DCMDICTPATH": str(tmp_path / "missing")}).check(VALUES, OBLIQUE)


@pytest.mark.parametrize("pack", [files.deflated_dicom, lambda path: written(path, gzip.compress(path.read_bytes()))],
                         ids=["deflated", "gzip"])
def test_a_file_that_is_compressed_as_a_whole(read, tmp_path, pack):
    values = np.tile(VALUES, (9, 9, 1))
    path = pack(dicom(tmp_path / "a.dcm", values.T))
    read(path).check(values)
    read.refuses(written(path, path.read_bytes()[:-100]), because="cut short")


@pytest.mark.parametrize("recode", [files.deflated_dicom, files.jpeg2000])
def test_a_header_that_promises_one_frame_more(read, tmp_path, recode):
    data = pydicom.dcmread(recode(dicom(tmp_path / "a.dcm", VALUES.T)))
    data.NumberOfFrames = 6
    data.save_as(tmp_path / "a.dcm")
    read.refuses(tmp_path / "a.dcm", because="cut short")


@pytest.mark.parametrize("syntax, cause", [("1.2.840.10008.1.2.4.201", "High-throughput JPEG 2000"),
                                           ("1.2.840.10008.1.2.4.110", "JPEG XL"), ("1.2.840.10008.1.2.4.102", "MPEG"),
                                           ("1.2.840.10008.1.2.4.999", "1.2.840.10008.1.2.4.999")])
def test_other_compressions_are_refused_by_name(read, tmp_path, syntax, cause):
    path = files.jpeg2000(dicom(tmp_path / "a.dcm", VALUES.T))
    content = bytearray(path.read_bytes().replace(b"\x16\0" + pydicom.uid.JPEG2000Lossless.encode(),
                                                  b"\x18\0" + syntax.encode() + b"\0"))
    content[140] += 2  # the length of the meta information
    written(path, content)
    assert "damaged" not in read.refuses(path, because=cause)


def test_dcmtk_needs_its_guard_against_deep_sequences(read, tmp_path):
    level = struct.pack("<HH2sHIHHI", 0x5200, 0x9229, b"SQ", 0, 0xFFFFFFFF, 0xFFFE, 0xE000, 0xFFFFFFFF)
    path = dicom(tmp_path / "a.dcm", VALUES[0], PixelData=None)
    read.refuses(written(path, path.read_bytes() + 100_000 * level), because="nested past the limit")


def test_the_listing_shows_patient_date_and_number(read, tmp_path):
    dicom_series(tmp_path / "a", SpecificCharacterSet="ISO_IR 100", PatientName="Müller^Test", PatientID="7",
                 StudyDate="20200131")
    dicom_series(tmp_path / "b", VALUES + 1, SeriesInstanceUID="1.2.4", PatientID="B", SeriesDate="20210228")
    listing = read.refuses(tmp_path, because="Müller Test (7), 2020-01-31, series 1, CT")
    assert "B, 2021-02-28, series 1, CT  (1.2.4)" in listing


def test_series_without_a_uid_are_kept_apart_and_found_again(read, tmp_path):
    dicom_series(tmp_path / "b", SeriesInstanceUID=None, PatientID="B")
    dicom_series(tmp_path / "c", VALUES + 1, SeriesInstanceUID=None, PatientID="C")
    identity = re.search(r"B, series 1, CT  \((.*)\)", read.refuses(tmp_path, because="2 series"))[1]
    dicom_series(tmp_path / "a", VALUES + 2, SeriesInstanceUID=None, PatientID="A")
    read(tmp_path, "--series", identity).check(VALUES)


def test_a_file_of_several_frames_opens_alone_under_its_own_uid(read, tmp_path):
    files.enhanced_dicom(tmp_path / "b.dcm")
    read(files.enhanced_dicom(tmp_path / "a.dcm"), "--series", "1.2.3.1").check(VALUES)


def test_foreign_files_do_not_spoil_a_folder(read, tmp_path):
    folder = dicom_series(tmp_path / "disc" / "s")
    dicom(folder / "XX_1", VALUES[0], PixelData=None, SOPClassUID="1.3.46.670589.11.0.0.12.2")
    dicom(folder / "capture", VALUES[1], SOPClassUID=pydicom.uid.SecondaryCaptureImageStorage)
    written(folder / "empty.dcm", "")
    written(folder / "notes.dcm", "these are no pixels " * 20)
    files.png(folder / "preview.png", VALUES[0].astype("u1"))
    files.png(folder.parent / "logo.png", VALUES[0].astype("u1"))
    written(folder.parent / "cut.dcm", (folder / "IM0").read_bytes()[:200])
    for path in [folder, folder.parent, folder / "IM0"]:
        warnings = read(path).check(VALUES, OBLIQUE).warnings
        assert "empty.dcm" in warnings and "notes.dcm" in warnings and "captures" in warnings


def test_tiles_are_no_slices(read, tmp_path):
    dicom_series(tmp_path / "s")
    dicom_series(tmp_path / "s", matrix=OBLIQUE @ files.affine([1, 1, 1], [7, 0, 0]), prefix="B")
    read.refuses(tmp_path / "s", because="as tiles")
    read.refuses(dicom(tmp_path / "slide.dcm", VALUES.T, TotalPixelMatrixColumns=35), because="tiles")


def test_several_series_are_listed_and_picked(read, tmp_path):
    folder = dicom_series(tmp_path / "study", series=3, SeriesDescription="Soft tissue")
    dicom_series(folder, VALUES + 1, prefix="B", series=12, SeriesDescription="Bone")
    listing = read.refuses(folder, because="--series")
    assert "Soft tissue" in listing and "7 x 6 x 5" in listing and "1.2.3.12" in listing
    for choice in [12, "bone", "1.2.3.12"]:
        read(folder, "--series", choice).check(VALUES + 1)
    read(folder / "IM0").check(VALUES)
    read.refuses(folder, "--series", 7, because="0 series match")


def test_each_slice_has_its_own_rescale_and_spare_bits_are_masked(read, tmp_path):
    for k in range(5):
        stored = (-VALUES[:, :, k].T & 0x0FFF) | 0x5000
        dicom(tmp_path / "s" / str(k), stored, slice_position(k), RescaleSlope=k + 1, RescaleIntercept=k, BitsStored=12,
              HighBit=11)
    read(tmp_path / "s").check(-VALUES * np.arange(1, 6) + np.arange(5))


def test_gantry_tilt_is_a_shear(read, tmp_path):
    sheared = OBLIQUE.copy()
    sheared[:3, 2] += 0.7 * TURN[:, 1]
    assert read(dicom_series(tmp_path / "s", matrix=sheared)).check(VALUES, sheared).warnings == ""


def test_a_missing_slice_is_interpolated_with_a_warning(read, tmp_path):
    (dicom_series(tmp_path / "s") / "IM0").unlink()
    due = VALUES.astype(float)
    due[:, :, 2] = (due[:, :, 1] + due[:, :, 3]) / 2
    got = read(tmp_path / "s")
    np.testing.assert_allclose(got.values, due, atol=1e-3)
    assert "uneven, from 2 to 4 mm" in got.warnings


def test_repeated_positions_are_frames(read, tmp_path):
    for time in range(3):
        rounded = OBLIQUE + files.affine([0, 0, 0], [0.001 * time] * 3)
        dicom_series(tmp_path / "s", FRAMES[..., time], rounded, prefix=f"{9 - time}_", AcquisitionNumber=time)
    read(tmp_path / "s").check(FRAMES, OBLIQUE)
    (tmp_path / "s" / "8_0").unlink()
    read.refuses(tmp_path / "s", because="images are missing")


def test_scouts_and_copies_are_left_out(read, tmp_path):
    folder = dicom_series(tmp_path / "s")
    dicom(folder / "scout", VALUES[0], ImageOrientationPatient=[f"{value:.6f}" for value in TURN.T[1:].ravel()])
    shutil.copy(folder / "IM1", folder / "IM1 (copy)")
    warnings = read(folder).check(VALUES, OBLIQUE).warnings
    assert "across" in warnings and "copies" in warnings


@pytest.mark.parametrize("changes, cause", [
    ({"ImageOrientationPatient": [1, 0, 0, 0, 1, 0]}, "orientation"),
    ({"PixelSpacing": [1, 1]}, "pixel spacing"),
    ({"Rows": 5}, "size"),
    ({"position": slice_position(2) + 3 * TURN[:, 0]}, "off the line"),
    ({"Rows": 9}, "cut short"),
])
def test_an_odd_slice_is_refused_by_name(read, tmp_path, changes, cause):
    folder = dicom_series(tmp_path / "s")
    dicom(folder / "IM0", VALUES[:, :, 2].T, **{"position": slice_position(2), **changes})
    assert "IM0" in read.refuses(folder, because=cause)


def test_a_cut_slice_is_refused_by_name(read, tmp_path):
    folder = dicom_series(tmp_path / "s")
    content = (folder / "IM2").read_bytes()
    for length in [200, content.index(b"\x28\0\x02\0US"), len(content) - 100, len(content) - 10]:
        written(folder / "IM2", content[:length])
        read.refuses(folder, because="IM2")


@pytest.mark.parametrize("name, plain", [
    ("MR_small_RLE", "MR_small"),
    ("MR_small_bigendian", "MR_small"),
    ("MR_small_jpeg_ls_lossless", "MR_small"),
    ("MR_small_jp2klossless", "MR_small"),
    ("J2K_pixelrep_mismatch", "J2K_pixelrep_mismatch"),
    ("rtdose_rle", "rtdose"),
    ("rtdose_expb", "rtdose"),
    ("SC_rgb_rle_2frame", "SC_rgb_rle_2frame"),
    ("image_dfl", "image_dfl"),
    ("ExplVR_BigEnd", "ExplVR_BigEnd"),
])
def test_pydicom_agrees_on_its_own_files(read, tmp_path, name, plain):
    folder = Path(pydicom.__file__).parent / "data" / "test_files"
    data = pydicom.dcmread(folder / f"{plain}.dcm")
    due = data.pixel_array.reshape(-1, data.Rows, data.Columns, data.SamplesPerPixel) * float(
        data.get("DoseGridScaling", 1))
    got = read(shutil.copy(folder / f"{name}.dcm", tmp_path), "--missing", "none")
    np.testing.assert_allclose(got.values.squeeze(), due.transpose(2, 1, 0, 3).squeeze(), rtol=1e-6)


@pytest.mark.filterwarnings("ignore:The DICOM readers")
def test_nibabel_agrees_on_a_siemens_mosaic(read, tmp_path):
    from nibabel.nicom import dicomwrappers
    path = Path(dicomwrappers.__file__).parent / "tests" / "data" / "siemens_dwi_0.dcm.gz"
    if not path.exists():
        pytest.skip("nibabel is installed without its test files")
    with gzip.open(path) as file:
        data = pydicom.dcmread(file)
    data.PixelData = np.random.default_rng(0).integers(0, 4000, (data.Rows, data.Columns), "u2").tobytes()
    data.save_as(tmp_path / "mosaic.dcm")
    mosaic = dicomwrappers.wrapper_from_data(data)
    read(tmp_path / "mosaic.dcm").check(mosaic.get_data().transpose(1, 0, 2), mosaic.affine[:, [1, 0, 2, 3]])
