"""Makes an installed Linux tree carry the shared libraries that it uses, with their licences."""
import re
import shutil
import subprocess
from pathlib import Path

# A GPU's driver shares these with us, and may need newer ones than ours. Every Linux has them.
FROM_THE_SYSTEM = re.compile(r"lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so")
# The same goes for X11, but a server may have none. So ours keep their names, and are found after the system's.
SPARE = re.compile(r"lib(X11|xcb|Xau|Xdmcp|bsd|md)\.so")
SYSTEM_FOLDERS = "/usr/lib/x86_64-linux-gnu:/usr/lib64:/usr/lib"


def _output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _package_of(library: Path) -> str:
    """With a merged /usr, dpkg may know a file under either name, so the folder's start is left open."""
    return _output("dpkg-query", "--search", f"*/{library.parent.name}/{library.name}").split(":")[0]


def bundle(binaries: list[Path], folder: Path, search_path: str, licences: Path) -> None:
    """Copies what `binaries` link to into `folder`, which they find by `search_path`."""
    linked = re.findall(r"(\S+) => (/\S+)", _output("ldd", *binaries))
    sources = {name: Path(path).resolve() for name, path in linked if not FROM_THE_SYSTEM.match(name)}
    # Under a name of its own, a copy never stands in for the library of a driver or of another Python package.
    names = {name: name if SPARE.match(name) else name.replace(".so", "-splinecast.so", 1) for name in sources}
    folder.mkdir()
    copies = [Path(shutil.copy(path, folder / names[name])) for name, path in sources.items()]
    for file in binaries + copies:
        needed = _output("patchelf", "--print-needed", file).split()
        own = search_path if file in binaries else "$ORIGIN"
        _output("patchelf", "--set-rpath", f"{SYSTEM_FOLDERS}:{own}" if any(map(SPARE.match, needed)) else own, file)
        if changes := [word for name in needed if name in names for word in ("--replace-needed", name, names[name])]:
            _output("patchelf", *changes, file)
        if file in copies:
            _output("patchelf", "--set-soname", file.name, file)

    packages = sorted({_package_of(path) for path in sources.values()})
    for package in packages:
        shutil.copy(f"/usr/share/doc/{package}/copyright", licences / package)
    shutil.copytree("/usr/share/common-licenses", licences, dirs_exist_ok=True)  # those files point to these
    versions = _output("dpkg-query", "--show", "--showformat=${source:Package} ${source:Version}\n", *packages)
    (licences / "SOURCES").write_text(f"The libraries were built from these source packages of Debian:\n{versions}")
