/* shoal validate: judge a GPU's frames, and say what is wrong with them. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "io/io.h"
#include "render/plain.h"
#include "scene/scene.h"
#include "util/progress.h"
#include "util/util.h"

/* The heat map's scale runs this many powers of ten either side of the bound. */
#define DECADES_BELOW 2
#define DECADES_ABOVE 6

/* One kind of plane: a single one for all frames, or one for each. */
typedef struct stream {
    char *path;
    frame_reader *reader;
    plane cells;
} stream;

enum {
    HEIGHTS,
    VELOCITY,
    SOURCES,
    IGNORE,
    PLANE_A,
    PLANE_B,
    PLANE_K,
    STREAM_COUNT
};

/* The option that names each one's file. */
static const char *const stream_options[STREAM_COUNT] = {NULL,      "velocity", "sources", "ignore",
                                                         "a-plane", "b-plane",  "k-plane"};

typedef struct validation {
    const arguments *given;
    scene loaded;
    shoal_validate_def def;
    stream streams[STREAM_COUNT];
    int64_t frames;
    shoal_validator *validator;
    shoal_report report;
    double seconds; /* of judging, without reading files or seeking causes */
} validation;

/* ---- Reading ---- */

static bool check_outputs(const arguments *given, shoal_error *error) {
    const char *require = option_text(given, "require", "rounding");
    if (strcmp(require, "exact") != 0 && strcmp(require, "rounding") != 0)
        return fail(error, "--require is \"%s\"; use exact or rounding", require);
    const char *map = option_text(given, "heat-map", NULL);
    if (!map)
        return true;
    if (!has_extension(map, ".png"))
        return fail(error, "--heat-map is \"%s\"; end the name in .png", map);
    bool ok = true;
    for (int32_t i = 0; ok && i < given->operand_count; i++)
        ok = check_not_input(map, given->operands[i], error);
    for (int32_t i = VELOCITY; ok && i < STREAM_COUNT; i++)
        ok = !option_given(given, stream_options[i]) ||
             check_not_input(map, option_text(given, stream_options[i], NULL), error);
    return ok;
}

/* An 8-bit texture is read as 0..1, and the library takes it from there. */
static bool read_def(const arguments *given, read_options *layout, shoal_validate_def *def,
                     shoal_error *error) {
    shoal_validate_defaults(def, sizeof *def);
    const char *name = option_text(given, "storage", "auto");
    while (shoal_storage_name(def->storage) && strcmp(name, shoal_storage_name(def->storage)) != 0)
        def->storage++;
    if (!shoal_storage_name(def->storage))
        return fail(error, "--storage is \"%s\"; use float32, float16, unorm8 or integer", name);
    def->border = (int32_t)option_integer(given, "border", 0);
    const bool has_velocity =
        option_given(given, "velocity") || option_given(given, "velocity-channel");
    def->velocity_step = (float)option_number(given, "velocity-step", has_velocity ? 1 : 0);
    if (def->storage == SHOAL_STORAGE_UNORM8) {
        def->unorm_low = (float)option_number(given, "min-height", 0);
        def->unorm_high = (float)option_number(given, "max-height", 1);
        layout->min_height = 0;
        layout->max_height = 1;
    }
    return true;
}

static bool open_stream(validation *run, int32_t kind, const read_options *layout,
                        shoal_error *error) {
    const arguments *given = run->given;
    stream *from = &run->streams[kind];
    read_options options = read_defaults(kind == IGNORE ? ROLE_TEXTURE : ROLE_FRAME);
    options.width = layout->width;
    options.height = layout->height;
    options.flip = layout->flip;
    if (kind <= VELOCITY)
        options = *layout;
    const char *channel = kind == VELOCITY ? option_text(given, "velocity-channel", NULL) : NULL;
    if (channel)
        snprintf(options.channel, sizeof options.channel, "%s", channel);
    if (kind != HEIGHTS)
        from->path = (char *)option_text(given, stream_options[kind], NULL);
    if (from->path)
        return frames_open(&from->path, 1, &options, &from->reader, error);
    return (kind != HEIGHTS && !channel) ||
           frames_open(given->operands + 1, given->operand_count - 1, &options, &from->reader,
                       error);
}

