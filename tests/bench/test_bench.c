/* shoal bench: its scene and its report. Nothing here depends on how long anything takes. */
#include <math.h>

#include "bench/features.h"
#include "support/program.h"

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

START_TEST(the_beach_is_as_described_and_still_breaks_at_the_end) {
    beach scene;
    shoal_sim *sim;
    shoal_error error;
    ck_assert(beach_create(&scene, 400, 300, NULL, &error));
    const shoal_sim_def def = beach_def(&scene, SHOAL_MODEL_SHADER);
    assert_ok(shoal_sim_create(&def, NULL, &sim, &error));
    assert_ok(
        shoal_sim_set_state(sim, plane_view(&scene.current), plane_view(&scene.previous), &error));
    assert_ok(shoal_sim_step(sim, BEACH_STEPS, &error));
    assert_ok(
        shoal_sim_export(sim, SHOAL_FIELD_HEIGHT, 0, 0, plane_buffer(&scene.current), &error));
    int32_t land = 0, surf = 0, breaking = 0, still = 0;
    for (int32_t i = 0; i < 400 * 300; i++) {
        const bool dry = scene.obstacles.data[i] > 0.5f;
        const bool shallow = !dry && scene.depth.data[i] < def.break_depth;
        land += dry;
        surf += shallow;
        breaking += shallow && fabsf(scene.current.data[i]) > def.break_amplitude;
        still += !dry && scene.current.data[i] == 0;
    }
    ck_assert_double_eq_tol(land / 120000.0, 0.08, 0.002);
    ck_assert_double_eq_tol(surf / 120000.0, 0.25, 0.002);
    ck_assert_int_gt(breaking, 50);
    ck_assert_int_eq(still, 0);
    shoal_sim_destroy(sim);
    beach_free(&scene);
}
END_TEST

START_TEST(every_feature_has_one_hash_on_every_instruction_set) {
    const json_t *results = json_object_get(
        assert_runs("bench --size 70x45 --every-isa --threads 2 --seconds 0 --json")->json,
        "results");
    size_t count = 1;
    while (features[count].name)
        count++;
    ck_assert_uint_ge(json_array_size(results), 2 * count);
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *row = json_array_get(results, i);
        const feature *what = &features[i % count];
        ck_assert_str_eq(text(row, "feature"), what->name);
        ck_assert_str_eq(text(row, "hash"), text(json_array_get(results, i % count), "hash"));
        ck_assert_double_ge(number(row, "p99_seconds"), number(row, "median_seconds"));
        ck_assert_double_eq_tol(number(row, "cells_per_second") * number(row, "median_seconds"),
                                what->points ? what->points : 70 * 45, 1e-6);
    }
}
END_TEST

START_TEST(the_written_scene_runs_to_the_hash_that_was_timed) {
    char timed[17];
    const json_t *results = json_object_get(
        assert_runs("bench --size 90x33 --features shader --threads 1 --seconds 0 --json")->json,
        "results");
    snprintf(timed, sizeof timed, "%s", text(json_array_get(results, 0), "hash"));
    assert_runs("bench --size 90x33 --scene-out beach");
    /* One step comes before the timed ones. */
    const outcome *ran = assert_runs("run beach/scene.json --steps %d --json", BEACH_STEPS + 1);
    ck_assert_str_eq(reported_text(ran, "hash"), timed);
}
END_TEST

/* Between four samples the ground is h = -4 + 8x + 2y + 4xy, for x and y from 0 to 1. */
START_TEST(a_terrain_is_stretched_to_the_grid) {
    write_text("bay.txt", "-4 4\n-2 10\n");
    assert_runs("bench --terrain bay.txt --sea-level 1 --size 9x5 --scene-out bay");
    const read_options options = read_defaults(ROLE_TEXTURE);
    plane depth, obstacles;
    shoal_error error;
    ck_assert(read_plane("bay/depth.npy", &options, &depth, &error));
    ck_assert(read_plane("bay/obstacles.npy", &options, &obstacles, &error));
    for (int32_t row = 0; row < 5; row++) {
        for (int32_t column = 0; column < 9; column++) {
            const double x = column / 8.0, y = row / 4.0;
            const double metres = 1 - (-4 + 8 * x + 2 * y + 4 * x * y);
            ck_assert_double_eq_tol(depth.data[row * 9 + column], fmax(metres / 5, 0), 1e-6);
            ck_assert_float_eq(obstacles.data[row * 9 + column], metres <= 0);
        }
    }
    plane_free(&depth);
    plane_free(&obstacles);
    assert_fails("no water to time", "bench --terrain bay.txt --sea-level -4 --allow-dry");
}
END_TEST

START_TEST(bad_choices_are_named) {
    assert_fails("\"shade\" is not a feature", "bench --features tick,shade");
    assert_fails("sides from 1 to 8192", "bench --size 64,0");
    assert_fails("\"64x\"", "bench --size 64x");
    assert_fails("give one size", "bench --size 64,128 --scene-out beach");
}
END_TEST

static TCase *bench_tests(void) {
    TCase *tests = scratch_group("bench");
    tcase_add_test(tests, the_beach_is_as_described_and_still_breaks_at_the_end);
    tcase_add_test(tests, every_feature_has_one_hash_on_every_instruction_set);
    tcase_add_test(tests, the_written_scene_runs_to_the_hash_that_was_timed);
    tcase_add_test(tests, a_terrain_is_stretched_to_the_grid);
    tcase_add_test(tests, bad_choices_are_named);
    return tests;
}

int main(void) {
    return run_groups("bench", (test_group *[]){bench_tests, NULL});
}
