/* shoal info, and the files of real terrain. */
#include "io/files.h"

static void expect_report(const outcome *ran, int32_t width, int32_t height, float low,
                          float high) {
    ck_assert_double_eq(reported_number(ran, "width"), width);
    ck_assert_double_eq(reported_number(ran, "height"), height);
    ck_assert_float_eq((float)reported_number(ran, "min"), low);
    ck_assert_float_eq((float)reported_number(ran, "max"), high);
}

START_TEST(a_terrain_is_described) {
    write_text("a.txt", "-8 -1 -2 nan\n-3 0 2 7\n");
    const outcome *ran =
        assert_runs("info a.txt --json --sea-level 1 --cell-size 5 --preview a.png");
    expect_report(ran, 4, 2, -8, 7);
    ck_assert_double_eq(reported_number(ran, "land_share"), 2.0 / 7);
    ck_assert_double_eq(reported_number(ran, "cell_size"), 5);
    ck_assert_ptr_nonnull(strstr(reported_text(ran, "terrain_refusal"), "--voids"));
    assert_fails("replace the input", "info a.png --preview ./a.png");
    assert_fails("absent.npy", "info absent.npy");

    const char *shown = assert_runs("info a.txt")->out;
    const char *peak = strstr(shown, "@|"), *hole = strstr(shown, "?|");
    ck_assert_msg(peak && hole && peak < hole, "north is not up:\n%s", shown);
}
END_TEST

START_TEST(a_stack_is_described_by_all_its_frames) {
    FILE *file = start_npy("a.npy", "<f4", false, "(3, 1, 5)");
    for (int32_t i = 0; i < 15; i++)
        put_sample(file, SAMPLE_F32, false, i - 3);
    fclose(file);
    const outcome *ran = assert_runs("info a.npy --json");
    expect_report(ran, 5, 1, -3, 11);
    ck_assert_double_eq(reported_number(ran, "frames"), 3);
    expect_report(assert_runs("info a.npy --json --frame 1"), 5, 1, 2, 6);
}
END_TEST

START_TEST(a_scene_shows_stability_and_memory) {
    save_npy("a.npy", coast_rows(false, 0), COAST_WIDTH, COAST_HEIGHT);
    write_text("sea.json", "{\"model\": \"ocean\", \"terrain\": \"a.npy\", \"cell_size\": 4}");
    const outcome *ran = assert_runs("info sea.json --json");
    expect_report(ran, COAST_WIDTH, COAST_HEIGHT, -99, 78);
    ck_assert_double_ge(reported_number(ran, "bytes"), 3 * 4 * COAST_CELLS);
    assert_fails("for a scene", "info sea.json --flip");

    /* The limit is 8k <= 1 + decay + 2 keep, which is 4 here. */
    const char *ripple =
        "{\"model\": \"ripple\", \"width\": 8, \"height\": 8, \"a\": 2, \"b\": 1, \"k\": %g}";
    char text[200];
    snprintf(text, sizeof text, ripple, 0.125);
    write_text("pool.json", text);
    ck_assert_double_eq(reported_number(assert_runs("info pool.json --json"), "stability"), 0.25);
    snprintf(text, sizeof text, ripple, 0.75);
    write_text("pool.json", text);
    assert_fails("largest safe k", "info pool.json");
}
END_TEST

static void save_coast_as_text(const char *path, const char *header, const char *separator) {
    const float *cells = coast_rows(*header, 0);
    FILE *file = create(path);
    fputs(header, file);
    for (int32_t i = 0; i < COAST_CELLS; i++)
        fprintf(file, "%g%s", (double)cells[i], (i + 1) % COAST_WIDTH ? separator : "\r\n");
    fclose(file);
}

