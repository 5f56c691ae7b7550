/* The cell rule, fed from rows, for the step kernel.
 *
 * Functions marked SHOAL_FN are always inlined, so a constant `how` argument leaves each loop with
 * only the work that it needs. */
#ifndef SHOAL_SIM_ROWS_H
#define SHOAL_SIM_ROWS_H

#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "sim/kernels.h"

enum {
    GROUP_VECTORS = SHOAL_GROUP / SHOAL_LANES
};

typedef union model_terms {
    shoal_shader_terms shader;
    shoal_ripple_terms ripple;
    shoal_ocean_terms ocean;
} __attribute__((may_alias)) model_terms;

_Static_assert(sizeof(model_terms) <= sizeof((shoal_sim *)0)->terms, "the terms must fit");

typedef union model_weights {
    shoal_shader_weights shader;
    shoal_ocean_weights ocean;
} model_weights;

_Static_assert(sizeof(model_weights) * GROUP_VECTORS == SHOAL_GROUP_WEIGHT_BYTES,
               "a ring's layout");

typedef struct method {
    shoal_model model;
    bool stored;  /* the weights come from a ring, and not from the depth */
    bool by_land; /* some of the ocean's faces may be closed */
    bool streams; /* the rows come from beyond the caches */
} method;

/* A row of a plane and its two neighbours. */
typedef struct rows {
    const float *below, *here, *above;
} rows;

/* Everything that stepping one row reads and writes. */
typedef struct row {
    rows heights, depth;
    float *next;
    const shoal_group *groups;
    int32_t start; /* its place in a plane */
    char *stored;  /* its weights, from cell stored_from on */
    ptrdiff_t stored_from;
} row;

SHOAL_FN const model_terms *terms_of(const shoal_sim *sim) {
    return (const model_terms *)sim->terms;
}

/* The grid's row for a line of an area, which may have run past the top. */
SHOAL_FN int32_t wrapped(const shoal_sim *sim, int32_t line) {
    return line < sim->def.height ? line : line - sim->def.height;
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

SHOAL_FN row row_at(method how, const shoal_sim *sim, const shoal_substep *substep, int32_t y) {
    row at = {.heights = rows_at(sim, substep->current, y),
              .next = shoal_row(sim, substep->next, y),
              .groups = shoal_row_groups(sim, y),
              .start = (int32_t)(y * sim->stride)};
    if (how.model != SHOAL_MODEL_RIPPLE)
        at.depth = rows_at(sim, sim->depth, y);
    return at;
}

SHOAL_FN void use_ring(row *at, const shoal_ring *ring, int32_t slot) {
    at->stored = ring->weights + (size_t)slot * (size_t)ring->row_groups * SHOAL_GROUP_WEIGHT_BYTES;
    at->stored_from = (ptrdiff_t)ring->first_group * SHOAL_GROUP;
}

SHOAL_FN model_weights *stored_at(const row *at, ptrdiff_t x) {
    return (void *)(at->stored + (x - at->stored_from) * (SHOAL_GROUP_WEIGHT_BYTES / SHOAL_GROUP));
}

SHOAL_FN shoal_cross cross_at(rows plane, ptrdiff_t x) {
    return (shoal_cross){shoal_held(shoal_load(plane.here + x)), shoal_load(plane.here + x - 1),
                         shoal_load(plane.here + x + 1), shoal_load(plane.below + x),
                         shoal_load(plane.above + x)};
}

SHOAL_FN shoal_shader_weights shader_weights(method how, const model_terms *terms, const row *at,
                                             ptrdiff_t x) {
    if (!how.stored)
        return shoal_shader_weigh(terms->shader, cross_at(at->depth, x));
    const shoal_shader_weights *stored = &stored_at(at, x)->shader;
    return (shoal_shader_weights){stored->keep, stored->k, stored->slope_x, stored->slope_y};
}

SHOAL_FN shoal_ocean_weights ocean_weights(method how, const row *at, ptrdiff_t x) {
    if (!how.stored)
        return how.by_land ? shoal_ocean_weigh(cross_at(at->depth, x))
                           : shoal_ocean_weigh_open(cross_at(at->depth, x));
    const shoal_ocean_weights *stored = &stored_at(at, x)->ocean;
    return (shoal_ocean_weights){stored->l, stored->r, stored->d, stored->t};
}

/* Holding the shape frees the neighbours' registers before the weights need them. */
SHOAL_FN shoal_shader_shape shape_of(shoal_cross u) {
    const shoal_shader_shape shape = shoal_shader_measure(
        (shoal_cross){u.c, shoal_held(u.l), shoal_held(u.r), shoal_held(u.d), shoal_held(u.t)});
    const shoal_real slope_x = shoal_held(shape.slope_x), slope_y = shoal_held(shape.slope_y);
    return (shoal_shader_shape){shape.height, shoal_held(shape.laplacian), slope_x, slope_y};
}

/* The rule up to its floor. */
SHOAL_FN shoal_real begin(method how, const model_terms *terms, const row *at, ptrdiff_t x) {
    const shoal_cross u = cross_at(at->heights, x);
    const shoal_real previous = shoal_load(at->next + x);
    if (how.model == SHOAL_MODEL_RIPPLE)
        return shoal_ripple_sum(terms->ripple, u, previous);
    if (how.model == SHOAL_MODEL_OCEAN)
        return shoal_ocean_sum(terms->ocean, ocean_weights(how, at, x),
                               shoal_load(at->depth.here + x), u, shoal_held(previous));
    const shoal_shader_shape shape = shape_of(u);
    return shoal_shader_sum(terms->shader, shader_weights(how, terms, at, x), shape, previous);
}

/* The rest of it, but for the shader model's breaking. */
SHOAL_FN shoal_real finish(method how, const model_terms *terms, shoal_real begun) {
    const shoal_real next = shoal_floor(begun);
    return how.model == SHOAL_MODEL_RIPPLE ? shoal_ripple_break(terms->ripple, next) : next;
}

/* For the vector that starts `lane` cells into the group at x. */
SHOAL_FN shoal_real dried(const row *at, ptrdiff_t x, ptrdiff_t lane, shoal_real next) {
    const uint32_t solid = at->groups[(size_t)x / SHOAL_GROUP].solid;
    return shoal_zero_where(shoal_mask_from_bits(solid >> lane), next);
}

#endif
