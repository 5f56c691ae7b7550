/* The first stage of sample_kernel.c: where the swell has carried the water. */
#ifndef SHOAL_SURFACE_SWELL_H
#define SHOAL_SURFACE_SWELL_H

#include "surface/workspace.h"

/* Three rounds are usual, and the steepest seas that are allowed take about eight. */
#define MOST_ROUNDS 24

static void phase_wave(const shoal_sea *sea, int32_t wave, shoal_bundle *bundle) {
    const shoal_wave_clock clock = sea->clocks[wave];
    const int32_t count = bundle->phased;
    for (int32_t i = 0; i < count; i++)
        bundle->phases[wave][i] = shoal_phase_at(clock, bundle->anchor_x[i], bundle->anchor_y[i]);
}

static void anchor_points(const shoal_world *world, shoal_bundle *restrict bundle,
                          workspace *restrict work) {
    const int32_t count = work->count;
    double anchor_x[SHOAL_BUNDLE], anchor_y[SHOAL_BUNDLE];
    for (int32_t i = 0; i < count; i++) {
        const double x = bundle->x[i] - world->origin_x, y = bundle->y[i] - world->origin_y;
        anchor_x[i] = shoal_anchor_of(x);
        anchor_y[i] = shoal_anchor_of(y);
        work->x[i] = (float)(x - anchor_x[i]);
        work->y[i] = (float)(y - anchor_y[i]);
    }
    const size_t bytes = (size_t)count * sizeof(double);
    if (count <= bundle->phased && memcmp(anchor_x, bundle->anchor_x, bytes) == 0 &&
        memcmp(anchor_y, bundle->anchor_y, bytes) == 0)
        return;
    memcpy(bundle->anchor_x, anchor_x, bytes);
    memcpy(bundle->anchor_y, anchor_y, bytes);
    bundle->phased = count;
    for (int32_t wave = 0; wave < world->sea.uniforms.swell_count; wave++)
        phase_wave(&world->sea, wave, bundle);
    for (int32_t wave = SHOAL_SWELL_WAVES; wave < SHOAL_PLANE_WAVES; wave++)
        phase_wave(&world->sea, wave, bundle);
}

/* The swell's angles and sideways motion where one vector of water rests. */
static void sway(const shoal_sea *sea, const shoal_bundle *bundle, int32_t i, workspace *work) {
    const shoal_real x = shoal_load(work->x + i), y = shoal_load(work->y + i);
    shoal_shift shift = shoal_no_shift();
    for (int32_t wave = 0; wave < sea->uniforms.swell_count; wave++) {
        const shoal_wave_terms terms = sea->uniforms.swell[wave];
        const shoal_angle angle =
            shoal_wave_angle(terms, shoal_load(bundle->phases[wave] + i), x, y);
        shoal_store(work->sines[wave] + i, angle.sine);
        shoal_store(work->cosines[wave] + i, angle.cosine);
        shift = shoal_shift_add(shift, terms, angle);
    }
    work->shifts[i / SHOAL_LANES] = shift;
}

/* One step of Newton's method toward the rest position whose water stands over the goal. A lane
 * that is as near as floats allow stays put. False once they all do. */
static bool close_in(const shoal_sea *sea, shoal_real goal_x, shoal_real goal_y, int32_t i,
                     workspace *work) {
    const shoal_shift shift = work->shifts[i / SHOAL_LANES];
    const shoal_real x = shoal_load(work->x + i), y = shoal_load(work->y + i);
    const shoal_real miss_x = (x - goal_x) + shift.x, miss_y = (y - goal_y) + shift.y;
    const shoal_real allowed = 0x1p-21f * (shoal_abs(x) + shoal_abs(y)) + 1e-5f * sea->sway;
    const shoal_mask far_off = shoal_less(allowed, shoal_abs(miss_x) + shoal_abs(miss_y));
    if (!shoal_any(far_off))
        return false;
    const shoal_vector step = shoal_unshift(shift, miss_x, miss_y);
    shoal_store(work->x + i, shoal_select(far_off, x - step.x, x));
    shoal_store(work->y + i, shoal_select(far_off, y - step.y, y));
    return true;
}

/* Each round goes over all the vectors, so that their long chains of dependent steps overlap. */
static void invert_swell(const shoal_sea *sea, const shoal_bundle *bundle, workspace *work) {
    shoal_column goal_x, goal_y;
    memcpy(goal_x, work->x, (size_t)work->count * sizeof(float));
    memcpy(goal_y, work->y, (size_t)work->count * sizeof(float));
    uint64_t moving = UINT64_MAX; /* bit i is the vector that starts at point i */
    for (int32_t round = 0; round < MOST_ROUNDS && moving; round++) {
        const uint64_t moved = moving;
        moving = 0;
        EACH_VECTOR (i, work) {
            if (moved >> i & 1 &&
                close_in(sea, shoal_load(goal_x + i), shoal_load(goal_y + i), i, work))
                moving |= UINT64_C(1) << i;
        }
        EACH_VECTOR (i, work) {
            if (moving >> i & 1)
                sway(sea, bundle, i, work);
        }
    }
}

static void carry_points(shoal_bundle *bundle, const workspace *work) {
    shoal_column x, y;
    EACH_VECTOR (i, work) {
        shoal_store(x + i, work->shifts[i / SHOAL_LANES].x);
        shoal_store(y + i, work->shifts[i / SHOAL_LANES].y);
    }
    const int32_t count = work->count;
    for (int32_t i = 0; i < count; i++) {
        bundle->x[i] += x[i];
        bundle->y[i] += y[i];
    }
}

/* Leaves the bundle's points where the water is, and the workspace's where it rests. */
static void follow_swell(const shoal_world *world, shoal_bundle *bundle, workspace *work) {
    anchor_points(world, bundle, work);
    EACH_VECTOR (i, work) {
        sway(&world->sea, bundle, i, work);
    }
    if (world->sea.sway == 0)
        return;
    if (world->at_rest)
        carry_points(bundle, work);
    else
        invert_swell(&world->sea, bundle, work);
}

#endif
