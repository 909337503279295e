"""Packs a build as an archive and a wheel that need no compiler. Usage: downloads.py linux|windows BUILD FOLDER"""
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from bundling import bundle
from wheel_backend import NAME, ROOT, install, write_wheel


def for_linux(tree: Path, folder: Path) -> None:
    libraries = tree / "lib/splinecast"
    # The first place is the archive's, and the second the wheel's.
    bundle([tree / "bin/splinecast", (tree / "lib/libsplinecast.so").resolve()], libraries,
           "$ORIGIN/../lib/splinecast:$ORIGIN/libs", tree / "share/doc/splinecast/licences")
    shutil.copy(ROOT / "packaging/add-to-desktop", tree)
    shutil.make_archive(str(folder / tree.name), "gztar", tree.parent, tree.name, owner="root", group="root")
    glibc = platform.libc_ver()[1].replace(".", "_")
    write_wheel(tree, f"manylinux_{glibc}_x86_64", folder, {f"libs/{path.name}": path for path in libraries.iterdir()})


def for_windows(tree: Path, folder: Path) -> None:
    shutil.make_archive(str(folder / tree.name), "zip", tree.parent, tree.name)
    write_wheel(tree, "win_amd64", folder, {name: tree / name for name in ("splinecast.exe", "libsplinecast.dll")})


def main(system: str, build: str, folder: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, f"{NAME}-{system}-x86_64")
        install(Path(build), tree)
        {"linux": for_linux, "windows": for_windows}[system](tree, Path(folder).resolve())


if __name__ == "__main__":
    main(*sys.argv[1:])
