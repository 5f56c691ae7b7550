/* The bound is wide enough for every right shader, and narrow enough to catch a faint fault. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "validate/port.h"

static int64_t setting(const char *name, double fallback) {
    const char *text = getenv(name);
    return (int64_t)(text ? strtod(text, NULL) : fallback);
}

/* SHOAL_CELL_STEPS=1e9 makes this the full trial. */
START_TEST(no_right_shader_raises_an_alarm) {
    const int64_t wanted = setting("SHOAL_CELL_STEPS", 6e6);
    int64_t judged = 0, scenes = 0, passed = 0;
    for (; judged < wanted; scenes++) {
        rng stream = {(uint64_t)scenes};
        const shoal_model model = (shoal_model)(scenes % 4 % 3);
        world scene = make_world(model, random_int(&stream, 1, 90), random_int(&stream, 1, 60),
                                 random_int(&stream, 0, 1), &stream);
        vary_world(&scene, &stream);
        scene.def.sea_level = (float)scene.def.sea_level;
        capture frames = run_port(&scene, random_style(&stream), NO_BUG, MOST_FRAMES, &stream);
        const shoal_report report = judge_capture(&scene.def, NULL, NULL, &frames);
        ck_assert_msg(report.verdict != SHOAL_VERDICT_MISMATCH,
                      "scene %lld (%s, %s): (%d, %d) is %.9g, not %.9g +- %g: %s",
                      (long long)scenes, shoal_model_name(model),
                      shoal_storage_name(report.storage), report.worst.x, report.worst.y,
                      report.worst.found, report.worst.expected, report.worst.allowed,
                      report.causes[0].text);
        judged += report.judged;
        passed += report.verdict != SHOAL_VERDICT_UNPROVEN;
        free_capture(&frames);
        free_world(&scene);
    }
    ck_assert_int_gt(passed, scenes * 9 / 10);
    printf("no false alarm in %lld cell-steps of %lld scenes\n", (long long)judged,
           (long long)scenes);
}

/* 2^-24 of the sizes of the shader's terms, as it is written. */
static double unit_at(const world *scene, const capture *frames, int32_t cell) {
    const shoal_sim_def *def = &scene->def;
    const float *u = frames->frames[1] + cell, *depth = scene->bed + cell;
    const int32_t w = def->width;
    const double speed = def->c_shallow + *depth * (def->c_deep - def->c_shallow);
    const double loss =
        (def->damping_shallow + *depth * (def->damping_deep - def->damping_shallow)) * def->dt;
    const double taps = fabsf(u[-1]) + fabsf(u[1]) + fabsf(u[-w]) + fabsf(u[w]) + 4 * fabsf(*u);
    const double drift =
        (depth[1] - depth[-1]) * (u[1] - u[-1]) + (depth[w] - depth[-w]) * (u[w] - u[-w]);
    return 0x1p-24 *
           ((2 - loss) * fabsf(*u) + (1 - loss) * fabsf(frames->frames[0][cell]) +
            speed * speed * def->dt * def->dt * taps + fabs(drift * def->advection * def->dt / 4));
}

START_TEST(one_deep_cell_off_by_64_units_is_caught) {
    rng stream = {7};
    for (int32_t tried = 0; tried < 150;) {
        world scene = make_world(SHOAL_MODEL_SHADER, 12, 9, false, &stream);
        shoal_sim_def *def = &scene.def;
        def->c_shallow = random_float(&stream, 0, 15);
        def->c_deep = random_float(&stream, 15, 40);
        def->damping_shallow = random_float(&stream, 0, 5);
        /* From far below shoal's floor to very large. */
        const float size = powf(10, random_float(&stream, -20, 4));
        for (int32_t i = 0; i < 12 * 9; i++)
            for (int32_t age = 0; age < 2; age++)
                scene.start[age][i] = size * (scene.start[age][i] + random_float(&stream, -1, 1));
        capture frames = run_port(&scene, (style){0}, NO_BUG, 3, &stream);
        const int32_t x = random_int(&stream, 1, 10), y = random_int(&stream, 1, 7), i = y * 12 + x;
        if (scene.bed[i] > def->break_depth && scene.obstacles[i] == 0) {
            frames.frames[2][i] += (float)((tried++ & 1 ? 64 : -64) * unit_at(&scene, &frames, i));
            const shoal_report report = judge_capture(def, NULL, NULL, &frames);
            ck_assert_msg(report.wrong == 1, "missed at a size of %g", (double)size);
            ck_assert(report.worst.x == x && report.worst.y == y && report.worst.frame == 2);
            ck_assert_msg(report.causes[0].fault == SHOAL_FAULT_STRAY, "%s", report.causes[0].text);
        }
        free_capture(&frames);
        free_world(&scene);
    }
}

START_TEST(a_half_two_steps_out_is_caught) {
    rng stream = {8};
    world scene = make_world(SHOAL_MODEL_RIPPLE, 20, 14, false, &stream);
    capture frames = run_port(&scene, (style){.halves = true}, NO_BUG, 3, &stream);
    for (int32_t i = 0; i < 20 * 14; i += 7) {
        const float right = frames.frames[2][i];
        if (fabsf(right) < 0.05f)
            continue;
        frames.frames[2][i] = right - copysignf(ldexpf(2, ilogbf(right) - 10), right);
        const shoal_report report = judge_capture(&scene.def, NULL, NULL, &frames);
        ck_assert_int_eq(report.wrong, 1);
        ck_assert_msg(report.causes[0].fault == SHOAL_FAULT_STRAY, "%s", report.causes[0].text);
        frames.frames[2][i] = right;
    }
    free_capture(&frames);
    free_world(&scene);
}

/* With no speed or damping the update is 2u - p, which lands on the threshold itself. */
START_TEST(both_sides_of_the_breaking_threshold_pass_and_nothing_between) {
    shoal_sim_def def;
    shoal_sim_defaults(&def, sizeof def);
    const float depth = 0, edge = 0.25f;
    def.bed.depth = shoal_view_constant(&depth, 1, 1);
    def.c_shallow = def.damping_shallow = 0;
    def.break_amplitude = edge;
    def.break_sharpness = 2;
    const float broken = edge * tanhf(2);
    const float results[] = {edge, broken, (edge + broken) / 2};
    for (int32_t i = 0; i < 3; i++) {
        const shoal_view frames[] = {shoal_view_of(&edge, 1, 1), shoal_view_of(&edge, 1, 1),
                                     shoal_view_of(&results[i], 1, 1)};
        shoal_report report;
        shoal_error error;
        assert_ok(shoal_validate(&def, NULL, NULL, frames, 3, &report, sizeof report, &error));
        ck_assert_int_eq(report.wrong, i == 2);
    }
}

TCase *bound_tests(void) {
    TCase *group = tcase_create("bound");
    if (getenv("SHOAL_CELL_STEPS"))
        tcase_set_timeout(group, 0);
    tcase_add_test(group, no_right_shader_raises_an_alarm);
    tcase_add_test(group, one_deep_cell_off_by_64_units_is_caught);
    tcase_add_test(group, a_half_two_steps_out_is_caught);
    tcase_add_test(group, both_sides_of_the_breaking_threshold_pass_and_nothing_between);
    return group;
}
