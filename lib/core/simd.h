/* The one way in to SIMDe: the words of shoal/gpu/portable.h for the vector width that this
 * file is compiled for, and the words that only CPU code may use.
 *
 * The build compiles each kernel file once per instruction set, with one SHOAL_FOR_* macro defined.
 * Without one, as in ordinary files, a "vector" is one float. Include this before any rule. */
#ifndef SHOAL_CORE_SIMD_H
#define SHOAL_CORE_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "core/float_mode.h"

/* SHOAL_PER_ISA(name) is this build's name for a kernel table: see core/isa.h. */
#if defined(SHOAL_FOR_AVX512)
#include <simde/x86/avx512.h>
#define SHOAL_PER_ISA(name) name##_avx512
#define SHOAL_LANES 16
#define SIMD(operation) simde_mm512_##operation
typedef simde__m512 simd_floats;
#elif defined(SHOAL_FOR_AVX2)
#include <simde/x86/avx2.h>
#include <simde/x86/fma.h>
#define SHOAL_PER_ISA(name) name##_avx2
#define SHOAL_LANES 8
#define SIMD(operation) simde_mm256_##operation
typedef simde__m256 simd_floats;
#elif defined(SHOAL_FOR_SSE2) || defined(SHOAL_FOR_NEON) || defined(SHOAL_FOR_WASM)
#include <simde/x86/sse2.h>
#if defined(SHOAL_FOR_SSE2)
#define SHOAL_PER_ISA(name) name##_sse2
#elif defined(SHOAL_FOR_NEON)
#include <simde/arm/neon/dup_n.h>
#include <simde/arm/neon/fma.h>
#include <simde/arm/neon/maxv.h>
#define SHOAL_PER_ISA(name) name##_neon
#else
#define SHOAL_PER_ISA(name) name##_wasm
#endif
#define SHOAL_LANES 4
#define SIMD(operation) simde_mm_##operation
typedef simde__m128 simd_floats;
#else
#define SHOAL_PER_ISA(name) name##_scalar
#define SHOAL_LANES 1
#endif

/* The widest vector of any instruction set. Pad buffers to it. */
#define SHOAL_MAX_LANES 16

#if SHOAL_LANES == 1

#include <shoal/gpu/portable.h>

#define shoal_sqrt(x) sqrtf(x)
#define shoal_not(m) (!(m))
#define shoal_mask_to_bits(m) ((uint32_t)(m))
#define shoal_mask_from_bits(bits) (((bits)&1u) != 0)

#else

#define SHOAL_VECTOR_VOCABULARY
#define SHOAL_FN static inline __attribute__((always_inline, unused))
#define SHOAL_LET const shoal_real
#define SHOAL_STRUCT(name)                                                                         \
    typedef struct name name;                                                                      \
    struct name

/* SIMDe's own types will not do for operators: its integer vectors have 64-bit lanes, and on
 * WebAssembly so do its float vectors. */
typedef float shoal_real __attribute__((vector_size(4 * SHOAL_LANES)));
typedef uint32_t shoal_bits __attribute__((vector_size(4 * SHOAL_LANES)));

#define SIMD_1(operation, a) ((shoal_real)SIMD(operation)((simd_floats)(a)))
#define SIMD_2(operation, a, b) ((shoal_real)SIMD(operation)((simd_floats)(a), (simd_floats)(b)))

#define shoal_splat(x) ((shoal_real)SIMD(set1_ps)(x))
#define shoal_to_bits(x) ((shoal_bits)(x))
#define shoal_from_bits(b) ((shoal_real)(b))
#define shoal_bits_splat(n) ((shoal_bits){0} + (n))
#define shoal_bits_add(a, b) ((a) + (b))
#define shoal_bits_subtract(a, b) ((a) - (b))
#define shoal_bits_left(a, n) ((a) << (n))
#define shoal_bits_right(a, n) ((a) >> (n))

SHOAL_FN shoal_real shoal_abs(shoal_real x) {
    return shoal_from_bits(shoal_to_bits(x) & 0x7FFFFFFFu);
}

SHOAL_FN shoal_real shoal_with_sign(shoal_real size, shoal_real signed_value) {
    return shoal_from_bits((shoal_to_bits(size) & 0x7FFFFFFFu) |
                           (shoal_to_bits(signed_value) & 0x80000000u));
}

SHOAL_FN shoal_real shoal_min(shoal_real a, shoal_real b) {
    return SIMD_2(min_ps, a, b);
}

SHOAL_FN shoal_real shoal_max(shoal_real a, shoal_real b) {
    return SIMD_2(max_ps, a, b);
}

