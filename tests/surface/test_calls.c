/* Bad and extreme input. */
#include <shoal/gpu/waves.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "surface/scenes.h"

#define assert_bad(call, words) assert_refused(call, SHOAL_BAD_ARGUMENT, words)

#define assert_bad_field(field, value, words)                                                      \
    do {                                                                                           \
        shoal_surface_def bad = def;                                                               \
        bad.field = value;                                                                         \
        assert_bad(shoal_surface_set(surface, &bad, &error), words);                               \
    } while (0)

START_TEST(a_refused_def_names_its_fault_and_changes_nothing) {
    shoal_error error;
    shoal_surface_def def = sea_of(1, NULL);
    shoal_surface *surface = new_surface(&def);
    const double height = sample_at(surface, 1, 2, 3).height;
    def.wave_height = 2;
    assert_bad_field(wave_height, -1, "wave_height is -1");
    assert_bad_field(wavelength, 0, "wavelength is 0");
    assert_bad_field(shore_steepness, 1.5f, "shore_steepness is 1.5");
    assert_bad_field(shore_foam, INFINITY, "shore_foam");
    assert_bad_field(origin_y, NAN, "origin_y");
    assert_bad_field(analytic, (shoal_analytic)3, "analytic");
    assert_bad_field(wave_count, 17, "wave_count is 17");
    assert_bad_field(wave_count, 1, "both or neither");
    assert_bad_field(size, 0, "defaults");
    const shoal_wave waves[] = {{.amplitude = 1, .wavelength = 9}, {.amplitude = 1}};
    def.waves = waves;
    assert_bad_field(wave_count, 2, "waves[1].wavelength is 0");
    ck_assert(sample_at(surface, 1, 2, 3).height == height);
    shoal_surface_destroy(surface);
    assert_bad(shoal_surface_create(&def, NULL, &surface, &error), "both or neither");
    ck_assert_ptr_null(surface);
}
END_TEST