/* Opens everything, and reads the first plane of each. */
static bool open_streams(validation *run, shoal_error *error) {
    read_options layout = read_defaults(ROLE_FRAME);
    if (!read_options_from_json(&layout, run->given->options, false, error) ||
        !read_def(run->given, &layout, &run->def, error))
        return false;
    if (layout.has_frame)
        return fail(error, "--frame picks one frame, but each is judged from the two before it; "
                           "leave it out");
    layout.width = layout.width ? layout.width : run->loaded.def.width;
    layout.height = layout.height ? layout.height : run->loaded.def.height;
    for (int32_t kind = 0; kind < STREAM_COUNT; kind++) {
        stream *from = &run->streams[kind];
        if (!open_stream(run, kind, &layout, error))
            return false;
        if (!from->reader)
            continue;
        const int64_t count = frames_count(from->reader);
        run->frames = kind == HEIGHTS ? count : run->frames;
        if (count != (kind >= PLANE_A ? 1 : run->frames) && (count != 1 || kind == VELOCITY))
            return fail(error, "--%s holds %" PRId64 " planes; give %s", stream_options[kind],
                        count,
                        kind >= PLANE_A    ? "one"
                        : kind == VELOCITY ? "one for each frame"
                                           : "one, or one for each frame");
        if (!frames_read(from->reader, 0, &from->cells, error))
            return false;
    }
    return true;
}

static bool create_validator(validation *run, shoal_error *error) {
    const plane *first = &run->streams[HEIGHTS].cells;
    const shoal_sim_def *def = &run->loaded.def;
    const char *path = frames_path(run->streams[HEIGHTS].reader, 0);
    if (def->width != def->height && first->width == def->height && first->height == def->width)
        return fail(error,
                    "%s is %dx%d and the scene %dx%d, so the frames are transposed; save them with "
                    "the shape (height, width)",
                    path, first->width, first->height, def->width, def->height);
    if (!scene_set_size(&run->loaded, first->width, first->height, path, error))
        return false;
    if (run->def.storage == SHOAL_STORAGE_AUTO && first->stored == SAMPLE_F16)
        run->def.storage = SHOAL_STORAGE_FLOAT16;
    run->def.a = plane_view(&run->streams[PLANE_A].cells);
    run->def.b = plane_view(&run->streams[PLANE_B].cells);
    run->def.k = plane_view(&run->streams[PLANE_K].cells);
    run->seconds -= seconds_now();
    const shoal_status status =
        shoal_validator_create(def, &run->def, &run->given->host, &run->validator, error);
    run->seconds += seconds_now();
    return status == SHOAL_OK;
}

static bool add_frame(validation *run, int64_t index, shoal_error *error) {
    for (stream *from = run->streams; index > 0 && from < run->streams + STREAM_COUNT; from++)
        if (from->reader && frames_count(from->reader) > 1 &&
            !frames_read(from->reader, index, &from->cells, error))
            return false;
    shoal_frame frame;
    shoal_frame_defaults(&frame, sizeof frame);
    frame.heights = plane_view(&run->streams[HEIGHTS].cells);
    frame.velocity = plane_view(&run->streams[VELOCITY].cells);
    frame.sources = plane_view(&run->streams[SOURCES].cells);
    frame.ignore = plane_view(&run->streams[IGNORE].cells);
    frame.scroll_x = (int32_t)option_integer(run->given, "scroll-x", 0);
    frame.scroll_y = (int32_t)option_integer(run->given, "scroll-y", 0);
    run->seconds -= seconds_now();
    const shoal_status status = shoal_validator_add_frame(run->validator, &frame, error);
    run->seconds += seconds_now();
    return status == SHOAL_OK;
}

