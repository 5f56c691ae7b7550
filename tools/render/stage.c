#include "render/stage.h"

#include <stdlib.h>
#include <string.h>

#include "render/water.h"
#include "util/progress.h"
#include "util/util.h"

enum {
    MOST_FOCUS_CELLS = 512,
    MOST_STEEPENING = 30
};

static vec linear_colour(const float srgb[3]) {
    vec colour = grey(0);
    for (int32_t c = 0; c < 3; c++)
        colour[c] = srgb[c] < 0.04045f ? srgb[c] / 12.92f : powf((srgb[c] + 0.055f) / 1.055f, 2.4f);
    return colour;
}

/* Light that has crossed `clarity` of water has the shallow colour. */
static void mix_colours(stage *set) {
    const vec shallow = linear_colour(set->dials.shallow_colour);
    for (int32_t c = 0; c < 3; c++)
        set->absorbing[c] = -logf(clamp(shallow[c], 1e-3f, 0.99f)) / set->dials.clarity;
    set->deep_colour = linear_colour(set->dials.deep_colour);
    set->foam_colour = linear_colour(set->dials.foam_colour);
}

static bool bake_coast(stage *set, shoal_error *error) {
    const ground *land = &set->land;
    shoal_coast_def def;
    shoal_coast_defaults(&def, sizeof def);
    def.terrain = shoal_view_of(land->heights, land->width, land->height);
    const double west = land->corner[X] - 0.5 * land->cell;
    const double south = land->corner[Y] - 0.5 * land->cell;
    def.bounds = (shoal_bounds){west, south, west + (double)land->cell * land->width,
                                south + (double)land->cell * land->height};
    def.min_radius = set->dials.min_radius;
    return shoal_coast_bake(&def, &set->host, &set->coast, error) == SHOAL_OK;
}

/* Each surface gets one thread, since rows of the picture are what threads share. */
static bool create_sea(stage *set, shoal_error *error) {
    const look *dials = &set->dials;
    if (dials->swell_height == 0)
        return true;
    shoal_surface_def def;
    shoal_surface_defaults(&def, sizeof def);
    def.wave_height = dials->swell_height;
    def.wavelength = dials->swell_length;
    def.wave_direction = dials->swell_direction;
    def.wave_spread = dials->swell_spread;
    def.choppiness = dials->choppiness;
    def.shore_waves = dials->shore_waves;
    def.shore_foam = dials->shore_foam;
    def.shore_steepness = dials->shore_steepness;
    def.origin_x = -set->centre[X] / dials->scale;
    def.origin_y = -set->centre[Y] / dials->scale;
    /* These shares give two sines the significant height, 4 sqrt(sum of a^2 / 2). */
    const shoal_wave sines[] = {{.amplitude = 0.3f * dials->swell_height,
                                 .wavelength = dials->swell_length,
                                 .direction = dials->swell_direction - dials->swell_spread},
                                {.amplitude = 0.187f * dials->swell_height,
                                 .wavelength = 0.62f * dials->swell_length,
                                 .direction = dials->swell_direction + dials->swell_spread}};
    if (dials->setting == SETTING_POOL) {
        def.waves = sines;
        def.wave_count = COUNT(sines);
    } else if (!bake_coast(set, error)) {
        return false;
    }
    def.coast = set->coast;
    shoal_host alone = set->host;
    alone.threads = 1;
    return shoal_surface_create(&def, &alone, &set->sea, error) == SHOAL_OK;
}

static bool create_ripples(stage *set, shoal_error *error) {
    /* Foam changes no height, so breakers get some even where the scene has not asked for it. */
    scene foaming = *set->script;
    if (foaming.def.model == SHOAL_MODEL_OCEAN && !scene_value(&foaming, "foam_lifetime"))
        foaming.def.foam_lifetime = 3;
    if (!scene_create_sim(&foaming, &set->host, &set->sim, error))
        return false;
    if (!scene_makes_waves(set->script) && !set->script->def.bed.obstacles.data)
        return true;
    shoal_surface_def def;
    shoal_surface_defaults(&def, sizeof def);
    def.sim = set->sim;
    def.shore_foam = set->dials.shore_foam;
    def.contact_width = set->dials.setting == SETTING_POOL ? 0 : lesser(set->dials.scale, 1000);
    shoal_host alone = set->host;
    alone.threads = 1;
    return shoal_surface_create(&def, &alone, &set->ripples, error) == SHOAL_OK;
}

