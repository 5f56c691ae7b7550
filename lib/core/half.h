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
    bits = size >= 0x0400u ? (size << 13) + rebias : bits;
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

#endif
