"""The real window under Xvfb, driven as a user drives it."""
import contextlib
import csv
import json
import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from window_driver import Display, Window, virtual_display

QUICK = ["--fetch", "buffer", "--refine", 1, "--step", 1, "--backend", "cl"]
PLAIN = ["--orientation", "off", "--axes", "off", "--scale-bar", "off"]
SLAB = ["--transfer", "0:1,1,1,.1;1:1,1,1,.1", "--shading", "off"]


def write_nrrd(path, values):
    """values[x, y, z], with 1 mm voxels. A fourth axis holds frames."""
    frames = values.ndim == 4
    header = (f"NRRD0004\ntype: float\ndimension: {values.ndim}\nsizes: {' '.join(map(str, values.shape))}\n"
              f"space dimension: 3\nspace directions: (1,0,0) (0,1,0) (0,0,1){' none' * frames}\n"
              'space units: "mm" "mm" "mm"\nencoding: raw\nendian: little\n\n')
    path.write_bytes(header.encode() + values.astype("<f4").tobytes("F"))
    return path


def ball_values():
    x, y, z = np.indices((16, 16, 16)) - 7.5
    return np.exp(-(x ** 2 + 2 * y ** 2 + 1.5 * z ** 2) / 30) * (1 + 0.3 * np.sin(x + z))


@pytest.fixture(scope="module")
def display():
    """To test on a GPU, start an Xvfb whose GLX is the GPU's, and name its -fbdir file in SPLINECAST_SCREEN."""
    if "SPLINECAST_SCREEN" in os.environ:
        yield Display(os.environ["DISPLAY"], Path(os.environ["SPLINECAST_SCREEN"]))
    else:
        with virtual_display() as started:
            yield started


@pytest.fixture
def ball(tmp_path):
    return write_nrrd(tmp_path / "ball.nrrd", ball_values())


@pytest.fixture
def ramp(tmp_path):
    x, y, z = np.indices((16, 16, 16))
    return write_nrrd(tmp_path / "ramp.nrrd", x + 2.0 * y + 3 * z)


@pytest.fixture
def start(splinecast, display, tmp_path):
    """Opens a window and waits until it is at rest. At half scale, software has a quarter of the pixels to draw."""
    with contextlib.ExitStack() as windows:
        def start_window(*arguments, size="720x720", scale=0.5, env=None):
            env = {"XDG_STATE_HOME": str(tmp_path / "state"), **(env or {})}
            window = windows.enter_context(Window(splinecast.path, display, *arguments, "--size", size,
                                                  "--ui-scale", scale, cwd=tmp_path, env=env))
            window.sync()
            return window
        yield start_window


def picture(path):
    return np.asarray(Image.open(path).convert("RGB"))


def largest_difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(int) - b).max()


def unit(vector):
    return vector / np.linalg.norm(vector)


def test_open_fly_switch_resize_quit(start, ball):
    window = start(ball, *QUICK, "--backend", "gl", size="640x400")
    assert all(word in window.title() for word in ("Splinecast", "ball.nrrd", "OpenGL"))
    window.key("h")
    with_gl = window.pixels("Viewport")
    assert with_gl.max() > 100
    eye, target = window.numbers("eye"), window.numbers("target")

    assert window.key("b")["picture"]["backend"] == "cl"
    assert "OpenCL" in window.title() and "OpenGL" not in window.title()
    assert largest_difference(window.pixels("Viewport"), with_gl) <= 2

    window.key("b", "w")
    assert np.allclose(unit(window.numbers("eye") - eye), unit(target - eye))
    assert np.allclose(window.numbers("eye") - eye, window.numbers("target") - target)
    window.key("r")
    assert np.allclose(window.numbers("eye"), eye)

    window.drag("Viewport", 60, 20)
    assert np.allclose(window.numbers("target"), target) and not np.allclose(window.numbers("eye"), eye, atol=1)
    assert np.isclose(np.linalg.norm(window.numbers("eye") - target), np.linalg.norm(eye - target))
    orbited = window.numbers("eye")
    window.drag("Viewport", 30, 0, button=3)
    assert np.allclose(window.numbers("eye"), orbited) and not np.allclose(window.numbers("target"), target)
    direction = window.numbers("target") - orbited
    window.drag("Viewport", 30, 0, button=2)
    assert np.allclose(window.numbers("target") - window.numbers("eye"), direction)
    assert not np.allclose(window.numbers("eye"), orbited)
    window.click("Viewport", button=4)
    assert np.linalg.norm(window.numbers("target") - window.numbers("eye")) < 0.95 * np.linalg.norm(direction)

    window.xdotool("windowsize", window.window_id(), 400, 231)
    window.wait(lambda state: state["size"] == [400, 231] and state["at_rest"])
    assert window.state["controls"]["Viewport"][3] == 231 and window.state["picture"]["reduction"] == 1
    assert window.quit() == 0


