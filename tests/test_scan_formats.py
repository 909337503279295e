"""NIfTI, MGH, NRRD, MetaImage, MRC, .npy and raw files, beyond what test_formats.py shows."""
import gzip
import itertools
import struct
import zlib

import nibabel
import numpy as np
import pytest
import scipy.io

import volume_files as files
from volume_files import FRAMES, OBLIQUE, ORIGIN, SPACING, VALUES, affine, nrrd_header, nrrd_space, written

DATA = VALUES.tobytes("F")
SLICES = [VALUES[:, :, k].tobytes("F") for k in range(5)]


def patched(path, offset, form, *values):
    content = bytearray(path.read_bytes())
    struct.pack_into(form, content, offset, *values)
    return written(path, content)


@pytest.mark.parametrize("kind", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"])
def test_nifti_types_to_their_ends(read, tmp_path, kind):
    values = VALUES.astype(kind)
    if kind[0] != "f":
        values[0, 0, :2] = np.iinfo(kind).min, np.iinfo(kind).max
    read(files.nifti(tmp_path / "a.nii", values, order=">")).check(values)


def test_nifti_scaling_frames_and_nan(read, tmp_path):
    values = FRAMES.astype("f4")
    values[1, 2, 3, 0], values[3, 2, 1, 0] = np.nan, np.inf
    path = files.nifti(tmp_path / "a.nii", values)
    got, finite = read(patched(path, 112, "<ff", 0.5, -3)), np.isfinite(values)
    assert got.info["non_finite"] == 2 and (np.isfinite(got.values) == finite).all()
    np.testing.assert_array_equal(got.values[finite], values[finite] * 0.5 - 3)
    read(patched(path, 112, "<ff", 0, 7), "--frame", 2).check(values[..., 2])


def test_nifti_prefers_the_sform(read, tmp_path):
    path = patched(files.nifti(tmp_path / "a.nii", qform_code=2), 268, "<f", 126)
    assert "the sform is used" in read(path).check(VALUES, OBLIQUE).warnings
    assert "only the spacing" in read(patched(path, 252, "<hh", 0, 0)).check(VALUES, affine(SPACING)).warnings


def test_nifti_pairs_by_either_name(read, tmp_path):
    for name in ["a.img", "b.img.gz"]:
        files.nifti(tmp_path / name, kind="Nifti1Pair")
        read(tmp_path / name).check(VALUES, OBLIQUE)
        read(tmp_path / name.replace("img", "hdr")).check(VALUES, OBLIQUE)
    (tmp_path / "a.img").unlink()
    read.refuses(tmp_path / "a.hdr", because="a.img")
    read(files.nifti(tmp_path / "old.img", kind="AnalyzeImage")).check(VALUES, affine(SPACING))


@pytest.mark.parametrize("name, kind", [("a.mgh", "u1"), ("a.mgz", "i2"), ("a.MGZ", "i4"), ("a.mgz", "f4")])
def test_mgh(read, tmp_path, name, kind):
    path = files.mgh(tmp_path / name.lower(), FRAMES.astype(kind), tr=2000).rename(tmp_path / name)
    got = read(path).check(FRAMES, OBLIQUE)
    assert (got.info["format"], got.info["space"], got.info["unit"], got.warnings) == ("mgh", "RAS", "mm", "")


def test_mgh_header_fields(read, tmp_path):
    assert read(files.mgh(tmp_path / "a.mgh", version=0x101)).check(VALUES).info["quantity"] == "labels"
    got = read(patched(files.mgh(tmp_path / "a.mgh"), 28, ">h", 0))
    assert nibabel.aff2axcodes(got.matrix) == ("L", "I", "A") and "no position" in got.warnings
    read.refuses(patched(tmp_path / "a.mgh", 20, ">i", 2), because="type 2")
    read.refuses(patched(tmp_path / "a.mgh", 0, ">i", 2), because="not an MGH header")
    read.refuses(written(tmp_path / "a.mgh", files.mgh(tmp_path / "a.mgh").read_bytes()[:600]), because="cut short")


def spm_analyze(folder, **fields):
    path = files.nifti(folder / "a.img", matrix=affine(SPACING), kind="Spm2AnalyzeImage")
    (folder / "a.mat").unlink()
    header = nibabel.load(path).header.copy()
    for key, value in fields.items():
        header[key] = value
    written(folder / "a.hdr", header.binaryblock)
    return path


def test_analyze_with_the_origin_and_calibration_of_spm(read, tmp_path):
    path = spm_analyze(tmp_path, origin=(5, 4, 3, 0, 0), scl_slope=0, cal_min=-1, cal_max=1, glmin=0, glmax=200)
    got = read(path).check(nibabel.load(path).get_fdata(), nibabel.load(path).affine)
    assert got.matrix[:3, 3].tolist() == [2, -2.25, -4] and got.info["space"] is None


@pytest.mark.parametrize("variable, options", [("mat", {"format": "4"}), ("M", {}), ("mat", {"do_compression": True})])
def test_analyze_with_the_matrix_file_of_spm(read, tmp_path, variable, options):
    path = spm_analyze(tmp_path)
    scipy.io.savemat(tmp_path / "a.mat", {"other": np.eye(3), variable: OBLIQUE}, **options)
    assert read(path).check(VALUES, nibabel.load(path).affine).info["space"] == {"mat": "RAS", "M": None}[variable]


def test_nifti_colour_extensions_and_cifti(read, tmp_path):
    image = nibabel.Nifti1Image(FRAMES.astype("u1").view([(c, "u1") for c in "RGB"])[..., 0], OBLIQUE)
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"x" * 50))
    nibabel.save(image, tmp_path / "a.nii")
    read(tmp_path / "a.nii").check(FRAMES)
    read.refuses(files.nifti(tmp_path / "b.nii", intent_code=3001), because="CIFTI")


