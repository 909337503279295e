"""Files that lie about their size, never end, or carry control codes: each is refused cheaply, in plain text."""
import gzip
import os
import struct
import zlib

import numpy as np
import pytest

import volume_files as files
from volume_files import VALUES, nrrd_header, written

HUGE = (1500, 1500, 1500)
ZEROS = gzip.compress(bytes(1 << 24))  # joined, such members make a file of any size


def bomb(head, fill=ZEROS):
    return gzip.compress(head.encode() if isinstance(head, str) else head) + 64 * fill


def resized(path, offset, form, sizes=HUGE):
    content = bytearray(path.read_bytes())
    struct.pack_into(form, content, offset, *sizes)
    return content


def tiff_claiming(path):
    import tifffile
    with tifffile.TiffFile(files.tiff(path, VALUES[0], metadata=None), mode="r+") as file:
        for name in ["ImageWidth", "ImageLength", "RowsPerStrip"]:
            file.pages[0].tags[name].overwrite(40000)
    return path.read_bytes()


def nested_dicom(path):
    """Sequences within sequences, which a recursive parser follows until its stack ends."""
    level = struct.pack("<HH2sHI", 0x5200, 0x9229, b"SQ", 0, 0xFFFFFFFF) + struct.pack(
        "<HHI", 0xFFFE, 0xE000, 0xFFFFFFFF)
    return files.dicom(path, VALUES[0], PixelData=None).read_bytes() + 100_000 * level


def endless_dicom_text(path):
    content = files.dicom(path, VALUES[0], implicit=True).read_bytes()
    return content.replace(struct.pack("<HHI", 8, 0x60, 2), struct.pack("<HHI", 8, 0x60, 3_000_000_000))


CUBE = "\n\n0 0 0 0\n{} 1 0 0\n{} 0 1 0\n{} 0 0 1\n"
CASES = [
    ("a.nii", lambda path: resized(files.nifti(path), 42, "<3h"), "cut short"),
    ("b.nii", lambda path: gzip.compress(resized(files.nifti(path), 42, "<3h")) + ZEROS, "cut short"),
    ("c.nii", lambda path: bomb(files.nifti(path).read_bytes()), "inflates"),
    ("d.nii", lambda path: gzip.compress(resized(files.nifti(path), 42, "<3h",
                                                 (512, 512, 512))) + 4 * gzip.compress(bytes(1 << 24), 1),
     "ends after"),
    ("a.mrc", lambda path: resized(files.mrc(path), 0, "<3i"), "cut short"),
    ("a.nrrd", lambda path: nrrd_header(sizes=HUGE) + "\nxx", "cut short"),
    ("b.nrrd", lambda path: nrrd_header(sizes=(1 << 32, ) * 3) + "\nxx", "limit"),
    ("c.nrrd", lambda path: nrrd_header(sizes=(4, 0, 4)) + "\nxx", "empty"),
    ("d.nrrd", lambda path: bomb("NRRD0004\n"), "line is longer"),
    ("e.nrrd", lambda path: bomb("NRRD0004\n", gzip.compress(b"# comment\n" * 1_000_000)), "limit"),
    ("f.nrrd", lambda path: nrrd_header("space: RAS", "space directions: (1,0,0) (2,0,0) (0,0,1)") + "\n" + "x" * 420,
     "singular"),
    ("g.nrrd", lambda path: bomb(nrrd_header(encoding="hex") + "\n", gzip.compress(b" " * (1 << 24))), "limit"),
    ("a.nhdr", lambda path: nrrd_header("data file: %n%s 1 5 1"), "one conversion"),
    ("b.nhdr", lambda path: nrrd_header("data file: %d 1 9999999999 1"), "must name"),
    ("c.nhdr", lambda path: nrrd_header("data file: ."), "not a regular file"),
    ("a.mha",
     lambda path: files.metaimage_header("CompressedData = True", sizes=HUGE).encode() + zlib.compress(bytes(999)),
     "cut short"),
    ("a.cube", lambda path: CUBE.format(*HUGE) + "1 2 3", "cut short"),
    ("b.cube", lambda path: bomb(CUBE.format(2, 2, 2), gzip.compress(b"\n" * (1 << 24))), "limit"),
    ("c.cube", lambda path: "\n\n999999999 0 0 0\n" + "1 1 1 1\n" * 3, "limit"),
    ("d.cube", lambda path: CUBE.format(1, 1, 1).encode("utf-16"), "UTF-16"),
    ("a.xsf", lambda path: files.xsf_text(files.xsf_grid(VALUES)).replace("7 6 5", "1500 1500 1500"), "cut short"),
    ("LOCPOT", lambda path: "\n1\n1 0 0\n0 1 0\n0 0 1\n1\nDirect\n0 0 0\n\n1500 1500 1500\n1 2 3", "cut short"),
    ("a.dx", lambda path: files.dx_header("data follows").replace("7 6 5", "1500 1500 1500"), "cut short"),
    ("a.vtk", lambda path: files.vtk_header("BINARY").replace("7 6 5", "1500 1500 1500") +
     "POINT_DATA 3375000000\nSCALARS v int\n", "cut short"),
    ("a.vti", lambda path: files.vti(path, "binary", True).read_bytes().replace(b"2 8 0 5 0 4", b"0 999 0 999 0 999"),
     "calls for"),
    ("b.vti", lambda path: bomb('<VTKFile type="ImageData">'), "inflates"),
    ("c.vti", lambda path: "<VTKFile>" + "<a>" * 2_000_000 + "</VTKFile>", "limit"),
    ("a.npy",
     lambda path: files.npy(path, VALUES).read_bytes().replace(b"(7, 6, 5), }         ", b"(1500, 1500, 1500), }"),
     "cut short"),
    ("a.tif", tiff_claiming, "cut short"),
    ("a.png", lambda path: files.png_claiming(40000, 40000, bytes(99), interlaced=True), "cut short"),
    ("a.dcm", lambda path: files.dicom(path, VALUES.T, Rows=20000, Columns=20000).read_bytes(), "cut short"),
    ("b.dcm", nested_dicom, "DICOM"),
    ("c.dcm", endless_dicom_text, "cut short"),
    ("d.dcm", lambda path: gzip.compress(endless_dicom_text(path)), "cut short"),
    ("1500x1500x1500_uint8.raw", lambda path: "xx", "cut short"),
    ("empty.nii", lambda path: "", "empty"),
    ("noise", lambda path: np.random.default_rng(1).bytes(5000), "not a known kind"),
]


