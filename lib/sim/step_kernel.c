/* One substep over a rectangle of groups: hands each run of a row to the loop for its kind. */
#include "sim/breakers.h"
#include "sim/foam.h"
#include "sim/full.h"
#include "sim/model.h"
#include "sim/plain.h"

static void prepare(shoal_sim *sim) {
    model_terms *terms = (model_terms *)sim->terms;
    const shoal_sim_def *def = &sim->def;
    if (def->model == SHOAL_MODEL_SHADER)
        terms->shader = shoal_shader_prepare((shoal_shader_uniforms)SHOAL_SHADER_UNIFORMS(def));
    else if (def->model == SHOAL_MODEL_RIPPLE)
        terms->ripple = shoal_ripple_prepare((shoal_ripple_uniforms)SHOAL_RIPPLE_UNIFORMS(def));
    else
        terms->ocean =
            shoal_ocean_prepare((shoal_ocean_uniforms)SHOAL_OCEAN_UNIFORMS(def, sim->substeps));
}

SHOAL_FN void weigh_run(method how, const model_terms *terms, const row *at, ptrdiff_t first,
                        ptrdiff_t end) {
    for (ptrdiff_t x = first * SHOAL_GROUP; x < end * SHOAL_GROUP; x += SHOAL_LANES) {
        if (how.model == SHOAL_MODEL_SHADER)
            stored_at(at, x)->shader = shader_weights(how, terms, at, x);
        else
            stored_at(at, x)->ocean = ocean_weights(how, at, x);
    }
}

static void weigh(const shoal_sim *sim, const shoal_ring *ring, shoal_area area) {
    const method shader = {.model = SHOAL_MODEL_SHADER}, sea = {.model = SHOAL_MODEL_OCEAN},
                 shore = {.model = SHOAL_MODEL_OCEAN, .by_land = true};
    const model_terms terms = *terms_of(sim);
    for (int32_t line = area.y0; line < area.y1; line++) {
        const int32_t y = wrapped(sim, line);
        row at = {.depth = rows_at(sim, sim->depth, y), .groups = shoal_row_groups(sim, y)};
        use_ring(&at, ring, line % ring->rows);
        for (int32_t first = area.x0, end; first < area.x1; first = end) {
            const shoal_group group = at.groups[first];
            end = shoal_lesser(first + group.run, area.x1);
            /* Kept weights must be ready for water that wakes. */
            if (!is_plain(group.kind) && !sim->keeps_weights)
                continue;
            if (sim->def.model == SHOAL_MODEL_SHADER)
                weigh_run(shader, &terms, &at, first, end);
            else if (group.kind == SHOAL_KIND_DEEP)
                weigh_run(sea, &terms, &at, first, end);
            else
                weigh_run(shore, &terms, &at, first, end);
        }
    }
}

SHOAL_FN void step_rows(method how, const shoal_sim *sim, const shoal_substep *substep,
                        const shoal_ring *ring, shoal_area area) {
    const model_terms terms = *terms_of(sim);
    const method shore = {how.model, how.stored, true, how.streams};
    int32_t places[MOST_PACKED + LONGEST_SPAN * GROUP_VECTORS], *listed = places;
    int32_t slot = how.stored ? area.y0 % ring->rows : 0;
    for (int32_t line = area.y0; line < area.y1; line++) {
        const int32_t y = wrapped(sim, line);
        row at = row_at(how, sim, substep, y);
        if (how.stored) {
            use_ring(&at, ring, slot);
            slot = slot + 1 < ring->rows ? slot + 1 : 0;
        }
        /* Each later substep reaches a group further west, where the caches have gone cold. */
        if (area.x0 > 1)
            fetch(how, &at, (ptrdiff_t)(area.x0 - 2) * SHOAL_GROUP);
        for (ptrdiff_t first = area.x0; first < area.x1;) {
            const shoal_group group = at.groups[first];
            if (!is_plain(group.kind)) {
                if (group.kind == SHOAL_KIND_FULL)
                    step_full_run(sim, substep, y, (int32_t)first,
                                  shoal_lesser((int32_t)first + group.run, area.x1));
                first += group.run;
                continue;
            }
            const ptrdiff_t limit = first + LONGEST_SPAN < area.x1 ? first + LONGEST_SPAN : area.x1;
            first = weighs_faces(how) && group.kind == SHOAL_KIND_SHORE
                        ? step_span(shore, &terms, &at, first, limit, &listed)
                        : step_span(how, &terms, &at, first, limit, &listed);
            if (__builtin_expect(listed >= places + MOST_PACKED, false)) {
                break_listed(sim, substep->next, places, listed);
                listed = places;
            }
        }
    }
    if (listed > places)
        break_listed(sim, substep->next, places, listed);
}

