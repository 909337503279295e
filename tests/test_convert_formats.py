"""What `convert` writes, as other projects' readers see it: place, value, unit and time."""
import re
import subprocess

import mrcfile
import nibabel
import numpy as np
import pytest
from ase.io.cube import read_cube, read_cube_data
from ase.io.xsf import read_xsf

import volume_files as files
from volume_files import BOHR, CELL, FLIP, FRAMES, OBLIQUE, UPRIGHT, VALUES, affine

TEEM_TYPES = {"unsigned char": "u1", "signed char": "i1", "unsigned short": "u2", "short": "i2", "unsigned int": "u4",
              "int": "i4", "unsigned long long int": "u8", "long long int": "i8", "float": "f4", "double": "f8"}
LONG_LABELS = np.array([0, 614454272, 614454287, 2 ** 63 + 1], np.uint64)[VALUES % 4]


def teem(path):
    """The fields and the values, as Teem writes them again."""
    again = subprocess.check_output(["teem-unu", "save", "-i", path, "-f", "nrrd", "-e", "raw", "-en", "little"])
    header, samples = again.split(b"\n\n", 1)
    fields = dict(line.split(": ", 1) for line in header.decode().splitlines() if ": " in line)
    dtype = TEEM_TYPES[fields["type"]]
    return fields, np.frombuffer(samples, dtype).reshape([int(size) for size in fields["sizes"].split()], order="F")


def nrrd_matrix(fields):
    numbers = re.findall(r"[-\d.][-+\de.]*", fields["space directions"] + fields["space origin"])
    columns = np.array(numbers, float).reshape(4, 3)
    return affine(columns[:3].T, columns[3])


def mrc_values(path):
    with mrcfile.open(path) as file:
        return file.data.T.copy()


READERS = {"nrrd": lambda path: teem(path)[1], "nii": lambda path: np.asanyarray(nibabel.load(path).dataobj),
           "npy": np.load, "mrc": mrc_values, "cube": lambda path: read_cube_data(path)[0]}


def nrrd(path, values, *fields, matrix=UPRIGHT, space="space dimension: 3"):
    kind = {"float32": "float", "float64": "double"}.get(values.dtype.name, values.dtype.name)
    _, directions, origin = files.nrrd_space(matrix)
    header = files.nrrd_header(space, directions + " none" * (values.ndim - 3), origin, *fields, sizes=values.shape,
                               kind=kind)
    return files.written(path, header.encode() + b"\n" + values.tobytes("F"))


@pytest.fixture
def convert(splinecast, tmp_path):
    def converted(source, name, *options, **run):
        converted.stderr = splinecast("convert", source, "-o", tmp_path / name, *options, **run).stderr
        return tmp_path / name
    return converted


@pytest.fixture
def bold(tmp_path):
    image = nibabel.Nifti1Image(FRAMES, OBLIQUE)
    image.set_sform(OBLIQUE, "mni")
    image.set_qform(OBLIQUE, "mni")
    image.header.set_xyzt_units("mm", "msec")
    image.header["pixdim"][4] = 2500
    image.to_filename(tmp_path / "bold.nii")
    return tmp_path / "bold.nii"


@pytest.fixture
def cells(tmp_path):
    """Two channels, which run fastest, at three times."""
    values = np.stack([FRAMES, 1000 + FRAMES], axis=3).astype("u2")
    metadata = {**files.OME["metadata"], "axes": "TCZYX", "TimeIncrement": 0.5, "Channel": {"Name": ["DAPI", "GFP 2"]}}
    return files.tiff(tmp_path / "cells.ome.tif", values.T, ome=True, metadata=metadata), values


@pytest.mark.parametrize("extension", ["nrrd", "nii", "npy"])
def test_every_type_is_kept(convert, tmp_path, extension):
    for dtype in "u1 i1 u2 i2 u4 i4 u8 i8 f4 f8".split():
        values = np.iinfo(dtype).max - VALUES.astype(dtype) if dtype[0] != "f" else (1e6 + VALUES / 7).astype(dtype)
        got = READERS[extension](convert(nrrd(tmp_path / "a.nrrd", values), f"{dtype}.{extension}"))
        assert got.dtype == dtype and got.tolist() == values.tolist()


