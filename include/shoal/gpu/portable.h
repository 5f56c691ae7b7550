/* The vocabulary that shoal's rules are written in, for C, CUDA, HLSL, GLSL and WGSL. The library's
 * lib/core/simd.h defines the same words for vectors. A shader defines SHOAL_HLSL or SHOAL_GLSL
 * first.
 *
 * Text in this vocabulary gives the same bits everywhere, so long as it keeps to these rules:
 *  - The only operators on a shoal_real are + - * and negation. All else is a word below.
 *  - Every arithmetic result is bound by SHOAL_LET, which is `precise` in a shader, and is never
 *    computed inside an argument or a return: `precise` does not reach into those.
 *  - No subnormal may reach a result, because every target flushes them differently.
 * A C compiler must not fuse operations: pass -ffp-contract=off. CUDA needs no flag. WGSL has no
 * way to forbid it, so there the last bits may differ. */
#ifndef SHOAL_GPU_PORTABLE_H
#define SHOAL_GPU_PORTABLE_H
#ifndef SHOAL_VECTOR_VOCABULARY

#define shoal_mask bool

#if defined(SHOAL_GLSL) || defined(SHOAL_HLSL)
#define SHOAL_SHADING_LANGUAGE
#define shoal_real float
#define shoal_bits uint
#define SHOAL_FN
#define SHOAL_LET precise float
#define SHOAL_STRUCT(name) struct name
#define shoal_abs(x) abs(x)
#ifdef SHOAL_GLSL
#define shoal_to_bits(x) floatBitsToUint(x)
#define shoal_from_bits(b) uintBitsToFloat(b)
#else
#define shoal_to_bits(x) asuint(x)
#define shoal_from_bits(b) asfloat(b)
#endif

#elif defined(SHOAL_WGSL)
/* For the C preprocessor, after which tools/shaders/wgsl.awk turns the declarations round. */
#define SHOAL_SHADING_LANGUAGE
#define float f32
#define int i32
#define uint u32
#define shoal_real f32
#define shoal_bits u32
#define SHOAL_FN fn
#define SHOAL_LET let
#define SHOAL_STRUCT(name) struct name
#define shoal_abs(x) abs(x)
#define shoal_to_bits(x) bitcast<u32>(x)
#define shoal_from_bits(b) bitcast<f32>(b)
#define shoal_select(m, yes, no) select(no, yes, m)

#elif defined(__CUDACC__)
#define shoal_bits unsigned int
#define SHOAL_FN static __device__ __forceinline__
#define SHOAL_LET const shoal_real
#define SHOAL_STRUCT(name) struct name

/* A float whose operators are the intrinsics that nvcc never fuses, whatever its flags. */
struct shoal_real {
    float value;
    shoal_real() = default;
    __host__ __device__ shoal_real(float x) : value(x) {}
};

SHOAL_FN shoal_real operator+(shoal_real a, shoal_real b) {
    return __fadd_rn(a.value, b.value);
}

SHOAL_FN shoal_real operator-(shoal_real a, shoal_real b) {
    return __fsub_rn(a.value, b.value);
}

SHOAL_FN shoal_real operator*(shoal_real a, shoal_real b) {
    return __fmul_rn(a.value, b.value);
}

SHOAL_FN shoal_real operator-(shoal_real x) {
    return -x.value;
}

SHOAL_FN bool operator<(shoal_real a, shoal_real b) {
    return a.value < b.value;
}

#define shoal_splat(x) shoal_real(x)
#define shoal_abs(x) shoal_real(fabsf(shoal_real(x).value))
#define shoal_to_bits(x) __float_as_uint(shoal_real(x).value)
#define shoal_from_bits(b) shoal_real(__uint_as_float(b))

#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#define shoal_real float
#define shoal_bits uint32_t
#ifdef __GNUC__
#define SHOAL_FN static inline __attribute__((always_inline, unused))
#else
#define SHOAL_FN static inline
#endif
#define SHOAL_LET const float
#define SHOAL_STRUCT(name)                                                                         \
    typedef struct name name;                                                                      \
    struct name
#define shoal_abs(x) fabsf(x)

SHOAL_FN uint32_t shoal_to_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SHOAL_FN float shoal_from_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}
#endif

#ifndef shoal_splat
#define shoal_splat(x) (x)
#endif
#ifndef shoal_select
#define shoal_select(m, yes, no) ((m) ? (yes) : (no))
#endif
#define shoal_less(a, b) ((a) < (b))
#define shoal_both(m, n) ((m) && (n))
#define shoal_either(m, n) ((m) || (n))
#define shoal_any(m) (m)
#define shoal_zero_where(m, x) shoal_select(m, 0.0f, x)

#define shoal_bits_splat(n) (n)
#define shoal_bits_add(a, b) ((a) + (b))
#define shoal_bits_subtract(a, b) ((a) - (b))
#define shoal_bits_left(a, n) ((a) << (n))
#define shoal_bits_right(a, n) ((a) >> (n))

/* Built-in min and max disagree about NaN and the sign of zero. These give b in both cases. */
SHOAL_FN shoal_real shoal_min(shoal_real a, shoal_real b) {
    return shoal_select(shoal_less(a, b), a, b);
}

SHOAL_FN shoal_real shoal_max(shoal_real a, shoal_real b) {
    return shoal_select(shoal_less(b, a), a, b);
}

/* x, cut to a size. The sign of a zero may differ between targets. */
SHOAL_FN shoal_real shoal_within(shoal_real x, shoal_real size) {
    SHOAL_LET low = -size;
    return shoal_min(size, shoal_max(low, x));
}

/* The size of one number with the sign of another. */
SHOAL_FN shoal_real shoal_with_sign(shoal_real size, shoal_real signed_value) {
    return shoal_from_bits((shoal_to_bits(size) & 0x7FFFFFFFu) |
                           (shoal_to_bits(signed_value) & 0x80000000u));
}

/* a - 2b, which a target may fuse, since halving and doubling are exact. Written this way it also
 * overflows only when the fused one does, so a blow-up comes at the same step. */
SHOAL_FN shoal_real shoal_minus_twice(shoal_real a, shoal_real b) {
    SHOAL_LET result = 2.0f * (0.5f * a - b);
    return result;
}

#endif
#endif
