/* One substep over a rectangle of groups: the cell rule, fed from rows.
 *
 * Functions marked SHOAL_FN are always inlined, so a constant `how` argument leaves each loop with
 * only the work that its model and kind of group need. */
#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "sim/absorb.h"
#include "sim/breakers.h"
#include "sim/foam.h"
#include "sim/kernels.h"
#include "sim/model.h"

typedef union model_terms {
    shoal_shader_terms shader;
    shoal_ripple_terms ripple;
    shoal_ocean_terms ocean;
} __attribute__((may_alias)) model_terms;

_Static_assert(sizeof(model_terms) <= sizeof((shoal_sim *)0)->terms, "the terms must fit");

typedef struct method {
    shoal_model model;
    shoal_kind kind;
    bool cached;
} method;

/* A row of a plane and its two neighbours. */
typedef struct rows {
    const float *below, *here, *above;
} rows;

/* Everything that stepping one row reads and writes. */
typedef struct row {
    const shoal_sim *sim;
    const shoal_substep *substep;
    int32_t y;
    bool streams;
    rows heights, depth;
    float *next;
    const float *weights;
    const shoal_group *groups;
    incoming_row wave;
} row;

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

/* The row that a tap past the south or north edge reads. */
static inline const float *row_past(const shoal_sim *sim, const float *plane, shoal_side side) {
    const shoal_edge edge = sim->def.edges[side];
    const bool from_south = (side == SHOAL_SOUTH) != (edge == SHOAL_EDGE_WRAP);
    if (edge == SHOAL_EDGE_ZERO)
        return sim->zero_row;
    return from_south ? plane : plane + (sim->def.height - 1) * sim->stride;
}

SHOAL_FN rows rows_at(const shoal_sim *sim, const float *plane, int32_t y) {
    const float *here = plane + y * sim->stride;
    return (rows){y > 0 ? here - sim->stride : row_past(sim, plane, SHOAL_SOUTH), here,
                  y < sim->def.height - 1 ? here + sim->stride : row_past(sim, plane, SHOAL_NORTH)};
}

SHOAL_FN shoal_cross cross_at(rows plane, ptrdiff_t x) {
    return (shoal_cross){shoal_load_once(plane.here + x), shoal_load_once(plane.here + x - 1),
                         shoal_load_once(plane.here + x + 1), shoal_load_once(plane.below + x),
                         shoal_load_once(plane.above + x)};
}

/* A row's weights lie in the order that it reads them: all four for one vector, then the next. */
SHOAL_FN float *weights_row(const shoal_sim *sim, int32_t y) {
    return sim->weights + (ptrdiff_t)y * sim->row_groups * SHOAL_GROUP * 4;
}

static void weigh(const shoal_sim *sim, shoal_area groups) {
    const shoal_shader_terms terms = ((const model_terms *)sim->terms)->shader;
    for (int32_t y = groups.y0; y < groups.y1; y++) {
        const rows depth = rows_at(sim, sim->depth, y);
        float *weights = weights_row(sim, y);
        for (int32_t x = groups.x0 * SHOAL_GROUP; x < groups.x1 * SHOAL_GROUP; x += SHOAL_LANES) {
            const shoal_shader_weights cell = shoal_shader_weigh(terms, cross_at(depth, x));
            memcpy(weights + (ptrdiff_t)x * 4, &cell, sizeof cell);
        }
    }
}

SHOAL_FN bool absorbs(const row *at, ptrdiff_t x) {
    const float *inward = at->sim->absorbers[0].inward;
    return at->sim->absorbers[1].inward[at->y] != 0 ||
           shoal_any(shoal_less(shoal_splat(0.0f), shoal_abs(shoal_load(inward + x))));
}

/* For the models whose faces all take the cell's own weight, and that have no incoming wave. */
SHOAL_FN shoal_real absorb_evenly(const row *at, ptrdiff_t x, shoal_real k, shoal_real height,
                                  shoal_real previous, shoal_real next) {
    const incoming_heights calm = {shoal_splat(0.0f), shoal_splat(0.0f)};
    return absorb(at->sim, (int32_t)x, at->y, (shoal_cross){k, k, k, k, k}, calm, height, previous,
                  next);
}

SHOAL_FN shoal_shader_weights shader_weights(method how, const shoal_shader_terms *terms,
                                             const row *at, ptrdiff_t x) {
    if (!how.cached)
        return shoal_shader_weigh(*terms, cross_at(at->depth, x));
    const float *stored = at->weights + x * 4;
    return (shoal_shader_weights){shoal_load(stored), shoal_load(stored + SHOAL_LANES),
                                  shoal_load(stored + (ptrdiff_t)2 * SHOAL_LANES),
                                  shoal_load(stored + (ptrdiff_t)3 * SHOAL_LANES)};
}

