/* shoal run, as a user calls it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "scene/helpers.h"
#include "util/util.h"

#define FOREVER "--steps 1e14"

static const char harbour[] =
    "{'model': 'ocean', 'width': 90, 'height': 40, 'terrain': -4, 'dt': 0.05, 'foam_lifetime': 3,"
    " 'edges': {'west': 'open'}, 'wave_height': 0.5, 'wave_period': 3, 'rest_height': 1e-4,"
    " 'ripples': [{'time': 4, 'x': 60, 'y': 20, 'height': 0.2, 'foam': 1}],"
    " 'bodies': [{'draft': 0.2, 'path': [{'time': 1, 'x': 50, 'y': 5}, {'time': 9, 'x': 80, 'y': "
    "30}]}],"
    " 'gauges': [{'name': 'quay', 'x': 55, 'y': 10}], 'gauge_interval': 0.2}";

static plane read_frame(const char *path, int64_t frame) {
    read_options options = read_defaults(ROLE_FRAME);
    options.has_frame = frame >= 0;
    options.frame = frame;
    plane cells;
    shoal_error error;
    ck_assert_msg(read_plane(path, &options, &cells, &error), "%s", error.message);
    return cells;
}

static uint64_t hash_in(const char *path, int64_t frame) {
    plane cells = read_frame(path, frame);
    const uint64_t hash = shoal_hash(plane_view(&cells));
    plane_free(&cells);
    return hash;
}

static uint64_t reported_hash(const outcome *ran) {
    return strtoull(reported_text(ran, "hash"), NULL, 16);
}

static void assert_same_bytes(const char *first, const char *second) {
    size_t sizes[2];
    char *a = read_bytes(first, &sizes[0]), *b = read_bytes(second, &sizes[1]);
    ck_assert_msg(sizes[0] == sizes[1] && memcmp(a, b, sizes[0]) == 0, "%s and %s differ", first,
                  second);
    free(a);
    free(b);
}

START_TEST(one_step_is_the_formula) {
    write_text("start.txt", "0 0 0\n0 1 0\n0 0 0\n0 0 0\n");
    write_scene("s.json", "{'model': 'ripple', 'a': 1.5, 'b': 0.75, 'k': 0.125, "
                          "'initial': 'start.txt', 'previous': 0.5}");
    const outcome *ran =
        assert_runs("run s.json --steps 1 --out u.npy --json --isa scalar --threads 3");
    ck_assert_str_eq(reported_text(ran, "isa"), "scalar");
    ck_assert(reported_number(ran, "threads") == 3 && reported_number(ran, "step_seconds") >= 0);
    ck_assert_uint_eq(reported_hash(ran), hash_in("u.npy", -1));
    plane next = read_frame("u.npy", -1);
    const float rest = -0.375f, side = rest + 0.125f, peak = rest + 1.5f - 0.5f;
    const float wanted[] = {rest, side, rest, side, peak, side, rest, side, rest, rest, rest, rest};
    for (size_t i = 0; i < COUNT(wanted); i++)
        ck_assert_float_eq(next.data[i], wanted[i]);
    plane_free(&next);
}
END_TEST

START_TEST(a_stack_holds_the_last_frames) {
    write_scene("s.json", harbour);
    assert_runs("run s.json --seconds 5 --frames 3 --out stack.npy");
    for (int64_t frame = 0; frame < 3; frame++)
        ck_assert_uint_eq(
            hash_in("stack.npy", frame),
            reported_hash(assert_runs("run s.json --steps %" PRId64 " --json", 98 + frame)));
    assert_runs("run s.json --steps 19 --frames 2 --out early.npy");
    assert_runs("run s.json --steps 19 --field previous --out previous.npy");
    ck_assert_uint_eq(hash_in("previous.npy", -1), hash_in("early.npy", 0));
}
END_TEST

START_TEST(a_run_in_parts_is_the_whole_run) {
    write_scene("s.json", harbour);
    assert_runs("run s.json --steps 200 --out whole.npy --gauges whole.csv --save whole.snap");
    assert_runs("run s.json --steps 79 --gauges parts.csv --save parts.snap --isa scalar");
    assert_runs("run s.json --steps 50 --gauges parts.csv --resume parts.snap");
    assert_runs("run s.json --steps 1 --gauges parts.csv --resume parts.snap --save parts.snap");
    assert_runs("run s.json --steps 120 --gauges parts.csv --resume parts.snap --save parts.snap "
                "--out parts.npy");
    assert_same_bytes("whole.npy", "parts.npy");
    assert_same_bytes("whole.csv", "parts.csv");
    assert_same_bytes("whole.snap", "parts.snap");
}
END_TEST

START_TEST(a_snapshot_must_be_of_this_scene) {
    write_scene("s.json", "{'width': 8, 'height': 8, 'depth': 0.5}");
    write_scene("faster.json", "{'width': 8, 'height': 8, 'depth': 0.5, 'c_deep': 31}");
    write_scene("deeper.json", "{'width': 8, 'height': 8, 'depth': 0.6}");
    assert_runs("run s.json --steps 3 --save s.snap");
    assert_fails("other settings", "run faster.json --steps 1 --resume s.snap");
    assert_fails("other settings", "run deeper.json --steps 1 --resume s.snap");
    size_t size;
    char *bytes = read_bytes("s.snap", &size);
    write_bytes("short.snap", bytes, size - 1);
    free(bytes);
    assert_fails("short.snap: ", "run s.json --steps 1 --resume short.snap");
}
END_TEST

START_TEST(gauges_read_between_cells_and_their_names_stay_text) {
    write_ramp("start.npy", 4, 4, 0);
    write_scene("s.json",
                "{'initial': 'start.npy', 'cell_size': 2, 'origin_x': 10, 'sea_level': 50,"
                " 'gauges': [{'name': 'pier, \\'end\\'', 'x': 12, 'y': 4},"
                " {'name': '=1+1', 'x': 13, 'y': 1}, {'name': ' @a', 'x': 10, 'y': 0}]}");
    assert_runs("run s.json --steps 0 --gauges g.csv");
    char *csv = read_bytes("g.csv", NULL);
    ck_assert_str_eq(csv, "time,\"pier, \"\"end\"\"\",\"'=1+1\",\"' @a\"\n0,201,51.5,0\n");
    free(csv);
}
END_TEST

/* A swell crosses 20 m of 4 m deep water at sqrt(g h). */
START_TEST(gauges_time_a_swell) {
    write_scene("s.json",
                "{'model': 'ocean', 'width': 400, 'height': 3, 'terrain': -4, 'dt': 0.05,"
                " 'edges': {'west': 'open', 'east': 'open'}, 'wave_height': 0.2, 'gauges':"
                " [{'name': 'a', 'x': 60, 'y': 1}, {'name': 'b', 'x': 80, 'y': 1}]}");
    assert_runs("run s.json --seconds 60 --gauges g.csv");
    char *csv = read_bytes("g.csv", NULL), *at = strchr(csv, '\n');
    double last[2] = {0}, rose[2] = {0};
    while (at && at[1]) {
        const double time = strtod(at + 1, &at);
        for (int32_t i = 0; i < 2; i++) {
            const double height = strtod(at + 1, &at);
            rose[i] = last[i] < 0 && height >= 0 ? time : rose[i];
            last[i] = height;
        }
    }
    free(csv);
    ck_assert_double_eq_tol(fmod(rose[1] - rose[0] + 10, 10), 20 / sqrt(9.81 * 4), 0.1);
}
END_TEST

