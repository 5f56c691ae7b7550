/* A pass: several substeps over the grid, in place, with each cell fetched from memory once.
 *
 * Substep s of a cell needs substep s - 1 of its neighbours, and replaces substep s - 2 of itself.
 * So any order will do in which each substep trails the one before by a cell. Three cuts keep that:
 *
 *  - Bands of rows, for threads. A band gives up a row at each end with every substep, making a
 *    trapezoid that needs nothing from its neighbours. Then the triangles between are filled in.
 *  - Tiles across a band, for the cache. A tile moves one group west with every substep.
 *  - A wavefront up a tile. Each substep works one row behind the one before, on rows that are
 *    still in the cache. */
#include "sim/schedule.h"

#include <string.h>

#include "core/float_mode.h"
#include "sim/kernels.h"

/* Less work than this, in row_work's units, takes about as long as waking a thread. */
#define LEAST_WORK_PER_BAND 3072

#define MAX_BANDS 256

typedef struct pass {
    const shoal_sim *sim;
    shoal_plan plan;
    shoal_substep substeps[SHOAL_MAX_PASS];
    int32_t borders[MAX_BANDS + 1]; /* the first row of each band, and the grid's height */
    int8_t failed[MAX_BANDS];       /* the first substep that blew up in each */
} pass;

/* Substep s covers rows low + s * low_slope to high + s * high_slope. */
typedef struct band {
    int32_t low, high, low_slope, high_slope;
} band;

static bool wraps(const shoal_sim *sim, shoal_side side) {
    return sim->def.edges[side] == SHOAL_EDGE_WRAP;
}

/* A band must be tall enough for the triangles at both its ends. */
static int32_t substeps_within(int32_t height, shoal_plan plan) {
    return shoal_lesser(plan.substeps, shoal_greater(height / plan.bands / 2, 1));
}

shoal_plan shoal_plan_pass(const shoal_sim *sim, int32_t substeps) {
    const shoal_host *host = &sim->host;
    const int32_t height = sim->def.height;
    shoal_plan plan = {.substeps = shoal_lesser(substeps, SHOAL_MAX_PASS), .front_rows = 16};
    if (host->tile_steps > 0)
        plan.substeps = shoal_lesser(plan.substeps, host->tile_steps);

    plan.bands = shoal_lesser(shoal_lesser(host->threads, MAX_BANDS), (height + 1) / 2);
    /* A host that sets the tiles gets the threads that it asks for, however small the grid. */
    while (plan.bands > 1 && host->tile_steps == 0 &&
           sim->total_work * substeps_within(height, plan) <
               (int64_t)LEAST_WORK_PER_BAND * plan.bands)
        plan.bands--;
    if (plan.bands > 1 || wraps(sim, SHOAL_SOUTH))
        plan.substeps = substeps_within(height, plan);

    /* Stored weights save a third of the arithmetic for twice the memory traffic, which a lone step
     * gains from only while the grid stays in a fast cache. */
    const size_t band_bytes = sim->bytes / (size_t)plan.bands;
    plan.cached = sim->weights && (plan.substeps > 1 || band_bytes <= sim->fast_cache_bytes);
    plan.streams = band_bytes > sim->cache_bytes;

    /* A tile is as wide as lets the wavefront's rows stay in the cache. */
    const size_t group_bytes = SHOAL_GROUP * sizeof(float) * (plan.cached ? 7 : 3);
    const size_t fitting =
        sim->fast_cache_bytes / (size_t)(plan.substeps + plan.front_rows) / group_bytes;
    plan.tile_groups = host->tile_width ? shoal_groups_over(host->tile_width)
                                        : shoal_greater((int32_t)fitting, 32);
    if (plan.substeps == 1 || wraps(sim, SHOAL_WEST) ||
        (!host->tile_width && plan.tile_groups >= sim->row_groups))
        plan.tile_groups = sim->row_groups + plan.substeps;
    return plan;
}

/* Gives each band the same work, as far as their least height allows. */
static void place_borders(pass *job) {
    const shoal_sim *sim = job->sim;
    const int32_t bands = job->plan.bands, height = sim->def.height;
    const int32_t least = job->plan.substeps == 1 ? 1 : 2 * job->plan.substeps;
    int64_t work = 0;
    int32_t y = 0;
    for (int32_t i = 0; i < bands; i++) {
        job->borders[i] = y;
        const int32_t earliest = y + least, latest = height - (bands - 1 - i) * least;
        const int64_t share = sim->total_work * (i + 1) / bands;
        while (i < bands - 1 && y < latest && (y < earliest || work < share))
            work += sim->row_work[y++];
    }
    job->borders[bands] = height;
}

