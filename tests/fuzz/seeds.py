"""Writes the fuzzers' first inputs, in a folder for each target: python3 tests/fuzz/seeds.py FOLDER"""
import bz2
import gzip
import json
import sys
import tempfile
from pathlib import Path

import numcodecs
import numpy as np
import scipy.io

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import hdf5_files  # noqa: E402
import molecule_files  # noqa: E402
import volume_files as files  # noqa: E402
import zarr_files as zarr  # noqa: E402
from volume_files import FRAMES, VALUES  # noqa: E402

KNOTS = [[0, 0, 0, 0, 0], [30, 0.6, 0.3, 0.2, 0.1], [254, 1, 1, 1, 0.8]]
SCENE = {"version": 1, "input": "example:phantom", "eye": [0, 48, 19], "target": "0,-17,19", "up": [0, 0, 1], "fov": 30,
         "mode": "iso", "iso": [1, 2], "clip": [[1, 0, 0, 2]], "transfer": KNOTS, "edge": "periodic,mirror,natural",
         "step": 0.5, "background": [0, 0, 0], "spacing": [1, 1, 2], "shading": "studio", "overlay": "other.nii"}
BENCH = {
    "version": 1, "sharing": "copy", "devices": {"gl": {"name": "n", "vendor": "v", "driver": "d", "software": True}},
    "results": [{
        "suite": "sampling", "study": "s", "label": "l", "backend": "gl", "filter": "cubic", "fetch": "buffer",
        "samples": 1e6, "ms": 1.5, "wall_ms": 2.0, "spread": 0.1, "wall_timed": False, "max_error": 1e-7,
        "samples_per_second": 6e8, "size": 64, "psnr": 50.5
    }]
}
TEXTS = {
    "points": [
        "1 2 3\n4 5 6\n", "\ufeffTitle\r\n\r\nZ;Y;X;mass\r\n1,5;2;3;1D0\r\n", '# c\n"x","y","z",name\n1,2,3,"a,b"\n',
        "2\ncomment\nH 0 0 0\nO 1 1 1\n", "x\ty\tz\tvx\tvy\tvz\tcharge\tmass\n1\t2\t3\t0\t0\t0\t-1\t2\n"
    ],
    "scene": [json.dumps(SCENE), '// comment\n{"transfer": "0:1,1,1,0;1:1,1,1,.1", "ortho": 10, "opacity-length": 2}'],
    "transfer": [
        json.dumps({"version": 1, "transfer": KNOTS}), "value,r,g,b,a\n0,0,0,0,0\n1,1,1,1,1\n", "0:0,0,0,0;1:1,1,1,1"
    ],
    "pdb": ["CRYST1   30.000   40.000   50.000  90.00  90.00 120.00\n" + 2 * (molecule_files.pdb_text() + "ENDMDL\n")],
    "cif": [molecule_files.mmcif_text(models=2), molecule_files.SALT,
            molecule_files.SALT + "loop_ _symmetry_equiv_pos_as_xyz x,y,z '-x, 1/2+y, z'\n"],
    "xyz": [2 * '2\nLattice="2 0 0 1 3 0 0 0 0" Properties=species:S:1:pos:R:3 pbc="T T F"\nC 0 0 0\n26 1 1 1\n'],
    "bench": [json.dumps(BENCH)],
    "options": ['filter=linear edge=periodic,mirror,natural clip=1,0,0,2 transfer="0:0,0,0,0; 1:1,1,1,.5" step=0,5'],
}


def joined(*parts):
    return b"\n--next file--\n".join(part.encode() if isinstance(part, str) else part for part in parts)


def named(*paths):
    return joined(*(path.name.encode() + b"\n" + path.read_bytes() for path in paths))


