#include "render/fields.h"

#include <string.h>

#include "io/io.h"
#include "render/water.h"
#include "util/util.h"

typedef enum source {
    FROM_SIM,   /* a shoal_field */
    FROM_WATER, /* 0 for the height and 1 for the foam */
    FROM_TERRAIN,
    FROM_COAST /* a shoal_coast_field */
} source;

struct named_field {
    const char *name, *title;
    colour_map map;
    source from;
    int32_t which;
};

static const named_field fields[] = {
    {"height", "simulated height", MAP_DIVERGING, FROM_SIM, SHOAL_FIELD_HEIGHT},
    {"velocity", "upward velocity", MAP_DIVERGING, FROM_SIM, SHOAL_FIELD_VELOCITY},
    {"foam", "simulated foam", MAP_SEQUENTIAL, FROM_SIM, SHOAL_FIELD_FOAM},
    {"depth", "depth", MAP_SEQUENTIAL, FROM_SIM, SHOAL_FIELD_DEPTH},
    {"sources", "sources", MAP_DIVERGING, FROM_SIM, SHOAL_FIELD_SOURCES},
    {"surface", "height of all the waves (m)", MAP_DIVERGING, FROM_WATER, 0},
    {"surface-foam", "foam of all the waves", MAP_SEQUENTIAL, FROM_WATER, 1},
    {"terrain", "terrain above sea level (m)", MAP_TERRAIN, FROM_TERRAIN, 0},
    {"distance", "distance to shore (m)", MAP_DIVERGING, FROM_COAST, SHOAL_COAST_DISTANCE},
    {"slope", "slope", MAP_SEQUENTIAL, FROM_COAST, SHOAL_COAST_SLOPE},
};

const named_field *field_find(const char *name, shoal_error *error) {
    explain(error, "--field is \"%.60s\"; use ", name);
    for (size_t i = 0; i < COUNT(fields); i++) {
        if (strcmp(name, fields[i].name) == 0)
            return &fields[i];
        explain(error, "%s%s, ", error->message, fields[i].name);
    }
    explain(error, "%sor values for any file of numbers", error->message);
    return NULL;
}

plain_style field_style(const named_field *field) {
    return (plain_style){.map = field->map,
                         .contours = field->from == FROM_TERRAIN || field->from == FROM_COAST};
}

static bool read_sim(const named_field *field, const stage *set, plane *values, plane *solid,
                     shoal_error *error) {
    if (!set->sim)
        return fail(error, "a terrain has no simulation, so no %s; use --field surface, or a scene",
                    field->name);
    return shoal_sim_export(set->sim, (shoal_field)field->which, 0, 0, plane_buffer(values),
                            error) == SHOAL_OK &&
           shoal_sim_export(set->sim, SHOAL_FIELD_SOLID, 0, 0, plane_buffer(solid), error) ==
               SHOAL_OK;
}

static void read_water(const named_field *field, const stage *set, plane *values, plane *solid) {
    const float cell = set->size[X] / (float)values->width;
    const int64_t cells = (int64_t)values->width * values->height;
    for (int64_t first = 0; first < cells; first += BATCH) {
        const int32_t count = cells - first < BATCH ? (int32_t)(cells - first) : BATCH;
        vec points[BATCH];
        water_point found[BATCH];
        for (int32_t i = 0; i < count; i++) {
            const int64_t x = (first + i) % values->width, y = (first + i) / values->width;
            points[i] = cell * (vec){(float)x + 0.5f, (float)y + 0.5f} - 0.5f * set->size;
        }
        water_query(set, points, count, found);
        for (int32_t i = 0; i < count; i++) {
            values->data[first + i] =
                field->which ? found[i].foam : found[i].height * set->dials.scale;
            /* Swash runs up the land. */
            const bool swash = field->which && found[i].foam > 0;
            solid->data[first + i] =
                ground_height(&set->land, points[i]) > 0 && !swash ? 1.0f : 0.0f;
        }
    }
}

static bool read_terrain(const named_field *field, const stage *set, plane *values,
                         shoal_error *error) {
    const shoal_sim_def *def = &set->script->def;
    if (!def->bed.terrain.data)
        return fail(error, "the scene has no terrain, so no %s; use --field depth", field->name);
    if (field->from == FROM_TERRAIN) {
        const bool copied = shoal_copy(def->bed.terrain, plane_buffer(values), error) == SHOAL_OK;
        for (int64_t i = 0; copied && i < (int64_t)def->width * def->height; i++)
            values->data[i] -= (float)def->sea_level;
        return copied;
    }
    shoal_coast_def bake;
    shoal_coast_defaults(&bake, sizeof bake);
    bake.terrain = def->bed.terrain;
    bake.sea_level = def->sea_level;
    bake.bounds = (shoal_bounds){0, 0, def->cell_size * def->width, def->cell_size * def->height};
    shoal_coast *coast = NULL;
    const bool ok = shoal_coast_bake(&bake, &set->host, &coast, error) == SHOAL_OK &&
                    shoal_copy(shoal_coast_view(coast, (shoal_coast_field)field->which),
                               plane_buffer(values), error) == SHOAL_OK;
    shoal_coast_destroy(coast);
    return ok;
}

bool field_draw(const named_field *field, const stage *set, plain_style style, picture *made,
                shoal_error *error) {
    const shoal_sim_def *def = &set->script->def;
    const bool moves = field->from == FROM_SIM || field->from == FROM_WATER;
    plane values = {0}, solid = {0};
    bool ok = plane_create(&values, def->width, def->height, error) &&
              (!moves || plane_create(&solid, def->width, def->height, error));
    if (ok && field->from == FROM_WATER)
        read_water(field, set, &values, &solid);
    else if (ok)
        ok = moves ? read_sim(field, set, &values, &solid, error)
                   : read_terrain(field, set, &values, error);
    char title[80];
    snprintf(title, sizeof title, "%s at %.6g s", field->title, set->time);
    style.title = moves ? title : field->title;
    style.solid = plane_view(&solid);
    ok = ok && plain_draw(plane_view(&values), &style, made, NULL, error);
    plane_free(&values);
    plane_free(&solid);
    return ok;
}