@pytest.mark.parametrize("axis", range(4))
def test_nrrd_frames_on_any_axis(read, tmp_path, axis):
    stored = np.moveaxis(FRAMES, 3, axis)
    kinds = ["domain"] * 3
    kinds.insert(axis, "list")
    for fields, matrix in [(nrrd_space(gap=axis), OBLIQUE), (["kinds: " + " ".join(kinds)], np.eye(4))]:
        header = nrrd_header(*fields, sizes=stored.shape) + "\n"
        read(written(tmp_path / "a.nrrd", header.encode() + stored.tobytes("F"))).check(FRAMES, matrix)


@pytest.mark.parametrize("field, names", [
    ("data file: s%03d.raw 8 0 -2", [f"s{n:03}.raw" for n in range(8, -1, -2)]),
    ("datafile: LIST\ne\nd d\nc\nb\n100%s", ["e", "d d", "c", "b", "100%s"]),
])
def test_nrrd_slices_in_many_files(read, tmp_path, field, names):
    for name, data in zip(names, SLICES):
        written(tmp_path / name, b"skip\nxyz" + data)
    read(written(tmp_path / "a.nhdr", nrrd_header("line skip: 1", "byte skip: 3", field))).check(VALUES)
    (tmp_path / names[2]).unlink()
    read.refuses(tmp_path / "a.nhdr", because=names[2])


@pytest.mark.parametrize("encoding, skip, data", [
    ("raw", -1, b"any header" + DATA),
    ("gz", 4, gzip.compress(b"four" + DATA)),
    ("gz", -1, gzip.compress(b"header" + DATA)),
], ids=["from the end", "after inflation", "both"])
def test_nrrd_byte_skip(read, tmp_path, encoding, skip, data):
    written(tmp_path / "data", data)
    read(written(tmp_path / "a.nhdr", nrrd_header(f"byte skip: {skip}", "data file: data",
                                                  encoding=encoding))).check(VALUES)


