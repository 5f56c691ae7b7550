#include "bench/features.h"

#include <shoal/gpu/exact.h>
#include <stdlib.h>

#include "util/util.h"

enum {
    BODIES = 32,
    TICK_QUERIES = 512,
    QUERIES = 4096
};

static bool make_planes(trial *run, size_t count, shoal_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!plane_create(&run->planes[i], run->scene->width, run->scene->height, error))
            return false;
    return true;
}

static uint64_t hash_planes(const trial *run) {
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT(run->planes); i++)
        hash = 3 * hash + shoal_hash(plane_view(&run->planes[i]));
    return hash;
}

/* ---- Stepping ---- */

static bool make_sim(trial *run, shoal_error *error) {
    const shoal_sim_def def = beach_def(run->scene, run->feature->model);
    return !shoal_sim_create(&def, &run->host, &run->sim, error);
}

/* The first step after a new state looks for still water, as only every 32nd does. */
static bool start_from(trial *run, const plane *current, const plane *previous,
                       shoal_error *error) {
    shoal_sim_reset(run->sim);
    return !shoal_sim_set_state(run->sim, plane_view(current), plane_view(previous), error) &&
           !shoal_sim_step(run->sim, 1, error);
}

static bool rewind_sim(trial *run, shoal_error *error) {
    return start_from(run, &run->scene->current, &run->scene->previous, error);
}

static bool step(trial *run, shoal_error *error) {
    return !shoal_sim_step(run->sim, run->feature->steps, error);
}

static uint64_t hash_heights(const trial *run) {
    return shoal_hash(shoal_sim_view(run->sim, SHOAL_FIELD_HEIGHT));
}

/* The beach's waves times a factor, over the middle share of each side; the rest is flat. */
static bool make_altered_sim(trial *run, float factor, double share, shoal_error *error) {
    const beach *scene = run->scene;
    if (!make_sim(run, error) || !make_planes(run, 2, error))
        return false;
    for (int32_t y = 0; y < scene->height; y++) {
        for (int32_t x = 0; x < scene->width; x++) {
            const ptrdiff_t i = (ptrdiff_t)y * scene->width + x;
            const bool inside = abs(2 * x - scene->width) <= share * scene->width &&
                                abs(2 * y - scene->height) <= share * scene->height;
            run->planes[0].data[i] = inside ? factor * scene->current.data[i] : 0;
            run->planes[1].data[i] = inside ? factor * scene->previous.data[i] : 0;
        }
    }
    return true;
}

static bool make_faded_sim(trial *run, shoal_error *error) {
    return make_altered_sim(run, 20 * SHOAL_FLOOR, 1, error);
}

static bool make_calm_sim(trial *run, shoal_error *error) {
    return make_altered_sim(run, 1, 0.1, error);
}

static bool rewind_altered_sim(trial *run, shoal_error *error) {
    return start_from(run, &run->planes[0], &run->planes[1], error);
}

/* ---- The coast and the surface ---- */

static bool bake(trial *run, shoal_error *error) {
    const double cell = beach_def(run->scene, SHOAL_MODEL_OCEAN).cell_size;
    shoal_coast_def def;
    shoal_coast_defaults(&def, sizeof def);
    def.terrain = plane_view(&run->scene->terrain);
    def.bounds = (shoal_bounds){0, 0, cell * run->scene->width, cell * run->scene->height};
    def.min_radius = 0;
    shoal_coast_destroy(run->coast);
    return !shoal_coast_bake(&def, &run->host, &run->coast, error);
}

static uint64_t hash_coast(const trial *run) {
    return shoal_hash(shoal_coast_view(run->coast, SHOAL_COAST_DISTANCE));
}

/* Over whichever of a simulation and a coast has been made. Only a coast brings a swell. */
static bool make_surface(trial *run, shoal_error *error) {
    shoal_surface_def def;
    shoal_surface_defaults(&def, sizeof def);
    def.sim = run->sim;
    def.coast = run->coast;
    def.wave_height = run->coast ? 0.5f : 0;
    return !shoal_surface_create(&def, &run->host, &run->surface, error);
}

static bool make_waves(trial *run, shoal_error *error) {
    return bake(run, error) && make_surface(run, error) && make_planes(run, 4, error);
}

static bool export_waves(trial *run, shoal_error *error) {
    const double cell = beach_def(run->scene, SHOAL_MODEL_OCEAN).cell_size;
    shoal_surface_grid grid = {.step_x = cell, .step_y = cell, .at_rest = true};
    for (size_t axis = 0; axis < 3; axis++)
        grid.displacement[axis] = plane_buffer(&run->planes[axis]);
    grid.foam = plane_buffer(&run->planes[3]);
    return !shoal_surface_export(run->surface, 12.5, &grid, error);
}

