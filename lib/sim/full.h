/* Stepping groups that have sources or an open edge, for the step kernel.
 *
 * All of a vector's work is far too long a chain for a processor to overlap with the next one's, so
 * it is done in several loops, over a stretch of the row at a time. */
#ifndef SHOAL_SIM_FULL_H
#define SHOAL_SIM_FULL_H

#include "sim/absorb.h"
#include "sim/rows.h"

enum {
    STRETCH_VECTORS = 256 / SHOAL_LANES
};

typedef struct stretch {
    int32_t x, y, vectors;
    shoal_real begun[STRETCH_VECTORS];
} stretch;

SHOAL_FN shoal_cross courants_at(method how, const model_terms *terms, const row *at, ptrdiff_t x) {
    if (how.model == SHOAL_MODEL_OCEAN) {
        const shoal_real scale = terms->ocean.scale, h = shoal_load(at->depth.here + x);
        const shoal_ocean_weights faces = ocean_weights(how, at, x);
        return (shoal_cross){scale * (h + h), scale * faces.l, scale * faces.r, scale * faces.d,
                             scale * faces.t};
    }
    const shoal_real k =
        how.model == SHOAL_MODEL_SHADER ? shader_weights(how, terms, at, x).k : terms->ripple.k;
    return (shoal_cross){k, k, k, k, k};
}

SHOAL_FN void begin_absorbing(method how, const shoal_sim *sim, double time, const row *at,
                              stretch *part) {
    const bool lets_in = how.model == SHOAL_MODEL_OCEAN && shoal_has_incoming(sim);
    absorbing_weights weights[STRETCH_VECTORS];
    incoming_heights waves[STRETCH_VECTORS];
    incoming_row arriving;
    if (lets_in)
        incoming_at_row(sim, time, part->y, &arriving);
    for (int32_t i = 0, x = part->x; i < part->vectors; i++, x += SHOAL_LANES) {
        part->begun[i] = begin(how, terms_of(sim), at, x);
        weights[i] = weigh_absorption(sim, x, part->y, courants_at(how, terms_of(sim), at, x));
    }
    for (int32_t i = 0, x = part->x; lets_in && i < part->vectors; i++, x += SHOAL_LANES)
        waves[i] = incoming_at(sim, &arriving, x, shoal_load(at->depth.here + x));
    for (int32_t i = 0, x = part->x; i < part->vectors; i++, x += SHOAL_LANES)
        part->begun[i] =
            absorb(weights[i], lets_in ? &waves[i] : NULL, shoal_load(at->heights.here + x),
                   shoal_load(at->next + x), part->begun[i]);
}

SHOAL_FN void finish_stretch(method how, const model_terms *terms, const float *sources,
                             const row *at, const stretch *part) {
    for (int32_t i = 0, x = part->x; i < part->vectors; i++, x += SHOAL_LANES) {
        shoal_real next = finish(how, terms, part->begun[i]);
        if (how.model == SHOAL_MODEL_SHADER) {
            const shoal_real depth = shoal_load(at->depth.here + x);
            if (shoal_any(shoal_shader_breaks(terms->shader, depth, next)))
                next = shoal_shader_break(terms->shader, depth, next);
        }
        if (sources)
            next = shoal_combine(next, shoal_load(sources + at->start + x));
        shoal_store(at->next + x, dried(at, x, x & (SHOAL_GROUP - 1), next));
    }
}

SHOAL_FN void full_run(shoal_model model, const shoal_sim *sim, const shoal_substep *substep,
                       int32_t y, int32_t first, int32_t end) {
    const method how = {.model = model, .by_land = true};
    const row at = row_at(how, sim, substep, y);
    stretch part;
    part.y = y;
    for (part.x = first * SHOAL_GROUP; part.x < end * SHOAL_GROUP;
         part.x += STRETCH_VECTORS * SHOAL_LANES) {
        part.vectors = shoal_lesser(STRETCH_VECTORS, (end * SHOAL_GROUP - part.x) / SHOAL_LANES);
        if (shoal_absorbs(sim, (shoal_area){part.x, y, part.x + part.vectors * SHOAL_LANES, y + 1}))
            begin_absorbing(how, sim, substep->time, &at, &part);
        else
            for (int32_t i = 0; i < part.vectors; i++)
                part.begun[i] = begin(how, terms_of(sim), &at, part.x + i * SHOAL_LANES);
        finish_stretch(how, terms_of(sim), substep->ends_step ? sim->sources : NULL, &at, &part);
    }
}

/* Out of line, to leave the registers to the plain kinds. */
static SHOAL_NOINLINE void step_full_run(const shoal_sim *sim, const shoal_substep *substep,
                                         int32_t y, int32_t first, int32_t end) {
    if (sim->def.model == SHOAL_MODEL_SHADER)
        full_run(SHOAL_MODEL_SHADER, sim, substep, y, first, end);
    else if (sim->def.model == SHOAL_MODEL_RIPPLE)
        full_run(SHOAL_MODEL_RIPPLE, sim, substep, y, first, end);
    else
        full_run(SHOAL_MODEL_OCEAN, sim, substep, y, first, end);
}

#endif