static bool create_textures(stage *set, shoal_error *error) {
    set->patterns = malloc(3 * sizeof(texture));
    if (!set->patterns)
        return fail(error, "there is no memory for the textures");
    set->wind = set->patterns + 1;
    set->caustics = set->patterns + 2;
    paint_patterns(set->patterns);
    if (!scene_makes_waves(set->script) || set->dials.setting != SETTING_POOL)
        return true;
    focus_map *focus = &set->focus;
    focus->cell = greater(set->size[X], set->size[Y]) / MOST_FOCUS_CELLS;
    focus->width = round_down(set->size[X] / focus->cell) + 2;
    focus->height = round_down(set->size[Y] / focus->cell) + 2;
    focus->corner = -0.5f * set->size;
    /* Two parts of the normal for each of four rays to a cell. */
    const size_t cells = (size_t)focus->width * (size_t)focus->height;
    focus->light = calloc(9 * cells, sizeof(float));
    if (!focus->light)
        return fail(error, "there is no memory for the caustics");
    focus->normals = focus->light + cells;
    return true;
}

scene scene_of_terrain(const char *name, const plane *terrain) {
    scene script = {.name = name};
    shoal_sim_def *def = &script.def;
    shoal_sim_defaults(def, sizeof *def);
    def->model = SHOAL_MODEL_OCEAN;
    def->width = terrain->width;
    def->height = terrain->height;
    def->cell_size = terrain->cell_size > 0 ? terrain->cell_size : 1;
    def->origin_x = terrain->origin_x;
    def->origin_y = terrain->origin_y;
    def->sea_level = terrain->sea_level;
    def->bed.terrain = plane_view(terrain);
    return script;
}

bool stage_create(stage *made, const scene *script, const look *dials, const shoal_host *host,
                  shoal_error *error) {
    const shoal_sim_def *def = &script->def;
    *made = (stage){.dials = *dials,
                    .script = script,
                    .host = *host,
                    .centre = {def->origin_x + 0.5 * def->cell_size * (def->width - 1),
                               def->origin_y + 0.5 * def->cell_size * (def->height - 1),
                               def->sea_level}};
    choose_dials(&made->dials, script);
    made->size =
        (vec){(float)def->width, (float)def->height} * (float)(def->cell_size / made->dials.scale);
    made->bodies.boats = made->dials.setting == SETTING_COAST;
    made->ripple_height = isnan(dials->ripple_height) ? 1 : dials->ripple_height;
    made->ripple_normal = isnan(dials->ripple_normal) ? MOST_STEEPENING : dials->ripple_normal;
    mix_colours(made);
    if ((script->json && !create_ripples(made, error)) ||
        !ground_create(&made->land, def, &made->dials, error) || !create_sea(made, error) ||
        !create_textures(made, error)) {
        stage_free(made);
        return false;
    }
    ground_add_obstacles(&made->land, def, &made->dials);
    return true;
}

void stage_free(stage *set) {
    shoal_surface_destroy(set->sea);
    shoal_surface_destroy(set->ripples);
    shoal_coast_destroy(set->coast);
    shoal_sim_destroy(set->sim);
    ground_free(&set->land);
    free(set->patterns);
    free(set->focus.light);
    *set = (stage){0};
}

typedef struct roughness {
    float tallest; /* in stage units */
    float slope;   /* typical of where there are waves: each cell counts by its own slope */
} roughness;

static roughness measure_ripples(const stage *set) {
    const shoal_view heights = shoal_sim_view(set->sim, SHOAL_FIELD_HEIGHT);
    float tallest = 0;
    double rises = 0, squares = 0;
    for (int32_t y = 0; y < heights.height; y++) {
        const float *row = (const float *)((const char *)heights.data + y * heights.y_stride);
        const float *south = y ? (const float *)((const char *)row - heights.y_stride) : row;
        for (int32_t x = 0; x < heights.width; x++) {
            tallest = greater(tallest, fabsf(row[x]));
            /* A solid cell holds 0, and the step up from one is not a wave. */
            if (x == 0 || row[x] == 0 || row[x - 1] == 0 || south[x] == 0)
                continue;
            const double east = row[x] - row[x - 1], north = row[x] - south[x];
            squares += east * east + north * north;
            rises += sqrt(east * east + north * north);
        }
    }
    const double rise = rises > 0 ? squares / rises : 0;
    return (roughness){tallest / set->dials.scale, (float)(rise / set->script->def.cell_size)};
}

/* Only the ocean model's heights are metres, and its long waves are too gentle to see. So unless
 * the dials say otherwise, a pool's ripples are kept from slopping over the deck, and faint slopes
 * are steepened. Neither factor rises again in a sequence, so waves are seen to die away. */
