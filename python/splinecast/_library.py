"""The declarations of splinecast.h. ctypes releases the GIL around every call."""
import ctypes
import inspect
import os
import traceback
import warnings
import weakref
from ctypes import POINTER, c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from itertools import takewhile
from pathlib import Path
from typing import Any


class Error(RuntimeError):
    """A failure in the library. The message names the cause."""


class ArgumentError(Error, ValueError):
    """An argument or option that makes no sense."""


class OutOfMemoryError(Error, MemoryError):
    """The work does not fit the host or the device."""


def companion(name: str, variable: str) -> str:
    """The library or the program: as the environment names it, in this package, atop the zip, or in a build."""
    package = Path(__file__).absolute().parent
    if os.name == "nt":
        name = name.replace(".so", ".dll") if name.endswith(".so") else f"{name}.exe"
    top = package.parent.parent
    found = [folder / name for folder in (package, top, top / "build") if (folder / name).is_file()]
    return os.environ.get(variable) or str(found[0].resolve() if found else name)


Progress = ctypes.CFUNCTYPE(c_int32, c_double, c_void_p)
INDEX, DOUBLE_POINTS, FLOAT_POINTS, FLOAT_RESULTS = 1, 2, 4, 8
# By NumPy's kind and size.
TYPES = {code: number for number, code in enumerate("f4 f8 f2 i1 u1 i2 u2 i4 u4 i8 u8".split(), 1)}


class SourceStruct(ctypes.Structure):
    _fields_ = [("struct_size", c_size_t), ("options", c_char_p), ("path", c_char_p), ("data", c_void_p),
                ("type", c_int64), ("dims", c_int64 * 3), ("strides", POINTER(c_int64)),
                ("voxel_to_world", POINTER(c_double)), ("components", c_int64)]


class QueryStruct(ctypes.Structure):
    _fields_ = [("struct_size", c_size_t), ("flags", c_uint64), ("count", c_size_t), ("points", c_void_p),
                ("weights", c_void_p), ("values", c_void_p), ("gradients", c_void_p), ("hessians", c_void_p)]


class RunStruct(ctypes.Structure):
    _fields_ = [("struct_size", c_size_t), ("dt", c_double), ("steps", c_int64), ("damping", c_double),
                ("count", c_size_t), ("positions", c_void_p), ("velocities", c_void_p), ("charges", c_void_p),
                ("masses", c_void_p), ("energies", c_void_p), ("fates", c_void_p), ("progress", Progress),
                ("context", c_void_p), ("energy_drift", c_double), ("longest_step_voxels", c_double),
                ("weights", c_void_p)]


class RelaxationStruct(ctypes.Structure):
    _fields_ = [("struct_size", c_size_t), ("stiffness", c_double * 3), ("bond_stiffness", c_double),
                ("bond_length", c_double), ("tolerance", c_double), ("steps", c_int64), ("count", c_size_t),
                ("starts", c_void_p), ("weights", c_void_p), ("anchors_each", c_size_t), ("anchors", c_void_p),
                ("positions", c_void_p), ("energies", c_void_p), ("forces", c_void_p), ("converged", c_void_p),
                ("progress", Progress), ("context", c_void_p), ("kernel_ms", c_double)]


try:
    _shared = ctypes.CDLL(companion("libsplinecast.so", "SPLINECAST_LIBRARY"))
except OSError as error:
    raise ImportError(f"{error}; build Splinecast, or name its library in SPLINECAST_LIBRARY") from error


def _raise_on_failure(status: Any, _function: Any, _arguments: Any) -> Any:
    if status != 0:
        raise {2: ArgumentError, 4: OutOfMemoryError}.get(status, Error)(last_error().decode(errors="replace"))
    return status


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_shared, f"splinecast_{name}")
    function.restype, function.argtypes = result, arguments
    if result is c_int32:
        function.errcheck = _raise_on_failure
    return function


last_error = _declare("last_error", c_char_p)
last_warnings = _declare("last_warnings", c_char_p)
field_create = _declare("field_create", c_int32, POINTER(SourceStruct), POINTER(c_void_p))
field_destroy = _declare("field_destroy", None, c_void_p)
field_json = _declare("field_json", c_char_p, c_void_p)
field_create_cl = _declare("field_create_cl", c_int32, POINTER(SourceStruct), c_void_p, POINTER(c_void_p))
read_values = _declare("read_values", c_int32, POINTER(SourceStruct), c_size_t, c_void_p)
read_atoms = _declare("read_atoms", c_int32, POINTER(SourceStruct), POINTER(c_size_t), c_void_p, c_void_p)
evaluate = _declare("evaluate", c_int32, c_void_p, POINTER(QueryStruct))
sample_cl = _declare("sample_cl", c_int32, c_void_p, c_size_t, c_void_p, c_uint32, c_void_p)
relax = _declare("relax", c_int32, c_void_p, POINTER(RelaxationStruct))
run_array_job = _declare("private_run", c_int32, c_char_p, c_void_p, c_int32)
cuda_source = _declare("private_cuda_source", c_int32, c_char_p, c_char_p, POINTER(c_char_p))
trace = _declare("trace", c_int32, c_void_p, POINTER(RunStruct))
renderer_create = _declare("renderer_create_layers", c_int32, POINTER(SourceStruct), c_size_t,
                           POINTER(POINTER(SourceStruct)), POINTER(c_void_p))
renderer_destroy = _declare("renderer_destroy", None, c_void_p)
render = _declare("render", c_int32, c_void_p, c_char_p, c_int32, c_int32, c_void_p)


def version() -> str:
    return str(_declare("version", c_char_p)().decode())


def pass_on_warnings() -> None:
    """Those of the call just made."""
    warn(last_warnings().decode().splitlines())


def warn(lines: list[str]) -> None:
    """As coming from the line that called this package."""
    for line in lines:
        own_frames = takewhile(lambda frame: frame[0].f_globals.get("__package__") == __package__,
                               traceback.walk_stack(inspect.currentframe()))
        warnings.warn(line, stacklevel=1 + len(list(own_frames)))


class Handle:
    """An object of the library, which is destroyed with this one. ctypes passes it as its pointer."""

    def __init__(self, create: Any, destroy: Any, *arguments: Any) -> None:
        self._as_parameter_ = c_void_p()
        create(*arguments, self._as_parameter_)
        # At exit, another thread may still be using it.
        weakref.finalize(self, destroy, self._as_parameter_).atexit = False
        pass_on_warnings()
