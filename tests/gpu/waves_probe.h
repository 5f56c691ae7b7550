/* One number from waves.h, in text that the CPU and every shader language compile. */
#ifndef SHOAL_TESTS_GPU_WAVES_PROBE_H
#define SHOAL_TESTS_GPU_WAVES_PROBE_H

#include "shoal/gpu/waves.h"

#define PROBE_FIELDS 12

/* The column picks the field. The seabed is a plane beach of this slope. */
SHOAL_FN shoal_real waves_probe(shoal_wave_uniforms uniforms, int column, shoal_real x,
                                shoal_real y, shoal_real slope, shoal_real depth) {
    SHOAL_LET offshore = depth * shoal_reciprocal(slope);
    shoal_seabed bed;
    bed.depth = depth;
    bed.slope = slope;
    bed.distance = offshore;
    bed.wave_distance = offshore;
    bed.wave_direction_x = shoal_splat(0.6f);
    bed.wave_direction_y = shoal_splat(-0.8f);
    shoal_water water = shoal_waves_at(uniforms, x, y, bed);
    shoal_real fields[PROBE_FIELDS];
    fields[0] = water.shift_x;
    fields[1] = water.shift_y;
    fields[2] = water.height;
    fields[3] = water.slope_x;
    fields[4] = water.slope_y;
    fields[5] = water.velocity_x;
    fields[6] = water.velocity_y;
    fields[7] = water.velocity_z;
    fields[8] = water.foam;
    fields[9] = water.breaking;
    fields[10] = shoal_waves_shift(uniforms, x, y).x;
    fields[11] = shoal_contact_foam(uniforms.shore, uniforms.per_contact_width, depth);
    return fields[column % PROBE_FIELDS];
}

#endif
