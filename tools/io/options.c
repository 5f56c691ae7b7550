/* The options of reading, from the command line or from a scene. */
#include <math.h>
#include <string.h>

#include "io/scanner.h"
#include "io/source.h"
#include "util/util.h"

const option layout_options[] = {
    {"width", OPTION_INTEGER, "N", "raw: cells in a row (default: a square)", 1, SHOAL_MAX_SIDE},
    {"height", OPTION_INTEGER, "N", "raw: rows", 1, SHOAL_MAX_SIDE},
    {"type", OPTION_TEXT, "NAME", "raw: float32, float16, uint16, int16, uint8, ...", 0, 0},
    {"channels", OPTION_INTEGER, "N", "raw: samples in a cell", 1, 4},
    {"channel", OPTION_TEXT, "NAME", "r, g, b, a, a number from 0, or an EXR channel", 0, 0},
    {"pitch", OPTION_INTEGER, "BYTES", "raw: from one row to the next", 1, 1 << 24},
    {"offset", OPTION_INTEGER, "BYTES", "raw: before the first row", 0, 1e15},
    {"byte-order", OPTION_TEXT, "ORDER", "raw: little or big", 0, 0},
    {"flip", OPTION_FLAG, NULL, "the rows run the other way", 0, 0},
    {"frame", OPTION_INTEGER, "N", "of a 3-D .npy, from 0; -1 is the last", -1e15, 1e15},
    {"min-height", OPTION_NUMBER, "M", "what black, or 0, stands for", -1e30, 1e30},
    {"max-height", OPTION_NUMBER, "M", "what white, or 1, stands for", -1e30, 1e30},
    {"scale", OPTION_NUMBER, "X", "multiplies heights: 0.3048 for feet, -1 for depths", -1e30,
     1e30},
    {0},
};

const option terrain_options[] = {
    {"cell-size", OPTION_NUMBER, "M", "metres between samples (default: the file's)", 1e-6, 1e6},
    {"sea-level", OPTION_NUMBER, "M", "the height of the water (default: 0)", -1e6, 1e6},
    {"preset", OPTION_TEXT, "ENGINE", "unity or unreal: a heightmap that it exported", 0, 0},
    {"terrain-width", OPTION_NUMBER, "M", "Unity: Terrain Width", 1e-6, 1e9},
    {"terrain-height", OPTION_NUMBER, "M", "Unity: Terrain Height", 1e-6, 1e9},
    {"terrain-y", OPTION_NUMBER, "M", "Unity: Position Y (default: 0)", -1e9, 1e9},
    {"scale-x", OPTION_NUMBER, "X", "Unreal: Scale X (default: 100)", 1e-4, 1e8},
    {"scale-z", OPTION_NUMBER, "X", "Unreal: Scale Z (default: 100)", 1e-4, 1e8},
    {"location-z", OPTION_NUMBER, "CM", "Unreal: Location Z (default: 0)", -1e9, 1e9},
    {"resample", OPTION_FLAG, NULL, "turn degrees or oblong cells into square metres", 0, 0},
    {"nodata", OPTION_NUMBER, "X", "a value that marks a void", -1e39, 1e39},
    {"voids", OPTION_TEXT, "HOW", "fill voids: nearest, or a height in metres", 0, 0},
    {"allow-dry", OPTION_FLAG, NULL, "accept a terrain that has no water", 0, 0},
    {0},
};

#define NUMBER_FIELD(name)                                                                         \
    { #name, offsetof(read_options, name) }

static const struct {
    const char *name;
    size_t offset;
} number_fields[] = {
    NUMBER_FIELD(min_height),    NUMBER_FIELD(max_height),     NUMBER_FIELD(scale),
    NUMBER_FIELD(terrain_width), NUMBER_FIELD(terrain_height), NUMBER_FIELD(terrain_y),
    NUMBER_FIELD(scale_x),       NUMBER_FIELD(scale_z),        NUMBER_FIELD(location_z),
    NUMBER_FIELD(cell_size),     NUMBER_FIELD(sea_level),      NUMBER_FIELD(nodata),
};

static double *number_field(read_options *options, size_t index) {
    return (double *)((char *)options + number_fields[index].offset);
}

read_options read_defaults(plane_role role) {
    read_options options = {.role = role, .void_height = NAN};
    for (size_t i = 0; i < COUNT(number_fields); i++)
        *number_field(&options, i) = NAN;
    return options;
}

/* Case, dashes and underscores do not count. */
static const option *find_option(const char *key) {
    const option *const tables[] = {layout_options, terrain_options};
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const option *entry = tables[i]; entry->name; entry++)
            if (same_name(entry->name, key))
                return entry;
    return NULL;
}

static bool set_type(read_options *options, const char *text, shoal_error *error) {
    for (sample_type type = SAMPLE_U8; type <= SAMPLE_F64; type++) {
        const char *name = sample_name(type);
        char brief[8]; /* as in f32 */
        snprintf(brief, sizeof brief, "%c%d", *name, 8 * sample_bytes(type));
        if (same_name(text, name) || same_name(text, brief)) {
            options->type = type;
            return true;
        }
    }
    return fail(error, "type is \"%s\"; use float16, float32, float64, or int or uint 8 to 64",
                text);
}

