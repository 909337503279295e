// `real` is double where DOUBLES is 1, as it always is in C++, and otherwise float. In a struct, each real3 takes the
// room of four reals, and all of them come first.
#pragma once

#if defined(__OPENCL_VERSION__)
#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define real double
#define real3 double3
#define to_real3(v) convert_double3(v)
#else
#define real float
#define real3 float3
#define to_real3(v) (v)
#endif

#elif !defined(__cplusplus)
#if DOUBLES
#define real double
#define real3 dvec3
#else
#define real float
#define real3 vec3
#endif
#define to_real3(v) real3(v)
#endif