def test_at_rest_nothing_is_drawn_and_compare_draws_both(start, splinecast, ball):
    window = start(ball, "--fetch", "buffer", "--backend", "cl", "--step", 2, size="480x320")
    assert window.state["picture"]["refinement"] == 16
    before = window.state
    splinecast("--version")  # time passes
    assert window.records.empty()
    assert window.sync()["plotted"] == before["plotted"]

    window.key("c", rest=False)
    window.wait(lambda state: state["plotted"]["gl"] >= 3 and state["plotted"]["cl"] >= before["plotted"]["cl"] + 3)
    assert window.key("c")["picture"]["backend"] == "cl"


def test_main_controls_and_plots_fit_720_lines_and_have_tooltips(start, ball):
    window = start(ball, *QUICK, "--ortho", 200, size="1280x720", scale=1)
    controls = window.state["controls"]
    for name in ("Back end/OpenCL", "Compare", "Mode", "Preset", "Filter", "Fetch", "Step", "Throughput", "Frame time",
                 "Fetch reason", "Sharing reason", "Transfer function"):
        assert controls[name][2] <= 1280 and controls[name][3] <= 720, name
    assert "Transfer/graph" not in controls
    assert "Close" in window.key("F1")["controls"] and "Close" not in window.key("Escape")["controls"]
    window.hover("Filter")
    assert "between the samples" in window.wait(lambda state: state["tooltip"])["tooltip"]


def test_edits_with_the_mouse_are_saved_and_render_gives_the_same_pixels(start, splinecast, ball, tmp_path):
    window = start(ball, *QUICK, "--refine", 2, "--save-scene", "scene.json")
    window.dismiss_notices()
    first = window.state["scene"]
    window.click("Speed")
    window.click("Transfer function")
    knots = len(window.numbers("transfer"))
    window.drag("Transfer/graph", 12, -10, x=0.55, y=0.3)
    assert len(window.numbers("transfer")) == knots + 5
    window.fill("Transfer/Knot/value", "0,625")
    assert 0.625 in window.numbers("transfer")[::5]
    window.drag("Transfer/graph", 0, 0, x=0.2, y=0.15)
    window.click("Transfer/selected knot", button=3)
    assert len(window.numbers("transfer")) == knots + 5
    window.click("Transfer function")

    window.drag("Viewport", -40, 25)
    window.click("Crop and clip")
    window.click("Cut/Add clip plane")
    added = window.numbers("clip")
    window.drag("plane 1 tilt", 30, 0)
    window.drag("plane 1 offset", 8, 0)
    assert np.all(window.numbers("clip") != added)
    window.drag("crop 3 high", 0, 30)
    assert 0.3 < window.numbers("crop")[5] < 0.95

    cropped = window.state["scene"]
    assert window.key("ctrl+z")["scene"]["crop"] == first["crop"]
    assert window.key("ctrl+y")["scene"] == cropped

    window.key("Escape", "h")
    shown = window.pixels("Viewport")
    assert shown.max() > 100
    command = shlex.split(window.key("ctrl+s", "ctrl+shift+c")["copied"])
    splinecast("render", "scene.json", "--size", f"{shown.shape[1]}x{shown.shape[0]}", "-o", "a.png", cwd=tmp_path)
    assert largest_difference(picture(tmp_path / "a.png"), shown) <= 1  # the labels' edges are blended by other code
    splinecast(*command[1:], cwd=tmp_path)
    assert largest_difference(picture(tmp_path / "picture.png"), picture(tmp_path / "a.png")) == 0


