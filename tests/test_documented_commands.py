"""The commands that the README and the docs show in `sh` blocks."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))] if page.exists()]
RUN = {"render", "info", "convert", "sample", "trace", "kernel", "coefficients", "doctor"}
QUICK = "--size 48x36 --backend gl --fetch buffer"  # unless the line says otherwise
SMALLER = {"--size": "48x36", "--orbit": "2", "--refine": "2", "--steps": "20"}


def shown_lines(page):
    blocks = re.findall(r"^ *```(?:sh|bash)\n(.*?)^ *```", page.read_text(), re.M | re.S)
    lines = (line.strip() for block in blocks for line in block.replace("\\\n", " ").splitlines())
    return [line for line in lines if re.match(r"(build/)?splinecast\b|printf |echo ", line)]


def quickened(line):
    """Pictures get fewer pixels and frames. The window and the benchmarks only have their options checked."""
    words = shlex.split(line, comments=True)
    if words[0] in ("printf", "echo") or words[1:2] and words[1] in RUN:
        for option, value in SMALLER.items():
            line = re.sub(rf"{option} \S+", f"{option} {value}", line)
        return line.removeprefix("build/").replace("splinecast render ", f"splinecast render {QUICK} ")
    return None


@pytest.mark.parametrize("page", [page for page in PAGES if shown_lines(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_work(splinecast, tmp_path, page):
    env = {**os.environ, "PATH": f"{splinecast.path.parent}:{os.environ['PATH']}"}
    for line in shown_lines(page):
        if not (command := quickened(line)):
            words = shlex.split(line, comments=True)[1:]
            known = splinecast(*(words[:1] if words[:1] in (["bench"], ["precision"]) else []), "--help").stdout
            assert set(re.findall(r"(?<= )--[a-z-]+", line)) <= set(re.findall(r"--[a-z-]+", known)), line
            continue
        done = subprocess.run(["bash", "-c", command], cwd=tmp_path, env=env, capture_output=True, text=True, input="")
        # A line may stand for one of the reader's own files.
        lacks_a_file = done.returncode == 1 and re.search("No such file|no such file", done.stderr)
        assert done.returncode == 0 or lacks_a_file, f"{line}\n{done.stderr}"


def test_every_scene_option_is_documented(splinecast):
    documented = set(re.findall(r"--[a-z-]+", "".join(page.read_text() for page in PAGES)))
    options = set(re.findall(r"^  (--[a-z-]+)", splinecast("render", "--help").stdout, re.M))
    assert len(options) > 50 and options - documented <= {"--version"}