def stores(scratch):
    """Each has at most eight files."""
    values = zarr.noise((3, 4, 6))
    for i, codec in enumerate([None, numcodecs.Blosc("zstd"), numcodecs.LZ4(), numcodecs.Zlib(), numcodecs.BZ2()]):
        yield zarr.array_2(scratch / f"two{i}", values.astype(">f4"), (3, 4, 4), compressor=codec, order="CF"[i % 2])
    inner = [zarr.transpose(2, 0, 1), zarr.BYTES, zarr.ZSTD]
    for i, codecs in enumerate([[zarr.BIG, zarr.GZIP, zarr.CRC], [zarr.shards([1, 2, 2], inner)],
                                [zarr.shards([3, 2, 2], [zarr.BYTES], [zarr.BYTES], "start")]]):
        yield zarr.array_3(scratch / f"three{i}", values, (3, 4, 4), codecs, dimension_names=["z", "y", "x"])
    levels = [zarr.noise((2, 2, 2, 4, 4)), zarr.noise((2, 2, 2, 2, 2))]
    described = zarr.multiscale("tczyx", [[1] * 5, [1, 1, 1, 2, 2]], [[0] * 5, [0, 0, 0, .5, .5]])
    more = {"omero": {"channels": [{"label": "a", "color": "FF0000"}] * 2},
            "image-label": {"colors": [{"label-value": 1, "rgba": [1, 2, 3, 4]}],
                            "properties": [{"label-value": 1, "name": "a"}]},
            "splinecast": {"missing": "0 0", "axis0": "component 4 0", "directions": [0, 1, 0, 1, 0, 0, 0, 0, 1]}}
    yield zarr.image(scratch / "image", levels, described, **more)
    for i, top in enumerate([{"bioformats2raw.layout": 3}, {"plate": {"wells": [{"path": "0"}]}}, {"labels": ["0"]}]):
        yield zarr.image(zarr.group(scratch / f"group{i}", top, 3) / "0", levels, described, 3, **more).parent


