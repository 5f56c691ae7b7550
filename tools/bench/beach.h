/* The benchmark's scene, at any size: a wavy beach with 8% land and a quarter surf, under crossing
 * waves that are high enough to break. Nothing in it is still, so nothing sleeps. */
#ifndef SHOAL_BENCH_BEACH_H
#define SHOAL_BENCH_BEACH_H

#include <shoal.h>

#include "io/io.h"

/* Timings start again from the first frames after this many steps, while the surf is still up. */
#define BEACH_STEPS 64

typedef struct beach {
    int32_t width, height;
    plane depth, terrain, obstacles, current, previous;
} beach;

/* A terrain, if given, takes the beach's place under the same waves. It is stretched to the grid,
 * and its deepest water is made as deep as the beach's. */
bool beach_create(beach *made, int32_t width, int32_t height, const plane *terrain,
                  shoal_error *error);
void beach_free(beach *owned);

/* It borrows the beach's planes. */
shoal_sim_def beach_def(const beach *scene, shoal_model model);

/* Writes the shader model's scene.json and its planes, for other solvers to be timed on. */
bool beach_write(const beach *scene, const char *directory, shoal_error *error);

#endif
