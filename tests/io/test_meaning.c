/* Voids, scales, cells and options, which mean the same in every format. */
#include "io/files.h"

START_TEST(voids_are_refused_until_filled) {
    static const char *const files[] = {"-1 -32768 -32768 4", "-1 -9999 -9999 4", "-1 nan NA 4",
                                        "-1 -3.4028235e38 inf 4",
                                        "ncols 4\nnrows 1\nNODATA_value 77\n-1 77 77 4"};
    write_text("a.txt", files[_i]);
    expect_refusal("a.txt", ROLE_TERRAIN, "", "2 of its cells are voids");
    const plane *cells = expect_read("a.txt", ROLE_TERRAIN, "'voids': 'nearest'");
    ck_assert(cells->voids == 2 && cells->data[1] == -1 && cells->data[2] == 4);
    cells = expect_read("a.txt", ROLE_TERRAIN, "'voids': '-2.5', 'scale': 2");
    ck_assert(cells->data[0] == -2 && cells->data[1] == -2.5f && cells->data[2] == -2.5f);
    cells = expect_read("a.txt", ROLE_ANY, "");
    ck_assert(!isfinite(cells->data[1]) && strstr(cells->doubt.message, "--voids"));
}
END_TEST

START_TEST(real_depths_and_frames_are_not_voids) {
    write_text("a.txt", "-9999 -9950 5");
    ck_assert_int_eq(expect_read("a.txt", ROLE_TERRAIN, "")->voids, 0);
    expect_refusal("a.txt", ROLE_TERRAIN, "'nodata': 5", "marked 5");
    write_text("a.txt", "-32768 1");
    ck_assert_float_eq(expect_read("a.txt", ROLE_FRAME, "")->data[0], -32768);
    write_text("a.txt", "nan nan");
    expect_refusal("a.txt", ROLE_TERRAIN, "'voids': 'nearest'", "every cell");
}
END_TEST

/* Each cell with data holds its own index, so a filled cell shows where its height came from. */
START_TEST(a_void_takes_a_nearest_height) {
    enum {
        WIDTH = 23,
        CELLS = WIDTH * 17
    };
    float holed[CELLS];
    rng stream = {5};
    for (int32_t i = 0; i < CELLS; i++)
        holed[i] = random_int(&stream, 0, 30) ? NAN : (float)i;
    save_npy("a.npy", holed, WIDTH, CELLS / WIDTH);
    const plane *cells =
        expect_read("a.npy", ROLE_TERRAIN, "'voids': 'nearest', 'allow-dry': true");
    for (int32_t i = 0; i < CELLS; i++) {
        int32_t nearest = CELLS, taken = -1;
        for (int32_t j = 0; j < CELLS; j++) {
            const int32_t steps = abs(i % WIDTH - j % WIDTH) + abs(i / WIDTH - j / WIDTH);
            nearest = !isnan(holed[j]) && steps < nearest ? steps : nearest;
            taken = holed[j] == cells->data[i] ? steps : taken;
        }
        ck_assert_int_eq(taken, nearest);
    }
}
END_TEST

START_TEST(a_terrain_with_no_water_is_refused) {
    write_text("a.txt", "0 5 12");
    expect_refusal("a.txt", ROLE_TERRAIN, "", "no water");
    expect_refusal("a.txt", ROLE_TERRAIN, "'min_height': 0", "both");
    const plane *cells = expect_read("a.txt", ROLE_TERRAIN, "'sea_level': 3");
    ck_assert(cells->sea_level == 3 && cells->data[1] == 5);
    ck_assert_float_eq(expect_read("a.txt", ROLE_TERRAIN, "'scale': -1")->data[2], -12);
    expect_read("a.txt", ROLE_TERRAIN, "'allow_dry': true");
}
END_TEST

START_TEST(a_sea_recorded_as_zero_is_refused) {
    float cells[100] = {-1};
    for (int32_t i = 50; i < 100; i++)
        cells[i] = (float)i;
    save_npy("a.npy", cells, 10, 10);
    expect_refusal("a.npy", ROLE_TERRAIN, "", "49% of it is exactly 0");
    expect_read("a.npy", ROLE_TERRAIN, "'sea_level': 0");
}
END_TEST

START_TEST(fractions_take_a_range_and_metres_do_not) {
    write_text("a.txt", "0 0.25 1");
    expect_refusal("a.txt", ROLE_TERRAIN, "", "--min-height");
    const plane *cells = expect_read("a.txt", ROLE_TERRAIN, "'minHeight': -10, 'maxHeight': 30");
    ck_assert(cells->data[0] == -10 && cells->data[1] == 0 && cells->data[2] == 30);
    write_text("a.txt", "-4 0.25 1e20");
    expect_refusal("a.txt", ROLE_TERRAIN, "'minHeight': -10, 'maxHeight': 30", "not fractions");
    expect_refusal("a.txt", ROLE_TERRAIN, "'scale': 1e30", "largest float");
}
END_TEST