static bool set_voids(read_options *options, const char *text, shoal_error *error) {
    decimal height;
    const char *end = parse_decimal(text, false, &height);
    options->fill_voids = same_name(text, "nearest");
    options->void_height = end && !*end ? decimal_to_double(&height) : NAN;
    return options->fill_voids || fabs(options->void_height) <= 1e6 ||
           fail(error, "voids is \"%s\"; use nearest, or a height in metres", text);
}

static bool set_text(read_options *options, const char *name, const char *text,
                     shoal_error *error) {
    if (same_name(name, "type"))
        return set_type(options, text, error);
    if (same_name(name, "voids"))
        return set_voids(options, text, error);
    if (same_name(name, "byte-order")) {
        options->order = same_name(text, "little") || same_name(text, "windows") ? ORDER_LITTLE
                         : same_name(text, "big") || same_name(text, "mac")      ? ORDER_BIG
                                                                                 : ORDER_UNSTATED;
        return options->order || fail(error, "byte-order is \"%s\"; use little or big", text);
    }
    if (same_name(name, "preset")) {
        options->preset = same_name(text, "unity")    ? PRESET_UNITY
                          : same_name(text, "unreal") ? PRESET_UNREAL
                                                      : PRESET_NONE;
        return options->preset || fail(error, "preset is \"%s\"; use unity or unreal", text);
    }
    snprintf(options->channel, sizeof options->channel, "%s", text);
    return (*text && strlen(text) < sizeof options->channel) ||
           fail(error, "channel is \"%s\"; use r, g, b, a, a number or a short name", text);
}

static void set_integer(read_options *options, const char *name, int64_t value) {
    if (same_name(name, "width")) {
        options->width = (int32_t)value;
    } else if (same_name(name, "height")) {
        options->height = (int32_t)value;
    } else if (same_name(name, "channels")) {
        options->channels = (int32_t)value;
    } else if (same_name(name, "pitch")) {
        options->pitch = value;
    } else if (same_name(name, "offset")) {
        options->offset = value;
    } else {
        options->has_frame = true;
        options->frame = value;
    }
}

static bool set_option(read_options *options, const option *entry, const json_t *value,
                       shoal_error *error) {
    const char *name = entry->name;
    const double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (entry->kind == OPTION_FLAG) {
        *(same_name(name, "flip")       ? &options->flip
          : same_name(name, "resample") ? &options->resample
                                        : &options->allow_dry) = json_is_true(value);
        return json_is_boolean(value) || fail(error, "%s must be true or false", name);
    }
    if (entry->kind == OPTION_TEXT) {
        char digits[32]; /* a channel, or the height of voids, may be given as a number */
        snprintf(digits, sizeof digits, "%.17g", number);
        if (!json_is_string(value) && isnan(number))
            return fail(error, "%s must be a string: %s", name, entry->help);
        return set_text(options, name, isnan(number) ? json_string_value(value) : digits, error);
    }
    const bool integer = entry->kind == OPTION_INTEGER;
    if (!(number >= entry->low && number <= entry->high) || (integer && number != floor(number)))
        return fail(error, "%s must be a %snumber from %.15g to %.15g", name,
                    integer ? "whole " : "", entry->low, entry->high);
    if (integer)
        set_integer(options, name, (int64_t)number);
    for (size_t i = 0; i < COUNT(number_fields); i++)
        if (same_name(name, number_fields[i].name))
            *number_field(options, i) = number;
    return true;
}

static bool refuse_key(const char *key, shoal_error *error) {
    const option *const tables[] = {layout_options, terrain_options};
    explain(error, "\"%.40s\" is not an option of a file; use path", key);
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const option *entry = tables[i]; entry->name; entry++)
            explain(error, "%s, %s", error->message, entry->name);
    return false;
}

/* An engine's own numbers name the engine, so the preset need not be given too. */
static bool settle_preset(read_options *options, shoal_error *error) {
    const bool unity = options->preset == PRESET_UNITY || !isnan(options->terrain_width) ||
                       !isnan(options->terrain_height) || !isnan(options->terrain_y);
    const bool unreal = options->preset == PRESET_UNREAL || !isnan(options->scale_x) ||
                        !isnan(options->scale_z) || !isnan(options->location_z);
    if (unity + unreal + !(isnan(options->min_height) && isnan(options->max_height)) > 1)
        return fail(error, "the heights are scaled in two ways; give Unity's numbers, or Unreal's, "
                           "or min-height and max-height");
    options->preset = unity ? PRESET_UNITY : unreal ? PRESET_UNREAL : PRESET_NONE;
    return true;
}

bool read_options_from_json(read_options *options, const json_t *object, bool strict,
                            shoal_error *error) {
    read_options changed = *options;
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)object, key, value) {
        const option *entry = find_option(key);
        if (!entry && strict && !same_name(key, "path"))
            return refuse_key(key, error);
        if (entry && !set_option(&changed, entry, value, error))
            return false;
    }
    if (!settle_preset(&changed, error))
        return false;
    *options = changed;
    return true;
}
