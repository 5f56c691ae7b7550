/* The fast half of judging. It steps each cell with shoal's own rule, which settles "exact", and
 * passes results that are so near to that one that they must be inside the bound. */
#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "core/view.h"
#include "sim/model.h"
#include "validate/validator.h"

/* shoal rounds to nearest, so it uses at most half of the bound, which leaves 8 epsilons of the
 * terms' sizes. |u| + |previous| + |next| is at most twice those. */
#define NEAR (4 * (float)SHOAL_EPSILON)

/* What does not change along a row. */
typedef struct row_terms {
    shoal_shader_terms shader;
    shoal_ripple_uniforms ripple_given;
    shoal_ripple_terms ripple;
    shoal_ocean_terms ocean;
    shoal_real relative_gap, least_gap; /* between stored values */
} row_terms;

SHOAL_FN shoal_cross load_cross(const float *centre, ptrdiff_t stride) {
    return (shoal_cross){shoal_load(centre), shoal_load(centre - 1), shoal_load(centre + 1),
                         shoal_load(centre - stride), shoal_load(centre + stride)};
}

SHOAL_FN shoal_cross floor_cross(shoal_cross u) {
    return (shoal_cross){shoal_floor(u.c), shoal_floor(u.l), shoal_floor(u.r), shoal_floor(u.d),
                         shoal_floor(u.t)};
}

SHOAL_FN uint32_t lanes_over_half(const float *plane, ptrdiff_t cell) {
    return plane ? shoal_mask_to_bits(shoal_less(shoal_splat(0.5f), shoal_load(plane + cell))) : 0;
}

SHOAL_FN uint32_t lanes_not_zero(shoal_real x) {
    return shoal_mask_to_bits(shoal_less(shoal_splat(0.0f), shoal_abs(x)));
}

SHOAL_FN uint32_t lanes_with_same_bits(shoal_real a, shoal_real b) {
    const shoal_bits changed = shoal_to_bits(a) ^ shoal_to_bits(b);
    /* The shift keeps a changed sign from being lost with the absolute value. */
    const shoal_bits folded = changed | changed >> 1;
    return shoal_mask_to_bits(
        shoal_less(shoal_abs(shoal_from_bits(folded)), shoal_splat(0x1p-149f)));
}

SHOAL_FN shoal_ripple_terms ripple_terms_at(const shoal_validator *validator, const row_terms *row,
                                            ptrdiff_t cell) {
    if (!validator->a && !validator->b && !validator->k)
        return row->ripple;
    shoal_ripple_uniforms given = row->ripple_given;
    given.a = validator->a ? shoal_load(validator->a + cell) : given.a;
    given.b = validator->b ? shoal_load(validator->b + cell) : given.b;
    given.k = validator->k ? shoal_load(validator->k + cell) : given.k;
    return shoal_ripple_prepare(given);
}

/* The result on water. Sets the lanes where the limit acts, and adds those of land to the solid. */
SHOAL_FN shoal_real step_water(shoal_model model, const shoal_validator *validator,
                               const row_terms *row, ptrdiff_t cell, shoal_cross u,
                               shoal_real previous, uint32_t *limited, uint32_t *solid) {
    shoal_real linear, next;
    if (model == SHOAL_MODEL_RIPPLE) {
        const shoal_ripple_terms terms = ripple_terms_at(validator, row, cell);
        linear = shoal_floor(shoal_ripple_sum(terms, u, previous));
        next = shoal_ripple_break(terms, linear);
    } else {
        const shoal_cross depth = load_cross(validator->depth + cell, validator->stride);
        if (model == SHOAL_MODEL_SHADER) {
            linear =
                shoal_floor(shoal_shader_sum(row->shader, shoal_shader_weigh(row->shader, depth),
                                             shoal_shader_measure(u), previous));
            if (!shoal_any(shoal_shader_breaks(row->shader, depth.c, linear)))
                return linear;
            next = shoal_shader_break(row->shader, depth.c, linear);
        } else {
            *solid |= ~lanes_not_zero(depth.c);
            const shoal_real broken =
                (u.c - previous) - shoal_ocean_unbroken(depth.c, u.c, previous);
            *limited = lanes_not_zero(row->ocean.breaking * broken);
            return shoal_floor(
                shoal_ocean_sum(row->ocean, shoal_ocean_weigh(depth), depth.c, u, previous));
        }
    }
    *limited = lanes_not_zero(next - linear);
    return next;
}

SHOAL_FN shoal_real tolerance(const row_terms *row, shoal_real u, shoal_real previous,
                              shoal_real ours, shoal_real found) {
    const shoal_bits lesser = shoal_to_bits(shoal_min(shoal_abs(ours), shoal_abs(found)));
    const shoal_real gap = shoal_from_bits(lesser & 0x7F800000u) * row->relative_gap;
    return NEAR * (shoal_abs(u) + shoal_abs(previous) + shoal_abs(ours)) +
           shoal_max(gap, row->least_gap);
}