def test_opacity_does_not_change_with_the_step(start, tmp_path):
    slab = write_nrrd(tmp_path / "slab.nrrd", np.ones((10, 10, 10)))
    window = start(slab, *QUICK, *SLAB, "--eye", "4.5,-30,4.5", "--target", "4.5,4.5,4.5", "--ortho", 30,
                   size="520x400")
    for step in (0.1, 2, 3, 4):
        assert window.fill("Step/value", step)["scene"]["step"] == str(step)
        x, y = window.point("Viewport")
        assert np.abs(window.pixels()[y, x].astype(int) - 166).max() <= 1
    assert "not a number" in window.fill("Step/value", "fine")["notices"][0]


def test_slices_probe_and_line(start, splinecast, ramp, tmp_path):
    window = start(ramp, *QUICK, "--layout", "quad", size="960x600")
    before = window.numbers("crosshair")
    window.click("pane 3", button=4)
    assert np.allclose(np.abs(window.numbers("crosshair") - before), [0, 0, 1])

    window.click("Tool/Probe")
    for pane in ("pane 1", "pane 2"):
        probe = window.click(pane, x=0.4, y=0.35)["probe"]
        assert np.allclose(probe["position"], window.numbers("crosshair"))
        assert not np.allclose(probe["position"], before)
        assert probe["value"] == pytest.approx(np.dot(probe["position"], [1, 2, 3]), abs=1e-3)
        assert np.allclose(probe["gradient"], [1, 2, 3], atol=1e-3)
    window.click("Probe/Close")

    window.click("Tool/Line")
    window.drag("pane 1", 45, 20, x=0.3, y=0.4)
    window.click("Line/Export…")
    window.enter("line 100%")
    table = np.genfromtxt(tmp_path / "line 100%.csv", delimiter=",", names=True)
    points = np.stack([table["x"], table["y"], table["z"]], axis=1)
    assert table["distance"][-1] == pytest.approx(np.linalg.norm(points[-1] - points[0])) and table["distance"][-1] > 2
    for name in ("linear", "cubic"):
        assert np.allclose(table[f"value_{name}"], points @ [1, 2, 3], atol=1e-3)
        assert np.allclose(table[f"force_{name}"], -unit(points[-1] - points[0]) @ [1, 2, 3], atol=1e-3)


def test_screenshots_and_picks_are_the_same_at_every_scale(start, ball, tmp_path):
    voxels = []
    for scale in (1, 1.5, 2):
        window = start(ball, *QUICK, "--eye", "9,-40,6", "--target", "9,8,6", "--step", 2, size="480x320", scale=scale)
        assert window.state["size"] == [480 * scale, 320 * scale]
        window.key("2")
        voxels.append(np.round(window.click("Viewport", x=0.5, y=0.5)["probe"]["position"]).tolist())
        window.key("ctrl+e")
        window.fill("Export/Width", 301)
        window.fill("Export/Height", 201)
        window.click("Export/Save…")
        window.enter(f"shot{scale}.png")
        assert window.quit() == 0
        assert picture(tmp_path / f"shot{scale}.png").shape == (201, 301, 3)
        assert largest_difference(picture(tmp_path / f"shot{scale}.png"), picture(tmp_path / "shot1.png")) == 0
    assert voxels[0] == voxels[1] == voxels[2] and voxels[0][::2] == [9, 6]


