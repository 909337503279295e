"""No command replaces a file that it reads or that is read-only, and no two outputs are one file."""
import json
import os
import re
import shutil

import nibabel
import numpy as np
import pytest
import tifffile
import volume_files
from PIL import Image

VALUES = np.arange(64, dtype="u1").reshape(4, 4, 4)
RENDER = "render --size 8x8 --backend gl --fetch buffer"
TRACE = "trace --dt 0.1 --steps 1 --backend cpu"
NRRD = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 4 4 4\nencoding: raw\ndata file: {}\n"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    for name in "a.nii", "b.nii.gz", "pair.hdr":
        nibabel.save(nibabel.Nifti1Image(VALUES, np.eye(4)), folder / name)
    np.save(folder / "a.npy", VALUES)
    (folder / "data.raw").write_bytes(VALUES.tobytes())
    (folder / "a.nhdr").write_text(NRRD.format("data.raw"))
    (folder / "parts.nhdr").write_text(NRRD.format("part%d.raw 0 3 1"))
    (folder / "a.mhd").write_text("NDims = 3\nDimSize = 4 4 4\nElementType = MET_UCHAR\nElementDataFile = data.raw\n")
    for name in "slices", "tiffs", "study":
        (folder / name).mkdir()
    for k, plane in enumerate(VALUES):
        (folder / f"part{k}.raw").write_bytes(plane.tobytes())
        Image.fromarray(plane).save(folder / "slices" / f"s_{k + 1:04}.png")
        tifffile.imwrite(folder / "tiffs" / f"t{k}.tif", plane)
        volume_files.dicom(folder / "study" / f"{k}.dcm", plane.astype("i2"), volume_files.slice_position(k))
    (folder / "p.csv").write_text("x,y,z\n1,1,1\n")
    (folder / "p.xyz").write_text("1 1 1\n")
    (folder / "t.json").write_text(json.dumps({"version": 1, "transfer": [[0, 0, 0, 0, 0], [63, 1, 1, 1, 1]]}))
    (folder / "s.json").write_text(json.dumps({"input": "a.nii", "overlay": "b.nii.gz", "transfer": "t.json"}))
    (folder / "run.json").write_text("{}")
    return folder


@pytest.fixture
def folder(originals, tmp_path):
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    (tmp_path / "link.nii").symlink_to("a.nii")
    (tmp_path / "dangling.csv").symlink_to("new.csv")
    (tmp_path / "here").symlink_to(".")
    os.link(tmp_path / "a.nii", tmp_path / "hard.nii")
    return tmp_path


@pytest.fixture
def refusal(splinecast, folder):
    """What a command says as it fails. It must leave every file as it was, and add none."""
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}

    def run(command, status=1):
        before = contents()
        with open(folder / "p.csv") as points:
            done = splinecast(*command.split(), cwd=folder, status=status, stdin=points)
        assert contents() == before and not done.stdout
        return done.stderr
    return run


@pytest.mark.parametrize("command", [
    "convert a.nii -o a.nii",
    "convert a.nii -o here/slices/../a.nii",
    "convert a.nii -o link.nii",
    "convert link.nii -o a.nii",
    "convert a.nii -o hard.nii",
    "convert s.json -o a.nii",
    "convert a.nii --resample b.nii.gz -o b.nii.gz",
    "coefficients a.npy -o a.npy",
    "sample a.npy --points p.csv -o a.npy",
    "sample a.npy --points p.csv -o p.csv",
    "sample a.npy --points - -o p.csv",
    "sample a.npy --points /dev/stdin -o p.csv",
    "sample s.json --points p.csv -o s.json",
    "sample a.nhdr --points p.csv -o data.raw",
    "sample a.mhd --points p.csv -o data.raw",
    "sample parts.nhdr --points p.csv -o part3.raw",
    "sample pair.hdr --points p.csv -o pair.img",
    "sample pair.img --points p.csv -o pair.hdr",
    "sample tiffs --points p.csv -o tiffs/t2.tif",
    "sample study --points p.csv -o study/2.dcm",
    "sample study/0.dcm --points p.csv -o study/2.dcm",
    f"{TRACE} a.npy --particles p.csv -o p.csv",
    f"{TRACE} a.npy --particles p.xyz --trajectory p.xyz",
    f"{RENDER} slices -o slices/s_0003.png",
    f"{RENDER} slices --orbit 2 -o slices/s.png",
    f"{RENDER} a.nii --overlay slices -o slices/s_0003.png",
    f"{RENDER} a.nii --save-scene a.nii",
    f"{RENDER} a.nii --transfer t.json --save-scene t.json",
    f"{RENDER} a.nii --overlay a.npy --overlay-transfer t.json --save-scene t.json",
    f"{RENDER} s.json --save-scene t.json",
    f"{RENDER} s.json --save-scene b.nii.gz",
    f"{RENDER} s.json --line 0,0,0,1,1,1 --save-profile s.json",
    "bench --quick --compare run.json --csv run.json",
    "bench --quick --input a.nii --report a.nii",
    "bench --quick --backend gl --input a.nhdr --csv data.raw",
    "a.nii --save-scene a.nii",
    "a.nii --transfer t.json --save-scene t.json",
])
def test_no_output_replaces_an_input(refusal, command):
    assert "would replace the input" in refusal(command)


