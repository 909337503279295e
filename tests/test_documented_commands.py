"""Runs the commands that the README and the docs show in `sh` blocks, page by page, in an empty folder."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
import volume_files

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Options of the line itself come later, and so win.
QUICK = {"render": "--size 48x36 --backend gl --fetch buffer", "bench": "--quick --size 48x36 --backend gl",
         "precision": "--backend gl"}
SMALLER = {"--size": "48x36", "--orbit": "2", "--refine": "2", "--steps": "20", "--grid": "16",
           "--seconds": "0.1"}
OUTPUTS = {"-o", "--output", "--save-scene", "--save-profile", "--trajectory", "--save-measurements", "--report",
           "--csv"}


def study(folder):
    for series, description in (1, "T1"), (2, "T2"):
        volume_files.dicom_series(folder, prefix=description, series=series, SeriesDescription=description)


def nifti(path):
    labels = np.kron([[[0, 2], [17, 41]]], np.ones((7, 3, 3), "i2")).astype("i2")
    volume_files.nifti(path, labels if re.search("label|atlas|mask", path.name) else volume_files.FRAMES)


# A page may speak of the reader's own volumes. Tables, scenes and transfer files it has to make itself.
READERS_VOLUMES = {r".*\.nii(\.gz)?": nifti, r".*\.nrrd": volume_files.nrrd, r".*\.mha": volume_files.metaimage,
                   r".*\.(mrc|map)": volume_files.mrc, r".*\.cube": volume_files.cube, r".*\.tif": volume_files.tiff,
                   r"CHGCAR|LOCPOT": volume_files.chgcar, r"study/?|\w+/": study}


def shown_lines(page):
    blocks = re.findall(r"^ *```(?:sh|bash)\n(.*?)^ *```", page.read_text(), re.M | re.S)
    lines = (line.strip() for block in blocks for line in block.replace("\\\n", " ").splitlines())
    return [line.removeprefix("build/") for line in lines if re.match(r"(build/)?splinecast\b|printf |echo ", line)]


def quickened(line):
    for option, value in SMALLER.items():
        line = re.sub(rf" {option} \S+", f" {option} {value}", line)
    for command, options in QUICK.items():
        if "--shading path" in line:  # llvmpipe takes far longer to compile it
            options = options.replace("--backend gl", "--backend cl")
        line = re.sub(rf"\bsplinecast {command}\b", rf"\g<0> {options}", line)
    return line


def make_volumes(words, folder):
    for word in words:
        for pattern, write in READERS_VOLUMES.items():
            if re.fullmatch(pattern, word) and not (folder / word).exists():
                write(folder / word)


@pytest.mark.parametrize("page", [page for page in PAGES if shown_lines(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_work(splinecast, tmp_path, request, page):
    commands = re.findall(r"^  ([a-z]+)  ", splinecast("--help").stdout, re.M)
    env = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    env["PATH"] = f"{splinecast.path.parent}:{env['PATH']}"
    for line in shown_lines(page):
        if "/mricron/" in line:
            request.getfixturevalue("ch2")
        words = shlex.split(line, comments=True)
        outputs = [word for option, word in zip(words, words[1:]) if option in OUTPUTS and word != "-"]
        make_volumes([word for word in words if word not in outputs and not word.startswith("/")], tmp_path)
        done = subprocess.run(["bash", "-o", "pipefail", "-c", quickened(line)], cwd=tmp_path, env=env,
                              capture_output=True, text=True, input="")
        if words[0] == "splinecast" and not {*commands, "--help", "--version"} & {*words[1:2]}:
            # The window gets as far as it can with no display: its options and its file have been checked.
            assert "cannot open a window" in done.stderr, f"{line}\n{done.stderr}"
            continue
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        for output in map(Path, outputs):
            names = [output, output.with_name(f"{output.stem}_0000.png")]
            assert any((tmp_path / name).exists() for name in names), f"{line}\ndid not write {output}"


def test_the_option_reference_is_current(splinecast):
    assert (ROOT / "docs/options.md").read_text() == splinecast("--option-reference").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
