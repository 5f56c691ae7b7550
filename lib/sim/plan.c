/* Choosing the sizes of a pass, and where its weights come from. No choice here changes a result.
 *
 * Reading a cell's weights takes a quarter less arithmetic than working them out from depth, but
 * twice the memory traffic. So a grid that fits a cache with all of them keeps them. On a larger
 * one, a pass stores those of the rows under its wavefront, and a lone step stores none. */
#include "sim/plan.h"

enum {
    LEAST_WORK_PER_BAND = 3072, /* in row_work's units: about the time to wake a thread */
    LEAST_STORED_PASS = 4,      /* fewer substeps do not repay storing weights */
    NARROWEST_TILE = 32,        /* in groups */
    WIDEST_TILE = 256,
    TALLEST_FRONT = 64,
    LARGEST_PIECE = 256 << 10, /* bytes */
    LARGEST_KEPT = 2 << 20,    /* bytes a thread: past that, a lone step is as fast without */

    /* Weights get no room that would take the whole past this, unless it is little anyway. */
    MOST_CELL_BYTES = 39,
    LITTLE_ROOM = 128 << 10
};

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* What stepping a group touches. */
static uint64_t group_bytes(const shoal_sim *sim, bool with_weights) {
    const uint64_t plane = SHOAL_GROUP * sizeof(float);
    if (sim->def.model == SHOAL_MODEL_RIPPLE)
        return 2 * plane;
    return 3 * plane + (with_weights ? SHOAL_GROUP_WEIGHT_BYTES : 0);
}

/* A substep takes the front's rows in one piece, which must still be in the level 2 cache when
 * breaking or the next substep comes to it. */
static int32_t piece_groups(const shoal_sim *sim, bool with_weights) {
    return (int32_t)(smaller(sim->cache_bytes / 2, LARGEST_PIECE) / group_bytes(sim, with_weights));
}

/* The rows that trail the front must stay in a fast cache too. */
static int32_t widest_tile(const shoal_sim *sim) {
    const uint64_t rows = SHOAL_MAX_PASS * 3 / 2;
    const uint64_t fitting = sim->fast_cache_bytes / rows / group_bytes(sim, true);
    return shoal_greater((int32_t)smaller(fitting, WIDEST_TILE), NARROWEST_TILE);
}

void shoal_plan_weights(shoal_sim *sim, uint64_t other_bytes) {
    if (sim->def.model == SHOAL_MODEL_RIPPLE)
        return;
    const uint64_t threads = smaller((uint64_t)sim->host.threads, SHOAL_MAX_BANDS);
    const uint64_t height = (uint64_t)sim->def.height, groups = (uint64_t)sim->row_groups;
    const uint64_t allowed = MOST_CELL_BYTES * height * (uint64_t)sim->def.width;
    const uint64_t spare =
        allowed > other_bytes + LITTLE_ROOM ? allowed - other_bytes : LITTLE_ROOM;
    const uint64_t whole = height * groups * SHOAL_GROUP_WEIGHT_BYTES;
    /* A host that sets tile_steps gets the ways of a large grid, however small its own. */
    sim->keeps_weights =
        sim->host.tile_steps == 0 && whole <= spare &&
        whole + other_bytes <= threads * smaller(sim->fast_cache_bytes, LARGEST_KEPT);

    /* An even tile can pass the widest by its lean, and a ring holds that lean again. */
    const int32_t widest_ring = widest_tile(sim) + 2 * SHOAL_MAX_PASS;
    const uint64_t ring_groups = smaller(groups, (uint64_t)widest_ring);
    const uint64_t ring = (uint64_t)piece_groups(sim, true) + (SHOAL_MAX_PASS + 1) * ring_groups;
    const uint64_t rings = threads * ring * SHOAL_GROUP_WEIGHT_BYTES;
    sim->weight_bytes = (size_t)(sim->keeps_weights ? whole : smaller(rings, spare));
}

/* A band must be tall enough for the triangles at both its ends. */
static int32_t substeps_within(int32_t height, shoal_plan plan) {
    return shoal_lesser(plan.substeps, shoal_greater(height / plan.bands / 2, 1));
}

static shoal_plan plan_bands(const shoal_sim *sim, int32_t substeps) {
    const shoal_host *host = &sim->host;
    const int32_t height = sim->def.height;
    shoal_plan plan = {.substeps = shoal_lesser(substeps, SHOAL_MAX_PASS)};
    if (host->tile_steps > 0)
        plan.substeps = shoal_lesser(plan.substeps, host->tile_steps);

    plan.bands = shoal_lesser(shoal_lesser(host->threads, SHOAL_MAX_BANDS), (height + 1) / 2);
    /* A host that sets tile_steps gets the threads that it asks for, however small the grid. */
    while (plan.bands > 1 && host->tile_steps == 0 &&
           sim->total_work * substeps_within(height, plan) <
               (int64_t)LEAST_WORK_PER_BAND * plan.bands)
        plan.bands--;
    if (plan.bands > 1 || shoal_wraps(sim, SHOAL_SOUTH))
        plan.substeps = substeps_within(height, plan);
    return plan;
}

/* Every row of a tile has a cost to start, so tiles are few and even. */
static int32_t tile_groups(const shoal_sim *sim, int32_t substeps) {
    /* Tiles move west, so together they must reach this far east. */
    const int32_t reach = sim->row_groups + substeps - 1;
    if (substeps == 1 || shoal_wraps(sim, SHOAL_WEST))
        return reach;
    if (sim->host.tile_width)
        return shoal_groups_over(sim->host.tile_width);
    const int32_t tiles = (sim->row_groups - 1) / widest_tile(sim) + 1;
    return (reach + tiles - 1) / tiles;
}

shoal_plan shoal_plan_pass(const shoal_sim *sim, int32_t substeps) {
    shoal_plan plan = plan_bands(sim, substeps);
    plan.streams = (sim->bytes - sim->weight_bytes) / (size_t)plan.bands > sim->fast_cache_bytes;
    plan.tile_groups = tile_groups(sim, plan.substeps);
    const int32_t cached_rows =
        piece_groups(sim, plan.substeps > 1) / shoal_lesser(plan.tile_groups, sim->row_groups);
    plan.front_rows = shoal_greater(2, shoal_lesser(cached_rows, TALLEST_FRONT));

    /* A ring holds the front, and a row and a group more for each substep that trails it. */
    const int32_t trailing = plan.substeps - 1;
    const int32_t ring_groups = shoal_lesser(plan.tile_groups + trailing, sim->row_groups);
    const size_t row_bytes = (size_t)ring_groups * SHOAL_GROUP_WEIGHT_BYTES;
    const int32_t spare_rows =
        (int32_t)(sim->weight_bytes / (size_t)plan.bands / row_bytes) - trailing;
    if (!sim->keeps_weights && plan.substeps >= LEAST_STORED_PASS && spare_rows >= 2) {
        plan.ring_groups = ring_groups;
        plan.front_rows = shoal_lesser(plan.front_rows, spare_rows);
    }
    return plan;
}
