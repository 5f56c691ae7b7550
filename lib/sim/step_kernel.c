/* One substep over a rectangle of groups: the cell rule, fed from rows.
 *
 * Functions marked SHOAL_FN are always inlined, so a constant `how` argument leaves each loop with
 * only the work that its model and kind of group need. */
#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "sim/absorb.h"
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
    rows heights, depth;
    float *next;
    const float *weights;
    const shoal_group *groups;
} row;

/* What a run of groups carries from vector to vector. */
typedef struct tally {
    shoal_real finite;
    incoming_row wave;
    uint16_t *breaking; /* the end of the list of vectors that break */
} tally;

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
    return (shoal_cross){shoal_load(plane.here + x), shoal_load(plane.here + x - 1),
                         shoal_load(plane.here + x + 1), shoal_load(plane.below + x),
                         shoal_load(plane.above + x)};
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

SHOAL_FN shoal_real shader_next(method how, const shoal_shader_terms *terms, const row *at,
                                ptrdiff_t x, shoal_cross u, shoal_real previous, tally *sum) {
    shoal_shader_weights weights;
    if (how.cached) {
        const float *stored = at->weights + x * 4;
        weights = (shoal_shader_weights){shoal_load(stored), shoal_load(stored + SHOAL_LANES),
                                         shoal_load(stored + (ptrdiff_t)2 * SHOAL_LANES),
                                         shoal_load(stored + (ptrdiff_t)3 * SHOAL_LANES)};
    } else {
        weights = shoal_shader_weigh(*terms, cross_at(at->depth, x));
    }
    shoal_real next = shoal_shader_advance(weights, u, previous);
    if (how.kind == SHOAL_KIND_DEEP)
        return next;
    const shoal_real depth = shoal_load(at->depth.here + x);
    if (how.kind == SHOAL_KIND_FULL) {
        if (absorbs(at, x))
            next = absorb_evenly(at, x, weights.k, u.c, previous, next);
        return shoal_any(shoal_shader_breaks(*terms, depth, next))
                   ? shoal_shader_break(*terms, depth, next)
                   : next;
    }
    /* Whether a vector breaks is hard to predict, so it is listed here without a branch. */
    *sum->breaking = (uint16_t)x;
    sum->breaking += shoal_any(shoal_shader_breaks(*terms, depth, next));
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
                               ptrdiff_t x, shoal_cross u, shoal_real previous, const tally *sum) {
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
            wave = incoming_at(at->sim, &sum->wave, (int32_t)x, h.c);
        next = absorb(at->sim, (int32_t)x, at->y, courants, wave, u.c, previous, next);
    }
    return shoal_any(shoal_ocean_breaks(h.c, u.c, previous))
               ? shoal_ocean_break(*terms, h.c, u.c, previous, next)
               : next;
}

SHOAL_FN void step_vector(method how, const model_terms *terms, const row *at, ptrdiff_t x,
                          uint32_t solid, tally *sum) {
    const shoal_cross u = cross_at(at->heights, x);
    const shoal_real previous = shoal_load(at->next + x);
    shoal_real next;
    if (how.model == SHOAL_MODEL_SHADER)
        next = shader_next(how, &terms->shader, at, x, u, previous, sum);
    else if (how.model == SHOAL_MODEL_RIPPLE)
        next = ripple_next(how, &terms->ripple, at, x, u, previous);
    else
        next = ocean_next(how, &terms->ocean, at, x, u, previous, sum);
    if (how.kind == SHOAL_KIND_FULL && at->sim->sources && at->substep->ends_step)
        next = shoal_combine(next, shoal_load(shoal_row(at->sim, at->sim->sources, at->y) + x));
    if (how.kind >= SHOAL_KIND_SHORE)
        next = shoal_zero_where(shoal_mask_from_bits(solid), next);
    sum->finite = shoal_tally_finite(sum->finite, next);
    shoal_store(at->next + x, next);
}

SHOAL_FN shoal_real step_run(method how, const row *at, int32_t first, int32_t end,
                             shoal_real finite) {
    const model_terms terms = *(const model_terms *)at->sim->terms;
    uint16_t breaking[UINT8_MAX * SHOAL_GROUP / SHOAL_LANES + 1];
    tally sum = {.finite = finite, .breaking = breaking};
    if (how.kind == SHOAL_KIND_FULL && shoal_has_incoming(at->sim))
        sum.wave = incoming_at_row(at->sim, at->substep->time, at->y);
    for (ptrdiff_t group = first; group < end; group++) {
        const uint32_t solid = how.kind >= SHOAL_KIND_SHORE ? at->groups[group].solid : 0;
        for (int32_t lane = 0; lane < SHOAL_GROUP; lane += SHOAL_LANES)
            step_vector(how, &terms, at, group * SHOAL_GROUP + lane, solid >> lane, &sum);
    }
    for (const uint16_t *x = breaking; x < sum.breaking; x++)
        shoal_store(at->next + *x, shoal_shader_break(terms.shader, shoal_load(at->depth.here + *x),
                                                      shoal_load(at->next + *x)));
    return sum.finite;
}

