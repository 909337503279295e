"""kernels/arrays/job.h."""
import ctypes
from ctypes import c_double, c_int, c_longlong, c_void_p

MODES = ("constant", "grid-constant", "nearest", "mirror", "reflect", "wrap", "grid-wrap")
FROM_DOUBLES, FROM_FLOATS, FROM_MATRIX, FROM_AXES = range(4)
TYPES = "u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8".split()
EDGES = ("natural", "periodic", "mirror", "reflect")


class Job(ctypes.Structure):
    _fields_ = [("array", c_void_p), ("results", c_void_p), ("positions", c_void_p), ("dims", c_longlong * 3),
                ("strides", c_longlong * 3), ("result_dims", c_longlong * 3), ("count", c_longlong),
                ("matrix", c_double * 12), ("shift", c_double), ("cval", c_double), ("derivatives", c_int * 3),
                *((name, c_int) for name in "axes order mode source type result_type edge".split())]
