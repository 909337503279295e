import importlib
import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from drawing import Studio
from window_fixtures import ball, display, ramp, start  # noqa: F401

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("SPLINECAST", ROOT / "build" / "splinecast")).resolve()


class Program:
    """The built binary, run as a user runs it."""

    path = PROGRAM

    def __call__(self, *arguments, status=0, env=None, **options):
        done = subprocess.run([self.path, *map(str, arguments)], capture_output=True, encoding="utf-8",
                              errors="replace",
                              timeout=600, env={**os.environ, **(env or {})}, **options)
        assert done.returncode == status, f"exit {done.returncode}: {done.stderr}"
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


@pytest.fixture(scope="session")
def splinecast():
    return Program()


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keeps the tests out of the user's own caches, and keeps compiled kernels from one run to the next."""
    os.environ["XDG_CACHE_HOME"] = os.environ.get("SPLINECAST_TEST_CACHE", str(PROGRAM.parent / "test-cache"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    os.environ["SPLINECAST_FILE_DIALOG"] = "built-in"


@pytest.fixture(scope="session", autouse=True)
def heeded_ctrl_c():
    """A shell's background job ignores Ctrl+C, and so would the programs that the tests start."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def has_gpu(splinecast):
    gl = splinecast.json("doctor")["gl"]
    return bool(gl) and not gl["software"]


@pytest.fixture(autouse=True)
def skip_without_gpu(request):
    if request.node.get_closest_marker("gpu") and not request.getfixturevalue("has_gpu"):
        pytest.skip("needs a GPU")


@pytest.fixture(scope="session")
def corpus():
    """Real files from other projects, which are not part of this one."""
    folder = Path(os.environ.get("SPLINECAST_CORPUS", ROOT.parent / "shared" / "volumes"))
    if not folder.is_dir():
        pytest.skip("no folder of real volumes: set SPLINECAST_CORPUS")
    return folder


@pytest.fixture
def read(splinecast, tmp_path_factory):
    from volume_reading import Reader
    return Reader(splinecast, tmp_path_factory.mktemp("read"))


@pytest.fixture(scope="session")
def ch2():
    path = Path(os.environ.get("SPLINECAST_TEMPLATES", "/usr/share/mricron/templates")) / "ch2.nii.gz"
    if not path.exists():
        pytest.skip("mricron-data is not installed")
    return path


@pytest.fixture
def saved(tmp_path):
    def save(samples):
        np.save(tmp_path / "volume.npy", samples)
        return tmp_path / "volume.npy"
    return save


@pytest.fixture
def studio(splinecast, tmp_path):
    return Studio(splinecast, tmp_path)


@pytest.fixture(scope="module")
def package():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "python")
        patch.setenv("PYTHONPATH", str(ROOT / "python"))
        patch.setenv("SPLINECAST_LIBRARY", str(PROGRAM.parent / "libsplinecast.so"))
        yield importlib.import_module("splinecast")
