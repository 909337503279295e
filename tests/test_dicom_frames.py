"""DICOM images that share a position are times or components, and the tiles of a mosaic are slices."""
import itertools

import numpy as np
import pytest
from pydicom.tag import Tag

import volume_files as files
from scan_files import MR, add_private, bytes_read, decimals, items, multi_frame
from volume_files import FRAMES, OBLIQUE, ORIGIN, TURN, VALUES, dicom, slice_position

SIX = np.concatenate([FRAMES, FRAMES + 500], axis=-1)


def shuffled_series(folder, attributes, values=FRAMES, finish=lambda path, frame: None):
    """A frame for each of `attributes`. Names and instance numbers put them in another order at each position."""
    for k, frame in itertools.product(range(5), range(len(attributes))):
        number = 10 * k + (frame + k + 1) % len(attributes)
        finish(dicom(folder / f"IM{number}", values[:, :, k, frame].T, slice_position(k),
                     **{"InstanceNumber": number, **MR, **attributes[frame]}), frame)
    return folder


@pytest.mark.parametrize("key, values, names", [
    ("EchoTime", [5, 10, 20.5], ["TE=5ms", "TE=10ms", "TE=20.5ms"]),
    ("EchoNumbers", [1, 2, 3], ["0", "1", "2"]),
    ("InversionTime", [100, 200, 900], ["TI=100ms", "TI=200ms", "TI=900ms"]),
    ("ImageType", [["ORIGINAL", "PRIMARY", part] for part in "MRI"], ["magnitude", "real", "imaginary"]),
    ("DiffusionBValue", [0, 500, 1000], ["b=0", "b=500", "b=1000"]),
    ("DiffusionGradientOrientation", [[0, 0, 1], [0, 1, 0], [1, 0, 0]], ["b=0 (0,0,1)", "b=0 (0,1,0)", "b=0 (1,0,0)"]),
])
def test_components_of_a_classic_series(read, tmp_path, key, values, names):
    info = read(shuffled_series(tmp_path, [{key: value} for value in values])).check(FRAMES, OBLIQUE).info
    assert (info["channels"], info["times"]) == (names, 1)


@pytest.mark.parametrize("attributes, step", [
    ([{"TemporalPositionIdentifier": t + 1, "RepetitionTime": 2500, "ScanningSequence": "EP"} for t in range(3)], 2.5),
    ([{"TemporalPositionIdentifier": t + 1, "RepetitionTime": 4, "ScanningSequence": "GR"} for t in range(3)], None),
    ([{"TriggerTime": 40 * t} for t in range(3)], 0.04),
    ([{"FrameReferenceTime": time} for time in [5000, 15000, 60000]], None),
    ([{"AcquisitionDate": date, "AcquisitionTime": time}
      for date, time in [("20201231", "235957.5"), ("20210101", "000000.5"), ("20210101", "000003.5")]], 3),
], ids=["echo-planar", "unknown", "cine", "uneven", "midnight"])
def test_times_of_a_classic_series(splinecast, read, tmp_path, attributes, step):
    folder = shuffled_series(tmp_path / "s", attributes)
    assert read(folder).check(FRAMES).info["times"] == 3
    assert splinecast.json("info", folder)["time_step"] == pytest.approx(step)


def test_echoes_and_times_are_two_axes(read, tmp_path):
    attributes = [{"EchoTime": echo, "AcquisitionNumber": time} for echo in [10, 30] for time in range(3)]
    folder = shuffled_series(tmp_path, attributes, SIX)
    info = read(folder).check(SIX).info
    assert (info["channels"], info["times"]) == (["TE=10ms", "TE=30ms"], 3)
    read(folder, "--channel", 1, "--time", 2).check(SIX[..., 5])


def test_gradients_keep_their_order_of_acquisition(read, tmp_path):
    attributes = [{"AcquisitionNumber": n, "DiffusionBValue": b} for n, b in enumerate([0, 0, 2000, 1000, 0, 500])]
    info = read(shuffled_series(tmp_path, attributes, SIX)).check(SIX).info
    assert (info["channels"][2:4], info["times"]) == (["b=2000", "b=1000"], 1)


