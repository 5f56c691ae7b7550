/* shoal validate and shoal compare, as they are run. */
#include <math.h>
#include <stdlib.h>

#include "io/io.h"
#include "support/program.h"
#include "validate/port.h"

enum {
    WIDTH = 41,
    HEIGHT = 30,
    FRAMES = 5
};

static void save(const char *path, const float *cells) {
    shoal_error error;
    ck_assert_msg(write_plane(path, shoal_view_of(cells, WIDTH, HEIGHT), &error), "%s",
                  error.message);
}

/* Writes scene.json, its frames as one stack, and as files with the extension. */
static void write_capture(style way, bug fault, const char *extension) {
    rng stream = {1};
    world scene = make_world(SHOAL_MODEL_SHADER, WIDTH, HEIGHT, false, &stream);
    save("depth.npy", scene.bed);
    save("obstacles.npy", scene.obstacles);
    write_text(
        "scene.json",
        "{\"model\": \"shader\", \"depth\": \"depth.npy\", \"obstacles\": \"obstacles.npy\"}");
    capture frames = run_port(&scene, way, fault, FRAMES, &stream);
    shoal_error error;
    frame_stack stack;
    ck_assert(stack_open(&stack, "frames.npy", FRAMES, WIDTH, HEIGHT, &error));
    for (int32_t i = 0; i < FRAMES; i++) {
        char path[32];
        snprintf(path, sizeof path, "f%d.%s", i, extension);
        save(path, frames.frames[i]);
        ck_assert(stack_add(&stack, shoal_view_of(frames.frames[i], WIDTH, HEIGHT), &error));
    }
    ck_assert(output_commit(&stack.out, &error));
    free_capture(&frames);
    free_world(&scene);
}

static const char *first_cause(const outcome *ran) {
    const char *text = json_string_value(json_array_get(json_object_get(ran->json, "causes"), 0));
    ck_assert_msg(ran->status == 1 && text, "status %d: %s%s", ran->status, ran->out, ran->err);
    return text;
}

START_TEST(right_frames_pass_as_a_stack_or_as_files) {
    write_capture((style){0}, NO_BUG, "raw");
    const outcome *ran = assert_runs("validate scene.json frames.npy --json");
    ck_assert_str_eq(reported_text(ran, "verdict"), "rounding");
    ck_assert(reported_number(ran, "judged") == 3 * WIDTH * HEIGHT);
    ck_assert_uint_eq(json_array_size(json_object_get(ran->json, "causes")), 0);
    ck_assert(strstr(assert_runs("validate scene.json f?.raw --type float32")->out, "rounding: "));
    ck_assert_int_eq(run_shoal("validate scene.json frames.npy --require exact")->status, 1);
}

START_TEST(halves_are_known_by_their_file_or_by_an_option) {
    write_capture((style){.halves = true}, NO_BUG, "f16");
    ck_assert_str_eq(reported_text(assert_runs("validate scene.json f?.f16 --json"), "storage"),
                     "float16");
    ck_assert(strstr(first_cause(run_shoal("validate scene.json frames.npy --json")), "halves"));
    assert_runs("validate scene.json frames.npy --storage float16");
}

START_TEST(a_mismatch_is_placed_explained_and_drawn) {
    write_capture((style){0}, EDGES_WRAP, "npy");
    const outcome *ran = run_shoal("validate scene.json f?.npy --json --heat-map map.png");
    ck_assert(strstr(first_cause(ran), "wrap") && file_exists("map.png"));
    ck_assert_str_eq(reported_text(ran, "region"), "edges");
    const json_t *worst = json_object_get(ran->json, "worst");
    ck_assert_str_eq(json_string_value(json_object_get(worst, "file")), "f2.npy");
    ck_assert(strstr(run_shoal("validate scene.json frames.npy")->out, "and should be"));

    assert_runs("validate scene.json frames.npy --border 1");
    float mask[HEIGHT][WIDTH];
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++)
            mask[y][x] = x % (WIDTH - 1) == 0 || y % (HEIGHT - 1) == 0 ? 1 : 0;
    save("mask.npy", &mask[0][0]);
    ck_assert(strstr(assert_runs("validate scene.json frames.npy --ignore mask.npy")->out, "mask"));
}

START_TEST(the_script_and_resting_are_not_blamed_on_the_shader) {
    write_text(
        "boat.json",
        "{\"width\": 96, \"height\": 64, \"bodies\": [{\"radius\": 4, \"draft\": 0.2,"
        "\"path\": [{\"time\": 0, \"x\": 20, \"y\": 30}, {\"time\": 2, \"x\": 70, \"y\": 30}]}]}");
    assert_runs("run boat.json --steps 30 --frames 6 --out boat.npy");
    ck_assert(strstr(first_cause(run_shoal("validate boat.json boat.npy --json")), "or bodies"));
    write_text("rest.json",
               "{\"width\": 100, \"height\": 64, \"rest_height\": 0.001,"
               "\"ripples\": [{\"x\": 70, \"y\": 30, \"radius\": 6, \"height\": 0.2}]}");
    assert_runs("run rest.json --steps 34 --frames 6 --out rest.npy");
    ck_assert(strstr(first_cause(run_shoal("validate rest.json rest.npy --json")), "rest_height"));
}

