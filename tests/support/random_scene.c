#include "support/random_scene.h"

#include <shoal/gpu/exact.h>
#include <stdio.h>
#include <stdlib.h>

static void choose_numbers(rng *stream, shoal_sim_def *def) {
    def->c_shallow = random_float(stream, 2, 12);
    def->c_deep = random_float(stream, 15, 40);
    def->damping_shallow = random_float(stream, 0.3f, 2);
    def->damping_deep = random_float(stream, 0, 0.4f);
    def->advection = random_float(stream, -0.3f, 0.3f);
    def->break_depth = random_float(stream, 0.2f, 0.6f);
    def->break_amplitude = random_float(stream, 0.02f, 0.2f);
    def->break_sharpness = random_float(stream, 1, 4);
    def->b = random_float(stream, 0.95f, 1);
    def->a = random_int(stream, 0, 1) ? 2 * def->b : 1 + def->b;
    def->k = random_float(stream, 0.1f, 0.48f);
    def->clamp_low = random_float(stream, -0.6f, -0.1f);
    def->clamp_high = random_float(stream, 0.1f, 0.6f);
    def->cell_size = random_float(stream, 1, 2);
    if (def->model == SHOAL_MODEL_OCEAN)
        def->dt = random_float(stream, 0.03f, 0.2f);
}

static void choose_edges(rng *stream, shoal_sim_def *def) {
    for (int32_t side = 0; side < 4; side += 2) {
        const bool room = (side ? def->height : def->width) > 2 * SHOAL_OPEN_EDGE_CELLS;
        for (int32_t end = side; end < side + 2; end++) {
            if (def->model == SHOAL_MODEL_RIPPLE && random_int(stream, 0, 1))
                def->edges[end] = SHOAL_EDGE_ZERO;
            else if (room && random_int(stream, 0, 3))
                def->edges[end] = SHOAL_EDGE_OPEN;
        }
        if (def->model == SHOAL_MODEL_RIPPLE && random_int(stream, 0, 1))
            def->edges[side] = def->edges[side + 1] = SHOAL_EDGE_WRAP;
    }
    if (def->edges[SHOAL_WEST] != SHOAL_EDGE_OPEN || def->height < 8)
        return;
    static const float record[] = {0, 0.1f, 0.3f, -0.2f, -0.3f, 0.2f, 0.05f};
    def->wave_direction = random_float(stream, -60, 60);
    def->wave_period = random_float(stream, 2, 8);
    if (random_int(stream, 0, 2)) {
        def->wave_height = random_float(stream, 0.2f, 1);
    } else {
        def->wave_series = record;
        def->wave_series_count = sizeof record / sizeof *record;
        def->wave_series_interval = 0.7;
    }
}

static void fill_planes(rng *stream, random_scene *scene, uint32_t features) {
    const int32_t width = scene->def.width, height = scene->def.height;
    const float phase = random_float(stream, 0, 1);
    const int32_t wall_x = random_int(stream, 0, width), wall_y = random_int(stream, 0, height);
    const int32_t drop_x = random_int(stream, 0, width), drop_y = random_int(stream, 0, height);
    const bool ocean = scene->def.model == SHOAL_MODEL_OCEAN, solids = features & WITH_SOLIDS;
    for (int32_t i = 0; i < width * height; i++) {
        const int32_t x = i % width, y = i / width;
        const float hills = shoal_sine(phase + (float)x / 150) * shoal_sine((float)y / 70 + 0.2f);
        const float depth = 0.45f + 0.6f * hills + random_float(stream, 0, 0.02f);
        const float wet = shoal_clamp(depth, 0.01f, 1);
        scene->floor[i] = ocean ? -8 * (solids && x > 20 ? depth : wet) : wet;
        if (solids && ((!ocean && depth < 0) || (x == wall_x && y % 9 != 4) ||
                       (y == wall_y && x % 40 < 25 && x > 20)))
            scene->obstacles[i] = 1;
        if (features & WITH_CALM && (abs(x - drop_x) > 6 || abs(y - drop_y) > 6))
            continue;
        if (random_int(stream, 0, 200) == 0)
            scene->sources[i] = random_float(stream, -0.002f, 0.002f);
        scene->current[i] = 0.3f * shoal_sine((float)(x + 2 * y) / 23 + phase);
        scene->previous[i] = scene->current[i] + random_float(stream, -0.03f, 0.03f);
    }
}

random_scene random_scene_make(rng *stream, shoal_model model, int32_t width, int32_t height,
                               uint32_t features) {
    random_scene scene = {.floor = new_plane(width, height),
                          .obstacles = new_plane(width, height),
                          .sources = new_plane(width, height),
                          .current = new_plane(width, height),
                          .previous = new_plane(width, height)};
    shoal_sim_def *def = &scene.def;
    shoal_sim_defaults(def, sizeof *def);
    def->model = model;
    def->width = width;
    def->height = height;
    choose_numbers(stream, def);
    if (features & WITH_EDGES)
        choose_edges(stream, def);
    fill_planes(stream, &scene, features);
    def->bed.depth = def->bed.terrain = shoal_view_of(scene.floor, width, height);
    def->bed.obstacles = shoal_view_of(scene.obstacles, width, height);
    if (features & WITH_SOURCES)
        def->bed.sources = shoal_view_of(scene.sources, width, height);
    def->foam_lifetime = features & WITH_FOAM ? 0.5f : 0;
    def->rest_height = features & WITH_CALM ? 1e-3f : 0;
    return scene;
}

void random_scene_free(random_scene *scene) {
    free(scene->floor);
    free(scene->obstacles);
    free(scene->sources);
    free(scene->current);
    free(scene->previous);
}

shoal_sim *random_scene_start(const random_scene *scene, const shoal_host *host) {
    const int32_t width = scene->def.width, height = scene->def.height;
    shoal_sim *sim;
    shoal_error error;
    if (shoal_sim_create(&scene->def, host, &sim, &error) != SHOAL_OK ||
        shoal_sim_set_state(sim, shoal_view_of(scene->current, width, height),
                            shoal_view_of(scene->previous, width, height), &error) != SHOAL_OK) {
        fprintf(stderr, "a %dx%d random scene was refused: %s\n", width, height, error.message);
        exit(EXIT_FAILURE);
    }
    return sim;
}

uint64_t state_hash(const shoal_sim *sim) {
    return shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_HEIGHT)) +
           3 * shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_PREVIOUS)) +
           5 * shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_FOAM));
}
