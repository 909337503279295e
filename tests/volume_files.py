"""One small object in every format, written by other projects' code where there is any. The fuzzers start from these.

    python3 tests/volume_files.py FOLDER
"""
import base64
import io
import struct
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

VALUES = np.random.default_rng(6).integers(1, 120, (7, 6, 5)).astype(np.int16)  # [i, j, k]
FRAMES = np.stack([VALUES, VALUES + 100, 2 * VALUES], axis=-1)
SPACING = np.array([0.5, 0.75, 2.0])
ORIGIN = np.array([10.0, -20.0, 30.0])
TURN = Rotation.from_euler("xyz", [10, 25, -40], degrees=True).as_matrix()
CELL = np.array([[4.0, 0.0, 0.0], [1.0, 5.0, 0.0], [0.5, -1.0, 6.0]])  # a row for each edge
FLIP = np.diag([-1.0, -1.0, 1.0, 1.0])  # between RAS and LPS
BOHR = 0.529177210903


def affine(axes, origin=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3] = np.diag(axes) if np.ndim(axes) == 1 else axes
    matrix[:3, 3] = origin
    return matrix


OBLIQUE = affine(TURN * SPACING, ORIGIN)
UPRIGHT = affine(SPACING, ORIGIN)
IN_CELL = affine(CELL.T / VALUES.shape)


def numbers(values, per_line=6, form="{}"):
    words = [form.format(value) for value in np.ravel(values)]
    return "".join(" ".join(words[i:i + per_line]) + "\n" for i in range(0, len(words), per_line))


