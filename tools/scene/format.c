/* The keys that describe the simulation. Whether their values make sense together is for the
 * library to judge. */
#include <math.h>

#include "scene/parts.h"
#include "util/util.h"

#define SHADER KEY_MODEL(SHOAL_MODEL_SHADER)
#define RIPPLE KEY_MODEL(SHOAL_MODEL_RIPPLE)
#define OCEAN KEY_MODEL(SHOAL_MODEL_OCEAN)

/* A key named after the def's field. */
#define DEF(field, kind) #field, kind, .offset = offsetof(scene, def.field)
#define BED(field) #field, KEY_PLANE, .offset = offsetof(scene, def.bed.field)

static bool read_version(const key_place *place, json_t *value, void *field, shoal_error *error) {
    (void)field;
    return json_number_value(value) == 1 ||
           refuse_value(place, value, "1, or a later shoal that knows this version", error);
}

static const char *const edge_names[] = {"wall", "zero", "wrap", "open", NULL};

#define SIDE(name, side)                                                                           \
    { name, KEY_CHOICE, .offset = (side) * sizeof(shoal_edge), .choices = edge_names }

/* One word for all four, or one for each. */
static bool read_edges(const key_place *place, json_t *value, void *field, shoal_error *error) {
    static const scene_key sides[] = {SIDE("west", SHOAL_WEST),
                                      SIDE("east", SHOAL_EAST),
                                      SIDE("south", SHOAL_SOUTH),
                                      SIDE("north", SHOAL_NORTH),
                                      {0}};
    if (!json_is_string(value))
        return key_read(place, &(scene_key){.kind = KEY_OBJECT, .keys = sides}, value, field,
                        error);
    for (const scene_key *side = sides; side->name; side++)
        if (!key_read(place, side, value, field, error))
            return false;
    return true;
}

/* [low, high], where null is no bound. */
static bool read_clamp(const key_place *place, json_t *value, void *field, shoal_error *error) {
    shoal_sim_def *def = field;
    float *bounds[] = {&def->clamp_low, &def->clamp_high};
    if (json_array_size(value) != COUNT(bounds))
        return refuse_value(place, value, "[low, high], with null for no bound", error);
    for (size_t i = 0; i < COUNT(bounds); i++) {
        json_t *bound = json_array_get(value, i);
        if (!json_is_null(bound) &&
            !key_read(place, &(scene_key){.kind = KEY_FLOAT}, bound, bounds[i], error))
            return false;
    }
    return true;
}

static bool read_series_list(const key_place *place, json_t *list, shoal_sim_def *def,
                             shoal_error *error) {
    const int32_t count = (int32_t)json_array_size(list);
    if (count == 0)
        return refuse_value(place, list, "some heights, or leave it out", error);
    float *heights = scene_allocate(place->loaded, (size_t)count, sizeof *heights, error);
    def->wave_series = heights;
    def->wave_series_count = count;
    return heights &&
           key_read(place, &(scene_key){.kind = KEY_FLOAT, .count = count}, list, heights, error);
}

/* Rows of a time and a height. The first row is the simulation's time 0. */
static bool read_timed_series(const key_place *place, const plane *table, shoal_sim_def *def,
                              shoal_error *error) {
    const size_t count = (size_t)table->height;
    const float *rows = table->data;
    const double interval = ((double)rows[2 * count - 2] - rows[0]) / (double)(count - 1);
    if (scene_value(place->loaded, "wave_series_interval"))
        return refuse(place, error, "has times of its own; remove wave_series_interval");
    float *heights = scene_allocate(place->loaded, count, sizeof *heights, error);
    if (!heights)
        return false;
    for (size_t i = 0; i < count; i++) {
        const double due = rows[0] + (double)i * interval;
        if (!(fabs(rows[2 * i] - due) < 0.1 * interval))
            return refuse(place, error, "has time %g in row %zu; use times that rise evenly",
                          rows[2 * i], i + 1);
        heights[i] = rows[2 * i + 1];
    }
    def->wave_series = heights;
    def->wave_series_count = table->height;
    def->wave_series_interval = interval;
    return true;
}

static bool read_series(const key_place *place, json_t *value, void *field, shoal_error *error) {
    shoal_sim_def *def = field;
    const plane *table =
        json_is_array(value) ? NULL : read_named_file(place, value, ROLE_FRAME, error);
    if (!table && !(json_is_array(value) && read_series_list(place, value, def, error)))
        return false;
    if (table && table->width > 1 && table->height > 1)
        return table->width == 2
                   ? read_timed_series(place, table, def, error)
                   : refuse(place, error, "has %d columns; use heights alone, or times and heights",
                            table->width);
    if (table) {
        def->wave_series = table->data;
        def->wave_series_count = table->width * table->height;
    }
    return scene_value(place->loaded, "wave_series_interval") ||
           refuse(place, error, "needs wave_series_interval, the seconds between its heights");
}

