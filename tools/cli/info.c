/* shoal info: what is in a terrain, a frame or a scene. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "io/io.h"
#include "render/plain.h"
#include "scene/scene.h"
#include "util/util.h"

enum {
    SKETCH_COLUMNS = 64,
    SKETCH_ROWS = 20
};

/* A plane, and what to make of it. */
typedef struct subject {
    plane cells;
    const char *name;   /* of a scene's plane */
    plane_summary held; /* of every frame, for a stack */
    bool has_coast;     /* it may be a terrain, so land is what stands at sea level or above */
} subject;

static double land_share(const plane *cells) {
    int64_t land = 0, water = 0;
    const float level = (float)cells->sea_level;
    for (int64_t i = 0; i < (int64_t)cells->width * cells->height; i++) {
        land += cells->data[i] >= level;
        water += cells->data[i] < level;
    }
    return land ? (double)land / (double)(land + water) : 0;
}

static char letter_for(const subject *shown, plane_summary held, float value) {
    if (!isfinite(value))
        return '?';
    const double level = shown->cells.sea_level;
    const bool land = shown->has_coast && value >= level;
    const char *letters = !shown->has_coast ? " .:-=+*#@" : land ? "+*#@" : " .~";
    const double low = land ? fmax(level, held.low) : held.low;
    const double high = shown->has_coast && !land ? fmin(level, held.high) : held.high;
    const double count = (double)strlen(letters);
    return letters[high > low ? (size_t)fmin(count - 1, count * (value - low) / (high - low)) : 0];
}

/* A map in letters, which are about twice as tall as they are wide. */
static void print_sketch(const subject *shown) {
    const plane *cells = &shown->cells;
    const plane_summary held = plane_summarise(cells);
    const double step =
        fmax((double)cells->width / SKETCH_COLUMNS, cells->height / (2.0 * SKETCH_ROWS));
    const int32_t columns = (int32_t)fmax(1, round(cells->width / step));
    const int32_t rows = (int32_t)fmax(1, round(cells->height / (2 * step)));
    printf("\n  North is up. %s\n", shown->has_coast ? "Deep to shallow: \" .~\". Land: \"+*#@\"."
                                                     : "Low to high: \" .:-=+*#@\".");
    for (int64_t row = rows; row-- > 0;) {
        const float *line = cells->data + (2 * row + 1) * cells->height / rows / 2 * cells->width;
        fputs("  |", stdout);
        for (int64_t column = 0; column < columns; column++)
            putchar(letter_for(shown, held, line[(2 * column + 1) * cells->width / columns / 2]));
        puts("|");
    }
}

/* Takes the sea level off the heights, since the map's coast is at 0. */
static bool write_preview(const char *path, subject *shown, shoal_error *error) {
    plane *cells = &shown->cells;
    plain_style style = {.map = shown->held.low < 0 ? MAP_DIVERGING : MAP_SEQUENTIAL,
                         .title = shown->name};
    if (shown->has_coast) {
        style = (plain_style){.map = MAP_TERRAIN, .title = "height above sea level"};
        for (int64_t i = 0; i < (int64_t)cells->width * cells->height; i++)
            cells->data[i] -= (float)cells->sea_level;
    }
    return plain_write(path, plane_view(cells), &style, error);
}

