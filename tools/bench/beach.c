#include "bench/beach.h"

#include <math.h>
#include <shoal/gpu/exact.h>

#include "util/util.h"

/* How far across the grid the waterline lies, and the depth gained per width out from it. The
 * shader model breaks where the depth is under 0.3, which is then a quarter of the width. */
#define WATERLINE 0.92f
#define SLOPE 1.2f

#define METRES_AT_FULL_DEPTH 2.0f

/* shoal_sine, unlike libm's, gives one scene and so one hash on every machine. */
static float waves_at(float x, float y, float step) {
    return 0.2f * shoal_sine((x + 0.2f * y - 0.4f * step) / 41) +
           0.1f * shoal_sine((0.8f * x - 0.6f * y - 0.4f * step) / 23);
}

/* Depths are shares of the full depth, and negative on land. */
static void shape_beach(plane *depths) {
    for (int32_t y = 0; y < depths->height; y++) {
        const float along = (float)y / (float)depths->height;
        const float bays = 0.04f * shoal_sine(2 * along) + 0.015f * shoal_sine(7 * along);
        for (int32_t x = 0; x < depths->width; x++)
            depths->data[(ptrdiff_t)y * depths->width + x] =
                SLOPE * (WATERLINE + bays - ((float)x + 0.5f) / (float)depths->width);
    }
}

/* Where a cell falls among the samples, when the first and last of each coincide. */
static double place_among(int32_t cell, int32_t cells, int32_t samples) {
    return cells > 1 ? (double)cell * (samples - 1) / (cells - 1) : 0;
}

static void stretch_terrain(const plane *terrain, double deepest, plane *depths) {
    for (int32_t y = 0; y < depths->height; y++) {
        const double row = place_among(y, depths->height, terrain->height);
        for (int32_t x = 0; x < depths->width; x++) {
            const double column = place_among(x, depths->width, terrain->width);
            const double depth = terrain->sea_level - plane_sample(terrain, column, row);
            depths->data[(ptrdiff_t)y * depths->width + x] = (float)fmax(depth / deepest, -1);
        }
    }
}

bool beach_create(beach *made, int32_t width, int32_t height, const plane *terrain,
                  shoal_error *error) {
    *made = (beach){.width = width, .height = height};
    const double deepest = terrain ? terrain->sea_level - plane_summarise(terrain).low : 0;
    if (terrain && !(deepest > 0))
        return fail(error, "the terrain has no water to time; raise --sea-level");
    plane *const planes[] = {&made->depth, &made->terrain, &made->obstacles, &made->current,
                             &made->previous};
    for (size_t i = 0; i < COUNT(planes); i++) {
        if (!plane_create(planes[i], width, height, error)) {
            beach_free(made);
            return false;
        }
    }
    if (terrain)
        stretch_terrain(terrain, deepest, &made->depth);
    else
        shape_beach(&made->depth);
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            const ptrdiff_t i = (ptrdiff_t)y * width + x;
            const float depth = made->depth.data[i];
            const float wet = depth > 0 ? 1.0f : 0.0f;
            made->depth.data[i] = shoal_clamp(depth, 0, 1);
            made->terrain.data[i] = -METRES_AT_FULL_DEPTH * depth;
            made->obstacles.data[i] = 1 - wet;
            made->current.data[i] = shoal_floor(wet * waves_at((float)x, (float)y, 0));
            made->previous.data[i] = shoal_floor(wet * waves_at((float)x, (float)y, -1));
        }
    }
    return true;
}

void beach_free(beach *owned) {
    plane_free(&owned->depth);
    plane_free(&owned->terrain);
    plane_free(&owned->obstacles);
    plane_free(&owned->current);
    plane_free(&owned->previous);
}

shoal_sim_def beach_def(const beach *scene, shoal_model model) {
    shoal_sim_def def;
    shoal_sim_defaults(&def, sizeof def);
    def.model = model;
    def.cell_size = 0.2; /* ocean waves then cross cells about as fast as the shader's do */
    def.bed.depth = plane_view(&scene->depth);
    def.bed.terrain = plane_view(&scene->terrain);
    def.bed.obstacles = plane_view(&scene->obstacles);
    return def;
}

bool beach_write(const beach *scene, const char *directory, shoal_error *error) {
    const shoal_sim_def def = beach_def(scene, SHOAL_MODEL_SHADER);
    json_t *file = json_pack(
        "{s:s, s:i, s:i, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:f}", "model", "shader", "width",
        scene->width, "height", scene->height, "dt", def.dt, "cShallow", (double)def.c_shallow,
        "cDeep", (double)def.c_deep, "DShallow", (double)def.damping_shallow, "DDeep",
        (double)def.damping_deep, "DepthAdvectionStrength", (double)def.advection, "BreakDepth",
        (double)def.break_depth, "BreakMaxAmplitude", (double)def.break_amplitude, "BreakSharpness",
        (double)def.break_sharpness);
    const struct {
        const char *key, *name;
        const plane *cells;
    } planes[] = {{"depth", "depth.npy", &scene->depth},
                  {"obstacles", "obstacles.npy", &scene->obstacles},
                  {"initial", "initial.npy", &scene->current},
                  {"previous", "previous.npy", &scene->previous}};
    char path[4096];
    bool written = make_directory(directory, error);
    for (size_t i = 0; written && i < COUNT(planes); i++) {
        json_object_set_new(file, planes[i].key, json_string(planes[i].name));
        snprintf(path, sizeof path, "%s/%s", directory, planes[i].name);
        written = write_plane(path, plane_view(planes[i].cells), error);
    }
    snprintf(path, sizeof path, "%s/scene.json", directory);
    written = written && write_json(path, file, error);
    json_decref(file);
    return written;
}