@pytest.mark.parametrize("fields, matrix, unit, space", [
    (nrrd_space(space="left-anterior-superior"), OBLIQUE, "mm", "LAS"),
    (nrrd_space(space="scanner-xyz") +
     ('space units: "cm" "cm" "mm"', "note:=a: b"), affine([1, 1, 0.1]) @ OBLIQUE, "cm", None),
    (["spacings: 0.5 0.75 2", 'units: "nm" "nm" "nm"'], affine(SPACING), "nm", None),
    (["axis mins: 0 0 0", "axis maxs: 7 10 10", "centers: cell node cell"], affine([1, 2, 2],
                                                                                   (0.5, 0, 1)), "unspecified", None),
])
def test_nrrd_geometry(read, tmp_path, fields, matrix, unit, space):
    info = read(written(tmp_path / "a.nrrd", (nrrd_header(*fields) + "\n").encode() + DATA)).check(VALUES, matrix).info
    assert (info["unit"], info["space"]) == (unit, space)


@pytest.mark.parametrize("field", ["kinds: domain domain time", 'labels: "x" "y" "t"', 'units: "mm" "mm" "ms"'])
def test_nrrd_times_are_no_slices(read, tmp_path, field):
    read(written(tmp_path / "a.nrrd", (nrrd_header(field) + "\n").encode() + DATA)).check(VALUES[:, :, None])


def test_nrrd_names_the_line_at_fault(read, tmp_path):
    read.refuses(written(tmp_path / "a.nrrd", nrrd_header(kind="quad") + "\n"), because='line 2: type "quad"')
    text = nrrd_header(encoding="ascii") + "\n" + "1\n" * 100 + "x\n" * 110
    read.refuses(written(tmp_path / "a.nrrd", text), because='line 108: "x"')
    for number in ["1.5", "32768"]:
        read.refuses(written(tmp_path / "a.nrrd", text.replace("x", number)), because="of the type int16")


@pytest.mark.parametrize("fields, data, contents", [
    (["HeaderSize = -1", "ElementByteOrderMSB = True"
      ], "a b.raw", {"a b.raw": b"head" + VALUES.astype(">i2").tobytes("F")}),
    (["CompressedData = True", "CompressedDataSize = 5"], "a.zraw", {"a.zraw": zlib.compress(DATA)}),
    (["BinaryData = False"], "a.txt", {"a.txt": files.numbers(VALUES.T)}),
    ([], "LIST 2D\n0\n1\n2\n3\n4", {str(k): data
                                    for k, data in enumerate(SLICES)}),
    ([], "s.%d 1 5 1", {f"s.{k + 1}": data
                        for k, data in enumerate(SLICES)}),
    ([], "s.%02d", {f"s.{k + 1:02}": data for k, data in enumerate(SLICES)}),
    ([], "s.%d 0 10", {f"s.{2 * k}": data for k, data in enumerate(SLICES)}),
])
def test_metaimage_detached(read, tmp_path, fields, data, contents):
    for name, content in contents.items():
        written(tmp_path / name, content)
    header = files.metaimage_header("Position = 1 2 3", "Orientation = 0 1 0 -1 0 0 0 0 1", *fields, data=data)
    read(written(tmp_path / "a.mhd", header)).check(VALUES, affine([[0, -1, 0], [1, 0, 0], [0, 0, 1]], (1, 2, 3)))


def test_metaimage_channels_and_times(read, tmp_path):
    channels = files.metaimage_header("ElementNumberOfChannels = 3").encode() + np.moveaxis(FRAMES, 3, 0).tobytes("F")
    read(written(tmp_path / "a.mha", channels)).check(FRAMES)
    read(written(tmp_path / "a.mha",
                 files.metaimage_header(sizes=FRAMES.shape).encode() + FRAMES.tobytes("F"))).check(FRAMES)


