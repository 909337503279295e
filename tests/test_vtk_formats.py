"""Legacy and XML files of VTK, beyond what test_formats.py shows."""
import numpy as np
import pytest

import volume_files as files
from volume_files import FRAMES, SPACING, UPRIGHT, VALUES, affine, numbers, vtk_header, written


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


def small_vti(arrays, extent="0 6 0 5 0 4"):
    return (f'<VTKFile type="ImageData"><ImageData WholeExtent="0 6 0 5 0 4"><Piece Extent="{extent}"><PointData>'
            f"{arrays}</PointData></Piece></ImageData></VTKFile>")


def test_vti_time_steps_and_a_missing_piece(read, tmp_path):
    arrays = [f'<DataArray type="Int16" Name="v" TimeStep="{t}" format="ascii">{numbers(FRAMES[..., t].T)}</DataArray>'
              for t in range(3)]
    assert read(written(tmp_path / "a.vti", small_vti("".join(arrays)))).check(FRAMES).warnings == ""
    read.refuses(written(tmp_path / "a.vti", small_vti(arrays[0], "0 6 0 5 0 3")), because="do not fill")


def test_points_that_resampling_marked_invalid_are_missing(read, tmp_path):
    values, valid = numbers(VALUES.T), numbers(1 * (VALUES.T > 30))
    legacy = f"POINT_DATA 210\nSCALARS v float\n{values}FIELD f 1\nvtkValidPointMask 1 210 char\n{valid}"
    xml = (f'<DataArray type="Int8" Name="vtkValidPointMask">{valid}</DataArray>'
           f'<DataArray type="Float64" Name="v">{values}</DataArray>')
    for name, text in [("a.vtk", vtk_header("ASCII") + legacy), ("a.vti", small_vti(xml))]:
        read(written(tmp_path / name, text)).check(np.where(VALUES > 30, VALUES, np.nan))


def test_vtk_colours_in_text(read, tmp_path):
    colours = numbers(FRAMES.transpose(2, 1, 0, 3) / 255, form="{:.4f}")
    text = vtk_header("ASCII") + "POINT_DATA 210\nCOLOR_SCALARS c 3\n" + colours
    read(written(tmp_path / "a.vtk", text)).check(FRAMES)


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


def test_lines_are_counted_through_long_vti_text(read, tmp_path):
    text = "1\n" * 20000
    read.refuses(written(tmp_path / "a.vti", long_vti(text[:-2] + "x")), because="line 20002:")
    read.refuses(written(tmp_path / "a.vti", long_vti(text + "</a>")), because="line 20003: the XML is damaged")
    other = f'<DataArray type="Int32" NumberOfComponents="3" format="ascii">{text}</DataArray>'
    read.refuses(written(tmp_path / "a.vti", long_vti("x " * 20000).replace("<PointData>", "<PointData>" + other)),
                 because="line 20003:")
