/* From a def's figures to the terms of shoal/gpu/waves.h. Phases are kept in double and cut down to
 * one turn at an anchor near the point, so floats do as well far away and after a day as at 0. */
#ifndef SHOAL_SURFACE_SEA_H
#define SHOAL_SURFACE_SEA_H

#include "core/simd.h"

#include <shoal/gpu/waves.h>
#include <shoal/surface.h>

/* The swell's waves, and then the wobbles. */
#define SHOAL_PLANE_WAVES (SHOAL_SWELL_WAVES + SHOAL_WOBBLES)

/* Metres between anchors. Within half of it, a float places a point to 0.02 mm. */
#define SHOAL_ANCHOR_SPACING 1024.0

/* A plane wave's angle in turns is kx * x + ky * y + phase - frequency * time. */
typedef struct shoal_wave_clock {
    double kx, ky, phase, frequency;
} shoal_wave_clock;

typedef struct shoal_sea {
    shoal_wave_uniforms uniforms; /* with no phases yet */
    shoal_wave_clock clocks[SHOAL_PLANE_WAVES], train_clock;
    float sway; /* the furthest that the swell can move water sideways */
} shoal_sea;

/* The def must have been checked. A calm sea keeps only what contact foam needs. */
void shoal_sea_make(const shoal_surface_def *def, bool calm, shoal_sea *sea);

/* Moves every clock's phase on to a time, and sets the trains'. */
void shoal_sea_advance(shoal_sea *sea, double time);

/* For sizes under 2^51. Unlike rint, it vectorises on every target. */
static inline double shoal_nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

/* Both are measured from the def's origin. */
static inline double shoal_anchor_of(double position) {
    return shoal_nearest_whole(position * (1 / SHOAL_ANCHOR_SPACING)) * SHOAL_ANCHOR_SPACING;
}

/* From 1 to 2: the half turn that centres it there is taken off first. */
static inline float shoal_phase_at(shoal_wave_clock clock, double anchor_x, double anchor_y) {
    const double turns = (clock.kx * anchor_x + clock.ky * anchor_y) + (clock.phase - 0.5);
    return (float)((turns - shoal_nearest_whole(turns)) + 1.5);
}

#endif
