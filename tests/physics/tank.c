#include "physics/tank.h"

#include <stdarg.h>
#include <stdio.h>

shoal_sim_def tank_def(shoal_model model, const float *floor, int32_t width, int32_t height) {
    shoal_sim_def def = plain_def(model, width, height);
    def.bed.terrain = def.bed.depth = shoal_view_of(floor, width, height);
    def.damping = def.settle = def.breaking = 0;
    def.damping_shallow = def.damping_deep = def.advection = def.break_depth = 0;
    def.a = 2;
    def.b = 1;
    return def;
}

double complex *harmonic(shoal_sim *sim, int32_t steps_per_period) {
    const shoal_sim_info info = info_of(sim);
    double complex *sums = calloc((size_t)info.width * (size_t)info.height, sizeof *sums);
    float *now = new_plane(info.width, info.height), *before = new_plane(info.width, info.height);
    for (int32_t n = 0; sums && n < steps_per_period; n++) {
        const double complex turn =
            2 * cexp(2 * M_PI * I * n / steps_per_period) / steps_per_period;
        get_heights(sim, now, before);
        for (int32_t i = 0; i < info.width * info.height; i++)
            sums[i] += now[i] * turn;
        step(sim, 1);
    }
    free(now);
    free(before);
    ck_assert_ptr_nonnull(sums);
    return sums;
}

void report(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
    putchar('\n');
    fflush(stdout);
}
