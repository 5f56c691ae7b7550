/* What a def means: its limits, its stability, and the rule's inputs. The solver and the validator
 * both read a def through here. Call these in the default floating-point mode. */
#ifndef SHOAL_SIM_MODEL_H
#define SHOAL_SIM_MODEL_H

#include <shoal/sim.h>

#define SHOAL_MAX_SUBSTEPS 10000

/* Copies a caller's def over the defaults, takes its size from its planes if need be, and checks
 * all of it but stability. Planes that the model ignores are dropped. */
shoal_status shoal_def_read(const shoal_sim_def *given, shoal_sim_def *def, shoal_error *error);

/* The checks on a full def's numbers, and on the planes of a bed that covers width x height. */
shoal_status shoal_def_check(const shoal_sim_def *def, shoal_error *error);
shoal_status shoal_bed_check(const shoal_bed *bed, int32_t width, int32_t height,
                             shoal_error *error);

/* The planes of a bed that a model uses, and the first of them; one with no data if none. */
shoal_bed shoal_bed_for(shoal_model model, const shoal_bed *bed);
shoal_view shoal_bed_first(const shoal_bed *bed);

/* count cells of row y of a bed, from x on, as the rule sees them: floored depth, and 1 where there
 * is an obstacle or land. Ocean depth is 0 on both. */
void shoal_bed_read(const shoal_sim_def *def, const shoal_bed *bed, int32_t x, int32_t y,
                    int32_t count, float *depth, uint8_t *solid);

/* The greatest ocean depth over a terrain, whatever stands in it. */
double shoal_deepest(const shoal_sim_def *def, shoal_view terrain);

/* The fewest substeps that are stable in that depth: 1 except in the ocean model, where it may be
 * SHOAL_MAX_SUBSTEPS + 1, meaning too many. */
int32_t shoal_substeps(const shoal_sim_def *def, double deepest);

/* The share of the stability limit that a substep uses. Over 1, waves grow without bound. */
double shoal_stability(const shoal_sim_def *def, double deepest, int32_t substeps);

/* SHOAL_UNSTABLE, with the way out, if no number of substeps will do. */
shoal_status shoal_stability_check(const shoal_sim_def *def, double deepest, shoal_error *error);

/* The rule's uniforms, as initialisers at whatever vector width the file is compiled for. */
#define SHOAL_SHADER_UNIFORMS(def)                                                                 \
    {                                                                                              \
        shoal_splat((float)(def)->dt), shoal_splat((def)->c_shallow), shoal_splat((def)->c_deep),  \
            shoal_splat((def)->damping_shallow), shoal_splat((def)->damping_deep),                 \
            shoal_splat((def)->advection), shoal_splat((def)->break_depth),                        \
            shoal_splat((def)->break_amplitude), shoal_splat((def)->break_sharpness)               \
    }
#define SHOAL_RIPPLE_UNIFORMS(def)                                                                 \
    {                                                                                              \
        shoal_splat((def)->a), shoal_splat((def)->b), shoal_splat((def)->k),                       \
            shoal_splat((def)->clamp_low), shoal_splat((def)->clamp_high)                          \
    }
#define SHOAL_OCEAN_UNIFORMS(def, substeps)                                                        \
    {                                                                                              \
        shoal_splat((float)((def)->dt / (substeps))), shoal_splat((float)(def)->cell_size),        \
            shoal_splat((def)->gravity), shoal_splat((def)->damping), shoal_splat((def)->settle),  \
            shoal_splat((def)->breaking)                                                           \
    }

#endif