@pytest.mark.parametrize("slope, intercept, unscaled", [(1, -1024, "i2"), (1000, 0, "i4"), (0.25, 1e6, "f8")])
def test_a_scale_is_kept_or_applied_exactly(convert, tmp_path, slope, intercept, unscaled):
    image = nibabel.Nifti1Image(VALUES.astype("u2"), UPRIGHT)
    image.header.set_slope_inter(slope, intercept)
    image.to_filename(tmp_path / "a.nii")
    kept = nibabel.load(convert(tmp_path / "a.nii", "b.nii")).dataobj
    assert (kept.dtype, kept.slope, kept.inter) == ("u2", slope, intercept)
    np.testing.assert_array_equal(kept.get_unscaled(), VALUES)
    got = teem(convert(tmp_path / "a.nii", "b.nrrd"))[1]
    assert got.dtype == unscaled and got.tolist() == (VALUES.astype(float) * slope + intercept).tolist()


@pytest.mark.parametrize("extension, largest, refused", [
    ("nrrd", 2 ** 63 + 1, None), ("nii", 2 ** 63 + 1, None), ("mrc", 2 ** 24, 2 ** 24 + 1),
    ("cube", 2 ** 53 - 1, 2 ** 53 + 1)])
def test_labels_are_exact_or_refused(splinecast, convert, tmp_path, extension, largest, refused):
    def source(top):
        labels = np.array([0, 7, top - 2, top], np.uint64)[VALUES % 4]
        return nrrd(tmp_path / "a.nrrd", labels, "splinecast_quantity:=labels"), labels

    path, labels = source(largest)
    written = convert(path, f"b.{extension}")
    assert READERS[extension](written).tolist() == labels.tolist()
    assert splinecast.json("info", written)["quantity"] == "labels"
    if refused:
        assert not convert(source(refused)[0], f"c.{extension}", status=1).exists() and "rounded" in convert.stderr


def test_resampled_labels_keep_their_type(convert, tmp_path):
    source = nrrd(tmp_path / "a.nrrd", LONG_LABELS, "splinecast_quantity:=labels")
    got = READERS["nii"](convert(source, "b.nii", "--resample", "14x12x5"))
    assert got.dtype == np.uint64 and got.tolist() == LONG_LABELS.repeat(2, 0).repeat(2, 1).tolist()


@pytest.mark.parametrize("extension", ["nrrd", "nii", "mrc", "npy", "cube", "xsf"])
@pytest.mark.parametrize("dtype", ["i2", "f4"])
def test_missing_values_stay_missing(convert, tmp_path, extension, dtype):
    # Of several frames, only the last has any.
    values = np.where(FRAMES == FRAMES.max(), -77, FRAMES).astype(dtype)
    values[..., 1] = VALUES
    values = values[..., 2] if extension == "cube" else values
    written = convert(nrrd(tmp_path / "a.nrrd", values), f"b.{extension}", "--missing", -77)
    np.testing.assert_array_equal(np.load(convert(written, "c.npy")), np.where(values == -77, np.nan, values))
    if extension in READERS:
        stays = dtype == "i2" and extension in ("nrrd", "nii", "mrc")
        np.testing.assert_array_equal(READERS[extension](written),
                                      values if stays else np.where(values == -77, np.nan, values))


@pytest.mark.parametrize("name", ["out.nii", "out.NII.gz"])
def test_nifti_is_in_ras(convert, tmp_path, name):
    image = nibabel.load(convert(files.metaimage(tmp_path / "a.mha"), name).rename(tmp_path / name.lower()))
    np.testing.assert_array_equal(image.dataobj, VALUES)
    assert (image.header.sizeof_hdr, image.header.get_xyzt_units()[0]) == (348, "mm")
    for matrix in [image.get_sform(), image.get_qform()]:
        np.testing.assert_allclose(matrix, FLIP @ OBLIQUE, atol=1e-5)


