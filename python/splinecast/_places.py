"""Where arrays lie. CuPy, PyTorch and pyopencl are looked at only if the caller has imported them."""
from __future__ import annotations

import contextlib
import importlib
import sys
from typing import Any, Iterator

from ._library import ArgumentError, Error


def _is_instance(array: Any, module: str, name: str) -> bool:
    return isinstance(array, getattr(sys.modules.get(module), name, ()))


def is_tensor(array: Any) -> bool:
    return _is_instance(array, "torch", "Tensor")


def is_on_opencl(array: Any) -> bool:
    return _is_instance(array, "pyopencl.array", "Array")


def is_on_cuda(array: Any) -> bool:
    return bool(array.is_cuda) if is_tensor(array) else hasattr(array, "__cuda_array_interface__")


def cupy() -> Any:
    try:
        return importlib.import_module("cupy")
    except ImportError as error:
        raise Error("arrays on a GPU are sampled through CuPy: install it, or move them to the CPU") from error


def _detached(array: Any) -> Any:
    if not is_tensor(array):
        return array
    torch = sys.modules["torch"]
    if array.requires_grad and torch.is_grad_enabled():
        raise ArgumentError("this call would drop a tensor's gradient: detach it, or use splinecast.torch.sample")
    array = array.detach().resolve_conj().resolve_neg()
    return array.float() if array.dtype == torch.bfloat16 else array


def on_host(array: Any) -> Any:
    """For np.asarray."""
    if is_tensor(array):
        return _detached(array).cpu().numpy()
    return array.get() if is_on_opencl(array) else cupy().asnumpy(array) if is_on_cuda(array) else array


def on_cuda(array: Any) -> Any:
    """A CuPy array, which shares the memory of one that is on the GPU already. Use it within `callers_stream`."""
    return cupy().asarray(_detached(array) if is_on_cuda(array) else on_host(array))


def like(model: Any, array: Any) -> Any:
    """`array`, from NumPy or CuPy, as the kind of array that `model` is."""
    if is_tensor(model):
        return sys.modules["torch"].as_tensor(array if model.is_cuda else on_host(array), device=model.device)
    return array if is_on_cuda(model) else on_host(array)


@contextlib.contextmanager
def callers_stream(*arrays: Any) -> Iterator[None]:
    """Makes CuPy use the device of the first array that is on a GPU, and for a tensor PyTorch's current stream."""
    first = next((array for array in arrays if is_on_cuda(array)), None)
    with contextlib.ExitStack() as stack:
        if first is not None and is_tensor(first):
            cuda, stream = cupy().cuda, sys.modules["torch"].cuda.current_stream(first.device)
            stack.enter_context(cuda.Device(first.device.index))
            modern = hasattr(cuda.Stream, "from_external") and hasattr(stream, "__cuda_stream__")
            stack.enter_context(cuda.Stream.from_external(stream) if modern
                                else cuda.ExternalStream(stream.cuda_stream))
        elif first is not None:
            stack.enter_context(cupy().asarray(first).device)
        yield