/* A point of a sequence that covers the sea evenly. */
static shoal_point spread_point(const trial *run, int32_t index) {
    const double cell = beach_def(run->scene, SHOAL_MODEL_OCEAN).cell_size;
    return (shoal_point){0.9 * cell * run->scene->width * (index * 49471 % 65536) / 65536,
                         cell * run->scene->height * (index * 37345 % 65536) / 65536};
}

static bool make_points(trial *run, shoal_error *error) {
    run->points = calloc(QUERIES, sizeof *run->points);
    run->samples = calloc(QUERIES, sizeof *run->samples);
    if (!run->points || !run->samples)
        return fail(error, "no memory for the query points");
    for (int32_t i = 0; i < QUERIES; i++)
        run->points[i] = spread_point(run, i);
    return true;
}

static bool make_queries(trial *run, shoal_error *error) {
    return make_sim(run, error) && rewind_sim(run, error) && bake(run, error) &&
           make_surface(run, error) && make_points(run, error);
}

static bool query(trial *run, shoal_error *error) {
    return !shoal_surface_query(run->surface, 12.5, run->points, QUERIES, run->samples, error);
}

static uint64_t hash_samples(const trial *run) {
    shoal_view heights = shoal_view_of(&run->samples->displacement[2], QUERIES, 1);
    heights.x_stride = sizeof *run->samples;
    return shoal_hash(heights);
}

static bool make_normals(trial *run, shoal_error *error) {
    return make_sim(run, error) && rewind_sim(run, error) && make_surface(run, error) &&
           make_planes(run, 3, error);
}

static bool export_normals(trial *run, shoal_error *error) {
    shoal_normal_maps maps = {0};
    for (size_t axis = 0; axis < 3; axis++)
        maps.normal[axis] = plane_buffer(&run->planes[axis]);
    return !shoal_surface_normals(run->surface, 0, 0, &maps, error);
}

/* ---- A game's frame ---- */

static bool make_tick(trial *run, shoal_error *error) {
    shoal_sim_def def = beach_def(run->scene, run->feature->model);
    def.foam_lifetime = 2;
    return !shoal_sim_create(&def, &run->host, &run->sim, error) && make_surface(run, error) &&
           make_planes(run, 3, error) && make_points(run, error);
}

static bool tick(trial *run, shoal_error *error) {
    const double stride = 0.05, from = stride * run->calls, to = from + stride;
    for (int32_t i = 0; i < BODIES; i++) {
        const shoal_point start = run->points[i];
        const shoal_body boat = {.from_x = start.x + from,
                                 .from_y = start.y,
                                 .to_x = start.x + to,
                                 .to_y = start.y,
                                 .radius = 0.8f,
                                 .from_draft = 0.1f,
                                 .to_draft = 0.1f,
                                 .foam = 0.5f};
        if (shoal_sim_add_body(run->sim, &boat, error))
            return false;
    }
    return !shoal_sim_advance(run->sim, 1.0 / 60, NULL, error) && export_normals(run, error) &&
           !shoal_surface_query(run->surface, 0, run->points, TICK_QUERIES, run->samples, error);
}

/* ---- Snapshots and validation ---- */

static bool make_snapshot(trial *run, shoal_error *error) {
    if (!make_sim(run, error) || !rewind_sim(run, error))
        return false;
    run->byte_count = shoal_sim_snapshot_size(run->sim);
    run->bytes = malloc(run->byte_count);
    return run->bytes ? !shoal_sim_save(run->sim, run->bytes, run->byte_count, error)
                      : fail(error, "no memory for a snapshot; use a smaller size");
}

static bool save(trial *run, shoal_error *error) {
    return !shoal_sim_save(run->sim, run->bytes, run->byte_count, error);
}

static bool restore(trial *run, shoal_error *error) {
    return !shoal_sim_restore(run->sim, run->bytes, run->byte_count, error);
}

static bool make_frames(trial *run, shoal_error *error) {
    bool made = make_sim(run, error) && rewind_sim(run, error) && make_planes(run, 4, error);
    for (size_t i = 0; made && i < COUNT(run->planes); i++)
        made = !shoal_sim_step(run->sim, 1, error) &&
               !shoal_sim_export(run->sim, SHOAL_FIELD_HEIGHT, 0, 0, plane_buffer(&run->planes[i]),
                                 error);
    return made;
}