/* Whether the heights stayed finite. They can only cease to by overflow, and asking the processor
 * whether there has been one is far cheaper than looking at every cell. */
static bool step_area(const pass *job, int32_t s, shoal_area groups) {
    const shoal_sim *sim = job->sim;
    sim->kernels->step(sim, &job->substeps[s], groups);
    return !shoal_float_may_have_overflowed() ||
           sim->kernels->is_finite(sim, job->substeps[s].next, groups);
}

/* Rows past the top are the bottom ones again: the last triangle is half at each end. */
static bool step_piece(const pass *job, int32_t s, shoal_area piece) {
    const int32_t height = job->sim->def.height;
    const shoal_area wrapped = {piece.x0, shoal_greater(piece.y0 - height, 0), piece.x1,
                                piece.y1 - height};
    piece.y1 = shoal_lesser(piece.y1, height);
    const bool finite = step_area(job, s, piece);
    return (wrapped.y1 <= 0 || step_area(job, s, wrapped)) && finite;
}

static void sweep(pass *job, int32_t index, band rows) {
    const shoal_plan plan = job->plan;
    const int32_t groups = job->sim->row_groups, last = plan.substeps - 1;
    const int32_t end = rows.high + last * (rows.high_slope + 1);
    for (int32_t tile = 0; tile - last < groups; tile += plan.tile_groups) {
        for (int32_t front = rows.low; front < end; front += plan.front_rows) {
            for (int32_t s = 0; s <= last; s++) {
                const shoal_area piece = {
                    shoal_greater(tile - s, 0),
                    shoal_greater(front - s, rows.low + s * rows.low_slope),
                    shoal_lesser(tile + plan.tile_groups - s, groups),
                    shoal_lesser(front + plan.front_rows - s, rows.high + s * rows.high_slope)};
                if (piece.x0 < piece.x1 && piece.y0 < piece.y1 && !step_piece(job, s, piece) &&
                    s < job->failed[index])
                    job->failed[index] = (int8_t)s;
            }
        }
    }
}

/* Walls need no triangles, but bands that shrink from them too give every thread one to fill. */
static bool has_triangles(const pass *job) {
    return job->plan.substeps > 1 && (job->plan.bands > 1 || wraps(job->sim, SHOAL_SOUTH));
}

static void sweep_trapezoid(int32_t index, void *context) {
    pass *job = context;
    const int32_t slope = has_triangles(job);
    sweep(job, index, (band){job->borders[index], job->borders[index + 1], slope, -slope});
}

/* The one at the top of a band. */
static void sweep_triangle(int32_t index, void *context) {
    pass *job = context;
    sweep(job, index, (band){job->borders[index + 1], job->borders[index + 1], -1, 1});
}

static void weigh_band(int32_t index, void *context) {
    const pass *job = context;
    job->sim->kernels->weigh(job->sim, (shoal_area){0, job->borders[index], job->sim->row_groups,
                                                    job->borders[index + 1]});
}

int32_t shoal_pass(shoal_sim *sim, int32_t done, int32_t count, int32_t *failed) {
    pass job;
    job.sim = sim;
    job.plan = shoal_plan_pass(sim, count);
    const shoal_plan plan = job.plan;
    place_borders(&job);
    memset(job.failed, SHOAL_MAX_PASS, sizeof job.failed);
    for (int32_t s = 0; s < plan.substeps; s++) {
        const int64_t step = sim->steps + (done + s) / sim->substeps;
        const int32_t within = (done + s) % sim->substeps;
        job.substeps[s] =
            (shoal_substep){.current = sim->current,
                            .next = sim->previous,
                            .time = ((double)step + (double)within / sim->substeps) * sim->def.dt,
                            .ends_step = within == sim->substeps - 1,
                            .streams = plan.streams && s == 0,
                            .cached = plan.cached};
        sim->previous = sim->current;
        sim->current = job.substeps[s].next;
    }

    if (plan.cached && !sim->weights_ready) {
        shoal_parallel_for(&sim->host, weigh_band, plan.bands, &job);
        sim->weights_ready = true;
    }
    shoal_parallel_for(&sim->host, sweep_trapezoid, plan.bands, &job);
    if (has_triangles(&job))
        shoal_parallel_for(&sim->host, sweep_triangle, plan.bands, &job);

    int32_t first = SHOAL_MAX_PASS;
    for (int32_t i = 0; i < plan.bands; i++)
        first = shoal_lesser(first, job.failed[i]);
    if (first < SHOAL_MAX_PASS)
        *failed = first;
    return plan.substeps;
}
