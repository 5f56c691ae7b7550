/* Time, ripples and bodies. */
#include "support/sims.h"

START_TEST(advance_holds_time_over_and_reports_what_it_drops) {
    shoal_sim_def def = plain_def(SHOAL_MODEL_RIPPLE, 4, 4);
    def.dt = 0.1;
    shoal_sim *sim = create(&def);
    shoal_tick tick;
    shoal_error error;
    assert_ok(shoal_sim_advance(sim, 0.25, &tick, &error));
    ck_assert(tick.steps == 2 && tick.dropped == 0);
    assert_ok(shoal_sim_advance(sim, 0.05, &tick, &error));
    ck_assert_int_eq(tick.steps, 1);
    assert_ok(shoal_sim_advance(sim, 2.04, &tick, &error));
    ck_assert_int_eq(tick.steps, def.max_steps);
    ck_assert_double_eq_tol(tick.dropped, 1.2, 1e-9);
    ck_assert_double_eq_tol(info_of(sim).clock, 1.14, 1e-9);
    shoal_sim_destroy(sim);
}
END_TEST

/* Three seconds, with each event handed over only in the frame in which it happens. */
static uint64_t hash_at_frame_rate(const random_scene *scene, double rate, float jitter) {
    shoal_sim *sim = random_scene_start(scene, NULL);
    rng stream = {9};
    int32_t ripples = 0, legs = 0;
    double now = 0;
    while (now < 3) {
        const double frame = fmin((1 + random_float(&stream, -jitter, jitter)) / rate, 3 - now);
        now += frame;
        for (; legs * 0.05 < now; legs++)
            add_body(sim, (shoal_body){legs * 0.05, 0.05, 10 + legs, 20, 11 + legs, 20, 4, 0.1f,
                                       0.1f, 1});
        for (; ripples / 30.0 + 0.001 < now; ripples++)
            add_ripple(sim,
                       (shoal_ripple){ripples / 30.0 + 0.001, 10 + ripples, 22, 4, 0.1f, 1, false});
        shoal_sim_advance(sim, frame, NULL, NULL);
    }
    ck_assert_int_eq(info_of(sim).steps, 180);
    const uint64_t hash = state_hash(sim);
    shoal_sim_destroy(sim);
    return hash;
}

START_TEST(the_frame_rate_changes_no_bit) {
    rng stream = {4};
    random_scene scene =
        random_scene_make(&stream, (shoal_model)_i, 70, 40, WITH_SOLIDS | WITH_FOAM);
    scene.def.dt = 1.0 / 60;
    const uint64_t expected = hash_at_frame_rate(&scene, 60, 0);
    ck_assert_uint_eq(hash_at_frame_rate(&scene, 30, 0), expected);
    ck_assert_uint_eq(hash_at_frame_rate(&scene, 144, 0), expected);
    ck_assert_uint_eq(hash_at_frame_rate(&scene, 50, 0.9f), expected);
    random_scene_free(&scene);
}
END_TEST

