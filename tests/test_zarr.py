"""Reading Zarr and OME-Zarr from a folder."""
import json

import numcodecs
import numpy as np
import pytest

from zarr_files import (BIG, BLOSC, BYTES, CRC, GZIP, ZSTD, array_2, array_3, crc32c, edit, group, image, multiscale,
                        noise, put, shards, transpose)

VALUES = noise((9, 10, 13))
VALUES[:4, :6, :8] = 7  # whole chunks, which are left out


@pytest.fixture
def store(tmp_path):
    return tmp_path / "a.zarr"


@pytest.mark.parametrize("dtype, options", [
    ("u1", {"compressor": None}), (">u2", {"compressor": numcodecs.Blosc("zstd", shuffle=2), "order": "F"}),
    ("<i2", {"compressor": numcodecs.Zstd(), "dimension_separator": "/"}), (">f8", {"compressor": numcodecs.GZip()}),
    ("<f2", {"compressor": numcodecs.Zlib()}), ("<i8", {"compressor": numcodecs.BZ2()}),
    (">f4", {"compressor": numcodecs.LZ4()}), ("<u4", {})])
def test_version_2(read, store, dtype, options):
    got = read(array_2(store, VALUES.astype(dtype), (4, 3, 8), fill_value=7, **options)).check(VALUES.T, np.eye(4))
    assert got.values.dtype == np.dtype(dtype).newbyteorder("=")
    assert not (store / "0.0.0").exists() and not (store / "0/0/0").exists()


@pytest.mark.parametrize("codecs, options", [
    ([BYTES], {"separator": "."}), ([BIG, GZIP, CRC], {"keys": "v2"}), ([BYTES, CRC, ZSTD], {}),
    ([transpose(1, 2, 0), BYTES, BLOSC], {}), ([transpose(1, 2, 0), transpose(1, 0, 2), BIG], {}),
    ([shards([2, 3, 4], [BYTES, BLOSC])], {}),
    ([shards([2, 3, 4], [transpose(2, 0, 1), BIG, ZSTD], [BIG], "start")], {}),
    ([transpose(1, 2, 0), shards([3, 2, 4], [BYTES, CRC])], {})])
def test_version_3(read, store, codecs, options):
    values = VALUES.copy()
    values[4:, 6:9, 4:8] = 7  # part of a shard
    read(array_3(store, values, (4, 6, 8), codecs, fill=7, **options)).check(values.T)


def test_the_checksum_of_the_tests_is_castagnolis():
    assert crc32c(b"123456789") == (0xE3069283).to_bytes(4, "little")


@pytest.mark.parametrize("dtype, spelt, fill", [
    ("float32", "NaN", np.nan), ("float32", np.nan, np.nan), ("float32", "0x3fc00000", 1.5), ("int8", -3, -3),
    ("float64", "-Infinity", -np.inf), ("uint64", 2**64 - 2, 2**64 - 2), ("bool", True, 1)])
def test_fill_values(read, store, dtype, spelt, fill):
    values = np.ones((2, 2, 4), dtype)
    values[..., 2:] = 0
    edit(array_3(store, values, (2, 2, 2)) / "zarr.json", fill_value=spelt)
    np.testing.assert_array_equal(read(store).values[:, 0, 0], np.array([1, 1, fill, fill], dtype))


def test_axes_of_plain_arrays(read, tmp_path):
    read(array_3(tmp_path / "named", VALUES, (4, 4, 4), dimension_names=["x", "y", "z"])).check(VALUES)
    read(array_2(tmp_path / "flat", VALUES[0], (4, 4)) / ".zarray").check(VALUES[0].T[..., None])
    channels = noise((2, 5, 6, 7))
    read(array_2(tmp_path / "first", channels, (2, 4, 4, 4))).check(channels.T)
    read(array_2(tmp_path / "last", np.moveaxis(channels, 0, 3), (4, 4, 4, 2))).check(channels.T)


@pytest.mark.parametrize("version", [2, 3])
def test_an_image_has_its_place_levels_channels_and_times(read, store, version):
    levels = [noise((3, 2, 6, 8, 10)), noise((3, 2, 6, 4, 5))]
    described = multiscale("tczyx", [[250, 1, 2, .5, .25], [250, 1, 2, 1, .5]],
                           [[0, 0, 30, 20, 10], [0, 0, 30, 20.25, 10.125]],
                           coordinateTransformations=[{"type": "scale", "scale": [1, 1, 2, 2, 2]}])
    image(store, levels, described, version,
          omero={"channels": [{"label": "DAPI", "color": "0000FF"}, {"label": "GFP", "color": "00ff00"}]})
    matrix = [[.5, 0, 0, 20], [0, 1, 0, 40], [0, 0, 4, 60], [0, 0, 0, 1]]
    got = read(store).check(levels[0].reshape(6, 6, 8, 10).T, matrix)
    assert (got.info["unit"], got.info["channels"], got.info["times"]) == ("um", ["DAPI", "GFP"], 3)
    read(store, "--channel", "GFP", "--time", 2).check(levels[0][2, 1].T)


