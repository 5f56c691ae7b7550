/* The scenes that can be asked for by name. Their terrain is made of + - * /, square roots and
 * noise alone, so that a run of one has the same hash on every platform. */
#include <shoal/gpu/exact.h>

#include "render/noise.h"
#include "render/vec.h"
#include "scene/scene.h"

#define JSON(...) #__VA_ARGS__

typedef float formula(float x, float y);

static bool fill(scene *loaded, shoal_view *view, formula *value_at, shoal_error *error) {
    const shoal_sim_def *def = &loaded->def;
    float *cells = scene_new_plane(loaded, view, error);
    for (int32_t j = 0; cells && j < def->height; j++)
        for (int32_t i = 0; i < def->width; i++)
            *cells++ = value_at((float)(def->origin_x + i * def->cell_size),
                                (float)(def->origin_y + j * def->cell_size));
    return cells != NULL;
}

/* Within about -1..1, with features `size` metres apart. */
static float rough(float x, float y, float size, int32_t octaves, int32_t stream) {
    return fractal_noise(x / size, y / size, octaves, 0.5f, 256, stream);
}

static float distance_to(float x, float y, float centre_x, float centre_y) {
    return level_length((vec){x - centre_x, y - centre_y});
}

/* ---- pool: 10 m by 6, with steps in one corner, drips and a ball ---- */

/* clang-format off */
static const char pool_text[] = JSON({
    "model": "ripple", "width": 400, "height": 240, "cell_size": 0.025,
    "a": 1.994, "b": 0.994, "k": 0.2, "foam_lifetime": 1.5,
    "ripples": [
        {"time": 0.0, "x": 7.2, "y": 4.2, "radius": 0.16, "height": 0.09},
        {"time": 0.5, "x": 7.2, "y": 4.2, "radius": 0.16, "height": 0.08},
        {"time": 1.0, "x": 7.2, "y": 4.2, "radius": 0.14, "height": 0.06},
        {"time": 1.4, "x": 7.2, "y": 4.2, "radius": 0.12, "height": 0.04},
        {"time": 1.0, "x": 4.3, "y": 1.8, "radius": 0.18, "height": 0.1},
        {"time": 1.5, "x": 4.3, "y": 1.8, "radius": 0.16, "height": 0.08},
        {"time": 2.0, "x": 4.3, "y": 1.8, "radius": 0.14, "height": 0.06},
        {"time": 2.4, "x": 4.3, "y": 1.8, "radius": 0.12, "height": 0.04},
        {"time": 2.7, "x": 4.3, "y": 1.8, "radius": 0.45, "height": 0, "foam": 0.8},
        {"time": 5.0, "x": 2.0, "y": 3.0, "radius": 0.25, "height": 0.12, "foam": 0.8},
        {"time": 7.0, "x": 8.0, "y": 1.5, "radius": 0.25, "height": 0.12, "foam": 0.8}],
    "bodies": [{"radius": 0.24, "draft": 0.012, "foam": 0.2, "path": [
        {"time": 0, "x": 1.6, "y": 3.3}, {"time": 3.5, "x": 4.4, "y": 4.0},
        {"time": 8, "x": 6.2, "y": 4.3}, {"time": 600, "x": 7, "y": 4.4}]}],
    "look": {"time": 3, "ripple_height": 2.5, "ripple_normal": 1, "sun_azimuth": 172, "sun_elevation": 46},
    "views": [
        {"name": "poolside", "from": [9.3, -0.9, 2.3], "at": [5.6, 2.6, -0.3], "fov": 60},
        {"name": "close", "from": [3.0, 0.2, 1.1], "at": [4.5, 2.6, -0.1], "fov": 62}]
});
/* clang-format on */

static float pool_floor(float x, float y) {
    const float floor = -1 - 0.7f * smoothstep(3, 8, x);
    const float step = (float)round_down(greater(x - 0.6f, 5.3f - y) / 0.35f);
    return greater(floor, -0.25f * (1 + greater(step, 0)));
}

