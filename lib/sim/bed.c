/* Changing what lies under the water: loading it, editing a rectangle, and scrolling the window. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/float_mode.h"
#include "sim/kernels.h"
#include "sim/model.h"

void shoal_get_bed(const shoal_sim *sim, int32_t x, int32_t y, int32_t count, float *depth,
                   uint8_t *obstacles) {
    if (sim->seabed) {
        const float *seabed = shoal_row(sim, sim->seabed, y) + x;
        for (int32_t i = 0; i < count; i++) {
            depth[i] = fabsf(seabed[i]);
            obstacles[i] = signbit(seabed[i]) != 0;
        }
        return;
    }
    shoal_view_read(shoal_sim_view(sim, SHOAL_FIELD_DEPTH), x, y, count, depth);
    for (int32_t i = 0; i < count; i++)
        obstacles[i] = shoal_is_solid(sim, x + i, y);
}

void shoal_set_bed(shoal_sim *sim, int32_t x, int32_t y, int32_t count, float *depth,
                   uint8_t *obstacles) {
    if (sim->seabed) {
        float *seabed = shoal_row(sim, sim->seabed, y) + x;
        for (int32_t i = 0; i < count; i++) {
            seabed[i] = obstacles[i] ? -depth[i] : depth[i];
            depth[i] = obstacles[i] ? 0 : depth[i];
            obstacles[i] = depth[i] == 0;
        }
    }
    if (sim->depth)
        memcpy(shoal_row(sim, sim->depth, y) + x, depth, (size_t)count * sizeof *depth);
    shoal_set_solid(sim, x, y, count, obstacles);
}

/* The bed covers just the area. With keep, what it lacks stays; otherwise that takes its default.
 */
static void load(shoal_sim *sim, const shoal_bed *bed, bool keep, shoal_area area) {
    /* Read apart, so that land and obstacles can later change without each other. */
    const shoal_bed standing = {.obstacles = bed->obstacles};
    const shoal_bed floor = {.depth = bed->depth, .terrain = bed->terrain};
    for (int32_t y = area.y0; y < area.y1; y++) {
        for (int32_t x = area.x0; x < area.x1; x += SHOAL_RUN) {
            const int32_t count = shoal_lesser(SHOAL_RUN, area.x1 - x);
            const int32_t column = x - area.x0, row = y - area.y0;
            float depth[SHOAL_RUN], unused_depth[SHOAL_RUN];
            uint8_t obstacles[SHOAL_RUN], land[SHOAL_RUN];
            if (keep)
                shoal_get_bed(sim, x, y, count, depth, obstacles);
            if (!keep || bed->obstacles.data)
                shoal_bed_read(&sim->def, &standing, column, row, count, unused_depth, obstacles);
            if (!keep || shoal_bed_first(&floor).data)
                shoal_bed_read(&sim->def, &floor, column, row, count, depth, land);
            shoal_set_bed(sim, x, y, count, depth, obstacles);
        }
    }
    if (bed->sources.data)
        shoal_read_floored(sim, bed->sources, sim->sources, area);
    else if (!keep)
        shoal_clear_area(sim, sim->sources, area);
}

void shoal_bed_load(shoal_sim *sim, const shoal_bed *bed, shoal_area area) {
    load(sim, bed, false, area);
}

/* Checks a bed that is to be loaded, and raises *deepest to take it in. */
static shoal_status admit(const shoal_sim *sim, const shoal_bed *bed, int32_t width, int32_t height,
                          double *deepest, shoal_error *error) {
    if (bed->sources.data && !sim->sources)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the simulation was made without sources; give its def some, if only 0");
    SHOAL_TRY(shoal_bed_check(bed, width, height, error));
    *deepest = fmax(*deepest, shoal_deepest(&sim->def, bed->terrain));
    return shoal_stability_check(&sim->def, *deepest, error);
}

/* Deeper water may need shorter substeps, and then the previous heights must be brought nearer, so
 * that the water keeps its speed. Substeps never lengthen again, so this is rare. */
static void deepen(shoal_sim *sim, double deepest) {
    const int32_t substeps = shoal_substeps(&sim->def, deepest);
    sim->deepest = deepest;
    if (substeps == sim->substeps)
        return;
    const float shorter = (float)sim->substeps / (float)substeps;
    for (int32_t y = 0; y < sim->def.height; y++) {
        const float *now = shoal_row(sim, sim->current, y);
        float *before = shoal_row(sim, sim->previous, y);
        for (int32_t x = 0; x < sim->def.width; x++)
            before[x] = now[x] - (now[x] - before[x]) * shorter;
        shoal_floor_run(before, sim->def.width);
    }
    shoal_refresh_taps(sim, sim->previous, shoal_whole(sim));
    sim->substeps = substeps;
    sim->kernels->prepare(sim);
    shoal_edges_derive(sim);
}

static SHOAL_NOINLINE shoal_status edit(shoal_sim *sim, int32_t x, int32_t y,
                                        const shoal_bed *given, shoal_error *error) {
    const shoal_bed bed = shoal_bed_for(sim->def.model, given);
    const shoal_view first = shoal_bed_first(&bed);
    if (!first.data)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the edit has no plane that the %s model uses; see shoal_bed",
                          shoal_model_name(sim->def.model));
    double deepest = sim->deepest;
    SHOAL_TRY(shoal_view_check("the edit", first, 0, 0, error));
    SHOAL_TRY(shoal_area_check(sim, x, y, first.width, first.height, error));
    SHOAL_TRY(admit(sim, &bed, first.width, first.height, &deepest, error));
    const shoal_area area = {x, y, x + first.width, y + first.height};
    deepen(sim, deepest);
    load(sim, &bed, true, area);
    shoal_classify(sim, area);
    shoal_dry_solids(sim, area);
    shoal_wake(sim, area);
    return SHOAL_OK;
}

