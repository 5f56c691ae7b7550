#include <float.h>
#include <stdlib.h>

#include "render/colour_map.h"
#include "staged.h"

typedef struct drawing {
    picture image;
    plain_layout at;
} drawing;

static drawing draw(shoal_view view, plain_style style) {
    shoal_error error;
    drawing made;
    assert_done(plain_draw(view, &style, &made.image, &made.at, &error));
    return made;
}

static int32_t code_of(pixel colour) {
    return colour.r << 16 | colour.g << 8 | colour.b;
}

static pixel cell_colour(const drawing *map, int32_t x, int32_t y) {
    const plain_layout at = map->at;
    const int32_t row = at.top + at.height - 1 - y / at.reduced * at.enlarged;
    return map->image.pixels[row * map->image.width + at.left + x / at.reduced * at.enlarged];
}

static double lightness(pixel colour) {
    return 0.2126 * colour.r + 0.7152 * colour.g + 0.0722 * colour.b;
}

START_TEST(north_is_up_and_zero_is_white) {
    const float heights[] = {-2, 0, 0, 0, 0, 1};
    drawing map = draw(shoal_view_of(heights, 3, 2), (plain_style){0});
    ck_assert(map.at.low == -2 && map.at.high == 2);
    const pixel *top = map.image.pixels + (ptrdiff_t)map.at.top * map.image.width + map.at.left;
    const pixel north_east = top[map.at.width - 1];
    const pixel south_west = top[(ptrdiff_t)(map.at.height - 1) * map.image.width];
    ck_assert_int_gt(north_east.r, north_east.b + 80);
    ck_assert_int_gt(south_west.b, south_west.r + 80);
    ck_assert_double_gt(lightness(top[0]), 240);
    picture_free(&map.image);
}
END_TEST

START_TEST(lightness_follows_the_value) {
    for (int32_t i = 0; i < 20; i++) {
        const double low = i / 20.0, high = (i + 1) / 20.0;
        for (colour_map map = MAP_SEQUENTIAL; map <= MAP_HEAT; map++)
            ck_assert_double_lt(lightness(colour_of(map, low, 0, 1)),
                                lightness(colour_of(map, high, 0, 1)));
        for (int32_t sign = -1; sign <= 1; sign += 2)
            ck_assert_double_gt(lightness(colour_of(MAP_DIVERGING, sign * low, -1, 1)),
                                lightness(colour_of(MAP_DIVERGING, sign * high, -1, 1)));
    }
    const pixel sea = colour_of(MAP_TERRAIN, -0.01, -5, 900);
    const pixel land = colour_of(MAP_TERRAIN, 0.01, -5, 900);
    ck_assert(sea.b > sea.r && land.g > land.b);
}
END_TEST

/* A ramp from south to north is its own scale, row for row. */
START_TEST(the_scale_has_the_colours_of_the_map) {
    enum {
        ROWS = 300
    };
    float ramp[ROWS];
    for (int32_t y = 0; y < ROWS; y++)
        ramp[y] = (float)y - 100;
    drawing map =
        draw(shoal_view_of(ramp, 1, ROWS),
             (plain_style){.map = (colour_map)_i, .low = -100, .high = 199, .longest_side = ROWS});
    for (int32_t y = 0; y < ROWS; y++) {
        const pixel *row = map.image.pixels + (ptrdiff_t)(map.at.top + y) * map.image.width;
        ck_assert_int_eq(code_of(row[map.at.left]), code_of(row[map.at.left + 25]));
    }
    picture_free(&map.image);
}
END_TEST

START_TEST(one_bad_cell_survives_reduction) {
    enum {
        WIDTH = 3001,
        HEIGHT = 700
    };
    float *errors = new_plane(WIDTH, HEIGHT);
    errors[123 * WIDTH + 3000] = 7;
    errors[600 * WIDTH + 11] = NAN;
    drawing map = draw(shoal_view_of(errors, WIDTH, HEIGHT), (plain_style){.map = MAP_HEAT});
    ck_assert(map.at.reduced == 3 && map.at.width == 1001 && map.at.low == 0 && map.at.high == 7);
    ck_assert_double_gt(lightness(cell_colour(&map, 3000, 123)), 240);
    ck_assert_int_eq(code_of(cell_colour(&map, 11, 600)), 0x00FF60);
    ck_assert_int_eq(code_of(cell_colour(&map, 20, 600)), 0);
    picture_free(&map.image);
    free(errors);
}
END_TEST

