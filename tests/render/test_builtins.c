#include "render/water.h"
#include "staged.h"

static const struct {
    const char *name, *hash;
} pinned[] = {
    {"pool", "c04368649c9c38d2"},
    {"beach", "92de05842cbb40fa"},
    {"lagoon", "e50218d8570fe765"},
    {"harbour", "f35945ca08e535fe"},
};

START_TEST(each_has_one_hash_everywhere) {
    ck_assert_str_eq(scene_builtins[_i].name, pinned[_i].name);
    ck_assert_ptr_null(scene_builtins[COUNT(pinned)].name);
    const outcome *ran = assert_runs("run %s --steps 300 --json", pinned[_i].name);
    ck_assert_str_eq(reported_text(ran, "hash"), pinned[_i].hash);
}
END_TEST

START_TEST(each_view_is_in_the_open_air) {
    look dials;
    scene script = load_scene(pinned[_i].name, &dials);
    dials.time = 0;
    stage set = open_stage(&script, &dials, NULL, NULL);
    shoal_error error;
    ck_assert_int_ge(dials.views.count, 2);
    for (int32_t i = 0; i < dials.views.count; i++)
        assert_done(stage_set_view(&set, (const viewpoint *)dials.views.items + i, &error));
    stage_free(&set);
    scene_free(&script);
}
END_TEST

/* From the scene's coordinates. */
static vec on_stage(const stage *set, float x, float y) {
    return (vec){x - (float)set->centre[X], y - (float)set->centre[Y]};
}

static float foam_over(const stage *set, vec point) {
    water_point found;
    water_query(set, &point, 1, &found);
    return found.foam;
}

START_TEST(the_beach_shelves_at_1_in_25_and_has_surf_and_swash) {
    look dials;
    scene script = load_scene("beach", &dials);
    stage set = open_stage(&script, &dials, NULL, NULL);
    float surf = 0, swash = 0;
    for (int32_t y = -100; y <= 100; y += 10)
        for (int32_t x = -150; x < 14; x++) {
            const vec point = on_stage(&set, (float)x, (float)y);
            const float height = ground_height(&set.land, point);
            ck_assert_float_eq_tol(ground_facet(&set.land, point)[X], 1 / 25.0f, 1e-4f);
            if (height > 0)
                swash = greater(swash, foam_over(&set, point));
            else if (height < -1)
                surf = greater(surf, foam_over(&set, point));
            ck_assert(height > -4 || foam_over(&set, point) == 0);
        }
    ck_assert(surf > 0.5f && swash > 0.5f);
    stage_free(&set);
    scene_free(&script);
}
END_TEST

/* The share of a circle that has foam on it. */
static float white_share(const stage *set, vec centre, float radius) {
    float white = 0;
    for (int32_t degrees = 0; degrees < 360; degrees++) {
        const vec way = {cosf((float)degrees * DEGREE), sinf((float)degrees * DEGREE)};
        white += (float)(foam_over(set, centre + radius * way) > 0.15f);
    }
    return white / 360;
}

START_TEST(the_lagoon_has_no_rings_of_foam) {
    look dials;
    scene script = load_scene("lagoon", &dials);
    stage set = open_stage(&script, &dials, NULL, NULL);
    const vec island = on_stage(&set, 0, 0), islet = on_stage(&set, -150, -150);
    shoal_coast_info coast;
    shoal_coast_get_info(set.coast, &coast, sizeof coast);
    ck_assert(coast.land_masses == 2 && coast.islets == 1);
    ck_assert(ground_height(&set.land, islet + (vec){17}) > 0);
    ck_assert(ground_height(&set.land, islet + (vec){23}) < 0);

    for (int32_t radius = 170; radius <= 310; radius += 2) {
        const float depth = -ground_height(&set.land, island + (vec){(float)radius});
        ck_assert(depth >= 1 && depth <= 2.6f);
        ck_assert_float_lt(white_share(&set, island, (float)radius), 0.05f);
    }
    for (int32_t radius = 32; radius <= 60; radius++)
        ck_assert_float_lt(white_share(&set, islet, (float)radius), 0.05f);
    /* The same measure does see the island's own surf. */
    ck_assert_float_gt(white_share(&set, island, 115), 0.2f);
    stage_free(&set);
    scene_free(&script);
}
END_TEST

START_TEST(the_breakwaters_shelter_the_harbour) {
    look dials;
    scene script = load_scene("harbour", &dials);
    stage set = open_stage(&script, &dials, NULL, NULL);
    float tallest[2] = {0};
    for (int32_t side = 0; side < 2; side++)
        for (int32_t x = 0; x < 40; x++) {
            const vec point = on_stage(&set, (float)(side ? x - 15 : x - 150), 80);
            water_point found;
            water_query(&set, &point, 1, &found);
            tallest[side] = greater(tallest[side], fabsf(found.height));
        }
    ck_assert(tallest[0] > 0.5f && tallest[1] < 0.4f * tallest[0]);
    stage_free(&set);
    scene_free(&script);
}
END_TEST

TCase *builtin_tests(void) {
    TCase *group = scratch_group("builtins");
    tcase_add_loop_test(group, each_has_one_hash_everywhere, 0, COUNT(pinned));
    tcase_add_loop_test(group, each_view_is_in_the_open_air, 0, COUNT(pinned));
    tcase_add_test(group, the_beach_shelves_at_1_in_25_and_has_surf_and_swash);
    tcase_add_test(group, the_lagoon_has_no_rings_of_foam);
    tcase_add_test(group, the_breakwaters_shelter_the_harbour);
    return group;
}
