"""What a new user does with a download: draws ch2 and samples a point. It needs only NumPy, and runs on Windows too.

Usage: try_download.py PROGRAM ch2.nii.gz
"""
import gzip
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

import splinecast

program, scan = sys.argv[1:]
with gzip.open(scan) as file:
    voxels = np.frombuffer(file.read()[-181 * 217 * 181:], "u1").reshape(181, 217, 181)
expected = voxels[80, 100, 90]

with tempfile.TemporaryDirectory() as folder:
    for run in "first", "second":
        start = time.monotonic()
        subprocess.run([program, "render", scan, "-o", f"{folder}/head.png"], check=True,
                       env={**os.environ, "XDG_CACHE_HOME": folder, "LOCALAPPDATA": folder})
        print(f"{program}: the {run} picture took {time.monotonic() - start:.1f} s")
    subprocess.run([program, "sample", scan, "--index", "--points", "-", "-o", f"{folder}/point.npy"], check=True,
                   input=b"90 100 80\n")
    assert abs(np.load(f"{folder}/point.npy")[0, 3] - expected) < 0.01

    values, _ = splinecast.Field.open(scan).sample([[0, -25, 9]])
    assert abs(values[0] - expected) < 0.01
    pixels = np.asarray(splinecast.render(scan, size=(64, 48)))
    assert pixels[24, 32, :3].max() > 40 and pixels[0, 0, :3].max() == 0
    splinecast.save_mesh(f"{folder}/голова.stl", voxels[::4, ::4, ::4], iso=40)
    assert os.path.getsize(f"{folder}/голова.stl") > 100_000