SHOAL_FN shoal_real shader_next(method how, const shoal_shader_terms *terms, const row *at,
                                ptrdiff_t x, shoal_cross u, shoal_real previous, uint64_t *marks) {
    const shoal_shader_weights weights = shader_weights(how, terms, at, x);
    const shoal_real depth = shoal_load(at->depth.here + x);
    shoal_real next = shoal_shader_advance(weights, u, previous);
    if (how.kind == SHOAL_KIND_FULL && absorbs(at, x))
        next = absorb_evenly(at, x, weights.k, u.c, previous, next);
    const bool breaks = shoal_any(shoal_shader_breaks(*terms, depth, next));
    if (how.kind == SHOAL_KIND_FULL)
        return breaks ? shoal_shader_break(*terms, depth, next) : next;
    *marks = 2 * *marks + breaks;
    return next;
}

SHOAL_FN shoal_real ripple_next(method how, const shoal_ripple_terms *terms, const row *at,
                                ptrdiff_t x, shoal_cross u, shoal_real previous) {
    shoal_real next = shoal_ripple_advance(*terms, u, previous);
    if (how.kind == SHOAL_KIND_FULL && absorbs(at, x))
        next = absorb_evenly(at, x, terms->k, u.c, previous, next);
    return shoal_ripple_break(*terms, next);
}

SHOAL_FN shoal_real ocean_next(method how, const shoal_ocean_terms *terms, const row *at,
                               ptrdiff_t x, shoal_cross u, shoal_real previous) {
    const shoal_cross h = cross_at(at->depth, x);
    const shoal_ocean_weights open_faces = {h.c + h.l, h.c + h.r, h.c + h.d, h.c + h.t};
    const shoal_ocean_weights faces =
        how.kind == SHOAL_KIND_DEEP ? open_faces : shoal_ocean_weigh(h);
    shoal_real next = shoal_ocean_advance(*terms, faces, u, previous);
    if (how.kind == SHOAL_KIND_FULL && absorbs(at, x)) {
        const shoal_real scale = terms->scale;
        const shoal_cross courants = {scale * (h.c + h.c), scale * faces.l, scale * faces.r,
                                      scale * faces.d, scale * faces.t};
        incoming_heights wave = {shoal_splat(0.0f), shoal_splat(0.0f)};
        if (shoal_has_incoming(at->sim))
            wave = incoming_at(at->sim, &at->wave, (int32_t)x, h.c);
        next = absorb(at->sim, (int32_t)x, at->y, courants, wave, u.c, previous, next);
    }
    return shoal_any(shoal_ocean_breaks(h.c, u.c, previous))
               ? shoal_ocean_break(*terms, h.c, u.c, previous, next)
               : next;
}

SHOAL_FN void step_vector(method how, const model_terms *terms, const row *at, ptrdiff_t x,
                          uint32_t solid, uint64_t *marks) {
    const shoal_cross u = cross_at(at->heights, x);
    const shoal_real previous = shoal_load(at->next + x);
    shoal_real next;
    if (how.model == SHOAL_MODEL_SHADER)
        next = shader_next(how, &terms->shader, at, x, u, previous, marks);
    else if (how.model == SHOAL_MODEL_RIPPLE)
        next = ripple_next(how, &terms->ripple, at, x, u, previous);
    else
        next = ocean_next(how, &terms->ocean, at, x, u, previous);
    if (how.kind == SHOAL_KIND_FULL && at->sim->sources && at->substep->ends_step)
        next = shoal_combine(next, shoal_load(shoal_row(at->sim, at->sim->sources, at->y) + x));
    if (how.kind >= SHOAL_KIND_SHORE)
        next = shoal_zero_where(shoal_mask_from_bits(solid), next);
    shoal_store(at->next + x, next);
}

/* Starts loading what a group needs that the row below has not. */
SHOAL_FN void fetch(method how, const row *at, ptrdiff_t x) {
    __builtin_prefetch(at->heights.above + x);
    __builtin_prefetch(at->next + x, 1);
    if (how.cached)
        for (ptrdiff_t line = 0; line < 4; line++)
            __builtin_prefetch(at->weights + 4 * x + line * SHOAL_GROUP);
    else if (how.model != SHOAL_MODEL_RIPPLE)
        __builtin_prefetch(at->depth.above + x);
}

/* The processor's own prefetching falls behind when there is so much arithmetic between loads. */
SHOAL_FN void fetch_ahead(method how, const row *at, ptrdiff_t x) {
    if (at->streams)
        fetch(how, at, x + 256);
}

