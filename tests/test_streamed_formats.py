"""Ordinary files that are too large for --host-memory, against SciPy."""
import bz2
import gzip
import resource
import shutil
import signal

import numpy as np
import pytest
from scipy import ndimage

import grids
import volume_files as files
from hdf5_files import hdf5, imaris
from volume_files import nrrd_header, written

SMALL = "--host-memory", "256K"
NOISE = np.random.default_rng(5).integers(0, 1000, (90, 70, 41)).astype("i2")
INDEX = np.random.default_rng(6).random((60, 3)) * (np.array(NOISE.shape) - 1)


def listed_slices(path):
    for k in range(NOISE.shape[2]):
        written(path.parent / f"{k}.raw", NOISE[:, :, k].tobytes("F"))
    return written(path, nrrd_header("endian: little", "data file: %d.raw 0 40 1", sizes=NOISE.shape))


def pictures(folder, write, suffix):
    folder.mkdir()
    for k, pixels in enumerate(NOISE.T):
        write(folder / f"{k}.{suffix}", pixels.astype("u2"))
    return folder


def dicom_slices(folder):
    folder.mkdir()
    for k, pixels in enumerate(NOISE.T):
        files.dicom(folder / f"{k}.dcm", pixels, files.slice_position(k))
    return folder


WRITERS = {
    "90x70x41_int16_be.raw": lambda path: written(path, NOISE.astype(">i2").tobytes("F")),
    "a.nii": lambda path: files.nifti(path, NOISE),
    "a.nii.gz": lambda path: files.nifti(path, NOISE),
    "a.mgz": lambda path: files.mgh(path, NOISE),
    "text.nrrd": lambda path: written(path, nrrd_header(sizes=NOISE.shape, encoding="ascii") + "\n" +
                                      files.numbers(NOISE.T)),
    "slices.nhdr": listed_slices,
    "a.mha": lambda path: written(path, files.metaimage_header(sizes=NOISE.shape).encode() + NOISE.tobytes("F")),
    "a.mrc": lambda path: files.mrc(path, NOISE),
    "a.npy": lambda path: files.npy(path, NOISE),
    "a.npy.gz": lambda path: written(path, gzip.compress(files.npy(path.with_suffix(""), NOISE).read_bytes())),
    "strips.tif": lambda path: files.tiff(path, NOISE.T, rowsperstrip=9, byteorder=">"),
    "tiles.tif": lambda path: files.tiff(path, NOISE.T, compression="zlib", tile=(32, 16)),
    "imagej.tif": lambda path: files.tiff(path, NOISE.T.astype("u2"), imagej=True, truncate=True,
                                          metadata={"axes": "ZYX"}),
    "tiffs": lambda path: pictures(path, files.tiff, "tif"),
    "pngs": lambda path: pictures(path, files.png, "png"),
    "dicom": dicom_slices,
    "plain.h5": lambda path: hdf5(path, NOISE.T),
    "chunks.h5": lambda path: hdf5(path, NOISE.T, chunks=(8, 16, 32), compression="gzip"),
    "a.ims": lambda path: imaris(path, NOISE.T[None, None], 3, chunks=(8, 16, 32), compression="lz4"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_samples_are_scipys(splinecast, tmp_path, name):
    path = WRITERS[name](tmp_path / name)
    assert splinecast.json("info", path, *SMALL)["estimated"]
    table = splinecast("sample", path, "--index", "--points", "-", "--edge", "mirror", *SMALL,
                       input=grids.as_text(INDEX)).stdout
    due = ndimage.map_coordinates(NOISE.astype(float), INDEX.T, mode="mirror")
    np.testing.assert_allclose(grids.read_table(table)[:, 3], due, atol=0.02)


def test_unpacking_leaves_nothing_and_names_what_stops_it(splinecast, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    path, cache = files.nifti(tmp_path / "a.nii.gz", NOISE), {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    errors = splinecast("info", path, *SMALL, env=cache, preexec_fn=limit_files, status=1).stderr
    assert f"cannot keep a temporary file in {tmp_path}/cache" in errors and "too large" in errors
    cut = written(tmp_path / "cut.nii.gz", path.read_bytes()[:-5000])
    assert "cut short" in splinecast("info", cut, *SMALL, env=cache, status=1).stderr
    splinecast("info", path, *SMALL, env=cache)
    assert list((tmp_path / "cache" / "splinecast").iterdir()) == []


def test_a_stream_that_the_disk_cannot_hold_is_refused_at_once(splinecast, tmp_path):
    if shutil.disk_usage(tmp_path).free > 2 ** 41:
        pytest.skip("the disk could hold it")
    header = nrrd_header("endian: little", sizes=(16384, 8192, 8192), encoding="bzip2") + "\n"
    path = written(tmp_path / "a.nrrd", header.encode() + bz2.compress(NOISE.tobytes()) * 8)
    assert "the disk is too full" in splinecast("info", path, env={"XDG_CACHE_HOME": str(tmp_path)}, status=1).stderr


def test_a_large_tiff_within_gzip(splinecast, tmp_path):
    values = np.zeros((68, 1000, 1000), "u1")  # more than is kept in memory
    values[:, :15] = np.random.default_rng(1).integers(0, 256, (68, 15, 1000))
    path = files.tiff(tmp_path / "a.tif", values)
    written(path, gzip.compress(path.read_bytes(), 1))
    table = splinecast("sample", path, "--points", "-", "--filter", "nearest", "--host-memory", "8M",
                       input="5 6 0\n999 14 67\n").stdout
    assert grids.read_table(table)[:, 3].tolist() == [values[0, 6, 5], values[67, 14, 999]]