/* The ripple model takes no notice of terrain, but the picture does. */
static bool shape_pool(scene *loaded, shoal_error *error) {
    return fill(loaded, &loaded->def.bed.terrain, pool_floor, error);
}

/* ---- beach: a bay that shelves at 1:25, with a headland to the north ---- */

/* clang-format off */
static const char beach_text[] = JSON({
    "model": "ocean", "width": 448, "height": 512, "cell_size": 2, "dt": 0.05,
    "origin_x": -560, "origin_y": -300, "foam_lifetime": 6,
    "edges": {"west": "open", "south": "open", "north": "open"},
    "bodies": [{"radius": 4, "draft": 0.35, "foam": 0.5, "path": [
        {"time": 0, "x": -230, "y": 60}, {"time": 40, "x": -420, "y": 420}]}],
    "sea": {"swell_height": 1.3, "swell_length": 60, "swell_direction": 12},
    "look": {"time": 22, "ripple_normal": 1},
    "views": [
        {"name": "drone", "from": [-38, -150, 21], "at": [-52, -40, 0], "fov": 64},
        {"name": "beach", "from": [10, -60, 4], "at": [-30, 0, 0], "fov": 65},
        {"name": "surf", "from": [-62, -70, 6], "at": [-30, -10, 0], "fov": 60}]
});
/* clang-format on */

static float beach_terrain(float x, float y) {
    const float inland = x + 0.0005f * y * y + 3 * shoal_sine(y / 130);
    const float dunes = smoothstep(25, 70, inland) * (2.5f + 2.5f * rough(x, y, 35, 3, 1));
    const float hills = smoothstep(70, 330, inland) * (45 + 35 * rough(x, y, 190, 5, 2));
    const float cape = distance_to(0.42f * x, y, -45, 530) + 35 * rough(x, y, 110, 3, 3);
    const float headland = smoothstep(165, 15, cape) * (62 + 22 * rough(x, y, 75, 4, 4));
    return inland / 25 + dunes + hills + headland;
}

static bool shape_beach(scene *loaded, shoal_error *error) {
    return fill(loaded, &loaded->def.bed.terrain, beach_terrain, error);
}

/* ---- lagoon: an island in water 1 to 2.5 m deep out to 330 m, and an islet 20 m in radius ---- */

/* clang-format off */
static const char lagoon_text[] = JSON({
    "model": "ocean", "width": 448, "height": 448, "cell_size": 2, "dt": 0.05,
    "origin_x": -447, "origin_y": -447, "foam_lifetime": 6, "edges": "open",
    "bodies": [{"radius": 4, "draft": 0.2, "foam": 0.8, "path": [
        {"time": 0, "x": -250, "y": 10}, {"time": 50, "x": -60, "y": -170},
        {"time": 100, "x": 180, "y": -150}]}],
    "sea": {"swell_height": 1, "swell_length": 45, "swell_direction": 30},
    "look": {"time": 20, "clarity": 5, "ripple_normal": 1},
    "views": [
        {"name": "drone", "from": [-215, -285, 62], "at": [-118, -112, 0], "fov": 60},
        {"name": "islet", "from": [-215, -235, 22], "at": [-150, -150, 0], "fov": 60},
        {"name": "beach", "from": [-75, -75, 5], "at": [-150, -110, 0], "fov": 65},
        {"name": "surf", "from": [-150, 10, 7], "at": [-95, -35, 0], "fov": 60}]
});
/* clang-format on */

static float lagoon_terrain(float x, float y) {
    const float out = distance_to(x, y, 0, 0), wander = rough(x, y, 130, 3, 5);
    const float shelf = clamp(-1.75f + 0.9f * rough(x, y, 150, 2, 6), -2.5f, -1);
    const float bed = shelf - 38 * smoothstep(330, 445, out + 18 * wander);
    const float inland = 112 + 26 * wander - out;
    const float peak = smoothstep(18, 125, inland) * (48 + 24 * rough(x, y, 55, 4, 7));
    const float island = inland / 16 + peak;
    const float ashore = 20 + 3 * rough(x, y, 30, 2, 8) - distance_to(x, y, -150, -150);
    const float islet = ashore / 8 + smoothstep(6, 19, ashore) * (4 + 2 * rough(x, y, 9, 2, 13));
    /* A beach runs down to the bed, and no further. */
    return greater(bed, out < 330 ? greater(island, islet) : bed);
}

