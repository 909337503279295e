import csv
import json
import os
import signal
import subprocess
import time
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

TINY = ["--quick", "--grid", "16"]


@pytest.fixture(scope="module")
def quick(splinecast, tmp_path_factory):
    """One quick run of every suite, in each form of output."""
    folder = tmp_path_factory.mktemp("bench")
    volume = folder / "<b>&'%s.npy"
    np.save(volume, np.random.default_rng(1).random((12, 10, 8), np.float32))
    run = splinecast.json("bench", "classic", "sampling", "render", "handover", "--quick", "--input", volume,
                          "--size", "32x24", "--report", folder / "report.html", "--csv", folder / "rows.csv")
    return run, folder


def rows(run, **wanted):
    return [row for row in run["results"] if all(row.get(key) == value for key, value in wanted.items())]


def test_every_suite_is_timed_and_checked_on_both_back_ends(quick):
    run, _ = quick
    for suite in ("classic", "sampling", "render", "handover"):
        assert {row["backend"] for row in rows(run, suite=suite)} == {"gl", "cl"}
    assert {row["stage"] for row in rows(run, suite="classic", backend="gl")} == {"fragment", "compute"}
    for row in run["results"]:
        assert row["samples_per_second"] == pytest.approx(1000 * row["samples"] / row["ms"])
        assert row["samples"] > 0
        exact = row["suite"] != "render" and row["fetch"] != "hardware"
        assert row["max_error"] < (1e-5 if exact else 0.03), row
    assert all(row["max_error"] > 0 for row in rows(run, suite="sampling", filter="cubic"))
    for device in run["devices"].values():
        assert device["software"] <= any("software device" in sentence for sentence in run["findings"])


def test_the_baselines_draw_the_same_scene_and_each_row_has_its_ratio_and_error(splinecast, ch2, tmp_path):
    scene = json.loads((Path(__file__).parent.parent / "examples/benchmark/ch2.json").read_text())
    scene["layers"][0]["input"] = str(ch2)
    (tmp_path / "ch2.json").write_text(json.dumps(scene))
    run = splinecast.json("bench", "baselines", "--quick", "--input", tmp_path / "ch2.json", "--size", "48x48")
    assert not run["skipped"] and len(run["results"]) == 12
    plain = min(row["ms"] for row in rows(run, label="plain trilinear"))
    assert all(row["to_plain"] == pytest.approx(row["ms"] / plain) for row in run["results"])
    for backend in ("gl", "cl"):
        psnr = {row["label"]: row["psnr"] for row in rows(run, backend=backend)}
        assert 30 < psnr["plain trilinear"] < psnr["naive tricubic"] < psnr["our tricubic"]
        assert psnr["our tricubic, shared 3D texture"] == pytest.approx(psnr["our tricubic"], abs=0.1)
        samples = {row["label"]: row["samples"] for row in rows(run, backend=backend)}
        assert samples["plain trilinear"] > 2 * samples["our trilinear"]


def test_csv_has_the_same_rows(quick):
    run, folder = quick
    with open(folder / "rows.csv", newline="") as file:
        table = list(csv.DictReader(file))
    assert [(row["label"], float(row["samples_per_second"])) for row in table] == \
        [(row["label"], row["samples_per_second"]) for row in run["results"]]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {key for key, _ in attrs}

    def handle_data(self, data):
        self.text += data


def test_report_stands_alone_and_keeps_names_as_text(quick):
    run, folder = quick
    page = Page((folder / "report.html").read_text())
    assert page.tags.count("rect") == len(run["results"])
    assert "circle" in page.tags
    assert not {"src", "href"} & page.attributes
    assert not {"script", "b"} & set(page.tags)
    assert "<b>&'%s.npy" in page.text
    assert all(sentence in page.text for sentence in run["findings"])


