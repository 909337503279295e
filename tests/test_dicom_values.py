"""What the values of a DICOM series mean: units, padding and segmentations."""
import numpy as np
import pydicom
import pytest
from pydicom.pixel_data_handlers import apply_modality_lut, pack_bits

from scan_files import items, multi_frame
from volume_files import OBLIQUE, VALUES, dicom, dicom_series, slice_position

SEG = {"Modality": "SEG", "SOPClassUID": pydicom.uid.SegmentationStorage}


@pytest.mark.parametrize("attributes, unit, quantity", [
    ({"RescaleType": "HU"}, "HU", "ct"),
    ({"RescaleType": "Hounsfield Unit"}, "HU", "ct"),
    ({"RescaleType": "Z_EFF"}, "Z_EFF", "unknown"),
    ({"RescaleType": "US"}, "", "unknown"),
    ({"Modality": "PT", "Units": "BQML"}, "Bq/ml", "unknown"),
    ({"Modality": "MR", "RescaleType": "normalized"}, "", "mri"),
])
def test_the_unit(splinecast, tmp_path, attributes, unit, quantity):
    info = splinecast.json("info", dicom_series(tmp_path, **attributes))
    assert (info["value_unit"] or "", info["quantity"]) == (unit, quantity)


def test_a_real_world_mapping_stands_in_for_a_rescale(read, tmp_path):
    mapping = items({"RealWorldValueSlope": 0.25, "RealWorldValueIntercept": 3,
                     "MeasurementUnitsCodeSequence": items({"CodeValue": "ms"})})
    got = read(dicom_series(tmp_path, Modality="MR", RealWorldValueMappingSequence=mapping)).check(VALUES / 4 + 3)
    assert got.info["value_unit"] == "ms"


def test_a_modality_table_is_applied_as_pydicom_does(read, tmp_path):
    table = items({})
    table[0].add_new("LUTDescriptor", "US", [50, 20, 16])
    table[0].add_new("LUTData", "US", (np.arange(50)**2).tolist())
    path = dicom(tmp_path / "a.dcm", VALUES.T.astype("u2"), Modality="XA", ModalityLUTSequence=table)
    data = pydicom.dcmread(path)
    read(path).check(apply_modality_lut(data.pixel_array, data).T)


@pytest.mark.parametrize("slopes", [[0.3] * 5, [1, 2, 3, 4, 5]], ids=["one scale", "a scale for each slice"])
@pytest.mark.parametrize("kind, padding, limit", [("SS", -900, None), ("US", 65536 - 900, None), ("SS", -890, -950)])
def test_padding_is_missing(splinecast, tmp_path, slopes, kind, padding, limit):
    stored = VALUES.copy()
    stored[0] = -900
    for k in range(5):
        path = dicom(tmp_path / str(k), stored[:, :, k].T, slice_position(k), Modality="MR", RescaleSlope=slopes[k],
                     RescaleIntercept=-7.1)
        data = pydicom.dcmread(path)
        data.add_new("PixelPaddingValue", kind, padding)
        if limit:
            data.add_new("PixelPaddingRangeLimit", kind, limit)
        data.save_as(path)
    info, due = splinecast.json("info", tmp_path), VALUES[1:] * slopes - 7.1
    assert (info["min"], info["mean"]) == pytest.approx((due.min(), due.mean()), rel=1e-6)


def test_monochrome1_keeps_its_stored_values(read, tmp_path):
    read(dicom_series(tmp_path, PhotometricInterpretation="MONOCHROME1")).check(VALUES)


def test_wide_integers_stay_exact(read, tmp_path):
    values = VALUES.astype("u4") + 614454272
    assert (read(dicom_series(tmp_path, values, Modality="OT")).values == values).all()


@pytest.mark.parametrize("measures", [{"SpacingBetweenSlices": 2, "SliceThickness": 3}, {"SliceThickness": 2}])
def test_the_gaps_of_a_label_map_are_background(read, tmp_path, measures):
    labels = VALUES.astype("u1") % 6
    labels[:, :, 1::2] = 0
    path = multi_frame(tmp_path / "a.dcm", labels.T[[4, 0, 2]], [4, 0, 2], [{}] * 3, measures,
                       SegmentationType="LABELMAP", **SEG)
    got = read(path).check(labels, OBLIQUE)
    assert (got.info["quantity"], got.warnings) == ("labels", "")


def segmentation(path, masks, kind="BINARY", **attributes):
    """`masks` has each segment's values by its number. Empty frames are left out."""
    places = [(number, k) for number, mask in masks.items() for k in range(5) if mask[:, :, k].any()]
    pixels = np.stack([masks[number][:, :, k].T for number, k in places]).astype("u1")
    if kind == "BINARY":  # a frame of 42 bits ends within a byte
        attributes.update(BitsAllocated=1, BitsStored=1, HighBit=0, PixelData=pack_bits(pixels.ravel()))
    groups = [{"SegmentIdentificationSequence": {"ReferencedSegmentNumber": number}} for number, _ in places]
    names = items(*({"SegmentNumber": number, "SegmentLabel": f"organ {number}"} for number in masks))
    return multi_frame(path, pixels, [k for _, k in places], groups, {"SpacingBetweenSlices": 2}, SegmentSequence=names,
                       SegmentationType=kind, **SEG, **attributes)


@pytest.mark.parametrize("numbers", [[1], [2, 1, 300]])
def test_segments_of_one_bit_become_labels(read, tmp_path, numbers):
    labels = np.array([0, *numbers])[VALUES % (len(numbers) + 1)]
    labels[:, :, 1:3] = 0
    got = read(segmentation(tmp_path / "a.dcm", {number: labels == number for number in numbers}))
    assert (got.check(labels, OBLIQUE).info["quantity"], got.warnings) == ("labels", "")


def test_segments_that_overlap(read, tmp_path):
    masks = {2: VALUES > 90, 1: VALUES > 30}
    assert "overlap" in read(segmentation(tmp_path / "a.dcm", masks)).check(1 * masks[1] + masks[2]).warnings
    got = read(segmentation(tmp_path / "a.dcm", masks, SegmentsOverlap="YES"))
    assert got.check(1 * np.stack([masks[1], masks[2]], -1)).info["channels"] == ["organ 1", "organ 2"]


def test_a_fractional_segment_runs_from_0_to_1(read, tmp_path):
    read(segmentation(tmp_path / "a.dcm", {1: VALUES}, "FRACTIONAL", MaximumFractionalValue=200)).check(VALUES / 200)


def test_a_segmentation_is_never_resampled(read, tmp_path):
    path = multi_frame(tmp_path / "a.dcm", VALUES.T[:3].astype("u1"), [0, 1, 2.5], [{}] * 3, {"SliceThickness": 2},
                       SegmentationType="LABELMAP", **SEG)
    read.refuses(path, because="cannot be resampled")