@pytest.mark.parametrize("extension", ["nrrd", "nii"])
def test_a_ct_stays_one(splinecast, convert, tmp_path, extension):
    series = files.dicom_series(tmp_path / "ct", VALUES.astype("u2"), RescaleSlope=1, RescaleIntercept=-1024,
                                RescaleType="HU")
    written = convert(series, f"b.{extension}")
    np.testing.assert_array_equal(READERS[extension](written), VALUES - 1024)
    info = splinecast.json("info", written)
    assert (info["quantity"], info["value_unit"]) == ("ct", "HU")


@pytest.mark.parametrize("through", [None, "between.nrrd"])
def test_nifti_keeps_the_repetition_time_and_the_form_code(convert, bold, through):
    image = nibabel.load(convert(convert(bold, through) if through else bold, "b.nii"))
    header = image.header
    np.testing.assert_array_equal(image.dataobj, FRAMES)
    assert (header.get_zooms()[3], header.get_xyzt_units(), header["sform_code"], header["qform_code"]) == (
        2.5, ("mm", "sec"), 4, 4)
    assert not header.extensions


def test_nifti_claims_no_left_and_right_that_the_input_lacks(convert, tmp_path):
    nibabel.AnalyzeImage(VALUES, UPRIGHT).to_filename(tmp_path / "a.img")
    for source in tmp_path / "a.img", files.tiff(tmp_path / "a.tif", **files.IMAGEJ), tmp_path / "a.tif.nii":
        header = nibabel.load(convert(source, f"{source.name}.nii")).header
        assert (header["sform_code"], header["qform_code"], header.get_zooms()) == (0, 0, tuple(files.SPACING))


def test_an_input_with_no_space_keeps_its_place_or_takes_a_models(splinecast, convert, tmp_path, bold):
    written = convert(convert(files.mrc(tmp_path / "a.mrc"), "b.nii"), "c.nii")
    np.testing.assert_allclose(nibabel.load(written).affine, UPRIGHT)
    assert splinecast.json("info", written)["space"] == splinecast.json("info", tmp_path / "a.mrc")["space"]
    nibabel.AnalyzeImage(VALUES, UPRIGHT).to_filename(tmp_path / "a.img")
    matrix, code = nibabel.load(convert(tmp_path / "a.img", "d.nii", "--resample", bold)).get_sform(coded=True)
    assert code == 4 and np.allclose(matrix, OBLIQUE, atol=1e-5)


@pytest.mark.parametrize("values, matrix", [
    (VALUES, affine([0.05, -0.05, 0.05], (5412345.22, 3, 4))), (np.ones((40000, 2, 1)), OBLIQUE)], ids=["far", "long"])
def test_nifti_2_holds_what_nifti_1_cannot(convert, tmp_path, values, matrix):
    image = nibabel.load(convert(nrrd(tmp_path / "a.nrrd", values, matrix=matrix), "b.nii"))
    np.testing.assert_array_equal(image.dataobj, values)
    for form in image.get_sform(), image.get_qform():
        np.testing.assert_allclose(form, matrix, rtol=0, atol=1e-6)


def test_a_sheared_grid_in_nifti_names_the_way_out(convert, tmp_path):
    tilted = affine([[1, 0, 0], [0, 1, 0.4], [0, 0, 2]], (5, 6, 7))
    source = nrrd(tmp_path / "a.nrrd", np.tensordot([1, 2, 3] @ tilted[:3, :3], np.indices((6, 9, 5)), 1),
                  matrix=tilted)
    image = nibabel.load(convert(source, "b.nii"))
    assert "--resample upright" in convert.stderr and ".nrrd" in convert.stderr and image.header["qform_code"] == 0
    np.testing.assert_allclose(image.affine, tilted, atol=1e-6)

    image = nibabel.load(convert(source, "c.nii", "--resample", "upright", "--edge", "natural"))
    assert "ITK" not in convert.stderr
    np.testing.assert_allclose(image.get_qform()[:3, :3], np.diag([1, 1, 2]), atol=1e-6)
    places = nibabel.affines.apply_affine(image.affine, np.moveaxis(np.indices(image.shape), 0, -1))
    index = nibabel.affines.apply_affine(np.linalg.inv(tilted), places)
    inside = ((index >= 0) & (index <= np.array([6, 9, 5]) - 1)).all(-1)
    assert inside.sum() >= 6 * 8 * 5
    np.testing.assert_allclose(image.get_fdata()[inside], ((places - (5, 6, 7)) @ [1, 2, 3])[inside], atol=1e-4)


