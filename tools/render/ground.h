/* The bed and the land, as a height field that rays can hit.
 *
 * The shaded view works in stage units: the middle of the scene is the origin, sea level is 0, and
 * lengths are divided by the look's scale. So floats are enough wherever a scene lies, and a model
 * basin a metre long is lit and textured like a real one. */
#ifndef SHOAL_RENDER_GROUND_H
#define SHOAL_RENDER_GROUND_H

#include "render/look.h"
#include "render/vec.h"

#define GROUND_LEVELS 13
#define NO_HIT 1e30f

typedef struct ground {
    int32_t width, height; /* points, the margin round the scene included */
    int32_t margin;
    float cell;
    vec corner;    /* where point (0, 0) stands */
    float outside; /* the height of everything beyond the points */
    float *heights;
    vec *details; /* as ground_details gives them */

    /* The highest point in each square of 2^level cells. The last level is one square. */
    float *tops[GROUND_LEVELS];
    int32_t levels;
} ground;

/* First the bed alone, which is what a coast is baked from: docks are not beaches. */
bool ground_create(ground *made, const shoal_sim_def *def, const look *dials, shoal_error *error);

/* Then the obstacles, and the shadows cast from the direction of the sun. */
void ground_add_obstacles(ground *land, const shoal_sim_def *def, const look *dials);
void ground_cast_shadows(ground *land, vec sun);

void ground_free(ground *land);

float ground_height(const ground *land, vec point);

/* X and Y: the smoothed slope. Z: the height below which there is shadow. W: 1 on obstacles. */
vec ground_details(const ground *land, vec point);

/* The slope of the very cell, which keeps walls sharp. */
vec ground_facet(const ground *land, vec point);

/* The distance to the first hit, or NO_HIT if there is none within the limit. */
float ground_trace(const ground *land, ray line, float limit);

/* Squares along a side of `points` at a level. */
static inline int32_t ground_squares(int32_t points, int32_t level) {
    return ((points - 2) >> level) + 1;
}

#endif
