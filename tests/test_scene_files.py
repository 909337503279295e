"""Saving and opening scenes."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from grids import write_nrrd
from volume_files import dicom, slice_position

STORED = Path(__file__).parent / "data" / "scene-v1.json"


@pytest.fixture
def render(splinecast, tmp_path):
    def pixels(*arguments, **options):
        splinecast("render", "--size", "40x40", "--backend", "gl", "--fetch", "buffer", "-o", tmp_path / "out.png",
                   *arguments, **options)
        return np.asarray(Image.open(tmp_path / "out.png")).astype(int)
    return pixels


@pytest.fixture
def stored(tmp_path):
    (tmp_path / "volumes").mkdir()
    np.save(tmp_path / "volumes" / "slab.npy", np.ones((10, 20, 10), np.float32))
    return Path(shutil.copy(STORED, tmp_path))


def test_a_stored_version_1_scene_keeps_its_meaning(render, stored):
    # The clip keeps the left half and the crop the top half. The path is 10 opacity lengths.
    absorbed = 1 - 0.9**10
    expected = np.zeros((40, 40, 3)) + [0, 0, 255]
    expected[10:20, 10:20] = 255 * np.array([absorbed, absorbed / 2, 1 - absorbed])
    assert np.abs(render(stored) - expected).max() <= 1


def test_the_command_line_wins_and_typed_knots_have_length_1(render, stored):
    pixels = render(stored, "--transfer", "0:1,1,1,.1", "--background", "black", "--clip", "none")
    assert abs(pixels[15, 25, 0] - 255 * (1 - 0.9**20)) <= 1


def test_a_saved_scene_gives_the_same_pixels_after_a_move(render, tmp_path):
    old = tmp_path / "old"
    (old / "scenes").mkdir(parents=True)
    x, y, z = np.indices((12, 13, 14))
    np.save(old / "5% é.npy", np.sin(x * y / 20) + z / 9)
    first = render("5% é.npy", "--eye", "-30,-.5,20", "--clip=-1,0,0,-2.1", "--axes", "--colour-bar", "on",
                   "--save-scene", "scenes/a.json", cwd=old)
    saved = old.rename(tmp_path / "new") / "scenes" / "a.json"
    scene = json.loads(saved.read_bytes())
    assert (scene["version"], scene["layers"][0]["input"], scene["eye"]) == (2, "../5% é.npy", [-30, -0.5, 20])
    assert first.std() > 5 and np.array_equal(render(saved), first)


def test_a_scene_may_have_any_name_but_its_volumes(splinecast, render, stored):
    volume = stored.parent / "volumes" / "slab.npy"
    first = render(stored, "--save-scene", stored.with_name("view"))
    assert np.array_equal(render(stored.with_name("view")), first)
    done = splinecast("render", stored, "--backend", "gl", "--fetch", "buffer", "--size", "1x1", "--save-scene", volume,
                      status=1)
    assert "would replace the input" in done.stderr and np.load(volume).shape == (10, 20, 10)


def test_a_typed_scene_reads_as_a_clean_one(render, stored):
    typed = stored.with_name("typed.JSON")
    stored.with_name("orange.csv").write_text("value;r;g;b;a\n0;1;0,5;0;0,1\n")
    typed.write_text("""\ufeff{ // no version, and options spelt as on the command line\r
        "Input": "volumes/slab.npy", "eye": "4.5, -30, 4.5", "ortho": "20", "Shading": "OFF", "transfer": "orange.csv",
        "opacity_length": 2, "background": "#0000ff", "clip": [1, 0, 0, 4.5,], "crop": "0,1,0,1,.5,1", "iso": null,
        /* "a, ] */ }""", encoding="utf-8")
    assert np.array_equal(render(typed), render(stored))


@pytest.mark.parametrize("text, cause", [
    ('{"input": "example:crystal", "backgrund": [0, 0, 0]}', '"backgrund"; the nearest known one is "background"'),
    ('{"version": 3, "novel": 1}', "reads versions 1 and 2"),
    ('{"layers": []}', "layers: expected a list of at least one"),
    ('{"layers": ["a.nii", {"colour": "red"}]}', 'layer 1 has no "input"'),
    ('{"layers": [{"input": "a.nii", "step": 1}]}', "layer 0: step is a setting of the whole scene"),
    ('{"layers": [{"input": "a.nii", "opacity": 1, "Opacity": 0}]}', "given twice"),
    ('{"layers": [{"input": "example:crystal", "colour-by": 1}]}', "there is no layer 1"),
    (json.dumps({"layers": 33 * ["a.nii"]}), "the limit of 32"),
    ('{"input": "example:crystal",\n"step" 1}', "line 2"),
    ('{"step": 1, "Step": 2}', "given twice"),
    ('{"step": -1}', "step: -1 is too small"),
    ('{"eye": {"x": 1}}', "eye: expected"),
    ('{"step": 1}', 'no "input"'),
    ('{"input": "gone.nii"}', "gone.nii"),
    ('{"input": "example:crystal", "eye": [1, 1, 1], "target": [1, 1, 1]}', "the eye is on the target"),
    ("[" * 100000, "nested deeper"),
    ("", "not valid JSON"),
], ids=lambda value: value[:24])
def test_a_bad_scene_is_named_with_its_cause(splinecast, tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    message = splinecast("render", tmp_path / "bad.json", status=1).stderr
    assert "bad.json" in message and cause in message


def save(splinecast, folder, *arguments):
    splinecast("render", *arguments, "--size", "4x4", "--backend", "gl", "--fetch", "buffer", "--save-scene", "s.json",
               cwd=folder)
    return folder / "s.json"


def edit(scene, **changes):
    scene.write_text(json.dumps({**json.loads(scene.read_bytes()), **changes}, sort_keys=True))


def greatest(splinecast, *arguments):
    return json.loads(splinecast("info", *arguments, "--json").stdout)["max"]


def write_series(folder, name, series, value, number=1):
    for k in range(2):
        dicom(folder / f"{name}{k}.dcm", np.full((4, 4), value, "<u2"), slice_position(k), series, Modality="MR",
              SeriesNumber=number)


@pytest.mark.parametrize("choice", [[], ["--series", "1"]])
def test_a_scene_keeps_its_series_when_another_joins_the_folder(splinecast, tmp_path, choice):
    pytest.importorskip("pydicom")
    write_series(tmp_path / "study", "m", 5, 100)
    if choice:
        write_series(tmp_path / "study", "n", 6, 200, number=2)
    scene = save(splinecast, tmp_path, "study", *choice)
    write_series(tmp_path / "study", "a", 1, 300)
    assert greatest(splinecast, scene, "--series", "1.2.3.1") == 300
    assert greatest(splinecast, scene) == greatest(splinecast, scene, "--checksum", "none") == 100

    (tmp_path / "study").rename(tmp_path / "moved")
    edit(scene, input="moved")
    assert greatest(splinecast, scene) == 100
    write_series(tmp_path / "other", "a", 9, 400)
    edit(scene, input="other")
    assert greatest(splinecast, scene) == 400


def test_a_scene_refuses_data_that_was_replaced_and_says_how_to_go_on(splinecast, tmp_path):
    values = np.arange(64.0).reshape(4, 4, 4)
    for name in ("a", "b", "c"):
        write_nrrd(tmp_path / f"{name}.nrrd", values)
    scene = save(splinecast, tmp_path, "a.nrrd", "--overlay", "b.nrrd")

    def draw(*arguments, status=0):
        return splinecast("render", scene, "--size", "4x4", *arguments, status=status).stderr

    write_nrrd(tmp_path / "a.nrrd", values)  # the same data in a newer file
    write_nrrd(tmp_path / "b.nrrd", values[::-1])
    assert "b.nrrd is not the data" in draw(status=1)
    draw("--overlay-checksum", "none")
    edit(scene, overlay="c.nrrd")
    draw()

    write_nrrd(tmp_path / "a.nrrd", 2 * values)
    for command in (["info"], ["convert", "-o", tmp_path / "out.npy"], ["render", "--step", 2]):
        assert "--checksum none" in splinecast(command[0], scene, *command[1:], status=1).stderr
    assert greatest(splinecast, scene, "--checksum", "none") == 126
    edit(scene, input="c.nrrd")
    assert greatest(splinecast, scene) == 63


def test_a_scene_picks_a_time_and_the_command_line_or_an_edit_picks_another(splinecast, tmp_path):
    nibabel = pytest.importorskip("nibabel")
    nibabel.save(nibabel.Nifti1Image(np.ones((4, 4, 4, 1), "f4") * np.float32([10, 20, 30]), np.eye(4)),
                 tmp_path / "bold.nii")

    def drawn_value(*arguments):
        (tmp_path / "point.csv").write_text("x,y,z\n1,1,1\n")
        table = splinecast("sample", scene, "--points", tmp_path / "point.csv", "--backend", "cpu", *arguments).stdout
        return round(float(next(csv.DictReader(table.splitlines()))["value"]))

    scene = save(splinecast, tmp_path, "bold.nii", "--time", 1)
    assert [drawn_value(), drawn_value("--frame", 2), drawn_value("--time", 0)] == [20, 30, 10]
    edit(scene, time=2)
    assert drawn_value() == 30


@pytest.mark.parametrize("content, cause", [
    (bytes(range(256)) * 3, "binary colour table"),
    (bytes(range(255, -1, -1)) * 3, "binary colour table"),  # it begins as UTF-16 does
    (bytes(range(256)) + bytes(512), "binary colour table"),
    ("0,0,0,0,0\n1,1,1,1,1\n".encode("utf-16"), "save it again as UTF-8"),
], ids=["grey", "inverted", "red", "utf-16"])
def test_a_transfer_file_that_is_not_utf_8_gets_its_cause(splinecast, stored, content, cause):
    stored.with_name("map.lut").write_bytes(content)
    assert cause in splinecast("render", stored, "--transfer", stored.with_name("map.lut"), status=1).stderr
