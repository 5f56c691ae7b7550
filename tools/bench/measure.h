/* Timing a feature. */
#ifndef SHOAL_BENCH_MEASURE_H
#define SHOAL_BENCH_MEASURE_H

#include "bench/features.h"

typedef struct timing {
    double median, p99; /* seconds for one step, or else one call */
    int32_t samples;
    double cells_per_second, bytes_per_cell;
    uint64_t hash;
} timing;

/* Repeats the feature for about that many seconds, after one round that is not counted. */
bool measure(const feature *what, const beach *scene, const shoal_host *host, double seconds,
             timing *result, shoal_error *error);

/* The side of the largest square grid, in steps of 32 cells, whose median fits the budget; 0 if
 * none does. */
bool largest_grid(const feature *what, const plane *terrain, const shoal_host *host, double budget,
                  int32_t *side, shoal_error *error);

#endif
