// The kernel language in OpenCL C. The host defines RESOURCES and PASS as the kernel's arguments.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define double(v) ((double)(v))
#endif

#define FUNCTION static inline __attribute__((always_inline))
#define STRUCT(name)        \
  typedef struct name name; \
  struct name

typedef float2 vec2;
typedef float3 vec3;
typedef float4 vec4;
typedef int2 ivec2;
typedef int3 ivec3;
typedef int4 ivec4;
typedef uint4 uvec4;
typedef float scalar;
typedef float3 scalar3;
typedef float4 scalar4;
typedef int address;

// A macro with arguments expands only before a bracket, so these names still work as types.
#define vec2(x, y) ((float2)(x, y))
#define vec3(x, y, z) ((float3)(x, y, z))
#define vec4(x, y, z, w) ((float4)(x, y, z, w))
#define ivec2(x, y) ((int2)(x, y))
#define ivec3(x, y, z) ((int3)(x, y, z))
#define ivec4(x, y, z, w) ((int4)(x, y, z, w))
#define uvec4(x, y, z, w) ((uint4)(x, y, z, w))
#define scalar4(x, y, z, w) ((float4)(x, y, z, w))
#define scalar(v) ((float)(v))
#define float(v) ((float)(v))
#define int(v) ((int)(v))
#define uint(v) ((uint)(v))

#define splat3(v) ((float3)(v))
#define splat4(v) ((float4)(v))
#define xyz(v) ((v).xyz)
#define join(v, w) ((float4)(v, w))
#define to_vec3(v) convert_float3(v)
#define to_ivec3(v) convert_int3(v)
#define to_vec4(v) convert_float4(v)
#define to_scalar3(v) convert_float3(v)
#define scalar_constant(digits) (digits##f)
#define scalar_bits 24

#define absolute(v) fabs(v)
#define inverse_sqrt(v) native_rsqrt(v)
#define quotient(a, b) native_divide(a, b)
#define fast_exp2(v) native_exp2(v)
#define fast_log2(v) native_log2(v)
#define fast_sqrt(v) native_sqrt(v)
#define fast_sin(v) native_sin(v)
#define fast_cos(v) native_cos(v)
#define arc_tangent(y, x) atan2(y, x)
#define usually(condition) (condition)
#define bits_of(v) as_uint(v)
#define from_bits(v) as_float(v)
#define is_nan(v) ((bits_of(v) & 0x7fffffffu) > 0x7f800000u)

constant sampler_t nearest_sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear_sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t repeat_sampler = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

#define load_near(name, i, offset) name[(i) + (offset)]
#define load4(name, i) vload4(0, name + (i))
#define atomic_add_to(name, i, v) atomic_add(name + (i), v)
#define atomic_min_to(name, i, v) atomic_min(name + (i), v)
#define texel_3d(name, at) read_imagef(name, nearest_sampler, (int4)(at, 0))
#define filtered_3d(name, at, inverse_size) read_imagef(name, linear_sampler, (float4)(at, 0.0f))
#define texel_2d(name, x, y) read_imagef(name, nearest_sampler, (int2)(x, y))
#define filtered_2d(name, at, inverse_size) read_imagef(name, linear_sampler, at)
#define repeated_3d(name, at) read_imagef(name, repeat_sampler, (float4)(at, 0.0f))
#define repeated_3d_by_argument(name, at) read_imagef(name, name##_sampler, (float4)(at, 0.0f))
#define store_pixel(name, x, y, colour) write_imagef(name, (int2)(x, y), colour)