def seeds(scratch):
    for store in stores(scratch):
        paths = sorted(path for path in store.rglob("*") if path.is_file())
        yield "zarr", joined(*(f"{path.relative_to(store)}\n".encode() + path.read_bytes() for path in paths))
    paths = files.write_samples(scratch)
    for sample in files.SAMPLES:
        content = paths[sample.name].read_bytes()
        yield "named", named(paths[sample.name])
        if sample.format != "raw":
            yield sample.format, content
    for pack in [gzip.compress, bz2.compress]:
        yield "named", b"7x6x5.raw.gz\n" + pack(VALUES.tobytes())
        yield "compressed", pack(paths["one.nii"].read_bytes())
        yield "compressed", pack(files.nifti(scratch / "a.nii", np.ones((40, 40, 20, 8), "u1")).read_bytes())
        yield "chgcar", pack(paths["spin.CHGCAR"].read_bytes())
        yield "points", pack(b"x,y,z\n1,2,3\n")
        yield "tiff", pack(files.tiff(scratch / "a.tif", np.ones((9, 160, 160), "u1")).read_bytes())
        yield "dicom", pack(files.dicom(scratch / "a.dcm", np.ones((9, 160, 160), "u1")).read_bytes())
        yield "vti", pack(paths["ascii.vti"].read_bytes())
    yield "dicom", files.deflated_dicom(files.dicom(scratch / "a.dcm", np.ones((9, 160, 160), "u1"))).read_bytes()
    yield "nrrd", (files.nrrd_header(sizes=(3, 30, 30), encoding="ascii") + "\n" + "1,2,3\n" * 900).encode()

    slices = [VALUES[:, :, k].tobytes() for k in range(5)]
    yield "nrrd", joined(files.nrrd_header("byte skip: -1", "data file: %d 1 5 1"), *slices)
    yield "nrrd", joined(
        files.nrrd_header("kinds: domain space list", "spacings: 1 2 nan", "data file: LIST\n1\n2\n3\n4\n5"), *slices)
    yield "metaimage", joined(files.metaimage_header("HeaderSize = 0", data="%01d 1 5 1"), *slices)
    yield "cube", b"\n\n-1 0 0 0\n1 1 0 0\n-1 0 1 0\n2 0 0 1\n8 8 0 0 0\n2 5 6\n1.0D0 .5-100 ***** 4\n"
    yield "vtk", (files.vtk_header("ASCII") + "FIELD f 1\ns 1 1 string\na\nCELL_DATA 120\nCOLOR_SCALARS c 1\n" +
                  "0.5 " * 120).encode()
    yield "dicom", joined(*(path.read_bytes() for path in files.dicom_series(scratch / "series").iterdir()))
    yield "tiff", files.tiff(scratch / "a.tif", FRAMES.transpose(2, 1, 0, 3), photometric="rgb").read_bytes()
    yield "tiff", files.tiff(scratch / "a.tif", FRAMES.T, imagej=True, truncate=True,
                             metadata={"axes": "TZYX"}).read_bytes()
    yield "tiff", files.tiff(scratch / "a.tif", VALUES > 60).read_bytes()
    for pixels in [VALUES[0].astype("u2"), FRAMES[0].astype("u1"), VALUES[0] > 60]:
        yield "png", files.png(scratch / "a.png", pixels).read_bytes()
    for suffix in ["png", "tif"]:
        pictures = [files.png(scratch / f"{k}.{suffix}", VALUES[:, :, k].astype("u1")) for k in range(1, 4)]
        yield "folder", named(*pictures)
    yield "folder", named(*(scratch / "series").iterdir())
    for c in range(2):
        data = "".join(f'<TiffData FirstC="{i}" PlaneCount="5"><UUID FileName="_{i}.tif"/></TiffData>' for i in (0, 1))
        xml = f'<OME><Image><Pixels SizeX="7" SizeY="6" SizeZ="5" SizeC="2">{data}</Pixels></Image></OME>'
        files.tiff(scratch / f"{c}.tif", description=xml if c else '<OME><BinaryOnly MetadataFile="_1.tif"/></OME>',
                   metadata=None)
    yield "folder", named(scratch / "0.tif", scratch / "1.tif")
    yield "named", named(files.nifti(scratch / "a.img", kind="Nifti1Pair"), scratch / "a.hdr")
    for options in [{"format": "4"}, {}, {"do_compression": True}]:
        image = files.nifti(scratch / "spm.img", kind="Spm2AnalyzeImage")
        scipy.io.savemat(scratch / "spm.mat", {"mat": files.OBLIQUE}, **options)
        yield "named", named(image, scratch / "spm.hdr", scratch / "spm.mat")
    yield "mrc", files.mrc(scratch / "a.mrc", VALUES[:4].astype("i1"), nx=7, mode=101).read_bytes()
    yield "mgh", files.mgh(scratch / "a.mgh", FRAMES).read_bytes()
    attributes = {"element_size_um": [1, 2, 3], "axistags": '{"axes": [{"key": "z"}]}', "scale_factor": 2}
    yield "hdf5", hdf5_files.hdf5(scratch / "a.h5", FRAMES, attributes).read_bytes()
    for compression in ["gzip", "lzf", *hdf5_files.PLUG_INS]:
        yield "hdf5", hdf5_files.hdf5(scratch / "a.h5", VALUES // 50, chunks=(4, 6, 5), shuffle=True,
                                      fletcher32=compression == "gzip", compression=compression).read_bytes()
    yield "imaris", hdf5_files.imaris(scratch / "a.ims", VALUES[None, None], 2, compression="lz4").read_bytes()
    for order in "CF":
        yield "points", files.npy(scratch / "a.npy", np.ones((4, 3), order=order)).read_bytes()
    for target, texts in TEXTS.items():
        yield from ((target, text.encode()) for text in texts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for number, (target, content) in enumerate(seeds(Path(scratch))):
            (Path(sys.argv[1]) / target).mkdir(parents=True, exist_ok=True)
            (Path(sys.argv[1]) / target / f"seed{number}").write_bytes(content)