static bool read_comment(const key_place *place, json_t *value, void *field, shoal_error *error) {
    (void)field;
    const char *text;
    return key_read(place, &(scene_key){.kind = KEY_TEXT}, value, &text, error);
}

static const char *const model_names[] = {"shader", "ripple", "ocean", NULL};

const scene_key heading_keys[] = {
    {"version", KEY_CUSTOM, .read = read_version},
    {"comment", KEY_CUSTOM, .read = read_comment},
    {DEF(model, KEY_CHOICE), .choices = model_names},
    {0},
};

/* An alias is the original Unity shader's name. */
const scene_key simulation_keys[] = {
    {DEF(width, KEY_INT), .low = 1, .high = SHOAL_MAX_SIDE},
    {DEF(height, KEY_INT), .low = 1, .high = SHOAL_MAX_SIDE},
    {DEF(dt, KEY_DOUBLE), .low = 1e-9, .high = 1e9},
    {DEF(cell_size, KEY_DOUBLE), .low = 1e-9, .high = 1e9},
    {DEF(origin_x, KEY_DOUBLE)},
    {DEF(origin_y, KEY_DOUBLE)},
    {DEF(sea_level, KEY_DOUBLE)},
    {"edges", KEY_CUSTOM, .offset = offsetof(scene, def.edges), .read = read_edges},

    {DEF(c_shallow, KEY_FLOAT), .models = SHADER},
    {DEF(c_deep, KEY_FLOAT), .models = SHADER},
    {DEF(damping_shallow, KEY_FLOAT), .models = SHADER, .alias = "DShallow"},
    {DEF(damping_deep, KEY_FLOAT), .models = SHADER, .alias = "DDeep"},
    {DEF(advection, KEY_FLOAT), .models = SHADER, .alias = "DepthAdvectionStrength"},
    {DEF(break_depth, KEY_FLOAT), .models = SHADER},
    {DEF(break_amplitude, KEY_FLOAT), .models = SHADER, .alias = "BreakMaxAmplitude"},
    {DEF(break_sharpness, KEY_FLOAT), .models = SHADER},

    {DEF(a, KEY_FLOAT), .models = RIPPLE},
    {DEF(b, KEY_FLOAT), .models = RIPPLE},
    {DEF(k, KEY_FLOAT), .models = RIPPLE},
    {"clamp", KEY_CUSTOM, .offset = offsetof(scene, def), .models = RIPPLE, .read = read_clamp},

    {DEF(gravity, KEY_FLOAT), .models = OCEAN},
    {DEF(damping, KEY_FLOAT), .models = OCEAN},
    {DEF(settle, KEY_FLOAT), .models = OCEAN},
    {DEF(breaking, KEY_FLOAT), .models = OCEAN},
    {DEF(wave_height, KEY_FLOAT), .models = OCEAN},
    {DEF(wave_period, KEY_FLOAT), .models = OCEAN},
    {DEF(wave_direction, KEY_FLOAT), .models = OCEAN},
    {DEF(wave_depth, KEY_FLOAT), .models = OCEAN},
    {DEF(wave_series_interval, KEY_DOUBLE), .models = OCEAN},
    {"wave_series", KEY_CUSTOM, .offset = offsetof(scene, def), .models = OCEAN,
     .read = read_series},

    {DEF(rest_height, KEY_FLOAT)},
    {DEF(foam_lifetime, KEY_FLOAT)},
    {DEF(foam_gain, KEY_FLOAT)},
    {DEF(max_steps, KEY_INT)},
    {DEF(max_events, KEY_INT)},

    /* Last, since reading them takes the size, the cell size and the sea level. */
    {BED(depth), .models = SHADER, .role = ROLE_TEXTURE},
    {BED(terrain), .models = OCEAN, .role = ROLE_TERRAIN},
    {BED(obstacles), .role = ROLE_TEXTURE},
    {BED(sources), .role = ROLE_FRAME},
    {"initial", KEY_PLANE, .offset = offsetof(scene, initial), .role = ROLE_FRAME,
     .alias = "State"},
    {"previous", KEY_PLANE, .offset = offsetof(scene, previous), .role = ROLE_FRAME,
     .alias = "PState"},
    {0},
};
