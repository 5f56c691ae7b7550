/* A simulation's insides, and what the files of lib/sim ask of each other. Everything declared here
 * expects checked arguments and the default floating-point mode. */
#ifndef SHOAL_SIM_STATE_H
#define SHOAL_SIM_STATE_H

#include <shoal/sim.h>

#include "core/view.h"

/* Rows are handled in groups of cells: a cache line, and the widest vector. */
#define SHOAL_GROUP 16

/* Four floats a cell, in the models that have weights. */
#define SHOAL_GROUP_WEIGHT_BYTES 256

/* Water sleeps and rests in square blocks of this side. */
#define SHOAL_BLOCK 32

/* The least work that gives a group the right result. */
typedef enum shoal_kind {
    SHOAL_KIND_LAND,  /* none: all of it is solid */
    SHOAL_KIND_DEEP,  /* the linear update */
    SHOAL_KIND_SURF,  /* and the shader model's breaking */
    SHOAL_KIND_SHORE, /* and solid cells, in it or, for the ocean model, next to it */
    SHOAL_KIND_FULL   /* and sources or an open edge */
} shoal_kind;

typedef struct shoal_group {
    uint16_t solid; /* a bit per cell; those past the end of the row are set */
    uint8_t kind;   /* a shoal_kind, plus SHOAL_ASLEEP */
    uint8_t run;    /* this and the groups after it that take the same work, up to 255 */
} shoal_group;

#define SHOAL_ASLEEP 8

static inline shoal_kind shoal_group_work(shoal_group group) {
    return group.kind & SHOAL_ASLEEP ? SHOAL_KIND_LAND : (shoal_kind)group.kind;
}

/* Cells x0 <= x < x1 and y0 <= y < y1. */
typedef struct shoal_area {
    int32_t x0, y0, x1, y1;
} shoal_area;

/* The open edges across one axis, with an entry for each cell along it. See edges.c. */
typedef struct shoal_absorber {
    float *inner, *outer; /* the loss at the face toward the sea, and at the other */
    float *inward;        /* +1 or -1, the way to the sea; 0 outside the absorbing cells */
    float *through;       /* at the outermost cell, how squarely the incoming wave enters */
} shoal_absorber;

/* The incoming wave reaches cell (x, y) at time lag + x * x_lag + y * y_lag. */
typedef struct shoal_incoming {
    double x_lag, y_lag, lag;
    double phase_lag; /* as lag, but fixed in the world, so that scrolling leaves crests in place */
    double frequency;
    float turns_per_cell, turns_per_substep, fade_per_metre;
} shoal_incoming;

typedef struct shoal_event {
    bool is_body;
    double done; /* the share of a body's leg that has been travelled */
    union {
        shoal_ripple ripple;
        shoal_body body;
    };
} shoal_event;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): grouped by subject, and there is one */
struct shoal_sim {
    /* The rule's terms, as vectors of the kernels' width. */
    _Alignas(64) float terms[9 * SHOAL_GROUP];

    shoal_sim_def def; /* without its bed and its series */
    shoal_host host;
    const struct shoal_sim_kernels *kernels;
    size_t cache_bytes, fast_cache_bytes;

    /* One allocation holds every array below. */
    void *memory;
    size_t bytes;

    /* Planes, each pointing at cell (0, 0). Those that a simulation does without are NULL. Columns
     * -1 and width of the heights and depth hold what a tap past the edge reads. */
    ptrdiff_t stride;
    float *current, *previous, *depth, *sources, *foam;
    float *seabed; /* the ocean's depth whatever stands in it, negated under an obstacle */
    const float *zero_row;
    float foam_fade, foam_feed; /* in one step */

    /* A small grid keeps the weights of every cell. On a large one, the bands of a pass share this
     * room out for the rows that they are working on. */
    char *weights;
    size_t weight_bytes;
    bool keeps_weights;

    int32_t row_groups;
    shoal_group *groups;
    int32_t *row_work; /* roughly the time that each row takes; 0 if there is nothing to do */
    int64_t total_work;

    shoal_absorber absorbers[2]; /* across x, and y */
    shoal_incoming incoming;
    float *series;
    float *column_sines, *column_cosines; /* of the swell's lag behind column 0 */

    /* The last block of a row or column takes the cells left over. See sleep.c. */
    int32_t blocks_x, blocks_y, blocks_asleep;
    uint8_t *blocks;
    int32_t survey_in; /* substeps until sleeping blocks must be looked at again */

    shoal_event *events; /* in order of time */
    int32_t event_count;

    int64_t steps;
    double held; /* seconds that advance has been given and not yet stepped */
    int32_t substeps;
    double deepest;
    int64_t window_x, window_y; /* cells scrolled from the def's origin */
    bool wet_solids;            /* solid cells were given heights */
    bool blown_up;
};

static inline float *shoal_row(const shoal_sim *sim, float *plane, int32_t y) {
    return plane + y * sim->stride;
}

static inline shoal_group *shoal_row_groups(const shoal_sim *sim, int32_t y) {
    return sim->groups + (ptrdiff_t)y * sim->row_groups;
}

static inline bool shoal_is_solid(const shoal_sim *sim, int32_t x, int32_t y) {
    return shoal_row_groups(sim, y)[x / SHOAL_GROUP].solid >> x % SHOAL_GROUP & 1;
}

static inline int32_t shoal_groups_over(int32_t cells) {
    return (cells + SHOAL_GROUP - 1) / SHOAL_GROUP;
}

