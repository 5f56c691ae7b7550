/* What can be timed. Each feature works on the beach, through the public headers. */
#ifndef SHOAL_BENCH_FEATURES_H
#define SHOAL_BENCH_FEATURES_H

#include "bench/beach.h"

/* All that a feature may make. Start with the first three fields, and the rest zero. */
typedef struct trial {
    const struct feature *feature;
    const beach *scene;
    shoal_host host;

    shoal_sim *sim;
    shoal_coast *coast;
    shoal_surface *surface;
    shoal_validator *validator;
    plane planes[4];
    void *bytes;
    size_t byte_count;
    shoal_point *points;
    shoal_sample *samples;
    int32_t calls; /* since the last rewind */
} trial;

typedef struct feature {
    const char *name, *summary;
    shoal_model model;
    int32_t steps;  /* that one call takes; its time is divided by them */
    int32_t points; /* that one call handles, if not the grid's cells */
    int32_t calls;  /* that can be timed between rewinds */

    /* The least that a cell needs, for the share of the machine's limit; 0 if not counted. */
    double operations, traffic;

    /* Only `call` is timed. Each returns false with the library's message. */
    bool (*prepare)(trial *run, shoal_error *error);
    bool (*rewind)(trial *run, shoal_error *error); /* may be NULL */
    bool (*call)(trial *run, shoal_error *error);
    uint64_t (*hash)(const trial *run);
} feature;

/* Ends with one that has no name. */
extern const feature features[];

/* The memory that the library holds for the feature. */
size_t trial_bytes(const trial *run);
void trial_free(trial *run);

#endif
