/* shoal bake: a terrain to the planes of a coast, with a sidecar and a preview. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "io/io.h"
#include "render/plain.h"
#include "util/util.h"

enum {
    PATH_ROOM = 4096,
    /* After the library's fields. */
    DEPTH = SHOAL_COAST_FIELD_COUNT,
    OBSTACLES
};

typedef struct product {
    const char *name;
    int32_t field, channels;
    const char *meaning;
} product;

static const product products[] = {
    {"height", SHOAL_COAST_HEIGHT, 1, "metres up; above sea_level is land"},
    {"distance", SHOAL_COAST_DISTANCE, 1, "metres to the shoreline; positive at sea"},
    {"direction", SHOAL_COAST_DIRECTION_X, 2, "x (east) and y (north) of the unit vector to it"},
    {"slope", SHOAL_COAST_SLOPE, 1, "rise over run"},
    {"radius", SHOAL_COAST_RADIUS, 1, "the land mass's equivalent radius in metres; 0 at sea"},
    {"wave_distance", SHOAL_COAST_WAVE_DISTANCE, 1, "distance, leaving out land under min_radius"},
    {"wave_direction", SHOAL_COAST_WAVE_DIRECTION_X, 2, "direction, likewise"},
    {"depth", DEPTH, 1, "the shader model's Depth: 0 at sea level, 1 at full_depth metres down"},
    {"obstacles", OBSTACLES, 1, "the shader model's Obstacles: 1 on land, 0 at sea"},
};

typedef struct file_kind {
    const char *extension, *first_row, *encoding;
} file_kind;

static const file_kind file_kinds[] = {
    {"npy", "south", "float32, of shape (height, width) or (height, width, 2)"},
    {"raw", "south", "little-endian float32 with no header; a texel's channels are adjacent"},
    {"exr", "north", "float32, in channels R and G"},
    {"png", "north", "16 bits; a value is low + (high - low) * code / 65535"},
};

typedef struct baking {
    const arguments *given;
    const char *folder;
    const file_kind *kind;
    shoal_coast *coast;
    shoal_coast_info info;
    double seconds;
    float full_depth;
    plane scratch; /* for the planes that the coast does not hold */
} baking;

typedef struct path {
    char text[PATH_ROOM + 32];
} path;

static path path_of(const baking *job, const char *name, const char *extension) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s.%s", job->folder, name, extension);
    return joined;
}

/* Refuses before the work what would fail, or destroy the terrain, after it. */
static bool check_outputs(baking *job, shoal_error *error) {
    job->folder = option_text(job->given, "out", "");
    if (!*job->folder || strlen(job->folder) >= PATH_ROOM)
        return fail(error, "it needs --out DIR, a folder for the baked planes");
    const char *format = option_text(job->given, "format", "npy");
    for (size_t i = 0; i < COUNT(file_kinds); i++)
        if (strcmp(format, file_kinds[i].extension) == 0)
            job->kind = &file_kinds[i];
    if (!job->kind)
        return fail(error, "--format is \"%s\"; use npy, raw, exr or png", format);
    const char *terrain = job->given->operands[0];
    for (size_t i = 0; i < COUNT(products); i++) {
        const path file = path_of(job, products[i].name, format);
        if (!check_plane_format(file.text, error) || !check_not_input(file.text, terrain, error))
            return false;
    }
    return check_not_input(path_of(job, "preview", "png").text, terrain, error);
}

/* "512", or "640x480". */
static bool read_resolution(const char *text, shoal_coast_def *def, shoal_error *error) {
    char *end;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : width;
    if (*end || width < 1 || height < 1 || width > SHOAL_COAST_MAX_SIDE ||
        height > SHOAL_COAST_MAX_SIDE)
        return fail(error, "--resolution is \"%s\"; use N or WxH, from 1 to %d texels a side", text,
                    SHOAL_COAST_MAX_SIDE);
    def->width = (int32_t)width;
    def->height = (int32_t)height;
    return true;
}

static bool choose_size(const arguments *given, shoal_coast_def *def, shoal_error *error) {
    if (option_given(given, "resolution"))
        return option_given(given, "quality")
                   ? fail(error, "--resolution and --quality both set the size; give one of them")
                   : read_resolution(option_text(given, "resolution", ""), def, error);
    const char *name = option_text(given, "quality", "auto");
    for (def->quality = SHOAL_QUALITY_AUTO; shoal_quality_name(def->quality); def->quality++)
        if (strcmp(name, shoal_quality_name(def->quality)) == 0)
            return true;
    return fail(error, "--quality is \"%s\"; use low, medium, high or ultra", name);
}

