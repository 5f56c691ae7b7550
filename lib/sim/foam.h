/* A step of the foam along part of a row, for the step kernel: it fades, and breaking feeds it. */
#ifndef SHOAL_SIM_FOAM_H
#define SHOAL_SIM_FOAM_H

#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "sim/state.h"

/* Foam gathers on crests that stand over this share of the height at which they break. */
#define WHITECAP 0.8f

/* Less foam than this is none, so that it ends and the water can sleep. */
#define THINNEST_FOAM 0x1p-12f

SHOAL_FN void foam_run(const shoal_sim *sim, shoal_model fed_by, const float *heights,
                       ptrdiff_t first, ptrdiff_t end) {
    const shoal_real fade = shoal_splat(sim->foam_fade), feed = shoal_splat(sim->foam_feed);
    const shoal_real break_depth = shoal_splat(sim->def.break_depth);
    const shoal_real amplitude = shoal_splat(WHITECAP * sim->def.break_amplitude);
    const float *depths = sim->depth;
    float *foam = sim->foam;
    for (ptrdiff_t at = first; at < end; at += SHOAL_LANES) {
        shoal_real amount = shoal_load(foam + at) * fade;
        amount = shoal_zero_where(shoal_less(amount, shoal_splat(THINNEST_FOAM)), amount);
        if (fed_by != SHOAL_MODEL_RIPPLE) {
            const shoal_real depth = shoal_load(depths + at), u = shoal_load(heights + at);
            const shoal_mask white =
                fed_by == SHOAL_MODEL_OCEAN
                    ? shoal_less(depth * (WHITECAP * SHOAL_OCEAN_CREST_LIMIT), u)
                    : shoal_both(shoal_less(depth, break_depth), shoal_less(amplitude, u));
            amount = shoal_min(shoal_select(white, amount + feed, amount), shoal_splat(1.0f));
        }
        shoal_store(foam + at, amount);
    }
}

SHOAL_FN void step_foam(const shoal_sim *sim, const float *heights, int32_t y, int32_t first,
                        int32_t last) {
    const shoal_group *groups = shoal_row_groups(sim, y);
    for (int32_t end; first < last; first = end) {
        const shoal_kind kind = shoal_group_work(groups[first]);
        end = shoal_lesser(first + groups[first].run, last);
        const ptrdiff_t from = y * sim->stride + (ptrdiff_t)first * SHOAL_GROUP;
        const ptrdiff_t to = y * sim->stride + (ptrdiff_t)end * SHOAL_GROUP;
        if (kind == SHOAL_KIND_LAND)
            continue;
        if (sim->def.model == SHOAL_MODEL_OCEAN)
            foam_run(sim, SHOAL_MODEL_OCEAN, heights, from, to);
        else if (sim->def.model == SHOAL_MODEL_SHADER && kind != SHOAL_KIND_DEEP)
            foam_run(sim, SHOAL_MODEL_SHADER, heights, from, to);
        else /* nothing breaks here, as in the ripple model */
            foam_run(sim, SHOAL_MODEL_RIPPLE, heights, from, to);
    }
}

#endif
