/* Edits, scrolling, resting, and heights in and out. */
#include "core/view.h"
#include "support/sims.h"

/* A new simulation of the def, given this one's two frames, must have the same future. */
static void assert_steps_like_new(shoal_sim *sim, const shoal_sim_def *def) {
    float *current = new_plane(def->width, def->height),
          *previous = new_plane(def->width, def->height);
    get_heights(sim, current, previous);
    shoal_sim *fresh = create(def);
    set_heights(fresh, current, previous);
    step(sim, 12);
    step(fresh, 12);
    ck_assert_uint_eq(state_hash(sim), state_hash(fresh));
    shoal_sim_destroy(fresh);
    free(current);
    free(previous);
}

START_TEST(an_edited_world_is_like_one_made_so) {
    rng stream = {(uint64_t)_i};
    const shoal_model model = (shoal_model)_i;
    const uint32_t features = WITH_SOLIDS | WITH_SOURCES;
    random_scene scene = random_scene_make(&stream, model, 90, 40, features);
    scene.def.dt = 1.0 / 60;
    shoal_sim *sim = random_scene_start(&scene, NULL);
    step(sim, 5);
    for (int32_t round = 0; round < 30; round++) {
        random_scene other = random_scene_make(&stream, model, 90, 40, features);
        const int32_t x = random_int(&stream, 0, 5) * 16, y = random_int(&stream, 0, 13) * 3;
        const int32_t width = shoal_lesser(random_int(&stream, 1, 50), 90 - x);
        const int32_t height = shoal_lesser(random_int(&stream, 1, 20), 40 - y);
        float *const to[] = {scene.floor, scene.obstacles, scene.sources};
        const float *const from[] = {other.floor, other.obstacles, other.sources};
        const int32_t plane = model == SHOAL_MODEL_RIPPLE ? 1 + round % 2 : round % 3;
        for (int32_t i = 0; i < width * height; i++)
            to[plane][(y + i / width) * 90 + x + i % width] = from[plane][i];
        const shoal_view part =
            shoal_view_crop(shoal_view_of(to[plane], 90, 40), x, y, width, height);
        const shoal_bed edits[] = {
            {.depth = part, .terrain = part}, {.obstacles = part}, {.sources = part}};
        shoal_error error;
        assert_ok(shoal_sim_edit(sim, x, y, &edits[plane], &error));
        assert_steps_like_new(sim, &scene.def);
        random_scene_free(&other);
    }
    shoal_sim_destroy(sim);
    random_scene_free(&scene);
}
END_TEST

START_TEST(dredging_adds_substeps_and_keeps_the_waters_speed) {
    const shoal_sim_def def = plain_def(SHOAL_MODEL_OCEAN, 40, 20);
    shoal_sim *sim = create(&def);
    shoal_error error;
    add_ripple(sim, (shoal_ripple){0, 10, 10, 5, 0.3f, 0, false});
    step(sim, 10);
    const float speed = cell(sim, SHOAL_FIELD_VELOCITY, 10, 10), trench = -900;
    ck_assert_float_lt(speed, -0.1f);
    const shoal_bed bed = {.terrain = shoal_view_constant(&trench, 6, 20)};
    assert_ok(shoal_sim_edit(sim, 30, 0, &bed, &error));
    ck_assert_int_eq(info_of(sim).substeps, 4); /* sqrt(9.81 * 900) / 60 is 1.57 cells a step */
    ck_assert_float_eq_tol(cell(sim, SHOAL_FIELD_VELOCITY, 10, 10), speed, 1e-4f);
    step(sim, 2000);
    ck_assert_double_lt(peak_height(sim), 0.3);
    shoal_sim_destroy(sim);
}
END_TEST

enum {
    WIDTH = 53,
    HEIGHT = 30
};

static shoal_bed window_at(const shoal_bed *bed, int32_t x, int32_t y) {
    return (shoal_bed){shoal_view_crop(bed->depth, x, y, WIDTH, HEIGHT),
                       shoal_view_crop(bed->terrain, x, y, WIDTH, HEIGHT),
                       shoal_view_crop(bed->obstacles, x, y, WIDTH, HEIGHT),
                       shoal_view_crop(bed->sources, x, y, WIDTH, HEIGHT)};
}

START_TEST(scrolling_keeps_the_overlap_and_flattens_the_rest) {
    rng stream = {(uint64_t)_i};
    random_scene world =
        random_scene_make(&stream, (shoal_model)_i, 140, 80, WITH_SOLIDS | WITH_SOURCES);
    shoal_sim_def def = world.def;
    def.dt = 1.0 / 60;
    def.width = WIDTH;
    def.height = HEIGHT;
    def.bed = window_at(&world.def.bed, 0, 0);
    shoal_sim *sim = create(&def);
    for (int32_t round = 0, x = 0, y = 0; round < 40; round++) {
        float before[2][HEIGHT][WIDTH], after[2][HEIGHT][WIDTH];
        step(sim, 9);
        get_heights(sim, before[0][0], before[1][0]);
        const int32_t dx = round % 5 == 1 ? 0 : random_int(&stream, 0, 140 - WIDTH) - x;
        const int32_t dy = round % 5 == 2 ? 0 : random_int(&stream, 0, 80 - HEIGHT) - y;
        def.bed = window_at(&world.def.bed, x += dx, y += dy);
        shoal_error error;
        assert_ok(shoal_sim_scroll(sim, dx, dy, &def.bed, &error));
        ck_assert_double_eq(info_of(sim).origin_x, x * def.cell_size);
        get_heights(sim, after[0][0], after[1][0]);
        int32_t wrong = 0;
        for (int32_t i = 0; i < 2 * WIDTH * HEIGHT; i++) {
            const int32_t column = i % WIDTH, row = i / WIDTH % HEIGHT,
                          frame = i / (WIDTH * HEIGHT);
            const bool kept =
                column + dx >= 0 && column + dx < WIDTH && row + dy >= 0 && row + dy < HEIGHT;
            wrong += after[frame][row][column] != (kept ? before[frame][row + dy][column + dx] : 0);
        }
        ck_assert_int_eq(wrong, 0);
        assert_steps_like_new(sim, &def);
    }
    shoal_sim_destroy(sim);
    random_scene_free(&world);
}
END_TEST