/* What both a file and a scene report. */
static void describe_plane(const arguments *given, const subject *shown, json_t *report) {
    const plane *cells = &shown->cells;
    const bool has_range = shown->held.low <= shown->held.high;
    const double land = shown->has_coast ? land_share(cells) : 0;
    json_object_set_new(report, "width", json_integer(cells->width));
    json_object_set_new(report, "height", json_integer(cells->height));
    json_object_set_new(report, "min", has_range ? json_real(shown->held.low) : json_null());
    json_object_set_new(report, "max", has_range ? json_real(shown->held.high) : json_null());
    if (shown->has_coast)
        json_object_set_new(report, "land_share", json_real(land));
    if (cells->cell_size > 0)
        json_object_set_new(report, "cell_size", json_real(cells->cell_size));
    if (cells->has_origin)
        json_object_set_new(report, "origin", json_pack("[ff]", cells->origin_x, cells->origin_y));
    if (given->json)
        return;
    printf("  size       %d x %d", cells->width, cells->height);
    if (cells->cell_size > 0)
        printf(", %.6g m apart (%.6g x %.6g m)", cells->cell_size,
               cells->cell_size * (cells->width - 1), cells->cell_size * (cells->height - 1));
    putchar('\n');
    if (cells->has_origin)
        printf("  origin     %.10g, %.10g\n", cells->origin_x, cells->origin_y);
    if (has_range)
        printf("  range      %.8g to %.8g\n", (double)shown->held.low, (double)shown->held.high);
    if (shown->has_coast)
        printf("  land       %.1f%%, with the sea at %g\n", 100 * land, cells->sea_level);
}

/* ---- Files ---- */

/* Reads every frame for its range, and keeps the last. */
static bool read_subject(char *const *path, const read_options *options, subject *shown,
                         shoal_error *error) {
    if (options->has_frame) {
        if (!read_plane(*path, options, &shown->cells, error))
            return false;
        shown->held = plane_summarise(&shown->cells);
        return true;
    }
    frame_reader *reader;
    bool ok = frames_open(path, 1, options, &reader, error);
    shown->held = (plane_summary){INFINITY, -INFINITY, 0};
    for (int64_t i = 0; ok && i < frames_count(reader); i++) {
        ok = frames_read(reader, i, &shown->cells, error);
        const plane_summary held = plane_summarise(&shown->cells);
        shown->held =
            (plane_summary){fminf(shown->held.low, held.low), fmaxf(shown->held.high, held.high),
                            shown->held.not_finite + held.not_finite};
    }
    frames_close(reader);
    return ok;
}

static bool describe_file(const arguments *given, subject *shown, json_t *report,
                          shoal_error *error) {
    read_options options = read_defaults(ROLE_ANY);
    if (!read_options_from_json(&options, given->options, false, error) ||
        !read_subject(given->operands, &options, shown, error))
        return false;
    const plane *cells = &shown->cells;
    shown->has_coast = cells->frames == 1;
    const char *doubt = shown->has_coast ? cells->doubt.message : "";
    json_object_set_new(report, "format", json_string(cells->format));
    json_object_set_new(report, "type", json_string(sample_name(cells->stored)));
    json_object_set_new(report, "frames", json_integer(cells->frames));
    json_object_set_new(report, "voids", json_integer(shown->held.not_finite));
    json_object_set_new(report, "hash", json_hash(shoal_hash(plane_view(cells))));
    if (*doubt)
        json_object_set_new(report, "terrain_refusal", json_text(doubt));
    if (!given->json) {
        printf("%s\n  format     %s", given->operands[0], cells->format);
        printf(cells->stored == SAMPLE_TEXT ? "\n" : ", %s\n", sample_name(cells->stored));
        if (cells->frames > 1)
            printf("  frames     %" PRId64 "\n", cells->frames);
    }
    describe_plane(given, shown, report);
    if (!given->json && shown->held.not_finite)
        printf("  voids      %" PRId64 " (no data, NaN or infinite)\n", shown->held.not_finite);
    if (!given->json && *doubt)
        printf("  As a terrain it would be refused: %s\n", doubt);
    return true;
}

/* ---- Scenes ---- */