@pytest.mark.parametrize("group, creator, element", [
    (0x19, "SIEMENS MR HEADER", lambda b: (0x0C, "IS", b)),
    (0x43, "GEMS_PARM_01", lambda b: (0x39, "IS", [10**9 + b, 8, 0, 0])),
    (0x2001, "Philips Imaging DD 001", lambda b: (0x03, "FL", b)),
], ids=["siemens", "ge", "philips"])
def test_private_b_values(read, tmp_path, group, creator, element):
    shuffled_series(tmp_path, [{"implicit": True}] * 3,
                    finish=lambda path, frame: add_private(path, group, creator, element(500 * frame)))
    assert read(tmp_path).check(FRAMES).info["channels"] == ["b=0", "b=500", "b=1000"]


def test_positions_with_other_echoes_are_refused(read, tmp_path):
    shuffled_series(tmp_path, [{"EchoTime": 10}, {"EchoTime": 20}])
    dicom(tmp_path / "IM21", VALUES[:, :, 2].T, slice_position(2), EchoTime=40, **MR)
    read.refuses(tmp_path, because="differ in echo")


def test_a_setting_that_varies_only_between_slices_makes_no_axis(read, tmp_path):
    for k, time in itertools.product(range(5), range(3)):
        dicom(tmp_path / f"{k}{time}", FRAMES[:, :, k, time].T, slice_position(k), FlipAngle=10 + k,
              InstanceNumber=time)
    assert read(tmp_path).check(FRAMES).info["times"] == 3


def test_inversion_times_may_differ_between_slices(read, tmp_path):
    for k, n in itertools.product(range(5), range(3)):
        dicom(tmp_path / f"{k}{2 - n}", FRAMES[:, :, k, n].T, slice_position(k), InversionTime=100 + n * (900 + 9 * k))
    read(tmp_path).check(FRAMES)


def test_slice_locations_stand_in_for_positions(read, tmp_path):
    for k, time in itertools.product(range(5), range(3)):
        dicom(tmp_path / f"{time}{k}", FRAMES[:, :, k, time].T, ImagePositionPatient=None, SliceLocation=2 * k)
    np.testing.assert_allclose(read(tmp_path).check(FRAMES).matrix[:3, :3], OBLIQUE[:3, :3], atol=1e-6)


def test_times_without_positions(read, tmp_path):
    shuffled_series(tmp_path, [{"TemporalPositionIdentifier": t, "ImagePositionPatient": None} for t in range(3)])
    assert read(tmp_path).check(FRAMES).info["times"] == 3


@pytest.mark.parametrize("implicit", [False, True])
def test_the_dimensions_of_an_enhanced_file(read, tmp_path, implicit):
    """Only the indices tell the frames apart. Implicit types are read without DCMTK's dictionary."""
    places = np.random.default_rng(0).permutation(list(itertools.product(range(3), range(5), range(2))))
    pointers = ["TemporalPositionIndex", "InStackPositionNumber", "EffectiveEchoTime"]
    path = multi_frame(
        tmp_path / "a.dcm", np.stack([SIX[:, :, k, 3 * echo + time].T for time, k, echo in places]), places[:, 1],
        [{"FrameContentSequence": {"DimensionIndexValues": (place + 1).tolist()}} for place in places],
        DimensionIndexSequence=items(*({"DimensionIndexPointer": Tag(name)} for name in pointers)), implicit=implicit)
    info = read(path, env={"DCMDICTPATH": str(tmp_path / "missing")}).check(SIX, OBLIQUE).info
    assert (len(info["channels"]), info["times"]) == (2, 3)


@pytest.mark.parametrize("vector, times", [("TimeSlotVector", 3), ("EnergyWindowVector", 1)])
def test_the_vectors_of_nuclear_medicine(read, tmp_path, vector, times):
    slices, frames = np.random.default_rng(0).permutation(list(itertools.product(range(5), range(3)))).T
    path = dicom(tmp_path / "a.dcm", FRAMES.T[frames, slices], Modality="NM", SpacingBetweenSlices=2,
                 FrameIncrementPointer=[Tag(vector), Tag("SliceVector")], SliceVector=(slices + 1).tolist(),
                 **{vector: (frames + 1).tolist()})
    assert read(path).check(FRAMES, OBLIQUE).info["times"] == times