def test_split_difference_and_sweep(start, splinecast, ball, tmp_path):
    window = start(ball, *QUICK, *PLAIN, "--save-scene", "scene.json", size="900x720")
    window.dismiss_notices()
    window.click("Speed")
    window.click("Lab")
    window.click("Lab/View/Split")
    window.choose("Right/Fetch", "buffer")
    window.drag("Divider", -30, 0, y=0.3)
    shown = window.pixels("Viewport")
    renders = {}
    for name in ("cubic", "linear"):
        splinecast("render", tmp_path / "scene.json", "--filter", name, "--size", f"{shown.shape[1]}x{shown.shape[0]}",
                   "-o", tmp_path / "side.png")
        renders[name] = picture(tmp_path / "side.png")
    divider = window.point("Divider")[0]
    assert divider == pytest.approx(shown.shape[1] / 2 - 30, abs=2)
    assert largest_difference(shown[60:, :divider - 12], renders["cubic"][60:, :divider - 12]) == 0
    assert largest_difference(shown[60:, divider + 12:], renders["linear"][60:, divider + 12:]) == 0

    difference = window.click("Lab/View/Difference")["difference"]
    error = renders["cubic"].astype(float) - renders["linear"]
    assert difference["max_error"] == np.abs(error).max() > 2
    assert difference["psnr"] == pytest.approx(10 * np.log10(255 ** 2 / np.mean(error ** 2)))

    window.click("Lab/View/Single")
    window.fill("Step/value", 4)
    window.hover("Viewport")
    window.xdotool("click", "--delay", 0, "--repeat", 8, 5)  # zooms out, which leaves software less to draw
    window.click("Lab/Time every back end and fetch", rest=False)
    assert not window.key("h", rest=False)["at_rest"] and "Figures" not in window.state["controls"]
    window.sync()
    window.click("Sweep/Export…")
    window.enter("speed.csv")
    rows = list(csv.DictReader((tmp_path / "speed.csv").open()))
    assert {(row["backend"], row["fetch"]) for row in rows} == {
        (backend, fetch) for backend in ("gl", "cl") for fetch in ("hardware", "texture", "buffer", "packed")}
    assert all(float(row["samples_per_second"]) > 0 for row in rows)

    window.click("Lab/Time every back end and fetch", rest=False)
    assert window.quit() == 0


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


def test_dropped_files_open(start, ball, ramp):
    pytest.importorskip("Xlib")
    window = start(ball, *QUICK, size="480x320")
    spaced = ramp.rename(ramp.with_name("a ramp.nrrd"))
    assert "a ramp.nrrd" in window.drop(spaced)["title"]
    assert "ball.nrrd" in window.drop(ball, spaced)["title"] and window.state["scene"]["overlay"] == str(spaced)


def test_opening_while_loading_and_quitting_in_mid_load(start, ball, ramp):
    window = start(ball, *QUICK, size="480x400")

    def open_words(name):
        return ["key", "--delay", 0, "ctrl+o", *[{".": "period", ":": "colon"}.get(c, c) for c in name], "Return"]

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
    assert window.quit() == 0
    assert not list((tmp_path / "state").rglob("scene.json"))


def test_frames_overlay_and_orbit_pictures(start, ball, tmp_path):
    movie = write_nrrd(tmp_path / "movie.nrrd", np.stack([ball_values(), np.zeros((16, 16, 16))], axis=3))
    window = start(movie, *QUICK, *PLAIN, size="800x400")
    x, y = window.point("Viewport")
    assert window.pixels()[y, x].max() > 50
    assert window.click("Frames/Frame", x=0.95)["scene"]["frame"] == "1"
    assert window.pixels()[y, x].max() == 0
    window.key("space", rest=False)
    window.wait(lambda state: state["scene"]["frame"] == "0")
    if window.key("space")["scene"]["frame"] == "0":
        window.key("period")

    window.key("ctrl+shift+o")
    assert window.enter(ball.name)["scene"]["overlay"] == str(ball)
    assert window.pixels()[y, x].max() > 50
    assert "overlay" not in window.key("ctrl+z")["scene"]

    window.key("comma", "ctrl+shift+e")
    for field, value in (("Width", 40), ("Height", 30), ("Frames/value", 3)):
        window.fill(f"Export/{field}", value)
    window.click("Export/Save…")
    window.enter("turn.png")
    turn = [picture(path) for path in sorted(tmp_path.glob("turn_*.png"))]
    assert len(turn) == 3 and largest_difference(turn[0], turn[1]) > 10


def test_particles_are_released_and_move(start, tmp_path):
    well = write_nrrd(tmp_path / "well.nrrd", ((np.indices((16, 16, 16)) - 7.5) ** 2).sum(axis=0))
    window = start(well, *QUICK, size="520x400")
    window.key("5")
    window.click("Viewport", rest=False)
    window.wait(lambda state: state["energies"] >= 3)
    paused = window.key("space")["scene"]
    assert int(paused["particle-count"]) > 0 and int(paused["particle-steps"]) >= 2


