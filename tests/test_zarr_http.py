"""Reading Zarr over HTTP, and who may name a URL."""
import json

import numpy as np
import pytest

from web_server import Server
from window_fixtures import QUICK
from zarr_files import BYTES, ZSTD, array_3, image, noise, put, shards

VALUES = noise((8, 10, 13))
VALUES[:4, :4, :4] = 0  # a chunk that is left out
CHUNK = "a.zarr/0/1.0.1"


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    image(tmp_path / "a.zarr", [VALUES])
    with Server(tmp_path) as running:
        yield running


def status(code, **headers):
    return lambda handler: handler.answer(code, **headers)


def cut_short(handler):
    handler.answer(200, b"half", Content_Length=8)
    handler.close_connection = True


def silent(handler):
    handler.rfile.read()  # until the client hangs up


def test_a_store_is_read_with_its_query(read, server, tmp_path):
    (tmp_path / "a.zarr").rename(tmp_path / "a b.zarr")
    read(f"{server.url}/a b.zarr/?token=a/b").check(VALUES.T)
    assert all(request[2].endswith("?token=a/b") for request in server.requests)


@pytest.mark.parametrize("knows_ranges", [True, False])
@pytest.mark.parametrize("location", ["start", "end"])
def test_shards_are_read_in_ranges(read, server, tmp_path, knows_ranges, location):
    server.knows_ranges = knows_ranges
    array_3(tmp_path / "s", VALUES, (8, 8, 8), [shards([4, 4, 4], [BYTES, ZSTD], location=location)])
    read(f"{server.url}/s").check(VALUES.T)
    assert {bool(wanted) for name, wanted, _ in server.requests if name.startswith("s/c/")} == {True}


def test_other_bytes_than_those_asked_for_are_refused(read, server, tmp_path):
    array_3(tmp_path / "s", VALUES, (8, 8, 8), [shards([4, 4, 4], [BYTES], [BYTES])])
    server.faults["s/c/0/0/1"] = [lambda handler: handler.answer(206, b"\xff" * 128, Content_Range="bytes 0-127/999")]
    read.refuses(f"{server.url}/s", because="chunk c/0/0/1: the server sends other bytes")


def test_a_passing_failure_is_tried_again(read, server):
    server.faults[CHUNK] = [status(503), cut_short]
    read(f"{server.url}/a.zarr").check(VALUES.T)
    assert not server.faults[CHUNK]


@pytest.mark.parametrize("fault, because, attempts", [
    (status(500), "HTTP status 500", 4), (status(403), "HTTP status 403", 1), (status(401), "HTTP status 401", 1),
    (status(200), "damaged", 1), (silent, "timed out", 2), (status(302, Location=f"/{CHUNK}"), "redirects more", 6)])
def test_a_failed_request_is_named(read, server, monkeypatch, fault, because, attempts):
    monkeypatch.setenv("SPLINECAST_HTTP_TIMEOUT", "1" if fault is silent else "60")
    server.faults[CHUNK] = [fault] * 9
    assert "chunk 0/1.0.1" in read.refuses(f"{server.url}/a.zarr", because=because)
    assert server.count(CHUNK) == attempts


def test_redirects_stay_on_the_server(read, server, tmp_path):
    (tmp_path / CHUNK).rename(tmp_path / "moved")
    server.faults[CHUNK] = [status(301, Location="/moved")] * 2
    read(f"{server.url}/a.zarr").check(VALUES.T)
    with Server(tmp_path) as other:
        for target in f"{other.url}/moved", f"file://{tmp_path}/moved":
            server.faults[CHUNK] = [status(302, Location=target)]
            read.refuses(f"{server.url}/a.zarr", because="is not fetched")
        assert not other.requests


def test_a_url_that_is_no_store(read, server):
    read.refuses(f"{server.url}/head.nii", because="not a Zarr store")


def test_a_scene_fetches_only_with_leave(splinecast, server, tmp_path):
    url, scene = f"{server.url}/a.zarr", tmp_path / "scene.json"
    render = ["render", "-o", tmp_path / "a.png", "--size", "16x16", "--backend", "gl", "--fetch", "buffer"]
    for content in {"input": url, "allow-urls": True}, {"layers": ["a.zarr", {"input": url}]}:
        put(scene, content)
        errors = splinecast(*render, scene, status=1).stderr
        assert url in errors and "--allow-urls" in errors
    assert not server.requests
    splinecast(*render, url, "--allow-urls", "--save-scene", scene)
    assert json.loads(scene.read_text())["layers"][0]["input"] == url and "allow-urls" not in scene.read_text()
    splinecast("convert", scene, "-o", tmp_path / "a.npy", status=1)
    splinecast("convert", scene, "-o", tmp_path / "a.npy", "--allow-urls")
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), VALUES.T)


def test_the_window_asks_before_a_scene_fetches(start, ball, server, tmp_path):
    put(tmp_path / "scene.json", {"input": f"{server.url}/a.zarr", "probe": [5, 6, 7], "refine": 1, "fetch": "buffer"})
    window = start(ball, *QUICK, size="640x480")
    for answer in "Cancel", "Fetch":
        window.key("ctrl+o")
        window.enter("scene.json")
        assert not server.requests
        state = window.click(f"Question/{answer}")
    assert state["probe"]["value"] == pytest.approx(VALUES[7, 6, 5], abs=1e-3)
