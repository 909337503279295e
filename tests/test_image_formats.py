"""TIFF and PNG files, beyond what test_formats.py shows."""
import gzip

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from scan_files import bytes_read
from volume_files import FRAMES, SPACING, VALUES, affine, tiff, written

SERIES = np.stack([FRAMES, FRAMES + 500], axis=-1)  # x, y, z, channel, time
ALL_FRAMES = SERIES.reshape(7, 6, 5, 6, order="F")


@pytest.mark.parametrize("axes, options", [("TZCYX", {"imagej": True}), ("TZCYX", {"imagej": True, "truncate": True}),
                                           ("CZTYX", {"ome": True}), ("TZCYX", {})])
def test_tiff_channels_and_times(read, tmp_path, axes, options):
    pixels = SERIES.transpose(["XYZCT".index(axis) for axis in axes])
    info = read(tiff(tmp_path / "a.tif", pixels, metadata={"axes": axes}, **options)).check(ALL_FRAMES).info
    assert (len(info["channels"]), info["times"]) == (3, 2)


@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"ome": True}], ids=["tifffile", "imagej", "ome"])
@pytest.mark.parametrize("axes, channels, times", [("TYX", 1, 5), ("CYX", 5, 1)])
def test_times_and_channels_are_no_slices(read, tmp_path, options, axes, channels, times):
    info = read(tiff(tmp_path / "a.tif", metadata={"axes": axes}, **options)).check(VALUES[:, :, None]).info
    assert (len(info["channels"]), info["times"]) == (channels, times)


def test_an_array_whose_first_axis_is_named_x(read, tmp_path):
    read(tiff(tmp_path / "a.tif", VALUES, metadata={"axes": "XYZ"})).check(VALUES.T)


def test_channels_that_were_appended_slice_by_slice(read, tmp_path):
    for k in range(5):
        tiff(tmp_path / "a.tif", FRAMES[:, :, k].T, append=True, metadata={"axes": "CYX"})
    read(tmp_path / "a.tif").check(FRAMES)


def test_channels_along_the_rows_of_a_page_are_refused(read, tmp_path):
    path = tiff(tmp_path / "a.tif", description='{"shape": [5, 6, 7], "axes": "YXC"}', metadata=None)
    read.refuses(path, because="Y and X last")


def test_imagej_pages_in_another_order(read, tmp_path):
    description = "ImageJ=1.53\nimages=15\nchannels=3\nslices=5\norder=zct\n"
    path = tiff(tmp_path / "a.tif", FRAMES.T.reshape(15, 6, 7), description=description, metadata=None)
    assert len(read(path).check(FRAMES).info["channels"]) == 3


@pytest.mark.parametrize("metadata, options", [
    ({"finterval": 0.5, "tunit": "min"}, {"imagej": True}),
    ({"TimeIncrement": 30000, "TimeIncrementUnit": "ms"}, {"ome": True}),
    ({"Plane": {"DeltaT": list(np.repeat([5, 35, 65], 5) + np.tile(np.arange(5), 3))}}, {"ome": True}),
])
def test_the_time_step(splinecast, tmp_path, metadata, options):
    path = tiff(tmp_path / "a.tif", FRAMES.T, metadata={"axes": "TZYX", **metadata}, **options)
    assert splinecast.json("info", path)["time_step"] == pytest.approx(30)


@pytest.mark.parametrize("code", range(1, 9))
def test_the_orientation_tag_places_the_pixels_as_pillow_shows_them(read, tmp_path, code):
    got = read(tiff(tmp_path / "a.tif", VALUES.T.astype("u1"), extratags=[(274, "H", 1, code)])).check(VALUES)
    picture = Image.fromarray(VALUES[:, :, 0].T.astype("u1"))
    picture.getexif()[274] = code
    x, y, _, _ = (got.matrix @ [*np.indices((7, 6, 1)).reshape(3, -1), np.ones(42)]).astype(int)
    assert min(x) == min(y) == 0
    assert (np.array(ImageOps.exif_transpose(picture))[y, x] == VALUES[:, :, 0].ravel()).all()


@pytest.mark.parametrize("kind, text", [("i2", "-9999"), ("f4", "-3.4028235e+38"), ("f4", "-99.9")])
def test_declared_no_data_is_missing(splinecast, tmp_path, kind, text):
    values = VALUES.astype(kind)
    values[0] = float(text)
    info = splinecast.json("info", tiff(tmp_path / "a.tif", values.T, extratags=[(42113, "s", 0, text)]))
    assert (info["min"], info["mean"]) == (VALUES[1:].min(), pytest.approx(VALUES[1:].mean()))


def test_wide_integers_stay_exact(read, tmp_path):
    values = VALUES.astype("u4") + 614454272
    assert (read(tiff(tmp_path / "a.tif", values.T)).values == values).all()


@pytest.mark.parametrize("planar", ["contig", "separate"])
def test_tiff_colour(read, tmp_path, planar):
    pixels = FRAMES.transpose((2, 1, 0, 3) if planar == "contig" else (2, 3, 1, 0))
    read(tiff(tmp_path / "a.tif", pixels, photometric="rgb", planarconfig=planar, rowsperstrip=4)).check(FRAMES)