static const struct {
    const char *words, *arguments;
} refusals[] = {
    {"absent/u.npy", "s.json " FOREVER " --out absent/u.npy"},
    {"absent/s", "s.json " FOREVER " --save absent/s"},
    {"absent/g.csv", "s.json " FOREVER " --gauges absent/g.csv"},
    {"u.doc", "s.json " FOREVER " --out u.doc"},
    {"named twice", "s.json " FOREVER " --out kept.npy --save ./kept.npy"},
    {"named twice", "s.json " FOREVER " --save s.json"},
    {"3-D .npy", "s.json " FOREVER " --frames 2 --out u.png"},
    {"at least 4 steps", "s.json --steps 3 --frames 5 --out kept.npy"},
    {"--steps", "s.json"},
    {"--steps", "s.json --steps 1 --seconds 1"},
    {"use height", "s.json --steps 1 --field salt"},
    {"foam_lifetime", "grows.json --steps 1 --field foam"},
    {"no gauges", "grows.json --steps 1 --gauges g.csv"},
    {"off the grid", "far.json --steps 1 --gauges g.csv"},
    {"on solid ground", "dry.json --steps 1 --gauges g.csv"},
    {"dt", "unstable.json --steps 1 --out kept.npy"},
    {"step", "grows.json --steps 100000 --frames 2 --out kept.npy"},
    {"beach", "baech --steps 1"},
};