/* Whether a ripple or a body of the scene reaches a cell, at any time. */
static bool is_stirred(const scene *loaded, int32_t column, int32_t row) {
    const shoal_sim_def *def = &loaded->def;
    const double x = def->origin_x + column * def->cell_size,
                 y = def->origin_y + row * def->cell_size;
    for (const scene_event *event = loaded->events; event < loaded->events + loaded->event_count;
         event++) {
        const shoal_ripple *drop = &event->ripple;
        const shoal_body leg = event->is_body ? event->body
                                              : (shoal_body){.from_x = drop->x,
                                                             .to_x = drop->x,
                                                             .from_y = drop->y,
                                                             .to_y = drop->y,
                                                             .radius = drop->radius};
        /* The trough round a bump is half as wide again, and its neighbours feel it. */
        const double reach = 1.5 * fmax(leg.radius, 2 * def->cell_size) + def->cell_size;
        if (fabs(2 * x - leg.from_x - leg.to_x) < fabs(leg.to_x - leg.from_x) + 2 * reach &&
            fabs(2 * y - leg.from_y - leg.to_y) < fabs(leg.to_y - leg.from_y) + 2 * reach)
            return true;
    }
    return false;
}

static bool judge(validation *run, shoal_error *error) {
    progress bar = progress_start("Validating");
    bool ok = true;
    for (int64_t index = 0; ok && index < run->frames; index++) {
        ok = add_frame(run, index, error);
        progress_update(&bar, (double)(index + 1) / (double)run->frames);
    }
    progress_end(&bar);
    shoal_report *found = &run->report;
    if (!ok || shoal_validator_report(run->validator, found, sizeof *found, error) != SHOAL_OK)
        return false;
    if (run->loaded.event_count > 0 && found->note_count < SHOAL_MAX_NOTES)
        snprintf(found->notes[found->note_count++], SHOAL_SENTENCE_BYTES,
                 "The scene's ripples and bodies are not judged: where one acts, give --ignore or "
                 "--sources.");
    /* Guesses that fit only some of the cells would blame the shader for the script. */
    if (found->verdict == SHOAL_VERDICT_MISMATCH && found->worst.frame >= 0 &&
        found->not_finite.frame < 0 &&
        (found->region == SHOAL_REGION_PATCH || found->causes[0].fault == SHOAL_FAULT_UNKNOWN) &&
        is_stirred(&run->loaded, found->worst.x, found->worst.y)) {
        found->cause_count = 1;
        found->causes[0] = (shoal_cause){
            SHOAL_FAULT_SOURCES,
            "The worst cell lies under one of the scene's ripples or bodies, which are not part of "
            "the rule. Dump frames in which none acts, or mask them with --ignore."};
    }
    return true;
}

/* ---- Writing ---- */

/* Errors span many powers of ten, so the map is of their logarithm. */
static bool write_heat_map(validation *run, const char *path, shoal_error *error) {
    plane *cells = &run->streams[HEIGHTS].cells;
    if (shoal_validator_errors(run->validator, plane_buffer(cells), error) != SHOAL_OK)
        return false;
    float highest = 1;
    for (int64_t i = 0; i < (int64_t)cells->width * cells->height; i++) {
        const float decades = log10f(cells->data[i]);
        if (!isnan(decades))
            cells->data[i] = fminf(fmaxf(decades, -DECADES_BELOW), DECADES_ABOVE);
        highest = fmaxf(highest, cells->data[i]);
    }
    const shoal_cell_report *worst = &run->report.worst;
    char title[80];
    snprintf(title, sizeof title, "frame %" PRId64 ": log10(error / bound); over 0 is wrong",
             worst->frame >= 0 ? worst->frame : run->frames - 1);
    const plain_style style = {.map = MAP_HEAT,
                               .title = title,
                               .low = -DECADES_BELOW,
                               .high = ceilf(highest),
                               .marked = worst->frame >= 0,
                               .mark_x = worst->x,
                               .mark_y = worst->y};
    return plain_write(path, plane_view(cells), &style, error);
}

/* JSON has no NaN or infinity. */
static json_t *json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *json_cell(const validation *run, const shoal_cell_report *cell) {
    if (cell->frame < 0)
        return json_null();
    return json_pack("{sI so si si so so so}", "frame", (json_int_t)cell->frame, "file",
                     json_text(frames_path(run->streams[HEIGHTS].reader, cell->frame)), "x",
                     cell->x, "y", cell->y, "found", json_number(cell->found), "expected",
                     json_number(cell->expected), "allowed", json_number(cell->allowed));
}

