/* Random scenes that reach every path of the solver, made without libm, so that a number
 * names the same scene on every machine. This needs no test framework. */
#ifndef SHOAL_TESTS_RANDOM_SCENE_H
#define SHOAL_TESTS_RANDOM_SCENE_H

#include <shoal.h>

#include "support/basics.h"

/* What a scene has beyond waves over an uneven bed. */
enum {
    WITH_SOLIDS = 1,  /* islands and thin walls, with heights given on them */
    WITH_SOURCES = 2, /* scattered, on solid cells too */
    WITH_EDGES = 4,   /* whatever edges the model and size allow, and an incoming wave */
    WITH_FOAM = 8,
    WITH_CALM = 16, /* most of the water starts flat, and may rest */
    WITH_ALL = 31
};

typedef struct random_scene {
    shoal_sim_def def;
    float *floor; /* depth, or terrain for the ocean model */
    float *obstacles, *sources, *current, *previous;
} random_scene;

random_scene random_scene_make(rng *stream, shoal_model model, int32_t width, int32_t height,
                               uint32_t features);
void random_scene_free(random_scene *scene);

/* Exits with the message if the scene is refused. */
shoal_sim *random_scene_start(const random_scene *scene, const shoal_host *host);

/* Of both frames and the foam. */
uint64_t state_hash(const shoal_sim *sim);

#endif
