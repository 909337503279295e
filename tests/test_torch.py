"""splinecast.torch, on the CPU and on CUDA where there is one."""
import importlib

import numpy as np
import pytest
from scipy import ndimage

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.plain_build


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs CUDA")
    return request.param


@pytest.fixture
def sample(package):
    return importlib.import_module("splinecast.torch").sample


@pytest.mark.parametrize("shape, order, mode", [
    ((3, 4, 3), 3, "mirror"), ((4, 5), 5, "reflect"), ((6,), 3, "grid-wrap"), ((3, 4), 3, "nearest"),
    ((5,), 5, "grid-constant"), ((4, 3), 1, "constant"), ((2, 4), 3, "wrap")])
def test_first_and_second_gradients(sample, device, shape, order, mode):
    random = np.random.default_rng(1)
    grid = torch.tensor(random.normal(size=(2, *shape)), device=device, requires_grad=True)
    points = torch.tensor(random.uniform(-0.4, 1.3, (5, len(shape))) * shape, device=device, requires_grad=True)

    def function(grid, points):
        return sample(grid, points, order=order, mode=mode, cval=0.5)

    assert torch.autograd.gradcheck(function, (grid, points), nondet_tol=1e-12)
    assert torch.autograd.gradgradcheck(function, (grid, points), nondet_tol=1e-12, fast_mode=True)


def test_values_are_scipys(package, sample, device):
    random = np.random.default_rng(2)
    grid, points = random.normal(size=(33, 34, 35)).astype("f4"), random.uniform(-5, 40, (7, 9, 3)).astype("f4")
    tensors = torch.tensor(grid, device=device), torch.tensor(points, device=device)
    for mode in "mirror", "nearest":
        expected = ndimage.map_coordinates(grid, points.T, mode=mode).T
        mapped = package.ndimage.map_coordinates(tensors[0], tensors[1].permute(2, 0, 1), mode=mode)
        for got in sample(*tensors, mode=mode), mapped:
            assert got.dtype == torch.float32 and got.device.type == device
            np.testing.assert_allclose(got.cpu(), expected, atol=1e-5)
    assert sample(tensors[0], [[1, np.inf, 1], [1, 1, np.nan]]).isnan().all()
    values, _ = package.Field(tensors[0], edge="periodic").sample(tensors[1])
    np.testing.assert_allclose(values.cpu(), ndimage.map_coordinates(grid, points.T, mode="grid-wrap").T, atol=1e-5)
    with pytest.raises(ValueError, match="splinecast.torch"):
        package.ndimage.zoom(tensors[0].requires_grad_(), 2)
    with pytest.raises(ValueError, match="points"):
        sample(tensors[0], torch.ones(3, 4))


def test_work_follows_the_callers_stream(sample, device):
    if device == "cpu":
        pytest.skip("the CPU has no streams")
    grid, points = torch.zeros(40, 40, 40, device=device), torch.full((9, 3), 5.5, device=device)
    sample(grid, points)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10 ** 8)
        grid.fill_(3)
        np.testing.assert_allclose(sample(grid, points).cpu(), 3, atol=1e-5)
