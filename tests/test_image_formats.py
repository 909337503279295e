"""TIFF, PNG and VTK files, beyond what test_formats.py shows."""
import numpy as np
import pytest
import tifffile
from PIL import Image

import volume_files as files
from volume_files import FRAMES, SPACING, UPRIGHT, VALUES, affine, numbers, tiff, vtk_header, written

SERIES = np.stack([FRAMES, FRAMES + 500], axis=-1)  # x, y, z, channel, time
ALL_FRAMES = SERIES.reshape(7, 6, 5, 6, order="F")


@pytest.mark.parametrize("axes, options", [("TZCYX", {"imagej": True}), ("TZCYX", {"imagej": True, "truncate": True}),
                                           ("CZTYX", {"ome": True}), ("TZCYX", {})])
def test_tiff_channels_and_times(read, tmp_path, axes, options):
    pixels = SERIES.transpose(["XYZCT".index(axis) for axis in axes])
    read(tiff(tmp_path / "a.tif", pixels, metadata={"axes": axes}, **options)).check(ALL_FRAMES)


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


@pytest.mark.parametrize("suffix, values", [("png", VALUES.astype("u2") * 500), ("PNG", FRAMES.astype("u1")),
                                            ("tif", VALUES.astype("f4"))])
def test_slices_in_natural_order(read, tmp_path, suffix, values):
    folder = tmp_path / "slices"
    for k in range(5):
        files.png(folder / f"slice{k + 8}.{suffix}", values[:, :, k].swapaxes(0, 1))
    written(folder / f"._slice8.{suffix}", "left by macOS")
    assert read(folder).check(values).warnings == ""
    (folder / f"slice10.{suffix}").unlink()
    assert "jump" in read(folder).warnings
    files.png(folder / f"slice10.{suffix}", np.zeros((3, 3), "u1"))
    read.refuses(folder, because="slice10")


def test_a_cut_png_is_refused(read, tmp_path):
    path = files.png(tmp_path / "s" / "1.png", VALUES[0].astype("u1"))
    written(path, path.read_bytes()[:-20])
    read.refuses(path.parent, because='"1.png": the file is cut short')


def test_vtk_scalars_among_other_arrays(read, tmp_path):
    cells = VALUES[1:, 1:, 1:]
    text = (vtk_header("ASCII") + "FIELD FieldData 2\nTIME 1 1 double\n0.5\nnote 1 1 string\nsome%20words\n" +
            "CELL_DATA 120\nFIELD FieldData 1\non%20cells 1 120 int\n" + numbers(cells.T) +
            "POINT_DATA 210\nVECTORS flow float\n" + numbers(FRAMES.transpose(2, 1, 0, 3)) +
            "METADATA\nINFORMATION 0\n\n" + "SCALARS field float\nLOOKUP_TABLE greys\n" + numbers(-VALUES.T) +
            "LOOKUP_TABLE greys 1\n0 0 0 1\n")
    path = written(tmp_path / "a.vtk", text)
    assert read(path).check(-VALUES, UPRIGHT).warnings == ""
    read(path, "--series", "flow").check(FRAMES)
    read(path, "--series", "on cells").check(cells, UPRIGHT @ affine([1, 1, 1], (0.5, 0.5, 0.5)))
    read.refuses(path, "--series", "heat", because='"flow", "field"')
    read.refuses(written(path, text.replace("STRUCTURED_POINTS", "POLYDATA")), because="no regular grid")