static bool bake_plane(baking *job, const plane *terrain, shoal_coast_def *def,
                       shoal_error *error) {
    const arguments *given = job->given;
    if (!(terrain->cell_size > 0))
        return fail(error, "%s does not say how far apart its samples are; give --cell-size M",
                    given->operands[0]);
    const double cell_x = terrain->cell_size, cell_y = option_number(given, "cell-size-y", cell_x);
    const double west = terrain->origin_x - 0.5 * cell_x, south = terrain->origin_y - 0.5 * cell_y;
    def->terrain = plane_view(terrain);
    def->bounds = (shoal_bounds){west, south, west + terrain->width * cell_x,
                                 south + terrain->height * cell_y};
    def->sea_level = terrain->sea_level;
    def->min_radius = (float)option_number(given, "min-radius", def->min_radius);

    const double start = seconds_now();
    const shoal_status status = shoal_coast_bake(def, &given->host, &job->coast, error);
    job->seconds = seconds_now() - start;
    shoal_coast_get_info(job->coast, &job->info, sizeof job->info);
    const float deepest = fmaxf(0, (float)job->info.sea_level - job->info.lowest);
    job->full_depth = (float)option_number(given, "full-depth", deepest);
    return status == SHOAL_OK;
}

static bool bake_file(baking *job, shoal_error *error) {
    shoal_coast_def def;
    shoal_coast_defaults(&def, sizeof def);
    read_options options = read_defaults(ROLE_TERRAIN);
    options.sea_level = 0; /* stated, since here ground at sea level is plainly sea */
    plane terrain = {0};
    const bool ok = choose_size(job->given, &def, error) &&
                    read_options_from_json(&options, job->given->options, false, error) &&
                    read_plane(job->given->operands[0], &options, &terrain, error) &&
                    bake_plane(job, &terrain, &def, error);
    plane_free(&terrain);
    return ok;
}

/* Writes one file, and describes it in the sidecar's list. */
static bool write_product(baking *job, const product *made, json_t *files, shoal_error *error) {
    shoal_view channels[2] = {plane_view(&job->scratch)};
    if (made->field >= DEPTH) {
        const shoal_buffer to = plane_buffer(&job->scratch), none = {0};
        const bool depth = made->field == DEPTH;
        if (shoal_coast_export_bed(job->coast, depth ? job->full_depth : 0, depth ? to : none,
                                   depth ? none : to, error) != SHOAL_OK)
            return false;
    } else {
        for (int32_t i = 0; i < made->channels; i++)
            channels[i] = shoal_coast_view(job->coast, (shoal_coast_field)(made->field + i));
    }
    const path file = path_of(job, made->name, job->kind->extension);
    value_range range = {1, 0}; /* empty, unless the format has one */
    if (!write_channels(file.text, channels, made->channels, &range, error))
        return false;
    json_t *entry = json_pack("{ss si ss}", "file", file.text + strlen(job->folder) + 1, "channels",
                              made->channels, "meaning", made->meaning);
    if (range.low <= range.high)
        json_object_update_new(entry, json_pack("{sf sf}", "low", range.low, "high", range.high));
    json_object_set_new(files, made->name, entry);
    return true;
}

/* Negated, so that the terrain map paints the sea blue. */
static bool write_preview(baking *job, shoal_error *error) {
    const float *distance = shoal_coast_view(job->coast, SHOAL_COAST_DISTANCE).data;
    for (int64_t i = 0; i < (int64_t)job->info.width * job->info.height; i++)
        job->scratch.data[i] = -distance[i];
    const plain_style style = {.map = MAP_TERRAIN,
                               .contours = true,
                               .title =
                                   job->info.segments ? "distance inland (m)" : "no shoreline"};
    return plain_write(path_of(job, "preview", "png").text, plane_view(&job->scratch), &style,
                       error);
}

