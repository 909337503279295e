"""Opening and saving from the window."""
import json
import shutil
import subprocess

import numpy as np
import pytest

from volume_files import dicom, slice_position
from window_fixtures import PLAIN, QUICK, largest_difference, picture


def test_bad_files_odd_names_and_questions(start, ball, tmp_path):
    window = start(ball, *QUICK, size="640x480")
    scene = window.state["scene"]
    (tmp_path / "cut.nrrd").write_bytes(ball.read_bytes()[:999])
    window.key("ctrl+o")
    assert "cut.nrrd" in window.enter("cut.nrrd")["notices"][0] and "cut.nrrd" in window.stderr()
    assert window.state["scene"] == scene and "ball.nrrd" in window.title()

    odd = "50%s %n ##é.nrrd"
    shutil.copy(ball, tmp_path / odd)
    window.key("ctrl+o")
    window.click(f"Files/entry {odd}")
    assert odd in window.click("Files/Open")["title"]
    window.click("File")
    window.click("File/Open recent")
    assert f"File/{odd}" in window.state["controls"]
    assert "ball.nrrd" in window.click("File/ball.nrrd")["title"]

    (tmp_path / "scan.raw").write_bytes(np.arange(24, dtype="<u2").tobytes())
    window.key("ctrl+o")
    window.enter("scan.raw")
    for axis, size in zip("xyz", (2, 3, 4)):
        window.fill(f"Question/Size/{axis}", size)
    window.choose("Question/Type", "uint16")
    assert "scan.raw" in window.click("Question/Open")["title"]
    assert window.state["scene"]["dims"] == "2,3,4"

    (tmp_path / "moved.json").write_text(json.dumps({"version": 1, "input": "gone.nrrd", "step": 0.75, "refine": 1}))
    window.key("ctrl+o")
    window.enter("moved.json")
    window.click("Question/Find…")
    assert window.enter("ball.nrrd")["scene"]["step"] == "0.75" and "ball.nrrd" in window.title()


def test_a_folder_of_two_dicom_series_is_asked_about(start, ball, tmp_path):
    pytest.importorskip("pydicom")
    for series, slices in ((1, 2), (2, 3)):
        for k in range(slices):
            dicom(tmp_path / "study" / f"{series}-{k}.dcm", np.full((4, 4), 100 * series, "<u2"), slice_position(k),
                  series, Modality="MR", PatientName=f"Case{series}", StudyDate="20200131")
    window = start(ball, *QUICK, size="640x480")
    window.key("ctrl+o")
    window.enter("study")
    window.click("Files/Open this folder as a volume")
    offered = [name for name in window.state["controls"] if name.startswith("Question/series")]
    assert len(offered) == 2
    window.hover(offered[1])
    tooltip = window.wait(lambda state: state["tooltip"])["tooltip"]  # it repeats the row's second line
    assert all(word in tooltip for word in ("Case2", "2020-01-31", "series 2"))
    window.click(offered[1])
    window.key("2")
    assert window.click("Viewport")["probe"]["value"] == pytest.approx(200)


def test_dropped_files_become_layers_and_a_bad_one_spoils_none(start, ball, ramp, tmp_path):
    pytest.importorskip("Xlib")
    window = start(*QUICK, size="480x320")
    spaced = ramp.rename(ramp.with_name("a ramp.nrrd"))
    (tmp_path / "cut.nrrd").write_bytes(ball.read_bytes()[:999])
    state = window.drop(ball, tmp_path / "cut.nrrd", spaced)
    assert [layer["input"] for layer in state["layers"]] == [str(ball), str(spaced)]
    assert "ball.nrrd" in state["title"] and "cut.nrrd" in state["notices"][0]


def test_opening_while_loading_and_quitting_in_mid_load(start, ball, ramp):
    window = start(ball, *QUICK, size="480x400")

    def open_words(name):
        # GLFW drops a second press of one key within a millisecond, and `o` comes twice.
        return ["key", "--delay", 3, "ctrl+o", *[{".": "period", ":": "colon"}.get(c, c) for c in name], "Return"]

    window.xdotool(*open_words("example:phantom"), *open_words(ramp.name))
    assert "ramp.nrrd" in window.sync()["title"]
    window.xdotool(*open_words("example:crystal"))
    assert window.quit() == 0


