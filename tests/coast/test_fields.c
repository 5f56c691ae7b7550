/* Each field on terrain whose answer is known, and the documented corner cases. */
#include <math.h>
#include <stdlib.h>

#include "coast/terrains.h"

/* A 1:25 beach whose shoreline is 0.6x + 0.8y = 7, with land to the north-east. */
static float beach(double x, double y, void *user) {
    (void)user;
    return (float)((0.6 * x + 0.8 * y - 7) / 25);
}

static shoal_coast_def def_of_function(shoal_height_at *height_at) {
    shoal_coast_def def;
    shoal_coast_defaults(&def, sizeof def);
    def.height_at = height_at;
    def.bounds = (shoal_bounds){-350, -350, 350, 350};
    return def;
}

START_TEST(a_plane_beach_is_exact_below_the_texel) {
    shoal_coast_def def = def_of_function(beach);
    def.width = 100;
    def.height = 175;
    shoal_coast *coast = baked(&def, NULL);
    for (int32_t j = 50; j < 125; j += 2) {
        for (int32_t i = 30; i < 70; i += 3) {
            const double x = -346.5 + 7 * i, y = -348 + 4 * j, inland = 0.6 * x + 0.8 * y - 7;
            const double side = inland > 0 ? -1 : 1, blur = 1e-3 + 1e-4 / fabs(inland);
            ck_assert_float_eq(field_at(coast, SHOAL_COAST_HEIGHT, i, j), beach(x, y, NULL));
            ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_DISTANCE, i, j), -inland, 1e-4);
            ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_DIRECTION_X, i, j), 0.6 * side,
                                    blur);
            ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_DIRECTION_Y, i, j), 0.8 * side,
                                    blur);
        }
    }
    for (int32_t i = 0; i < 100 * 175; i += 11)
        ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_SLOPE, i % 100, i / 100), 0.04, 1e-6);
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(quality_chooses_the_size) {
    static const int32_t sides[] = {384, 192, 256, 384, 512};
    shoal_coast_def def = def_of_function(beach);
    def.quality = (shoal_quality)_i;
    shoal_coast *coast = baked(&def, NULL);
    const shoal_coast_info info = info_of(coast);
    ck_assert_int_eq(info.width, sides[_i]);
    ck_assert_int_eq(info.height, sides[_i]);
    ck_assert_double_eq_tol(info.origin_x, -350 + 350.0 / sides[_i], 1e-12);
    ck_assert_float_eq(info.min_radius, 40);
    shoal_coast_destroy(coast);
}
END_TEST

/* Land east of x = 200, and a 20 m islet at the origin. */
static float mainland_and_islet(double x, double y, void *user) {
    (void)user;
    return (float)fmax(x - 200, 20 - hypot(x, y));
}

START_TEST(an_islet_hides_no_waves) {
    shoal_coast_def def = def_of_function(mainland_and_islet);
    def.width = def.height = 350;
    def.min_radius = _i ? 0 : 40;
    shoal_coast *coast = baked(&def, NULL);
    ck_assert_int_eq(info_of(coast).land_masses, 2);
    ck_assert_int_eq(info_of(coast).islets, _i ? 0 : 1);
    ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_RADIUS, 175, 175), 20, 0.2);
    ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_RADIUS, 349, 0), sqrt(150 * 700 / acos(-1)),
                            1e-4);
    /* Texel (190, 175) is at (31, 1), between the two. */
    const double to_islet = hypot(31, 1) - 20;
    ck_assert_float_eq(field_at(coast, SHOAL_COAST_RADIUS, 190, 175), 0);
    ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_DISTANCE, 190, 175), to_islet, 0.05);
    ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_WAVE_DISTANCE, 190, 175),
                            _i ? to_islet : 169, 0.05);
    ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_WAVE_DIRECTION_X, 190, 175), _i ? -1 : 1,
                            0.01);
    ck_assert((field_at(coast, SHOAL_COAST_WAVE_DISTANCE, 175, 175) < 0) == _i);
    shoal_coast_destroy(coast);
}
END_TEST

