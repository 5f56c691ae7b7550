#include <stb_image.h>
#include <stdlib.h>

#include "core/hash.h"
#include "staged.h"

static picture read_png(const char *path) {
    int width, height, channels;
    uint8_t *codes = stbi_load(path, &width, &height, &channels, 3);
    ck_assert_msg(codes, "%s is not a picture", path);
    return (picture){(pixel *)codes, width, height};
}

static double difference_of(const char *first, const char *second) {
    picture kept = read_png(first);
    const double difference = difference_from(&kept, read_png(second));
    picture_free(&kept);
    return difference;
}

static void write_inputs(void) {
    write_text("pool.json", "{\"model\": \"ripple\", \"width\": 40, \"height\": 30, \"look\": "
                            "{\"time\": 0.25, \"grain\": 0, \"ripple_normal\": 2}, \"ripples\": "
                            "[{\"time\": 0.4, \"x\": 20, \"y\": 15, \"height\": 1}]}");
    write_text("shore.txt", "-9 -9 -9 -9 -9 -9\n-9 -9 -9 -9 -9 -9\n-9 -9 -9 -9 -9 -9\n"
                            "-9 -9 -9 9 9 9\n-9 -9 -9 9 9 9\n-9 -9 -9 9 9 9\n");
}

START_TEST(a_sequence_is_numbered_and_each_frame_is_the_still_of_its_time) {
    write_inputs();
    const outcome *ran = assert_runs(
        "render pool.json --size 45x31 --frames 3 --fps 4 --threads 2 --out 'a%%d.png' --json");
    const json_t *files = json_object_get(ran->json, "files");
    ck_assert_uint_eq(json_array_size(files), 3);
    ck_assert_str_eq(json_string_value(json_array_get(files, 2)), "a%d-0002.png");
    ck_assert(!file_exists("a%d-0003.png") && !file_exists("a%d.png"));
    assert_runs("render pool.json --size 45x31 --time 0.75");
    ck_assert(difference_of("render.png", "a%d-0002.png") == 0);
    ck_assert(difference_of("render.png", "a%d-0001.png") > 0.1);
    picture still = read_png("render.png");
    ck_assert(still.width == 45 && still.height == 31);
    picture_free(&still);
}
END_TEST

START_TEST(a_terrain_is_drawn_the_right_way_up) {
    write_inputs();
    assert_runs("render shore.txt --cell-size 40 --view top --size 60x60");
    picture top = read_png("render.png");
    const pixel north_east = top.pixels[12 * 60 + 48];
    ck_assert_int_gt(north_east.g, north_east.b + 10);
    const pixel seas[] = {top.pixels[12 * 60 + 12], top.pixels[48 * 60 + 48]};
    for (size_t i = 0; i < COUNT(seas); i++)
        ck_assert_int_gt(seas[i].b, seas[i].r + 30);
    picture_free(&top);
}
END_TEST

START_TEST(a_real_beach_has_sky_sea_surf_and_land) {
    const char *path = real_data("terrain/pacifica_bathy.txt");
    if (!path)
        return;
    assert_runs("render '%s' --cell-size 2 --size 160x90", path);
    picture image = read_png("render.png");
    int32_t water = 0, white = 0, land = 0;
    for (int32_t i = 10 * 160; i < 160 * 90; i++) {
        const pixel colour = image.pixels[i];
        water += colour.b > colour.r + 30;
        white += colour.r > 215 && colour.b > 215;
        land += colour.r > colour.b + 15;
    }
    ck_assert(water > 4000 && white > 40 && land > 2000);
    ck_assert_int_gt(image.pixels[80].b, 200);
    picture_free(&image);
}
END_TEST

START_TEST(a_plain_view_is_that_of_the_saved_heights) {
    write_inputs();
    assert_runs("run pool.json --steps 45 --out heights.npy");
    assert_runs("render heights.npy --field values --out saved.png");
    assert_runs("render pool.json --field height --time 0.75 --out live.png");
    picture saved = read_png("saved.png"), live = read_png("live.png");
    /* Only a title sets them apart, so they match from the bottom up. */
    const ptrdiff_t count = (ptrdiff_t)saved.width * (saved.height - 16);
    ck_assert_int_eq(saved.width, live.width);
    ck_assert(memcmp(saved.pixels + (ptrdiff_t)saved.width * saved.height - count,
                     live.pixels + (ptrdiff_t)live.width * live.height - count,
                     (size_t)count * sizeof(pixel)) == 0);
    picture_free(&saved);
    picture_free(&live);
}
END_TEST