@pytest.mark.parametrize("name, content, cause", CASES, ids=[case[0] for case in CASES])
def test_refused_in_little_memory(read, tmp_path, name, content, cause):
    read.refuses_within(200, written(tmp_path / name, content(tmp_path / name)), because=cause)


def test_pipes_are_never_opened(read, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    read.refuses(tmp_path / "pipe", because="not a regular file")
    read.refuses(written(tmp_path / "a.mhd", files.metaimage_header(data="pipe")), because="not a regular file")
    read.refuses(written(tmp_path / "a.nhdr", nrrd_header("data file: LIST\npipe")), because="not a regular file")


def test_damage_under_compression_is_noticed(read, tmp_path):
    content = bytearray(gzip.compress(files.nifti(tmp_path / "a.nii", files.FRAMES).read_bytes(), compresslevel=0))
    content[-20] ^= 1
    read.refuses(written(tmp_path / "a.nii.gz", content), because="damaged")


def test_header_text_and_names_stay_text(splinecast, tmp_path):
    codes = b"\x1b[2J\x07\xff%n"
    header = nrrd_header("space dimension: 3").encode() + b'space units: "' + codes + b'"\n\n'
    path = written(tmp_path / os.fsdecode(codes + b".nrrd"), header + VALUES.tobytes("F"))
    assert splinecast.json("info", path)["unit"] == r"\x1b[2J\x07\xff%n"
    outputs = [
        splinecast("info", path).stdout,
        splinecast("info", written(path, header.replace(b"raw", codes)), status=1).stderr
    ]
    for output in outputs:
        assert output.replace("\n", "").isprintable() and output.count(r"\x1b[2J\x07\xff%n") >= 2


@pytest.mark.parametrize("values", [np.zeros(
    (1, 1, 1)), np.full((3, 3, 1), 7.0), np.full((2, 2, 2), np.nan)], ids=["voxel", "slice", "nan"])
def test_degenerate_volumes_open(read, tmp_path, values):
    info = read(files.nifti(tmp_path / "a.nii", values)).check(values, files.OBLIQUE).info
    assert info["non_finite"] == np.isnan(values).sum()
