/* Short ways to make, step and read a simulation. Each fails the test if the library refuses. */
#ifndef SHOAL_TESTS_SIMS_H
#define SHOAL_TESTS_SIMS_H

#include <math.h>
#include <stdlib.h>

#include "support/random_scene.h"
#include "support/support.h"

/* The defaults, over water of one depth: 1 for the shader model, 4 m for the ocean. */
shoal_sim_def plain_def(shoal_model model, int32_t width, int32_t height);

shoal_sim *create(const shoal_sim_def *def);
void step(shoal_sim *sim, int64_t steps);
void add_ripple(shoal_sim *sim, shoal_ripple ripple);
void add_body(shoal_sim *sim, shoal_body body);
shoal_sim_info info_of(const shoal_sim *sim);

/* Packed planes of the grid's size. To set, previous may be NULL. */
void set_heights(shoal_sim *sim, const float *current, const float *previous);
void get_heights(const shoal_sim *sim, float *current, float *previous);

float cell(const shoal_sim *sim, shoal_field field, int32_t x, int32_t y);
double mean_height(const shoal_sim *sim);
double peak_height(const shoal_sim *sim);

#endif