@pytest.mark.parametrize("on_cells", [False, True])
def test_files_from_vtk_itself(read, tmp_path, on_cells):
    xml = pytest.importorskip("vtkmodules.vtkIOXML")
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonDataModel import vtkImageData
    from vtkmodules.vtkIOLegacy import vtkStructuredPointsWriter
    image = vtkImageData()
    image.SetExtent(-1, 5 + on_cells, 0, 5 + on_cells, 3, 7 + on_cells)
    image.SetSpacing(SPACING)
    image.SetOrigin(files.ORIGIN)
    data = image.GetCellData() if on_cells else image.GetPointData()
    for name, array, add in [("other", np.ones((210, 3)), data.AddArray),
                             ("field", VALUES.ravel("F").astype(int), data.SetScalars)]:
        array = numpy_to_vtk(array, deep=True)
        array.SetName(name)
        array.GetRange(-1)  # makes the legacy writer add METADATA
        add(array)
    matrix = UPRIGHT @ affine([1, 1, 1], np.array([-1, 0, 3]) + on_cells / 2)

    for settings in [
            "DataModeToAscii", "DataModeToBinary CompressorTypeToNone", "CompressorTypeToLZ4 HeaderTypeToUInt64",
            "CompressorTypeToLZMA ByteOrderToBigEndian", "FileTypeToASCII", "FileTypeToBinary"
    ]:
        writer = vtkStructuredPointsWriter() if "FileType" in settings else xml.vtkXMLImageDataWriter()
        for setting in settings.split():
            getattr(writer, "Set" + setting)()
        if "LZ4" in settings:
            writer.EncodeAppendedDataOff()
        writer.SetInputData(image)
        writer.SetFileName(str(tmp_path / "image"))
        writer.Write()
        read(tmp_path / "image").check(VALUES, matrix)


def test_vti_in_pieces(read, tmp_path):
    pieces = "".join(f'<Piece Extent="{low} {high} 0 5 0 4"><PointData><DataArray type="Int16" Name="v" format="ascii">'
                     f"{numbers(VALUES[low:high + 1].T)}</DataArray></PointData></Piece>"
                     for low, high in [(3, 6), (0, 3)])
    text = f'<VTKFile type="ImageData"><ImageData WholeExtent="0 6 0 5 0 4">{pieces}</ImageData></VTKFile>'
    read(written(tmp_path / "a.vti", text)).check(VALUES, np.eye(4))


def long_vti(text):
    return ('<VTKFile type="ImageData">\n<ImageData WholeExtent="0 99 0 99 0 1"><Piece Extent="0 99 0 99 0 1">\n'
            f'<PointData><DataArray type="Int32" format="ascii">{text}</DataArray></PointData></Piece></ImageData>'
            "</VTKFile>")


@pytest.mark.parametrize("dress", [
    lambda text: f"<![CDATA[{text}]]>",
    lambda text: text.replace("0\n", "0&#13;\n", 3).replace("9999\n", "9999&#10;"),
    lambda text: text + '<InformationKey name="a">' + " " * 9000 + "</InformationKey>" + " " * 9000,
], ids=["cdata", "entities", "children"])
def test_long_vti_text_among_markup(read, tmp_path, dress):
    values = np.arange(20000)
    read(written(tmp_path / "a.vti", long_vti(dress(numbers(values, 1))))).check(values.reshape(2, 100, 100).T)


def test_long_vti_comments_that_begin_and_end_anywhere(read, tmp_path):
    comments = "".join(f"<!--{'x' * (4097 + 7 * (n % 5))}-->" for n in range(2100))
    values = np.arange(20000)
    read(written(tmp_path / "a.vti", long_vti(comments + numbers(values)))).check(values.reshape(2, 100, 100).T)


def test_lines_are_counted_through_long_vti_text(read, tmp_path):
    text = "1\n" * 20000
    read.refuses(written(tmp_path / "a.vti", long_vti(text[:-2] + "x")), because="line 20002:")
    read.refuses(written(tmp_path / "a.vti", long_vti(text + "</a>")), because="line 20003: the XML is damaged")
    other = f'<DataArray type="Int32" NumberOfComponents="3" format="ascii">{text}</DataArray>'
    read.refuses(written(tmp_path / "a.vti", long_vti("x " * 20000).replace("<PointData>", "<PointData>" + other)),
                 because="line 20003:")
