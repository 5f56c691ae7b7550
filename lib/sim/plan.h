/* How a pass of several substeps is cut up between threads and caches. See schedule.c. */
#ifndef SHOAL_SIM_PLAN_H
#define SHOAL_SIM_PLAN_H

#include "sim/state.h"

#define SHOAL_MAX_PASS 32
#define SHOAL_MAX_BANDS 256

typedef struct shoal_plan {
    int32_t substeps;    /* in the pass */
    int32_t bands;       /* of rows, which threads take */
    int32_t tile_groups; /* a tile's width */
    int32_t front_rows;  /* rows that the wavefront moves at a time */
    int32_t ring_groups; /* the width of each band's ring of weights, or 0 for no such rings */
    bool streams;        /* whether the grid is too large for the caches */
} shoal_plan;

/* Sets weight_bytes and keeps_weights, given the bytes that all else takes. */
void shoal_plan_weights(shoal_sim *sim, uint64_t other_bytes);

/* The plan for up to that many substeps. */
shoal_plan shoal_plan_pass(const shoal_sim *sim, int32_t substeps);

static inline bool shoal_wraps(const shoal_sim *sim, shoal_side side) {
    return sim->def.edges[side] == SHOAL_EDGE_WRAP;
}

#endif
