"""The TIFF files of microscopes' own programs. tifffile confirms each file that it knows how to read."""
import struct

import numpy as np
import pytest
import tifffile

from volume_files import FRAMES, SPACING, VALUES, affine, tiff, written

PAGES = FRAMES.transpose(2, 3, 1, 0).reshape(15, 6, 7)  # the three frames alternate


def metamorph(path, planes, distance, waves=(0, )):
    """A plane every 250 ms, of pixels that are 0.5 by 0.75 um."""
    content, tags = bytearray(b"II*\0....") + planes.astype("<i2").tobytes(), []

    def place(data):
        content.extend(data)
        return len(content) - len(data)

    settings = [3, 1, 4, place(struct.pack("<2I", 1, 2)), 5, place(struct.pack("<2I", 3, 4)), 6,
                place(struct.pack("<I4s", 3, b"um"))]
    times = b"".join(struct.pack("<6I", distance, 1, *2 * (2451545, 250 * i)) for i in range(len(planes)))
    colours = b"".join(struct.pack("<2I", wave, 1) for wave in np.resize(waves, len(planes)))
    for tag, value in {256: 7, 257: 6, 258: 16, 259: 1, 262: 1, 273: 8, 277: 1, 278: 6, 279: 84, 339: 2}.items():
        tags.append((tag, 4 if tag in (273, 279) else 3, 1, value))
    tags += [(33628, 4, 4, place(struct.pack("<8I", *settings))), (33629, 5, len(planes), place(times)),
             (33630, 5, len(planes), place(colours))]
    directory = struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHII", *tag) for tag in tags) + bytes(4)
    content[4:8] = struct.pack("<I", place(directory))
    assert (tifffile.imread(written(path, content)) == planes).all()
    return path


def test_a_metamorph_stack(read, tmp_path):
    assert read(metamorph(tmp_path / "a.stk", VALUES.T, 2)).check(VALUES, affine(SPACING)).info["unit"] == "um"


def test_a_metamorph_film(splinecast, read, tmp_path):
    path = metamorph(tmp_path / "a.stk", VALUES.T, 0)
    read(path).check(VALUES[:, :, None])
    assert splinecast.json("info", path)["time_step"] == pytest.approx(0.25)


@pytest.mark.parametrize("planes, run", [(PAGES, 1), (FRAMES.T.reshape(15, 6, 7), 5)], ids=["alternating", "in runs"])
def test_metamorph_wavelengths_are_channels(read, tmp_path, planes, run):
    path = metamorph(tmp_path / "a.stk", planes, 2, np.repeat([405, 488, 561], run))
    assert read(path).check(FRAMES).info["channels"] == ["405", "488", "561"]


def scanimage(path, pages, *settings):
    return tiff(path, pages, software="\n".join("SI." + setting for setting in settings), metadata=None)


def test_scanimage_channels_alternate(read, tmp_path):
    path = scanimage(tmp_path / "a.tif", PAGES, "hChannels.channelSave = [1;2;4]", "hStackManager.numSlices = 5",
                     "hStackManager.framesPerSlice = 1", "hStackManager.stackZStepSize = 2",
                     "hRoiManager.imagingFovUm = [-1.75 -2.25;1.75 -2.25;1.75 2.25;-1.75 2.25]")
    assert read(path).check(FRAMES, affine(SPACING)).info["channels"] == ["Channel 1", "Channel 2", "Channel 4"]


@pytest.mark.parametrize("description", [
    "state.acq.numberOfChannelsSave=3\rstate.acq.numberOfZSlices=5\rstate.acq.numberOfFrames=1",
    "scanimage.SI4.channelsSave = [1;2;3]\nscanimage.SI4.stackNumSlices = 5"], ids=["3", "4"])
def test_older_versions_of_scanimage(read, tmp_path, description):
    read(tiff(tmp_path / "a.tif", PAGES, description=description, metadata=None)).check(FRAMES)


@pytest.mark.parametrize("pages, settings, values", [
    (PAGES, ["hStackManager.actualNumSlices = 5", "hStackManager.framesPerSlice = 3"], FRAMES),
    (VALUES.T, ["hStackManager.framesPerSlice = Inf"], VALUES[:, :, None]),
    (VALUES.T, ["hStackManager.enable = false", "hStackManager.numSlices = 5"], VALUES[:, :, None]),
    (np.pad(FRAMES.T, [(0, 0), (0, 2), (0, 0), (0, 0)]).reshape(21, 6, 7),
     ["hFastZ.enable = true", "hStackManager.numSlices = 5", "hFastZ.numFramesPerVolume = 7"], FRAMES),
], ids=["frames of each slice", "endless", "no stack", "flyback"])
def test_scanimage_times(read, tmp_path, pages, settings, values):
    path = scanimage(tmp_path / "a.tif", pages, "hChannels.channelSave = 1", *settings)
    assert read(path).check(values).info["times"] == values.shape[3]


def with_header(path, pages, tag, header):
    return tiff(path, pages, extratags=[(tag, "B", header.nbytes, header.tobytes(), True)], metadata=None)


def test_a_zeiss_lsm_file(splinecast, read, tmp_path):
    header = np.zeros((), tifffile.TIFF.CZ_LSMINFO)  # the layout is tifffile's
    for key, value in dict(MagicNumber=0x0400494C, StructureSize=header.nbytes, DimensionX=7, DimensionY=6,
                           DimensionZ=5, DimensionTime=3, DimensionChannels=1, ScanType=6, TimeIntervall=12,
                           VoxelSizeX=0.5e-6, VoxelSizeY=0.75e-6, VoxelSizeZ=2e-6).items():
        header[key] = value
    path = with_header(tmp_path / "a.lsm", FRAMES.T.reshape(15, 6, 7), 34412, header)
    read(path).check(FRAMES, affine(SPACING))
    assert splinecast.json("info", path)["time_step"] == pytest.approx(12)


def test_a_fluoview_file(read, tmp_path):
    header = np.zeros((), tifffile.TIFF.MM_HEADER)
    header["Dimensions"][:4] = [("X", 7, 0, 0.5, "um"), ("Y", 6, 0, 0.75, "um"), ("Ch", 3, 0, 1, ""),
                                ("Z", 5, 0, 2, "um")]
    info = read(with_header(tmp_path / "a.tif", PAGES, 34361, header)).check(FRAMES, affine(SPACING)).info
    assert (len(info["channels"]), info["unit"]) == (3, "um")
