// The kernel language in GLSL. Resources are global here, so RESOURCES and PASS carry nothing.
#define FUNCTION
#define STRUCT(name) struct name
#define RESOURCES int resources
#define PASS 0

#define scalar float
#define scalar3 vec3
#define scalar4 vec4
#define address int
#define scalar_constant(digits) (digits)
#define scalar_bits 24

#define splat3(v) vec3(v)
#define splat4(v) vec4(v)
#define xyz(v) ((v).xyz)
#define join(v, w) vec4(v, w)
#define to_vec3(v) vec3(v)
#define to_ivec3(v) ivec3(v)
#define to_vec4(v) vec4(v)
#define to_scalar3(v) vec3(v)

#define absolute(v) abs(v)
#define inverse_sqrt(v) inversesqrt(v)
#define quotient(a, b) ((a) / (b))
#define fast_exp2(v) exp2(v)
#define fast_log2(v) log2(v)
#define fast_sqrt(v) sqrt(v)
#define fast_sin(v) sin(v)
#define fast_cos(v) cos(v)
#define arc_tangent(y, x) atan(y, x)
#define usually(condition) (condition)
#define bits_of(v) floatBitsToUint(v)
#define from_bits(v) uintBitsToFloat(v)
#define is_nan(v) ((bits_of(v) & 0x7fffffffu) > 0x7f800000u)

#define load_near(name, i, offset) name[(i) + (offset)]
#define load4(name, i) vec4(name[i], load_near(name, i, 1), load_near(name, i, 2), load_near(name, i, 3))
#define atomic_add_to(name, i, v) atomicAdd(name[i], v)
#define atomic_min_to(name, i, v) atomicMin(name[i], v)
#define texel_3d(name, at) texelFetch(name, at, 0)
#define filtered_3d(name, at, inverse_size) textureLod(name, (at) * (inverse_size), 0.0f)
#define texel_2d(name, x, y) texelFetch(name, ivec2(x, y), 0)
#define filtered_2d(name, at, inverse_size) textureLod(name, (at) * (inverse_size), 0.0f)
#define repeated_3d(name, at) textureLod(name, at, 0.0f)
#define repeated_3d_by_argument(name, at) repeated_3d(name, at)
#define store_pixel(name, x, y, colour) imageStore(name, ivec2(x, y), colour)