def test_labels(read, store):
    labels = noise((9, 10, 13), "uint32")
    image(store, [VALUES])
    group(store / "labels", {"labels": ["cells"]})
    colours = [{"label-value": 3, "rgba": [255, 0, 0, 255]}]
    image(store / "labels/cells", [labels], **{"image-label": {"colors": colours}})
    assert "labels/cells" in read(store).check(VALUES.T).warnings
    for arguments in [store, "--series", "labels/cells"], [store, "--series", "cells"], [store / "labels/cells"]:
        assert read(*arguments).check(labels.T).info["quantity"] == "labels"


def test_series_of_bioformats2raw(read, store):
    group(store, {"bioformats2raw.layout": 3})
    for i, name in enumerate(["overview", "detail"]):
        image(store / str(i), [VALUES + i], multiscale("zyx", [[1, 1, 1]], name=name))
    assert "--series" in read(store).check(VALUES.T).warnings
    read(store, "--series", 1).check(VALUES.T + 1)
    read(store, "--series", "detail").check(VALUES.T + 1)
    read.refuses(store, "--series", 2, because="no image matches")


def test_plates_and_plain_groups(read, store, tmp_path):
    group(store, {"plate": {"wells": [{"path": "B/2"}, {"path": "A/1"}]}}, 3)
    for i, well in enumerate(["B/2", "A/1"]):
        image(group(store / well, {"well": {"images": [{"path": "0"}]}}, 3) / "0", [VALUES + i], version=3)
    read(store).check(VALUES.T)
    read(store, "--series", "A/1").check(VALUES.T + 1)
    plain = group(tmp_path / "plain", {})
    array_2(plain / "mask", VALUES, (4, 4, 4))
    array_2(group(plain / "volumes", {}) / "raw", VALUES + 1, (4, 4, 4))
    assert "volumes/raw" in read(plain).check(VALUES.T).warnings
    read(plain, "--series", "volumes/raw").check(VALUES.T + 1)
    read(plain, "--series", 2).check(VALUES.T + 1)


def test_other_peoples_stores(read, corpus):
    got = read(corpus.parent / "stores/mitotic_plate.ome.zarr")
    assert got.values.shape == (263, 263, 6) and got.values[134, 167, 5] == 6
    assert got.values.mean() == pytest.approx(10.556073)
    np.testing.assert_allclose(np.diag(got.matrix), [0.0851964, 0.0851964, 3, 1], rtol=1e-6)
    got = read(corpus.parent / "stores/simple_0.5.ome.zarr")
    assert got.values[6, 8, 0] == 86 and got.info["unit"] == "nm" and list(np.diag(got.matrix)[:2]) == [30, 4]


@pytest.mark.parametrize("codecs", [[BYTES], [BYTES, BLOSC], [BYTES, ZSTD], [BYTES, GZIP], [BYTES, CRC],
                                    [shards([2, 3, 4], [BYTES, ZSTD])]])
def test_a_damaged_chunk_is_named(read, store, codecs):
    chunk = array_3(store, VALUES, (4, 6, 8), codecs) / "c/1/0/1"
    whole = chunk.read_bytes()
    for damaged in [b"", whole[:-5]] + [bytes(len(whole))] * (codecs != [BYTES]):
        chunk.write_bytes(damaged)
        read.refuses(store, because="chunk c/1/0/1")


def test_a_link_to_nothing_is_no_absent_chunk(read, store):
    chunk = array_2(store, VALUES, (4, 6, 8)) / "1.0.1"
    chunk.unlink()
    chunk.symlink_to("not-fetched")
    read.refuses(store, because="chunk 1.0.1")


@pytest.mark.parametrize("path", ["../outside", "0/../../outside", "{}/outside", "link", "file://{}/outside"])
def test_paths_cannot_lead_out_of_the_store(read, store, tmp_path, path):
    outside = array_2(tmp_path / "outside", VALUES, (4, 4, 4))
    described = multiscale("zyx", [[1, 1, 1]])
    described["datasets"][0]["path"] = path.format(tmp_path)
    image(store, [VALUES], described)
    (store / "link").symlink_to(outside)
    read.refuses(store, because="out of the store")


@pytest.mark.parametrize("members, because", [
    ({"dtype": "<c8"}, "data type"), ({"chunks": [0, 4, 4]}, "chunks"), ({"chunks": [4096] * 3}, "limit"),
    ({"shape": [2**40, 1, 1]}, "shape"), ({"compressor": {"id": "jpegxl"}}, "jpegxl"), ({"zarr_format": 4}, '"4"'),
    ({"filters": [{"id": "delta"}]}, "delta"), ({"fill_value": 1e9}, "fill value"),
    ({"order": json.loads("[" * 99 + "]" * 99)}, "nested")])
def test_bad_metadata(read, store, members, because):
    edit(array_2(store, VALUES, (4, 4, 4)) / ".zarray", **members)
    read.refuses(store, because=because)


def test_a_folder_that_is_no_store(read, store):
    put(store / "0/0", b"left over")
    read.refuses(store, because="not a Zarr store")


def test_outputs_stay_out_of_an_input_store(splinecast, store, tmp_path):
    image(store, [VALUES])
    (tmp_path / "link.npy").symlink_to(store / "0/1.1.1")
    put(tmp_path / "scene.json", {"input": store.name})
    for source, output in ((store, store / "0/copy.npy"), (store / "0", store / "copy.npy"),
                           (store, tmp_path / "link.npy"), (tmp_path / "scene.json", store / "copy.npy")):
        assert "would change the input" in splinecast("convert", source, "-o", output, status=1).stderr
