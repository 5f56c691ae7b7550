/* The shaded view's geometry and optics, against brute force and textbook formulas. */
#include <stdlib.h>

#include "render/light.h"
#include "staged.h"

static vec random_direction(rng *stream, float lowest, float highest) {
    const float turn = random_float(stream, 0, 2 * PI),
                rise = random_float(stream, lowest, highest);
    return unit((vec){cosf(turn), sinf(turn), rise});
}

static float gap_over(const ground *land, ray line, float distance) {
    const vec point = ray_at(line, distance);
    return point[Z] - ground_height(land, point);
}

/* Every hit lies on the ground, and small steps find no ground before it. */
START_TEST(rays_find_the_first_ground) {
    rng stream = {(uint64_t)_i + 1};
    const int32_t width = random_int(&stream, 1, 70), height = _i ? random_int(&stream, 2, 70) : 1;
    float *heights = new_plane(width, height);
    for (int32_t i = 0; i < width * height; i++)
        heights[i] = random_float(&stream, -6, 3) + (random_int(&stream, 0, 50) ? 0.0f : 9.0f);
    const scene script = terrain_scene(heights, width, height, 2);
    look dials = look_defaults();
    dials.scale = 1;
    dials.setting = _i % 2 ? SETTING_COAST : SETTING_POOL;
    stage set = open_stage(&script, &dials, &(viewpoint){"", {0, -9, 99}, {0}, 50}, NULL);
    int32_t hits = 0;
    for (int32_t i = 0; i < 300; i++) {
        ray line = {{random_float(&stream, -80, 80), random_float(&stream, -80, 80)},
                    random_direction(&stream, -0.6f, 0.2f)};
        line.from[Z] = ground_height(&set.land, line.from) + random_float(&stream, 0.01f, 14);
        if (i % 10 == 0)
            line.along = i % 20 ? (vec){0, 0, -1} : unit((vec){0, 1, -0.1f});
        const float distance = ground_trace(&set.land, line, 150);
        float lowest = 1;
        for (int32_t step = 0; 0.05f * (float)step < lesser(distance, 150); step++)
            lowest = lesser(lowest, gap_over(&set.land, line, 0.05f * (float)step));
        ck_assert_msg(lowest > -0.01f, "ray %d went %g under the ground", i, -lowest);
        if (distance < NO_HIT)
            ck_assert_float_eq_tol(gap_over(&set.land, line, distance), 0, 0.01f);
        hits += distance < NO_HIT;
    }
    ck_assert_int_gt(hits, 100);
    stage_free(&set);
    free(heights);
}
END_TEST

/* A wall 10 m high, under a sun 45 degrees up, shades 10 m on its far side. */
START_TEST(shadows_fall_away_from_the_sun) {
    enum {
        SIDE = 101
    };
    float *heights = new_plane(SIDE, SIDE);
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        heights[i] = (_i % 2 ? i / SIDE : i % SIDE) == SIDE / 2 ? 11 : 1;
    const scene script = terrain_scene(heights, SIDE, SIDE, 1);
    look dials = look_defaults();
    dials.sun_elevation = 45;
    dials.sun_azimuth = 90 * (float)_i;
    stage set = open_stage(&script, &dials, NULL, NULL);
    const vec sunward = unit(set.sun * (vec){1, 1}), floor = {0, 0, 1};
    ck_assert(sun_share(&set, floor + 3 * sunward) == 1);
    ck_assert(sun_share(&set, floor - 9 * sunward) == 0);
    ck_assert(sun_share(&set, floor - 11 * sunward) == 1);
    stage_free(&set);
    free(heights);
}
END_TEST

