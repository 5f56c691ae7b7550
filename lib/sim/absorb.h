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
    float turns;  /* the swell's phase */
    float build;  /* how far the swell has built up; 1 and over is fully */
} incoming_row;

static inline incoming_row incoming_at_row(const shoal_sim *sim, double time, int32_t y) {
    const shoal_incoming *wave = &sim->incoming;
    const double local = time - y * wave->y_lag, since = local - wave->lag;
    const double turns = (local - wave->phase_lag) * wave->frequency;
    return (incoming_row){since, (float)(turns - floor(turns)),
                          (float)(since * wave->frequency / 2)};
}

SHOAL_FN shoal_real saturate(shoal_real x) {
    return shoal_clamp(x, shoal_splat(0.0f), shoal_splat(1.0f));
}

SHOAL_FN incoming_heights swell_heights(const shoal_sim *sim, const incoming_row *row, int32_t x) {
    const shoal_incoming *wave = &sim->incoming;
    const shoal_real column = shoal_lane_numbers() + (float)x;
    const shoal_real turns = row->turns - column * wave->turns_per_cell;
    const shoal_real built = saturate(row->build - column * (0.5f * wave->turns_per_cell));
    const shoal_real size = built * built * (3.0f - 2.0f * built) * (0.5f * sim->def.wave_height);
    return (incoming_heights){size * shoal_sine(turns - wave->turns_per_substep),
                              size * shoal_sine(turns + wave->turns_per_substep)};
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

SHOAL_FN incoming_heights series_heights(const shoal_sim *sim, const incoming_row *row, int32_t x) {
    const double dt = sim->def.dt / sim->substeps;
    float before[SHOAL_LANES], after[SHOAL_LANES];
    for (int32_t lane = 0; lane < SHOAL_LANES; lane++) {
        const double time = row->since - (x + lane) * sim->incoming.x_lag;
        before[lane] = series_height(sim, time - dt);
        after[lane] = series_height(sim, time + dt);
    }
    return (incoming_heights){shoal_load(before), shoal_load(after)};
}

/* The wave is a plane one, right for its own depth alone. It fades out between 0.6 and 0.3 of that
 * depth, so that an edge which runs up a beach only absorbs there. */
SHOAL_FN incoming_heights incoming_at(const shoal_sim *sim, const incoming_row *row, int32_t x,
                                      shoal_real depth) {
    const incoming_heights wave =
        sim->def.wave_series_count ? series_heights(sim, row, x) : swell_heights(sim, row, x);
    const shoal_real share = saturate(depth * sim->incoming.fade_per_metre - 1.0f);
    return (incoming_heights){wave.before * share, wave.after * share};
}

/* What the open edges add to the cell's equation. */
typedef struct absorption {
    shoal_real loss, stiff, slack, through;
} absorption;

/* Adds one axis, given the weights of the cell's faces toward lower and higher coordinates. */
SHOAL_FN void absorb_across(absorption *sum, shoal_real inner, shoal_real outer, shoal_real inward,
                            shoal_real through, shoal_real low_face, shoal_real high_face) {
    const shoal_mask sea_is_lower = shoal_less(inward, shoal_splat(0.0f));
    sum->loss += inner + outer;
    sum->stiff += inner * shoal_select(sea_is_lower, low_face, high_face);
    sum->slack += outer * shoal_select(sea_is_lower, high_face, low_face);
    sum->through += through;
}

/* faces holds the squared Courant number at the cell and at its faces. Outside the absorbing cells
 * next comes back unchanged. */
SHOAL_FN shoal_real absorb(const shoal_sim *sim, int32_t x, int32_t y, shoal_cross faces,
                           incoming_heights wave, shoal_real height, shoal_real previous,
                           shoal_real next) {
    const shoal_absorber *across = &sim->absorbers[0], *along = &sim->absorbers[1];
    const shoal_real zero = shoal_splat(0.0f);
    absorption sum = {zero, zero, zero, zero};
    absorb_across(&sum, shoal_load(across->inner + x), shoal_load(across->outer + x),
                  shoal_load(across->inward + x), shoal_load(across->through + x), faces.l,
                  faces.r);
    absorb_across(&sum, shoal_splat(along->inner[y]), shoal_splat(along->outer[y]),
                  shoal_splat(along->inward[y]), shoal_splat(along->through[y]), faces.d, faces.t);

    /* The loss and the stiffening are centred in time, and so cannot narrow the stable range. */
    const shoal_real half_courant = 0.5f * shoal_sqrt(faces.c);
    const shoal_real loss = half_courant * sum.loss, stiff = 0.5f * sum.stiff;
    const shoal_real pull = (stiff + loss) * (next - wave.after) +
                            (stiff - loss) * (previous - wave.before) -
                            sum.slack * (height - 0.5f * (wave.before + wave.after));
    const shoal_real inflow = half_courant * sum.through * (wave.after - wave.before);
    return shoal_floor(next - (pull - inflow) / (1.0f + (stiff + loss)));
}

#endif
