/* What the stages of sample_kernel.c share. */
#ifndef SHOAL_SURFACE_WORKSPACE_H
#define SHOAL_SURFACE_WORKSPACE_H

#include "surface/kernels.h"

#define EACH_VECTOR(i, work) for (int32_t i = 0; (i) < (work)->count; (i) += SHOAL_LANES)

/* What passes between the stages. */
typedef struct workspace {
    _Alignas(64) shoal_column x, y; /* from the anchor; after the swell, where the water rests */
    shoal_column sines[SHOAL_SWELL_WAVES], cosines[SHOAL_SWELL_WAVES];
    shoal_shift shifts[SHOAL_BUNDLE / SHOAL_LANES];
    shoal_column coast[SHOAL_COAST_FIELD_COUNT]; /* with the depth in place of the height */
    shoal_column baked;                          /* 1 within the coast's bounds */
    shoal_column ripple, ripple_x, ripple_y, ripple_rate, ripple_foam;
    shoal_column gap; /* to the nearest thing that pierces the surface */
    uint32_t flags[SHOAL_BUNDLE];
    int32_t count; /* rounded up to whole vectors */
} workspace;

static void fill(float *column, float value, const workspace *work) {
    EACH_VECTOR (i, work) {
        shoal_store(column + i, shoal_splat(value));
    }
}

SHOAL_FN shoal_mask is_set(const float *zeros_and_ones) {
    return shoal_less(shoal_splat(0.5f), shoal_load(zeros_and_ones));
}

#endif