/* Steps too short for the water to move show the shape as it was stamped. */
START_TEST(a_ripple_has_its_height_and_no_volume) {
    shoal_sim_def def = plain_def(SHOAL_MODEL_OCEAN, 60, 60);
    def.dt = 1e-4;
    def.cell_size = 0.5;
    def.origin_x = 100;
    def.foam_lifetime = 10;
    shoal_sim *sim = create(&def);
    add_ripple(sim, (shoal_ripple){0.001, 115, 10, 3, 0.5f, 0.75f, _i == 1});
    step(sim, 10);
    ck_assert_double_eq(peak_height(sim), 0);
    step(sim, 1);
    ck_assert_float_eq_tol(cell(sim, SHOAL_FIELD_HEIGHT, 30, 20), 0.5f, 0.005f);
    ck_assert_float_eq_tol(cell(sim, SHOAL_FIELD_FOAM, 30, 20), 0.75f, 0.001f);
    /* The bump (1 - r^2/R^2)^2 holds a third of its cylinder. */
    const double volume = mean_height(sim) * 30 * 30, bump = 0.5 * M_PI * 3 * 3 / 3;
    ck_assert_double_eq_tol(volume, _i == 1 ? bump : 0, _i == 1 ? 0.01 : 1e-5);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(a_ripple_has_its_height_in_a_channel_and_by_a_shelf) {
    float depth[9][64];
    for (int32_t i = 0; i < 9 * 64; i++)
        depth[i / 64][i % 64] = i % 64 < 28 ? 0 : 1;
    shoal_sim_def def = plain_def(SHOAL_MODEL_SHADER, 64, _i ? 9 : 1);
    def.bed.depth = shoal_view_of(depth[0], def.width, def.height);
    def.c_shallow = _i == 2 ? 0 : def.c_shallow;
    def.dt = 1e-4;
    shoal_sim *sim = create(&def);
    add_ripple(sim, (shoal_ripple){.x = 32, .radius = 5, .height = 0.1f});
    step(sim, 1);
    ck_assert_float_eq_tol(cell(sim, SHOAL_FIELD_HEIGHT, 32, 0), 0.1f, 1e-4f);
    shoal_sim_destroy(sim);
}
END_TEST

/* On a slope the shader model does not keep plain volume, so a plain balance would creep. */
START_TEST(rain_on_a_slope_leaves_the_level_alone) {
    float depth[24][24];
    for (int32_t y = 0; y < 24; y++)
        for (int32_t x = 0; x < 24; x++)
            depth[y][x] = 0.3f + (float)x / 40;
    shoal_sim_def def = plain_def(SHOAL_MODEL_SHADER, 24, 24);
    def.bed.depth = shoal_view_of(depth[0], 24, 24);
    def.advection = 0;
    shoal_sim *sim = create(&def);
    for (int32_t drop = 0; drop < 2000; drop++) {
        add_ripple(sim, (shoal_ripple){.x = 2, .y = 12, .radius = 5, .height = 0.1f});
        step(sim, 7);
    }
    step(sim, 6000);
    ck_assert_double_lt(peak_height(sim), 1e-3);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(a_wake_is_unbroken) {
    shoal_sim_def def = plain_def(SHOAL_MODEL_OCEAN, 100, 30);
    def.foam_lifetime = 100;
    shoal_sim *sim = create(&def);
    add_body(sim, (shoal_body){0, 4, 10, 15, 90, 15, 3, 0.2f, 0.2f, 0.5f});
    step(sim, 240);
    /* Foam is laid at 0.5 a radius under a bump whose section is 16/15 of a radius. */
    for (int32_t x = 15; x < 85; x++)
        ck_assert_float_eq_tol(cell(sim, SHOAL_FIELD_FOAM, x, 15), 0.5f * 16 / 15, 0.025f);
    ck_assert_double_gt(peak_height(sim), 0.05);
    ck_assert_double_eq_tol(mean_height(sim), 0, 1e-7);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(boats_that_are_still_beached_or_away_do_nothing) {
    float terrain[20][40];
    for (int32_t y = 0; y < 20; y++)
        for (int32_t x = 0; x < 40; x++)
            terrain[y][x] = x < 20 ? -3 : 1;
    shoal_sim_def def = plain_def(SHOAL_MODEL_OCEAN, 40, 20);
    def.bed.terrain = shoal_view_of(terrain[0], 40, 20);
    def.max_events = 3;
    shoal_sim *sim = create(&def);
    add_body(sim, (shoal_body){0, 1, 8, 8, 8, 8, 3, 1, 1, 1});
    add_body(sim, (shoal_body){0, 1, 30, 5, 35, 15, 3, 0, 1, 1});
    add_body(sim, (shoal_body){0, 1, -1e14, 5, -50, 1e9, 3, 1, 1, 1});
    shoal_error error;
    assert_refused(shoal_sim_add_ripple(sim, &(shoal_ripple){0}, &error), SHOAL_FULL, "max_events");
    step(sim, 60);
    ck_assert_double_eq(peak_height(sim), 0);
    assert_ok(shoal_sim_add_ripple(sim, &(shoal_ripple){0}, &error));
    shoal_sim_destroy(sim);
}
END_TEST

/* SHOAL_SOAK_HOURS=24 makes it a day for the two models as they come. The third case has no
 * settling to hide a leak; there rounding alone walks the level by millimetres a day, so it stays
 * short. */
START_TEST(hours_of_boats_leave_the_level_alone) {
    const char *asked = getenv("SHOAL_SOAK_HOURS");
    const double seconds = 3600 * (asked && _i < 2 ? strtod(asked, NULL) : 0.5);
    shoal_sim_def def = plain_def(_i ? SHOAL_MODEL_OCEAN : SHOAL_MODEL_SHADER, 32, 24);
    def.settle = _i < 2 ? def.settle : 0;
    shoal_sim *sim = create(&def);
    double highest = 0;
    for (int32_t leg = 0; leg * 0.5 < seconds; leg++) {
        for (int32_t boat = 1; boat <= 2; boat++) {
            const double from = 0.21 * boat * leg, to = 0.21 * boat * (leg + 1);
            add_body(sim,
                     (shoal_body){leg * 0.5, 0.5, 16 + 14 * cos(from), 12 + 5 * boat * sin(from),
                                  16 + 14 * cos(to), 12 + 5 * boat * sin(to), 3, 0.2f, 0.2f, 0});
        }
        step(sim, 30);
        highest = fmax(highest, fabs(mean_height(sim)));
    }
    ck_assert_double_gt(peak_height(sim), 1e-3);
    ck_assert_double_lt(highest, 1e-3);
    shoal_sim_destroy(sim);
}
END_TEST

TCase *event_tests(void) {
    TCase *tests = tcase_create("events");
    tcase_add_test(tests, advance_holds_time_over_and_reports_what_it_drops);
    tcase_add_loop_test(tests, the_frame_rate_changes_no_bit, 0, 3);
    tcase_add_loop_test(tests, a_ripple_has_its_height_and_no_volume, 0, 2);
    tcase_add_loop_test(tests, a_ripple_has_its_height_in_a_channel_and_by_a_shelf, 0, 3);
    tcase_add_test(tests, rain_on_a_slope_leaves_the_level_alone);
    tcase_add_test(tests, a_wake_is_unbroken);
    tcase_add_test(tests, boats_that_are_still_beached_or_away_do_nothing);
    tcase_add_loop_test(tests, hours_of_boats_leave_the_level_alone, 0, 3);
    return tests;
}