/* The bits of a row's last group that lie past its end. */
static inline uint16_t shoal_past_end(const shoal_sim *sim) {
    return (uint16_t)(0xFFFEu << (sim->def.width - 1) % SHOAL_GROUP);
}

static inline shoal_area shoal_whole(const shoal_sim *sim) {
    return (shoal_area){0, 0, sim->def.width, sim->def.height};
}

/* An area with a margin round it, cut to the grid. */
static inline shoal_area shoal_grown(const shoal_sim *sim, shoal_area area, int32_t margin) {
    return (shoal_area){shoal_greater(area.x0 - margin, 0), shoal_greater(area.y0 - margin, 0),
                        shoal_lesser(area.x1 + margin, sim->def.width),
                        shoal_lesser(area.y1 + margin, sim->def.height)};
}

/* Whether an area holds cells of an open edge. They lie along the sides, so its own sides tell. */
static inline bool shoal_absorbs(const shoal_sim *sim, shoal_area area) {
    const float *across = sim->absorbers[0].inward, *along = sim->absorbers[1].inward;
    return across[area.x0] != 0 || across[shoal_lesser(area.x1, sim->def.width) - 1] != 0 ||
           along[area.y0] != 0 || along[area.y1 - 1] != 0;
}

static inline bool shoal_has_incoming(const shoal_sim *sim) {
    return sim->def.wave_height > 0 || sim->def.wave_series_count > 0;
}

/* The column that a tap past the west or east end of a row reads, and the one that it copies. */
typedef struct shoal_tap {
    ptrdiff_t to, from;
    bool is_zero;
} shoal_tap;

static inline shoal_tap shoal_tap_past(const shoal_sim *sim, shoal_side side) {
    const int32_t last = sim->def.width - 1;
    const shoal_edge edge = sim->def.edges[side];
    const bool from_west = (side == SHOAL_WEST) != (edge == SHOAL_EDGE_WRAP);
    return (shoal_tap){side == SHOAL_WEST ? -1 : last + 1, from_west ? 0 : last,
                       edge == SHOAL_EDGE_ZERO};
}

static inline void shoal_set_tap(shoal_tap tap, float *row) {
    row[tap.to] = tap.is_zero ? 0 : row[tap.from];
}

/* sim.c. Allocates a simulation with everything zero. */
shoal_status shoal_sim_allocate(const shoal_sim_def *def, bool sources, const shoal_host *host,
                                shoal_sim **sim, shoal_error *error);
/* Works out all that follows from the def, the planes and the solid bits. */
void shoal_sim_derive(shoal_sim *sim);

/* groups.c. Brings kinds, runs and kept weights up to date with a change of the bed in an area. */
void shoal_classify(shoal_sim *sim, shoal_area area);
void shoal_set_asleep(shoal_sim *sim, shoal_area area, bool asleep);
void shoal_set_solid(shoal_sim *sim, int32_t x, int32_t y, int32_t count, const uint8_t *solid);

/* bed.c. Copies in a bed that covers just that area. */
void shoal_bed_load(shoal_sim *sim, const shoal_bed *bed, shoal_area area);
/* A run of depths as they would be with no obstacles, and of obstacles. Setting spoils both. */
void shoal_get_bed(const shoal_sim *sim, int32_t x, int32_t y, int32_t count, float *depth,
                   uint8_t *obstacles);
void shoal_set_bed(shoal_sim *sim, int32_t x, int32_t y, int32_t count, float *depth,
                   uint8_t *obstacles);

/* fields.c */
shoal_status shoal_area_check(const shoal_sim *sim, int32_t x, int32_t y, int32_t width,
                              int32_t height, shoal_error *error);
void shoal_clear_area(const shoal_sim *sim, float *plane, shoal_area area);
void shoal_flatten(const shoal_sim *sim, shoal_area area);
void shoal_floor_run(float *cells, int32_t count);
void shoal_read_floored(const shoal_sim *sim, shoal_view from, float *plane, shoal_area area);
bool shoal_has_wet_solids(const shoal_sim *sim);
void shoal_dry_solids(const shoal_sim *sim, shoal_area area);
void shoal_refresh_taps(const shoal_sim *sim, float *plane, shoal_area area);
/* Call after changing heights by any means but a step. */
void shoal_heights_changed(shoal_sim *sim, shoal_area area);

/* edges.c */
shoal_status shoal_incoming_depth(shoal_sim *sim, shoal_error *error);
void shoal_edges_derive(shoal_sim *sim);

/* schedule.c. Takes up to count substeps, the first being number `done` since the current step
 * began, and gives how many it took. If one blows up, *failed is its number within them. */
int32_t shoal_pass(shoal_sim *sim, int32_t done, int32_t count, int32_t *failed);

/* sleep.c */
void shoal_wake(shoal_sim *sim, shoal_area area);
void shoal_survey(shoal_sim *sim);
void shoal_rest(shoal_sim *sim);

/* events.c. Applies what belongs to the coming step, and gives the steps, at least 1, until more
 * is due. */
int64_t shoal_events_apply(shoal_sim *sim);
shoal_status shoal_event_check(const shoal_event *event, shoal_error *error);

/* A time within this many steps of a step's start counts as in that step, so that sums of frame
 * times, which round differently at every frame rate, all agree. */
#define SHOAL_STEP_TOLERANCE 1e-6

#endif
