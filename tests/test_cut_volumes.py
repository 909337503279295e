"""Large files are seen to be whole before memory is spent on them. Whole ones lose nothing by it."""
import bz2
import gzip
import os
import zlib

import numpy as np
import pytest

import volume_files as files
from volume_files import nrrd_header, written

SHAPE = (256, 256, 256)
GRID_MB = 67  # as floats; a reader that filled the grid would pass this
SIZES = "256 256 256"
ROW = np.arange(256) % 10
PLANE = files.numbers(ROW, 8).replace("\n", " \n").encode() * 256  # too long for its size alone to prove a cut
TEXT = PLANE * 256
BYTES = np.tile(ROW.astype("u1"), 256 * 256).tobytes()

CUBE = b"\n\n0 0 0 0\n256 1 0 0\n256 0 1 0\n256 0 0 1\n"
VASP = b"\n1\n1 0 0\n0 1 0\n0 0 1\n1\nDirect\n0 0 0\n\n"
VASP_GRID = f"{SIZES}\n".encode()
XSF_GRID = f"BEGIN_DATAGRID_3D_a\n{SIZES}\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n".encode()
XSF_END = b"END_DATAGRID_3D\n"


def nrrd(encoding):
    return (nrrd_header(sizes=SHAPE, kind="uchar", encoding=encoding) + "\n").encode()


def vtk(mode, data):
    head = files.vtk_header(mode).replace("7 6 5", SIZES) + f"POINT_DATA {256 ** 3}\n"
    return head.encode() + b"".join(b"SCALARS %b char\n%b\n" % (name, data) for name in [b"a", b"b"])


def vti(planes=(256, ), text=PLANE):
    """With a piece for each count of planes. The file holds 256 planes, whatever those add up to."""
    content = f'<VTKFile type="ImageData"><ImageData WholeExtent="0 255 0 255 0 {sum(planes) - 1}">'.encode()
    for first, count in zip(np.cumsum([0, *planes]), planes):
        content += (f'<Piece Extent="0 255 0 255 {first} {first + count - 1}"><PointData>'
                    '<DataArray type="Int8" format="ascii">').encode()
        content += text * min(count, 256 - first) + b"</DataArray></PointData></Piece>"
    return content + b"</ImageData></VTKFile>"


def packed(content):
    return gzip.compress(content, 1)


def metaimage():
    header = files.metaimage_header("CompressedData = True", sizes=SHAPE).replace("SHORT", "UCHAR")
    return header.encode() + zlib.compress(BYTES, 1)


# Where there are two grids, the cut lies in the one that is not asked for.
CONTENTS = {
    "a.cube": lambda: CUBE + TEXT,
    "a.cube.gz": lambda: packed(CUBE) + 256 * packed(PLANE),
    "a.cube.bz2": lambda: bz2.compress(CUBE) + 256 * bz2.compress(PLANE),
    "LOCPOT": lambda: VASP + 2 * (VASP_GRID + TEXT),
    "LOCPOT.gz": lambda: packed(VASP) + 2 * (packed(VASP_GRID) + 256 * packed(PLANE)),
    "a.xsf": lambda: b"BEGIN_BLOCK_DATAGRID_3D\n" + 2 * (XSF_GRID + TEXT + XSF_END) + b"END_BLOCK_DATAGRID_3D\n",
    "a.dx": lambda: files.dx_header("data follows").replace("7 6 5", SIZES).encode() + TEXT,
    "ascii.nrrd": lambda: nrrd("ascii") + TEXT.replace(b" ", b","),
    "hex.nrrd": lambda: nrrd("hex") + BYTES.hex("\n", 16).encode(),
    "gzip.nrrd": lambda: nrrd("gzip") + packed(BYTES),
    "a.mha": metaimage,
    "256x256x256_uint8.raw.gz": lambda: packed(BYTES[:1000]) + packed(BYTES[1000:]),
    "ascii.vtk": lambda: vtk("ASCII", TEXT),
    "binary.vtk": lambda: vtk("BINARY", BYTES),
    "a.vti": vti,
    "pieces.vti": lambda: vti([64] * 4),
}


def assert_holds_the_rows(splinecast, path):
    info = splinecast.json("info", path)
    assert (info["dims"], info["min"], info["max"]) == ([256] * 3, 0, 9)
    assert info["mean"] == pytest.approx(ROW.mean(), rel=1e-12)