def test_metaimage_of_two_axes_with_numbers_for_three(read, tmp_path):
    header = files.metaimage_header("ElementSpacing = 2 3 1", "Offset = 4 5 0", "TransformMatrix = 1 0 0 0 1 0 0 0 1",
                                    sizes=(7, 6))
    read(written(tmp_path / "a.mha", header.encode() + SLICES[0])).check(VALUES[:, :, :1], affine([2, 3, 2], (4, 5, 0)))


def test_metaimage_intensity_function(read, tmp_path):
    header = files.metaimage_header("ElementToIntensityFunctionSlope = 2", "ElementToIntensityFunctionOffset = -7")
    read(written(tmp_path / "a.mha", header.encode() + DATA)).check(2 * VALUES - 7)


@pytest.mark.parametrize("order", list(itertools.permutations([1, 2, 3])))
def test_mrc_axis_orders_in_a_skewed_cell(read, tmp_path, order):
    from ase.geometry import cellpar_to_cell
    stored = [axis - 1 for axis in order]
    starts = np.array([-3, 2, 5])
    path = files.mrc(tmp_path / "a.ccp4", order=order, origin=(0, 0, 0), cella=(20, 30, 40), cellb=(80, 100, 112),
                     mx=10, my=20, mz=30, **dict(zip(["nxstart", "nystart", "nzstart"], starts[stored])))
    steps = cellpar_to_cell([20, 30, 40, 80, 100, 112]).T / [10, 20, 30]
    read(path).check(VALUES.transpose(stored), affine(steps[:, stored], steps @ starts))


@pytest.mark.parametrize("kind, shift", [("i1", -100), (">i2", -100), (">f4", 0.25), ("u2", 60000), ("f2", -0.5)])
def test_mrc_modes(read, tmp_path, kind, shift):
    values = (VALUES.astype(float) + shift).astype(kind)
    read(files.mrc(tmp_path / "a.map", values)).check(values, files.UPRIGHT)


def test_mrc_says_what_it_chose(read, tmp_path):
    assert "ORIGIN is used" in read(files.mrc(tmp_path / "a.mrc", nxstart=4)).check(VALUES, files.UPRIGHT).warnings
    assert "no length" in read(files.mrc(tmp_path / "b.mrc", cella=(0, 0, 0))).check(VALUES, affine([1, 1, 1],
                                                                                                    ORIGIN)).warnings
    imod = patched(files.mrc(tmp_path / "c.mrc", (2 * VALUES).astype("i1")), 152, "<ii", 1146047817, 0)
    assert "unsigned" in read(imod).check(2 * VALUES).warnings
    read(imod, "--type", "int8").check((2 * VALUES).astype("i1"))


IMOD = 1146047817


@pytest.mark.parametrize("version, flags, sign", [(0, 0, -1), (0, 4, 1), (20140, 0, 1)])
def test_mrc_origin_as_imod_writes_it(read, tmp_path, version, flags, sign):
    path = patched(files.mrc(tmp_path / "a.mrc", nversion=version), 152, "<ii", IMOD, flags)
    read(path).check(VALUES, affine(SPACING, sign * ORIGIN))


def test_mrc_header_from_before_the_signature(read, tmp_path):
    path = patched(files.mrc(tmp_path / "a.mrc", origin=(0, 0, 0)), 208, "<3f", *-ORIGIN[[2, 0, 1]])
    read(path).check(VALUES, files.UPRIGHT)


def test_mrc_rows_from_the_top_and_a_skew(read, tmp_path):
    read(files.mrc(tmp_path / "a.mrc", mapr=-2)).check(VALUES, files.UPRIGHT @ affine([1, -1, 1], (0, 5, 0)))
    path = patched(files.mrc(tmp_path / "b.map"), 96, "<i12f", 1, *files.TURN.ravel(), 1, 2, 3)
    read(path).check(VALUES, affine(files.TURN.T, (1, 2, 3)) @ files.UPRIGHT)


