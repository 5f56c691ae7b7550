/* Maths from + - * and integer operations alone. A platform's own division, tanh and sine differ in
 * their last bits; these do not. */
#ifndef SHOAL_GPU_EXACT_H
#define SHOAL_GPU_EXACT_H

#include "portable.h"

/* 2^-40: far below anything visible, and high enough that two such values multiply to a normal. */
#define SHOAL_FLOOR 9.094947017729282e-13f

/* 1.5 * 2^23. Adding it rounds to a whole number, which the sum then holds in its low bits. */
#define SHOAL_ROUNDER 12582912.0f

/* That whole number. Shaders read it from the bits, because where `precise` is lost (WGSL, or Unity
 * on Metal) a compiler cancels the subtraction against the addition, and nothing is rounded.
 * SHOAL_ROUNDER's bits are in decimal, since FXC takes a hex literal to be unsigned. */
#ifdef SHOAL_SHADING_LANGUAGE
#define shoal_rounded(sum) float(int(shoal_to_bits(sum)) - 1262485504)
#else
#define shoal_rounded(sum) ((sum) - (SHOAL_ROUNDER))
#endif

/* Tiny values become +0. The test is this way round so that NaN survives it. */
SHOAL_FN shoal_real shoal_floor(shoal_real x) {
    return shoal_zero_where(shoal_less(shoal_abs(x), shoal_splat(SHOAL_FLOOR)), x);
}

SHOAL_FN shoal_real shoal_clamp(shoal_real x, shoal_real low, shoal_real high) {
    return shoal_min(high, shoal_max(low, x));
}

/* 1/x within 2 ULP, for x from 2^-100 to 2^100. The integer guess is within 13%, and each Newton
 * step squares the error. */
SHOAL_FN shoal_real shoal_reciprocal(shoal_real x) {
    SHOAL_LET guess =
        shoal_from_bits(shoal_bits_subtract(shoal_bits_splat(0x7EF311C7u), shoal_to_bits(x)));
    SHOAL_LET better = guess * (2.0f - x * guess);
    SHOAL_LET close = better * (2.0f - x * better);
    SHOAL_LET result = close * (2.0f - x * close);
    return result;
}

/* 2^x within 2 ULP, for x from -125 to 125: a minimax polynomial for the fraction, and the whole
 * part added to the exponent. */
SHOAL_FN shoal_real shoal_exp2(shoal_real x) {
    SHOAL_LET shifted = x + SHOAL_ROUNDER;
    SHOAL_LET whole = shoal_rounded(shifted);
    SHOAL_LET f = x - whole;
    SHOAL_LET high = 0.0555073358f + f * (0.00967151206f + f * 0.00132647273f);
    SHOAL_LET power = 1.0f + f * (0.693147004f + f * (0.240222424f + f * high));
    return shoal_from_bits(
        shoal_bits_add(shoal_to_bits(power), shoal_bits_left(shoal_to_bits(shifted), 23)));
}

/* The first half of tanh: q = e^(-2x). Past 9.5, tanh rounds to 1. */
SHOAL_FN shoal_real shoal_tanh_begin(shoal_real x) {
    SHOAL_LET exponent = shoal_min(shoal_splat(9.5f), x) * -2.88539008f;
    return shoal_exp2(exponent);
}

/* The second half: (1 - q)/(1 + q). */
SHOAL_FN shoal_real shoal_tanh_end(shoal_real q) {
    SHOAL_LET below = 1.0f + q;
    SHOAL_LET result = (1.0f - q) * shoal_reciprocal(below);
    return result;
}

/* tanh(x) within 3e-7, for x >= 0. */
SHOAL_FN shoal_real shoal_tanh(shoal_real x) {
    return shoal_tanh_end(shoal_tanh_begin(x));
}

/* sin(2 pi turns) within 3e-7, for |turns| under 2^22: folded to a quarter turn, then a minimax
 * polynomial. */
SHOAL_FN shoal_real shoal_sine(shoal_real turns) {
    SHOAL_LET shifted = turns + SHOAL_ROUNDER;
    SHOAL_LET whole = shoal_rounded(shifted);
    SHOAL_LET rest = turns - whole;
    SHOAL_LET mirrored = 0.5f - shoal_abs(rest);
    SHOAL_LET x = shoal_floor(shoal_min(shoal_abs(rest), mirrored));
    SHOAL_LET xx = x * x;
    SHOAL_LET high = 81.6010056f + xx * (-76.5497818f + xx * 39.5367126f);
    SHOAL_LET size = x * (6.28318501f + xx * (-41.3416557f + xx * high));
    return shoal_with_sign(size, rest);
}

#endif