@pytest.mark.parametrize("kind", ["i1", "f2", "f8", "u4", "?"])
def test_tiff_types_in_tiles(read, tmp_path, kind):
    values = (np.tile(VALUES, (5, 4, 1)) % 7 - (3 if kind[0] in "if" else 0)).astype(kind)
    read(tiff(tmp_path / "a.tif", values.T, tile=(16, 16), byteorder=">")).check(values.astype("f4"))


def test_tiff_thumbnails_are_left_out_and_other_sizes_refused(read, tmp_path):
    pages = [Image.fromarray(page.astype("u1")) for page in VALUES.T]
    pages[0].resize((2, 2)).save(tmp_path / "a.tif", save_all=True, append_images=pages, compression="tiff_lzw")
    assert "thumbnails" in read(tmp_path / "a.tif").check(VALUES).warnings
    pages[0].resize((6, 6)).save(tmp_path / "a.tif", save_all=True, append_images=pages)
    read.refuses(tmp_path / "a.tif", because="the pages differ")


def test_imagej_calibration(read, tmp_path):
    metadata = {"axes": "ZYX", "unit": "\\u00B5m", "spacing": 2, "xorigin": 4, "cf": 0, "c0": -32768, "c1": 1}
    path = tiff(tmp_path / "a.tif", (32768 - VALUES.T.astype(int)).astype("u2"), imagej=True, resolution=(2, 4 / 3),
                metadata=metadata)
    assert read(path).check(-VALUES, affine(SPACING, (-2, 0, 0))).info["unit"] == "um"


def test_ome_across_files(read, tmp_path):
    data = "".join(f'<TiffData FirstC="{c}" PlaneCount="5"><UUID FileName="{2 - c}.ome.tif">u{c}</UUID></TiffData>'
                   for c in range(3))
    for c in range(3):
        xml = (
            f'<?xml version="1.0"?><OME UUID="u{c}"><Image><Pixels DimensionOrder="XYZCT" SizeX="7" SizeY="6" '
            f'SizeZ="5" SizeC="3" SizeT="1">{data}</Pixels></Image></OME>')
        tiff(tmp_path / f"{2 - c}.ome.tif", FRAMES[..., c].T, description=xml, metadata=None)
    read(tmp_path / "1.ome.tif").check(FRAMES)
    read(tmp_path).check(FRAMES)


def test_ome_with_several_images(read, tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.ome.tif") as file:
        for name, values in [("left", VALUES), ("right", VALUES[1:])]:
            file.write(values.T, photometric="minisblack", metadata={"axes": "ZYX", "Name": name})
    assert "--series" in read(tmp_path / "a.ome.tif").check(VALUES).warnings
    read(tmp_path / "a.ome.tif", "--series", "right").check(VALUES[1:])


def test_ome_channels_are_named(read, tmp_path):
    metadata = {"axes": "CZYX", "Channel": {"Name": ["DAPI", "GFP", "mCherry"]}}
    path = tiff(tmp_path / "a.ome.tif", FRAMES.T, metadata=metadata)
    assert read(path).info["channels"] == ["DAPI", "GFP", "mCherry"]
    read(path, "--channel", "gfp").check(FRAMES[..., 1])


def test_ome_tiles_that_are_folded_into_z(read, tmp_path):
    xml = ('<OME><Image><Pixels DimensionOrder="XYZCT" SizeX="7" SizeY="6" SizeZ="15"/><AnnotationRef ID="a"/></Image>'
           '<StructuredAnnotations><XMLAnnotation ID="a"><Value><Modulo><ModuloAlongZ Type="tile" Start="0" End="2"/>'
           '</Modulo></Value></XMLAnnotation></StructuredAnnotations></OME>')
    pages = FRAMES.transpose(2, 3, 1, 0).reshape(15, 6, 7)
    read(tiff(tmp_path / "a.ome.tif", pages, description=xml, metadata=None)).check(FRAMES)


def test_a_gzipped_ome_file_that_is_read_backwards(read, tmp_path):
    planes = "".join(f'<TiffData IFD="{4 - z}" FirstZ="{z}"/>' for z in range(5))
    xml = f'<OME><Image><Pixels SizeX="7" SizeY="6" SizeZ="5">{planes}</Pixels></Image></OME>'
    path = tiff(tmp_path / "a.tif", description=xml, metadata=None)
    read(written(tmp_path / "a.ome.tif.gz", gzip.compress(path.read_bytes()))).check(VALUES[:, :, ::-1])


@pytest.mark.parametrize("description", [
    "ImageJ=1.53\nimages=6\nslices=6\n", '<OME><Image><Pixels SizeX="7" SizeY="6" SizeZ="6"/></Image></OME>'])
def test_a_description_that_promises_one_page_more(read, tmp_path, description):
    read.refuses(tiff(tmp_path / "a.tif", description=description, metadata=None), because="cut short")


@pytest.mark.parametrize("options", [{"imagej": True}, {"ome": True}], ids=["imagej", "ome"])
def test_reading_all_frames_is_linear(splinecast, tmp_path, options):
    def work(times):
        path = tiff(tmp_path / "a.tif", np.ones((times, 2, 16, 16), "u2"), metadata={"axes": "TZYX"}, **options)
        return bytes_read(splinecast, "convert", path, "-o", tmp_path / "a.npy")

    assert work(160) - work(80) < 2.2 * (work(80) - work(40))
