"""gzip, zlib and bzip2 data, as different programs write it, whole and spoilt."""
import bz2
import zlib

import numpy as np
import pytest

from volume_files import nrrd_header, written

SHAPE = (100, 100, 100)
NOISE = np.random.default_rng(0).integers(0, 4, SHAPE, "u1")
SAMPLES = NOISE.tobytes("F")


def nrrd(encoding, shape=SHAPE):
    return (nrrd_header(sizes=shape, kind="uchar", encoding=encoding) + "\n").encode()


def deflated(content, wbits=31, flush_every=1 << 30):
    packer = zlib.compressobj(1, zlib.DEFLATED, wbits)
    parts = [content[at:at + flush_every] for at in range(0, len(content), flush_every)]
    return b"".join(packer.compress(part) + packer.flush(zlib.Z_SYNC_FLUSH) for part in parts[:-1]) + (
        packer.compress(parts[-1]) + packer.flush())


PACKERS = {
    "gzip": deflated,
    "zlib": lambda content: deflated(content, wbits=15),
    "flushed, as by pigz": lambda content: deflated(content, flush_every=1 << 17),
    "members, as by bgzip": lambda content: b"".join(deflated(content[at:at + 60000])
                                                     for at in range(0, len(content), 60000)),
    "bzip2": lambda content: bz2.compress(content, 1),
    "bzip2 members": lambda content: bz2.compress(content[:1000]) + bz2.compress(b"") + bz2.compress(content[1000:]),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_whole_cut_and_damaged(read, tmp_path, packer):
    packed, path = PACKERS[packer](SAMPLES), tmp_path / "a.nrrd"
    head = nrrd("bzip2" if "bzip2" in packer else "gzip")
    assert (read(written(path, head + packed + b"a remark\n")).values == NOISE).all()
    for lost in [1, 9, len(packed) // 2]:
        read.refuses(written(path, head + packed[:-lost]), because="cut short")
    read.refuses(written(path, head + packed[:10] + b"\xff" * 100 + packed[110:]), because="damaged")
    read.refuses(written(path, head.replace(b"100\n", b"101\n") + packed), because="cut short")