START_TEST(solid_cells_are_grey_and_out_of_the_range) {
    const float heights[] = {0.5f, 900, INFINITY}, solid[] = {0, 1, 0};
    drawing map =
        draw(shoal_view_of(heights, 3, 1), (plain_style){.solid = shoal_view_of(solid, 3, 1)});
    ck_assert(map.at.high == 0.5);
    const pixel land = cell_colour(&map, 1, 0);
    ck_assert_int_lt(abs(land.r - land.b), 20);
    ck_assert_int_eq(code_of(cell_colour(&map, 2, 0)), 0xFF00FF);
    picture_free(&map.image);

    shoal_error error;
    const plain_style wrong = {.solid = shoal_view_of(solid, 1, 3)};
    ck_assert(!plain_draw(shoal_view_of(heights, 3, 1), &wrong, &map.image, NULL, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "1 x 3"));
}
END_TEST

START_TEST(layout_and_format_change_nothing) {
    const float packed[] = {1, -2, 0.5f, 0};
    const uint16_t flipped_halves[] = {0x3800, 9, 0x0000, 9, 0x3C00, 9, 0xC000, 9};
    drawing first = draw(shoal_view_of(packed, 2, 2), (plain_style){0});
    const shoal_view other = {flipped_halves + 4, 2, 2, 4, -8, SHOAL_FLOAT16};
    ck_assert(difference_from(&first.image, draw(other, (plain_style){0}).image) == 0);
    picture_free(&first.image);
}
END_TEST

START_TEST(contours_lie_at_round_numbers) {
    enum {
        WIDTH = 101
    };
    float ramp[2 * WIDTH];
    for (int32_t i = 0; i < 2 * WIDTH; i++)
        ramp[i] = (float)(i % WIDTH);
    plain_style style = {.map = MAP_SEQUENTIAL, .longest_side = WIDTH};
    drawing bare = draw(shoal_view_of(ramp, WIDTH, 2), style);
    style.contours = true;
    drawing lined = draw(shoal_view_of(ramp, WIDTH, 2), style);
    for (int32_t x = 1; x < WIDTH; x++)
        ck_assert_int_eq(code_of(cell_colour(&bare, x, 0)) != code_of(cell_colour(&lined, x, 0)),
                         x % 10 == 0);
    picture_free(&bare.image);
    picture_free(&lined.image);
}
END_TEST

START_TEST(any_numbers_get_a_scale) {
    static const float pairs[][2] = {{0, 0},           {NAN, NAN},          {5, 5},
                                     {-3, -3},         {-FLT_MAX, FLT_MAX}, {0, FLT_TRUE_MIN},
                                     {1e7f, 1e7f + 1}, {-INFINITY, 1}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        drawing map =
            draw(shoal_view_of(pairs[i], 2, 1),
                 (plain_style){.map = (colour_map)_i, .title = "\xC3\xA9{", .contours = true});
        ck_assert(map.at.low < map.at.high && isfinite(map.at.high - map.at.low));
        ck_assert(!(pairs[i][1] < map.at.low || pairs[i][1] > map.at.high));
        ck_assert_int_lt(map.image.width, 800);
        picture_free(&map.image);
    }
}
END_TEST

TCase *plain_tests(void) {
    TCase *group = tcase_create("plain");
    tcase_add_test(group, north_is_up_and_zero_is_white);
    tcase_add_test(group, lightness_follows_the_value);
    tcase_add_loop_test(group, the_scale_has_the_colours_of_the_map, 0, MAP_HEAT + 1);
    tcase_add_test(group, one_bad_cell_survives_reduction);
    tcase_add_test(group, solid_cells_are_grey_and_out_of_the_range);
    tcase_add_test(group, layout_and_format_change_nothing);
    tcase_add_test(group, contours_lie_at_round_numbers);
    tcase_add_loop_test(group, any_numbers_get_a_scale, 0, MAP_HEAT + 1);
    return group;
}
