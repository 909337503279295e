"""Whole pictures: sizes, tiles, panes, annotations, orbits and videos."""

import shutil
import subprocess

import nibabel
import numpy as np
import pytest
from PIL import Image

from grids import write_nrrd

FLAT = ["--backend", "gl", "--fetch", "buffer", "--shading", "off"]
SLAB = [*FLAT, "--transfer", "0:1,.5,0,.1", "--eye", "4.5,-30,4.5"]


def read(path):
    return np.asarray(Image.open(path)).astype(int)


@pytest.fixture
def render(splinecast, tmp_path):
    def pixels(*arguments):
        splinecast("render", *arguments, "-o", tmp_path / "out.png")
        return read(tmp_path / "out.png")
    return pixels


@pytest.fixture
def slab(tmp_path):
    np.save(tmp_path / "slab.npy", np.ones((10, 10, 10), np.float32))
    return tmp_path / "slab.npy"


def test_tiles_join_without_a_seam(render, tmp_path):
    np.save(tmp_path / "ramp.npy", np.indices((100, 2, 2))[0].astype(np.float32))
    pixels = render(tmp_path / "ramp.npy", *FLAT, "--mode", "slice", "--size", "16384x2", "--eye", "49.5,-9,.5",
                    "--ortho", 200 / 16384, "--transfer", "-.5:0,0,0,1;99.5:1,0,0,1")
    assert pixels.shape == (2, 16384, 3)
    assert np.abs(pixels[..., 0] - 255 * (np.arange(16384) + 0.5) / 16384).max() <= 1


def test_a_transparent_picture_has_straight_alpha(render, slab):
    pixels = render(slab, *SLAB, "--ortho", 20, "--size", "31x21", "--transparent")
    assert pixels.shape == (21, 31, 4) and pixels[0, 0, 3] == 0
    assert np.abs(pixels[10, 15] - [255, 128, 0, 166]).max() <= 1


def test_refinement_covers_edge_pixels_in_part(render, slab):
    # The slab's side falls in the middle of column 2.
    pixels = render(slab, *SLAB, "--ortho", 20, "--size", "10x10", "--refine", 32)
    assert abs(pixels[5, 2, 0] - 83) <= 12 and abs(pixels[5, 5, 0] - 166) <= 1


def test_the_scale_bar_is_as_long_as_it_says(render, slab):
    # 480 pixels show 100 units, and the longest round bar that fits is 20 of them.
    pixels = render(slab, *SLAB, "--ortho", 100, "--size", "480x480", "--scale-bar")
    assert (pixels[400:].min(axis=2) > 200).sum(axis=1).max() == 96


def test_slices_meet_at_the_crosshair_the_right_way_round(render, tmp_path):
    data = np.zeros((21, 21, 21), np.float32)
    data[15, 13, 17] = 1  # right, anterior and superior
    nibabel.save(nibabel.Nifti1Image(data, np.eye(4)), tmp_path / "dot.nii")
    pixels = render(tmp_path / "dot.nii", *FLAT, "--size", "300x300", "--layout", "quad", "--crosshair", "15,13,17",
                    "--transfer", "0:0,0,0,0;1:1,0,0,1")
    red = np.where(pixels[..., 2] == 0, pixels[..., 0], 0)
    per_voxel = 150 / (21 * 1.05)
    for pane, (right, up) in (red[:150, :150], (5, 7)), (red[:150, 150:], (3, 7)), (red[150:, :150], (5, 3)):
        row, column = np.unravel_index(pane.argmax(), pane.shape)
        assert abs(column + 0.5 - (75 + right * per_voxel)) <= 1 and abs(row + 0.5 - (75 - up * per_voxel)) <= 1


def test_zoomed_slices_are_centred_on_the_crosshair(render, tmp_path):
    np.save(tmp_path / "ramp.npy", np.indices((20, 20, 20))[0].astype(np.float32))
    zoomed = [tmp_path / "ramp.npy", *FLAT, "--size", "200x200", "--layout", "quad", "--crosshair", "6,9,9",
              "--slice-zoom", 4, "--transfer", "0:0,0,0,0;20:1,0,0,1"]
    offsets = (np.arange(5, 40) - 49.5) * 20 * 1.05 / 4 / 100
    for centre, options in (6, []), (14, ["--slice-centre", "14,9,9"]):
        assert np.abs(render(*zoomed, *options)[30, 5:40, 0] - 255 * (centre + offsets) / 20).max() <= 1


