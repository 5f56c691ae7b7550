/* Scenes for the tests' GPU. */
#include <math.h>
#include <stdlib.h>

#include "validate/port.h"

static float *copy_of(const float *plane, const shoal_sim_def *def) {
    if (!plane)
        return NULL;
    float *copy = new_plane(def->width, def->height);
    memcpy(copy, plane, (size_t)def->width * (size_t)def->height * sizeof *copy);
    return copy;
}

static void point_at_planes(world *scene) {
    shoal_sim_def *def = &scene->def;
    const shoal_view bed = shoal_view_of(scene->bed, def->width, def->height);
    def->bed.depth = def->bed.terrain = bed; /* a model ignores the one that it does not use */
    def->bed.obstacles = shoal_view_of(scene->obstacles, def->width, def->height);
    def->bed.sources = shoal_view_of(scene->sources, def->width, def->height);
}

static void add_swell(world *scene, float height, rng *stream) {
    const float across = random_float(stream, -0.6f, 0.6f),
                along = random_float(stream, -0.6f, 0.6f);
    const float phase = random_float(stream, 0, 6.3f), turn = 0.35f * hypotf(across, along);
    for (int32_t y = 0, i = 0; y < scene->def.height; y++)
        for (int32_t x = 0; x < scene->def.width; x++, i++)
            for (int32_t age = 0; age < 2; age++)
                scene->start[age][i] +=
                    height * sinf(across * (float)x + along * (float)y + phase - turn * (float)age);
}

static void shape_bed(world *scene, rng *stream) {
    const int32_t width = scene->def.width, height = scene->def.height;
    const float bend = random_float(stream, 0, 6.3f);
    for (int32_t y = 0, i = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++, i++) {
            const float east = (float)x / (float)width, north = (float)y / (float)height;
            const float depth = 1.05f - 0.8f * east - 0.25f * north +
                                0.12f * sinf(9 * north + 4 * east + bend) +
                                random_float(stream, -0.01f, 0.01f);
            scene->bed[i] = scene->def.model == SHOAL_MODEL_OCEAN ? 0.7f - 6 * depth
                                                                  : fminf(1, fmaxf(0, depth));
            const bool pier =
                x > width / 3 && x < width / 2 && y >= height / 4 && y < height / 4 + 3;
            scene->obstacles[i] = pier || random_int(stream, 0, 150) == 0 ? 1.0f : 0.0f;
            if (scene->sources && abs(x - width / 4) < 6 && abs(y - height / 3) < 5)
                scene->sources[i] = random_float(stream, 0.01f, 0.03f);
        }
    }
}

world make_world(shoal_model model, int32_t width, int32_t height, bool sources, rng *stream) {
    world scene = {.bed = new_plane(width, height),
                   .obstacles = new_plane(width, height),
                   .sources = sources ? new_plane(width, height) : NULL,
                   .start = {new_plane(width, height), new_plane(width, height)}};
    shoal_sim_def *def = &scene.def;
    shoal_sim_defaults(def, sizeof *def);
    def->model = model;
    def->width = width;
    def->height = height;
    def->clamp_low = -0.35f;
    def->clamp_high = 0.35f;
    if (model == SHOAL_MODEL_OCEAN) {
        def->dt = 0.05;
        def->damping = 0.2f;
        def->settle = 0.5f;
    }
    shape_bed(&scene, stream);
    for (int32_t swell = 0; swell < 4; swell++)
        add_swell(&scene, 0.2f, stream);
    point_at_planes(&scene);
    return scene;
}

world copy_world(const world *from) {
    const shoal_sim_def *def = &from->def;
    world scene = {*def,
                   copy_of(from->bed, def),
                   copy_of(from->obstacles, def),
                   copy_of(from->sources, def),
                   {copy_of(from->start[0], def), copy_of(from->start[1], def)}};
    point_at_planes(&scene);
    return scene;
}

void free_world(world *owned) {
    free(owned->bed);
    free(owned->obstacles);
    free(owned->sources);
    free(owned->start[0]);
    free(owned->start[1]);
}

static float random_scale(rng *stream, float low, float high) {
    return expf(random_float(stream, logf(low), logf(high)));
}

