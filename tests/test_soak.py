"""Long use with real sharing leaks nothing and raises no error."""
import json
import subprocess

import pytest

MIB = 1 << 20


@pytest.mark.gpu
@pytest.mark.parametrize("route", ["gl", "external"])
def test_switches_resizes_and_reloads(splinecast, route):
    doctor = splinecast.json("doctor")
    if not any(setup and setup["routes"].get(route, {}).get("works") for setup in (doctor, doctor["window"])):
        pytest.skip(f"this machine does not share by '{route}'")

    done = subprocess.run([splinecast.path.with_name("soak"), route, "2000", "200", "100"],
                          capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    print(done.stdout)
    rounds = [json.loads(line) for line in done.stdout.splitlines()]
    assert [it["sharing"] for it in rounds] == [route] * 10

    # Drivers fill their pools in the first rounds. Leaking one small picture for each resize would take 200 MiB.
    warm, last = rounds[2], rounds[-1]
    assert last["host_bytes"] - warm["host_bytes"] < 32 * MIB
    assert warm["device_free_bytes"] - last["device_free_bytes"] < 32 * MIB
    assert last["open_files"] <= warm["open_files"] + 2
