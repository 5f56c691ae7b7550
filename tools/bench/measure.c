#include "bench/measure.h"

#include <math.h>
#include <stdlib.h>

#include "util/util.h"

enum {
    LEAST_SAMPLES = 3,
    MOST_SAMPLES = 1 << 16
};

static int by_value(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* From a rewind to the next, so that every round does the same work and ends on the same hash. */
static bool time_round(trial *run, double *samples, shoal_error *error) {
    const feature *what = run->feature;
    if (what->rewind && !what->rewind(run, error))
        return false;
    for (run->calls = 0; run->calls < what->calls; run->calls++) {
        const double before = seconds_now();
        if (!what->call(run, error))
            return false;
        samples[run->calls] = (seconds_now() - before) / what->steps;
    }
    return true;
}

bool measure(const feature *what, const beach *scene, const shoal_host *host, double seconds,
             timing *result, shoal_error *error) {
    double *samples = malloc(MOST_SAMPLES * sizeof *samples);
    if (!samples)
        return fail(error, "no memory for the timings");
    trial run = {.feature = what, .scene = scene, .host = *host};
    bool fine = what->prepare(&run, error) && time_round(&run, samples, error);
    int32_t count = 0;
    const double until = seconds_now() + seconds;
    while (fine && count + what->calls <= MOST_SAMPLES &&
           (count < LEAST_SAMPLES || seconds_now() < until)) {
        fine = time_round(&run, samples + count, error);
        count += what->calls;
    }
    if (fine) {
        qsort(samples, (size_t)count, sizeof *samples, by_value);
        const double cells = (double)scene->width * scene->height, median = samples[count / 2];
        *result = (timing){.median = median,
                           .p99 = samples[count * 99 / 100],
                           .samples = count,
                           .cells_per_second = (what->points ? what->points : cells) / median,
                           .bytes_per_cell = (double)trial_bytes(&run) / cells,
                           .hash = what->hash(&run)};
    }
    trial_free(&run);
    free(samples);
    return fine;
}

bool largest_grid(const feature *what, const plane *terrain, const shoal_host *host, double budget,
                  int32_t *side, shoal_error *error) {
    const int32_t unit = 32;
    int32_t fits = 0, too_large = SHOAL_MAX_SIDE / unit + 1, next = 8;
    while (fits + 1 < too_large) {
        beach scene;
        timing result;
        const bool timed = beach_create(&scene, next * unit, next * unit, terrain, error) &&
                           measure(what, &scene, host, 0, &result, error);
        beach_free(&scene);
        if (!timed)
            return false;
        *(result.median <= budget ? &fits : &too_large) = next;
        /* Time goes roughly with area, which guesses far better than halving does. */
        const double guess = next * fmin(sqrt(budget / result.median), 4);
        next = (int32_t)fmax(fits + 1, fmin(guess, too_large - 1));
    }
    *side = fits * unit;
    return true;
}
