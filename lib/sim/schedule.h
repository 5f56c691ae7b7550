/* How a pass of several substeps is cut up between threads and caches. */
#ifndef SHOAL_SIM_SCHEDULE_H
#define SHOAL_SIM_SCHEDULE_H

#include "sim/state.h"

#define SHOAL_MAX_PASS 32

typedef struct shoal_plan {
    int32_t substeps;    /* in the pass */
    int32_t bands;       /* of rows, which threads take */
    int32_t tile_groups; /* a tile's width */
    int32_t front_rows;  /* rows that the wavefront moves at a time */
    bool streams;        /* whether the grid is too large for the caches */
    bool cached;         /* whether to read stored weights */
} shoal_plan;

/* The plan for up to that many substeps. */
shoal_plan shoal_plan_pass(const shoal_sim *sim, int32_t substeps);

#endif
