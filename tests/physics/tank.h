/* A wave tank: water with no losses, and the means to measure it. */
#ifndef SHOAL_TESTS_PHYSICS_TANK_H
#define SHOAL_TESTS_PHYSICS_TANK_H

#include <complex.h>

#include "support/sims.h"

#define GRAVITY 9.81

/* A model with no damping, settling, advection or breaking, over a packed plane of terrain or, for
 * the shader model, depth. */
shoal_sim_def tank_def(shoal_model model, const float *floor, int32_t width, int32_t height);

/* Steps through one period, and gives each cell's complex amplitude at it, for the caller to free.
 * A wave that travels east has the phase kx. */
double complex *harmonic(shoal_sim *sim, int32_t steps_per_period);

void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
