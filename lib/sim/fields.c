/* Heights and the other fields, in and out. */
#include "core/simd.h"

#include <shoal/gpu/exact.h>

#include "core/error.h"
#include "sim/state.h"

shoal_status shoal_area_check(const shoal_sim *sim, int32_t x, int32_t y, int32_t width,
                              int32_t height, shoal_error *error) {
    if (x >= 0 && y >= 0 && x <= sim->def.width - width && y <= sim->def.height - height)
        return SHOAL_OK;
    return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                      "%dx%d cells from (%d, %d) leave the %dx%d grid; move or crop them", width,
                      height, x, y, sim->def.width, sim->def.height);
}

void shoal_refresh_taps(const shoal_sim *sim, float *plane, shoal_area area) {
    if (area.x0 > 0 && area.x1 < sim->def.width)
        return;
    for (int32_t y = area.y0; y < area.y1; y++) {
        shoal_set_tap(shoal_tap_past(sim, SHOAL_WEST), shoal_row(sim, plane, y));
        shoal_set_tap(shoal_tap_past(sim, SHOAL_EAST), shoal_row(sim, plane, y));
    }
}

void shoal_heights_changed(shoal_sim *sim, shoal_area area) {
    shoal_refresh_taps(sim, sim->current, area);
    shoal_refresh_taps(sim, sim->previous, area);
    shoal_wake(sim, area);
}

void shoal_clear_area(const shoal_sim *sim, float *plane, shoal_area area) {
    if (!plane)
        return;
    for (int32_t y = area.y0; y < area.y1; y++)
        memset(shoal_row(sim, plane, y) + area.x0, 0, (size_t)(area.x1 - area.x0) * sizeof *plane);
    shoal_refresh_taps(sim, plane, area);
}

void shoal_flatten(const shoal_sim *sim, shoal_area area) {
    shoal_clear_area(sim, sim->current, area);
    shoal_clear_area(sim, sim->previous, area);
    shoal_clear_area(sim, sim->foam, area);
}

static void dry(const shoal_sim *sim, float *plane, shoal_area area) {
    if (!plane)
        return;
    for (int32_t y = area.y0; y < area.y1; y++) {
        const shoal_group *groups = shoal_row_groups(sim, y);
        float *cells = shoal_row(sim, plane, y);
        for (int32_t x = area.x0; x < area.x1; x++) {
            if (groups[x / SHOAL_GROUP].solid == 0)
                x |= SHOAL_GROUP - 1;
            else if (shoal_is_solid(sim, x, y))
                cells[x] = 0;
        }
    }
    shoal_refresh_taps(sim, plane, area);
}

void shoal_dry_solids(const shoal_sim *sim, shoal_area area) {
    dry(sim, sim->current, area);
    dry(sim, sim->previous, area);
    dry(sim, sim->foam, area);
}

bool shoal_has_wet_solids(const shoal_sim *sim) {
    for (int32_t y = 0; y < sim->def.height; y++) {
        const float *now = shoal_row(sim, sim->current, y),
                    *before = shoal_row(sim, sim->previous, y);
        for (int32_t x = 0; x < sim->def.width; x++) {
            if (shoal_row_groups(sim, y)[x / SHOAL_GROUP].solid == 0)
                x |= SHOAL_GROUP - 1;
            else if (shoal_is_solid(sim, x, y) && (now[x] != 0 || before[x] != 0))
                return true;
        }
    }
    return false;
}

void shoal_floor_run(float *cells, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        cells[i] = shoal_floor(cells[i]);
}

void shoal_read_floored(const shoal_sim *sim, shoal_view from, float *plane, shoal_area area) {
    for (int32_t y = area.y0; y < area.y1; y++) {
        float *cells = shoal_row(sim, plane, y) + area.x0;
        shoal_view_read(from, 0, y - area.y0, area.x1 - area.x0, cells);
        shoal_floor_run(cells, area.x1 - area.x0);
    }
}

static shoal_status check_heights(const shoal_sim *sim, const char *name, shoal_view heights,
                                  shoal_error *error) {
    const uintptr_t offset = (uintptr_t)heights.data - (uintptr_t)sim->memory;
    if (offset < sim->bytes)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "%s is a view of this same simulation; export a copy, and pass that",
                          name);
    SHOAL_TRY(shoal_view_check(name, heights, sim->def.width, sim->def.height, error));
    return shoal_view_check_values(name, heights, -SHOAL_MAX_HEIGHT, SHOAL_MAX_HEIGHT, error);
}

