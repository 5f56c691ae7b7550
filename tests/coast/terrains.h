/* Terrain to bake, made without libm so that it is the same everywhere. The caller frees it. */
#ifndef SHOAL_TESTS_COAST_TERRAINS_H
#define SHOAL_TESTS_COAST_TERRAINS_H

#include "support/support.h"

/* Octaves of noise, from hills of `feature` texels down to single ones. With 1 it is white. */
float *rough_terrain(rng *stream, int32_t width, int32_t height, int32_t feature);

/* A round sea in the middle of the land. */
float *lagoon_terrain(int32_t side, float radius);

/* A bake of these heights at their own size, with the south-west corner at the origin. */
shoal_coast_def def_of(const float *heights, int32_t width, int32_t height, double cell_x,
                       double cell_y);

/* Asserts that it succeeds. */
shoal_coast *baked(const shoal_coast_def *def, const shoal_host *host);

shoal_coast_info info_of(const shoal_coast *coast);
float field_at(const shoal_coast *coast, shoal_coast_field field, int32_t x, int32_t y);
uint64_t hash_of_fields(const shoal_coast *coast);

#endif
