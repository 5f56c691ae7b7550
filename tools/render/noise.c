#include "render/noise.h"

#include "render/vec.h"

static uint32_t scramble(int32_t x, int32_t y, int32_t stream) {
    uint32_t bits =
        (uint32_t)x * 0x9E3779B1u + (uint32_t)y * 0x85EBCA77u + (uint32_t)stream * 0xC2B2AE3Du + 1;
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    bits = (bits ^ bits >> 15) * 0x846CA68Bu;
    return bits ^ bits >> 16;
}

float random_at(int32_t x, int32_t y, int32_t stream) {
    return (float)(scramble(x, y, stream) >> 8) * 0x1p-24f;
}

/* The height at (dx, dy) of a randomly tilted plane through a lattice point. */
static float tilt(int32_t x, int32_t y, int32_t period, int32_t stream, float dx, float dy) {
    const uint32_t bits = scramble(x & (period - 1), y & (period - 1), stream);
    return ((float)(bits & 0xFFFF) * 0x1p-14f - 2) * dx + ((float)(bits >> 16) * 0x1p-14f - 2) * dy;
}

static float ease(float x) {
    return x * x * x * (10 + x * (6 * x - 15));
}

static float octave(float x, float y, int32_t period, int32_t stream) {
    const int32_t i = round_down(x), j = round_down(y);
    const float u = x - (float)i, v = y - (float)j;
    return lerp(
        lerp(tilt(i, j, period, stream, u, v), tilt(i + 1, j, period, stream, u - 1, v), ease(u)),
        lerp(tilt(i, j + 1, period, stream, u, v - 1),
             tilt(i + 1, j + 1, period, stream, u - 1, v - 1), ease(u)),
        ease(v));
}

float fractal_noise(float x, float y, int32_t octaves, float gain, int32_t period, int32_t stream) {
    float sum = 0, strength = 0.8f;
    for (int32_t i = 0; i < octaves; i++) {
        sum += strength * octave(x, y, period << i, 16 * stream + i);
        /* The shift keeps the octaves' lattices, where each is 0, apart. */
        x = 2 * x + 0.37f;
        y = 2 * y + 0.71f;
        strength *= gain;
    }
    return sum;
}