def written(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def nifti(path, values=VALUES, matrix=OBLIQUE, kind="Nifti1Image", order="<", **fields):
    import nibabel
    image_class = getattr(nibabel, kind)
    image = image_class(values, matrix, image_class.header_class(endianness=order))
    image.set_data_dtype(values.dtype)
    for key, value in fields.items():
        image.header[key] = value
    nibabel.save(image, path)
    return path


def mgh(path, values=VALUES, **fields):
    import nibabel
    image = nibabel.MGHImage(values, OBLIQUE)
    for key, value in fields.items():
        image.header[key] = value
    nibabel.save(image, path)
    return path


def nrrd_header(*fields, sizes=VALUES.shape, kind="short", encoding="raw"):
    lines = ["NRRD0005", f"type: {kind}", f"dimension: {len(sizes)}", "sizes: " + " ".join(map(str, sizes)),
             "endian: little", f"encoding: {encoding}", *fields]
    return "\n".join(lines) + "\n"


def nrrd_space(matrix=OBLIQUE, space="LPS", gap=None):
    columns = ["({},{},{})".format(*column) for column in matrix[:3].T]
    directions = columns[:3] if gap is None else columns[:gap] + ["none"] + columns[gap:3]
    return f"space: {space}", "space directions: " + " ".join(directions), "space origin: " + columns[3]


def nrrd(path, encoding="raw", order="little"):
    plain = (nrrd_header(*nrrd_space()) + "\n").encode() + VALUES.tobytes("F")
    subprocess.run(["teem-unu", "save", "-f", "nrrd", "-e", encoding, "-en", order, "-o", path], input=plain,
                   check=True)
    return path


def metaimage_header(*fields, data="LOCAL", sizes=VALUES.shape):
    lines = ["ObjectType = Image", f"NDims = {len(sizes)}", "DimSize = " + " ".join(map(str, sizes)),
             "ElementType = MET_SHORT", *fields, f"ElementDataFile = {data}"]
    return "\n".join(lines) + "\n"


def metaimage(path, compressed=False):
    header = metaimage_header("TransformMatrix = " + numbers(TURN.T, 9).strip(), "Offset = " + numbers(ORIGIN).strip(),
                              "ElementSpacing = " + numbers(SPACING).strip(), f"CompressedData = {compressed}")
    data = VALUES.tobytes("F")
    return written(path, header.encode() + (zlib.compress(data) if compressed else data))


def mrc(path, values=VALUES, order=(1, 2, 3), extended=0, **fields):
    """`values` is indexed by x, y and z, and is stored in the axis order `order`."""
    import mrcfile
    with mrcfile.new(path, np.ascontiguousarray(values.transpose([axis - 1 for axis in order[::-1]]))) as file:
        file.set_extended_header(np.zeros(extended, "V1"))
        header = file.header
        header.mapc, header.mapr, header.maps = order
        header.mx, header.my, header.mz = values.shape
        header.cella = tuple(SPACING * values.shape)
        header.origin = tuple(ORIGIN)
        for key, value in fields.items():
            header[key] = value
    return path


def crystal():
    import ase
    return ase.Atoms("GaAs", scaled_positions=[(0, 0, 0), (0.25, 0.5, 0.75)], cell=CELL, pbc=True)


def cube(path):
    from ase.io.cube import write_cube
    with open(path, "w") as file:
        write_cube(file, crystal(), VALUES.astype(float), origin=ORIGIN)
    return path


def xsf_grid(values, spans=CELL, origin=(0, 0, 0), name="3D_field"):
    return (f"BEGIN_DATAGRID_{name}\n" + numbers(values.shape) + numbers(origin) + numbers(spans, 3)
            + numbers(values.T) + f"END_DATAGRID_{name[:2]}\n")


def xsf_text(*grids, structure="CRYSTAL"):
    return (f"# made for a test\n{structure}\nPRIMVEC\n{numbers(CELL, 3)}PRIMCOORD\n2 1\n31 0 0 0\nAs 1 2 3\n"
            f"BEGIN_BLOCK_DATAGRID_3D\ntitle\n{''.join(grids)}END_BLOCK_DATAGRID_3D\n")


def wrapped(values):
    return np.pad(values, (0, 1), mode="wrap")


def chgcar(path, spin=False):
    from ase.calculators.vasp import VaspChargeDensity
    density = VaspChargeDensity(None)
    density.atoms, density.chg = [crystal()], [VALUES.astype(float)]
    augmentation = "".join(f"augmentation occupancies   {atom}   7\n" + numbers(np.arange(7.0), 5) for atom in (1, 2))
    density.aug = augmentation + (" 0.6 0.6\n" if spin else "")
    if spin:
        density.chgdiff, density.augdiff = [-VALUES.astype(float)], augmentation
    density.write(str(path), format="chgcar")
    return path


def dx_header(array="type double rank 0 items 210 data follows"):
    deltas = "".join("delta " + numbers(column) for column in OBLIQUE[:3, :3].T)
    return (f"# POTENTIAL (kT/e)\nobject 1 class gridpositions counts 7 6 5\norigin {numbers(ORIGIN)}{deltas}"
            f"object 2 class gridconnections counts 7 6 5\nobject 3 class array {array}\n")


DX_TRAILER = 'attribute "dep" string "positions"\nobject "regular" class field\ncomponent "data" value 3\n'


def dicom(path, pixels, position=ORIGIN, series=1, implicit=False, **attributes):
    """`pixels` is indexed by [frame,] row and column."""
    import pydicom
    data = pydicom.Dataset()
    data.file_meta = pydicom.dataset.FileMetaDataset()
    data.file_meta.TransferSyntaxUID = "1.2.840.10008.1.2" + ("" if implicit else ".1")
    data.is_little_endian, data.is_implicit_VR = True, implicit
    data.SOPClassUID, data.SOPInstanceUID = "1.2.840.10008.5.1.4.1.1.2", pydicom.uid.generate_uid()
    data.SeriesInstanceUID, data.SeriesNumber, data.Modality = f"1.2.3.{series}", series, "CT"
    data.ImagePositionPatient = [f"{value:.6f}" for value in position]
    data.ImageOrientationPatient = [f"{value:.8f}" for value in TURN.T[:2].ravel()]
    data.PixelSpacing, data.SliceThickness = [SPACING[1], SPACING[0]], 5
    data.Rows, data.Columns = pixels.shape[-2:]
    if pixels.ndim == 3:
        data.NumberOfFrames = len(pixels)
    data.SamplesPerPixel, data.PhotometricInterpretation = 1, "MONOCHROME2"
    data.BitsAllocated = data.BitsStored = 8 * pixels.itemsize
    data.HighBit, data.PixelRepresentation = data.BitsStored - 1, int(pixels.dtype.kind == "i")
    data.PixelData = pixels.tobytes()
    for key, value in attributes.items():
        delattr(data, key) if value is None else setattr(data, key, value)
    path.parent.mkdir(exist_ok=True, parents=True)
    data.save_as(path, write_like_original=False)
    return path


def slice_position(k, matrix=OBLIQUE):
    return (matrix @ [0, 0, k, 1])[:3]


def dicom_series(folder, values=VALUES, matrix=OBLIQUE, prefix="IM", **attributes):
    """Neither the names nor the instance numbers are in the order of the slices."""
    for number, k in enumerate([2, 0, 4, 1, 3]):
        dicom(folder / f"{prefix}{number}", values[:, :, k].T, slice_position(k, matrix), InstanceNumber=number,
              **attributes)
    return folder


def enhanced_dicom(path, **attributes):
    import pydicom

    def sequence(**content):
        item = pydicom.Dataset()
        item.update(content)
        return [item]

    order = [3, 0, 1, 4, 2]
    shared = sequence(
        PixelMeasuresSequence=sequence(PixelSpacing=[SPACING[1], SPACING[0]]),
        PlaneOrientationSequence=sequence(ImageOrientationPatient=[f"{v:.8f}" for v in TURN.T[:2].ravel()]))
    own = [sequence(PlanePositionSequence=sequence(ImagePositionPatient=[f"{v:.6f}" for v in slice_position(k)]),
                    PixelValueTransformationSequence=sequence(RescaleSlope=0.5, RescaleIntercept=-k))[0] for k in order]
    pixels = np.stack([2 * (VALUES[:, :, k].T + k) for k in order])
    return dicom(path, pixels, SharedFunctionalGroupsSequence=shared, PerFrameFunctionalGroupsSequence=own,
                 ImagePositionPatient=None, ImageOrientationPatient=None, PixelSpacing=None, **attributes)


def recoded(path, *command):
    subprocess.run([*command, path, path], check=True)
    return path


def deflated_dicom(path):
    import pydicom
    data = pydicom.dcmread(path)
    data.file_meta.TransferSyntaxUID = pydicom.uid.DeflatedExplicitVRLittleEndian
    data.save_as(path)
    return path


def jpeg2000(path, parts=1, offsets=True, **options):
    """Compresses a DICOM file's frames without loss, each into `parts` fragments."""
    import pydicom
    from PIL import Image
    data, frames = pydicom.dcmread(path), []
    for pixels in data.pixel_array.reshape(-1, data.Rows, data.Columns, data.SamplesPerPixel):
        frames.append(io.BytesIO())
        image = Image.fromarray(pixels.squeeze().astype(f"u{pixels.itemsize}"))
        image.save(frames[-1], "JPEG2000", **{"no_jp2": True, "num_resolutions": 2, **options})
    data.PixelData = pydicom.encaps.encapsulate([frame.getvalue() for frame in frames], parts, offsets)
    data["PixelData"].VR, data["PixelData"].is_undefined_length = "OB", True
    data.file_meta.TransferSyntaxUID = pydicom.uid.JPEG2000Lossless
    data.save_as(path)
    return path


def tiff(path, pixels=VALUES.T, **options):
    import tifffile
    tifffile.imwrite(path, pixels, **{"photometric": "minisblack", **options})
    return path


def png_claiming(width, height, rows, interlaced=False):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, interlaced))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")


