/* Nothing about how the work is done may change a bit. */
#include "sim/plan.h"
#include "support/sims.h"

/* The plainest way: scalar code, a substep at a time, over a grid that never sleeps. */
static uint64_t plain_hash(const random_scene *scene, int32_t steps) {
    shoal_host host = host_with(SHOAL_ISA_SCALAR, 1);
    host.tile_steps = 1;
    shoal_sim *sim = random_scene_start(scene, &host);
    sim->survey_in = INT32_MAX;
    step(sim, steps);
    const uint64_t hash = state_hash(sim);
    shoal_sim_destroy(sim);
    return hash;
}

static void check_every_isa(rng *stream, const random_scene *scene, int32_t steps) {
    static const int32_t thread_counts[] = {1, 2, 3, 7};
    const uint64_t expected = plain_hash(scene, steps);
    for (shoal_isa isa = SHOAL_ISA_SCALAR; isa < SHOAL_ISA_COUNT; isa++) {
        if (!shoal_isa_available(isa))
            continue;
        shoal_host host = host_with(isa, thread_counts[random_int(stream, 0, 3)]);
        host.tile_width = random_int(stream, 0, 80);
        /* Left to itself, a small grid keeps its weights. */
        host.tile_steps = random_int(stream, 0, 3) ? random_int(stream, 1, 40) : 0;
        set_hostile_float_mode(random_int(stream, 0, 1));
        shoal_sim *sim = random_scene_start(scene, &host);
        for (int32_t left = steps, batch; left > 0; left -= batch) {
            batch = random_int(stream, 1, left);
            step(sim, batch);
        }
        set_hostile_float_mode(false);
        ck_assert_msg(state_hash(sim) == expected, "%s %dx%d on %s, %d threads, tiles %dx%d",
                      shoal_model_name(scene->def.model), scene->def.width, scene->def.height,
                      shoal_isa_name(isa), host.threads, host.tile_width, host.tile_steps);
        shoal_sim_destroy(sim);
    }
}

START_TEST(every_narrow_shape) {
    rng stream = {(uint64_t)_i};
    for (int32_t side = 1; side <= 35; side++) {
        const int32_t shapes[][2] = {{side, random_int(&stream, 1, 40)}, {side, 1}, {1, side}};
        for (int32_t shape = 0; shape < 3; shape++) {
            random_scene scene = random_scene_make(&stream, (shoal_model)_i, shapes[shape][0],
                                                   shapes[shape][1], WITH_ALL & ~WITH_CALM);
            check_every_isa(&stream, &scene, 20);
            random_scene_free(&scene);
        }
    }
}
END_TEST

START_TEST(wide_scenes_with_any_features) {
    rng stream = {(uint64_t)_i + 100};
    for (int32_t round = 0; round < 10; round++) {
        const int32_t width = random_int(&stream, 60, 190), height = random_int(&stream, 60, 140);
        const uint32_t features = (uint32_t)random_int(&stream, 0, WITH_ALL);
        random_scene scene = random_scene_make(&stream, (shoal_model)_i, width, height, features);
        check_every_isa(&stream, &scene, 45);
        random_scene_free(&scene);
    }
}
END_TEST

/* Nearly the fastest ripple that is stable, so that its faint front moves a cell every step. */
START_TEST(sleeping_water_wakes_in_time) {
    rng stream = {(uint64_t)_i};
    random_scene scene =
        random_scene_make(&stream, SHOAL_MODEL_RIPPLE, 233, 170, WITH_CALM | WITH_EDGES);
    scene.def.k = 0.48f;
    scene.def.rest_height = _i % 2 ? 1e-4f : 0;
    shoal_sim *sim = random_scene_start(&scene, NULL);
    step(sim, 1);
    ck_assert_double_lt(info_of(sim).awake, 0.6);
    shoal_sim_destroy(sim);
    check_every_isa(&stream, &scene, 130);
    random_scene_free(&scene);
}
END_TEST

/* Rows longer than a span and a tile, surf enough to fill the list of breakers, and too many
 * weights to keep. */
START_TEST(a_long_grid_with_the_default_tiles) {
    rng stream = {(uint64_t)_i + 200};
    random_scene scene = random_scene_make(&stream, (shoal_model)(_i % 3), 4200, 40,
                                           _i < 3 ? 0 : WITH_ALL & ~WITH_CALM);
    shoal_sim *sim = random_scene_start(&scene, NULL);
    const shoal_plan plan = shoal_plan_pass(sim, 12);
    ck_assert_int_lt(plan.tile_groups, sim->row_groups);
    ck_assert(scene.def.model == SHOAL_MODEL_RIPPLE || plan.ring_groups > 0);
    step(sim, 12);
    step(sim, 1);
    ck_assert_uint_eq(state_hash(sim), plain_hash(&scene, 13));
    shoal_sim_destroy(sim);
    random_scene_free(&scene);
}
END_TEST

START_TEST(all_land_stays_dry) {
    rng stream = {5};
    random_scene scene = random_scene_make(&stream, (shoal_model)_i, 40, 9, WITH_SOURCES);
    const float solid = 1;
    scene.def.bed.obstacles = shoal_view_constant(&solid, 40, 9);
    shoal_sim *sim = random_scene_start(&scene, NULL);
    step(sim, 1);
    ck_assert_double_eq(peak_height(sim), 0);
    shoal_sim_destroy(sim);
    check_every_isa(&stream, &scene, 5);
    random_scene_free(&scene);
}
END_TEST

static void count_tasks(shoal_task *task, int32_t count, void *job, void *user) {
    int32_t *least = user;
    *least = count < *least ? count : *least;
    (void)task;
    (void)job;
}

START_TEST(a_large_grid_has_work_for_64_threads) {
    const shoal_sim_def def = plain_def(SHOAL_MODEL_RIPPLE, 4096, 4096);
    int32_t least = INT32_MAX, failed = -1;
    shoal_host host = host_with(SHOAL_ISA_AUTO, 64);
    host.parallel_for = count_tasks;
    host.user = &least;
    shoal_sim *sim;
    shoal_error error;
    assert_ok(shoal_sim_create(&def, &host, &sim, &error));
    ck_assert_int_ge(shoal_plan_pass(sim, 1).bands, 64);
    ck_assert_int_ge(shoal_plan_pass(sim, 32).bands, 64);
    ck_assert_int_ge(shoal_pass(sim, 0, 32, &failed), 8);
    ck_assert_int_ge(least, 64);
    ck_assert_int_lt(least, INT32_MAX);
    shoal_sim_destroy(sim);
}
END_TEST

TCase *same_bits_tests(void) {
    TCase *tests = tcase_create("same bits");
    tcase_add_loop_test(tests, every_narrow_shape, 0, 3);
    tcase_add_loop_test(tests, wide_scenes_with_any_features, 0, 3);
    tcase_add_loop_test(tests, sleeping_water_wakes_in_time, 0, 6);
    tcase_add_loop_test(tests, a_long_grid_with_the_default_tiles, 0, 6);
    tcase_add_loop_test(tests, all_land_stays_dry, 0, 3);
    tcase_add_test(tests, a_large_grid_has_work_for_64_threads);
    return tests;
}
