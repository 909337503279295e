"""HDF5 and Imaris, against what h5py was given."""
import gzip
import json
import os

import h5py
import numpy as np
import pytest

from hdf5_files import hdf5, imaris, spell
from volume_files import affine, written

STACK = np.random.default_rng(3).integers(0, 3000, (9, 14, 19)).astype("u2")  # [z, y, x]
STACK[2:7] //= 1000  # so that some chunks shrink and some do not
CHUNKS = {"chunks": (4, 8, 16)}
MOVIE = np.random.default_rng(4).integers(0, 200, (3, 2, 9, 14, 19)).astype("u1")  # [time, channel, z, y, x]

STORAGE = {
    "contiguous": {},
    "after a user's block": {"file": {"userblock_size": 512}},
    "chunks after a user's block": {"file": {"userblock_size": 1024}, **CHUNKS},
    "gzip": {"compression": "gzip", "shuffle": True, "fletcher32": True, **CHUNKS},
    "lzf": {"compression": "lzf", **CHUNKS},
    "szip": {"compression": "szip", **CHUNKS},
    "scale and offset": {"scaleoffset": 0, **CHUNKS},
    "lz4": {"compression": "lz4", "shuffle": True, **CHUNKS},
    **{name: {"compression": name, **CHUNKS} for name in ["zstd", "blosc", "bzip2"]},
    **{f"grows along {axes}": {"file": {"libver": "latest"}, "maxshape": limits, "compression": "gzip", **CHUNKS}
       for axes, limits in [("none", STACK.shape), ("y", (9, None, 19)), ("all", (None,) * 3)]},
    "one chunk": {"file": {"libver": "latest"}, "chunks": STACK.shape, "compression": "lzf"},
}


@pytest.mark.parametrize("storage", STORAGE)
def test_each_way_of_storing(read, tmp_path, storage):
    got = read(hdf5(tmp_path / "no extension", STACK, **STORAGE[storage])).check(STACK.T, np.eye(4))
    assert (got.info["format"], got.info["unit"], got.warnings) == ("hdf5", "voxel", "")


@pytest.mark.parametrize("kind", ["i1", ">i2", "u4", ">i8", "f2", ">f4", "f8", "?"])
def test_each_type(read, tmp_path, kind):
    values = (STACK - 5.0).astype("i4").astype(kind)
    read(hdf5(tmp_path / "a.h5", values, shuffle=True, fletcher32=True, chunks=(3, 5, 7))).check(values.T)


def test_integers_that_fill_part_of_their_bytes(read, tmp_path):
    kind = h5py.h5t.STD_I16LE.copy()
    kind.set_precision(13)
    kind.set_offset(2)
    values = STACK.astype("i2") - 1500
    with h5py.File(tmp_path / "a.h5", "w") as file:
        h5py.Dataset(h5py.h5d.create(file.id, b"data", kind, h5py.h5s.create_simple(STACK.shape)))[...] = values
    read(tmp_path / "a.h5").check(values.T)


@pytest.mark.parametrize("options", [{}, CHUNKS, {"compression": "lzf", **CHUNKS}])
def test_what_was_never_written_has_the_fill_value(read, tmp_path, options):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        dataset = file.create_dataset("data", STACK.shape, ">u2", fillvalue=7, **options)
        if options:
            dataset[5, 9:, :3] = 300
        due = dataset[...]
    read(tmp_path / "a.h5").check(due.T)


@pytest.mark.parametrize("options", [{}, {"chunks": True}])
def test_axes_beside_those_of_space(read, tmp_path, options):
    def check(stored, attributes, *choice, due, matrix=np.eye(4)):
        read(hdf5(tmp_path / "a.h5", stored, attributes, **options), *choice).check(due, matrix)

    check(MOVIE, {}, "--time", 2, "--channel", 1, due=MOVIE[2, 1].T)
    check(np.moveaxis(MOVIE[0], 0, -1), {}, "--channel", 1, due=MOVIE[0, 1].T)
    check(MOVIE[:, 0].swapaxes(0, 1), {"DIMENSION_LABELS": ["z", "time", "y", "x"]}, "--time", 1, due=MOVIE[1, 0].T)
    tags = {"axistags": json.dumps({"axes": [{"key": key} for key in "cxyz"]}), "element_size_um": [3, 2, 1]}
    check(MOVIE[0], tags, "--channel", 1, due=MOVIE[0, 1].T, matrix=affine(np.diag([1, 2, 3])[:, ::-1]))
    check(STACK[0], {"element_size_um": [3, 2]}, due=STACK[:1].T, matrix=affine([2, 3, 2]))