static void measure_water(stage *set) {
    const look *dials = &set->dials;
    const roughness ripples = set->ripples ? measure_ripples(set) : (roughness){0};
    if (isnan(dials->ripple_height) && set->script->def.model != SHOAL_MODEL_OCEAN)
        set->ripple_height = lesser(set->ripple_height, 0.12f / (ripples.tallest + 1e-20f));
    if (isnan(dials->ripple_normal)) {
        const float wanted = 0.16f / (ripples.slope * set->ripple_height + 1e-20f);
        set->ripple_normal = clamp(wanted, 1, set->ripple_normal);
    }
    const float breakers = set->coast ? dials->shore_waves : 0;
    set->reach = 1e-3f + 1.2f * ripples.tallest * set->ripple_height +
                 dials->swell_height * (1 + breakers / 2);
}

static void place_bodies(stage *set) {
    const float scale = set->dials.scale;
    props *all = &set->bodies;
    all->count = 0;
    for (int32_t i = 0; i < set->script->event_count && all->count < MOST_PROPS; i++) {
        const shoal_body *leg = &set->script->events[i].body;
        const double share = (set->time - leg->time) / leg->duration;
        if (!set->script->events[i].is_body || share < 0 || share >= 1)
            continue;
        const vec from = {(float)(leg->from_x - set->centre[X]),
                          (float)(leg->from_y - set->centre[Y])};
        const vec way = {(float)(leg->to_x - leg->from_x), (float)(leg->to_y - leg->from_y)};
        prop body = {(from + way * (float)share) / scale,
                     level_length(way) > 0 ? unit(way) : (vec){1},
                     greater(leg->radius, 2 * (float)set->script->def.cell_size) / scale};
        water_point under;
        water_query(set, &body.centre, 1, &under);
        body.centre[Z] = all->boats ? 0.5f * under.height : under.height + 0.75f * body.radius;
        all->items[all->count++] = body;
    }
}

/* Light bends by a quarter of the slope as it enters water (1 - 1/1.333), and lands that share of
 * the depth aside. */
static bool focus_light(stage *set, shoal_error *error) {
    const focus_map *focus = &set->focus;
    const int32_t columns = 2 * focus->width, rows = 2 * focus->height;
    const double step = 0.5 * focus->cell * set->dials.scale;
    float *east = focus->normals, *north = east + (ptrdiff_t)columns * rows;
    const shoal_surface_grid grid = {
        .x = set->centre[X] + (double)focus->corner[X] * set->dials.scale - step / 2,
        .y = set->centre[Y] + (double)focus->corner[Y] * set->dials.scale - step / 2,
        .step_x = step,
        .step_y = step,
        .normal = {shoal_buffer_of(east, columns, rows), shoal_buffer_of(north, columns, rows)}};
    if (shoal_surface_export(set->ripples, set->time, &grid, error) != SHOAL_OK)
        return false;
    memset(focus->light, 0, (size_t)focus->width * (size_t)focus->height * sizeof(float));
    for (int32_t y = 0; y < rows; y++)
        for (int32_t x = 0; x < columns; x++) {
            const vec enters = 0.5f * (vec){(float)x, (float)y} - (vec){0.25f, 0.25f};
            const vec normal = {*east++, *north++};
            const float depth = -ground_height(&set->land, focus->corner + enters * focus->cell);
            /* Far past the focus the pattern is only a blur. */
            const float throw =
                0.25f * clamp(depth, 0, 0.6f) * set->ripple_height * set->ripple_normal;
            const vec lands = enters - normal * (throw / focus->cell);
            scatter_light(focus->light, focus->width, focus->height, lands, 0.25f);
        }
    return true;
}

/* In short batches, so that a progress bar can move between them. */
static bool simulate_to(stage *set, double time, shoal_error *error) {
    shoal_sim_info info;
    shoal_sim_get_info(set->sim, &info, sizeof info);
    const int64_t batch = 64 + (INT64_C(1) << 28) / ((int64_t)info.width * info.height);
    const int64_t steps = llround(time / info.dt) - info.steps;
    progress bar = progress_start("simulating");
    bool ok = true;
    for (int64_t done = 0; ok && done < steps; done += batch) {
        progress_update(&bar, (double)done / (double)steps);
        ok = scene_step(set->script, set->sim, steps - done < batch ? steps - done : batch, error);
    }
    progress_end(&bar);
    return ok;
}

bool stage_advance(stage *set, double time, shoal_error *error) {
    if (set->ripples && !simulate_to(set, time, error))
        return false;
    set->time = time;
    set->sea_time = set->dials.setting == SETTING_POOL ? time : time / sqrtf(set->dials.scale);
    measure_water(set);
    place_bodies(set);
    /* A deep-water wave's period is 0.8 sqrt(length), and the longest is a third of its tile. */
    paint_caustics(set->caustics, set->wind,
                   set->sea_time / (1.2 * sqrtf(set->dials.caustics_size)));
    paint_ripples(set->wind, set->sea_time / (0.46 * sqrtf(set->dials.normal_a_size)));
    return !set->focus.light || focus_light(set, error);
}
