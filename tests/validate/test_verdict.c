/* Verdicts, notes, and what a validator promises of memory and hosts. */
#include <math.h>
#include <stdlib.h>

#include "validate/port.h"

enum {
    WIDTH = 37,
    HEIGHT = 29,
    CELLS = WIDTH * HEIGHT
};

static bool has_note(const shoal_report *report, const char *words) {
    for (int32_t i = 0; i < report->note_count; i++)
        if (strstr(report->notes[i], words))
            return true;
    return false;
}

/* Frames from the library's own solver. Sources, if given, are added here after every `period`. */
static capture run_solver(const world *scene, const shoal_sim_def *def, const float *sources,
                          int32_t period) {
    const int32_t width = def->width, height = def->height;
    shoal_error error;
    shoal_sim *sim;
    assert_ok(shoal_sim_create(def, NULL, &sim, &error));
    assert_ok(shoal_sim_set_state(sim, shoal_view_of(scene->start[1], width, height),
                                  shoal_view_of(scene->start[0], width, height), &error));
    capture made = {.count = 8, .width = width, .height = height};
    for (int32_t i = 0; i < made.count; i++) {
        float *frame = made.frames[i] = new_plane(width, height);
        assert_ok(shoal_sim_step(sim, 1, &error));
        assert_ok(shoal_sim_export(sim, SHOAL_FIELD_HEIGHT, 0, 0,
                                   shoal_buffer_of(frame, width, height), &error));
        if (!sources || i % period != 1)
            continue;
        for (int32_t cell = 0; cell < width * height; cell++)
            frame[cell] += frame[cell] != 0 ? sources[cell] : 0;
        assert_ok(shoal_sim_set_state(sim, shoal_view_of(frame, width, height),
                                      shoal_view_of(made.frames[i - 1], width, height), &error));
    }
    shoal_sim_destroy(sim);
    return made;
}

START_TEST(the_solver_is_exact_and_one_changed_bit_is_not) {
    rng stream = {(uint64_t)_i};
    world scene = make_world((shoal_model)(_i % 3), random_int(&stream, 20, 70),
                             random_int(&stream, 20, 40), _i & 1, &stream);
    vary_world(&scene, &stream);
    scene.def.advection = 0.2f;
    scene.def.damping_shallow = scene.def.damping_deep = 0.1f;
    capture frames = run_solver(&scene, &scene.def, NULL, 0);
    for (int32_t changed = 0; changed < 2; changed++) {
        for (shoal_isa isa = SHOAL_ISA_SCALAR; isa < SHOAL_ISA_COUNT; isa++) {
            const shoal_host host = host_with(isa, 1);
            if (!shoal_isa_available(isa))
                continue;
            const shoal_report report = judge_capture(&scene.def, NULL, &host, &frames);
            ck_assert_int_eq(report.inexact, changed);
            ck_assert_int_eq(report.judged, (int64_t)6 * frames.width * frames.height);
            ck_assert_int_eq(report.verdict,
                             changed ? SHOAL_VERDICT_ROUNDING : SHOAL_VERDICT_EXACT);
        }
        /* A zero changes only its sign. */
        float *last = &frames.frames[7][frames.width * frames.height - 1];
        *last = *last == 0 ? -*last : nextafterf(*last, 0);
    }
    free_capture(&frames);
    free_world(&scene);
}

START_TEST(open_edges_are_left_out_by_name) {
    rng stream = {1};
    world scene = make_world((shoal_model)_i, 80, 50, false, &stream);
    scene.def.edges[SHOAL_WEST] = scene.def.edges[SHOAL_NORTH] = SHOAL_EDGE_OPEN;
    scene.def.wave_height = 0.5f;
    capture frames = run_solver(&scene, &scene.def, NULL, 0);
    const shoal_report report = judge_capture(&scene.def, NULL, NULL, &frames);
    ck_assert_int_eq(report.verdict, SHOAL_VERDICT_EXACT);
    ck_assert_int_eq(report.judged, (int64_t)6 * 48 * 18);
    ck_assert(has_note(&report, "Open edges are not judged"));
    free_capture(&frames);
    free_world(&scene);
}

