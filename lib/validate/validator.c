/* Making a validator: its own copy of the scene, and the scene's rule as a variant. */
#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "core/error.h"
#include "core/host.h"
#include "core/view.h"
#include "sim/model.h"
#include "validate/validator.h"

/* Fewer cells than this are not worth another thread. */
#define LEAST_BAND_CELLS 16384

void shoal_validate_defaults(shoal_validate_def *def, size_t size) {
    const shoal_validate_def defaults = {.unorm_high = 1};
    shoal_write_sized(&defaults, sizeof defaults, def, size);
}

/* The floats before cell (0, 0): a row of the ring, and a margin that keeps rows aligned. */
static ptrdiff_t lead_in(const shoal_validator *validator) {
    return validator->stride + SHOAL_MAX_LANES;
}

float *shoal_new_plane(shoal_validator *validator, shoal_error *error) {
    const ptrdiff_t stride = validator->stride;
    const int32_t width = validator->scene.width, height = validator->scene.height;
    const ptrdiff_t count = stride * (height + 2) + SHOAL_MAX_LANES;
    float *memory = shoal_allocate(&validator->host, (size_t)count, sizeof *memory,
                                   "a validator's frames", error);
    if (!memory)
        return NULL;
    float *plane = memory + lead_in(validator);
    memset(memory, 0, (size_t)lead_in(validator) * sizeof *memory);
    for (int32_t y = 0; y < height; y++)
        memset(plane + y * stride + width, 0, (size_t)(stride - width) * sizeof *memory);
    memset(plane + height * stride, 0, (size_t)stride * sizeof *memory);
    validator->planes[validator->plane_count++] = plane;
    return plane;
}

void shoal_fill_ring(const shoal_validator *validator, float *plane) {
    const ptrdiff_t stride = validator->stride;
    for (int32_t side = 0; side < 4; side++) {
        const shoal_beyond beyond = validator->rule.edges[side];
        const bool by_row = side < 2, far = side & 1;
        const int32_t across = by_row ? validator->scene.width : validator->scene.height;
        const int32_t along = by_row ? validator->scene.height : validator->scene.width;
        const ptrdiff_t inward = by_row ? 1 : stride, next = by_row ? stride : 1;
        const float *from = plane + (far == (beyond == BEYOND_WRAP) ? 0 : across - 1) * inward;
        float *to = plane + (far ? across : -1) * inward;
        for (int32_t i = 0; beyond != BEYOND_ZERO && i < along; i++)
            to[i * next] = from[i * next];
    }
}

int32_t shoal_band_count(const shoal_validator *validator, int32_t threads) {
    const int32_t worth = validator->scene.width * validator->scene.height / LEAST_BAND_CELLS;
    const int32_t most = shoal_lesser(SHOAL_MAX_BANDS, validator->scene.height);
    return shoal_greater(1, shoal_lesser(shoal_lesser(worth, most), threads));
}

static shoal_status check_def(const shoal_validate_def *def, const shoal_sim_def *scene,
                              shoal_error *error) {
    if (!shoal_storage_name(def->storage))
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "storage is %d; use a SHOAL_STORAGE_ value",
                          (int)def->storage);
    SHOAL_TRY(shoal_check_range("unorm_low", def->unorm_low, -1e9, 0, error));
    SHOAL_TRY(shoal_check_range("unorm_high", def->unorm_high, 1e-9, 1e9, error));
    SHOAL_TRY(shoal_check_range("velocity_step", def->velocity_step, 0, 1e6, error));
    SHOAL_TRY(shoal_check_range("border", def->border, 0, SHOAL_MAX_SIDE, error));
    const shoal_view planes[] = {def->ignore, def->a, def->b, def->k};
    static const char *const names[] = {"ignore", "a", "b", "k"};
    for (int32_t i = 0; i < 4; i++) {
        if (!planes[i].data)
            continue;
        if (i > 0 && scene->model != SHOAL_MODEL_RIPPLE)
            return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                              "%s is a plane, but the model is %s; only ripple has a, b and k",
                              names[i], shoal_model_name(scene->model));
        SHOAL_TRY(shoal_view_check(names[i], planes[i], scene->width, scene->height, error));
        SHOAL_TRY(shoal_view_check_values(names[i], planes[i], -1e9f, 1e9f, error));
    }
    return SHOAL_OK;
}

