#include "io/files.h"

#if HAVE_LIBPNG

#include <png.h>
#include <stb_image_write.h>
#include <unistd.h>

/* The coast plus 100 as 16-bit grey, with a gamma that must be ignored. */
static void save_grey(uint32_t claimed_side, int interlace) {
    FILE *file = create("a.png");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, claimed_side ? claimed_side : COAST_WIDTH,
                 claimed_side ? claimed_side : COAST_HEIGHT, 16, PNG_COLOR_TYPE_GRAY, interlace, 0,
                 0);
    png_set_gAMA(png, info, 0.35);
    png_write_info(png, info);
    if (claimed_side) {
        png_write_chunk(png, (png_const_bytep) "IDAT", (png_const_bytep) "x", 1);
    } else {
        uint8_t codes[COAST_HEIGHT][COAST_WIDTH][2] = {0};
        png_bytep rows[COAST_HEIGHT];
        for (int32_t y = 0; y < COAST_HEIGHT; y++) {
            rows[COAST_HEIGHT - 1 - y] = *codes[y];
            for (int32_t x = 0; x < COAST_WIDTH; x++)
                codes[y][x][1] = (uint8_t)(coast_at(x, y) + 100);
        }
        png_write_image(png, rows);
        png_write_end(png, NULL);
    }
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

START_TEST(codes_are_read_top_row_first_with_no_gamma) {
    save_grey(0, _i);
    ck_assert(expect_coast("a.png", "'min_height': -100, 'max_height': 65435")->unorm);
    expect_refusal("a.png", ROLE_TERRAIN, "", "--min-height");
    expect_refusal("a.png", ROLE_FRAME, "", "16-bit picture");
}
END_TEST

START_TEST(a_claim_beyond_the_file_is_refused) {
    save_grey(16000, 0);
    expect_refusal("a.png", ROLE_ANY, "", "cannot hold 16000x16000");
    save_grey(20000, 0);
    expect_refusal("a.png", ROLE_ANY, "", "limit is 16384");
    save_grey(0, 0);
    ck_assert_int_eq(truncate("a.png", 100), 0);
    expect_refusal("a.png", ROLE_ANY, "", "cut short");
}
END_TEST

START_TEST(colour_is_never_taken_for_grey) {
    uint8_t pixels[] = {0, 0, 0, 255, 51, 51, 51, 255};
    ck_assert(stbi_write_png("a.png", 2, 1, 4, pixels, 8));
    ck_assert_float_eq(expect_read("a.png", ROLE_TEXTURE, "")->data[1], 0.2f);
    expect_refusal("a.png", ROLE_FRAME, "", "8-bit picture");
    pixels[5 + _i] = 102;
    ck_assert(stbi_write_png("a.png", 2, 1, 4, pixels, 8));
    expect_refusal("a.png", ROLE_TERRAIN, "", "--channel");
    expect_refusal("a.png", ROLE_FRAME, "", "colour");
    const char *const channels[] = {"'channel': 'g'", "'channel': 'b'", "'channel': 'a'"};
    ck_assert_float_eq(expect_read("a.png", ROLE_TEXTURE, channels[_i])->data[1], 0.4f);
}
END_TEST

START_TEST(a_written_png_carries_its_range) {
    const float *cells = coast_rows(false, 0.1f);
    const shoal_view views[] = {shoal_view_of(cells, COAST_WIDTH, COAST_HEIGHT),
                                shoal_view_constant(&(float){90}, COAST_WIDTH, COAST_HEIGHT)};
    value_range range;
    shoal_error error;
    ck_assert(write_channels("a.png", views, _i, &range, &error));
    ck_assert(range.low == cells[0] && range.high == (_i == 1 ? cells[COAST_CELLS - 1] : 90));
    const plane *read = expect_read("a.png", ROLE_FRAME, "'channel': 'r'");
    for (int32_t i = 0; i < COAST_CELLS; i++)
        ck_assert_double_eq_tol(read->data[i], cells[i], 0.51 * (range.high - range.low) / 65535);
    if (_i == 2)
        ck_assert_float_eq(expect_read("a.png", ROLE_FRAME, "'channel': 'g'")->data[5], 90);
}
END_TEST

START_TEST(a_flat_plane_is_written_but_nan_is_not) {
    shoal_error error;
    ck_assert(write_plane("a.png", shoal_view_constant(&(float){-3.5f}, 4, 4), &error));
    ck_assert(!write_plane("a.png", shoal_view_constant(&(float){NAN}, 4, 4), &error));
    ck_assert_ptr_nonnull(strstr(error.message, "NaN"));
    ck_assert_float_eq(expect_read("a.png", ROLE_TERRAIN, "")->data[15], -3.5f);
}
END_TEST

START_TEST(a_picture_is_written_top_row_first) {
    const uint8_t rgb[] = {255, 0, 0, 0, 0, 255};
    shoal_error error;
    ck_assert(write_picture("a.png", rgb, 1, 2, &error));
    const plane *blue = expect_read("a.png", ROLE_ANY, "'channel': 'b'");
    ck_assert(blue->data[0] == 255 && blue->data[1] == 0);
}
END_TEST

#else

START_TEST(the_missing_library_is_named) {
    write_text("a.png", "\x89PNG\r\n");
    expect_refusal("a.png", ROLE_ANY, "", "libpng");
    shoal_error error;
    ck_assert(!check_plane_format("a.png", &error) && strstr(error.message, "libpng"));
}
END_TEST

#endif

TCase *png_tests(void) {
    TCase *group = scratch_group("png");
#if HAVE_LIBPNG
    tcase_add_loop_test(group, codes_are_read_top_row_first_with_no_gamma, 0, 2);
    tcase_add_test(group, a_claim_beyond_the_file_is_refused);
    tcase_add_loop_test(group, colour_is_never_taken_for_grey, 0, 3);
    tcase_add_loop_test(group, a_written_png_carries_its_range, 1, 3);
    tcase_add_test(group, a_flat_plane_is_written_but_nan_is_not);
    tcase_add_test(group, a_picture_is_written_top_row_first);
#else
    tcase_add_test(group, the_missing_library_is_named);
#endif
    return group;
}
