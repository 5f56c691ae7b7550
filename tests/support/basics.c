#include "support/basics.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/* A Weyl sequence through a multiply-and-fold. */
uint32_t random_bits(rng *stream) {
    stream->state += 0x9E3779B97F4A7C15u;
    uint64_t bits = stream->state;
    for (int32_t round = 0; round < 2; round++)
        bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93u;
    return (uint32_t)(bits >> 32);
}

int32_t random_int(rng *stream, int32_t low, int32_t high) {
    return low + (int32_t)(random_bits(stream) % (uint32_t)(high - low + 1));
}

float random_float(rng *stream, float low, float high) {
    return low + (high - low) * ((float)(random_bits(stream) >> 8) * 0x1p-24f);
}

float *new_plane(int32_t width, int32_t height) {
    float *plane = calloc((size_t)width * (size_t)height, sizeof *plane);
    if (!plane)
        abort();
    return plane;
}

uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

shoal_host host_with(shoal_isa isa, int32_t threads) {
    shoal_host host;
    shoal_host_defaults(&host, sizeof host);
    host.isa = isa;
    host.threads = threads;
    return host;
}

void set_hostile_float_mode(bool hostile) {
    fesetenv(FE_DFL_ENV);
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(0x1F80u); /* MinGW's fesetenv resets only the x87 unit */
#endif
    if (!hostile)
        return;
#ifdef FE_UPWARD
    fesetround(FE_UPWARD);
#endif
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040u);
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1u << 24));
#endif
}

bool float_mode_is_hostile(void) {
    volatile float one = 1, tiny = 0x1p-126f;
    return one + tiny > 1 && bits_of(tiny * 0.5f) == 0;
}