START_TEST(sea_levels_must_agree) {
    shoal_error error;
    shoal_sim_def pool = pool_of(SHOAL_MODEL_RIPPLE, 4, 4);
    pool.sea_level = 3;
    shoal_sim *sim = new_sim(&pool);
    shoal_coast *coast = coast_of(beach, 10, 4);
    shoal_surface_def def = sea_of(0, NULL);
    def.sea_level = 8;
    shoal_surface *surface = new_surface(&def);
    ck_assert_double_eq(sample_at(surface, 0, 0, 0).height, 8);
    def.sim = sim;
    assert_ok(shoal_surface_set(surface, &def, &error));
    ck_assert_double_eq(sample_at(surface, 0, 0, 0).height, 3);
    assert_bad_field(coast, coast, "sea_level is 3 and the coast's is 0");
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(bad_calls_are_refused) {
    shoal_error error;
    shoal_surface_def def = sea_of(1, NULL);
    shoal_surface *surface = new_surface(&def), *starved;
    shoal_point point = {0, 0};
    shoal_sample sample;
    shoal_wave_uniforms uniforms;
    float cells[6];
    assert_ok(shoal_surface_query(surface, 0, NULL, 0, NULL, &error));
    assert_bad(shoal_surface_query(NULL, 0, &point, 1, &sample, &error), "surface is NULL");
    assert_bad(shoal_surface_query(surface, NAN, &point, 1, &sample, &error), "time");
    assert_bad(shoal_surface_query(surface, 0, &point, -1, &sample, &error), "count is -1");
    assert_bad(shoal_surface_displace(surface, 0, &point, 1, NULL, &error), "samples");
    assert_bad(shoal_surface_uniforms(surface, 0, (shoal_point){NAN, 0}, &uniforms, &point, &error),
               "x");
    assert_bad(shoal_surface_set_contacts(surface, NULL, 257, &error), "257");
    assert_bad(shoal_surface_set_contacts(surface, &(shoal_contact){.radius = -1}, 1, &error),
               "contacts[0].radius");

    shoal_surface_grid grid = {.step_x = 1, .step_y = 1};
    assert_bad(shoal_surface_export(surface, 0, &grid, &error), "no plane");
    grid.foam = shoal_buffer_of(cells, 3, 2);
    grid.depth = shoal_buffer_of(cells, 2, 3);
    assert_bad(shoal_surface_export(surface, 0, &grid, &error), "depth is 2x3, not 3x2");

    const shoal_normal_maps maps = {.mask = shoal_buffer_of(cells, 3, 2)};
    assert_bad(shoal_surface_normals(surface, 0, 0, &maps, &error), "no simulation");
    const shoal_sim_def pool = pool_of(SHOAL_MODEL_RIPPLE, 4, 4);
    shoal_sim *sim = new_sim(&pool);
    def.sim = sim;
    assert_ok(shoal_surface_set(surface, &def, &error));
    assert_bad(shoal_surface_normals(surface, 2, 0, &maps, &error), "do not fit");
    assert_bad(shoal_surface_normals(surface, 0, INT32_MAX, &maps, &error), "do not fit");

    ledger book = {.allowed = 0};
    const shoal_host host = host_with_ledger(&book);
    assert_refused(shoal_surface_create(&def, &host, &starved, &error), SHOAL_NO_MEMORY, "memory");
    ck_assert(!starved && book.live == 0);
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(a_point_that_is_nowhere_gets_flat_water) {
    shoal_coast *coast = coast_of(beach, 10, 4);
    const shoal_surface_def def = sea_of(1, coast);
    shoal_surface *surface = new_surface(&def);
    const shoal_sample got = sample_at(surface, 1, 0, (double[]){NAN, INFINITY, -1e300, 2e12}[_i]);
    ck_assert(got.flags == SHOAL_NOWHERE && got.height == 0 && got.normal[2] == 1);
    ck_assert(got.foam == 0 && got.depth == SHOAL_DEEP && got.velocity[0] == 0);
    shoal_surface_destroy(surface);
    shoal_coast_destroy(coast);
}
END_TEST

/* Spread evenly over the exponents, and sometimes at an end. */
static float any_size(rng *stream, float low, float high) {
    const float size = exp2f(random_float(stream, log2f(low) - 3, log2f(high) + 3));
    return fminf(fmaxf(size, low), high);
}

static shoal_surface_def any_sea(rng *stream) {
    shoal_surface_def def = sea_of(any_size(stream, 1e-8f, 100), NULL);
    def.wavelength = any_size(stream, 0.011f, 1e5f);
    def.wave_direction = any_size(stream, 1e-40f, 360);
    def.choppiness = any_size(stream, 1e-30f, 1);
    def.gravity = any_size(stream, 0.0011f, 1e4f);
    def.shore_waves = any_size(stream, 1e-9f, 100);
    def.shore_foam = any_size(stream, 1e-40f, 100);
    def.shore_steepness = any_size(stream, 1e-40f, 1);
    return def;
}

static float noise(double x, double y, void *user) {
    (void)x, (void)y;
    return (random_bits(user) % 4 ? -1.0f : 1.0f) * any_size(user, 1e-40f, 1e4f);
}

START_TEST(any_accepted_sea_over_any_terrain_is_finite) {
    shoal_error error;
    rng stream = {7};
    int32_t wrong = 0;
    for (int32_t trial = 0; trial < 300; trial++) {
        const double reach = any_size(&stream, 0.01f, 1e5f);
        shoal_coast_def bake;
        shoal_coast_defaults(&bake, sizeof bake);
        bake.height_at = noise;
        bake.user = &stream;
        bake.bounds = (shoal_bounds){-reach, -reach, reach, reach};
        bake.width = random_int(&stream, 1, 9);
        bake.height = random_int(&stream, 1, 9);
        bake.min_radius = trial % 2 ? 0 : 40;
        shoal_coast *coast;
        assert_ok(shoal_coast_bake(&bake, NULL, &coast, &error));
        shoal_surface_def def = any_sea(&stream);
        def.coast = coast;
        def.origin_x = trial % 5 ? 0 : -1e12;
        shoal_surface *surface = new_surface(&def);
        const shoal_sample *line = sample_line(surface, trial % 3 ? 1 : 1e12, -1.1 * reach, -reach,
                                               reach / 90, reach / 100, 200);
        for (const shoal_sample *got = line; got < line + 200; got++) {
            double length = 0, sum = got->height + got->depth + got->distance;
            for (int32_t axis = 0; axis < 3; axis++) {
                length += got->normal[axis] * got->normal[axis];
                sum += got->displacement[axis] + got->velocity[axis];
            }
            wrong += !(isfinite(sum) && fabs(length - 1) < 1e-6 && got->foam >= 0 &&
                       got->foam <= 1 && got->breaking >= 0 && got->breaking <= 1);
        }
        shoal_surface_destroy(surface);
        shoal_coast_destroy(coast);
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

#if defined(__x86_64__)
static __attribute__((noinline)) void draw(const shoal_wave_uniforms *uniforms, const float *in,
                                           shoal_water *water) {
    *water = shoal_waves_at(*uniforms, in[0], in[1],
                            (shoal_seabed){in[2], in[3], in[4], in[5], in[6], in[7]});
}

/* As a GPU may: subnormals read as zero and results flushed. */
START_TEST(flushing_subnormals_changes_no_bit_of_the_shader_text) {
    shoal_error error;
    rng stream = {8};
    int32_t wrong = 0, trains = 0;
    for (int32_t trial = 0; trial < 300; trial++) {
        const shoal_surface_def def = trial % 2 ? sea_of(1, NULL) : any_sea(&stream);
        shoal_surface *surface = new_surface(&def);
        shoal_wave_uniforms uniforms;
        shoal_point anchor = {0, 0};
        assert_ok(shoal_surface_uniforms(surface, trial % 4, anchor, &uniforms, &anchor, &error));
        for (int32_t i = 0; i < 300; i++) {
            float in[8];
            for (int32_t n = 0; n < 8; n++)
                in[n] =
                    any_size(&stream, random_bits(&stream) % 2 ? 1e-44f : 1e-3f, n < 6 ? 99 : 1);
            shoal_water kept, flushed;
            const uint32_t mode = _mm_getcsr();
            draw(&uniforms, in, &kept);
            _mm_setcsr(mode | 0x8040);
            draw(&uniforms, in, &flushed);
            _mm_setcsr(mode);
            wrong += memcmp((const char *)&kept, (const char *)&flushed, sizeof kept) != 0;
            trains += kept.breaking > 0;
        }
        shoal_surface_destroy(surface);
    }
    ck_assert_msg(wrong == 0 && trains > 10000, "%d wrong, in %d trains", wrong, trains);
}
END_TEST
#endif

TCase *call_tests(void) {
    TCase *group = tcase_create("calls");
    tcase_add_test(group, a_refused_def_names_its_fault_and_changes_nothing);
    tcase_add_test(group, sea_levels_must_agree);
    tcase_add_test(group, bad_calls_are_refused);
    tcase_add_loop_test(group, a_point_that_is_nowhere_gets_flat_water, 0, 4);
    tcase_add_test(group, any_accepted_sea_over_any_terrain_is_finite);
#if defined(__x86_64__)
    tcase_add_test(group, flushing_subnormals_changes_no_bit_of_the_shader_text);
#endif
    return group;
}
