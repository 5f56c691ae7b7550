#include <stdlib.h>

#include "render/post.h"
#include "staged.h"

enum {
    SIDE = 80
};

static float beach[SIDE * SIDE];
static const viewpoint surf_view = {"", {70, 20, 12}, {105, 80, 0}, 75};

/* A 1:20 beach with a boat off it. */
static scene small_beach(look *dials) {
    write_text(
        "beach.json",
        "{\"model\": \"ocean\", \"width\": 80, \"height\": 80, \"cell_size\": 2, \"dt\": 0.1,"
        " \"terrain\": -1, \"sea\": {\"swell_height\": 1}, \"look\": {\"time\": 2},"
        " \"bodies\": [{\"radius\": 4, \"draft\": 0.3, \"path\": [{\"time\": 0, \"x\": 75,"
        " \"y\": 50}, {\"time\": 4, \"x\": 80, \"y\": 70}]}]}");
    scene script = load_scene("beach.json", dials);
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        beach[i] = 0.1f * ((float)(i % SIDE) - 59.5f);
    script.def.bed.terrain = shoal_view_of(beach, SIDE, SIDE);
    return script;
}

START_TEST(threads_and_instruction_sets_change_no_pixel) {
    look dials;
    scene script = small_beach(&dials);
    const shoal_host other = host_with(SHOAL_ISA_SCALAR, 3);
    picture first = snap(&script, &dials, &surf_view, NULL);
    ck_assert(difference_from(&first, snap(&script, &dials, &surf_view, &other)) == 0);
    picture_free(&first);
    scene_free(&script);
}
END_TEST

typedef struct dial {
    const char *name;
    size_t offset;
    float low, high;
} dial;