static json_t *describe(const baking *job) {
    const shoal_coast_info *info = &job->info;
    return json_pack(
        "{si si s{sf sf sf sf} s[ff] s[ff] sf sf sf sf si si si si}", "width", info->width,
        "height", info->height, "bounds", "min_x", info->bounds.min_x, "min_y", info->bounds.min_y,
        "max_x", info->bounds.max_x, "max_y", info->bounds.max_y, "cell_size", info->cell_x,
        info->cell_y, "origin", info->origin_x, info->origin_y, "sea_level", info->sea_level,
        "min_radius", (double)info->min_radius, "full_depth", (double)job->full_depth, "no_shore",
        (double)SHOAL_NO_SHORE, "land_masses", info->land_masses, "islets", info->islets,
        "segments", info->segments, "numerics_version", shoal_numerics_version());
}

/* The old sidecar goes first and the new one comes last, so a folder that has one is whole. */
static bool write_folder(baking *job, shoal_error *error) {
    const path sidecar_path = path_of(job, "bake", "json");
    if (!plane_create(&job->scratch, job->info.width, job->info.height, error) ||
        !make_directory(job->folder, error))
        return false;
    if (remove(sidecar_path.text) != 0 && errno != ENOENT)
        return fail(error, "%s: %s; choose another --out", sidecar_path.text, strerror(errno));
    json_t *sidecar = describe(job), *files = json_object();
    json_object_update_new(
        sidecar,
        json_pack("{ss ss ss ss so}", "format", job->kind->extension, "first_row",
                  job->kind->first_row, "encoding", job->kind->encoding, "placement",
                  "texel (i, j), counted from the south-west, is at origin + (i, j) * cell_size",
                  "files", files));
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT(products); i++)
        ok = write_product(job, &products[i], files, error);
    ok = ok && write_preview(job, error) && write_json(sidecar_path.text, sidecar, error);
    json_decref(sidecar);
    return ok;
}

static void report_bake(const baking *job, json_t *report) {
    const shoal_coast_info *info = &job->info;
    const shoal_host *host = &job->given->host;
    json_object_update_new(report, describe(job));
    json_object_update_new(
        report, json_pack("{so so ss si sf}", "out", json_text(job->folder), "hash",
                          json_hash(shoal_hash(shoal_coast_view(job->coast, SHOAL_COAST_DISTANCE))),
                          "isa", shoal_isa_name(host->isa), "threads", host->threads,
                          "bake_seconds", job->seconds));
    if (job->given->json)
        return;
    printf("Baked %d x %d texels of %.6g x %.6g m in %.1f ms.\n", info->width, info->height,
           info->cell_x, info->cell_y, 1e3 * job->seconds);
    printf("Land masses: %d, of which %d are under %g m in radius and raise no shore waves.\n",
           info->land_masses, info->islets, (double)info->min_radius);
    if (!info->segments)
        printf("There is no shoreline, so every distance is %g m.\n", (double)SHOAL_NO_SHORE);
    printf("%s says what is in each file; %s shows it.\n", path_of(job, "bake", "json").text,
           path_of(job, "preview", "png").text);
}

static exit_status run_bake(const arguments *given, json_t *report, shoal_error *error) {
    baking job = {.given = given};
    const bool ok =
        check_outputs(&job, error) && bake_file(&job, error) && write_folder(&job, error);
    if (ok)
        report_bake(&job, report);
    plane_free(&job.scratch);
    shoal_coast_destroy(job.coast);
    return ok ? EXIT_FINE : EXIT_BAD_INPUT;
}

static const option bake_options[] = {
    {"out", OPTION_TEXT, "DIR", "the folder to write to; it is made if need be", 0, 0},
    {"format", OPTION_TEXT, "NAME", "npy (default), raw, exr or png", 0, 0},
    {"resolution", OPTION_TEXT, "N|WxH", "texels to bake (default: the terrain's samples)", 0, 0},
    {"quality", OPTION_TEXT, "NAME", "low, medium, high or ultra: 192 to 512 a side", 0, 0},
    {"min-radius", OPTION_NUMBER, "M", "smaller land raises no shore waves (default: 40)", 0, 1e8},
    {"full-depth", OPTION_NUMBER, "M", "where the Depth texture is 1 (default: deepest)", 1e-6,
     1e8},
    {"cell-size-y", OPTION_NUMBER, "M", "metres between rows, if not --cell-size", 1e-6, 1e8},
    {0},
};

const command bake_command = {
    .name = "bake",
    .operands = "TERRAIN",
    .summary = "Bake a terrain's distance, direction and slope to the shore, as textures.",
    .example = "shoal bake coast.asc --cell-size 2 --out baked",
    .least_operands = 1,
    .most_operands = 1,
    .options = {bake_options, layout_options, terrain_options},
    .run = run_bake,
};
