/* The conformance pack: small cases that each isolate one part of a model. */
#ifndef SHOAL_PACK_PACK_H
#define SHOAL_PACK_PACK_H

#include <shoal.h>

#include "io/io.h"

/* The two frames that a case starts from, and six steps. */
#define PACK_FRAMES 8

/* Long enough for one wrong bit to spread over the grid. */
#define PACK_LONG_STEPS 1000

#define PACK_MOST_UNIFORMS 11

/* What a case has, beyond undamped waves on even water. */
enum {
    PACK_SLOPE = 1,
    PACK_DAMPING = 2,
    PACK_DECAY = 4, /* the pull of the level back to zero */
    PACK_ADVECTION = 8,
    PACK_BREAKING = 16,
    PACK_SOLIDS = 32,
    PACK_SOURCES = 64,
    PACK_TINY = 128,  /* heights round the floor, some of them subnormal */
    PACK_FAINT = 256, /* so little damping that waves outlast 10,000 steps */
    PACK_ALL = PACK_SLOPE | PACK_DAMPING | PACK_DECAY | PACK_ADVECTION | PACK_BREAKING |
               PACK_SOLIDS | PACK_SOURCES | PACK_FAINT
};

typedef struct pack_recipe {
    const char *name; /* after the model's, as in "shader-waves" */
    shoal_model model;
    int32_t width, height;
    uint32_t parts;
    shoal_edge edges[4];
} pack_recipe;

/* Ends with one that has no name. */
extern const pack_recipe pack_recipes[];

/* A shader's textures, and for the ocean model the terrain that its depth comes from. */
typedef enum pack_plane {
    PACK_PSTATE,
    PACK_STATE,
    PACK_SOURCE_PLANE,
    PACK_OBSTACLES,
    PACK_DEPTH,
    PACK_TERRAIN,
    PACK_PLANES
} pack_plane;

/* A plane that the model does not read is empty, and so are sources in a case that has none. */
typedef struct pack_case {
    shoal_sim_def def;
    plane planes[PACK_PLANES];
} pack_case;

/* The same bits on every machine. On failure there is nothing to free. */
bool pack_case_create(const pack_recipe *recipe, pack_case *made, shoal_error *error);
void pack_case_free(pack_case *made);

/* The case's simulation, at its start. */
bool pack_case_start(const pack_case *made, const shoal_host *host, shoal_sim **sim,
                     shoal_error *error);

typedef struct pack_uniform {
    const char *name;
    double value;
    bool whole; /* a uint, not a float */
} pack_uniform;

/* The block that gpu/step.h declares for the def's model, in order. Gives the count. */
int32_t pack_uniforms(const shoal_sim_def *def, int32_t substeps,
                      pack_uniform uniforms[PACK_MOST_UNIFORMS]);

#endif
