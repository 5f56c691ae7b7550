/* An open edge's effect on a vector of cells, for the step kernel. edges.c explains the method. */
#ifndef SHOAL_SIM_ABSORB_H
#define SHOAL_SIM_ABSORB_H

#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "sim/kernels.h"

/* The incoming wave's heights one substep before and after the current ones. */
typedef struct incoming_heights {
    shoal_real before, after;
} incoming_heights;

/* The wave at x = 0 in one row, with all that needs double precision already done. */
typedef struct incoming_row {
    double since; /* seconds since it arrived */
    float build;  /* how far the swell has built up; 1 and over is fully */
    /* The swell's amplitude times the sine and cosine of its phase: before, and then after. */
    float swell[SHOAL_MAX_LANES];
} incoming_row;

SHOAL_FN void incoming_at_row(const shoal_sim *sim, double time, int32_t y, incoming_row *start) {
    static const float quarters[SHOAL_MAX_LANES] = {0, 0.25f, 0, 0.25f};
    static const float substeps[SHOAL_MAX_LANES] = {-1, -1, 1, 1};
    const shoal_incoming *wave = &sim->incoming;
    const double local = time - y * wave->y_lag, since = local - wave->lag;
    const double turns = (local - wave->phase_lag) * wave->frequency;
    start->since = since;
    start->build = (float)(since * wave->frequency / 2);
    for (ptrdiff_t i = 0; i < 4; i += SHOAL_LANES) {
        const shoal_real phases = shoal_load(quarters + i) +
                                  shoal_load(substeps + i) * wave->turns_per_substep +
                                  (float)(turns - floor(turns));
        shoal_store(start->swell + i, shoal_sine(phases) * (0.5f * sim->def.wave_height));
    }
}

SHOAL_FN shoal_real saturate(shoal_real x) {
    return shoal_clamp(x, shoal_splat(0.0f), shoal_splat(1.0f));
}

/* sin(a - b) = sin a cos b - cos a sin b, which leaves no sine to work out for a cell. */
SHOAL_FN incoming_heights swell_heights(const shoal_sim *sim, const incoming_row *start,
                                        int32_t x) {
    const shoal_real sine = shoal_load(sim->column_sines + x);
    const shoal_real cosine = shoal_load(sim->column_cosines + x);
    const shoal_real column = shoal_lane_numbers() + (float)x;
    const shoal_real built =
        saturate(start->build - column * (0.5f * sim->incoming.turns_per_cell));
    const shoal_real size = built * built * (3.0f - 2.0f * built);
    return (incoming_heights){size * (start->swell[0] * cosine - start->swell[1] * sine),
                              size * (start->swell[2] * cosine - start->swell[3] * sine)};
}

/* Straight lines between the samples, and calm on either side. */
static inline float series_height(const shoal_sim *sim, double time) {
    const shoal_sim_def *def = &sim->def;
    const double place = time / def->wave_series_interval;
    if (!(place > -1 && place < def->wave_series_count))
        return 0;
    const int32_t next = (int32_t)(place + 1);
    const float from = next > 0 ? sim->series[shoal_lesser(next, def->wave_series_count) - 1] : 0;
    const float to = next < def->wave_series_count ? sim->series[next] : 0;
    return from + (to - from) * (float)(place + 1 - next);
}

SHOAL_FN incoming_heights series_heights(const shoal_sim *sim, const incoming_row *start,
                                         int32_t x) {
    const double dt = sim->def.dt / sim->substeps;
    float before[SHOAL_LANES], after[SHOAL_LANES];
    for (int32_t lane = 0; lane < SHOAL_LANES; lane++) {
        const double time = start->since - (x + lane) * sim->incoming.x_lag;
        before[lane] = series_height(sim, time - dt);
        after[lane] = series_height(sim, time + dt);
    }
    return (incoming_heights){shoal_load(before), shoal_load(after)};
}

/* The wave is a plane one, right for its own depth alone. It fades out between 0.6 and 0.3 of that
 * depth, so that an edge which runs up a beach only absorbs there. */
SHOAL_FN incoming_heights incoming_at(const shoal_sim *sim, const incoming_row *start, int32_t x,
                                      shoal_real depth) {
    const incoming_heights wave =
        sim->def.wave_series_count ? series_heights(sim, start, x) : swell_heights(sim, start, x);
    const shoal_real share = saturate(depth * sim->incoming.fade_per_metre - 1.0f);
    return (incoming_heights){wave.before * share, wave.after * share};
}

/* What the open edges across one axis add to the cell's equation. */
typedef struct absorption {
    shoal_real loss, stiff, slack;
} absorption;

/* Takes the weights of the cell's faces toward lower and higher coordinates. */
SHOAL_FN absorption absorb_across(shoal_real inner, shoal_real outer, shoal_real inward,
                                  shoal_real low_face, shoal_real high_face) {
    const shoal_mask sea_is_lower = shoal_less(inward, shoal_splat(0.0f));
    return (absorption){inner + outer, inner * shoal_select(sea_is_lower, low_face, high_face),
                        outer * shoal_select(sea_is_lower, high_face, low_face)};
}

/* Outside the absorbing cells these are all 0. */
typedef struct absorbing_weights {
    shoal_real after, before, now, inflow;
} absorbing_weights;

/* faces holds the squared Courant number at the cell and at its faces. */
SHOAL_FN absorbing_weights weigh_absorption(const shoal_sim *sim, int32_t x, int32_t y,
                                            shoal_cross faces) {
    const shoal_absorber *across = &sim->absorbers[0], *along = &sim->absorbers[1];
    const absorption in_x =
        absorb_across(shoal_load(across->inner + x), shoal_load(across->outer + x),
                      shoal_load(across->inward + x), faces.l, faces.r);
    const absorption in_y =
        absorb_across(shoal_splat(along->inner[y]), shoal_splat(along->outer[y]),
                      shoal_splat(along->inward[y]), faces.d, faces.t);

    /* The loss and the stiffening are centred in time, and so cannot narrow the stable range. */
    const shoal_real half_courant = 0.5f * shoal_sqrt(faces.c);
    const shoal_real loss = half_courant * (in_x.loss + in_y.loss);
    const shoal_real stiff = 0.5f * (in_x.stiff + in_y.stiff);
    const shoal_real through = shoal_load(across->through + x) + along->through[y];
    return (absorbing_weights){stiff + loss, stiff - loss, in_x.slack + in_y.slack,
                               half_courant * through};
}

/* With no wave, the sea outside is calm. */
SHOAL_FN shoal_real absorb(absorbing_weights weights, const incoming_heights *wave,
                           shoal_real height, shoal_real previous, shoal_real next) {
    shoal_real pull;
    if (wave)
        pull = weights.after * (next - wave->after) +
               (weights.before * (previous - wave->before) -
                weights.now * (height - 0.5f * (wave->before + wave->after)) -
                weights.inflow * (wave->after - wave->before));
    else
        pull = weights.after * next + (weights.before * previous - weights.now * height);
    return next - pull / (1.0f + weights.after);
}

#endif