/* Those that would run for ever show that outputs are checked first. */
START_TEST(a_refused_run_changes_no_file) {
    write_scene("s.json", harbour);
    write_scene("unstable.json", "{'width': 4, 'height': 4, 'dt': 1}");
    write_scene("grows.json", "{'width': 4, 'height': 4, 'sources': 5e29, 'DDeep': 0}");
    write_scene("far.json", "{'width': 4, 'height': 4, 'gauges': [{'name': 'a', 'x': 9, 'y': 1}]}");
    write_scene("dry.json", "{'width': 4, 'height': 4, 'obstacles': 1,"
                            " 'gauges': [{'name': 'a', 'x': 1, 'y': 1}]}");
    write_text("kept.npy", "precious");
    write_text("copy", "precious");
    assert_fails(refusals[_i].words, "run %s", refusals[_i].arguments);
    assert_same_bytes("kept.npy", "copy");
    ck_assert(!file_exists("g.csv"));
}
END_TEST

START_TEST(no_command_writes_over_a_scenes_plane) {
    write_text("flat.json", "{\"width\": 8, \"height\": 8, \"initial\": 0.5}");
    write_text("scene.json", "{\"depth\": \"depth.npy\", \"obstacles\": \"rocks.png\"}");
    assert_runs("run flat.json --steps 0 --out depth.npy");
    ck_assert_int_eq(rename("depth.npy", "rocks.png"), 0); /* files are known by their content */
    assert_runs("run flat.json --steps 0 --out depth.npy");
    assert_fails("scene's own files", "run scene.json --steps 1 --out ./depth.npy");
    assert_fails("scene's own files", "run scene.json --steps 1 --save depth.npy");
    assert_fails("scene's own files", "render scene.json --out rocks.png");
    assert_fails("scene's own files", "info scene.json --preview rocks.png");
    assert_fails("scene's own files", "validate scene.json depth.npy --heat-map rocks.png");
}
END_TEST

START_TEST(a_stopped_run_leaves_nothing) {
    write_scene("s.json", harbour);
    shoal_error error;
    ck_assert(make_directory("out", &error));
    const outcome *ran =
        run_shoal("run s.json " FOREVER " --gauges out/g.csv --frames 2 --out out/u.npy & "
                  "until [ $(ls -A out | wc -l) = 2 ] || ! kill -0 $!; do sleep 0.01; done; "
                  "sleep 0.1; kill $!; wait $!; echo $?; ls -A out");
    ck_assert_str_eq(ran->out, "143\n");
}
END_TEST

