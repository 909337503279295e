"""What the window takes from the desktop: its dialogs and its fonts. A script stands in for zenity."""
import os
import shutil
import subprocess
import time

import pytest

from conftest import ROOT
from window_fixtures import QUICK, largest_difference


@pytest.fixture
def zenity(tmp_path):
    """It notes its arguments in `asked`, and prints `answer`. With no such file, the user has cancelled."""
    script = tmp_path / "bin/zenity"
    script.parent.mkdir()
    script.write_text(f'#!/bin/sh\ncd "{tmp_path}"\nprintf "%s\\n" "$@" >asking\nmv asking asked\nexec cat answer\n')
    script.chmod(0o755)
    return {"PATH": f"{script.parent}:{os.environ['PATH']}", "SPLINECAST_FILE_DIALOG": ""}


def test_the_systems_dialog_opens_saves_and_is_cancelled(start, zenity, ball, ramp, tmp_path):
    window = start(ball, *QUICK, size="480x320", env=zenity)
    state = window.key("ctrl+o")
    assert "--file-selection" in (tmp_path / "asked").read_text()
    assert "ball.nrrd" in state["title"] and not state["notices"]

    odd = ramp.rename(tmp_path / "a $(ramp) 体.nrrd")
    (tmp_path / "answer").write_text(f"{odd}\n")
    window.key("ctrl+o")
    window.wait(lambda state: odd.name in state["title"] and state["at_rest"])

    (tmp_path / "answer").write_text(f"{tmp_path}/scene.json\n")
    window.key("ctrl+s")
    window.wait(lambda state: "scene.json" in state["title"])
    assert "--save" in (tmp_path / "asked").read_text() and (tmp_path / "scene.json").exists()


@pytest.mark.parametrize("fault", [{"MESA_GL_VERSION_OVERRIDE": "3.3"},
                                   {"__GLX_VENDOR_LIBRARY_NAME": "mesa", "GALLIUM_DRIVER": "none"}])
def test_an_old_or_missing_driver_gets_a_message_box(splinecast, has_gpu, zenity, display, tmp_path, fault):
    if has_gpu:
        pytest.skip("only Mesa can play an older OpenGL")
    splinecast(env={**zenity, **fault, "DISPLAY": display.name}, status=1)
    for _ in range(600):  # the box outlives the program
        if not (tmp_path / "asked").exists():
            time.sleep(0.1)
    assert all(words in (tmp_path / "asked").read_text() for words in ("--error", "OpenGL 4.3", "driver"))


def test_names_in_other_scripts_have_their_own_letters(start, ball, tmp_path):
    """Drawn as question marks, the two names of each pair would look the same."""
    for folder, name in enumerate(["体积", "扫描", "שלום", "מוחי"]):
        (tmp_path / str(folder)).mkdir()
        shutil.copy(ball, tmp_path / f"{folder}/{name}.nrrd")
    window = start(ball, *QUICK, size="640x480", scale=1)
    rows = []
    for folder in range(4):
        window.key("ctrl+o")
        window.enter(f"{tmp_path}/{folder}")
        entry, = (name for name in window.state["controls"] if name.startswith("Files/entry") and "nrrd" in name)
        rows.append(window.pixels(entry)[:, :200].copy())
        window.key("Escape")
    assert largest_difference(*rows[:2]) > 100 and largest_difference(*rows[2:]) > 100


def test_an_unpacked_archive_joins_the_desktop(tmp_path):
    tree = tmp_path / "my $programs"
    for folder in "applications", "mime/packages", "icons":
        (tree / "share" / folder).mkdir(parents=True)
    shutil.copy(ROOT / "packaging/splinecast.desktop", tree / "share/applications")
    shutil.copy(ROOT / "packaging/splinecast.xml", tree / "share/mime/packages")
    subprocess.run([shutil.copy(ROOT / "packaging/add-to-desktop", tree)], check=True,
                   env={**os.environ, "XDG_DATA_HOME": tmp_path})
    entry = tmp_path / "applications/splinecast.desktop"
    subprocess.run(["desktop-file-validate", entry], check=True)
    assert f'Exec="{tmp_path}/my \\\\$programs/bin/splinecast" %f\n' in entry.read_text()
    assert (tmp_path / "mime/packages/splinecast.xml").exists()


def test_a_name_that_is_not_utf8_is_listed_and_opens(start, ball, tmp_path):
    """As old archives leave them. Read as UTF-8, the bytes of the second would be half a surrogate pair."""
    for name in b"Sch\xe4del.nrrd", b"\xed\xa0\x80\xf7\xbf\xbf\xbf.nrrd":
        shutil.copy(ball, tmp_path / os.fsdecode(name))
    window = start(ball, *QUICK, size="640x480")
    window.key("ctrl+o")
    entry, = (name for name in window.enter(str(tmp_path))["controls"] if name.startswith("Files/entry Sch"))
    window.click(entry)
    assert "Sch\\xe4del.nrrd" in window.click("Files/Open")["title"]
