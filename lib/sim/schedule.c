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
#include <string.h>

#include "core/float_mode.h"
#include "sim/kernels.h"
#include "sim/plan.h"

typedef struct pass {
    const shoal_sim *sim;
    shoal_plan plan;
    shoal_substep substeps[SHOAL_MAX_PASS];
    int32_t borders[SHOAL_MAX_BANDS + 1]; /* the first row of each band, and the grid's height */
    int8_t failed[SHOAL_MAX_BANDS];       /* the first substep that blew up in each */
} pass;

/* Substep s covers rows low + s * low_slope to high + s * high_slope. */
typedef struct band {
    int32_t low, high, low_slope, high_slope;
} band;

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
static bool step_area(const pass *job, int32_t s, const shoal_ring *ring, shoal_area groups) {
    const shoal_sim *sim = job->sim;
    sim->kernels->step(sim, &job->substeps[s], ring, groups);
    return !shoal_float_may_have_overflowed() ||
           sim->kernels->is_finite(sim, job->substeps[s].next, groups);
}

/* The rows that any substep of a band covers. */
static band hull_of(band rows, int32_t last) {
    return (band){.low = rows.low + shoal_lesser(0, last * rows.low_slope),
                  .high = rows.high + shoal_greater(0, last * rows.high_slope)};
}

static shoal_ring ring_for(const pass *job, int32_t index, int32_t tile) {
    const shoal_plan plan = job->plan;
    if (!plan.ring_groups)
        return shoal_kept_ring(job->sim);
    const int32_t last = plan.substeps - 1, rows = plan.front_rows + last;
    const size_t bytes = (size_t)rows * (size_t)plan.ring_groups * SHOAL_GROUP_WEIGHT_BYTES;
    return (shoal_ring){job->sim->weights + (size_t)index * bytes, rows, plan.ring_groups,
                        shoal_greater(tile - last, 0)};
}

static void sweep_tile(pass *job, int32_t index, band rows, int32_t tile) {
    const shoal_sim *sim = job->sim;
    const shoal_plan plan = job->plan;
    const int32_t last = plan.substeps - 1, east = tile + plan.tile_groups;
    const int32_t end = rows.high + last * (rows.high_slope + 1);
    const band hull = hull_of(rows, last);
    const shoal_ring ring = ring_for(job, index, tile);
    const shoal_ring *stored = plan.ring_groups || sim->keeps_weights ? &ring : NULL;
    for (int32_t front = rows.low; front < end; front += plan.front_rows) {
        const shoal_area fresh = {ring.first_group, front == rows.low ? hull.low : front,
                                  shoal_lesser(east, sim->row_groups),
                                  shoal_lesser(front + plan.front_rows, hull.high)};
        if (plan.ring_groups)
            sim->kernels->weigh(sim, &ring, fresh);
        for (int32_t s = 0; s <= last; s++) {
            const shoal_area piece = {
                shoal_greater(tile - s, 0), shoal_greater(front - s, rows.low + s * rows.low_slope),
                shoal_lesser(east - s, sim->row_groups),
                shoal_lesser(front + plan.front_rows - s, rows.high + s * rows.high_slope)};
            if (piece.x0 < piece.x1 && piece.y0 < piece.y1 && !step_area(job, s, stored, piece) &&
                s < job->failed[index])
                job->failed[index] = (int8_t)s;
        }
    }
}

static void sweep(pass *job, int32_t index, band rows) {
    const int32_t reach = job->sim->row_groups + job->plan.substeps - 1;
    for (int32_t tile = 0; tile < reach; tile += job->plan.tile_groups)
        sweep_tile(job, index, rows, tile);
}

/* Walls need no triangles, but bands that shrink from them too give every thread one to fill. */
static bool has_triangles(const pass *job) {
    return job->plan.substeps > 1 && (job->plan.bands > 1 || shoal_wraps(job->sim, SHOAL_SOUTH));
}

static void sweep_trapezoid(int32_t index, void *context) {
    pass *job = context;
    const int32_t slope = has_triangles(job);
    sweep(job, index, (band){job->borders[index], job->borders[index + 1], slope, -slope});
}

/* The one at the top of a band. The last is half at each end of the grid. */
static void sweep_triangle(int32_t index, void *context) {
    pass *job = context;
    sweep(job, index, (band){job->borders[index + 1], job->borders[index + 1], -1, 1});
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
                            .streams = plan.streams && s == 0};
        sim->previous = sim->current;
        sim->current = job.substeps[s].next;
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