static void vary_numbers(shoal_sim_def *def, rng *stream) {
    const float dt = random_scale(stream, 1e-3f, 0.5f);
    def->dt = dt;
    def->c_shallow = random_float(stream, 0, 0.6f) / dt * (float)(random_int(stream, 0, 9) > 0);
    def->c_deep = random_float(stream, 0.01f, 0.6f) / dt;
    def->damping_shallow = random_scale(stream, 1e-5f, 0.4f) / dt;
    def->damping_deep = random_scale(stream, 1e-5f, 0.4f) / dt;
    def->advection = random_float(stream, -1, 1) * random_scale(stream, 1e-4f, 0.1f) / dt;
    def->break_depth = random_float(stream, 0, 1.1f);
    def->break_amplitude = random_scale(stream, 1e-3f, 1);
    def->break_sharpness = random_scale(stream, 0.2f, 8);

    def->b = 1 - random_scale(stream, 1e-4f, 0.2f);
    def->a = random_int(stream, 0, 1) ? 2 * def->b : 1 + def->b;
    def->k = random_float(stream, 0.01f, 0.5f) * def->b;
    def->clamp_low = random_int(stream, 0, 1) ? -INFINITY : -random_float(stream, 0, 1);
    def->clamp_high = random_int(stream, 0, 1) ? INFINITY : random_float(stream, 0.1f, 1);
    const int32_t edge = def->model == SHOAL_MODEL_RIPPLE ? random_int(stream, 0, 2) : 0;
    for (int32_t side = 0; side < 4; side++)
        def->edges[side] = (shoal_edge)edge;

    /* The bed is never 10 m deep. */
    def->gravity = random_float(stream, 1, 25);
    def->cell_size = sqrt(def->gravity * 10.0) * dt / random_float(stream, 0.05f, 0.49f);
    def->sea_level = random_float(stream, -1, 1);
    def->damping = random_scale(stream, 1e-5f, 0.2f) / dt;
    def->settle = random_scale(stream, 1e-4f, 0.2f) / dt;
    def->breaking = random_float(stream, 0, 0.6f) / dt;
}

void vary_world(world *scene, rng *stream) {
    vary_numbers(&scene->def, stream);
    const int32_t kind = random_int(stream, 0, 7);
    /* Down through subnormal halves and shoal's floor to subnormal floats, from west to east. */
    const float fade = kind == 0 ? 100.0f : kind == 1 ? 20.0f : 0.0f;
    const float size = kind == 2 ? random_scale(stream, 1e-7f, 300) : 1;
    const float noise = kind == 3 || kind == 4 ? 0.5f : 0;
    const bool rough = random_int(stream, 0, 2) == 0, ocean = scene->def.model == SHOAL_MODEL_OCEAN;
    for (int32_t i = 0; i < scene->def.width * scene->def.height; i++) {
        const float east = (float)(i % scene->def.width) / (float)scene->def.width;
        const float scale = size * expf(-fade * east);
        for (int32_t age = 0; age < 2; age++)
            scene->start[age][i] =
                scale * (scene->start[age][i] + random_float(stream, -noise, noise));
        if (scene->sources)
            scene->sources[i] *= scale;
        if (rough)
            scene->bed[i] = ocean ? random_float(stream, -8, 1) : random_float(stream, 0, 1);
    }
}

style random_style(rng *stream) {
    const uint32_t bits = random_bits(stream);
    return (style){.arithmetic = (rounding)random_int(stream, 0, ROUNDING_COUNT - 1),
                   .stores = (rounding)random_int(stream, 0, ROUNDING_COUNT - 1),
                   .order = random_int(stream, 0, 2),
                   .fused = bits & 1,
                   .other_lerp = bits & 2,
                   .flushes = bits & 4,
                   .rough_tanh = bits & 8,
                   .leaks_sources = bits & 16,
                   .halves = (bits & 96) == 0,
                   .flushes_halves = bits & 128};
}

shoal_report judge_capture(const shoal_sim_def *scene, const shoal_validate_def *def,
                           const shoal_host *host, const capture *frames) {
    const int32_t width = frames->width, height = frames->height;
    shoal_error error;
    shoal_validator *validator;
    assert_ok(shoal_validator_create(scene, def, host, &validator, &error));
    void *halves = new_plane(width, height);
    const ptrdiff_t pitch = 2 * (ptrdiff_t)width;
    for (int32_t i = 0; i < frames->count; i++) {
        shoal_view view = shoal_view_of(frames->frames[i], width, height);
        if (frames->halves) {
            const shoal_buffer to = {halves, width, height, 2, pitch, SHOAL_FLOAT16};
            assert_ok(shoal_copy(view, to, &error));
            view = (shoal_view){halves, width, height, 2, pitch, SHOAL_FLOAT16};
        }
        assert_ok(shoal_validator_add(validator, view, &error));
    }
    shoal_report report;
    assert_ok(shoal_validator_report(validator, &report, sizeof report, &error));
    shoal_validator_destroy(validator);
    free(halves);
    return report;
}