SHOAL_FN bool screen_model(shoal_model model, const shoal_validator *validator,
                           const shoal_step *step, const row_terms *row, int32_t y,
                           shoal_tally *tally) {
    const int32_t end = validator->judged.x1;
    uint32_t changed = 0, broke = 0, walled = 0, fed = 0, blocked = 0;
    int32_t judged_count = 0, inexact_count = 0;
    for (int32_t x = validator->judged.x0; x < end; x += SHOAL_LANES) {
        const ptrdiff_t cell = y * validator->stride + x;
        const uint32_t judged =
            ((1u << shoal_lesser(SHOAL_LANES, end - x)) - 1) & ~lanes_over_half(step->ignore, cell);
        const shoal_cross u =
            floor_cross(load_cross(step->heights[AGE_NOW] + cell, validator->stride));
        const shoal_real previous = shoal_floor(shoal_load(step->heights[AGE_BEFORE] + cell));
        const shoal_real found = shoal_load(step->heights[AGE_AFTER] + cell);

        uint32_t limited = 0, solid = lanes_over_half(validator->obstacles, cell);
        shoal_real ours = step_water(model, validator, row, cell, u, previous, &limited, &solid);
        if (step->sources) {
            const shoal_real source = shoal_floor(shoal_load(step->sources + cell));
            ours = shoal_combine(ours, source);
            fed |= lanes_not_zero(source) & judged & ~solid;
            blocked |= lanes_not_zero(source) & judged & solid & ~lanes_not_zero(found);
        }
        uint32_t near = ~0u;
        if (solid & judged) {
            walled |= lanes_not_zero(shoal_laplacian(u)) & solid & judged;
            ours = shoal_zero_where(shoal_mask_from_bits(solid), ours);
            near = ~(solid & lanes_not_zero(found));
        }
        near &= shoal_mask_to_bits(
            shoal_less(shoal_abs(found - ours), tolerance(row, u.c, previous, ours, found)));

        changed |= lanes_not_zero(found - u.c) & judged;
        broke |= limited & judged & ~solid;
        judged_count += __builtin_popcount(judged);
        inexact_count += __builtin_popcount(judged & ~lanes_with_same_bits(found, ours));
        for (uint32_t left = judged & ~near; left; left &= left - 1)
            shoal_check_cell(validator, step, x + __builtin_ctz(left), y, tally);
    }
    tally->judged += judged_count;
    tally->inexact += inexact_count;
    tally->sources_blocked |= blocked != 0;
    tally->exercised |= (broke ? SHOAL_PART_BREAKING : 0u) | (walled ? SHOAL_PART_SOLIDS : 0u) |
                        (fed ? SHOAL_PART_SOURCES : 0u);
    return changed != 0;
}

static bool screen_row(const shoal_validator *validator, const shoal_step *step, int32_t y,
                       shoal_tally *tally) {
    const shoal_sim_def *scene = &validator->scene;
    const bool halves = validator->rule.storage == SHOAL_STORAGE_FLOAT16;
    row_terms row;
    row.relative_gap = shoal_splat(halves ? 0x1p-10f : 0.0f);
    row.least_gap = shoal_splat((float)shoal_most(shoal_quantum(&validator->rule, 0), FLT_MIN));
    if (scene->model == SHOAL_MODEL_SHADER) {
        row.shader = shoal_shader_prepare((shoal_shader_uniforms)SHOAL_SHADER_UNIFORMS(scene));
        return screen_model(SHOAL_MODEL_SHADER, validator, step, &row, y, tally);
    }
    if (scene->model == SHOAL_MODEL_RIPPLE) {
        row.ripple_given = (shoal_ripple_uniforms)SHOAL_RIPPLE_UNIFORMS(scene);
        row.ripple = shoal_ripple_prepare(row.ripple_given);
        return screen_model(SHOAL_MODEL_RIPPLE, validator, step, &row, y, tally);
    }
    row.ocean =
        shoal_ocean_prepare((shoal_ocean_uniforms)SHOAL_OCEAN_UNIFORMS(scene, validator->substeps));
    return screen_model(SHOAL_MODEL_OCEAN, validator, step, &row, y, tally);
}

static bool read_row(shoal_view view, int32_t y, float *to) {
    shoal_view_read(view, 0, y, view.width, to);
    int32_t finite = 0;
    for (int32_t x = 0; x < view.width; x++)
        finite += fabsf(to[x]) <= FLT_MAX;
    return finite == view.width;
}

const shoal_screen SHOAL_PER_ISA(shoal_screen) = {screen_row, read_row};