@pytest.mark.parametrize("name", CONTENTS)
def test_whole_is_read_and_cut_is_refused(splinecast, read, tmp_path, name):
    path = written(tmp_path / name, CONTENTS[name]())
    assert_holds_the_rows(splinecast, path)
    os.truncate(path, path.stat().st_size * 99 // 100)
    read.refuses_within(GRID_MB, path, because="cut short")
    path.unlink()


def dicom_lacking_a_frame(path, recode, kind):
    import pydicom
    data = pydicom.dcmread(recode(files.dicom(path, np.frombuffer(BYTES, "u1").reshape(SHAPE).astype(kind))))
    data.NumberOfFrames = 257
    data.save_as(path)
    return path.read_bytes()


def tiff_lacking_a_page(path):
    description = "ImageJ=1.53\nimages=257\nslices=257\n"
    return files.tiff(path, np.frombuffer(BYTES, "u1").reshape(SHAPE).astype("f4"), description=description,
                      metadata=None).read_bytes()


LONGER_CUBE = CUBE.replace(b"256", b"257", 1)
WIDE_PLANE = PLANE.replace(b" ", b"    ")  # as text, the grid is larger than as floats
# Each is whole, and its header promises one slice more.
FALSE_HEADERS = {
    "a.cube": lambda path: LONGER_CUBE + TEXT,
    "a.cube.gz": lambda path: packed(LONGER_CUBE + TEXT),
    "a.cube.bz2": lambda path: bz2.compress(LONGER_CUBE) + 256 * bz2.compress(PLANE),
    "gzip.nrrd": lambda path: nrrd("gzip").replace(b"256", b"257", 1) + packed(BYTES),
    "bzip2.nrrd": lambda path: nrrd("bzip2").replace(b"256", b"257", 1) + 64 * bz2.compress(
        np.random.default_rng(0).integers(0, 4, len(BYTES) // 64, "u1").tobytes()),
    "a.mha": lambda path: metaimage().replace(SIZES.encode(), b"256 256 257"),
    "a.vti": lambda path: vti([257], WIDE_PLANE),
    "a.vti.gz": lambda path: packed(vti([257], WIDE_PLANE)),
    "pieces.vti": lambda path: vti([64, 64, 64, 65], WIDE_PLANE),
    "a.tif.gz": lambda path: packed(tiff_lacking_a_page(path)),
    "a.png": lambda path: files.png_claiming(4096, 4097, (b"\0" + BYTES[:4096]) * 4096),
    "deflated.dcm": lambda path: dicom_lacking_a_frame(path, files.deflated_dicom, "u4"),
    "a.dcm.gz": lambda path: packed(dicom_lacking_a_frame(path, lambda same: same, "u4")),
    "jpeg2000.dcm": lambda path: dicom_lacking_a_frame(path, files.jpeg2000, "u1"),
}


@pytest.mark.parametrize("name", FALSE_HEADERS)
def test_a_whole_file_whose_header_promises_more(read, tmp_path, name):
    path = written(tmp_path / name, FALSE_HEADERS[name](tmp_path / name))
    read.refuses_within(GRID_MB, path, because="Not enough image data" if name == "a.png" else "cut short")
    path.unlink()


@pytest.mark.parametrize("name", ["a.cube.gz", "gzip.nrrd"])
def test_a_cut_after_the_last_sample(read, tmp_path, name):
    read.refuses_within(GRID_MB, written(tmp_path / name, CONTENTS[name]()[:-3]), because="cut short")


@pytest.mark.parametrize("joined", [packed, lambda content: packed(content[:1000]) + packed(content[1000:])])
def test_a_surplus_past_the_limit(read, tmp_path, joined):
    noise = np.random.default_rng(0).integers(0, 4, 20_000_000, "u1").tobytes()
    read.refuses_within(GRID_MB, written(tmp_path / "a.nrrd", nrrd("gzip") + joined(BYTES + noise)), because="bytes")


def test_a_second_large_array_is_no_surplus(splinecast, tmp_path):
    head = files.dx_header("type byte rank 0 lsb binary data follows").replace("7 6 5", SIZES).encode()
    noise = np.random.default_rng(0).integers(0, 4, 20_000_000, "u1").tobytes()
    content = head + BYTES + b"\nobject 4 class array type byte binary data follows\n" + noise
    assert_holds_the_rows(splinecast, written(tmp_path / "a.dx.gz", packed(content)))


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_the_line_of_a_cut_is_named(read, tmp_path, line_end):
    lines = (CUBE + PLANE * 255).replace(b"\n", line_end)
    last = lines.count(line_end) + 1
    read.refuses(written(tmp_path / "a.cube", lines), because=f"line {last}: the file is cut short")


@pytest.mark.parametrize("odd", ["-1.0E+00-2.0E+00", "1.5-103 2.5+101", "12-345", "-.5-.5", "******1.0", "NaN nan",
                                 "1D-1 +1d+1", "inf-12.5", "\u22121 \u22122"])
def test_a_grid_that_is_passed_over_is_counted_exactly(read, tmp_path, odd):
    """Each spelling is two numbers. One more or fewer would leave the next grid out of step."""
    first = (f"{odd} 1.0 2.0\n" * 5000 + " 1.00000E+00  2.00000E+00\n" * 40000) * 2
    path = written(tmp_path / "LOCPOT", VASP + f"100 100 20\n{first}100 100 20\n".encode() + b"7 " * 200000)
    assert (read(path, "--frame", 1).values == 7).all()


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_a_folder_whose_last_slice_is_cut(splinecast, read, tmp_path, suffix):
    content = files.png(tmp_path / "s" / f"0.{suffix}", np.tile(ROW.astype("u1"), (256, 1))).read_bytes()
    for k in range(1, 256):
        path = written(tmp_path / "s" / f"{k}.{suffix}", content)
    assert_holds_the_rows(splinecast, path.parent)
    written(path, content[:-20])
    read.refuses_within(GRID_MB, path.parent, because=f'"255.{suffix}": the file is cut short')


def test_ome_metadata_that_promises_one_page_more(read, tmp_path):
    xml = '<OME><Image><Pixels SizeX="256" SizeY="256" SizeZ="257"></Pixels></Image></OME>'
    path = files.tiff(tmp_path / "a.ome.tif", np.zeros(SHAPE, "u1"), description=xml, metadata=None)
    read.refuses_within(GRID_MB, path, because="no page 257")
