"""Compressed data is judged by its end, decoded block by block and read out of order. None of that changes a sample."""
import bz2
import gzip
import zlib

import numpy as np
import pytest

import volume_files as files
from volume_files import nrrd_header, written

SHAPE = (256, 256, 129)  # just large enough to be seen whole first
NOISE = np.random.default_rng(0).integers(0, 4, SHAPE, "u1")
SAMPLES = NOISE.tobytes("F")


def nrrd(encoding, shape=SHAPE):
    return (nrrd_header(sizes=shape, kind="uchar", encoding=encoding) + "\n").encode()


def deflated(content, level=1, wbits=31, memory=8, strategy=zlib.Z_DEFAULT_STRATEGY, flush_every=1 << 30):
    packer = zlib.compressobj(level, zlib.DEFLATED, wbits, memory, strategy)
    parts = [content[at:at + flush_every] for at in range(0, len(content), flush_every)]
    return b"".join(packer.compress(part) + packer.flush(zlib.Z_SYNC_FLUSH) for part in parts[:-1]) + (
        packer.compress(parts[-1]) + packer.flush())


def spoilt_early(packed):
    """Whoever inflates this from its start finds damage, and never comes to its end."""
    return packed[:10] + b"\xff" * 100 + packed[110:]


PACKERS = {
    "gzip": deflated,
    "zlib": lambda content: deflated(content, wbits=15),
    "small blocks": lambda content: deflated(content, memory=5),
    "no matches": lambda content: deflated(content, memory=9, strategy=zlib.Z_HUFFMAN_ONLY),
    "flushed, as by pigz": lambda content: deflated(content, flush_every=1 << 17),
    "members, as by bgzip": lambda content: b"".join(deflated(content[at:at + 60000])
                                                     for at in range(0, len(content), 60000)),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_a_cut_is_found_from_the_end(read, tmp_path, packer):
    packed, path = PACKERS[packer](SAMPLES), tmp_path / "a.nrrd"
    for padding in [b"", bytes(512), b"a remark\n"]:
        assert (read(written(path, nrrd("gzip") + packed + padding)).values == NOISE).all()
    read.refuses(written(path, nrrd("gzip") + spoilt_early(packed)), because="damaged")
    for lost in [1, 4, 9, 1000, 54321, len(packed) // 2]:
        read.refuses(written(path, nrrd("gzip") + spoilt_early(packed)[:-lost]), because="cut short")


@pytest.mark.parametrize("slices, padding", [(130, 0), (130, 512), (2000, 0)])
def test_a_false_header_is_found_from_the_trailer(read, tmp_path, slices, padding):
    content = nrrd("gzip", (256, 256, slices)) + spoilt_early(deflated(SAMPLES)) + bytes(padding)
    read.refuses(written(tmp_path / "a.nrrd", content),
                 because=f"counts {len(SAMPLES)} bytes where {256 * 256 * slices} are due")


@pytest.mark.parametrize("first_bytes", [1, 5_000_000])
def test_the_last_trailer_does_not_speak_for_earlier_members(read, tmp_path, first_bytes):
    content = nrrd("gzip") + deflated(SAMPLES[:first_bytes]) + deflated(SAMPLES[first_bytes:])
    assert (read(written(tmp_path / "a.nrrd", content)).values == NOISE).all()


@pytest.mark.parametrize("inner_bytes", [60_000, 1_000_000])
def test_samples_that_look_like_cut_deflate_data(read, tmp_path, inner_bytes):
    """In stored blocks they lie at the file's end as they are."""
    inner = deflated(SAMPLES, memory=5)[:inner_bytes]
    packer = zlib.compressobj(1)
    head = packer.compress(SAMPLES[:-inner_bytes]) + packer.flush(zlib.Z_FULL_FLUSH)
    samples = SAMPLES[:-inner_bytes] + inner
    packed = head + deflated(inner, level=0, wbits=-15) + zlib.adler32(samples).to_bytes(4, "big")
    assert zlib.decompress(packed) == samples
    assert read(written(tmp_path / "a.nrrd", nrrd("gzip") + packed)).values.astype("u1").tobytes("F") == samples


def read_bzip2(read, folder, content, packed):
    path = written(folder / "a.nrrd", nrrd("bzip2", (1000, len(content) // 1000, 1)) + packed)
    assert read(path).values.astype("u1").tobytes("F") == content


def test_bzip2_blocks_of_every_length(read, tmp_path):
    """Runs make a block far longer than its neighbours, and the blocks begin at every bit of a byte."""
    noise = SAMPLES[:1_500_000]
    parts = [(noise, 1), (b"", 9), (noise[:900_000] + bytes(20_000_000) + noise, 3), (b"a" * 1000, 9)]
    read_bzip2(read, tmp_path, b"".join(part for part, _ in parts), b"".join(bz2.compress(*part) for part in parts))


@pytest.mark.parametrize("mark", [0x314159265359, 0x177245385090], ids=["block", "end"])
def test_a_bzip2_mark_within_a_block(read, tmp_path, mark):
    """A block lists the bytes that it uses, with a bit for each. These spell a mark."""
    used = np.array([16 + bit for bit in range(48) if mark >> (47 - bit) & 1], "u1")
    content = used[np.cumsum(np.frombuffer(SAMPLES[:500_000], "u1").astype(int) + 1) % len(used)].tobytes()
    packed = bz2.compress(content, 1)
    assert f"{int.from_bytes(packed, 'big'):b}"[136:200].endswith(f"{mark:048b}")  # after the first block's head
    read_bzip2(read, tmp_path, content, packed)


def test_bzip2_blocks_are_counted_before_they_are_decoded(read, tmp_path):
    packed = bz2.compress(SAMPLES[:150_000], 1)
    content = nrrd("bzip2", (500, 500, 400)) + packed[:30] + bytes(100) + packed[130:]
    read.refuses(written(tmp_path / "a.nrrd", content), because=f"it can hold {2 * 900_000 // 5 * 259} at most")


def test_damage_in_any_bzip2_block(read, tmp_path):
    packed = bz2.compress(SAMPLES[:1_000_000], 1)
    for at in [10, len(packed) // 3, len(packed) - 100, len(packed) - 2]:
        spoilt = packed[:at] + bytes([packed[at] ^ 4]) + packed[at + 1:]
        read.refuses(written(tmp_path / "a.nrrd", nrrd("bzip2", (1000, 1000, 1)) + spoilt), because="damaged")


@pytest.mark.parametrize("pack", [deflated, lambda content: bz2.compress(content, 1)], ids=["gzip", "bzip2"])
def test_a_compressed_tiff_file_that_is_read_backwards(read, tmp_path, pack):
    """It is larger than the parts of it that stay in memory."""
    pages = np.zeros((40, 512, 512), "u4")
    pages[:, :, :40] = np.random.default_rng(0).integers(0, 256, (40, 512, 40))
    planes = "".join(f'<TiffData IFD="{39 - z}" FirstZ="{z}" PlaneCount="1"/>' for z in range(40))
    xml = f'<OME><Image><Pixels SizeX="512" SizeY="512" SizeZ="40">{planes}</Pixels></Image></OME>'
    content = files.tiff(tmp_path / "a.tif", pages, description=xml, metadata=None).read_bytes()
    assert (read(written(tmp_path / "a.ome.tif", pack(content))).values == pages[::-1].T).all()


@pytest.mark.parametrize("outer", [bytes, lambda content: gzip.compress(content, 1)], ids=["plain", "gzip"])
def test_a_large_deflated_dicom_file(read, tmp_path, outer):
    frames = np.zeros((80, 512, 512), "u2")
    frames[:, :, :40] = np.random.default_rng(0).integers(0, 256, (80, 512, 40))
    path = files.deflated_dicom(files.dicom(tmp_path / "a.dcm", frames))
    assert (read(written(path, outer(path.read_bytes()))).values == frames.T).all()