SHOAL_FN void finish_sum(method how, const shoal_shader_terms *terms, float *to, shoal_real sum,
                         uint64_t *marks) {
    shoal_store(to, shoal_floor(sum));
    /* Nearly all of a surf group is shallow, so height alone is a good enough test to mark by. */
    if (how.kind == SHOAL_KIND_SURF)
        *marks = 2 * *marks + shoal_any(shoal_less(terms->amplitude, shoal_abs(sum)));
}

SHOAL_FN shoal_real sum_at(method how, const shoal_shader_terms *terms, const row *at,
                           ptrdiff_t x) {
    return shoal_shader_sum(shader_weights(how, terms, at, x), cross_at(at->heights, x),
                            shoal_load(at->next + x));
}

/* The shader model in open water, where the time goes. A vector is one long chain of dependent
 * operations, and few of those fit in flight, so each is finished a group after it is begun. */
SHOAL_FN uint64_t step_open_run(method how, const shoal_shader_terms *terms, const row *at,
                                int32_t first, int32_t end) {
    uint64_t marks = 0;
    shoal_real sums[SHOAL_GROUP / SHOAL_LANES];
    ptrdiff_t x = (ptrdiff_t)first * SHOAL_GROUP;
    fetch_ahead(how, at, x);
    for (ptrdiff_t i = 0; i < SHOAL_GROUP / SHOAL_LANES; i++)
        sums[i] = sum_at(how, terms, at, x + i * SHOAL_LANES);
    for (; x < (ptrdiff_t)(end - 1) * SHOAL_GROUP; x += SHOAL_GROUP) {
        fetch_ahead(how, at, x + SHOAL_GROUP);
        for (ptrdiff_t i = 0; i < SHOAL_GROUP / SHOAL_LANES; i++) {
            const shoal_real begun = sum_at(how, terms, at, x + SHOAL_GROUP + i * SHOAL_LANES);
            finish_sum(how, terms, at->next + x + i * SHOAL_LANES, sums[i], &marks);
            sums[i] = begun;
        }
    }
    for (ptrdiff_t i = 0; i < SHOAL_GROUP / SHOAL_LANES; i++)
        finish_sum(how, terms, at->next + x + i * SHOAL_LANES, sums[i], &marks);
    return marks;
}

/* Gives the marks of the vectors that may break. */
SHOAL_FN uint64_t step_run(method how, const model_terms *terms, const row *at, int32_t first,
                           int32_t end) {
    if (how.model == SHOAL_MODEL_SHADER && how.kind < SHOAL_KIND_SHORE)
        return step_open_run(how, &terms->shader, at, first, end);
    uint64_t marks = 0;
    for (ptrdiff_t group = first; group < end; group++) {
        fetch_ahead(how, at, group * SHOAL_GROUP);
        const uint32_t solid = how.kind >= SHOAL_KIND_SHORE ? at->groups[group].solid : 0;
        for (int32_t lane = 0; lane < SHOAL_GROUP; lane += SHOAL_LANES)
            step_vector(how, terms, at, group * SHOAL_GROUP + lane, solid >> lane, &marks);
    }
    return marks;
}

SHOAL_FN row row_at(method how, const shoal_sim *sim, const shoal_substep *substep, int32_t y) {
    row at = {.sim = sim,
              .substep = substep,
              .y = y,
              .streams = substep->streams,
              .heights = rows_at(sim, substep->current, y),
              .next = shoal_row(sim, substep->next, y),
              .weights = how.cached ? weights_row(sim, y) : NULL,
              .groups = shoal_row_groups(sim, y)};
    if (how.model != SHOAL_MODEL_RIPPLE)
        at.depth = rows_at(sim, sim->depth, y);
    return at;
}

SHOAL_FN void full_run(shoal_model model, const shoal_sim *sim, const shoal_substep *substep,
                       int32_t y, int32_t first, int32_t end) {
    const method how = {model, SHOAL_KIND_FULL, false};
    row at = row_at(how, sim, substep, y);
    if (model == SHOAL_MODEL_OCEAN && shoal_has_incoming(sim))
        at.wave = incoming_at_row(sim, substep->time, y);
    step_run(how, (const model_terms *)sim->terms, &at, first, end);
}

/* Out of line, to leave the registers to the common kinds. */
static SHOAL_NOINLINE void step_full_run(const shoal_sim *sim, const shoal_substep *substep,
                                         int32_t y, int32_t first, int32_t end) {
    if (sim->def.model == SHOAL_MODEL_SHADER)
        full_run(SHOAL_MODEL_SHADER, sim, substep, y, first, end);
    else if (sim->def.model == SHOAL_MODEL_RIPPLE)
        full_run(SHOAL_MODEL_RIPPLE, sim, substep, y, first, end);
    else
        full_run(SHOAL_MODEL_OCEAN, sim, substep, y, first, end);
}

