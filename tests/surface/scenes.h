/* Coasts, simulations and shorthands that the surface's tests share. */
#ifndef SHOAL_TESTS_SURFACE_SCENES_H
#define SHOAL_TESTS_SURFACE_SCENES_H

#include <math.h>
#include <stdlib.h>

#include "support/support.h"

/* A 1:25 beach, with its shoreline at x = 0 and land to the east. */
shoal_height_at beach;

/* An island of radius 90 m in a lagoon 1 to 2.5 m deep out to 330 m, and an islet of radius 20 m at
 * (200, 60). */
shoal_height_at lagoon;

/* Bakes the square that reaches that far from (0, 0), with the default least radius. */
shoal_coast *coast_of(shoal_height_at *terrain, double reach, int32_t texels);

shoal_surface_def sea_of(float wave_height, const shoal_coast *coast);
shoal_sim_def pool_of(shoal_model model, int32_t width, int32_t height);

shoal_sim *new_sim(const shoal_sim_def *def);
shoal_surface *new_surface(const shoal_surface_def *def);

/* Gives the simulation random heights, and returns the current ones for the caller to free. */
float *stir(shoal_sim *sim, float size, rng *stream);

shoal_sample sample_at(const shoal_surface *surface, double time, double x, double y);

/* count points from (x, y) on, a step apart. Valid until the next call. */
#define LONGEST_LINE 8192
const shoal_sample *sample_line(const shoal_surface *surface, double time, double x, double y,
                                double step_x, double step_y, int32_t count);

#endif