static SHOAL_NOINLINE shoal_status set_state(shoal_sim *sim, shoal_view current,
                                             shoal_view previous, shoal_error *error) {
    SHOAL_TRY(check_heights(sim, "the current height", current, error));
    if (previous.data)
        SHOAL_TRY(check_heights(sim, "the previous height", previous, error));
    shoal_read_floored(sim, current, sim->current, shoal_whole(sim));
    shoal_read_floored(sim, previous.data ? previous : current, sim->previous, shoal_whole(sim));
    shoal_heights_changed(sim, shoal_whole(sim));
    if (sim->blown_up)
        shoal_clear_area(sim, sim->foam, shoal_whole(sim));
    sim->survey_in = 0;
    sim->wet_solids = shoal_has_wet_solids(sim);
    sim->blown_up = false;
    return SHOAL_OK;
}

shoal_status shoal_sim_set_state(shoal_sim *sim, shoal_view current, shoal_view previous,
                                 shoal_error *error) {
    SHOAL_REQUIRE(sim);
    SHOAL_RETURN_IN_DEFAULT_MODE(set_state(sim, current, previous, error));
}

shoal_view shoal_sim_view(const shoal_sim *sim, shoal_field field) {
    static const float zero = 0, one = 1;
    const float *const planes[] = {[SHOAL_FIELD_HEIGHT] = sim->current,
                                   [SHOAL_FIELD_PREVIOUS] = sim->previous,
                                   [SHOAL_FIELD_FOAM] = sim->foam,
                                   [SHOAL_FIELD_DEPTH] = sim->depth,
                                   [SHOAL_FIELD_SOURCES] = sim->sources};
    const int32_t width = sim->def.width, height = sim->def.height;
    if ((uint32_t)field > SHOAL_FIELD_SOURCES || field == SHOAL_FIELD_VELOCITY ||
        field == SHOAL_FIELD_SOLID)
        return shoal_view_of(NULL, width, height);
    if (!planes[field])
        return shoal_view_constant(field == SHOAL_FIELD_DEPTH ? &one : &zero, width, height);
    shoal_view view = shoal_view_of(planes[field], width, height);
    view.y_stride = sim->stride * view.x_stride;
    return view;
}

static void read_run(const shoal_sim *sim, shoal_field field, int32_t x, int32_t y, int32_t count,
                     float *run) {
    if (field == SHOAL_FIELD_SOLID) {
        for (int32_t i = 0; i < count; i++)
            run[i] = shoal_is_solid(sim, x + i, y) ? 1.0f : 0.0f;
    } else if (field == SHOAL_FIELD_VELOCITY) {
        const float *now = shoal_row(sim, sim->current, y) + x;
        const float *before = shoal_row(sim, sim->previous, y) + x;
        const float per_second = (float)(sim->substeps / sim->def.dt);
        for (int32_t i = 0; i < count; i++)
            run[i] = (now[i] - before[i]) * per_second;
    } else {
        shoal_view_read(shoal_sim_view(sim, field), x, y, count, run);
    }
}

static SHOAL_NOINLINE shoal_status export(const shoal_sim *sim, shoal_field field, int32_t x,
                                          int32_t y, shoal_buffer to, shoal_error *error) {
    if ((uint32_t)field > SHOAL_FIELD_SOURCES)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "field is %d; use a SHOAL_FIELD_ value",
                          (int)field);
    SHOAL_TRY(shoal_buffer_check("the buffer", to, 0, 0, error));
    SHOAL_TRY(shoal_area_check(sim, x, y, to.width, to.height, error));
    float run[SHOAL_RUN];
    for (int32_t row = 0; row < to.height; row++) {
        for (int32_t column = 0; column < to.width; column += SHOAL_RUN) {
            const int32_t count = shoal_lesser(SHOAL_RUN, to.width - column);
            read_run(sim, field, x + column, y + row, count, run);
            shoal_buffer_write(to, column, row, count, run);
        }
    }
    return SHOAL_OK;
}

shoal_status shoal_sim_export(const shoal_sim *sim, shoal_field field, int32_t x, int32_t y,
                              shoal_buffer to, shoal_error *error) {
    SHOAL_REQUIRE(sim);
    SHOAL_RETURN_IN_DEFAULT_MODE(export(sim, field, x, y, to, error));
}