def png(path, pixels):
    from PIL import Image
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(pixels).save(path)
    return path


def vtk_header(mode):
    return (f"# vtk DataFile Version 3.0\ntitle\n{mode}\nDATASET STRUCTURED_POINTS\nDIMENSIONS 7 6 5\n"
            f"SPACING {numbers(SPACING)}ORIGIN {numbers(ORIGIN)}")


def vti(path, layout="appended", compressed=False, size_code="<I"):
    data = VALUES.tobytes("F")
    blocks = [zlib.compress(data[i:i + 128]) for i in range(0, len(data), 128)] if compressed else [data]
    sizes = [len(blocks), 128, len(data) % 128, *map(len, blocks)] if compressed else [len(data)]
    head, body = b"".join(struct.pack(size_code, size) for size in sizes), b"".join(blocks)
    encoded = base64.b64encode(head) + base64.b64encode(body) if compressed else base64.b64encode(head + body)
    inline = {"ascii": numbers(VALUES.T), "binary": encoded.decode(), "appended": ""}[layout]
    text = f"""<?xml version="1.0"?>
<VTKFile type="ImageData" byte_order="LittleEndian" header_type="UInt{8 * struct.calcsize(size_code)}"
 {'compressor="vtkZLibDataCompressor"' if compressed else ""}>
<ImageData WholeExtent="2 8 0 5 0 4" Origin="{numbers((OBLIQUE @ [-2, 0, 0, 1])[:3])}" Spacing="{numbers(SPACING)}"
 Direction="{numbers(TURN)}"><Piece Extent="2 8 0 5 0 4"><PointData Scalars="field">
<DataArray type="UInt8" Name="other" format="ascii">{"1 " * VALUES.size}</DataArray>
<DataArray type="Int16" Name="field" format="{layout}" offset="0">{inline}</DataArray>
</PointData></Piece></ImageData>
""".encode()
    if layout == "appended":
        text += b'<AppendedData encoding="raw">\n_' + head + body + b"\n</AppendedData>\n"
    return written(path, text + b"</VTKFile>\n")


