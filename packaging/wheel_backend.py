"""Builds the Python package with CMake, for pip (PEP 517). It needs no other Python package, so it works offline.

The wheel holds the library and the program, which link to the libraries of the system that built them. To use a build
folder that already exists, name it in SPLINECAST_BUILD. downloads.py makes the wheels that work on other systems.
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
from typing import Mapping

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


def install(build: Path, prefix: Path) -> None:
    jobs = str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", build, "--parallel", jobs, "--target", "shipped"], check=True)
    subprocess.run(["cmake", "--install", build, "--strip", "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)


def write_wheel(prefix: Path, platform: str, folder: Path, beside: Mapping[str, Path]) -> str:
    """Packs the Python package of an installed tree, with more files `beside` its modules. Returns the wheel's name."""
    tag, info = f"py3-none-{platform}", f"{NAME}.dist-info"
    package, notices = next(prefix.rglob("py.typed")).parent, next(prefix.rglob("third-party.md")).parent
    paths = {f"splinecast/{path.name}": path for path in sorted(package.iterdir()) if path.is_file()}
    paths |= {f"splinecast/{name}": path for name, path in beside.items()}
    paths |= {f"{info}/licences/{path.name}": path for path in sorted(notices.glob("licences/*"))}
    paths |= {"_splinecast_launcher.py": ROOT / "packaging/launcher.py", f"{info}/LICENSE": ROOT / "LICENSE",
              f"{info}/third-party.md": notices / "third-party.md"}
    files = {name: path.read_bytes() for name, path in paths.items()}
    files[f"{info}/entry_points.txt"] = b"[console_scripts]\nsplinecast = _splinecast_launcher:main\n"
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: splinecast\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = ""
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(content)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    with zipfile.ZipFile(folder / f"{NAME}-{tag}.whl", "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name.endswith("/splinecast") else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return f"{NAME}-{tag}.whl"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    # pip's isolation hides the system's Python packages, and glad is one of them.
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as scratch:
        build = os.environ.get("SPLINECAST_BUILD")
        if not build:
            build = f"{scratch}/build"
            configure = ["cmake", "-S", str(ROOT), "-B", build, "-DCMAKE_UNITY_BUILD=ON", "-DSPLINECAST_TESTS=OFF"]
            if subprocess.run(configure).returncode != 0:
                raise SystemExit("Splinecast needs the `build` packages that its scripts/packages.txt lists.")
        prefix = Path(scratch, "prefix")
        install(Path(build), prefix)
        return write_wheel(prefix, re.sub(r"[-.]", "_", sysconfig.get_platform()), Path(wheel_directory), {})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    tracked = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, check=True, capture_output=True, text=True).stdout
    path = Path(sdist_directory) / f"{NAME}.tar.gz"
    with tarfile.open(path, "w:gz") as archive, tempfile.NamedTemporaryFile("w") as metadata:
        for name in tracked.split("\0")[:-1]:
            archive.add(ROOT / name, f"{NAME}/{name}")
        print(METADATA, end="", file=metadata, flush=True)
        archive.add(metadata.name, f"{NAME}/PKG-INFO")
    return path.name