@pytest.mark.parametrize("timing", [{"FrameTime": 40}, {"FrameTimeVector": [0, 40, 40, 40, 40]}])
def test_a_film_is_no_stack(splinecast, read, tmp_path, timing):
    path = dicom(tmp_path / "a.dcm", VALUES.T, ImagePositionPatient=None, FrameIncrementPointer=Tag(*timing), **timing)
    read(path).check(VALUES[:, :, None])
    assert splinecast.json("info", path)["time_step"] == pytest.approx(0.04)


def test_frames_placed_by_their_slice_locations(read, tmp_path):
    path = dicom(tmp_path / "a.dcm", VALUES.T, ImagePositionPatient=None, SliceLocationVector=[9, 7, 5, 3, 1],
                 FrameIncrementPointer=Tag("SliceLocationVector"))
    np.testing.assert_allclose(read(path).check(VALUES[:, :, ::-1]).matrix[:3, :3], OBLIQUE[:3, :3], atol=1e-6)


def tiled(values, rows):
    tiles = np.zeros((3 * rows, 6, 7), values.dtype)
    tiles[:5] = values.T
    return tiles.reshape(rows, 3, 6, 7).swapaxes(1, 2).reshape(6 * rows, 21)


@pytest.mark.parametrize("implicit", [False, True])
def test_a_uih_grid(read, tmp_path, implicit):
    tiles = items(*({"ImagePositionPatient": decimals(slice_position(k))} for k in range(5)))
    for time in range(3):
        path = dicom(tmp_path / f"{time}.dcm", tiled(FRAMES[..., time], 2), [0, 0, 0], implicit=implicit, **MR,
                     ImageType=["ORIGINAL", "PRIMARY", "M", "VFRAME"], InstanceNumber=time)
        add_private(path, 0x65, "Image Private Header", (0x50, "DS", 5), (0x51, "SQ", tiles))
    read(tmp_path).check(FRAMES, OBLIQUE)


@pytest.mark.parametrize("private, order", [
    ((0x19, "SIEMENS MR HEADER", (0x0A, "US", 5)), 1),
    ((0x29, "SIEMENS CSA HEADER", (0x20, "OB", b"#\nsSliceArray.lSize\t = \t5\n")), 1),
    ((0x29, "SIEMENS CSA HEADER", (0x20, "OB", b"#\nsSliceArray.lSize = 5\nsSliceArray.ucImageNumbTra = 0x1\n")), -1),
    (None, None),
], ids=["count", "protocol", "reversed", "nothing"])
def test_a_mosaic_without_its_image_header(read, tmp_path, private, order):
    first = slice_position(4) if order == -1 else ORIGIN
    corner = first - TURN[:, :2] @ (files.SPACING[:2] * [7, 6])
    path = dicom(tmp_path / "a.dcm", tiled(VALUES[:, :, ::order], 3), corner, SpacingBetweenSlices=2, **MR,
                 ImageType=["ORIGINAL", "PRIMARY", "M", "MOSAIC"])
    if private:
        assert "direction" in read(add_private(path, *private)).check(VALUES, OBLIQUE).warnings
    else:
        read.refuses(path, because="Siemens mosaic")


@pytest.mark.parametrize("file_of", [lambda k, t: f"{k}-{t}", lambda k, t: k, lambda k, t: "all"],
                         ids=["each image", "each slice", "one"])
def test_reading_all_frames_is_linear(splinecast, tmp_path, file_of):
    def work(times):
        folder = tmp_path / str(times)
        for name, places in itertools.groupby(itertools.product(range(2), range(times)), lambda place: file_of(*place)):
            slices, moments = zip(*places)
            multi_frame(folder / f"{name}.dcm", np.ones((len(slices), 32, 32), "u2"), slices,
                        [{"FrameContentSequence": {"TemporalPositionIndex": t + 1}} for t in moments])
        return bytes_read(splinecast, "convert", folder, "-o", tmp_path / "a.npy")

    few, some, many = work(10), work(20), work(40)
    assert many - some < 2.5 * (some - few)