static json_t *json_parts(uint32_t parts) {
    json_t *names = json_array();
    for (uint32_t part = 1; part <= parts; part <<= 1)
        if (parts & part)
            json_array_append_new(names, json_string(shoal_part_name(part)));
    return names;
}

static void fill_report(const validation *run, json_t *report) {
    const shoal_report *found = &run->report;
    json_t *causes = json_array(), *faults = json_array(), *notes = json_array();
    for (int32_t i = 0; i < found->cause_count; i++) {
        json_array_append_new(causes, json_text(found->causes[i].text));
        json_array_append_new(faults, json_string(shoal_fault_name(found->causes[i].fault)));
    }
    for (int32_t i = 0; i < found->note_count; i++)
        json_array_append_new(notes, json_text(found->notes[i]));
    json_object_update_new(
        report,
        json_pack("{ss so so so ss so sI sI sI sI ss so so so so}", "verdict",
                  shoal_verdict_name(found->verdict), "causes", causes, "faults", faults, "worst",
                  json_cell(run, &found->worst), "region", shoal_region_name(found->region),
                  "not_finite", json_cell(run, &found->not_finite), "frames",
                  (json_int_t)found->frames, "judged", (json_int_t)found->judged, "inexact",
                  (json_int_t)found->inexact, "wrong", (json_int_t)found->wrong, "storage",
                  shoal_storage_name(found->storage), "stability", json_number(found->stability),
                  "exercised", json_parts(found->exercised), "untested",
                  json_parts(found->untested), "notes", notes));
    json_object_set_new(report, "validate_seconds", json_real(run->seconds));
}

static void print_mismatch(const validation *run) {
    const shoal_report *found = &run->report;
    const shoal_cell_report *worst = &found->worst, *lost = &found->not_finite;
    printf("mismatch: %" PRId64 " of %" PRId64 " cell-steps are wrong\n", found->wrong,
           found->judged);
    for (int32_t i = 0; i < found->cause_count; i++)
        printf("  %-10s %s\n", i ? "or" : "cause", found->causes[i].text);
    if (worst->frame >= 0) {
        printf("  first      frame %" PRId64 ", in %s\n", worst->frame,
               frames_path(run->streams[HEIGHTS].reader, worst->frame));
        printf("  worst      cell (%d, %d) is %.9g, and should be %.9g +- %.2g\n", worst->x,
               worst->y, worst->found, worst->expected, worst->allowed);
    }
    if (found->region != SHOAL_REGION_NONE)
        printf("  where      %s%s\n", shoal_region_name(found->region),
               option_given(run->given, "heat-map") ? "" : " (--heat-map FILE.png draws it)");
    if (lost->frame >= 0)
        printf("  %-10s first in frame %" PRId64 ", at cell (%d, %d)\n",
               isnan(lost->found) ? "NaN" : "infinity", lost->frame, lost->x, lost->y);
}

static void print_report(const validation *run) {
    const shoal_report *found = &run->report;
    if (found->verdict == SHOAL_VERDICT_MISMATCH)
        print_mismatch(run);
    else if (found->verdict == SHOAL_VERDICT_EXACT)
        printf("exact: all %" PRId64 " cell-steps have shoal's bits\n", found->judged);
    else
        printf("rounding: all %" PRId64 " cell-steps are within %s rounding; %" PRId64
               " differ from shoal's bits\n",
               found->judged, shoal_storage_name(found->storage), found->inexact);
    if (found->verdict != SHOAL_VERDICT_MISMATCH) {
        const char *joint = "  exercised  ";
        for (uint32_t part = 1; part <= found->exercised; part <<= 1) {
            if (found->exercised & part) {
                printf("%s%s", joint, shoal_part_name(part));
                joint = ", ";
            }
        }
        putchar('\n');
    }
    for (int32_t i = 0; i < found->note_count; i++)
        printf("  note       %s\n", found->notes[i]);
}