START_TEST(substeps_are_frames_and_sources_follow_the_last) {
    rng stream = {2};
    world scene = make_world(SHOAL_MODEL_OCEAN, WIDTH, HEIGHT, true, &stream);
    shoal_sim_def substep = scene.def;
    substep.bed.sources.data = NULL;
    scene.def.dt = 3 * substep.dt;
    capture frames = run_solver(&scene, &substep, scene.sources, 3);
    const shoal_report report = judge_capture(&scene.def, NULL, NULL, &frames);
    ck_assert_int_eq(report.verdict, SHOAL_VERDICT_EXACT);
    ck_assert(has_note(&report, "3 substeps") && (report.exercised & SHOAL_PART_SOURCES));
    free_capture(&frames);

    scene.def.bed.sources.data = NULL;
    frames = run_solver(&scene, &scene.def, NULL, 0);
    const shoal_report whole = judge_capture(&scene.def, NULL, NULL, &frames);
    ck_assert_msg(strstr(whole.causes[0].text, "3 substeps apart"), "%s", whole.causes[0].text);
    free_capture(&frames);
    free_world(&scene);
}

static shoal_report judge_views(const shoal_sim_def *def, const shoal_view *frames, int32_t count) {
    shoal_report report;
    shoal_error error;
    assert_ok(shoal_validate(def, NULL, NULL, frames, count, &report, sizeof report, &error));
    return report;
}

START_TEST(frames_that_prove_nothing_do_not_pass) {
    rng stream = {3};
    world scene = make_world(SHOAL_MODEL_SHADER, WIDTH, HEIGHT, false, &stream);
    scene.def.bed.obstacles.data = NULL;
    const float levels[] = {0, 0.01f, 0.02f, 0.03f};
    shoal_view views[4];
    for (int32_t i = 0; i < 4; i++)
        views[i] = shoal_view_constant(&levels[i], WIDTH, HEIGHT);
    for (int32_t i = 0; i < 2; i++) {
        const shoal_report flat =
            judge_views(&scene.def, (shoal_view[]){views[i], views[i], views[i]}, 3);
        ck_assert(flat.verdict == SHOAL_VERDICT_UNPROVEN && has_note(&flat, "prove nothing"));
    }
    scene.def.damping_shallow = scene.def.damping_deep = 0;
    ck_assert_int_eq(judge_views(&scene.def, views, 4).verdict, SHOAL_VERDICT_UNPROVEN);

    const shoal_view wavy = shoal_view_of(scene.start[0], WIDTH, HEIGHT);
    const shoal_view same[] = {wavy, wavy, wavy};
    const shoal_report few = judge_views(&scene.def, same, 2),
                       alike = judge_views(&scene.def, same, 3);
    ck_assert(few.verdict == SHOAL_VERDICT_UNPROVEN && has_note(&few, "three or more"));
    ck_assert(alike.verdict == SHOAL_VERDICT_MISMATCH && strstr(alike.causes[0].text, "all alike"));
    free_world(&scene);
}

START_TEST(nan_never_passes_and_the_first_is_located) {
    rng stream = {4};
    world scene = make_world((shoal_model)(_i % 3), WIDTH, HEIGHT, false, &stream);
    capture frames = run_port(&scene, (style){0}, NO_BUG, 6, &stream);
    const float everywhere = 1;
    shoal_validate_def def;
    shoal_validate_defaults(&def, sizeof def);
    frames.frames[_i][11 * WIDTH + 7] = _i == 4 ? INFINITY : NAN;
    frames.frames[5][20 * WIDTH + 2] = NAN;
    for (int32_t masked = 0; masked < 2; masked++) {
        const shoal_report report = judge_capture(&scene.def, &def, NULL, &frames);
        ck_assert_int_eq(report.verdict, SHOAL_VERDICT_MISMATCH);
        ck_assert_int_eq(report.causes[0].fault, SHOAL_FAULT_NOT_FINITE);
        ck_assert(report.not_finite.frame == _i && report.not_finite.x == 7 &&
                  report.not_finite.y == 11);
        def.ignore = shoal_view_constant(&everywhere, WIDTH, HEIGHT);
    }
    free_capture(&frames);
    free_world(&scene);
}

START_TEST(unstable_parameters_are_judged_and_reported) {
    rng stream = {5};
    world scene = make_world(SHOAL_MODEL_SHADER, WIDTH, HEIGHT, false, &stream);
    scene.def.c_deep = 90;
    capture frames = run_port(&scene, (style){0}, NO_BUG, 10, &stream);
    const shoal_report report = judge_capture(&scene.def, NULL, NULL, &frames);
    ck_assert_int_eq(report.verdict, SHOAL_VERDICT_ROUNDING);
    ck_assert_double_eq_tol(report.stability, (8 * 1.5 * 1.5 + 2 * 0.2 / 60) / 4, 1e-6);
    ck_assert(has_note(&report, "unstable"));
    free_capture(&frames);
    free_world(&scene);
}