@pytest.mark.parametrize("options, encoding", [([], b"raw"), (["--compress"], b"gzip")])
def test_teem_reads_a_series(convert, bold, options, encoding):
    written = convert(bold, "b.nrrd", *options)
    assert b"\nencoding: " + encoding in written.read_bytes() and "warning" not in convert.stderr
    fields, values = teem(written)
    np.testing.assert_array_equal(values, FRAMES)
    np.testing.assert_allclose(nrrd_matrix(fields), OBLIQUE, atol=1e-5)
    assert [fields[key].split()[-1] for key in ("space", "space units", "labels", "spacings", "units")] == [
        "right-anterior-superior", '"mm"', '"time"', "2.5", '"s"']


def test_a_gzipped_nrrd_still_works_and_points_to_compress(convert, read, bold):
    read(convert(bold, "b.nrrd.gz")).check(FRAMES, OBLIQUE)
    assert "--compress" in convert.stderr
    assert not convert(bold, "b.nii", "--compress", status=2).exists() and "b.nii.gz" in convert.stderr


def test_channels_and_times_keep_their_axes(splinecast, convert, cells):
    source, values = cells
    np.testing.assert_array_equal(teem(convert(source, "b.nrrd"))[1], values)
    image = nibabel.load(convert(source, "b.nii"))
    np.testing.assert_array_equal(image.dataobj, values.swapaxes(3, 4))
    assert (image.header.get_zooms()[3], image.header.get_xyzt_units()) == (0.5, ("micron", "sec"))
    for extension in "nrrd", "nii", "mrc", "xsf":
        written = convert(source, f"c.{extension}")
        info = splinecast.json("info", written)
        assert (info["channels"], info["times"]) == (["DAPI", "GFP 2"], 3)
        np.testing.assert_array_equal(np.load(convert(written, "d.npy", "--channel", "GFP 2", "--time", 1)),
                                      values[..., 1, 1])


def test_frame_channel_and_time_pick_frames(convert, cells):
    source, values = cells
    for options, expected in [(["--frame", 0], values[..., 0, 0]), (["--frame", 3], values[..., 1, 1]),
                              (["--channel", 1], values[..., 1, :]), (["--time", 2], values[..., None, :, 2])]:
        np.testing.assert_array_equal(nibabel.load(convert(source, "b.nii", *options)).dataobj, expected)
    assert not convert(source, "c.nii", "--time", 3, status=1).exists() and "0 to 2" in convert.stderr


def test_mrc_turns_the_axes_to_x_y_z_in_angstrom(convert, tmp_path):
    matrix = affine([[0, 0, -2], [0.5, 0, 0], [0, -0.75, 0]], (10, -20, 30))
    written = convert(nrrd(tmp_path / "a.nrrd", VALUES, 'space units: "nm" "nm" "nm"', matrix=matrix), "b.mrc")
    assert mrcfile.validate(written)
    with mrcfile.open(written) as file:
        assert file.data.dtype == np.int16 and file.is_volume()
        np.testing.assert_array_equal(file.data.T, VALUES.transpose(2, 0, 1)[::-1, :, ::-1])
        np.testing.assert_allclose(file.voxel_size.tolist(), [20, 5, 7.5], rtol=1e-6)
        np.testing.assert_allclose(file.header.origin.tolist(), [100 - 80, -200, 300 - 37.5], rtol=1e-6)


