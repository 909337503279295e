"""A cut file is refused with its cause, wherever the cut lies."""
import bz2
import gzip
import os
import zlib

import numpy as np
import pytest

import volume_files as files
from volume_files import nrrd_header, written

SHAPE = (64, 64, 64)
SIZES = "64 64 64"
ROW = np.arange(64) % 10
PLANE = files.numbers(ROW, 8).replace("\n", " \n").encode() * 64  # too long for its size alone to prove a cut
TEXT = PLANE * 64
BYTES = np.tile(ROW.astype("u1"), 64 * 64).tobytes()

CUBE = b"\n\n0 0 0 0\n64 1 0 0\n64 0 1 0\n64 0 0 1\n"
VASP = b"\n1\n1 0 0\n0 1 0\n0 0 1\n1\nDirect\n0 0 0\n\n"
VASP_GRID = f"{SIZES}\n".encode()
XSF_GRID = f"BEGIN_DATAGRID_3D_a\n{SIZES}\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n".encode()
XSF_END = b"END_DATAGRID_3D\n"


def nrrd(encoding):
    return (nrrd_header(sizes=SHAPE, kind="uchar", encoding=encoding) + "\n").encode()


def vtk(mode, data):
    head = files.vtk_header(mode).replace("7 6 5", SIZES) + f"POINT_DATA {64 ** 3}\n"
    return head.encode() + b"".join(b"SCALARS %b char\n%b\n" % (name, data) for name in [b"a", b"b"])


def vti(planes=(64, ), text=PLANE):
    """With a piece for each count of planes. The file holds 64 planes, whatever those add up to."""
    content = f'<VTKFile type="ImageData"><ImageData WholeExtent="0 63 0 63 0 {sum(planes) - 1}">'.encode()
    for first, count in zip(np.cumsum([0, *planes]), planes):
        content += (f'<Piece Extent="0 63 0 63 {first} {first + count - 1}"><PointData>'
                    '<DataArray type="Int8" format="ascii">').encode()
        content += text * min(count, 64 - first) + b"</DataArray></PointData></Piece>"
    return content + b"</ImageData></VTKFile>"


def packed(content):
    return gzip.compress(content, 1)


def metaimage():
    header = files.metaimage_header("CompressedData = True", sizes=SHAPE).replace("SHORT", "UCHAR")
    return header.encode() + zlib.compress(BYTES, 1)


# Where there are two grids, the cut lies in the one that is not asked for.
CONTENTS = {
    "a.cube": lambda: CUBE + TEXT,
    "a.cube.gz": lambda: packed(CUBE + TEXT),
    "a.cube.bz2": lambda: bz2.compress(CUBE + TEXT),
    "LOCPOT": lambda: VASP + 2 * (VASP_GRID + TEXT),
    "LOCPOT.gz": lambda: packed(VASP + 2 * (VASP_GRID + TEXT)),
    "a.xsf": lambda: b"BEGIN_BLOCK_DATAGRID_3D\n" + 2 * (XSF_GRID + TEXT + XSF_END) + b"END_BLOCK_DATAGRID_3D\n",
    "a.dx": lambda: files.dx_header("data follows").replace("7 6 5", SIZES).encode() + TEXT,
    "ascii.nrrd": lambda: nrrd("ascii") + TEXT.replace(b" ", b","),
    "hex.nrrd": lambda: nrrd("hex") + BYTES.hex("\n", 16).encode(),
    "gzip.nrrd": lambda: nrrd("gzip") + packed(BYTES),
    "a.mha": metaimage,
    "64x64x64_uint8.raw.gz": lambda: packed(BYTES[:1000]) + packed(BYTES[1000:]),
    "ascii.vtk": lambda: vtk("ASCII", TEXT),
    "binary.vtk": lambda: vtk("BINARY", BYTES),
    "a.vti": vti,
    "pieces.vti": lambda: vti([16] * 4),
}


def assert_holds_the_rows(splinecast, path):
    info = splinecast.json("info", path)
    assert (info["dims"], info["min"], info["max"]) == ([64] * 3, 0, 9)
    assert info["mean"] == pytest.approx(ROW.mean(), rel=1e-12)


@pytest.mark.parametrize("name", CONTENTS)
def test_whole_is_read_and_cut_is_refused(splinecast, read, tmp_path, name):
    path = written(tmp_path / name, CONTENTS[name]())
    assert_holds_the_rows(splinecast, path)
    os.truncate(path, path.stat().st_size * 99 // 100)
    read.refuses(path, because="cut short")


LONGER_CUBE = CUBE.replace(b"64", b"65", 1)
# Each is whole, and its header promises one slice more.
FALSE_HEADERS = {
    "a.cube": lambda: LONGER_CUBE + TEXT,
    "a.cube.gz": lambda: packed(LONGER_CUBE + TEXT),
    "a.cube.bz2": lambda: bz2.compress(LONGER_CUBE + TEXT),
    "a.mha": lambda: metaimage().replace(SIZES.encode(), b"64 64 65"),
    "a.vti": lambda: vti([65]),
    "a.vti.gz": lambda: packed(vti([65])),
    "pieces.vti": lambda: vti([16, 16, 16, 17]),
}


@pytest.mark.parametrize("name", FALSE_HEADERS)
def test_a_whole_file_whose_header_promises_more(read, tmp_path, name):
    path = written(tmp_path / name, FALSE_HEADERS[name]())
    read.refuses(path, because="cut short")


@pytest.mark.parametrize("name", ["a.cube.gz", "gzip.nrrd"])
def test_a_cut_after_the_last_sample(read, tmp_path, name):
    read.refuses(written(tmp_path / name, CONTENTS[name]()[:-3]), because="cut short")


def test_a_surplus_past_the_limit(read, tmp_path):
    read.refuses(written(tmp_path / "a.nrrd", nrrd("gzip") + packed(BYTES + bytes(20_000_000))), because="limit")


def test_a_second_large_array_is_no_surplus(splinecast, tmp_path):
    head = files.dx_header("type byte rank 0 lsb binary data follows").replace("7 6 5", SIZES).encode()
    content = head + BYTES + b"\nobject 4 class array type byte binary data follows\n" + bytes(20_000_000)
    assert_holds_the_rows(splinecast, written(tmp_path / "a.dx.gz", packed(content)))


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_the_line_of_a_cut_is_named(read, tmp_path, line_end):
    lines = (CUBE + PLANE * 63).replace(b"\n", line_end)
    last = lines.count(line_end) + 1
    read.refuses(written(tmp_path / "a.cube", lines), because=f"line {last}: the file is cut short")


@pytest.mark.parametrize("odd", ["-1.0E+00-2.0E+00", "1.5-103 2.5+101", "12-345", "-.5-.5", "******1.0", "NaN nan",
                                 "1D-1 +1d+1", "inf-12.5", "\u22121 \u22122"])
def test_numbers_that_touch_are_told_apart(read, tmp_path, odd):
    """Each spelling is two numbers. One more or fewer would leave the next grid out of step."""
    first = (f"{odd} 1.0 2.0\n" * 5000 + " 1.00000E+00  2.00000E+00\n" * 40000) * 2
    path = written(tmp_path / "LOCPOT", VASP + f"100 100 20\n{first}100 100 20\n".encode() + b"7 " * 200000)
    assert (read(path, "--frame", 1).values == 7).all()
