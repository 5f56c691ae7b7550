/* The solver against a separate statement of each model, and what the rule's form promises. */
#include "sim/reference.h"
#include "support/sims.h"

/* Steps once, compares, and moves the scene's frames on. Gives the cells that broke. */
static int32_t compare_one_step(shoal_sim *sim, random_scene *scene) {
    const int32_t width = scene->def.width, height = scene->def.height;
    int32_t broke = 0;
    step(sim, 1);
    for (int32_t i = 0; i < width * height; i++) {
        const reference_cell truth = reference_step(scene, i % width, i / width);
        const float ours = cell(sim, SHOAL_FIELD_HEIGHT, i % width, i / width);
        /* Heights are of order 1, so this is a few roundings. */
        if (!truth.on_threshold && !(fabs(ours - truth.next) <= 5e-7))
            ck_abort_msg("%s %dx%d, cell (%d, %d): %.9g, not %.9g",
                         shoal_model_name(scene->def.model), width, height, i % width, i / width,
                         (double)ours, truth.next);
        broke += truth.broke;
    }
    get_heights(sim, scene->current, scene->previous);
    return broke;
}

START_TEST(each_step_agrees_with_the_reference) {
    rng stream = {(uint64_t)_i};
    int32_t broke = 0;
    for (int32_t width = 1; width <= 64; width++) {
        const int32_t height = width % 7 == 0 ? 1 : random_int(&stream, 1, 50);
        random_scene scene = random_scene_make(&stream, (shoal_model)_i, width, height,
                                               WITH_SOLIDS | WITH_SOURCES | WITH_EDGES);
        if (scene.def.model == SHOAL_MODEL_OCEAN)
            scene.def.dt = 0.05; /* one substep */
        shoal_sim *sim = random_scene_start(&scene, NULL);
        for (int32_t n = 0; n < 4; n++)
            broke += compare_one_step(sim, &scene);
        shoal_sim_destroy(sim);
        random_scene_free(&scene);
    }
    ck_assert_int_gt(broke, 100);
}
END_TEST

START_TEST(a_flat_surface_stays_flat) {
    rng stream = {7};
    random_scene scene = random_scene_make(&stream, (shoal_model)_i, 45, 30, 0);
    scene.def.settle = 0;
    scene.def.a = 1.995f;
    scene.def.b = 0.995f;
    scene.def.break_amplitude = 0.1f;
    for (int32_t i = 0; i < 45 * 30; i++)
        scene.current[i] = scene.previous[i] = 0.098f;
    shoal_sim *sim = random_scene_start(&scene, NULL);
    step(sim, 500);
    ck_assert_uint_eq(shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_HEIGHT)),
                      shoal_hash(shoal_view_of(scene.current, 45, 30)));
    shoal_sim_destroy(sim);
    random_scene_free(&scene);
}
END_TEST

START_TEST(a_closed_pool_keeps_its_level_for_an_hour) {
    static const float dampings[] = {0.03f, 0.05f, 0.13f};
    rng stream = {(uint64_t)_i};
    shoal_sim_def def = plain_def(SHOAL_MODEL_SHADER, 24, 24);
    def.damping_shallow = def.damping_deep = dampings[_i % 3];
    const float x0 = random_float(&stream, 6, 18), y0 = random_float(&stream, 6, 18);
    const float size = random_float(&stream, 0.5f, 2);
    float bump[24][24];
    for (int32_t y = 0; y < 24; y++)
        for (int32_t x = 0; x < 24; x++)
            bump[y][x] = size * expf(-powf(hypotf((float)x - x0, (float)y - y0) / 4, 2));
    shoal_sim *sim = create(&def);
    set_heights(sim, bump[0], NULL);
    const double level = mean_height(sim);
    step(sim, 216000);
    ck_assert_double_eq_tol(mean_height(sim) / level, 1, 0.0025);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(substeps_are_steps_of_a_shorter_dt) {
    rng stream = {3};
    random_scene scene = random_scene_make(&stream, SHOAL_MODEL_OCEAN, 70, 30, WITH_SOLIDS);
    scene.def.dt = 0.5;
    shoal_sim *whole = random_scene_start(&scene, NULL);
    const int32_t substeps = info_of(whole).substeps;
    ck_assert_int_gt(substeps, 3);
    scene.def.dt /= substeps;
    shoal_sim *parts = random_scene_start(&scene, NULL);
    ck_assert_int_eq(info_of(parts).substeps, 1);
    step(whole, 20);
    step(parts, (int64_t)20 * substeps);
    ck_assert_uint_eq(state_hash(whole), state_hash(parts));
    shoal_sim_destroy(whole);
    shoal_sim_destroy(parts);
    random_scene_free(&scene);
}
END_TEST

START_TEST(breaking_feeds_foam_and_foam_fades) {
    const float shallow = 0.1f;
    float crest[20] = {0};
    shoal_sim_def def = plain_def(SHOAL_MODEL_SHADER, 20, 1);
    def.bed.depth = shoal_view_constant(&shallow, 20, 1);
    def.foam_lifetime = 2;
    shoal_sim *sim = create(&def);
    crest[5] = 0.5f;
    crest[15] = 0.1f;
    set_heights(sim, crest, NULL);
    step(sim, 1);
    const float foam = cell(sim, SHOAL_FIELD_FOAM, 5, 0);
    ck_assert_float_eq_tol(foam, def.foam_gain / 60, 1e-6f);
    ck_assert_float_eq(cell(sim, SHOAL_FIELD_FOAM, 15, 0), 0);
    set_heights(sim, (float[20]){0}, NULL);
    step(sim, 120);
    ck_assert_float_eq_tol(cell(sim, SHOAL_FIELD_FOAM, 5, 0), foam * expf(-1), 1e-5f);
    step(sim, 1200);
    ck_assert_float_eq(cell(sim, SHOAL_FIELD_FOAM, 5, 0), 0);
    shoal_sim_destroy(sim);
}
END_TEST

TCase *rule_tests(void) {
    TCase *tests = tcase_create("rule");
    tcase_add_loop_test(tests, each_step_agrees_with_the_reference, 0, 3);
    tcase_add_loop_test(tests, a_flat_surface_stays_flat, 0, 3);
    tcase_add_loop_test(tests, a_closed_pool_keeps_its_level_for_an_hour, 0, 9);
    tcase_add_test(tests, substeps_are_steps_of_a_shorter_dt);
    tcase_add_test(tests, breaking_feeds_foam_and_foam_fades);
    return tests;
}