START_TEST(the_report_says_what_was_exercised) {
    rng stream = {6};
    world scene = make_world(SHOAL_MODEL_SHADER, WIDTH, HEIGHT, true, &stream);
    capture frames = run_port(&scene, (style){.leaks_sources = _i}, NO_BUG, 5, &stream);
    shoal_report report = judge_capture(&scene.def, NULL, NULL, &frames);
    ck_assert(report.verdict == SHOAL_VERDICT_ROUNDING && report.exercised == 127);
    ck_assert(report.untested == 0 && has_note(&report, _i ? "were let through" : "were ignored"));
    free_capture(&frames);

    /* One low bump, far from the pier and the edges. */
    scene.def.bed.sources.data = NULL;
    memset(scene.sources, 0, CELLS * sizeof(float));
    for (int32_t i = 0; i < CELLS; i++) {
        scene.start[0][i] = scene.start[1][i] = i == 20 * WIDTH + 26 ? 0.01f : 0;
        scene.obstacles[i] = i == 0 ? 1 : 0;
    }
    frames = run_port(&scene, (style){0}, NO_BUG, 3, &stream);
    report = judge_capture(&scene.def, NULL, NULL, &frames);
    ck_assert_int_eq(report.verdict, SHOAL_VERDICT_ROUNDING);
    ck_assert_uint_eq(report.untested & ~(uint32_t)(SHOAL_PART_DAMPING | SHOAL_PART_ADVECTION),
                      SHOAL_PART_BREAKING | SHOAL_PART_EDGES | SHOAL_PART_SOLIDS);
    ck_assert(has_note(&report, "No cell broke, so breaking is untested"));
    free_capture(&frames);
    free_world(&scene);
}

START_TEST(the_report_says_where_the_errors_lie) {
    static const struct {
        bug fault;
        shoal_region region;
    } cases[] = {
        {EDGES_WRAP, SHOAL_REGION_EDGES},          {SOLIDS_UNWRITTEN, SHOAL_REGION_OBSTACLES},
        {BREAKING_CLAMPS, SHOAL_REGION_SURF},      {GROUPS_OF_8_SHORT, SHOAL_REGION_LAST_GROUP},
        {SOURCES_OVERWRITE, SHOAL_REGION_SOURCES}, {BUFFERS_SWAPPED, SHOAL_REGION_EVERYWHERE}};
    rng stream = {7};
    world scene = make_world(SHOAL_MODEL_SHADER, WIDTH, HEIGHT, true, &stream);
    capture frames = run_port(&scene, (style){0}, cases[_i].fault, 4, &stream);
    const shoal_report report = judge_capture(&scene.def, NULL, NULL, &frames);
    ck_assert_str_eq(shoal_region_name(report.region), shoal_region_name(cases[_i].region));
    ck_assert_int_eq(report.worst.frame, 2);
    ck_assert(report.worst.found == frames.frames[2][report.worst.y * WIDTH + report.worst.x]);
    free_capture(&frames);
    free_world(&scene);
}

START_TEST(no_host_or_float_mode_changes_a_report) {
    rng stream = {8};
    world scene = make_world(SHOAL_MODEL_SHADER, 251, 203, true, &stream);
    capture frames = run_port(&scene, (style){.halves = true}, NO_BUG, 3, &stream);
    scene.def.c_deep *= 1.05f;
    const shoal_host plain = host_with(SHOAL_ISA_SCALAR, 1), fast = host_with(SHOAL_ISA_AUTO, 3);
    const shoal_report first = judge_capture(&scene.def, NULL, &plain, &frames);
    set_hostile_float_mode(true);
    const shoal_report second = judge_capture(&scene.def, NULL, &fast, &frames);
    ck_assert(float_mode_is_hostile());
    set_hostile_float_mode(false);
    ck_assert(first.wrong > 0 && first.wrong == second.wrong && first.inexact == second.inexact);
    ck_assert(first.worst.x == second.worst.x && first.worst.expected == second.worst.expected);
    ck_assert_uint_eq(first.exercised, second.exercised);
    ck_assert_msg(strstr(first.causes[0].text, "cDeep = 30"), "%s", first.causes[0].text);
    ck_assert_str_eq(first.causes[0].text, second.causes[0].text);
    free_capture(&frames);
    free_world(&scene);
}

