#include "io/files.h"

#if HAVE_TINYEXR

#include <unistd.h>

/* An uncompressed EXR of the coast, written byte by byte from the format's description. */
typedef struct exr {
    const char *channels; /* one letter each, in stored order; R, Y and Z hold the coast */
    const char *kind;     /* the "type" attribute, if any */
    sample_type type;
    int32_t tile;         /* a side; 0 for scanlines */
    int32_t claimed_side; /* in place of the true size */
    uint8_t level_mode;
    bool bottom_stored_first;
} exr;

static void put_words(FILE *file, const int32_t *words, size_t count) {
    fwrite(words, sizeof *words, count, file);
}

static void put_attribute(FILE *file, const char *name, const char *type, const void *value,
                          int32_t size) {
    fprintf(file, "%s%c%s%c", name, 0, type, 0);
    put_words(file, &size, 1);
    if (value)
        fwrite(value, 1, (size_t)size, file);
}

static void put_header(FILE *file, exr shape) {
    put_words(file, (int32_t[]){20000630, shape.tile ? 0x202 : 2}, 2);
    put_attribute(file, "channels", "chlist", NULL, 18 * (int32_t)strlen(shape.channels) + 1);
    for (const char *name = shape.channels; *name; name++) {
        fprintf(file, "%c%c", *name, 0);
        put_words(file, (int32_t[]){shape.type == SAMPLE_F16 ? 1 : 2, 0, 1, 1}, 4);
    }
    fputc(0, file);
    const int32_t window[] = {0, 0, (shape.claimed_side ? shape.claimed_side : COAST_WIDTH) - 1,
                              (shape.claimed_side ? shape.claimed_side : COAST_HEIGHT) - 1};
    put_attribute(file, "compression", "compression", "", 1);
    put_attribute(file, "dataWindow", "box2i", window, sizeof window);
    put_attribute(file, "displayWindow", "box2i", window, sizeof window);
    put_attribute(file, "lineOrder", "lineOrder", &shape.bottom_stored_first, 1);
    put_attribute(file, "pixelAspectRatio", "float", &(float){1}, 4);
    put_attribute(file, "screenWindowCenter", "v2f", (float[]){0, 0}, 8);
    put_attribute(file, "screenWindowWidth", "float", &(float){1}, 4);
    if (shape.tile)
        put_attribute(file, "tiles", "tiledesc",
                      (int32_t[]){shape.tile, shape.tile, shape.level_mode}, 9);
    if (shape.kind)
        put_attribute(file, "type", "string", shape.kind, (int32_t)strlen(shape.kind));
    fputc(0, file);
}

static void put_block(FILE *file, exr shape, int32_t left, int32_t top, int32_t width,
                      int32_t height) {
    const int32_t columns = width < COAST_WIDTH - left ? width : COAST_WIDTH - left;
    const int32_t rows = height < COAST_HEIGHT - top ? height : COAST_HEIGHT - top;
    const int32_t cell = (int32_t)strlen(shape.channels) * (shape.type == SAMPLE_F16 ? 2 : 4);
    if (shape.tile)
        put_words(file, (int32_t[]){left / width, top / height, 0, 0, columns * rows * cell}, 5);
    else
        put_words(file, (int32_t[]){top, columns * cell}, 2);
    for (int32_t y = top; y < top + rows; y++)
        for (const char *name = shape.channels; *name; name++)
            for (int32_t x = left; x < left + columns; x++)
                put_sample(file, shape.type, false,
                           strchr("RYZ", *name) ? coast_at(x, COAST_HEIGHT - 1 - y) : (float)*name);
}

static void save_exr(exr shape) {
    const int32_t width = shape.tile ? shape.tile : COAST_WIDTH,
                  height = shape.tile ? shape.tile : 1;
    const int32_t across = (COAST_WIDTH + width - 1) / width;
    const int32_t count = across * ((COAST_HEIGHT + height - 1) / height);
    int64_t offsets[COAST_HEIGHT] = {0};
    FILE *file = create("a.exr");
    put_header(file, shape);
    const long table = ftell(file);
    fwrite(offsets, sizeof *offsets, (size_t)count, file);
    for (int32_t i = 0; i < count; i++) {
        const int32_t block = shape.bottom_stored_first ? count - 1 - i : i;
        offsets[block] = ftell(file);
        put_block(file, shape, block % across * width, block / across * height, width, height);
    }
    fseek(file, table, SEEK_SET);
    fwrite(offsets, sizeof *offsets, (size_t)count, file);
    fclose(file);
}