def test_without_opencl_the_switch_says_why(start, ball, tmp_path):
    window = start(ball, *QUICK, "--backend", "auto", size="480x320", env={"OCL_ICD_VENDORS": str(tmp_path / "none")})
    assert "OpenCL is off" in window.key("b")["notices"][0]
    assert "OpenGL" in window.title() and window.state["picture"]["backend"] == "gl"


def test_a_reduced_volume_says_so(start):
    window = start("example:phantom", *QUICK, "--max-memory", "2M", "--step", 4, size="480x320")
    assert "reduced" in window.stderr() and window.state["picture"]["samples"] > 0


def test_no_display_and_no_file_are_named(splinecast, tmp_path):
    assert "splinecast render" in splinecast(status=1, env={"DISPLAY": "", "WAYLAND_DISPLAY": ""}).stderr
    assert "absent.nii" in splinecast(tmp_path / "absent.nii", status=1).stderr


@pytest.mark.gpu
@pytest.mark.skipif("SPLINECAST_SCREEN" not in os.environ, reason="needs a display that draws on the GPU")
def test_b_switches_on_one_shared_texture(start, ch2):
    window = start(ch2, "--sharing", "gl", "--backend", "gl", scale=1)
    assert window.key("h")["sharing"] == "gl" and "OpenGL" in window.title()
    with_gl = window.pixels("Viewport")
    assert window.key("b")["picture"]["backend"] == "cl" and "OpenCL" in window.title()
    mean_square = np.mean((window.pixels("Viewport").astype(float) - with_gl) ** 2)
    assert with_gl.mean() > 10 and mean_square < 255 ** 2 / 10 ** 4.8


def test_a_folder_of_two_dicom_series_is_asked_about(start, ball, tmp_path):
    pydicom = pytest.importorskip("pydicom")
    (tmp_path / "study").mkdir()
    for series, slices in ((1, 2), (2, 3)):
        for k in range(slices):
            image = pydicom.Dataset()
            image.file_meta = pydicom.dataset.FileMetaDataset()
            image.file_meta.TransferSyntaxUID = pydicom.uid.ExplicitVRLittleEndian
            image.is_little_endian, image.is_implicit_VR = True, False
            image.update(dict(
                SOPClassUID=pydicom.uid.MRImageStorage, SOPInstanceUID=f"1.2.{series}.{k}", Modality="MR",
                SeriesInstanceUID=f"1.2.{series}", SeriesNumber=series, ImagePositionPatient=[0, 0, k],
                ImageOrientationPatient=[1, 0, 0, 0, 1, 0], PixelSpacing=[1, 1], Rows=4, Columns=4, SamplesPerPixel=1,
                PhotometricInterpretation="MONOCHROME2", BitsAllocated=16, BitsStored=16, HighBit=15,
                PixelRepresentation=0, PixelData=np.full(16, 100 * series, "<u2").tobytes()))
            image.save_as(tmp_path / "study" / f"{series}-{k}.dcm", write_like_original=False)
    window = start(ball, *QUICK, size="640x480")
    window.key("ctrl+o")
    window.enter("study")
    window.click("Files/Open this folder as a volume")
    offered = [name for name in window.state["controls"] if name.startswith("Question/series")]
    assert len(offered) == 2
    window.click(offered[1])
    window.key("2")
    assert window.click("Viewport")["probe"]["value"] == pytest.approx(200)


def test_a_frame_that_fails_leaves_the_window_and_the_scene(start, splinecast, display, ball, tmp_path):
    rod = write_nrrd(tmp_path / "rod.nrrd", np.ones((5000, 4, 4)))  # too long for the shortest step
    window = start(rod, *QUICK, *SLAB, "--step", 0.001, "--mode", "composite", size="480x400")
    assert "raise --step" in window.state["notices"][-1] and "The scene is kept" in window.state["notices"][-1]
    assert window.state["picture"] is None
    assert (window.state["scene"]["backend"], window.state["scene"]["fetch"]) == ("cl", "buffer")
    assert window.fill("Step/value", 2)["picture"]["reduction"] == 1 and not window.state["notices"]
    assert "taken back" in window.fill("Step/value", 0.001)["notices"][-1]
    assert window.numbers("step") == 2 and window.quit() == 0
    wrong = splinecast(ball, "--eye", "1,1,1", "--target", "1,1,1", status=2, env={"DISPLAY": display.name})
    assert "eye is on the target" in wrong.stderr