static void set_numbers(const shoal_sim_def *scene, const shoal_validate_def *def, int32_t substeps,
                        double *n) {
    const bool ripple = scene->model == SHOAL_MODEL_RIPPLE;
    for (int32_t term = 0; term <= TERM_SURF; term++)
        n[NUMBER_GAIN + term] = 1;
    n[NUMBER_DT] = (float)(scene->dt / substeps);
    n[NUMBER_C_SHALLOW] = scene->c_shallow;
    n[NUMBER_C_DEEP] = scene->c_deep;
    n[NUMBER_DAMPING_SHALLOW] = scene->damping_shallow;
    n[NUMBER_DAMPING_DEEP] = scene->damping_deep;
    n[NUMBER_ADVECTION] = scene->advection;
    n[NUMBER_BREAK_DEPTH] = scene->break_depth;
    n[NUMBER_BREAK_AMPLITUDE] = scene->break_amplitude;
    n[NUMBER_BREAK_SHARPNESS] = scene->break_sharpness;
    n[NUMBER_A] = def->a.data ? 1 : scene->a;
    n[NUMBER_B] = def->b.data ? 1 : scene->b;
    n[NUMBER_K] = def->k.data ? 1 : scene->k;
    n[NUMBER_LOW] = ripple ? scene->clamp_low : -INFINITY;
    n[NUMBER_HIGH] = ripple ? scene->clamp_high : INFINITY;
    n[NUMBER_CELL_SIZE] = (float)scene->cell_size;
    n[NUMBER_GRAVITY] = scene->gravity;
    n[NUMBER_DAMPING] = scene->damping;
    n[NUMBER_SETTLE] = scene->settle;
    n[NUMBER_BREAKING] = scene->breaking;
    n[NUMBER_CREST] = SHOAL_OCEAN_CREST_LIMIT;
    n[NUMBER_SEA_LEVEL] = scene->sea_level;
    n[NUMBER_DEPTH_SCALE] = n[NUMBER_SOURCE_GAIN] = 1;
    for (int32_t step = 0; step < SHOAL_EVIDENCE_STEPS; step++)
        n[NUMBER_PACE + step] = 1;
}

static void set_rule(shoal_validator *validator, const shoal_validate_def *def) {
    const shoal_sim_def *scene = &validator->scene;
    shoal_variant *rule = &validator->rule;
    *rule = (shoal_variant){.model = scene->model,
                            .current = AGE_NOW,
                            .neighbours = AGE_NOW,
                            .previous = AGE_BEFORE,
                            .result = AGE_AFTER,
                            .taps = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}},
                            .written = {0, 0, scene->width, scene->height},
                            .storage = def->storage,
                            .unorm_low = def->unorm_low,
                            .unorm_high = def->unorm_high,
                            .velocity_step = def->velocity_step};
    set_numbers(scene, def, validator->substeps, rule->numbers);
    int32_t left_out[4];
    for (int32_t side = 0; side < 4; side++) {
        const shoal_edge edge = scene->edges[side];
        rule->edges[side] = edge == SHOAL_EDGE_ZERO   ? BEYOND_ZERO
                            : edge == SHOAL_EDGE_WRAP ? BEYOND_WRAP
                                                      : BEYOND_CLAMP;
        rule->depth_edges[side] = rule->edges[side];
        left_out[side] =
            shoal_greater(def->border, edge == SHOAL_EDGE_OPEN ? SHOAL_OPEN_EDGE_CELLS : 0);
    }
    validator->border = def->border;
    validator->judged =
        (shoal_box){left_out[SHOAL_WEST], left_out[SHOAL_SOUTH],
                    scene->width - left_out[SHOAL_EAST], scene->height - left_out[SHOAL_NORTH]};
}

static shoal_status copy_plane(shoal_validator *validator, shoal_view from, const float **to,
                               shoal_error *error) {
    if (!from.data)
        return SHOAL_OK;
    float *plane = shoal_new_plane(validator, error);
    if (!plane)
        return SHOAL_NO_MEMORY;
    for (int32_t y = 0; y < from.height; y++)
        shoal_view_read(from, 0, y, from.width, plane + y * validator->stride);
    *to = plane;
    return SHOAL_OK;
}

/* Also finds which parts the bed brings in. */
static shoal_status copy_depth(shoal_validator *validator, const shoal_sim_def *scene,
                               shoal_error *error) {
    float *plane = NULL;
    if (scene->model != SHOAL_MODEL_RIPPLE && !(plane = shoal_new_plane(validator, error)))
        return SHOAL_NO_MEMORY;
    int32_t solids = 0, slopes = 0;
    for (int32_t y = 0; y < scene->height; y++) {
        for (int32_t x = 0; x < scene->width; x += SHOAL_RUN) {
            const int32_t count = shoal_lesser(SHOAL_RUN, scene->width - x);
            float spare[SHOAL_RUN], *depth = plane ? plane + y * validator->stride + x : spare;
            uint8_t solid[SHOAL_RUN];
            shoal_bed_read(scene, &scene->bed, x, y, count, depth, solid);
            solids |= memchr(solid, 1, (size_t)count) != NULL;
            for (int32_t i = 0; plane && !slopes && i < count; i++)
                slopes = depth[i] != plane[0];
        }
    }
    if (plane)
        shoal_fill_ring(validator, plane);
    validator->depth = plane;
    validator->parts |= solids ? SHOAL_PART_SOLIDS : 0u;
    if (slopes && scene->model == SHOAL_MODEL_SHADER && scene->advection != 0)
        validator->parts |= SHOAL_PART_ADVECTION;
    return SHOAL_OK;
}