START_TEST(a_disturbed_basin_rests_only_if_asked) {
    shoal_sim_def def = plain_def(SHOAL_MODEL_OCEAN, 70, 40);
    def.dt = 0.075;
    def.rest_height = _i ? 1e-4f : 0;
    shoal_sim *sim = create(&def);
    const shoal_ripple stone = {0, 20, 20, 5, 0.3f, 0, true};
    add_ripple(sim, stone);
    step(sim, 12000);
    ck_assert_double_eq(info_of(sim).awake, _i ? 0 : 1);
    ck_assert((peak_height(sim) == 0) == _i);
    add_ripple(sim, stone);
    step(sim, 100);
    ck_assert_float_gt(fabsf(cell(sim, SHOAL_FIELD_HEIGHT, 65, 20)), 1e-4f);
    shoal_sim_destroy(sim);
}
END_TEST

START_TEST(a_high_far_lake_has_the_same_waves) {
    rng stream = {8};
    random_scene scene = random_scene_make(&stream, SHOAL_MODEL_OCEAN, 80, 40, WITH_SOLIDS);
    shoal_sim *sims[2];
    for (int32_t far = 0; far < 2; far++) {
        /* Heights that stay exact when raised, so that the only rounding is the library's. */
        for (int32_t i = 0; i < 80 * 40; i++)
            scene.floor[i] = far ? scene.floor[i] + 251 : roundf(scene.floor[i] * 1024) / 1024;
        const double origin = scene.def.origin_x = scene.def.origin_y = far * 1e6;
        scene.def.sea_level = far * 251;
        sims[far] = random_scene_start(&scene, NULL);
        add_body(sims[far], (shoal_body){0, 5, origin + 5.3, origin + 9.1, origin + 60, origin + 30,
                                         4, 0, 0.3f, 0});
        step(sims[far], 100);
    }
    float worst = 0;
    for (int32_t i = 0; i < 80 * 40; i++)
        worst = fmaxf(worst, fabsf(cell(sims[0], SHOAL_FIELD_HEIGHT, i % 80, i / 80) -
                                   cell(sims[1], SHOAL_FIELD_HEIGHT, i % 80, i / 80)));
    ck_assert_float_lt(worst, 1e-5f);
    shoal_sim_destroy(sims[0]);
    shoal_sim_destroy(sims[1]);
    random_scene_free(&scene);
}
END_TEST

START_TEST(fields_export_into_a_half_texture) {
    const float terrain[3] = {-2, -0.5f, 1}, now[3] = {0.25f, 0.5f, 0}, before[3] = {0.25f, 1, 0};
    shoal_sim_def def = plain_def(SHOAL_MODEL_OCEAN, 3, 1);
    def.bed.terrain = shoal_view_of(terrain, 3, 1);
    def.dt = 0.0625;
    shoal_sim *sim = create(&def);
    set_heights(sim, now, before);
    const shoal_field fields[] = {SHOAL_FIELD_HEIGHT, SHOAL_FIELD_VELOCITY, SHOAL_FIELD_DEPTH,
                                  SHOAL_FIELD_SOLID};
    uint16_t texels[2][4];
    shoal_error error;
    for (int32_t channel = 0; channel < 4; channel++) {
        const shoal_buffer to = {&texels[0][channel], 2, 1, 8, 16, SHOAL_FLOAT16};
        assert_ok(shoal_sim_export(sim, fields[channel], 1, 0, to, &error));
    }
    const uint16_t expected[2][4] = {{0x3800, 0xC800, 0x3800, 0}, {0, 0, 0, 0x3C00}};
    ck_assert_mem_eq(texels, expected, sizeof texels);
    shoal_sim_destroy(sim);
}
END_TEST

TCase *world_tests(void) {
    TCase *tests = tcase_create("world");
    tcase_add_loop_test(tests, an_edited_world_is_like_one_made_so, 0, 3);
    tcase_add_test(tests, dredging_adds_substeps_and_keeps_the_waters_speed);
    tcase_add_loop_test(tests, scrolling_keeps_the_overlap_and_flattens_the_rest, 0, 3);
    tcase_add_loop_test(tests, a_disturbed_basin_rests_only_if_asked, 0, 2);
    tcase_add_test(tests, a_high_far_lake_has_the_same_waves);
    tcase_add_test(tests, fields_export_into_a_half_texture);
    return tests;
}
