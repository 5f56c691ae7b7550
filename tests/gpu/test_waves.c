#include <stdlib.h>

#include "device.h"
#include "waves_probe.h"

/* Whole thread groups, since the probe does not test for the edge. */
#define COLUMNS (8 * PROBE_FIELDS)
#define ROWS 200

static float beach(double x, double y, void *user) {
    (void)user;
    return (float)(0.03 * x + 0.01 * y);
}

static shoal_wave_uniforms uniforms_at(double time) {
    shoal_error error;
    shoal_coast_def bake;
    shoal_coast_defaults(&bake, sizeof bake);
    bake.height_at = beach;
    bake.bounds = (shoal_bounds){-300, -300, 300, 300};
    bake.width = bake.height = 32;
    shoal_coast *coast;
    assert_ok(shoal_coast_bake(&bake, NULL, &coast, &error));
    shoal_surface_def def;
    shoal_surface_defaults(&def, sizeof def);
    def.coast = coast;
    def.wave_height = 1.6f;
    def.wave_direction = 25;
    shoal_surface *surface;
    assert_ok(shoal_surface_create(&def, NULL, &surface, &error));
    shoal_wave_uniforms uniforms;
    shoal_point anchor;
    assert_ok(
        shoal_surface_uniforms(surface, time, (shoal_point){0, 0}, &uniforms, &anchor, &error));
    shoal_surface_destroy(surface);
    shoal_coast_destroy(coast);
    return uniforms;
}

static float *random_plane(rng *stream, float low, float high) {
    float *cells = new_plane(COLUMNS, ROWS);
    for (int32_t i = 0; i < COLUMNS * ROWS; i++)
        cells[i] = random_float(stream, low, high);
    return cells;
}

START_TEST(swell_and_shore_waves_give_the_cpu_bits) {
    rng stream = {3};
    float *x = random_plane(&stream, -600, 600), *y = random_plane(&stream, -600, 600);
    float *slope = random_plane(&stream, 0.002f, 0.1f), *depth = random_plane(&stream, -0.5f, 10);
    float *expected = new_plane(COLUMNS, ROWS);
    const shoal_wave_uniforms uniforms = uniforms_at(1234.5);
    int32_t lively[PROBE_FIELDS] = {0};
    for (int32_t i = 0; i < COLUMNS * ROWS; i++) {
        expected[i] = waves_probe(uniforms, i, x[i], y[i], slope[i], depth[i]);
        lively[i % PROBE_FIELDS] += expected[i] != 0;
    }
    for (int32_t field = 0; field < PROBE_FIELDS; field++)
        ck_assert_int_gt(lively[field], 50);

    gpu_job job = {WAVES_PROBE,        COLUMNS,       ROWS, 1, .previous = x, .current = y,
                   .obstacles = slope, .depth = depth};
    _Static_assert(sizeof uniforms <= sizeof job.uniforms, "raise UNIFORM_WORDS");
    memcpy(job.uniforms, &uniforms, sizeof uniforms);
    for (language which = HLSL; which <= CUDA; which++) {
        if (!language_available(which))
            continue;
        float *found = run_on_device(which, &job, 1);
        assert_same_bits(found, shoal_view_of(expected, COLUMNS, ROWS), which, "waves.h");
        free(found);
    }
    free(x);
    free(y);
    free(slope);
    free(depth);
    free(expected);
}
END_TEST

TCase *waves_tests(void) {
    TCase *group = tcase_create("waves");
    tcase_add_test(group, swell_and_shore_waves_give_the_cpu_bits);
    return group;
}
