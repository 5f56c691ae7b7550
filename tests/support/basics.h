/* Test support that needs no test framework, so that cross builds can use it too. */
#ifndef SHOAL_TESTS_BASICS_H
#define SHOAL_TESTS_BASICS_H

#include <shoal.h>

/* A repeatable stream of random numbers. Any state will do to start it. */
typedef struct rng {
    uint64_t state;
} rng;

uint32_t random_bits(rng *stream);
int32_t random_int(rng *stream, int32_t low, int32_t high); /* both ends included */
float random_float(rng *stream, float low, float high);

/* Zeros, for the caller to free. */
float *new_plane(int32_t width, int32_t height);

/* Check's own float comparison takes -0 for +0. */
uint32_t bits_of(float value);

shoal_host host_with(shoal_isa isa, int32_t threads);

/* Flush-to-zero, and rounding upward: the mode of a caller that shoal must not be swayed by. */
void set_hostile_float_mode(bool hostile);
bool float_mode_is_hostile(void);

#endif