shoal_status shoal_sim_edit(shoal_sim *sim, int32_t x, int32_t y, const shoal_bed *bed,
                            shoal_error *error) {
    SHOAL_REQUIRE(sim);
    SHOAL_REQUIRE(bed);
    SHOAL_RETURN_IN_DEFAULT_MODE(edit(sim, x, y, bed, error));
}

/* Row y takes the cells of row y + dy, from dx on. */
static void slide_row(shoal_sim *sim, shoal_area kept, int32_t dx, int32_t dy, int32_t y) {
    float *const planes[] = {sim->current, sim->previous, sim->depth,
                             sim->seabed,  sim->sources,  sim->foam};
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        if (planes[i])
            memmove(shoal_row(sim, planes[i], y) + kept.x0,
                    shoal_row(sim, planes[i], y + dy) + kept.x0 + dx,
                    (size_t)(kept.x1 - kept.x0) * sizeof(float));

    uint16_t before[SHOAL_MAX_SIDE / SHOAL_GROUP + 2] = {0};
    for (int32_t i = 0; i < sim->row_groups; i++)
        before[i + 1] = shoal_row_groups(sim, y + dy)[i].solid;
    shoal_group *groups = shoal_row_groups(sim, y);
    for (int32_t i = kept.x0 / SHOAL_GROUP; i < shoal_groups_over(kept.x1); i++) {
        const int32_t from = (i + 1) * SHOAL_GROUP + dx;
        const uint32_t pair = before[from / SHOAL_GROUP] | (uint32_t)before[from / SHOAL_GROUP + 1]
                                                               << SHOAL_GROUP;
        groups[i].solid = (uint16_t)(pair >> from % SHOAL_GROUP);
    }
    groups[sim->row_groups - 1].solid |= shoal_past_end(sim);
}

static shoal_bed crop_bed(const shoal_bed *bed, shoal_area area) {
    const int32_t width = area.x1 - area.x0, height = area.y1 - area.y0;
    return (shoal_bed){shoal_view_crop(bed->depth, area.x0, area.y0, width, height),
                       shoal_view_crop(bed->terrain, area.x0, area.y0, width, height),
                       shoal_view_crop(bed->obstacles, area.x0, area.y0, width, height),
                       shoal_view_crop(bed->sources, area.x0, area.y0, width, height)};
}

static shoal_status check_window(const shoal_sim *sim, const shoal_bed *bed, shoal_error *error) {
    const shoal_view planes[] = {bed->depth, bed->terrain, bed->obstacles, bed->sources};
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        if (planes[i].data)
            SHOAL_TRY(shoal_view_check("a plane of the new window", planes[i], sim->def.width,
                                       sim->def.height, error));
    if (sim->def.model == SHOAL_MODEL_OCEAN && !bed->terrain.data)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "the new window has no terrain, which the ocean model needs; give some");
    return SHOAL_OK;
}

static bool is_empty(shoal_area area) {
    return area.x0 >= area.x1 || area.y0 >= area.y1;
}

static SHOAL_NOINLINE shoal_status scroll(shoal_sim *sim, int32_t far_x, int32_t far_y,
                                          const shoal_bed *given, shoal_error *error) {
    const shoal_bed bed = given ? shoal_bed_for(sim->def.model, given) : (shoal_bed){0};
    SHOAL_TRY(check_window(sim, &bed, error));
    const int32_t width = sim->def.width, height = sim->def.height;
    const int32_t dx = shoal_greater(-width, shoal_lesser(far_x, width));
    const int32_t dy = shoal_greater(-height, shoal_lesser(far_y, height));
    const shoal_area kept = shoal_grown(sim, (shoal_area){-dx, -dy, width - dx, height - dy}, 0);
    const shoal_area fresh[] = {{0, dy > 0 ? kept.y1 : 0, width, dy > 0 ? height : kept.y0},
                                {dx > 0 ? kept.x1 : 0, kept.y0, dx > 0 ? width : kept.x0, kept.y1}};
    double deepest = sim->deepest;
    for (size_t i = 0; i < 2; i++) {
        const shoal_area area = fresh[i];
        if (is_empty(area))
            continue;
        const shoal_bed part = crop_bed(&bed, area);
        SHOAL_TRY(admit(sim, &part, area.x1 - area.x0, area.y1 - area.y0, &deepest, error));
    }
    if (dx == 0 && dy == 0)
        return SHOAL_OK;

    deepen(sim, deepest);
    for (int32_t i = 0; !is_empty(kept) && i < kept.y1 - kept.y0; i++)
        slide_row(sim, kept, dx, dy, dy > 0 ? kept.y0 + i : kept.y1 - 1 - i);
    for (size_t i = 0; i < 2; i++) {
        if (is_empty(fresh[i]))
            continue;
        const shoal_bed part = crop_bed(&bed, fresh[i]);
        shoal_bed_load(sim, &part, fresh[i]);
        shoal_flatten(sim, fresh[i]);
    }
    sim->window_x += far_x;
    sim->window_y += far_y;
    shoal_sim_derive(sim);
    return SHOAL_OK;
}

shoal_status shoal_sim_scroll(shoal_sim *sim, int32_t dx, int32_t dy, const shoal_bed *bed,
                              shoal_error *error) {
    SHOAL_REQUIRE(sim);
    SHOAL_RETURN_IN_DEFAULT_MODE(scroll(sim, dx, dy, bed, error));
}