def test_mrc_of_four_bits(read, tmp_path):
    padded = np.pad(VALUES % 16, [(0, 1), (0, 0), (0, 0)], constant_values=9)
    path = files.mrc(tmp_path / "a.mrc", (padded[0::2] + 16 * padded[1::2]).astype("i1"))
    read(patched(path, 152, "<ii", IMOD, 16 + 4)).check(padded, files.UPRIGHT)
    read(patched(path, 0, "<4i", 7, 6, 5, 101)).check(VALUES % 16)


def test_mrc_stacks_of_images_are_no_volumes(read, tmp_path):
    read(files.mrc(tmp_path / "a.mrc", ispg=0)).check(VALUES)
    montage = patched(files.mrc(tmp_path / "a.st", ispg=0, extended=40), 128, "<2h", 8, 3)
    for path in [files.mrc(tmp_path / "b.mrc", ispg=0, mz=1), files.mrc(tmp_path / "a.mrcs", ispg=0), montage]:
        read(path).check(VALUES[:, :, None])


@pytest.mark.parametrize("sequence, axes", enumerate(["ztw", "wzt", "zwt"]))
def test_deltavision_wavelengths_and_times(read, tmp_path, sequence, axes):
    series = np.stack([FRAMES, -FRAMES], -1)  # x, y, z, wavelength, time
    sections = np.einsum(f"xyzwt->xy{axes}", series).reshape(7, 6, 30, order="F")
    path = patched(patched(files.mrc(tmp_path / "a.dv", sections), 96, "<H", 0xC0A0), 180, "<2h", 2, sequence)
    patched(path, 196, "<6h3f", 3, 435, 525, 605, 0, 0, *ORIGIN[[2, 0, 1]])
    got = read(path, "--channel", 525, "--time", 1).check(series[..., 1, 1], files.UPRIGHT)
    assert got.info["unit"] == "um"


def test_npy_shapes_and_types(read, tmp_path):
    halves = np.arange(1 << 16, dtype="u2").view("f2").reshape(128, 32, 16)
    for values in [FRAMES, np.asfortranarray(FRAMES), VALUES > 60, halves]:
        read(files.npy(tmp_path / "a.npy", values)).check(values.astype("f4"))
    read(files.npy(tmp_path / "a.npy", VALUES[:, :, 0])).check(VALUES[:, :, :1])
    with open(tmp_path / "a.npy", "wb") as file:
        np.lib.format.write_array(file, VALUES, version=(2, 0))
    read(tmp_path / "a.npy").check(VALUES)
    read.refuses(files.npy(tmp_path / "a.npy", np.zeros(3, "f4,f4")), because="records")
    read.refuses(files.npy(tmp_path / "a.npy", np.array([None])), because="objects")


def test_raw_by_name_size_or_options(read, tmp_path):
    assert "guessed" in read(written(tmp_path / "a_7x6x5.raw", VALUES.astype("f4").tobytes("F"))).check(VALUES).warnings
    read(written(tmp_path / "scan2_7_6_5_uint16_be.raw", VALUES.astype(">u2").tobytes("F"))).check(VALUES)
    read(written(tmp_path / "7x6x5x3_short.bin", FRAMES.tobytes("F"))).check(FRAMES)
    path = written(tmp_path / "scan.dat", b"header" + VALUES.astype(">i4").tobytes("F"))
    read(path, "--dims", "7,6,5", "--type", "int32", "--endian", "big", "--offset", 6).check(VALUES)
    read.refuses(path, "--dims", "7,6,5", "--type", "int32", because="--offset 6")
    read.refuses(written(tmp_path / "scan.raw", DATA), because="--dims")


def test_raw_samples_that_begin_as_gzip_does(read, tmp_path):
    values = VALUES.astype("u1")
    values[:3, 0, 0] = 0x1F, 0x8B, 0x08
    read(written(tmp_path / "7x6x5_uint8.raw", values.tobytes("F"))).check(values)
