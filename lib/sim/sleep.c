/* Still water: skipping it, which is exact, and resting it, which is not.
 *
 * A block sleeps while it and its eight neighbours are all zero. Nothing travels more than a cell
 * in a substep, so one survey holds for as many substeps as a block has cells along a side. */
#include <math.h>
#include <string.h>

#include "sim/state.h"

enum {
    ASLEEP = 1,
    STIRRING = 2, /* as the last survey found it */
    NEAR_STIRRING = 4
};

static int32_t block_of(int32_t cell, int32_t blocks) {
    return shoal_lesser(cell / SHOAL_BLOCK, blocks - 1);
}

static uint8_t *block_at(const shoal_sim *sim, int32_t x, int32_t y) {
    return sim->blocks + (ptrdiff_t)y * sim->blocks_x + x;
}

static shoal_area cells_of(const shoal_sim *sim, int32_t x, int32_t y) {
    return (shoal_area){x * SHOAL_BLOCK, y * SHOAL_BLOCK,
                        x + 1 < sim->blocks_x ? (x + 1) * SHOAL_BLOCK : sim->def.width,
                        y + 1 < sim->blocks_y ? (y + 1) * SHOAL_BLOCK : sim->def.height};
}

static shoal_area blocks_of(const shoal_sim *sim, shoal_area cells) {
    return (shoal_area){block_of(cells.x0, sim->blocks_x), block_of(cells.y0, sim->blocks_y),
                        block_of(cells.x1 - 1, sim->blocks_x) + 1,
                        block_of(cells.y1 - 1, sim->blocks_y) + 1};
}

static void set_asleep(shoal_sim *sim, int32_t x, int32_t y, bool asleep) {
    uint8_t *block = block_at(sim, x, y);
    if ((*block & ASLEEP) == asleep)
        return;
    *block ^= ASLEEP;
    sim->blocks_asleep += asleep ? 1 : -1;
    shoal_set_asleep(sim, cells_of(sim, x, y), asleep);
}

/* A neighbour's place along one axis, or -1 past an edge that does not wrap. */
static int32_t neighbour(int32_t place, int32_t blocks, shoal_edge edge) {
    if (place >= 0 && place < blocks)
        return place;
    return edge == SHOAL_EDGE_WRAP ? (place + blocks) % blocks : -1;
}

/* Wakes those blocks and the ring round them. */
static void wake_around(shoal_sim *sim, shoal_area blocks) {
    for (int32_t row = blocks.y0 - 1; row <= blocks.y1; row++) {
        const int32_t y = neighbour(row, sim->blocks_y, sim->def.edges[SHOAL_SOUTH]);
        for (int32_t column = blocks.x0 - 1; y >= 0 && column <= blocks.x1; column++) {
            const int32_t x = neighbour(column, sim->blocks_x, sim->def.edges[SHOAL_WEST]);
            if (x < 0)
                continue;
            *block_at(sim, x, y) |= NEAR_STIRRING;
            set_asleep(sim, x, y, false);
        }
    }
}

void shoal_wake(shoal_sim *sim, shoal_area area) {
    if (sim->blocks_asleep > 0)
        wake_around(sim, blocks_of(sim, area));
}

/* Whether any cell of a plane is at least that high or low. Lively water shows in the first row. */
static bool reaches(const shoal_sim *sim, float *plane, shoal_area area, float height) {
    for (int32_t y = area.y0; plane && y < area.y1; y++) {
        const float *cells = shoal_row(sim, plane, y);
        int32_t count = 0;
        for (int32_t x = area.x0; x < area.x1; x++)
            count += fabsf(cells[x]) >= height;
        if (count > 0)
            return true;
    }
    return false;
}

static void survey_row(int32_t y, void *context) {
    const shoal_sim *sim = context;
    const float least = 0x1p-149f;
    for (int32_t x = 0; x < sim->blocks_x; x++) {
        uint8_t *block = block_at(sim, x, y);
        const shoal_area area = cells_of(sim, x, y);
        *block &= ASLEEP;
        if (!*block &&
            (reaches(sim, sim->current, area, least) || reaches(sim, sim->previous, area, least) ||
             reaches(sim, sim->foam, area, least) || reaches(sim, sim->sources, area, least) ||
             (shoal_has_incoming(sim) && shoal_absorbs(sim, area))))
            *block = STIRRING;
    }
}

void shoal_survey(shoal_sim *sim) {
    /* A glance at a few blocks is quicker than waking threads. */
    shoal_host host = sim->host;
    if (sim->blocks_x * sim->blocks_y - sim->blocks_asleep < 1024)
        host.threads = 1;
    shoal_parallel_for(&host, survey_row, sim->blocks_y, sim);
    for (int32_t y = 0; y < sim->blocks_y; y++)
        for (int32_t x = 0; x < sim->blocks_x; x++)
            if (*block_at(sim, x, y) & STIRRING)
                wake_around(sim, (shoal_area){x, y, x + 1, y + 1});
    for (int32_t y = 0; y < sim->blocks_y; y++)
        for (int32_t x = 0; x < sim->blocks_x; x++)
            if (!(*block_at(sim, x, y) & NEAR_STIRRING))
                set_asleep(sim, x, y, true);
    sim->survey_in = SHOAL_BLOCK;
}

static bool all_asleep(const shoal_sim *sim, shoal_area cells) {
    const shoal_area blocks = blocks_of(sim, cells);
    for (int32_t y = blocks.y0; y < blocks.y1; y++)
        for (int32_t x = blocks.x0; x < blocks.x1; x++)
            if (!(*block_at(sim, x, y) & ASLEEP))
                return false;
    return true;
}

/* The cell, 0 or before it, where the first block of the world's own grid starts. */
static int32_t first_world_block(double origin, double cell_size, int64_t window) {
    const int64_t cell = (int64_t)floor(origin / cell_size + 0.5) + window;
    return -(int32_t)((uint64_t)cell % SHOAL_BLOCK);
}

/* These blocks are fixed in the world, unlike those that sleep, so scrolling changes no result. */
void shoal_rest(shoal_sim *sim) {
    const shoal_sim_def *def = &sim->def;
    const int32_t x0 = first_world_block(def->origin_x, def->cell_size, sim->window_x);
    const int32_t y0 = first_world_block(def->origin_y, def->cell_size, sim->window_y);
    for (int32_t y = y0; y < def->height; y += SHOAL_BLOCK) {
        for (int32_t x = x0; x < def->width; x += SHOAL_BLOCK) {
            const shoal_area area =
                shoal_grown(sim, (shoal_area){x, y, x + SHOAL_BLOCK, y + SHOAL_BLOCK}, 0);
            if (all_asleep(sim, area) || reaches(sim, sim->current, area, def->rest_height) ||
                reaches(sim, sim->previous, area, def->rest_height))
                continue;
            shoal_clear_area(sim, sim->current, area);
            shoal_clear_area(sim, sim->previous, area);
        }
    }
}