/* Foam gathers on crests that stand over this share of the height at which they break. */
#define WHITECAP 0.8f

/* Less foam than this is none, so that it ends and the water can sleep. */
#define THINNEST_FOAM 0x1p-12f

SHOAL_FN void foam_run(shoal_model model, bool fed, const row *at, int32_t first, int32_t end) {
    const shoal_sim *sim = at->sim;
    const shoal_real fade = shoal_splat(sim->foam_fade), feed = shoal_splat(sim->foam_feed);
    const shoal_real break_depth = shoal_splat(sim->def.break_depth);
    const shoal_real amplitude = shoal_splat(WHITECAP * sim->def.break_amplitude);
    float *foam = shoal_row(sim, sim->foam, at->y);
    for (int32_t x = first * SHOAL_GROUP; x < end * SHOAL_GROUP; x += SHOAL_LANES) {
        shoal_real amount = shoal_load(foam + x) * fade;
        amount = shoal_zero_where(shoal_less(amount, shoal_splat(THINNEST_FOAM)), amount);
        if (fed) {
            const shoal_real depth = shoal_load(at->depth.here + x), u = shoal_load(at->next + x);
            const shoal_mask white =
                model == SHOAL_MODEL_OCEAN
                    ? shoal_less(depth * (WHITECAP * SHOAL_OCEAN_CREST_LIMIT), u)
                    : shoal_both(shoal_less(depth, break_depth), shoal_less(amplitude, u));
            amount = shoal_min(shoal_select(white, amount + feed, amount), shoal_splat(1.0f));
        }
        shoal_store(foam + x, amount);
    }
}

SHOAL_FN shoal_real step_row(shoal_model model, bool cached, const row *at, int32_t first,
                             int32_t last, shoal_real finite) {
    for (int32_t end; first < last; first = end) {
        const shoal_kind kind = shoal_group_work(at->groups[first]);
        end = shoal_lesser(first + at->groups[first].run, last);
        if (kind == SHOAL_KIND_DEEP)
            finite = step_run((method){model, SHOAL_KIND_DEEP, cached}, at, first, end, finite);
        else if (kind == SHOAL_KIND_SURF && model == SHOAL_MODEL_SHADER)
            finite = step_run((method){model, SHOAL_KIND_SURF, cached}, at, first, end, finite);
        else if (kind == SHOAL_KIND_SHORE)
            finite = step_run((method){model, SHOAL_KIND_SHORE, cached}, at, first, end, finite);
        else if (kind == SHOAL_KIND_FULL)
            finite = step_run((method){model, SHOAL_KIND_FULL, cached}, at, first, end, finite);
        if (kind == SHOAL_KIND_LAND || !at->sim->foam || !at->substep->ends_step)
            continue;
        if (model == SHOAL_MODEL_OCEAN || (model == SHOAL_MODEL_SHADER && kind != SHOAL_KIND_DEEP))
            foam_run(model, true, at, first, end);
        else
            foam_run(model, false, at, first, end);
    }
    return finite;
}

SHOAL_FN bool step_rows(shoal_model model, bool cached, const shoal_sim *sim,
                        const shoal_substep *substep, shoal_area groups) {
    shoal_real finite = shoal_splat(0.0f);
    for (int32_t y = groups.y0; y < groups.y1; y++) {
        if (sim->row_work[y] == 0)
            continue;
        row at = {.sim = sim,
                  .substep = substep,
                  .y = y,
                  .heights = rows_at(sim, substep->current, y),
                  .next = shoal_row(sim, substep->next, y),
                  .weights = cached ? weights_row(sim, y) : NULL,
                  .groups = shoal_row_groups(sim, y)};
        if (model != SHOAL_MODEL_RIPPLE)
            at.depth = rows_at(sim, sim->depth, y);
        finite = step_row(model, cached, &at, groups.x0, groups.x1, finite);
        if (groups.x0 == 0)
            shoal_edge_tap(sim, at.next, SHOAL_WEST);
        if (groups.x1 == sim->row_groups)
            shoal_edge_tap(sim, at.next, SHOAL_EAST);
    }
    return shoal_all_finite(finite);
}

static bool step(const shoal_sim *sim, const shoal_substep *substep, shoal_area groups) {
    if (sim->def.model == SHOAL_MODEL_RIPPLE)
        return step_rows(SHOAL_MODEL_RIPPLE, false, sim, substep, groups);
    if (sim->def.model == SHOAL_MODEL_OCEAN)
        return step_rows(SHOAL_MODEL_OCEAN, false, sim, substep, groups);
    if (substep->cached)
        return step_rows(SHOAL_MODEL_SHADER, true, sim, substep, groups);
    return step_rows(SHOAL_MODEL_SHADER, false, sim, substep, groups);
}

const shoal_sim_kernels SHOAL_PER_ISA(shoal_sim_kernels) = {prepare, weigh, step};