START_TEST(a_texture_runs_from_zero_to_one) {
    static const struct {
        const char *descr;
        sample_type type;
        double top;
    } cases[] = {{"|u1", SAMPLE_U8, 255},
                 {"<u2", SAMPLE_U16, 65535},
                 {"|u1", SAMPLE_U8, 1},
                 {"|b1", SAMPLE_BOOL, 1},
                 {"<i8", SAMPLE_I64, 1}};
    FILE *file = start_npy("a.npy", cases[_i].descr, false, "(1, 2)");
    put_sample(file, cases[_i].type, false, 0);
    put_sample(file, cases[_i].type, false, cases[_i].top);
    fclose(file);
    const plane *cells = expect_read("a.npy", ROLE_TEXTURE, "");
    ck_assert(cells->data[0] == 0 && cells->data[1] == 1 && cells->unorm == (cases[_i].top > 1));
}
END_TEST

/* The heights are -9 + x + 2y in metres, which interpolation must keep. */
START_TEST(oblong_cells_are_refused_until_resampled) {
    write_text("a.asc",
               "ncols 3\nnrows 2\nxllcenter 7\nyllcenter 9\ndx 2\ndy 6\n3 5 7\n-9 -7 -5\n");
    expect_refusal("a.asc", ROLE_TERRAIN, "", "not square, but 2 by 6 m");
    const plane *cells = expect_read("a.asc", ROLE_TERRAIN, "'resample': true, 'cell_size': 0.5");
    ck_assert(cells->width == 9 && cells->height == 13 && cells->origin_x == 7);
    for (int32_t y = 0; y < 13; y++)
        for (int32_t x = 0; x < 9; x++)
            ck_assert_double_eq_tol(cells->data[y * 9 + x], -9 + 0.5 * x + y, 1e-6);
    expect_refusal("a.asc", ROLE_TERRAIN, "'resample': true, 'cell_size': 1e-5",
                   "larger --cell-size");
}
END_TEST

START_TEST(esri_in_degrees_is_told_from_a_model_basin) {
    write_text("a.asc", "ncols 2\nnrows 1\nxllcorner -122\nyllcorner 37\ncellsize 0.004\n-30 5\n");
    expect_refusal("a.asc", ROLE_TERRAIN, "", "degrees");
    write_text("a.asc", "ncols 2\nnrows 1\nxllcorner 3\nyllcorner 1\ncellsize 0.05\n-.01 .01\n");
    ck_assert_double_eq(expect_read("a.asc", ROLE_TERRAIN, "")->cell_size, 0.05);
}
END_TEST

START_TEST(bad_options_are_refused_and_change_nothing) {
    static const char *const cases[][2] = {
        {"{\"width\": 3, \"hieght\": 2}", "\"hieght\" is not an option"},
        {"{\"width\": 2.5}", "whole number"},
        {"{\"width\": \"3\"}", "whole number"},
        {"{\"cell_size\": 0}", "cell-size must be"},
        {"{\"flip\": 1}", "true or false"},
        {"{\"type\": \"real\"}", "float32"},
        {"{\"type\": null}", "must be a string"},
        {"{\"byte_order\": \"middle\"}", "little or big"},
        {"{\"voids\": \"sea\"}", "nearest"},
        {"{\"preset\": \"godot\"}", "unity or unreal"},
        {"{\"preset\": \"unity\", \"scale_z\": 5}", "two ways"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        json_t *object = json_loads(cases[i][0], 0, NULL);
        read_options options = read_defaults(ROLE_TERRAIN);
        shoal_error error;
        ck_assert(!read_options_from_json(&options, object, true, &error) && !options.width);
        ck_assert_msg(strstr(error.message, cases[i][1]), "%s", error.message);
        ck_assert_int_eq(read_options_from_json(&options, object, false, &error), i == 0);
        json_decref(object);
    }
}
END_TEST

START_TEST(a_summary_agrees_with_a_plain_loop) {
    rng stream = {9};
    for (int32_t width = 1; width < 400; width += 13) {
        float cells[400];
        plane_summary wanted = {INFINITY, -INFINITY, 0};
        for (int32_t i = 0; i < width; i++) {
            const float odd[] = {NAN, INFINITY, -INFINITY};
            const int32_t kind = random_int(&stream, 0, 9);
            cells[i] = kind < 3 ? odd[kind] : random_float(&stream, -5, 5);
            wanted.not_finite += kind < 3;
            wanted.low = kind < 3 ? wanted.low : fminf(wanted.low, cells[i]);
            wanted.high = kind < 3 ? wanted.high : fmaxf(wanted.high, cells[i]);
        }
        const plane_summary held =
            plane_summarise(&(plane){.data = cells, .width = width, .height = 1});
        ck_assert(held.low == wanted.low && held.high == wanted.high);
        ck_assert_int_eq(held.not_finite, wanted.not_finite);
    }
}
END_TEST

TCase *meaning_tests(void) {
    TCase *group = scratch_group("meaning");
    tcase_add_loop_test(group, voids_are_refused_until_filled, 0, 5);
    tcase_add_test(group, real_depths_and_frames_are_not_voids);
    tcase_add_test(group, a_void_takes_a_nearest_height);
    tcase_add_test(group, a_terrain_with_no_water_is_refused);
    tcase_add_test(group, a_sea_recorded_as_zero_is_refused);
    tcase_add_test(group, fractions_take_a_range_and_metres_do_not);
    tcase_add_loop_test(group, a_texture_runs_from_zero_to_one, 0, 5);
    tcase_add_test(group, oblong_cells_are_refused_until_resampled);
    tcase_add_test(group, esri_in_degrees_is_told_from_a_model_basin);
    tcase_add_test(group, bad_options_are_refused_and_change_nothing);
    tcase_add_test(group, a_summary_agrees_with_a_plain_loop);
    return group;
}
