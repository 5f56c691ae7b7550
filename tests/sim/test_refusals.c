/* Bad input gets a message that names it, and changes nothing. */
#include <stdio.h>

#include "support/sims.h"

static shoal_error refusal(const shoal_sim_def *def, shoal_status status, const char *words) {
    shoal_sim *sim = (shoal_sim *)&sim;
    shoal_error error;
    assert_refused(shoal_sim_create(def, NULL, &sim, &error), status, words);
    ck_assert_ptr_null(sim);
    ck_assert_int_eq(shoal_sim_create(def, NULL, &sim, NULL), status);
    return error;
}

#define REFUSES(model, change, status, words)                                                      \
    do {                                                                                           \
        shoal_sim_def def = plain_def(SHOAL_MODEL_##model, 40, 3);                                 \
        def.change;                                                                                \
        refusal(&def, SHOAL_##status, words);                                                      \
    } while (0)

START_TEST(bad_defs_are_named) {
    float plane[3][40] = {{0}};
    plane[2][7] = NAN;
    const shoal_view holed = shoal_view_of(plane[0], 40, 3);
    const float two = 2;
    REFUSES(SHADER, width = 0, BAD_ARGUMENT, "width is 0; use a number from 1 to 16384");
    REFUSES(SHADER, height = 16385, BAD_ARGUMENT, "height is 16385");
    REFUSES(SHADER, dt = NAN, BAD_ARGUMENT, "dt is nan");
    REFUSES(SHADER, c_deep = INFINITY, BAD_ARGUMENT, "c_deep is inf");
    REFUSES(SHADER, size = 9000, BAD_ARGUMENT, "defaults");
    REFUSES(SHADER, model = (shoal_model)3, BAD_ARGUMENT, "model is 3");
    REFUSES(SHADER, bed.depth = holed, BAD_ARGUMENT, "depth is nan at cell (7, 2)");
    REFUSES(SHADER, bed.depth = shoal_view_constant(&two, 40, 3), BAD_ARGUMENT, "from 0 to 1");
    REFUSES(SHADER, bed.sources = shoal_view_of(plane[0], 3, 40), BAD_ARGUMENT, "3x40, not 40x3");
    REFUSES(SHADER, edges[SHOAL_WEST] = SHOAL_EDGE_ZERO, BAD_ARGUMENT, "only the ripple model");
    REFUSES(SHADER, damping_deep = -1, UNSTABLE, "negative damping");
    REFUSES(RIPPLE, edges[SHOAL_WEST] = SHOAL_EDGE_WRAP, BAD_ARGUMENT, "wrap both");
    REFUSES(RIPPLE, k = 0.6f, UNSTABLE, "the largest safe k is 0.494");
    REFUSES(RIPPLE, a = 2, UNSTABLE, "|a| <= 1 + b");
    REFUSES(OCEAN, bed.terrain.data = NULL, BAD_ARGUMENT, "no terrain");
    REFUSES(OCEAN, bed.terrain = holed, BAD_ARGUMENT, "terrain is nan at cell (7, 2)");
    REFUSES(OCEAN, edges[SHOAL_NORTH] = SHOAL_EDGE_OPEN, BAD_ARGUMENT, "3 cells across");
    REFUSES(OCEAN, wave_height = 1, BAD_ARGUMENT, "open the edge that it comes from");
    REFUSES(OCEAN, dt = 5000, UNSTABLE, "largest safe dt");
}
END_TEST

/* A Courant number of 0.70 is under the undamped limit, but not with this damping. */
START_TEST(the_largest_safe_dt_is_safe_and_nearly_the_largest) {
    shoal_sim_def def = plain_def(SHOAL_MODEL_SHADER, 32, 32);
    def.c_deep = 42;
    def.damping_deep = 5;
    const shoal_error error = refusal(&def, SHOAL_UNSTABLE, "the largest safe dt is ");
    def.dt = strtod(strrchr(error.message, ' '), NULL);
    float chequers[32 * 32];
    for (int32_t i = 0; i < 32 * 32; i++)
        chequers[i] = (i + i / 32) % 2 ? 1 : -1;
    shoal_sim *sim = create(&def);
    set_heights(sim, chequers, NULL);
    step(sim, 5000);
    ck_assert_double_lt(peak_height(sim), 0.01);
    shoal_sim_destroy(sim);
    def.dt *= 1.002;
    refusal(&def, SHOAL_UNSTABLE, "unstable");
}
END_TEST

START_TEST(an_instruction_set_that_is_absent_is_refused) {
    const shoal_sim_def def = plain_def(SHOAL_MODEL_RIPPLE, 4, 4);
    const shoal_host host =
        host_with(shoal_isa_available(SHOAL_ISA_NEON) ? SHOAL_ISA_AVX2 : SHOAL_ISA_NEON, 1);
    shoal_sim *sim;
    shoal_error error;
    assert_refused(shoal_sim_create(&def, &host, &sim, &error), SHOAL_UNSUPPORTED,
                   shoal_isa_name(shoal_isa_best()));
}
END_TEST

START_TEST(a_refused_call_changes_nothing) {
    rng stream = {1};
    random_scene scene = random_scene_make(&stream, SHOAL_MODEL_OCEAN, 40, 20, WITH_SOLIDS);
    shoal_sim *sim = random_scene_start(&scene, NULL), *twin = random_scene_start(&scene, NULL);
    shoal_error error;
    const shoal_status bad = SHOAL_BAD_ARGUMENT;
    scene.previous[799] = INFINITY;
    const shoal_view good = shoal_view_of(scene.floor, 40, 20);
    const shoal_view own = shoal_sim_view(sim, SHOAL_FIELD_HEIGHT);
    const shoal_bed holed = {.terrain = shoal_view_of(scene.previous, 40, 20)};
    assert_refused(shoal_sim_set_state(sim, good, holed.terrain, &error), bad, "(39, 19)");
    assert_refused(shoal_sim_set_state(sim, good, own, &error), bad, "copy");
    assert_refused(shoal_sim_edit(sim, 0, 0, &holed, &error), bad, "inf");
    assert_refused(shoal_sim_edit(sim, 1, 0, &scene.def.bed, &error), bad, "leave the 40x20 grid");
    assert_refused(shoal_sim_edit(sim, 0, 0, &(shoal_bed){.sources = good}, &error), bad,
                   "sources");
    assert_refused(shoal_sim_scroll(sim, 3, 0, &holed, &error), bad, "inf");
    assert_refused(shoal_sim_scroll(sim, 3, 0, NULL, &error), bad, "terrain");
    assert_refused(shoal_sim_step(sim, -1, &error), bad, "steps is -1");
    assert_refused(shoal_sim_advance(sim, NAN, NULL, &error), bad, "nan");
    assert_refused(shoal_sim_add_body(sim, &(shoal_body){.to_x = NAN}, &error), bad, "to_x");
    assert_refused(shoal_sim_add_ripple(sim, &(shoal_ripple){.foam = 2}, &error), bad, "foam");
    step(sim, 10);
    step(twin, 10);
    ck_assert_uint_eq(state_hash(sim), state_hash(twin));
    shoal_sim_destroy(sim);
    shoal_sim_destroy(twin);
    random_scene_free(&scene);
}
END_TEST

START_TEST(a_blow_up_names_its_step_however_it_is_batched) {
    rng stream = {2};
    random_scene scene = random_scene_make(&stream, SHOAL_MODEL_SHADER, 50, 40, 0);
    for (int32_t i = 0; i < 50 * 40; i++)
        scene.floor[i] = random_float(&stream, 0, 1);
    scene.def.advection = 400;
    scene.def.break_depth = 0;
    shoal_sim *sim = random_scene_start(&scene, NULL);
    int32_t steps = 1;
    for (; shoal_sim_step(sim, 1, NULL) == SHOAL_OK; steps++)
        ck_assert(isfinite(mean_height(sim)) && steps < 10000);
    ck_assert(!isfinite(mean_height(sim)));
    shoal_sim_destroy(sim);

    char words[32];
    snprintf(words, sizeof words, "in step %d;", steps);
    shoal_host host = host_with(SHOAL_ISA_AUTO, 3);
    host.tile_steps = 5;
    sim = random_scene_start(&scene, &host);
    shoal_error error;
    assert_refused(shoal_sim_step(sim, 10000, &error), SHOAL_BLOWN_UP, words);
    assert_refused(shoal_sim_advance(sim, 1, NULL, &error), SHOAL_BLOWN_UP, words);
    shoal_sim_reset(sim);
    step(sim, 100);
    ck_assert_double_eq(mean_height(sim), 0);
    shoal_sim_destroy(sim);
    random_scene_free(&scene);
}
END_TEST

/* Slow growth lingers just under the largest float, where a doubled height does not fit. */
START_TEST(a_slow_blow_up_comes_at_one_step_on_every_instruction_set) {
    rng stream = {(uint64_t)_i};
    random_scene scene = random_scene_make(&stream, SHOAL_MODEL_SHADER, 15, 12, 0);
    for (int32_t i = 0; i < 15 * 12; i++)
        scene.floor[i] = random_float(&stream, 0, 1);
    scene.def.advection = 30;
    scene.def.break_depth = 0;
    int64_t expected = 0;
    for (shoal_isa isa = SHOAL_ISA_SCALAR; isa < SHOAL_ISA_COUNT; isa++) {
        if (!shoal_isa_available(isa))
            continue;
        const shoal_host host = host_with(isa, 1);
        shoal_sim *sim = random_scene_start(&scene, &host);
        ck_assert_int_eq(shoal_sim_step(sim, 100000, NULL), SHOAL_BLOWN_UP);
        expected = isa == SHOAL_ISA_SCALAR ? info_of(sim).steps : expected;
        ck_assert_int_eq(info_of(sim).steps, expected);
        shoal_sim_destroy(sim);
    }
    random_scene_free(&scene);
}
END_TEST

TCase *refusal_tests(void) {
    TCase *tests = tcase_create("refusals");
    tcase_add_test(tests, bad_defs_are_named);
    tcase_add_test(tests, the_largest_safe_dt_is_safe_and_nearly_the_largest);
    tcase_add_test(tests, an_instruction_set_that_is_absent_is_refused);
    tcase_add_test(tests, a_refused_call_changes_nothing);
    tcase_add_test(tests, a_blow_up_names_its_step_however_it_is_batched);
    tcase_add_loop_test(tests, a_slow_blow_up_comes_at_one_step_on_every_instruction_set, 0, 8);
    return tests;
}
