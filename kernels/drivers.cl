// Faster forms of the prelude's functions, for particular OpenCL compilers.

// NVIDIA's native functions each spend four instructions on denormals, though those are flushed everywhere else.
#ifdef __NV_CL_C_VERSION
#define ONE_INSTRUCTION(name, instruction)                              \
  FUNCTION float name(float v) {                                        \
    float result;                                                       \
    asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(v)); \
    return result;                                                      \
  }
#undef inverse_sqrt
#undef fast_exp2
#undef quotient
#undef fast_log2
#undef fast_sqrt
ONE_INSTRUCTION(inverse_sqrt, "rsqrt")
ONE_INSTRUCTION(fast_exp2, "ex2")
ONE_INSTRUCTION(fast_log2, "lg2")
ONE_INSTRUCTION(fast_sqrt, "sqrt")
ONE_INSTRUCTION(fast_reciprocal, "rcp")
#define quotient(a, b) ((a)*fast_reciprocal(b))
#endif

// On a CPU, PoCL works out `floor` and `exp2` to the last bit with long runs of instructions, each waiting for the one
// before.
#if defined(__x86_64__) && defined(__has_builtin)
#if __has_builtin(__builtin_elementwise_floor)
#undef floor
#undef usually
#undef fast_exp2
#define floor(v) __builtin_elementwise_floor(v)
// A branch lets the processor start on the next sample. A selection would make it wait for this one.
#define usually(condition) __builtin_expect_with_probability(condition, 1, 0.999)
// For v <= 0. The Taylor series about the nearest whole power is good to 3e-6.
FUNCTION float fast_exp2(float v) {
  float whole = floor(max(v, -126.0f) + 0.5f);
  float x = max(v, -126.0f) - whole;
  float xx = x * x;
  float series = 1.0f + 0.69314718f * x + xx * (0.24022651f + 0.05550411f * x + xx * (0.00961813f + 0.00133336f * x));
  return series * as_float(((int)whole + 127) << 23);
}
#endif
#endif