static bool shape_lagoon(scene *loaded, shoal_error *error) {
    return fill(loaded, &loaded->def.bed.terrain, lagoon_terrain, error);
}

/* ---- harbour: a simulated swell that diffracts through the gap between two breakwaters ---- */

/* clang-format off */
static const char harbour_text[] = JSON({
    "model": "ocean", "width": 560, "height": 520, "cell_size": 1, "dt": 0.04,
    "origin_x": -280, "origin_y": -260, "foam_lifetime": 3, "foam_gain": 1.5,
    "edges": {"west": "open", "south": "open", "north": "open"},
    "wave_height": 1.7, "wave_period": 3, "damping": 0.004,
    "bodies": [{"radius": 3, "draft": 0.4, "foam": 0.9, "path": [
        {"time": 0, "x": 62, "y": -25}, {"time": 40, "x": 60, "y": -25},
        {"time": 60, "x": -50, "y": 0}, {"time": 90, "x": -240, "y": 10}]}],
    "sea": {"swell_height": 0.15, "swell_length": 9, "swell_direction": 25, "shore_waves": 0},
    "look": {"time": 54, "clarity": 3.5, "normal_a": 0.05, "normal_b": 0.06, "sun_azimuth": 190,
             "sun_elevation": 42, "ripple_normal": 1.25, "exposure": 0.3,
             "shallow_colour": [0.42, 0.82, 0.76], "deep_colour": [0.03, 0.22, 0.28]},
    "views": [
        {"name": "drone", "from": [150, -105, 88], "at": [22, -8, 0], "fov": 60},
        {"name": "quay", "from": [105, -75, 14], "at": [-20, 0, 0], "fov": 60}]
});
/* clang-format on */

/* A mound of rubble along a line, with a crest. */
static float breakwater(vec point, vec from, vec to) {
    const vec way = to - from;
    const vec nearest = from + way * saturate(dot(point - from, way) / dot(way, way));
    return 3.6f - 0.7f * level_length(point - nearest);
}

static float harbour_terrain(float x, float y) {
    const vec point = {x, y};
    const float inland = x - 125 + 0.0012f * y * y + 12 * rough(x, y, 90, 3, 9);
    const float hills = smoothstep(20, 190, inland) * (30 + 20 * rough(x, y, 110, 5, 10));
    const float bed = greater(inland / 12, -6 + 0.5f * rough(x, y, 70, 2, 11)) + hills;
    const float north = greater(breakwater(point, (vec){-45, 28}, (vec){-30, 115}),
                                breakwater(point, (vec){-30, 115}, (vec){125, 150}));
    const float south = greater(breakwater(point, (vec){-45, -28}, (vec){-25, -100}),
                                breakwater(point, (vec){-25, -100}, (vec){135, -130}));
    return greater(bed, greater(north, south) + 0.8f * rough(x, y, 3.3f, 1, 12));
}

/* A quay with three piers. */
static float harbour_obstacles(float x, float y) {
    const bool quay = x > 110 && x < 175 && fabsf(y) < 90;
    const bool pier = x > 55 && x < 111 && (fabsf(y) < 4 || fabsf(fabsf(y) - 50) < 4);
    return quay || pier ? 1.0f : 0.0f;
}

static bool shape_harbour(scene *loaded, shoal_error *error) {
    return fill(loaded, &loaded->def.bed.terrain, harbour_terrain, error) &&
           fill(loaded, &loaded->def.bed.obstacles, harbour_obstacles, error);
}

const scene_builtin scene_builtins[] = {
    {"pool", pool_text, shape_pool},
    {"beach", beach_text, shape_beach},
    {"lagoon", lagoon_text, shape_lagoon},
    {"harbour", harbour_text, shape_harbour},
    {0},
};
