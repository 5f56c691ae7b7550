/* One pinned hash for each named scene, while everything that must not matter varies.
 *
 * It needs only the library, so the same program judges every compiler and platform. The Check
 * suites show that these results are right; this shows that they are the same everywhere. A change
 * that moves one must raise shoal_numerics_version. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/random_scene.h"

enum {
    STEPS = 100
};

typedef struct named_scene {
    const char *name;
    shoal_model model;
    int32_t width, height;
    uint32_t features;
    uint64_t hash;
} named_scene;

static const named_scene scenes[] = {
    {"surf", SHOAL_MODEL_SHADER, 100, 47, WITH_SOLIDS, 0x9e8c41705dd8ebf4u},
    {"springs", SHOAL_MODEL_SHADER, 81, 70, WITH_ALL & ~WITH_CALM, 0x4779f11a20b6c4efu},
    {"puddle", SHOAL_MODEL_RIPPLE, 67, 45, WITH_SOLIDS | WITH_EDGES, 0xd9984eb725e45712u},
    {"millpond", SHOAL_MODEL_RIPPLE, 200, 40, WITH_CALM | WITH_FOAM, 0xcf327f053b37879au},
    {"basin", SHOAL_MODEL_OCEAN, 90, 33, WITH_SOLIDS, 0x5030510f9f65ebd4u},
    {"headland", SHOAL_MODEL_OCEAN, 99, 40, WITH_ALL, 0x9d0b286c64d2cb15u},
};

typedef struct variation {
    int32_t threads, tile_width, tile_steps, batch;
    bool hostile_mode;
} variation;

static const variation variations[] = {
    {1, 0, 0, STEPS, false},   {1, 0, 0, 1, true},   {2, 16, 3, 7, true},
    {3, 48, 32, STEPS, false}, {7, 32, 2, 33, true},
};

static bool play(shoal_sim *sim, variation how, shoal_error *error) {
    static const shoal_ripple splash = {
        .time = 0.4, .x = 30, .y = 20, .radius = 5, .height = 0.3f, .foam = 1};
    static const shoal_body boat = {0.2, 0.3, 25, 10, 33, 14, 4, 0.05f, 0.1f, 0.5f};
    bool fine = shoal_sim_add_ripple(sim, &splash, error) == SHOAL_OK &&
                shoal_sim_add_body(sim, &boat, error) == SHOAL_OK;
    for (int32_t left = STEPS; fine && left > 0; left -= how.batch)
        fine = shoal_sim_step(sim, left < how.batch ? left : how.batch, error) == SHOAL_OK;
    return fine;
}

/* Bakes the scene's terrain, and folds that and queries of the whole surface into the hash. */
static bool look_around(const shoal_sim *sim, const shoal_sim_def *def, const shoal_host *host,
                        uint64_t *hash, shoal_error *error) {
    shoal_coast_def land;
    shoal_coast_defaults(&land, sizeof land);
    land.terrain = def->bed.terrain;
    land.bounds = (shoal_bounds){0, 0, def->width * def->cell_size, def->height * def->cell_size};
    land.min_radius = 10;
    shoal_coast *coast;
    if (shoal_coast_bake(&land, host, &coast, error) != SHOAL_OK)
        return false;
    for (shoal_coast_field field = 0; field < SHOAL_COAST_FIELD_COUNT; field++)
        *hash = 3 * *hash + shoal_hash(shoal_coast_view(coast, field));

    shoal_surface_def sea;
    shoal_surface_defaults(&sea, sizeof sea);
    sea.sim = sim;
    sea.coast = coast;
    sea.wave_height = 1;
    sea.analytic = SHOAL_ANALYTIC_ON;
    static float planes[3][30][50];
    const shoal_surface_grid grid = {.x = -3,
                                     .y = -2,
                                     .step_x = 3.25,
                                     .step_y = 2.125,
                                     .normal[0] = shoal_buffer_of(planes[0][0], 50, 30),
                                     .displacement[2] = shoal_buffer_of(planes[1][0], 50, 30),
                                     .foam = shoal_buffer_of(planes[2][0], 50, 30)};
    shoal_surface *surface;
    const bool fine = shoal_surface_create(&sea, host, &surface, error) == SHOAL_OK &&
                      shoal_surface_export(surface, 77.5, &grid, error) == SHOAL_OK;
    *hash += shoal_hash(shoal_view_of(planes[0][0], 50, 90));
    shoal_surface_destroy(surface);
    shoal_coast_destroy(coast);
    return fine;
}

static bool matches(const named_scene *named, const random_scene *scene, shoal_isa isa,
                    variation how) {
    shoal_host host = host_with(isa, how.threads);
    host.tile_width = how.tile_width;
    host.tile_steps = how.tile_steps;
    shoal_error error;
    set_hostile_float_mode(how.hostile_mode);
    shoal_sim *sim = random_scene_start(scene, &host);
    bool fine = play(sim, how, &error);
    uint64_t hash = state_hash(sim);
    if (fine && named->model == SHOAL_MODEL_OCEAN)
        fine = look_around(sim, &scene->def, &host, &hash, &error);
    set_hostile_float_mode(false);
    shoal_sim_destroy(sim);
    if (fine && hash == named->hash)
        return true;
    printf("%s on %s, %d threads, tiles %dx%d, batches of %d: %016" PRIx64 ", not %016" PRIx64
           " %s\n",
           named->name, shoal_isa_name(isa), how.threads, how.tile_width, how.tile_steps, how.batch,
           hash, named->hash, fine ? "" : error.message);
    return false;
}

int main(void) {
    int32_t passed = 0, failed = 0;
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        const named_scene *named = &scenes[i];
        rng stream = {i + 1};
        random_scene scene =
            random_scene_make(&stream, named->model, named->width, named->height, named->features);
        for (shoal_isa isa = SHOAL_ISA_SCALAR; isa < SHOAL_ISA_COUNT; isa++)
            for (size_t v = 0; v < sizeof variations / sizeof *variations; v++)
                if (shoal_isa_available(isa))
                    ++*(matches(named, &scene, isa, variations[v]) ? &passed : &failed);
        random_scene_free(&scene);
    }
    printf("hashes up to %s: %d passed, %d failed\n", shoal_isa_name(shoal_isa_best()), passed,
           failed);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
