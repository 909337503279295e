"""Parsing, help, exit statuses and what is left on disk after a failure."""

import json
import re
import resource
import signal
import subprocess
import time

import numpy as np
import pytest

TINY = ["example:marschner-lobb", "--size", "16x16", "--backend", "gl", "--fetch", "buffer"]


def test_help_and_version(splinecast):
    assert splinecast("--version").stdout.startswith("splinecast 0.")
    overview = splinecast("--help").stdout
    for command in "render info convert sample trace bench precision doctor".split():
        assert f"\n  {command} " in overview
        assert f"Usage: splinecast {command}" in splinecast(command, "--help").stdout
    assert max(map(len, overview.splitlines())) <= 100


def test_the_manual_page_gives_each_command_exactly_its_options(splinecast):
    def options_in(text):
        return set(re.findall(r"^(?:  |\\fB\\&)(?:-\w, )?(--[a-z-]+)", text, re.M)) - {"--help", "--version"}

    sections = splinecast("--manual-page").stdout.replace("\\-", "-").split("\n.SS ")
    groups = {section.split("\n")[0].lower().removeprefix("\\&"): options_in(section) for section in sections}
    commands = [(found[1], section) for section in sections if (found := re.match(r"\\&splinecast (\w+)", section))]
    assert len(commands) >= 10
    for command, section in commands:
        also = [groups[name] for names in re.findall(r"It also takes the (.*)\.", section, re.M)
                for name in names.split(", ")]
        assert options_in(section).union(*also) == options_in(splinecast(command, "--help").stdout), command


@pytest.mark.parametrize("arguments, cause", [
    ("rendr x.nii", "did you mean `splinecast render`"),
    ("render", "INPUT is missing"),
    ("render a b", 'unexpected argument "b"'),
    ("render a --filtre cubic", "did you mean --filter"),
    ("render a --filter cubik", "not one of auto, cubic"),
    ("render a --step", "--step"),
    ("render a --step --json", "--step needs a value"),
    ("render a --step= 2", "--step needs a value"),
    ("render a --json=2", "--json takes no value"),
    ("render a -orbit 2", "did you mean --orbit"),
    ("render a --step 0", "--step: 0 is too small"),
    ("render a --step nan", "not a finite number"),
    ("render a --eye 1,2", "needs 3"),
    ("render a --size 16385x1", "the most is 16384"),
    ("render a --orbit 2.5", "not a whole number"),
    ("render a --fov 30 --ortho 2", "not both"),
    ("render a --clip 0,0,0,1", "normal"),
    ("render a --edge periodic,mirror", "one for each axis"),
    ("render a --transfer bones", "ct-bone"),
    ("render a --transfer 1:0,0,0,0;0:1,1,1,1", "not sorted"),
    ("render a --transfer 0:255,0,0,1", "from 0 to 1"),
    ("render a --transfer 0:1,1,1", "needs 5"),
    ("render a -o a.jpg", "should end in .png"),
    ("render example:marschner-lobb -o a.mp4", "needs --orbit"),
    ("render example:marschner-lobb --eye 1,1,1 --target 1,1,1", "the eye is on the target"),
    ("render example:marschner-lobb --eye 0,0,-.5 --up 0,0,1", "up lies along the view"),
    ("render example:marschner-lobb --repeat 2x1x1", "not periodic"),
    ("render example:marschner-lobb --backend cpu", "gl or cl"),
])
def test_wrong_usage_names_its_cause(splinecast, arguments, cause):
    done = splinecast(*arguments.split(), status=2)
    assert cause in done.stderr and done.stdout == ""


@pytest.mark.parametrize("output", ["-o -k.h", "-o-k.h", "-o=-k.h", "--output -k.h", "--output=-k.h",
                                    "-o first.h -o -k.h"])
def test_spellings_of_an_option(splinecast, tmp_path, output):
    splinecast("kernel", *output.split(), cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["-k.h"]


def test_switches_negative_values_and_odd_names(splinecast, tmp_path):
    with open(tmp_path / "-[a,b].npy", "wb") as file:
        np.save(file, np.arange(8.0).reshape(2, 2, 2))
    splinecast("render", *TINY[1:], "--eye", "-9,-8,7", "--scale-bar", "off", "--color-bar", "--save-scene", "s.json",
               "--transparent", "--", "-[a,b].npy", cwd=tmp_path)
    scene = json.loads((tmp_path / "s.json").read_text())
    assert [scene[key] for key in ("eye", "scale-bar", "colour-bar", "transparent")] == [[-9, -8, 7], False, True, True]
    assert scene["layers"][0]["input"] == "-[a,b].npy"


def test_names_stay_text_in_the_terminal(splinecast):
    message = splinecast("render", "\x1b[2J%s\udcff.nii", status=1).stderr
    assert "\\x1b[2J%s\\xff.nii" in message and "\x1b" not in message


def test_a_full_stdout_is_a_failure(splinecast):
    with open("/dev/full", "w") as full:
        assert subprocess.run([splinecast.path, "--help"], stdout=full, stderr=subprocess.DEVNULL).returncode == 1


def test_a_failed_write_leaves_the_old_picture(splinecast, tmp_path):
    picture = tmp_path / "out.png"
    splinecast("render", *TINY, "-o", picture)
    old = picture.read_bytes()
    done = splinecast("render", *TINY, "--size", "400x400", "-o", picture, status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)))
    assert "out.png: cannot write" in done.stderr
    assert list(tmp_path.iterdir()) == [picture] and picture.read_bytes() == old


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_orbit_leaves_nothing(splinecast, tmp_path, stop):
    command = [splinecast.path, "render", *TINY, "--size", "300x300", "--orbit", "10000", "-o", tmp_path / "o.png"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as run:
        while run.poll() is None and not list(tmp_path.glob(".draft-*/*")):
            time.sleep(0.02)
        run.send_signal(stop)
        assert run.wait() == 128 + stop and b"interrupted" in run.stderr.read()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("line, expected", [
    ("splinecast ren", "render"),
    ("splinecast render a --filter cat", "catmull-rom"),
    ("splinecast sample a --poi", "--points"),
    ("splinecast a --scale", "--scale-bar"),
])
def test_completion(splinecast, line, expected):
    script = splinecast("--bash-completion").stdout + """
        COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _splinecast splinecast "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    assert subprocess.check_output(["bash", "-c", script, "bash", line], text=True) == expected + "\n"