def npy(path, values):
    with open(path, "wb") as file:
        np.save(file, values)
    return path


@dataclass
class Sample:
    name: str
    format: str
    write: object
    matrix: np.ndarray


IMAGEJ = {"imagej": True, "resolution": (2, 4 / 3), "metadata": {"axes": "ZYX", "spacing": 2.0, "unit": "micron"}}
OME = {"ome": True, "metadata": {"axes": "ZYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.75, "PhysicalSizeZ": 2000,
                                 "PhysicalSizeZUnit": "nm"}}

# Each holds VALUES as its first frame, in one file.
SAMPLES = [
    Sample("one.nii", "nifti", nifti, OBLIQUE),
    Sample("two.nii", "nifti", lambda path: nifti(path, FRAMES, kind="Nifti2Image", order=">"), OBLIQUE),
    Sample("qform.nii", "nifti", lambda path: nifti(path, matrix=OBLIQUE * [1, 1, -1, 1], sform_code=0, qform_code=1),
           OBLIQUE * [1, 1, -1, 1]),
    Sample("raw.nrrd", "nrrd", lambda path: nrrd(path, order="big"), OBLIQUE),
    *(Sample(f"{code}.nrrd", "nrrd", lambda path, code=code: nrrd(path, code), OBLIQUE)
      for code in ["ascii", "hex", "gzip", "bzip2"]),
    Sample("plain.mha", "metaimage", metaimage, OBLIQUE),
    Sample("zlib.mha", "metaimage", lambda path: metaimage(path, True), OBLIQUE),
    Sample("map.mrc", "mrc", lambda path: mrc(path, extended=80), UPRIGHT),
    Sample("ase.cube", "cube", cube, affine(IN_CELL[:3, :3] / BOHR, ORIGIN / BOHR)),
    Sample("crystal.xsf", "xsf", lambda path: written(path, xsf_text(xsf_grid(wrapped(VALUES)))), IN_CELL),
    Sample("CHGCAR", "chgcar", chgcar, IN_CELL),
    Sample("spin.CHGCAR", "chgcar", lambda path: chgcar(path, True), IN_CELL),
    Sample("text.dx", "dx", lambda path: written(path,
                                                 dx_header() + numbers(VALUES, 3) + DX_TRAILER), OBLIQUE),
    Sample(
        "binary.dx", "dx", lambda path: written(
            path,
            dx_header("type double rank 0 items 210 binary data follows").encode() + VALUES.astype("<f8").tobytes() +
            b"\n" + DX_TRAILER.encode()), OBLIQUE),
    Sample("enhanced.dcm", "dicom", enhanced_dicom, OBLIQUE),
    Sample("implicit.dcm", "dicom", lambda path: enhanced_dicom(path, implicit=True), OBLIQUE),
    Sample("rle.dcm", "dicom", lambda path: recoded(enhanced_dicom(path), "dcmcrle"), OBLIQUE),
    Sample("jpeg.dcm", "dicom", lambda path: recoded(enhanced_dicom(path), "dcmcjpeg"), OBLIQUE),
    Sample("jpegls.dcm", "dicom", lambda path: recoded(enhanced_dicom(path), "dcmcjpls"), OBLIQUE),
    Sample("jpeg2000.dcm", "dicom", lambda path: jpeg2000(enhanced_dicom(path)), OBLIQUE),
    Sample(
        "dose.dcm", "dicom", lambda path: dicom(path, 1000 * VALUES.T.astype("u4"), Modality="RTDOSE", DoseUnits="GY",
                                                DoseGridScaling="0.001", GridFrameOffsetVector=[0, 2, 4, 6, 8]),
        OBLIQUE),
    Sample("pages.tif", "tiff", tiff, np.eye(4)),
    Sample("big.tif", "tiff", lambda path: tiff(path, bigtiff=True, byteorder=">", compression="zlib", tile=(16, 16)),
           np.eye(4)),
    Sample("imagej.tif", "tiff", lambda path: tiff(path, **IMAGEJ), affine(SPACING)),
    Sample("stack.ome.tif", "tiff", lambda path: tiff(path, **OME), affine(SPACING)),
    Sample(
        "ascii.vtk", "vtk", lambda path: written(
            path,
            vtk_header("ASCII") + "POINT_DATA 210\nSCALARS v short\nLOOKUP_TABLE default\n" + numbers(VALUES.T)),
        UPRIGHT),
    Sample(
        "binary.vtk", "vtk", lambda path: written(
            path, (vtk_header("BINARY") + "POINT_DATA 210\nFIELD f 1\nw 1 210 char\n" + "\n" * 211 +
                   "SCALARS v short 1\nLOOKUP_TABLE default\n").encode() + VALUES.astype(">i2").tobytes("F")), UPRIGHT),
    Sample("ascii.vti", "vti", lambda path: vti(path, "ascii"), OBLIQUE),
    Sample("base64.vti", "vti", lambda path: vti(path, "binary"), OBLIQUE),
    Sample("blocks.vti", "vti", lambda path: vti(path, "binary", True), OBLIQUE),
    Sample("appended.vti", "vti", lambda path: vti(path, "appended", True, "<Q"), OBLIQUE),
    Sample("rows.npy", "npy", lambda path: npy(path, VALUES.astype("f2")), np.eye(4)),
    Sample("columns.npy", "npy", lambda path: npy(path, np.asfortranarray(VALUES.astype(">f8"))), np.eye(4)),
    Sample("head_7x6x5_int16.raw", "raw", lambda path: written(path, VALUES.tobytes("F")), np.eye(4)),
]


def write_samples(folder):
    """Returns each sample's path by its name. They lie in a folder for each format."""
    for sample in SAMPLES:
        (folder / sample.format).mkdir(exist_ok=True, parents=True)
    return {sample.name: sample.write(folder / sample.format / sample.name) for sample in SAMPLES}


if __name__ == "__main__":
    write_samples(Path(sys.argv[1]))