/* A function each, so that each has the registers to itself. */
#define STEP_ROWS(name, model, stored)                                                             \
    static SHOAL_NOINLINE void name(const shoal_sim *sim, const shoal_substep *substep,            \
                                    const shoal_ring *ring, shoal_area area) {                     \
        if (substep->streams)                                                                      \
            step_rows((method){model, stored, false, true}, sim, substep, ring, area);             \
        else                                                                                       \
            step_rows((method){model, stored, false, false}, sim, substep, ring, area);            \
    }
STEP_ROWS(shader_rows, SHOAL_MODEL_SHADER, false)
STEP_ROWS(stored_shader_rows, SHOAL_MODEL_SHADER, true)
STEP_ROWS(ripple_rows, SHOAL_MODEL_RIPPLE, false)
STEP_ROWS(ocean_rows, SHOAL_MODEL_OCEAN, false)
STEP_ROWS(stored_ocean_rows, SHOAL_MODEL_OCEAN, true)

SHOAL_FN void set_taps(const shoal_sim *sim, float *plane, shoal_side side, shoal_area area) {
    const shoal_tap tap = shoal_tap_past(sim, side);
    for (int32_t line = area.y0; line < area.y1; line++) {
        const int32_t y = wrapped(sim, line);
        if (sim->row_work[y] != 0)
            shoal_set_tap(tap, shoal_row(sim, plane, y));
    }
}

static void step(const shoal_sim *sim, const shoal_substep *substep, const shoal_ring *ring,
                 shoal_area area) {
    /* On a calm sea, most pieces hold no work at all. */
    while (area.y0 < area.y1 && sim->row_work[wrapped(sim, area.y0)] == 0)
        area.y0++;
    if (area.y0 == area.y1)
        return;
    if (sim->def.model == SHOAL_MODEL_SHADER)
        (ring ? stored_shader_rows : shader_rows)(sim, substep, ring, area);
    else if (sim->def.model == SHOAL_MODEL_OCEAN)
        (ring ? stored_ocean_rows : ocean_rows)(sim, substep, ring, area);
    else
        ripple_rows(sim, substep, ring, area);

    for (int32_t line = area.y0; sim->foam && substep->ends_step && line < area.y1; line++)
        step_foam(sim, substep->next, wrapped(sim, line), area.x0, area.x1);
    if (area.x0 == 0)
        set_taps(sim, substep->next, SHOAL_WEST, area);
    if (area.x1 == sim->row_groups)
        set_taps(sim, substep->next, SHOAL_EAST, area);
}

static bool is_finite(const shoal_sim *sim, const float *plane, shoal_area groups) {
    shoal_real sum = shoal_splat(0.0f); /* the bits of every 0 * x: NaN unless x is finite */
    for (int32_t y = groups.y0; y < groups.y1; y++) {
        const float *cells = plane + wrapped(sim, y) * sim->stride;
        for (int32_t x = groups.x0 * SHOAL_GROUP; x < groups.x1 * SHOAL_GROUP; x += SHOAL_LANES)
            sum = shoal_from_bits(shoal_to_bits(sum) | shoal_to_bits(shoal_load(cells + x) * 0.0f));
    }
    return !shoal_any(shoal_not(shoal_less(sum, shoal_splat(1.0f))));
}

const shoal_sim_kernels SHOAL_PER_ISA(shoal_sim_kernels) = {prepare, weigh, step, is_finite};