START_TEST(a_picture_shows_crests_troughs_and_land) {
    /* Thirds, from the west: a crest, a trough and land. */
    float bed[60][90], start[60][90];
    for (int32_t y = 0; y < 60; y++)
        for (int32_t x = 0; x < 90; x++) {
            bed[y][x] = x < 60 ? -1.0f : 5.0f;
            start[y][x] = x < 30 ? 0.1f : -0.1f;
        }
    shoal_error error;
    ck_assert(write_plane("bed.npy", shoal_view_of(bed[0], 90, 60), &error) &&
              write_plane("start.npy", shoal_view_of(start[0], 90, 60), &error));
    write_scene("s.json", "{'model': 'ocean', 'terrain': 'bed.npy', 'initial': 'start.npy'}");
    assert_runs("run s.json --steps 0 --out u.png");
#ifdef HAVE_LIBPNG
    plane colours[2];
    for (int32_t i = 0; i < 2; i++) {
        read_options options = read_defaults(ROLE_ANY);
        options.channel[0] = "rb"[i];
        ck_assert_msg(read_plane("u.png", &options, &colours[i], &error), "%s", error.message);
    }
    const int32_t width = colours[0].width, row = colours[0].height / 2 * width;
    float redness[3];
    for (int32_t i = 0; i < 3; i++) {
        const int32_t at = row + width * (1 + 2 * i) / 7;
        redness[i] = (colours[0].data[at] - colours[1].data[at]) /
                     (colours[0].data[at] + colours[1].data[at]);
    }
    ck_assert(redness[0] > 0.3f && redness[1] < -0.3f && fabsf(redness[2]) < 0.1f);
    plane_free(&colours[0]);
    plane_free(&colours[1]);
#endif
}
END_TEST

/* Frames 0 and 1 of a capture from a GPU lead to its frame 2, within rounding. */
START_TEST(a_real_scene_follows_its_gpu) {
    const char *folder = real_data("gpu-captures");
    if (!folder)
        return;
    char path[4200];
    snprintf(path, sizeof path, "%s/scene.json", folder);
    json_t *json = json_load_file(path, 0, NULL);
    json_object_set_new(json, "depth", json_sprintf("%s/depth.npy", folder));
    json_object_set_new(json, "obstacles", json_sprintf("%s/obstacles.npy", folder));
    snprintf(path, sizeof path, "%s/right.npy", folder);
    json_object_set_new(json, "previous", json_pack("{s:s, s:i}", "path", path, "frame", 0));
    json_object_set_new(json, "initial", json_pack("{s:s, s:i}", "path", path, "frame", 1));
    ck_assert_int_eq(json_dump_file(json, "s.json", 0), 0);
    json_decref(json);
    assert_runs("run s.json --steps 1 --out u.npy");
    plane ours = read_frame("u.npy", -1), theirs = read_frame(path, 2);
    for (int32_t i = 0; i < ours.width * ours.height; i++)
        ck_assert_float_eq_tol(ours.data[i], theirs.data[i], 1e-6f);
    plane_free(&ours);
    plane_free(&theirs);
}
END_TEST

TCase *run_tests(void) {
    TCase *group = scratch_group("run");
    tcase_add_test(group, one_step_is_the_formula);
    tcase_add_test(group, a_stack_holds_the_last_frames);
    tcase_add_test(group, a_run_in_parts_is_the_whole_run);
    tcase_add_test(group, a_snapshot_must_be_of_this_scene);
    tcase_add_test(group, gauges_read_between_cells_and_their_names_stay_text);
    tcase_add_test(group, gauges_time_a_swell);
    tcase_add_loop_test(group, a_refused_run_changes_no_file, 0, COUNT(refusals));
    tcase_add_test(group, no_command_writes_over_a_scenes_plane);
    tcase_add_test(group, a_stopped_run_leaves_nothing);
    tcase_add_test(group, a_picture_shows_crests_troughs_and_land);
    tcase_add_test(group, a_real_scene_follows_its_gpu);
    return group;
}
