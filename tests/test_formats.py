"""What holds for every volume format."""
import bz2
import gzip
import json
import shutil
import struct
import zlib

import numpy as np
import pytest

import volume_files as files
from volume_files import SAMPLES, VALUES, written

each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
each_format = pytest.mark.parametrize("sample", {sample.format: sample
                                                 for sample in SAMPLES}.values(), ids=lambda sample: sample.format)


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    return files.write_samples(tmp_path_factory.mktemp("samples"))


@each_sample
def test_values_lie_in_their_place(read, paths, sample):
    got = read(paths[sample.name], "--frame", 0).check(VALUES, sample.matrix)
    assert (got.info["format"], got.warnings) == (sample.format, "")


@each_format
def test_compression_and_capitals(read, paths, sample, tmp_path):
    content = paths[sample.name].read_bytes()
    two_members = gzip.compress(content[:100]) + gzip.compress(content[100:])
    for suffix, packed in [(".GZ", two_members), (".bz2", bz2.compress(content))]:
        read(written(tmp_path / (sample.name.upper() + suffix), packed), "--frame", 0).check(VALUES, sample.matrix)


def test_gzip_members_with_every_header_field(read, paths, tmp_path):
    """The headers are long, so some lie across the blocks in which the file is read."""
    def member(content):
        head = b"\x1f\x8b\x08\x1e" + bytes(6) + struct.pack("<H", 30000) + bytes(30000) + b"name\0comment\0"
        return head + struct.pack("<H", zlib.crc32(head) & 0xFFFF) + gzip.compress(content)[10:]

    content = paths["one.nii"].read_bytes()
    packed = b"".join(member(content[i:i + 50]) for i in range(0, len(content), 50)) + member(b"")
    assert gzip.decompress(packed) == content
    read(written(tmp_path / "a.nii.gz", packed)).check(VALUES)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress])
def test_padding_after_compressed_data(read, paths, tmp_path, pack):
    read(written(tmp_path / "a.nii", pack(paths["one.nii"].read_bytes()) + bytes(700))).check(VALUES)


@each_format
def test_a_forced_format(splinecast, paths, sample, tmp_path):
    path = shutil.copy(paths[sample.name], tmp_path / "7x6x5_int16.nothing")
    assert splinecast.json("info", path, "--format", sample.format.upper())["mean"] == pytest.approx(VALUES.mean())


@each_sample
def test_a_cut_file_is_refused(read, paths, sample, tmp_path):
    content = paths[sample.name].read_bytes()
    for cut in [content[:len(content) // 2], content[:len(content) * 3 // 4], gzip.compress(content)[:-6]]:
        read.refuses(written(tmp_path / sample.name, cut), because="")


@pytest.mark.parametrize("name",
                         ["ascii.nrrd", "ase.cube", "crystal.xsf", "spin.CHGCAR", "text.dx", "ascii.vtk", "ascii.vti"])
@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_text_as_other_systems_save_it(read, paths, name, line_end, tmp_path):
    content = b"\xef\xbb\xbf" + paths[name].read_bytes().replace(b"\n", line_end)
    read(written(tmp_path / name, content), "--frame", 0).check(VALUES)


def test_one_object_lands_in_one_place(splinecast, tmp_path):
    """Stored in RAS, in LPS, and with its axes turned about."""
    turned = (files.OBLIQUE @ files.affine(np.diag([-1, 1, 1]), (6, 0, 0)))[:, [2, 0, 1, 3]]
    inputs = [files.nifti(tmp_path / "a.nii", VALUES[::-1].transpose(2, 0, 1), files.FLIP @ turned),
              files.metaimage(tmp_path / "b.mha"), files.dicom_series(tmp_path / "c")]
    model = files.nrrd(tmp_path / "model.nrrd")
    for path in inputs:
        splinecast("convert", path, "--resample", model, "--filter", "nearest", "-o", tmp_path / "out.npy")
        np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), VALUES)


def test_overrides_keep_directions_and_carry_the_atoms(read, paths):
    got = read(paths["one.nii"], "--spacing", "1,2,3", "--origin", "-5,0,5", "--unit", "Microns")
    got.check(VALUES, files.affine(files.TURN * [1, 2, 3], (-5, 0, 5)))
    assert got.info["unit"] == "um"
    assert read(paths["crystal.xsf"], "--origin", "1,1,1").info["atoms"][1]["position"] == pytest.approx([2, 3, 4])


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz", "a.npy"])
def test_a_volume_is_held_once_and_in_its_stored_type(read, tmp_path, name):
    values = np.zeros((256, 256, 512), "i2")  # 67 MB
    path = (files.npy if name == "a.npy" else files.nifti)(tmp_path / name, values)
    read.runs_within(125, path)
    path.unlink()


def test_a_missing_frame_is_named(read, paths):
    read.refuses(paths["two.nii"], "--frame", 3, because="the frames are 0 to 2")


def test_info_as_text(splinecast, paths):
    text = splinecast("info", paths["spin.CHGCAR"]).stdout
    for part in ["7 x 6 x 5, periodic", "angstrom", "Ga As", "1 to 119 e/angstrom^3"]:
        assert part in text


def test_real_files_match_their_independent_answers(splinecast, corpus):
    for entry in json.loads((corpus / "expected.json").read_text()):
        path, last = corpus / entry["path"], entry.get("last_frame")
        points = "".join("{},{},{}\n".format(*probe["world"]) for probe in entry["probes"])
        first = {
            **entry, "mean": entry.get("mean_over_one_period", entry["mean"]),
            "probe_values": [probe["value"] for probe in entry["probes"]]
        }
        for frame, due in [(0, first)] + ([(entry["frames"] - 1, last)] if last else []):
            info = splinecast.json("info", path, "--frame", frame)
            near = {"abs": 1e-5 * (due["max"] - due["min"])}
            for key in ["format", "frames", "stored_type", "unit", "space", "periodic"]:
                assert info[key] == entry[key], (path, key)
            for key in ["min", "max", "mean"]:
                assert info[key] == pytest.approx(due[key], **near), (path, key)
            assert sorted(info["dims"]) == sorted(entry.get("period", entry["dims"])), path
            steps = np.linalg.norm(np.array(entry["voxel_to_world"])[:3, :3], axis=0)
            assert sorted(info["spacing"]) == pytest.approx(sorted(steps), rel=1e-5), path
            table = splinecast("sample", path, "--frame", frame, "--backend", "cpu", "--points", "-",
                               input=points).stdout
            values = [float(row.split(",")[3]) for row in table.splitlines()[1:]]
            assert values == pytest.approx(due["probe_values"], abs=1e-4 * (due["max"] - due["min"])), path