SHOAL_FN shoal_real shoal_within(shoal_real x, shoal_real size) {
#if SHOAL_LANES == 16
    return simde_mm512_range_ps(x, size, 2); /* the lesser size, with the first sign */
#else
    return shoal_min(size, shoal_max(-size, x));
#endif
}

SHOAL_FN shoal_real shoal_sqrt(shoal_real x) {
    return SIMD_1(sqrt_ps, x);
}

SHOAL_FN shoal_real shoal_minus_twice(shoal_real a, shoal_real b) {
#if SHOAL_LANES >= 8
    return SIMD(fnmadd_ps)(shoal_splat(2.0f), b, a);
#elif defined(SHOAL_FOR_NEON)
    return (shoal_real)simde_vfmaq_f32((simde_float32x4_t)a, (simde_float32x4_t)b,
                                       simde_vdupq_n_f32(-2.0f));
#else
    return 2.0f * (0.5f * a - b);
#endif
}

#if SHOAL_LANES == 16

typedef simde__mmask16 shoal_mask;

SHOAL_FN shoal_mask shoal_less(shoal_real a, shoal_real b) {
    return simde_mm512_cmp_ps_mask(a, b, SIMDE_CMP_LT_OQ);
}

SHOAL_FN shoal_real shoal_select(shoal_mask where, shoal_real yes, shoal_real no) {
    return simde_mm512_mask_blend_ps(where, no, yes);
}

SHOAL_FN shoal_real shoal_zero_where(shoal_mask where, shoal_real x) {
    return simde_mm512_mask_mov_ps(x, where, shoal_splat(0.0f));
}

#define shoal_mask_to_bits(m) ((uint32_t)(m))
#define shoal_mask_from_bits(bits) ((shoal_mask)(bits))

#else

/* All ones or all zeros in each lane. */
typedef shoal_bits shoal_mask;

SHOAL_FN shoal_mask shoal_less(shoal_real a, shoal_real b) {
    return (shoal_mask)(a < b);
}

SHOAL_FN shoal_real shoal_select(shoal_mask where, shoal_real yes, shoal_real no) {
#if SHOAL_LANES == 8
    return simde_mm256_blendv_ps(no, yes, shoal_from_bits(where));
#else
    return shoal_from_bits((shoal_to_bits(yes) & where) | (shoal_to_bits(no) & ~where));
#endif
}

SHOAL_FN shoal_real shoal_zero_where(shoal_mask where, shoal_real x) {
    return shoal_from_bits(shoal_to_bits(x) & ~where);
}

/* Bit i is lane i. */
SHOAL_FN uint32_t shoal_mask_to_bits(shoal_mask mask) {
    return (uint32_t)SIMD(movemask_ps)((simd_floats)mask);
}

SHOAL_FN shoal_mask shoal_mask_from_bits(uint32_t bits) {
#if SHOAL_LANES == 8
    const shoal_bits lanes = {1, 2, 4, 8, 16, 32, 64, 128};
#else
    const shoal_bits lanes = {1, 2, 4, 8};
#endif
    return (shoal_mask)((lanes & bits) == lanes);
}

#endif

#define shoal_both(m, n) ((shoal_mask)((m) & (n)))
#define shoal_either(m, n) ((shoal_mask)((m) | (n)))
#define shoal_not(m) ((shoal_mask) ~(m))

SHOAL_FN bool shoal_any(shoal_mask mask) {
#ifdef SHOAL_FOR_NEON
    return simde_vmaxvq_u32((simde_uint32x4_t)mask) != 0; /* NEON has no movemask */
#else
    return shoal_mask_to_bits(mask) != 0;
#endif
}

#endif

/* Loads and stores need no alignment. Unlike memcpy, this tells the compiler that they move floats.
 */
typedef shoal_real shoal_unaligned __attribute__((aligned(4)));

SHOAL_FN shoal_real shoal_load(const float *from) {
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): it loses track of counts */
    return *(const shoal_unaligned *)from;
}

/* Puts a value in a register here and now. On x86, GCC would load one that is used twice, twice,
 * and put off working one out until it is used; both slow the step. */
SHOAL_FN shoal_real shoal_held(shoal_real x) {
#if defined(__AVX2__) && !defined(__clang__) && SHOAL_LANES >= 8 &&                                \
    (SHOAL_LANES == 8 || defined(__AVX512F__))
    __asm__("" : "+v"(x));
#endif
    return x;
}

SHOAL_FN void shoal_store(float *to, shoal_real x) {
    *(shoal_unaligned *)to = x;
}

/* 0, 1, 2, ... */
SHOAL_FN shoal_real shoal_lane_numbers(void) {
    static const float numbers[SHOAL_MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                   8, 9, 10, 11, 12, 13, 14, 15};
    return shoal_load(numbers);
}

#endif