SHOAL_FN void step_rows(shoal_model model, bool cached, const shoal_sim *sim,
                        const shoal_substep *substep, shoal_area groups) {
    const method deep = {model, SHOAL_KIND_DEEP, cached}, surf = {model, SHOAL_KIND_SURF, cached},
                 shore = {model, SHOAL_KIND_SHORE, cached};
    const model_terms terms = *(const model_terms *)sim->terms;
    marked_run marked[MOST_MARKED_RUNS];
    int32_t count = 0;
    for (int32_t y = groups.y0; y < groups.y1; y++) {
        if (sim->row_work[y] == 0)
            continue;
        const row at = row_at(deep, sim, substep, y);
        /* Each later substep reaches a group further west, where the caches have gone cold. */
        if (groups.x0 > 1)
            fetch(deep, &at, (ptrdiff_t)(groups.x0 - 2) * SHOAL_GROUP);
        for (int32_t first = groups.x0, end; first < groups.x1; first = end) {
            const shoal_kind kind = shoal_group_work(at.groups[first]);
            end = shoal_lesser(first + at.groups[first].run, groups.x1);
            if (kind == SHOAL_KIND_DEEP) {
                step_run(deep, &terms, &at, first, end);
            } else if (kind == SHOAL_KIND_FULL) {
                step_full_run(sim, substep, y, first, end);
            } else if (kind == SHOAL_KIND_SHORE && model != SHOAL_MODEL_SHADER) {
                step_run(shore, &terms, &at, first, end);
            } else if (kind != SHOAL_KIND_LAND && model == SHOAL_MODEL_SHADER) {
                end = shoal_lesser(end, first + MARKED_GROUPS);
                marked[count++] = (marked_run){
                    (int32_t)(y * sim->stride) + end * SHOAL_GROUP - SHOAL_LANES,
                    kind == SHOAL_KIND_SURF ? step_run(surf, &terms, &at, first, end)
                                            : step_run(shore, &terms, &at, first, end)};
                if (count == MOST_MARKED_RUNS) {
                    break_marked(sim, substep->next, marked, count);
                    count = 0;
                }
            }
        }
    }
    if (count > 0)
        break_marked(sim, substep->next, marked, count);
}

/* A function each, so that each has the registers to itself. */
#define STEP_ROWS(name, model, cached)                                                             \
    static SHOAL_NOINLINE void name(const shoal_sim *sim, const shoal_substep *substep,            \
                                    shoal_area groups) {                                           \
        step_rows(model, cached, sim, substep, groups);                                            \
    }
STEP_ROWS(step_shader, SHOAL_MODEL_SHADER, false)
STEP_ROWS(step_cached_shader, SHOAL_MODEL_SHADER, true)
STEP_ROWS(step_ripple, SHOAL_MODEL_RIPPLE, false)
STEP_ROWS(step_ocean, SHOAL_MODEL_OCEAN, false)

static void step(const shoal_sim *sim, const shoal_substep *substep, shoal_area groups) {
    if (sim->def.model == SHOAL_MODEL_RIPPLE)
        step_ripple(sim, substep, groups);
    else if (sim->def.model == SHOAL_MODEL_OCEAN)
        step_ocean(sim, substep, groups);
    else if (substep->cached)
        step_cached_shader(sim, substep, groups);
    else
        step_shader(sim, substep, groups);

    for (int32_t y = groups.y0; y < groups.y1; y++) {
        if (sim->row_work[y] == 0)
            continue;
        if (sim->foam && substep->ends_step)
            step_foam(sim, substep->next, y, groups.x0, groups.x1);
        if (groups.x0 == 0)
            shoal_edge_tap(sim, shoal_row(sim, substep->next, y), SHOAL_WEST);
        if (groups.x1 == sim->row_groups)
            shoal_edge_tap(sim, shoal_row(sim, substep->next, y), SHOAL_EAST);
    }
}

static bool is_finite(const shoal_sim *sim, const float *plane, shoal_area groups) {
    shoal_real sum = shoal_splat(0.0f); /* the bits of every 0 * x: NaN unless x is finite */
    for (int32_t y = groups.y0; y < groups.y1; y++) {
        const float *cells = plane + y * sim->stride;
        for (int32_t x = groups.x0 * SHOAL_GROUP; x < groups.x1 * SHOAL_GROUP; x += SHOAL_LANES)
            sum = shoal_from_bits(shoal_to_bits(sum) | shoal_to_bits(shoal_load(cells + x) * 0.0f));
    }
    return !shoal_any(shoal_not(shoal_less(sum, shoal_splat(1.0f))));
}

const shoal_sim_kernels SHOAL_PER_ISA(shoal_sim_kernels) = {prepare, weigh, step, is_finite};
