/* The water's shape, from the library's queries: at points, and where rays meet it. */
#ifndef SHOAL_RENDER_WATER_H
#define SHOAL_RENDER_WATER_H

#include "render/stage.h"

/* The most points or rays in one call. */
#define BATCH 128

typedef struct water_point {
    vec slope;        /* of the swell and shore waves */
    vec ripple_slope; /* of the simulation, masked */
    vec drift;        /* how far the swell has carried this water, sideways */
    float height, foam;

} water_point;

void water_query(const stage *set, const vec *points, int32_t count, water_point *found);

typedef struct water_hit {
    float distance;    /* NO_HIT if the ray reaches its limit first */
    water_point water; /* there, or else under the limit if that is within the waves' reach */
} water_hit;

/* `spread` is the angle that a pixel covers, which sets how exact a hit must be. */
void water_trace(const stage *set, const ray *rays, const float *limits, int32_t count,
                 float spread, water_hit *hits);

#endif
