"""Saves scenes, pictures, transfer files and a benchmark with a released program, for test_release.py to open.

    PYTHONPATH=tests python3 tests/release/save_fixtures.py RELEASE_CHECKOUT tests/release/VERSION

The checkout must be built. A folder is written once, by its own release, and is not edited afterwards.
"""
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nibabel
import numpy as np

import volume_files as files
from window_driver import Window, virtual_display

KNOTS = "'20:0.2,0.3,1,0;60:1,0.4,0.2,0.1;110:1,1,0.8,0.6'"
RAW = ("--{0}format raw --{0}dims 20,18,16 --{0}type int16 --{0}endian big --{0}offset 12 --{0}spacing 1,1.25,1.5 "
       "--{0}origin -9,-11,-12 --{0}unit mm")
# For scenes that do not give these options themselves.
USUAL = {"--size": "96x72", "--backend": "gl", "--fetch": "buffer"}
SCENES = {
    "composite": "head.nii.gz --backend auto --fetch auto",
    "mip": "head.nii.gz --mode mip --frame 1 --filter catmull-rom",
    "minip": f"head.nii.gz --mode minip --transfer {KNOTS} --crop 0.35,0.65,0.35,0.65,0.35,0.65 --filter bspline "
             "--fov 7",
    "xray": "head.nii.gz --mode xray --filter linear --fetch hardware --ortho 22 --edge mirror",
    "iso": f"head.nii.gz --iso 50,90 --transfer {KNOTS} --eye 40,50,20 --target 1,0,0 --up 0,0.2,1 --fov 17",
    "slice": "head.nii.gz --mode slice --fetch texture --colour-bar --size 160x120",
    "samples": "head.nii.gz --mode samples --skip off --size 160x120",
    "studio": f"head.nii.gz --shading studio --refine 3 --transfer {KNOTS} --opacity-length 0.5 --background white "
              "--fov 12",
    "cut": f"head.nii.gz --shading off --transfer {KNOTS} --gradient-opacity 12 --clip 0,1,0,2 --clip 1,0,1,6 "
           "--step 0.3 --transparent --fetch packed --fov 12",
    "opencl": "head.nii.gz --backend cl --device 0 --sharing copy --max-memory 256M --fetch packed16 "
              "--background 0.1,0.2,0.3",
    "labels": "labels.nii.gz",
    "phantom": "example:phantom --transfer ct-bone",
    "crystal": "example:crystal --repeat 2x1x1 --atoms on --cell on --edge periodic",
    "particles": "example:crystal --atoms off --cell off --particle-count 20 --particle-centre 1.4,1.4,1.4 "
                 "--particle-spread 0.7 --particle-charge -1 --particle-damping 0.5 --particle-dt 0.004 "
                 "--particle-steps 30 --particle-trail 4",
    "raw": f"head.bin {RAW.format('')} --edge periodic,natural,mirror",
    "series": "arrays.vtk --series ball",
    "overlay-labels": "head.nii.gz --overlay labels.nii.gz --overlay-mode blend --overlay-filter nearest",
    "overlay-colour": "head.nii.gz --iso 50 --overlay arrays.vtk --overlay-series ramp --overlay-mode colour "
                      "--overlay-transfer '0:0,0,1,1;20:1,1,1,1;40:1,0,0,1'",
    "overlay-raw": f"labels.nii.gz --opacity-length 40 --overlay head.bin {RAW.format('overlay-')} "
                   f"--overlay-filter linear --overlay-transfer {KNOTS} --overlay-opacity-length 2",
    "overlay-frame": "head.nii.gz --mode slice --overlay head.nii.gz --overlay-frame 1 "
                     "--overlay-transfer '60:0,1,0,0;100:0,1,0,0.8'",
    "quad": "head.nii.gz --layout quad --crosshair 2,-1,3 --slice-zoom 1.5 --slice-centre 1,0,1 --grey-slices "
            "--orientation --size 200x150",
    "marks": "head.nii.gz --axes --scale-bar --orientation --probe 2,3,1 --line -6,0,-5,7,2,6 --size 200x150",
    "from-json": "head.nii.gz --transfer transfers/window.json --fov 12",
    "from-csv": "head.nii.gz --transfer transfers/table.csv --fov 12",
}


def write_volumes(folder):
    matrix = files.affine([1, 1.25, 1.5], (-9, -11, -12))
    x, y, z = np.indices((20, 18, 16)) - np.reshape([9.5, 8.5, 7.5], (3, 1, 1, 1))
    ball = 120 * np.exp(-((x ** 2 + 1.2 * y ** 2 + 1.5 * z ** 2) / 40) ** 2)
    head = np.stack([ball * (1 + 0.25 * np.sin(0.7 * x + 0.5 * z)), ball * (0.8 + 0.3 * np.cos(y))], -1).astype("i2")
    nibabel.save(nibabel.Nifti1Image(head, matrix), folder / "head.nii.gz")
    labels = np.where(ball > 70, 2 + 15 * (x > 0) + 24 * (z > 1), 0).astype("u1")
    files.nifti(folder / "labels.nii.gz", labels, matrix, intent_code=1002)
    (folder / "head.bin").write_bytes(bytes(12) + head[..., 0].astype(">i2").tobytes("F"))
    arrays = {"ramp": 20 + x + y, "ball": ball}
    (folder / "arrays.vtk").write_bytes(
        b"# vtk DataFile Version 3.0\ntwo arrays\nBINARY\nDATASET STRUCTURED_POINTS\nDIMENSIONS 20 18 16\n"
        b"SPACING 1 1.25 1.5\nORIGIN -9 -11 -12\nPOINT_DATA 5760\n" + b"".join(
            f"SCALARS {name} unsigned_char\nLOOKUP_TABLE default\n".encode() + values.astype("u1").tobytes("F") + b"\n"
            for name, values in arrays.items()))


def write_transfers(program, folder):
    """The JSON form is written only by the window."""
    (folder / "transfers").mkdir()
    (folder / "transfers/table.csv").write_text("value,r,g,b,a\n30,1,0.3,0.2,0\n90,1,0.9,0.8,0.8\n")
    with virtual_display() as display, Window(
            program, display, "head.nii.gz", "--transfer", shlex.split(KNOTS)[0], "--opacity-length", 2.5, "--backend",
            "gl", "--fetch", "buffer", "--refine", 1, "--size", "720x1200", "--ui-scale", 0.5, cwd=folder) as window:
        window.sync()
        for control in ("Speed", "Transfer function", "Transfer/Save…"):
            window.click(control)
        window.enter("transfers/window.json")


def main(release, folder):
    program = release / "build/splinecast"
    folder.mkdir(exist_ok=True)
    shutil.copy(release / "src/api/include/splinecast.h", folder)
    write_volumes(folder)
    write_transfers(program, folder)
    for name, line in SCENES.items():
        words = shlex.split(line)
        usual = [f"{option}={value}" for option, value in USUAL.items() if option not in words]
        subprocess.run([program, "render", *words, *usual, "--save-scene", f"{name}.json", "-o", f"{name}.png"],
                       cwd=folder, check=True)
    (folder / "benchmarks").mkdir()
    with open(folder / "benchmarks/quick.json", "w") as file:
        subprocess.run([program, "bench", "classic", "sampling", "render", "handover", "forces", "--quick", "--grid",
                        "16", "--size", "32x24", "--input", "head.nii.gz", "--json"], cwd=folder, stdout=file,
                       check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
