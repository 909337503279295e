// The kernel language in CUDA C++. It needs no header, so NVRTC takes it as it is.
#define FUNCTION __device__ __forceinline__
#define STRUCT(name) struct name

// Every vector. What a shorter one does not use, the compiler drops.
template <typename T>
STRUCT(Lanes) {
  alignas(4 * sizeof(T)) T x;
  T y, z, w;

  Lanes() = default;
  __device__ Lanes(T a, T b, T c = 0, T d = 0) : x(a), y(b), z(c), w(d) {}
  __device__ Lanes(int3 v) : Lanes(v.x, v.y, v.z) {}
  __device__ Lanes(float3 v) : Lanes(v.x, v.y, v.z) {}
  __device__ Lanes(float4 v) : Lanes(v.x, v.y, v.z, v.w) {}
  __device__ operator float4() const { return make_float4(x, y, z, w); }

  __device__ Lanes operator+(const Lanes& b) const { return Lanes(x + b.x, y + b.y, z + b.z, w + b.w); }
  __device__ Lanes operator-(const Lanes& b) const { return Lanes(x - b.x, y - b.y, z - b.z, w - b.w); }
  __device__ Lanes operator*(const Lanes& b) const { return Lanes(x * b.x, y * b.y, z * b.z, w * b.w); }
  __device__ Lanes operator+(T b) const { return *this + Lanes(b, b, b, b); }
  __device__ Lanes operator*(T b) const { return *this * Lanes(b, b, b, b); }
  __device__ friend T dot(const Lanes& a, const Lanes& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
  __device__ friend Lanes floor(const Lanes& a) { return Lanes(floorf(a.x), floorf(a.y), floorf(a.z), floorf(a.w)); }

  __device__ Lanes with_w(T last) const { return Lanes(x, y, z, last); }
  __device__ Lanes<int> truncated() const { return Lanes<int>(int(x), int(y), int(z)); }
  __device__ static Lanes all(T v) { return Lanes(v, v, v, v); }
  template <typename Array>
  __device__ static Lanes read(Array from) {
    return Lanes(from[0], from[1], from[2], from[3]);
  }
};

#define vec2 Lanes<float>
#define vec3 Lanes<float>
#define vec4 Lanes<float>
#define ivec3 Lanes<int>
#define scalar3 Lanes<scalar>
#define scalar4 Lanes<scalar>
#define address long long
#define scalar_constant(digits) scalar(digits)
#define scalar_bits (sizeof(scalar) == 4 ? 24 : 53)

#define splat4(v) vec4::all(v)
#define xyz(v) (v).with_w(0.0f)
#define join(v, w) (v).with_w(w)
#define to_ivec3(v) (v).truncated()

#define absolute(v) fabs(v)
#define bits_of(v) __float_as_uint(v)
#define from_bits(v) __uint_as_float(v)
#define is_nan(v) ((bits_of(v) & 0x7fffffffu) > 0x7f800000u)
#define load_near(name, i, offset) name[(i) + (offset)]
#define load4(name, i) scalar4::read(name + (i))