/* A scene is shown by the plane that says most about it. */
static bool take_plane(const scene *loaded, const shoal_sim *sim, const shoal_sim_info *info,
                       subject *shown, shoal_error *error) {
    shown->has_coast = info->model == SHOAL_MODEL_OCEAN;
    shown->name = shown->has_coast                    ? "terrain"
                  : info->model == SHOAL_MODEL_SHADER ? "depth"
                                                      : "initial";
    const shoal_view view = shown->has_coast ? loaded->def.bed.terrain
                                             : shoal_sim_view(sim, info->model == SHOAL_MODEL_SHADER
                                                                       ? SHOAL_FIELD_DEPTH
                                                                       : SHOAL_FIELD_HEIGHT);
    plane *cells = &shown->cells;
    if (!plane_create(cells, info->width, info->height, error) ||
        shoal_copy(view, plane_buffer(cells), error) != SHOAL_OK)
        return false;
    shown->held = plane_summarise(cells);
    cells->cell_size = info->cell_size;
    cells->sea_level = info->sea_level;
    cells->has_origin = info->origin_x != 0 || info->origin_y != 0;
    cells->origin_x = info->origin_x;
    cells->origin_y = info->origin_y;
    return true;
}

static void describe_sim(const arguments *given, const shoal_sim_info *info, const subject *shown,
                         json_t *report) {
    json_object_update_new(
        report, json_pack("{ss ss sf si sf sI}", "model", shoal_model_name(info->model), "plane",
                          shown->name, "dt", info->dt, "substeps", info->substeps, "stability",
                          info->stability, "bytes", (json_int_t)info->bytes));
    if (!given->json)
        printf("%s\n  scene      the %s model, shown by its %s plane\n", given->operands[0],
               shoal_model_name(info->model), shown->name);
    describe_plane(given, shown, report);
    if (given->json)
        return;
    printf("  step       %.6g s", info->dt);
    if (info->substeps > 1)
        printf(", in %d substeps", info->substeps);
    printf("\n  stability  %.1f%% of the limit\n  memory     %.3g MB\n", 100 * info->stability,
           (double)info->bytes / 1e6);
}

/* An unstable scene is refused here as anywhere else, with the largest safe step. */
static bool describe_scene(const arguments *given, subject *shown, json_t *report,
                           shoal_error *error) {
    const option *const tables[] = {layout_options, terrain_options};
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const option *entry = tables[i]; entry->name; entry++)
            if (option_given(given, entry->name))
                return fail(error,
                            "--%s is for a terrain or a frame; for a scene, put it beside the "
                            "plane's \"path\"",
                            entry->name);
    scene loaded;
    if (!scene_load(given->operands[0], &loaded, error))
        return false;
    shoal_sim *sim = NULL;
    shoal_sim_info info;
    bool ok = scene_check_output(&loaded, option_text(given, "preview", NULL), error) &&
              scene_create_sim(&loaded, &given->host, &sim, error);
    if (ok) {
        shoal_sim_get_info(sim, &info, sizeof info);
        ok = take_plane(&loaded, sim, &info, shown, error);
    }
    if (ok)
        describe_sim(given, &info, shown, report);
    shoal_sim_destroy(sim);
    scene_free(&loaded);
    return ok;
}

static exit_status run_info(const arguments *given, json_t *report, shoal_error *error) {
    const char *preview = option_text(given, "preview", NULL);
    subject shown = {0};
    bool ok = !preview || has_extension(preview, ".png") ||
              fail(error, "--preview is \"%s\"; end the name in .png", preview);
    ok = ok && (!preview || check_not_input(preview, given->operands[0], error));
    ok = ok && (names_scene(given->operands[0]) ? describe_scene : describe_file)(given, &shown,
                                                                                  report, error);
    if (ok && !given->json && shown.held.low < shown.held.high)
        print_sketch(&shown);
    ok = ok && (!preview || write_preview(preview, &shown, error));
    plane_free(&shown.cells);
    return ok ? EXIT_FINE : EXIT_BAD_INPUT;
}

static const option info_options[] = {
    {"preview", OPTION_TEXT, "FILE", "also draw it as a .png, with a scale", 0, 0},
    {0},
};

const command info_command = {
    .name = "info",
    .operands = "FILE",
    .summary = "Show the size, range and a preview of a terrain, a frame or a scene.",
    .example = "shoal info coast.tif --preview coast.png",
    .least_operands = 1,
    .most_operands = 1,
    .options = {info_options, layout_options, terrain_options},
    .run = run_info,
};