#define DIAL(key, option, value, low, high, help)                                                  \
    {#key, offsetof(look, key), (float)(low), (float)(high)},
#define COLOUR(key, ...) {#key, offsetof(look, key), 0, 1},

static const dial all_dials[] = {SEA_DIALS(DIAL) LOOK_DIALS(DIAL) LOOK_COLOURS(COLOUR)};

START_TEST(every_dial_changes_the_picture) {
    look usual;
    scene script = small_beach(&usual);
    stage set = open_stage(&script, &usual, &surf_view, NULL);
    look chosen = set.dials;
    chosen.ripple_height = set.ripple_height;
    chosen.ripple_normal = set.ripple_normal;
    stage_free(&set);
    picture first = snap(&script, &chosen, &surf_view, NULL);
    ck_assert(difference_from(&first, snap(&script, &usual, &surf_view, NULL)) == 0);
    for (const dial *each = all_dials; each < all_dials + COUNT(all_dials); each++) {
        /* It is for scenes with no terrain, and has a test of its own. */
        if (each->offset == offsetof(look, depth))
            continue;
        look turned = chosen;
        float *value = (float *)((char *)&turned + each->offset);
        /* These two need more than a nudge to show in a picture this small. */
        if (each->offset == offsetof(look, min_radius) ||
            each->offset == offsetof(look, dispersion))
            *value = each->high;
        else
            *value = fabsf(*value) < 1e-3f ? 0.3f * each->high : 0.4f * *value;
        ck_assert_msg(difference_from(&first, snap(&script, &turned, &surf_view, NULL)) > 0,
                      "%s does nothing", each->name);
    }
    picture_free(&first);
    scene_free(&script);
}
END_TEST

static pixel mean_colour(picture image) {
    const int32_t count = image.width * image.height;
    vec sum = grey(0);
    for (int32_t i = 0; i < count; i++)
        sum += (vec){image.pixels[i].r, image.pixels[i].g, image.pixels[i].b} / (float)count;
    picture_free(&image);
    return (pixel){(uint8_t)sum[X], (uint8_t)sum[Y], (uint8_t)sum[Z]};
}

START_TEST(deeper_water_is_darker_and_bluer) {
    write_text("pool.json", "{\"model\": \"ripple\", \"width\": 20, \"height\": 20}");
    look dials;
    scene script = load_scene("pool.json", &dials);
    const viewpoint down = {"", {10, 10, 8}, {10, 10, 0}, 30};
    pixel last = {255, 255, 255};
    for (int32_t i = 0; i < 3; i++) {
        dials.depth = (float[]){0.2f, 1, 3}[i];
        const pixel colour = mean_colour(snap(&script, &dials, &down, NULL));
        ck_assert(colour.g < last.g && colour.r * last.b < last.r * colour.b);
        last = colour;
    }
    scene_free(&script);
}
END_TEST

/* Floats would step by a quarter of a metre at these map coordinates. The swell is off, since its
 * phase belongs to the world. */
START_TEST(a_scene_looks_the_same_anywhere) {
    look dials;
    scene script = small_beach(&dials);
    dials.swell_height = 0;
    picture home = snap(&script, &dials, NULL, NULL);
    script.def.origin_x = 540000;
    script.def.origin_y = 4160000;
    script.def.sea_level = 64;
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        beach[i] += 64;
    shoal_body *leg = &script.events[0].body;
    leg->from_x += script.def.origin_x;
    leg->to_x += script.def.origin_x;
    leg->from_y += script.def.origin_y;
    leg->to_y += script.def.origin_y;
    ck_assert_double_lt(difference_from(&home, snap(&script, &dials, NULL, NULL)), 0.1);
    picture_free(&home);
    scene_free(&script);
}
END_TEST

/* A splash of any size must show in a pool, and stay in it. */
START_TEST(a_splash_shows_with_no_dials_set) {
    char text[200];
    snprintf(text, sizeof text,
             "{\"model\": \"%s\", \"width\": 64, \"height\": 64, \"ripples\": [{\"x\": 30,"
             " \"y\": 30, \"radius\": 3, \"height\": %g}]}",
             _i ? "shader" : "ripple", _i ? 500 : 0.2);
    write_text("pool.json", text);
    look dials;
    scene script = load_scene("pool.json", &dials);
    stage set = open_stage(&script, &dials, NULL, NULL);
    ck_assert_float_lt(set.reach, 0.17f);
    stage_free(&set);
    picture splashed = snap(&script, &dials, NULL, NULL);
    script.events[0].ripple.height = 0;
    ck_assert_double_gt(difference_from(&splashed, snap(&script, &dials, NULL, NULL)), 0.5);
    picture_free(&splashed);
    scene_free(&script);
}
END_TEST

START_TEST(bloom_spreads_only_highlights_and_the_vignette_darkens_only_corners) {
    enum {
        SIZE = 65,
        MIDDLE = SIZE * SIZE / 2
    };
    static vec light[SIZE * SIZE];
    for (int32_t i = 0; i < SIZE * SIZE; i++)
        light[i] = grey(0.18f);
    look dials = look_defaults();
    dials.grain = 0;
    shoal_error error;
    picture image;
    assert_done(picture_create(&image, SIZE, SIZE, &error));
    assert_done(develop(light, &dials, 0, NULL, &image, &error));
    const uint8_t level = image.pixels[MIDDLE].g;
    /* sRGB encodes middle grey as 118. */
    ck_assert_int_le(abs(level - 118), 3);
    ck_assert_int_eq(image.pixels[MIDDLE + 6].g, level);
    ck_assert_int_lt(image.pixels[0].g, level - 10);
    light[MIDDLE] = grey(300);
    assert_done(develop(light, &dials, 0, NULL, &image, &error));
    ck_assert_int_gt(image.pixels[MIDDLE + 6].g, level + 5);
    picture_free(&image);
}
END_TEST

TCase *shaded_tests(void) {
    TCase *group = scratch_group("shaded");
    tcase_add_test(group, threads_and_instruction_sets_change_no_pixel);
    tcase_add_test(group, every_dial_changes_the_picture);
    tcase_add_test(group, deeper_water_is_darker_and_bluer);
    tcase_add_test(group, a_scene_looks_the_same_anywhere);
    tcase_add_loop_test(group, a_splash_shows_with_no_dials_set, 0, 2);
    tcase_add_test(group, bloom_spreads_only_highlights_and_the_vignette_darkens_only_corners);
    return group;
}
