/* Repeatable noise. It uses no libm, so it has the same bits on every platform. */
#ifndef SHOAL_RENDER_NOISE_H
#define SHOAL_RENDER_NOISE_H

#include <stdint.h>

/* From 0 up to 1, unrelated for any two sets of arguments. */
float random_at(int32_t x, int32_t y, int32_t stream);

/* Gradient noise, within about -1..1, with features one unit apart. Each further octave is twice as
 * fine and `gain` times as strong. It repeats every `period` units, a power of two. */
float fractal_noise(float x, float y, int32_t octaves, float gain, int32_t period, int32_t stream);

#endif
