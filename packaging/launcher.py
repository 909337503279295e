"""The `splinecast` command of a wheel. It lies outside the package, so that it starts without loading NumPy."""
import importlib.util
import os
import signal
import subprocess
import sys


def main() -> int:
    package = importlib.util.find_spec("splinecast")
    assert package and package.origin
    program = os.path.join(os.path.dirname(package.origin), "splinecast")
    if os.name != "nt":
        os.execv(program, [program, *sys.argv[1:]])
    # Windows cannot replace a process. Ctrl+C reaches the program too, which decides when to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([program + ".exe", *sys.argv[1:]])