/* Every option at once, and wrong frames, so that all that can be kept is. */
static shoal_status feed(const world *scene, const shoal_host *host, int32_t count) {
    shoal_validate_def def;
    shoal_validate_defaults(&def, sizeof def);
    def.velocity_step = 1;
    def.a = def.b = def.k = def.ignore = scene->def.bed.sources;
    shoal_frame frame;
    shoal_frame_defaults(&frame, sizeof frame);
    frame.velocity = frame.sources = frame.ignore = scene->def.bed.sources;
    frame.scroll_x = 1;
    shoal_validator *validator;
    shoal_status status = shoal_validator_create(&scene->def, &def, host, &validator, NULL);
    for (int32_t i = 0; status == SHOAL_OK && i < count; i++) {
        frame.heights = shoal_view_of(scene->start[i & 1], scene->def.width, scene->def.height);
        status = shoal_validator_add_frame(validator, &frame, NULL);
    }
    shoal_report report;
    if (status == SHOAL_OK)
        status = shoal_validator_report(validator, &report, sizeof report, NULL);
    shoal_validator_destroy(validator);
    return status;
}

START_TEST(memory_stops_growing_and_may_run_out_at_any_point) {
    rng stream = {9};
    world scene = make_world(SHOAL_MODEL_RIPPLE, 6, 5, true, &stream);
    ledger few = {.allowed = INT32_MAX}, many = few;
    shoal_host host = host_with_ledger(&few);
    ck_assert_int_eq(feed(&scene, &host, 10), SHOAL_OK);
    host = host_with_ledger(&many);
    ck_assert_int_eq(feed(&scene, &host, 500), SHOAL_OK);
    ck_assert(many.made == few.made && many.peak_bytes == few.peak_bytes && many.live == 0);
    for (int32_t allowed = 0; allowed < few.made; allowed++) {
        ledger short_of = {.allowed = allowed};
        host = host_with_ledger(&short_of);
        ck_assert_int_eq(feed(&scene, &host, 10), SHOAL_NO_MEMORY);
        ck_assert_int_eq(short_of.live, 0);
    }
    free_world(&scene);
}

START_TEST(bad_arguments_are_refused_and_change_nothing) {
    rng stream = {10};
    world scene = make_world(SHOAL_MODEL_SHADER, WIDTH, HEIGHT, false, &stream);
    capture frames = run_port(&scene, (style){0}, NO_BUG, 3, &stream);
    shoal_error error;
    shoal_validator *validator;
    shoal_validate_def def;
    shoal_validate_defaults(&def, sizeof def);
    def.k = scene.def.bed.depth;
    assert_refused(shoal_validator_create(&scene.def, &def, NULL, &validator, &error),
                   SHOAL_BAD_ARGUMENT, "only ripple");
    assert_ok(shoal_validator_create(&scene.def, NULL, NULL, &validator, &error));
    const shoal_buffer map = shoal_buffer_of(scene.start[0], WIDTH, HEIGHT);
    assert_refused(shoal_validator_errors(validator, map, &error), SHOAL_BAD_ARGUMENT, "three");
    for (int32_t i = 0; i < 3; i++) {
        shoal_frame frame;
        shoal_frame_defaults(&frame, sizeof frame);
        frame.heights = frame.velocity = shoal_view_of(frames.frames[i], WIDTH, HEIGHT);
        assert_refused(shoal_validator_add_frame(validator, &frame, &error), SHOAL_BAD_ARGUMENT,
                       "velocity_step");
        assert_refused(
            shoal_validator_add(validator, shoal_view_of(frames.frames[i], HEIGHT, WIDTH), &error),
            SHOAL_BAD_ARGUMENT, "transposed");
        assert_ok(shoal_validator_add(validator, frame.heights, &error));
    }
    ck_assert_int_eq(shoal_validator_verdict(validator), SHOAL_VERDICT_ROUNDING);
    shoal_validator_destroy(validator);
    free_capture(&frames);
    free_world(&scene);
}

TCase *verdict_tests(void) {
    TCase *group = tcase_create("verdict");
    tcase_add_loop_test(group, the_solver_is_exact_and_one_changed_bit_is_not, 0, 24);
    tcase_add_loop_test(group, open_edges_are_left_out_by_name, 0, 3);
    tcase_add_test(group, substeps_are_frames_and_sources_follow_the_last);
    tcase_add_test(group, frames_that_prove_nothing_do_not_pass);
    tcase_add_loop_test(group, nan_never_passes_and_the_first_is_located, 0, 6);
    tcase_add_test(group, unstable_parameters_are_judged_and_reported);
    tcase_add_loop_test(group, the_report_says_what_was_exercised, 0, 2);
    tcase_add_loop_test(group, the_report_says_where_the_errors_lie, 0, 6);
    tcase_add_test(group, no_host_or_float_mode_changes_a_report);
    tcase_add_test(group, memory_stops_growing_and_may_run_out_at_any_point);
    tcase_add_test(group, bad_arguments_are_refused_and_change_nothing);
    return group;
}