def test_mrc_holds_a_skewed_cell_a_stack_and_start_indices(convert, tmp_path):
    from ase.geometry import cell_to_cellpar
    matrix = affine(files.IN_CELL[:3, :3], files.IN_CELL[:3, :3] @ [-3, 2, 5])
    written = convert(nrrd(tmp_path / "a.nrrd", FRAMES.astype("u1"), matrix=matrix), "b.ccp4")
    assert mrcfile.validate(written)
    with mrcfile.open(written) as file:
        header = file.header
        np.testing.assert_array_equal(file.data.T, FRAMES)
        np.testing.assert_allclose(header.cella.tolist() + header.cellb.tolist(), cell_to_cellpar(CELL), rtol=1e-6)
        assert (header.nxstart, header.nystart, header.nzstart, header.origin.tolist()) == (-3, 2, 5, (0, 0, 0))


@pytest.mark.parametrize("values, matrix, cause", [
    (VALUES, OBLIQUE, "--resample upright"), (VALUES, affine([0.05] * 3, (5412345.22, 0, 0)), "origin"),
    (VALUES * 1e40, UPRIGHT, "32-bit"), (VALUES * 1e-50, UPRIGHT, "32-bit")])
def test_mrc_refuses_what_it_cannot_hold(convert, tmp_path, values, matrix, cause):
    assert not convert(nrrd(tmp_path / "a.nrrd", values, matrix=matrix), "b.mrc", status=1).exists()
    assert cause in convert.stderr


def test_a_density_keeps_its_electrons(splinecast, convert, tmp_path):
    source = files.chgcar(tmp_path / "CHGCAR", spin=True)
    with open(convert(source, "b.cube")) as file:
        cube = read_cube(file)
    assert "only frame 0 of 2" in convert.stderr
    np.testing.assert_allclose(cube["data"], VALUES * BOHR ** 3, rtol=1e-9)
    np.testing.assert_allclose(cube["atoms"].cell, CELL, atol=1e-6)
    np.testing.assert_allclose(cube["atoms"].positions, files.crystal().positions, atol=1e-6)
    assert cube["atoms"].get_chemical_symbols() == ["Ga", "As"]
    np.testing.assert_allclose(mrc_values(convert(tmp_path / "b.cube", "c.mrc")), VALUES, rtol=1e-6)
    for name, unit in ("b.cube", "bohr"), ("d.nrrd", "angstrom"), ("d.nii", "angstrom"), ("d.xsf", "angstrom"):
        info = splinecast.json("info", convert(source, name))
        assert [info[key] for key in ["periodic", "unit", "quantity", "value_unit"]] == [
            True, unit, "electron-density", f"e/{unit}^3"]


def test_values_with_no_unit_are_converted_only_as_a_stated_density(convert, tmp_path):
    source = files.written(tmp_path / "a.xsf", files.xsf_text(files.xsf_grid(files.wrapped(VALUES))))
    for options, factor in ([], 1), (["--quantity", "electron-density"], BOHR ** 3):
        np.testing.assert_allclose(READERS["cube"](convert(source, "b.cube", *options)), VALUES * factor, rtol=1e-6)
        assert "e/angstrom^3" in convert.stderr


@pytest.mark.parametrize("periodic", [True, False])
def test_ase_reads_xsf(convert, tmp_path, periodic):
    written = convert(files.cube(tmp_path / "a.cube"), "b.xsf", "--edge", "periodic" if periodic else "natural")
    with open(written) as file:
        values, *_, atoms = read_xsf(file, read_data=True)
    np.testing.assert_array_equal(values, files.wrapped(VALUES) if periodic else VALUES)
    np.testing.assert_allclose(atoms.positions, files.crystal().positions, atol=1e-5)
    np.testing.assert_allclose(atoms.cell, CELL * periodic, atol=1e-5)
    # Older versions of ASE pass over the grid's origin and spans.
    origin, *spans = np.loadtxt(written.read_text().split("BEGIN_DATAGRID_3D")[1].splitlines()[2:6])
    np.testing.assert_allclose(origin, files.ORIGIN, atol=1e-5)
    np.testing.assert_allclose(spans, (CELL.T / VALUES.shape * np.subtract(values.shape, 1)).T, atol=1e-5)