static bool rewind_validator(trial *run, shoal_error *error) {
    const shoal_sim_def def = beach_def(run->scene, run->feature->model);
    shoal_validator_destroy(run->validator);
    return !shoal_validator_create(&def, NULL, &run->host, &run->validator, error) &&
           !shoal_validator_add(run->validator, plane_view(&run->planes[0]), error) &&
           !shoal_validator_add(run->validator, plane_view(&run->planes[1]), error);
}

static bool validate(trial *run, shoal_error *error) {
    if (shoal_validator_add(run->validator, plane_view(&run->planes[2 + run->calls]), error))
        return false;
    return shoal_validator_verdict(run->validator) != SHOAL_VERDICT_MISMATCH ||
           fail(error, "shoal's own frames were judged a mismatch; this build is faulty");
}

/* Operations are those of a cell in deep water, counted from the rule. */
#define STEPPING(name, summary, model, operations)                                                 \
    {                                                                                              \
        name, summary ", in a batch", model, BEACH_STEPS, 0, 1, operations, 0, make_sim,           \
            rewind_sim, step, hash_heights                                                         \
    }
#define SINGLE(name, summary, model, operations, traffic)                                          \
    {                                                                                              \
        name, summary ", one per call", model, 1, 0, BEACH_STEPS, operations, traffic, make_sim,   \
            rewind_sim, step, hash_heights                                                         \
    }

/* clang-format off */
const feature features[] = {
    STEPPING("shader", "a step of the shader model", SHOAL_MODEL_SHADER, 20),
    STEPPING("ripple", "a step of the ripple model", SHOAL_MODEL_RIPPLE, 16),
    STEPPING("ocean", "a step of the ocean model", SHOAL_MODEL_OCEAN, 29),
    SINGLE("shader-1", "a step of the shader model", SHOAL_MODEL_SHADER, 20, 16),
    SINGLE("ripple-1", "a step of the ripple model", SHOAL_MODEL_RIPPLE, 16, 12),
    SINGLE("ocean-1", "a step of the ocean model", SHOAL_MODEL_OCEAN, 29, 16),
    {"faded", "shader, with waves that have all but died", SHOAL_MODEL_SHADER, BEACH_STEPS, 0, 1,
     20, 0, make_faded_sim, rewind_altered_sim, step, hash_heights},
    {"calm", "shader, with 1% of the sea moving at first", SHOAL_MODEL_SHADER, BEACH_STEPS, 0, 1,
     0, 0, make_calm_sim, rewind_altered_sim, step, hash_heights},
    {"tick", "32 bodies, a step, foam, normals and 512 queries", SHOAL_MODEL_SHADER, 1, 0,
     BEACH_STEPS, 0, 40, make_tick, rewind_sim, tick, hash_planes},
    {"normals", "three planes of normals", SHOAL_MODEL_SHADER, 1, 0, 1,
     0, 16, make_normals, NULL, export_normals, hash_planes},
    {"queries", "4096 queries of ripples, swell and shore waves", SHOAL_MODEL_SHADER, 1, QUERIES, 1,
     0, 0, make_queries, NULL, query, hash_samples},
    {"waves", "a grid of swell and shore waves", SHOAL_MODEL_SHADER, 1, 0, 1,
     0, 32, make_waves, NULL, export_waves, hash_planes},
    {"bake", "a bake of the beach", SHOAL_MODEL_SHADER, 1, 0, 1,
     0, 28, bake, NULL, bake, hash_coast},
    {"save", "saving a snapshot", SHOAL_MODEL_SHADER, 1, 0, 1,
     0, 24, make_snapshot, NULL, save, hash_heights},
    {"restore", "restoring a snapshot", SHOAL_MODEL_SHADER, 1, 0, 1,
     0, 24, make_snapshot, NULL, restore, hash_heights},
    {"validate", "judging one frame that is right", SHOAL_MODEL_SHADER, 1, 0, 2,
     0, 20, make_frames, rewind_validator, validate, hash_planes},
    {0},
};
/* clang-format on */

size_t trial_bytes(const trial *run) {
    shoal_sim_info sim = {0};
    shoal_coast_info coast = {0};
    if (run->sim)
        shoal_sim_get_info(run->sim, &sim, sizeof sim);
    if (run->coast)
        shoal_coast_get_info(run->coast, &coast, sizeof coast);
    return sim.bytes + coast.bytes;
}

void trial_free(trial *run) {
    shoal_validator_destroy(run->validator);
    shoal_surface_destroy(run->surface);
    shoal_coast_destroy(run->coast);
    shoal_sim_destroy(run->sim);
    for (size_t i = 0; i < COUNT(run->planes); i++)
        plane_free(&run->planes[i]);
    free(run->bytes);
    free(run->points);
    free(run->samples);
}