def test_scene_is_offered_again_after_a_crash(start, ball, ramp, tmp_path):
    crashing = start(ball, *QUICK, "--step", 0.75, size="640x400")
    crashing.process.kill()
    crashing.process.wait()
    window = start(ramp, *QUICK, size="640x400")
    assert window.click("Restore")["scene"]["step"] == "0.75" and "ball.nrrd" in window.title()
    assert window.quit("Don't save") == 0
    assert not list((tmp_path / "state").rglob("scene.json"))


def test_a_transfer_function_is_saved_and_loaded(start, ball, tmp_path):
    window = start(ball, *QUICK, size="640x720")
    window.toggle_section("Transfer function")
    first = window.state["scene"]
    window.click("Transfer/Save…")
    window.key("Return")
    saved = json.loads((tmp_path / "ball-transfer.json").read_text())
    assert np.array_equal(np.ravel(saved["transfer"]), window.numbers("transfer"))

    (tmp_path / "knots.csv").write_text("value;r;g;b;a\n0,25;1;0;0;0\n1;1;1;0;0,5\n")
    (tmp_path / "short.csv").write_text("0,1,1,1,1\n1,1,1\n")
    window.click("Transfer/Load…")
    assert window.enter("knots.csv")["scene"]["transfer"] == "0.25:1,0,0,0;1:1,1,0,0.5"
    window.click("Transfer/Load…")
    assert "line 2" in window.enter("short.csv")["notices"][-1] and len(window.numbers("transfer")) == 10
    window.click("Transfer/Load…")
    assert window.enter("ball-transfer.json")["scene"] == first


def test_screenshots_and_picks_are_the_same_at_every_scale(start, ball, tmp_path):
    voxels = []
    for scale in (1, 1.5, 2):
        window = start(ball, *QUICK, "--eye", "9,-40,6", "--target", "9,8,6", "--step", 2, size="480x320", scale=scale)
        assert window.state["size"] == [480 * scale, 320 * scale]
        window.key("2")
        voxels.append(np.round(window.click("Viewport", x=0.5, y=0.5)["probe"]["position"]).tolist())
        window.key("ctrl+z", "ctrl+e")
        window.fill("Export/Width", 301)
        window.fill("Export/Height", 201)
        window.click("Export/Save…")
        window.enter(f"shot{scale}.png")
        assert window.quit() == 0
        assert picture(tmp_path / f"shot{scale}.png").shape == (201, 301, 3)
        assert largest_difference(picture(tmp_path / f"shot{scale}.png"), picture(tmp_path / "shot1.png")) == 0
    assert voxels[0] == voxels[1] == voxels[2] and voxels[0][::2] == [9, 6]


def save_orbit(window, name, form):
    window.key("ctrl+shift+e")
    for field, value in (("Width", 40), ("Height", 30), ("Frames/value", 3), ("Rate/value", 12)):
        window.fill(f"Export/{field}", value)
    window.click(f"Export/Format/{form}")
    window.click("Export/Save…")
    return window.enter(name)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_an_orbit_is_saved_as_a_video_or_as_pictures(start, ball, tmp_path):
    window = start(ball, *QUICK, *PLAIN, size="640x480")
    save_orbit(window, "turn", "PNGs")
    turn = np.array([picture(path) for path in sorted(tmp_path.glob("turn_*.png"))])
    assert turn.shape == (3, 30, 40, 3) and largest_difference(turn[0], turn[1]) > 10
    assert "Files/Replace" in save_orbit(window, "turn", "PNGs")["controls"]
    window.key("Escape")

    save_orbit(window, "-i $(x) 5%d.v2", "MP4")
    video = tmp_path / "-i $(x) 5%d.v2.mp4"
    decoded = subprocess.run(["ffmpeg", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"],
                             capture_output=True, check=True)
    frames = np.frombuffer(decoded.stdout, np.uint8).reshape(turn.shape).astype(float)
    assert b" 12 fps" in decoded.stderr
    assert [np.abs(turn - frame).mean(axis=(1, 2, 3)).argmin() for frame in frames] == [0, 1, 2]


def test_without_ffmpeg_an_orbit_becomes_pictures(start, ball, tmp_path):
    window = start(ball, *QUICK, "--backend", "gl", size="640x480", env={"PATH": str(tmp_path)})
    assert "ffmpeg is not installed" in save_orbit(window, "turn", "MP4")["notices"][-1]
    assert sorted(path.name for path in tmp_path.glob("turn*")) == [f"turn_000{i}.png" for i in range(3)]
