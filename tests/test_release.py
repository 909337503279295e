"""What release 0.1.0 saved still opens whole. tests/release/save_fixtures.py wrote the files."""
import json
import platform
import shutil
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from PIL import Image

SAVED = ROOT / "tests/release/0.1.0"
# Pictures that have changed on purpose. The legend used to cover the picture, and now stands beside it.
WITH_LEGEND = {"samples", "slice"}
# The least agreement in decibels, where it is under 40.
LESS_ALIKE = {
    "crystal": 36,  # the cell's edges were rows of beads, and are now cylinders
    "studio": 26,  # it was lit at a depth in the dark inside the head
    "samples": 36,  # its sharp edges move by half a pixel
}
# These two have many letters, and were saved with Debian 12's release of the font.
if platform.freedesktop_os_release().get("VERSION_CODENAME") != "bookworm":
    LESS_ALIKE |= {"marks": 26, "quad": 33}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAVED, tmp_path / "moved")


def picture(path):
    return np.asarray(Image.open(path).convert("RGBA"))


def decibels(new, old):
    channels = 3 if (old[..., 3] == 255).all() and (new[..., 3] == 255).all() else 4
    return 10 * np.log10(255 ** 2 / max(np.mean((new.astype(float) - old)[..., :channels] ** 2), 1e-9))


def decibels_beside_legend(new, old):
    """Of the part that neither legend covers, at the best shift in steps of half a pixel."""
    new, old = (np.repeat(each[65:].astype(float), 2, axis=1) for each in (new, old))
    new = (new[:, :200] + new[:, 1:201]) / 2
    return max(decibels(new, old[:, shift:shift + 200]) for shift in range(100))


def as_version_1(scene):
    first, *overlays = scene["layers"]
    flat = {**scene, **first}
    for overlay in overlays:
        flat.update({f"overlay-{key}": value for key, value in overlay.items()}, overlay=overlay["input"])
        flat["overlay-mode"] = {(1, False): "colour", ("none", True): "blend"}[first["colour-by"], overlay["visible"]]
    return flat


@pytest.mark.parametrize("name", sorted(path.stem for path in SAVED.glob("*.json")))
def test_a_scene_keeps_its_settings_and_pixels(splinecast, folder, name):
    pixels = picture(folder / f"{name}.png")
    splinecast("render", folder / f"{name}.json", "--size", "{1}x{0}".format(*pixels.shape), "-o", folder / "new.png",
               "--save-scene", folder / "new.json")
    old, new = (json.loads((folder / f"{each}.json").read_bytes()) for each in (name, "new"))
    del old["version"]
    old["fetch"] = old["fetch"].replace("packed16", "packed")
    new = as_version_1(new)
    assert {key: new.get(key) for key in old} == old
    compare = decibels_beside_legend if name in WITH_LEGEND else decibels
    assert compare(picture(folder / "new.png"), pixels) >= LESS_ALIKE.get(name, 40)


@pytest.mark.parametrize("file, scene", [("window.json", "from-json.json"), ("table.csv", "from-csv.json")])
def test_a_transfer_file_keeps_its_settings(splinecast, folder, file, scene):
    splinecast("render", "head.nii.gz", "--transfer", f"transfers/{file}", "--size", "8x8", "--backend", "gl",
               "--fetch", "buffer", "--save-scene", "new.json", cwd=folder)
    old, new = (json.loads((folder / each).read_bytes()) for each in (scene, "new.json"))
    new = as_version_1(new)
    assert (new["transfer"], new["opacity-length"]) == (old["transfer"], old["opacity-length"])


def is_speed_up(word):
    return word.endswith("x") and word[:-1].replace(".", "").isdigit()


def test_a_benchmark_is_compared_case_by_case(splinecast, folder, has_gpu):
    report = splinecast("bench", "classic", "sampling", "render", "handover", "forces", "--quick", "--grid", 16,
                        "--size", "32x24", "--input", "head.nii.gz", "--backend", "gl", "--compare",
                        "benchmarks/quick.json", cwd=folder).stdout
    old = [row for row in json.loads((folder / "benchmarks/quick.json").read_bytes())["results"]
           if row["backend"] == "gl" and row["suite"] != "handover"
           and not (has_gpu and row["suite"] == "forces")]  # a GPU gets larger cases
    speed_ups = list(filter(is_speed_up, report.split()))
    assert len(speed_ups) >= len(old) > 5


def test_a_benchmark_of_packed16_opens_and_is_not_taken_for_packed(splinecast, folder):
    saved = folder / "benchmarks/quick.json"
    saved.write_text(saved.read_text().replace('"packed"', '"packed16"'))
    assert "packed16" in saved.read_text()
    report = splinecast("bench", "sampling", "--quick", "--grid", 16, "--backend", "gl", "--compare", saved).stdout
    compared = [line for line in report.splitlines() if any(map(is_speed_up, line.split()))]
    assert compared and not any("packed" in line for line in compared)


@pytest.mark.plain_build
def test_a_c_program_built_with_the_old_header_runs(folder):
    subprocess.run(["cc", "-std=c99", f"-I{folder}", ROOT / "tests/release/every_call.c", f"-L{PROGRAM.parent}",
                    f"-Wl,-rpath,{PROGRAM.parent}", "-lsplinecast", "-o", "user"], cwd=folder, check=True)
    *numbers, about = subprocess.check_output(["./user"], cwd=folder, text=True).splitlines()
    # From rest, the particle moves half the force in a unit of time, and keeps its energy.
    np.testing.assert_allclose(np.loadtxt(numbers),
                               [[15, 4.5, 1, 2, 3], [1, 1.25, 1.5, 15, 0], [20, 18, 16, 1.25, -11]], atol=1e-3)
    assert json.loads(about).items() >= {"dims": [20, 18, 16], "unit": "mm", "frames": 2, "filter": "cubic",
                                         "edge": ["natural"] * 3, "backend": "cpu"}.items()
    drawn = np.fromfile(folder / "pixels.rgba", np.uint8).reshape(72, 96, 4)
    assert decibels(drawn, picture(folder / "iso.png")) >= 40