/* A pool's swell is two sines, so the water has a formula. */
START_TEST(rays_meet_the_two_sines) {
    const float bed = -2;
    scene script = terrain_scene(&bed, 1, 1, 10);
    look dials = look_defaults();
    dials.setting = SETTING_POOL;
    dials.swell_height = 0.2f;
    dials.swell_length = 3;
    dials.swell_direction = dials.swell_spread = 45;
    stage set = open_stage(&script, &dials, NULL, NULL);
    rng stream = {5};
    ray rays[BATCH];
    float limits[BATCH];
    water_hit hits[BATCH];
    for (int32_t i = 0; i < BATCH; i++) {
        rays[i] = (ray){{0.3f, 0.1f, 1.5f}, random_direction(&stream, -2, -0.25f)};
        limits[i] = i % 8 ? NO_HIT : 1;
    }
    water_trace(&set, rays, limits, BATCH, 1e-4f, hits);
    for (int32_t i = 0; i < BATCH; i++) {
        ck_assert_int_eq(hits[i].distance == NO_HIT, limits[i] == 1);
        if (hits[i].distance == NO_HIT)
            continue;
        const vec point = ray_at(rays[i], hits[i].distance);
        const float east = 2 * PI / 3, north = east / 0.62f;
        ck_assert_float_eq_tol(
            point[Z], 0.06f * cosf(east * point[X]) + 0.0374f * cosf(north * point[Y]), 1e-3f);
        ck_assert_float_eq_tol(hits[i].water.slope[X], -0.06f * east * sinf(east * point[X]),
                               1e-3f);
    }
    stage_free(&set);
}
END_TEST

START_TEST(light_obeys_snell_and_fresnel) {
    const double index = 1.333;
    for (int32_t degrees = 0; degrees <= 90; degrees += 5) {
        const double angle = degrees * M_PI / 180, inside = asin(sin(angle) / index);
        const vec bent = refracted((vec){(float)sin(angle), 0, (float)-cos(angle)}, (vec){0, 0, 1});
        ck_assert_double_eq_tol(bent[X], sin(inside), 1e-5);
        ck_assert_double_eq_tol(bent[Z], -cos(inside), 1e-5);
        const double s = (cos(angle) - index * cos(inside)) / (cos(angle) + index * cos(inside));
        const double p = (cos(inside) - index * cos(angle)) / (cos(inside) + index * cos(angle));
        /* Schlick's form is worst near 85 degrees. */
        ck_assert_double_eq_tol(fresnel_share((float)cos(angle)), (s * s + p * p) / 2,
                                degrees < 70 ? 0.012 : 0.06);
    }
}
END_TEST

START_TEST(textures_keep_their_promises) {
    texture *images = malloc(2 * sizeof *images);
    ck_assert_ptr_nonnull(images);
    const vec east = {1}, somewhere = {0.3f, 0.8f};
    paint_caustics(images, images + 1, 0.7);
    ck_assert_float_eq_tol(texture_at(images, somewhere, 1, east, 9)[X], 1, 1e-3f);

    paint_ripples(images, 0.7);
    const vec mean = texture_at(images, somewhere, 1, east, 9);
    ck_assert_float_eq_tol(level_length(mean), 0, 0.01f);
    ck_assert_float_eq_tol(mean[Z], 1, 0.05f);
    const vec seam = texture_at(images, (vec){0.9999f, 0.4f}, 1, east, 0) -
                     texture_at(images, (vec){-2.9999f, 0.4f}, 1, east, 0);
    ck_assert_float_lt(level_length(seam), 0.1f);

    paint_patterns(images);
    int32_t covered = 0;
    for (int32_t i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++)
        covered += images->texels[i][W] > 0.8f;
    ck_assert_double_eq_tol((double)covered / TEXTURE_SIDE / TEXTURE_SIDE, 0.2, 0.01);
    free(images);
}
END_TEST

START_TEST(a_ball_is_where_its_body_is) {
    const props ball = {{{{4, 5, 0}, {0, 1}, 2}}, 1, false};
    prop_hit hit = {.distance = NO_HIT};
    ck_assert(!props_trace(&ball, (ray){{6.1f, 5, 9}, {0, 0, -1}}, &hit));
    ck_assert(props_trace(&ball, (ray){{-6, 5, 0}, {1}}, &hit));
    ck_assert_float_eq_tol(hit.distance, 8, 1e-5f);
    ck_assert_float_eq_tol(hit.normal[X], -1, 1e-5f);
    hit.distance = 7;
    ck_assert(!props_trace(&ball, (ray){{-6, 5, 0}, {1}}, &hit));
}
END_TEST

TCase *ray_tests(void) {
    TCase *group = tcase_create("rays");
    tcase_add_loop_test(group, rays_find_the_first_ground, 0, 6);
    tcase_add_loop_test(group, shadows_fall_away_from_the_sun, 0, 4);
    tcase_add_test(group, rays_meet_the_two_sines);
    tcase_add_test(group, light_obeys_snell_and_fresnel);
    tcase_add_test(group, textures_keep_their_promises);
    tcase_add_test(group, a_ball_is_where_its_body_is);
    return group;
}
