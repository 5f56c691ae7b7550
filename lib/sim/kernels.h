/* The parts of the simulation that are built once per instruction set. */
#ifndef SHOAL_SIM_KERNELS_H
#define SHOAL_SIM_KERNELS_H

#include "sim/state.h"

/* One substep of the whole grid, which the schedule hands out in pieces. */
typedef struct shoal_substep {
    const float *current;
    float *next; /* holds the previous heights until they are replaced */
    double time; /* of the current heights */
    bool ends_step;
    bool streams; /* its rows come from beyond the caches */
} shoal_substep;

/* Stored weights for the latest rows of a tile. Each row lies in the order that it is read. */
typedef struct shoal_ring {
    char *weights;
    int32_t rows, row_groups;
    int32_t first_group; /* of the grid that each row holds */
} shoal_ring;

/* The one that holds the whole grid, where the simulation keeps its weights. */
static inline shoal_ring shoal_kept_ring(const shoal_sim *sim) {
    return (shoal_ring){sim->weights, sim->def.height, sim->row_groups, 0};
}

typedef struct shoal_sim_kernels {
    /* Fills sim->terms. */
    void (*prepare)(shoal_sim *sim);

    /* An area's x is in groups, here and below. Its rows past the top are the bottom ones again. */
    void (*weigh)(const shoal_sim *sim, const shoal_ring *ring, shoal_area groups);

    /* With no ring, weights are worked out from the depth. */
    void (*step)(const shoal_sim *sim, const shoal_substep *substep, const shoal_ring *ring,
                 shoal_area groups);

    /* Whether a plane holds no infinity or NaN there. */
    bool (*is_finite)(const shoal_sim *sim, const float *plane, shoal_area groups);
} shoal_sim_kernels;

/* A bump of water and foam, in cells. */
typedef struct shoal_stamp {
    shoal_area area; /* all that it reaches */
    float x, y;      /* from the area's first cell */
    float radius, height, foam;
    bool balanced; /* by a trough, so that it adds no volume */
} shoal_stamp;

/* How much wider than the bump its trough is. */
#define SHOAL_TROUGH 1.5f

typedef struct shoal_stamp_kernels {
    void (*stamp)(const shoal_sim *sim, const shoal_stamp *stamp);

    /* A record is of the inner side of the absorbing cells, so at time 0 its start is already on
     * the way across them. This puts it there. */
    void (*start_record)(const shoal_sim *sim);
} shoal_stamp_kernels;

#endif