def test_compare_sets_the_same_cases_side_by_side(splinecast, tmp_path):
    case = ["bench", *TINY, "--backend", "gl", "--filter", "linear", "--fetch", "hardware", "--compute", "value"]
    old = splinecast.json(*case)
    old["results"][0].update(samples=7e9, ms=1.0)
    (tmp_path / "old.json").write_text(json.dumps(old))
    assert "7000 G" in splinecast(*case, "--compare", tmp_path / "old.json").stdout

    for text in ("", "[]", '{"version": 1}', "[" * 100000):
        (tmp_path / "bad.json").write_text(text)
        assert "bad.json" in splinecast(*case, "--compare", tmp_path / "bad.json", status=1).stderr


@pytest.mark.parametrize("options, count, tolerance", [
    ("--fetch buffer --layout bricked --order y,z --pattern random", 2, 1e-5),
    ("--fetch texture --storage rgba32f --pattern x,y,z", 3, 1e-5),
    ("--dimensions 2 --filter nearest", 1, 0),
])
def test_other_ways_of_reading_give_the_same_field(splinecast, options, count, tolerance):
    run = splinecast.json("bench", *TINY, *options.split())
    assert len(run["results"]) == 2 * count
    assert max(row["max_error"] for row in run["results"]) <= tolerance


def test_narrow_formats_show_their_error(splinecast):
    run = splinecast.json("bench", *TINY, "--backend", "cl", "--filter", "linear", "--fetch", "texture",
                          "--compute", "value", "--storage", "r8,r16")
    for row, levels in zip(run["results"], (255, 65535), strict=True):
        # Natural edges stretch unit noise to a range of at most 15.
        assert 0.2 / levels < row["max_error"] < 64 / levels


@pytest.mark.parametrize("options, words", [
    ("clasic", "classic"),
    ("--grid 4", "--grid"),
    ("--group 8", "--group"),
    ("--filter catmull-rom --fetch hardware", "catmull-rom"),
    ("--backend cpu", "cpu"),
    ("--filter auto", "--filter"),
])
def test_wrong_usage(splinecast, options, words):
    assert words in splinecast("bench", *options.split(), status=2).stderr


def test_ctrl_c_leaves_the_old_report(splinecast, tmp_path):
    report = tmp_path / "report.html"
    report.write_text("old")
    with subprocess.Popen([splinecast.path, "bench", "--report", report], stderr=subprocess.PIPE) as process:
        # A driver's threads show that the run has begun.
        while process.poll() is None and len(os.listdir(f"/proc/{process.pid}/task")) < 2:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=120) != 0
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.fixture(scope="module")
def precision(splinecast, tmp_path_factory):
    volume = tmp_path_factory.mktemp("precision") / "thousands.npy"
    samples = np.random.default_rng(1).uniform(0, 1000, (8, 8, 8))
    samples[7, 7, 7] = np.nan
    np.save(volume, samples)
    return splinecast.json("precision", volume)["backends"]


@pytest.mark.parametrize("backend", ["gl", "cl"])
def test_precision(precision, backend):
    found = precision[backend]
    assert 0 < found["float_error"] < 3e-7
    assert found["halfway_error"] <= found["hardware_error"] < 0.02
    assert found["input"]["float_error"] == pytest.approx(1000 * found["float_error"], rel=0.9)
    assert found["formats"]["r8"]["storage_error"] == pytest.approx(0.5 / 255, rel=0.01)
    assert len(found["samples_per_second"]) == 4
    if found["device"]["software"]:
        assert (found["weight_rounding"], found["values_cut_down"]) == ("none", False)


@pytest.mark.gpu
@pytest.mark.parametrize("backend", ["gl", "cl"])
def test_precision_on_nvidia(precision, backend):
    found = precision[backend]
    if "NVIDIA" not in found["device"]["vendor"]:
        pytest.skip("needs NVIDIA's driver")
    assert found["weight_levels"] == 257
    assert found["halfway_error"] <= 2 ** -23
    assert found["hardware_error"] > 1e-3
