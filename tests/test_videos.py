"""Videos, which ffmpeg writes."""
import json
import shutil
import subprocess

import numpy as np
import pytest

FFMPEG = shutil.which("ffmpeg")
pytestmark = pytest.mark.skipif(not FFMPEG, reason="ffmpeg is not installed")


@pytest.fixture
def orbit(splinecast, tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(1).random((8, 8, 8)))

    def render(video, *options, **run):
        return splinecast("render", tmp_path / "noise.npy", "--backend", "gl", "--fetch", "buffer", "--size", "64x64",
                          "--orbit", 12, "-o", video, *options, **run)
    return render


@pytest.mark.parametrize("extension", ["mp4", "webm", "mkv", "mov", "avi", "gif"])
def test_a_colour_plays_as_it_was_drawn(orbit, tmp_path, extension):
    video = tmp_path / f"turn.{extension}"
    orbit(video, "--background", "#e6331a", "--fps", 240)
    shown = subprocess.check_output([FFMPEG, "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
    np.testing.assert_allclose(list(shown[:3]), [230, 51, 26], atol=4)
    if extension not in ("avi", "gif"):
        probed = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", video])
        stream = json.loads(probed)["streams"][0]
        assert [stream[f"color_{tag}"] for tag in ("space", "primaries", "transfer")] == ["bt709"] * 3


@pytest.mark.parametrize("extension", ["mp4", "webm", "gif"])
@pytest.mark.parametrize("accident", ["full disk", "silently cut"])
def test_a_video_that_is_not_whole_leaves_the_old_one(orbit, tmp_path, extension, accident):
    # With its signal ignored, a limit on a file's size fails a write as a full disk does.
    scripts = {"full disk": f'trap "" XFSZ; ulimit -f 2; exec {FFMPEG} "$@"',
               "silently cut": f'{FFMPEG} "$@" || exit; for last; do :; done\n'
                               'case $last in file:*) truncate -s $(($(wc -c <"${last#file:}") * 3 / 4)) '
                               '"${last#file:}"; esac'}
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{scripts[accident]}\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    (tmp_path / "out").mkdir()
    video = tmp_path / f"out/turn.{extension}"
    video.write_text("old")
    assert video.name in orbit(video, env={"PATH": str(tmp_path)}, status=1).stderr
    assert video.read_text() == "old" and list(video.parent.iterdir()) == [video]
