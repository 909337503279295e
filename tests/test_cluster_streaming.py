"""A streamed field on a Dask cluster of two processes, whose reads a server sees."""
import numpy as np
import pytest
import web_server
import zarr_files
from reference.field import sampled

pytestmark = pytest.mark.plain_build


def test_each_worker_reads_only_the_chunks_around_its_own_points(package, tmp_path):
    distributed = pytest.importorskip("distributed")
    values = np.random.default_rng(0).random((192, 64, 64), np.float32)
    zarr_files.array_2(tmp_path / "a.zarr", values, (32, 32, 32))
    corner = np.random.default_rng(1).random((200, 3)) * [63, 10, 40]
    # Stores put z first.
    shares = [(corner, {f"{z}.0.{x}" for z in (0, 1) for x in (0, 1)}),
              (corner + [0, 50, 150], {f"{z}.1.{x}" for z in (4, 5) for x in (0, 1)})]

    def chunks_read():
        names = [name.removeprefix("a.zarr/") for name, *_ in server.requests]
        server.requests.clear()
        return sorted(name for name in names if name[:1].isdigit() and "/" not in name)

    with web_server.Server(tmp_path) as server, distributed.Client(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
            local_directory=str(tmp_path)) as client:
        field = package.Field.open(f"{server.url}/a.zarr", host_memory="4M", threads=1)
        chunks_read()
        everywhere = client.scatter(field, broadcast=True)
        for worker, (index, own) in zip(client.nthreads(), shares, strict=True):
            got = client.submit(package.Field.sample, everywhere, index, workers=[worker]).result()
            assert chunks_read() == sorted(own)
            expected = sampled(values.T, index, "cubic", ["natural"] * 3, np.eye(4))
            np.testing.assert_allclose(np.column_stack(got), expected, atol=3e-5)
