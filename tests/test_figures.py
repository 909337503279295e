"""Whole pictures: sizes, tiles, panes, annotations, orbits and videos."""

import shutil
import subprocess

import nibabel
import numpy as np
import pytest
from PIL import Image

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


def test_orientation_letters_follow_the_patient_not_the_file(splinecast, render, tmp_path):
    def seen_from(space, eye):
        path = tmp_path / "empty.nrrd"
        path.write_bytes(f"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1 1 1\nencoding: raw\nspace: {space}\n"
                         "space directions: (1,0,0) (0,1,0) (0,0,1)\n\n\0".encode())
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