START_TEST(one_terrain_in_many_formats_bakes_alike) {
    static const char *const inputs[] = {
        "a.npy",
        "a.csv",
        "a.asc",
        "a.r32 --width 37",
        "a.r16 --width 37 --terrain-height 65536 --terrain-y -100",
#if HAVE_TINYEXR
        "a.exr",
#endif
    };
    save_coast_as_text("a.csv", "", ";");
    save_coast_as_text("a.asc", "ncols 37\nnrows 21\ncellsize 2\n", " ");
    const float *cells = coast_rows(false, 0);
    save_npy("a.npy", cells, COAST_WIDTH, COAST_HEIGHT);
    write_bytes("a.r32", cells, sizeof *cells * COAST_CELLS);
    FILE *file = create("a.r16");
    for (int32_t i = 0; i < COAST_CELLS; i++)
        put_sample(file, SAMPLE_U16, false, cells[i] + 100);
    fclose(file);
    shoal_error error;
    write_plane("a.exr", shoal_view_of(cells, COAST_WIDTH, COAST_HEIGHT), &error);

    uint64_t first = 0;
    for (size_t i = 0; i < COUNT(inputs); i++) {
        assert_runs("bake %s --cell-size 2 --out baked --format npy", inputs[i]);
        expect_coast("baked/height.npy", "");
        const uint64_t hash =
            shoal_hash(plane_view(expect_read("baked/distance.npy", ROLE_FRAME, "")));
        first = i ? first : hash;
        ck_assert_msg(hash == first, "%s bakes differently", inputs[i]);
        ck_assert(remove("baked/height.npy") == 0 && remove("baked/distance.npy") == 0);
    }
}
END_TEST

/* The heights five cells in from two corners are as NumPy, GDAL, Pillow and OpenEXR read them. */
static const struct {
    const char *name;
    int32_t width, height;
    float low, high, south_west, north_east;
    int32_t voids;
    const char *refusal; /* as a terrain */
} real_files[] = {
    {"terrain/pacifica_bathy.txt", 274, 445, -11.106107f, 10.849566f, -9.17762566f, 10.5153837f, 0,
     NULL},
    {"terrain/monai_valley.asc", 393, 244, -0.13535f, 0.125f, -0.131850004f, 0.125f, 0, NULL},
#if HAVE_LIBTIFF
    {"terrain/sf_bay_dem_landscape.tif", 200, 125, -4.7324686f, 921.44812f, 0, 17.4180965f, 0,
     "degrees"},
    {"terrain/tristan_dem_unfinished.tif", 33, 33, -10, 1909, -32768, 2, 282, "marked -32768"},
#endif
#if HAVE_LIBPNG
    {"terrain/g03n0g16.png", 32, 32, 0, 65535, 34695, 0, 0, "16-bit codes"},
#endif
#if HAVE_TINYEXR
    {"terrain/AllHalfValues.exr", 256, 256, -65504, 65504, -49312, 9.11951065e-05f, 2048, "voids"},
#endif
};

START_TEST(real_terrain_is_read_the_right_way_up) {
    const char *path = real_data(real_files[_i].name);
    if (!path)
        return;
    const outcome *ran = assert_runs("info '%s' --json", path);
    expect_report(ran, real_files[_i].width, real_files[_i].height, real_files[_i].low,
                  real_files[_i].high);
    ck_assert_double_eq(reported_number(ran, "voids"), real_files[_i].voids);
    const plane *cells = expect_read(path, ROLE_FRAME, "'scale': 1");
    ck_assert_float_eq(cells->data[5 * cells->width + 5], real_files[_i].south_west);
    ck_assert_float_eq(cells->data[cells->width * (cells->height - 5) - 6],
                       real_files[_i].north_east);
    if (real_files[_i].refusal)
        expect_refusal(path, ROLE_TERRAIN, "", real_files[_i].refusal);
    else
        expect_read(path, ROLE_TERRAIN, "");
}
END_TEST

TCase *info_tests(void) {
    TCase *group = scratch_group("info");
    tcase_add_test(group, a_terrain_is_described);
    tcase_add_test(group, a_stack_is_described_by_all_its_frames);
    tcase_add_test(group, a_scene_shows_stability_and_memory);
    tcase_add_test(group, one_terrain_in_many_formats_bakes_alike);
    tcase_add_loop_test(group, real_terrain_is_read_the_right_way_up, 0, COUNT(real_files));
    return group;
}