@pytest.mark.parametrize("command", [
    f"{TRACE} a.npy --particles p.csv --trajectory new.xyz -o here/new.xyz",
    f"{RENDER} a.nii -o new.png --save-scene new.png",
    f"{RENDER} a.nii --orbit 3 -o new.png --save-scene new_0002.png",
    f"{RENDER} s.json --line 0,0,0,1,1,1 --save-scene s.json --save-profile s.json",
    "bench --quick --report dangling.csv --csv new.csv",
])
def test_two_outputs_are_not_one_file(refusal, command):
    assert "are the same file" in refusal(command, status=2)


@pytest.mark.parametrize("command, name", [
    ("convert a.nii -o old.nrrd", "old.nrrd"),
    ("coefficients a.nii -o old.npy", "old.npy"),
    ("kernel -o old.h", "old.h"),
    ("sample a.nii --points p.csv -o old.csv", "old.csv"),
    (f"{TRACE} a.nii --particles p.csv --trajectory old.xyz", "old.xyz"),
    (f"{RENDER} a.nii -o old.png", "old.png"),
    (f"{RENDER} a.nii -o new.png --save-scene old.json", "old.json"),
    (f"{RENDER} a.nii --orbit 2 -o old.png --save-scene new.json", "old_0001.png"),
    ("bench --quick --report old.html", "old.html"),
])
def test_a_read_only_file_is_kept(refusal, folder, command, name):
    (folder / name).write_text("old")
    (folder / name).chmod(0o444)
    assert f"{name}: cannot write: the file is read-only" in refusal(command)


def test_every_option_that_names_a_file_to_write_is_checked_before_the_work(splinecast, refusal):
    """The volume does not exist, so only a check that comes before reading it can name the output."""
    needs = {"sample": "--points p.csv", "trace": "--particles p.csv --dt 1 --steps 1", "relax": "--particles p.csv",
             "stats": "--labels absent.nii"}
    checked = 0
    for command in re.findall(r"^  ([a-z]+)  ", splinecast("--help").stdout, re.M):
        text = splinecast(command, "--help").stdout
        volume = "absent.nii" if re.search(rf"{command} (INPUT|\[INPUT\](?s:.*)--keyframes)", text) else ""
        for option in re.findall(r"^  (?:-o, )?(--output|--\S+(?= [A-Z]\S+\s+(?:Also w|W)rites))", text, re.M):
            line = f"{command} {volume} {needs.get(command, '')} {option} absent/out.png"
            assert "absent/out.png: cannot write" in refusal(line), line
            checked += 1
    assert checked >= 11


def test_a_scene_is_saved_over_itself(splinecast, folder):
    splinecast(*RENDER.split(), "s.json", "--step", 2, "--save-scene", "here/s.json", cwd=folder)
    assert json.loads((folder / "s.json").read_text())["step"] == 2


def test_outputs_beside_the_inputs_are_written_again(splinecast, folder):
    for x in 1, 2:
        splinecast("sample", "study", "--index", "--points", "-", "-o", "study/out.csv", input=f"{x},1,1", cwd=folder)
    assert (folder / "study" / "out.csv").read_text().splitlines()[1].startswith("2,1,1,")


def test_a_link_is_written_through(splinecast, folder):
    splinecast("sample", "a.npy", "--points", "p.csv", "-o", "dangling.csv", cwd=folder)
    assert (folder / "dangling.csv").is_symlink() and (folder / "new.csv").read_text().startswith("x,y,z,value")
