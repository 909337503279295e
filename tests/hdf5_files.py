"""HDF5 and Imaris files, written by h5py."""
import bz2
import itertools
import struct

import h5py
import numcodecs
import numpy as np


def lz4_blocks(content, block=1000):
    """As the filter frames them. numcodecs puts the size before each block."""
    framed = struct.pack(">QI", len(content), block)
    for start in range(0, len(content), block):
        plain = content[start:start + block]
        packed = min(plain, numcodecs.LZ4().encode(plain)[4:], key=len)
        framed += struct.pack(">I", len(packed)) + packed
    return framed


# The filters that h5py lacks, with their registered numbers.
PLUG_INS = {"lz4": (32004, lz4_blocks), "zstd": (32015, numcodecs.Zstd().encode), "bzip2": (307, bz2.compress),
            "blosc": (32001, numcodecs.Blosc().encode)}


def add_dataset(group, name, values, **options):
    if options.get("compression") not in PLUG_INS:
        return group.create_dataset(name, data=values, **options)
    number, pack = PLUG_INS[options.pop("compression")]
    dataset = group.create_dataset(name, values.shape, values.dtype, compression=number, allow_unknown_filter=True,
                                   **options)
    padded = np.pad(values, [(0, side) for side in dataset.chunks])
    for corner in itertools.product(*(range(0, *pair) for pair in zip(values.shape, dataset.chunks))):
        chunk = padded[tuple(slice(low, low + side) for low, side in zip(corner, dataset.chunks))].tobytes()
        if dataset.shuffle:
            chunk = numcodecs.Shuffle(values.itemsize).encode(chunk).tobytes()
        dataset.id.write_direct_chunk(corner, pack(chunk))
    return dataset


def hdf5(path, values, attributes={}, file={}, **options):
    with h5py.File(path, "w", **file) as container:
        add_dataset(container, "data", values, **options).attrs.update(attributes)
    return path


def spell(group, **texts):
    group.attrs.update({name: np.frombuffer(str(text).encode(), "S1") for name, text in texts.items()})


def halved(values):
    """The means of pairs along the last three axes."""
    z, y, x = (side // 2 for side in values.shape[-3:])
    return values[..., :2 * z, :2 * y, :2 * x].reshape(*values.shape[:-3], z, 2, y, 2, x, 2).mean((-1, -3, -5))


def imaris(path, values, levels=1, low=(0, 0, 0), spacing=(1, 1, 1), chunks=(4, 8, 8), suffix="", **options):
    """`values` is [time, channel, z, y, x]. The padding is 255."""
    with h5py.File(path, "a" if suffix else "w") as container:
        high = np.add(low, np.multiply(spacing, values.shape[:1:-1]))
        spell(container.create_group(f"DataSetInfo{suffix}/Image"), Unit="nm",
              **{f"Ext{end}{axis}": at[axis] for end, at in [("Min", low), ("Max", high)] for axis in range(3)})
        for level in range(levels):
            for time, channel in np.ndindex(values.shape[:2]):
                group = container.create_group(
                    f"DataSet{suffix}/ResolutionLevel {level}/TimePoint {time}/Channel {channel}")
                spell(group, **{f"ImageSize{axis}": side for axis, side in zip("ZYX", values.shape[2:])})
                padding = [(0, -side % chunk) for side, chunk in zip(values.shape[2:], chunks)]
                add_dataset(group, "Data", np.pad(values[time, channel], padding, constant_values=255), chunks=chunks,
                            **options)
            values = halved(values).astype(values.dtype)
    return path