static void assert_shore(const shoal_coast *coast, int32_t x, int32_t y, double distance,
                         double east, double north) {
    ck_assert_double_le(fabs(field_at(coast, SHOAL_COAST_DISTANCE, x, y) - distance),
                        1e-6 * fabs(distance));
    ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_DIRECTION_X, x, y), east, 1e-6);
    ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_DIRECTION_Y, x, y), north, 1e-6);
}

START_TEST(flat_maps_have_no_shore) {
    const float level = (float)(_i - 1);
    shoal_coast_def def = def_of(NULL, 70, 33, 5, 5);
    def.terrain = shoal_view_constant(&level, 70, 33);
    shoal_coast *coast = baked(&def, NULL);
    for (int32_t i = 0; i < 70 * 33; i += 13) {
        assert_shore(coast, i % 70, i / 70, level > 0 ? -SHOAL_NO_SHORE : SHOAL_NO_SHORE, 0, 0);
        ck_assert_float_eq(field_at(coast, SHOAL_COAST_SLOPE, i % 70, i / 70), 0);
    }
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(on_the_shoreline_the_direction_is_to_land) {
    const float heights[] = {-1, 0, 3, 0, 3, 0, 0, 4, 4, 4, 4, 4};
    const shoal_coast_def def = def_of(heights, 6, 2, 1, 1);
    shoal_coast *coast = baked(&def, NULL);
    assert_shore(coast, 1, 0, 0, 0.6, 0.8);
    assert_shore(coast, 3, 0, 0, 0, 1);
    assert_shore(coast, 5, 0, 0, -0.6, 0.8);
    assert_shore(coast, 0, 1, 0, 1, 0);
    shoal_coast_destroy(coast);

    const shoal_coast_def channel = def_of(heights + 2, 3, 1, 1, 1);
    coast = baked(&channel, NULL);
    assert_shore(coast, 1, 0, 0, 1, 0);
    shoal_coast_destroy(coast);
}
END_TEST

/* The middle texel is a hair off a plane beach. */
START_TEST(a_hair_from_the_shoreline_keeps_its_digits) {
    const float hair = _i ? 5e-20f : -5e-20f;
    const float heights[] = {-7, -4, -1, -3, hair, 3, 1, 4, 7};
    const shoal_coast_def def = def_of(heights, 3, 3, 1, 1);
    shoal_coast *coast = baked(&def, NULL);
    assert_shore(coast, 1, 1, -hair / 5, _i ? -0.6 : 0.6, _i ? -0.8 : 0.8);
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(a_saddle_joins_land_only_if_its_centre_is_dry) {
    const float land = 1 + 0.5f * (float)(_i - 1), heights[] = {land, -1, -1, land};
    const shoal_coast_def def = def_of(heights, 2, 2, 1, 1);
    shoal_coast *coast = baked(&def, NULL);
    ck_assert_int_eq(info_of(coast).land_masses, land > 1 ? 1 : 2);
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(slope_is_central_inside_and_one_sided_at_the_border) {
    const int32_t width = 2 + _i;
    float heights[40] = {0};
    for (int32_t x = 0; x < width; x++)
        heights[x] = (float)(x * x);
    const shoal_coast_def def = def_of(heights, width, 1, 2, 1);
    shoal_coast *coast = baked(&def, NULL);
    for (int32_t x = 0; x < width; x++)
        ck_assert_double_eq(field_at(coast, SHOAL_COAST_SLOPE, x, 0), x == 0           ? 0.5
                                                                      : x == width - 1 ? x - 0.5
                                                                                       : x);
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(a_plane_of_another_size_is_sampled_bilinearly) {
    const float heights[] = {0, 4, 8, 12};
    const float expected[] = {0, 1, 3, 4, 2, 3, 5, 6, 6, 7, 9, 10, 8, 9, 11, 12};
    shoal_coast_def def = def_of(heights, 2, 2, 1, 1);
    def.width = def.height = 4;
    shoal_coast *coast = baked(&def, NULL);
    ck_assert_mem_eq(shoal_coast_view(coast, SHOAL_COAST_HEIGHT).data, expected, sizeof expected);
    shoal_coast_destroy(coast);
}
END_TEST

START_TEST(a_long_ramp_resamples_to_a_ramp) {
    const int32_t cells = 1500, texels = (const int32_t[]){2, 700, 4000}[_i];
    float *heights = new_plane(cells, 1);
    for (int32_t x = 0; x < cells; x++)
        heights[x] = (float)x + 0.5f;
    shoal_coast_def def = def_of(heights, cells, 1, 1, 1);
    def.width = texels;
    def.height = 3;
    shoal_coast *coast = baked(&def, NULL);
    for (int32_t x = 0; x < texels; x++)
        ck_assert_double_eq_tol(field_at(coast, SHOAL_COAST_HEIGHT, x, x % 3),
                                fmax(0.5, fmin(cells - 0.5, (x + 0.5) * cells / texels)), 1e-4);
    shoal_coast_destroy(coast);
    free(heights);
}
END_TEST

START_TEST(the_bed_is_depth_from_0_to_1_and_obstacles) {
    const float heights[] = {-6, 0, 2, 2.5f};
    shoal_coast_def def = def_of(heights, 4, 1, 1, 1);
    def.sea_level = 2;
    shoal_coast *coast = baked(&def, NULL);
    shoal_error error;
    float depth[4], solid[4];
    const shoal_buffer to = shoal_buffer_of(depth, 4, 1), none = {0};
    assert_ok(shoal_coast_export_bed(coast, 0, to, shoal_buffer_of(solid, 4, 1), &error));
    ck_assert(depth[0] == 1 && depth[1] == 0.25f && depth[2] == 0 && depth[3] == 0);
    ck_assert(solid[0] == 0 && solid[1] == 0 && solid[2] == 0 && solid[3] == 1);
    assert_ok(shoal_coast_export_bed(coast, 4, to, none, &error));
    ck_assert(depth[0] == 1 && depth[1] == 0.5f);
    assert_refused(shoal_coast_export_bed(coast, -1, to, none, &error), SHOAL_BAD_ARGUMENT,
                   "full_depth is -1");
    assert_refused(shoal_coast_export_bed(coast, 0, none, shoal_buffer_of(solid, 2, 2), &error),
                   SHOAL_BAD_ARGUMENT, "2x2, not 4x1");
    shoal_coast_destroy(coast);
}
END_TEST

TCase *field_tests(void) {
    TCase *group = tcase_create("fields");
    tcase_add_test(group, a_plane_beach_is_exact_below_the_texel);
    tcase_add_loop_test(group, quality_chooses_the_size, 0, 5);
    tcase_add_loop_test(group, an_islet_hides_no_waves, 0, 2);
    tcase_add_loop_test(group, flat_maps_have_no_shore, 0, 3);
    tcase_add_test(group, on_the_shoreline_the_direction_is_to_land);
    tcase_add_loop_test(group, a_hair_from_the_shoreline_keeps_its_digits, 0, 2);
    tcase_add_loop_test(group, a_saddle_joins_land_only_if_its_centre_is_dry, 0, 3);
    tcase_add_loop_test(group, slope_is_central_inside_and_one_sided_at_the_border, 0, 36);
    tcase_add_test(group, a_plane_of_another_size_is_sampled_bilinearly);
    tcase_add_loop_test(group, a_long_ramp_resamples_to_a_ramp, 0, 3);
    tcase_add_test(group, the_bed_is_depth_from_0_to_1_and_obstacles);
    return group;
}
