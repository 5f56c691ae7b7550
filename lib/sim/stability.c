/* When a step is stable.
 *
 * A mode of next = decay*u + keep*(u - p) + k*laplacian stays bounded while |keep| <= 1, decay <= 1
 * and k >= 0, and while the shortest wave, the chequerboard, has 8k <= 1 + decay + 2*keep. Damping
 * lowers keep, so it tightens the familiar limit of c*dt <= 0.707. */
#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "core/error.h"
#include "core/view.h"
#include "sim/model.h"

/* The ocean model leaves half of the limit spare, for breaking, which acts as more damping. */
#define OCEAN_COURANT 0.5

/* Published constants often lie on the limit itself, and round to either side of it. */
#define LIMIT (1 + 2e-7)

double shoal_deepest(const shoal_sim_def *def, shoal_view terrain) {
    float lowest = INFINITY, run[SHOAL_RUN];
    for (int32_t y = 0; terrain.data && y < terrain.height; y++) {
        for (int32_t x = 0; x < terrain.width; x += SHOAL_RUN) {
            const int32_t count = shoal_lesser(SHOAL_RUN, terrain.width - x);
            shoal_view_read(terrain, x, y, count, run);
            for (int32_t i = 0; i < count; i++)
                lowest = shoal_min(run[i], lowest);
        }
    }
    return fmax(0, def->sea_level - (double)lowest);
}

/* Substeps a second that keep the Courant number, and the two losses, small enough. */
static double ocean_rate(const shoal_sim_def *def, double deepest) {
    const double waves = sqrt(def->gravity * deepest) / (def->cell_size * OCEAN_COURANT);
    return fmax(waves, fmax(4.0 * def->damping, 2.0 * def->settle));
}

int32_t shoal_substeps(const shoal_sim_def *def, double deepest) {
    if (def->model != SHOAL_MODEL_OCEAN)
        return 1;
    return (int32_t)fmin(fmax(1, ceil(ocean_rate(def, deepest) * def->dt)), SHOAL_MAX_SUBSTEPS + 1);
}

static double share_of_limit(double decay, double keep, double k) {
    if (decay > 1 || fabs(keep) > 1 || k < 0)
        return INFINITY;
    return (8 * k + (1 - decay) + 2 * (1 - keep)) / 4;
}

/* The share is convex in depth, so it is greatest at depth 0 or 1. */
static double shader_share(const shoal_sim_def *def, double dt) {
    const double shallow = def->c_shallow * dt, deep = def->c_deep * dt;
    return fmax(share_of_limit(1, 1 - def->damping_shallow * dt, shallow * shallow),
                share_of_limit(1, 1 - def->damping_deep * dt, deep * deep));
}

static shoal_ripple_terms ripple_terms(const shoal_sim_def *def) {
    const shoal_ripple_uniforms uniforms = SHOAL_RIPPLE_UNIFORMS(def);
    return shoal_ripple_prepare(uniforms);
}

double shoal_stability(const shoal_sim_def *def, double deepest, int32_t substeps) {
    if (def->model == SHOAL_MODEL_SHADER)
        return shader_share(def, def->dt);
    if (def->model == SHOAL_MODEL_RIPPLE) {
        const shoal_ripple_terms terms = ripple_terms(def);
        const double share = share_of_limit(terms.decay, terms.keep, terms.k);
        return share <= LIMIT ? fmin(share, 1) : share;
    }
    const double dt = def->dt / substeps, settle = def->settle * dt, slowness = dt / def->cell_size;
    return share_of_limit(1 - settle * settle, 1 - def->damping * dt,
                          def->gravity * deepest * slowness * slowness);
}

/* Lowered just enough that printing four digits cannot round it up past the limit. */
static double safely_printable(double limit) {
    return limit * (1 - 5e-4);
}

/* The root of 8 c^2 dt^2 + 2 D dt = 4. */
static double largest_dt(double speed, double damping) {
    return 4 / (damping + sqrt(damping * damping + 32 * speed * speed));
}

static shoal_status refuse_shader(const shoal_sim_def *def, shoal_error *error) {
    if (def->damping_shallow < 0 || def->damping_deep < 0)
        return shoal_fail(error, SHOAL_UNSTABLE,
                          "damping_shallow is %g and damping_deep %g, and negative damping makes "
                          "waves grow; use 0 or more",
                          (double)def->damping_shallow, (double)def->damping_deep);
    const double safe = fmin(largest_dt(def->c_shallow, def->damping_shallow),
                             largest_dt(def->c_deep, def->damping_deep));
    return shoal_fail(
        error, SHOAL_UNSTABLE,
        "dt = %g is unstable at these speeds and damping; the largest safe dt is %.4g", def->dt,
        safely_printable(safe));
}

static shoal_status refuse_ripple(const shoal_sim_def *def, shoal_error *error) {
    const double a = def->a, b = def->b, k = def->k;
    if (isinf(shoal_stability(def, 0, 1)) || 1 + a + b < 0)
        return shoal_fail(error, SHOAL_UNSTABLE,
                          "a = %g, b = %g and k = %g are unstable; keep |b| <= 1, |a| <= 1 + b and "
                          "k >= 0",
                          a, b, k);
    return shoal_fail(error, SHOAL_UNSTABLE,
                      "k = %g is unstable with a = %g and b = %g; the largest safe k is %.4g", k, a,
                      b, safely_printable((1 + a + b) / 8));
}

shoal_status shoal_stability_check(const shoal_sim_def *def, double deepest, shoal_error *error) {
    const int32_t substeps = shoal_substeps(def, deepest);
    if (substeps > SHOAL_MAX_SUBSTEPS)
        return shoal_fail(error, SHOAL_UNSTABLE,
                          "dt = %g needs over %d substeps in %g m of water on %g m cells; the "
                          "largest safe dt is %.4g",
                          def->dt, SHOAL_MAX_SUBSTEPS, deepest, def->cell_size,
                          safely_printable(SHOAL_MAX_SUBSTEPS / ocean_rate(def, deepest)));
    if (shoal_stability(def, deepest, substeps) <= 1)
        return SHOAL_OK;
    return def->model == SHOAL_MODEL_SHADER ? refuse_shader(def, error) : refuse_ripple(def, error);
}
