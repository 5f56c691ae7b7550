/* Distance, direction and land masses against brute force. */
#include <stdlib.h>

#include "coast/reference.h"

/* The sea is at or below sea level by turns, and the minimum radius parts masses of 1 or 2 texels
 * from the rest. */
START_TEST(every_land_pattern_up_to_4x4) {
    const int32_t width = _i % 4 + 1, height = _i / 4 + 1;
    rng stream = {(uint64_t)_i};
    float heights[16];
    for (int32_t pattern = 0; pattern < 1 << (width * height); pattern++) {
        const bool flat_sea = random_int(&stream, 0, 3) == 0;
        for (int32_t i = 0; i < width * height; i++) {
            const float size = random_float(&stream, 0.01f, 1);
            heights[i] = pattern >> i & 1 ? size : flat_sea ? 0 : -size;
        }
        shoal_coast_def def = def_of(heights, width, height, 1, 1);
        def.min_radius = 0.9f;
        assert_matches_brute_force(&def, 1, pattern);
    }
}
END_TEST

START_TEST(random_terrain) {
    rng stream = {100 + (uint64_t)_i};
    const int32_t width = random_int(&stream, 1, 140), height = random_int(&stream, 1, 90);
    float *heights = rough_terrain(&stream, width, height, 1 << random_int(&stream, 0, 6));
    /* Whole numbers put many texels at sea level, and many saddles in balance. */
    for (int32_t i = 0; _i % 4 == 0 && i < width * height; i++)
        heights[i] = (float)(int32_t)(8 * heights[i]);
    const double cell = _i % 3 ? random_float(&stream, 0.1f, 30) : 1;
    const double aspect = _i % 2 ? random_float(&stream, 0.2f, 5) : 1;
    shoal_coast_def def = def_of(heights, width, height, cell, cell * aspect);
    def.sea_level = _i % 4 ? random_float(&stream, -0.2f, 0.2f) : 0;
    def.min_radius = (float)cell * random_float(&stream, 0, 8);
    assert_matches_brute_force(&def, 7, _i);
    free(heights);
}
END_TEST

/* Large enough for several levels of tiles, and for shores hundreds of texels away. */
START_TEST(wide_coast) {
    rng stream = {200 + (uint64_t)_i};
    const int32_t width = _i % 2 ? 1100 : 300, height = _i % 2 ? 260 : 700;
    float *heights = rough_terrain(&stream, width, height, 256);
    shoal_coast_def def = def_of(heights, width, height, 2, _i < 2 ? 2 : 0.7);
    def.sea_level = 15 * _i;
    assert_matches_brute_force(&def, 101, _i);
    free(heights);
}
END_TEST

/* At the centre every segment is a candidate, which overflows every batch. */
START_TEST(round_lagoon) {
    const int32_t side = 300 + _i;
    float *heights = lagoon_terrain(side, 140);
    const shoal_coast_def def = def_of(heights, side, side, 1, 1);
    assert_matches_brute_force(&def, 10, _i);
    free(heights);
}
END_TEST

/* Long lists are sampled for guides, and a lone rock is easily left out of the sample. */
START_TEST(noise_beside_open_water_with_rocks) {
    rng stream = {300};
    const int32_t width = 420, height = 150;
    float *heights = rough_terrain(&stream, width, height, 1);
    for (int32_t i = 0; i < width * height; i++)
        if (i % width > 100)
            heights[i] = random_int(&stream, 0, 6000) ? -1.0f : 1.0f;
    shoal_coast_def def = def_of(heights, width, height, 1, 1);
    def.min_radius = 10;
    assert_matches_brute_force(&def, 41, 0);
    free(heights);
}
END_TEST

/* Blocks this crowded are first searched in a way of their own. */
START_TEST(white_noise) {
    rng stream = {600 + (uint64_t)_i};
    const int32_t width = random_int(&stream, 50, 90), height = random_int(&stream, 20, 50);
    float *heights = rough_terrain(&stream, width, height, 1);
    for (int32_t i = 0; _i % 3 == 0 && i < width * height; i++)
        heights[i] = (float)(int32_t)(12 * heights[i]);
    shoal_coast_def def = def_of(heights, width, height, 1, _i % 2 ? 1 : 1.5);
    def.sea_level = 0.02 * (_i % 5 - 1);
    def.min_radius = (const float[]){0, 1.5f, 4, 1000}[_i % 4];
    assert_matches_brute_force(&def, 1, _i);
    free(heights);
}
END_TEST

START_TEST(checkerboard_of_saddles) {
    const int32_t side = 70;
    float *heights = new_plane(side, side);
    for (int32_t i = 0; i < side * side; i++)
        heights[i] = ((i % side + i / side) % 2 ? 1.0f : -1.0f) + 0.25f * (float)(_i - 1);
    shoal_coast_def def = def_of(heights, side, side, 1, 1);
    def.min_radius = 5;
    assert_matches_brute_force(&def, 9, _i);
    free(heights);
}
END_TEST

START_TEST(one_texel_across) {
    rng stream = {400};
    const int32_t length = SHOAL_COAST_MAX_SIDE;
    float *heights = rough_terrain(&stream, length, 1, 512);
    const shoal_coast_def def = def_of(heights, _i ? 1 : length, _i ? length : 1, 20, 30);
    assert_matches_brute_force(&def, 1, _i);
    free(heights);
}
END_TEST

START_TEST(extreme_cells_and_heights) {
    static const struct {
        double cell_x, cell_y;
        float scale;
    } cases[] = {{1e-3, 1e-3, 1}, {1e-6, 1e-6, 1},   {1e6, 1e6, 1},  {1e-3, 1, 1},
                 {1e5, 1e-6, 1},  {1, 1, 0x1p-140f}, {1, 1, 0x1p90f}};
    rng stream = {500};
    float *heights = rough_terrain(&stream, 90, 70, 16);
    for (int32_t i = 0; i < 90 * 70; i++)
        heights[i] *= cases[_i].scale;
    shoal_coast_def def = def_of(heights, 90, 70, cases[_i].cell_x, cases[_i].cell_y);
    def.min_radius = (float)(3 * cases[_i].cell_x);
    assert_matches_brute_force(&def, 3, _i);
    free(heights);
}
END_TEST

TCase *distance_tests(void) {
    TCase *group = tcase_create("distance");
    tcase_add_loop_test(group, every_land_pattern_up_to_4x4, 0, 16);
    tcase_add_loop_test(group, random_terrain, 0, 48);
    tcase_add_loop_test(group, wide_coast, 0, 4);
    tcase_add_loop_test(group, round_lagoon, 0, 2);
    tcase_add_test(group, noise_beside_open_water_with_rocks);
    tcase_add_loop_test(group, white_noise, 0, 12);
    tcase_add_loop_test(group, checkerboard_of_saddles, 0, 3);
    tcase_add_loop_test(group, one_texel_across, 0, 2);
    tcase_add_loop_test(group, extreme_cells_and_heights, 0, 7);
    return group;
}