static exit_status conclude(validation *run, json_t *report, shoal_error *error) {
    const shoal_verdict verdict = run->report.verdict;
    fill_report(run, report);
    if (verdict == SHOAL_VERDICT_UNPROVEN) {
        explain(error, "%s", run->report.notes[0]);
        return EXIT_BAD_INPUT;
    }
    if (!run->given->json)
        print_report(run);
    const char *map = option_text(run->given, "heat-map", NULL);
    if (map && run->report.judged > 0 && !write_heat_map(run, map, error))
        return EXIT_BAD_INPUT;
    const bool strict = strcmp(option_text(run->given, "require", ""), "exact") == 0;
    if (strict && verdict == SHOAL_VERDICT_ROUNDING && !run->given->json)
        puts("That is not exact, which --require asks for.");
    return verdict == SHOAL_VERDICT_EXACT || (verdict == SHOAL_VERDICT_ROUNDING && !strict)
               ? EXIT_FINE
               : EXIT_MISMATCH;
}

static exit_status run_validate(const arguments *given, json_t *report, shoal_error *error) {
    validation run = {.given = given};
    if (!check_outputs(given, error) || !scene_load(given->operands[0], &run.loaded, error))
        return EXIT_BAD_INPUT;
    const bool ok = scene_check_output(&run.loaded, option_text(given, "heat-map", NULL), error) &&
                    open_streams(&run, error) && create_validator(&run, error) &&
                    judge(&run, error);
    const exit_status status = ok ? conclude(&run, report, error) : EXIT_BAD_INPUT;
    shoal_validator_destroy(run.validator);
    for (int32_t kind = 0; kind < STREAM_COUNT; kind++) {
        frames_close(run.streams[kind].reader);
        plane_free(&run.streams[kind].cells);
    }
    scene_free(&run.loaded);
    return status;
}

static const option validate_options[] = {
    {"require", OPTION_TEXT, "VERDICT", "exact: fail unless every bit is shoal's", 0, 0},
    {"heat-map", OPTION_TEXT, "FILE", "draw the first wrong frame's errors as a .png", 0, 0},
    {"storage", OPTION_TEXT, "NAME", "float32, float16, unorm8 or integer (default: the file's)", 0,
     0},
    {"ignore", OPTION_TEXT, "FILE", "a mask of cells not to judge, or one for each frame", 0, 0},
    {"border", OPTION_INTEGER, "N", "cells along each edge not to judge", 0, SHOAL_MAX_SIDE},
    {"sources", OPTION_TEXT, "FILE", "the sources of each frame, in place of the scene's", 0, 0},
    {"velocity-step", OPTION_NUMBER, "X", "state is height and velocity: next = height + X * v",
     1e-9, 1e6},
    {"velocity", OPTION_TEXT, "FILE", "the velocity in each frame", 0, 0},
    {"velocity-channel", OPTION_TEXT, "NAME", "or the frames' channel that holds it", 0, 0},
    {"scroll-x", OPTION_INTEGER, "N", "cells that the window moves east before each step",
     -SHOAL_MAX_SIDE, SHOAL_MAX_SIDE},
    {"scroll-y", OPTION_INTEGER, "N", "and north", -SHOAL_MAX_SIDE, SHOAL_MAX_SIDE},
    {"a-plane", OPTION_TEXT, "FILE", "ripple: a, cell by cell", 0, 0},
    {"b-plane", OPTION_TEXT, "FILE", "ripple: b, cell by cell", 0, 0},
    {"k-plane", OPTION_TEXT, "FILE", "ripple: k, cell by cell", 0, 0},
    {0},
};

const command validate_command = {
    .name = "validate",
    .operands = "SCENE FRAMES...",
    .summary = "Judge consecutive frames from a GPU, and say what is wrong with them.",
    .example = "shoal validate scene.json frames.npy --heat-map errors.png",
    .least_operands = 2,
    .most_operands = INT32_MAX,
    .options = {validate_options, layout_options},
    .run = run_validate,
};
