"""Builds the Python package with CMake, for pip (PEP 517). It needs no other Python package, so it works offline.

The wheel holds the library and the program, which link to the libraries of the system that built them. To use a build
folder that already exists, name it in SPLINECAST_BUILD.
"""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"project\(splinecast VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"splinecast-{VERSION}"
METADATA = f"""Metadata-Version: 2.1
Name: splinecast
Version: {VERSION}
Summary: Tricubic volume raycaster and field sampler for OpenGL and OpenCL
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy
"""
LICENCES = "prefix/share/doc/splinecast/licences/*"  # of what is compiled in
LAUNCHER = """#!python
import importlib.util
import os
import sys

program = os.path.join(os.path.dirname(importlib.util.find_spec("splinecast").origin), "splinecast")
os.execv(program, [program, *sys.argv[1:]])
"""


def _install(scratch: Path) -> Path:
    """Returns the installed package's folder."""
    # pip's isolation hides the system's Python packages, and glad is one of them.
    os.environ.pop("PYTHONPATH", None)
    build = os.environ.get("SPLINECAST_BUILD")
    if not build:
        build = str(scratch / "build")
        configure = ["cmake", "-S", str(ROOT), "-B", build, "-DCMAKE_UNITY_BUILD=ON", "-DSPLINECAST_TESTS=OFF"]
        if subprocess.run(configure).returncode != 0:
            raise SystemExit("Splinecast needs the `build` packages that its scripts/packages.txt lists.")
    jobs = str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", build, "--parallel", jobs, "--target", "shipped"], check=True)
    subprocess.run(["cmake", "--install", build, "--strip", "--prefix", str(scratch / "prefix")], check=True)
    return next((scratch / "prefix").rglob("py.typed")).parent


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"{NAME}.dist-info"
    with tempfile.TemporaryDirectory() as scratch:
        package = _install(Path(scratch))
        files = {f"splinecast/{path.relative_to(package)}": path.read_bytes()
                 for path in sorted(package.rglob("*")) if path.is_file()}
        files |= {f"{info}/licences/{path.name}": path.read_bytes() for path in Path(scratch).glob(LICENCES)}
    files[f"{NAME}.data/scripts/splinecast"] = LAUNCHER.encode()
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/third-party.md"] = (ROOT / "third_party" / "README.md").read_bytes()
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: splinecast\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = ""
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(content)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    path = Path(wheel_directory) / f"{NAME}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name.endswith("/splinecast") else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    tracked = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, check=True, capture_output=True, text=True).stdout
    path = Path(sdist_directory) / f"{NAME}.tar.gz"
    with tarfile.open(path, "w:gz") as archive, tempfile.NamedTemporaryFile("w") as metadata:
        for name in tracked.split("\0")[:-1]:
            archive.add(ROOT / name, f"{NAME}/{name}")
        print(METADATA, end="", file=metadata, flush=True)
        archive.add(metadata.name, f"{NAME}/PKG-INFO")
    return path.name