def test_a_probe_and_a_line_are_marked_where_they_lie(splinecast, render, tmp_path):
    np.save(tmp_path / "ramp.npy", np.indices((10, 10, 10))[0].astype(np.float32) * 3)
    view = [tmp_path / "ramp.npy", *FLAT, "--transfer", "0:0,0,0,0", "--eye", "4.5,-30,4.5", "--ortho", 10,
            "--size", "300x300"]
    pixels = render(*view, "--probe", "8,4,8", "--line", "0.5,4,1.5,8.5,4,5.5", "--save-profile", tmp_path / "line.csv")
    assert np.abs(pixels[45, 255] - [77, 191, 255]).max() <= 1
    for column in (40, 87, 88, 89, 130, 260):
        assert abs(100 + pixels[100:, column, 1].argmax() + 0.5 - (240 - (column + 0.5 - 30) / 2)) <= 1
    table = np.genfromtxt(tmp_path / "line.csv", delimiter=",", names=True)
    assert np.allclose(table["value_cubic"], 3 * table["x"], atol=1e-4)
    assert np.allclose(table["force_linear"], -3 * 8 / np.hypot(8, 4), atol=1e-4)

    assert "--line" in splinecast("render", *view, "--save-profile", tmp_path / "line.csv", status=2).stderr
    assert render(*view, "--edge", "periodic", "--probe", "1e30,1,1", "--line", "1e30,0,0,1e30,1,0").max() == 0


def test_the_sample_count_has_a_colour_bar_that_matches_the_picture(splinecast, slab, tmp_path):
    report = splinecast.json("render", slab, *SLAB, "--mode", "samples", "--step", 2, "--ortho", 2, "--size", "480x480",
                             "-o", tmp_path / "out.png")
    pixels = read(tmp_path / "out.png")
    # The bar runs from 0 to 255 samples by their logarithm, and only it and the view have a hue.
    hued = np.ptp(pixels, axis=2) > 0
    bar = pixels[:, np.flatnonzero(hued.any(axis=0))[-1] - 3]
    view_width = hued[0].sum()
    foot = np.flatnonzero(bar.any(axis=1))[-1]  # of its frame
    row = foot - 14 * 11 * np.log2(report["samples"] / (480 * view_width) + 1) / 8
    assert np.abs(bar[int(row)] - pixels[240, 200]).max() <= 3 and pixels[240, 200].max() > 100
    assert 380 < view_width < 440 and bar[foot - 14 * 11].min() > 245


def test_orientation_letters_follow_the_patient_not_the_file(render, tmp_path):
    def seen_from(space, eye):
        path = write_nrrd(tmp_path / "empty.nrrd", np.zeros((1, 1, 1)), space=space)
        return render(path, *FLAT, "--transfer", "0:0,0,0,0", "--size", "90x90", "--orientation", "--eye", eye)
    front = seen_from("RAS", "0,9,0")
    assert np.array_equal(front, seen_from("LPS", "0,-9,0"))
    assert not np.array_equal(front, seen_from("LPS", "0,9,0"))


def test_an_orbit_writes_numbered_pictures_and_a_report(splinecast, render, tmp_path):
    view = ["example:marschner-lobb", "--backend", "gl", "--fetch", "buffer", "--size", "32x24"]
    report = splinecast.json("render", *view, "--eye", "5,0,1", "--orbit", 4, "-o", tmp_path / "100%d.png")
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"100%d_000{i}.png" for i in range(4)]
    assert np.abs(read(tmp_path / "100%d_0001.png") - render(*view, "--eye", "0,5,1")).max() <= 1
    assert (report["backend"], report["sharing"], report["filter"], report["frames"]) == ("gl", "none", "cubic", 4)
    assert report["samples"] > 0 and 0 < report["kernel_ms"] <= report["frame_ms"]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_a_video_holds_every_frame(splinecast, slab, tmp_path):
    video = tmp_path / "-i $(x) %d:.mp4"
    splinecast("render", slab, *SLAB, "--ortho", 20, "--size", "33x31", "--orbit", 4, f"--output={video.name}",
               cwd=tmp_path)
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
    frames = np.frombuffer(raw, np.uint8).reshape(4, 32, 34, 3).astype(int)
    assert np.abs(frames[:, 15, 16] - [166, 83, 0]).max() <= 8


def test_without_ffmpeg_a_video_becomes_pictures(splinecast, slab, tmp_path):
    done = splinecast("render", slab, *SLAB, "--size", "8x8", "--orbit", 2, "-o", tmp_path / "turn.mp4",
                      env={"PATH": str(tmp_path)})
    assert "ffmpeg is not installed" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["slab.npy", "turn_0000.png", "turn_0001.png"]


def test_a_failing_ffmpeg_leaves_the_old_video(splinecast, slab, tmp_path):
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\necho no encoder >&2; exit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    (tmp_path / "turn.mp4").write_text("old")
    done = splinecast("render", slab, *SLAB, "--size", "8x8", "--orbit", 2, "-o", tmp_path / "turn.mp4",
                      env={"PATH": str(tmp_path)}, status=1)
    assert "turn.mp4: ffmpeg failed: no encoder" in done.stderr and (tmp_path / "turn.mp4").read_text() == "old"
