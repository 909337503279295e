"""Zarr stores for the tests. Version 2 is written by zarr-python; version 3, which Debian 12's lacks, is put together
here from numcodecs."""
import itertools
import json
import struct

import numcodecs
import numpy as np
import zarr

BYTES = {"name": "bytes", "configuration": {"endian": "little"}}
BIG = {"name": "bytes", "configuration": {"endian": "big"}}
BLOSC = {"name": "blosc", "configuration": {"cname": "zstd", "clevel": 3, "shuffle": "shuffle", "blocksize": 0}}
ZSTD = {"name": "zstd", "configuration": {"level": 1, "checksum": False}}
GZIP = {"name": "gzip", "configuration": {"level": 1}}
CRC = {"name": "crc32c"}


def transpose(*order):
    return {"name": "transpose", "configuration": {"order": list(order)}}


def shards(chunk, codecs, index=(BYTES, CRC), location="end"):
    settings = {"chunk_shape": chunk, "codecs": codecs, "index_codecs": index, "index_location": location}
    return {"name": "sharding_indexed", "configuration": settings}


def noise(shape, dtype="uint16"):
    return np.random.default_rng(1).uniform(1, 120, shape).astype(dtype)


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    return struct.pack("<I", crc ^ 0xFFFFFFFF)


def pieces(values, size, fill):
    """Each chunk's index and values, or None where it holds only `fill`."""
    counts = -(-np.array(values.shape) // size)
    padded = np.pad(values, [(0, n) for n in counts * size - values.shape], constant_values=fill)
    for index in itertools.product(*map(range, counts)):
        piece = padded[tuple(slice(i * n, (i + 1) * n) for i, n in zip(index, size))]
        yield index, None if (piece == fill).all() else piece


def encode_shard(values, settings, fill):
    chunks = [None if piece is None else encode(piece, settings["codecs"], fill)
              for _, piece in pieces(values, settings["chunk_shape"], fill)]
    table = np.full((len(chunks), 2), 2**64 - 1, np.uint64)
    first = settings["index_location"] == "start"
    start, body = len(encode(table, settings["index_codecs"], 0)) * first, b""
    for i, chunk in reversed(list(enumerate(chunks))):  # any order is allowed
        if chunk is not None:
            table[i] = start + len(body), len(chunk)
            body += chunk
    index = encode(table, settings["index_codecs"], 0)
    return index + body if first else body + index


def encode(data, codecs, fill):
    for codec in codecs:
        name, settings = codec["name"], codec.get("configuration")
        if name == "transpose":
            data = data.transpose(settings["order"])
        elif name == "bytes":
            data = data.astype(data.dtype.newbyteorder(settings["endian"])).tobytes()
        elif name == "sharding_indexed":
            data = encode_shard(data, settings, fill)
        elif name == "crc32c":
            data += crc32c(data)
        else:
            data = bytes({"blosc": numcodecs.Blosc("zstd"), "zstd": numcodecs.Zstd(), "gzip": numcodecs.GZip()}[name]
                         .encode(data))
    return data


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def edit(path, **members):
    put(path, {**json.loads(path.read_text()), **members})


def array_3(folder, values, chunk, codecs=(BYTES, BLOSC), fill=0, keys="default", separator="/", **more):
    put(folder / "zarr.json",
        {"zarr_format": 3, "node_type": "array", "shape": values.shape, "data_type": values.dtype.name,
         "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": chunk}}, "fill_value": fill,
         "chunk_key_encoding": {"name": keys, "configuration": {"separator": separator}}, "codecs": codecs, **more})
    for index, piece in pieces(values, chunk, fill):
        if piece is not None:
            key = separator.join(["c"] * (keys == "default") + list(map(str, index)))
            put(folder / key, encode(piece, codecs, fill))
    return folder


def open_2(opener, folder, mode, **options):
    """In the format's version 2, with either version of the library."""
    if not zarr.__version__.startswith("2"):
        options["zarr_format"] = 2
        if options.pop("write_empty_chunks", None) is False:
            options["config"] = {"write_empty_chunks": False}
    return opener(store=str(folder), mode=mode, **options)


def array_2(folder, values, chunk, **options):
    options = {"compressor": numcodecs.Blosc(), "fill_value": 0, **options}
    open_2(zarr.open_array, folder, "w", shape=values.shape, dtype=values.dtype, chunks=chunk, write_empty_chunks=False,
           **options)[...] = values
    return folder


def group(folder, attributes, version=2):
    if version == 3:
        put(folder / "zarr.json",
            {"zarr_format": 3, "node_type": "group", "attributes": {"ome": {"version": "0.5", **attributes}}})
    else:
        open_2(zarr.open_group, folder, "a").attrs.update(attributes)
    return folder


def multiscale(letters, scales, translations=None, **more):
    kinds = {"t": {"type": "time", "unit": "millisecond"}, "c": {"type": "channel"}}
    return {"version": "0.4",
            "axes": [{"name": name, **kinds.get(name, {"type": "space", "unit": "micrometer"})} for name in letters],
            "datasets": [{"path": str(i), "coordinateTransformations": [{"type": "scale", "scale": scale}] + (
                [{"type": "translation", "translation": translations[i]}] if translations else [])}
                for i, scale in enumerate(scales)], **more}


def image(folder, levels, described=None, version=2, **attributes):
    described = described or multiscale("zyx", [[2**i] * 3 for i in range(len(levels))])
    group(folder, {"multiscales": [described], **attributes}, version)
    for i, values in enumerate(levels):
        (array_3 if version == 3 else array_2)(folder / str(i), values, (4,) * values.ndim)
    return folder
