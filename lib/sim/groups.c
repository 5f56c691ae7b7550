/* The table that tells the kernel what work each group of cells needs. */
#include "sim/kernels.h"

/* Roughly the time that a group of each kind takes, for sharing rows out between threads. */
static const int32_t kind_work[] = {[SHOAL_KIND_LAND] = 0,
                                    [SHOAL_KIND_DEEP] = 2,
                                    [SHOAL_KIND_SURF] = 4,
                                    [SHOAL_KIND_SHORE] = 4,
                                    [SHOAL_KIND_FULL] = 8};

static void set_work(shoal_sim *sim, int32_t y, shoal_group *group, uint32_t kind) {
    const int32_t before = kind_work[shoal_group_work(*group)];
    group->kind = (uint8_t)kind;
    const int32_t more = kind_work[shoal_group_work(*group)] - before;
    sim->row_work[y] += more;
    sim->total_work += more;
}

/* Recounts the runs of groups first..end-1, and of those before them that lead in. */
static void count_runs(const shoal_sim *sim, shoal_group *groups, int32_t first, int32_t end) {
    for (int32_t i = end - 1; i >= 0; i--) {
        const bool joins = i + 1 < sim->row_groups &&
                           shoal_group_work(groups[i]) == shoal_group_work(groups[i + 1]);
        const uint8_t run = (uint8_t)(joins ? shoal_lesser(groups[i + 1].run + 1, UINT8_MAX) : 1);
        if (i < first && groups[i].run == run)
            return;
        groups[i].run = run;
    }
}

static bool any_nonzero(const float *cells) {
    int32_t count = 0;
    for (int32_t i = 0; i < SHOAL_GROUP; i++)
        count += cells[i] != 0;
    return count > 0;
}

static bool any_below(const float *cells, float limit) {
    int32_t count = 0;
    for (int32_t i = 0; i < SHOAL_GROUP; i++)
        count += cells[i] < limit;
    return count > 0;
}

static bool borders_solid(const shoal_sim *sim, int32_t index, int32_t y) {
    const shoal_group *group = shoal_row_groups(sim, y) + index;
    return (index > 0 && group[-1].solid >> (SHOAL_GROUP - 1)) ||
           (index + 1 < sim->row_groups && group[1].solid & 1) ||
           (y > 0 && group[-sim->row_groups].solid) ||
           (y + 1 < sim->def.height && group[sim->row_groups].solid);
}

static shoal_kind kind_of(const shoal_sim *sim, int32_t index, int32_t y) {
    const uint16_t solid = shoal_row_groups(sim, y)[index].solid;
    const int32_t x = index * SHOAL_GROUP;
    if (solid == UINT16_MAX)
        return SHOAL_KIND_LAND;
    if (shoal_absorbs(sim, (shoal_area){x, y, x + SHOAL_GROUP, y + 1}) ||
        (sim->sources && any_nonzero(shoal_row(sim, sim->sources, y) + x)))
        return SHOAL_KIND_FULL;
    if (solid || (sim->def.model == SHOAL_MODEL_OCEAN && borders_solid(sim, index, y)))
        return SHOAL_KIND_SHORE;
    if (sim->def.model == SHOAL_MODEL_SHADER &&
        any_below(shoal_row(sim, sim->depth, y) + x, sim->def.break_depth))
        return SHOAL_KIND_SURF;
    return SHOAL_KIND_DEEP;
}

static shoal_area in_groups(shoal_area cells) {
    return (shoal_area){cells.x0 / SHOAL_GROUP, cells.y0, shoal_groups_over(cells.x1), cells.y1};
}

void shoal_classify(shoal_sim *sim, shoal_area area) {
    if (sim->depth)
        shoal_refresh_taps(sim, sim->depth, area);
    /* A cell's kind and weights depend on its neighbours too. */
    const shoal_area span = in_groups(shoal_grown(sim, area, 1));
    for (int32_t y = span.y0; y < span.y1; y++) {
        shoal_group *groups = shoal_row_groups(sim, y);
        for (int32_t i = span.x0; i < span.x1; i++)
            set_work(sim, y, &groups[i], kind_of(sim, i, y) | (groups[i].kind & SHOAL_ASLEEP));
        count_runs(sim, groups, span.x0, span.x1);
    }
    if (sim->keeps_weights) {
        const shoal_ring kept = shoal_kept_ring(sim);
        sim->kernels->weigh(sim, &kept, span);
    }
}

void shoal_set_asleep(shoal_sim *sim, shoal_area area, bool asleep) {
    const shoal_area span = in_groups(area);
    for (int32_t y = span.y0; y < span.y1; y++) {
        shoal_group *groups = shoal_row_groups(sim, y);
        for (int32_t i = span.x0; i < span.x1; i++)
            set_work(sim, y, &groups[i],
                     groups[i].kind % SHOAL_ASLEEP + (asleep ? SHOAL_ASLEEP : 0u));
        count_runs(sim, groups, span.x0, span.x1);
    }
}

void shoal_set_solid(shoal_sim *sim, int32_t x, int32_t y, int32_t count, const uint8_t *solid) {
    shoal_group *groups = shoal_row_groups(sim, y);
    for (const int32_t end = x + count; x < end;) {
        const int32_t lane = x % SHOAL_GROUP, lanes = shoal_lesser(SHOAL_GROUP - lane, end - x);
        uint32_t bits = 0;
        for (int32_t i = 0; i < lanes; i++)
            bits |= (uint32_t)solid[i] << i;
        shoal_group *group = &groups[x / SHOAL_GROUP];
        group->solid = (uint16_t)((group->solid & ~(((1u << lanes) - 1) << lane)) | bits << lane);
        solid += lanes;
        x += lanes;
    }
}
