/* IEEE binary16, to and from float. Free of branches, so that loops over it vectorise. */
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

/* For sizes up to 65536, in the default floating-point mode. Adding
 * 2^13 times the value's power of two leaves it rounded to a half's 11 bits. */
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

/* For any value, in the default floating-point mode. */
static inline uint16_t shoal_float_to_half(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    /* 65536 is where the next half would be, so it and all above come out as infinity. */
    const int32_t size = bits & 0x7FFFFFFF, two_to_16 = 0x47800000;
    bits += (size < two_to_16 ? size : two_to_16) - size;
    memcpy(&value, &bits, sizeof value);
    return (uint16_t)(shoal_small_float_to_half(value) | (size > 0x7F800000 ? 0x200 : 0));
}

#endif