static const exr layouts[] = {
    {.channels = "ABGR", .type = SAMPLE_F32},
    {.channels = "BGRA", .type = SAMPLE_F16}, /* unsorted, as Godot once wrote */
    {.channels = "AY", .type = SAMPLE_F16, .kind = "scanlineimage"},
    {.channels = "Z", .type = SAMPLE_F32, .bottom_stored_first = true},
    {.channels = "GR", .type = SAMPLE_F16, .tile = 16, .kind = "tiledimage"},
};

START_TEST(the_red_channel_is_found_by_name) {
    save_exr(layouts[_i]);
    ck_assert_int_eq(expect_coast("a.exr", "")->stored, layouts[_i].type);
}
END_TEST

START_TEST(other_channels_are_found_or_listed) {
    save_exr((exr){.channels = "ABG", .type = SAMPLE_F32});
    ck_assert_float_eq(expect_read("a.exr", ROLE_FRAME, "'channel': 'b'")->data[0], 'B');
    ck_assert_float_eq(expect_read("a.exr", ROLE_FRAME, "'channel': 1")->data[0], 'G');
    expect_refusal("a.exr", ROLE_FRAME, "", "one of: A B G");
}
END_TEST

START_TEST(a_claim_beyond_the_file_is_refused) {
    save_exr((exr){.channels = "R", .type = SAMPLE_F32, .claimed_side = 8000});
    expect_refusal("a.exr", ROLE_FRAME, "", "cannot hold 8000x8000");
    save_exr((exr){.channels = "R", .type = SAMPLE_F32, .claimed_side = 70000});
    expect_refusal("a.exr", ROLE_FRAME, "", "limit is 16384");
    save_exr((exr){.channels = "R", .type = SAMPLE_F32});
    for (off_t size = 3600; size > 4; size -= 61) {
        ck_assert_int_eq(truncate("a.exr", size), 0);
        expect_refusal("a.exr", ROLE_FRAME, "", "cut short");
    }
}
END_TEST

/* Found by fuzzing. */
START_TEST(headers_that_would_abort_tinyexr_are_refused) {
    const exr damaged[] = {{.channels = "R", .type = SAMPLE_F32, .kind = "scanlineimagf"},
                           {.channels = "R", .type = SAMPLE_F32, .kind = "tiledimage"},
                           {.channels = "R", .type = SAMPLE_F32, .tile = 16, .level_mode = 3}};
    save_exr(damaged[_i]);
    expect_refusal("a.exr", ROLE_FRAME, "", "header is damaged");
}
END_TEST

START_TEST(written_channels_read_back_exactly) {
    const shoal_view views[] = {shoal_view_constant(&(float){0.1f}, COAST_WIDTH, COAST_HEIGHT),
                                shoal_view_of(coast_rows(false, 0), COAST_WIDTH, COAST_HEIGHT)};
    shoal_error error;
    ck_assert(write_channels("a.exr", views, 2, NULL, &error));
    expect_coast("a.exr", "'channel': 'G'");
    ck_assert_float_eq(expect_read("a.exr", ROLE_FRAME, "")->data[0], 0.1f);
}
END_TEST

#else

START_TEST(the_missing_library_is_named) {
    write_text("a.exr", "v/1\x01");
    expect_refusal("a.exr", ROLE_ANY, "", "tinyexr");
    shoal_error error;
    ck_assert(!check_plane_format("a.exr", &error) && strstr(error.message, "tinyexr"));
}
END_TEST

#endif

TCase *exr_tests(void) {
    TCase *group = scratch_group("exr");
#if HAVE_TINYEXR
    tcase_add_loop_test(group, the_red_channel_is_found_by_name, 0, COUNT(layouts));
    tcase_add_test(group, other_channels_are_found_or_listed);
    tcase_add_test(group, a_claim_beyond_the_file_is_refused);
    tcase_add_loop_test(group, headers_that_would_abort_tinyexr_are_refused, 0, 3);
    tcase_add_test(group, written_channels_read_back_exactly);
#else
    tcase_add_test(group, the_missing_library_is_named);
#endif
    return group;
}
