/* IEEE binary16, to and from float. Integer work alone, so no floating-point mode matters, and free
 * of branches, so loops over it vectorise. */
#ifndef SHOAL_CORE_HALF_H
#define SHOAL_CORE_HALF_H

#include <stdint.h>
#include <string.h>

static inline float shoal_half_to_float(uint16_t half) {
    const uint32_t size = half & 0x7FFFu;
    const float subnormal = (float)(int32_t)size * 0x1p-24f; /* exact, and a normal float */
    uint32_t bits;
    memcpy(&bits, &subnormal, sizeof bits);
    const uint32_t rebias = size >= 0x7C00u ? 0x70000000u : 0x38000000u;
    /* A mask, since GCC turns a choice into a branch round the multiply. */
    const uint32_t normal = -(uint32_t)(size >= 0x0400u);
    bits = (((size << 13) + rebias) & normal) | (bits & ~normal);
    bits |= (uint32_t)(half & 0x8000u) << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Drops the low bits of a number, rounding to nearest with ties to even. */
static inline uint32_t shoal_shift_rounding(uint32_t bits, uint32_t shift) {
    return (bits + ((1u << (shift - 1)) - 1) + ((bits >> shift) & 1u)) >> shift;
}

static inline uint16_t shoal_float_to_half(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t size = bits & 0x7FFFFFFFu;
    const uint32_t shift = 126 - (size >> 23);
    const uint32_t subnormal =
        shoal_shift_rounding((size & 0x7FFFFFu) | 0x800000u, shift - 1 < 25 ? shift : 25);
    uint32_t half = size < 0x38800000u ? subnormal : shoal_shift_rounding(size - 0x38000000u, 13);
    half = half > 0x7C00u ? 0x7C00u : half;
    half = size > 0x7F800000u ? 0x7E00u : half;
    return (uint16_t)(half | ((bits >> 16) & 0x8000u));
}

/* The same in half the work, for sizes under 65520 and only in the default floating-point mode:
 * adding 2^13 times the value's power of two leaves it rounded to a half's 11 bits. */
static inline uint16_t shoal_small_float_to_half(float value) {
    int32_t bits, sum_bits;
    memcpy(&bits, &value, sizeof bits);
    const int32_t size_bits = bits & 0x7FFFFFFF, exponent = bits & 0x7F800000;
    const uint32_t power = (uint32_t)(exponent > 0x38800000 ? exponent : 0x38800000) + (13u << 23);
    float size, rounder;
    memcpy(&size, &size_bits, sizeof size);
    memcpy(&rounder, &power, sizeof rounder);
    const float sum = size + rounder;
    memcpy(&sum_bits, &sum, sizeof sum_bits);
    /* The power has no bits in the low 16, so it need not be taken off the sum. */
    return (uint16_t)(((uint32_t)sum_bits + (power >> 13) - (126u << 10)) |
                      ((uint32_t)bits >> 31 << 15));
}

#endif