static uint32_t parts_of(const shoal_sim_def *scene, const shoal_validate_def *def) {
    bool damps = scene->damping != 0, breaks = scene->breaking > 0;
    if (scene->model == SHOAL_MODEL_SHADER) {
        damps = scene->damping_shallow != 0 || scene->damping_deep != 0;
        breaks = scene->break_depth > 0;
    } else if (scene->model == SHOAL_MODEL_RIPPLE) {
        damps = scene->b != 1 || def->b.data;
        breaks = isfinite(scene->clamp_low) || isfinite(scene->clamp_high);
    }
    return SHOAL_PART_WAVES | SHOAL_PART_EDGES | (damps ? SHOAL_PART_DAMPING : 0u) |
           (breaks ? SHOAL_PART_BREAKING : 0u) |
           (scene->bed.sources.data ? SHOAL_PART_SOURCES : 0u);
}

/* With coefficients cell by cell, it is that of the worst cell. */
static double stability_of(const shoal_validator *validator, double deepest) {
    shoal_sim_def scene = validator->scene;
    if (!validator->a && !validator->b && !validator->k)
        return shoal_stability(&scene, deepest, validator->substeps);
    double worst = 0;
    for (int32_t y = 0; y < scene.height; y++) {
        for (int32_t x = 0; x < scene.width; x++) {
            const ptrdiff_t cell = y * validator->stride + x;
            scene.a = validator->a ? validator->a[cell] : scene.a;
            scene.b = validator->b ? validator->b[cell] : scene.b;
            scene.k = validator->k ? validator->k[cell] : scene.k;
            worst = shoal_most(worst, shoal_stability(&scene, 0, 1));
        }
    }
    return worst;
}

static SHOAL_NOINLINE shoal_status set_up(shoal_validator *validator, const shoal_sim_def *given,
                                          const shoal_validate_def *given_def, shoal_error *error) {
    shoal_sim_def scene;
    SHOAL_TRY(shoal_def_read(given, &scene, error));
    shoal_validate_def def;
    shoal_validate_defaults(&def, sizeof def);
    if (given_def)
        SHOAL_TRY(shoal_read_sized("validate def", given_def, &def, sizeof def, error));
    SHOAL_TRY(check_def(&def, &scene, error));

    const double deepest = shoal_deepest(&scene, scene.bed.terrain);
    validator->scene = scene;
    validator->scene.bed = (shoal_bed){0};
    validator->scene.wave_series = NULL;
    validator->substeps = shoal_substeps(&scene, deepest);
    validator->parts = parts_of(&scene, &def);
    validator->masked = def.ignore.data != NULL;
    validator->total = shoal_tally_empty();
    validator->stride = (ptrdiff_t)(scene.width / SHOAL_MAX_LANES + 3) * SHOAL_MAX_LANES;
    set_rule(validator, &def);

    SHOAL_TRY(copy_depth(validator, &scene, error));
    SHOAL_TRY(copy_plane(validator, scene.bed.terrain, &validator->terrain, error));
    SHOAL_TRY(copy_plane(validator, scene.bed.obstacles, &validator->obstacles, error));
    SHOAL_TRY(copy_plane(validator, scene.bed.sources, &validator->sources, error));
    SHOAL_TRY(copy_plane(validator, def.ignore, &validator->ignore, error));
    SHOAL_TRY(copy_plane(validator, def.a, &validator->a, error));
    SHOAL_TRY(copy_plane(validator, def.b, &validator->b, error));
    SHOAL_TRY(copy_plane(validator, def.k, &validator->k, error));
    validator->bed_plane_count = validator->plane_count;
    validator->stability = stability_of(validator, deepest);
    return SHOAL_OK;
}

shoal_status shoal_validator_create(const shoal_sim_def *scene, const shoal_validate_def *def,
                                    const shoal_host *host, shoal_validator **validator,
                                    shoal_error *error) {
    if (!validator)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT,
                          "validator is NULL; give the address of a pointer to fill");
    *validator = NULL;
    shoal_host full;
    SHOAL_TRY(shoal_host_resolve(host, &full, error));
    shoal_validator *made = shoal_allocate(&full, 1, sizeof *made, "a validator", error);
    if (!made)
        return SHOAL_NO_MEMORY;
    *made = (shoal_validator){.host = full};

    const shoal_float_mode mode = shoal_float_mode_enter();
    const shoal_status status = set_up(made, scene, def, error);
    shoal_float_mode_leave(mode);
    if (status == SHOAL_OK)
        *validator = made;
    else
        shoal_validator_destroy(made);
    return status;
}

void shoal_validator_destroy(shoal_validator *validator) {
    if (!validator)
        return;
    const shoal_host host = validator->host;
    for (int32_t i = 0; i < validator->plane_count; i++)
        shoal_release(&host, validator->planes[i] - lead_in(validator));
    shoal_release(&host, validator);
}