START_TEST(bad_input_is_refused_with_the_way_out) {
    write_capture((style){0}, NO_BUG, "npy");
    static const float flat[WIDTH * HEIGHT];
    save("flat.npy", flat);
    write_text("turned.json", "{\"model\": \"ripple\", \"width\": 30, \"height\": 41}");
    assert_fails("three or more", "validate scene.json f0.npy f1.npy");
    assert_fails("prove nothing", "validate scene.json flat.npy flat.npy flat.npy");
    assert_fails("transposed", "validate turned.json frames.npy");
    assert_fails("use exact or rounding", "validate scene.json frames.npy --require close");
    assert_fails("float16", "validate scene.json frames.npy --storage half");
    assert_fails(".png", "validate scene.json frames.npy --heat-map frames.npy");
    assert_fails("one for each frame",
                 "validate scene.json f0.npy f1.npy f2.npy --ignore frames.npy");
    assert_fails("missing.npy", "validate scene.json f0.npy f1.npy missing.npy");
}

START_TEST(compare_gives_units_and_ulps) {
    float cells[WIDTH * HEIGHT];
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
        cells[i] = (float)i;
    save("a.npy", cells);
    save("a.raw", cells);
    ck_assert_str_eq(reported_text(assert_runs("compare a.npy a.npy --json"), "verdict"), "exact");
    ck_assert_str_eq(
        reported_text(run_shoal("compare a.raw a.npy --type float32 --flip --json"), "turned"),
        "upside down");

    cells[1] = 1 + 40 * 0x1p-23f;
    cells[1024] = 1024 + 3 * 0x1p-13f;
    save("b.npy", cells);
    const outcome *ran = run_shoal("compare a.npy b.npy --json --heat-map map.png");
    ck_assert(ran->status == 1 && file_exists("map.png") && reported_number(ran, "different") == 2);
    ck_assert(reported_number(ran, "ulps") == 40 && reported_number(ran, "largest") == 3 * 0x1p-13);
    ck_assert_double_eq_tol(reported_number(ran, "rms"),
                            hypot(40 * 0x1p-23, 3 * 0x1p-13) / sqrt(WIDTH * HEIGHT), 1e-15);
    assert_runs("compare a.npy b.npy --ulps 40");
    assert_runs("compare a.npy b.npy --tolerance 0.0004");
    ck_assert_int_eq(run_shoal("compare a.npy b.npy --ulps 39 --tolerance 0.0003")->status, 1);

    cells[1024] = 1026;
    save("c.f16", cells);
    ck_assert(reported_number(run_shoal("compare c.f16 a.npy --json"), "ulps") == 2);
    cells[5] = NAN;
    save("d.npy", cells);
    ran = run_shoal("compare d.npy d.npy --tolerance 1e9 --json");
    ck_assert(ran->status == 1 && reported_number(ran, "not_finite") == 1);
}

/* Frames from an NVIDIA H100. */
START_TEST(real_captures_pass_or_fail_with_their_true_cause) {
    static const char *const captures[][3] = {
        {"right", "scene", NULL},
        {"right-half", "scene", NULL},
        {"right-reordered", "scene", NULL},
        {"right-sources", "scene-sources", NULL},
        {"ripple-right-half", "scene-ripple", NULL},
        {"ripple-k-wrong-half", "scene-ripple", "k is 4% too large"},
        {"damping-double-half", "scene", "Damping is 2 times too strong"},
        {"damping-off", "scene", "Damping is 5% too strong"},
        {"dt-wrong", "scene", "dt = 0.01583; the scene says 0.01667"},
        {"edges-wrap", "scene", "the edges wrap"},
        {"edges-unclamped", "scene", "far edges (east and north) read zero"},
        {"buffers-swapped", "scene", "buffers are swapped"},
        {"in-place", "scene", "in-place race"},
        {"dispatch-short", "scene", "last partial 8x8"},
        {"depth-flipped", "scene", "depth texture is upside down"},
        {"depth-srgb", "scene", "Depth is decoded as sRGB"},
        {"advection-sign", "scene", "Advection has the wrong sign"},
        {"breaking-missing", "scene", "Breaking is missing"},
        {"breaking-clamp", "scene", "hard clamp"},
        {"obstacles-ignored", "scene", "Obstacles are ignored"},
        {"one-cell", "scene", "One cell, (41, 29), is off by 2e-05"},
    };
    const char *folder = real_data("gpu-captures");
    for (size_t i = 0; folder && i < sizeof captures / sizeof *captures; i++) {
        const char *const *each = captures[i];
        const outcome *ran =
            run_shoal("validate '%s/%s.json' '%s/%s.npy' --json", folder, each[1], folder, each[0]);
        ck_assert_msg(each[2] ? strstr(first_cause(ran), each[2]) != NULL : ran->status == 0,
                      "%s: %.900s", each[0], ran->out);
    }
}

TCase *program_tests(void) {
    TCase *group = scratch_group("program");
    tcase_add_test(group, right_frames_pass_as_a_stack_or_as_files);
    tcase_add_test(group, halves_are_known_by_their_file_or_by_an_option);
    tcase_add_test(group, a_mismatch_is_placed_explained_and_drawn);
    tcase_add_test(group, the_script_and_resting_are_not_blamed_on_the_shader);
    tcase_add_test(group, bad_input_is_refused_with_the_way_out);
    tcase_add_test(group, compare_gives_units_and_ulps);
    tcase_add_test(group, real_captures_pass_or_fail_with_their_true_cause);
    return group;
}
