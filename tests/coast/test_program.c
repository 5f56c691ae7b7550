/* shoal bake, as a user runs it, and the real terrain. */
#include <math.h>
#include <stdlib.h>

#include "coast/reference.h"
#include "io/io.h"
#include "support/program.h"

/* The first row is south. The shoreline is a quarter of a cell north of it, at 2 m a cell. */
static void write_beach(void) {
    write_text("beach.txt", "-1 -1 -1\n3 3 3\n7 7 7\n");
}

static plane read_back(const char *path, const char *channel) {
    read_options options = read_defaults(ROLE_FRAME);
    snprintf(options.channel, sizeof options.channel, "%s", channel);
    options.width = options.height = 3;
    options.type = SAMPLE_F32;
    options.channels = strstr(path, "direction") ? 2 : 1;
    plane cells;
    shoal_error error;
    ck_assert_msg(read_plane(path, &options, &cells, &error), "%s", error.message);
    return cells;
}

static void assert_rows(const char *name, const char *format, const char *channel,
                        const float rows[3]) {
    char path[64];
    snprintf(path, sizeof path, "out/%s.%s", name, format);
    plane cells = read_back(path, channel);
    for (int32_t i = 0; i < 9; i++)
        ck_assert_msg(fabsf(cells.data[i] - rows[i / 3]) <= 1e-4f, "%s: cell %d is %g", path, i,
                      (double)cells.data[i]);
    plane_free(&cells);
}

START_TEST(every_format_holds_the_same_bake) {
    const char *format = (const char *[]){"npy", "raw", "exr", "png"}[_i];
    write_beach();
    const outcome *ran =
        run_shoal("bake beach.txt --cell-size 2 --out out --format %s --json", format);
    if (ran->status == 2 && strstr(ran->err, "this build lacks")) {
        printf("skipped: %s", ran->err);
        return;
    }
    ck_assert_double_gt(reported_number(expect_status(ran, 0, ""), "bake_seconds"), 0);
    assert_rows("height", format, "", (const float[]){-1, 3, 7});
    assert_rows("distance", format, "", (const float[]){0.5f, -1.5f, -3.5f});
    assert_rows("direction", format, "0", (const float[]){0, 0, 0});
    assert_rows("direction", format, "1", (const float[]){1, -1, -1});
    assert_rows("slope", format, "", (const float[]){2, 2, 2});
    assert_rows("radius", format, "", (const float[]){0, 2.76395f, 2.76395f});
    assert_rows("wave_distance", format, "", (const float[]){1e9f, 1e9f, 1e9f});
    assert_rows("depth", format, "", (const float[]){1, 0, 0});
    assert_rows("obstacles", format, "", (const float[]){0, 1, 1});
    ck_assert(file_exists("out/preview.png"));
}
END_TEST

START_TEST(the_sidecar_places_the_texels) {
    write_text("beach.asc",
               "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\n1 1\n-3 -3\n");
    assert_runs("bake beach.asc --out a/b --resolution 4x5");
    json_t *sidecar = json_load_file("a/b/bake.json", 0, NULL);
    double min_x, max_y, cell_x, cell_y, origin_x, origin_y;
    const char *first_row, *file;
    ck_assert_int_eq(json_unpack(sidecar, "{s{sf sf} s[ff] s[ff] ss s{s{ss}}}", "bounds", "min_x",
                                 &min_x, "max_y", &max_y, "cell_size", &cell_x, &cell_y, "origin",
                                 &origin_x, &origin_y, "first_row", &first_row, "files",
                                 "direction", "file", &file),
                     0);
    ck_assert(min_x == 500000 && max_y == 4000020 && cell_x == 5 && cell_y == 4);
    ck_assert(origin_x == 500002.5 && origin_y == 4000002);
    ck_assert_str_eq(first_row, "south");
    ck_assert_str_eq(file, "direction.npy");
    json_decref(sidecar);
}
END_TEST

START_TEST(options_reach_the_bake) {
    write_beach();
    assert_runs("bake beach.txt --cell-size 2 --cell-size-y 4 --sea-level 1 --min-radius 0 "
                "--full-depth 8 --out out");
    assert_rows("wave_distance", "npy", "", (const float[]){2, -2, -6});
    assert_rows("depth", "npy", "", (const float[]){0.25f, 0, 0});
    const outcome *ran = assert_runs("bake beach.txt --cell-size 2 --quality low --out out --json");
    ck_assert_double_eq(reported_number(ran, "width"), 192);
}
END_TEST

START_TEST(bad_usage_writes_nothing) {
    write_beach();
    assert_fails("--out DIR", "bake beach.txt --cell-size 2");
    assert_fails("--cell-size", "bake beach.txt --out out");
    assert_fails("npy, raw, exr or png", "bake beach.txt --cell-size 2 --out out --format jpg");
    assert_fails("8192", "bake beach.txt --cell-size 2 --out out --resolution 8193");
    assert_fails("N or WxH", "bake beach.txt --cell-size 2 --out out --resolution 5x");
    assert_fails("ultra", "bake beach.txt --cell-size 2 --out out --quality best");
    assert_fails("one of them",
                 "bake beach.txt --cell-size 2 --out out --quality low --resolution 9");
    assert_fails("absent.txt", "bake absent.txt --cell-size 2 --out out");
    ck_assert(!file_exists("out"));
}
END_TEST

START_TEST(the_terrain_is_never_overwritten) {
    write_beach();
    assert_runs("bake beach.txt --cell-size 2 --out out");
    assert_fails("height.npy", "bake out/height.npy --cell-size 2 --out ./out --resolution 2");
    assert_rows("height", "npy", "", (const float[]){-1, 3, 7});
    ck_assert(file_exists("out/bake.json"));
}
END_TEST

START_TEST(real_terrain_matches_brute_force) {
    static const struct {
        const char *name;
        double cell_x, cell_y, sea_level;
    } files[] = {{"terrain/pacifica_bathy.txt", 2, 2, 0},
                 {"terrain/monai_valley.asc", 0.014, 0.014, 0},
                 {"terrain/sf_bay_dem_landscape.tif", 146, 185, 0},
                 {"terrain/tristan_dem_unfinished.tif", 400, 500, 0},
                 {"terrain/g03n0g16.png", 20, 20, 20000}};
    const char *path = real_data(files[_i].name);
    if (!path)
        return;
    read_options options = read_defaults(ROLE_ANY);
    plane terrain;
    shoal_error error;
    ck_assert_msg(read_plane(path, &options, &terrain, &error), "%s", error.message);
    for (int32_t i = 0; i < terrain.width * terrain.height; i++)
        terrain.data[i] = isnan(terrain.data[i]) ? -10 : terrain.data[i];
    shoal_coast_def def =
        def_of(terrain.data, terrain.width, terrain.height, files[_i].cell_x, files[_i].cell_y);
    def.sea_level = files[_i].sea_level;
    assert_matches_brute_force(&def, 1, _i);
    plane_free(&terrain);
}
END_TEST

static TCase *program_tests(void) {
    TCase *group = scratch_group("program");
    tcase_add_loop_test(group, every_format_holds_the_same_bake, 0, 4);
    tcase_add_test(group, the_sidecar_places_the_texels);
    tcase_add_test(group, options_reach_the_bake);
    tcase_add_test(group, bad_usage_writes_nothing);
    tcase_add_test(group, the_terrain_is_never_overwritten);
    tcase_add_loop_test(group, real_terrain_matches_brute_force, 0, 5);
    return group;
}

int main(void) {
    return run_groups("bake", (test_group *[]){program_tests, NULL});
}