/* A title names its field, so it alone would set any two pictures apart. */
static uint64_t hash_below_title(const char *path) {
    picture image = read_png(path);
    const ptrdiff_t skipped = image.height / 4, rows = image.height - skipped;
    const uint64_t hash = shoal_hash_bytes(0, image.pixels + skipped * image.width,
                                           (size_t)(rows * image.width) * sizeof(pixel));
    picture_free(&image);
    return hash;
}

START_TEST(each_field_has_a_picture_of_its_own) {
    static const char *const names[] = {"height",  "velocity",     "foam",    "depth",    "sources",
                                        "surface", "surface-foam", "terrain", "distance", "slope"};
    write_inputs();
    write_text("sea.json", "{\"model\": \"ocean\", \"terrain\": \"shore.txt\", \"sources\": 0.01}");
    uint64_t last = 0;
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_runs("render sea.json --field %s", names[i]);
        const uint64_t hash = hash_below_title("render.png");
        ck_assert_msg(hash != last, "%s looks like the field before it", names[i]);
        last = hash;
    }
}
END_TEST

static const char *const refusals[][2] = {
    {"lagon", "pool, beach, lagoon, harbour"},
    {"pool.json --size 640", "1280x720"},
    {"pool.json --size 0x5", "from 1 to 8192"},
    {"pool.json --size 9000x5", "from 1 to 8192"},
    {"pool.json --width 640", "--size WxH"},
    {"pool.json --out render.jpg", ".png"},
    {"pool.json --out missing/render.png", "missing"},
    {"pool --view drone", "poolside, close, auto or top"},
    {"pool.json --from 1,2", "3 numbers"},
    {"pool.json --from 1,2,nan", "3 numbers"},
    {"pool.json --from 5,5,-1", "under the water"},
    {"pool.json --from 5,5,9 --at 5,5,9", "two different points"},
    {"pool.json --deep-colour 0,40,90", "from 0 to 1"},
    {"pool.json --fresnel -1", "--fresnel"},
    {"pool.json --setting lake", "\"pool\""},
    {"pool.json --field heihgt", "height, velocity"},
    {"pool.json --field height --range 1,0", "lower end first"},
    {"pool.json --field terrain", "no terrain"},
    {"pool.json --field values", "--field height"},
    {"pool.json --contours", "--field"},
    {"shore.txt --field velocity", "no simulation"},
    {"slip.json", "fresnel"},
};

START_TEST(bad_input_is_named_and_writes_nothing) {
    write_inputs();
    write_text("slip.json", "{\"width\": 9, \"height\": 9, \"look\": {\"frensel\": 1}}");
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_fails(refusals[i][1], "render %s", refusals[i][0]);
    ck_assert(!file_exists("render.png"));
}
END_TEST

START_TEST(a_terrain_is_never_replaced_by_its_picture) {
    write_text("render.png", "precious");
    assert_fails("would replace", "render render.png");
    char *kept = read_bytes("render.png", NULL);
    ck_assert_str_eq(kept, "precious");
    free(kept);
}
END_TEST

TCase *command_tests(void) {
    TCase *group = scratch_group("command");
    tcase_add_test(group, a_sequence_is_numbered_and_each_frame_is_the_still_of_its_time);
    tcase_add_test(group, a_terrain_is_drawn_the_right_way_up);
    tcase_add_test(group, a_real_beach_has_sky_sea_surf_and_land);
    tcase_add_test(group, a_plain_view_is_that_of_the_saved_heights);
    tcase_add_test(group, each_field_has_a_picture_of_its_own);
    tcase_add_test(group, bad_input_is_named_and_writes_nothing);
    tcase_add_test(group, a_terrain_is_never_replaced_by_its_picture);
    return group;
}