def test_netcdf_scales_and_gaps(splinecast, tmp_path):
    attributes = {"scale_factor": 0.1, "add_offset": -3.0, "_FillValue": np.uint16(2)}
    info = splinecast.json("info", hdf5(tmp_path / "a.nc", STACK, attributes))
    assert info["mean"] == pytest.approx(STACK[STACK != 2].mean() * 0.1 - 3)


def test_the_choice_of_a_data_set(read, tmp_path):
    path = tmp_path / "a.h5"
    with h5py.File(path, "w") as file:
        file.update({"cells/labels": STACK // 1000, "cells/raw": STACK, "flat": np.ones(9999), "note": "a text",
                     "alias": h5py.SoftLink("/cells/labels"), "a/small": STACK[:2]})
        file["cells/loop"] = file["cells"]
    got = read(path).check(STACK.T)
    assert "--series" in got.warnings and "cells/labels (9 x 14 x 19)" in got.warnings
    for name in ["/cells/labels", "alias"]:
        assert read(path, "--series", name).check(STACK.T // 1000).warnings == ""
    read.refuses(path, "--series", "cells/none", because="a/small (2 x 14 x 19)")
    read.refuses(path, "--series", "cells", because="group")
    read.refuses(path, "--series", "note", because="neither integers")


def test_nothing_leads_to_another_file(read, tmp_path):
    """To open the pipe would be to wait for ever."""
    other = str(tmp_path / "pipe")
    os.mkfifo(other)
    path = tmp_path / "a.h5"
    with h5py.File(path, "w") as file:
        file.update({"link": h5py.ExternalLink(other, "/data"), "alias": h5py.SoftLink("/link")})
        file.create_dataset("stored", STACK.shape, "u2", external=[(other, 0, STACK.nbytes)])
        layout = h5py.VirtualLayout(STACK.shape, "u2")
        layout[...] = h5py.VirtualSource(other, "data", STACK.shape)
        file.create_virtual_dataset("virtual", layout)
    for choice in [[], *(["--series", name] for name in ["link", "alias", "link/within", "stored", "virtual"])]:
        read.refuses(path, *choice, because="not followed")
    with h5py.File(imaris(tmp_path / "a.ims", MOVIE), "a") as file:
        del file["DataSet/ResolutionLevel 0/TimePoint 1"]
        file["DataSet/ResolutionLevel 0/TimePoint 1"] = h5py.ExternalLink(other, "/")
    read.refuses(tmp_path / "a.ims", "--time", 1, because="not followed")


@pytest.mark.parametrize("storage", ["gzip", "lzf", "lz4", "zstd", "blosc", "bzip2"])
def test_a_damaged_chunk_is_named(read, tmp_path, storage):
    with h5py.File(hdf5(tmp_path / "a.h5", STACK, **STORAGE[storage]), "a") as file:
        chunks = file["data"].id
        skipped, content = chunks.read_direct_chunk((4, 8, 0))
        chunks.write_direct_chunk((4, 8, 0), content[:len(content) // 2], skipped)
    read.refuses(tmp_path / "a.h5", because="the chunk at [4, 8, 0]")


def test_refusals(read, tmp_path):
    content = hdf5(tmp_path / "a.h5", STACK, fletcher32=True, chunks=STACK.shape).read_bytes()
    read.refuses(written(tmp_path / "a.h5", content.replace(STACK[0, 0].tobytes(), bytes(38))), because="checksum")
    read.refuses(written(tmp_path / "a.h5", content.replace(b"TREE\1", b"TRUE\1")), because="the chunk at [0, 0, 0]")
    read.refuses(written(tmp_path / "a.h5", content[:-100]), because="truncated")
    read.refuses(written(tmp_path / "a.h5.gz", gzip.compress(content)), because="unpack it first")
    read.refuses(hdf5(tmp_path / "a.h5", STACK * 1j), because="neither integers")
    read.refuses(hdf5(tmp_path / "a.h5", STACK[:0]), because="no array")
    read.refuses(hdf5(tmp_path / "a.h5", STACK, compression=499, allow_unknown_filter=True), because="filter 499")


def test_damage_that_crashes_the_library_is_an_error(read, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("raw", data=STACK).attrs["axistags"] = "some text"
    content = bytearray((tmp_path / "a.h5").read_bytes())
    content[content.index(b"GCOL") + 27] = 0x7F  # the text's size in its heap
    read.refuses(written(tmp_path / "a.h5", bytes(content)), because="HDF5")


@pytest.mark.parametrize("compression", ["gzip", "lz4"])
def test_imaris(read, tmp_path, compression):
    path = imaris(tmp_path / "a.ims", MOVIE, low=(10, -20, 30), spacing=(0.5, 0.25, 2), compression=compression)
    with h5py.File(path, "a") as file:
        spell(file.create_group("DataSetInfo/Channel 0"), Name="nuclei", Color="0.000 0.000 1.000")
        spell(file.create_group("DataSetInfo/Channel 1"), Name="actin", Color="1,000 0,500 0,000")
        spell(file.create_group("DataSetInfo/TimeInfo"), TimePoint1="2024-02-29 23:59:58.000",
              TimePoint3="2024-03-01 00:00:03.000")
    got = read(path, "--time", 2, "--channel", "actin")
    got.check(MOVIE[2, 1].T, affine([0.5, 0.25, 2], (10.25, -19.875, 31)))
    assert (got.info["format"], got.info["unit"], got.warnings) == ("imaris", "nm", "")
    assert [got.info[key] for key in ["channels", "times", "time_step"]] == [["nuclei", "actin"], 3, 2.5]


def test_imaris_levels_lie_where_their_samples_were_taken(read, tmp_path):
    """Each holds the means of a ramp, so a value tells its place. The odd sizes lose their last samples."""
    ramp = np.tensordot([10000, 100, 1], np.indices((9, 14, 19)), 1).astype("f4")
    path = imaris(tmp_path / "a.ims", ramp[None, None], 3, low=(-0.5,) * 3)
    for level, shape in [(1, (9, 7, 4)), (2, (4, 3, 2))]:
        got = read(path, "--level", level)
        places = np.tensordot(got.matrix[:3], np.vstack([np.indices(shape), np.ones((1, *shape))]), 1)
        got.check(np.tensordot([1, 100, 10000], places, 1))
    with h5py.File(path, "a") as file:
        file["DataSet/ResolutionLevel 1/TimePoint 0/Channel 0/Data"][...] = 5
        spell(file["DataSet/ResolutionLevel 2/TimePoint 0/Channel 0"], ImageSizeX=99)
    assert "levels from 2 on" in read(path, "--level", 1).check(np.full((9, 7, 4), 5)).warnings


def test_imaris_with_several_images(read, tmp_path):
    path = imaris(imaris(tmp_path / "a.ims", MOVIE[:1, :1]), MOVIE[2:, 1:, 1:], suffix="1")
    assert "first of 2 images" in read(path).check(MOVIE[0, 0].T).warnings
    read(path, "--series", 2).check(MOVIE[2, 1, 1:].T)
    read.refuses(path, "--series", 3, because="1 to 2")


def test_real_files(read, corpus):
    stores = corpus.parent / "stores"
    with h5py.File(stores / "sample_ovule.h5") as file:
        read(file.filename).check(file["raw"][...].T, affine([0.15, 0.15, 0.235]))
        assert read(file.filename, "--series", "label").check(file["label"][...].T).info["quantity"] == "labels"
    with h5py.File(stores / "Minimal_IMS_File.ims") as file:
        read(file.filename).check(file["DataSet/ResolutionLevel 0/TimePoint 0/Channel 0/Data"][...].T,
                                  affine([7 / 128, 7 / 128, 0.1], (3 + 3.5 / 128, 3 + 3.5 / 128, 0.05)))
